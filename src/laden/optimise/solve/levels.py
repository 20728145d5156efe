"""Step functions as choices, which makes a sum of speeds linear.

A speed takes a few values, and each is a limit on the load. So a character gets one more lot, whose
spot is the level that they keep to. A better level gains speed and uses up room, as a thing would.
This is the multiple-choice formulation of a piecewise constant function.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import product, starmap
from math import prod

import numpy as np
from msgspec.structs import replace

from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.optimise.solve.linearise import amount_of, is_bound, is_limit, reaching, simplified
from laden.optimise.solve.problem import SearchProblem, within_limits
from laden.optimise.solve.totals import Choices, TooLarge, rebuilt

STEPS = 16  # a node with more values than this is left as it is

_Tops = dict[object, int]
"""A limit on each of some amounts."""


def with_levels(problem: SearchProblem) -> SearchProblem:
    """The same problem with more lots, and perhaps spots. Each added lot begins in spot 0."""
    if not any(not node.known for steps in problem.steps for node in steps):
        return problem
    conditions, amounts = simplified(problem.conditions), dict[object, Node]()
    given = _tops([each for each in conditions if is_bound(each)], amounts) or {}
    found = [(steps, _levels(steps, given, amounts)) for steps in problem.steps]
    people = [(steps, levels) for steps, levels in found if levels]
    spots, lots = problem.before.shape
    shape = max([spots, *(len(levels) for _, levels in people)]), lots + len(people)

    def widened(table: Array) -> Array:
        wide = np.zeros(shape, table.dtype)
        wide[:spots, :lots] = table
        return wide

    allowed, before = widened(problem.choices.allowed), widened(problem.before)
    before[0, lots:] = 1
    for lot, (_, levels) in enumerate(people, lots):
        allowed[: len(levels), lot] = True
    choices = Choices(allowed, before.sum(0))

    def by_level(lot: int, numbers: list[int]) -> Node:
        weights = {spot: np.array([n - numbers[0]], object) for spot, n in enumerate(numbers)}
        return g.add(choices.total(weights, np.array([lot])), g.const(numbers[0]))

    linear: dict[Node, Node] = {}
    for lot, (steps, levels) in enumerate(people, lots):
        for n, node in enumerate(steps):
            linear[node] = by_level(lot, [values[n] for _, values in levels])
        for key in dict.fromkeys(key for tops, _ in levels for key in tops):
            loosest = given.get(key, amounts[key].high)
            top = by_level(lot, [tops.get(key, loosest) for tops, _ in levels])
            conditions = [c for c in conditions if not is_bound(c) or amount_of(c) != key]
            conditions.append(g.le(choices.sum({}, [amounts[key], g.neg(top)]), g.ZERO))

    def levelled(aim: Node) -> Node:
        if aim.op in ("min", "add") and aim not in linear:
            return g.ARITHMETIC[aim.op](*(linear.get(arg, arg) for arg in aim.args))
        return linear.get(aim, aim)

    return replace(
        problem,
        choices=choices,
        conditions=conditions,
        aims=list(map(levelled, problem.aims)),
        steps=[],
        before=before,
        effort=widened(problem.effort),
        blocks=[[*problem.blocks[0], *range(spots, shape[0])], *problem.blocks[1:]],
    )


def highest_level(problem: SearchProblem, aim: Node, levels: list[int]) -> int:
    """The index of the last of an aim's levels that all the limits, added together, allow.

    For a party's lowest speed it is usually the best that there is, and it takes no search.
    """
    choices, limits = problem.choices, list(filter(is_limit, simplified(problem.conditions)))
    try:
        excess = choices.sum({}, [g.sub(*limit.args) for limit in limits])
    except TooLarge:
        return len(levels) - 1
    allowed = within_limits(choices, limits)

    def is_beyond(level: int) -> bool:
        [reached] = reaching(aim, [level])
        left = allowed & within_limits(choices, reached)
        if not left.any(0).all():
            return True
        return rebuilt([excess], Choices(left, choices.counts).node)[0].low > 0

    return bisect_left(levels, True, key=is_beyond) - 1


def _levels(
    steps: list[Node], given: _Tops, amounts: dict[object, Node]
) -> list[tuple[_Tops, tuple[int, ...]]]:
    """Each set of further limits that gains something, from none, and what it makes the steps."""
    options: list[list[tuple[int, _Tops]]] = []
    for node in steps:
        if (values := few_values(node)) is None:
            return []
        options.append([])
        for value, reached in zip(values[::-1], reaching(node, values[::-1]), strict=True):
            if any(each.known for each in reached):
                continue
            if (tops := _tops(reached, amounts)) is None:
                return []
            tighter = {k: top for k, top in tops.items() if top < given.get(k, amounts[k].high)}
            options[-1].insert(0, (value, tighter))
            if not tighter:  # this much is certain, so no lower value matters
                break
    levels: dict[frozenset[tuple[object, int]], tuple[int, ...]] = {}
    for chosen in product(*options):  # the values rise, so the last for some limits is the best
        tighter = {}
        for _, tops in chosen:
            for key, top in tops.items():
                tighter[key] = min(top, tighter.get(key, top))
        levels[frozenset(tighter.items())] = tuple([value for value, _ in chosen])
    return [(dict(tops), values) for tops, values in levels.items()]


def _tops(conditions: list[Node], amounts: dict[object, Node]) -> _Tops | None:
    """None unless each condition is a limit on some amount. It adds those to `amounts`."""
    if not all(map(is_bound, conditions)):
        return None
    tops: _Tops = {}
    for condition in conditions:
        key, (amount, top) = amount_of(condition), condition.args
        amounts.setdefault(key, amount)
        tops[key] = min(top.low, tops.get(key, top.low))
    return tops


def few_values(root: Node) -> list[int] | None:
    """All the values that a node may take, and perhaps more, if they are few."""

    def parts(node: Node) -> list[Node]:
        return list(node.args) if node.high - node.low >= STEPS else []

    found: dict[Node, set[int]] = {}
    for node in g.ordered([root], parts):
        each = [found[arg] for arg in parts(node)]
        if node.high - node.low < STEPS:
            found[node] = set(range(node.low, node.high + 1))
        elif node.op in ("min", "max"):
            found[node] = {n for values in each for n in values if node.low <= n <= node.high}
        elif each and prod(map(len, each)) <= STEPS**2:
            cases = product(*(map(g.const, values) for values in each))
            found[node] = {case.low for case in starmap(g.ARITHMETIC[node.op], cases)}
        else:
            return None
    return sorted(found[root]) if len(found[root]) <= STEPS else None
