"""Where a long calculation depends on only a few small numbers, one table lookup in its place."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

import numpy as np

from laden.formula import graph as g
from laden.formula.arrays import Kernel, lookup, narrowest
from laden.formula.graph import Node

CELLS = 2**15  # in one table, so that it stays in the cache and two bytes index it
# Costs, as measured in sums of one-byte numbers.
_LOOKUP = 30
_KEY = 5  # to fold one more number into an index
_QUOTIENT = 100  # by a number that varies

Keys = tuple[Node, ...]


def tabulate(roots: Sequence[Node]) -> list[Node]:
    keys: dict[Node, Keys] = {}  # the nodes that would index each node's table
    for node in g.ordered(roots):
        found = _keys(node, keys)
        # A plain sum of several keys costs no more than an index, and may be a far smaller key.
        packs = len(found) > 1 and 4 * _cells([node]) <= _cells(found)
        keys[node] = () if packs and _cost(node, found) <= _KEY * len(found) else found

    tabled: set[Node] = set()

    def needs(node: Node) -> Sequence[Node]:
        if keys[node] and _cost(node, keys[node]) > _LOOKUP + _KEY * len(keys[node]):
            tabled.add(node)
            return keys[node]
        return node.args

    made: dict[Node, Node] = {}
    for node in g.ordered(roots, needs):
        if node in tabled:
            made[node] = _table(node, keys[node], [made[key] for key in keys[node]])
        elif node.args:
            made[node] = g.ARITHMETIC[node.op](*(made[arg] for arg in node.args))
        else:
            made[node] = node
    return [made[root] for root in roots]


def _cells(keys: Iterable[Node]) -> int:
    return prod(key.high - key.low + 1 for key in keys)


def _keys(node: Node, keys: dict[Node, Keys]) -> Keys:
    """Reach back as far as one table can hold, giving up first the operand that saves most."""
    parts = {arg: keys[arg] or (arg,) for arg in node.args if not arg.known}
    by_saving = sorted(parts, key=lambda arg: _cells(parts[arg]) // _cells([arg]))
    while True:
        found = tuple(dict.fromkeys(key for part in parts.values() for key in part))
        if _cells(found) <= CELLS:
            return tuple(sorted(found, key=lambda key: key.high - key.low))
        if not by_saving or len(parts) > CELLS.bit_length():
            return ()
        arg = by_saving.pop()
        parts[arg] = (arg,)


def _cost(root: Node, keys: Keys) -> int:
    """Roughly what `root` costs once its keys are at hand."""
    total = 0
    for node in g.ordered([root], lambda node: () if node in keys else node.args):
        if node.args and node not in keys:
            total += _own_cost(node)
    return total


def _own_cost(node: Node) -> int:
    if node.op == "pick":
        return _LOOKUP
    if node.op == "div" and not node.args[1].known:
        return _QUOTIENT
    width = max(narrowest(each.low, each.high).itemsize for each in (node, *node.args))
    # A band or a choice takes about two calls for each operand.
    return (len(node.args) - 1) * width * (2 if node.op in ("band", "if") else 1)


def _table(node: Node, keys: Keys, made: list[Node]) -> Node:
    sizes = [_cells([key]) for key in keys]
    grid = np.indices(sizes, np.int16).reshape(len(keys), -1)
    columns = [
        axis.astype(narrowest(min(key.low, 0), max(key.high, size))) + key.low
        for axis, key, size in zip(grid, keys, sizes, strict=True)
    ]
    (table,) = Kernel(keys, [node])(columns)
    index = g.ZERO
    for key, new, size in zip(keys, made, sizes, strict=True):
        index = g.add(g.mul(index, g.const(size)), g.add(new, g.const(-key.low)))
    table = np.broadcast_to(table, grid.shape[1])
    return g.const(int(table[index.low])) if index.known else lookup(index, table)
