"""Settling whether a figure is for each thing or for its whole row, by the catalogue and totals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate, pairwise

from laden.base.errors import Mistake, quote
from laden.base.numbers import Number, digits, exact, readable
from laden.formats.lists.reading import Basis
from laden.formats.lists.row import ListRow
from laden.formats.lists.titles import FIELDS
from laden.formats.lists.words import place_of
from laden.rulebook.rules import Rulebook
from laden.rulebook.values import Stat

BASES: tuple[Basis, Basis] = ("each", "total")
SOLD_IN_BUNDLES = Fraction(1, 10)  # below this, lists give a bundle's figure under any header

Choices = dict[ListRow, dict[Basis, Number]]
"""For each row, the figure of one thing under each basis that is still possible."""


def settle(rows: list[ListRow], book: Rulebook, said: Basis | None) -> set[Basis]:
    """Give each thing its figures for one. Returns how weights that could be either were read."""
    bases: set[Basis] = set()
    for name in sorted({field for row in rows for field, _ in row.stated}):
        is_weight = name in FIELDS and name != "price"
        found = _settle(rows, book.item[name], said if is_weight else None)
        bases |= found if is_weight else set()
    return bases


def _settle(rows: list[ListRow], field: Stat, said: Basis | None) -> set[Basis]:
    things = [row for row in rows if row.is_gear and row.count and _stated(row, field.name)]
    choices = {row: _choices(row, field.name, said) for row in things}
    open_rows = [row for row in things if len({*choices[row].values()}) > 1]
    known = {
        row: basis for row in open_rows if (basis := _by_catalogue(row, field.name, choices[row]))
    }

    def reading(basis: Basis, fixed: dict[ListRow, Basis]) -> dict[ListRow, Number]:
        return {row: _pick(choices[row], fixed.get(row, basis)) for row in things}

    def misfit(basis: Basis, fixed: dict[ListRow, Basis]) -> Number | None:
        sums = _sums(rows, field, reading(basis, fixed))
        found = [_gap(stated, near) for _, stated, near in sums]
        return sum(found) if found else None

    if open_rows and (said or misfit("each", {}) == 0):
        basis, known = said or "each", {}
    elif len(known) == len(open_rows):
        basis = "each"
    else:
        votes = Counter(
            b for row, b in known.items() if (row.listed(field.name) or 0) >= SOLD_IN_BUNDLES
        )
        found = _basis(votes, misfit("each", known), misfit("total", known))
        if found is None and field.name != "price":
            first = next(row for row in open_rows if row not in known)
            first.questions.append(_question(field, known))
        basis = found or "each"
    figures = reading(basis, known)
    _without_contents(rows, field.name, figures)
    for row, figure in figures.items():
        row.figures[field.name] = figure
    for row, stated, near in _sums(rows, field, figures):
        if row.kind == "total" and not _is_close(near, stated):
            said_here = f"the total {field.label} is {digits(stated)}"
            row.notes.append(f"{said_here}, but the rows come to {readable(near)}.")
    return {known.get(row, basis) for row in open_rows}


def _stated(row: ListRow, field: str) -> dict[str, Number]:
    return {basis: figure for (name, basis), figure in row.stated.items() if name == field}


def _choices(row: ListRow, field: str, said: Basis | None) -> dict[Basis, Number]:
    stated = _stated(row, field)
    one, whole = stated.get("each", stated.get("")), stated.get("total")

    def share(figure: Number) -> Number:
        return exact(Fraction(figure) / row.whole(field, 1))

    if one is None or (whole and said == "total"):
        return {"total": share(whole or 0)}
    if field not in FIELDS or row.exported:
        return {"each": one}
    each = (
        one
        if _is_for_a_piece(row, field, one, whole)
        else share(one * row.count / Fraction(row.lot))
    )
    if whole is None and ("each" not in stated or said):
        return {"each": each, "total": share(one) if row.count > 1 else each}
    if whole and not _is_close(found := row.whole(field, each), whole) and row.kind != "container":
        row.notes.append(
            f"its total {field} is {digits(whole)}, but {row.count} × {digits(each)} is"
            f" {digits(found)}, which is used."
        )
    return {"each": each}


def _is_for_a_piece(row: ListRow, field: str, figure: Number, whole: Number | None) -> bool:
    """Beside "Arrows (20)", a figure is for the lot unless something shows otherwise."""
    listed = row.listed(field)
    if row.lot == 1 or figure == listed or figure * row.count == whole:
        return True
    says_each = (field, "each") in row.stated and "count" not in row.table.roles
    return says_each and figure != (listed or 0) * row.lot


def _pick(choices: dict[Basis, Number], basis: Basis) -> Number:
    return choices[basis] if basis in choices else next(iter(choices.values()))


def _by_catalogue(row: ListRow, field: str, choices: dict[Basis, Number]) -> Basis | None:
    """The basis that gives the catalogue's figure, or one far nearer to it than the other does."""
    listed = row.listed(field)
    if not listed or not all(choices.values()):
        return None
    off = {
        b: max(Fraction(figure) / listed, Fraction(listed) / figure)
        for b, figure in choices.items()
    }
    near, far = sorted(BASES, key=off.__getitem__)
    return near if off[near] ** 3 <= off[far] else None


