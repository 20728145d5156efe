"""Reading each line of a table by itself: what it is, how many, and its figures."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from laden.base.documents import parse
from laden.base.errors import LadenError, Mistake, quote
from laden.base.names import normalise
from laden.base.numbers import exact
from laden.base.shapes import as_dict
from laden.formats.lists.amounts import Amounts
from laden.formats.lists.cells import read_count, read_figure, read_whereabouts, value_as_count
from laden.formats.lists.columns import ListTable
from laden.formats.lists.labels import Label, is_coin, read_label
from laden.formats.lists.lines import Cell, ListLine, Worksheet, text_of
from laden.formats.lists.lots import coils, lots
from laden.formats.lists.row import ListRow, as_name
from laden.formats.lists.series import split_things
from laden.formats.lists.titles import Column
from laden.formats.lists.vessels import fullness_of
from laden.formats.lists.words import LIMITS, MONEY, is_total, words_of
from laden.rulebook.rules import Rulebook

_LONGEST_PURSE = 200  # letters of a note that lists coins


class RowReader:
    """Reads the tables of one sheet."""

    def __init__(self, sheet: Worksheet, tables: list[ListTable], book: Rulebook) -> None:
        self.sheet, self.book = sheet, book
        numbers = (c for t in tables for role in ("field", "count") for c in _cells(t, role))
        self.amounts = Amounts(numbers, sheet.separator, book)
        owners = {text_of(cell) for table in tables for cell in _cells(table, "owner")}
        self._owners = words_of(sheet.name).union(*map(words_of, owners))

    def read(self, table: ListTable) -> Iterator[ListRow]:
        if table.header and table.caption:
            yield ListRow(table.header, table, table.caption, "heading")
        figures = table.having("field")
        for line in table.lines:
            if table.columns:
                row = self._row(table, line, figures)
                yield from self._coins(row) or [row]
            else:
                yield from self._text(table, line)

    def _text(self, table: ListTable, line: ListLine) -> Iterator[ListRow]:
        text = " ".join(map(text_of, line.cells)).strip()
        if line.form in ("heading", "row"):  # a row with no columns is a title above a header
            row = self._thing(ListRow(line, table, text, depth=line.depth))
            row.kind = "heading" if line.form == "heading" else "skipped"
            yield row
            return
        for part, depth in split_things(self.book, text):
            row = self._thing(ListRow(line, table, part, depth=line.depth + depth))
            _drop_uncounted_coins(row)
            if not row.entry and is_total(part.partition(":")[0], self._owners):
                row.kind = "total"
            yield row

    def _row(self, table: ListTable, line: ListLine, figures: list[Column]) -> ListRow:
        cells = {role: cell for role, c in table.roles.items() if (cell := _cell(line, c)) != ""}
        texts = {role: text_of(cell) for role, cell in cells.items()}
        row = ListRow(line, table, texts.get("item", ""))
        if line.indents and "item" in table.roles:
            row.depth = line.indents.get(table.roles["item"].at, 0)
        if self.sheet.separator and len(line.cells) > len(table.columns):
            _check_extra_cells(row, self.sheet.separator)
        if "details" in table.roles and ("count" in texts or "details" in texts):
            self._exported(row, texts.get("details", "{}"))
        elif row.text:
            self._thing(row)
        read_whereabouts(row, texts)
        if row.fullness is None and not row.exported:
            notes = (fullness_of(text_of(_cell(line, each))) for each in table.having("notes"))
            row.fullness = next((share for share in notes if share is not None), None)
        if "count" in cells:
            read_count(row, cells["count"], self.amounts)
        for each in figures:
            field, unit = self.book.item[each.field], texts.get("unit", "")
            read_figure(row, each, _cell(line, each), field, self.amounts, unit)
        value_as_count(row)
        _drop_uncounted_coins(row)

        may_be_a_total = not (row.entry or "details" in texts)
        if may_be_a_total and any(is_total(label, self._owners) for label in _labels(row)):
            row.kind, row.notes = "total", []
        elif may_be_a_total and not row.text:
            _read_nameless(row)
        elif not row.text:
            row.kind = "owner" if row.owner else "skipped"
        return row

    def _exported(self, row: ListRow, details: str) -> None:
        row.exported = True
        try:
            row.details = as_dict(parse(details.encode(errors="replace"), "JSON"))
        except LadenError as error:
            row.questions += error.at(quote(details)).details
        is_own = row.details.keys() & {"own", "item"}
        self._take(row, Label(row.text, None if is_own else self.book.catalogue.get(row.text)))

    def _thing(self, row: ListRow) -> ListRow:
        self._take(row, read_label(self.book, row.text.rstrip(":- ") or row.text))
        return row

    def _take(self, row: ListRow, label: Label) -> None:
        row.entry, row.place = label.entry, label.place or row.place
        row.name = label.name and as_name(label.name)
        row.called, row.figures, row.fullness = label.called, dict(label.fields), label.fullness
        count = 1 if label.count is None else label.count
        row.count, row.counted = count, label.count is not None
        if row.entry and label.feet:
            row.count = count * (coils(row.entry, label.feet) or 1)
        elif row.entry and count > 1 and not label.in_lots:
            row.count = lots(row.entry, row.called, count) or count
        # In a table, "x3" is like a Qty. Beside any other count, a figure is for all of them.
        times = count if label.multiplies and row.table.columns else 1
        row.lot = exact(Fraction(row.count, times)) if row.count > 1 or times > 1 else 1
        for each, cell in label.figures:
            if each.field in self.book.item:
                read_figure(row, each, cell, self.book.item[each.field], self.amounts)
        if row.entry and row.stated.get("weight") == {"": row.listed("holds")}:
            del row.stated["weight"]  # "Sack (30 lb)" says what it holds
        if label.figures:
            value_as_count(row)
        if label.gone or row.line.struck:
            row.kind = "skipped"

    def _coins(self, row: ListRow) -> list[ListRow]:
        """The coins that stand in for a row, if any do."""
        if "coin" in row.table.roles and row.kind != "total":  # "8 | 3", under "GP | SP"
            counts = ((c.title, text_of(_cell(row.line, c))) for c in row.table.having("coin"))
            return self._parts(row, [f"{n} {coin}" for coin, n in counts if n[:1].isdigit()])
        is_made_up = row.text and not (row.entry or row.exported)
        if "notes" in row.table.roles and is_made_up and words_of(row.text) <= MONEY:
            for each in row.table.having("notes"):  # "Coins | 1 lb | 30 gp, 20 sp"
                note = text_of(_cell(row.line, each))[:_LONGEST_PURSE]
                coins = self._parts(row, [text for text, _ in split_things(self.book, note)])
                if all(is_coin(coin.entry) for coin in coins) and _add_up_to(row, coins):
                    return coins
        return []

    def _parts(self, row: ListRow, texts: list[str]) -> list[ListRow]:
        parts = (
            ListRow(row.line, row.table, text, depth=row.depth, owner=row.owner, place=row.place)
            for text in texts
        )
        return [self._thing(part) for part in parts]


def _drop_uncounted_coins(row: ListRow) -> None:
    """With no count, "Coins" is a heading or a sum of money, and not one coin."""
    if is_coin(row.entry) and not (row.counted or row.exported) and words_of(row.called) <= MONEY:
        row.entry, row.name = None, as_name(row.called)


def _add_up_to(row: ListRow, coins: list[ListRow]) -> bool:
    return all(
        sum(coin.count * (coin.listed(field) or 0) for coin in coins) == figure
        for field, stated in row.stated.items()
        for figure in stated.values()
    )


def _check_extra_cells(row: ListRow, separator: str) -> None:
    """A number beyond the header is likely half of "7,5"."""
    if any(str(cell)[:1].isdigit() for cell in row.line.cells[len(row.table.columns) :]):
        mark = quote(separator.replace("\t", "tab"))
        problem = f"has more cells than the header. Put quotes around any cell with {mark} in it."
        row.questions.append(Mistake(problem, code="ambiguous"))


def _labels(row: ListRow) -> list[str]:
    """Its name, or with none, the text in its other cells."""
    return [row.text] if row.text else [cell for cell in row.line.cells if isinstance(cell, str)]


def _read_nameless(row: ListRow) -> None:
    has_figures = any(figure for stated in row.stated.values() for figure in stated.values())
    is_limit = any(normalise(label.rstrip(":")) in LIMITS for label in _labels(row))
    row.notes = []
    if row.counted and row.count:  # a blank row of a template has a count of 1
        row.kind = "skipped"
        if row.count > 1 or has_figures:
            row.notes.append("has no item, and is left out.")
    elif has_figures and not is_limit:
        row.kind = "total"
    else:
        row.kind = "owner" if row.owner else "skipped"


def _cell(line: ListLine, each: Column) -> Cell:
    if line.merged and each.at in line.merged and each.role in ("owner", "place", "container"):
        return line.merged[each.at]
    return line.cells[each.at] if each.at < len(line.cells) else ""


def _cells(table: ListTable, role: str) -> Iterator[Cell]:
    return (_cell(line, each) for each in table.having(role) for line in table.lines)
