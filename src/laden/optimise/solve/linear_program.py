"""A problem whose conditions are all limits, as an integer linear program in arrays."""

from __future__ import annotations

from math import gcd

import numpy as np
from msgspec import Struct

from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import linear
from laden.optimise.solve.linearise import is_limit
from laden.optimise.solve.problem import SearchProblem
from laden.optimise.solve.totals import common_factor

LIMITS = 40  # more are taken only while limits × lots × spots is within CELLS
CELLS = 50_000_000
BITS = 52  # of any sum, so that floats hold it exactly


class LinearProgram(Struct):
    """Each option moves one thing of a lot from where `base` has it to another spot.

    Options are in the order of their lots. One gains `gains` and uses a column of `uses`, whose
    rows must add up to no more than `room`. The goal is `offset + unit × gain`.
    """

    base: Array
    lots: Array
    spots: Array
    sources: Array
    counts: Array
    gains: Array
    uses: Array
    room: Array
    offset: int
    unit: int
    least_gain: int | None  # below which an answer is of no interest

    def answer(self, taken: Array) -> Array:
        """The answer that takes each option so many times."""
        answer = self.base.copy()
        used = np.flatnonzero(taken)
        answer[self.spots[used], self.lots[used]] = taken[used]
        np.subtract.at(answer, (self.sources[used], self.lots[used]), taken[used])
        return answer


def as_linear_program(
    problem: SearchProblem, goal: Node, floor: int | None
) -> LinearProgram | None:
    choices, conditions = problem.choices, problem.conditions
    most_limits = max(LIMITS, CELLS // max(1, choices.allowed.size))
    if len(conditions) > most_limits or not linear(goal) or not all(map(is_limit, conditions)):
        return None
    firsts, every_lot = choices.allowed.argmax(0), np.arange(len(choices.counts))
    others = choices.allowed.copy()
    others[firsts, every_lot] = False
    lots, spots = np.nonzero(others.T)
    sources, counts = firsts[lots], choices.counts[lots]
    # As flat indices, which NumPy reads several times as fast.
    first_cells, cells = firsts * len(firsts) + every_lot, spots * len(firsts) + lots

    found = []
    for node in (goal, *(g.sub(*condition.args) for condition in conditions)):
        factors, fixed = linear(node) or ({}, 0)
        unit = gcd(*factors.values()) or 1
        table, size = np.zeros(others.shape, np.int64), 0.0
        for total, factor in factors.items():
            times = abs(factor // unit)
            if times >> BITS or (size := size + times * total.reach) > 2**BITS:
                return None
            total.add_to(table, factor // unit)
        at_first = table.take(first_cells)
        changes = table.take(cells) - at_first[lots]
        shared = common_factor(changes) or 1
        found.append(
            (changes // shared, fixed + unit * int(at_first @ choices.counts), unit * shared)
        )
    (gains, offset, unit), *limits = found
    if any(abs(used // step) >> BITS for _, used, step in limits):
        return None
    uses = np.array([changes for changes, _, _ in limits], np.int64).reshape(len(limits), len(lots))
    room = np.array([-used // step for _, used, step in limits], np.int64)
    return LinearProgram(
        base=choices.first(),
        lots=lots,
        spots=spots,
        sources=sources,
        counts=counts,
        gains=gains,
        uses=uses,
        room=room,
        offset=offset,
        unit=unit,
        least_gain=None if floor is None else -((offset - floor) // unit),
    )
