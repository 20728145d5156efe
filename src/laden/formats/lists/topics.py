"""Skipping the parts of a note that are not about gear, such as spells or a shopping list."""

from __future__ import annotations

from itertools import groupby
from typing import Literal

from laden.formats.lists.row import ListRow
from laden.formats.lists.words import (
    GEAR,
    MONEY,
    NOT_GEAR,
    NOT_OWNED,
    is_category,
    place_in,
    words_of,
)

Topic = Literal["gear", "other"]

# Where no heading says that rows are gear, the share of them that must be known things.
_KNOWN_IN_A_NOTE = 1 / 4
_KNOWN_UNDER_A_CAPTION = 1 / 3
_KNOWN_IN_A_SECTION = 1 / 2


def skip_other_topics(rows: list[ListRow], file_name: str, *, is_document: bool) -> None:
    """Each section, which is one table's rows under one heading, is kept or skipped whole."""
    is_all_gear = not is_document or _is_all_gear(rows, file_name)
    after_total = False
    kept = (row for row in rows if row.is_gear or row.kind == "total")
    for (table, _), group in groupby(kept, lambda row: (row.table, row.headings)):
        section = list(group)
        if _is_gear(section, is_all_gear=is_all_gear, after_total=after_total):
            after_total |= bool(table.columns) and section[-1].kind == "total"
        else:
            for row in section:
                if row.is_open:
                    row.kind = "skipped"


def _is_gear(section: list[ListRow], *, is_all_gear: bool, after_total: bool) -> bool:
    """The first case that applies decides."""
    table, headings = section[0].table, section[0].headings
    topics = (_topic(each) for each in reversed(headings) if each.line is not table.header)
    topic = next(filter(None, topics), None)
    if topic == "other":  # under "Spells"
        return False
    if table.is_inventory:  # under "Item | Weight"
        return True
    if after_total:  # a table with a total is the whole of someone's gear, but for "Money"
        return bool(headings and words_of(headings[-1].text) & MONEY)
    if topic != "gear" and not is_all_gear:  # under "People"
        return _known(section) > _KNOWN_IN_A_SECTION
    if table.caption and not is_category(table.caption):  # under "Date | Found by"
        return _known(section) >= _KNOWN_UNDER_A_CAPTION
    return True


def _is_all_gear(rows: list[ListRow], file_name: str) -> bool:
    """Whether a note is about gear throughout, and not just under some of its headings."""
    topics = [_topic(row) for row in rows if row.kind == "heading"]
    if not topics or topics[0] == "gear":
        return True
    if "gear" in topics:
        return False
    things = [row for row in rows if row.is_gear]
    return bool(words_of(file_name) & GEAR) or _known(things) >= _KNOWN_IN_A_NOTE


def _known(rows: list[ListRow]) -> float:
    """The share of rows that are sure to be things."""
    return sum(bool(row.entry or row.stated) for row in rows) / max(len(rows), 1)


def _topic(heading: ListRow) -> Topic | None:
    words = words_of(heading.text)
    if words & NOT_OWNED:  # "Gear to buy"
        return "other"
    if words & NOT_GEAR and not words & GEAR:  # "Spells", but not "Spell scrolls"
        return "other"
    if words & (GEAR - {"other"}) or place_in(heading.text):  # "Weapons", "Worn"
        return "gear"
    return "gear" if heading.entry and heading.is_bag else None  # "Bag of holding"
