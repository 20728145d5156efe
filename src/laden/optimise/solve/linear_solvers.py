"""Laden's own solvers, for a problem whose conditions and aims are all linear."""

from __future__ import annotations

from math import gcd

from msgspec import Struct

from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import linear
from laden.optimise.deadline import Deadline
from laden.optimise.solve.knapsack import knapsack
from laden.optimise.solve.linear_program import LinearProgram, as_linear_program
from laden.optimise.solve.problem import SearchProblem, SolverResult
from laden.optimise.solve.surrogate import fill_bins
from laden.optimise.solve.totals import values

MERGED = 2**46  # aims are settled together while one number of this size can rank them all
FEW_BINS = 3  # with more, the knapsack solver is lost among answers that are alike


class Weighted(Struct):
    """One `node` that ranks answers as the first `count` of some linear aims do.

    The first aim is `node // weight * step + constant`, and the last is in `node % last_span`.
    """

    node: Node
    count: int
    weight: int
    step: int
    constant: int
    last_span: int = 1

    def first_aim(self, value: int) -> int:
        return value // self.weight * self.step + self.constant

    def least_with(self, first_aim: int) -> int:
        return (first_aim - self.constant) // self.step * self.weight


def weighted(aims: list[Node]) -> Weighted:
    """The weighted sum method: each aim's step outweighs the whole range of those after it."""
    merged = None
    for aim in aims:
        form = linear(aim)
        assert form is not None
        step = gcd(*form.factors.values()) or 1
        steps = g.div(g.sub(aim, g.const(form.constant)), g.const(step))
        span = steps.high - steps.low + 1
        if merged is None:
            merged = Weighted(steps, count=1, weight=1, step=step, constant=form.constant)
        elif (merged.node.high - merged.node.low + 1) * span > MERGED:
            break
        else:
            merged.node = g.add(g.mul(merged.node, g.const(span)), steps, g.const(-steps.low))
            merged.count, merged.weight = merged.count + 1, merged.weight * span
            merged.last_span = span
    assert merged is not None
    return merged


def solve_linear(
    problem: SearchProblem, deadline: Deadline, floor: int | None = None
) -> tuple[SolverResult, int]:
    """Try for several aims at once, and say how many are proved. The bound is on the first.

    An answer whose first aim is below `floor` may be passed over.
    """
    aims = [*problem.aims, *problem.tidy_ups] or [g.ZERO]
    has_bins = len(problem.conditions) > 1
    programs: dict[int, tuple[Weighted, LinearProgram | None]] = {}
    answers: list[Array] = []
    bounds: list[int] = []
    # The later aims can fill the bins too tightly to be packed, so the first is also tried alone.
    tries = [(True, len(aims)), *([(True, 1)] if len(aims) > 1 else []), (False, len(aims))]
    for as_bins, count in tries:
        if as_bins and not has_bins:
            continue
        if count not in programs:
            merged = weighted(aims[:count])
            least = None if floor is None else merged.least_with(floor)
            programs[count] = merged, as_linear_program(problem, merged.node, least)
        merged, program = programs[count]
        if program is None or (not as_bins and bounds and len(program.room) > FEW_BINS):
            break
        # The last tidy-up prefers one bin to another. It is only for looks, so it can go unsettled.
        span = merged.last_span if problem.tidy_ups and merged.count == len(aims) else 1
        found = fill_bins(program, deadline, span) if as_bins else knapsack(program, deadline)
        has_bins = found is not None
        if found is None:
            continue
        if not found.proved and found.answer is not None and found.bound is not None:
            # Dividing leaves the other aims, in which the answer may still meet the bound.
            found.proved = values([merged.node], found.answer)[0] // span >= found.bound // span
        found.bound = None if found.bound is None else merged.first_aim(found.bound)
        if found.proved:
            is_enough = problem.tidy_ups and merged.count == len(aims) - 1
            return found, len(aims) if is_enough else merged.count
        if found.answer is not None:
            answers.append(found.answer)
        if found.bound is not None:
            bounds.append(found.bound)
    best = max(answers, key=lambda answer: values(aims, answer), default=None)
    return SolverResult(best, proved=False, bound=min(bounds, default=None)), 0
