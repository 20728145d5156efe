"""Rows that have been read, as the entries of a party file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from laden.base.documents import Data
from laden.base.errors import Mistakes, first_few, quote
from laden.formats.lists.row import ListRow
from laden.formats.lists.usual import usual
from laden.formats.lists.vessels import filled
from laden.formats.matching import match_entry
from laden.party.entries import EntryReader
from laden.rulebook.rules import Rulebook

_THINGS_NAMED = 12  # in a note
_SUGGESTIONS = 50
_NEAR_MISS = 85  # how alike two names must be, out of 100

Contents = Mapping[ListRow | None, list[ListRow]]


def party_data(book: Rulebook, rows: list[ListRow], owners: Mapping[str, bool]) -> Data:
    """`owners` says of each whether it is a stash."""
    inside: dict[ListRow | None, list[ListRow]] = {None: []}
    for row in rows:
        if row.is_gear and row.count:
            parent = row.parent if row.parent and row.parent.count else None
            inside.setdefault(parent, []).append(row)
    characters: dict[str, dict[str, list[Data]]] = {o: {} for o in owners if not owners[o]}
    stashes: dict[str, list[Data]] = {owner: [] for owner in owners if owners[owner]}
    for row in inside[None]:
        if owners[row.owner]:
            stashes[row.owner] += _stacks(book, row, inside)
        else:
            place = "dropped" if row.place == "stash" else row.place
            characters[row.owner].setdefault(place, []).extend(_stacks(book, row, inside))
    # An export says what an owner is, such as a mule or a hidden stash, on a row of its own.
    own = {row.owner: row.details for row in rows if row.kind == "owner" and row.details}
    return {
        "characters": {name: own.get(name, {}) | gear for name, gear in characters.items()},
        "stashes": {name: own.get(name, {}) | {"items": gear} for name, gear in stashes.items()},
    }


def _stacks(book: Rulebook, row: ListRow, inside: Contents) -> list[Data]:
    first, *rest = (
        filled(book, _entry(book, row, figures), row.fullness) | {"count": n}
        for n, figures in _evenly(book, row)
    )
    row.weighed = "builtin_unweighed" not in first and "unweighed" not in first
    if row.details:  # it is checked here, so that a mistake can name its row
        mistakes = Mistakes()
        EntryReader(book, mistakes).item(first, "carried", "")
        row.questions += mistakes
    if row not in inside:
        return [first, *rest]
    contents = [entry for each in inside[row] for entry in _stacks(book, each, inside)]
    if first["count"] == 1 or (row.details.get("all") and not rest):
        return [first | {"contents": contents}, *rest]
    # A list's counts are of all that there is, so only one of like containers is filled.
    return [
        first | {"contents": contents, "count": 1},
        first | {"count": first["count"] - 1},
        *rest,
    ]


def _entry(book: Rulebook, row: ListRow, figures: Data) -> Data:
    if row.entry and not row.exported:
        if figures.get("weight") and figures["weight"] == usual(book, row.entry, "load"):
            # "Mithral breastplate, 15 lb" gives what the rules have halved already.
            figures = figures | {"weight": row.listed("weight")}
        return match_entry(book, row.name, figures, ids=[row.entry.name])
    data: Data = {"item": row.entry.name} if row.entry else {"name": row.name}
    data |= figures | {k: v for k, v in row.details.items() if k not in ("own", "all")}
    required = book.catalogue.required_fields
    if not (row.entry or row.details) and any(name not in figures for name in required):
        return data | {"builtin_unweighed": True}
    return data


def _evenly(book: Rulebook, row: ListRow) -> Iterator[tuple[int, Data]]:
    """10 lb for three is two of 3.3333 and one of 3.3334, so that the load stays 10."""
    for field, figure in row.figures.items():
        if type(figure) is Fraction and field != "price":
            domain = book.item[field].input_domain
            if not figure % domain.step:
                continue
            step = domain.rounds_to or domain.step
            steps, over = divmod(figure * row.count // step, row.count)
            if over:
                yield row.count - over, row.figures | {field: steps * step}
                yield over, row.figures | {field: (steps + 1) * step}
                return
    yield row.count, row.figures


def unknown_things(book: Rulebook, rows: list[ListRow]) -> list[str]:
    """Notes on the things that have neither an entry nor figures."""
    bare = {
        row.name: row
        for row in rows
        if row.is_gear
        and row.count
        and not (row.entry or row.details or row.figures.keys() - {"price"})
    }
    if not bare:
        return []
    outcome = "given the usual figures" if next(iter(bare.values())).weighed else "not weighed"
    names = first_few([*map(quote, bare)], _THINGS_NAMED)
    suggestions = _near_misses(book, list(bare)[:_SUGGESTIONS])
    return [f"not in the catalogue, and {outcome}: {names}.", *suggestions]


def _near_misses(book: Rulebook, names: list[str]) -> Iterator[str]:
    from rapidfuzz import fuzz, process

    known = list(book.catalogue.names)
    for name in names:
        near = process.extractOne(
            name, known, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_NEAR_MISS
        )
        if near:
            yield f"for {quote(name)}, did you mean {quote(near[0])}?"
