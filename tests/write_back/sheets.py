"""A small character for each tool, and ways to write into one and read it again."""

import json
from copy import deepcopy

from laden.formats.load import load_uploads, read_additions
from laden.formats.write_back import write_into
from laden.merge import as_import, merge
from laden.party.party import Party


def foundry_id(name):
    return f"{name.replace(' ', ''):0<16}"[:16]


def gear(name, pounds, kind="loot", count=1, inside=None, effects=(), **system):
    system |= {"quantity": count, "weight": {"value": pounds, "units": "lb"}}
    system |= {"container": inside and foundry_id(inside), "price": {"value": 1}}
    data = {"_id": foundry_id(name), "name": name, "type": kind, "flags": {"module": {"a": 1}}}
    return data | {"system": system, "effects": list(effects)}


def dnd5e(*more, version="5.3.3"):
    faster = {"key": "system.attributes.movement.walk", "mode": 2, "value": "5"}
    charm = {"name": "Luck", "transfer": True, "changes": [faster]}
    spell = {"_id": foundry_id("Light"), "name": "Light", "type": "spell", "system": {}}
    cast = {"dnd5e": {"cachedFor": f".Item.{foundry_id('Wand')}.Activity.a"}}
    items = [
        gear("Backpack", 5, "container", equipped=True, currency={"sp": 9}),
        gear("Rations", 2, "consumable", 10, "Backpack", equipped=False),
        gear("Oil", 1, "consumable", 0, "Backpack"),
        gear("Longsword", 3, "weapon", equipped=True, damage={"base": {"number": 1}}),
        gear("Chain Mail", 55, "equipment", equipped=True, strength=13, type={"value": "heavy"}),
        gear("Wand", 1, "equipment", equipped=False),
        gear("Charm", 0, "equipment", 3, equipped=True, effects=[charm]),
        gear("Statue", 4),
        spell | {"flags": cast},
        {"_id": foundry_id("Alert"), "name": "Alert", "type": "feat", "system": {"uses": 1.50}},
    ]
    system = {
        "abilities": {"str": {"value": 12}},
        "attributes": {"movement": {"walk": 30}, "hp": {"value": 7}},
        "currency": {"gp": 10, "sp": 0},
        "favorites": [{"type": "item", "id": f".Item.{foundry_id(n)}"} for n in ("Wand", "Alert")],
    }
    stats = {"systemId": "dnd5e", "systemVersion": version}
    top = {"name": "Bo", "type": "character", "_stats": stats, "flags": {"x": {}}}
    return top | {"system": system, "items": [*items, *more]}


def bulky(name, bulk, kind="equipment", count=1, inside=None, how="worn", **system):
    system |= {"quantity": count, "containerId": inside and foundry_id(inside), "size": "med"}
    system = {"usage": {"value": "held-in-one-hand"}, "price": {"value": {"gp": 1}}} | system
    system["bulk"] = bulk if isinstance(bulk, dict) else {"value": bulk}
    system.setdefault("equipped", {"carryType": "stowed" if inside else how, "handsHeld": 0})
    return {"_id": foundry_id(name), "name": name, "type": kind, "system": system}


def pf2e(*more):
    pack = {"value": 0, "heldOrStowed": 0.1, "capacity": 4, "ignored": 2}
    worn = {"equipped": {"carryType": "worn", "inSlot": True}, "usage": {"value": "wornbackpack"}}
    boss = bulky("Shield Boss", 0, "weapon", how="attached")
    items = [
        {"_id": foundry_id("Human"), "name": "Human", "type": "ancestry", "system": {"speed": 25}},
        bulky("Backpack", pack, "backpack", stowing=True, **worn),
        bulky("Rations", 0.1, "consumable", 4, "Backpack"),
        bulky("Longsword", 1, "weapon", baseItem="longsword", runes={"potency": 1}),
        bulky("Steel Shield", 1, "shield", baseItem="steel-shield", subitems=[boss]),
        bulky("Gold Pieces", 1, "treasure", 13, category="coin"),
    ]
    system = {"abilities": {"str": {"mod": 2}}, "_migration": {"version": 0.953, "previous": None}}
    top = {"name": "Bo", "type": "character", "_stats": {"systemId": "pf2e"}}
    return top | {"system": system, "items": [*items, *more]}


def row(name, weight, count=1, children=None, **more):
    data = {"id": ("e" if children is None else "E") + foundry_id(name), "description": name}
    data |= {"quantity": count, "equipped": True, "base_weight": f"{weight} lb", "base_value": "2"}
    return data | more | ({} if children is None else {"children": children})


def gcs(*more, version=5):
    stronger = [{"type": "attribute_bonus", "attribute": "st", "amount": 1}]
    fine = [{"id": "f" + foundry_id("Fine"), "weight_type": "to_final_weight", "weight": "x0.5"}]
    equipment = [
        row("Backpack", 3, children=[row("Rations", 0.5, 6), row("Oil", 1, 0)]),
        row("Quiver", 1, 2, children=[row("Arrow", 0.1, 12)]),
        row("Mail", 20, features=[{"type": "dr_bonus", "amount": 4}], modifiers=fine),
        row("Ring", 0, 2, features=stronger),
        row("Water", 2, 2.5),
    ]
    top = {"version": version, "id": "A" + foundry_id("Bo"), "profile": {"name": "Bo"}}
    top |= {"attributes": [], "notes": [{"text": "Owes 5"}]}
    return top | {"equipment": [*equipment, *more], "other_equipment": [row("Tent", 12)]}


def upload(document):
    return "bo.json", json.dumps(document).encode()


def read(document):
    (character,) = load_uploads([upload(document)]).characters.values()
    return character


def write(character, document, **options):
    party = Party(character.rules).update(character)
    return write_into(party, upload(document), character.id, **options)


def sent(character, document, **options):
    """The written file, which must need no choice."""
    written = write(character, document, **options)
    written.check()
    return json.loads(written.content)


def updated(character, document, **options):
    (theirs,) = read_additions(character.rules, [upload(document)], keep_rules=True).holders
    merged = merge(character, as_import(theirs), **options)
    merged.check()
    return merged.character


def named(document, name):
    """The rows of a name, in a file of any tool."""
    waiting = [each for key in GEAR for each in document.get(key, ())]
    for each in waiting:
        waiting += each.get("children", ())
    return [each for each in waiting if name in (each.get("name"), each.get("description"))]


def without(document, name):
    return document | {"items": [item for item in document["items"] if item["name"] != name]}


def all_but_gear(document):
    rest = {key: deepcopy(value) for key, value in document.items() if key not in GEAR}
    for key in ("currency", "favorites"):
        rest.get("system", {}).pop(key, None)
    items = document.get("items", ())
    return rest, [item for item in items if item["type"] in ("feat", "ancestry")]


GEAR = ("items", "equipment", "other_equipment")
