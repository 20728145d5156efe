"""One holder's items with an index, so that an edit takes no longer in a large hoard."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.names import normalise
from laden.party.events import Stack
from laden.party.item import Item, Located, walk
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rules

KindTest = Callable[[Rules, Kind], object]

SPARE_KINDS = 100  # that an index may hold beyond twice those in use, before it is made afresh

_indexing = threading.Lock()


class KindIndex:
    """Kinds by their normalised names. It only grows, so copies of some gear share one."""

    def __init__(self, kinds: Iterable[Kind] = ()) -> None:
        self.known: set[Kind] = set()
        self.called: dict[str, list[Kind]] = {}  # by their own name, and their cover
        self.listed: dict[str, list[Kind]] = {}  # by their catalogue entry, and its variant
        self._in_order: list[Kind] = []
        self._tested: dict[tuple[KindTest, Rules], tuple[int, list[Kind]]] = {}
        for kind in kinds:
            self.add(kind)

    def add(self, kind: Kind) -> None:
        called = {normalise(name) for name in (kind.name, kind.cover) if name}
        listed = {normalise(name) for name in (kind.entry_name, kind.variant) if name}
        with _indexing:  # threads may be editing copies of the same gear
            if kind in self.known:
                return
            for index, keys in ((self.called, called), (self.listed, listed)):
                for key in keys:
                    index.setdefault(key, []).append(kind)
            self._in_order.append(kind)
            self.known.add(kind)  # last, since whoever sees it here goes on to look it up

    def passing(self, test: KindTest, rules: Rules) -> list[Kind]:
        """The kinds that pass a test. Each is tested only once."""
        done, passed = self._tested.get((test, rules), (0, []))
        new = self._in_order[done:]
        passed = passed + [kind for kind in new if test(rules, kind)]
        self._tested[test, rules] = done + len(new), passed
        return passed


class Gear(Struct, eq=False, gc=False):
    """`put` and `take` are the only code that rewrites a tree of items."""

    rows: list[Item]  # the outermost items
    ids: dict[Kind, Any]  # of each kind's stacks
    # By id: its container's id, and its position when it was last seen.
    _homes: dict[int, tuple[int | None, int]]
    _kinds: KindIndex
    secrets: int = 0  # how many of the stacks are unidentified, or have a note of the GM's
    delta: list[Item] = []
    """The rows that came since it was copied, and with a negative count, those that went."""
    _shift: int = 0  # how far the row that was last searched for had moved

    @classmethod
    def of(cls, items: Iterable[Item]) -> Gear:
        rows = list(items)
        # Lists grow quickly now, and tuples can be shared by copies later.
        gear = cls(rows, {found.item.kind: [] for found in walk(rows)}, {}, KindIndex())
        for position, item in enumerate(rows):
            gear._index(item, None, position)
        gear.ids = {kind: tuple(ids) for kind, ids in gear.ids.items()}
        return gear

    def copy(self) -> Gear:
        if len(self._kinds.known) > 2 * len(self.ids) + SPARE_KINDS:  # as when fuel ticks down
            self._kinds = KindIndex(self.ids)
        return Gear(
            self.rows.copy(), self.ids.copy(), self._homes.copy(), self._kinds, self.secrets
        )

    def __contains__(self, item_id: int) -> bool:
        return item_id in self._homes

    def __len__(self) -> int:
        return len(self._homes)

    def kinds(self) -> Iterable[Kind]:
        return self.ids

    def called(self, *keys: str) -> list[Kind]:
        """The kinds whose normalised name or cover is the first of `keys` that any has."""
        called = self._kinds.called
        for key in keys:
            if key in called and (kinds := [*filter(self.ids.__contains__, called[key])]):
                return kinds
        return []

    def stacks_called(self, key: str) -> list[Located]:
        """Every stack whose name or cover comes to `key` when normalised."""
        return self.stacks(self._kinds.called.get(key, ()))

    def listed_as(self, entry: str) -> list[Kind]:
        """The kinds that come from a catalogue entry."""
        return [*filter(self.ids.__contains__, self._kinds.listed.get(normalise(entry), ()))]

    def passing(self, test: KindTest, rules: Rules) -> list[Kind]:
        """The kinds for which `test(rules, kind)` is true."""
        return [*filter(self.ids.__contains__, self._kinds.passing(test, rules))]

    def locate(self, item_id: int) -> Located:
        container, position = self._homes[item_id]
        rows: Sequence[Item]
        containers: tuple[Item, ...]
        if container is None:
            rows, containers, around = self.rows, (), 1
        else:
            bag = self.locate(container)
            rows, containers, around = bag.item.contents, (*bag.containers, bag.item), bag.total
        if position >= len(rows) or rows[position].id != item_id:
            # Rows before it came or went, most often as many as for the last such row.
            found = _search(rows, item_id, near=position + self._shift)
            position, self._shift = found, found - position
            self._homes[item_id] = container, position
        return Located(rows[position], containers, position, around)

    def stacks(self, kinds: Iterable[Kind]) -> list[Located]:
        """Every stack of these kinds, in the order of the sheet."""
        found: list[Located] = []
        for kind in kinds:
            for item_id in self.ids.get(kind, ()):
                found.append(self.locate(item_id))
        if len(found) > 1:
            found.sort(key=self._path)
        return found

    def _path(self, found: Located) -> list[int]:
        return [self.locate(item.id).position for item in (*found.containers, found.item)]

    def like(self, item: Item, container: int | None) -> Item | None:
        """The stack that `item` would join there. What holds something joins none."""
        for each in () if item.contents else self.ids.get(item.kind, ()):
            if self._homes[each][0] == container:
                row = self.locate(each).item
                alike = row.place == item.place and row.dropped_from == item.dropped_from
                if alike and not row.contents:
                    return row
        return None

    def put(self, stack: Stack) -> None:
        """Add to the row that has the stack's id, or else make that row."""
        item, position = stack.item, stack.position
        if item.id in self._homes:
            self._recount(item.id, item.count)
            return
        if stack.container is None:
            position = len(self.rows) if position is None else position
            self.rows.insert(position, item)
            self.delta.append(item)
        else:
            bag = self.locate(stack.container)
            position = len(bag.item.contents) if position is None else position
            self._refill(bag.item, position, position, (item,))
        self._index(item, stack.container, position)
        if len(self._homes) > limits.ITEMS:  # a campaign could not read them back
            raise LadenError(f"that makes over {limits.ITEMS:,} items.", code="limit")

    def take(self, stack: Stack) -> None:
        self._recount(stack.item.id, -stack.item.count)

    def _recount(self, item_id: int, more: int) -> None:
        found = self.locate(item_id)
        row, position = found.item, found.position
        count = row.count + more
        if found.containers:
            rest = (replace(row, count=count),) if count else ()
            self._refill(found.containers[-1], position, position + 1, rest)
        else:
            if count:
                self.rows[position] = replace(row, count=count)
            else:
                del self.rows[position]
            self.delta.append(replace(row, count=more))
        if not count:
            self._forget(row)

    def _refill(self, bag: Item, start: int, end: int, new: tuple[Item, ...]) -> None:
        """Put `new` in place of some of a container's contents."""
        found = self.locate(bag.id)
        filled = replace(bag, contents=bag.contents[:start] + new + bag.contents[end:])
        if found.containers:
            self._refill(found.containers[-1], found.position, found.position + 1, (filled,))
        else:
            self.rows[found.position] = filled
            if self.delta and self.delta[-1] is bag:  # so that filling a bag keeps no old copies
                self.delta[-1] = filled
            else:
                self.delta += replace(bag, count=-bag.count), filled

    def _index(self, item: Item, container: int | None, position: int) -> None:
        kind = item.kind
        self._homes[item.id] = container, position
        if kind in self.ids:
            self.ids[kind] += (item.id,)
        else:
            self.ids[kind] = (item.id,)
        if kind not in self._kinds.known:
            self._kinds.add(kind)
        if kind.cover or kind.gm_note:
            self.secrets += 1
        if item.contents:
            for n, inner in enumerate(item.contents):
                self._index(inner, item.id, n)

    def _forget(self, item: Item) -> None:
        del self._homes[item.id]
        ids = self.ids.pop(item.kind)
        if len(ids) > 1:
            at = ids.index(item.id)
            self.ids[item.kind] = ids[:at] + ids[at + 1 :]
        if item.kind.cover or item.kind.gm_note:
            self.secrets -= 1
        for inner in item.contents:
            self._forget(inner)


def _search(rows: Sequence[Item], item_id: int, near: int) -> int:
    """The position of a row, looking outwards from a guess."""
    near = max(0, min(near, len(rows) - 1))
    for distance in range(len(rows)):
        for position in (near - distance, near + distance):
            if 0 <= position < len(rows) and rows[position].id == item_id:
                return position
    raise KeyError(item_id)
