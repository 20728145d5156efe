"""A list's rows as the data of a party file or entries of a catalogue, and as a reading."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistake, located, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import show
from laden.formats.lists.columns import ListTable, find_tables
from laden.formats.lists.containers import place_things
from laden.formats.lists.entries import first_few, is_weighed, party_data, unknown_things
from laden.formats.lists.lines import ROWS, Line, Worksheet, text_of
from laden.formats.lists.outline import outline
from laden.formats.lists.owners import give_owners, is_stash, mark_owners
from laden.formats.lists.reading import (
    Basis,
    ColumnReading,
    Corrections,
    Reading,
    RowReading,
    TableReading,
    ThingReading,
)
from laden.formats.lists.row import ListRow
from laden.formats.lists.rows import RowReader
from laden.formats.lists.titles import FIELDS, roles
from laden.formats.lists.totals import settle
from laden.formats.matching import find_entry
from laden.formats.sources import Parsed
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

VALUES = "Laden values"
"""The sheet of an exported workbook that lists no gear."""


class _Sheet(Struct, eq=False):
    name: str
    prefix: str  # of its rows' keys
    tables: list[ListTable]
    rows: list[ListRow]
    notes: list[str]
    is_document: bool

    def place(self, line: Line | None = None) -> str:
        parts = [self.name and f"sheet {quote(self.name)}", f"row {line.number}" if line else ""]
        return ", ".join(filter(None, parts))


class GearList:
    """One file, read under a game's rules and the user's corrections."""

    def __init__(
        self, file: str, sheets: Sequence[Worksheet], book: Rulebook, corrections: Corrections
    ) -> None:
        self.file, self.book, self.corrections = file, book, corrections
        self.owners: dict[str, bool] = {}  # each owner, and whether it is a stash
        self.bases: set[Basis] = set()
        self._used_keys: set[str] = set()
        sheets = [sheet for sheet in sheets if sheet.name != VALUES and sheet.lines]
        if sum(len(sheet.lines) for sheet in sheets) > ROWS:
            raise LadenError(f"has over {ROWS:,} rows. Split it up.", code="limit")
        self.sheets = [self._sheet(sheet, several=len(sheets) > 1) for sheet in sheets]
        self._check_corrections()

    def _sheet(self, sheet: Worksheet, *, several: bool) -> _Sheet:
        prefix = f"{sheet.name}!" if several else ""
        with located(f"sheet {quote(sheet.name)}" if sheet.name else ""):
            tables = list(find_tables(sheet, self.book, self.corrections.columns))
        reader, rows = RowReader(sheet, tables, self.book), list[ListRow]()
        for table in tables:
            if table.header and table.caption:
                rows.append(ListRow(table.header, table, table.caption, "heading"))
            rows += reader.read(table)
        in_order = sorted(rows, key=_number)
        for key, kind in self.corrections.rows.items():
            if span := re.fullmatch(rf"{re.escape(prefix)}(\d{{1,9}})(?:-(\d{{1,9}}))?", key):
                first = bisect_left(in_order, int(span[1]), key=_number)
                last = bisect_right(in_order, int(span[2] or span[1]), key=_number)
                for row in in_order[first:last]:
                    row.kind, row.corrected = kind if row.name else "skipped", True
                    self._used_keys.add(key)
        outline(rows, self.book, PurePath(self.file).stem, is_document=sheet.document)
        is_other = several and not any(table.header for table in tables)
        if is_other and 2 * sum(bool(row.entry) for row in rows) <= len(rows):
            for row in rows:
                row.kind = row.kind if row.corrected else "skipped"
        notes = [
            f"{field} has no unit in {self.book.name}, so 1 {unit} counts as 1."
            for field, unit in reader.amounts.units.items()
        ]
        return _Sheet(sheet.name, prefix, tables, rows, notes, sheet.document)

    def _check_corrections(self) -> None:
        for key in self.corrections.rows.keys() - self._used_keys:
            example = f"{self.sheets[0].prefix}4" if self.sheets else "4"
            raise LadenError(
                f"has no row {quote(key)} to correct. Name one as {quote(example)}.",
                code="unknown",
                thing=key,
            )
        columns = [c for sheet in self.sheets for table in sheet.tables for c in table.columns]
        titles = {normalise(name) for each in columns for name in (each.title, each.letter)}
        for key in (key for key in self.corrections.columns if normalise(key) not in titles):
            raise LadenError(
                f"has no column {quote(key)} to correct. Give its title or its letter.",
                code="unknown",
                thing=key,
            )

    def party(self, on_reading: Callable[[Reading], None] | None = None) -> Parsed:
        """With no owners, each sheet is one character's, and a lone sheet is named for the file."""
        filled = [s for s in self.sheets if any(row.is_gear or row.owner for row in s.rows)]
        headed = [
            s for s in self.sheets if any(t.is_inventory for t in s.tables) and not s.is_document
        ]
        sheets = [sheet for sheet in self.sheets if sheet in filled or sheet in headed]
        spelt: dict[str, str] = {}
        for sheet in sheets:
            name = sheet.name if len(sheets) > 1 else PurePath(self.file).stem
            self._arrange(sheet, checked_name(name[:99].strip() or "Gear"), spelt)
        rows = [row for sheet in sheets for row in sheet.rows]
        data = party_data(self.book, rows, self.owners)
        questions = self._questions(is_empty=not sheets)
        if on_reading:
            on_reading(self._reading(questions))
        if questions:
            raise LadenError(*questions)
        return data, [*self._notes(), *unknown_things(self.book, rows)]

    def catalogue(self) -> Parsed:
        """Each row is an entry. One that the rulebook has keeps the figures that a row omits."""
        entries: dict[str, tuple[str, Data]] = {}
        for row in (row for sheet in self.sheets for row in sheet.rows if row.is_gear):
            row.notes += [f"{each} That is left out." for each in row.questions]
            row.questions, row.count = [], row.count or 1
            if not (row.entry and find_entry(self.book, row.text) is row.entry):
                row.name, row.entry, row.lot = checked_name(row.text[: limits.NAME_LENGTH]), None, 1
            self._settle([row])
            figures = {field: to_toml_value(figure) for field, figure in row.figures.items()}
            if entries.setdefault(normalise(row.name), (row.name, figures))[1] != figures:
                row.notes.append(f"{quote(row.name)} has other figures above, which are kept.")
        if questions := self._questions(
            is_empty=not entries and not any(s.tables[-1].header for s in self.sheets)
        ):
            raise LadenError(*questions)
        return dict(entries.values()), self._notes()

    def _arrange(self, sheet: _Sheet, name: str, spelt: dict[str, str]) -> None:
        said = self.corrections
        if sheet.is_document and not said.owner:
            mark_owners(sheet.rows, name)
        usual = checked_name(said.owner or name)
        sheet.notes += give_owners(sheet.rows, usual, is_given=bool(said.owner))
        for row in (row for row in sheet.rows if row.owner):
            row.owner = spelt.setdefault(normalise(row.owner).rstrip("."), row.owner)
        sheet.rows += place_things(sheet.rows, self.book)
        self._settle(sheet.rows)

        outermost: dict[str, list[ListRow]] = {}
        for row in sheet.rows:
            if (row.is_gear and not row.parent) or row.kind == "owner":
                outermost.setdefault(row.owner, []).append(row)
        for owner, rows in (outermost or {usual: []}).items():
            is_meant = normalise(owner) == normalise(usual) or len(outermost) == 1
            said_stash = said.stash if is_meant else None
            self.owners.setdefault(
                owner, is_stash(owner, rows) if said_stash is None else said_stash
            )

    def _settle(self, rows: list[ListRow]) -> None:
        for field in sorted({field for row in rows for field, _ in row.stated}):
            is_weight = field in FIELDS and field != "price"
            said = self.corrections.weights if is_weight else None
            found = settle(rows, self.book.item[field], said)
            self.bases |= found if is_weight else set()

    def _questions(self, *, is_empty: bool) -> list[Mistake]:
        found = []
        for sheet in self.sheets:
            used = {id(row.table) for row in sheet.rows if row.is_gear}
            for table in (table for table in sheet.tables if id(table) in used):
                found += [each.at(sheet.place(table.header)) for each in table.questions]
            for row in (row for row in sheet.rows if row.is_gear):
                found += [each.at(sheet.place(row.line)) for each in row.questions]
        if is_empty:
            hint = 'Put a thing on each line, or a row such as "Item, Qty, Weight" above a table.'
            found.append(Mistake(f"has no list of gear that Laden can find. {hint}", "missing"))
        return found[: limits.MISTAKES]

    def _notes(self) -> list[str]:
        notes = []
        for sheet in self.sheets:
            used = {id(row.table) for row in sheet.rows if row.is_gear}
            own = [note for table in sheet.tables if id(table) in used for note in table.notes]
            skipped = [row for row in sheet.rows if row.kind == "skipped" and not row.corrected]
            if skipped := [row for row in skipped if row.text and not _is_title(row)]:
                names = [f"{quote(row.text[:40])} (row {row.line.number})" for row in skipped]
                own.append(f"passed over: {first_few(names, 4)}.")
            notes += [": ".join(filter(None, [sheet.place(), note])) for note in sheet.notes + own]
            for row in (
                row for row in sheet.rows if row.notes and not (row.text and row.kind == "skipped")
            ):
                notes += [f"{sheet.place(row.line)}: {note}" for note in row.notes]
        return list(dict.fromkeys(notes))

    def _reading(self, questions: list[Mistake]) -> Reading:
        return Reading(
            file=self.file,
            tables=[table for sheet in self.sheets for table in _tables(self.book, sheet)],
            roles=roles(self.book),
            characters=[owner for owner, stash in self.owners.items() if not stash],
            stashes=[owner for owner, stash in self.owners.items() if stash],
            weights=sorted(self.bases),
            questions=questions,
        )


