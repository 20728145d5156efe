"""Lexicographic optimisation: each aim in turn, with the quickest solver that its shape allows."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.util import find_spec

from msgspec import Struct
from msgspec.structs import replace

from laden.base.numbers import first_where
from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import linear
from laden.optimise.deadline import Deadline, Unsolved
from laden.optimise.solve.greedy_start import greedy_start, with_bags_dealt
from laden.optimise.solve.levels import at_highest_level, few_values, with_levels
from laden.optimise.solve.linear_solvers import solve_linear
from laden.optimise.solve.linearise import is_limit
from laden.optimise.solve.problem import SearchProblem, SolverResult, narrowed
from laden.optimise.solve.tabu import tabu_search
from laden.optimise.solve.tidying import tidy
from laden.optimise.solve.totals import BITS, splits, values

TIE_SECONDS = 3.0  # the most that is spent on any one tie
RESERVE = 0.2  # of the time, which the goals leave for the ties


class SearchResult(Struct):
    """With no answer, `proved` means that there is none."""

    answer: Array | None
    proved: bool  # that no answer is better in the goals
    settled: int = 0  # how many of the first aims are proved to be at their best
    bound: int = 0  # on the first goal


def solve(problem: SearchProblem, start: Array, deadline: Deadline) -> SearchResult:
    """`start` is an answer to begin from, if it meets the conditions."""
    found, (spots, lots) = _opened(problem, start, deadline).run(), start.shape
    return found if found.answer is None else replace(found, answer=found.answer[:spots, :lots])


def _opened(problem: SearchProblem, start: Array, deadline: Deadline) -> AimSearch:
    """A search that has tried the first aim's highest level, where the fewest steps are left."""
    if not (hoped := at_highest_level(problem)):
        return AimSearch(with_levels(problem), start, deadline)
    held, level = hoped
    search = AimSearch(with_levels(held), start, deadline, level)
    is_proved = search.trial([]).proved
    if search.best is not None:
        return search
    return AimSearch(with_levels(problem), start, deadline, level - 1 if is_proved else level)


def has_general_solver() -> bool:
    return find_spec("ortools") is not None


