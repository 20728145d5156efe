"""How many of a thing a length, a time or a number of pieces makes."""

from __future__ import annotations

import re
from fractions import Fraction
from math import ceil

from laden.base.numbers import Number
from laden.formats.lists.words import COUNT, whole
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.pieces import bundles
from laden.rulebook.rules import Rulebook

_SMALLEST_LOT = 20  # pieces; "5 pitons" could as well be five bags of ten

_DURATION = re.compile(  # "2 weeks", "5 days' worth of rations"
    rf"(?i){COUNT} (?P<unit>day|week)'?s?'?(?: worth)?(?: of)?(?: (?P<name>.+))?"
)
_DAYS = {"day": 1, "week": 7}

# The catalogue's own spellings of what is sold in lots
_SOLD_BY_LENGTH = re.compile(r"^(\d+) feet of |\((\d+) feet\)$")  # "rope (50 feet)"
_SOLD_BY_DAYS = re.compile(r"\((\d+) days\)$")  # "rations (3 days)"
_SOLD_BY_THE_BAG = re.compile(r"\(bag of (\d[\d,]*)\)$")  # "caltrops (bag of 20)"


def in_portions(book: Rulebook, core: str, asides: list[str]) -> tuple[str, list[str]]:
    """Make "2 weeks" a count, for a thing that is sold by so many days or by the week."""
    for text in (core, *asides):
        found = _DURATION.fullmatch(text)
        if not found or (text is core) != bool(found["name"]):
            continue
        name = found["name"] or core
        if portion := _days_in_one(book, name):
            count = ceil(Fraction(whole(found["n"]) * _DAYS[found["unit"].lower()], portion))
            return name, [str(count), *(each for each in asides if each != text)]
    return core, asides


def _days_in_one(book: Rulebook, name: str) -> int:
    if not (entry := book.catalogue.get(name)):
        return 0
    spelled = (days for unit, days in _DAYS.items() if book.catalogue.get(f"{name} (1 {unit})"))
    return next(spelled, 0) or _lot_size(entry, _SOLD_BY_DAYS)


def coils(entry: CatalogueEntry, feet: Number) -> int | None:
    """How many of a thing make that length, if it is sold by length."""
    size = _lot_size(entry, _SOLD_BY_LENGTH)
    return ceil(feet / size) if size else None


def lots(entry: CatalogueEntry, called: str, pieces: Number) -> int | None:
    """How many bags or coils a bare count makes. "2 ropes" is under half of one, so it is two."""
    if entry.spec.pieces:
        return bundles(entry, called, pieces)
    size = _lot_size(entry, _SOLD_BY_THE_BAG) or _lot_size(entry, _SOLD_BY_LENGTH)
    return ceil(pieces / size) if size >= _SMALLEST_LOT and 2 * pieces >= size else None


def _lot_size(entry: CatalogueEntry, spelling: re.Pattern[str]) -> int:
    found = next(filter(None, map(spelling.search, entry.spec.aliases)), None)
    return whole("".join(found.groups(""))) if found else 0
