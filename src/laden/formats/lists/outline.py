"""Telling headings and remarks from things, by how the rows around them are set out."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import pairwise

from laden.base.names import normalise
from laden.base.numbers import Number
from laden.formats.lists.labels import CONTENTS, is_coin
from laden.formats.lists.row import ListRow
from laden.formats.lists.titles import LOAD_FIELDS
from laden.formats.lists.totals import gap
from laden.formats.lists.words import (
    EMPTY,
    GEAR,
    LIMITS,
    OTHER_TITLES,
    is_category,
    place_in,
    words_of,
)
from laden.rulebook.rules import Rulebook

_LONGEST_NAME = 9  # words
_SUBTOTAL_SLACK = Fraction(1, 20)  # the share by which a subtotal may be off
_FALSE_LABELS = 2  # things in one section that sound like headings, as "Smith's tools" does

_DECORATED = re.compile(r".*:|#+ .*|([-=*]).*\1|\[.*\]|`+\w*")  # "Camp:", "== Camp ==", "[Camp]"
_SOMEONES = re.compile(  # "Kem's stuff", but not "Smith's tools" or "Climber's gear"
    r"(?i).{1,60}['\u2019]s? (stuff|things|inventory|belongings|possessions)"
)
_TITLE = re.compile(r"(?i).{1,60}['\u2019]s? (gear|equipment|items|loot)")  # on the first line
_SCORE = re.compile(  # "STR 15", "Gear slots: 12/15", but not "Level 2 keycard"
    r"(?i)(str|dex|con|int|wis|cha|wil|hp|ac|xp|level|(\w+ )?slots( used)?):? ?[-+]?\d[\d,/]*"
    r"($|\W{0,2} (\w+:? [-+]?)?\d| \()"
)
_WHO = re.compile(  # "Kem - Level 5 Ranger", "Morgan, Fighter 1"
    r"(?i)(.{1,60}[,\u2013\u2014-] )?((level|lvl) \d+ )?"
    r"(barbarian|bard|cleric|druid|fighter|magic-user|monk|paladin|priest|ranger|rogue|sorcerer"
    r"|thief|warlock|wizard)(?(2)| \d+)"
)


def outline(rows: list[ListRow], book: Rulebook) -> None:
    """Mark the headings, find the rows that each row stands under, and skip the remarks."""
    below = {a: b for a, b in pairwise(rows) if b.line.form != "heading" and b.kind != "total"}
    _mark_subtotals(rows, book)
    _mark_headings(rows, below, book)
    _hang(rows, below)
    _skip_remarks(rows, book)


# Headings


def _mark_headings(rows: list[ListRow], below: dict[ListRow, ListRow], book: Rulebook) -> None:
    is_bold_rare = 2 * sum(row.line.strong for row in rows) <= len(rows)
    for row in rows:
        if row.is_open and not row.counted:
            after = below.get(row)
            in_bold = row.line.strong and bool(after and (is_bold_rare or not after.line.strong))
            is_title = row is rows[0] and _is_title(row)
            if is_title or _is_heading(row, after, book, in_bold=in_bold):
                row.kind = "heading"


def _is_title(first: ListRow) -> bool:
    return first.line.form == "text" and not first.entry and bool(_TITLE.fullmatch(first.bare))


def _is_heading(row: ListRow, below: ListRow | None, book: Rulebook, *, in_bold: bool) -> bool:
    """The first case that applies decides."""
    indented = below if _is_indented(below, row) else None
    if row.is_bag:  # "Backpack:" or "In the backpack", which may have a row of its own elsewhere
        is_marked = in_bold or row.text.endswith(":") or bool(CONTENTS.search(row.text))
        holds_them_itself = indented and row.line.form != "text"
        return is_marked and not (holds_them_itself or row.stated)
    if row.entry:  # "**Dagger**"
        return False
    if row.stated:  # "**Camping** | 12" over plain rows, or "Weapons, 12" over indented ones
        is_over_plain = in_bold and row.line.form == "row" and below and not below.line.strong
        return bool(is_over_plain or (indented and is_category(row.text)))
    if _sounds_like_a_heading(row, book):  # but not "Tools, , from the smith"
        return row.line.strong or row.has_one_cell
    if indented and (indented.entry or indented.counted):  # "Camping", over "  Torch"
        return True
    return in_bold and row.line.form != "bullet"  # "**Camping**"


def _sounds_like_a_heading(row: ListRow, book: Rulebook) -> bool:
    return (
        is_category(row.bare)  # "Weapons"
        or normalise(row.bare) in (*book.places, "freetocarry")  # "Worn"
        or place_in(row.bare) not in (None, "carried")  # "At home"
        or normalise(row.bare) in OTHER_TITLES  # "Spells"
        or bool(_DECORATED.fullmatch(row.text) or _SOMEONES.fullmatch(row.bare))
    )


def _is_indented(row: ListRow | None, over: ListRow) -> bool:
    return row is not None and row.depth > over.depth


# Headings with a subtotal, and nothing else to set them off


def _mark_subtotals(rows: list[ListRow], book: Rulebook) -> None:
    """A row such as "Camping gear", whose weight is the sum of those below it, is their heading."""
    field = next((name for name in LOAD_FIELDS if name in book.item), "")
    stops = [n for n, row in enumerate(rows) if row.kind in ("total", "heading") or _is_label(row)]
    heads: list[ListRow] = []
    is_proven = False  # one sum that fits may be chance
    for n, start in enumerate(stops):
        head = rows[start]
        if not (head.is_open and head.stated and head.table.columns) or head.place:
            continue
        ends = stops[n + 1 : n + 2 + _FALSE_LABELS]
        for end in ends if len(ends) > _FALSE_LABELS else [*ends, len(rows)]:
            section = [row for row in rows[start + 1 : end] if row.is_gear]
            if _adds_up(head, section, field):
                heads.append(head)
                is_proven |= is_category(head.text) and _has_several_weights(section, field)
    if is_proven:
        for head in heads:
            head.kind = "heading"


def _is_label(row: ListRow) -> bool:
    """True of "Camping gear" and "Worn"."""
    if row.entry or row.counted:
        return False
    return bool(words_of(row.text) & GEAR or place_in(row.text))


def _adds_up(head: ListRow, section: list[ListRow], field: str) -> bool:
    """A plain category's sum need only be near. Any other must be exact, and of several rows."""
    stated = _weight(head, field)
    as_written = sum(_weight(row, field) for row in section)
    as_counted = sum(_weight(row, field) * row.count for row in section)
    off = min(gap(as_written, stated), gap(as_counted, stated))
    if is_category(head.text):
        return bool(section) and off <= stated * _SUBTOTAL_SLACK
    return off == 0 and _has_several_weights(section, field)


