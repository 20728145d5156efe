"""Reading a row's cells. An odd one gets a note, and the rest of the row is still read."""

from __future__ import annotations

import re
from fractions import Fraction
from math import ceil

from laden.base import limits
from laden.base.errors import LadenError, quote
from laden.base.names import checked_name
from laden.base.numbers import digits, exact
from laden.formats.lists.amounts import Amounts
from laden.formats.lists.labels import (
    FEET,
    is_coin,
    lots,
)
from laden.formats.lists.lines import Cell, text_of
from laden.formats.lists.row import ListRow
from laden.formats.lists.titles import TICKS, Column
from laden.formats.lists.words import (
    BLANK,
    GONE,
    NO,
    NOTHING,
    YES,
    place_of,
)
from laden.rulebook.values import Stat

_IDLE = re.compile(r"#|\W?0[.,]?0*( ?[a-z.]+)?$")
_EMPTY, _TICKS = BLANK | NOTHING, YES | NO


def read_whereabouts(row: ListRow, texts: dict[str, str]) -> None:
    """`texts` are the cells that are filled, by role."""
    said = {role: text for role, text in texts.items() if text.lower() not in _EMPTY}
    owner = texts.get("owner", "")
    if owner and (row.exported or owner not in NOTHING):
        row.owner = checked_name(owner[: limits.NAME_LENGTH])
    row.place = said.get("place", row.place)
    if said.get("container", "no").lower() not in _TICKS:  # or it says that this is one
        row.container = said["container"]
    if not row.place and place_of(said.get("notes", "")) in ("worn", "held"):
        row.place = said["notes"]
    if {row.place.lower().partition(" ")[0], row.owner.lower()} & GONE and not row.exported:
        row.kind = "skipped"
    for role in (role for role in TICKS if texts.get(role, "").lower() not in BLANK):
        tick = texts[role].lower()
        if tick not in _TICKS and tick != role:
            row.place = row.place or texts[role]
        elif role == "carried":
            row.place = "dropped" if tick in NO else row.place
        elif tick not in NO:
            row.place = role


def read_count(row: ListRow, cell: Cell, amounts: Amounts) -> None:
    """The name may have a count too: two of "Arrows (20)" are 40, but twenty of them are 20."""
    if text_of(cell).lower() in _EMPTY:
        return
    try:
        given, unit = amounts.count(cell)
    except LadenError as error:
        _odd(row, row.table.roles["count"], cell, error, f"It is taken as {row.count}.")
        return
    if row.counted and not row.entry and given != row.count:  # that number is part of its name
        row.name, row.count = checked_name(row.text[: limits.NAME_LENGTH]), 1
    pieces = given if given >= min(row.count, 10) else given * row.count
    bags = lots(row.entry, given, feet=unit in FEET) if row.entry and not row.exported else None
    row.counted = True
    if unit in FEET:
        row.count, row.lot = bags or ceil(min(given, 1)), 1
        return
    row.count = bags or ceil(pieces)
    row.lot = 1 if row.count == given else exact(Fraction(row.count) / given)
    if row.count != pieces:
        row.notes.append(f"{digits(given)} of {quote(row.text)} is taken as {row.count}.")


def read_figure(
    row: ListRow, column: Column, cell: Cell, field: Stat, amounts: Amounts, unit: str = ""
) -> None:
    """`unit` is what a column of units says."""
    typed, domain = text_of(cell).lower(), field.input_domain
    if typed in BLANK or _is_idle_formula(row, column, typed):
        return
    try:
        if domain.type.sort != "number":
            is_tick = domain.type.sort == "boolean" and typed in _TICKS
            row.figures[field.name] = domain.read(typed in YES if is_tick else text_of(cell))
        elif typed not in NOTHING:
            has_unit = field.name == "weight" and domain.rates and domain.rates.get(unit)
            number = amounts.figure(cell, field, unit if has_unit else column.unit)
            if column.basis != "total" or number < 0:
                domain.read(number)  # to check its range
            row.stated[field.name, column.basis] = number
        elif field.name != "price":
            row.stated[field.name, column.basis] = 0
    except LadenError as error:
        _odd(row, column, cell, error, f"The {field.label} is left out.")


def _is_idle_formula(row: ListRow, column: Column, typed: str) -> bool:
    """A row's total that multiplies an empty cell gives 0 or fails, which says nothing."""
    if column.basis != "total" or not (typed in NOTHING or _IDLE.match(typed)):
        return False
    return any(other.field == column.field and other != column for other in row.table.columns)


def value_as_count(row: ListRow) -> None:
    """A coin is worth what the rules say, so "Gold, 245 gp" tells how many there are."""
    if is_coin(row.entry) and not row.exported:
        values = [row.stated.pop(key) for key in list(row.stated) if key[0] == "price"]
        if values and not row.counted and (price := row.listed("price")):
            row.count = row.lot = int(values[-1] // price) or 1


def _odd(row: ListRow, column: Column, cell: Cell, error: LadenError, outcome: str) -> None:
    """A failed formula or an ambiguous number is a question, and anything else a note."""
    failed = text_of(cell).startswith("#") and text_of(cell)[1:2].isalpha()
    if failed:
        error = LadenError(
            f"the formula in {column.letter}{row.line.number} shows {cell}. Mend it, or if it has"
            " no result, open the file in a spreadsheet program and save it.",
            code="unreadable",
        )
    error = error.at(column.title[:80])
    if (failed or error.code == "ambiguous") and column.field != "price":
        row.questions += error.details
    else:
        row.notes.append(f"{error} {outcome}")
