"""Imported things are the catalogue's, with the names and prices that Foundry shows."""

import json
from fractions import Fraction

import pytest

from laden import LadenError
from laden.formats.load import load, load_uploads
from tests.foundry.actors import bulky, dnd5e, effect, gear, hero, item, pf2e, read

ARROWS = gear("Arrows", 0.05, "consumable", quantity=20, price={"value": 5, "denomination": "cp"})


def enchantment(*changes, **more):
    listed = [{"key": key, "mode": mode, "value": value} for key, mode, value in changes]
    usual = {"name": "Magic", "type": "enchantment", "origin": "Compendium.gear.Item.magic"}
    return usual | {"changes": listed} | more


PLUS_ONE = [("name", 5, "{} +1"), ("system.price.value", 2, "400")]


def sword(*effects, **system):
    return gear("Longsword", 3, "weapon", effects, price={"value": 15}, **system)


@pytest.mark.parametrize(
    ("actor", "bought"),
    [
        (dnd5e(ARROWS), "arrow"),
        (dnd5e(gear("Arrows", 0.05, "consumable", price=1, type={"value": "ammo"})), "arrow"),
        (dnd5e(gear("Lantern, Hooded", 2, price=5)), "hooded lantern"),
        (pf2e(bulky("Arrows", 0.1, "ammo", baseItem="arrows")), "arrow"),
        (
            pf2e(bulky("Sling Bullets", 0.1, "consumable", stackGroup="slingBullets")),
            "sling bullet",
        ),
    ],
)
def test_imported_and_bought_things_are_one_stack(actor, bought):
    assert len(hero(actor).add(bought).items) == 1


def test_a_house_rule_reaches_what_the_file_left_as_the_game_has_it():
    rule = {"extends": "dnd5e", "catalogue": {"arrow": {"weight": 1}}}
    for pounds, load_ in ((0.05, 20), (0.5, 10)):
        actor = dnd5e(ARROWS | {"system": ARROWS["system"] | {"weight": pounds}})
        party = load_uploads([("hero.json", json.dumps(actor).encode())], rule)
        assert party.character()["load"] == load_


def test_a_house_rule_that_makes_play_metric_reaches_a_bare_weight():
    rule = {"extends": "dnd5e", "rulings": {"metric": {"default": True}}}
    actor = dnd5e(item("Rock", "loot", weight=3))
    assert load_uploads([("hero.json", json.dumps(actor).encode())], rule).character()["load"] == 3


def test_the_files_own_effects_win_over_the_catalogues():
    def gauntlets(*effects, **system):
        return gear("Gauntlets of Ogre Power", 2, "equipment", effects, **system)

    strong = effect("system.abilities.str.value", 4, 19)
    assert hero(dnd5e(gauntlets(strong, equipped=True)))["strength"] == 19
    unattuned = gauntlets(strong, equipped=True, attunement="required")
    assert hero(dnd5e(unattuned))["strength"] == 10
    assert (
        len(hero(dnd5e(gauntlets(strong, equipped=False))).add("gauntlets of ogre power").items)
        == 1
    )


@pytest.mark.parametrize("name", ["Plate", "Hide", "Gold"])
def test_a_namesake_is_not_armor_or_a_coin(name):
    (thing,) = hero(dnd5e(gear(name, 1, price=50))).items
    assert (thing.name, thing.kind.entry_name) == (name, None)


def test_a_missing_weight_is_the_catalogues_or_else_not_known():
    found = hero(dnd5e(gear("Torch", None), gear("Idol", None), gear("Feather", 0)))
    assert found["load"] == 1
    assert [each.kind.unweighed for each in found.items] == [False, True, False]
    assert hero(pf2e(bulky("Idol", {}))).items[0].kind.unweighed


@pytest.mark.parametrize(
    ("magic", "name", "worth"),
    [
        (enchantment(*PLUS_ONE), "Longsword +1", 415),
        (
            enchantment(*PLUS_ONE, type="base", flags={"dnd5e": {"type": "enchantment"}}),
            "Longsword +1",
            415,
        ),
        (enchantment(("name", 5, "Biter"), ("system.price.denomination", 5, "pp")), "Biter", 150),
        (enchantment(*PLUS_ONE, disabled=True), "longsword", 15),
        (enchantment(*PLUS_ONE, duration={"expired": True}), "longsword", 15),
        (enchantment(*PLUS_ONE, origin=None), "longsword", 15),
        (enchantment(*PLUS_ONE, origin="Actor.me.Item.Longsword"), "longsword", 15),
    ],
)
def test_an_enchantment_gives_the_name_and_the_price(magic, name, worth):
    found = hero(dnd5e(sword(magic)))
    (thing,) = found.items
    assert (thing.name, thing.kind.entry_name, found["worth"]) == (name, "longsword", worth)


def test_an_enchantment_can_ask_for_attunement():
    effects = [
        enchantment(("system.attunement", 5, "required")),
        effect("system.abilities.str.value", 2, 2),
    ]
    for attuned, strength in ((False, 10), (True, 12)):
        assert hero(dnd5e(sword(*effects, equipped=True, attuned=attuned)))["strength"] == strength


def test_an_enchantment_changes_a_weight_in_its_own_unit():
    lighter = enchantment(("system.weight.value", 2, "-1"))
    party, _ = read(dnd5e(sword(lighter, weight={"value": 3, "units": "kg"})))
    assert party.character()["load"] == 5


def blade(name="Longsword", base="longsword", kind="weapon", bulk=1, **system):
    return bulky(name, bulk, kind, **{"baseItem": base, "price": {"value": {"gp": 1}}} | system)


STRIKING = {"potency": 1, "striking": 1, "property": []}


