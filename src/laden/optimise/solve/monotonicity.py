"""Monotonicity analysis: which way each node can move without harm to a goal or a condition."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

from laden.formula import graph as g
from laden.formula.graph import Node

UP, DOWN, BOTH = 1, 2, 3  # which way something is better
_FLIPPED = (0, DOWN, UP, BOTH)


def directions(roots: Mapping[Node, int]) -> dict[Node, int]:
    """Which way each node under `roots` is better, given theirs. BOTH if it may be either."""
    ways = dict(roots)
    for node in reversed(list(g.ordered(roots))):
        way = ways[node]
        for arg, slope in zip(node.args, _slopes(node), strict=True):
            passed = way if slope == UP else _FLIPPED[way] if slope == DOWN else BOTH
            ways[arg] = ways.get(arg, 0) | passed
    return ways


def _slopes(node: Node) -> list[int]:
    """How a node moves as each of its parts rises."""
    rising = [UP] * len(node.args)
    match node.op, node.args:
        case "not", _:
            return [DOWN]
        case "le", _:
            return [DOWN, UP]
        case "mul", [a, b]:
            return [_sign(b), _sign(a)]
        case "div", [a, b] if b.low > 0:
            return [UP, _FLIPPED[_sign(a)]]
        case "div" | "eq", _:
            return [BOTH, BOTH]
        case "band", [_, *tops]:
            return [UP, *[DOWN] * len(tops)]
        case "if", [_, yes, no]:
            return [_trend([no, yes]), UP, UP]
        case "pick", [index, *cells]:
            return [_trend(cells[index.low : index.high + 1]), *rising[1:]]
    return rising


def _sign(node: Node) -> int:
    return UP if node.low >= 0 else DOWN if node.high <= 0 else BOTH


def _trend(cells: list[Node]) -> int:
    if all(a.high <= b.low for a, b in pairwise(cells)):
        return UP
    return DOWN if all(a.low >= b.high for a, b in pairwise(cells)) else BOTH
