"""The lowered graph. Every node is an integer with known bounds; a truth is 0 or 1.

Build nodes with the functions here. They fold whatever the bounds already decide, so rebuilding
a graph from narrower inputs specialises it, and rebuilding it from constants evaluates it.

Arithmetic   const add mul div min max le eq not and or if band pick
Unknowns     input fallback at size var
Names        value outer note
Aggregates   sum most group
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from laden.base import limits
from laden.base.errors import LadenError

AGGREGATES = ("sum", "most", "group")


class Node(Struct, eq=False):
    """One operation. It is `local` if it differs from item to item, and `known` if a constant.

    The functions here work those two out. Whatever else makes a node must give them.
    """

    op: str
    args: Sequence[Node]
    low: int
    high: int
    data: Any = None
    local: bool = False
    known: bool = False

    def __repr__(self) -> str:
        return str(self.low) if self.known else f"<{self.op} {self.low}..{self.high}>"


class Definition:
    """What a `value` or `outer` node names. It is filled in late, as it may contain itself."""

    node: Node

    def __init__(self, meaning: Any = None) -> None:
        self.meaning = meaning


def const(number: int) -> Node:
    return Node("const", (), number, number, known=True)


ZERO, ONE = const(0), const(1)


def var(name: object, low: int, high: int) -> Node:
    """An unknown of a reader's own, such as a solver's choice or a column."""
    return const(low) if low == high else Node("var", (), low, high, name)


def read(source: str, index: int, low: int, high: int) -> Node:
    """A slot of run-time data: inputs, rulings, own_effects, args, or the fields of an item."""
    return Node("input", (), low, high, (source, index), source == "fields")


def fallback(given: Node, otherwise: Node) -> Node:
    """An input that may be left empty."""
    low, high = min(given.low, otherwise.low), max(given.high, otherwise.high)
    return Node("fallback", (given, otherwise), low, high, local=given.local or otherwise.local)


def given(slot: Node) -> Node:
    """Whether an input that may be left empty is not."""
    return le(const(slot.low), fallback(slot, const(slot.low - 1)))


def asks_if_given(node: Node) -> bool:
    """Whether a test is `given` of one input, or of any of several."""
    if node.op == "or":
        return all(map(asks_if_given, node.args))
    return node.op == "le" and node.args[0].known and node.args[1].op == "fallback"


def at(place: str) -> Node:
    return Node("at", (), 0, 1, place, local=True)


def note(inner: Node, remark: object) -> Node:
    """The same number, with a remark for explanations."""
    return Node("note", (inner,), inner.low, inner.high, remark, inner.local)


def _make(op: str, args: Sequence[Node], low: int, high: int) -> Node:
    if low == high:
        return const(low)
    for arg in args:
        if arg.local:
            return Node(op, args, low, high, local=True)
    return Node(op, args, low, high)


def _grown(op: str, args: Sequence[Node], low: int, high: int) -> Node:
    if low.bit_length() > limits.BITS or high.bit_length() > limits.BITS:
        raise LadenError("the numbers here can grow too large. Give the parts a min and a max.")
    return _make(op, args, low, high)


def add(*terms: Node) -> Node:
    rest, fixed, low, high = [], 0, 0, 0
    for term in terms:
        low += term.low
        high += term.high
        if term.known:
            fixed += term.low
        else:
            rest.append(term)
    if fixed:
        rest.append(const(fixed))
    return rest[0] if len(rest) == 1 else _grown("add", rest, low, high)


def mul(a: Node, b: Node) -> Node:
    """A product. A constant factor comes second."""
    if a.known:
        a, b = b, a
    if not b.known:
        corners = (a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)
        return _grown("mul", (a, b), min(corners), max(corners))
    if (factor := b.low) == 1:
        return a
    if a.op == "mul" and a.args[1].known:
        return mul(a.args[0], const(a.args[1].low * factor))
    low, high = (a.low, a.high) if factor > 0 else (a.high, a.low)
    return _grown("mul", (a, b), low * factor, high * factor)


def neg(a: Node) -> Node:
    return mul(a, const(-1))


def sub(a: Node, b: Node) -> Node:
    return add(a, neg(b))


def div(a: Node, b: Node) -> Node:
    """`a / b` rounded down, or 0 where `b` is 0."""
    if b.known and b.low == 1:
        return a
    divisors = [d for d in (b.low, b.high, -1, 1) if d and b.low <= d <= b.high]
    corners = [n // d for n in (a.low, a.high) for d in divisors]
    if b.low <= 0 <= b.high:
        corners.append(0)
    return _make("div", (a, b), min(corners), max(corners))


def least(*terms: Node) -> Node:
    best = min(terms, key=lambda term: term.high)
    rest = [term for term in terms if term is best or term.low < best.high]
    return best if len(rest) == 1 else _make("min", rest, min(t.low for t in rest), best.high)


def greatest(*terms: Node) -> Node:
    best = max(terms, key=lambda term: term.low)
    rest = [term for term in terms if term is best or term.high > best.low]
    return best if len(rest) == 1 else _make("max", rest, best.low, max(t.high for t in rest))


def le(a: Node, b: Node) -> Node:
    return _make("le", (a, b), int(a.high <= b.low), int(a.low <= b.high))


def lt(a: Node, b: Node) -> Node:
    return negate(le(b, a))


def eq(a: Node, b: Node) -> Node:
    if a is b:
        return ONE
    overlap = a.low <= b.high and b.low <= a.high
    return _make("eq", (a, b), int(overlap and a.known and b.known), int(overlap))


def negate(a: Node) -> Node:
    return a.args[0] if a.op == "not" else _make("not", (a,), 1 - a.high, 1 - a.low)


def every(*truths: Node) -> Node:
    return _logic("and", truths, 0)


def some(*truths: Node) -> Node:
    return _logic("or", truths, 1)


def _logic(op: str, truths: Sequence[Node], decisive: int) -> Node:
    rest = []
    for truth in truths:
        if not truth.known:
            rest.append(truth)
        elif truth.low == decisive:
            return const(decisive)
    if len(rest) > 1:
        return _make(op, rest, 0, 1)
    return rest[0] if rest else const(1 - decisive)


def choose(condition: Node, yes: Node, no: Node) -> Node:
    if condition.known:
        return yes if condition.low else no
    return _make("if", (condition, yes, no), min(yes.low, no.low), max(yes.high, no.high))


def band(amount: Node, *tops: Node) -> Node:
    """How many of `tops`, which never fall, are below `amount`. A limit is in its own band."""
    low = bisect_left([top.high for top in tops], amount.low)
    high = bisect_left([top.low for top in tops], amount.high)
    return _make("band", (amount, *tops), low, high)


def pick(index: Node, *cells: Node) -> Node:
    if index.known:
        return cells[index.low]
    reachable = cells[max(0, index.low) : index.high + 1]  # bounds may be wider than the cells
    low, high = min(c.low for c in reachable), max(c.high for c in reachable)
    return _make("pick", (index, *cells), low, high)


ARITHMETIC: dict[str, Callable[..., Node]] = {
    "add": add,
    "mul": mul,
    "div": div,
    "min": least,
    "max": greatest,
    "le": le,
    "eq": eq,
    "not": negate,
    "and": every,
    "or": some,
    "if": choose,
    "band": band,
    "pick": pick,
}


def parts(node: Node) -> Sequence[Node]:
    """All that a node is worked out from, through names too."""
    return (node.data.node,) if node.op in ("value", "outer") else node.args


def ordered(
    roots: Iterable[Node], below: Callable[[Node], Sequence[Node]] = parts
) -> Iterator[Node]:
    """Each node under `roots` once, after its parts. Graphs can be deeper than Python's stack."""
    seen: set[Node] = set()
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        node, rest = stack[-1]
        for part in rest:
            if part not in seen:
                seen.add(part)
                if its_parts := below(part):
                    stack.append((part, iter(its_parts)))
                    break
                yield part
        else:
            stack.pop()
            if node is not None:
                yield node
