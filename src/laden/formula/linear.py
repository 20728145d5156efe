"""Linear forms: a whole factor for each of some unknowns, and a constant."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from math import gcd
from typing import Any, Generic, NamedTuple, TypeVar

from laden.formula import graph as g
from laden.formula.graph import Node

K = TypeVar("K", bound=Hashable)


class Linear(NamedTuple, Generic[K]):
    """The sum of each unknown times its factor, plus `constant`. No factor is 0."""

    factors: dict[K, int]
    constant: int = 0

    def times(self, number: int) -> Linear[K]:
        factors = {key: factor * number for key, factor in self.factors.items()} if number else {}
        return Linear(factors, self.constant * number)

    def plus(self, number: int) -> Linear[K]:
        return Linear(self.factors, self.constant + number)

    def minus(self, other: Linear[K]) -> Linear[K]:
        return summed([self, other.times(-1)])

    def divided(self, divisor: int) -> Linear[K] | None:
        """Divided and rounded down, or None unless `divisor` goes into every factor."""
        if any(factor % divisor for factor in self.factors.values()):
            return None
        factors = {key: factor // divisor for key, factor in self.factors.items()}
        return Linear(factors, self.constant // divisor)

    @property
    def step(self) -> int:
        """The largest number that goes into every factor and the constant."""
        return gcd(*self.factors.values(), self.constant) or 1


def summed(forms: Iterable[Linear[K]]) -> Linear[K]:
    factors: dict[K, int] = {}
    constant = 0
    for form in forms:
        constant += form.constant
        for key, factor in form.factors.items():
            factors[key] = factors.get(key, 0) + factor
    return Linear({key: factor for key, factor in factors.items() if factor}, constant)


def linear(root: Node) -> Linear[Any] | None:
    """A node as a form over what its `var` nodes stand for, if it is no more than that."""
    node, factor, constant = root, 1, 0
    while node.op in ("add", "mul") and len(node.args) == 2 and node.args[1].known:
        if node.op == "add":
            constant += factor * node.args[1].low
        else:
            factor *= node.args[1].low
        node = node.args[0]
    if node.op == "var":  # most have just one
        return Linear({node.data: factor}, constant)
    if not (node.known or _keeps_linear(node)):
        return None
    forms: dict[Node, Linear[Any]] = {}
    for node in g.ordered([root], lambda node: node.args if _keeps_linear(node) else ()):
        form: Linear[Any] | None
        if node.known:
            form = Linear({}, node.low)
        elif node.op == "var":
            form = Linear({node.data: 1})
        elif not _keeps_linear(node):
            form = None
        elif node.op == "add":
            form = summed(forms[arg] for arg in node.args)
        elif node.op == "mul":
            form = forms[node.args[0]].times(node.args[1].low)
        else:
            form = forms[node.args[0]].divided(node.args[1].low)
        if form is None:
            return None
        forms[node] = form
    return forms[root]


def _keeps_linear(node: Node) -> bool:
    return node.op == "add" or (node.op in ("mul", "div") and node.args[1].known)
