"""Unidentified things come in with their true figures, under a cover."""

import pytest

from tests.foundry.actors import adds, bulky, dnd5e, effect, gear, hero, item, pf2e, read

STRENGTH = "system.abilities.str.value"
HIDDEN = {"identified": False, "unidentified": {"name": "Rusty axe"}}
UNKNOWN = {"identification": {"status": "unidentified", "unidentified": {"name": ""}}}


def test_the_true_name_and_price_are_kept_under_the_cover():
    found = hero(dnd5e(gear("Doom Axe", 4, "weapon", price={"value": 9000}, **HIDDEN)))
    (axe,) = found.items
    assert (axe.name, axe.kind.cover, found["worth"]) == ("Doom Axe", "Rusty axe", 9000)


@pytest.mark.parametrize(
    ("thing", "cover"),
    [
        (gear("Doom", 1, "weapon", identified=True, unidentified={"name": "Rusty axe"}), ""),
        (item("Torch", "loot", weight=1, identified=False, description={"unidentified": ""}), ""),
        (item("Doom", "weapon", weight=1, identified=False, rarity="rare"), ""),
        (gear("Torch", 1, identified=False, unidentified={"name": "", "description": ""}), ""),
        (
            item("Doom", "weapon", weight=1, identified=False, description={"unidentified": "Old"}),
            "Unidentified weapon",
        ),
        (
            gear("Doom", 1, "weapon", identified=False, rarity="rare", type={"baseItem": "mace"}),
            "Unidentified mace",
        ),
        (
            gear(
                "Doom",
                1,
                "consumable",
                identified=False,
                properties=["mgc"],
                type={"value": "potion"},
            ),
            "Unidentified potion",
        ),
    ],
)
def test_which_5e_things_are_hidden(thing, cover):
    assert hero(dnd5e(thing)).items[0].kind.cover == cover


@pytest.mark.parametrize(
    ("system", "cover"),
    [
        ({"identification": {"status": "identified", "unidentified": {"name": "Odd"}}}, ""),
        ({"identification": {"status": "unidentified", "unidentified": {"name": "Odd"}}}, "Odd"),
        (UNKNOWN, "Unusual weapon"),
        (UNKNOWN | {"baseItem": "war-flail"}, "Unusual war flail"),
    ],
)
def test_which_pathfinder_things_are_hidden(system, cover):
    assert hero(pf2e(bulky("Doom", 1, "weapon", **system))).items[0].kind.cover == cover


def test_nothing_unidentified_is_invested():
    worn = {"carryType": "worn", "invested": True}
    belt = bulky("Doom", 0, equipped=worn, traits={"value": ["invested"]}, **UNKNOWN)
    belt["system"]["rules"] = [adds("inventory.bulk.maxAddend", 1)]
    assert hero(pf2e(belt))["max_bulk"] == 10


def doom(*changes, **more):
    return [effect(*change, **more) | {"name": "Doom"} for change in changes]


def axe(effects=(), kind="weapon", **system):
    found = gear("Doom", 1, kind, effects, **{"equipped": True} | HIDDEN | system)
    return found | {"_id": "axe"}


@pytest.mark.parametrize(
    "actor",
    [
        dnd5e(axe(price={"value": "Doom 9000"})),
        dnd5e(axe(kind="relic")),
        dnd5e(axe(kind="container", container="axe")),
        dnd5e(axe(doom((STRENGTH, 2, "@Doom")))),
        dnd5e(axe(doom((STRENGTH, 2, 2), (STRENGTH, 1, 2)))),
        dnd5e(axe(doom((STRENGTH, 2, 2)), quantity=0)),
        dnd5e(axe(doom((STRENGTH, 2, 2)), quantity=3)),
        dnd5e(axe(doom(("system.price.value", 2, "9000d6"), type="enchantment", origin="x"))),
        dnd5e(axe(), effects=doom((STRENGTH, 2, 2), origin="Actor.me.Item.axe.Activity.use")),
        pf2e(bulky("Doom", 1, rules=[adds("inventory.bulk.other", 1)], **UNKNOWN)),
        pf2e(bulky("Doom", 1, rules=[adds("inventory.bulk.maxAddend", 1)], **UNKNOWN)),
        pf2e(bulky("Doom", 1, "weapon", runes={"property": ["doom"]}, **UNKNOWN)),
        pf2e(item("Doom", "effect", unidentified=True, rules=[adds("abilities.str.mod", -1)])),
        pf2e(bulky("Rope", 1, subitems=[bulky("Doom", 1, **UNKNOWN)])),
    ],
)
def test_no_note_or_effect_gives_it_away(actor):
    party, notes = read(actor)
    found = party.character()
    effects = [*found.effects, *(each for thing in found.items for each in thing.kind.effects)]
    assert notes or effects
    said = " ".join([*notes, *(each.name for each in effects)]).lower()
    assert "doom" not in said
    assert "9000" not in said
