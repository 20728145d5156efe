"""Settling the tidy-ups. They are only for looks, so the general solver has one short try."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.optimise.solve.linear_solvers import weighted
from laden.optimise.solve.local_search import is_small, tidier, with_whole_stacks, without_leftovers
from laden.optimise.solve.problem import SearchProblem, SolverResult, narrowed
from laden.optimise.solve.totals import extra_pieces, splits, values

if TYPE_CHECKING:
    from laden.optimise.solve.search import AimSearch


def tidy(search: AimSearch) -> None:
    """For a search whose other aims are settled."""
    if all(_is_tidy(search, at) for at in range(search.tidying, len(search.aims))):
        return
    conditions = [*search.problem.conditions, *search.held(range(search.tidying))]
    problem = replace(search.problem, conditions=conditions, aims=[], hint=search.best)
    problem = without_leftovers(problem)
    if search.deadline.poll() or not (part := narrowed(problem)):
        return
    if not _tidy_relaxed(search, part):
        if search.best is not problem.hint:
            part = replace(part, hint=search.best)
        if not _tidiest(search, part, part.choices.counts > 1).proved:
            _climb(search)


def _is_tidy(search: AimSearch, at: int) -> bool:
    search.at = at
    if not search.is_settled() and search.by_shape and search.is_linear[at]:
        search.rank()
    return search.is_settled()


def _tidy_relaxed(search: AimSearch, part: SearchProblem) -> bool:
    """Count splits only of the stacks that have some, and say whether that settled it.

    The other stacks then share variables. If the answer splits those too, they are packed
    again whole. Only a small problem must then equal the relaxation in the last tidy-up.
    """
    assert search.best is not None
    split = extra_pieces(search.best) > 0
    relaxed = _tidiest(search, part, split)
    if relaxed.answer is None:
        return False
    if extra_pieces(relaxed.answer)[~split].any():
        near, sizes = with_whole_stacks(part, relaxed.answer, split)
        _tidiest(search, near, near.choices.counts > 1, sizes)
    ideal = values([g.neg(splits(part.choices, split)), *part.tidy_ups], relaxed.answer)
    end = None if is_small(part) else -1
    return relaxed.proved and search.scores[search.tidying :][:end] >= ideal[:end]


def _tidiest(
    search: AimSearch, part: SearchProblem, stacks: Array, sizes: Array | int = 1
) -> SolverResult:
    """One short try, which counts the splits of `stacks`. A count of 1 is `sizes` things."""
    aims = [g.neg(splits(part.choices, stacks)), *part.tidy_ups]
    found = search.cp_sat(part, weighted(aims).node, briefly=True)
    search.offer(None if found.answer is None else found.answer * sizes)
    return found


def _climb(search: AimSearch) -> None:
    """Take each step of the local search that helps."""
    assert search.best is not None
    problem = search.problem
    for lot in np.flatnonzero((search.best != problem.before).any(0)).tolist():
        before = None
        while before is not search.best and not search.deadline.poll():
            before = search.best
            for answer in tidier(before, lot, int(problem.before[:, lot].argmax())):
                if all(values(problem.conditions, answer)):
                    search.offer(answer)
