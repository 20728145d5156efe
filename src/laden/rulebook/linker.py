"""Lowers a rulebook's values, tables and functions, each when another first needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from msgspec import Struct

from laden.base import limits
from laden.base.errors import (
    AlreadyReported,
    LadenError,
    Mistake,
    Mistakes,
    located,
    quote,
    suggest,
)
from laden.base.shapes import join
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.lower import lower
from laden.formula.tables import LookupTable
from laden.formula.terms import BOOLEAN, Term
from laden.formula.vocabulary import Owner
from laden.rulebook import effects
from laden.rulebook.character_kinds import by_kind
from laden.rulebook.comparisons import ComparedText
from laden.rulebook.declarations import Declarations, Trait
from laden.rulebook.definitions import define, trait_effects
from laden.rulebook.effects import TraitEffect
from laden.rulebook.neighbours import NeighbourValues
from laden.rulebook.tables import read_table
from laden.rulebook.values import Stat

T = TypeVar("T")

TOO_DEEP = Mistake("the formulas lead through too many others. Shorten the chain.", "limit")

_CELLS = 20  # of a table, or choices of a value, take about as long as one step of a formula


class Call(Struct):
    """The note on a function's result, so that an explanation can show it as a step."""

    label: str
    formula: str
    args: Sequence[Term]
    type: terms.Type


