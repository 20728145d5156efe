"""Linearisation: conditions become linear limits. `move >= 6` becomes `load <= 55`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby, islice, product, takewhile

from laden.base.numbers import first_where
from laden.formula import graph as g
from laden.formula.graph import Node
from laden.formula.linear import linear
from laden.optimise.solve.monotonicity import BOTH, DOWN, UP, directions
from laden.optimise.solve.totals import rebuilt

_DEPTH, _STEPS = 60, 100_000  # past these, a condition is left as it is written
_PIECES = 8


def simplified(conditions: Iterable[Node]) -> list[Node]:
    """The same conditions, in as many parts as possible. A limit is `le(linear, const)`."""
    rewriting = Rewriting()
    return _parts([rewriting.truth(each, True, 0) for each in conditions])


def _parts(conditions: list[Node]) -> list[Node]:
    found: dict[object, Node] = {}
    for part in g.ordered(conditions, _conjuncts):
        if part.op == "and" or (part := _by_bisection(part)).low:
            continue
        # Of two limits on the same amount, only the lower matters.
        key = amount_of(part)
        if found.setdefault(key, part) is not part and part.args[1].low < found[key].args[1].low:
            found[key] = part
    return list(found.values())


def amount_of(condition: Node) -> object:
    """Something equal for two limits on the same amount. Any other condition stands for itself."""
    if not is_bound(condition):
        return condition
    form = linear(amount := condition.args[0])
    return (frozenset(form.factors.items()), form.constant) if form else amount


def _conjuncts(node: Node) -> Sequence[Node]:
    return node.args if node.op == "and" else ()


class Rewriting:
    """It remembers its steps, so conditions that share parts are best put to the same one."""

    def __init__(self) -> None:
        self._done: dict[tuple[Node, int, int], Node] = {}
        self._parts: dict[Node, list[Node]] = {}

    def reaching(self, node: Node, value: int) -> list[Node]:
        """The simplified conditions for a node to be at least some value."""
        whole = self.at_most(node, -1, -value, 0)
        if whole not in self._parts:
            self._parts[whole] = _parts([whole])
        return self._parts[whole]

    def at_most(self, node: Node, sign: int, top: int, depth: int) -> Node:
        """Whether sign × node <= top."""
        if top >= (node.high if sign > 0 else -node.low):
            return g.ONE
        if top < (node.low if sign > 0 else -node.high):
            return g.ZERO
        if (found := self._done.get(key := (node, sign, top))) is None:
            if node.args and depth < _DEPTH and len(self._done) < _STEPS:
                found = self._through(node, sign, top, depth + 1)
            found = found or g.le(node if sign > 0 else g.neg(node), g.const(top))
            found = self._done[key] = (g.ZERO, g.ONE)[found.low] if found.known else found
        return found

    def truth(self, node: Node, wanted: bool, depth: int) -> Node:
        return self.at_most(node, -1, -1, depth) if wanted else self.at_most(node, 1, 0, depth)

    def _ordering(self, a: Node, b: Node, wanted: bool, depth: int) -> Node:
        apart, most = (a, b.low) if b.known else (g.sub(a, b), 0)
        sign, top = (1, most) if wanted else (-1, -most - 1)
        return self.at_most(apart, sign, top, depth)

    def _through(self, node: Node, sign: int, top: int, depth: int) -> Node | None:
        args = node.args
        first, last = args[0], args[-1]
        wanted = sign < 0  # for a truth, which is all that the limit can say
        match node.op:
            case "add" if len(args) == 2 and last.known:
                return self.at_most(first, sign, top - sign * last.low, depth)
            case "add":
                return self._sum(node, sign, top, depth)
            case "mul" if last.known:
                sign = sign if last.low > 0 else -sign
                return self.at_most(first, sign, top // abs(last.low), depth)
            case "div" if last.known and last.low > 0:
                top = (top + 1) * last.low - 1 if sign > 0 else top * last.low
                return self.at_most(first, sign, top, depth)
            case "band":
                return self._ordering(first, args[1 + top if sign > 0 else -top], sign > 0, depth)
            case "min" | "max":
                join = g.every if (node.op == "max") == (sign > 0) else g.some
                return join(*[self.at_most(arg, sign, top, depth) for arg in args])
            case "not":
                return self.truth(first, not wanted, depth)
            case "and" | "or":
                join = g.every if (node.op == "and") == wanted else g.some
                return join(*[self.truth(arg, wanted, depth) for arg in args])
            case "le":
                return self._ordering(first, last, wanted, depth)
            case "eq":
                up = self._ordering(first, last, wanted, depth)
                down = self._ordering(last, first, wanted, depth)
                return g.every(up, down) if wanted else g.some(up, down)
            case "if":
                return self._choice(node, sign, top, depth)
            case "pick":
                return self._cell(node, sign, top, depth)
        return None

    def _sum(self, node: Node, sign: int, top: int, depth: int) -> Node | None:
        lows = [min(sign * arg.low, sign * arg.high) for arg in node.args]
        if sum(lows) == top:  # no room, so each part is at its best
            parts = zip(node.args, lows, strict=True)
            return g.every(*(self.at_most(arg, sign, low, depth) for arg, low in parts))
        if len(pieces := _pieces(node, sign)) > 1:
            return g.every(*(self.at_most(piece, sign, top, depth) for piece in pieces))
        return None

    def _choice(self, node: Node, sign: int, top: int, depth: int) -> Node:
        test, *branches = node.args
        yes, no = (self.at_most(branch, sign, top, depth) for branch in branches)
        if not no.known:
            if not yes.known:
                holds, fails = self.truth(test, True, depth), self.truth(test, False, depth)
                return g.some(g.every(holds, yes), g.every(fails, no))
            test, yes, no = g.negate(test), no, yes
        if no.low:
            return g.some(self.truth(test, False, depth), yes)
        return g.every(self.truth(test, True, depth), yes)

    def _cell(self, node: Node, sign: int, top: int, depth: int) -> Node:
        (index, *cells), runs = node.args, []
        rows = range(index.low, index.high + 1)
        for test, some in groupby(rows, lambda row: self.at_most(cells[row], sign, top, depth)):
            if test.high:
                run = list(some)
                after = self.at_most(index, -1, -run[0], depth)
                runs.append(g.every(test, after, self.at_most(index, 1, run[-1], depth)))
        return g.some(*runs)


def _pieces(node: Node, sign: int, depth: int = 8) -> list[Node]:
    """A few linear nodes, of which sign × node is always the highest; or none."""
    pieces: list[Node] = []
    match node.op, node.args:
        case _, []:
            return [node]
        case "div", _:
            return [node] if linear(node) else []
        case _ if not depth or len(node.args) > _PIECES:
            return [node] if linear(node) else []
        case "mul", [a, b] if b.known:
            pieces = [g.mul(n, b) for n in _pieces(a, sign if b.low > 0 else -sign, depth - 1)]
        case "add", args if parts := _each_in_pieces(args, sign, depth - 1):
            pieces = [g.add(*each) for each in islice(product(*parts), _PIECES + 1)]
        case "max" | "min", args if (node.op == "max") == (sign > 0):
            pieces = [piece for part in _each_in_pieces(args, sign, depth - 1) for piece in part]
    return pieces if len(pieces) <= _PIECES else []


def _each_in_pieces(nodes: Sequence[Node], sign: int, depth: int) -> list[list[Node]]:
    parts = list(takewhile(bool, (_pieces(node, sign, depth) for node in nodes)))
    return parts if len(parts) == len(nodes) else []


def is_bound(condition: Node) -> bool:
    """Whether it says that some amount, linear or not, is at most a constant."""
    return condition.op == "le" and condition.args[1].known


def is_limit(condition: Node) -> bool:
    return is_bound(condition) and bool(linear(condition.args[0]))


def _by_bisection(condition: Node) -> Node:
    """Whatever its form, a condition that only gets harder as one total moves is a limit."""
    if condition.known or is_limit(condition):
        return condition
    unknown, *others = (node for node in g.ordered([condition]) if node.op == "var")
    if others or (way := directions({condition: UP})[unknown]) == BOTH:
        return condition
    sign = 1 if way == DOWN else -1
    signed = g.mul(unknown, g.const(sign))

    def fails(n: int) -> bool:
        return not rebuilt([condition], lambda _: g.const(sign * n))[0].low

    return g.le(signed, g.const(first_where(fails, signed.low, signed.high + 1) - 1))


def assuming(conditions: list[Node], goals: list[Node]) -> tuple[list[Node], list[Node]]:
    """Fold what the conditions decide: if no bag may be overfull, no penalty for that can apply."""
    limits = {c: _limited(c) for c in conditions if is_bound(c)}
    bounds: dict[Node, tuple[int, int]] = {}
    for node, sign, top in limits.values():
        low, high = bounds.get(node, (node.low, node.high))
        bounds[node] = (low, min(high, top)) if sign > 0 else (max(low, -top), high)
    free: dict[Node, Node] = {}  # without its own limit, which its condition must still test
    held: dict[Node, Node] = {}
    for node in g.ordered([*conditions, *goals]):
        new = g.ARITHMETIC[node.op](*(held[arg] for arg in node.args)) if node.args else node
        free[node] = held[node] = new
        if node in bounds and not new.known:
            low, high = max(new.low, bounds[node][0]), min(new.high, bounds[node][1])
            held[node] = Node(new.op, new.args, low, high, new.data) if low < high else g.const(low)
    for condition, (node, sign, top) in limits.items():
        held[condition] = g.le(g.mul(free[node], g.const(sign)), g.const(top))
    return simplified(held[c] for c in conditions), [held[goal] for goal in goals]


def _limited(condition: Node) -> tuple[Node, int, int]:
    amount, top = condition.args
    if amount.op == "mul" and amount.args[1].known and amount.args[1].low == -1:
        return amount.args[0], -1, top.low
    return amount, 1, top.low
