"""The graph on arrays: a list of NumPy calls, each in the narrowest type that its bounds allow.

No call can overflow, since its type holds its operands and its result. Past 64 bits that type
is Python's own integer. There are no branches: `np.where` costs as much as ten narrow sums.
Only the extras import this, since a plain install has no NumPy.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from laden.formula import graph as g
from laden.formula.graph import Node

Array = NDArray[Any]

_TYPES = [(2 ** (8 * size - 1), np.dtype(f"i{size}")) for size in (1, 2, 4, 8)]
_CACHE_LINE = 64  # bytes

BoundCall = Callable[[], object]


def _bound_lookup(table: Array, index: Array, out: Array) -> BoundCall:
    if index.itemsize == 1 and len(index) % 2 == 0 and len(index) >= 256 * len(table):
        # NumPy's cost is in the number of copies, so two bytes as one index fetch two cells.
        pairs = np.empty((len(table), 256, 2), table.dtype)
        pairs[..., 0], pairs[..., 1] = np.resize(table, 256), table[:, None]
        table, index, out = pairs.reshape(-1, 2), index.view("<u2"), out.reshape(-1, 2)
    # Every index is in range, and to wrap is the quickest way not to check.
    return partial(table.take, index, 0, out, "wrap")


# Each takes its operands and then the array to write to, and gives a call that runs no Python.
_BINDERS: dict[str, Callable[..., BoundCall]] = {
    "add": lambda a, b, out: partial(np.add, a, b, out),
    "sub": lambda a, b, out: partial(np.subtract, a, b, out),
    "mul": lambda a, b, out: partial(np.multiply, a, b, out),
    "div": lambda a, b, out: partial(np.floor_divide, a, b, out),
    "unsigned div": lambda *arrays: partial(np.floor_divide, *map(unsigned, arrays)),
    "min": lambda a, b, out: partial(np.minimum, a, b, out=out),
    "max": lambda a, b, out: partial(np.maximum, a, b, out=out),
    "le": lambda a, b, out: partial(np.less_equal, a, b, out.view(bool)),
    "eq": lambda a, b, out: partial(np.equal, a, b, out.view(bool)),
    "copy": lambda source, out: partial(out.__setitem__, ..., source),
    "lookup": _bound_lookup,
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


def unsigned(integers: Array) -> Array:
    """The same bits, read without a sign."""
    return integers.view(_unsigned_type(integers.dtype))


@cache
def _unsigned_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(dtype.str.replace("i", "u"))


def aligned(size: int, dtype: np.dtype[Any]) -> Array:
    """An empty array that starts on a cache line, where vector instructions are fastest."""
    if dtype.hasobject:
        return np.empty(size, dtype)
    spare = np.empty(size + _CACHE_LINE, dtype)
    start = -spare.__array_interface__["data"][0] % _CACHE_LINE // dtype.itemsize
    return spare[start : start + size]


class _Step(NamedTuple):
    """One NumPy call. Its operands and its result are numbered registers."""

    op: str
    operands: tuple[int, ...]
    result: int
    dtype: np.dtype[Any]


class Kernel:
    """Call it with an array for each of `inputs`, to get one for each of `outputs`.

    A constant comes back as an array without dimensions.
    """

    def __init__(self, inputs: Sequence[Node], outputs: Sequence[Node]) -> None:
        self._input_types = [narrowest(node.low, node.high) for node in inputs]
        self._start: list[Any] = [None] * len(inputs)  # the registers, with their constants
        self._steps: list[_Step] = []
        # An input may have parts of its own, which folding must not reach, as they have no arrays.
        basic = {node: Node("var", (), node.low, node.high) for node in inputs}
        # Each node's register for each type that it is held in.
        self._held = {basic[node]: {self._input_types[n]: n} for n, node in enumerate(inputs)}
        for node in g.ordered(outputs, lambda node: () if node in basic else node.args):
            if node not in basic:
                basic[node] = _basic(node, [basic[arg] for arg in node.args])
        roots = [basic[node] for node in outputs]
        for node in g.ordered(roots, lambda node: () if node in self._held else node.args):
            if node not in self._held and not node.known:
                self._emit(node)
        self._outputs = [self._register(n, narrowest(n.low, n.high)) for n in roots]
        self._array_types, self._array_of = self._share_arrays()

    def __call__(self, columns: Sequence[Array]) -> list[Array]:
        typed = zip(columns, self._input_types, strict=True)
        return self.bound([column.astype(dtype) for column, dtype in typed])()

    def bound(self, columns: Sequence[Array]) -> Callable[[], list[Array]]:
        """The call for arrays that are filled again and again. It overwrites its last results.

        Each array must be contiguous, in the narrowest type for its input. It is overwritten too.
        """
        others = self._array_types[len(columns) :]
        arrays = [*columns, *(aligned(len(columns[0]), dtype) for dtype in others)]
        registers = [*columns, *self._start[len(columns) :]]
        for register, n in self._array_of.items():
            registers[register] = arrays[n]
        calls = [
            _BINDERS[op](*map(registers.__getitem__, operands), registers[result])
            for op, operands, result, _ in self._steps
        ]

        def run() -> list[Array]:
            for call in calls:
                call()
            return [registers[n] for n in self._outputs]

        return run

    def _share_arrays(self) -> tuple[list[np.dtype[Any]], dict[int, int]]:
        """The type of each array, and which of them each input and each result is in.

        One that is spent is used again, as it is in the cache.
        """
        types = list(self._input_types)
        array_of = {n: n for n in range(len(types))}
        spendable = {*array_of, *(step.result for step in self._steps)}.difference(self._outputs)
        last_use = {n: step for step in self._steps for n in step.operands if n in spendable}
        free: dict[np.dtype[Any], list[int]] = defaultdict(list)
        for step in self._steps:
            for n in set(step.operands):
                if last_use.get(n) is step:
                    free[types[array_of[n]]].append(array_of[n])
            if not free[step.dtype]:
                free[step.dtype].append(len(types))
                types.append(step.dtype)
            array_of[step.result] = free[step.dtype].pop()
        return types, array_of

    def _emit(self, node: Node) -> None:
        if node.op == "lookup":
            table, (index,) = node.data, node.args
            by_byte = narrowest(index.low, index.high) == np.int8
            held = self._register(index, np.dtype(np.int8 if by_byte else np.intp))
            result = self._step("lookup", table.dtype, self._constant(table), held)
            self._held[node] = {table.dtype: result}
            return
        involved = (node, *node.args)
        dtype = narrowest(min(n.low for n in involved), max(n.high for n in involved))
        operands = [self._register(arg, dtype) for arg in node.args]
        if node.op in ("min", "max") and node.args[1].known:
            # NumPy's minimum and maximum are many times as fast between two whole arrays.
            operands[1] = self._step("copy", dtype, operands[1])
        if node.op in ("le", "eq"):
            dtype = np.dtype(np.int8)
        op = node.op
        if op == "div" and all(arg.low >= 0 for arg in node.args):
            op = "unsigned div"  # twice as fast, with no sign to round by
        self._held[node] = {dtype: self._step(op, dtype, *operands)}

    def _register(self, node: Node, dtype: np.dtype[Any]) -> int:
        if node.known:
            return self._constant(np.array(node.low, dtype))
        held = self._held[node]
        if dtype not in held:
            held[dtype] = self._step("copy", dtype, next(iter(held.values())))
        return held[dtype]

    def _constant(self, array: Array) -> int:
        self._start.append(array)
        return len(self._start) - 1

    def _step(self, op: str, dtype: np.dtype[Any], *operands: int) -> int:
        self._start.append(None)
        self._steps.append(_Step(op, operands, len(self._start) - 1, dtype))
        return len(self._start) - 1


def _basic(node: Node, args: list[Node]) -> Node:
    """The same number from lookups and the operations in `_BINDERS`, two operands at a time."""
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
    if yes.low == yes.high == 0:
        made = _total([no, g.neg(g.mul(test, no))])
    else:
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
