"""Where each thing is: in a place, or in another thing."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cached_property
from itertools import takewhile

from laden.base import limits
from laden.base.errors import NESTED_TOO_DEEP, Mistake, quote
from laden.base.names import Names, normalise
from laden.formats.lists.labels import CONTENTS, holds_things, read_label
from laden.formats.lists.row import ListRow
from laden.formats.lists.titles import LOAD_FIELDS
from laden.formats.lists.usual import is_too_heavy
from laden.formats.lists.words import place_in, place_of
from laden.rulebook.rules import Rulebook

_SLOT = re.compile(r"(?i)(?:(?:main|off|left|right) )?(?P<area>\D+?)(?: slots?)? ?[\d -]*")
_NTH = re.compile(r"(.+) #(\d{1,8})")  # "pouch #2"


def place_things(rows: list[ListRow], book: Rulebook) -> list[ListRow]:
    """Give each thing its place or its parent. Returns the containers that are only implied."""
    finder = _Finder(rows, book)
    for n, row in enumerate(finder.things):
        finder.place(row, n)
    for row in finder.things:
        _check_nesting(row)
    for row in [*finder.things, *finder.implied.values()]:
        if row.parent:
            row.parent.kind = "container"
        elif _is_too_heavy(row, book):
            row.place = "dropped"
            row.notes.append(f"{quote(row.name)} is too heavy to carry, and is taken as dropped.")
    return list(finder.implied.values())


class _Finder:
    """In its methods, `n` is a row's number among the things."""

    def __init__(self, rows: list[ListRow], book: Rulebook) -> None:
        self.rows, self.book = rows, book
        self.things = [row for row in rows if row.is_gear]
        areas = book.slots.areas if book.slots else []
        labels = [(area.label, area.places[0]) for area in areas if len(area.places) == 1]
        self.places = Names("place", [*labels, *((place, place) for place in book.places)])
        self.implied: dict[tuple[str, str], ListRow] = {}  # by owner and name

    @cached_property
    def _numbers(self) -> dict[str, Names[list[int]]]:
        """Of each owner's things, by name."""
        numbers: dict[str, dict[str, list[int]]] = {}
        for n, row in enumerate(self.things):
            for name in {normalise(row.text), normalise(row.name)}:
                numbers.setdefault(row.owner, {}).setdefault(name, []).append(n)
        return {who: Names("container", found.items()) for who, found in numbers.items()}

    def place(self, row: ListRow, n: int) -> None:
        """A row's own cells come first, and then the rows that it stands under."""
        typed = self._area_in(row.place) if self.book.slots else row.place
        row.place = self._place_called(typed)
        if row.container:
            if row.place != "dropped":
                self._put_in(row.container, row, n)
        elif typed and typed != "stash" and not self.places.get(typed):  # "belt", or "Backpack"
            self._put_in(typed, row, n)
        elif row.place in ("", "carried"):
            self._by_rows_above(row, n)
        row.place = row.place or "carried"

    def _area_in(self, text: str) -> str:
        """The place in the name of one of its slots, such as "Pack 2" or "Main paw"."""
        slot = _SLOT.fullmatch(text)
        return (slot and self.places.get(slot["area"])) or text

    def _place_called(self, text: str) -> str:
        return (text and (self.places.get(text) or place_of(text))) or ""

    def _put_in(self, name: str, row: ListRow, n: int) -> None:
        may_be_a_slot = not row.container and any(c.weak for c in row.table.having("place"))
        row.parent = self._row_named(name, row.owner, n)
        if not (row.parent or may_be_a_slot):  # as "Chest" is, under Slot
            row.parent = self._imply(name, row.owner, row, is_listed=False)
        is_a_place = self.places.get(name) or (place_of(name) and not row.container)
        if not (row.parent or is_a_place) and row.place in ("", "carried"):
            row.notes.append(f"{quote(name)} has no row, so what is in it is carried loose.")
        row.place = row.place or self._place_called(name)

    def _by_rows_above(self, row: ListRow, n: int) -> None:
        for over in takewhile(lambda each: each.kind != "owner", reversed(row.above)):
            if over.is_gear and (over.kind == "container" or over.is_bag or not over.entry):
                row.parent = over if over.owner == row.owner else None
            elif over.kind == "heading":
                self._by_heading(over, row, n)
            if row.parent or row.place == "dropped":
                return

    def _by_heading(self, heading: ListRow, row: ListRow, n: int) -> None:
        place = self.places.get(heading.bare)
        row.place = row.place or place or place_in(heading.bare) or ""
        is_the_owner = heading is self.rows[0] and _is_too_heavy(heading, self.book)  # "# Mule"
        if _is_too_heavy(heading, self.book) and not (heading.is_bag or is_the_owner):
            row.place = row.place or "dropped"  # it is on the mule
        if heading.is_bag and not (place or is_the_owner):
            name = heading.entry.name if heading.entry else CONTENTS.sub("", heading.bare)
            is_listed = heading.line.form in ("text", "bullet") or heading.line.strong
            row.parent = self._row_named(name, row.owner, n) or self._imply(
                name, row.owner, heading, is_listed=is_listed
            )

    def _row_named(self, name: str, owner: str, n: int) -> ListRow | None:
        """The owner's nearest above, or else the first below. "pouch #2" is their second."""
        numbers = self._numbers[owner]
        if (nth := _NTH.fullmatch(name)) and (found := numbers.get(nth[1])):
            found = found[int(nth[2]) - 1 : int(nth[2])]
        else:
            entry = None if numbers.get(name) else read_label(self.book, name).entry
            found = numbers.get(entry.name if entry else name) or []
        at = bisect_left(found, n)
        return next((self.things[m] for m in found[max(0, at - 1) : at + 2] if m != n), None)

    def _imply(self, name: str, owner: str, source: ListRow, *, is_listed: bool) -> ListRow | None:
        """What is in a bag of holding has one, though the bag has no row.

        "Backpack" may be just a word for a place, unless it is set out as the things are.
        """
        entry = read_label(self.book, name).entry
        if not (entry and holds_things(name, entry)):
            return None
        if (place_of(name) or place_of(entry.name)) and not is_listed:
            return None
        bag = ListRow(source.line, source.table, name, name=entry.name, entry=entry, owner=owner)
        bag.place = "carried"
        return self.implied.setdefault((owner, entry.name), bag)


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
        row.questions.append(NESTED_TOO_DEEP)
        row.parent = None


def _is_too_heavy(row: ListRow, book: Rulebook) -> bool:
    if row.stated.keys() & LOAD_FIELDS or row.exported or row.place not in ("", "carried"):
        return False
    return is_too_heavy(book, row.entry)
