"""Finding the tables in a sheet, and what each of their columns means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError, Mistake, join_words, quote
from laden.base.names import normalise
from laden.formats.lists.lines import Line, Worksheet, text_of
from laden.formats.lists.titles import FIELDS, NUMERIC, Column, column, familiarity, roles
from laden.formats.lists.words import LIMITS, is_total
from laden.rulebook.rules import Rulebook

HEADER_ROWS = 100  # how far down the header may be
COLUMNS = 200


class ListTable(Struct, dict=True, eq=False):
    """Some lines, and the header above them. Lines of text have no columns."""

    lines: list[Line]
    header: Line | None = None
    columns: list[Column] = []
    caption: str = ""  # a title such as "Weapons" over the names
    notes: list[str] = []
    questions: list[Mistake] = []

    @cached_property
    def roles(self) -> dict[str, Column]:
        return {each.role: each for each in self.columns}

    @property
    def is_inventory(self) -> bool:
        """Whether its titles leave no doubt that it lists gear."""
        titled = (each for each in self.columns if not each.weak or each.field)
        return any(c.role in ("item", "count", "coin") or c.field in FIELDS for c in titled)

    def having(self, role: str) -> list[Column]:
        return [each for each in self.columns if each.role == role]


def find_tables(sheet: Worksheet, book: Rulebook, given: Mapping[str, str]) -> Iterator[ListTable]:
    """`given` are the roles that the user gave to columns."""
    for are_rows, group in groupby(sheet.lines, lambda line: line.form in ("row", "header")):
        lines = list(group)
        if not are_rows:
            yield ListTable(lines)
            continue
        starts = _headers(lines, book, given)
        if not starts:
            yield _table(None, lines, book, given)
        elif starts[0]:
            yield ListTable(lines[: starts[0]])  # a title
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
            for header, *body in _side_by_side(lines[start:end], book):
                yield _table(header, body, book, given)


def _side_by_side(lines: list[Line], book: Rulebook) -> Iterator[list[Line]]:
    """Where the first title comes again beyond a column of names, another table starts."""
    titles = [normalise(text_of(cell)) for cell in lines[0].cells[:COLUMNS]]
    starts = [
        at for at, title in enumerate(titles) if title and title == next(filter(None, titles))
    ]
    spans = list(pairwise([*starts, COLUMNS]))
    if not 1 < len(spans) <= 10 or not all(
        familiarity(lines[0].cells[a:b], book) > 2 for a, b in spans
    ):
        yield lines
        return
    for start, end in spans:
        parts = (
            replace(line, cells=[""] * start + line.cells[start:end], depth=0) for line in lines
        )
        yield [line for line in parts if any(cell != "" for cell in line.cells)]


def _headers(lines: list[Line], book: Rulebook, given: Mapping[str, str]) -> list[int]:
    """The first is the likeliest near the top. A later one has figures' titles where others do."""
    named = {normalise(title) for title in given if len(title) > 2}  # shorter ones are letters

    def score(line: Line) -> int:
        if line.form == "header" or named & {normalise(text_of(cell)) for cell in line.cells}:
            return 5
        has_names = any(column(text_of(cell), book).role == "item" for cell in line.cells)
        found = min(familiarity(line.cells, book), 3)
        return found + 1 if has_names and found == 3 else found

    scores = [score(line) for line in lines[:HEADER_ROWS]]
    if not max(scores):
        return []
    first = next((n for n, found in enumerate(scores) if found > 3), scores.index(max(scores)))
    if 3 in scores[:first] and any(map(_has_number, lines[scores.index(3) + 1 : first])):
        first = scores.index(3)
    return [first] + [
        n
        for n, line in enumerate(lines[first + 1 :], first + 1)
        if line.form == "header"
        or line.cells == lines[first].cells
        or (not _has_number(line) and _is_later_header(line, lines[n - 1], book))
    ]


def _has_number(line: Line) -> bool:
    return any(not isinstance(cell, str) or NUMERIC.match(cell) for cell in line.cells)


def _is_later_header(line: Line, above: Line, book: Rulebook) -> bool:
    found = [column(str(cell), book) for cell in line.cells if cell]
    figures = [each for each in found[1:] if each.role == "count" or each.field in FIELDS]
    sure = line.number > above.number + 1 or any(not each.weak for each in figures)
    return bool(figures) and sure and not is_total(found[0].title, set())


def _table(
    header: Line | None, lines: list[Line], book: Rulebook, given: Mapping[str, str]
) -> ListTable:
    if header:
        titles = [text_of(cell) for cell in header.cells]
    else:
        titles = [""] * max(len(line.cells) for line in lines)
    if any(titles[COLUMNS:]) or (not header and len(titles) > COLUMNS):
        raise LadenError(f"has over {COLUMNS} columns. Remove some.", code="limit")
    columns = [replace(column(title, book), at=at) for at, title in enumerate(titles[:COLUMNS])]
    table = ListTable(lines, header, columns)
    said = {normalise(key): role for key, role in given.items()}
    chosen = {
        each.at: _corrected(each, role, book)
        for each in columns
        if (role := said.get(normalise(each.title) or "?") or said.get(each.letter.lower()))
    }
    table.columns = [chosen.get(each.at, each) for each in columns]
    _find_names(table, book, set(chosen))
    _drop_rivals(table, book, set(chosen))
    return table


