"""Presolve: preparing a graph for CP-SAT, which has fewer operations and smaller numbers."""

from __future__ import annotations

from collections.abc import Sequence

from laden.formula import graph as g
from laden.formula.graph import Node
from laden.optimise.solve.problem import SearchProblem
from laden.optimise.solve.totals import WeightedSum


def with_perspective(problem: SearchProblem, limits: list[Node], goal: Node) -> list[Node]:
    """The same amounts that must be at most 0, and the goal, with a tighter linear relaxation.

    This is the perspective reformulation: a bag's capacity, and whatever else is a constant among
    its contents, is multiplied by whether the bag is there. Half a bag then holds half as much.
    """
    absent = {
        spot: g.sub(g.ONE, problem.choices.count([above], [lot]))
        for spot, (above, lot) in problem.bags.items()
    }
    inside: dict[Node, int | None] = {}  # the one such spot whose contents a node reads
    empty: dict[Node, int] = {}  # its value when that spot holds nothing
    done: dict[Node, Node] = {}

    def shifted(node: Node, spot: int, when_absent: int) -> Node:
        return g.add(done[node], g.mul(absent[spot], g.const(when_absent - empty[node])))

    for node in g.ordered([*limits, goal]):
        done[node], empty[node] = node, node.low if node.known else 0
        spots = {inside[arg] for arg in node.args if not arg.known}
        if isinstance(node.data, WeightedSum):
            spots = set(node.data.spots)
        spot = spots.pop() if len(spots) == 1 else None
        inside[node] = spot = spot if spot in absent and not absent[spot].known else None
        if not node.args:
            continue
        operation, args = g.ARITHMETIC[node.op], [done[arg] for arg in node.args]
        if spot is not None:
            empty[node] = operation(*(g.const(empty[arg]) for arg in node.args)).low
            if node.op in ("min", "max"):
                args = [shifted(arg, spot, empty[node]) for arg in node.args]
            elif node.op == "div" and node.args[1].known and node.args[1].low > 0:
                args[0] = shifted(node.args[0], spot, (empty[node] + 1) * args[1].low - 1)
        done[node] = _within(operation(*args), node)
    tightened = [
        done[node] if (spot := inside[node]) is None else shifted(node, spot, max(0, empty[node]))
        for node in limits
    ]
    return [*tightened, done[goal]]


def _within(new: Node, old: Node) -> Node:
    """A node with the bounds of the one that it stands for, where those are closer."""
    if new.args and (new.low < old.low or new.high > old.high):
        return Node(new.op, new.args, max(new.low, old.low), min(new.high, old.high))
    return new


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
        done[node] = _within(new, node)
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
