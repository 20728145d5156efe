"""A problem, and ruling out the choices that no best answer needs."""

from __future__ import annotations

from functools import cache
from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import linear
from laden.optimise.solve.linearise import assuming, is_bound, is_limit, simplified
from laden.optimise.solve.monotonicity import DOWN, UP, directions
from laden.optimise.solve.totals import Choices, WeightedSum, rebuilt

RIVALS = 12  # a spot is compared with this many of the first that its character has
_ROUNDS = 6


class SearchProblem(Struct, frozen=True, kw_only=True):
    """Meet the conditions, and make each aim in turn as high as it can be, then each tidy-up.

    The first `goal_count` aims are goals, and the others break their ties.
    """

    choices: Choices
    conditions: list[Node]
    aims: list[Node]
    goal_count: int
    steps: list[list[Node]]  # for each character, step functions that the aims want high
    tidy_ups: list[Node]
    before: Array  # where things lie now
    effort: Array  # ranks each lot's spots just as the tidy-ups do, lowest first
    blocks: list[list[int]]  # the spots of each character, after spot 0, which is nobody's
    bags: dict[int, tuple[int, int]]  # for a spot inside a bag, that bag's spot and lot
    hint: Array | None = None  # an answer to begin from
    levels: int = 0  # how many of the last lots are not things, but levels of the steps


class SolverResult(Struct):
    """What a solver came to. With no answer, `proved` means that there is none."""

    answer: Array | None
    proved: bool
    bound: int | None = None  # on the goal that it was given


def narrowed(problem: SearchProblem) -> SearchProblem | None:
    """A smaller problem that has one of the same best answers, or None if there is no answer."""
    hint = None if problem.hint is None else problem.hint.copy()
    conditions, aims = simplified(problem.conditions), problem.aims
    if not (plain := all(map(is_limit, conditions)) and all(map(linear, aims))):
        conditions, aims = assuming(conditions, aims)
    problem = replace(problem, conditions=conditions, aims=aims, hint=hint)
    for _ in range(_ROUNDS):
        if any(condition.known for condition in problem.conditions):
            return None
        allowed = within_limits(problem.choices, problem.conditions)
        _drop_dominated(allowed, problem)
        if not allowed.any(0).all():
            return None
        if np.array_equal(allowed, problem.choices.allowed):
            break
        problem = restricted(problem, allowed)
        if plain:  # another round pays only where a condition can come apart further
            break
        problem = replace(problem, conditions=simplified(problem.conditions))
    return None if any(condition.known for condition in problem.conditions) else problem


def restricted(problem: SearchProblem, allowed: Array, sizes: Array | None = None) -> SearchProblem:
    """The same problem with fewer choices, and all folded that then can be.

    With `sizes`, each lot moves in parcels of so many things, and counts are of parcels.
    """
    counts = problem.choices.counts
    choices = Choices(allowed, counts if sizes is None else counts // sizes)

    @cache
    def node(total: WeightedSum) -> Node:
        if sizes is not None:
            weights = total.weights * sizes[total.lots]
            total = WeightedSum(total.spots, total.lots, weights, total.reach)
        return choices.node(total)

    nodes = iter(rebuilt([*problem.conditions, *problem.aims, *problem.tidy_ups], node))
    conditions, aims = (
        list(islice(nodes, len(some))) for some in (problem.conditions, problem.aims)
    )
    conditions = [condition for condition in conditions if not condition.low]
    return replace(problem, choices=choices, conditions=conditions, aims=aims, tidy_ups=list(nodes))


def within_limits(choices: Choices, conditions: list[Node]) -> Array:
    """Rule out each spot where one thing alone would break a limit on a total."""
    allowed = choices.allowed.copy()
    for condition in conditions:
        if not is_bound(condition):
            continue
        amount, top = condition.args
        if not (form := linear(amount)) or len(form[0]) != 1:
            continue
        [(total, factor)] = form[0].items()
        least, most = choices.extremes(total)
        best, weights = (least, total.weights) if factor > 0 else (-most, -total.weights)
        room = (top.low - form[1]) // abs(factor) - int(best @ choices.counts[total.lots])
        fitting = allowed[total.cells] & (weights - best <= room)
        allowed[:, total.lots] &= best >= -room  # in any other spot it adds nothing
        allowed[total.cells] = fitting
    return allowed


def _drop_dominated(allowed: Array, problem: SearchProblem) -> None:
    """Rule out a spot for a thing where another is as good in every total, and no more effort."""
    is_thing = np.arange(allowed.shape[1]) < allowed.shape[1] - problem.levels
    ways: dict[WeightedSum, int] = {}
    for node, way in directions(dict.fromkeys([*problem.conditions, *problem.aims], UP)).items():
        if node.op == "var" and is_thing[node.data.lots].any():
            ways[node.data] = ways.get(node.data, 0) | way
    in_use = (allowed & is_thing).any(1).tolist()
    for block in problem.blocks:
        if len(spots := [spot for spot in block if in_use[spot]]) > 1:
            as_good = _as_good(spots, ways, problem.effort) & is_thing
            _drop(allowed, spots, as_good, problem.hint)


def _as_good(spots: list[int], ways: dict[WeightedSum, int], effort: Array) -> Array:
    """By rival, spot and lot: whether the rival, one of the first spots, is no worse."""
    rows, table = {spot: n for n, spot in enumerate(spots)}, effort[spots]
    as_good: Array = table[:RIVALS, None] <= table
    for total, way in ways.items():
        if there := [n for n, spot in enumerate(total.spots) if spot in rows]:
            table = np.zeros((len(spots), total.weights.shape[1]), np.int64)
            table[[rows[total.spots[n]] for n in there]] = total.weights.take(there, axis=0)
            compare = np.greater_equal if way == UP else np.less_equal if way == DOWN else np.equal
            as_good[:, :, total.lots] &= compare(table[:RIVALS, None], table)
    return as_good


def _drop(allowed: Array, spots: list[int], as_good: Array, hint: Array | None) -> None:
    """What the hint has in a spot that is ruled out goes to its rival."""
    left = allowed[spots]
    for n in reversed(range(len(spots))):  # so that of equal spots the first stays
        was = left[n].copy()
        left[n] = False
        rivals = as_good[:, n] & left[:RIVALS]
        left[n] = was & ~rivals.any(0)
        if hint is not None and len(lots := np.flatnonzero((hint[spots[n]] > 0) & was & ~left[n])):
            hint[np.array(spots)[rivals[:, lots].argmax(0)], lots] += hint[spots[n], lots]
            hint[spots[n], lots] = 0
    allowed[spots] = left
