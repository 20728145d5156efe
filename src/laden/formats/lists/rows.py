"""Reading each line of a table by itself: what it is, how many, and its figures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from laden.base import limits
from laden.base.documents import parse
from laden.base.errors import LadenError, Mistake, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import exact
from laden.base.shapes import as_dict
from laden.formats.lists.amounts import Amounts
from laden.formats.lists.cells import read_count, read_figure, read_whereabouts, value_as_count
from laden.formats.lists.columns import ListTable
from laden.formats.lists.labels import (
    Label,
    is_coin,
    lots,
    read_label,
    split_things,
)
from laden.formats.lists.lines import Cell, Line, Worksheet, text_of
from laden.formats.lists.row import ListRow
from laden.formats.lists.titles import Column
from laden.formats.lists.words import (
    LIMITS,
    MONEY,
    is_total,
    words_of,
)
from laden.rulebook.rules import Rulebook


class RowReader:
    """Reads the tables of one sheet."""

    def __init__(self, sheet: Worksheet, tables: list[ListTable], book: Rulebook) -> None:
        self.sheet, self.book = sheet, book
        numbers = (c for t in tables for role in ("field", "count") for c in _cells(t, role))
        self.amounts = Amounts(numbers, sheet.separator)
        owners = {text_of(cell) for table in tables for cell in _cells(table, "owner")}
        self._owners = words_of(sheet.name).union(*map(words_of, owners))

    def read(self, table: ListTable) -> Iterator[ListRow]:
        figures, coins = table.having("field"), table.having("coin")
        if table.header and table.caption:
            yield ListRow(table.header, table, table.caption, "heading")
        for line in table.lines:
            cells = {role: _cell(line, each) for role, each in table.roles.items()}
            if not table.columns:
                yield from self._text(table, line)
                continue
            row = self._row(table, line, cells, figures)
            if coins and row.kind != "total":
                counts = ((each.title, text_of(_cell(line, each))) for each in coins)
                phrases = [f"{n} {coin}" for coin, n in counts if n[:1].isdigit()]
                yield from self._parts(row, phrases) or [row]
            else:
                yield from self._coins_in(row) or [row]

    def _text(self, table: ListTable, line: Line) -> Iterator[ListRow]:
        text = " ".join(map(text_of, line.cells)).strip()
        if line.form in ("heading", "row"):
            row = self._thing(ListRow(line, table, text, depth=line.depth))
            row.kind = "heading" if line.form == "heading" else "skipped"
            yield row
            return
        for part, depth in split_things(self.book, text):
            row = self._thing(ListRow(line, table, part, depth=line.depth + depth))
            if not row.entry and is_total(part.partition(":")[0], self._owners):
                row.kind = "total"
            yield row

    def _thing(self, row: ListRow) -> ListRow:
        self._name(row, read_label(self.book, row.text.rstrip(":- ") or row.text))
        return row

    def _parts(self, row: ListRow, texts: Iterable[str]) -> list[ListRow]:
        """Things that stand in for a row."""
        return [
            self._thing(
                ListRow(
                    row.line, row.table, text, depth=row.depth, owner=row.owner, place=row.place
                )
            )
            for text in texts
        ]

    def _coins_in(self, row: ListRow) -> list[ListRow]:
        """The coins that a row called "Coins" lists in a note, if they have the weight it gives."""
        if row.entry or row.exported or not row.text or not words_of(row.text) <= MONEY:
            return []
        for cell in _cells(ListTable([row.line], None, row.table.columns), "notes"):
            coins = self._parts(
                row, [text for text, _ in split_things(self.book, text_of(cell)[:200])]
            )
            if all(is_coin(coin.entry) for coin in coins) and all(
                sum(coin.count * (coin.listed(field) or 0) for coin in coins) == figure
                for (field, _), figure in row.stated.items()
            ):
                return coins
        return []

    def _row(
        self, table: ListTable, line: Line, cells: dict[str, Cell], figures: list[Column]
    ) -> ListRow:
        texts = {role: text_of(cell) for role, cell in cells.items() if cell != ""}
        row = ListRow(line, table, texts.get("item", ""))
        if line.indents and "item" in cells:
            row.depth = line.indents.get(table.roles["item"].at, 0)
        beyond = line.cells[len(table.columns) :]
        if self.sheet.separator and any(str(cell)[:1].isdigit() for cell in beyond):
            mark = quote(self.sheet.separator.replace("\t", "tab"))
            problem = (
                f"has more cells than the header. Put quotes around any cell with {mark} in it."
            )
            row.questions.append(Mistake(problem, "ambiguous"))
        if "details" in texts:
            try:
                row.details = as_dict(parse(texts["details"].encode(errors="replace"), "JSON"))
            except LadenError as error:
                row.questions += error.at(quote(texts["details"])).details
        row.exported = "details" in cells and bool({"count", "details"} & texts.keys())
        if row.exported:
            is_own = row.details.keys() & {"own", "item"}
            self._name(row, Label(row.text, None if is_own else self.book.catalogue.get(row.text)))
        elif row.text:
            self._thing(row)
        read_whereabouts(row, texts)
        if "count" in texts:
            read_count(row, cells["count"], self.amounts)
        for each in figures:
            if (cell := _cell(line, each)) != "":
                read_figure(
                    row, each, cell, self.book.item[each.field], self.amounts, texts.get("unit", "")
                )
        value_as_count(row)
        if not (row.entry or "details" in texts):
            self._kind(row)
        elif not row.text:
            row.kind = "owner" if row.owner else "skipped"
        return row

    def _kind(self, row: ListRow) -> None:
        """A row with figures and no name is a total, unless it has a count or another label."""
        labels = [row.text] if row.text else [c for c in row.line.cells if isinstance(c, str)]
        is_labelled = any(normalise(label.rstrip(":")) in LIMITS for label in labels)
        if any(is_total(label, self._owners) for label in labels):
            row.kind, row.notes = "total", []
        elif row.text:
            return
        elif row.counted and row.count:
            has_figures = row.count > 1 or any(row.stated.values())
            row.kind, row.notes = (
                "skipped",
                ["has no item, and is left out."] if has_figures else [],
            )
        elif any(row.stated.values()) and not is_labelled:
            row.kind, row.notes = "total", []
        else:
            row.kind, row.notes = "owner" if row.owner else "skipped", []

    def _name(self, row: ListRow, label: Label) -> None:
        row.entry, row.place = label.entry, label.place or row.place
        row.name = label.name and checked_name(label.name[: limits.NAME_LENGTH])
        row.figures = dict(label.fields)
        count = 1 if label.count is None else label.count
        row.count, row.counted = count, label.count is not None
        if row.entry and label.feet:
            row.count = count * (lots(row.entry, label.feet, feet=True) or 1)
        elif row.entry and count > 1:
            row.count = lots(row.entry, count, feet=False) or count
        # In a table, "x3" is like a Qty. Beside any other count, a figure is for all of them.
        times = count if label.crossed and row.table.columns else 1
        row.lot = exact(Fraction(row.count, times)) if row.count > 1 or times > 1 else 1
        for each, cell in label.figures:
            if each.field in self.book.item:
                read_figure(row, each, cell, self.book.item[each.field], self.amounts)
        if label.figures:
            value_as_count(row)
        if label.gone or row.line.struck:
            row.kind = "skipped"


def _cell(line: Line, each: Column) -> Cell:
    if line.merged and each.at in line.merged and each.role in ("owner", "place", "container"):
        return line.merged[each.at]
    return line.cells[each.at] if each.at < len(line.cells) else ""


def _cells(table: ListTable, role: str) -> Iterator[Cell]:
    return (_cell(line, each) for each in table.having(role) for line in table.lines)
