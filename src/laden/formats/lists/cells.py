"""Reading a row's cells. An odd one gets a note, and the rest of the row is still read."""

from __future__ import annotations

import re
from fractions import Fraction
from math import ceil

from laden.base.errors import LadenError, quote
from laden.base.numbers import Number, digits, exact
from laden.formats.lists.amounts import Amounts
from laden.formats.lists.labels import is_coin
from laden.formats.lists.lines import Cell, text_of
from laden.formats.lists.lots import coils, lots, lots_in_cell, times
from laden.formats.lists.row import ListRow, as_name
from laden.formats.lists.titles import TICKS, Column
from laden.formats.lists.words import BLANK, EMPTY, FEET, GONE, NO, NOTHING, YES, place_of
from laden.rulebook.values import Stat

_TITLE_SHOWN = 80  # letters
_YES_OR_NO = YES | NO
_ZERO_OR_FAILED = re.compile(r"#|\W?0[.,]?0*( ?[a-z.]+)?$")  # "#value!", "0.00 lb"


def read_whereabouts(row: ListRow, texts: dict[str, str]) -> None:
    """`texts` are the cells that are filled, by role."""
    owner, place = texts.get("owner", ""), texts.get("place", "")
    container = texts.get("container", "")
    if owner and (row.exported or owner not in NOTHING):
        row.owner = as_name(owner)
    if place.lower() not in EMPTY:
        row.place = place
    if container.lower() not in BLANK and container.lower() not in _YES_OR_NO:  # "yes": it is one
        row.container = container
    if not row.place and place_of(texts.get("notes", "")) in ("worn", "held"):
        row.place = texts["notes"]
    is_gone = row.place.lower().partition(" ")[0] in GONE or row.owner.lower() in GONE
    if is_gone and not row.exported:  # "Sold in town"
        row.kind = "skipped"
    for role in TICKS:
        if role in texts and texts[role].lower() not in BLANK:
            _read_tick(row, role, texts[role])


def _read_tick(row: ListRow, role: str, text: str) -> None:
    tick = text.lower()
    if tick not in _YES_OR_NO and tick != role:  # "belt", under Equipped
        row.place = row.place or text
    elif role == "carried" and tick in NO:
        row.place = "dropped"
    elif role != "carried" and tick not in NO:
        row.place = role


def read_count(row: ListRow, cell: Cell, amounts: Amounts) -> None:
    if text_of(cell).lower() in EMPTY:
        return
    try:
        given, unit = amounts.count(cell)
    except LadenError as error:
        _odd(row, row.table.roles["count"], cell, error, f"It is taken as {row.count}.")
        return
    if row.counted and not row.entry and given != row.count:  # that number is part of its name
        row.name, row.count = as_name(row.text), 1
    row.counted = True
    entry = None if row.exported else row.entry
    if unit in FEET:
        row.count, row.lot = (entry and coils(entry, given)) or ceil(min(given, 1)), 1
        return
    book = amounts.book
    if entry and given and (made := lots_in_cell(book, row.called, given, unit, row.count)):
        name, row.count = made
        row.lot = exact(Fraction(row.count, given)) or 1
        if name != row.called:
            row.entry, row.name = book.catalogue.get(name), as_name(name)
        return
    if entry and unit and (measure := book.catalogue.get(f"{row.called} (1 {unit})")):
        row.name = measure.name if row.name == entry.name else row.name  # "2 gallons" of water
        row.entry = entry = measure
    pieces = times(given, row.count)  # the name may have a count too
    row.count = (entry and lots(entry, row.called, given)) or ceil(pieces)
    row.lot = 1 if row.count == given else exact(Fraction(row.count, given))
    if row.count != pieces:
        row.notes.append(f"{digits(given)} of {quote(row.text)} is taken as {row.count}.")


def read_figure(
    row: ListRow, column: Column, cell: Cell, field: Stat, amounts: Amounts, unit: str = ""
) -> None:
    """`unit` is what a column of units says."""
    typed, domain = text_of(cell).lower(), field.input_domain
    if typed in BLANK or _is_idle_formula(row, column, typed):
        return
    if typed in NOTHING and field.name == "price":  # not for sale, rather than free
        return
    try:
        if domain.type.sort != "number":
            is_tick = domain.type.sort == "boolean" and typed in _YES_OR_NO
            row.figures[field.name] = domain.read(typed in YES if is_tick else text_of(cell))
            return
        number: Number = 0
        if typed not in NOTHING:
            has_unit = unit and field.name == "weight" and domain.rates and domain.rates.get(unit)
            unit = unit if has_unit else column.unit
            number = amounts.figure(cell, field, unit, is_total=column.basis == "total")
        row.stated.setdefault(field.name, {})[column.basis] = number
    except LadenError as error:
        _odd(row, column, cell, error, f"The {field.label} is left out.")


def _is_idle_formula(row: ListRow, column: Column, typed: str) -> bool:
    """A row's total that multiplies an empty cell gives 0 or fails, which says nothing."""
    if column.basis != "total" or not (typed in NOTHING or _ZERO_OR_FAILED.match(typed)):
        return False
    return any(other.field == column.field and other != column for other in row.table.columns)


def value_as_count(row: ListRow) -> None:
    """A coin is worth what the rules say, so "Gold, 245 gp" tells how many there are."""
    if is_coin(row.entry) and not row.exported and "price" in row.stated:
        *_, value = row.stated.pop("price").values()
        if not (price := row.listed("price")):  # mixed coins are worth what the list says
            row.stated["price"] = {"total": value}
        elif not row.counted:
            row.count = row.lot = int(value // price) or 1


def _odd(row: ListRow, column: Column, cell: Cell, error: LadenError, outcome: str) -> None:
    """A failed formula or an ambiguous number is a question, and anything else a note."""
    failed = text_of(cell).startswith("#") and text_of(cell)[1:2].isalpha()
    if failed:
        error = LadenError(
            f"the formula in {column.letter}{row.line.number} shows {cell}. Mend it, or if it has"
            " no result, open the file in a spreadsheet program and save it.",
            code="unreadable",
        )
    error = error.at(column.title[:_TITLE_SHOWN])
    if (failed or error.code == "ambiguous") and column.field != "price":
        row.questions += error.details
    else:
        row.notes.append(f"{error} {outcome}")
