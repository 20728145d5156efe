"""One sheet of a list: the steps of reading it, and what they found."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from laden.base.errors import Mistake, first_few, located, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import show
from laden.formats.lists.columns import ListTable, find_tables
from laden.formats.lists.containers import place_things
from laden.formats.lists.lines import ListLine, Worksheet, text_of
from laden.formats.lists.outline import outline
from laden.formats.lists.owners import give_owners, is_stash, mark_owners
from laden.formats.lists.reading import (
    Basis,
    ColumnReading,
    Corrections,
    RowReading,
    TableReading,
    ThingReading,
)
from laden.formats.lists.row import ListRow
from laden.formats.lists.rows import RowReader
from laden.formats.lists.slots import size_by_headings, skip_second_slots
from laden.formats.lists.topics import skip_other_topics
from laden.formats.lists.totals import settle
from laden.formats.lists.words import is_category, place_in
from laden.rulebook.rules import Rulebook

_ROWS_NAMED = 4  # in a note
_TEXT_SHOWN = 40  # letters of each


class ListSheet:
    """Making one gives each row its kind. `arrange` then finds the rest."""

    def __init__(
        self, source: Worksheet, book: Rulebook, said: Corrections, title: str, *, is_alone: bool
    ) -> None:
        self.source, self.book, self.said = source, book, said
        self.prefix = "" if is_alone else f"{source.name}!"  # of its rows' keys
        self.bases: set[Basis] = set()
        with located(self._place()):
            self.tables = list(find_tables(source, book, said.columns))
        reader = RowReader(source, self.tables, book)
        self.rows = [row for table in self.tables for row in reader.read(table)]
        self.corrected_keys = self._correct()
        outline(self.rows, book)
        skip_other_topics(self.rows, title, is_document=source.document)
        skip_second_slots(self.rows, book)
        size_by_headings(self.rows, book)
        if not is_alone and not any(table.header for table in self.tables):
            self._skip_unless_gear()
        self._notes = [
            f"{field} has no unit in {book.name}, so 1 {unit} counts as 1."
            for field, unit in reader.amounts.units.items()
        ]

    def _correct(self) -> set[str]:
        """Give rows the kinds that the user chose. Returns the keys that were this sheet's."""
        # In "Weapons: dagger, club" it is the things that are corrected, and not their label.
        labels = {a for a, b in pairwise(self.rows) if a.line is b.line and a.depth < b.depth}
        rows = sorted((row for row in self.rows if row.entry or row not in labels), key=_number)
        used = set()
        for key, kind in self.said.rows.items():
            span = re.fullmatch(
                rf"{re.escape(self.prefix)}(\d{{1,9}})(?:-(\d{{1,9}}))?", key
            )  # "4-9"
            first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
            start = bisect_left(rows, first, key=_number)
            end = bisect_right(rows, last, key=_number)
            for row in rows[start:end]:
                row.kind, row.corrected = kind if row.name else "skipped", True
                used.add(key)
        return used

    def _skip_unless_gear(self) -> None:
        """A workbook's sheet with no header is a list only if most of its rows are known things."""
        if 2 * sum(bool(row.entry) for row in self.rows) <= len(self.rows):
            for row in self.rows:
                row.kind = row.kind if row.corrected else "skipped"

    @property
    def is_list(self) -> bool:
        """Whether it has things or owners, or at least a header for them."""
        has_header = any(table.header and table.having("item") for table in self.tables)
        has_rows = any(row.is_gear or row.owner for row in self.rows)
        return has_rows or (has_header and not self.source.document)

    def arrange(self, name: str, spelt: dict[str, str]) -> dict[str, bool]:
        """Returns each owner, and whether it is a stash. `spelt` keeps to one spelling of each."""
        said = self.said
        if self.source.document and not said.owner:
            mark_owners(self.rows, name)
        usual = checked_name(said.owner or name)
        self._notes += give_owners(self.rows, usual, is_given=bool(said.owner))
        for row in (row for row in self.rows if row.owner):
            row.owner = spelt.setdefault(normalise(row.owner).rstrip("."), row.owner)
        self.rows += place_things(self.rows, self.book)
        self.bases = settle(self.rows, self.book, said.weights)

        outermost: dict[str, list[ListRow]] = {}
        for row in self.rows:
            if (row.is_gear and not row.parent) or row.kind == "owner":
                outermost.setdefault(row.owner, []).append(row)
        owners = {who: is_stash(who, rows) for who, rows in (outermost or {usual: []}).items()}
        for who in owners:
            if said.stash is not None and (len(owners) == 1 or normalise(who) == normalise(usual)):
                owners[who] = said.stash
        return owners

    def _place(self, line: ListLine | None = None) -> str:
        sheet = self.source.name and f"sheet {quote(self.source.name)}"
        return ", ".join(filter(None, [sheet, f"row {line.number}" if line else ""]))

    def _used_tables(self) -> list[ListTable]:
        return list(dict.fromkeys(row.table for row in self.rows if row.is_gear))

    def questions(self) -> Iterator[Mistake]:
        for table in self._used_tables():
            yield from (each.at(self._place(table.header)) for each in table.questions)
        used = (row for row in self.rows if row.is_gear or (row.kind == "owner" and row.exported))
        for row in used:
            yield from (each.at(self._place(row.line)) for each in row.questions)

    def notes(self) -> Iterator[str]:
        guessed = [row for row in self.rows if row.text and not (row.corrected or row.is_title)]
        doubtful = {
            "passed over": [row for row in guessed if row.kind == "skipped"],
            "taken as headings": [
                row for row in guessed if row.kind == "heading" and _could_be_a_thing(row)
            ],
        }
        own = [*self._notes, *(note for table in self._used_tables() for note in table.notes)]
        for what, rows in doubtful.items():
            if names := [
                f"{quote(row.text[:_TEXT_SHOWN])} (row {row.line.number})" for row in rows
            ]:
                own.append(f"{what}: {first_few(names, _ROWS_NAMED)}.")
        yield from (": ".join(filter(None, [self._place(), note])) for note in own)
        for row in self.rows:
            if row.kind != "skipped" or not row.text:
                yield from (f"{self._place(row.line)}: {note}" for note in row.notes)

    def readings(self) -> Iterator[TableReading]:
        lines: dict[ListTable, dict[int, list[ListRow]]] = {table: {} for table in self.tables}
        for row in (row for row in self.rows if row.line is not row.table.header):
            lines[row.table].setdefault(row.line.number, []).append(row)
        for table, rows in lines.items():
            readings = [_row_reading(f"{self.prefix}{n}", each) for n, each in rows.items()]
            yield TableReading(self.source.name, list(_column_readings(table)), readings)


