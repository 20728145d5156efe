"""Reading a rulebook's tables."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import isinf

from laden.base import limits
from laden.base.errors import LadenError, located, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import exact, show
from laden.formula import terms
from laden.formula.tables import LookupTable
from laden.formula.terms import Term
from laden.rulebook.schema import TableSpec

_ENDLESS = ("inf", "+inf", "-inf", "infinity", "-infinity")
_ONLY_LAST = "only the last row's up_to can be inf. Write a large number, such as 1000000."


def read_table(name: str, spec: TableSpec, lower: Callable[[str], Term]) -> LookupTable:
    """A table of bands if its first column is `up_to`, and otherwise one keyed by that column."""
    if not 0 < len(spec.rows) <= limits.TABLE_ROWS or len(spec.columns) < 2:
        raise LadenError(f"a table needs two columns or more, and 1 to {limits.TABLE_ROWS} rows.")
    banded = spec.columns[0] == "up_to"
    table = LookupTable(name, {column: [] for column in spec.columns[1:]})
    if len(table.columns) < len(spec.columns) - 1:
        raise LadenError("two columns have the same name. Rename one.")
    tops, keys = [], []
    for n, row in enumerate(spec.rows):
        with located(f"rows[{n}]"):
            if len(row) != len(spec.columns):
                raise LadenError(f"has {len(row)} cells, for {len(spec.columns)} columns.")
            for cells, cell in zip(table.columns.values(), row[1:], strict=True):
                cells.append(_cell(cell, lower))
            if not banded:
                keys.append(checked_name(row[0]))
            elif n < len(spec.rows) - 1 or str(row[0]).lower() not in ("inf", "infinity"):
                tops.append(terms.number(_limit(row[0], lower)))
    for index, (column, cells) in enumerate(table.columns.items(), 1):
        with located(f"the column {quote(column)}"):
            _check_numbers([row[index] for row in spec.rows], cells)
            terms.align(cells)
    if len(set(map(normalise, keys))) < len(keys):
        raise LadenError("two rows have the same key. Remove one.")
    fixed = [top.type.decode(top.node.low) for top in tops if top.node.known]
    for before, after in pairwise(fixed):
        if exact(after) <= exact(before):
            raise LadenError(
                f"the bands are out of order: {show(after)} follows {show(before)}. Sort them."
            )
    table.tops, table.keys = tops[: len(spec.rows) - 1], keys
    return table


def _limit(cell: object, lower: Callable[[str], Term]) -> Term:
    if str(cell).lower() in _ENDLESS:
        raise LadenError(_ONLY_LAST)
    return lower(cell.removeprefix("=")) if isinstance(cell, str) else _cell(cell, lower)


def _check_numbers(written: list[object], cells: list[Term]) -> None:
    """A column that has a number can have no text."""
    if not any(cell.type.sort == "number" for cell in cells):
        return
    for n, (given, cell) in enumerate(zip(written, cells, strict=True)):
        if cell.type.sort == "choice":
            problem = f'{quote(given)} is text among numbers. Write a number, or "=" and a formula.'
            raise LadenError(_ONLY_LAST if str(given).lower() in _ENDLESS else problem).at(
                f"rows[{n}]"
            )


def _cell(cell: object, lower: Callable[[str], Term]) -> Term:
    if isinstance(cell, float) and isinf(cell):  # a file's inf is read as a word
        cell = str(cell)
    if isinstance(cell, str) and cell.startswith("="):
        return lower(cell[1:])
    return terms.literal(cell if isinstance(cell, bool | str) else exact(cell))
