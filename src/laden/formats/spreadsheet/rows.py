"""Reading the rows under a header: things, and the totals and headings among them."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager
from fractions import Fraction

from msgspec import Struct

from laden.base.documents import Data, parse
from laden.base.errors import LadenError, Mistakes, join_words, located, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import Number, digits, exact
from laden.base.shapes import as_dict as as_table
from laden.formats.spreadsheet.amounts import Amounts
from laden.formats.spreadsheet.columns import Column, Header
from laden.formats.spreadsheet.table import CELLS, Cell, Worksheet
from laden.formats.spreadsheet.words import (
    BLANK,
    LABELS,
    NO,
    NOTHING,
    YES,
    is_total,
    place_of,
    words_of,
)
from laden.party.phrases import read_phrase
from laden.rulebook.rules import Rulebook

ROWS = 250_000  # that are not blank

_HEADING = re.compile(r".*:|#+ .*|([-=*]).*\1|`+\w*")


class ListRow(Struct, eq=False):
    """A row that is a thing. `figures` are for one of it."""

    where: str
    name: str
    listed: str | None = None
    count: int = 1
    figures: Data = {}
    sums: dict[str, Number] = {}  # the figures that were given for the whole row
    owner: str = ""
    place: str = ""
    container: str = ""
    details: Data = {}


class StatedTotal(Struct):
    where: str
    after: int  # how many things stand above it
    stated: list[tuple[Column, Number]]


def text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:f}"


class RowReader:
    def __init__(
        self, table: Worksheet, header: Header, book: Rulebook, mistakes: Mistakes
    ) -> None:
        self.table, self.header, self.book = table, header, book
        self.prefix = f"sheet {quote(table.name)}, " if table.name else ""
        self.notes: list[str] = []
        self.lines: list[ListRow] = []
        self.totals: list[StatedTotal] = []
        self._roles, self._section = dict(header.roles), ""
        self._headings: list[str] = []
        self._figures = [*header.each.values(), *header.total.values()]
        self._listed: dict[str, str | None] = {}
        if len(table.rows) * header.width > CELLS or sum(map(any, table.rows)) > ROWS:
            raise LadenError(f"has over {ROWS:,} rows or {CELLS:,} cells. Split it up.")
        titles, *body = (row + [""] * (header.width - len(row)) for row in table.rows[header.at :])
        shared = {
            c.at for role, c in self._roles.items() if role in ("owner", "place", "container")
        }
        for top, bottom, at in table.merged:
            if at in shared and header.at < top < len(table.rows):
                for row in body[top - header.at : bottom - header.at]:
                    row[at] = body[top - header.at - 1][at]
        numeric = [*self._figures, *filter(None, [self._roles.get("count")])]
        self.amounts = Amounts((row[c.at] for row in body for c in numeric), table.separator)
        self._owners = words_of(table.name).union(
            *map(words_of, {self._text(row, "owner") for row in body})
        )
        self._check_numbering(body)
        for number, row in enumerate(body, header.at + 2):
            where = f"{self.prefix}row {number}"
            try:
                if row != titles and any(cell != "" for cell in row):
                    self._read(row, where)
            except LadenError as error:
                mistakes.add(where, error)
        if self._headings:
            headings = join_words(self._headings[:12], "and")
            self.notes.append(f"{self.prefix}taken as headings, not items: {headings}.")
        if header.unread:
            unread = join_words(map(quote, header.unread[:12]), "and")
            self.notes.append(f"{self.prefix}columns that {book.name} has no use for: {unread}.")
        for field, unit in self.amounts.units.items():
            self.notes.append(f"{field} has no unit in {book.name}, so 1 {unit} counts as 1.")

    def _check_numbering(self, body: list[list[Cell]]) -> None:
        column = self._roles.get("count")
        if column and column.at == 0 and normalise(column.title).rstrip(".") in ("#", "no", "nr"):
            cells = [cell for row in body if (cell := text(row[column.at]).rstrip(".")).isdecimal()]
            if len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]:
                del self._roles["count"]
                self.notes.append(
                    f"{self.prefix}{quote(column.title)} runs 1, 2, 3, so it is taken to number the"
                    ' rows. If those are counts, call it "Qty".'
                )

    def _text(self, row: list[Cell], role: str) -> str:
        found = text(row[self._roles[role].at]) if role in self._roles else ""
        return "" if found.lower() in BLANK and role not in ("name", "owner") else found

    def listed(self, name: str) -> str | None:
        if name not in self._listed:
            self._listed[name] = self.book.catalogue.names.get(name)
        return self._listed[name]

    def _read(self, row: list[Cell], where: str) -> None:
        name, owner = self._text(row, "name"), self._text(row, "owner")
        filled = [text(cell) for cell in row if cell != ""]
        if self.table.separator and any(str(c)[:1].isdigit() for c in row[self.header.width :]):
            raise LadenError(
                "has more cells than the header. Put quotes around any cell that has"
                f" {quote(self.table.separator.replace(chr(9), 'tab'))} in it."
            )
        details = self._text(row, "details")
        if not details and not self.listed(name):
            if any(is_total(label, self._owners) for label in ([name] if name else filled)):
                return self._total(row, where)
            if self._is_label(name or filled[0], len(filled), where):
                return None
        if not name:
            figures = [text(row[c.at]) for c in self._figures if row[c.at] != ""]
            if self._text(row, "count") in ("", "0") and any(
                re.search("[1-9]", f) for f in figures
            ):
                return self._total(row, where)
            if any(re.search("[1-9]", f) for f in [*figures, self._text(row, "count")]):
                raise LadenError("has figures but no item. Name it, or call it Total.")
            if owner:
                self.lines.append(
                    ListRow(where, "", count=0, owner=checked_name(owner), place=self._place(row))
                )
            return None
        line = ListRow(where, checked_name(name), self.listed(name), place=self._place(row))
        line.owner, line.container = owner and checked_name(owner), self._text(row, "container")
        if details:
            line.details = as_table(parse(details.encode(errors="replace"), "JSON"))
            line.listed = None if line.details.keys() & {"own", "item"} else line.listed
        self._count(line, row)
        self._read_figures(line, row)
        self.lines.append(line)
        return None

    def _is_label(self, label: str, cells: int, where: str) -> bool:
        """Whether a row is a heading or a remark, not a thing."""
        bare = label.strip(":-=*#_[] ")
        if cells == 1 and normalise(bare) in (*self.book.places, "equipped", "wielded"):
            self._section = place_of(bare) or normalise(bare)
        elif cells == 1 and (_HEADING.fullmatch(label) or normalise(bare) in LABELS):
            self._section = ""
            self._headings.append(quote(label))
        elif (cells == 1 and self.totals and self.totals[-1].after == len(self.lines)) or (
            self.totals and (normalise(bare) in LABELS or self.book.stats.get(bare))
        ):
            self.notes.append(f"{where}: {quote(label)} is taken as a remark, not an item.")
        else:
            return False
        return True

    def _total(self, row: list[Cell], where: str) -> None:
        stated = []
        for column in self._figures:
            field, cell = self.book.item[column.field], row[column.at]
            if field.input_domain.type.sort == "number" and re.match(
                r"\W{0,2}[\d.,]*[1-9]", text(cell)
            ):
                with _at(column):
                    stated.append((column, self.amounts.figure(cell, field, column.unit)))
        self.totals.append(StatedTotal(where, len(self.lines), stated))

    def _place(self, row: list[Cell]) -> str:
        place = self._text(row, "place")
        for role in ("worn", "held", "dropped", "carried"):
            tick = self._text(row, role).lower() if role in self._roles else ""
            if tick and tick not in YES | NO and tick != role:
                raise LadenError(f"{self._roles[role].title}: write yes or no, not {quote(tick)}.")
            if tick and (tick in NO) == (role == "carried"):
                place = "dropped" if role in ("dropped", "carried") else role
        return self._section if place.lower() in ("", *NOTHING) else place

    def _count(self, line: ListRow, row: list[Cell]) -> None:
        if self._text(row, "count").lower() not in ("", *NOTHING):
            with _at(self._roles["count"]):
                count = self.amounts.count(row[self._roles["count"].at])
                if count < 0 or count % 1:
                    raise LadenError(f"a count must be a whole number, not {digits(count)}.")
                line.count = int(count)
        elif not line.listed and not line.details:
            # "3 torches" and "brick x3" are counts, but "10 foot pole" is a name.
            phrase = read_phrase(line.name, self.listed)
            crossed = re.search(r"^\d+ ?[x×] \D| [x×] ?\d+$", line.name, re.IGNORECASE)
            if self.listed(phrase.name) or (crossed and not phrase.fields):
                line.name, line.listed = phrase.name, self.listed(phrase.name)
                line.count = 1 if phrase.count is None else phrase.count
                line.figures = dict(phrase.fields)
            elif phrase.count is not None:
                self.notes.append(
                    f"{line.where}: {quote(line.name)} is one thing. Give a Qty if not."
                )

    def _read_figures(self, line: ListRow, row: list[Cell]) -> None:
        for column in self._figures:
            try:
                self._figure(line, row, column)
            except LadenError as error:
                message = f"{column.title[:80]}: {error}"
                if column.field != "price":
                    raise LadenError(message) from None
                line.figures.pop("price", None)
                line.sums.pop("price", None)
                self.notes.append(f"{line.where}: {message} The price is left out.")

    def _figure(self, line: ListRow, row: list[Cell], column: Column) -> None:
        field, cell = self.book.item[column.field], row[column.at]
        typed = text(cell).lower()
        spare = column is not self.header.each.get(field.name, column)
        if typed in BLANK or (spare and typed.startswith("#")):  # a formula that failed
            return
        if field.input_domain.type.sort != "number":
            truth = field.input_domain.type.sort == "boolean" and typed in YES | NO
            line.figures[field.name] = field.input_domain.read(
                typed in YES if truth else text(cell)
            )
            return
        figures = self.book.catalogue[line.listed].field_values if line.listed else {}
        if (typed in NOTHING and figures) or (field.name == "price" and figures.get("coin")):
            return
        unit = self._text(row, "unit") if field.name == "weight" else ""
        unit = (
            unit if field.input_domain.rates and field.input_domain.rates.get(unit) else column.unit
        )
        number = 0 if typed in NOTHING else self.amounts.figure(cell, field, unit)
        if column is self.header.each.get(field.name):
            line.figures[field.name] = number
        elif line.count and (number or not spare):
            # A formula that multiplies an empty cell gives 0, which says nothing.
            line.sums[field.name] = number
            line.figures.setdefault(field.name, exact(Fraction(number, line.count)))
        if field.name in line.figures:
            field.input_domain.read(line.figures[field.name])


def _at(column: Column) -> AbstractContextManager[None]:
    return located(column.title[:80])
