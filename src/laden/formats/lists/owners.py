"""Whose each row is."""

from __future__ import annotations

import re
from collections import Counter

from laden.base import limits
from laden.base.errors import quote
from laden.base.names import checked_name, normalise
from laden.formats.lists.row import ListRow
from laden.formats.lists.words import BAGS, GEAR, NOBODY, is_category, place_in, words_of

UNCLAIMED = "Unclaimed"

_POSSESSIVE = re.compile(r"(\w.{0,60}?)['\u2019]s? (.+)")
_NAME = re.compile(r"[A-Z][\w'\u2019]*(?: [A-Z][\w'\u2019]*){0,2}")
_NOT_A_NAME = GEAR | {"party", "common", "uncommon", "rare", "legendary", "holder", "contents"}
_HOARD = re.compile(r"(?i)(?<![a-z])(hoard|loot|stash|treasure|party.(inventory|item))s?(?![a-z])")


def mark_owners(rows: list[ListRow], file_name: str) -> None:
    """Take the heading "Kem's gear" for an owner, and in a party's notes, a plain "Kem" too."""
    headings = [row for row in rows if row.kind == "heading" and not (row.corrected or row.entry)]
    owners = {
        row: found[1]
        for row in headings
        if (found := _POSSESSIVE.fullmatch(row.bare))
        and is_category(found[2])
        and row.line.form != "header"
    }
    if len(owners) == 1 and not words_of(file_name) <= GEAR | {"pasted", "text", "readme", "index"}:
        owners = {}  # the file's own name says whose it is
    for row in (row for row in headings if row.line.form == "heading"):
        is_shared = "party" in words_of(" ".join([file_name, *(each.text for each in row.above)]))
        is_name = _NAME.fullmatch(row.text) and not words_of(row.bare) & _NOT_A_NAME
        is_taken = place_in(row.bare) or any(each.entry or each in owners for each in row.above)
        if is_shared and is_name and not is_taken:
            owners[row] = row.bare
    for row, owner in owners.items():
        row.kind, row.owner = "owner", checked_name(owner)


def give_owners(rows: list[ListRow], usual: str, *, is_given: bool) -> list[str]:
    """`usual` has all if no row names an owner, and else the rest if the user gave that name."""
    rows = [row for row in rows if row.is_gear or row.kind == "owner"]
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        if row.kind == "owner" and not row.owner:
            row.owner = checked_name(row.bare[: limits.NAME_LENGTH] or usual)
        elif not (row.text or row.place) and not (below and below.text and not below.owner):
            row.kind, row.owner = "skipped", ""  # text by itself under Owner is a footnote
    rows = [row for row in rows if row.kind != "skipped"]
    _bags_as_owners(rows)
    is_headed = _is_headed(rows)
    in_column = any(row.owner and row.table.having("owner") for row in rows)
    is_shared = in_column or len({row.owner for row in rows} - {""}) > 1
    holders = {normalise(row.text): row.owner for row in rows if row.text and row.owner}
    previous, notes = "", []
    for row in rows:
        over = (each.owner for each in reversed(row.above) if each.owner)
        row.owner = row.owner or next(over, "")
        if not row.owner and is_headed and previous:
            row.owner, notes = previous, ["a row with no owner goes to the owner above it."]
        row.owner = row.owner or holders.get(normalise(row.container or row.place), "")
        if not row.owner and is_shared and not is_given:
            row.owner, notes = UNCLAIMED, [f"a row with no owner goes to {quote(UNCLAIMED)}."]
        previous = row.owner = row.owner or usual
    return notes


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
    named = ((normalise(row.text), row) for row in things)
    bags = {
        name: row
        for name, row in named
        if name in owners and row.is_bag and name != normalise(row.owner)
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
    if places == {"stash"} or (owner == UNCLAIMED and not any(row.exported for row in rows)):
        return True
    if places & {"worn", "held"} or any(
        row.exported or "details" in row.table.roles for row in rows
    ):
        return False
    is_named = any("owner" in row.table.roles for row in rows)
    if is_named and (normalise(owner) in NOBODY or words_of(owner) & BAGS):
        return True
    return bool(_HOARD.search(owner))
