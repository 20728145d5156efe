"""Whose each row is."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise, zip_longest

from laden.base import limits
from laden.base.errors import quote
from laden.base.names import normalise
from laden.formats.lists.row import ListRow, as_name
from laden.formats.lists.words import BAGS, GEAR, NOBODY, is_category, place_in, words_of

UNCLAIMED = "Unclaimed"

_POSSESSIVE = re.compile(r"(?P<owner>\w.{0,60}?)['\u2019]s? (?P<what>.+)")  # "Kem's gear"
_NAME = re.compile(r"[A-Z][\w'\u2019]*(?: [A-Z][\w'\u2019]*){0,2}")  # "Ana Roe"
_NOT_A_NAME = GEAR | {"party", "common", "uncommon", "rare", "legendary", "holder", "contents"}
_NOBODYS_FILE = GEAR | {"pasted", "text", "readme", "index"}
_HOARD = re.compile(  # "dragon_hoard", "Party inventory"
    r"(?i)(?<![a-z])(hoard|loot|stash|treasure|party.(inventory|item))s?(?![a-z])"
)


def mark_owners(rows: list[ListRow], file_name: str) -> None:
    """Take the heading "Kem's gear" for an owner, and in a party's notes, a plain "Kem" too."""
    headings = [row for row in rows if row.kind == "heading" and not (row.corrected or row.entry)]
    owners = {row: owner for row in headings if (owner := _possessor(row))}
    if len(owners) == 1 and not words_of(file_name) <= _NOBODYS_FILE:
        owners = {}  # the file's own name says whose it is
    for row in headings:
        is_taken = any(each.entry or each in owners for each in row.above)
        if _names_a_member(row, file_name) and not is_taken:
            owners[row] = row.bare
    for row, owner in owners.items():
        row.kind, row.owner = "owner", as_name(owner)


def _possessor(heading: ListRow) -> str:
    found = _POSSESSIVE.fullmatch(heading.bare)
    is_gear = found and is_category(found["what"]) and heading.line.form != "header"
    return found["owner"] if found and is_gear else ""


def _names_a_member(heading: ListRow, file_name: str) -> bool:
    """True of "## Kem" under "# Party"."""
    if heading.line.form != "heading" or not _NAME.fullmatch(heading.text):
        return False
    if words_of(heading.bare) & _NOT_A_NAME or place_in(heading.bare):
        return False
    titles = [file_name, *(each.text for each in heading.above)]
    return any("party" in words_of(title) for title in titles)


def give_owners(rows: list[ListRow], usual: str, *, is_given: bool) -> list[str]:
    """`usual` has all if no row names an owner, and else the rest if the user gave that name."""
    _read_owner_rows([row for row in rows if row.is_gear or row.kind == "owner"], usual)
    rows = [row for row in rows if row.is_gear or row.kind == "owner"]
    _bags_as_owners(rows)
    is_headed = _is_headed(rows)
    in_column = any(row.owner and "owner" in row.table.roles for row in rows)
    is_shared = in_column or len({row.owner for row in rows} - {""}) > 1
    holders = {normalise(row.text): row.owner for row in rows if row.text and row.owner}
    notes = []
    for previous, row in pairwise([*rows[:1], *rows]):
        if row.owner:
            continue
        if above := [each.owner for each in row.above if each.owner]:
            row.owner = above[-1]
        elif is_headed:
            row.owner, notes = previous.owner, ["a row with no owner goes to the owner above it."]
        elif holder := holders.get(normalise(row.container or row.place)):
            row.owner = holder
        elif is_shared and not is_given:
            row.owner, notes = UNCLAIMED, [f"a row with no owner goes to {quote(UNCLAIMED)}."]
        else:
            row.owner = usual
    return notes


def _read_owner_rows(rows: list[ListRow], usual: str) -> None:
    """Text by itself under Owner is a footnote, unless things with no owner follow it."""
    for row, below in zip_longest(rows, rows[1:]):
        heads_things = below and below.text and not below.owner
        if row.kind == "owner" and not row.owner:  # the user said that it is one
            row.owner = as_name(row.bare or usual)
        elif not (row.text or row.place or heads_things):
            row.kind, row.owner = "skipped", ""


def _is_headed(rows: list[ListRow]) -> bool:
    """Whether each owner is written once, to the left of the first of their things."""
    if not rows or not rows[0].owner:
        return False
    named = Counter(normalise(row.owner) for row in rows if row.owner)
    order = [each.role for each in rows[0].table.columns if each.role in ("owner", "item")]
    return max(named.values()) == 1 and order == ["owner", "item"]


def _bags_as_owners(rows: list[ListRow]) -> None:
    """Under Owner, "Bag of holding" is the container that another row has."""
    things = [row for row in rows if row.is_gear and not row.exported]
    owners = {normalise(row.owner) for row in things}
    bags = {
        name: row
        for row in things
        if (name := normalise(row.text)) in owners and row.is_bag and name != normalise(row.owner)
    }
    outer = {row: bags[key] for row in things if (key := normalise(row.owner)) in bags}
    for row, bag in outer.items():
        row.container = row.container or bag.text
        for _ in range(limits.NESTING):
            bag = outer.get(bag, bag)
        row.owner = "" if bag in outer else bag.owner


def is_stash(owner: str, rows: list[ListRow]) -> bool:
    """`rows` are the owner's that are in no container."""
    places = {row.place for row in rows if row.place}
    if places == {"stash"}:
        return True
    if owner == UNCLAIMED and not any(row.exported for row in rows):
        return True
    if places & {"worn", "held"}:
        return False
    if any("details" in row.table.roles for row in rows):  # an export gives a stash its place
        return False
    in_column = any("owner" in row.table.roles for row in rows)
    if in_column and (normalise(owner) in NOBODY or words_of(owner) & BAGS):  # "Party", "Cart"
        return True
    return bool(_HOARD.search(owner))
