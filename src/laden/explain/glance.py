"""The party at a glance, and who has what. A game shows only the parts that it has."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from laden.base import limits
from laden.base.errors import plural
from laden.base.names import inflections, normalise, words
from laden.base.numbers import Number, readable
from laden.base.spans import HOUR
from laden.explain.bar import shown_bars
from laden.explain.tell.words import quantity
from laden.explain.travel import Pace, pace
from laden.explain.unweighed import figure, lower_bounds
from laden.party.character import Character
from laden.party.coinage import Mint, denominations
from laden.party.holder import Holder, Stash
from laden.party.memo import remembered
from laden.party.party import Party
from laden.party.supplies import light_left, provisions
from laden.party.time import TableTime
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rules


class Amount(Struct, frozen=True):
    """A number, and the same as people read it."""

    value: Number
    text: str

    def __str__(self) -> str:
        return self.text


class SupplyView(Struct, frozen=True):
    name: str
    label: str
    counted: bool  # unless the table has turned the need off
    days: Amount
    have: Number
    daily: Number
    unit: str  # of those two

    @property
    def details(self) -> str:
        """Such as "8 pints left, 32 a day". Rations are in days too, which would only confuse."""
        have = quantity(self.have, "" if self.unit == "days" else self.unit)
        return f"{have} left, {readable(self.daily)} a day"


class PurseView(Struct, frozen=True):
    id: str
    name: str
    money: Amount


class HoardView(Struct, frozen=True):
    id: str
    name: str
    hidden: bool
    load: Amount | None  # for an ordinary character who carried it all
    worth: Amount | None

    @property
    def figures(self) -> str:
        """Such as "42 lb, worth 310 gp"."""
        return ", ".join(map(str, filter(None, [self.load, self.worth and f"worth {self.worth}"])))


class Glance(Struct, frozen=True):
    time: str | None
    supplies: list[SupplyView]
    light: Amount | None  # in hours, burnt one at a time
    pace: Pace | None
    money: Amount | None  # all that is in `purses`
    purses: list[PurseView]  # each person's, and that of any other who has coins and isn't hidden
    stashes: list[HoardView]


class Sighting(Struct, frozen=True):
    """A stack that a search has found."""

    who: str
    who_id: str
    id: int
    name: str
    count: int
    where: str  # such as "held" or "in backpack", or nothing in a stash

    def __str__(self) -> str:
        things = self.name if self.count == 1 else f"{self.count} × {self.name}"
        return f"{self.who}: {things}" + (f" ({self.where})" if self.where else "")


def glance(party: Party) -> Glance:
    rules, timed = party.rules, party.rules.book.time
    has_time = timed.needs or timed.timers or rules.book.spec.spans or party.time != TableTime()
    supplies = [
        SupplyView(
            name=each.name,
            label=each.label,
            counted=each.on,
            days=_lasting(each.days, "day"),
            have=each.have,
            daily=each.daily,
            unit=each.unit,
        )
        for each in provisions(party)
    ]
    light = light_left(party) if party.characters else None
    purses = list(_purses(party)) if denominations(rules) else []
    return Glance(
        time=str(party.time) if has_time else None,
        supplies=supplies,
        light=None if light is None else _lasting(Fraction(light, HOUR), "hour"),
        pace=pace(party),
        money=sum_of_money(rules, sum(each.money.value for each in purses)) if purses else None,
        purses=purses,
        stashes=[*map(_hoard, party.stashes.values())],
    )


def _lasting(number: Number, unit: str) -> Amount:
    """It is never said to last longer than it does."""
    tenths = Fraction(number * 10 // 1, 10)
    if 0 < number < 1:
        return Amount(number, f"under 1 {unit}")
    return Amount(number, plural(1, unit) if tenths == 1 else f"{readable(tenths)} {unit}s")


def _purses(party: Party) -> Iterator[PurseView]:
    for holder in (each for each in party.holders if each.id not in party.hidden):
        money = _funds(holder)
        if money.value or (isinstance(holder, Character) and holder.is_person):
            yield PurseView(holder.id, holder.name, money)


@remembered
def _funds(holder: Holder) -> Amount:
    return sum_of_money(holder.rules, Mint(holder.rules).funds(holder))


@remembered
def _hoard(stash: Stash) -> HoardView:
    worth = Character.carrying(stash)[stash.rules.book.builtin("worth", "character").name]
    priced = sum_of_money(stash.rules, worth) if worth else None
    return HoardView(stash.id, stash.name, stash.hidden, load_of(stash), priced)


def sum_of_money(rules: Rules, value: Number) -> Amount:
    if denominations(rules) and value:
        mint = Mint(rules)
        return Amount(value, mint.show(mint.round_down(value) or value))
    return Amount(value, readable(value, rules.book.builtin("price", "item").spec.unit))


def load_of(things: Holder, beyond: Holder | None = None) -> Amount | None:
    """What these things load an ordinary character with, less what those `beyond` them do."""
    someone, rules = Character.carrying(things), things.rules
    numbers = (each for each in rules.book.headline if each.term.type.sort == "number")
    stat = next((bar.of for bar in shown_bars(someone)), None) or next(numbers, None)
    if stat is None:
        return None
    base = Character.carrying(beyond or Stash("", rules))
    load, unit = someone[stat.name] - base[stat.name], rules.unit(stat)
    text = figure(load, unit, stat.name in lower_bounds(someone).character)
    return Amount(load, text if unit else f"{stat.label} {text}")


def who_has(party: Party, text: str) -> list[Sighting]:
    """Every stack whose name has all the words of some text, or that is the entry it names."""
    entry = party.rules.book.catalogue.get(text)
    forms = [inflections(word) for word in words(text[: limits.NAME_LENGTH])]

    def is_meant(kind: Kind) -> bool:
        names = (name for name in (kind.name, kind.cover, kind.listed_as) if name)
        return bool(entry and kind.entry_name == entry.name) or any(
            all(any(form in normalise(name) for form in word) for word in forms) for name in names
        )

    sightings = []
    for holder in party.holders if forms else ():
        for found in holder.gear.stacks(filter(is_meant, holder.gear.kinds())):
            bags = [f"in {bag.name}" for bag in found.containers[-1:]]
            is_plain = isinstance(holder, Stash) or (bags and found.place != "dropped")
            where = ", ".join(bags if is_plain else [*bags, found.place])
            item = found.item
            sightings.append(
                Sighting(holder.name, holder.id, item.id, item.name, found.total, where)
            )
    return sightings
