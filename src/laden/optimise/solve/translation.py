"""The graph's arithmetic as CP-SAT's variables and constraints.

Each node becomes a sum of variables, whose factors are Python's integers. A new variable counts
in the largest step that its values allow, so a rulebook's fine scale costs the solver nothing.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import gcd
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.linear import Linear, linear, summed
from laden.optimise.deadline import Deadline, OutOfTime
from laden.optimise.solve.aggregation import Aggregation
from laden.optimise.solve.monotonicity import DOWN, UP, directions
from laden.optimise.solve.presolve import presolved, with_perspective
from laden.optimise.solve.problem import SearchProblem
from laden.optimise.solve.totals import BITS, Splits, TooLarge, WeightedSum

Form = Linear[int]
"""A linear form over the model's variables, by their numbers."""


class Translation:
    """A large model takes seconds to write, so it gives up if a `deadline` is over."""

    def __init__(
        self, problem: SearchProblem, goal: Node, deadline: Deadline | None = None
    ) -> None:
        self.model, self.problem = cp_model.CpModel(), problem
        self.variables: list[Any] = []
        self.sums: dict[Node, Form] = {}
        # By spot and lot: how many of a stack are there, and whether any are.
        self.pieces: dict[tuple[int, int], tuple[Form, Form]] = {}
        limits = [g.sub(*c.args) if c.op == "le" else g.negate(c) for c in problem.conditions]
        *limits, plain = presolved(with_perspective(problem, limits, goal))
        nodes = list(g.ordered([*limits, plain]))
        unknowns = dict.fromkeys(node.data for node in nodes if node.op == "var")
        totals = [each for each in unknowns if isinstance(each, WeightedSum)]
        # To count a stack's splits, it must have variables of its own.
        stacks = np.zeros(len(problem.choices.counts), bool)
        for counted in (each for each in unknowns if isinstance(each, Splits)):
            stacks |= counted.lots
        self.aggregation = Aggregation(problem.choices, totals, apart=stacks)
        self.totals = {total: self.aggregation.form(total) for total in totals}
        for top in self.aggregation.tops():
            self.new(0, top)
        self.cells = self.aggregation.cells()
        for in_first, *_ in self.cells.values():
            self.at_most_zero(in_first.times(-1))

        ways = dict.fromkeys(limits, DOWN)
        self.ways = directions(ways | {plain: ways.get(plain, 0) | UP})
        for node in nodes:
            if deadline and deadline.poll():
                raise OutOfTime
            self.sums[node] = self.translate(node, [self.sums[arg] for arg in node.args])
        self.sums[goal] = self.sums[plain]
        for node in nodes:
            if self.pieces and node.op == "div" and node.args[1].known:
                self.bundle_cuts(node)
        for node in limits:
            self.at_most_zero(self.sums[node])

    def hint(self, answer: Array) -> None:
        self.model.clear_hints()  # type: ignore[no-untyped-call]
        for variable, n in zip(self.variables, self.aggregation.variables(answer), strict=False):
            self.model.add_hint(variable, n)

    def answer(self, solution: list[int]) -> Array:
        return self.aggregation.answer(solution, self.problem.effort)

    def new(self, low: int, high: int, step: int = 1) -> Form:
        """A multiple of `step` between two numbers."""
        low, high = -(-low // step), high // step
        _check([low, high])
        self.variables.append(self.model.new_int_var(low, max(low, high), ""))
        return Linear({len(self.variables) - 1: step})

    def expression(self, amount: Form, step: int = 1) -> Any:
        terms, fixed = amount
        factors = [factor // step for factor in terms.values()]
        _check([*factors, fixed // step])
        variables = [self.variables[n] for n in terms]
        return cp_model.LinearExpr.weighted_sum(variables, factors) + fixed // step

    def at_most_zero(self, amount: Form, *when: Any) -> None:
        terms, fixed = amount
        step = gcd(*terms.values()) or 1
        _check([top := -fixed // step])
        self.model.add(self.expression(Linear(terms), step) <= top).only_enforce_if(list(when))

    def equal(self, a: Form, b: Form, *when: Any) -> None:
        apart = a.minus(b)
        self.model.add(self.expression(apart, apart.step) == 0).only_enforce_if(list(when))

    def single(self, amount: Form, node: Node) -> Form:
        """The same as one variable, which products and quotients need."""
        if len(amount.factors) <= 1:
            return amount
        self.equal(result := self.new(node.low, node.high, amount.step), amount)
        return result

    def literal(self, truth: Form) -> Any:
        match list(truth.factors.items()), truth.constant:
            case [(n, 1)], 0 if self.variables[n].is_boolean:
                return self.variables[n]
            case [(n, -1)], 1 if self.variables[n].is_boolean:
                return ~self.variables[n]
        self.equal(result := self.new(0, 1), truth)
        return self.literal(result)

    def splits(self, counted: Splits) -> Form:
        """No less than the number of splits, which is only ever to be made low."""
        extras = []
        for lot, cells in self.cells.items():
            if (count := int(self.problem.choices.counts[lot])) > 1 and counted.lots[lot]:
                pieces = [self.new(0, 1) for _ in cells]
                spots = np.flatnonzero(self.aggregation.kept[:, lot]).tolist()
                for spot, cell, piece in zip(spots, cells, pieces, strict=True):
                    self.pieces[spot, lot] = cell, piece
                    self.at_most_zero(cell.minus(piece.times(count)))
                extras.append(self.new(0, min(count, len(cells)) - 1))
                self.at_most_zero(summed(pieces).plus(-1).minus(extras[-1]))
        return summed(extras)

    def bundle_cuts(self, quotient: Node) -> None:
        """Rounding down spares a part bundle only where a piece of the stack is.

        Without these cuts, the linear relaxation can't see how many pieces coins must be in.
        """
        choices, size = self.problem.choices, quotient.args[1].low
        factors, least = linear(quotient.args[0]) or ({}, 0)
        adds: dict[tuple[int, int], int] = {}  # by spot and lot, what one thing adds to `least`
        for total, factor in factors.items():
            lowest = choices.extremes(total)[factor < 0]
            least += factor * int(lowest @ choices.counts[total.lots])
            lots, above = self.aggregation.every_lot[total.lots].tolist(), total.weights - lowest
            for row, column in np.argwhere(above > 0).tolist():
                adds[total.spots[row], lots[column]] = factor * int(above[row, column])
        bundles = self.sums[quotient].plus(-(least // size)).times(size)
        for (spot, lot), weight in adds.items():
            if (spot, lot) in self.pieces and weight * int(choices.counts[lot]) >= size:
                cell, piece = self.pieces[spot, lot]
                spared = piece.times(size - 1 - least % size)
                self.at_most_zero(cell.times(weight).minus(bundles).minus(spared))

    def translate(self, node: Node, parts: list[Form]) -> Form:
        model = self.model
        match node.op, parts:
            case "const", _:
                return Linear({}, node.low)
            case "var", _:
                return (
                    self.totals[node.data] if node.data in self.totals else self.splits(node.data)
                )
            case "add", _:
                return summed(parts)
            case "not", [a]:
                return a.times(-1).plus(1)
            case "mul", [a, b] if not a.factors or not b.factors:
                return b.times(a.constant) if b.factors else a.times(b.constant)
            case "mul", _:
                a, b = map(self.single, parts, node.args)
                result = self.new(node.low, node.high, a.step * b.step)
                product, *factors = (self.expression(n, n.step) for n in (result, a, b))
                model.add_multiplication_equality(product, factors)
            case "div", _:
                return self.quotient(node, *parts)
            case "min" | "max", _:
                step = gcd(*(n for terms, fixed in parts for n in (*terms.values(), fixed))) or 1
                result = self.new(node.low, node.high, step)
                sign = 1 if node.op == "min" else -1
                if self.ways[node] == (UP if sign > 0 else DOWN):  # one side will do
                    for part in parts:
                        self.at_most_zero(result.minus(part).times(sign))
                    return result
                # Given a long sum here, CP-SAT lists its values, past any limit of time or memory.
                parts = list(map(self.single, parts, node.args))
                extreme = model.add_min_equality if node.op == "min" else model.add_max_equality
                extreme(self.expression(result, step), [self.expression(n, step) for n in parts])
            case "le", [a, b]:
                holds = self.literal(result := self.new(0, 1))
                self.at_most_zero(a.minus(b), holds)
                self.at_most_zero(b.minus(a).plus(1), ~holds)
            case "and" | "or", _:
                holds, tests = (
                    self.literal(result := self.new(0, 1)),
                    list(map(self.literal, parts)),
                )
                if node.op == "or":
                    holds, tests = ~holds, [~test for test in tests]
                model.add_bool_and(tests).only_enforce_if(holds)
                model.add_bool_or([holds, *(~test for test in tests)])
            case _, [test, yes, no]:
                if yes.factors == no.factors:
                    return summed([no, test.times(yes.constant - no.constant)])
                step = gcd(*yes.factors.values(), *no.factors.values(), yes.constant, no.constant)
                result, holds = self.new(node.low, node.high, step), self.literal(test)
                self.equal(result, yes, holds)
                self.equal(result, no, ~holds)
        return result

    def quotient(self, node: Node, top: Form, bottom: Form) -> Form:
        """Rounded down, where the divisor is above 0. CP-SAT's own division rounds toward zero."""
        if bottom.factors:
            bottom = self.single(bottom, node.args[1])
        elif exact := top.divided(bottom.constant):
            return exact
        result = self.new(node.low, node.high)
        whole = self.translate(g.mul(node, node.args[1]), [result, bottom])
        self.at_most_zero(whole.minus(top))
        self.at_most_zero(top.minus(whole).minus(bottom).plus(1))
        return result


def _check(numbers: Iterable[int]) -> None:
    if max(map(abs, numbers)) >> BITS:
        raise TooLarge