def _has_several_weights(section: list[ListRow], field: str) -> bool:
    return sum(bool(_weight(row, field)) for row in section) > 1


def _weight(row: ListRow, field: str) -> Number:
    if field in row.stated:
        return next(iter(row.stated[field].values()))
    return (row.listed(field) or 0) * row.count if is_coin(row.entry) else 0


# What stands under what

Level = tuple[int, float]


def _hang(rows: list[ListRow], below: dict[ListRow, ListRow]) -> None:
    """A row stands under the nearest above it at a lower level, and under all that that does."""
    stack: list[tuple[Level, ListRow]] = []
    for previous, row in pairwise([*rows[:1], *rows]):
        level = _level(row, below.get(row))
        while stack and (stack[-1][0] >= level or _has_ended(stack[-1][1], previous, row)):
            stack.pop()
        row.above = tuple(each for _, each in stack)
        if row.text and row.kind != "total":
            stack.append((level, row))


def _level(row: ListRow, below: ListRow | None) -> Level:
    """Markdown's headings are outermost. Other rows go by their indent."""
    if row.line.form == "heading":
        return 0, row.depth
    heads = row.kind in ("heading", "container") or (row.kind == "owner" and row.corrected)
    if heads and not _is_indented(below, row):  # then it heads the rows that are level with it
        return 1, row.depth - 0.5
    return 1, row.depth


def _has_ended(over: ListRow, previous: ListRow, row: ListRow) -> bool:
    """A heading in a table or a list ends with that, and what is in a bag ends at a gap."""
    if over.line.form == "heading" or previous is over:
        return False
    if over.line.form != "text" and over.table is not row.table:
        return True
    is_after_gap = row.line.number > previous.line.number + 1
    return (
        is_after_gap and not _is_indented(row, over) and (over.is_bag or over.kind == "container")
    )


# Remarks


def _skip_remarks(rows: list[ListRow], book: Rulebook) -> None:
    has_layout = any(row.line.form != "text" for row in rows)
    after_total = False
    for row in rows:
        if row.is_open and _is_remark(row, book, has_layout=has_layout, after_total=after_total):
            row.kind = "skipped"
        if row.is_gear or row.kind == "total":
            after_total = row.kind == "total"


def _is_remark(row: ListRow, book: Rulebook, *, has_layout: bool, after_total: bool) -> bool:
    """The first case that applies decides."""
    over = row.above[-1] if row.above else None
    if over and over.line.struck:  # what was in "~~Backpack~~"
        return True
    if row.entry:
        return False
    if row.text.lower() in EMPTY:  # "none"
        return True
    if row.table.columns and after_total:  # "Saved on Monday", or "Capacity, 150"
        return row.has_one_cell or _is_statistic(row, book)
    if row.table.columns:
        return row.has_one_cell and _is_statistic(row, book)
    if _is_statistic(row, book):
        return True
    if row.stated:  # "Idol (4 lb)"
        return False
    if len(row.name.partition("(")[0].split()) > _LONGEST_NAME:
        return True
    if row.counted:  # "3 idols"
        return False
    if over and over.kind in ("thing", "skipped") and not over.is_bag:  # "Mask", over "  It hums"
        return True
    is_sentence = ": " in row.text or row.text.endswith((".", "!", "?"))
    return is_sentence and has_layout and row.line.form == "text"  # beside lists or tables


def _is_statistic(row: ListRow, book: Rulebook) -> bool:
    """True of "Capacity (150 lb)", "Strength: 14" and "AC 3, HP 6"."""
    label = re.split(r"[:(]", row.bare)[0].strip()
    is_value = normalise(label) in LIMITS or book.stats.get(label) is not None
    return is_value or bool(_SCORE.match(row.bare) or _WHO.fullmatch(row.bare))
