"""What is running down now, and when the first of it will run out."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from laden.party import evaluation
from laden.party.holder import Holder, Stash
from laden.party.item import Located
from laden.party.memo import remembered
from laden.party.party import Party
from laden.party.supplies import ItemValues, figures
from laden.rulebook.time.model import Timer


class Countdown(Struct, frozen=True):
    who: str  # a holder's name
    item: str
    seconds: int
    item_id: int


def in_play(party: Party) -> list[Holder]:
    """A hidden hoard is as the GM prepared it until it is found."""
    return [each for each in party.holders if not (isinstance(each, Stash) and each.hidden)]


def running(holder: Holder, timer: Timer) -> Iterator[tuple[Located, ItemValues]]:
    """The stacks for which a timer runs."""
    return (pair for pair in figures(holder, timer.state) if runs(timer, pair[1]))


def runs(timer: Timer, values: ItemValues) -> bool:
    """A lit lamp that is dry runs, since it may take fuel."""
    awaits_fuel = timer.switch and values["refill"] > 0
    return bool(values["which"] and values["on"] and (values["left"] > 0 or awaits_fuel))


@remembered
def is_shared(holder: Holder, timer: Timer) -> bool:
    return bool(evaluation.run(holder, timer.state)[0]["shared"])


def lights(party: Party) -> list[Countdown]:
    """Each light that is lit, the first to run out first."""
    found, holders = [], in_play(party)
    for timer in (each for each in party.rules.book.time.timers.values() if each.spec.light):
        lit = [each for holder in holders for each in _countdowns(holder, timer)]
        if lit and is_shared(holders[0], timer):
            first = min(each.seconds for each in lit)
            lit = [replace(each, seconds=first) for each in lit]
        found += lit
    return sorted(found, key=lambda each: each.seconds)


@remembered
def _countdowns(holder: Holder, timer: Timer) -> list[Countdown]:
    return [
        Countdown(holder.name, stack.item.name, int(values["left"] * timer.per), stack.item.id)
        for stack, values in running(holder, timer)
    ]
