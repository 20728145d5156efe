"""Active effects: which of them act, and what enchantments make of their items."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from laden.base.documents import Data
from laden.base.errors import quote
from laden.base.numbers import Number
from laden.formats.fields import Field
from laden.formats.foundry import changes
from laden.formats.foundry.actor import ActorItem, FoundryActor, id_of, name_of, plain
from laden.formats.foundry.changes import MODES, PRIORITIES, EffectChange, LookUp

BEARS_ON_LOAD = re.compile(
    r"encumb|(?<!details\.)weight|capacity|quantity|exhaustion|^strength$"
    r"|movement\.(?!hover|units|special|ignoredDifficultTerrain)",
    re.IGNORECASE,
)
_NUMBERED = {str(n): mode for n, mode in enumerate(MODES, 1)}
# The parts of an item that Laden reads, and that an enchantment may therefore change.
_NUMBERS = ("weight.value", "price.value", "strength", "capacity.weight.value", "capacity.count")
_TEXTS = ("weight.units", "price.denomination", "attunement", "attuned", "type.value")


class KeyedChange(Struct):
    """A change as an effect stores it. `change` has no amount until `value` is worked out."""

    key: str
    value: str
    change: EffectChange


class ActorEffect(Struct):
    source: Field
    acting: bool  # if not, it waits for its gear to be equipped
    changes: list[KeyedChange]


def enchanted(actor: FoundryActor, thing: ActorItem, look_up: LookUp) -> Field:
    """The item as Foundry shows it. The file has the plain one, and its enchantments apart."""
    item, found = thing.source, list[KeyedChange]()
    with actor.reading("enchantment", thing.known_as):
        for effect in item["effects"].each():
            if _is_enchantment(effect) and _is_applied(effect, item) and not _is_off(effect):
                found += _changes(effect, thing, acting=True)
    for each in sorted(found, key=lambda each: each.change.priority):
        with actor.reading("enchantment", thing.known_as):
            path = each.key if each.key == "name" else f"system.{each.key}"
            if (value := _changed(item, path, each, look_up)) is not None:
                item = Field(_with(item.value, path.split("."), value), item.path)
            elif each.key in _NUMBERS or BEARS_ON_LOAD.search(each.key):
                note_not_understood(actor, each)
    return item


def _changed(item: Field, path: str, each: KeyedChange, look_up: LookUp) -> object:
    """What a change makes of one of an item's values, or None if Laden doesn't follow it."""
    before, how = item[path], each.change.how
    if each.key in _NUMBERS and how:
        amount = changes.work_out(each.value, look_up)
        if amount is None:
            return None
        each.change.amount = amount
        return changes.result(before.number(), [each.change])
    if each.key == "name" and how == "add":
        return f"{before.text()} {each.value}".replace(" ,", ",")
    if each.key in ("name", *_TEXTS) and how == "set":
        return each.value.replace("{}", before.text(), 1)
    if each.key == "properties" and how == "add":
        kept = [word for word in before.words() if f"-{word}" != each.value]
        return [*kept, each.value]
    return None


def _with(table: object, path: list[str], value: object) -> Data:
    """A copy with one value replaced. A bare figure in the way is an older file's `value`."""
    own = table if isinstance(table, dict) else {"value": table}
    key, *rest = path
    return own | {key: _with(own.get(key), rest, value) if rest else value}


