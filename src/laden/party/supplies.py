"""What a party has to eat, drink and burn, and how long that will last."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from msgspec import Struct

from laden.base.numbers import Number
from laden.party import evaluation
from laden.party.character import Character
from laden.party.entry_keys import entry_table
from laden.party.holder import Holder
from laden.party.item import Located, walk
from laden.party.memo import remembered
from laden.party.parking import present
from laden.party.party import Party
from laden.party.roles import usual_value
from laden.rulebook.compiled import Compiled
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.time.model import Need, Timer

ItemValues = dict[str, Any]


class Provision(Struct, frozen=True):
    """One need, over the whole party."""

    name: str
    label: str
    unit: str
    on: bool
    shares: dict[str, Number]  # what each takes in a day, by their id
    have: Number
    buy: list[str]

    @property
    def daily(self) -> Number:
        return sum(self.shares.values())

    @property
    def days(self) -> Number:
        days = Fraction(self.have, self.daily)
        return days.numerator if days.denominator == 1 else days

    def lacking(self, days: Number) -> Number:
        """What so many days take, beyond what they have."""
        return max(0, days * self.daily - self.have)


def figures(holder: Holder, compiled: Compiled) -> Iterator[tuple[Located, ItemValues]]:
    """Every stack, with what some item formulas make of it."""
    rows = {item.id: values for item, values in evaluation.run(holder, compiled)[1]}
    return ((found, rows[found.item.id]) for found in walk(holder.items))


def at_hand(holder: Holder, compiled: Compiled) -> Iterator[tuple[Located, ItemValues]]:
    """The stacks that may be used up unasked: nothing dropped, and nothing unidentified."""
    for found, values in figures(holder, compiled):
        if found.place != "dropped" and not found.item.kind.cover:
            yield found, values


def appetite(character: Character, need: Need) -> tuple[Number, Number]:
    """What they need each time, and what they choose to take."""
    found = evaluation.run(character, need.appetite)
    amount = max(0, found["amount"])
    return amount, amount * max(0, found["portion"])


def provisions(party: Party) -> list[Provision]:
    """Each need that someone has."""
    book, people, found = party.rules.book, present(party), []
    for need in book.time.needs.values():
        taken = ((each.id, appetite(each, need)[1]) for each in people)
        if shares := {who: need.in_a_day(amount) for who, amount in taken if amount}:
            have = sum(_carried(each, need) for each in people)
            is_on, buy = need.name not in party.time.off, _for_sale(book, need.spec.buy)
            found.append(Provision(need.name, need.label, need.spec.unit, is_on, shares, have, buy))
    return found


@remembered
def _carried(character: Character, need: Need) -> Number:
    stacks = at_hand(character, need.supply)
    have: Number = sum(max(0, values["gives"]) * each.total for each, values in stacks)
    return have


def piece_gives(rules: Rules, need: str, kind: Kind) -> Number:
    """How much of a need one new thing meets."""
    gives: Number = _usual(rules, rules.book.time.need(need).supply, "gives", kind)
    return gives


def light_left(party: Party) -> int | None:
    """The seconds of light that they carry, burnt one at a time. None if the game has no lights."""
    timers = _lights(party.rules.book)
    return sum(_burning_time(party, timer) for timer in timers) if timers else None


def _burning_time(party: Party, timer: Timer) -> int:
    stacks = [pair for each in present(party) for pair in _burning(each, timer)]
    lights = [(found, values) for found, values in stacks if values["which"]]
    fuel = sum(found.total for found, values in stacks if values["fuel"])
    refill = max((values["refill"] for _, values in lights), default=0)
    own = sum(found.total * values["left"] for found, values in lights)
    return int((own + fuel * refill) * timer.per)


@remembered
def _burning(character: Character, timer: Timer) -> list[tuple[Located, ItemValues]]:
    """Their lights and fuel."""
    return [pair for pair in at_hand(character, timer.state) if _burns(pair[1])]


def lights_to_buy(book: Rulebook) -> list[str]:
    return _for_sale(book, [name for timer in _lights(book) for name in timer.spec.buy])


def _burns(values: ItemValues) -> bool:
    return bool(values["fuel"] or (values["which"] and (values["left"] or values["refill"])))


def _lights(book: Rulebook) -> list[Timer]:
    return [timer for timer in book.time.timers.values() if timer.spec.light]


def _usual(rules: Rules, compiled: Compiled, name: str, kind: Kind) -> Any:
    return usual_value(rules, (compiled.per_item or {})[name], kind)


def _for_sale(book: Rulebook, phrases: list[str]) -> list[str]:
    """Less what a house rule has taken out of the catalogue."""
    read = ((text, entry_table(book, text)) for text in phrases)
    return [text for text, entry in read if "name" in entry or book.catalogue.get(entry["item"])]