@pytest.mark.parametrize(
    ("thing", "name", "worth"),
    [
        (blade(runes=STRIKING), "+1 striking longsword", 100),
        (
            blade(potencyRune={"value": 2}, strikingRune={"value": "greaterStriking"}),
            "+2 greater striking longsword",
            2000,
        ),
        (blade(runes=STRIKING | {"property": ["flaming"]}), "+1 striking flaming longsword", 600),
        (blade(material={"type": "cold-iron", "grade": "low"}), "cold iron longsword", 44),
        (blade(material={"type": "cold-iron", "grade": "standard"}), "cold iron longsword", 968),
        (blade("Biter", runes=STRIKING), "biter", 100),
        (blade("Zap Stick", "zap-stick", runes=STRIKING), "+1 striking zap stick", 100),
        (blade("Holy Biter", runes=STRIKING, specific={"runes": {}}), "holy biter", 1),
        (
            blade("Full Plate", "full-plate", "armor", 4, runes={"potency": 1, "resilient": 1}),
            "+1 resilient full plate",
            500,
        ),
        (
            blade(
                "Full Plate", "full-plate", "armor", 4, material={"type": "silver", "grade": "low"}
            ),
            "silver full plate",
            210,
        ),
        (
            blade("Buckler", "buckler", "shield", 0.1, runes={"reinforcing": 1}),
            "minor reinforcing buckler",
            76,
        ),
        (blade(size="lg"), "longsword", 2),
        (blade(size="lg", runes=STRIKING), "+1 striking longsword", 100),
        (blade(traits={"otherTags": ["shoddy"]}), "longsword", Fraction(1, 2)),
        (blade(traits={"value": ["infused"]}), "longsword", 0),
    ],
)
def test_runes_materials_and_size_give_the_name_and_the_price(thing, name, worth):
    found = hero(pf2e(thing))
    assert (found.items[0].name.lower(), found["worth"]) == (name, worth)


def test_a_runed_weapon_is_still_its_base_item():
    assert hero(pf2e(blade(runes=STRIKING))).items[0].kind.entry_name == "longsword"


def test_every_stack_and_the_actor_keep_their_ids():
    actor = dnd5e(gear("Pack", 5, "container", currency={"gp": 1}), ARROWS, currency={"gp": 2})
    found = hero(actor)
    ids = [each.source_id for each in (*found.items, *found.items[0].contents)]
    assert ids == ["Pack", "Arrows", "currency.gp", "currency.Pack.gp"]
    assert (found.imported.tool, found.imported.source_id) == ("foundry", "Hero")


@pytest.mark.parametrize(
    ("file", "stats"),
    [
        ("fvtt-Actor-old-hero-Abcdefgh12345678 (1).json", {}),
        ("hero.json", {"exportSource": {"uuid": "Actor.Abcdefgh12345678"}}),
    ],
)
def test_an_export_names_its_actor_elsewhere(file, stats):
    actor = dnd5e() | {"_id": None, "_stats": stats}
    found = load_uploads([(file, json.dumps(actor).encode())]).character()
    assert found.imported.source_id == "Abcdefgh12345678"


IDOL = gear("Iron idol", 12, price=30)
BELT = gear(
    "Girdle", 1, "equipment", [effect("system.abilities.str.value", 4, 21)], attunement="required"
)


@pytest.fixture
def saved(tmp_path):
    def save(document, name="loot.json"):
        (tmp_path / name).write_text(json.dumps(document), "utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("export", "actor", "value", "total"),
    [
        (IDOL, dnd5e(), "load", 24),
        ([item("Wish", "spell"), IDOL], dnd5e(), "load", 24),
        ({"name": "Loot", "type": "Item", "items": [IDOL]}, dnd5e(), "load", 24),
        (bulky("Iron idol", 2), pf2e(), "bulk", 4),
    ],
)
def test_an_item_export_is_a_list_and_a_stash(saved, export, actor, value, total):
    found = load(saved(actor, "hero.json"), catalogues=[saved(export)]).character()
    assert found.add("2 iron idols")[value] == total
    (stash,) = load(saved(export)).stashes.values()
    assert [each.name for each in stash.items] == ["Iron idol"]


def test_an_exported_item_brings_its_effects(saved):
    listed = load(saved(dnd5e(), "hero.json"), catalogues=[saved(BELT)]).character()
    assert listed.add("girdle").move("girdle", "worn")["strength"] == 21
    (girdle,) = load(saved(BELT)).stashes["Girdle"].items
    assert [(each.on, each.amount) for each in girdle.kind.effects] == [("strength", 21)]


def test_an_unidentified_item_stays_out_of_the_catalogue(saved):
    secret = gear("Doom", 1, identified=False, unidentified={"name": "Rusty axe"})
    party = load(saved(dnd5e(), "hero.json"), catalogues=[saved([IDOL, secret])])
    assert party.rules.book.catalogue.get("iron idol")
    assert not party.rules.book.catalogue.get("doom")


@pytest.mark.parametrize("as_list", [False, True])
def test_another_games_export_is_one_error(saved, as_list):
    with pytest.raises(LadenError, match="Pathfinder") as caught:
        if as_list:
            load(saved(dnd5e(), "hero.json"), catalogues=[saved(bulky("Idol", 2))])
        else:
            load(saved(pf2e(bulky("Idol", 2))), rules="dnd5e")
    assert len(caught.value.details) == 1


def test_a_list_can_change_an_entry_but_not_take_its_name(saved):
    things = [gear("Gold", 1, price=50), gear("Hide", 3), gear("Lantern, Hooded", 9)]
    party = load(saved(dnd5e(), "hero.json"), catalogues=[saved(things)])
    assert party.character().add("50 gp").add("hide").add("hooded lantern")["load"] == 22
    assert len(party.notes) == 2
