from fractions import Fraction

import pytest

from tests.foundry.actors import adds, bulky, feat, hero, item, pf2e, read

L = Fraction(1, 10)
IN_SLOT = {"carryType": "worn", "inSlot": True}
STR, FREE = {"value": ["str"]}, {"value": ["str", "dex"], "selected": "str"}
MAXIMUM = "inventory.bulk.maxAddend"


def backpack(name="Pack", **system):
    bulk = {"value": 0, "heldOrStowed": 0.1, "capacity": 4, "ignored": 2}
    usual = {"usage": {"value": "wornbackpack"}, "equipped": IN_SLOT, "stowing": True}
    return bulky(name, bulk, "backpack", **usual | system)


def coins(count, coin="gp", **system):
    marked = system or {"category": "coin"}
    return bulky("Münzen", 1, "treasure", quantity=count, price={"value": {coin: 1}}, **marked)


def ammo(base, count, per=10, **system):
    price = {"value": {"sp": 1}, "per": per}
    return bulky("Shot", 0.1, "ammo", baseItem=base, quantity=count, price=price, **system)


def test_coins_by_either_mark_and_of_any_size():
    found = hero(pf2e(coins(600), coins(400, "sp", stackGroup="coins", size="lg")))
    assert (found["bulk"], found["worth"]) == (1, 640)
    assert [each.name for each in found.items] == ["gp", "sp"]


@pytest.mark.parametrize(
    ("items", "bulk"),
    [
        ([ammo("arrows", 15), ammo("arrows", 5, per=1)], 2 * L),
        ([ammo("arrows", 5), ammo("bolts", 5)], 0),
        ([ammo("rounds-scattergun", 10, per=5)], 2 * L),
        ([ammo("rounds", 10)], L),
        ([ammo("magazine", 3, per=1)], 3 * L),
        ([bulky("Bolts", 0.1, "consumable", stackGroup="bolts", quantity=20)], 2 * L),
        ([bulky("Gems", 1, "treasure", category="gem", quantity=2500)], 1),
        ([bulky("Chalk", 0.1, quantity=10, price={"value": {"cp": 1}, "per": 10})], 1),
    ],
)
def test_bundles(items, bulk):
    assert hero(pf2e(*items))["bulk"] == bulk


@pytest.mark.parametrize(
    ("equipped", "bulk", "speed"),
    [
        (IN_SLOT, 3, 15),
        ({"carryType": "worn", "inSlot": False}, 4, 25),
        ({"carryType": "held", "handsHeld": 1}, 4, 25),
        ({"carryType": "dropped"}, 0, 25),
    ],
)
def test_armor_counts_as_worn_only_in_its_slot(equipped, bulk, speed):
    found = hero(pf2e(bulky("Plate", 3, "armor", equipped=equipped, strength=3, speedPenalty=-10)))
    assert (found["bulk"], found["speed"]) == (bulk, speed)


def test_shields_hindering_and_ignored_penalties():
    armor = bulky("Plate", 1, "armor", equipped=IN_SLOT, strength=0, speedPenalty=-10)
    armor["system"]["traits"] = {"value": ["hindering"]}
    held = {"carryType": "held", "handsHeld": 1}
    shield = bulky("Door", 1, "shield", equipped=held, speedPenalty=-5)
    ignore = feat({"key": "RollOption", "option": "armor:ignore-speed-penalty"})
    assert hero(pf2e(armor, shield))["speed"] == 10
    assert hero(pf2e(armor, shield, ignore))["speed"] == 15


def test_containers():
    inside = bulky("Rock", 3, containerId="Pack")
    assert hero(pf2e(backpack(), inside))["bulk"] == 1
    assert hero(pf2e(backpack(equipped={"carryType": "worn"}), inside))["bulk"] == 1 + L
    assert hero(pf2e(backpack(equipped={"carryType": "dropped"}), inside))["bulk"] == 0
    assert (
        hero(pf2e(backpack(equipped={"carryType": "worn"}, quantity=3), inside))["bulk"] == 13 * L
    )
    assert hero(pf2e(inside))["bulk"] == 3
    roomless = bulky("Pack", {"value": 0, "capacity": 0, "ignored": 2}, "backpack")
    assert hero(pf2e(roomless, inside))["bulk"] == 3


def test_a_container_that_does_not_stow_gives_way_to_its_contents():
    sack = bulky("Sack", {"value": 1, "capacity": 8}, "backpack", stowing=False, containerId="Pack")
    sack["system"] |= {"size": "huge", "quantity": 2}
    arrows = [ammo("arrows", 5, containerId=place) for place in ("Sack", "Pack")]
    assert (
        hero(pf2e(backpack(), sack, bulky("Rock", 3, containerId="Sack"), *arrows))["bulk"]
        == 11 * L
    )


def test_attachments_count_once():
    boss = bulky("Boss", 0.1, "weapon", equipped={"carryType": "attached"})
    for count, bulk in ((1, 11 * L), (2, 21 * L)):
        shield = bulky("Shield", 1, "shield", baseItem="shield", subitems=[boss], quantity=count)
        assert hero(pf2e(shield))["bulk"] == bulk


def levels(level, *boosted):
    boosts = {str(n): ["str", "dex"] for n in boosted}
    return {"details": {"level": {"value": level}}, "build": {"attributes": {"boosts": boosts}}}


STRONG = (item("Farmer", "background", boosts={"0": FREE}), item("Brute", "class", keyAbility=STR))
BORN_STRONG = {"boosts": {"0": STR}}
APEX = bulky("Belt", 0, apex={"attribute": "str", "selected": True})


