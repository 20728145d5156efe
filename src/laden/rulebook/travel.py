"""How far a character goes in a day, as a rulebook's `[travel]` says."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from laden.base.errors import Mistakes, located
from laden.base.names import Names
from laden.base.shapes import read_struct
from laden.base.spans import read_span
from laden.formula import terms
from laden.rulebook.reasons import Reason, read_reasons
from laden.rulebook.values import Stat

if TYPE_CHECKING:
    from laden.rulebook.rules import Rulebook


class TravelSpec(Struct):
    distance: str
    rulings: list[str] = []
    hours: str = ""
    rest: str = "8 hours"
    warnings: list[Any] = []


class Travel(Struct, eq=False):
    distance: Stat  # in a day
    rulings: list[Stat]  # those that a journey is asked for
    hours: Stat | None  # the ruling that is the hours on the road in a day
    rest: int  # the seconds off the road that end a day's march
    warnings: list[Reason]


def read_travel(book: Rulebook, mistakes: Mistakes) -> Travel | None:
    """A house rule that can't work with its built-in's distance goes without travel."""
    spec = book.spec.travel and read_struct(book.spec.travel, TravelSpec, mistakes, "travel")
    if not spec or ("character", spec.distance) in book.left_out:
        return None
    rulings = Names("ruling", book.rulings.items(), book.name)
    with mistakes.at("travel"):
        with located("distance"):
            distance = book.stats[spec.distance]
            terms.number(distance.term)
        with located("rulings"):
            asked = [rulings[name] for name in spec.rulings]
        with located("hours"):
            if hours := (rulings[spec.hours] if spec.hours else None):
                terms.number(hours.term)
        with located("rest"):
            rest = read_span(spec.rest)
        warnings = read_reasons(book, spec.warnings, "travel.warnings", mistakes)
        return Travel(distance, asked, hours, rest, warnings)
    return None
