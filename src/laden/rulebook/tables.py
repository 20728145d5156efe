"""Reading a rulebook's tables."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from laden.base import limits
from laden.base.errors import LadenError, located, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import exact, show
from laden.formula import terms
from laden.formula.tables import LookupTable
from laden.formula.terms import Term
from laden.rulebook.schema import TableSpec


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
            elif str(row[0]).lower() not in ("inf", "infinity") or n < len(spec.rows) - 1:
                top = (
                    lower(row[0].removeprefix("="))
                    if isinstance(row[0], str)
                    else _cell(row[0], lower)
                )
                tops.append(terms.number(top))
    for column, cells in table.columns.items():
        with located(f"the column {quote(column)}"):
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


def _cell(cell: object, lower: Callable[[str], Term]) -> Term:
    if isinstance(cell, str) and cell.startswith("="):
        return lower(cell[1:])
    return terms.literal(cell if isinstance(cell, bool | str) else exact(cell))