@pytest.mark.parametrize(
    ("actor", "modifier"),
    [
        (pf2e(abilities={"str": {"mod": 3}}), 3),
        (pf2e(abilities={"str": {"value": 9}}), -1),
        (pf2e(ancestry={"boosts": {"0": FREE}, "flaws": {"0": STR}}), 0),
        (pf2e(ancestry={"flaws": {"0": STR}, "alternateAncestryBoosts": ["str", "con"]}), 1),
        (pf2e(ancestry={"voluntary": {"boost": "str", "flaws": ["str", "str"]}}), -1),
        (pf2e(*STRONG, ancestry=BORN_STRONG, **levels(9, 1, 5, 10)), 4),
        (pf2e(*STRONG, ancestry=BORN_STRONG, **levels(10, 1, 5, 10)), 5),
        (pf2e(*STRONG, APEX, ancestry=BORN_STRONG, **levels(5, 1, 5)), 5),
        (pf2e(APEX), 4),
    ],
)
def test_strength(actor, modifier):
    assert hero(actor)["strength_mod"] == modifier


def test_size_from_the_ancestry_or_a_rule():
    sword = bulky("Sword", 2)
    assert hero(pf2e(sword, ancestry={"size": "lg"}))["bulk"] == 1
    grow = {"key": "CreatureSize", "value": "large"}
    assert hero(pf2e(sword, feat(grow)))["bulk"] == 1
    assert hero(pf2e(sword, feat(grow | {"resizeEquipment": True})))["bulk"] == 2
    choice = {"key": "ChoiceSet", "flag": "choice", "selection": {"size": "tiny"}}
    chosen = grow | {"value": "{item|flags.pf2e.rulesSelections.choice.size}"}
    assert hero(pf2e(sword, feat(choice, chosen)))["bulk"] == 4


@pytest.mark.parametrize("path", [MAXIMUM, "system.attributes.bonusLimitBulk"])
def test_limit_bonuses(path):
    assert hero(pf2e(feat(adds(path, 3), adds(path, 1, "subtract"))))["max_bulk"] == 12


def test_hefty_hauler_is_the_rulebooks_trait():
    found = hero(pf2e(feat(adds(MAXIMUM, 2), slug="hefty-hauler")))
    assert (found.traits, found["max_bulk"]) == (("hefty hauler",), 12)


@pytest.mark.parametrize(
    ("equipped", "maximum"),
    [
        (IN_SLOT | {"invested": True}, 11),
        (IN_SLOT | {"invested": False}, 10),
        ({"carryType": "worn", "invested": True}, 10),
        ({"carryType": "held", "handsHeld": 1, "invested": True}, 10),
    ],
)
def test_rules_on_gear_need_it_equipped_and_invested(equipped, maximum):
    belt = bulky("Belt", 0.1, usage={"value": "wornbelt"}, equipped=equipped)
    belt["system"] |= {"traits": {"value": ["invested"]}, "rules": [adds(MAXIMUM, 1)]}
    assert hero(pf2e(belt))["max_bulk"] == maximum


def test_speed_bonuses_of_one_type_do_not_stack():
    def faster(value, **more):
        return {"key": "FlatModifier", "selector": "land-speed", "value": value, **more}

    by_level = "match(when(btwn(@actor.level, 1, 6), 10), when(gte(@actor.level, 1), 15))"
    unarmored = faster(by_level, type="status", predicate=[{"not": "self:armored"}])
    knack = feat(faster(5), faster(5, type="status"), unarmored)
    assert hero(pf2e(knack))["speed"] == 40
    assert hero(pf2e(knack, bulky("Mail", 1, "armor", equipped=IN_SLOT)))["speed"] == 35


def test_a_rule_that_needs_an_effect():
    rush = feat(adds(MAXIMUM, 2, predicate=["self:effect:rage"]))
    assert hero(pf2e(rush))["max_bulk"] == 10
    assert hero(pf2e(rush, item("Wut", "effect", slug="effect-rage")))["max_bulk"] == 12


@pytest.mark.parametrize(
    "rule",
    [
        adds(MAXIMUM, 2, predicate=["some-toggle"]),
        adds(MAXIMUM, "@item.badge.value"),
        adds(MAXIMUM, {"brackets": []}),
        adds("inventory.bulk.other", 2),
        {"key": "ItemAlteration", "property": "bulk", "mode": "override", "value": 3},
    ],
)
def test_what_is_not_understood_is_named(rule):
    party, (note,) = read(pf2e(feat(rule)))
    assert "Knack" in note
    assert party.characters["Hero"]["max_bulk"] == 10


def test_a_monster_and_a_chest():
    system = {
        "abilities": {"str": {"mod": 4}},
        "attributes": {"speed": {"value": 40}},
        "traits": {"size": {"value": "lg"}},
    }
    actor = item("Hero", "npc", **system) | {"items": [bulky("Club", 4, rules=[])]}
    assert [hero(actor)[name] for name in ("bulk", "max_bulk", "speed")] == [2, 14, 40]
    assert len(read(actor | {"type": "loot"})[0].stashes["Hero"].items) == 1


def test_an_apex_item_takes_its_strength_with_it():
    assert hero(pf2e(APEX)).move("Belt", "dropped")["strength_mod"] == 0


@pytest.mark.parametrize(
    "odd",
    [
        bulky("Odd", "heavy"),
        bulky("Odd", 0, quantity="many"),
        bulky("Odd", 0, price={"value": {"gp": "lots"}}),
        bulky("Odd", 0, "armor", equipped=IN_SLOT, strength=5000),
        bulky("Odd", 0, rules=7),
        bulky("Odd", 0, subitems="boss"),
    ],
)
def test_one_odd_item_is_a_note(odd):
    party, notes = read(pf2e(bulky("Anvil", 3), odd))
    assert party.character()["bulk"] == 3
    assert "Odd" in notes[0]
