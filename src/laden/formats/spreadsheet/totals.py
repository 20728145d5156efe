"""Holding a sheet's own sums against the way that Laden has read its columns."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Container, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate

from laden.base.errors import quote
from laden.base.numbers import Number, digits
from laden.formats.spreadsheet.columns import Column
from laden.formats.spreadsheet.rows import ListRow, RowReader, StatedTotal
from laden.formats.spreadsheet.words import place_of

_Sums = list[list[Number]]
"""Running sums, for each way in which a sheet might choose the rows to add."""


def contradictions(rows: RowReader, containers: Container[object]) -> Iterator[tuple[str, str]]:
    """Each sum that doesn't fit, as its field and a message."""
    for line in rows.lines:
        for field, stated in line.sums.items():
            product = line.figures[field] * line.count
            if not _close(product, stated) and line not in containers:
                each, whole = rows.header.each[field].title, rows.header.total[field].title
                said = f"{line.where}: {quote(whole)} is {digits(stated)}, but {line.count} ×"
                yield field, f"{said} {quote(each)} is {digits(product)}. Correct or empty one."
    running = cache(partial(_sums, rows))
    stops = sorted({0, len(rows.lines), *(total.after for total in rows.totals)})
    for total in rows.totals:
        at = bisect_left(stops, total.after)
        above, here, below = stops[max(at - 1, 0)], stops[at], stops[min(at + 1, len(stops) - 1)]
        # It may be a subtotal, a running total or the grand one, or it may head its rows.
        spans = [
            (a, b) for a, b in [(above, here), (0, here), (0, stops[-1]), (here, below)] if a < b
        ]
        for column, stated in total.stated if spans else ():
            field = column.field
            counted, plain = (
                [sums[b] - sums[a] for sums in running(field, times) for a, b in spans]
                for times in (True, False)
            )
            # Where the header leaves no doubt, a plain sum of the column is harmless.
            sure = column.basis == "each" or field in rows.header.total
            fitting = counted + plain if sure and column.basis != "total" else counted
            if rows.book.item[
                field
            ].input_domain.names:  # small things are named, and their rest dropped
                fitting = [*fitting, *(found // 1 for found in fitting)]
            if stated in fitting or (
                stated not in plain and any(_close(f, stated) for f in fitting)
            ):
                continue
            yield (
                field,
                _message(total, column, stated, counted[0], any(_close(f, stated) for f in plain)),
            )


def _sums(rows: RowReader, field: str, counted: bool) -> _Sums:
    """With or without the catalogue's figures, and what is dropped or in a container."""
    found: list[tuple[ListRow, list[Number]]] = []
    for line in rows.lines:
        listed = rows.book.catalogue[line.listed].field_values.get(field) if line.listed else None
        typed = line.figures.get(field)
        figure = next((f for f in (typed, listed) if isinstance(f, int | Fraction)), 0)
        whole = line.sums.get(field, figure * line.count) if counted else figure
        found.append((line, [whole, 0 if typed is None else whole]))
    tests: list[Callable[[ListRow], bool]] = [
        lambda _: True,
        lambda line: place_of(line.place) not in ("dropped", "stash"),
    ]
    if field in rows.header.each:  # otherwise a container's figure may hide its contents'
        tests.append(lambda line: not line.container)
    return [
        list(accumulate((pair[n] if test(line) else 0 for line, pair in found), initial=0))
        for test in tests
        for n in (0, 1)
    ]


def _close(found: Number, stated: Number) -> bool:
    """Whether `stated` could be `found`, rounded for show."""
    places = len(digits(stated).partition(".")[2])
    gap = max(found - stated, stated - found)
    return bool(2 * gap * 10**places <= 1) or 200 * gap <= stated


def _message(total: StatedTotal, column: Column, stated: Number, found: Number, plain: bool) -> str:
    title = quote(column.title)
    said = f"{total.where}: the total of {title} is {digits(stated)}, but the rows"
    if plain and column.basis != "total":
        return (
            f"{said} come to {digits(found)} if it means each. If it is for the whole row, rename"
            f' the column to "total {column.field}", and if not, to "{column.field} each".'
        )
    meaning = "the whole row" if column.basis == "total" else "each"
    return f"{said} come to {digits(found)} if it means {meaning}. Correct or remove the total."
