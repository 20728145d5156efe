"""The unknowns. An answer is a table of how many of each lot lie in each spot.

Graphs see it only through totals: `var` nodes that each stand for a weighted sum over the table.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from laden.base.errors import LadenError, Mistake
from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node

BITS = 61  # of any number that NumPy or the solver is given
_FAR = 1 << 62


class TooLarge(LadenError):
    def __init__(self, *mistakes: str | Mistake) -> None:
        hint = "Round a part of it to a coarser step, or ask about fewer things."
        super().__init__(*mistakes or [f"the numbers can pass the solver's {BITS} bits. {hint}"])


class WeightedSum:
    """`weights` has a row for each of `spots` and a column for each of `lots`. The rest are 0."""

    def __init__(self, spots: list[int], lots: Array | slice, weights: Array) -> None:
        self.spots, self.lots, self.weights = spots, lots, weights

    def part(self, table: Array) -> Array:
        return _part(table, self.spots, self.lots)

    def of(self, answer: Array) -> int:
        return int((self.part(answer) * self.weights).sum())

    def add_to(self, table: Array, factor: int) -> None:
        for spot, weights in zip(self.spots, self.weights, strict=True):
            table[spot, self.lots] += weights * factor


class Choices:
    """Where each lot may go, as a table of spots by lots. Every thing goes to some spot."""

    def __init__(self, allowed: Array, counts: Array) -> None:
        self.allowed, self.counts = allowed, counts
        self._extremes: dict[WeightedSum, tuple[Array, Array]] = {}

    @cached_property
    def ways(self) -> Array:
        ways: Array = self.allowed.sum(0)
        return ways

    def total(self, weights: Mapping[int, Array], lots: Array | slice = slice(None)) -> Node:
        """The node for a sum, from the weights of `lots` in some spots."""
        if not weights:
            return g.ZERO
        spots = list(weights)
        table = np.array(list(weights.values())) * _part(self.allowed, spots, lots)
        if not (factor := abs(int(np.gcd.reduce(table, axis=None, initial=0)))):
            return g.ZERO
        table = table // factor if factor > 1 else table
        sizes = abs(table).max(0)
        if sizes.max() >> BITS or sizes.astype(float) @ self.counts[lots] >= 2**BITS:
            raise TooLarge
        if 2 * np.count_nonzero(sizes) < len(sizes):
            used = np.flatnonzero(sizes)
            lots, table = used if isinstance(lots, slice) else lots[used], table[:, used]
        total = WeightedSum(spots, lots, table.astype(np.int64, copy=False))
        return g.mul(self.node(total), g.const(factor))

    def count(self, spots: Sequence[int], lots: Sequence[int] | Array) -> Node:
        """The node for how many things of some lots are in some spots."""
        ones = np.ones(len(lots), np.int64)
        return self.total(dict.fromkeys(spots, ones), np.asarray(lots, np.intp))

    def node(self, total: WeightedSum) -> Node:
        counts = self.counts[total.lots]
        least, most = self.extremes(total)
        return g.var(total, int(least @ counts), int(most @ counts))

    def extremes(self, total: WeightedSum) -> tuple[Array, Array]:
        """The least and the most that one thing of each of a total's lots can add to it."""
        if total not in self._extremes:
            here = total.part(self.allowed)
            elsewhere = (self.ways[total.lots] == here.sum(0)) * _FAR
            least = np.minimum(total.weights.min(0, where=here, initial=_FAR), elsewhere)
            most = np.maximum(total.weights.max(0, where=here, initial=-_FAR), -elsewhere)
            self._extremes[total] = least, most
        return self._extremes[total]

    def first(self) -> Array:
        """The answer that puts every lot in the first spot open to it."""
        answer = np.zeros(self.allowed.shape, np.int64)
        answer[self.allowed.argmax(0), np.arange(len(self.counts))] = self.counts
        return answer


def _part(table: Array, spots: list[int], lots: Array | slice) -> Array:
    return table[spots, lots] if isinstance(lots, slice) else table[np.array(spots)[:, None], lots]


def rebuilt(roots: Sequence[Node], unknown: Callable[[WeightedSum], Node]) -> list[Node]:
    """The same nodes with something else for each total, and all folded that then can be."""
    done: dict[Node, Node] = {}
    for node in g.ordered(roots):
        if node.args:
            done[node] = g.ARITHMETIC[node.op](*[done[arg] for arg in node.args])
        else:
            done[node] = node if node.known else unknown(node.data)
    return [done[root] for root in roots]


def values(roots: Sequence[Node], answer: Array) -> list[int]:
    return [node.low for node in rebuilt(roots, lambda total: g.const(total.of(answer)))]
