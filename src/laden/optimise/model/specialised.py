"""A character's formulas, as arithmetic over totals of what is chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from itertools import compress
from typing import Any

import numpy as np

from laden.formula import graph as g
from laden.formula.aggregates import SIZE
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.unroll import Row, Slot
from laden.optimise.deadline import Deadline, OutOfTime
from laden.optimise.model.columns import Steps, Wide, WithColumns
from laden.optimise.model.pool import NOWHERE, Pool
from laden.optimise.solve.totals import WeightedSum, rebuilt, values
from laden.party import evaluation
from laden.party.evaluation import Workers, acting, acts, effect_slots, rows
from laden.party.item import Item
from laden.rulebook.checks import Check
from laden.rulebook.kinds import Kind


class Specialised(WithColumns):
    """One character of a pool. Call it with any node about the character.

    Each spot has one wide row for all the plain lots, whose `item` is the spot, and a row for each
    container, whose `item` is its spot and lot.
    """

    def __init__(self, pool: Pool, who: int, deadline: Deadline | None, workers: Workers) -> None:
        self.deadline = deadline
        self.pool, self.columns, self.character = pool, pool.columns, pool.characters[who]
        self.spots = pool.blocks[who][1:]
        self.open = pool.choices.allowed
        self.insides = {(pool.spots[n].above, pool.spots[n].bag): n for n in self.spots}
        self.singles: dict[Row, list[Row]] = {}
        self.empties: dict[Row, Row] = {}
        self.counters: dict[Node, Callable[[tuple[int, ...]], bool]] = {}
        tops = [spot for spot in self.spots if pool.spots[spot].bag == NOWHERE]
        sources: dict[str, Sequence[Slot]] = {
            "inputs": evaluation.inputs(self.character),
            "rulings": self.character.rules.slots,
            "own_effects": effect_slots(self.character, self._acting(), workers=workers),
        }
        super().__init__(sources, [row for n in tops for row in self._rows(n)])

    def _rows(self, spot: int) -> Iterator[Row]:
        pool, place = self.pool, self.pool.spots[spot].place
        yield Wide(self.columns, place, spot)
        for lot in (*pool.bags, *pool.sealed):
            if self.open[spot, lot]:
                item, inside = pool.items[lot], self.insides.get((spot, lot))
                contents = rows(item.contents) if inside is None else list(self._rows(inside))
                count = pool.choices.count([spot], [lot])
                yield Row(item.kind.encoded, place, count, contents, (spot, lot))

    def _acting(self) -> Iterator[tuple[Kind, Node]]:
        """Each kind that has effects, with how many of it are where those act."""
        pool = self.pool
        for lot in pool.with_effects:
            kind = pool.items[lot].kind
            where = [n for n in self.spots if acts(Item(kind, 1, pool.spots[n].place, (), 0), "")]
            yield kind, pool.choices.count(where, [lot])
        for lot in pool.sealed:
            for kind, count in acting(pool.items[lot].contents):
                yield kind, g.mul(pool.choices.count(self.spots, [lot]), count)

    def _is_bag(self, row: Row) -> bool:
        return isinstance(row.item, tuple) and row.item in self.insides

    def count_in_all(self, row: Row) -> Node:
        """A bag is one thing, and holds nothing if it is not there."""
        in_a_bag = row.container and self._is_bag(row.container)
        return row.count if in_a_bag else super().count_in_all(row)

    def _plain(self, wide: Row) -> Array:
        plain: Array = self.open[wide.item] & self.pool.plain
        return plain

    def _singles(self, wide: Row) -> list[Row]:
        """A row for each lot, for a formula in which items read what the choices come to."""
        if wide not in self.singles:
            self.singles[wide] = []
            for lot in np.flatnonzero(self._plain(wide)).tolist():
                count = self.pool.choices.count([wide.item], [lot])
                row = Row(
                    self.pool.items[lot].kind.encoded, wide.place, count, (), (wide.item, lot)
                )
                row.container = wide.container
                self.singles[wide].append(row)
        return self.singles[wide]

    def members(self, total: Node, row: Row | None) -> Sequence[Row]:
        """For extremes and groups: one row for all the plain lots that look the same to them."""
        args = [total.args[0], *total.args[2 if total.op == "group" else 1 :]]
        counts = self.counters.get(total) or self.counters.setdefault(total, self._counter(total))
        found: list[Row] = []
        alike: dict[tuple[int, ...], dict[int, Any]] = {}
        for each in super().members(total, row):
            if not isinstance(each, Wide):
                found.append(each)
            elif self(args[0], each).high:
                if (sorted_lots := self._sorted(each, args)) is None:
                    found += self._singles(each)
                for label, lots in (sorted_lots or {}).items():
                    if counts(label[1:]):
                        alike.setdefault(label, {})[each.item] = lots
        for label, spots in alike.items():
            lots = reduce(np.union1d, spots.values())
            weights = {spot: np.zeros(len(lots), np.int64) for spot in spots}
            for spot, some in spots.items():
                weights[spot][np.searchsorted(lots, some)] = 1
            found.append(Row((), "", self.pool.choices.total(weights, np.asarray(lots))))
            found[-1].done.update(zip(args, map(g.const, label), strict=True))
        return found

    def _counter(self, total: Node) -> Callable[[tuple[int, ...]], bool]:
        """A test of whether things could matter, by their keys or, for an extreme, their value."""
        _, body, *by = total.args
        if total.op != "group":  # the most of nothing is 0, so a 0 can only beat a negative value
            return lambda value: body.low < 0 or value[0] > 0
        read = set(g.ordered([body], lambda n: g.parts(n) if n.local and n not in by else ()))
        matters = [key in read for key in by]

        @cache
        def counts(*keys: int) -> bool:
            group = Row((), "", size := g.var(None, SIZE.low, SIZE.high))
            known = zip(compress(by, matters), map(g.const, keys), strict=True)
            group.done = {SIZE: size, **dict(known)}
            share = self(body, group)
            return bool(share.low or share.high)

        return lambda keys: counts(*compress(keys, matters))

    def _sorted(self, wide: Row, args: list[Node]) -> dict[tuple[int, ...], Any] | None:
        """The lots that pass the first of some nodes, by the values of all of them."""
        nodes = [self(arg, wide) for arg in args]
        arrays = [array for node in nodes if (array := self.columns.array(node)) is not None]
        if len(arrays) < len(nodes):
            return None
        lots = np.flatnonzero(self._plain(wide) & (arrays[0] != 0))
        if all(node.known for node in nodes[1:]):
            return {(1, *(node.low for node in nodes[1:])): lots} if len(lots) else {}
        found: dict[tuple[int, ...], list[int]] = {}
        labels = zip(*(array[lots].tolist() for array in arrays), strict=True)
        for lot, label in zip(lots.tolist(), labels, strict=True):
            found.setdefault(label, []).append(lot)
        return found

    def groups(self, total: Node, row: Row | None) -> list[tuple[list[Row], Node]]:
        """A group that adds nothing when it is empty needs no test of whether it is."""
        found = super().groups(total, row)
        for n, (members, share) in enumerate(found):
            size = g.add(*(each.count for each in members))
            if share.op == "if" and share.args[0].op == "le" and share.args[0].args[1] is size:
                empty = rebuilt([share.args[1]], partial(self._without, size.data))[0]
                if empty.known and not empty.low:
                    found[n] = members, share.args[1]
        return found

    def _without(self, emptied: object, total: WeightedSum) -> Node:
        return g.ZERO if total is emptied else self.pool.choices.node(total)

    def _total(self, total: Node, row: Row | None) -> Steps:
        """A sum is one total, with whatever will not go into one added to it."""
        if self.deadline and self.deadline.poll():
            raise OutOfTime
        members = list(super().members(total, row))
        if total.op != "sum" or not members:
            return (yield from super()._total(total, row))
        weights: dict[int, Array] = {}
        rest = []
        for each in members:
            if (share := (yield from self._share(total, each))).known and not share.low:
                continue
            if not isinstance(each, Wide):
                rest.append((yield from self._of_stack(total, each, share)))
            elif (array := self.columns.array(share)) is None:
                members += self._singles(each)
            else:
                weights[each.item] = array * self.pool.plain
        return self.pool.choices.sum(weights, rest)

    def _share(self, total: Node, row: Row) -> Steps:
        where = yield total.args[0], row
        return g.choose(where, (yield total.args[1], row), g.ZERO) if where.high else g.ZERO

    def _of_stack(self, total: Node, row: Row, share: Node) -> Steps:
        if row.count.known or share.known or not self._is_bag(row):
            return g.mul(row.count, share)
        # A bag that is not there holds nothing, which spares the solver a product.
        empty = yield from self._share(total, self._emptied(row))
        return g.add(g.mul(row.count, empty), g.sub(share, empty))

    def _emptied(self, bag: Row) -> Row:
        if bag not in self.empties:
            self.empties[bag] = Row(bag.fields, bag.place, bag.count)
            self.empties[bag].container = bag.container
        return self.empties[bag]

    def links(self) -> Iterator[Node]:
        """Nothing is inside a bag that is not there."""
        pool = self.pool
        for spot in self.spots:
            if (bag := pool.spots[spot].bag) != NOWHERE:
                there = pool.choices.count([pool.spots[spot].above], [bag])
                if not there.low:
                    inside = pool.choices.count([spot], range(len(pool.items)))
                    yield g.le(inside, g.mul(there, g.const(inside.high)))

    def holds(self, check: Check, lenient: bool) -> Node:
        """If `lenient`, what already breaks the check may stay just as it is."""
        if not check.spec.each_item:
            return self._holds(check, None, lenient)
        tests, waiting = [], [(row, row.count, row.item) for row in self.rows]
        for row, count, cell in waiting:
            if not isinstance(row, Wide):
                began = lenient and bool(self.pool.start[cell])
                holds, sealed = self._holds(check, row, began), not self._is_bag(row)
                # A bag that is not there is empty. Asking no more of it keeps its capacity a limit.
                if sealed or not self(check.holds.node, self._emptied(row)).low:
                    holds = g.some(g.le(count, g.ZERO), holds)
                tests.append(holds)
                waiting += [
                    (r, count, cell) if sealed else (r, r.count, r.item) for r in row.contents
                ]
            elif (holds := self(check.holds.node, row)).low:
                continue
            elif (array := self.columns.array(holds)) is None:
                waiting += [(single, single.count, single.item) for single in self._singles(row)]
            else:
                excused = lenient & (self.pool.home == row.item)
                lots = np.flatnonzero((array == 0) & self._plain(row) & ~excused)
                tests.append(g.le(self.pool.choices.count([row.item], lots), g.ZERO))
        return g.every(*tests)

    def _holds(self, check: Check, row: Row | None, lenient: bool) -> Node:
        holds = self(check.holds.node, row)
        if not lenient or values([holds], self.pool.start)[0]:
            return holds
        ends = (*g.AGGREGATES, "outer")
        read = g.ordered([check.holds.node], lambda node: () if node.op in ends else g.parts(node))
        totals = [self(node, row) for node in read if node.op in g.AGGREGATES]
        same = map(g.eq, totals, map(g.const, values(totals, self.pool.start)))
        return g.some(holds, g.every(*same))
