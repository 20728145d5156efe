"""Small actors in the shapes that Foundry exports."""

import json

from laden.formats.load import load_uploads
from laden.party.reader import read_party
from laden.party.writer import party_data


def read(actor, **options):
    """The party and the notes, having checked that the party survives being written."""
    party = load_uploads([("hero.json", json.dumps(actor).encode())], options=options)
    again = read_party(party_data(party))
    for name, character in party.characters.items():
        assert again.characters[name].values == character.values
    return party, list(party.notes)


def hero(actor, **options):
    """The character of an actor that is understood in full."""
    party, notes = read(actor, **options)
    assert notes == []
    return party.characters["Hero"]


def item(name, kind, effects=(), **system):
    return {"_id": name, "name": name, "type": kind, "system": system, "effects": list(effects)}


def dnd5e(*items, effects=(), **system):
    usual = {
        "abilities": {"str": {"value": 10}},
        "attributes": {"movement": {"walk": 30}},
        "traits": {"size": "med"},
        "currency": {"pp": 0, "gp": 0, "ep": 0, "sp": 0, "cp": 0},
    }
    return item("Hero", "character", effects, **usual | system) | {"items": list(items)}


def gear(name, pounds, kind="loot", effects=(), **system):
    usual = {"quantity": 1, "weight": {"value": pounds, "units": "lb"}, "container": None}
    return item(name, kind, effects, **usual | system)


def effect(key, mode, value, priority=None, **more):
    change = {"key": key, "mode": mode, "value": str(value), "priority": priority}
    return {"name": "Magic", "transfer": True, "disabled": False, "changes": [change], **more}


def pf2e(*items, ancestry=None, **system):
    usual = {"abilities": None, "details": {"keyability": {"value": "str"}, "level": {"value": 1}}}
    born = item("Folk", "ancestry", **{"size": "med", "speed": 25} | (ancestry or {}))
    return item("Hero", "character", **usual | system) | {"items": [born, *items]}


def bulky(name, bulk, kind="equipment", **system):
    usual = {
        "quantity": 1,
        "bulk": bulk if isinstance(bulk, dict) else {"value": bulk},
        "size": "med",
        "equipped": {"carryType": "worn"},
    }
    return item(name, kind, **usual | system)


def feat(*rules, **system):
    return item("Knack", "feat", rules=list(rules), **system)


def adds(path, value, mode="add", **more):
    return {"key": "ActiveEffectLike", "mode": mode, "path": path, "value": value, **more}
