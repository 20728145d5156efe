from fractions import Fraction

import pytest

from laden.explain.examples import faults
from laden.explain.problems import problems
from laden.explain.sheet import sheet
from laden.party.reader import character
from laden.rulebook.rules import load_rules

L = Fraction(1, 10)


def hero(options=None, **keys):
    return character(load_rules("pf2e", **options or {}), **keys)


def kit(bulk, **more):
    return {"name": "kit", "bulk": bulk, **more}


def holding(container, *contents):
    return {"item": container, "contents": list(contents)}


def test_the_worked_examples_hold():
    assert faults(load_rules("pf2e").book) == []


@pytest.mark.parametrize(
    ("bulk", "band", "speed", "faulty"),
    [
        ("5.9", "unencumbered", 25, False),
        ("6", "encumbered", 15, False),
        ("10.9", "encumbered", 15, False),
        ("11", "over the maximum", 15, True),
    ],
)
def test_only_whole_bulk_counts_against_a_limit(bulk, band, speed, faulty):
    view = sheet(hero(carried=[kit(bulk)]))
    assert view.bar.bands[view.bar.at].name == band
    assert (view.stats["speed"], bool(view.problems)) == (speed, faulty)


@pytest.mark.parametrize(("typed", "bulk"), [("L", L), ("l", L), ("2L", 2 * L), ("-", 0), ("3", 3)])
def test_bulk_as_people_write_it(typed, bulk):
    assert hero(carried=[kit(typed)])["bulk"] == bulk


@pytest.mark.parametrize(
    ("carried", "bulk"),
    [
        (["10 sling bullets"], L),
        (["9 arrows"], 0),
        (["5 arrows", "5 arrows"], L),
        (["5 arrows", "5 bolts"], 0),
        (["999 cp"], 0),
        (["500 cp", "300 sp", "199 gp", "1 pp"], 1),
        (["500 gp", holding("sack", "500 gp")], L),
        ([holding("sack", "500 gp", "500 sp")], 1 + L),
        (["1000 gp", "1999 gems"], 1),
    ],
)
def test_bundles_pool_within_one_level(carried, bulk):
    assert hero(carried=carried)["bulk"] == bulk


@pytest.mark.parametrize(("worn", "carried"), [(0, L), (L, 1), (1, 2), (4, 5)])
def test_armor_is_a_step_bulkier_when_not_worn(worn, carried):
    armor = kit(worn, armor=True)
    assert hero(worn=[armor])["bulk"] == worn
    assert hero(held=[armor])["bulk"] == hero(carried=[armor])["bulk"] == carried
    assert hero(dropped=[holding("backpack", armor)])["bulk"] == 0


def test_backpacks():
    assert hero(worn=[holding("backpack", kit(1))])["bulk"] == 0
    assert hero(carried=[holding("backpack", kit(3))])["bulk"] == 1 + L
    full, overfull = (holding("backpack", kit(bulk)) for bulk in ("4.9", 5))
    assert (hero(worn=[full])["bulk"], problems(hero(worn=[full]))) == (29 * L, [])
    assert hero(worn=[overfull])["bulk"] == 5
    assert hero({"overfull_keeps_reduction": True}, worn=[overfull])["bulk"] == 3


def test_an_extradimensional_bag_works_in_a_backpack_but_not_in_another():
    bag = holding("bag of holding", kit(25))
    assert hero(carried=[holding("sack", bag)])["bulk"] == 1 + L
    assert hero(carried=[holding("spacious pouch", holding("chest", bag))])["bulk"] == 29


@pytest.mark.parametrize(
    ("made", "carrier", "bulks"),
    [
        ("small", "medium", [0, L, 1, 3, 16]),
        ("large", "large", [0, L, 1, 3, 16]),
        ("large", "small", [L, 1, 2, 6, 32]),
        ("medium", "tiny", [L, 1, 2, 6, 32]),
        ("huge", "medium", [1, 2, 4, 12, 64]),
        ("gargantuan", "tiny", [4, 8, 16, 48, 256]),
        ("medium", "large", [0, 0, L, 1, 8]),
        ("medium", "huge", [0, 0, 0, L, 4]),
        ("medium", "gargantuan", [0, 0, 0, 0, 2]),
    ],
)
def test_items_are_converted_at_each_step_of_size(made, carrier, bulks):
    found = [hero(size=carrier, carried=[kit(b, size=made)]) for b in (0, L, 1, 3, 16)]
    assert [each["bulk"] for each in found] == bulks
    assert found[0]["encumbered_above"] == 5


@pytest.mark.parametrize(
    ("size", "limit", "bulks"),
    [
        ("tiny", 2, [L, L, 1, 2, 4]),
        ("medium", 5, [0, L, 1, 2, 4]),
        ("large", 10, [0, 0, L, 2, 4]),
        ("huge", 20, [0, 0, 0, L, 4]),
        ("gargantuan", 40, [0, 0, 0, 0, L]),
    ],
)
def test_the_books_sizes(size, limit, bulks):
    found = [hero({"book_sizes": True}, size=size, carried=[kit(b)]) for b in (0, L, 1, 2, 4)]
    assert [each["bulk"] for each in found] == bulks
    assert found[0]["encumbered_above"] == limit


def test_hefty_hauler_and_a_lifting_belt():
    strong = hero(strength_mod=3, traits=["hefty hauler"], worn=["lifting belt"])
    assert (strong["encumbered_above"], strong["max_bulk"]) == (11, 16)
    assert hero(carried=["lifting belt"])["max_bulk"] == 10


def test_speed():
    assert hero(strength_mod=3, worn=["full plate"])["speed"] == 15
    assert hero(strength_mod=3, worn=["full plate"])["check_penalty"] == 3
    assert hero(strength_mod=4, worn=["full plate"], held=["tower shield"])["speed"] == 15
    assert hero(strength_mod=4, worn=["leather"], carried=["tower shield"])["speed"] == 25
    assert hero(strength_mod=4, worn=["full plate[hindering]"])["speed"] == 15
    heavy = {"worn": ["full plate"], "held": ["tower shield"]}
    assert hero(**heavy)["speed"] == 5
    assert hero(traits=["unburdened iron"], **heavy)["speed"] == 15


def test_a_dragged_load_counts_half():
    assert hero(held=["medium creature[dragged]"], carried=["dagger"])["bulk"] == 3 + L


def test_the_example_party(cli):
    assert "Problem" not in cli("sheet", "examples/pf2e.toml").output


@pytest.mark.parametrize(("counted", "bulk"), [(True, 8), (False, 2)])
def test_coins_can_be_left_out(counted, bulk):
    rules = load_rules("pf2e", coin_weight=counted)
    carried = ["5000 gp", "2000 gems", {"item": "sack", "contents": ["1000 sp", "9 torches"]}]
    assert character(rules, carried=carried)["bulk"] == bulk


@pytest.mark.parametrize(
    ("bag", "bulk"), [("alchemist's haversack", 1), ("voyager's pack", 0), ("planar tunnel", 0)]
)
def test_an_extradimensional_space_ignores_what_it_holds(bag, bulk):
    assert character("pf2e", worn=[{"item": bag, "contents": ["pavilion"]}])["bulk"] == bulk
