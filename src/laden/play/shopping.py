"""What a party has to buy, to last so many days."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil

from msgspec import Struct
from msgspec.structs import astuple, replace

from laden.base import limits
from laden.base.errors import LadenError, Refused, located
from laden.base.numbers import Number, readable
from laden.base.spans import DAY, HOUR, YEAR
from laden.explain.glance import Amount, load_of, sum_of_money
from laden.party.coinage import Mint, denominations
from laden.party.draft import Draft
from laden.party.entries import read_item
from laden.party.holder import Stash
from laden.party.item import Item
from laden.party.parking import present, setting_out
from laden.party.party import Party
from laden.party.roles import usual_value
from laden.party.supplies import (
    Provision,
    at_hand,
    light_left,
    lights_to_buy,
    piece_gives,
    provisions,
)
from laden.play.loading import Loader
from laden.play.money import asking_price
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rules
from laden.rulebook.time.model import Need

LIGHT = "light"
LEAST_IN_BULK = Fraction(1, 4)  # of a barrel: any less goes in skins


class Purchase(Struct, frozen=True):
    need: str  # its label, or "light"
    item: Item
    is_bulk: bool = False  # only an animal or a vehicle should take it


class Refill(Struct, frozen=True):
    """Some of the party's own vessels, and what each becomes."""

    need: str
    who: str
    vessels: Item
    filled: Kind


class Errands(Struct):
    purchases: list[Purchase] = []
    refills: list[Refill] = []
    unmet: list[str] = []  # such as "water: 12 quarts", where the catalogue has nothing for it

    def cost(self, rules: Rules) -> Number:
        return sum(_cost(rules, each.item) for each in self.purchases)


class ShoppingLine(Struct, frozen=True):
    need: str
    name: str
    count: int
    refill: bool  # they have these, and only fill them
    cost: Amount
    load: Amount | None  # that it adds


class ShoppingList(Struct, frozen=True):
    days: Number
    lines: list[ShoppingLine]
    cost: Amount
    load: Amount | None
    unmet: list[str]


def shopping_list(
    party: Party, days: Number, light: Number = 0, without: Collection[str] = ()
) -> ShoppingList:
    """For `days`, and `light` hours of light, less what they have. `without` leaves needs out."""
    rules, plan = party.rules, errands(party, days, light, without)

    lines = []
    for need, item, _ in map(astuple, plan.purchases):
        cost, load = sum_of_money(rules, _cost(rules, item)), _added(rules, [], [item])
        lines.append(ShoppingLine(need, item.name, item.count, False, cost, load))
    alike: dict[tuple[str, str], list[Refill]] = {}
    for refill in plan.refills:
        alike.setdefault((refill.need, refill.vessels.name), []).append(refill)
    for (need, name), refills in alike.items():
        count, load = sum(each.vessels.count for each in refills), _added(rules, *_vessels(refills))
        lines.append(ShoppingLine(need, name, count, True, sum_of_money(rules, 0), load))
    order = [each.label for each in rules.book.time.needs.values()] + [LIGHT]
    lines.sort(key=lambda line: order.index(line.need))
    empty, full = _vessels(plan.refills)
    load = _added(rules, empty, [*full, *(each.item for each in plan.purchases)])
    return ShoppingList(days, lines, sum_of_money(rules, plan.cost(rules)), load, plan.unmet)


def errands(party: Party, days: Number, light: Number, without: Collection[str]) -> Errands:
    book, most = party.rules.book, limits.SPAN_YEARS * YEAR
    for name, seconds in (("days", days * DAY), (LIGHT, light * HOUR)):
        if not 0 <= seconds <= most:
            problem = f"give a number from 0, for at most {limits.SPAN_YEARS} years."
            raise LadenError(problem, code="limit" if seconds > 0 else "invalid").at(name)
    if not (book.time.needs or lights_to_buy(book)):
        raise LadenError(
            f"nobody eats, drinks or burns anything in {book.name}. A house rule can add a need.",
            code="missing",
        )
    if light and light_left(party) is None:
        raise LadenError(f"{book.name} doesn't count hours of light. Leave that out.").at(LIGHT)
    with located("without"):
        skipped = book.time.named(without)
    party = setting_out(party)
    plan, trial = Errands(), Loader(Draft(party))
    for need in provisions(party):
        if need.on and need.name not in skipped and (lacking := need.lacking(days)):
            lacking -= _refill(party, need, lacking, plan)
            if lacking > 0:
                _buy(trial, need, lacking, plan)
    if (lacking := light * HOUR - (light_left(party) or 0)) > 0:
        _buy_light(party, lacking, plan)
    return plan


