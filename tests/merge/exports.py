"""Small files in other tools' formats."""

import json


def thing(name, count=1, weight=1, *, id=None, inside=None, kind="loot", **system):
    figures = {"quantity": count, "weight": {"value": weight, "units": "lb"}, "container": inside}
    return {"_id": id or f"{name:0<16}", "name": name, "type": kind, "system": figures | system}


def unidentified(name, cover, **more):
    return thing(name, identified=False, unidentified={"name": cover}, **more)


KIT = [thing("Rations", 10, 2), thing("Longsword", 1, 3, kind="weapon"), thing("Arrows", 13, 0.05)]


def actor(items=KIT, name="Bo", strength=10, id=None, **coins):
    system = {"abilities": {"str": {"value": strength}}, "currency": coins or {"gp": 10}}
    stats = {"systemId": "dnd5e", "systemVersion": "5.3.3"}
    data = {"_id": id, "name": name, "type": "character", "_stats": stats, "system": system}
    return json.dumps(data | {"items": items})
