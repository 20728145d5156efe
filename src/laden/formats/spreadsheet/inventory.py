"""A spreadsheet's rows as the data of a party file, or as entries of a catalogue."""

from __future__ import annotations

import re
from collections.abc import Sequence

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, join_words, quote
from laden.base.names import checked_name, name_index, normalise
from laden.formats.spreadsheet.arranging import give_owners, nest
from laden.formats.spreadsheet.columns import find_header
from laden.formats.spreadsheet.rows import ListRow, RowReader
from laden.formats.spreadsheet.table import Worksheet
from laden.formats.spreadsheet.totals import contradictions
from laden.formats.spreadsheet.words import place_of
from laden.party.entries import EntryReader
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

VALUES = "Laden values"
"""The sheet of an exported workbook that lists no gear."""

_HOARD = re.compile(r"(?<![a-z])(hoard|loot|stash|treasure)s?(?![a-z])", re.IGNORECASE)


def read_inventory(
    tables: Sequence[Worksheet], book: Rulebook, name: str
) -> tuple[Data, list[str]]:
    """With no column of owners, each sheet is one character's, and a lone sheet is `name`'s."""
    mistakes = Mistakes()
    sheets, notes = _sheets(tables, book, mistakes)
    party = _Party(book, mistakes)
    for rows in sheets:
        party.add(
            rows,
            checked_name((rows.table.name if len(sheets) > 1 else name)[:99].strip() or "Gear"),
        )
    mistakes.check()
    return {"characters": party.characters, "stashes": party.stashes}, _notes(sheets, notes)


def read_catalogue(tables: Sequence[Worksheet], book: Rulebook) -> tuple[Data, list[str]]:
    """Each row is an entry. One that the rulebook has keeps the figures that the row leaves out."""
    mistakes = Mistakes()
    sheets, notes = _sheets(tables, book, mistakes)
    reader = EntryReader(book, mistakes)
    entries: dict[str, tuple[str, Data, str]] = {}
    for line in (line for rows in sheets for line in rows.lines if line.name):
        _check(line, reader, used=False)
        name = line.listed or line.name
        figures = {field: to_toml_value(figure) for field, figure in line.figures.items()}
        _, first, where = entries.setdefault(normalise(name), (name, figures, line.where))
        if first != figures:
            mistakes.add(line.where, f"{quote(name)} has other figures in {where}. Rename one.")
    mistakes.check()
    return {name: figures for name, figures, _ in entries.values()}, _notes(sheets, notes)


def _sheets(
    tables: Sequence[Worksheet], book: Rulebook, mistakes: Mistakes
) -> tuple[list[RowReader], list[str]]:
    sheets, notes = [], []
    for table in tables:
        if table.name == VALUES:
            continue
        with mistakes.at(f"sheet {quote(table.name)}" if table.name else ""):
            if header := find_header(table.rows, book):
                sheets.append(RowReader(table, header, book, mistakes))
            elif any(map(any, table.rows)):
                notes.append(f'sheet {quote(table.name)} has no "Item" column, and is left out.')
    mistakes.check()
    if not sheets:
        raise LadenError('has no header. Put a row such as "Item, Qty, Weight" above the list.')
    return sheets, notes


def _notes(sheets: list[RowReader], others: list[str]) -> list[str]:
    return list(dict.fromkeys([*others, *(note for rows in sheets for note in rows.notes)]))


def _entry(line: ListRow) -> Data:
    named = {"item": line.listed} if line.listed else {"name": line.name}
    details = {name: value for name, value in line.details.items() if name not in ("own", "all")}
    return named | line.figures | details | {"count": line.count}


def _is_bare(line: ListRow) -> bool:
    return not (line.listed or line.details or line.figures.keys() - {"price"})


def _near(name: str, book: Rulebook) -> str | None:
    from rapidfuzz import fuzz, process

    names = list(book.catalogue.names)
    found = process.extractOne(name, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=82)
    return found[0] if found else None


def _check(line: ListRow, reader: EntryReader, *, used: bool = True) -> None:
    """Read a row as the party's reader will, so that a mistake can name its row.

    A catalogue's row may lack a required figure until it is `used`.
    """
    book, mistakes = reader.book, reader.mistakes
    if not line.listed and not line.details:
        missing = [
            f.name for f in book.fields.things() if f.spec.required and f.name not in line.figures
        ]
        # Where every field has a default, only a near miss is a mistake.
        near = (missing or _is_bare(line)) and _near(line.name, book)
        if (missing and used) or near:
            hint = f"Did you mean {quote(near)}? If not, fill" if near else "Fill"
            unknown = f"no item {quote(line.name)} in {book.name}."
            mistakes.add(
                line.where, f"{unknown} {hint} in its {join_words(missing or ['figures'], 'and')}."
            )
    else:
        reader.item(_entry(line), "carried", line.where)