def actor_effects(actor: FoundryActor) -> list[ActorEffect]:
    """The effects on an actor and from its items that act, or would once those are equipped."""
    things = {thing.source.path: thing for thing in actor.things if thing.source}
    items = [things[item.path].source if item.path in things else item for item in actor.items]
    found: list[ActorEffect] = []
    transferred: set[tuple[str, str]] = set()

    def add(effect: Field, item: Field, *, follows_item: bool) -> None:
        thing = things.get(item.path)
        if _is_off(effect):
            return
        acting = not actor.stash and (not follows_item or _is_in_use(item))
        own = list(_changes(effect, thing, acting=acting))
        for each in own:
            each.change.thing = thing if follows_item else None
        # Modules for auras copy a feature's effect onto its own actor, where it would act twice.
        feature = id_of(item), repr([(each.key, each.change.how, each.value) for each in own])
        if follows_item or not own or feature not in transferred:
            found.append(ActorEffect(effect, acting, own))
        if follows_item and acting and id_of(item):
            transferred.add(feature)

    # Before 3.0, an item's effects were copied to the actor, and named their item.
    copied = not actor.stash and _is_before_3(actor)
    for item in [] if copied else [item for item in items if item["effects"].value]:
        owner = things[item.path].known_as if item.path in things else name_of(item)
        with actor.reading("effect", owner):
            for effect in _transferred(item):
                add(effect, item, follows_item=True)
    own_effects = actor.source["effects"].each()
    by_id = {id_of(item): item for item in items if id_of(item)} if own_effects else {}
    for effect in own_effects:
        origin = re.search(r"Item\.([^.]+)", plain(effect["origin"]))
        with actor.reading("effect", actor.name):
            add(effect, by_id.get(origin[1] if origin else "", Field(None)), follows_item=copied)
    return found


def note_not_understood(actor: FoundryActor, each: KeyedChange) -> None:
    change = each.change
    detail = "" if change.secret else f" It changes {quote(each.key)} by {quote(each.value)}."
    actor.note(f"the effect {quote(change.name)} is not understood, and is left out.{detail}")


def _is_before_3(actor: FoundryActor) -> bool:
    version = plain(actor.source["_stats.systemVersion"])
    gear = [thing.source["system"] for thing in actor.things if thing.source]
    if any("container" in data.table() or data["weight.units"] for data in gear):
        return False
    return bool(gear or version) and not re.match(r"[3-9]|\d\d", version)


def _transferred(item: Field) -> Iterator[Field]:
    effects = item["effects"].each()
    # A rider is kept for whatever this item enchants, and then depends on that enchantment.
    riders = item["flags.dnd5e.riders.effect"].words()
    off = {id_of(effect) for effect in effects if _is_off(effect)} - {""}
    for effect in effects:
        if _is_enchantment(effect) or not effect["transfer"].true():
            continue
        if id_of(effect) not in riders and effect["flags.dnd5e.dependentOn"].text() not in off:
            yield effect


def _is_enchantment(effect: Field) -> bool:
    return "enchantment" in (effect["type"].value, effect["flags.dnd5e.type"].value)


def _is_applied(enchantment: Field, item: Field) -> bool:
    """One that comes from nowhere, or from the item itself, is there to be put on other items."""
    origin = enchantment["origin"].text()
    return bool(origin) and not origin.endswith(f"Item.{id_of(item)}")


def _is_off(effect: Field) -> bool:
    return effect["disabled"].true() or effect["duration.expired"].true()


def _is_in_use(item: Field) -> bool:
    """Whether Foundry lets an item's effects act. A potion needn't be equipped."""
    data = item["system"]
    if data["attunement"].value in (1, "1", "required") and not data["attuned"].true():
        return False
    sort = (data["type.value"] or data["consumableType"]).value
    if item["type"].value == "consumable" and sort not in ("rod", "trinket", "wand"):
        return True
    return data["equipped"].value is not False


def _changes(effect: Field, thing: ActorItem | None, *, acting: bool) -> Iterator[KeyedChange]:
    cover = thing.cover if thing else ""
    for stored in (effect["changes"] or effect["system.changes"]).each():
        mode = stored["type"].text() or stored["mode"].text() or "add"
        mode = _NUMBERED.get(mode, mode)
        priority: Number = stored["priority"].number(PRIORITIES.get(mode, 0))
        value = stored["value"]
        yield KeyedChange(
            re.sub(r"^(system|data)\.", "", stored["key"].text()).replace(
                "movement.speed", "movement.walk"
            ),
            "..." if isinstance(value.value, dict | list) else value.text(),
            EffectChange(
                cover or name_of(effect),
                how=MODES.get(mode, ""),
                priority=priority,
                thing=thing,
                acting=acting,
                secret=bool(cover),
            ),
        )