def _refill(party: Party, need: Provision, lacking: Number, plan: Errands) -> Number:
    """Fill their own vessels, the smallest first and no more than it takes. Gives the gain."""
    rules, gained = party.rules, 0
    rule = rules.book.time.need(need.name)
    vessels = [
        (values["full"] - values["gives"], character.id, found)
        for character in present(party)
        for found, values in at_hand(character, rule.supply)
        if values["keep"] and values["full"] > values["gives"]
    ]
    for room, who, found in sorted(vessels, key=lambda each: each[0]):
        if gained >= lacking:
            break
        room = min(room, ceil(lacking - gained))
        count = min(found.total, ceil(Fraction(lacking - gained) / room))
        filled = _holding(rules, rule, found.item.kind, room)
        plan.refills.append(Refill(need.label, who, replace(found.item, count=count), filled))
        gained += count * room
    return gained


def _holding(rules: Rules, need: Need, vessel: Kind, more: Number) -> Kind:
    """A vessel with so much more in it."""
    assert need.field  # or it could not be kept
    level = usual_value(rules, need.field.term, vessel) + (-more if need.spec.spent else more)
    return vessel.with_fields(rules.book, {need.field.name: level})


def _buy(trial: Loader, need: Provision, lacking: Number, plan: Errands) -> None:
    """The usual thing, but a larger one as far as animals and vehicles can take it."""
    offers = list(_offers(trial.draft.rules, need))
    if not offers:
        plan.unmet.append(f"{need.label}: {readable(lacking, need.unit)}")
        return
    (usual, least), *others = offers
    rules = trial.draft.rules
    rule = rules.book.time.need(need.name)

    def in_bulk(item: Item, wanted: int) -> int:
        if count := wanted and trial.fit(_stack(item, wanted), [trial.vehicles, trial.animals]):
            plan.purchases.append(Purchase(need.label, item.copy(count), is_bulk=True))
        return count

    for item, gives in sorted(others, key=lambda offer: offer[1], reverse=True):
        if gives <= least:
            break
        lacking -= in_bulk(item, lacking // gives) * gives
        if rule.spec.full and rule.field and LEAST_IN_BULK * gives <= lacking < gives:
            last = _holding(rules, rule, item.kind, ceil(lacking) - gives)
            lacking -= in_bulk(replace(item, kind=last), 1) * lacking
    if lacking > 0:
        plan.purchases.append(Purchase(need.label, _stack(usual, -(-lacking // least))))


def _offers(rules: Rules, need: Provision) -> Iterator[tuple[Item, Number]]:
    """What the rulebook says to buy or, if it doesn't say, the cheapest that meets the need."""
    offers = []
    for entry in need.buy or ({"item": each.name} for each in rules.book.catalogue.own):
        with suppress(LadenError):  # it needs a field, such as its weapon
            item = replace(read_item(rules.book, entry), count=1)
            if (gives := piece_gives(rules, need.name, item.kind)) > 0:
                offers.append((item, gives))
    if offers and not need.buy:
        offers = [min(offers, key=lambda each: Fraction(_price(rules, each[0])) / each[1])]
    yield from offers


def _buy_light(party: Party, lacking: Number, plan: Errands) -> None:
    """Whichever burns longest for them: oil is no use to a party without a lamp."""
    book, have = party.rules.book, light_left(party) or 0
    gains = [
        ((light_left(party.update(someone.add(item))) or 0) - have, item)
        for someone in present(party)[:1]
        for item in (replace(read_item(book, phrase), count=1) for phrase in lights_to_buy(book))
    ]
    gain, item = max(gains, key=lambda each: each[0], default=(0, None))
    if item and gain > 0:
        plan.purchases.append(Purchase(LIGHT, _stack(item, -(-lacking // gain))))
    else:
        plan.unmet.append(f"{LIGHT}: {readable(Fraction(lacking) / HOUR, 'hours')}")


def _stack(item: Item, count: int) -> Item:
    if count > limits.COUNT:
        raise LadenError(f"that takes over {limits.COUNT:,} × {item.name}.", code="limit")
    return item.copy(count)


def _price(rules: Rules, item: Item) -> Number:
    try:
        return asking_price(rules, item)
    except Refused:  # what the rules put no price on, such as a pint of water, is free
        return 0


def _cost(rules: Rules, item: Item) -> Number:
    price = _price(rules, item)
    return Mint(rules).round_up(price) if denominations(rules) else price


def _vessels(refills: list[Refill]) -> tuple[list[Item], list[Item]]:
    """As they are, and once they are filled."""
    before = [each.vessels for each in refills]
    return before, [replace(each.vessels, kind=each.filled) for each in refills]


def _added(rules: Rules, before: list[Item], after: list[Item]) -> Amount | None:
    """The load of some things, beyond that of others."""
    heaps = (tuple(replace(i, place="carried") for i in items) for items in (after, before))
    return load_of(*(Stash("", rules, heap) for heap in heaps))
