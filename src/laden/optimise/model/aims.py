"""What makes one answer better than another: the goals, then good sense, then tidiness."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from laden.base.numbers import StatValue, ratio
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.arrays import Array
from laden.formula.graph import Node
from laden.formula.terms import Term
from laden.optimise.model.bearers import Model
from laden.optimise.model.conditions import about, now, without_units
from laden.optimise.model.pool import AWAY, NOWHERE, Pool
from laden.optimise.questions import Goal, Question
from laden.optimise.summary import money_unit
from laden.party.roles import of_kind
from laden.rulebook.bars import heaviest_row
from laden.rulebook.rules import Rulebook


class Objective(Struct):
    """The first goal. The search makes `sign × value × scale` as high as it can be."""

    name: str
    unit: str
    sign: int
    scale: int
    read: Callable[[int], StatValue]

    def decode(self, score: int) -> StatValue:
        return self.read(self.sign * score)


def objective(question: Question, first: Term, price_scale: int) -> Objective:
    rules = question.party.rules
    if question.is_shopping_list:
        return Objective(
            "the cost", money_unit(rules), -1, price_scale, lambda n: ratio(n, price_scale)
        )
    goal = question.goals[0]
    stat = rules.book.character.get(goal.formula.strip())
    name, unit = goal.formula, rules.unit(stat) if stat else ""
    if goal.is_loot:
        name, unit = "the worth kept" if question.lose_penalty else name, money_unit(rules)
    if len(question.judged_by(goal)) > 1:
        name = f"the {'total' if goal.summed else 'lowest' if goal.sign > 0 else 'highest'} {name}"
    return Objective(name, unit, goal.sign, first.type.scale, first.type.decode)


def goal_term(question: Question, goal: Goal) -> Term:
    rules = question.party.rules
    with about(goal.way, goal.formula):
        term = rules.book.formula(without_units(rules, goal.formula))
        return term if term.type.sort == "choice" and not goal.summed else terms.number(term)


def goal_node(goal: Goal, term: Term, models: Sequence[Model]) -> Node:
    with about(goal.way, goal.formula):
        nodes = [g.mul(model(term.node), g.const(goal.sign)) for model in models]
        return models[0].pool.choices.sum({}, nodes) if goal.summed else g.least(*nodes)


def steps(book: Rulebook) -> list[Node]:
    """A character's pace, and how light their band is, as far as the rulebook has these."""
    pace = [book.slowest.term.node] if book.slowest else []
    return pace + ([g.neg(heaviest_row(book.bars))] if book.bars else [])


def penalties(steps: list[list[Node]], goals: list[Node], setters: list[int]) -> list[Node]:
    """The lowest of the `setters`' paces, unless that is a goal, then all the paces, then bands."""
    kinds = list(zip(*steps, strict=True))
    found = [g.add(*nodes) for nodes in kinds]
    if kinds and setters and len(steps) > 1:
        lowest = g.least(*(kinds[0][n] for n in setters))
        if not any(goal.op == lowest.op and goal.args == lowest.args for goal in goals):
            found.insert(0, lowest)
    return [node for node in found if node not in goals]


def things_dropped(pool: Pool, worth_counts: bool) -> Node:
    """How many of their own things are dropped, but for those that a goal weighs by their price."""
    rules, own = pool.characters[0].rules, np.flatnonzero(pool.owner >= 0).tolist()
    if worth_counts:
        own = [lot for lot in own if not of_kind(rules, "price", pool.items[lot].kind)]
    return pool.choices.count([AWAY], own)


def outfit_changes(pool: Pool, *, taken_off: bool, put_on: bool) -> Node:
    """How many things leave the place where they were worn or held, or come to such a place."""
    putting_on = pool.outfit_spots[:, None] & put_on
    changes = (pool.start == 0) & np.where(pool.in_outfit, taken_off, putting_on)
    return pool.choices.total(dict(enumerate(changes.astype(np.int64))))


def tidy_ups(pool: Pool) -> tuple[Array, list[Node]]:
    """The fewest things change hands or place, and those that do go somewhere ordinary.

    That is the bag that they came in or, failing that, `carried` by someone with no penalty yet.
    The array ranks each lot's spots in the same way.
    """
    changes = pool.start == 0
    bags = np.array([[spot.bag] for spot in pool.spots])
    burdened = set(_burdened(pool))
    unusual = np.array(
        [[spot.place not in ("carried", "dropped") or spot.who in burdened] for spot in pool.spots]
    )
    along = changes & (bags == pool.parent) & (bags != NOWHERE)
    oddness = (unusual & changes & ~along).view(np.int8) - along.view(np.int8)
    tables = (table.astype(np.int64) for table in (changes, oddness))
    nodes = [g.neg(pool.choices.total(dict(enumerate(table)))) for table in tables]
    return 3 * changes.view(np.int8) + oddness, nodes


def _burdened(pool: Pool) -> Iterator[int]:
    """Those who begin in a heavier band than someone else."""
    bars = pool.characters[0].rules.book.bars
    if bars and len(pool.characters) > 1:
        band = heaviest_row(bars)
        bands = [now(character, band).low for character in pool.characters]
        yield from (who for who, band in enumerate(bands) if band > min(bands))
