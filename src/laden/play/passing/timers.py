"""Running a timer down: things burn out wherever they are, take fuel, and pass the flame on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from heapq import heapify, heappop, heappush
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from laden.base import limits
from laden.base.numbers import ratio
from laden.party import burning
from laden.party.draft import Draft
from laden.party.holder import Holder
from laden.party.item import Item, Located
from laden.party.parking import present
from laden.party.passage import KEPT, Passage, RanOut, check_span
from laden.party.supplies import ItemValues, at_hand
from laden.play.passing.stocks import Larder, Stock, convert, stocks
from laden.rulebook.kinds import Kind
from laden.rulebook.time.model import Timer


class _Running(Struct):
    """Some like things that run out together."""

    ends: int
    order: int  # of their holder, which settles who gets the last of the fuel
    who: str
    stack: Located  # that they are, or that they were lit from
    kind: Kind
    count: int
    figures: ItemValues
    tended: bool  # someone carries them
    is_new: bool = False  # they were lit on the way, and are in no gear yet
    is_out: bool = False

    def __lt__(self, other: _Running) -> bool:
        return (self.ends, self.order, self.kind.name) < (other.ends, other.order, other.kind.name)


def run_down(
    draft: Draft, timer: Timer, holders: list[Holder], end: int, passage: Passage, *, relight: bool
) -> None:
    """From the party's time until `end`."""
    now, here = draft.party.time.now, {each.id for each in present(draft.party)}
    running = [
        _Running(
            ends=now + int(values["left"] * timer.per),
            order=order,
            who=holder.id,
            stack=found,
            kind=found.item.kind,
            count=found.total,
            figures=values,
            tended=holder.id in here and found.place != "dropped",
        )
        for order, holder in enumerate(holders)
        for found, values in burning.running(holder, timer)
    ]
    if running:
        shared = burning.is_shared(holders[0], timer)
        _Burning(draft, timer, end, passage, shared=shared, relight=relight).run(running)


class _Burning:
    def __init__(
        self, draft: Draft, timer: Timer, end: int, passage: Passage, *, shared: bool, relight: bool
    ) -> None:
        self.draft, self.timer, self.end, self.passage = draft, timer, end, passage
        self.shared, self.book = shared, draft.rules.book
        self.members = present(draft.party)
        self.stacks = {each.id: list(at_hand(each, timer.state)) for each in self.members}
        self.stocks: dict[tuple[str, Kind], Stock] = {}
        self.fuel = self._larder(
            (who, found, values)
            for who, some in self.stacks.items()
            for found, values in some
            if values["fuel"] and not burning.runs(timer, values)
        )
        self.spares = self._spares() if relight and timer.switch else {}

    def _larder(self, stacks: Iterable[tuple[str, Located, ItemValues]]) -> Larder:
        """One that counts in pieces. A candle may be both fuel and a spare, and has one stock."""
        held: dict[str, list[Any]] = {member.id: [] for member in self.members}
        for who, found, values in stacks:
            held[who] += [] if found.item.contents else [(found, 1, values)]
        shared = {
            who: [self.stocks.setdefault((who, each.kind), each) for each in stocks(who, some)]
            for who, some in held.items()
        }
        return Larder(self.members, shared)

    def _spares(self) -> dict[str, Larder]:
        """By what they are: the next torch is a torch, and never a costly candle."""
        unlit = defaultdict(list)
        for who, some in self.stacks.items():
            for found, values in some:
                if values["which"] and values["left"] > 0 and not values["on"]:
                    unlit[_sort(found.item.kind)].append((who, found, values))
        return {sort: self._larder(stacks) for sort, stacks in unlit.items()}

    def run(self, running: list[_Running]) -> None:
        finished: list[_Running] = []
        heapify(running)
        burnouts = 0
        while running:
            first = running[0].ends
            if self.shared:
                running = sorted(replace(each, ends=first) for each in running)
            if first > self.end:
                break
            while running and running[0].ends == first:
                burnouts += 1
                check_span(burnouts, limits.BURNOUTS, "things would run out")
                for each in self._expire(heappop(running), finished):
                    heappush(running, each)
        for each in [*finished, *running]:
            self._settle(each)
        for stock in self.stocks.values():
            convert(self.draft.holder(stock.who), stock.kind, int(stock.drawn), None)

    def _expire(self, spent: _Running, finished: list[_Running]) -> list[_Running]:
        """What runs on from here. The rest is `finished`."""
        going_on, count = [], spent.count
        more = int(spent.figures["refill"] * self.timer.per)
        if more > 0 and spent.tended:
            if spent.ends == self.end and self._can_wait() and self.fuel.common():
                finished.append(spent)  # so that six hours open one flask, and not two
                return []
            for stock, some in _draw(self.fuel, spent.who, count):
                name = stock.kind.name
                self.passage.fuel[name] = self.passage.fuel.get(name, 0) + some
                going_on.append(replace(spent, ends=spent.ends + more, count=some))
                count -= some
        if not count:
            return going_on
        if self._stays(spent) or not spent.is_new:
            finished.append(replace(spent, count=count, is_out=True))
        told = self._tell(spent, count)
        if spent.tended and (spares := self.spares.get(_sort(spent.kind))):
            for stock, some in _draw(spares, spent.who, count):
                ends = spent.ends + int(stock.figures["left"] * self.timer.per)
                new = replace(spent, kind=stock.kind, figures=stock.figures, is_new=True)
                going_on.append(replace(new, ends=ends, count=some))
                told.relit += some
        return going_on

    def _can_wait(self) -> bool:
        return bool(self.timer.switch) and not self.shared

    def _stays(self, spent: _Running) -> bool:
        holds_things = bool(spent.stack.item.contents) and not spent.is_new
        return bool(spent.figures["keep"] or spent.figures["refill"] > 0 or holds_things)

    def _tell(self, spent: _Running, count: int) -> RanOut:
        key = spent.who, spent.kind.known_as
        told = self.passage.ran_out.setdefault(key, RanOut(self.timer.spec.light))
        told.number += count
        if spent.ends not in told.moments[-1:]:
            told.moments = [*told.moments[: KEPT - 1], spent.ends]
        return told

    def _settle(self, each: _Running) -> None:
        timer, holder, is_out = self.timer, self.draft.holder(each.who), each.is_out
        new = None
        if not is_out or self._stays(each):
            left = 0 if is_out else ratio(each.ends - self.end, timer.per)
            switch = {timer.switch.name: not is_out} if timer.switch else {}
            new = each.kind.with_fields(self.book, {timer.field.name: left, **switch})
        if new and each.is_new:
            holder.add(Item(new, each.count), each.stack.place)
        else:
            convert(holder, each.kind, each.count, new, each.stack)


def _draw(larder: Larder, who: str, count: int) -> list[tuple[Stock, int]]:
    """Up to so many pieces."""
    drawn = []
    while count and (stock := larder.nearest(who)):
        some = min(count, int(stock.left))
        stock.draw(some)
        drawn.append((stock, some))
        count -= some
    return drawn


def _sort(kind: Kind) -> str:
    return kind.listed_as or kind.name.casefold()
