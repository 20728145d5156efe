"""Checking and lowering a rulebook's [actions] and [clock]."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import AlreadyReported, LadenError, Mistakes, located
from laden.base.names import checked_name, name_index, normalise
from laden.base.numbers import exact
from laden.base.shapes import check_entries, join, read_struct
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.lower import WORDS
from laden.formula.terms import BOOLEAN, Term
from laden.rulebook.actions import schema
from laden.rulebook.actions.dice import Dice
from laden.rulebook.actions.model import (
    Action,
    ActionChange,
    ActionResult,
    Refusal,
    Subject,
    TargetItems,
    Timing,
)
from laden.rulebook.compiled import BLANK, Formulas, Message
from laden.rulebook.extends import long_form
from laden.rulebook.linker import Linker
from laden.rulebook.schema import ValueSpec
from laden.rulebook.values import Stat, check_name

if TYPE_CHECKING:
    from laden.party.item import Item
    from laden.rulebook.rules import Rulebook

S = TypeVar("S", bound=Struct)

MOST_PARTS = 100  # of one action: its inputs, refusals, dice, results and changes together


def read_clock(data: Data, linker: Linker, mistakes: Mistakes) -> Timing | None:
    if data and (spec := read_struct(data, schema.ClockSpec, mistakes, "clock")):
        seconds = None
        with mistakes.at("clock.seconds"):
            if spec.seconds is not None and (seconds := exact(spec.seconds)) <= 0:
                raise LadenError("a turn must last more than 0 seconds.")
        with mistakes.at("clock.speed"):
            speed = Term(g.greatest(g.ZERO, terms.rounded("floor", linker.lower(spec.speed)).node))
            return Timing(speed, Formulas([speed]), seconds)
    return None


def read_actions(book: Rulebook, linker: Linker, mistakes: Mistakes) -> Iterator[Action]:
    """The sound actions. One linker serves all, so that they share one limit on their length."""
    check_entries("actions", len(book.spec.actions), limits.ENTRIES)
    names: dict[str, str] = {}
    for name, data in book.spec.actions.items():
        where, earlier = join("actions", name), len(mistakes)
        with linker.reading(where, mistakes):
            if names.setdefault(normalise(name), name) != name:
                raise LadenError("another action has this name. Keep one.", code="duplicate")
            if spec := read_struct(data, schema.ActionSpec, mistakes, where):
                action = _Reader(book, linker, mistakes, where).action(checked_name(name), spec)
                if len(mistakes) == earlier:
                    yield action


class _Reader:
    """Reads one action. Each part can use the names that the parts before it have `bound`."""

    def __init__(self, book: Rulebook, linker: Linker, mistakes: Mistakes, where: str) -> None:
        self.book, self.linker, self.mistakes, self.where = book, linker, mistakes, where
        self.slots = count()
        self.takes_item = False
        self.used: list[Term] = []
        self.bound = {"has_item": Term(self.slot(0, 1), BOOLEAN)}
        points = self.slot(0, limits.NUMBER)
        if book.spec.clock:  # a faulty clock is reported once, not in each action that reads it
            speed = book.clock.speed.node if book.clock else g.ZERO
            self.bound["points_left"] = Term(g.fallback(points, speed))

    def action(self, name: str, spec: schema.ActionSpec) -> Action:
        parts: Any = (spec.inputs, spec.refuse, spec.dice, spec.results, spec.changes)
        if sum(map(len, parts)) > MOST_PARTS:
            raise LadenError(f"has over {MOST_PARTS} parts. Split it up.", code="limit")
        self.takes_item, mistakes = spec.item is not None, self.mistakes
        inputs, subject, refusals, dice, rolls_when = {}, None, [], [], []
        for word, given, where in self.each("inputs", spec.inputs, ValueSpec):
            with mistakes.at(where):
                inputs[word] = self.input(word, given)
        self.check(len(inputs) == len(spec.inputs))
        if spec.item is not None:
            for _, item, where in self.each("", {"item": spec.item}, schema.ItemSpec):
                with mistakes.at(where):
                    which = self.test(item.which, "which")
                    subject = Subject(item, which, self.test(item.usual, "usual"))
        for _, refusal, where in self.each("refuse", spec.refuse, schema.RefusalSpec):
            with mistakes.at(where):
                refusals.append(Refusal(self.test(refusal.when), self.message(refusal.says)))
        for word, roll, where in self.each("dice", spec.dice, schema.DiceSpec):
            with mistakes.at(where):
                dice.append(Dice.read(word, roll.roll))
                rolls_when.append(self.test(roll.when))
        before, self.used = Formulas(self.used), []

        for each in dice:
            with mistakes.at(join(f"{self.where}.dice", each.name)):
                self.bind(each.name, Term(self.slot(0, each.totals[-1])))
        self.check(all(word in self.bound for word in spec.dice))
        results, cost, changes, says = {}, None, [], Message("", {})
        for word, result, where in self.each("results", spec.results, schema.ResultSpec):
            with mistakes.at(where):
                label, term = result.label or word.replace("_", " "), self.lower(result.formula)
                results[word] = ActionResult(
                    word, label, result, self.use(term), self.test(result.when)
                )
                self.bind(word, term)
        self.check(all(word in self.bound for word in spec.results))
        if spec.cost is not None:
            with mistakes.at(f"{self.where}.cost"):
                points = terms.rounded("ceil", self.lower(str(spec.cost)))
                cost = self.bound["cost"] = self.use(Term(g.greatest(g.ONE, points.node)))
        for _, change, where in self.each("changes", spec.changes, schema.ChangeSpec):
            with mistakes.at(where):
                changes.append(self.change(change))
        with mistakes.at(f"{self.where}.says"):
            says = self.message(spec.says)
        return Action(
            name=name,
            label=spec.label or name,
            about=spec.about,
            item=subject,
            inputs=inputs,
            dice=dice,
            results=results,
            cost=cost,
            says=says,
            refusals=refusals,
            rolls_when=rolls_when,
            changes=changes,
            before=before,
            after=Formulas(self.used),
        )

    def check(self, all_bound: bool) -> None:
        """Stop at a faulty name, whose users would only repeat its mistake."""
        if not all_bound:
            raise AlreadyReported

    def each(
        self, part: str, entries: Data | list[Any], struct: type[S]
    ) -> Iterator[tuple[str, S, str]]:
        """The well-formed entries of a table or list, with their names and key paths."""
        path = join(self.where, part) if part else self.where
        named: Iterable[tuple[Any, Any]]
        named = entries.items() if isinstance(entries, dict) else enumerate(entries)
        for name, entry in named:
            where = join(path, name) if isinstance(name, str) else f"{path}[{name}]"
            if struct is schema.DiceSpec and isinstance(entry, str):
                entry = {"roll": entry}
            elif struct in (ValueSpec, schema.ResultSpec):
                entry = long_form(entry)
            if spec := read_struct(entry, struct, self.mistakes, where):
                yield str(name), spec, where

    def slot(self, low: int, high: int) -> g.Node:
        return g.read("args", next(self.slots), low, high)

    def bind(self, name: str, term: Term) -> None:
        check_name(name, {*WORDS, *self.bound, "item", "cost", "points_left"})
        self.bound[name] = term

    def lower(self, text: str) -> Term:
        return self.linker.lower(text, item=self.takes_item, bound=self.bound)

    def use(self, term: Term) -> Term:
        self.used.append(term)
        return term

    def test(self, text: str, where: str = "when") -> Term:
        with located(where):
            return self.use(Term(terms.truth(self.lower(text)), BOOLEAN))

    def message(self, text: str) -> Message:
        blanks = (blank for blank in BLANK.findall(text) if blank != "item" or not self.takes_item)
        return Message(text, {blank: self.use(self.lower(blank)) for blank in blanks})

    def input(self, name: str, spec: ValueSpec) -> Stat:
        own = name in self.book.character
        if own and spec != ValueSpec():
            raise LadenError(f"the character has a value of this name. Write {name} = {{}}.")
        if spec.formula or spec.type == "item":
            raise LadenError("an action's input is a number, a choice or a truth, with no formula.")
        units = self.linker.declared.units
        value = (
            self.linker.declared.input(name)
            if own
            else Stat("character", name, spec, units, name_index("item", ()))
        )
        self.bind(f"has_{name}", Term(self.slot(0, 1), BOOLEAN))
        node = self.slot(*value.input_domain.bounds())
        if spec.default_formula is not None:
            otherwise = self.linker.lower(spec.default_formula, bound=self.bound)
            node = g.fallback(node, _fitted(otherwise, value).node)
        if not own:
            self.bind(name, Term(node, value.input_domain.type))
        return value

    def change(self, spec: schema.ChangeSpec) -> ActionChange:
        if sum(map(bool, (spec.set, spec.move, spec.use_up, spec.add))) != 1:
            raise LadenError("give one of set, move, use_up and add.")
        if (spec.each and spec.one) or (spec.add and (spec.each or spec.one)):
            raise LadenError("give each or one, but not both, and neither with add.")
        if spec.each or spec.one:
            others, sets = self.targets(spec)
        elif (spec.move or spec.use_up) and not self.takes_item:
            raise LadenError("the action takes no item. Say which items with each or one.")
        else:
            others, sets = None, self.sets(spec, self.bound, on_others=False)
            self.used += sets.values()
        place = name_index("place", self.book.places)[spec.move] if spec.move else ""
        adds = self.added(spec.add) if spec.add else None
        return ActionChange(spec, self.test(spec.when), sets, place, adds, others)

    def targets(self, spec: schema.ChangeSpec) -> tuple[TargetItems, dict[Stat, Term]]:
        """These formulas are about each target, so a result about the action's item is data."""
        settled = {
            name: Term(g.read("args", slot, term.node.low, term.node.high), term.type)
            for slot, (name, term) in enumerate(self.bound.items())
        }
        self.used += self.bound.values()
        with located("each" if spec.each else "one"):
            test = self.linker.lower(spec.each or spec.one, item=True, bound=settled)
            which = Term(terms.truth(test), BOOLEAN)
        sets = self.sets(spec, settled, on_others=True)
        formulas = Formulas([which, *sets.values()])
        return TargetItems(which, formulas, [*self.bound.values()]), sets

    def sets(
        self, spec: schema.ChangeSpec, bound: Mapping[str, Term], *, on_others: bool
    ) -> dict[Stat, Term]:
        sets, declared, on_items = {}, self.linker.declared, on_others or self.takes_item
        for name, given in spec.set.items():
            with located(join("set", name)):
                if on_others or (on_items and self.book.item_stats.get(name)):
                    value = declared.fields[name]
                else:
                    value = declared.input(name.removeprefix("character."))
                if not isinstance(given, str) or given in value.spec.choices:
                    sort = value.input_domain.type
                    sets[value] = Term(g.const(sort.encode(value.input_domain.read(given))), sort)
                else:
                    term = self.linker.lower(given, item=on_items, bound=bound)
                    sets[value] = _fitted(term, value)
        return sets

    def added(self, phrase: str) -> Item:
        # It is written as in a party file, whose reader needs this module's to be loaded.
        from laden.party.entries import read_item

        return read_item(self.book, phrase)


def _fitted(term: Term, value: Stat) -> Term:
    """A formula's result as `value` can hold it: on its step, and within its limits."""
    domain = value.input_domain
    if domain.type.sort != "number":
        return Term(terms.convert(term, domain.type), domain.type)
    term = terms.rounded(value.spec.round or "floor", term, step=domain.step)
    low, high = map(g.const, domain.bounds())
    return Term(g.least(g.greatest(terms.convert(term, domain.type), low), high), domain.type)