def _corrected(old: Column, role: str, book: Rulebook) -> Column:
    new = Column(role, "coin") if role == "coin" else column(role, book)
    if not new.role or (new.field and not book.fields.get(new.field)):
        raise LadenError(
            f"a column can't be {quote(role)}. Use {join_words(roles(book))}.",
            code="unknown",
            thing=role,
        )
    unit = new.unit or (old.unit if old.field == new.field else "")
    return replace(new, title=old.title, at=old.at, unit=unit, weak=False)


def _find_names(table: ListTable, book: Rulebook, chosen: set[int]) -> None:
    """Where no title says "Item", the columns are coins, or the names are the first text."""
    if table.having("item"):
        return
    free = [each for each in table.columns if each.at not in chosen]
    coins = [c for c in free if (e := book.catalogue.get(c.title)) and e.field_values.get("coin")]
    if len(coins) > 1:
        for each in coins:
            table.columns[each.at] = Column(each.title, "coin", at=each.at)
        return
    for each in free:
        cells = [c for line in table.lines[:HEADER_ROWS] for c in line.cells[each.at :][:1] if c]
        numbers = sum(bool(re.fullmatch(r"\W?[\d.,/ ]+\w{0,6}\.?", text_of(c))) for c in cells)
        if each.field in FIELDS or normalise(each.title) in LIMITS:
            return  # names come before figures, so this is a table of something else
        if each.role in ("count", "owner", "place") or not cells:
            continue
        if 2 * numbers <= len(cells):
            if not table.having("item"):
                table.columns[each.at] = Column(each.title, "item", weak=True, at=each.at)
                table.caption = each.title
            elif table.header is None:
                table.notes.append(f"column {each.letter} has no title, and is passed over.")
        elif table.header is None:
            _untitled_figures(table, each, text_of(cells[0]), book)


def _untitled_figures(table: ListTable, each: Column, example: str, book: Rulebook) -> None:
    unit = column(re.sub(r"[\d.,/]", "", example), book)
    if unit.field:
        table.columns[each.at] = Column("", "field", unit.field, at=each.at)
    else:
        message = f"has no header, so column {each.letter} could be counts, weights or prices."
        hint = 'Put a row such as "Item, Qty, Weight" above the list.'
        table.questions.append(
            Mistake(f"{message} {hint}", "ambiguous", each.letter, (), "columns")
        )


def _drop_rivals(table: ListTable, book: Rulebook, chosen: set[int]) -> None:
    """Leave one column to each role: the user's, or else the one with the plainest title."""
    kept: dict[tuple[str, bool], Column] = {}
    unread = [each for each in table.columns if each.title and not each.role]
    ranked = sorted(
        (each for each in table.columns if each.role not in ("", "notes", "coin")),
        key=lambda c: (c.at not in chosen, c.weak, normalise(c.title) != "name", not c.basis),
    )
    for each in ranked:
        if each.field and not book.fields.get(each.field):
            unread.append(each)
            continue
        first = kept.setdefault((each.field or each.role, each.basis == "total"), each)
        if first is each or first.at in chosen:
            continue
        if first.basis == "each" and not each.basis and (each.field, True) not in kept:
            kept[each.field, True] = replace(each, basis="total")  # "Weight" beside "Unit weight"
        elif first.unit and each.unit and first.unit != each.unit:  # the same, converted
            if book.item[each.field].spec.unit == each.unit.removesuffix("s"):
                kept[each.field, each.basis == "total"] = each
        elif not each.weak or normalise(each.title) in (normalise(first.title), "name"):
            table.questions.append(_rivalry(first, each))
        elif each.field:
            unread.append(each)
    figures = [each for each in kept.values() if each.field]
    for each in unread[:]:  # a bare "Total" beside one column of figures
        if normalise(each.title) in ("total", "subtotal") and len(figures) == 1:
            total = replace(figures[0], title=each.title, at=each.at, basis="total")
            if kept.setdefault((total.field, True), total) is total:
                unread.remove(each)
    if (counts := kept.get(("count", False))) and _is_numbering(counts, table) and 0 not in chosen:
        del kept["count", False]
        table.notes.append(
            f"{quote(counts.title)} runs 1, 2, 3, so it is taken to number the rows."
        )
    if unread:
        titles = join_words((quote(each.title) for each in unread[:12]), "and")
        table.notes.append(f"columns that {book.name} has no use for: {titles}.")
    used = {each.at: each for each in [*kept.values(), *table.having("coin")]}
    table.columns = [used.get(c.at, Column(c.title, "notes", at=c.at)) for c in table.columns]


def _rivalry(first: Column, other: Column) -> Mistake:
    if other.weak and not first.weak:
        message = (
            f"beside {quote(first.title)}, the column {quote(other.title)} could be whose a thing"
            ' is, or what it is called. Rename it to "Owner" or "Notes".'
        )
    else:
        message = (
            f"the columns {quote(first.title)} and {quote(other.title)} mean the same. Rename one,"
            " or give each list a sheet of its own."
        )
    return Mistake(message, "ambiguous", other.letter, (), "columns")


def _is_numbering(counts: Column, table: ListTable) -> bool:
    if counts.at or normalise(counts.title).rstrip(".") not in ("#", "no", "nr"):
        return False
    cells = [
        cell for line in table.lines if (cell := text_of(line.cells[0]).rstrip(".")).isdecimal()
    ]
    return len(cells) > 2 and cells == [str(n + 1) for n in range(len(cells))]
