"""The gear of an actor of Foundry's pf2e system, from its schema 0.901 on."""

from __future__ import annotations

from fractions import Fraction

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.base.numbers import Number
from laden.formats.fields import Field
from laden.formats.foundry.actor import ActorItem, FoundryActor, name_of
from laden.formats.foundry.pf2e_body import equipped, read_body, usage
from laden.party.writer import to_toml_value

_PHYSICAL = (
    "weapon", "armor", "shield", "equipment", "consumable", "ammo", "treasure", "backpack", "book",
)  # fmt: skip
_COINS: dict[str, Number] = {"pp": 10, "gp": 1, "sp": Fraction(1, 10), "cp": Fraction(1, 100)}
_STACK_GROUPS = {
    "arrows": 10, "bolts": 10, "slingBullets": 10, "blowgunDarts": 10, "woodenTaws": 10,
    "rounds5": 5, "rounds10": 10, "coins": 1000, "gems": 2000,
}  # fmt: skip
_TENS = ("arrows", "bolts", "sling-bullets", "blowgun-darts", "wooden-taws")


def read(source: Field) -> tuple[Data, list[str]]:
    actor = FoundryActor(source)
    for item in actor.items:
        if item["type"].value in _PHYSICAL:
            actor.things.append(_thing(actor, item))
        elif item["system.bulk"]:
            kind = quote(item["type"].text())
            actor.note(f"{quote(name_of(item))} is of the unknown type {kind}, and is left out.")
    actor.link()
    uncounted = [t for t in actor.things if t.holds and not (_stows(t) and t.entry["count"])]
    for thing in list(actor.things):
        _attachments(actor, thing, uncounted)
    _unpack(actor)
    stash = source["type"].value in ("loot", "party", "vehicle")
    if not stash:
        read_body(actor)
    for thing in uncounted:
        # Of any other size than its carrier's, even a negligible thing could count.
        thing.entry |= {"bulk": 0, "stowed_bulk": 0, "size": actor.data.get("size", "medium")}
    return actor.party("pf2e", stash=stash)


def _thing(actor: FoundryActor, item: Field) -> ActorItem:
    data, kind = item["system"], item["type"].value
    traits = data["traits.value"].words()
    if not data["bulk.value"]:
        actor.note(f"{quote(name_of(item))} has no Bulk in the file, and counts as negligible.")
    entry: Data = {
        "name": name_of(item),
        "count": max(0, data["quantity"].whole(1)),
        "bulk": _bulk(data["bulk.value"]),
        "price": to_toml_value(_price(data["price"])),
        "size": actor.size(data["size"]),
    }
    bundle = _bundle(item)
    if bundle == _STACK_GROUPS["coins"]:
        coin = next(
            (c for c, price in _COINS.items() if to_toml_value(price) == entry["price"]), None
        )
        entry |= {"item": coin or "gp", "name": coin or entry["name"], "size": "medium"}
    elif bundle > 1:
        pool = "gems" if bundle == _STACK_GROUPS["gems"] else "ammunition"
        entry |= {"bundle": bundle, "pool": data["baseItem"].text() or pool}
    if data["bulk.heldOrStowed"]:
        entry["stowed_bulk"] = _bulk(data["bulk.heldOrStowed"])
    if kind in ("armor", "shield"):
        entry["speed_penalty"] = abs(data["speedPenalty"].whole())
    if kind == "armor":
        entry |= {"armor": True, "hindering": "hindering" in traits}
        entry["check_penalty"] = abs(data["checkPenalty"].whole())
        if data["strength"].text():
            entry["strength_needed"] = data["strength"].whole()
    if kind == "backpack":
        entry["ignores"] = _bulk(data["bulk.ignored"])
        # To Laden, 0 is no limit. To Foundry it is room for light items only.
        entry["holds"] = _bulk(data["bulk.capacity"]) or ("0.1" if entry["ignores"] else 0)
        entry["extradimensional"] = "extradimensional" in traits
    how = data["equipped.carryType"].text() or "worn"
    place = how if how in ("held", "dropped") else "carried"
    if how == "worn" and usage(item).startswith("worn") and equipped(item):
        place = "worn"
    link = "" if how == "dropped" else data["containerId"].text()
    return ActorItem(item, entry, place, link, kind == "backpack")


def _bulk(given: Field) -> object:
    return to_toml_value(max(0, given.number()))


def _price(price: Field) -> Number:
    """Of one piece."""
    total = sum(price[f"value.{coin}"].number() * worth for coin, worth in _COINS.items())
    return round(Fraction(max(0, total)) / max(1, price["per"].whole(1)), 4)


def _bundle(item: Field) -> int:
    data, kind = item["system"], item["type"].value
    group, base = data["stackGroup"].text(), data["baseItem"].text()
    if kind == "treasure" and data["category"].value in ("coin", "gem"):
        group = f"{data['category'].value}s"
    if kind == "ammo" and base in _TENS:
        return 10
    if kind == "ammo" and base.partition("-")[0] == "rounds":
        return 5 if data["price.per"].whole() == 5 else 10
    return _STACK_GROUPS.get(group, 1)


def _attachments(
    actor: FoundryActor, parent: ActorItem, uncounted: list[ActorItem], depth: int = 1
) -> None:
    """Add what is fixed to a thing or loaded in it, such as a shield's boss."""
    for item in parent.source["system.subitems"].each():
        if depth > limits.NESTING:
            raise LadenError(f"{item.path}: is nested over {limits.NESTING} deep. Detach some.")
        thing = _thing(actor, item)
        if parent.entry["count"] == 1 and not parent.holds:
            thing.container = parent
        else:  # as contents, it would be multiplied by the count, or have its Bulk ignored
            thing.container = parent.container
            thing.place = "dropped" if parent.place == "dropped" else "carried"
        counts = parent.holds or (
            parent.source["system.baseItem"].text() and _bundle(parent.source) == 1
        )
        if not counts and thing.entry["bulk"]:
            uncounted.append(thing)
            actor.note(
                f"{quote(thing.entry['name'])} adds no Bulk where it is fixed, as in Foundry."
            )
        actor.things.append(thing)
        _attachments(actor, thing, uncounted, depth + 1)


def _unpack(actor: FoundryActor) -> None:
    """Resolve what Laden's containers don't do."""
    for thing in list(actor.things):
        while (around := thing.container) and not _stows(around):
            thing.container = around.container
            thing.place = "dropped" if around.place == "dropped" else thing.place
    for thing in list(actor.things):
        entry = thing.entry
        varies = "armor" in entry or "stowed_bulk" in entry
        if varies and equipped(thing.source) and (thing.place != "worn" or thing.container):
            entry["stowed_bulk"] = entry["bulk"]  # in use, though not worn
        if not (thing.holds and _stows(thing)):
            continue
        if entry["count"] > 1:  # they share one set of contents
            rest = entry | {"count": entry["count"] - 1}
            actor.things.append(
                ActorItem(Field(None), rest, thing.place, "", False, thing.container)
            )
        entry["count"] = 1


def _stows(thing: ActorItem) -> bool:
    return not thing.holds or thing.source["system.stowing"].value is not False
