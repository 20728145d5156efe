"""Telling headings and remarks from things, by how the rows around them are set out."""

from __future__ import annotations

import re
from itertools import groupby, pairwise

from laden.base.names import normalise
from laden.base.numbers import Number
from laden.formats.lists.labels import CONTENTS, is_coin
from laden.formats.lists.row import ListRow
from laden.formats.lists.titles import FIELDS
from laden.formats.lists.words import (
    BLANK,
    GEAR,
    LIMITS,
    MONEY,
    NOT_GEAR,
    NOT_OWNED,
    NOTHING,
    OTHER_TITLES,
    is_category,
    place_in,
    words_of,
)
from laden.rulebook.rules import Rulebook

_DECORATED = re.compile(r".*:|#+ .*|([-=*]).*\1|\[.*\]|`+\w*")


def outline(rows: list[ListRow], book: Rulebook, file_name: str, *, is_document: bool) -> None:
    """Settle each row's kind, and the rows that it stands under."""
    below = {a: b for a, b in pairwise(rows) if b.line.form != "heading" and b.kind != "total"}
    _mark_subtotals(rows, book)
    is_bold_rare = 2 * sum(row.line.strong for row in rows) <= len(rows)
    for row in rows:
        if row.is_open and _is_heading(row, below.get(row), book, is_bold_rare):
            row.kind = "heading"
    _hang(rows, below)
    has_layout = any(row.line.form != "text" for row in rows)
    last_total = last_thing = -1
    for n, row in enumerate(rows):
        if row.is_open and _is_remark(row, book, has_layout, last_total > last_thing):
            row.kind = "skipped"
        last_total = n if row.kind == "total" else last_total
        last_thing = n if row.is_gear else last_thing
    _skip_other_topics(rows, not is_document or _is_all_gear(rows, file_name))


def _mark_subtotals(rows: list[ListRow], book: Rulebook) -> None:
    """A row such as "Camping gear", whose weight is the sum of those below it, is their heading."""
    field = next((name for name in FIELDS.values() if name in book.item and name != "price"), "")

    def weight(row: ListRow) -> Number:
        typed = (figure for (name, _), figure in row.stated.items() if name == field)
        return next(typed, (row.listed(field) or 0) * row.count if is_coin(row.entry) else 0)

    def is_label(row: ListRow) -> bool:
        if row.entry or row.counted:
            return False
        return bool(words_of(row.text) & GEAR or row.text.isupper() or place_in(row.text))

    stops = [n for n, row in enumerate(rows) if row.kind in ("total", "heading") or is_label(row)]
    heads: dict[ListRow, int] = {}  # with how many weights each adds up
    for n, start in enumerate(stops):
        head, stated = rows[start], weight(rows[start])
        if not (head.is_open and head.stated and head.table.columns) or head.place:
            continue
        for end in [*stops[n + 1 : n + 4], len(rows)][:3]:  # a thing may sound like a label too
            run = [row for row in rows[start + 1 : end] if row.is_gear]
            sums = sum(map(weight, run)), sum(weight(row) * row.count for row in run)
            weights = sum(map(bool, map(weight, run)))
            is_near = bool(run) and any(19 * stated <= 20 * each <= 21 * stated for each in sums)
            if (is_near and is_category(head.text)) or (stated in sums and weights > 1):
                heads[head] = weights
    # One sum that fits may be chance, unless it is of several rows and under a plain category.
    if any(n > 1 and (is_category(head.text) or head.text.isupper()) for head, n in heads.items()):
        for head in heads:
            head.kind = "heading"


def _is_heading(row: ListRow, below: ListRow | None, book: Rulebook, is_bold_rare: bool) -> bool:
    line, has_indented = row.line, below is not None and below.depth > row.depth
    in_bold = line.strong and below is not None and (is_bold_rare or not below.line.strong)
    if row.counted:
        return False
    if row.is_bag:  # "Backpack:" heads what is in it, and may have a row of its own elsewhere
        is_marked = in_bold or row.text.endswith(":") or bool(CONTENTS.search(row.text))
        return is_marked and not (has_indented and line.form != "text") and not row.stated
    if row.entry:
        return False
    if row.stated:
        is_above_plain = in_bold and below is not None and not below.line.strong
        return (is_above_plain and line.form == "row") or (has_indented and is_category(row.text))
    is_place = normalise(row.bare) in book.places or place_in(row.bare) not in (None, "carried")
    is_other = normalise(row.bare) in OTHER_TITLES
    if is_category(row.bare) or is_place or is_other or _DECORATED.fullmatch(row.text):
        return line.strong or sum(cell != "" for cell in line.cells) == 1
    if line.form == "bullet":
        return below is not None and has_indented and bool(below.entry or below.counted)
    return in_bold or (below is not None and has_indented and below.entry is not None)


