"""Unrolled arithmetic made smaller: each repeated part once, and common factors taken out.

A rulebook holds a weight as ten-thousandths. Where every weight at hand is whole, taking that
factor out lets a load fit in one or two bytes instead of four or eight.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from math import gcd
from typing import NamedTuple

from laden.formula import graph as g
from laden.formula.graph import Node
from laden.formula.linear import Linear, summed

_NEAR = 40  # nodes that are searched under each guard, as a graph may have very many
_REGROUPED = 8  # terms in a sum that may be taken apart again. A longer one is worth sharing


class Scaled(NamedTuple):
    """The number `factor * node + offset`. A constant has a factor of 0."""

    factor: int
    node: Node
    offset: int = 0

    def times(self, number: int) -> Scaled:
        return _scaled(self.factor * number, self.node, self.offset * number)


def simplify(roots: Sequence[Node], scales: Sequence[int]) -> list[tuple[Node, int]]:
    """Each fraction `root / scale`, in its lowest terms."""
    builder = _Builder()
    forms: dict[Node, Scaled] = {}
    for node in g.ordered(roots):
        args = node.args
        if node.op == "max" and any(arg.low >= 0 for arg in args):
            args = [_floor_for_trunc(arg, forms) for arg in args]
        if _guards_nothing(node):
            forms[node] = forms[args[1]]
        else:
            forms[node] = builder.rewrite(node, [forms[arg] for arg in args])
    fractions = []
    for root, scale in zip(roots, scales, strict=True):
        shared = gcd(forms[root].factor, forms[root].offset, scale)
        fractions.append((builder.whole(forms[root], shared), scale // shared))
    return fractions


def _guards_nothing(node: Node) -> bool:
    """Whether it is `y if count >= 1 else 0`, or `if truth`, where `y` would be 0 anyway."""
    if node.op != "if" or not node.args[2].known:
        return False
    test, yes, no = node.args
    is_count = test.op == "le" and (test.args[0].low, test.args[0].high) == (1, 1)
    zero = test.args[1] if is_count and test.args[1].low == 0 else test
    unguarded = _where_zero(yes, zero)
    return unguarded.known and unguarded.low == no.low


def _where_zero(root: Node, zero: Node) -> Node:
    """What `root` comes to where `zero` is 0, as far as its nearest parts tell."""
    near = [root]
    for node in islice(near, _NEAR):
        near += node.args
    # A table has no row for an index that only loose bounds allow.
    opened = {node for node in near[:_NEAR] if node.args and node.op != "pick"}
    made = {zero: g.ZERO}
    for node in g.ordered([root], lambda node: node.args if node in opened else ()):
        if node in opened and node is not zero and any(arg in made for arg in node.args):
            made[node] = g.ARITHMETIC[node.op](*(made.get(arg, arg) for arg in node.args))
    return made.get(root, root)


def _floor_for_trunc(node: Node, forms: dict[Node, Scaled]) -> Node:
    """Rounding toward zero takes two divisions. Where nothing under 0 matters, one will do."""
    if node.op == "if" and node.args[2].op == "mul":
        test, down, (up, sign) = *node.args[:2], node.args[2].args
        if (test.op, down.op, up.op, sign.low, sign.high) == ("le", "div", "div", -1, -1):
            (zero, tested), (top, bottom), (opposite, again) = test.args, down.args, up.args
            same = tested is top and forms[opposite] == forms[top].times(-1)
            if same and zero.low == zero.high == 0 and min(bottom.low, again.low) > 0:
                return down
    return node


def _fixed(number: int) -> Scaled:
    return Scaled(0, g.ZERO, number)


def _scaled(factor: int, node: Node, offset: int = 0) -> Scaled:
    if node.known or not factor:
        return _fixed(factor * node.low + offset)
    return Scaled(factor, node, offset)


def _of_two_values(form: Scaled, function: Callable[[int], int]) -> Scaled:
    """Any function of a node with only two values, as a truth has, is a straight line."""
    factor, node, offset = form
    first, last = (function(factor * end + offset) for end in (node.low, node.high))
    return _scaled(last - first, node, first - (last - first) * node.low)


def _shared(*forms: Scaled) -> int:
    return gcd(*(number for form in forms for number in (form.factor, form.offset))) or 1


def _undominated(forms: list[Scaled], *, lowest: bool) -> list[Scaled]:
    """Those that may be the lowest or the highest. Of `2 * x` and `3 * x`, one may never be."""
    best: dict[Node, Scaled] = {}
    others = []
    for form in forms:
        rival = best.setdefault(form.node, form)
        ends = (form.node.low, form.node.high)
        leads = [(form.factor - rival.factor) * end + form.offset - rival.offset for end in ends]
        if lowest:
            leads = [-lead for lead in leads]
        if min(leads) >= 0:
            best[form.node] = form
        elif max(leads) > 0:
            others.append(form)
    return [*best.values(), *others]


class _Builder:
    def __init__(self) -> None:
        self.seen: dict[tuple[object, ...], Node] = {}
        self.sums: dict[Node, Linear[Node]] = {}  # each short sum's terms

    def make(self, how: Callable[..., Node], *args: Node) -> Node:
        """A node, or the same one that was made before."""
        node = how(*args)
        parts = (arg.low if arg.known else arg for arg in node.args)
        return self.seen.setdefault((node.op, *parts), node) if node.args else node

    def whole(self, form: Scaled, over: int = 1) -> Node:
        """One node for `form / over`, where `over` divides its factor."""
        scaled = self.make(g.mul, form.node, g.const(form.factor // over))
        return self.make(g.add, scaled, g.const(form.offset // over))

    def rewrite(self, node: Node, args: list[Scaled]) -> Scaled:
        match node.op, args:
            case "const" | "var", _:
                return _scaled(1, node)
            case "add", _:
                return self.add(*args)
            case "not", [Scaled(1, Node(op="le", args=[x, top]), 0)] if top.known:
                return _scaled(1, self.make(g.le, g.const(top.low + 1), x))
            case "not", [Scaled(1, Node(op="le", args=[least, x]), 0)] if least.known:
                return _scaled(1, self.make(g.le, x, g.const(least.low - 1)))
            case "not", [a]:
                return self.add(_fixed(1), a.times(-1))
            case "mul", [a, b]:
                return self.multiply(a, b)
            case "div", [a, b]:
                return self.divide(a, b)
            case "le", [a, b] if a.factor and b.factor and not self.overlap(a, b):
                return self.at_most(a, b)
            case "min" | "max" | "and" | "or", _:
                args = _undominated(args, lowest=node.op in ("min", "and"))
                if len(args) == 1:
                    return args[0]
                limit, *rest = sorted(args, key=lambda arg: abs(arg.factor))
                if node.op in ("min", "max") and len(rest) == 1 and not limit.factor:
                    return self.clamp(node.op, rest[0], limit.offset)
            case "le" | "eq", [a, b]:
                return self.compare(node.op, self.add(a, b.times(-1)))
            case "if", [test, yes, no] if yes[:2] == no[:2]:
                return self.add(no, test.times(yes.offset - no.offset))
            case "if", [Scaled(-1, truth, 1), yes, no] if (truth.low, truth.high) == (0, 1):
                return self.rewrite(node, [Scaled(1, truth), no, yes])
            case "band", [a, *tops] if a.factor > 0 and not any(top.factor for top in tops):
                limits = (g.const((top.offset - a.offset) // a.factor) for top in tops)
                return _scaled(1, self.make(g.band, a.node, *limits))
        # What is left keeps its shape. A factor common to its operands comes out of it.
        index = [self.whole(args.pop(0))] if node.op in ("if", "pick") else []
        shared = 1 if node.op in ("and", "or") else _shared(*args)
        made = self.make(g.ARITHMETIC[node.op], *index, *(self.whole(a, shared) for a in args))
        return _scaled(1 if node.op == "band" else shared, made)

    def linear(self, form: Scaled) -> Linear[Node]:
        """A form with its node taken apart, if that is a short sum."""
        terms = self.sums.get(form.node, Linear({form.node: 1}))
        return terms.times(form.factor).plus(form.offset)

    def overlap(self, a: Scaled, b: Scaled) -> bool:
        return not self.linear(a).factors.keys().isdisjoint(self.linear(b).factors)

    def add(self, *forms: Scaled) -> Scaled:
        factors, constant = summed(map(self.linear, forms))
        # The largest factors first: they tend to share the most, which keeps their sum narrow.
        total = _fixed(0)
        for node, factor in sorted(factors.items(), key=lambda pair: -abs(pair[1])):
            shared = gcd(total.factor, factor) * (1 if max(total.factor, factor) > 0 else -1)
            terms = self.whole(total, shared), self.whole(Scaled(factor, node), shared)
            total = _scaled(shared, self.make(g.add, *terms))
        if total.factor and len(factors) <= _REGROUPED:
            self.sums[total.node] = Linear({n: f // total.factor for n, f in factors.items()})
        return _scaled(total.factor, total.node, constant)

    def multiply(self, a: Scaled, b: Scaled) -> Scaled:
        if not a.factor or not b.factor:
            return a.times(b.offset) if a.factor else b.times(a.offset)
        x, y = _shared(a), _shared(b)
        return _scaled(x * y, self.make(g.mul, self.whole(a, x), self.whole(b, y)))

    def divide(self, a: Scaled, b: Scaled) -> Scaled:
        if b.factor or b.offset <= 0:
            shared = _shared(a, b)
            return _scaled(1, self.make(g.div, self.whole(a, shared), self.whole(b, shared)))
        # Whatever the divisor goes into exactly needs no division.
        divisor = b.offset
        if a.factor < 0:  # as in rounding up. The sign moves outside, where it may cancel
            return self.divide(Scaled(-a.factor, a.node, divisor - 1 - a.offset), b).times(-1)
        terms = [Scaled(factor, node) for node, factor in self.linear(a).factors.items()]
        exact = [Scaled(t.factor // divisor, t.node) for t in terms if t.factor % divisor == 0]
        rest = self.add(*(term for term in terms if term.factor % divisor))
        # Rounding down in two steps is the same as in one, so the offset needn't divide.
        shared = gcd(rest.factor, divisor)
        top = self.whole(Scaled(rest.factor, rest.node, a.offset % divisor), shared)
        quotient = _scaled(
            1, self.make(g.div, top, g.const(divisor // shared)), a.offset // divisor
        )
        return self.add(quotient, *exact)

    def clamp(self, op: str, form: Scaled, limit: int) -> Scaled:
        """The "min" or "max" of a form and a constant. Its offset stays outside, to join others."""
        factor, node, offset = form
        if node.high - node.low == 1:
            return _of_two_values(form, lambda n: min(n, limit) if op == "min" else max(n, limit))
        shared = gcd(factor, limit - offset)
        operands = self.whole(Scaled(factor, node), shared), g.const((limit - offset) // shared)
        return _scaled(shared, self.make(g.ARITHMETIC[op], *operands), offset)

    def at_most(self, a: Scaled, b: Scaled) -> Scaled:
        """Whether `a <= b`, for two unknowns with no term in common."""
        # Terms too small to tip it are left out, as a few tenths are against a whole limit.
        gap = self.add(b, a.times(-1))
        coarse = self.divide(gap, _fixed(max(abs(a.factor), abs(b.factor))))
        if self.linear(coarse).factors.keys() < self.linear(gap).factors.keys():
            return self.compare("le", coarse.times(-1))
        # Each side stays whole, as a load is compared with several limits.
        shared = gcd(a.factor, b.factor)
        left, right = Scaled(a.factor, a.node), b._replace(offset=b.offset - a.offset)
        return _scaled(1, self.make(g.le, *(self.whole(n, shared) for n in (left, right))))

    def compare(self, op: str, difference: Scaled) -> Scaled:
        """Whether a difference is 0 ("eq"), or at most 0 ("le")."""
        factor, node, offset = difference
        if not factor or (op == "eq" and offset % factor):
            return _fixed(int(offset == 0 if op == "eq" else offset <= 0))
        if node.high - node.low == 1:
            return _of_two_values(difference, lambda n: int(n == 0 if op == "eq" else n <= 0))
        if op == "eq":
            return _scaled(1, self.make(g.eq, node, g.const(-offset // factor)))
        if factor > 0:
            return _scaled(1, self.make(g.le, node, g.const(-offset // factor)))
        return _scaled(1, self.make(g.le, g.const(-(offset // factor)), node))
