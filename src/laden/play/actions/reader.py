"""Checking and lowering a rulebook's [actions] and [clock], when they are first used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import AlreadyReported, LadenError, Mistakes, located
from laden.base.names import Names, checked_name, name_index, normalise
from laden.base.numbers import exact
from laden.base.shapes import join, read_struct
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.lower import WORDS
from laden.formula.terms import BOOLEAN, Term
from laden.party.character import input_named
from laden.party.entries import read_item
from laden.play.actions import schema
from laden.play.actions.model import (
    Action,
    ActionChange,
    ActionResult,
    Formulas,
    Refusal,
    Subject,
    TargetItems,
    Timing,
)
from laden.play.dice import Dice
from laden.rulebook.declarations import section
from laden.rulebook.extends import long_form
from laden.rulebook.linker import Linker
from laden.rulebook.rules import BLANK, Message, Rulebook
from laden.rulebook.schema import ValueSpec
from laden.rulebook.values import Stat, check_name

S = TypeVar("S", bound=Struct)

MOST_PARTS = 100  # of one action: its inputs, refusals, dice, results and changes together


def actions(book: Rulebook) -> Mapping[str, Action]:
    """A rulebook's actions. Raises LadenError with every mistake in them, or in its clock."""
    return _read(book)[0]


def timing(book: Rulebook) -> Timing | None:
    """A rulebook's clock, if it has one."""
    return _read(book)[1]


def find_action(book: Rulebook, name: str) -> Action:
    known = actions(book)
    return known.get(name) or Names("action", known.items(), book.name)[name]


@lru_cache(maxsize=32)
def _read(book: Rulebook) -> tuple[dict[str, Action], Timing | None]:
    # One linker for all, so that they share one limit on their length.
    mistakes, linker = Mistakes(), book.linker.fork()
    found: dict[str, Action] = {}
    try:
        clock = _clock(book.spec.clock, linker, mistakes) if book.spec.clock else None
        mistakes.check()
        specs = section(book.spec.actions, "actions", schema.ActionSpec, mistakes)
        for name, spec in specs.items():
            with mistakes.at(where := join("actions", name)):
                if any(normalise(name) == normalise(other) for other in found):
                    raise LadenError("another action has this name. Keep one.")
                reader = _Reader(book, linker, clock, mistakes, where)
                found[checked_name(name)] = reader.action(checked_name(name), spec)
        linker.check_containers()
    except RecursionError:
        mistakes.add("actions", "the formulas lead through too many others. Shorten the chain.")
    mistakes.check()
    return found, clock


def _clock(data: Data, linker: Linker, mistakes: Mistakes) -> Timing | None:
    if spec := read_struct(data, schema.ClockSpec, mistakes, "clock"):
        seconds = None
        with mistakes.at("clock.seconds"):
            if spec.seconds is not None and (seconds := exact(spec.seconds)) <= 0:
                raise LadenError("a turn must last more than 0 seconds.")
        with mistakes.at("clock.speed"):
            speed = Term(g.greatest(g.ZERO, terms.rounded("floor", linker.lower(spec.speed)).node))
            return Timing(speed, Formulas([speed]), seconds)
    return None


class _Reader:
    """Reads one action. Each part can use the names that the parts before it have `bound`."""

    def __init__(
        self, book: Rulebook, linker: Linker, clock: Timing | None, mistakes: Mistakes, where: str
    ) -> None:
        self.book, self.linker, self.mistakes, self.where = book, linker, mistakes, where
        self.earlier = len(mistakes)
        self.slots = count()
        self.takes_item = False
        self.used: list[Term] = []
        self.bound = {"has_item": Term(self.slot(0, 1), BOOLEAN)}
        points = self.slot(0, limits.NUMBER)
        if clock:
            self.bound["points_left"] = Term(g.fallback(points, clock.speed.node))

    def action(self, name: str, spec: schema.ActionSpec) -> Action:
        parts: Any = (spec.inputs, spec.refuse, spec.dice, spec.results, spec.changes)
        if sum(map(len, parts)) > MOST_PARTS:
            raise LadenError(f"has over {MOST_PARTS} parts. Split it up.")
        self.takes_item, mistakes = spec.item is not None, self.mistakes
        inputs, subject, refusals, dice, rolls_when = {}, None, [], [], []
        for word, given, where in self.each("inputs", spec.inputs, ValueSpec):
            with mistakes.at(where):
                inputs[word] = self.input(word, given)
        self.check()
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
        self.check()
        results, cost, changes, says = {}, None, [], Message("", {})
        for word, result, where in self.each("results", spec.results, schema.ResultSpec):
            with mistakes.at(where):
                label, term = result.label or word.replace("_", " "), self.lower(result.formula)
                results[word] = ActionResult(
                    word, label, result, self.use(term), self.test(result.when)
                )
                self.bind(word, term)
        self.check()
        if spec.cost is not None:
            with mistakes.at(f"{self.where}.cost"):
                points = terms.rounded("ceil", self.lower(str(spec.cost)))
                cost = self.bound["cost"] = self.use(Term(g.greatest(g.ONE, points.node)))
        for _, change, where in self.each("changes", spec.changes, schema.ChangeSpec):
            with mistakes.at(where):
                changes.append(self.change(change))
        with mistakes.at(f"{self.where}.says"):
            says = self.message(spec.says)
        label, after = spec.label or name, Formulas(self.used)
        return Action(
            name, label, spec.about, subject, inputs, dice, results, cost,
            says, refusals, rolls_when, changes, before, after,
        )  # fmt: skip

    def check(self) -> None:
        """Stop at a faulty name, whose users would only repeat its mistake."""
        if len(self.mistakes) > self.earlier:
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
            input_named(self.book, name)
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
        others = None
        if text := spec.each or spec.one:
            shared = {name: term for name, term in self.bound.items() if not term.node.local}
            with located("each" if spec.each else "one"):
                which = Term(terms.truth(self.linker.lower(text, item=True, bound=shared)), BOOLEAN)
            others = TargetItems(which, Formulas([which]))
        on_items = self.takes_item or others is not None
        if (spec.move or spec.use_up) and not on_items:
            raise LadenError("the action takes no item. Say which items with each or one.")
        sets = {}
        for name, given in spec.set.items():
            with located(join("set", name)):
                if others or (on_items and self.book.item_stats.get(name)):
                    value = self.book.fields[name]
                else:
                    value = input_named(self.book, name.removeprefix("character."))
                if not isinstance(given, str) or given in value.spec.choices:
                    sort = value.input_domain.type
                    term = Term(g.const(sort.encode(value.input_domain.read(given))), sort)
                else:
                    term = _fitted(self.lower(given), value)
                sets[value] = self.use(term)
        place = name_index("place", self.book.places)[spec.move] if spec.move else ""
        adds = read_item(self.book, spec.add) if spec.add else None
        return ActionChange(spec, self.test(spec.when), sets, place, adds, others)


def _fitted(term: Term, value: Stat) -> Term:
    """A formula's result as `value` can hold it: on its step, and within its limits."""
    domain = value.input_domain
    if domain.type.sort != "number":
        return Term(terms.convert(term, domain.type), domain.type)
    term = terms.rounded(value.spec.round or "floor", term, step=domain.step)
    low, high = map(g.const, domain.bounds())
    return Term(g.least(g.greatest(terms.convert(term, domain.type), low), high), domain.type)