def _hang(rows: list[ListRow], below: dict[ListRow, ListRow]) -> None:
    """A row stands over those indented under it. With none, a heading reaches to the next."""
    stack: list[tuple[float, ListRow]] = []
    for previous, row in zip([*rows[:1], *rows], rows, strict=False):
        heads = row.kind in ("heading", "container") or (row.kind == "owner" and row.corrected)
        level: float = row.depth
        if row.line.form == "heading":
            level -= 10
        elif heads and not (row in below and below[row].depth > row.depth):
            level -= 0.5
        while stack and (stack[-1][0] >= level or _has_ended(stack[-1][1], previous, row)):
            stack.pop()
        row.above = tuple(each for _, each in stack)
        if row.text and row.kind != "total":
            stack.append((level, row))


def _has_ended(over: ListRow, previous: ListRow, row: ListRow) -> bool:
    """A heading in a table or a list ends with that, and what is in a bag ends at a gap."""
    if over.line.form == "heading" or previous is over:
        return False
    if over.line.form != "text" and over.table is not row.table:
        return True
    is_bag = over.is_bag or over.kind == "container"
    return row.line.number > previous.line.number + 1 and row.depth <= over.depth and is_bag


def _is_remark(row: ListRow, book: Rulebook, has_layout: bool, after_total: bool) -> bool:
    over = row.above[-1] if row.above else None
    if over and over.line.struck:
        return True
    if row.entry:
        return False
    label = re.split(r"[:(]", row.bare)[0].strip()
    is_limit = normalise(label) in LIMITS or book.stats.get(label)
    if row.text.lower() in BLANK | NOTHING or (is_limit and (after_total or not row.table.columns)):
        return True
    if row.table.columns:
        return bool(after_total or is_limit) and sum(cell != "" for cell in row.line.cells) == 1
    words = row.name.partition("(")[0].split()
    if row.stated or row.counted:
        return not row.stated and len(words) > 6
    if over and over.kind in ("thing", "skipped") and not over.is_bag:
        return True  # it describes that thing
    is_prose = ": " in row.text or row.text.endswith((".", "!", "?"))
    return len(words) > 9 or "://" in label or (is_prose and has_layout and row.line.form == "text")


def _skip_other_topics(rows: list[ListRow], is_all_gear: bool) -> None:
    """A character's notes may also list spells, or what they hope to buy."""
    is_totalled = False
    kept = (row for row in rows if row.is_gear or row.kind == "total")
    for (table, headings), group in groupby(kept, lambda row: (row.table, row.headings)):
        part = list(group)
        over = (each for each in reversed(headings) if each.line is not table.header)
        topic = next(filter(None, map(_topic, over)), "")
        if topic == "other":
            is_gear = False
        elif table.is_inventory:
            is_gear = True
        elif is_totalled:  # a table with a total is the whole of someone's gear
            is_gear = bool(headings and words_of(headings[-1].text) & MONEY)
        elif topic == "gear" or is_all_gear:
            is_gear = not table.caption or is_category(table.caption) or _known(part) >= 1 / 3
        else:
            is_gear = _known(part) > 1 / 2
        for row in part:
            row.kind = "skipped" if row.is_open and not is_gear else row.kind
        is_totalled |= is_gear and bool(table.columns) and part[-1].kind == "total"


def _is_all_gear(rows: list[ListRow], file_name: str) -> bool:
    """Whether a note is about gear throughout, and not just under some of its headings."""
    headings = [row for row in rows if row.kind == "heading"]
    if not headings or _topic(headings[0]) == "gear":
        return True
    if any(_topic(row) == "gear" for row in headings):
        return False
    return bool(words_of(file_name) & GEAR) or _known([r for r in rows if r.is_gear]) >= 1 / 4


def _known(rows: list[ListRow]) -> float:
    """The share of rows that are sure to be things."""
    return sum(bool(row.entry or row.stated) for row in rows) / max(len(rows), 1)


def _topic(heading: ListRow) -> str:
    words = words_of(heading.text)
    if words & NOT_OWNED or (words & NOT_GEAR and not words & GEAR):
        return "other"
    is_gear = words & (GEAR - {"other"}) or (heading.entry and heading.is_bag)
    return "gear" if is_gear or place_in(heading.text) else ""
