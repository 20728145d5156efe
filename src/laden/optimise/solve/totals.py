"""The unknowns. An answer is a table of how many of each lot lie in each spot.

Graphs see it only through totals: `var` nodes that each stand for a weighted sum over the table.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import gcd

import numpy as np

from laden.base.errors import LadenError, Mistake
from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import linear, summed

BITS = 61  # of any number that NumPy or the solver is given
_FAR = np.int64(1 << 62)  # in a browser, NumPy's default integer has only 32 bits
_TERMS = 10_000  # past this, a sum inside a sum is left whole


class TooLarge(LadenError):
    def __init__(self, *mistakes: str | Mistake) -> None:
        hint = "Round a part of it to a coarser step, or ask about fewer things."
        super().__init__(*mistakes or [f"the numbers can pass the solver's {BITS} bits. {hint}"])


class WeightedSum:
    """`weights` has a row for each of `spots` and a column for each of `lots`. The rest are 0.

    `reach` is about the most that its terms can come to, if their signs are left out.
    """

    def __init__(self, spots: list[int], lots: Array | slice, weights: Array, reach: float) -> None:
        self.spots, self.lots, self.weights, self.reach = spots, lots, weights, reach
        self.cells = _cells(spots, lots)

    def of(self, answer: Array) -> int:
        return int(np.vdot(answer[self.cells], self.weights))

    def add_to(self, table: Array, factor: int) -> None:
        table[self.cells] += self.weights * factor


def _cells(spots: list[int], lots: Array | slice) -> tuple[Array | slice, Array | slice]:
    """An index to a table. With slices it gives a view, which spares a copy."""
    if spots == list(run := range(spots[0], spots[0] + len(spots))):
        return slice(run.start, run.stop), lots
    return np.array(spots) if isinstance(lots, slice) else np.array(spots)[:, None], lots


class Splits:
    """Stands, as a sum does, for how many more pieces some stacks are in than they need be."""

    def __init__(self, lots: Array) -> None:
        self.lots = lots  # a mask

    def of(self, answer: Array) -> int:
        return int(extra_pieces(answer) @ self.lots)


def extra_pieces(table: Array) -> Array:
    """For each lot, how many spots it is in, after the first. Spot 0 is none."""
    extra: Array = np.maximum(0, np.count_nonzero(table[1:], axis=0) - 1)
    return extra


class Choices:
    """Where each lot may go, as a table of spots by lots. Every thing goes to some spot."""

    def __init__(self, allowed: Array, counts: Array) -> None:
        self.allowed, self.counts = allowed, counts
        self._extremes: dict[WeightedSum, tuple[Array, Array]] = {}

    @cached_property
    def ways(self) -> Array:
        ways: Array = self.allowed.sum(0)
        return ways

    def total(self, weights: Mapping[int, Array], lots: Array | slice | None = None) -> Node:
        """The node for a sum, from the weights of `lots` in some spots."""
        if not weights:
            return g.ZERO
        lots = slice(len(self.counts)) if lots is None else lots
        return self._of_table(list(weights), lots, np.array(list(weights.values())))

    def _of_table(self, spots: list[int], lots: Array | slice, table: Array) -> Node:
        """The node for a sum, from a row of weights for each of `spots`. A slice is every lot."""
        table = table * self.allowed[_cells(spots, lots)]
        if not (factor := common_factor(table)):
            return g.ZERO
        table = table // factor if factor > 1 else table
        sizes = abs(table).max(0)
        if sizes.max() >> BITS or (reach := rough_sum(sizes, self.counts[lots])) >= 2**BITS:
            raise TooLarge
        if 2 * len(used := sizes.nonzero()[0]) < len(sizes):
            lots, table = used if isinstance(lots, slice) else lots[used], table[:, used]
        total = WeightedSum(spots, lots, table.astype(np.int64, copy=False), reach)
        return g.mul(self.node(total), g.const(factor))

    def count(self, spots: Sequence[int], lots: Sequence[int] | Array) -> Node:
        """The node for how many things of some lots are in some spots."""
        ones = np.ones(len(lots), np.int64)
        return self.total(dict.fromkeys(spots, ones), np.asarray(lots, np.intp))

    def pick(self, lot: int, numbers: Sequence[int]) -> Node:
        """The node for `numbers[spot]`, for a lot of one thing that is open to just those spots."""
        rises = [number - numbers[0] for number in numbers]
        if not (factor := gcd(*rises)):
            return g.const(numbers[0])
        low, high = min(rises) // factor, max(rises) // factor
        if (reach := max(-low, high)) >> BITS:
            raise TooLarge
        weights = np.array([[rise // factor] for rise in rises], np.int64)
        total = WeightedSum(list(range(len(numbers))), slice(lot, lot + 1), weights, reach)
        return g.add(g.mul(g.var(total, low, high), g.const(factor)), g.const(numbers[0]))

    def sum(self, weights: Mapping[int, Array], others: Sequence[Node]) -> Node:
        """`total(weights)` plus `others`, with all that is linear in them as one total.

        That shows when a thing weighs the same in a bag as out of it.
        """
        forms, rest = [], []
        for node in _addends(others):
            if form := linear(node):
                forms.append(form)
            else:
                rest.append(node)
        factors, constant = summed(forms)
        if len(factors) + bool(weights) < 2:
            return g.add(self.total(weights), *others)
        size = sum(abs(factor) * int(total.reach) for total, factor in factors.items())
        large = size >> 60 or any(array.dtype == object for array in weights.values())
        spots = sorted({*weights, *(spot for total in factors for spot in total.spots)})
        table = np.zeros((len(spots), len(self.counts)), object if large else np.int64)
        for spot, array in weights.items():
            table[bisect_left(spots, spot)] = array
        for total, factor in factors.items():
            rows = _cells([bisect_left(spots, spot) for spot in total.spots], total.lots)
            table[rows] += total.weights.astype(table.dtype, copy=False) * factor
        return g.add(
            self._of_table(spots, slice(len(self.counts)), table), *rest, g.const(constant)
        )

    def node(self, total: WeightedSum) -> Node:
        counts = self.counts[total.lots]
        least, most = self.extremes(total)
        return g.var(total, int(least @ counts), int(most @ counts))

    def extremes(self, total: WeightedSum) -> tuple[Array, Array]:
        """The least and the most that one thing of each of a total's lots can add to it."""
        if total not in self._extremes:
            here = self.allowed[total.cells]
            elsewhere = (self.ways[total.lots] == here.sum(0)) * _FAR
            least = np.minimum(np.where(here, total.weights, _FAR).min(0), elsewhere)
            most = np.maximum(np.where(here, total.weights, -_FAR).max(0), -elsewhere)
            self._extremes[total] = least, most
        return self._extremes[total]

    def first(self) -> Array:
        """The answer that puts every lot in the first spot open to it."""
        answer = np.zeros(self.allowed.shape, np.int64)
        answer[self.allowed.argmax(0), np.arange(len(self.counts))] = self.counts
        return answer


