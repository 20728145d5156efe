"""A character: inputs, traits, effects and gear, and the values that the rules make of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from msgspec import Struct

from laden.base.numbers import StatValue
from laden.party import evaluation, settings
from laden.party.edit import HolderDraft
from laden.party.evaluation import Workings
from laden.party.events import Event
from laden.party.holder import Holder
from laden.rulebook.effects import Effect

Pairs = tuple[tuple[str, StatValue], ...]


class Import(Struct, frozen=True):
    """A character as another tool's file had them, when it was last read."""

    tool: str
    source_id: str  # what that tool knows them by, if it says
    name: str
    data: str  # their table of a party file, as JSON, with each item's `source_id`
    has_gear: bool = True  # unless only their scores have been taken
    covers: tuple[tuple[str, str], ...] = ()  # each name in it that is since disguised, and as what
    stamps: tuple[str, ...] = ()  # that Laden left in the file, when it wrote gear into it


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
        """One value. Only what it rests on is worked out, and only once."""
        known = self.workings.values
        if name not in known:
            known[name] = evaluation.run(self, self.rules.book.reading(name))[None]
        return known[name]

    def ask(self, formula: str) -> Any:
        """The result of any formula, such as "count(i for i in gear if i.weight > 5)"."""
        return evaluation.work_out(self, self.rules.book.formula(formula))

    def set(self, /, **inputs: object) -> Self:
        """Set inputs. None goes back to the default."""
        return self.with_events(settings.inputs_set(self, inputs))

    def pin(self, /, **values: object) -> Self:
        """Override what the rules would work out. None lifts a pin."""
        return self.with_events(settings.pins_set(self, values))

    def gain(self, *traits: str) -> Self:
        return self.with_events(settings.trait_set(self, trait, has=True) for trait in traits)

    def lose(self, *traits: str) -> Self:
        return self.with_events(settings.trait_set(self, trait, has=False) for trait in traits)

    def with_effects(self, effects: Sequence[Mapping[str, object]]) -> Self:
        """Replace the character's own effects with these, written as in a party file."""
        return self.with_events([settings.effects_set(self, effects)])

    def with_events(self, events: Iterable[Event]) -> Self:
        """The character once their part of some events is applied."""
        draft = HolderDraft(self, [])
        for event in events:
            draft.apply(event)
        return draft.holder

    @cached_property
    def workings(self) -> Workings:
        return Workings(evaluation.inputs(self), evaluation.own_effects(self))

    def __repr__(self) -> str:
        return f"<Character {self.name}, {self.rules.name}>"