def _number(row: ListRow) -> int:
    return row.line.number


def _is_title(row: ListRow) -> bool:
    return row.line.form == "row" and not row.table.columns


def _tables(book: Rulebook, sheet: _Sheet) -> Iterator[TableReading]:
    lines: dict[int, dict[int, list[ListRow]]] = {id(table): {} for table in sheet.tables}
    for row in sheet.rows:
        lines[id(row.table)].setdefault(row.line.number, []).append(row)
    for table in sheet.tables:
        titles = Counter(normalise(each.title) for each in table.columns)
        columns = [
            ColumnReading(
                c.title if normalise(c.title) and titles[normalise(c.title)] == 1 else c.letter,
                c.title,
                c.meaning,
            )
            for c in table.columns
        ]
        rows = [
            RowReading(
                key=f"{sheet.prefix}{number}",
                cells=[text_of(cell) for cell in rows[0].line.cells],
                kind=next((row.kind for row in rows if row.is_gear), rows[0].kind),
                things=[_thing(book, row) for row in rows if row.is_gear and row.count],
                notes=[
                    *(n for row in rows for n in row.notes),
                    *(str(q) for row in rows for q in row.questions),
                ],
            )
            for number, rows in lines[id(table)].items()
            if rows[0].line is not table.header
        ]
        yield TableReading(sheet.name, columns, rows)


def _thing(book: Rulebook, row: ListRow) -> ThingReading:
    return ThingReading(
        name=row.name,
        count=row.count,
        entry=row.entry.name if row.entry else None,
        figures={field: show(figure) for field, figure in row.figures.items()},
        weighed=is_weighed(book, row),
        owner=row.owner,
        place="" if row.parent else row.place,
        container=row.parent.name if row.parent else "",
    )
