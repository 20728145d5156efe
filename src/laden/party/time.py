"""The table's time, with all else that one span hands on to the next."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from laden.base.numbers import Number
from laden.base.spans import HOUR, show_moment
from laden.rulebook.travel import Travel

MORNING = 6 * HOUR
"""When play starts, and when each day's needs fall due, wherever dawn is put."""


class Shortfall(Struct, frozen=True):
    """Where one character stands with a need that has not been met."""

    who: str  # their id
    need: str
    short: Number = 0  # what they have lacked since it was last met in full, in times' worth
    missed: int = 0  # the times in a row that they had nothing
    due: tuple[tuple[str, int], ...] = ()  # how often each consequence still awaits the GM

    def __bool__(self) -> bool:
        return bool(self.short or self.due)


class TableTime(Struct, frozen=True):
    """All times are in seconds."""

    now: int = MORNING  # since the midnight before the first day
    dawn: int = MORNING  # since any midnight
    travelled: int = 0  # on the move since the last rest
    rested: int = 0  # off the road since then, which is not yet enough to end the day's march
    real_since: int = 0  # the Unix time that `now` stands for, while it runs on the real clock
    off: tuple[str, ...] = ()  # the needs that the table doesn't count
    met: tuple[str, ...] = ()  # those that a rest has met ahead of their time
    shortfalls: tuple[Shortfall, ...] = ()
    behind: tuple[str, ...] = ()  # the ids of the vehicles that the party has travelled on without

    @property
    def by_need(self) -> dict[tuple[str, str], Shortfall]:
        """The shortfalls, by whose they are and of what."""
        return {(each.who, each.need): each for each in self.shortfalls}

    def at(self, now: int, travel: Travel | None) -> TableTime:
        """At another moment, with no travel between. Going far back forgets the march too."""
        gone = now - self.now
        if self.travelled and travel and max(self.rested + gone, -gone) < travel.rest:
            return replace(self, now=now, rested=max(0, self.rested + gone))
        return replace(self, now=now, travelled=0, rested=0)

    def with_ids(self, new_ids: Mapping[str, str]) -> TableTime:
        """For the same characters under other ids, less any who have none."""
        kept = (replace(s, who=new_ids[s.who]) for s in self.shortfalls if s.who in new_ids)
        behind = tuple(sorted(new_ids[who] for who in self.behind if who in new_ids))
        return replace(self, shortfalls=in_order({(s.who, s.need): s for s in kept}), behind=behind)

    def __str__(self) -> str:
        return show_moment(self.now)


def in_order(shortfalls: Mapping[tuple[str, str], Shortfall]) -> tuple[Shortfall, ...]:
    """Those that are left, as a `TableTime` holds them."""
    return tuple(each for _, each in sorted(shortfalls.items()) if each)
