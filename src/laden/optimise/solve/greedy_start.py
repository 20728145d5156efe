"""Greedy tries at an answer to begin from. That they fail proves nothing."""

from __future__ import annotations

import numpy as np

from laden.formula.arrays import Array
from laden.formula.linear import linear
from laden.optimise.solve.linearise import is_limit
from laden.optimise.solve.problem import SearchProblem, restricted
from laden.optimise.solve.totals import values


def with_bags_dealt(problem: SearchProblem) -> SearchProblem:
    """Each useful bag goes to the next character in turn, which leaves only bins to fill."""
    allowed = problem.choices.allowed.copy()
    spots: dict[int, list[int]] = {}
    for inside, (spot, lot) in problem.bags.items():
        if allowed[inside].any() and allowed[spot, lot] and spot not in problem.bags:
            spots.setdefault(lot, []).append(spot)
    for turn, (lot, open_to) in enumerate(spots.items()):
        allowed[:, lot] = False
        allowed[open_to[turn % len(open_to)], lot] = True
    return restricted(problem, allowed)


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
