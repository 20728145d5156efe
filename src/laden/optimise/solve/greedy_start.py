"""A greedy try at any answer, however many limits there are. That it fails proves nothing."""

from __future__ import annotations

import numpy as np

from laden.formula.arrays import Array
from laden.formula.linear import linear
from laden.optimise.solve.linearise import is_limit
from laden.optimise.solve.problem import SearchProblem
from laden.optimise.solve.totals import values


def greedy_start(problem: SearchProblem) -> Array | None:
    """The heaviest things first, each to the spot whose tightest limit it leaves the most of."""
    choices, limits = problem.choices, list(filter(is_limit, problem.conditions))
    settled = choices.first() * (choices.ways == 1)
    # A row for each limit in each spot that it covers: the share of its room that a thing takes.
    rows: dict[tuple[int, int], Array] = {}
    for n, (amount, top) in enumerate(limit.args for limit in limits):
        factors, fixed = linear(amount) or ({}, 0)
        room = top.low - fixed - sum(total.of(settled) * f for total, f in factors.items())
        for total, factor in factors.items():
            for spot, weights in zip(total.spots, total.weights, strict=True):
                row = rows.setdefault((n, spot), np.zeros(len(choices.counts)))
                row[total.lots] += weights * (factor / max(room, 1))
    if not rows:
        return None
    (limit, spots), shares = np.array(list(rows)).T, np.array(list(rows.values())).T
    answer, left = settled, np.ones(len(limits))
    free = np.flatnonzero(choices.ways > 1)
    for lot in free[np.argsort(-shares[free].max(1), kind="stable")].tolist():
        count = int(choices.counts[lot])
        while count:
            some = -(-count // int(choices.ways[lot]))
            spare = np.where(choices.allowed[:, lot], np.inf, -np.inf)
            np.minimum.at(spare, spots, left[limit] - some * shares[lot])
            here = spots == (spot := int(spare.argmax()))
            left[limit[here]] -= some * shares[lot, here]
            answer[spot, lot] += some
            count -= some
    return answer if all(values(problem.conditions, answer)) else None
