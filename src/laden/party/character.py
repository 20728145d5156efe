"""A character: inputs, traits, effects and gear, and the values that the rules make of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError, Mistakes, quote, suggest
from laden.base.numbers import StatValue
from laden.party import evaluation
from laden.party.holder import Holder
from laden.rulebook.effects import Effect, read_effects
from laden.rulebook.rules import Rulebook
from laden.rulebook.values import Stat

Pairs = tuple[tuple[str, StatValue], ...]


class Import(Struct, frozen=True):
    """A character as another tool's file had them, when it was last read."""

    tool: str
    source_id: str  # what that tool knows them by, if it says
    name: str
    data: str  # their table of a party file, as JSON, with each item's `source_id`


class Character(Holder, frozen=True):
    """Read a value with `character["move"]`. Every change returns a new character."""

    given: Pairs = ()  # the inputs that were set
    traits: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    pins: Pairs = ()
    note: str = ""
    imported: Import | None = None

    def _key(self) -> tuple[object, ...]:
        return *super()._key(), self.given, self.traits, self.effects, self.pins, self.note

    @classmethod
    def carrying(cls, stash: Holder) -> Self:
        """Someone ordinary with a stash's items, since only a character's items have values."""
        return cls(stash.name, stash.rules, stash.items, stash.id)

    @property
    def places(self) -> tuple[str, ...]:
        return self.rules.book.places

    def evaluate(self) -> dict[str, StatValue]:
        """Work out every value that applies. `values` keeps the answer."""
        book = self.rules.book
        values: dict[Any, StatValue] = evaluation.run(self, book.values)
        for value in book.conditional:
            if not values.pop(value):
                del values[value.name]
        return values

    @cached_property
    def values(self) -> Mapping[str, StatValue]:
        return self.evaluate()

    def __getitem__(self, name: str) -> Any:
        if name in self.values:
            return self.values[name]
        return evaluation.work_out(self, self.rules.book.stats[name].term)

    def ask(self, formula: str) -> Any:
        """The result of any formula, such as "count(i for i in gear if i.weight > 5)"."""
        return evaluation.work_out(self, self.rules.book.formula(formula))

    def set(self, /, **inputs: object) -> Self:
        """Set inputs. None goes back to the default."""
        return replace(self, given=_updated(self.given, inputs, self.rules.book, pin=False))

    def pin(self, /, **values: object) -> Self:
        """Override what the rules would work out. None lifts a pin."""
        return replace(self, pins=_updated(self.pins, values, self.rules.book, pin=True))

    def gain(self, *traits: str) -> Self:
        names = (self.rules.book.traits[trait].name for trait in traits)
        return replace(self, traits=tuple(sorted({*self.traits, *names})))

    def lose(self, *traits: str) -> Self:
        names = {self.rules.book.traits[trait].name for trait in traits}
        return replace(self, traits=tuple(trait for trait in self.traits if trait not in names))

    def with_effects(self, effects: Sequence[Mapping[str, object]]) -> Self:
        """Replace the character's own effects with these, written as in a party file."""
        mistakes = Mistakes()
        checked = read_effects(effects, self.rules.book.stats, mistakes, "effects")
        mistakes.check()
        return replace(self, effects=checked)

    @cached_property
    def _slots(self) -> tuple[tuple[int | None, ...], tuple[int, ...] | None]:
        return evaluation.inputs(self), evaluation.own_effects(self)

    def __repr__(self) -> str:
        return f"<Character {self.name}, {self.rules.name}>"


def input_named(book: Rulebook, name: str, others: Iterable[str] = ()) -> Stat:
    """The input that `name` means. `others` are further keys that the user may have meant."""
    value = book.stats.get(name)
    if value is None:
        known = [*(n for n, v in book.character.items() if v.is_input), *others]
        hint = suggest(name, known, book.stats.hidden)
        raise LadenError(f"no input {quote(name)} in {book.name}. {hint}")
    if not value.is_input:
        hint = f"To override it, pin it: pin = {{ {value.name} = ... }}."
        raise LadenError(f"{value.name} is worked out by the rules. {hint}")
    return value


def _updated(old: Pairs, new: Mapping[str, object], book: Rulebook, *, pin: bool) -> Pairs:
    pairs, mistakes = dict(old), Mistakes()
    for name, given in new.items():
        with mistakes.at(name):
            value = book.stats[name] if pin else input_named(book, name)
            if given is None:
                pairs.pop(value.name, None)
            else:
                pairs[value.name] = (value.pinnable if pin else value.input_domain).read(given)
    mistakes.check()
    return tuple(sorted(pairs.items()))
