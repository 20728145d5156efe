"""The index of a holder's gear: right in any thread, and with work that follows the change."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from laden import LadenError
from laden.base import limits
from laden.campaign import Campaign
from laden.party import coinage, gear, known
from laden.party.events import Stack
from laden.party.gear import Gear
from laden.party.item import walk
from laden.party.secrets import concealed
from laden.play import operations as ops


def trinkets(count):
    return [{"name": f"trinket {n}", "price": 1} for n in range(count)]


def calls(monkeypatch, module, name):
    """A list that grows by one with each call."""
    made, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: made.append(args) or function(*args))
    return made


def test_two_threads_that_add_a_new_thing_to_one_character_each_find_just_it(delve, monkeypatch):
    ann, normalise, results = delve(Ann={})["Ann"], gear.normalise, []

    def interrupted(name):
        monkeypatch.undo()
        with ThreadPoolExecutor() as pool:
            results.append(pool.submit(lambda: ann.add("torch").find("torch")).result())
        return normalise(name)

    monkeypatch.setattr(gear, "normalise", interrupted)
    assert ann.add("torch").remove("all torches").items == ()
    assert [item.count for item in results] == [1]


def test_a_long_game_keeps_no_index_of_all_that_a_thing_has_been(delve):
    ann = delve(Ann={"carried": ["torch"]})["Ann"]
    for wear in range(1, 3 * gear.SPARE_KINDS):
        ann = ann.change("torch", wear=wear)
    assert dict(ann.find("torch").kind.given) == {"wear": wear}
    assert len(ann.gear._kinds.known) < 2 * gear.SPARE_KINDS


def test_emptying_a_hoard_looks_at_few_rows_for_each(delve):
    class Rows(list):
        reads = 0

        def __getitem__(self, position):
            self.reads += 1
            return super().__getitem__(position)

    items = delve({"Hoard": trinkets(400)}).holder("Hoard").items
    index = Gear.of(items)
    index.rows = Rows(index.rows)
    for item in items:
        index.take(Stack("", item))
    assert not index.rows
    assert index.rows.reads < 10 * len(items)


def test_a_batch_of_trades_asks_once_whether_each_thing_is_money(delve, monkeypatch):
    party = delve({"Hoard": [*trinkets(400), "99 gp"]})
    asked = calls(monkeypatch, coinage, "face_value")
    after = ops.Batch((ops.Buy("Hoard", "knife"),) * 20).run(party).party
    assert after.holder("Hoard").find("gp").count == 59
    assert len(asked) < 2 * 400


def test_adding_a_known_thing_again_indexes_nothing(delve, monkeypatch):
    party = delve({"Hoard": [*trinkets(50), "idol[own, price=9]"]}, Ann={}, Bo={})
    party = party.update(party["Bo"].add("idol[own, price=5]"))
    indexed = calls(monkeypatch, known, "normalise")
    after = ops.Batch((ops.Add("Ann", "2 idols"), ops.Add("Hoard", "idol"))).run(party).party
    assert after["Ann"].find("idol[price=5]").count == 2
    assert after.holder("Hoard").find("idol[price=9]").count == 2
    assert not indexed


@pytest.mark.parametrize(
    ("operation", "rows"),
    [(ops.Add("Ann", "kit"), 3), (ops.Change("Ann", "knife", {"wear": 1}), 2)],
)
def test_no_change_makes_more_rows_than_can_be_read_back(
    delve, tmp_path, monkeypatch, operation, rows
):
    monkeypatch.setattr(limits, "ITEMS", rows)
    game = Campaign.create(tmp_path / "game.laden", delve(Ann={"carried": ["2 knives", "rock"]}))
    with pytest.raises(LadenError, match=f"makes over {rows} items"):
        game.apply(operation)


def test_concealing_a_hoard_leaves_its_other_rows_as_they_are(delve):
    bag = {"item": "pouch", "count": 2, "cover": "lump", "contents": ["gp", "knife[cover=shard]"]}
    party = delve({"Hoard": ["torch", bag, "rock"]})
    true, seen = party.holder("Hoard").items, concealed(party).holder("Hoard").items
    assert [str(f.item) for f in walk(seen)] == ["torch", "2 × lump", "gp", "shard", "rock"]
    assert [f.item.id for f in walk(seen)] == [f.item.id for f in walk(true)]
    assert seen[0] is true[0] and seen[2] is true[2]
