"""A question's goals and conditions, as nodes over one pool."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager

import numpy as np
from msgspec import Struct

from laden.base.errors import LadenError, located, quote
from laden.base.names import Names
from laden.base.numbers import show
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.terms import BOOLEAN, Term
from laden.optimise.deadline import Deadline
from laden.optimise.model.columns import Columns
from laden.optimise.model.item_filters import named
from laden.optimise.model.places import places_read
from laden.optimise.model.pool import AWAY, NOWHERE, SHOP, STASH, Pool
from laden.optimise.model.shop import Shop
from laden.optimise.model.specialised import Specialised
from laden.optimise.questions import Goal, Question
from laden.optimise.solve.problem import SearchProblem
from laden.party import evaluation


class Demand(Struct, eq=False):
    """A condition. `formula` is its text, if it has one that is about each character."""

    name: str
    node: Node
    formula: str = ""


class Demands:
    """The pool is quick to lay out. The rest can be slow, and is there after `specialise`."""

    def __init__(self, question: Question) -> None:
        self.question, self.book = question, question.party.rules.book
        self.notes: list[str] = []
        self.goal_terms = [self._goal_term(goal) for goal in question.goals]
        self.keep: dict[str, Term] = {}
        for text in question.keep:
            with about("keep", text):
                self.keep[quote(text)] = Term(terms.truth(self.book.formula(text)), BOOLEAN)
        self._formulas = {quote(text): text for text in question.keep}
        if question.lose_penalty:
            self._lose_penalty()
        checks = Names("check", ((check.name, check) for check in self.book.checks), self.book.name)
        ignored = [checks[name] for name in question.ignore]
        self.checks = [check for check in self.book.checks if check not in ignored]

        self.shop = Shop(question.characters[0], question.budget)
        self.pool = Pool(
            question.characters, question.stash, self.shop.wares,
            drop=question.drop, repack=question.repack, sealed=question.sealed,
            places=self._places(),
        )  # fmt: skip

    def _places(self) -> set[str]:
        question = self.question
        if question.require or question.ban or question.spare:
            return set(self.book.places)
        checks = (check.holds for check in self.checks)
        read = (*self.goal_terms, *self.keep.values(), *checks)
        return places_read((term.node for term in read), self.book.places)

    def specialise(self, deadline: Deadline | None = None) -> None:
        """With `deadline`, it gives up once that is over."""
        question, pool = self.question, self.pool
        columns = Columns([item.kind.encoded for item in pool.items])
        self.models = [Specialised(pool, n, columns, deadline) for n in range(len(pool.characters))]
        self.spots = range(1, len(pool.spots))
        self.links = [link for model in self.models for link in model.links()]
        self.goals = list(map(self._goal, question.goals, self.goal_terms))
        self.asked = []
        for name, term in self.keep.items():
            with located(f"keep {name}"):
                holds = g.every(*(model(term.node) for model in self.models))
            self.asked.append(Demand(name, holds, self._formulas.get(name, "")))
        self.asked += self._on_items()
        self.asked += self._sparing() if question.spare else []
        self.effort, self.tidy_ups = self._tidy_ups()

    def problem(self, demands: Iterable[Demand], goals: list[Node], tidy: bool) -> SearchProblem:
        conditions = [*self.links, *(demand.node for demand in demands)]
        pool, tidy_ups = self.pool, self.tidy_ups * tidy
        return SearchProblem(pool.choices, conditions, goals, tidy_ups, self.effort, pool.blocks)

    def with_checks(self, lenient: bool) -> list[Demand]:
        found = list(self.asked)
        for check in self.checks:
            with about("the check", check.name):
                holds = g.every(*(model.holds(check, lenient) for model in self.models))
            formula = "" if check.spec.each_item else check.spec.require
            found.append(Demand(f"the check {quote(check.name)}", holds, formula))
        return [demand for demand in found if not demand.node.low]

    def _goal_term(self, goal: Goal) -> Term:
        with about(goal.way, goal.formula):
            term = self.book.formula(goal.formula)
            return term if term.type.sort == "choice" and not goal.summed else terms.number(term)

    def _goal(self, goal: Goal, term: Term) -> Node:
        with about(goal.way, goal.formula):
            nodes = [model(term.node) for model in self.models]
            nodes = nodes if goal.way == "maximise" else list(map(g.neg, nodes))
            return g.add(*nodes) if goal.summed else g.least(*nodes)

    def _lose_penalty(self) -> None:
        """Ask for a lighter band of the load bar or, in a game with none, more speed."""
        character, bar, slowest = self.question.characters[0], self.book.bar, self.book.slowest
        if bar:
            level = bar.table.row(bar.of.term)
        elif slowest:
            level = g.neg(slowest.term.node)
        else:
            raise LadenError(f"{self.book.name} has no load bar. Say what to keep instead.")
        now = evaluation.unrolled(character)(level)
        if bar and not now.low:
            self.notes.append(f"{character.name}'s {bar.of.label} brings no penalty.")
        else:
            self.keep["losing the penalty"] = Term(g.lt(level, now), BOOLEAN)

    def _sparing(self) -> Iterator[Demand]:
        """Nobody who is short of the load bar's last band enters it."""
        if bar := self.book.bar:
            clear = g.lt(bar.table.row(bar.of.term), g.const(len(bar.table.tops)))
            for character, model in zip(self.question.characters, self.models, strict=True):
                if evaluation.unrolled(character)(clear).low:
                    yield Demand(f"keeping {character.name} out of the last band", model(clear))

    def _on_items(self) -> Iterator[Demand]:
        question, pool = self.question, self.pool
        free = (pool.owner == STASH) & pool.choices.allowed[1:].any(0)  # all but what is fixed
        for text in question.require:
            with about("require", text):
                wanted = named(pool, text)
            node = g.le(g.const(wanted.count), self._carried(wanted.each, wanted.place))
            yield Demand(f"requiring {quote(text)}", node)
        for text in question.ban:
            with about("ban", text):
                banned = named(pool, text)
            if not banned.place:  # their own stays unless it may be dropped
                banned.each *= (pool.owner < 0) | question.drop
                free = free & (banned.each == 0)
            node = g.le(self._carried(banned.each, banned.place), g.ZERO)
            yield Demand(f"banning {quote(text)}", node)
        if question.hand_out and question.stash:
            left = pool.choices.count([AWAY], np.flatnonzero(free))
            yield Demand(f"handing out all of {question.stash.name}", g.le(left, g.ZERO))
        if self.shop.wares:
            prices = np.zeros(len(pool.items), object)
            prices[pool.owner == SHOP] = self.shop.scaled_prices
            with located("the budget"):
                node = g.le(self._carried(prices), g.const(self.shop.scaled_budget))
            yield Demand(f"the budget of {show(self.shop.budget)}", node)

    def _carried(self, weights: Array, place: str | None = None) -> Node:
        spots = (n for n in self.spots if place in (None, self.pool.spots[n].place))
        return self.pool.choices.total(dict.fromkeys(spots, weights))

    def _tidy_ups(self) -> tuple[Array, list[Node]]:
        """The fewest things change hands or place, and those that do go somewhere ordinary.

        That is the bag that they came in or, failing that, `carried`.
        """
        pool = self.pool
        changes = pool.start == 0
        bags = np.array([[spot.bag] for spot in pool.spots])
        unusual = np.array([[spot.place not in ("carried", "dropped")] for spot in pool.spots])
        along = changes & (bags == pool.parent) & (bags != NOWHERE)
        oddness = (unusual & changes & ~along).view(np.int8) - along.view(np.int8)
        tables = (table.astype(np.int64) for table in (changes, oddness))
        nodes = [g.neg(pool.choices.total(dict(enumerate(table)))) for table in tables]
        return 3 * changes.view(np.int8) + oddness, nodes


def about(what: str, text: str) -> AbstractContextManager[None]:
    return located(f"{what} {quote(text)}")
