"""What the layout of a list says in a game of slots."""

from __future__ import annotations

import re
from itertools import groupby, pairwise

from laden.base.names import normalise
from laden.formats.lists.lines import text_of
from laden.formats.lists.row import ListRow
from laden.formats.lists.words import place_of
from laden.rulebook.rules import Rulebook

_SLOT_TITLES = ("slot", "slots", "#", "no", "no.", "nr", "nr.")
_ONE_SLOT = re.compile(r"(?:(?P<side>main|off|left|right) )?(?P<area>[a-z ]*?) ?(?P<n>\d{0,4})\.?")
_DITTO = re.compile(r"(?i)[\"\u201d\u3003^↑]+|''|ditto|(.+ )?\(?cont(inued|'?d)?\.?\)?")


def skip_second_slots(rows: list[ListRow], book: Rulebook) -> None:
    """In a list that is laid out by slot, a thing of two slots may be written in both of them."""
    things = [row for row in rows if row.is_gear and "slots" in book.item]
    _skip_dittos(things)
    for _, group in groupby(things, lambda row: (row.entry or row.name, row.kind, row.owner)):
        run = list(group)
        slots = _slots(run[0])
        if slots < 2 or len(run) % slots:
            continue
        for parts in (run[n : n + slots] for n in range(0, len(run), slots)):
            if all(_goes_on(first, second) for first, second in pairwise(parts)):
                kept = next(filter(_is_worn, parts), parts[0])
                for row in parts:
                    row.kind = row.kind if row is kept else "skipped"


def _skip_dittos(things: list[ListRow]) -> None:
    """A made-up thing takes as many slots as its ditto marks show."""
    first, taken = None, 0
    for row in things:
        if not (first and row.is_open and _DITTO.fullmatch(row.text) and _slot(row)):
            first, taken = row, 1
            continue
        row.kind, taken = "skipped", taken + 1
        if not (first.entry or first.stated.get("slots")) and first.count == 1:
            first.figures["slots"] = taken


def _slots(row: ListRow) -> int:
    """How many it takes, unless the list has a column for that."""
    if any(each.field == "slots" for each in row.table.columns):
        return 0
    slots = next(iter(row.stated.get("slots", {}).values()), row.listed("slots"))
    return slots if isinstance(slots, int) else 0


def _slot(row: ListRow) -> str:
    """Where it is written: "3", "pack 2" or "main paw". Empty if the list doesn't say."""
    if row.above and row.above[-1].line is row.line:  # "Main paw: Spear"
        return row.above[-1].bare.lower()
    for each in row.table.columns[: len(row.line.cells)]:
        if normalise(each.title) in _SLOT_TITLES and each.role in ("notes", "place"):
            return text_of(row.line.cells[each.at]).lower()
    return str(row.line.number) if row.line.numbered else ""


def _is_worn(row: ListRow) -> bool:
    return place_of(_slot(row).rstrip("0123456789")) == "worn"


def _goes_on(first: ListRow, second: ListRow) -> bool:
    """Whether two like rows are in slots that one thing could fill."""
    rows = first, second
    if not all(row.is_open and row.count == 1 and _slot(row) for row in rows):
        return False
    if first.line.numbered:
        return first.above == second.above and not (first.counted or second.counted)
    one, other = (_ONE_SLOT.fullmatch(_slot(row)) for row in rows)
    if not (one and other):  # "2-3" is all of a thing
        return False
    if one["area"] != other["area"]:  # armor may take a paw as well as the body
        return {place_of(one["area"]), place_of(other["area"])} == {"held", "worn"}
    if one["n"] and other["n"]:
        return int(other["n"]) == int(one["n"]) + 1
    return one["side"] != other["side"]


def size_by_headings(rows: list[ListRow], book: Rulebook) -> None:
    """Under "Petty items" or "Free to carry", a made-up thing has the slots of that name."""
    sizes = book.item["slots"].input_domain.names if "slots" in book.item else {}
    for row in rows if sizes else ():
        if row.is_open and row.headings and not (row.entry or "slots" in row.stated):
            size = row.headings[-1].bare.lower().partition(" ")[0]
            if size in sizes:
                row.figures.setdefault("slots", sizes[size])
