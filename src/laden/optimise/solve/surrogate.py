"""The multiple knapsack problem, by surrogate relaxation.

Where things weigh the same whoever has them, some limits are bins. With all the bins as one, it is
a plain knapsack, and nothing can beat that knapsack's best. If the things that it takes can then be
packed into the real bins, they are the best answer.
"""

from __future__ import annotations

from fractions import Fraction
from math import lcm

import numpy as np
from msgspec.structs import replace

from laden.formula.arrays import Array
from laden.optimise.deadline import Deadline
from laden.optimise.solve.bin_packing import overflows, pack_bins
from laden.optimise.solve.knapsack import knapsack
from laden.optimise.solve.linear_program import BITS, LinearProgram
from laden.optimise.solve.problem import SolverResult
from laden.optimise.solve.totals import rough_sum


def fill_bins(program: LinearProgram, deadline: Deadline, tolerance: int) -> SolverResult | None:
    """None if the problem has another shape.

    If the things don't fit in their best bins, each may go in any fair one: one that takes less
    than `tolerance` off the goal.
    """
    if len(program.room) < 2 or not len(program.lots):
        return None
    ways = _Ways(program)
    if (scales := ways.scales()) is None:
        return None
    bins, size = scales > 0, len(program.lots)
    weights, into_one = scales @ ways.loads, ways.single & (scales[ways.row] > 0)
    # Each lot keeps its best way into a bin, which stands for all those of the same weight.
    standing = ways.best_by_lot(into_one)
    stand_in = standing[ways.lot]
    alike = into_one & (weights == weights[stand_in])
    kept = np.flatnonzero((~alike | (stand_in == np.arange(len(alike))))[:size])
    merged = replace(
        program,
        lots=program.lots[kept],
        spots=program.spots[kept],
        sources=program.sources[kept],
        counts=program.counts[kept],
        gains=program.gains[kept],
        uses=np.vstack([scales @ program.uses, program.uses[~bins]])[:, kept],
        room=np.append(scales @ program.room, program.room[~bins]),
    )
    found = knapsack(merged, deadline)
    if found.answer is None:
        return found

    times = np.zeros(len(alike), np.int64)
    times[kept] = found.answer[merged.spots, merged.lots]
    times[size:] = found.answer[program.sources[ways.firsts], program.lots[ways.firsts]]
    losses = (ways.gains[stand_in] - ways.gains) * program.unit
    best, fair = (ways.doors(alike & (losses < limit)) for limit in (1, tolerance))
    # A lot that has only one bin is in it already.
    lots = np.flatnonzero((np.count_nonzero(fair >= 0, axis=1) > 1) & (times[standing] > 0))
    taken = standing[lots]
    counts, times[taken] = times[taken], 0
    room = (scales * (ways.room - ways.loads @ times))[bins]
    best, fair = best[lots][:, bins], fair[lots][:, bins]
    doors, shares = _packed(weights[taken], counts, room, best, fair, deadline)
    times[doors[shares > 0]] = shares[shares > 0]
    # What found no room stays where it was, which may still be an answer.
    if (program.uses @ times[:size] > program.room).any():
        return SolverResult(None, proved=False, bound=found.bound)
    as_good = bool(shares.sum() == counts.sum() and not losses[doors[shares > 0]].any())
    return SolverResult(program.answer(times[:size]), found.proved and as_good, found.bound)


def _packed(
    weights: Array, counts: Array, room: Array, best: Array, fair: Array, deadline: Deadline
) -> tuple[Array, Array]:
    """The `best` doors if they let all in, or else the `fair` ones; and how many pass each."""
    if not (np.array_equal(best, fair) or overflows(weights, counts, room, best >= 0)):
        shares = pack_bins(weights, counts, room, best >= 0, deadline)
        if shares.sum() == counts.sum():
            return best, shares
    return fair, pack_bins(weights, counts, room, fair >= 0, deadline)


class _Ways:
    """Every option and then, for each lot, staying put; with what each loads on each limit."""

    def __init__(self, program: LinearProgram) -> None:
        is_first = np.append(True, program.lots[1:] != program.lots[:-1])
        self.firsts, lot = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        staying = -np.minimum(0, np.minimum.reduceat(program.uses, self.firsts, axis=1))
        self.loads = np.hstack([program.uses + staying.take(lot, axis=1), staying])
        self.lot = np.append(lot, np.arange(len(self.firsts)))
        self.gains = np.append(program.gains, np.zeros(len(self.firsts), np.int64))
        self.counts = program.counts[self.firsts]
        self.room = program.room + staying @ self.counts
        self.single = np.count_nonzero(self.loads, axis=0) == 1
        self.row, self.load = self.loads.argmax(0), self.loads.max(0)
        # From the worst to the best. Of equals, staying put is best, and then the first option.
        equals = np.append(np.arange(len(lot))[::-1], np.arange(len(lot), len(self.lot)))
        self.rising = equals[np.argsort(self.gains[equals], kind="stable")]

    def scales(self) -> Array | None:
        """What brings each bin to the same unit, and 0 for the other limits.

        The limit that most lots can load is a bin, and so is any that they load in proportion.
        """
        sizes = np.zeros((len(self.room), len(self.firsts)), np.int64)
        sizes[self.row[self.single], self.lot[self.single]] = self.load[self.single]
        main, ratios = sizes[np.count_nonzero(sizes, axis=1).argmax()], []
        for row in sizes:
            ours, theirs = (each[(row > 0) & (main > 0)] for each in (row, main))
            same = len(ours) > 1 and np.ptp(np.log(theirs / ours)) < 1e-12
            ratios.append(Fraction(int(theirs[0]), int(ours[0])) if same else Fraction(0))
        if sum(map(bool, ratios)) < 2:
            return None
        common = lcm(*(ratio.denominator for ratio in ratios))
        scales = [int(ratio * common) for ratio in ratios]
        most = rough_sum(self.load, self.counts[self.lot]) + abs(self.room).max()
        return None if sum(scales) * int(most) >> BITS else np.array(scales, np.int64)

    def best_by_lot(self, among: Array) -> Array:
        """Each lot's best of some ways, or -1."""
        ways, best = self.rising[among[self.rising]], np.full(len(self.firsts), -1)
        best[self.lot[ways]] = ways  # the last for each lot stands
        return best

    def doors(self, among: Array) -> Array:
        """By lot and limit, the best of some ways that loads it, or -1."""
        ways = self.rising[among[self.rising]]
        doors = np.full((len(self.firsts), len(self.room)), -1)
        doors[self.lot[ways], self.row[ways]] = ways
        return doors