class Linker:
    """The vocabulary of one rulebook. What fails is recorded once, where it is written."""

    def __init__(self, declared: Declarations, mistakes: Mistakes) -> None:
        self.declared, self.mistakes = declared, mistakes
        self.places = declared.places
        self.steps = 0
        self.comparisons: list[ComparedText] = []
        self._done: dict[str, Any] = {}
        self._open: list[str] = []
        self._called: set[str] = set()
        self._neighbours = NeighbourValues(self.term)

    def lower(
        self, text: str, *, item: bool = False, bound: Mapping[str, Term] | None = None
    ) -> Term:
        return lower(text, self, item=item, bound=bound or {})

    @contextmanager
    def reading(self, where: str, mistakes: Mistakes) -> Iterator[None]:
        """Lower the formulas of one part of a rulebook, and note what fails there."""
        self._open.append(where)
        try:
            with mistakes.at(where):
                yield
        finally:
            self._open.pop()

    def fork(self) -> Linker:
        """A linker for one more formula, which leaves this one as it is for other threads."""
        fork = Linker(self.declared, Mistakes())
        fork._done = self._done
        return fork

    def link(self) -> None:
        """Lower everything, used or not."""
        declared = self.declared
        for value in declared.values():
            with self.mistakes.at(""):
                self.term(value)
            with self.reading(f"{value.section}.{value.name}.when", self.mistakes):
                if value.spec.when is not None:
                    value.shown = terms.truth(
                        self.lower(value.spec.when, item=value.section == "item")
                    )
        for name in declared.tables:
            with self.mistakes.at(""):
                self.table(name)
        for name, spec in declared.functions.items():
            try:  # only a call says what its arguments are, but a wrong name is wrong in any call
                if name not in self._called:
                    self.call(name, [Term(g.var(None, 0, 1))] * len(spec.of))
            except LadenError as error:
                self.mistakes += [each for each in error.details if each.code == "unknown"]

    def check_containers(self) -> None:
        self._neighbours.check()

    def _once(self, path: str, make: Callable[[], T]) -> T:
        if path in self._open:
            loop = self._open[self._open.index(path) :]
            hint = 'If it passes through a container, give that value a step or type = "boolean".'
            hint = hint if path.startswith("item") else "Break it."
            problem = f"this is a cycle: {' -> '.join([*loop, path])}. {hint}"
            raise LadenError(problem, thing=" ".join(loop))
        if path not in self._done:
            self._open.append(path)
            try:
                self._done[path] = make()
            except LadenError as error:
                self.mistakes.add(path, error)
                self._done[path] = None
            finally:
                self._open.pop()
        if self._done[path] is None:
            raise AlreadyReported
        result: T = self._done[path]
        return result

    def term(self, value: Stat) -> Term:
        return self._once(f"{value.section}.{value.name}", lambda: define(value, self))

    def effects_on(self, value: Stat) -> list[TraitEffect]:
        found = []
        for path, trait, spec in self.declared.effects.get(value, ()):
            found += self._once(path, lambda: trait_effects(value, trait, spec, self))  # noqa: B023
        return found

    # What formulas ask for.

    def spend(self, steps: int) -> None:
        """Count work against the limit that keeps loading and compiling quick."""
        self.steps += steps
        if self.steps > limits.FORMULA_STEPS:
            problem = f"the rules are too long: over {limits.FORMULA_STEPS:,} steps"
            self.mistakes.stop(
                "".join(self._open[:1]),
                f"{problem} with every call and lookup written out. Name the parts that repeat.",
            )

    def _scope(self, owner: Owner) -> Mapping[str, Stat]:
        return self.declared.globals if owner == "character" else self.declared.item

    def names(self, owner: Owner) -> Iterable[str]:
        return self._scope(owner)

    def choices(self) -> Iterable[str]:
        return (choice for value in self.declared.values() for choice in value.spec.choices)

    def callables(self) -> Iterable[str]:
        return [*self.declared.functions, *self.declared.tables]

    def value(self, owner: Owner, name: str) -> Term | None:
        value = self._scope(owner).get(name)
        if value is None:
            if name in self.declared.broken:
                raise AlreadyReported
            return None
        if value.input_domain.type.sort != "item":
            self.spend(len(value.input_domain.type.options) // _CELLS)
        if owner in ("character", "item"):
            return self.term(value)
        return self._neighbours.term(value, owner)

    def table(self, name: str) -> LookupTable | None:
        if (spec := self.declared.tables.get(name)) is None:
            return None
        path = join("tables", name)
        self.spend(len(spec.rows) * (1 if path in self._done else len(spec.columns)) // _CELLS)
        return self._once(path, lambda: read_table(name, spec, self.lower))

    def call(self, name: str, args: Sequence[Term]) -> Term | None:
        if (spec := self.declared.functions.get(name)) is None:
            if name in self.declared.broken:
                raise AlreadyReported
            return None
        if len(args) != len(spec.of):
            raise LadenError(f"{name} takes ({', '.join(spec.of)}), but has {len(args)} here.")
        path = join("functions", name)
        if path in self._open:
            raise LadenError(f"this is a cycle: {name} calls itself. Functions can't.")
        self._open.append(path)
        self._called.add(name)
        try:
            with located(path):
                result = self.lower(spec.formula, bound=dict(zip(spec.of, args, strict=True)))
        finally:
            self._open.pop()
        if result.node.known:
            return result
        call = Call(spec.label or name.replace("_", " "), spec.formula, args, result.type)
        return Term(g.note(result.node, call), result.type)

    def trait(self, name: str) -> g.Node:
        trait = self.declared.traits[name]
        self.spend(len(trait.replaced_by))
        has = [self._has(each) for each in (trait, *trait.replaced_by)]
        return g.note(g.every(has[0], *map(g.negate, has[1:])), trait)

    def _has(self, trait: Trait) -> g.Node:
        own = g.read("inputs", trait.slot, 0, 1)
        born = {k.name: g.ONE for k in self.declared.kinds.things() if trait.name in k.traits}
        return g.some(own, by_kind(self.declared.kind, born, g.ZERO)) if born else own

    def added(self, name: str) -> Term:
        value = self.declared.stats[name]
        fixed, own = effects.additions(value, self.effects_on(value))
        self.spend(len(fixed))
        return terms.total(*fixed, own)

    def given(self, name: str) -> Term:
        field = self.declared.fields[name]
        if field.spec.default_formula is None:
            raise LadenError(f"{field.name} has no default_formula, so it is always given.")
        assert field.slot is not None
        return Term(g.given(g.read("fields", field.slot, *field.input_domain.bounds())), BOOLEAN)

    def compared(self, field: str, text: str) -> None:
        self.comparisons.append(ComparedText(self._open[-1] if self._open else "", field, text))

    def listed(self, entry: Term, field: str) -> Term:
        if entry.type.sort != "item":
            raise LadenError(f"can't read .{field} of {entry.type}.")
        value = self.declared.item.get(field)
        if value is None or value.slot is None:
            raise LadenError(
                f"the catalogue has no field {quote(field)}. {suggest(field, self.declared.fields)}"
            )
        self.spend(len(entry.type.options) // _CELLS)
        entries = [self.declared.catalogue[name] for name in entry.type.options[1:]]
        cells = [
            value.encode(None),
            *(value.encode(each.field_values.get(field)) for each in entries),
        ]
        node = g.pick(entry.node, *(g.const(cell or 0) for cell in cells))
        return Term(g.note(node, (entry, field)), value.input_domain.type)
