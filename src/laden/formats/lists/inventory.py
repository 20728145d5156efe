"""A whole list, as the data of a party file or as entries of a catalogue."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import PurePath

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistake, quote
from laden.base.names import normalise
from laden.formats.lists.entries import party_data, unknown_things
from laden.formats.lists.lines import ROWS, Worksheet
from laden.formats.lists.reading import Corrections, Reading
from laden.formats.lists.row import as_name
from laden.formats.lists.sheet import ListSheet
from laden.formats.lists.titles import roles
from laden.formats.lists.totals import settle
from laden.formats.matching import find_entry
from laden.formats.sources import Parsed
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

VALUES = "Laden values"
"""The sheet of an exported workbook that lists no gear."""

_LONGEST_OWNER = 99  # letters of a file's name
_NO_LIST = Mistake(
    "has no list of gear that Laden can find. Put a thing on each line, or a row such as"
    ' "Item, Qty, Weight" above a table.',
    code="missing",
)


def read_inventory(
    file: str,
    worksheets: Sequence[Worksheet],
    book: Rulebook,
    said: Corrections,
    on_reading: Callable[[Reading], None] | None = None,
) -> Parsed:
    """With no owners, each sheet is one character's, and a lone sheet is named for the file."""
    sheets = _sheets(file, worksheets, book, said)
    lists = [sheet for sheet in sheets if sheet.is_list]
    owners: dict[str, bool] = {}
    spelt: dict[str, str] = {}
    for sheet in lists:
        name = sheet.source.name if len(lists) > 1 else PurePath(file).stem
        for owner, is_stash in sheet.arrange(
            name[:_LONGEST_OWNER].strip() or "Gear", spelt
        ).items():
            owners.setdefault(owner, is_stash)
    rows = [row for sheet in lists for row in sheet.rows]
    data = party_data(book, rows, owners)
    _report(file, sheets, book, owners, on_reading)
    return data, [*_notes(sheets), *unknown_things(book, rows)]


def read_catalogue(
    file: str,
    worksheets: Sequence[Worksheet],
    book: Rulebook,
    said: Corrections,
    on_reading: Callable[[Reading], None] | None = None,
) -> Parsed:
    """Each row is an entry. One that the rulebook has keeps the figures that the row leaves out."""
    sheets = _sheets(file, worksheets, book, said)
    entries: dict[str, tuple[str, Data]] = {}
    for row in (row for sheet in sheets for row in sheet.rows if row.is_gear):
        row.notes += [f"{each} That is left out." for each in row.questions]
        row.questions, row.count = [], row.count or 1
        # In a table, a name that isn't just an entry's is taken as it is written.
        if row.table.columns and not (row.entry and find_entry(book, row.text) is row.entry):
            row.name, row.entry, row.lot = as_name(row.text), None, 1
        settle([row], book, said.weights)
        figures = {field: to_toml_value(figure) for field, figure in row.figures.items()}
        if entries.setdefault(normalise(row.name), (row.name, figures))[1] != figures:
            row.notes.append(f"{quote(row.name)} has other figures above, which are kept.")
    _report(file, sheets, book, {}, on_reading)
    return dict(entries.values()), _notes(sheets)


def _sheets(
    file: str, worksheets: Sequence[Worksheet], book: Rulebook, said: Corrections
) -> list[ListSheet]:
    filled = [each for each in worksheets if each.name != VALUES and each.lines]
    if sum(len(each.lines) for each in filled) > ROWS:
        raise LadenError(f"has over {ROWS:,} rows. Split it up.", code="limit")
    title, is_alone = PurePath(file).stem, len(filled) == 1
    sheets = [ListSheet(each, book, said, title, is_alone=is_alone) for each in filled]

    for key in said.rows.keys() - {key for sheet in sheets for key in sheet.corrected_keys}:
        example = quote(f"{sheets[0].prefix}4" if sheets else "4")
        problem = f"has no row {quote(key)} to correct. Name one as {example}."
        raise LadenError(problem, code="unknown", thing=key)
    columns = [each for sheet in sheets for table in sheet.tables for each in table.columns]
    names = {normalise(name) for each in columns for name in (each.title, each.letter)}
    for key in (key for key in said.columns if normalise(key) not in names):
        problem = f"has no column {quote(key)} to correct. Give its title or its letter."
        raise LadenError(problem, code="unknown", thing=key)
    return sheets


def _report(
    file: str,
    sheets: list[ListSheet],
    book: Rulebook,
    owners: dict[str, bool],
    on_reading: Callable[[Reading], None] | None,
) -> None:
    """Show the reading, and then raise its questions."""
    lists = [sheet for sheet in sheets if sheet.is_list]
    questions = [each for sheet in lists for each in sheet.questions()] if lists else [_NO_LIST]
    del questions[limits.MISTAKES :]
    if on_reading:
        reading = Reading(
            file=file,
            tables=[table for sheet in sheets for table in sheet.readings()],
            roles=roles(book),
            characters=[owner for owner, is_stash in owners.items() if not is_stash],
            stashes=[owner for owner, is_stash in owners.items() if is_stash],
            weights=sorted({basis for sheet in sheets for basis in sheet.bases}),
            questions=questions,
        )
        on_reading(reading)
    if questions:
        raise LadenError(*questions)


def _notes(sheets: list[ListSheet]) -> list[str]:
    return list(dict.fromkeys(note for sheet in sheets for note in sheet.notes()))
