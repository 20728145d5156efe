"""Local search: ways to tidy an answer that is too large to be tidied in full."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from msgspec.structs import replace

from laden.formula.arrays import Array
from laden.optimise.solve.problem import SearchProblem, restricted

SMALL = 200  # options. A problem with no more is searched whole


def is_small(problem: SearchProblem) -> bool:
    return bool((problem.choices.ways - 1).sum() <= SMALL)


def without_leftovers(problem: SearchProblem) -> SearchProblem:
    """The neighbourhood of a large problem's hint in which what it leaves behind stays there."""
    choices, hint = problem.choices, problem.hint
    if hint is None or is_small(problem):
        return problem
    allowed = choices.allowed.copy()
    allowed[1:, (hint[0] == choices.counts) & (problem.before[0] > 0)] = False
    return restricted(problem, allowed)


def with_whole_stacks(
    problem: SearchProblem, answer: Array, split: Array
) -> tuple[SearchProblem, Array]:
    """The neighbourhood of an answer in which bags and `split` stacks keep to their spots.

    Any other stack that is all taken, or all left, counts as one thing. The array has their sizes.
    """
    counts, pinned = problem.choices.counts, split.copy()
    pinned[[lot for _, lot in problem.bags.values()]] = True
    allowed = problem.choices.allowed & ((answer > 0) | ~pinned)
    sizes = np.where(~split & (answer[0] % counts == 0), counts, 1)
    return restricted(replace(problem, hint=None), allowed, sizes), sizes


def tidier(answer: Array, lot: int, home: int) -> Iterator[Array]:
    """Answers with one piece of a lot back at its `home` spot, or joined to another piece."""
    spots = np.flatnonzero(answer[:, lot]).tolist()
    kept = [spot for spot in spots if spot]
    pairs = [(spot, home) for spot in kept if home and spot != home]
    for source, target in dict.fromkeys([*pairs, *permutations(kept, 2)]):
        moved = answer.copy()
        moved[target, lot] += moved[source, lot]
        moved[source, lot] = 0
        yield moved
