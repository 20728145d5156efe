"""Variable aggregation: lots that load every sum alike share their variables.

Sixty things of five weights have only five ways to fill a bag. So a solver is asked how many of
each lot are taken, and how many of each class lie in each spot. That spares it every answer that
differs from another only by swapping like things between bags.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from laden.formula.arrays import Array
from laden.formula.linear import Linear
from laden.optimise.solve.totals import Choices, WeightedSum

CELLS = 20_000_000  # sums times spots times lots, past which each lot is a class of its own


class Aggregation:
    """The variables, by number: one for each `optional` lot, then for each class's further spots.

    What a class has in no further spot is in its `first` one. Spot 0 holds what is not taken.
    """

    def __init__(self, choices: Choices, totals: Iterable[WeightedSum], apart: Array) -> None:
        """The lots in the mask `apart` are each a class of their own."""
        self.choices, self.every_lot = choices, np.arange(len(choices.counts))
        self.kept = choices.allowed.copy()
        self.kept[0] = False
        self.first = self.kept.argmax(0)
        self.optional = np.flatnonzero(choices.allowed[0] & (self.first > 0))
        self.certain = choices.counts * ~choices.allowed[0]
        self.classes = self._classes(list(totals), apart)
        further = self.kept.copy()
        further[self.first, self.every_lot] = False
        # Each class is known by its first lot.
        self.lots, self.spots = np.nonzero((further & (self.classes == self.every_lot)).T)

    def _classes(self, totals: list[WeightedSum], apart: Array) -> Array:
        """For each lot, the first one that is like it."""
        if len(totals) * self.kept.size > CELLS:
            return self.every_lot
        rows = [self.kept, np.where(apart, self.every_lot, -1)[None]]
        for table in map(self._table, totals):
            extra = (table - table[self.first, self.every_lot]) * self.kept
            rows.append(extra[extra.any(1)])
        firsts: dict[bytes, int] = {}
        columns = enumerate(np.vstack(rows).T)
        return np.array([firsts.setdefault(each.tobytes(), lot) for lot, each in columns], np.intp)

    def _table(self, total: WeightedSum) -> Array:
        table = np.zeros(self.kept.shape, np.int64)
        total.add_to(table, 1)
        return table

    def tops(self) -> list[int]:
        """The most that each variable can be."""
        sizes = np.zeros(len(self.classes), np.int64)
        np.add.at(sizes, self.classes, self.choices.counts)
        return [*self.choices.counts[self.optional].tolist(), *sizes[self.lots].tolist()]

    def cells(self) -> dict[int, list[Linear[int]]]:
        """For each class with a choice of spots, how many of it are in each, from the first."""
        further: dict[int, list[int]] = {}
        for n, lot in enumerate(self.lots.tolist(), len(self.optional)):
            further.setdefault(lot, []).append(n)
        firsts = {lot: dict.fromkeys(numbers, -1) for lot, numbers in further.items()}
        for n, lot in enumerate(self.classes[self.optional].tolist()):
            firsts.get(lot, {})[n] = 1
        certain = np.zeros(len(self.classes), np.int64)
        np.add.at(certain, self.classes, self.certain)
        return {
            lot: [Linear(firsts[lot], int(certain[lot])), *(Linear({n: 1}) for n in numbers)]
            for lot, numbers in further.items()
        }

    def form(self, total: WeightedSum) -> Linear[int]:
        table = self._table(total)
        at_first = table[self.first, self.every_lot]
        taking = at_first - table[0]
        moving = table[self.spots, self.lots] - at_first[self.lots]
        factors = np.concatenate([taking[self.optional], moving])
        used = np.flatnonzero(factors)
        constant = int(table[0] @ self.choices.counts + taking @ self.certain)
        return Linear(dict(zip(used.tolist(), factors[used].tolist(), strict=True)), constant)

    def variables(self, answer: Array) -> list[int]:
        by_class = np.zeros(answer.shape[::-1], np.int64)
        np.add.at(by_class, self.classes, answer.T)
        taken = answer[1:, self.optional].sum(0)
        return [*taken.tolist(), *by_class[self.lots, self.spots].tolist()]

    def answer(self, variables: list[int], effort: Array) -> Array:
        """An answer with these variables, in which few things move and few stacks are split."""
        taken = self.certain.copy()
        taken[self.optional] = variables[: len(self.optional)]
        wanted = np.zeros(self.kept.shape, np.int64)
        wanted[self.spots, self.lots] = variables[len(self.optional) :][: len(self.lots)]
        wanted[self.first, self.every_lot] -= wanted.sum(0)
        np.add.at(wanted, (self.first, self.classes), taken)

        answer = np.zeros(self.kept.shape, np.int64)
        answer[0] = self.choices.counts - taken
        # First fit decreasing, after the lots that have a spot to stay in.
        stays = np.where(self.kept, effort, 1).min(0) <= 0
        order = np.lexsort([-taken, ~stays])
        for lot in order[taken[order] > 0].tolist():
            room, left = wanted[:, self.classes[lot]], int(taken[lot])
            while left:
                spots = np.flatnonzero(room)
                spot = min(spots, key=lambda n: (max(0, left - room[n]), effort[n, lot], room[n]))
                answer[spot, lot] = count = min(left, int(room[spot]))
                room[spot] -= count
                left -= count
        return answer