class AimSearch:
    """`aims` are the problem's, then its tidy-ups. Those before `at` are held at their scores.

    The first aim can't pass `bound`.
    """

    def __init__(
        self, problem: SearchProblem, start: Array, deadline: Deadline, bound: int | None = None
    ) -> None:
        self.problem = problem = replace(problem, aims=problem.aims or [g.ZERO])
        self.deadline, self.tidying = deadline, len(problem.aims)
        stacks = problem.choices.counts > 1
        together = [g.neg(splits(problem.choices, stacks))] if problem.tidy_ups else []
        self.aims = [*problem.aims, *together, *problem.tidy_ups]
        self.is_linear = [
            n != self.tidying and linear(aim) is not None for n, aim in enumerate(self.aims)
        ]
        self.at, self.bound = 0, self.aims[0].high if bound is None else bound
        self.start = problem.before.copy()  # which has the levels' lots too
        self.start[: len(start), : start.shape[1]] = start
        self.best: Array | None = None
        self.scores: list[int] = []
        self.by_shape = True  # until the linear solvers have failed on a goal
        # The linear solvers rank answers by all the linear aims from `ranked_from` on. So one
        # proof often serves later aims too: `proof` has its answer's scores, as far as it goes.
        self.ranked_from = 0
        self.proof: list[int] = []
        self.opening: SearchProblem | None = None  # for the first aim, if it was narrowed already
        if all(values(problem.conditions, self.start)):
            self.offer(self.start)

    def run(self) -> SearchResult:
        goals, proved = self.problem.goal_count, []
        goal_time = self.deadline.left - min(RESERVE * self.deadline.left, TIE_SECONDS)
        with self.deadline.sooner(goal_time, answered=True):
            for at in range(max(1, goals)):
                proved.append(self.settle(at))
                if self.best is None:
                    return SearchResult(None, proved[0])
                if proved[-1]:
                    self.report(None, self.scores[0])
        for at in range(len(proved), self.tidying):
            with self.deadline.sooner(min(TIE_SECONDS, self.deadline.left / 2), answered=True):
                proved.append(self.settle(at))
        if self.problem.tidy_ups:
            with self.deadline.sooner(TIE_SECONDS, answered=True):
                tidy(self)
        settled = [*proved, False].index(False)
        return SearchResult(self.best, settled >= goals, settled, self.bound)

    def settle(self, at: int) -> bool:
        """Find the best for one aim, and say whether that is proved."""
        self.at = at
        if self.is_settled():
            return True
        if self.by_shape and (self.rank() if self.is_linear[self.at] else self.bisect()):
            return True
        if self.deadline.poll():
            return False
        bags_to_share = self.problem.bags and len(self.problem.blocks) > 1
        if self.best is None or (self.best is self.start and bags_to_share and not at):
            self.find_start()
        self.by_shape &= not self.is_linear[self.at]
        return self.is_settled() or self.by_cp_sat()

    def find_start(self) -> None:
        """Look for a fair answer, which CP-SAT can be slow to find in a large problem."""
        aims = self.aims[:1] if self.is_linear[0] else []
        whole = self.opening or narrowed(replace(self.problem, aims=aims, tidy_ups=[]))
        if whole and (self.best is None or all(map(is_limit, whole.conditions))):
            trial = narrowed(with_bags_dealt(whole)) or whole
            found = solve_linear(trial, self.deadline)[0].answer
            self.offer(greedy_start(trial) if found is None else found)

    def is_settled(self) -> bool:
        """Whether the best answer is at the present aim's bound, or an earlier proof covers it."""
        if not self.scores:
            return False
        at = self.at
        if self.scores[at] >= (self.aims[at].high if at else self.bound):
            return True
        return self.is_linear[at] and self.scores[: at + 1] == self.proof[: at + 1]

    def rank(self) -> bool:
        """Settle a linear aim with the linear solvers."""
        self.ranked_from = self.at
        found = self.trial([])
        if found.bound is not None:
            self.report(None, found.bound)
        return found.proved or self.is_settled()

    def bisect(self) -> bool:
        """Settle an aim such as a speed, each of whose levels is a set of linear limits."""
        at, aim = self.at, self.aims[self.at]
        if (aim.high - aim.low) >> BITS:
            return False
        few = few_values(aim)
        levels = few or range(aim.low, aim.high + 1)
        size = len(few) if few else aim.high - aim.low + 1

        def first_unreached() -> int:
            return first_where(lambda n: levels[n] > self.scores[at], 0, size) if self.scores else 0

        top = aim.high if at else self.bound
        low, high = first_unreached(), first_where(lambda n: levels[n] > top, 0, size) - 1
        n = (low + high) // 2 if at < self.problem.goal_count else low  # a tie seldom rises
        while low <= high and not self.deadline.poll():
            proved = self.trial([g.le(g.const(levels[n]), aim)]).proved
            if first_unreached() > n:
                # Aims move in steps, so an answer is often on the last one that can be reached.
                crept, low = n == low, first_unreached()
                n = (low + high) // 2 if crept else low
            elif proved:
                high = n - 1
                n = (low + high) // 2
            else:
                break
        self.report(None, levels[max(0, high)])
        return low > high

    def trial(self, extra: list[Node]) -> SolverResult:
        """Solve with some more conditions. It is proved if that covers the aims so far."""
        first, at = self.ranked_from, self.at
        ranked = [n for n in range(first, len(self.aims)) if self.is_linear[n]]
        held = self.held([n for n in range(at) if n not in ranked])
        aims = [self.aims[n] for n in ranked if n < self.tidying]
        tidy_ups = [self.aims[n] for n in ranked if n > self.tidying]
        conditions = [*self.problem.conditions, *held, *extra]
        problem = replace(self.problem, conditions=conditions, aims=aims, tidy_ups=tidy_ups)
        if not (trial := narrowed(problem)):
            return SolverResult(None, proved=True)
        if not (at or extra):
            self.opening = replace(trial, aims=trial.aims[:1], tidy_ups=[])
        floor = self.scores[ranked[0]] if ranked and ranked[0] < at else None
        found, count = solve_linear(trial, self.deadline, floor)
        if found.answer is None and not found.proved and extra and not self.deadline.poll():
            found.answer = greedy_start(trial)
        scores = self.offer(found.answer)
        if found.proved and found.answer is not None:
            end = ranked[count] if count < len(ranked) else len(self.aims)
            found.proved = end >= at
            if scores[:at] == self.scores[:at]:
                self.proof = scores[:end]
        return found

    def by_cp_sat(self) -> bool:
        at, aim = self.at, self.aims[self.at]
        floor = self.scores[at] if self.scores else aim.low
        conditions = [*self.problem.conditions, *self.held(range(at)), g.le(g.const(floor), aim)]
        if at == 0:
            conditions.append(g.le(aim, g.const(self.bound)))
        # From an answer that takes nothing, the solver would climb one thing at a time.
        hint = None if self.best is self.start else self.best
        problem = replace(self.problem, conditions=conditions, aims=[aim], tidy_ups=[], hint=hint)
        part = self.opening if self.opening and not at and hint is None else narrowed(problem)
        found = self.cp_sat(part, part.aims[0]) if part else SolverResult(None, proved=True)
        self.offer(found.answer)
        if found.bound is not None:
            self.report(None, found.bound)
        return found.proved

    def cp_sat(self, part: SearchProblem, aim: Node, briefly: bool = False) -> SolverResult:
        if has_general_solver():
            from laden.optimise.solve.cpsat import cp_sat

            return cp_sat(part, aim, self.deadline, self.report, briefly)
        found = None if briefly else tabu_search(part, self.deadline)
        if found is None and self.best is None and not self.deadline.poll():
            raise Unsolved
        return SolverResult(found, proved=False)

    def held(self, aims: Iterable[int]) -> list[Node]:
        """The conditions that keep some aims at their scores. Splits have no such form."""
        return [g.le(g.const(self.scores[n]), self.aims[n]) for n in aims if n != self.tidying]

    def offer(self, answer: Array | None) -> list[int]:
        """Keep an answer if it is the best so far. Returns its scores."""
        scores = [] if answer is None else values(self.aims, answer)
        if scores > self.scores:
            self.best, self.scores = answer, scores
            self.deadline.note(scores[0], self.bound)
        return scores

    def report(self, best: int | None, bound: int) -> None:
        """Note how the first goal stands, if that is the present aim."""
        if self.at == 0:
            self.bound = min(self.bound, bound)
            self.deadline.note(best, self.bound)
