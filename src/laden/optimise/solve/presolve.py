"""Presolve: preparing a graph for CP-SAT, which has fewer operations and smaller numbers."""

from __future__ import annotations

from collections.abc import Sequence

from laden.formula import graph as g
from laden.formula.graph import Node


def presolved(roots: list[Node]) -> list[Node]:
    """The same without eq, band and pick, with no divisor below 1, and no needless extremes."""
    done: dict[Node, Node] = {}
    for node in g.ordered(roots):
        args = [done[arg] for arg in node.args]
        match node.op, args:
            case _, []:
                new = node
            case "eq", [a, b]:
                new = g.every(g.le(a, b), g.le(b, a))
            case "band", [amount, *tops]:
                new = g.add(*(g.lt(top, amount) for top in tops))
            case "pick", [index, *cells]:
                new = _picked(index, cells[: node.args[0].high + 1], node.args[0].low)
            case "div", [a, b] if b.low <= 0:
                above = g.div(a, g.greatest(b, g.ONE))
                below = g.div(g.neg(a), g.greatest(g.neg(b), g.ONE))
                new = g.choose(g.le(g.ONE, b), above, g.choose(g.lt(b, g.ZERO), below, g.ZERO))
            case "min" | "max", _:
                new = g.ARITHMETIC[node.op](*(_held(arg, node.low, node.high) for arg in args))
            case _:
                new = g.ARITHMETIC[node.op](*args)
        if new.args and (new.low < node.low or new.high > node.high):
            new = g.Node(new.op, new.args, max(new.low, node.low), min(new.high, node.high))
        done[node] = new
    return [done[root] for root in roots]


def _picked(index: Node, cells: list[Node], first: int) -> Node:
    rows = range(first + 1, len(cells))
    reached = {row: g.le(g.const(row), index) for row in rows}
    if all(cell.known for cell in cells[first:]):
        steps = (g.mul(reached[row], g.sub(cells[row], cells[row - 1])) for row in rows)
        return g.add(cells[first], *steps)
    picked = cells[first]
    for row in rows:
        picked = g.choose(reached[row], cells[row], picked)
    return picked


def _held(root: Node, low: int, high: int) -> Node:
    """A node with its constants brought within bounds, since "no limit" is a huge number."""

    def far(node: Node) -> Sequence[Node]:
        if (node.low < low or node.high > high) and node.op in ("if", "min", "max"):
            return node.args[node.op == "if" :]
        return ()

    done: dict[Node, Node] = {}
    for node in g.ordered([root], far):
        if parts := [done[arg] for arg in far(node)]:
            done[node] = g.ARITHMETIC[node.op](*node.args[: node.op == "if"], *parts)
        else:
            done[node] = g.const(min(max(node.low, low), high)) if node.known else node
    return done[root]