def _basis(votes: Counter[Basis], each: Number | None, total: Number | None) -> Basis | None:
    """By a total that fits, the catalogue, or the nearer total. None if the evidence is at odds."""
    nearer: Basis | None = None
    if each is not None and total is not None and each != total:
        nearer = "each" if each < total else "total"
        if not min(each, total):
            return nearer
    if not (votes["each"] and votes["total"]):
        return "total" if votes["total"] else "each" if votes["each"] else nearer or "each"
    (most, many), (_, few) = votes.most_common()
    return nearer or (most if many >= 2 * few else None)


def _question(field: Stat, known: dict[ListRow, Basis]) -> Mistake:
    each, total = (next(quote(row.text) for row in known if known[row] == b) for b in BASES)
    return Mistake(
        f"this {field.label} could be for each, as that of {each} is, or for the whole row, as that"
        f" of {total} is.",
        "ambiguous",
        field.name,
        argument="weights",
    )


def _without_contents(rows: list[ListRow], field: str, figures: dict[ListRow, Number]) -> None:
    """A container's figure may be the sum of what is in it, with or without its own."""
    inside: dict[ListRow, list[Number]] = {}
    for row in rows:
        if row.parent and row.is_gear:
            whole = row.whole(field, figures.get(row, row.listed(field) or 0))
            inside.setdefault(row.parent, []).append(whole)
    for bag, contents in inside.items():
        own, figure = bag.listed(field), figures.get(bag)
        is_telling = figure and figure != own and (own is not None or len(contents) > 1)
        if (
            is_telling
            and not bag.exported
            and figure in (sum(contents), sum(contents) + (own or 0))
        ):
            figures[bag] = own or 0


def _sums(
    rows: list[ListRow], field: Stat, figures: dict[ListRow, Number]
) -> Iterator[tuple[ListRow, Number, Number]]:
    """Each total or subtotal, with its figure and the nearest sum that it could mean."""
    stops = {n: row for n, row in enumerate(rows) if row.kind in ("total", "heading")}
    if not any(_stated(row, field.name) for row in stops.values()):
        return

    def running(counts: Callable[[ListRow], object]) -> list[Number]:
        wholes = (
            row.whole(field.name, figures.get(row, row.listed(field.name) or 0))
            if row.is_gear and counts(row)
            else 0
            for row in rows
        )
        return list(accumulate(wholes, initial=0))

    # People leave out blank cells, and what is dropped or in a container.
    sums = [
        running(lambda row: True),
        running(lambda row: row in figures),
        running(lambda row: place_of(row.place) not in ("dropped", "stash")),
        running(lambda row: row.parent is None),
    ]
    totals = [0, *(n for n, row in stops.items() if row.kind == "total"), len(rows)]
    previous = {b: a for a, b in pairwise(totals)}
    following = dict(pairwise([*stops, len(rows)]))
    for n, row in stops.items():
        stated = _stated(row, field.name)
        figure = stated.get("total", stated.get(""))
        spans = [(n, following[n])]
        if row.kind == "total":  # it may be a subtotal, a running total or the grand one
            spans += [(previous[n], n), (0, n), (0, len(rows))]
        found = [each[b] - each[a] for each in sums for a, b in spans]
        if field.input_domain.names:  # small things are named, and their rest dropped
            found += [each // 1 for each in found]
        if figure:
            yield row, figure, min(found, key=lambda each: _gap(each, figure))


def _gap(one: Number, other: Number) -> Number:
    return max(one - other, other - one)


def _is_close(found: Number, stated: Number) -> bool:
    """Whether `stated` could be `found`, rounded for show."""
    places = len(digits(stated).partition(".")[2])
    gap = _gap(found, stated)
    return bool(2 * gap * 10**places <= 1) or 200 * gap <= stated
