"""Tabu search, which stands in where the general solver is not installed. It proves nothing.

Each step tries every move of some things from one spot to another, all at once on arrays. It may
break conditions, at a price that rises while they stay broken and falls while they hold, so it
swings across the edge of what fits, where the best answers are (strategic oscillation).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from msgspec.structs import replace

from laden.formula import graph as g
from laden.formula.arrays import Array, Kernel
from laden.formula.graph import Node
from laden.optimise.deadline import Deadline
from laden.optimise.solve.greedy_start import with_bags_dealt
from laden.optimise.solve.lagrangian import times
from laden.optimise.solve.levels import few_values
from laden.optimise.solve.linearise import Rewriting
from laden.optimise.solve.problem import SearchProblem, narrowed
from laden.optimise.solve.totals import values

PATIENCE = 200  # steps with no better answer
MOVES = 2_000  # of more than this, each step tries a sample
CELLS = 20_000_000  # totals times spots times lots
RISE, FALL = 1.3, 1.15  # of a condition's price, in one step
PRICES = 1e-2, 1e6  # the least and the most
TENURE = 8  # steps for which a lot may have to rest
EFFORT = 1e-4  # the cost of an untidy move, as a share of a usual gain


def tabu_search(problem: SearchProblem, deadline: Deadline) -> Array | None:
    """The best answer that it finds for the first aim, if any. Every run gives the same."""
    found = [_climb(problem, deadline)]
    # A bag is only a burden until it is filled, so one search begins with the bags handed out.
    if problem.bags and (dealt := narrowed(with_bags_dealt(replace(problem, hint=None)))):
        found.append(_climb(dealt, deadline))
    answers = [answer for answer in found if answer is not None]
    return max(answers, key=lambda answer: values(problem.aims, answer), default=None)


def _climb(problem: SearchProblem, deadline: Deadline) -> Array | None:
    aim = problem.aims[0]
    if not (levels := few_values(aim)):
        return _Walk(problem, problem.conditions, aim).run(problem.hint, deadline)
    # No single move may raise an aim such as a speed, so each next level is made a condition.
    best, rewriting = problem.hint, Rewriting()
    for level in levels:
        if best is None or values([aim], best)[0] < level:
            reached = rewriting.reaching(aim, level)
            found = _Walk(problem, [*problem.conditions, *reached], g.ZERO).run(best, deadline)
            if found is None:
                break
            best = found
    return best


class _Walk:
    """`outputs` are the aim, and then how far each condition is from holding."""

    def __init__(self, problem: SearchProblem, conditions: Sequence[Node], aim: Node) -> None:
        self.problem, self.aim = problem, aim
        self.outputs = [aim, *map(_excess, conditions)]
        self.totals = [node for node in g.ordered(self.outputs) if node.op == "var"]
        self.random = np.random.default_rng(0)

    def run(self, hint: Array | None, deadline: Deadline) -> Array | None:
        choices, before = self.problem.choices, self.problem.before
        may_stay = ((before == 0) | choices.allowed).all(0)
        start = np.where(may_stay, before, choices.first()) if hint is None else hint
        score, *excesses = values(self.outputs, start)
        best, score = (start, score) if max(excesses, default=0) <= 0 else (None, self.aim.low - 1)
        if score >= self.aim.high or not 0 < len(self.totals) * before.size <= CELLS:
            return best
        last_gain = 0
        for step, found in enumerate(self.steps(start.copy())):
            if found and found[0] > score:
                (score, best), last_gain = found, step
            if score >= self.aim.high or step > last_gain + PATIENCE or deadline.poll():
                break
        return best

    def steps(self, answer: Array) -> Iterator[tuple[int, Array] | None]:
        """For each step, the best answer within one move that meets the conditions, and its aim."""
        weights = np.zeros((len(self.totals), *answer.shape), np.int64)
        for table, total in zip(weights, self.totals, strict=True):
            total.data.add_to(table, 1)
        kernel, sums = Kernel(self.totals, self.outputs), (weights * answer).sum((1, 2))
        effort, tabu_until = self.problem.effort, np.zeros(answer.shape[1], np.int64)
        prices, units = np.ones(len(self.outputs) - 1), None
        for step in count():
            lots, sources, targets, counts = moves = self.moves(answer)
            after = sums[:, None] + (weights[:, targets, lots] - weights[:, sources, lots]) * counts
            exact = [np.broadcast_to(each, lots.shape) for each in kernel(list(after))]
            table = np.array(exact, float)
            if units is None:  # how much a move usually changes each output
                units = np.maximum(1, table.std(1))[:, None]
            (gains,), excesses = np.split(table / units, [1])
            if len(fitting := np.flatnonzero((excesses <= 0).all(0))):
                n = fitting[exact[0][fitting].argmax()]
                yield int(exact[0][n]), _moved(answer, moves[:, n])
            else:
                yield None
            costs = times(prices, np.maximum(0, excesses)) - gains
            costs += EFFORT * (effort[targets, lots] - effort[sources, lots])
            costs += EFFORT * (counts < answer[sources, lots])
            # A lot that has just moved must rest, or the next step would only take that back.
            n = np.lexsort([costs, tabu_until[lots] > step])[0]
            answer, sums = _moved(answer, moves[:, n]), after[:, n]
            tabu_until[lots[n]] = step + self.random.integers(2, TENURE)
            prices = np.clip(np.where(excesses[:, n] > 0, prices * RISE, prices / FALL), *PRICES)

    def moves(self, answer: Array) -> Array:
        """A column for each move: the lot, from where, to where, and how many."""
        spots, lots = np.nonzero(answer)
        others = self.problem.choices.allowed[:, lots]
        others[spots, np.arange(len(lots))] = False
        targets, pieces = np.nonzero(others)
        lots, sources = lots[pieces], spots[pieces]
        found = [np.array([lots, sources, targets, answer[sources, lots]])]
        while (larger := found[-1][:, found[-1][3] > 1]).size:  # a half, a quarter, and so on
            larger[3] //= 2
            found.append(larger)
        moves = np.hstack(found)
        return self.random.choice(moves, min(MOVES, moves.shape[1]), replace=False, axis=1)


def _moved(answer: Array, move: Array) -> Array:
    (lot, source, target, number), moved = move, answer.copy()
    moved[source, lot] -= number
    moved[target, lot] += number
    return moved


def _excess(condition: Node) -> Node:
    """How far a condition is from holding. It holds at 0 and below."""
    match condition.op:
        case "le":
            return g.sub(*condition.args)
        case "and":
            return g.add(*(g.greatest(g.ZERO, _excess(part)) for part in condition.args))
        case "or":
            return g.least(*map(_excess, condition.args))
    return g.negate(condition)
