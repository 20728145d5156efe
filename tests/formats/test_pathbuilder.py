"""Pathbuilder's JSON. The builds here are made up, in the shape of its exports."""

import json
from fractions import Fraction

import pytest

import laden
from laden.base import limits
from laden.formats.load import load_uploads


def build(*equipment, **more):
    abilities = {"str": 19, "dex": 10}
    return {"name": "Kesh", "keyability": "str", "abilities": abilities, "size": 2} | {
        "equipment": list(equipment),
        **more,
    }


def party(document, rules=None):
    return load_uploads([("json.php", json.dumps(document).encode())], rules)


def read(*equipment, **more):
    return party({"success": True, "build": build(*equipment, **more)})["Kesh"]


def label(name, **flags):
    return {"containerName": name, "backpack": False, "bagOfHolding": False, **flags}


def test_the_body():
    kesh = read(
        attributes={"speed": 20, "speedBonus": 5},
        feats=[["Hefty Hauler", None, "Skill Feat", 1], ["Hardy Traveler"], []],
        money={"gp": 1500, "sp": None},
    )
    assert (kesh["strength_mod"], kesh["speed"], kesh["bulk"]) == (4, 25, 1)
    assert (kesh["encumbered_above"], kesh["max_bulk"]) == (12, 17)
    assert kesh.imported.tool == "pathbuilder"


def test_a_bare_build_is_read():
    assert party(build(["Rope", 2], equipmentContainers=[]))["Kesh"]["bulk"] == Fraction(1, 5)


@pytest.mark.parametrize(
    ("document", "says"),
    [({"customPackID": "a"}, "homebrew"), ({"success": False, "error": "No"}, "no character")],
)
def test_what_is_no_character_says_how_to_get_one(document, says):
    with pytest.raises(laden.LadenError, match=f"{says}.*Export JSON"):
        party(document)


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("Healer's Tools", "healer's toolkit"),
        ("Bag of Holding II", "spacious pouch (type II)"),
        ("Tanglefoot Bag (Lesser)", "glue bomb (lesser)"),
        ("Hammer (Family Heirloom)", "hammer"),
        ("Rope: Knotted", "rope"),
    ],
)
def test_other_spellings_find_their_entries(name, entry):
    assert read([name, 1]).items[0].kind.entry_name == entry


def test_unknown_things_are_not_weighed_and_odd_rows_block_nothing():
    rows = [["Aunt's Wine", 1], ["Scroll of Sneezing", 2], ["undefined", 1], ["Rope", 0], [], 5]
    kesh = read(*rows, ["Torch", "a few"])
    assert [item.name for item in kesh.items if item.kind.unweighed] == ["Aunt's Wine"]
    assert kesh["bulk"] == Fraction(3, 10)


def test_weapons_and_armor():
    weapons = [
        {"name": "Fist"},
        {"name": "Shield Bash"},
        {"name": "Special Unarmed Tail", "qty": 1},
        {"name": "Longsword - Melee", "pot": 1, "str": "striking"},
        {"name": "Longsword - Ranged", "pot": 1, "str": "striking"},
        {"name": "Club", "qty": 1, "display": "Large Club"},
    ]
    armor = [
        {"name": "Full Plate", "worn": True},
        {"name": "Leather", "worn": False},
        {"name": "Steel Shield", "prof": "shield", "worn": True},
        {"name": "Unarmored", "worn": False},
    ]
    kesh = read(weapons=weapons, armor=armor)
    assert (kesh["bulk"], kesh["armor_penalty"]) == (1 + 2 + 4 + 2 + 1, 5)
    assert [item.name for item in kesh.items if item.place == "held"] == ["steel shield"]


@pytest.mark.parametrize(
    ("rune", "name"),
    [
        ("Flaming", "+2 greater striking flaming dawnsilver longsword"),
        ("Sneezing", "+2 greater striking dawnsilver longsword"),
    ],
)
def test_runes_and_material_make_the_catalogues_variant(rune, name):
    made = {"pot": 2, "str": "greaterStriking", "mat": "Mithral (Standard)", "runes": [rune]}
    kesh = read(weapons=[{"name": "Longsword", **made}])
    assert kesh.items == laden.character("pf2e", carried=[name]).items
    assert kesh["bulk"] == Fraction(1, 10)


def test_things_are_of_their_owners_size():
    assert read(["Cookware", 1], size=0)["bulk"] == read(["Cookware", 1], size=3)["bulk"] == 2
    assert read(["Rope", 1], size=1).items == laden.character("pf2e", carried=["rope"]).items


def test_one_of_each_thing_with_an_effect_is_worn():
    assert read(["Lifting Belt", 2, "Invested"], ["Lifting Belt", 1])["max_bulk"] == 15


def test_boots_are_not_counted_twice():
    boots = {"bulk": 0, "effects": [{"on": "base_speed", "add": 5}]}
    rules = {"extends": "pf2e", "catalogue": {"quick boots": boots}}
    kesh = party(build(["Quick Boots", 1], attributes={"speed": 25, "speedBonus": 5}), rules)[
        "Kesh"
    ]
    assert (kesh["speed"], kesh.drop("quick boots")["speed"]) == (30, 25)


@pytest.mark.parametrize(
    ("container", "bags", "bulk", "things"),
    [
        (label("Backpack", backpack=True), ["Backpack"], 1, 1),
        (label("Backpack", backpack=True), [], 1, 1),
        (label("Kit", backpack=True), ["Backpack"], 1, 1),
        (label("Backpack"), ["Backpack"], 3, 1),
        (label("Loot", bagOfHolding=True), ["Spacious Pouch II"], 1, 1),
        (label("Odd", bagOfHolding=True), ["Odd Cloak"], 0, 1),
        (label("Home", bagOfHolding=True), ["Cookware"], 2, 2),
    ],
)
def test_a_container_is_a_label_whose_flags_decide(container, bags, bulk, things):
    containers = {"a": container, "empty": label("Backpack", backpack=True)}
    rows = [["Ladder", 1, "a", "Invested"], *([bag, 1, "Invested"] for bag in bags)]
    kesh = read(*rows, equipmentContainers=containers)
    assert (kesh["bulk"], len(kesh.items)) == (bulk, things)
    assert [item.source_id for item in kesh.items if item.contents] == ["a"]


def test_only_one_backpack_ignores_bulk():
    containers = {key: label("Backpack", backpack=True) for key in "ab"}
    rows = [["Backpack", 2], ["Ladder", 1, "a"], ["Ladder", 1, "b"]]
    assert read(*rows, equipmentContainers=containers)["bulk"] == Fraction(41, 10)


def test_too_much_is_refused():
    with pytest.raises(laden.LadenError, match="over 5,000 items"):
        read(*[[]] * (limits.EXPORT_ROWS + 1))
    keys = [str(n) for n in range(limits.EXPORT_CONTAINERS + 1)]
    with pytest.raises(laden.LadenError, match="over 200 containers"):
        read(*(["Rope", 1, key] for key in keys), equipmentContainers=dict.fromkeys(keys, None))
