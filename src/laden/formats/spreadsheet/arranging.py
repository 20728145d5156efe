"""Whose each row is, and which container it is in."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter

from laden.base.errors import quote
from laden.base.names import Names, normalise
from laden.formats.spreadsheet.rows import ListRow, RowReader
from laden.formats.spreadsheet.words import NO, NOBODY, YES, place_of

UNCLAIMED = "Unclaimed"


def give_owners(rows: RowReader, usual: str, spelt: dict[str, str]) -> None:
    """`usual` has everything if no row names an owner. `spelt` keeps to one spelling of each."""
    lines, roles = rows.lines, rows.header.roles
    for line, below in zip(lines[:], [*lines[1:], None], strict=False):
        # Text by itself under Owner is a footnote, unless it heads some rows.
        if not (line.name or line.place) and not (below and below.name and not below.owner):
            rows.notes.append(f"{line.where}: {quote(line.owner)} has no item, and is left out.")
            line.owner = ""
    named = Counter(normalise(line.owner) for line in lines if line.owner)
    # A name to the left of only the first of someone's rows is a heading for the rest.
    headed = (
        max(named.values(), default=0) == 1
        and lines[0].owner
        and roles["owner"].at < roles["name"].at
    )
    holders = {normalise(line.name): line.owner for line in lines if line.owner and line.name}
    above, guessed = usual, []
    for line in lines:
        if not line.name and not line.owner:
            continue
        if named and not line.owner:
            holder = None if headed else holders.get(normalise(line.container or line.place))
            guessed += [] if holder else [line]
            line.owner = holder or (above if headed else UNCLAIMED)
        above = line.owner or usual
        line.owner = spelt.setdefault(normalise(above).rstrip("."), above)
        if named and normalise(line.owner) in NOBODY and not line.place:
            line.place = "stash"
    if guessed:
        whose = "the owner above it" if headed else f"the stash {quote(UNCLAIMED)}"
        rows.notes.append(f"{guessed[0].where}: a row with no owner goes to {whose}.")


def nest(lines: list[ListRow], places: Names[str]) -> dict[ListRow | None, list[ListRow]]:
    """What is in each container, and under None what is in none.

    A container is its owner's nearest row of that name above, or else the first below.
    "pouch #2" is the second of them.
    """
    numbers: dict[str, dict[str, list[int]]] = {}
    for n, line in enumerate(lines):
        numbers.setdefault(line.owner, {}).setdefault(normalise(line.name), []).append(n)
    names = {owner: Names("container", found.items()) for owner, found in numbers.items()}
    inside: dict[ListRow | None, list[ListRow]] = {None: []}
    known: dict[tuple[str, str], list[int]] = {}
    for n, line in enumerate(lines):
        if line.container.lower() in YES | NO:
            line.container = ""  # the column says whether a thing is one
        is_place = line.place == "stash" or (line.place and places.get(line.place))
        wanted = line.container or ("" if is_place else line.place)
        if (line.owner, wanted) not in known:
            known[line.owner, wanted] = _rows_named(names[line.owner], wanted)
        found = known[line.owner, wanted]
        above = bisect_left(found, n)
        nearest = next((m for m in found[max(0, above - 1) : above + 2] if m != n), None)
        if nearest is None or (line.container and place_of(line.place) == "dropped"):
            inside[None].append(line)
        else:
            line.container = wanted
            inside.setdefault(lines[nearest], []).append(line)
    return inside


def _rows_named(names: Names[list[int]], wanted: str) -> list[int]:
    stem, _, nth = wanted.rpartition(" #")
    if stem and nth.isdecimal() and len(nth) < 9 and (found := names.get(stem)):
        return found[int(nth) - 1 : int(nth)]
    return (names.get(wanted) or []) if wanted else []
