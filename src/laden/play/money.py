"""Money: items with `coin = true`, worth their price. No sum is ever rounded in secret."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError, Refused, join_words, quote
from laden.base.numbers import Number, exact, show
from laden.explain.sheet import problems, stash_view
from laden.party.character import Character
from laden.party.entries import read_item
from laden.party.holder import Holder
from laden.party.item import Item, Located, walk
from laden.party.picking import Pick
from laden.rulebook.kinds import Kind, make_kind
from laden.rulebook.rules import Rulebook, Rules

H = TypeVar("H", bound=Holder)
Coins = Mapping[Kind, int]

_SUM = re.compile(r"(\d+(?:[.,/]\d+)*) ?([^\d,+]+?)(?:[ ,+]+(?:and )?(?=\d)|$)")
# Abbreviations, metals, and endings that don't just take an s.
_NO_PLURAL = re.compile(
    r"^.{1,3}$|(gold|silver|copper|bronze|electrum|platinum|[sxyzh]|[^a-z])$", re.IGNORECASE
)


@lru_cache(maxsize=4096)
def _value(book: Rulebook, kind: Kind) -> Number:
    """What one is worth as money: 0 unless it is a coin."""
    figures: dict[str, Any] = kind.field_values(book)
    return figures.get("price", 0) if figures.get("coin") else 0


@lru_cache(maxsize=32)
def _denominations(book: Rulebook) -> dict[Kind, Number]:
    """The catalogue's coins in the order of giving change: the usual ones, from the largest."""
    entries = [
        e for e in book.catalogue if e.field_values.get("coin") and e.field_values.get("price")
    ]
    entries.sort(
        key=lambda e: (e.field_values.get("in_change", True), e.field_values["price"]), reverse=True
    )
    kinds = (make_kind(book, entry.name, entry.name) for entry in entries)
    return {kind: _value(book, kind) for kind in kinds}


