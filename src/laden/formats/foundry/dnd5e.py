"""The gear of an actor of Foundry's dnd5e system, from its version 2 on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.base.numbers import Number
from laden.formats.fields import Field
from laden.formats.foundry.actor import ActorItem, FoundryActor, name_of
from laden.formats.foundry.dnd5e_body import read_body
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook, load_rules

_CONTAINERS = ("container", "backpack")
_PHYSICAL = ("weapon", "equipment", "consumable", "tool", "loot", *_CONTAINERS)
_COINS = ("pp", "gp", "ep", "sp", "cp")


def read(source: Field, options: Mapping[str, object]) -> tuple[Data, list[str]]:
    actor = FoundryActor(source)
    editions = Counter(item["system.source.rules"].text() for item in actor.items)
    name = "dnd5e-2024" if editions["2024"] > editions["2014"] else "dnd5e"
    rules = load_rules(name)
    rules = rules.with_options({k: v for k, v in options.items() if k.lower() == "metric"})
    metric = bool(rules.option("metric"))
    gear = _Gear(actor, rules.book, "kg" if metric else "lb")
    for item in actor.items:
        if item["type"].value in _PHYSICAL:
            actor.things.append(gear.thing(item))
        elif item["system.weight"] and gear.pounds(item, item["system.weight"]):
            kind = quote(item["type"].text())
            actor.note(f"{quote(name_of(item))} is of the unknown type {kind}, and is left out.")
    actor.link()
    purse = gear.coins(actor.system["currency"])
    actor.things += [ActorItem(Field(None), coins, "carried", "", False) for coins in purse]
    units = Counter(thing.source["system.weight.units"].text() for thing in actor.things)
    if units["kg"] > units["lb"] and not metric:
        actor.note("most weights are in kilograms. For metric play, add --option metric=true.")
    stash = source["type"].value in ("group", "encounter", "vehicle")
    if not stash:
        read_body(actor, rules.book)
    elif source["type"].value == "vehicle":
        actor.note("a vehicle is read as a stash, without its cargo limit.")
    return actor.party(name, stash=stash)


class _Gear:
    def __init__(self, actor: FoundryActor, book: Rulebook, unit: str) -> None:
        self.actor, self.book = actor, book
        self.unit = unit  # of the world, which a bare number is in

    def thing(self, item: Field) -> ActorItem:
        data, kind = item["system"], item["type"].value
        entry: Data = {
            "name": name_of(item),
            "count": 1 if kind == "container" else max(0, data["quantity"].whole(1)),
            "weight": to_toml_value(self.pounds(item, data["weight"])),
            "price": to_toml_value(self.price(item)),
        }
        sort = data["type.value"].text() or data["armor.type"].text()
        if kind == "equipment" and sort in ("light", "medium", "heavy"):
            entry |= {"armor": True, "strength_needed": max(0, data["strength"].whole())}
        if kind in _CONTAINERS:
            entry |= self.capacity(item)
            coins = self.coins(data["currency"])
            if kind == "container" or "container" in data.table():
                entry |= {"count": 1, "contents": coins}
            elif coins:
                self.actor.note(
                    f"the coins in {quote(entry['name'])} are left out, as by this Foundry."
                )
        place = "carried"
        if data["equipped"].true():
            if kind == "weapon" or sort == "shield":
                place = "held"
            elif kind in ("equipment", *_CONTAINERS):
                place = "worn"
        return ActorItem(item, entry, place, data["container"].text(), "contents" in entry)

    def capacity(self, item: Field) -> Data:
        capacity = item["system.capacity"]
        weight, count = capacity["weight"], capacity["count"]
        if capacity["type"].value == "items":
            count = capacity["value"]
        elif capacity["type"].value == "weight":
            weight = capacity["value"]
        return {
            "holds": to_toml_value(self.pounds(item, weight)),
            "holds_count": max(0, count.whole()),
            "weightless": capacity["weightless"].true()
            or "weightlessContents" in item["system.properties"].words(),
        }

    def pounds(self, item: Field, given: Field) -> Number:
        unit = given["units"].text() or self.unit
        return self.amount(item, "weight", given, "tonne" if unit == "Mg" else unit)

    def price(self, item: Field) -> Number:
        given = item["system.price"]
        return self.amount(item, "price", given, given["denomination"].text() or "gp")

    def amount(self, item: Field, field: str, given: Field, unit: str) -> Number:
        """A figure in the rulebook's own unit. Old files may have any text in its place."""
        number, convert = given.bare(), self.book.item[field].input_domain.number
        text = number.text() if isinstance(number.value, str) else str(number.number())
        try:
            typed = text if text.rstrip(".")[-1:].isalpha() else f"{text or 0} {unit}"
            return max(0, convert(typed))
        except LadenError:
            self.actor.note(
                f"the {field} of {quote(name_of(item))}, {quote(typed)}, is not understood, "
                "and counts as 0."
            )
            return 0

    def coins(self, purse: Field) -> list[Data]:
        found: list[Data] = []
        for name, given in purse.table().items():
            label = Field(name).text()
            count = Field(given, f"{purse.path}.{label}").whole()
            if count > 0 and name in _COINS:
                found.append({"item": name, "count": count})
            elif count > 0:
                found.append({"item": "gp", "name": label or "coin", "price": 0, "count": count})
                self.actor.note(f"the coin {quote(label)} has weight, but no known value.")
        return found
