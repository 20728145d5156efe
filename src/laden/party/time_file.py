"""The table's time in a party file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from laden.base import limits, spans
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, located
from laden.base.names import Names, name_index
from laden.base.numbers import exact
from laden.base.shapes import as_dict, join, read_struct
from laden.party.parking import left_behind
from laden.party.time import Shortfall, TableTime, in_order
from laden.rulebook.time.model import Need

if TYPE_CHECKING:
    from laden.party.party import Party


class _TimeEntry(Struct):
    now: str = ""
    dawn: str = ""
    travelled: str = ""
    rested: str = ""
    behind: list[str] = []
    off: list[str] = []
    met: list[str] = []
    short: Data = {}


class _ShortfallEntry(Struct):
    short: Any = 0
    missed: int = 0
    due: dict[str, int] = {}


def read_time(data: object, party: Party, mistakes: Mistakes) -> TableTime:
    """Text alone is short for `now`. A game with no needs passes over those of another."""
    written = {"now": data} if isinstance(data, str) else data
    entry = read_struct(written, _TimeEntry, mistakes, "time") or _TimeEntry()
    rules, usual, found = party.rules.book.time, TableTime(), dict[str, Any]()
    with mistakes.at("time.now"):
        found["now"] = spans.read_moment(entry.now or str(usual), usual.now)
    with mistakes.at("time.dawn"):
        found["dawn"] = spans.read_moment(entry.dawn) % spans.DAY if entry.dawn else usual.dawn
    for key, span in (("travelled", entry.travelled), ("rested", entry.rested)):
        with mistakes.at(f"time.{key}"):
            found[key] = spans.read_span(span) if span else 0
    characters = Names("character", party.characters.items())
    with mistakes.at("time.behind"):
        found["behind"] = tuple(sorted({characters[name].id for name in entry.behind}))
    if not rules.needs:
        return TableTime(**found)
    for key, names in (("off", entry.off), ("met", entry.met)):
        with mistakes.at(f"time.{key}"):
            found[key] = tuple(sorted({rules.need(name).name for name in names}))
    shortfalls = {}
    for name, needs in entry.short.items():
        where = join("time.short", name)
        with mistakes.at(where):
            who = characters[name].id
            for typed, figures in as_dict(needs).items():
                path, need = join(where, typed), rules.need(typed)
                if each := read_struct(figures, _ShortfallEntry, mistakes, path):
                    with located(typed):
                        shortfalls[who, need.name] = _shortfall(who, need, each)
    return TableTime(**found, shortfalls=in_order(shortfalls))


def _shortfall(who: str, need: Need, entry: _ShortfallEntry) -> Shortfall:
    names, short = name_index("consequence", need.follows), exact(entry.short)
    if not all(0 <= n <= limits.SHORTFALL for n in (short, entry.missed, *entry.due.values())):
        raise LadenError(f"each figure must be from 0 to {limits.SHORTFALL:,}.")
    due = sorted((names[name], times) for name, times in entry.due.items() if times)
    return Shortfall(who, need.name, max(short, entry.missed), entry.missed, tuple(due))


def time_data(party: Party) -> Data:
    """Only what differs from the start, and what the rules and the party still have."""
    time, usual = party.time, TableTime()
    if time == usual:
        return {}
    needs, short = party.rules.book.time.needs, dict[str, Data]()
    for each in time.shortfalls:
        if (who := party.by_id.get(each.who)) and (need := needs.get(each.need)):
            due = {name: times for name, times in each.due if name in need.follows}
            lacked = each.short if isinstance(each.short, int) else str(each.short)
            figures = _given({"short": lacked, "missed": each.missed, "due": due})
            short.setdefault(who.name, {})[each.need] = figures
    return _given(
        {
            "now": str(time),
            "dawn": time.dawn != usual.dawn and spans.show_clock(time.dawn),
            "travelled": time.travelled and spans.show_span(time.travelled),
            "rested": time.rested and spans.show_span(time.rested),
            "behind": [each.name for each in left_behind(party)],
            "off": [name for name in time.off if name in needs],
            "met": [name for name in time.met if name in needs],
            "short": dict(sorted(short.items())),
        }
    )


def _given(data: Mapping[str, object]) -> Data:
    return {key: value for key, value in data.items() if value}