def _number(row: ListRow) -> int:
    return row.line.number


def _could_be_a_thing(heading: ListRow) -> bool:
    is_marked = heading.line.form in ("heading", "header") or heading.text.endswith(":")
    is_plain = is_marked or place_in(heading.text) or is_category(heading.text)
    return bool(heading.stated) or not is_plain


def _column_readings(table: ListTable) -> Iterator[ColumnReading]:
    titles = Counter(normalise(each.title) for each in table.columns)
    for each in table.columns:
        is_unique = normalise(each.title) and titles[normalise(each.title)] == 1
        key = each.title if is_unique else each.letter
        yield ColumnReading(key, each.title, each.meaning, each.letter)


def _row_reading(key: str, rows: list[ListRow]) -> RowReading:
    """`rows` are those of one line."""
    return RowReading(
        key=key,
        cells=[text_of(cell) for cell in rows[0].line.cells],
        kind=next((row.kind for row in rows if row.is_gear), rows[0].kind),
        things=[_thing_reading(row) for row in rows if row.is_gear and row.count],
        notes=[str(each) for row in rows for each in (*row.notes, *row.questions)],
    )


def _thing_reading(row: ListRow) -> ThingReading:
    return ThingReading(
        name=row.name,
        count=row.count,
        entry=row.entry.name if row.entry else None,
        figures={field: show(figure) for field, figure in row.figures.items()},
        weighed=row.weighed,
        owner=row.owner,
        place="" if row.parent else row.place,
        container=row.parent.name if row.parent else "",
    )
