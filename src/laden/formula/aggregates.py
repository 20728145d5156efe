"""Sums and extremes over items. Each counts quantities, so splitting a stack changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from laden.base import limits
from laden.formula import graph as g
from laden.formula.graph import Definition, Node

HUGE = 1 << limits.TOTAL_BITS
SIZE = Node("size", (), 1, limits.COUNT * limits.ITEMS, local=True)
"""How many things a group holds."""


class Span(Struct, frozen=True):
    """What an aggregate runs over: a container's contents, or else the character's gear."""

    contents: bool
    # For explanations: the formula, its function (such as "min" or "any"), and the body's scale.
    text: str
    how: str
    scale: int


def aggregate(op: str, span: Span, where: Node, body: Node, keys: Sequence[Node] = ()) -> Node:
    """A "sum", the "most" (0 of nothing), or a sum over each "group" with equal keys."""
    reach = 1 if op == "most" else SIZE.high
    low, high = min(0, body.low * reach), max(0, body.high * reach)
    if span.contents:  # the readers refuse a larger total, which stops growth by recursion
        low, high = max(low, -HUGE), min(high, HUGE)
    node = Node(op, (where, body, *keys), low, high, span)
    node.local = span.contents
    return node


def _nested(low: int, high: int, define: Callable[[Node], Node]) -> Node:
    """A nameless item value, defined from the same value of the item's contents."""
    itself = Node("value", (), low, high, Definition(), local=True)
    itself.data.node = define(itself)
    return itself


def deep(op: str, outer: Span, where: Node, body: Node) -> Node:
    """An aggregate over the gear and all that is inside it."""
    inner = replace(outer, contents=True)
    if op == "sum":
        own = g.choose(where, body, g.ZERO)
        low, high = own.low - HUGE if own.low < 0 else 0, max(0, own.high) + HUGE
        each = _nested(low, high, lambda it: g.add(own, aggregate(op, inner, g.ONE, it)))
        return aggregate(op, outer, g.ONE, each)

    found = _nested(0, 1, lambda it: g.some(where, aggregate(op, inner, g.ONE, it)))

    def best(it: Node) -> Node:
        inside, filled = aggregate(op, inner, found, it), aggregate(op, inner, g.ONE, found)
        return g.choose(where, g.choose(filled, g.greatest(body, inside), body), inside)

    return aggregate(op, outer, found, _nested(min(0, body.low), max(0, body.high), best))
