"""Whatever depends only on a table's row, as one step function.

A speed that follows from a status, which follows from a band of load, is a fixed number for each
band. So it is the last band's number, plus a correction for each limit that the load is within.
Those few comparisons cost far less than looking up the status and calculating on.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from laden.formula import graph as g
from laden.formula.graph import Node

MOST_ROWS = 64  # of a table whose uses are worked out for every row
MOST_STEPS = 8  # past this many, one lookup costs less than the comparisons


class ByRow(NamedTuple):
    """A node's value for each value of `row`, from its lowest up."""

    row: Node
    values: list[int]


def as_steps(roots: Sequence[Node]) -> list[Node]:
    """The same numbers, with each function of one table's row rewritten."""
    tables: dict[Node, ByRow] = {}
    made: dict[Node, Node] = {}
    for node in g.ordered(roots):
        args = [made[arg] for arg in node.args]
        made[node] = g.ARITHMETIC[node.op](*args) if args else node
        if table := _followed(node, tables) or _started(node, made):
            tables[node] = table
            made[node] = _step_function(table)
    return [made[root] for root in roots]


def _started(node: Node, made: dict[Node, Node]) -> ByRow | None:
    """The table that a band is, or a choice among constants."""
    if node.op == "band":
        index = made[node]
        values = range(index.low, index.high + 1)
        return ByRow(index, list(values)) if len(values) <= MOST_ROWS else None
    if node.op == "pick":
        index = made[node.args[0]]
        cells = node.args[1:][index.low : index.high + 1]
        if len(cells) == index.high + 1 - index.low <= MOST_ROWS and all(c.known for c in cells):
            return ByRow(index, [cell.low for cell in cells])
    return None


def _followed(node: Node, tables: dict[Node, ByRow]) -> ByRow | None:
    """A node's table, if all of its unknown operands are tables over one index."""
    unknown = [arg for arg in node.args if not arg.known]
    if not unknown or any(arg not in tables for arg in unknown):
        return None
    index, first = tables[unknown[0]]
    if any(tables[arg].row is not index for arg in unknown):
        return None
    values = []
    for n in range(len(first)):
        args = (arg if arg.known else g.const(tables[arg].values[n]) for arg in node.args)
        values.append(g.ARITHMETIC[node.op](*args).low)
    return ByRow(index, values)


def _step_function(table: ByRow) -> Node:
    index, values = table
    drops = {
        index.low + n: values[n] - values[n + 1]
        for n in range(len(values) - 1)
        if values[n] != values[n + 1]
    }
    slopes = set(drops.values())
    if index.op != "band" and len(slopes) == 1 and len(drops) == len(values) - 1:
        node = g.add(g.mul(g.sub(g.const(index.low), index), g.const(*slopes)), g.const(values[0]))
    elif len(drops) > MOST_STEPS:
        node = g.pick(g.sub(index, g.const(index.low)), *map(g.const, values))
    else:
        steps = (g.mul(_up_to(index, row), g.const(drop)) for row, drop in drops.items())
        node = g.add(g.const(values[-1]), *steps)
    return node


def _up_to(index: Node, row: int) -> Node:
    """Whether `index` is at most `row`. For a band that is one comparison, without the others."""
    if index.op == "band":
        return g.le(index.args[0], index.args[1 + row])
    return g.le(index, g.const(row))