class Mint:
    """A game's coins, and sums in them."""

    def __init__(self, rules: Rules) -> None:
        self.book, self.values = rules.book, _denominations(rules.book)
        if not self.values:
            required = [field.name for field in self.book.fields.things() if field.spec.required]
            fields = join_words(
                ["coin set to true", "a price", *(f"a {n}" for n in required)], "and"
            )
            raise LadenError(
                f"there is no money in {rules.name}. Adopt a house rule whose catalogue has a coin:"
                f" an entry with {fields}."
            )
        self.least, self.unit = min(self.values.values()), rules.book.item["price"].spec.unit

    def read(self, text: str) -> Number:
        """A sum such as "4 gp 3 sp" or "2.5 gp". A bare number is in the unit of prices."""
        parts = self._parts(text)
        if not parts:
            try:
                parts = [(self.book.item["price"].input_domain.number(text), None)]
            except LadenError:
                names = ", ".join(kind.name for kind in self.values)
                example = f"5 {next(iter(self.values)).name}"
                raise LadenError(
                    f'{quote(text)} is not a sum of money, such as "{example}". '
                    f"The coins are: {names}."
                ) from None
        total = sum(count * (self.values[kind] if kind else 1) for count, kind in parts)
        if total < 0:
            raise LadenError(f"{quote(text)} is below 0.")
        self.coins(total)
        return total

    def named(self, text: str) -> Coins:
        """The very coins that a sum names, if it is in whole ones."""
        coins: Counter[Kind] = Counter()
        for count, kind in self._parts(text):
            if not kind or not isinstance(count, int):
                return {}
            coins[kind] += count
        return +coins

    def _parts(self, text: str) -> list[tuple[Number, Kind | None]]:
        text, kinds = " ".join(text.split()), {kind.name: kind for kind in self.values}
        parts: list[tuple[Number, Kind | None]] = []
        while text:
            found = _SUM.match(text) if len(text) <= limits.NAME_LENGTH else None
            entry = found and self.book.catalogue.get(found[2])
            if not found or not entry or entry.name not in kinds:
                return []
            parts.append((exact(found[1]), kinds[entry.name]))
            text = text[found.end() :]
        return parts

    def coins(self, total: Number) -> Coins:
        """A sum as change is given."""
        coins, left = self._change(total)
        if left:
            raise Refused(f"the coins can't make exactly {show(total, self.unit)}.")
        return coins

    def _change(self, left: Number) -> tuple[Coins, Number]:
        coins: Counter[Kind] = Counter()
        for kind, value in self.values.items():
            coins[kind], left = divmod(left, value)
        return +coins, left

    def total(self, coins: Coins) -> Number:
        return sum(_value(self.book, kind) * count for kind, count in coins.items())

    def show(self, total: Number) -> str:
        """Such as "4 gp 3 sp". Where there is one kind of coin, in the unit of prices."""
        coins, left = self._change(total)
        if left or (self.unit and len(self.values) == 1):
            return show(total, self.unit)
        return " ".join(_counted(count, kind.name) for kind, count in coins.items()) or "nothing"

    def round_down(self, total: Number) -> Number:
        return total // self.least * self.least

    def round_up(self, total: Number) -> Number:
        return -self.round_down(-total)

    def purse(self, holder: Holder) -> Counter[Kind]:
        """A holder's coins, in bags too, but not those on the ground."""
        coins: Counter[Kind] = Counter()
        for path in self._stacks(holder):
            coins[path.item.kind] += path.total
        return coins

    def funds(self, holder: Holder) -> Number:
        return self.total(self.purse(holder))

    def check_funds(self, holder: Holder, cost: Number) -> None:
        if (funds := self.funds(holder)) < cost:
            has = f"only {self.show(funds)}" if funds else "no money at hand"
            raise Refused(f"{holder.name} has {has}, and needs {self.show(cost)}.")

    def spend(self, holder: H, cost: Number, first: Coins | None = None) -> H:
        """Pay with the coins `first` as far as they go, then the largest that fit, with change."""
        self.check_funds(holder, cost)
        purse = self.purse(holder)
        paid = purse & Counter(first)
        owed = cost - self.total(paid)
        kinds = sorted(purse, key=lambda kind: _value(self.book, kind), reverse=True)
        for kind in kinds:
            count = min(purse[kind] - paid[kind], owed // _value(self.book, kind))
            paid[kind] += count
            owed -= count * _value(self.book, kind)
        if owed:  # every coin that is left is larger, so break the smallest of them
            paid[next(kind for kind in reversed(kinds) if purse[kind] > paid[kind])] += 1
        change = self.coins(self.total(paid) - cost)
        return self._put(self._without(holder, paid), change, self._most(holder))

    def receive(self, holder: H, coins: Coins) -> H:
        """Put coins where the holder keeps most of their money."""
        return self._put(holder, coins, self._most(holder))

    def _most(self, holder: Holder) -> Located | None:
        stacks = self._stacks(holder)
        return max(stacks, key=lambda p: _value(self.book, p.item.kind) * p.total, default=None)

    def _put(self, holder: H, coins: Coins, beside: Located | None) -> H:
        """Put coins beside some others, or else loose, if they would overfill a bag there."""
        if not coins:
            return holder
        if max(coins.values()) > limits.COUNT:
            raise LadenError(f"that makes over {limits.COUNT:,} coins.")
        items = [Item(kind, count) for kind, count in coins.items()]
        if not beside or not beside.containers:
            return holder.put(items, beside.place if beside else "carried")
        if any(path.item.id == beside.containers[-1].id for path in walk(holder.items)):
            after, bags = holder.put(items, Pick(beside.containers[-1].id)), beside.containers
            if _faults(after, bags) <= _faults(holder, bags):
                return after
        return holder.put(items)

    def share(self, holder: H, among: int) -> tuple[H, Coins]:
        """The holder after `among` equal shares are taken, and one share.

        Coins are dealt out as they are, and only the odd ones are changed.
        """
        dealt = +Counter({kind: count // among for kind, count in self.purse(holder).items()})
        rest = self._without(holder, {kind: count * among for kind, count in dealt.items()})
        extra = self.funds(rest) // (among * self.least) * self.least
        if not dealt and not extra:
            has = f"only {self.show(funds)}" if (funds := self.funds(holder)) else "no coins"
            raise Refused(f"{holder.name} has {has} to share among {among}.")
        return self.spend(rest, extra * among), dealt + Counter(self.coins(extra))

    def _stacks(self, holder: Holder) -> list[Located]:
        at_hand = walk(item for item in holder.items if item.place != "dropped")
        return [p for p in at_hand if not p.item.contents and _value(self.book, p.item.kind)]

    def _without(self, holder: H, coins: Coins) -> H:
        owed = Counter(coins)

        def less(items: Iterable[Item]) -> Iterator[Item]:
            for item in items:
                if item.place == "dropped" or (item.contents and item.count > 1):
                    yield item
                elif item.contents:
                    yield replace(item, contents=tuple(less(item.contents)))
                else:
                    count = min(owed[item.kind], item.count)
                    owed[item.kind] -= count
                    if count < item.count:
                        yield replace(item, count=item.count - count)

        holder = replace(holder, items=tuple(less(holder.items)))
        owed = +owed
        while owed:  # the rest is in stacks of bags, which come apart, so look again each time
            path = next(path for path in self._stacks(holder) if path.item.kind in owed)
            count = min(owed[path.item.kind], path.total)
            holder = holder.remove(Pick(path.item.id, count))
            owed -= Counter({path.item.kind: count})
        return holder


def _faults(holder: Holder, bags: tuple[Item, ...]) -> set[str]:
    """What the sheet says is wrong with these bags."""
    said = problems(holder) if isinstance(holder, Character) else []
    return {problem for problem in said if any(problem.startswith(f"{bag.name}: ") for bag in bags)}


def _counted(count: int, coin: str) -> str:
    return f"{count} {coin}" + "s" * (count != 1 and not _NO_PLURAL.search(coin))


def price(holder: Holder, item: Item) -> Number:
    """The price of a whole stack. A kit with none of its own costs what its contents do."""
    stats: dict[str, Any] = (
        stash_view(replace(holder, items=(replace(item, place="carried"),))).items[0].stats
    )
    each: Number = stats.get("price") or stats.get("worth", 0)
    if not item.contents:  # an emptied kit is no longer worth what it cost
        each = min(each, stats.get("worth", each))
    if not each:
        raise Refused(f"{quote(item.name)} has no price. Name one.")
    return each * item.count


def unpacked(book: Rulebook, item: Item) -> bool:
    """Whether it holds nothing, or just what the catalogue sells it with."""
    listed = item.kind.entry_name
    return not item.contents or bool(
        listed and item.contents == read_item(book, {"item": listed}).contents
    )
