"""Sums and extremes over items. Each counts quantities, so splitting a stack changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.numbers import NO_LIMIT, Number, ratio
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.graph import Definition, Node
from laden.formula.terms import BOOLEAN, WHOLE, Term, Type

HUGE = 1 << limits.TOTAL_BITS
SIZE = Node("size", (), 1, limits.COUNT * limits.ITEMS, local=True)
"""How many things a group holds."""


class Span(Struct, frozen=True):
    """What an aggregate runs over: a container's contents, or else the character's gear."""

    contents: bool
    # For explanations: the formula, its function (such as "min" or "any"), and the body's type.
    text: str
    how: str
    type: Type = WHOLE
    nested: bool = False  # it takes in all that is inside the gear too
    # If this only counts whether an extreme has any items: that extreme's body, and its default.
    default: tuple[Node, Term] | None = None

    def number(self, raw: int) -> Number:
        """What the aggregate's node, or its body's, stands for. A lowest is held negated."""
        raw = -raw if self.how == "min" else raw
        return (
            NO_LIMIT if self.type.endless and raw >= self.type.top else ratio(raw, self.type.scale)
        )


def ungrouped(span: Span, where: Node, each: Term, default: Term | None = None) -> Term:
    """What the function `span.how` makes of `each`, for the items `where` that is true."""

    def over(op: str, span: Span, body: Node) -> Node:
        return deep(op, span, where, body) if span.nested else aggregate(op, span, where, body)

    if span.how not in ("min", "max"):
        return _summed(span, each, lambda span, body: over("sum", span, body))
    each = each if each.type.sort == "choice" else terms.number(each)
    sign = g.const(-1 if span.how == "min" else 1)
    most = over("most", replace(span, type=each.type), g.mul(each.node, sign))
    result = Term(g.mul(most, sign), each.type)
    if default is None:
        return result
    found = over("sum", replace(span, default=(each.node, default)), g.ONE)
    return terms.conditional(g.le(g.ONE, found), result, default)


def grouped(span: Span, place: Node, where: Node, each: Term, keys: Sequence[Node]) -> Term:
    """The same for the groups of a `place`. `where` and `each` read only the keys and `SIZE`."""
    if span.how in ("min", "max"):
        raise LadenError("groups work with sum, count, any and all.")

    def over(span: Span, body: Node) -> Node:
        return aggregate("group", span, place, g.choose(where, body, g.ZERO), keys)

    return _summed(span, each, over)


def _summed(span: Span, each: Term, over: Callable[[Span, Node], Node]) -> Term:
    if span.how == "any":
        return Term(g.le(g.ONE, over(span, terms.truth(each))), BOOLEAN)
    if span.how == "all":
        return Term(g.le(over(span, g.negate(terms.truth(each))), g.ZERO), BOOLEAN)
    each = terms.number(each)
    result = Term(over(replace(span, type=each.type), each.node), terms.plain(each).type)
    if not each.type.endless:
        return result
    found = over(replace(span, how="any"), terms.is_no_limit(each))
    return terms.or_no_limit(result, g.le(g.ONE, found))


def aggregate(op: str, span: Span, where: Node, body: Node, keys: Sequence[Node] = ()) -> Node:
    """A "sum", the "most" (0 of nothing), or a sum over each "group" with equal keys."""
    reach = 1 if op == "most" else SIZE.high
    low, high = min(0, body.low * reach), max(0, body.high * reach)
    if span.contents:  # the readers refuse a larger total, which stops growth by recursion
        low, high = max(low, -HUGE), min(high, HUGE)
    return Node(op, (where, body, *keys), low, high, span, local=span.contents)


def _nested(low: int, high: int, define: Callable[[Node], Node]) -> Node:
    """A nameless item value, defined from the same value of the item's contents."""
    itself = Node("value", (), low, high, Definition(), local=True)
    itself.data.node = define(itself)
    return itself


def deep(op: str, outer: Span, where: Node, body: Node) -> Node:
    """An aggregate over the gear and all that is inside it."""
    outer = replace(outer, nested=False)  # each of these goes over one level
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