def splits(choices: Choices, lots: Array) -> Node:
    most = np.minimum(extra_pieces(choices.allowed), choices.counts - 1)
    return g.var(Splits(lots), 0, int(most @ lots))


def rough_sum(sizes: Array, counts: Array) -> float:
    """`sizes @ counts` in floats, which can't overflow. With `@`, BLAS would start its threads."""
    return float(np.multiply(sizes, counts, dtype=float, casting="unsafe").sum())


def common_factor(table: Array) -> int:
    """The greatest common divisor, or 0 if all are 0. A few of them usually show that it is 1."""
    numbers = table[table != 0]
    few = gcd(*numbers[:8].tolist())
    return few if few == 1 or len(numbers) <= 8 else int(np.gcd.reduce(numbers))


def _addends(nodes: Sequence[Node]) -> list[Node]:
    """The terms of a sum, with sums inside it multiplied out."""
    found, waiting = [], [(node, 1) for node in nodes]
    for node, factor in waiting:
        if node.op == "add" and len(waiting) < _TERMS:
            waiting += [(arg, factor) for arg in node.args]
        elif node.op == "mul" and node.args[1].known:
            waiting.append((node.args[0], factor * node.args[1].low))
        else:
            found.append(g.mul(node, g.const(factor)))
    return found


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
