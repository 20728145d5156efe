from pathlib import Path

import pytest

import laden
from laden import LadenError, character, load_rules
from laden.party.entries import read_fields, read_item
from laden.party.reader import read_party
from laden.party.writer import entries

DND, FUTURE = load_rules("dnd5e").book, load_rules("dark-future").book
BLASTER = {"name": "blaster", "weight": 10}


@pytest.mark.parametrize(
    ("entry", "typed", "count"),
    [
        ({"name": "Jade Idol", "weight": 3, "price": 80, "note": "Hums."}, "2 jade idols", 2),
        ({"name": "Jade Idol", "unweighed": True}, {"item": "jade idol", "count": 3}, 3),
        ({"name": "7 league boots", "weight": 2}, "7 league boots", 1),
        ({"item": "+1 dagger", "name": "Fang", "effects": [{"on": "speed", "add": 5}]}, "fang", 1),
        ({"item": "priest's pack", "name": "Kit", "weight": 9, "contents": []}, "kit x4", 4),
    ],
)
def test_a_thing_of_the_tables_own_is_added_again_by_name(entry, typed, count):
    first = read_item(DND, entry)
    assert read_item(DND, typed, known=[first.kind]) == first.copy(count)


def test_the_catalogue_and_then_the_nearest_come_first():
    kinds = [
        read_item(DND, {"name": n, "weight": w}).kind for w in (2, 3) for n in ("idol", "torch")
    ]
    assert read_item(DND, "idol[price=5]", known=kinds).kind.given == (("price", 5), ("weight", 2))
    assert read_item(DND, "torch", known=kinds) == read_item(DND, "torch")
    with pytest.raises(LadenError, match='no item "idyll"'):
        read_item(DND, "idyll", known=kinds)


def test_a_magazine_for_a_made_up_gun_outlives_the_gun():
    known = [read_item(FUTURE, BLASTER).kind]
    magazine = read_item(FUTURE, "magazine[weapon=Blaster]", known=known)
    (stored,) = entries(FUTURE, [magazine])
    assert stored == {"item": "magazine", "weapon": "blaster", "weapon_weight": 10}
    assert read_item(FUTURE, stored) == magazine
    assert character("dark-future", carried=[stored])["load"] == 2
    assert read_item(FUTURE, "magazine[weapon=blaster]", known=[magazine.kind]) == magazine
    refitted = magazine.kind.with_fields(FUTURE, read_fields(FUTURE, {"weapon": "shotgun"}))
    assert refitted == read_item(FUTURE, "magazine[weapon=shotgun]").kind


def test_a_party_file_means_the_holders_gun_and_then_anyones():
    carried = ["magazine[weapon=blaster]"]
    characters = {
        "None": {"carried": carried},
        "Light": {"carried": carried, "held": [BLASTER]},
        "Heavy": {"carried": carried, "held": [BLASTER | {"weight": 20}]},
    }
    party = read_party({"rules": "dark-future", "characters": characters})
    assert [party[name]["load"] for name in characters] == [2, 12, 24]


@pytest.mark.parametrize(
    ("held", "error"),
    [([], 'no item "blaster"'), ([{"name": "blaster", "unweighed": True}], "is not weighed")],
)
def test_a_gun_that_has_no_figure(held, error):
    with pytest.raises(LadenError, match=error):
        character("dark-future", held=held, carried=["magazine[weapon=blaster]"])


def test_rules_that_read_the_catalogue_directly_never_take_0_for_a_made_up_gun():
    rules = laden.load_rules({"extends": "dark-future", "item": {"load": "base + weapon.price"}})
    with pytest.raises(LadenError, match='no item "blaster"'):
        character(rules, held=[BLASTER], carried=["magazine[weapon=blaster]"])


@pytest.mark.parametrize("ending", ["toml", "json", "csv", "xlsx"])
def test_such_a_magazine_survives_an_export(cli, ending):
    magazine = '"magazine[weapon=blaster, weapon_weight=10]"'
    Path("a.toml").write_text(f'rules = "dark-future"\n[characters.A]\ncarried = [{magazine}]')
    cli("export", "a.toml", "-o", f"b.{ending}")
    assert (
        laden.load(f"b.{ending}", rules="dark-future")["A"].items == laden.load("a.toml")["A"].items
    )
