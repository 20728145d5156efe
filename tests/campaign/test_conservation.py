"""Any series of commands conserves items, wear and money, and undoing them restores the start."""

from collections import Counter
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from laden import LadenError
from laden.campaign import Campaign
from laden.party.item import walk
from laden.party.writer import party_data
from laden.play import operations as ops

COINS = {"cp": 1, "sp": 10, "ep": 50, "gp": 100, "pp": 1000}
PRICES = {"torch": 1, "knife": 200, "sword": 1500, "pouch": 50, "backpack": 200}
START = {
    "Ann": {
        "worn": [{"item": "backpack", "contents": ["knife[wear=1]", "3 torches", "2 pp"]}],
        "belt": [{"item": "pouch", "count": 3, "contents": ["2 gp", "torch", "7 cp", "2 torches"]}],
    },
    "Bo": {"held": ["sword[wear=2]"], "carried": ["2 pouches", "9 sp", "3 ep", "2 knives"]},
    "stashes": {"Hoard": ["4 pp", "10 torches", "knife", "33 cp"]},
}

people = st.sampled_from(["Ann", "Bo"])
holders = st.sampled_from(["Ann", "Bo", "Hoard"])
numbers = st.integers(0, 40)
goods = st.sampled_from(list(PRICES))


def stock(party, items=None):
    """How many there are of each thing with each wear, and of money in cp."""
    found = Counter()
    for path in walk(items or [item for holder in party.holders for item in holder.items]):
        name, wear = path.item.name, dict(path.item.kind.given).get("wear", 0)
        found["money" if name in COINS else (name, wear)] += path.total * COINS.get(name, 1)
    return found


class Table(RuleBasedStateMachine):
    def __init__(self, path, party, accepted):
        super().__init__()
        self.game, self.accepted = Campaign.create(path, party), accepted
        self.other = Campaign.open(path)  # as another process would see it
        self.done, self.undone = [self.now()], []

    def now(self):
        return party_data(self.game.party, ids=True)

    def attempt(self, operation, gained=(), lost=()):
        expected = stock(self.game.party) + Counter(dict(gained))
        expected.subtract(dict(lost))
        try:
            self.game.apply(operation)
        except LadenError:
            return
        assert stock(self.game.party) == expected
        self.accepted[type(operation)] += 1
        self.done, self.undone = [*self.done, self.now()], []
        self.game, self.other = self.other, self.game

    def some(self, who, n, many):
        """An item, by id or by a phrase, or one that isn't there."""
        there = list(walk(self.game.party.holder(who).items))
        if not there:
            return "torch"
        path = there[n % len(there)]
        if many % 4 == 3:
            return f"all {path.item.name}"
        return ops.Pick(path.item.id, many % path.total + 1)

    def where(self, who, n):
        places = self.game.party.holder(who).places
        there = walk(self.game.party.holder(who).items)
        bags = [ops.Pick(p.item.id) for p in there if p.item.name in ("pouch", "backpack")]
        return [*bags, *places][n % (len(bags) + len(places))]

    def taken(self, who, item):
        try:
            picked = self.game.party.holder(who).pick(item)
        except LadenError:
            return Counter()
        return stock(None, [path.item.copy(n) for path, n in picked])

    @rule(who=holders, name=goods, many=st.integers(1, 3), to=numbers)
    def add(self, who, name, many, to):
        self.attempt(ops.Add(who, f"{many} {name}", self.where(who, to)), {(name, 0): many})

    @rule(who=holders, n=numbers, many=numbers)
    def remove(self, who, n, many):
        item = self.some(who, n, many)
        self.attempt(ops.Remove(who, item), lost=self.taken(who, item))

    @rule(who=holders, n=numbers, many=numbers, to=numbers)
    def move(self, who, n, many, to):
        self.attempt(ops.Move(who, self.some(who, n, many), self.where(who, to)))

    @rule(who=holders, taker=holders, n=numbers, many=numbers, to=numbers)
    def give(self, who, taker, n, many, to):
        self.attempt(ops.Give(who, self.some(who, n, many), taker, self.where(taker, to)))

    @rule(who=holders, n=numbers, many=numbers)
    def split_stack(self, who, n, many):
        self.attempt(ops.SplitStack(who, self.some(who, n, many)))

    @rule(
        who=people, n=st.none() | numbers, many=numbers, way=st.sampled_from([ops.Drop, ops.PickUp])
    )
    def drop_or_pick_up(self, who, n, many, way):
        self.attempt(way(who, None if n is None else self.some(who, n, many)))

    @rule(who=holders, name=goods, to=numbers)
    def buy(self, who, name, to):
        self.attempt(
            ops.Buy(who, name, self.where(who, to)), {(name, 0): 1}, {"money": PRICES[name]}
        )

    @rule(who=holders, n=numbers, many=numbers)
    def sell(self, who, n, many):
        item = self.some(who, n, many)
        sold = self.taken(who, item)
        gain = sum(n * (1 if thing == "money" else PRICES[thing[0]]) for thing, n in sold.items())
        self.attempt(ops.Sell(who, item), {"money": gain}, sold)

    @rule(who=holders, taker=st.none() | holders, cost=st.integers(0, 900))
    def pay(self, who, taker, cost):
        self.attempt(ops.Pay(who, f"{cost} cp", taker), lost={"money": 0 if taker else cost})

    @rule(who=holders)
    def split(self, who):
        self.attempt(ops.Split(who))

    @rule(heavy=st.booleans())
    def ruling(self, heavy):
        self.attempt(ops.SetRulings({"heavy": heavy}))

    @rule()
    def undo(self):
        if self.done[1:]:
            self.game.undo()
            self.undone.append(self.done.pop())

    @rule()
    def redo(self):
        if self.undone:
            self.game.redo()
            self.done.append(self.undone.pop())

    @invariant()
    def everyone_sees_the_same_and_no_id_is_there_twice(self):
        assert self.now() == self.done[-1] == party_data(self.other.party, ids=True)
        ids = [p.item.id for holder in self.game.party.holders for p in walk(holder.items)]
        assert len(ids) == len(set(ids))

    def teardown(self):
        for state in self.done[-2::-1]:
            self.game.undo()
            assert self.now() == state
        assert party_data(Campaign.open(self.game.path).party, ids=True) == self.done[0]
        assert self.game.next("undo") is None


def test_any_series_of_commands(delve, tmp_path):
    numbers, accepted = count(), Counter()
    run_state_machine_as_test(
        lambda: Table(tmp_path / f"{next(numbers)}.laden", delve(**START), accepted),
        settings=settings(max_examples=40, stateful_step_count=30),
    )
    assert len(accepted) == 12, "every kind of command must get through"
