"""Meeting a need from the party's gear, and counting what follows for those who go short."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction

from msgspec.structs import replace

from laden.base import limits
from laden.base.numbers import Number, ratio
from laden.formula import graph as g
from laden.formula.unroll import Unrolled
from laden.party import evaluation
from laden.party.character import Character
from laden.party.draft import Draft
from laden.party.parking import present
from laden.party.passage import Passage, WentShort, check_span
from laden.party.supplies import appetite, at_hand
from laden.party.time import Shortfall
from laden.play.passing.stocks import Larder, Stock, convert, stocks
from laden.rulebook.time.model import PARTS, Need

Shortfalls = dict[tuple[str, str], Shortfall]
Lack = tuple[int, int, int]  # `share`, `short` and `missed`, as a consequence's formula reads them

FEW_TIMES = 500  # asking a formula so often is about as quick as finding its bounds


def meet(draft: Draft, need: Need, times: int, shortfalls: Shortfalls, passage: Passage) -> None:
    """Let a need fall due so many times."""
    members = present(draft.party)
    eaters = [(each, *appetite(each, need)) for each in members]
    eaters = [(each, amount, wants) for each, amount, wants in eaters if amount]
    if not eaters:
        return
    check_span(len(eaters) * times, limits.MEALS, f"so many would need {need.label}")
    larder = Larder(members, {each.id: _stocks(each, need) for each in members})
    while times:
        lacking = {each.id: wants for each, _, wants in eaters}
        draws = _serve(larder, need, lacking)
        # It goes just the same way until one of those stocks runs out.
        again = min([times - 1, *(stock.left // amount for stock, amount in draws.items())])
        for stock, amount in draws.items():
            stock.draw(amount * again)
        for each, amount, wants in eaters:
            if (got := wants - lacking[each.id]) >= amount:
                satisfy(shortfalls, each.id, need)
            else:
                _go_short(each, need, Fraction(got, amount), 1 + again, shortfalls, passage)
        times -= 1 + again
    for stock in larder.used():
        _take(draft, need, stock)
        taken = passage.taken.setdefault(need.name, {})
        taken[stock.who] = taken.get(stock.who, 0) + stock.drawn


def satisfy(shortfalls: Shortfalls, who: str, need: Need) -> None:
    """Start the count afresh. What the GM has yet to settle stays."""
    if old := shortfalls.get((who, need.name)):
        shortfalls[who, need.name] = replace(old, short=0, missed=0)


def _stocks(member: Character, need: Need) -> list[Stock]:
    found = at_hand(member, need.supply)
    return stocks(member.id, ((stack, values["gives"], values) for stack, values in found))


def _serve(larder: Larder, need: Need, lacking: dict[str, Number]) -> dict[Stock, Number]:
    """One meal, which brings down what each is `lacking`. All take their own before any share."""
    draws: dict[Stock, Number] = defaultdict(int)
    for sharing in (False, True):
        for who in lacking:
            while lacking[who] and (stock := larder.common() if sharing else larder.own(who)):
                grain = need.field.input_domain.step if need.field else stock.each
                amount = min(stock.left, -(-lacking[who] // grain) * grain)
                stock.draw(amount)
                draws[stock] += amount
                lacking[who] = max(0, lacking[who] - amount)
    return draws


def _go_short(
    who: Character,
    need: Need,
    share: Fraction,
    times: int,
    shortfalls: Shortfalls,
    passage: Passage,
) -> None:
    old = shortfalls.get((who.id, need.name)) or Shortfall(who.id, need.name)
    # In whole parts, since a year of Fractions is slow.
    parts = int(share * PARTS.scale)
    earlier, more = int(old.short * PARTS.scale), PARTS.scale - parts

    def lack(time: int) -> Lack:
        return parts, earlier + time * more, 0 if parts else old.missed + time

    follows = _consequences(who, need, lack, range(1, times + 1))
    _, short, missed = lack(times)
    due = tuple(sorted((Counter(dict(old.due)) + follows).items()))
    shortfalls[who.id, need.name] = replace(
        old, short=ratio(short, PARTS.scale), missed=missed, due=due
    )
    told = passage.short.setdefault((who.id, need.name), WentShort())
    told.times += times
    told.follows = dict(Counter(told.follows) + follows)


def _consequences(
    who: Character, need: Need, lack: Callable[[int], Lack], times: range
) -> Counter[str]:
    """How often each follows. A lack only grows, so the first and last times bound the rest."""
    if len(times) <= FEW_TIMES:
        answers = (evaluation.run(who, need.outcomes, lack(time)) for time in times)
        return Counter(name for each in answers for name, does in each.items() if does)
    args = [*map(g.var, range(3), lack(times[0]), lack(times[-1]))]
    bounds = Unrolled({**evaluation.sources(who), "args": args}, evaluation.rows(who.items))
    found = {name: bounds(term.node) for name, term in need.outcomes.outputs.items()}
    if all(each.known for each in found.values()):
        return Counter({name: len(times) for name, each in found.items() if each.low})
    early, late = times[: len(times) // 2], times[len(times) // 2 :]
    return _consequences(who, need, lack, early) + _consequences(who, need, lack, late)


def _take(draft: Draft, need: Need, stock: Stock) -> None:
    holder, book = draft.holder(stock.who), draft.rules.book
    emptied, part = divmod(stock.drawn, stock.each)
    for count, amount, stays in ((emptied, stock.each, stock.figures["keep"]), (1, part, True)):
        if count and amount:
            new = None
            if stays and need.field:
                figure = stock.figures["figure"] + (amount if need.spec.spent else -amount)
                read = need.field.input_domain.read(figure)
                new = stock.kind.with_fields(book, {need.field.name: read})
            convert(holder, stock.kind, count, new)