class _Party:
    def __init__(self, book: Rulebook, mistakes: Mistakes) -> None:
        self.book, self.mistakes = book, mistakes
        self.reader = EntryReader(book, mistakes)
        self.places = name_index("place", book.places)
        self.characters: dict[str, dict[str, list[Data]]] = {}
        self.stashes: dict[str, list[Data]] = {}
        self._spelt: dict[str, str] = {}

    def add(self, rows: RowReader, usual: str) -> None:
        unowned = not any(line.owner for line in rows.lines)
        give_owners(rows, usual, self._spelt)
        stashes = {line.owner for line in rows.lines if place_of(line.place) == "stash"}
        lines = [line for line in rows.lines if line.count]
        inside = nest(lines, self.places)
        outermost = [*inside[None], *(line for line in rows.lines if not line.name)]
        stashes -= {line.owner for line in outermost if place_of(line.place) != "stash"}
        on_someone = any(place_of(line.place) in ("worn", "held") for line in outermost)
        if unowned and _HOARD.search(usual) and not on_someone:
            stashes |= {usual, *(line.owner for line in rows.lines)}
        for owner in dict.fromkeys(line.owner for line in rows.lines if line.owner) or [usual]:
            if owner in self.stashes or (owner in stashes and owner not in self.characters):
                self.stashes.setdefault(owner, [])
            else:
                self.characters.setdefault(owner, {})
        waiting = set(lines)
        for line in inside[None]:
            with self.mistakes.at(line.where):
                entries = self._entries(line, inside, waiting)
                if line.owner in self.stashes:
                    self.stashes[line.owner] += entries
                else:
                    place = self._place(line, rows.notes)
                    self.characters[line.owner].setdefault(place, []).extend(entries)
        self.mistakes.check()
        for line in (line for line in lines if line in waiting):
            raise LadenError(f"{line.where}: its containers lead back to each other. Empty one.")
        for field, message in contradictions(rows, inside):
            if field == "price":
                rows.notes.append(message)
            else:
                self.mistakes.add("", message)
        if bare := [quote(line.name) for line in lines if _is_bare(line)]:
            names = join_words(list(dict.fromkeys(bare))[:12], "and")
            rows.notes.append(f"not in the catalogue, and given the usual figures: {names}.")

    def _place(self, line: ListRow, notes: list[str]) -> str:
        place = line.place and (self.places.get(line.place) or place_of(line.place))
        if place is None:
            raise LadenError(
                f"{quote(line.place)} is not a place, and {line.owner} has no row of that name to"
                f" be a container. Add that row, or use {join_words(self.book.places)}."
            )
        if line.container and not place:
            place = self.places.get(line.container) or place_of(line.container) or ""
        if line.container and place in ("", "carried") and not self.places.get(line.container):
            notes.append(f"{quote(line.container)} has no row, so what is in it is carried loose.")
        return "dropped" if place == "stash" else place or "carried"

    def _entries(
        self,
        line: ListRow,
        inside: dict[ListRow | None, list[ListRow]],
        waiting: set[ListRow],
        depth: int = 1,
    ) -> list[Data]:
        if depth > limits.NESTING:
            raise LadenError(f"containers are nested over {limits.NESTING} deep. Unpack some.")
        waiting.remove(line)
        _check(line, self.reader)
        stacks = self._evenly(line)
        if line not in inside:
            return stacks
        within = (self._entries(each, inside, waiting, depth + 1) for each in inside[line])
        filled = {"contents": [entry for entries in within for entry in entries]}
        first, *rest = stacks
        if line.details.get("all") and not rest:
            return [first | filled]
        # A sheet's counts are of all that there is, so only one of like containers is filled.
        return [first | filled | {"count": 1}, first | {"count": first["count"] - 1}, *rest]

    def _evenly(self, line: ListRow) -> list[Data]:
        """10 lb for three is two of 3.3333 and one of 3.3334, so that the load stays 10."""
        entry = _entry(line)
        for field in sorted(line.sums.keys() - {"price"}):
            step = self.book.item[field].input_domain.step
            steps, over = divmod(line.figures[field] * line.count // step, line.count)
            if over and step < 1:
                return [
                    entry | {field: steps * step, "count": line.count - over},
                    entry | {field: (steps + 1) * step, "count": over},
                ]
        return [entry]
