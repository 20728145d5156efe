"""How many of a thing a length, a time, a lot or a number of pieces makes."""

from __future__ import annotations

import re
from fractions import Fraction
from math import ceil

from laden.base.names import name_index, normalise, singulars
from laden.base.numbers import Number
from laden.formats.lists.words import COUNT, NUMERALS, whole, word_set
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.pieces import bundles
from laden.rulebook.rules import Rulebook

_SMALLEST_LOT = 20  # pieces; "5 pitons" could as well be five bags of ten
_MANY = 10  # from this many, a count beside "Arrows (20)" is of arrows and not of bundles

_DAYS = {"day": 1, "week": 7}
_NUMBERS = {"pair": 2, "dozen": 12, "score": 20}
_PACKETS = word_set("bag box pack packet pouch set")  # in which one thing may come
_LOTS = _PACKETS | word_set("bundle case lot quiver sack sheaf stack")
_CASKS = word_set("barrel cask chest crate jug keg skin waterskin")  # not the usual lot of anything
_UNITS = name_index("unit", [*_DAYS, *_NUMBERS, *_LOTS, *_CASKS])

_UNIT = (
    r"(?P<unit>[a-z]+)'?s?'?(?: worth)?"  # "quivers", "days' worth"
    r"(?: (?:of |[x×] ?|\()(?P<size>\d{1,6})(?:(?P<in_all>\))| each\)?)?)?"  # "boxes of 10"
)
_BESIDE = re.compile(rf"{COUNT} {_UNIT}")
_BEFORE = re.compile(
    rf"(?i)(?:(?:{COUNT}|(?P<numeral>{'|'.join(NUMERALS)})) )?"
    rf"(?=\S+ of |dozen|day|week){_UNIT} (?:of )?(?P<name>.+)"  # a "chest key" is no lot of keys
)

# The catalogue's own spellings of what is sold in lots
_SOLD_BY_LENGTH = re.compile(r"^(\d+) feet of |\((\d+) feet\)$")  # "rope (50 feet)"
_SOLD_BY_DAYS = re.compile(r"\((\d+) days\)$")  # "rations (3 days)"
_SOLD_BY_THE_BAG = re.compile(r"\(bag of (\d[\d,]*)\)$")  # "caltrops (bag of 20)"


Counted = tuple[str, int]
"""A thing's name, and how many of it. A lot of no known size is a made-up thing."""


def lots_before(book: Rulebook, text: str) -> Counted | None:
    """Read "2 quivers of arrows", "pair of daggers" or "two dozen candles"."""
    if not (found := _BEFORE.fullmatch(text)) or book.catalogue.get(text):
        return None
    count = whole(found["n"]) if found["n"] else NUMERALS.get((found["numeral"] or "").lower(), 1)
    return _in_units(book, found["name"], count, found)


def lots_beside(book: Rulebook, name: str, aside: str) -> Counted | None:
    """Read the "2 quivers" or "5 days" in brackets after a name."""
    found = _BESIDE.fullmatch(aside)
    return _in_units(book, name, whole(found["n"]), found) if found else None


def lots_in_cell(book: Rulebook, name: str, count: Number, unit: str, named: int) -> Counted | None:
    """Read a Qty's unit. `named` is the 12 of "Arrows (12)", which may be a lot's count."""
    if not unit or not (found := re.fullmatch(_UNIT, re.sub(r"^[x×] ?(?=\d)", "lots of ", unit))):
        return None
    made = _in_units(book, name, count, found)
    return made if made and named in (1, made[1]) else _in_units(book, name, count, found, named)


def _in_units(
    book: Rulebook, name: str, count: Number, said: re.Match[str], size: int = 0
) -> Counted | None:
    entry, word = book.catalogue.get(name), _UNITS.get(said["unit"])
    if not (entry and word):
        return None
    if word in _DAYS:
        portion = _days_in_one(book, name, entry)
        return (name, ceil(Fraction(count * _DAYS[word], portion))) if portion else None
    if word in _NUMBERS:
        size = 1 if word == "pair" and not _are_pieces(entry, name) else _NUMBERS[word]
    elif _is_a_lot(entry) or word in entry.name.lower():  # "Waterskins | 2 skins"
        return name, ceil(count)
    usual = (word in _LOTS and entry.spec.per_lot) or 0
    if size := int(said["size"] or size or usual):
        pieces = size if said["in_all"] and size != usual else count * size  # "2 quivers (35)"
        return name, lots(entry, name, pieces) or ceil(pieces)
    if word in _PACKETS and not _are_pieces(entry, name):  # "2 sets" of clothes
        return name, ceil(count)
    vessel = book.catalogue.get(f"{name} {word}") if word in _CASKS else None  # skins of water
    return vessel.name if vessel else f"{word} of {name}", ceil(count)


def times(count: Number, lot: int) -> Number:
    """Two of "Arrows (20)" are 40, but twenty of them are 20."""
    return count if count >= min(lot, _MANY) else count * lot


def _is_a_lot(entry: CatalogueEntry) -> bool:
    return bool(entry.spec.pieces or _lot_size(entry, _SOLD_BY_THE_BAG))


def _are_pieces(entry: CatalogueEntry, called: str) -> bool:
    """True of "daggers" and "gold", but not of "boots"."""
    names = {normalise(name) for name in (entry.name, *entry.spec.aliases)}
    is_plural = not entry.name.endswith("s") and not names.isdisjoint(singulars(called))
    return is_plural or bool(entry.field_values.get("coin"))


def _days_in_one(book: Rulebook, name: str, entry: CatalogueEntry) -> int:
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
