"""Step functions as choices, which makes a sum of speeds linear.

A speed takes a few values, and each is a limit on the load. So a character gets one more lot, whose
spot is the level that they keep to. A better level gains speed and uses up room, as a thing would.
This is the multiple-choice formulation of a piecewise constant function.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from math import prod

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.optimise.solve.linearise import Rewriting, amount_of, is_bound, is_limit, simplified
from laden.optimise.solve.problem import SearchProblem, within_limits
from laden.optimise.solve.totals import Choices, TooLarge

STEPS = 16  # a node with more values than this is left as it is

_Tops = dict[object, int]
"""A limit on each of some amounts."""


class _Levels(Struct):
    """For each level, from the loosest: the value of each step, and the top of each amount."""

    count: int
    values: list[tuple[int, ...]]
    tops: dict[object, tuple[int, ...]]


def with_levels(problem: SearchProblem) -> SearchProblem:
    """The same problem with more lots, and perhaps spots. Each added lot begins in spot 0."""
    if not any(not node.known for steps in problem.steps for node in steps):
        return problem
    conditions, amounts = simplified(problem.conditions), dict[object, Node]()
    given = _tops([each for each in conditions if is_bound(each)], amounts) or {}
    found = [(steps, _levels(steps, given, amounts)) for steps in problem.steps]
    people = [(steps, levels) for steps, levels in found if levels]
    spots, lots = problem.before.shape
    shape = max([spots, *(levels.count for _, levels in people)]), lots + len(people)

    def widened(table: Array) -> Array:
        wide = np.zeros(shape, table.dtype)
        wide[:spots, :lots] = table
        return wide

    allowed, before = widened(problem.choices.allowed), widened(problem.before)
    before[0, lots:] = 1
    for lot, (_, levels) in enumerate(people, lots):
        allowed[: levels.count, lot] = True
    choices = Choices(allowed, before.sum(0))

    linear: dict[Node, Node] = {}
    for lot, (steps, levels) in enumerate(people, lots):
        for node, values in zip(steps, levels.values, strict=True):
            linear[node] = choices.pick(lot, values)
        for key, tops in levels.tops.items():
            conditions = [c for c in conditions if not is_bound(c) or amount_of(c) != key]
            excess = choices.sum({}, [amounts[key], g.neg(choices.pick(lot, tops))])
            conditions.append(g.le(excess, g.ZERO))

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
        levels=len(people),
        before=before,
        effort=widened(problem.effort),
    )


def at_highest_level(problem: SearchProblem) -> tuple[SearchProblem, int] | None:
    """The highest first aim that all the limits, added together, allow; and the problem held to it.

    For a party's lowest speed it is usually the best that there is, and it takes no search. It is
    None for any other kind of aim, or unless all that it asks for are limits.
    """
    if not problem.aims or (aim := problem.aims[0]).op != "min" or not (levels := few_values(aim)):
        return None
    given, rewriting = simplified(problem.conditions), Rewriting()
    choices = Choices(within_limits(problem.choices, given), problem.choices.counts)
    if not (all(map(is_limit, given)) and choices.ways.all()):
        return None

    @cache
    def least(*amounts: Node) -> int:
        return choices.sum({}, amounts).low

    def is_beyond(level: int) -> bool:
        reached = rewriting.reaching(aim, level)
        if any(each.known for each in reached):
            return True
        limits = [each.args for each in (*given, *filter(is_limit, reached))]
        return least(*(amount for amount, _ in limits)) > sum(top.low for _, top in limits)

    try:
        level = levels[max(0, bisect_left(levels, True, key=is_beyond) - 1)]
    except TooLarge:
        return None
    if not all(map(is_limit, reached := rewriting.reaching(aim, level))):
        return None
    return replace(problem, conditions=[*given, *reached]), level


def _levels(steps: list[Node], given: _Tops, amounts: dict[object, Node]) -> _Levels | None:
    """Each set of further limits that gains something, from none, and what it makes the steps."""
    rewriting = Rewriting()
    options: list[list[tuple[int, _Tops]]] = []
    for node in steps:
        if (values := few_values(node)) is None:
            return None
        options.append([])
        for value in reversed(values):
            reached = rewriting.reaching(node, value)
            if any(each.known for each in reached):
                continue
            if (tops := _tops(reached, amounts)) is None:
                return None
            tighter = {k: top for k, top in tops.items() if top < given.get(k, amounts[k].high)}
            options[-1].insert(0, (value, tighter))
            if not tighter:  # this much is certain, so no lower value matters
                break
    limited = (key for each in options for _, tops in each for key in tops)
    return _combined(options, {key: given.get(key, amounts[key].high) for key in limited})


def _combined(options: list[list[tuple[int, _Tops]]], loosest: _Tops) -> _Levels | None:
    """Every way to take one option of each step, which keeps to the lowest of their tops."""
    # From a top for each amount, to the values of the steps so far.
    levels: dict[tuple[int, ...], tuple[int, ...]] = {tuple(loosest.values()): ()}
    for each in options:
        rows = [(value, (loosest | tops).values()) for value, tops in each]
        # The values rise, so the last for some tops is the best.
        levels = {
            tuple(map(min, so_far, tops)): (*values, value)
            for so_far, values in levels.items()
            for value, tops in rows
        }
    if not levels:
        return None
    by_amount = dict(zip(loosest, zip(*levels, strict=True), strict=True))
    return _Levels(len(levels), list(zip(*levels.values(), strict=True)), by_amount)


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


def _worked_out(op: str) -> Callable[[Iterable[int]], int]:
    """An operation on plain numbers."""
    if op in ("add", "mul"):
        return sum if op == "add" else prod
    return lambda numbers: g.ARITHMETIC[op](*map(g.const, numbers)).low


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
            found[node] = set(map(_worked_out(node.op), product(*each)))
        else:
            return None
    return sorted(found[root]) if len(found[root]) <= STEPS else None
