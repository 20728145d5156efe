"""An answer's table, as the gear that everyone ends up with."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from laden.formula.arrays import Array
from laden.optimise.model.pool import AWAY, NOWHERE, SHOP, STASH, Pool
from laden.party.holder import Holder
from laden.party.item import INSIDE, Item


class Placement:
    def __init__(self, pool: Pool, answer: Array) -> None:
        self.pool, self.answer = pool, answer
        self.ids: set[int] = set()
        # What lies in each bag, or loose with each owner: lot, count, spot, and whether it is new.
        self.inside: dict[int, list[tuple[int, int, int, bool]]] = defaultdict(list)
        self.loose: dict[int, list[tuple[int, int, int, bool]]] = defaultdict(list)
        # Most of a large stash stays as it is, so that is kept out of the loop.
        touched = (answer != pool.start).any(0) | (pool.parent != NOWHERE)
        touched[list(pool.bags)] = True
        self.touched = touched
        lots = np.flatnonzero(touched)
        places, spots = np.nonzero(answer[:, lots].T)
        lots = lots[places]
        origins = pool.parent[lots], pool.home[lots], pool.owner[lots]
        pieces = np.stack([lots, spots, answer[spots, lots], *origins], axis=1)
        for lot, spot, count, parent, home, owner in pieces.tolist():
            to = pool.spots[spot]
            stays_in = spot == AWAY and parent != NOWHERE and answer[AWAY, parent]
            if (bag := parent if stays_in else to.bag) != NOWHERE:
                self.inside[bag].append((lot, count, spot, bag != parent))
            else:
                new = spot != home or parent != NOWHERE
                self.loose[owner if spot == AWAY else to.who].append((lot, count, spot, new))

    def holders(self) -> Iterator[Holder]:
        pool = self.pool
        for who, character in enumerate(pool.characters):
            dropped = [item for item in character.items if item.place == "dropped"]
            yield replace(character, items=self._top(who, dropped))
        if pool.stash:
            yield replace(pool.stash, items=self._top(STASH, []))

    def _top(self, owner: int, dropped: list[Item]) -> tuple[Item, ...]:
        untouched = np.flatnonzero((self.pool.owner == owner) & ~self.touched).tolist()
        return self._stacked(untouched, self.loose[owner], "carried" if owner < 0 else "", dropped)

    def _stacked(
        self,
        untouched: list[int],
        parts: list[tuple[int, int, int, bool]],
        place: str,
        dropped: Iterable[Item] = (),
    ) -> tuple[Item, ...]:
        """What stays keeps its order. What arrives joins a like stack, if there is one."""
        staying, arriving = [], []
        for lot, count, spot, new in parts:
            item = self._item(lot, count, spot, place or self.pool.spots[spot].place)
            if new or (lot in self.pool.bags and item.id != self.pool.bags[lot].id):
                arriving.append(item)
            else:
                staying.append((bisect(untouched, lot), item))
        items = [*map(self.pool.items.__getitem__, untouched), *dropped]
        for at, item in reversed(staying):
            items.insert(at, item)
        names = {item.kind.name for item in arriving}
        stacks = {_look(i): n for n, i in enumerate(items) if i.kind.name in names} if names else {}
        for item in arriving:
            if (at := stacks.setdefault(_look(item), len(items))) == len(items):
                items.append(item)
            else:
                items[at] = replace(items[at], count=items[at].count + item.count)
        return tuple(items)

    def _item(self, lot: int, count: int, spot: int, place: str) -> Item:
        pool, item = self.pool, self.pool.items[lot]
        home = int(pool.home[lot])
        # The id goes with what stays behind, or else with the first part that leaves.
        if item.id in self.ids or (spot != home and self.answer[home, lot]):
            item = item.copy(count)
        self.ids.add(item.id)
        contents = (
            self._stacked([], self.inside[lot], INSIDE) if lot in pool.bags else item.contents
        )
        source: str | int = ""
        if place == "dropped":
            source = pool.items[pool.parent[lot]].id if item.place == INSIDE else item.place
        return replace(item, count=count, place=place, contents=contents, dropped_from=source)

    def bought(self) -> list[Item]:
        pool = self.pool
        lots = np.flatnonzero((pool.owner == SHOP) & self.touched).tolist()
        return [pool.items[n].copy(int(self.answer[1:, n].sum())) for n in lots]


def _look(item: Item) -> object:
    return item.kind, item.place, item.contents, item.dropped_from
