"""Settling each goal in turn, with the quickest solver that the problem's shape allows."""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile
from math import gcd

from msgspec import Struct
from msgspec.structs import replace

from laden.base.extras import needing
from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import linear
from laden.optimise.deadline import Deadline
from laden.optimise.solve.greedy_start import greedy_start
from laden.optimise.solve.knapsack import knapsack
from laden.optimise.solve.linear_program import LinearProgram, as_linear_program
from laden.optimise.solve.problem import SearchProblem, SolverResult, narrowed
from laden.optimise.solve.surrogate import fill_bins
from laden.optimise.solve.totals import values

MERGED = 2**46  # goals are settled together while one number of this size can rank them all
FEW_BINS = 3  # with more, the knapsack solver is lost among answers that are alike

_Solver = Callable[[LinearProgram, Deadline], SolverResult | None]


class SearchResult(Struct):
    """With no answer, `settled` above 0 means that there is none."""

    answer: Array | None
    settled: int  # how many of the goals and tidy-ups are proved to be at their best
    bound: int  # on the first goal


def solve(problem: SearchProblem, start: Array, deadline: Deadline) -> SearchResult:
    """`start` is an answer to begin from, if it meets the conditions."""
    return _Search(problem, start, deadline).run()


class _Search:
    def __init__(self, problem: SearchProblem, start: Array, deadline: Deadline) -> None:
        self.problem, self.deadline = problem, deadline
        self.aims = [*problem.goals, *problem.tidy_ups] or [g.ZERO]
        self.best: Array | None = None
        self.scores: list[int] = []
        self.hard = False  # whether the quick solvers have failed on an earlier goal
        self.settled, self.bound = 0, self.aims[0].high
        if all(values(problem.conditions, start)):
            self.offer(start)

    def offer(self, answer: Array | None) -> None:
        if answer is not None and (scores := values(self.aims, answer)) > self.scores:
            self.best, self.scores = answer, scores

    def report(self, best: int | None, bound: int) -> None:
        """Note how the goal in hand stands."""
        if self.problem.goals and not self.settled:
            self.bound = min(self.bound, bound)
            known = self.scores[:1] + ([] if best is None else [best])
            self.deadline.best, self.deadline.bound = max(known, default=None), self.bound

    def run(self) -> SearchResult:
        part: SearchProblem | None = self.problem
        while part and self.settled < len(self.aims):
            if not (part := narrowed(part)):
                break
            aims = [*part.goals, *part.tidy_ups] or [g.ZERO]
            self.report(None, aims[0].high)
            if not (done := self.settle(part, aims)):
                return SearchResult(self.best, self.settled, self.bound)
            if self.best is None:
                break
            scores = self.scores[self.settled :]
            self.report(None, scores[0])
            self.settled += done
            held = [g.le(g.const(scores[n]), aims[n]) for n in range(done)]
            part = replace(
                part,
                conditions=part.conditions + held,
                goals=part.goals[done:],
                tidy_ups=part.tidy_ups[max(0, done - len(part.goals)) :],
            )
        return SearchResult(self.best, len(self.aims), self.bound)

    def settle(self, part: SearchProblem, aims: list[Node]) -> int:
        """Find the best for some of the first aims, and say how many. It is 0 if it gave up."""
        if done := self.at_best(aims):
            return done
        goal = aims[0]
        found, done = self.quickly(part, aims)
        self.offer(found.answer)
        if found.proved:
            return done
        top = goal.high if found.bound is None else min(goal.high, found.bound)
        tidiest = False
        if not linear(goal):
            top, tidiest = self.by_levels(part, goal)
        self.report(None, top)
        if top < goal.low or (self.scores and self.scores[self.settled] >= top):
            return len(aims) if tidiest and len(part.goals) == 1 else max(1, self.at_best(aims))
        if self.deadline.poll():
            return 0
        if self.best is None and not goal.known and (trial := narrowed(replace(part, goals=[]))):
            # Any answer at all, which the general solver can be slow to find in a large problem.
            self.offer(self.some_answer(trial, [g.ZERO])[0].answer)
            if self.scores and self.scores[self.settled] >= top:
                return 1
        with needing("optimise"):
            from laden.optimise.solve.cpsat import cp_sat

        self.hard = self.hard or found.bound is not None
        floor = self.scores[self.settled] if self.scores else goal.low
        conditions = [*part.conditions, g.le(g.const(floor), goal), g.le(goal, g.const(top))]
        briefly = bool(self.scores and part.tidy_ups) and len(aims) == 1  # it is only for looks
        found = cp_sat(
            part.choices, conditions, goal, self.best, self.deadline, self.report, briefly
        )
        self.offer(found.answer)
        if found.bound is not None:
            self.report(None, found.bound)
        return int(found.proved)

    def at_best(self, aims: list[Node]) -> int:
        """How many of the first aims the best answer so far plainly can't be beaten on."""
        pairs = zip(self.scores[self.settled :], aims, strict=False)
        return len(list(takewhile(lambda pair: pair[0] >= pair[1].high, pairs)))

    def quickly(self, part: SearchProblem, aims: list[Node]) -> tuple[SolverResult, int]:
        """Try for several aims at once, and say how many. The bound is on the first."""
        tries: list[tuple[_Solver, list[Node]]] = [(fill_bins, aims), (knapsack, aims)]
        if part.tidy_ups and aims[1:] and not aims[-1].known:
            # The last tidy-up prefers one bin to another, which hides that they are alike.
            # It is only for looks, so it can go unsettled.
            tries.insert(1, (fill_bins, aims[:-1]))
        answers: list[Array] = []
        bounds: list[int] = []
        rows = None
        for solver, some in () if self.hard else tries:
            merged, done, first = _merged(some)
            if rows is None or len(tries) > 2:
                rows = as_linear_program(part.choices, part.conditions, merged)
            if rows is None or (solver is knapsack and bounds and len(rows.room) > FEW_BINS):
                break
            if found := solver(rows, self.deadline):
                if found.proved:
                    return found, len(aims) if done == len(some) else done
                answers += [] if found.answer is None else [found.answer]
                bounds += [] if found.bound is None else [first(found.bound)]
        best = max(answers, key=lambda answer: values(aims, answer), default=None)
        return SolverResult(best, False, min(bounds, default=None)), 0

    def some_answer(self, part: SearchProblem, aims: list[Node]) -> tuple[SolverResult, int]:
        """As `quickly`, but an answer that is not the best is worth a try too."""
        found, done = self.quickly(part, aims)
        if found.answer is None and not found.proved and not self.deadline.poll():
            found.answer = greedy_start(part)
        return found, done

    def by_levels(self, part: SearchProblem, goal: Node) -> tuple[int, bool]:
        """Bisect on a goal such as a speed, each of whose levels is a set of limits.

        Returns the highest level that was not ruled out, and whether no answer is both as good
        as the best so far and tidier.
        """
        low = max(goal.low, self.scores[self.settled] + 1 if self.scores else goal.low)
        high, tidiest = goal.high, False
        level = (low + high) // 2
        while low <= high and not self.deadline.poll():
            reached = g.le(g.const(level), goal)
            trial = narrowed(replace(part, conditions=[*part.conditions, reached], goals=[]))
            aims = (trial and trial.tidy_ups) or [g.ZERO]
            found, done = self.some_answer(trial, aims) if trial else (SolverResult(None, True), 0)
            if found.answer is not None:
                self.offer(found.answer)
                tidiest = done == len(aims)
                # Goals move in steps, so an answer is often on the last one that can be reached.
                crept, low = level == low, self.scores[self.settled] + 1
                level = (low + high) // 2 if crept else low
            elif found.proved:
                high = level - 1
                level = (low + high) // 2
            else:
                break
        return high, tidiest


def _merged(aims: list[Node]) -> tuple[Node, int, Callable[[int], int]]:
    """One node that ranks as the first aims do, how many those are, and how to read the first."""
    if not (form := linear(aims[0])):
        return aims[0], 1, int
    merged, done, weight = g.ZERO, 0, 1
    for aim in aims:
        if not (next_form := linear(aim)):
            break
        step = gcd(*next_form[0].values()) or 1
        steps = g.div(g.sub(aim, g.const(next_form[1])), g.const(step))
        span = steps.high - steps.low + 1
        if done and (merged.high - merged.low + 1) * span > MERGED:
            break
        if done:
            steps, weight = g.sub(steps, g.const(steps.low)), weight * span
        merged, done = g.add(g.mul(merged, g.const(span)), steps), done + 1
    return merged, done, lambda n: n // weight * (gcd(*form[0].values()) or 1) + form[1]
