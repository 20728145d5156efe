"""A question's goals and conditions, as nodes over one pool."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct

from laden.base.errors import located
from laden.base.names import Names
from laden.base.numbers import show
from laden.formula import graph as g
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.optimise.deadline import Deadline
from laden.optimise.model import aims
from laden.optimise.model.bearers import models
from laden.optimise.model.conditions import about, truths
from laden.optimise.model.item_filters import named
from laden.optimise.model.places import places_read
from laden.optimise.model.pool import AWAY, NOWHERE, SHOP, STASH, Freedom, Pool
from laden.optimise.model.shop import Shop
from laden.optimise.model.specialised import Specialised
from laden.optimise.questions import Condition, Question
from laden.optimise.solve.problem import SearchProblem


class Demand(Struct, eq=False):
    """A condition over the pool. `formula` is its text, if that is about each character."""

    condition: Condition
    node: Node
    formula: str = ""


class Demands:
    """The pool is quick to lay out. The rest can be slow, and is there after `specialise`.

    With `any_outfit` the outfit may change, although the question does not allow it.
    """

    def __init__(self, question: Question, any_outfit: bool = False) -> None:
        self.question, self.book = question, question.party.rules.book
        self.goal_terms = [aims.goal_term(question, goal) for goal in question.goals]
        self.truths = list(truths(question))
        checks = Names("check", ((check.name, check) for check in self.book.checks), self.book.name)
        ignored = [checks[name] for name in question.ignore]
        self.checks = [check for check in self.book.checks if check not in ignored]
        self.shop = Shop(question)
        self.objective = aims.objective(question, self.goal_terms[0], self.shop.scale)
        freedom = Freedom(
            drop=question.drop,
            repack=question.repack,
            take_off=question.change_outfit or any_outfit,
            put_on=question.may_put_on or any_outfit,
            open_bags=not question.sealed,
            places=self._places(),
        )
        self.pool = Pool(question.characters, question.stash, self.shop.wares, freedom)

    def _places(self) -> set[str]:
        book = self.book
        if self.question.require or self.question.ban:
            return set(book.places)
        read = [*self.goal_terms, *(check.holds for check in self.checks)]
        read += [book.slowest.term] if book.slowest else []
        nodes = [*(t.node for t in read), *(node for truth in self.truths for node in truth.nodes)]
        if any(each.link for each in self.question.characters):
            nodes += [linked.part for linked in book.linked.values.values()]
        return places_read([*nodes, *(bar.row() for bar in book.bars)], book.places)

    def specialise(self, deadline: Deadline | None = None) -> None:
        """With a `deadline`, it gives up once that is over."""
        question, pool = self.question, self.pool
        self.everyone = everyone = models(question, pool, deadline)
        self.models = [model for model in everyone if isinstance(model, Specialised)]
        self.links = [link for model in self.models for link in model.links()]
        self.asked = []
        for truth in self.truths:
            with located(f"keep {truth.condition}"):
                holds = g.every(*(m(node) for m, node in zip(everyone, truth.nodes, strict=False)))
            self.asked.append(Demand(truth.condition, holds, truth.formula))
        self.asked += self._on_items()
        pairs = zip(question.goals, self.goal_terms, strict=True)
        self.goals = [
            aims.goal_node(goal, term, [everyone[n] for n in question.judged_by(goal)])
            for goal, term in pairs
        ]
        self.first_aims = [g.neg(self._cost())] if question.is_shopping_list else []
        self.first_aims += self.goals
        steps = aims.steps(self.book)
        self.steps = [list(map(model, steps)) for model in everyone]
        self.ties = [tie for tie in self._ties() if not tie.known]
        self.effort, self.tidy_ups = aims.tidy_ups(pool)

    def _ties(self) -> Iterator[Node]:
        """Nothing is put on or dropped merely to lessen a penalty. Spending comes after that."""
        question, pool = self.question, self.pool
        if question.may_put_on and not question.change_outfit:
            yield g.neg(aims.outfit_changes(pool, taken_off=False, put_on=True))
        if question.drop:
            yield g.neg(aims.things_dropped(pool, any(goal.is_loot for goal in question.goals)))
        yield from aims.penalties(self.steps, self.goals, question.pace_setters)
        if not question.is_shopping_list:
            yield g.neg(self._cost())

    def unasked_changes(self) -> Node:
        return aims.outfit_changes(self.pool, taken_off=True, put_on=not self.question.may_put_on)

    def problem(self, demands: Iterable[Demand], goals: list[Node] | None = None) -> SearchProblem:
        """The question itself or, given other `goals`, just those with no ties to break."""
        pool = self.pool
        return SearchProblem(
            choices=pool.choices,
            conditions=[*self.links, *(demand.node for demand in demands)],
            aims=[*self.first_aims, *self.ties] if goals is None else goals,
            goal_count=len(self.first_aims if goals is None else goals),
            steps=self.steps if goals is None else [],
            tidy_ups=self.tidy_ups if goals is None else [],
            before=pool.start,
            effort=self.effort,
            blocks=pool.blocks,
            bags={n: (s.above, s.bag) for n, s in enumerate(pool.spots) if s.bag != NOWHERE},
        )

    def with_checks(self, lenient: bool) -> list[Demand]:
        found = list(self.asked)
        for check in self.checks:
            with about("the check", check.name):
                holds = g.every(*(model.holds(check, lenient) for model in self.everyone))
            formula = "" if check.spec.each_item else check.spec.require
            found.append(Demand(Condition("check", check.name), holds, formula))
        return [demand for demand in found if not demand.node.low]

    def _on_items(self) -> Iterator[Demand]:
        question, pool = self.question, self.pool
        # A thing of unknown weight is not free, so it is taken only as far as it is required.
        unknown = pool.unweighed & (pool.owner < 0)
        unwanted = unknown.copy()
        free = (pool.owner == STASH) & pool.choices.allowed[1:].any(0) & ~unknown
        for text in question.require:
            with about("require", text):
                wanted = named(pool, text)
            count = g.const(wanted.count)
            unwanted &= wanted.each == 0
            self.links.append(g.le(self._carried(wanted.each * unknown), count))
            node = g.le(count, self._carried(wanted.each, wanted.place))
            yield Demand(Condition("require", text), node)
        if unwanted.any():
            self.links.append(g.le(self._carried(unwanted.astype(np.int64)), g.ZERO))
        for text in question.ban:
            with about("ban", text):
                banned = named(pool, text)
            if not banned.place:  # their own stays unless it may be dropped
                banned.each *= (pool.owner < 0) | question.drop
                free = free & (banned.each == 0)
            node = g.le(self._carried(banned.each, banned.place), g.ZERO)
            yield Demand(Condition("ban", text), node)
        if question.hand_out and question.stash:
            left = pool.choices.count([AWAY], np.flatnonzero(free))
            yield Demand(Condition("hand_out", question.stash.name), g.le(left, g.ZERO))
        if self.shop.wares:
            budget = Condition("shop", figure=show(self.shop.budget))
            yield Demand(budget, g.le(self._cost(), g.const(self.shop.scaled_budget)))

    def _cost(self) -> Node:
        if not self.shop.wares:
            return g.ZERO
        prices = np.zeros(len(self.pool.items), object)
        prices[self.pool.owner == SHOP] = self.shop.scaled_prices
        with located("the budget"):
            return self._carried(prices)

    def _carried(self, weights: Array, place: str | None = None) -> Node:
        spots = enumerate(self.pool.spots)
        kept = (n for n, spot in spots if n != AWAY and place in (None, spot.place))
        return self.pool.choices.total(dict.fromkeys(kept, weights))
