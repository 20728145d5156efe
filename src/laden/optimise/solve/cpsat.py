"""The general solver: any arithmetic over totals, as a model for OR-Tools CP-SAT."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, gcd, isfinite
from threading import Thread
from typing import Any

from ortools.sat.python import cp_model

from laden.formula.graph import Node
from laden.formula.linear import Linear
from laden.optimise.deadline import Deadline, OutOfTime
from laden.optimise.solve.problem import SearchProblem, SolverResult
from laden.optimise.solve.totals import TooLarge
from laden.optimise.solve.translation import Translation

WORKERS = 8  # each has its own strategy, which helps even on fewer cores
FIRST_TRY = 0.15  # CP-SAT's "deterministic seconds" for one worker, whose answers never vary
GRACE = 5  # seconds to wait for a solver that was told to stop
HOPELESS = 500_000  # variables. With more, it would only spend gigabytes on an answer in hand
_POLL = 0.05


def cp_sat(
    problem: SearchProblem,
    goal: Node,
    deadline: Deadline,
    report: Callable[[int | None, int], None],
    briefly: bool,
) -> SolverResult:
    """`report` is told the best value so far and the bound."""
    found, hint = SolverResult(None, proved=False, bound=goal.high), problem.hint
    if deadline.best is not None and (problem.choices.ways - 1).sum() > HOPELESS:
        return found
    try:
        written = Translation(problem, goal, deadline)
    except OutOfTime:
        return found
    model, (terms, fixed) = written.model, written.sums[goal]
    step = gcd(*terms.values()) or 1
    objective = written.expression(Linear(terms), step)
    model.maximize(objective)
    if model.validate():
        raise TooLarge

    def above(bound: float) -> int:
        # The solver reports in floats, which may be a little off for large numbers.
        return ceil(bound + abs(bound) // 2**50) * step + fixed if isfinite(bound) else goal.high

    class Reporting(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            report(round(self.objective_value) * step + fixed, above(self.best_objective_bound))

    top = goal.high
    for workers in (1, WORKERS):
        if hint is not None:
            written.hint(hint)
        solver = cp_model.CpSolver()
        options = solver.parameters
        # `_watched` stops it on time. Its own limit is met early, by as long as its slowest step.
        options.num_workers, options.max_time_in_seconds = workers, 2 * deadline.left + GRACE
        options.absolute_gap_limit, options.catch_sigint_signal = 0, False
        if workers == 1:
            # Most models are solved sooner than they would be presolved.
            options.max_deterministic_time, options.cp_model_presolve = FIRST_TRY, False
            options.cp_model_probing_level = options.symmetry_level = 0
            options.linearization_level, options.add_lp_constraints_lazily = 2, False
        status = _watched(solver, model, Reporting(), deadline)
        if status == cp_model.MODEL_INVALID:
            raise TooLarge
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            hint = found.answer = written.answer(list(solver.response_proto.solution))
            found.bound = top = min(top, above(solver.best_objective_bound))
            model.add(objective >= solver.value(objective))
        found.proved = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
        if found.proved or briefly or deadline.poll():
            break
    return found


def takes(problem: SearchProblem, node: Node) -> bool:
    """Whether a node's numbers are small enough."""
    try:
        written = Translation(problem, node)
        written.at_most_zero(written.sums[node])
    except TooLarge:
        return False
    return not written.model.validate()


def _watched(
    solver: cp_model.CpSolver, model: cp_model.CpModel, callback: Any, deadline: Deadline
) -> Any:
    """Solve in another thread, so that this one can report progress and hear Ctrl-C."""
    status = []
    thread = Thread(target=lambda: status.append(solver.solve(model, callback)), daemon=True)
    thread.start()
    try:
        while thread.is_alive() and not deadline.poll():
            thread.join(_POLL)
    finally:
        # A stop is lost if it comes before the search begins, and some of presolve never hears it.
        for _ in range(int(GRACE / _POLL)):
            if thread.is_alive():
                solver.stop_search()
                thread.join(_POLL)
    return status[0] if status else cp_model.UNKNOWN
