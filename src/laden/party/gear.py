"""One holder's items with an index, so that an edit takes no longer in a large hoard."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from laden.base.names import normalise
from laden.party.events import Stack
from laden.party.item import Item, Located
from laden.rulebook.kinds import Kind

T = TypeVar("T")


class Gear:
    """`put` and `take` are the only code that rewrites a tree of items."""

    __slots__ = ("_homes", "_kinds", "_names", "covered", "rows")

    def __init__(self, items: Iterable[Item]) -> None:
        self.rows = list(items)  # the outermost items
        self.covered = 0  # how many of the stacks are unidentified
        # By id: its container's id, and its position when it was last seen.
        self._homes: dict[int, tuple[int | None, int]] = {}
        self._kinds: dict[Kind, tuple[int, ...]] = {}  # the ids of each kind's stacks
        self._names: dict[str, tuple[Kind, ...]] = {}
        for position, item in enumerate(self.rows):
            self._index(item, None, position)

    def copy(self) -> Gear:
        new = object.__new__(Gear)
        new.rows, new._homes = self.rows.copy(), self._homes.copy()
        new._kinds, new._names = self._kinds.copy(), self._names.copy()
        new.covered = self.covered
        return new

    def __contains__(self, item_id: int) -> bool:
        return item_id in self._homes

    def __len__(self) -> int:
        return len(self._homes)

    def kinds(self) -> Iterable[Kind]:
        return self._kinds

    def kinds_named(self, key: str) -> tuple[Kind, ...]:
        """Those whose name, cover or catalogue entry comes to `key` when normalised."""
        return self._names.get(key, ())

    def locate(self, item_id: int) -> Located:
        rows, position, containers = self._find(item_id)
        return Located(rows[position], containers)

    def position(self, item_id: int) -> int:
        return self._find(item_id)[1]

    def stacks(self, kinds: Iterable[Kind]) -> list[Located]:
        """Every stack of these kinds, in the order of the sheet."""
        found = [self.locate(each) for kind in kinds for each in self._kinds.get(kind, ())]
        if len(found) > 1:
            found.sort(key=lambda at: [self.position(i.id) for i in (*at.containers, at.item)])
        return found

    def like(self, item: Item, container: int | None) -> Item | None:
        """The stack that `item` would join there. What holds something joins none."""
        for each in () if item.contents else self._kinds.get(item.kind, ()):
            if self._homes[each][0] == container:
                rows, position, _ = self._find(each)
                row = rows[position]
                alike = row.place == item.place and row.dropped_from == item.dropped_from
                if alike and not row.contents:
                    return row
        return None

    def put(self, stack: Stack) -> None:
        """Add to the row that has the stack's id, or else make that row."""
        item = stack.item
        if item.id in self._homes:
            self._recount(item.id, item.count)
            return
        rows = self.rows if stack.container is None else self.locate(stack.container).item.contents
        position = len(rows) if stack.position is None else stack.position
        self._splice(stack.container, position, position, (item,))
        self._index(item, stack.container, position)

    def take(self, stack: Stack) -> None:
        self._recount(stack.item.id, -stack.item.count)

    def _recount(self, item_id: int, more: int) -> None:
        rows, position, _ = self._find(item_id)
        row, container = rows[position], self._homes[item_id][0]
        if count := row.count + more:
            self._splice(container, position, position + 1, (replace(row, count=count),))
        else:
            self._splice(container, position, position + 1, ())
            self._forget(row)

    def _splice(self, container: int | None, start: int, end: int, new: tuple[Item, ...]) -> None:
        if container is None:
            self.rows[start:end] = new
            return
        rows, position, _ = self._find(container)
        bag = rows[position]
        bag = replace(bag, contents=bag.contents[:start] + new + bag.contents[end:])
        self._splice(self._homes[container][0], position, position + 1, (bag,))

    def _find(self, item_id: int) -> tuple[Sequence[Item], int, tuple[Item, ...]]:
        """An item's neighbours, its position among them, and the containers around it."""
        container, position = self._homes[item_id]
        rows: Sequence[Item] = self.rows
        containers: tuple[Item, ...] = ()
        if container is not None:
            bag = self.locate(container)
            rows, containers = bag.item.contents, (*bag.containers, bag.item)
        if position >= len(rows) or rows[position].id != item_id:
            # It has shifted, most often because some rows before it were taken.
            last = min(position, len(rows) - 1)
            nearest = chain(range(last, -1, -1), range(last + 1, len(rows)))
            position = next(n for n in nearest if rows[n].id == item_id)
            self._homes[item_id] = container, position
        return rows, position, containers

    def _index(self, item: Item, container: int | None, position: int) -> None:
        self._homes[item.id] = container, position
        self.covered += bool(item.kind.cover)
        ids = self._kinds.get(item.kind, ())
        self._kinds[item.kind] = (*ids, item.id)
        if not ids:
            for key in _keys(item.kind):
                self._names[key] = (*self._names.get(key, ()), item.kind)
        for n, inner in enumerate(item.contents):
            self._index(inner, item.id, n)

    def _forget(self, item: Item) -> None:
        del self._homes[item.id]
        self.covered -= bool(item.kind.cover)
        if ids := _without(self._kinds.pop(item.kind), item.id):
            self._kinds[item.kind] = ids
        else:
            for key in _keys(item.kind):
                if kinds := _without(self._names.pop(key), item.kind):
                    self._names[key] = kinds
        for inner in item.contents:
            self._forget(inner)


def _keys(kind: Kind) -> set[str]:
    names = kind.name, kind.cover, kind.entry_name, kind.variant
    return {normalise(name) for name in names if name}


def _without(members: tuple[T, ...], member: T) -> tuple[T, ...]:
    at = members.index(member)
    return members[:at] + members[at + 1 :]
