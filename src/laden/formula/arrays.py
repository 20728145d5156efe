"""The graph on arrays: a list of NumPy calls, each in the narrowest type that its bounds allow.

No call can overflow, since its type holds its operands and its result. Past 64 bits that type
is Python's own integer. There are no branches: `np.where` costs as much as ten narrow sums.
Only the extras import this, since a plain install has no NumPy.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laden.formula import graph as g
from laden.formula.graph import Node

Array = NDArray[Any]

_TYPES = [(2 ** (8 * size - 1), np.dtype(f"i{size}")) for size in (1, 2, 4, 8)]
_CALLS: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.floor_divide,
    "min": lambda a, b: np.minimum(a, _full(a, b)),
    "max": lambda a, b: np.maximum(a, _full(a, b)),
    "le": lambda a, b: np.less_equal(a, b).view(np.int8),
    "eq": lambda a, b: np.equal(a, b).view(np.int8),
}


def narrowest(low: int, high: int) -> np.dtype[Any]:
    return next((dtype for top, dtype in _TYPES if -top <= low and high < top), np.dtype(object))


def over_arrays(root: Node, size: int) -> Array | None:
    """A node's value in each of `size` rows, where each `var` node's data is an array of them.

    It is None if some `var` stands for anything else. Its type is the narrowest that holds it.
    """
    inputs = [node for node in g.ordered([root]) if node.op == "var"]
    if not all(isinstance(node.data, np.ndarray) for node in inputs):
        return None
    (result,) = Kernel(inputs, [root])([node.data for node in inputs])
    return result if result.ndim else np.full(size, result)


def lookup(index: Node, table: Array) -> Node:
    """The node for `table[index]`."""
    low, high = int(table.min()), int(table.max())
    if low == high:
        return g.const(low)
    return Node("lookup", (index,), low, high, table.astype(narrowest(low, high)))


def _full(like: Array, bound: Array) -> Array:
    # NumPy's minimum and maximum are four times as fast between two whole arrays.
    return bound if bound.ndim else np.full_like(like, bound)


class Kernel:
    """Call it with an array for each of `inputs`, to get one for each of `outputs`.

    A constant comes back as an array without dimensions.
    """

    def __init__(self, inputs: Sequence[Node], outputs: Sequence[Node]) -> None:
        self._start: list[Any] = [None] * len(inputs)  # the registers, with their constants
        self._steps: list[tuple[Callable[..., Array], list[int], int]] = []
        # An input may have parts of its own, which folding must not reach, as they have no arrays.
        basic = {node: Node("var", (), node.low, node.high) for node in inputs}
        # Each node's register for each type that it is held in. An input's own is unknown.
        self._held: dict[Node, dict[object, int]] = {
            basic[node]: {None: at} for at, node in enumerate(inputs)
        }
        for node in g.ordered(outputs, lambda node: () if node in basic else node.args):
            if node not in basic:
                basic[node] = _basic(node, [basic[arg] for arg in node.args])
        roots = [basic[node] for node in outputs]
        for node in g.ordered(roots, lambda node: () if node in self._held else node.args):
            if node not in self._held and not node.known:
                self._emit(node)
        self._outputs = [self._register(n, narrowest(n.low, n.high)) for n in roots]
        # An array is let go after its last use, so that the next reuses memory in the cache.
        last = {at: n for n, (_, args, _) in enumerate(self._steps) for at in args}
        self._spent: list[list[int]] = [[] for _ in self._steps]
        for at in last.keys() - self._outputs:
            self._spent[last[at]].append(at)

    def __call__(self, columns: Sequence[Array]) -> list[Array]:
        registers = [*columns, *self._start[len(columns) :]]
        for (call, args, result), spent in zip(self._steps, self._spent, strict=True):
            registers[result] = call(*[registers[at] for at in args])
            for at in spent:
                registers[at] = None
        return [registers[at] for at in self._outputs]

    def _emit(self, node: Node) -> None:
        if node.op == "lookup":
            call = partial(node.data.take, mode="clip")
            index = self._register(node.args[0], np.dtype(np.intp))
            self._held[node] = {node.data.dtype: self._step(call, index)}
            return
        involved = (node, *node.args)
        dtype = narrowest(min(n.low for n in involved), max(n.high for n in involved))
        result = self._step(_CALLS[node.op], *(self._register(arg, dtype) for arg in node.args))
        self._held[node] = {np.dtype(np.int8) if node.op in ("le", "eq") else dtype: result}

    def _register(self, node: Node, dtype: np.dtype[Any]) -> int:
        if node.known:
            self._start.append(np.array(node.low, dtype))
            return len(self._start) - 1
        held = self._held[node]
        if dtype not in held:
            source = list(held.values())[-1]
            held[dtype] = self._step(lambda array: array.astype(dtype, copy=False), source)
        return held[dtype]

    def _step(self, call: Callable[..., Array], *args: int) -> int:
        self._start.append(None)
        self._steps.append((call, list(args), len(self._start) - 1))
        return len(self._start) - 1


def _basic(node: Node, args: list[Node]) -> Node:
    """The same number from lookups and the operations in `_CALLS`, two operands at a time."""
    match node.op, args:
        case "const", _:
            return node
        case "add", _:
            made = _total(args)
        case "min" | "and" | "max" | "or", _:
            join = g.least if node.op in ("min", "and") else g.greatest
            made = reduce(join, sorted(args, key=lambda arg: arg.known))
        case "not", [truth]:
            made = _total([g.ONE, g.neg(truth)])
        case "if", [test, yes, no]:
            made = _choose(test, yes, no)
        case "div", [a, b] if b.low <= 0 <= b.high:
            zero = g.eq(b, g.ZERO)
            made = g.div(_choose(zero, g.ZERO, a), g.add(b, zero))
        case "band", [amount, *tops]:
            passed = [g.le(g.add(top, g.ONE), amount) for top in tops[node.low : node.high]]
            made = _total([*passed, g.const(node.low)])
        case "pick", [index, *cells]:
            made = _pick(index, cells)
        case "lookup", _:
            made = Node("lookup", args, node.low, node.high, node.data)
        case _:
            made = g.ARITHMETIC[node.op](*args)
    if not made.args or made in args:
        return made
    # The operation's own bounds are closer than those of the sums that stand for it.
    return Node(made.op, made.args, max(made.low, node.low), min(made.high, node.high), made.data)


def _total(terms: list[Node]) -> Node:
    def plus(total: Node, term: Node) -> Node:
        if term.op == "mul" and term.args[1].known and term.args[1].low == -1:
            low, high = total.low + term.low, total.high + term.high
            return Node("sub", (total, term.args[0]), low, high)
        return g.add(total, term)

    # The smallest first, which keeps the running total narrow for longest.
    return reduce(plus, sorted(terms, key=lambda t: (t.low < 0, max(-t.low, t.high))))


def _choose(test: Node, yes: Node, no: Node) -> Node:
    made = _total([no, g.mul(test, _total([yes, g.neg(no)]))])
    if made.known or not made.args or made in (test, yes, no):
        return made
    return Node(made.op, made.args, min(yes.low, no.low), max(yes.high, no.high), made.data)


def _pick(index: Node, cells: list[Node]) -> Node:
    if index.known:
        return cells[index.low]
    reachable = range(max(index.low, 0), min(index.high + 1, len(cells)))
    fixed = [cell.low if cell.known and n in reachable else 0 for n, cell in enumerate(cells)]
    others = (g.mul(g.eq(index, g.const(n)), cells[n]) for n in reachable if not cells[n].known)
    return _total([lookup(index, np.array(fixed, object)), *others])
