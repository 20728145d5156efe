"""Where each thing is: in a place, or in another thing."""

from __future__ import annotations

from bisect import bisect_left
from itertools import takewhile

from laden.base import limits
from laden.base.errors import Mistake, quote
from laden.base.names import Names, name_index, normalise
from laden.formats.lists.labels import CONTENTS, holds_things, read_label
from laden.formats.lists.row import ListRow
from laden.formats.lists.words import place_in, place_of
from laden.rulebook.rules import Rulebook

TOO_HEAVY = 150  # lb, from which a thing in the catalogue is a mount, a vehicle or furniture


def place_things(rows: list[ListRow], book: Rulebook) -> list[ListRow]:
    """Give each thing its place or its parent. Returns the containers that are only implied."""
    things = [row for row in rows if row.is_gear]
    finder = _Finder(things, book, rows[0] if rows else None)
    for n, row in enumerate(things):
        finder.place(row, n)
    for row in things:
        _check_nesting(row)
    for row in [*things, *finder.implied.values()]:
        if row.parent:
            row.parent.kind = "container"
        elif _is_too_heavy(row, book):
            row.place = "dropped"
            row.notes.append(f"{quote(row.name)} is too heavy to carry, and is taken as dropped.")
    return list(finder.implied.values())


class _Finder:
    def __init__(self, things: list[ListRow], book: Rulebook, first: ListRow | None) -> None:
        self.things, self.book, self.first = things, book, first
        self.places = name_index("place", book.places)
        self.implied: dict[tuple[str, str], ListRow] = {}
        numbers: dict[str, dict[str, list[int]]] = {}
        for n, row in enumerate(things):
            for name in {normalise(row.text), normalise(row.name)}:
                numbers.setdefault(row.owner, {}).setdefault(name, []).append(n)
        self._named = {who: Names("container", found.items()) for who, found in numbers.items()}

    def place(self, row: ListRow, n: int) -> None:
        """A row's own cells come first, and then the rows that it stands under."""
        typed = row.place
        is_place = typed == "stash" or self.places.get(typed)
        row.place = self.places.get(typed) or place_of(typed) or ""
        wanted = row.container or ("" if is_place else typed)
        if wanted and not (row.container and row.place == "dropped"):
            row.parent = self._row_named(wanted, row.owner, n)
            if row.container or not any(each.weak for each in row.table.having("place")):
                row.parent = row.parent or self._imply(wanted, row, row)  # not a "chest" slot
            is_word = self.places.get(wanted) or (place_of(wanted) and not row.container)
            if not (row.parent or is_word or row.place not in ("", "carried")):
                row.notes.append(f"{quote(wanted)} has no row, so what is in it is carried loose.")
            row.place = row.place or self.places.get(wanted) or place_of(wanted) or ""
        elif not row.place or row.place == "carried":
            self._by_rows_above(row, n)
        row.place = row.place or "carried"

    def _by_rows_above(self, row: ListRow, n: int) -> None:
        for over in takewhile(lambda each: each.kind != "owner", reversed(row.above)):
            if over.is_gear and (over.kind == "container" or over.is_bag or not over.entry):
                row.parent = over if over.owner == row.owner else None
            elif over.kind == "heading" and (own := self.places.get(over.bare)):
                row.place = row.place or own
            elif over.kind == "heading":
                is_title = over is self.first and _is_too_heavy(over, self.book)  # "# Mule"
                if over.is_bag and not is_title:
                    name = over.entry.name if over.entry else CONTENTS.sub("", over.bare)
                    row.parent = self._row_named(name, row.owner, n) or self._imply(name, row, over)
                row.place = row.place or place_in(over.bare) or ""
            if row.parent or row.place == "dropped":
                return

    def _row_named(self, wanted: str, owner: str, n: int) -> ListRow | None:
        """The owner's nearest above, or else the first below. "pouch #2" is their second."""
        stem, _, nth = wanted.rpartition(" #")
        if stem and nth.isdecimal() and len(nth) < 9 and (found := self._named[owner].get(stem)):
            found = found[int(nth) - 1 : int(nth)]
        else:
            named = self._named[owner]
            entry = None if named.get(wanted) else read_label(self.book, wanted).entry
            found = named.get(entry.name if entry else wanted) or []
        at = bisect_left(found, n)
        return next((self.things[m] for m in found[max(0, at - 1) : at + 2] if m != n), None)

    def _imply(self, name: str, row: ListRow, source: ListRow) -> ListRow | None:
        """What is in a bag of holding has one, though "Backpack" may be just a word for a place."""
        entry = read_label(self.book, name).entry
        is_listed = source is not row and (
            source.line.form in ("text", "bullet") or source.line.strong
        )
        if (
            not entry
            or not holds_things(name, entry)
            or ((place_of(name) or place_of(entry.name)) and not is_listed)
        ):
            return None
        if (row.owner, entry.name) not in self.implied:
            self.implied[row.owner, entry.name] = ListRow(
                source.line,
                source.table,
                name,
                name=entry.name,
                entry=entry,
                owner=row.owner,
                place="carried",
            )
        return self.implied[row.owner, entry.name]


def _check_nesting(row: ListRow) -> None:
    outer = row.parent
    for _ in range(limits.NESTING):
        if outer is None:
            return
        if outer is row:
            row.questions.append(Mistake("its containers lead back to each other. Empty one."))
            row.parent = None
            return
        outer = outer.parent
    if outer is not None:
        problem = f"containers are nested over {limits.NESTING} deep. Unpack some."
        row.questions.append(Mistake(problem, "limit"))
        row.parent = None


def _is_too_heavy(row: ListRow, book: Rulebook) -> bool:
    is_weighed = any(field == "weight" for field, _ in row.stated)
    if is_weighed or row.exported or row.place not in ("", "carried"):
        return False
    return (row.listed("weight") or 0) >= TOO_HEAVY and book.item["weight"].spec.unit == "lb"
