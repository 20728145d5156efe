"""Whatever operations are tried, their events are the whole truth about what changes."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from laden import LadenError
from laden.campaign import Campaign, codec
from laden.party import events as e
from laden.party.draft import apply
from laden.party.gear import Gear
from laden.party.item import walk
from laden.party.reader import read_party
from laden.play import operations as ops
from tests.campaign.conftest import RULES

POUCHES = {"item": "pouch", "count": 3, "contents": ["2 gp", "torch", "7 cp"]}
START = {
    "rules": {
        **RULES,
        "traits": {"quick": {}},
        "room": {"belt": {"size": "3", "takes": "weight", "fills_first": "weight > 0"}},
        "actions": {
            "wear down": {"changes": [{"each": "weight > 0", "set": {"wear": "wear + 1"}}]},
            "spill": {"changes": [{"each": "inside", "move": "dropped"}]},
            "burn": {"item": {}, "dice": {"roll": "d6"}, "changes": [{"use_up": True}]},
        },
    },
    "characters": {
        "Ann": {
            "worn": [{"item": "backpack", "count": 2, "contents": ["knife", "2 pp", POUCHES]}],
            "belt": [POUCHES],
            "carried": ["sword[cover=old blade]", "rock[fixed]"],
        },
        "Bo": {"held": ["sword[wear=2]"], "carried": ["2 pouches", "9 sp", "3 ep", "2 knives"]},
    },
    "stashes": {"Hoard": ["4 pp", "10 torches", "kit", "33 cp", "2 knives[cover=shard]"]},
}
PARTY = read_party(START)
GOODS = ["torch", "3 knives", "pouch", "2 kits", "rock", "5 gp"]
SEEDS = [*range(60), 823]


def operation(rng, party):
    """Any operation, most often about things that are there."""

    def someone():
        return rng.choice(party.holders)

    holder, taker = someone(), someone()

    def thing():
        found = rng.choice([*walk(holder.items)] or [None])
        if found is None or rng.randint(0, 4) == 0:
            return f"all {found.item.name}" if found else "everything"
        return ops.Pick(found.item.id, rng.randint(1, found.total))

    def place(owner):
        bags = [
            ops.Pick(f.item.id) for f in walk(owner.items) if f.item.name in ("pouch", "backpack")
        ]
        return rng.choice([*bags, None, *owner.places])

    def rearranged():
        with suppress(LadenError):
            moved = party.give(holder.id, taker.id, thing(), place(taker))
            return ops.Arrange.like([moved.holder(holder.id), moved.holder(taker.id)])
        return ops.Drop(holder.id)

    who, name = holder.id, rng.choice(["Cy", "Di", "Ann"])
    makers = [
        lambda: ops.Add(who, rng.choice(GOODS), place(holder)),
        lambda: ops.Remove(who, thing()),
        lambda: ops.Move(who, thing(), place(holder)),
        lambda: ops.Move(who, thing(), place(holder)),
        lambda: ops.Give(who, thing(), taker.id, place(taker)),
        lambda: ops.Give(who, thing(), taker.id, place(taker)),
        lambda: ops.SplitStack(who, thing()),
        lambda: ops.Change(who, thing(), {"wear+": 1}),
        lambda: ops.Rename(who, name, rng.choice([None, thing()])),
        lambda: ops.Note(who, "two\nlines", rng.choice([None, thing()])),
        lambda: ops.Disguise(who, thing(), "lump"),
        lambda: ops.Identify(who, thing()),
        lambda: ops.Drop(who, rng.choice([None, thing()])),
        lambda: ops.PickUp(who, rng.choice([None, thing()])),
        lambda: ops.Buy(who, rng.choice(GOODS), place(holder)),
        lambda: ops.Sell(who, thing(), "50%"),
        lambda: ops.Pay(who, f"{rng.randint(0, 900)} cp", taker.id),
        lambda: ops.Split(who),
        lambda: ops.Set(who, {"strength": "7.25", "quick": rng.random() < 0.5, "pin.load": 3}),
        lambda: ops.SetEffects(who, [{"on": "strength", "times": "1/3", "name": "hex"}]),
        lambda: ops.Do(who, rng.choice(["wear down", "spill"])),
        lambda: ops.Do(who, "burn", thing(), seed=1),
        lambda: ops.Join(name, rng.random() < 0.5),
        lambda: ops.Leave(who) if party.holders[1:] else ops.Drop(who),
        lambda: ops.SetRulings({"heavy": rng.random() < 0.5}),
        rearranged,
    ]
    return rng.choice(makers)()


def outcomes(rng, party):
    """Operations that are allowed, each on what the one before left. The last has them all."""
    start, steps = party, []
    for _ in range(30):
        with suppress(LadenError):
            step = operation(rng, party)
            outcome = step.run(party)
            party = outcome.party
            steps.append(step)
            yield step, outcome
    with suppress(LadenError):  # in a batch, the ids of new stacks are others
        yield (batch := ops.Batch(tuple(steps))), batch.run(start)


def census(items, around=1):
    return sum((Counter({f.item.kind: f.total * around}) for f in walk(items)), Counter())


def stock(party):
    return census(item for holder in party.holders for item in holder.items)


@pytest.mark.parametrize("seed", SEEDS)
def test_events_reversed_give_the_very_same_party(seed):
    for _, outcome in outcomes(Random(seed), PARTY):
        before, after = codec.encode_party(outcome.before), codec.encode_party(outcome.party)
        rules = outcome.before.rules
        stored = codec.decode_events(codec.encode_events(outcome.events, rules), rules)
        assert codec.encode_party(apply(outcome.before, stored)) == after
        assert codec.encode_party(apply(outcome.party, e.reverse(stored))) == before
        assert outcome.summary.endswith(".")


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_made_or_lost_unless_an_event_says_so(seed):
    for step, outcome in outcomes(Random(seed), PARTY):
        expected = stock(outcome.before)
        for event in outcome.events:
            match event:
                case e.Added(stack):
                    expected.update(census([stack.item], stack.around))
                case e.Removed(stack):
                    expected.subtract(census([stack.item], stack.around))
                case e.Altered(before, after):
                    expected.subtract({before.item.kind: before.total})
                    expected.update({after.item.kind: before.total})
                case e.Joined(holders) | e.Left(holders):
                    things = census(item for holder in holders for item in holder.items)
                    (expected.update if isinstance(event, e.Joined) else expected.subtract)(things)
        assert stock(outcome.party) == expected
        if isinstance(step, ops.Move | ops.Give | ops.Drop | ops.PickUp | ops.Arrange):
            assert stock(outcome.party) == stock(outcome.before)
        ids = [f.item.id for holder in outcome.party.holders for f in walk(holder.items)]
        assert len(ids) == len(set(ids))
        for holder in outcome.party.holders:  # the index that was carried along is still right
            kept, fresh = holder.gear, Gear.of(holder.items)
            assert set(kept.kinds()) == set(fresh.kinds())
            assert [f.item.id for f in kept.stacks(kept.kinds())] == ids[: len(fresh)]
            ids = ids[len(fresh) :]


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_preview_is_the_change(tmp_path, seed):
    rng, as_player = Random(seed), seed % 2
    game = Campaign.create(tmp_path / "game.laden", PARTY)
    table = game.seat(PARTY["Ann"].id if as_player else None)
    for _ in range(40):
        try:
            step = operation(rng, table.party)
            foreseen, previewed = step.run(table.party), table.preview(step)
        except LadenError:
            continue
        try:
            entry = table.apply(step)
        except LadenError as error:
            assert as_player and error.code == "forbidden"
            continue
        assert replace(previewed, time=entry.time) == entry
        assert [h.name for h in table.party.holders] == [h.name for h in foreseen.party.holders]
        for name, character in table.party.characters.items():
            assert character.values == foreseen.party[name].values
        assert as_player or table.party == foreseen.party
        assert codec.encode_party(Campaign.open(game.path).party) == codec.encode_party(game.party)


@pytest.mark.parametrize("count", [1, 2, 5, 6, 7, 11])
def test_coins_leave_a_stack_of_bags_inside_a_stack_of_bags(count):
    (found,) = (f for f in walk(PARTY["Ann"].items) if f.item.name == "gp" and f.total == 12)
    after = ops.Give("Ann", ops.Pick(found.item.id, count), "Bo").run(PARTY).party
    assert after["Bo"].find("gp").count == count
    assert stock(after) == stock(PARTY)
