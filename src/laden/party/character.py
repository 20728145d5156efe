"""A character: inputs, traits, effects and gear, and the values that the rules make of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from laden.base.documents import Data, parse
from laden.base.errors import Mistakes
from laden.base.names import normalise
from laden.base.numbers import StatValue
from laden.party import evaluation, settings
from laden.party.edit import HolderDraft
from laden.party.evaluation import Workings
from laden.party.events import Event
from laden.party.holder import Holder
from laden.party.links import CharacterLink, LinkKey
from laden.rulebook.effects import Effect
from laden.rulebook.values import Stat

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

    def has(self, name: str) -> bool:
        """Whether it has a thing of this name. The rules may no longer be able to read it."""
        parts = [parse(self.data.encode() or b"{}", "JSON")]
        for part in parts:
            if isinstance(part, list):
                parts += part
            elif isinstance(part, dict):
                called = part.get("name", part.get("item", ""))
                if "id" in part and normalise(str(called)) == normalise(name):
                    return True
                parts += part.values()
        return False


class Character(Holder, frozen=True):
    """Read a value with `character["move"]`. Every change returns a new character."""

    given: Pairs = ()  # the inputs that were set
    traits: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    pins: Pairs = ()
    imported: Import | None = None
    link: CharacterLink | None = None  # what they ride or pull
    linked: tuple[Character, ...] = ()  # who rides or pulls them, which their party keeps current

    def _key(self) -> tuple[object, ...]:
        own = self.given, self.traits, self.effects, self.pins
        return *super()._key(), *own, self.link, self.linked

    @classmethod
    def carrying(cls, stash: Holder) -> Self:
        """Someone ordinary with a stash's items, since only a character's items have values."""
        return cls(stash.name, stash.rules, stash.items, stash.id)

    @property
    def places(self) -> tuple[str, ...]:
        return self.rules.book.places

    @property
    def kind(self) -> str:
        """Such as "person" or "mule"."""
        kind = self.rules.book.builtin("kind", "character")
        return str(dict(self.given).get(kind.name, kind.default))

    @property
    def traits_of_kind(self) -> list[str]:
        kind = self.rules.book.kinds.get(self.kind)
        return kind.traits if kind else []

    @property
    def all_traits(self) -> list[str]:
        return sorted({*self.traits, *self.traits_of_kind})

    def usual(self, value: Stat) -> StatValue | None:
        """What an input is for one of their kind, unless a formula decides."""
        return value.by_kind.get(self.kind, value.default)

    @property
    def is_animal(self) -> bool:
        return bool(self[self.rules.book.builtin("animal", "character").name])

    @property
    def is_vehicle(self) -> bool:
        return bool(self[self.rules.book.builtin("vehicle", "character").name])

    @property
    def is_person(self) -> bool:
        return not (self.is_animal or self.is_vehicle)

    @property
    def takes_share(self) -> bool:
        return bool(self[self.rules.book.builtin("takes_share", "character").name])

    @property
    def is_parked(self) -> bool:
        """A vehicle that is on its own is going nowhere, so it holds nobody back."""
        return not (self.link or self.linked) and self.is_vehicle

    @property
    def riders(self) -> tuple[Character, ...]:
        return self._linked_by("rides")

    @property
    def team(self) -> tuple[Character, ...]:
        return self._linked_by("pulls")

    def _linked_by(self, how: LinkKey) -> tuple[Character, ...]:
        return tuple(each for each in self.linked if each.link and each.link.how == how)

    def with_linked(self, linked: tuple[Character, ...]) -> Self:
        new = replace(self, linked=linked)
        if "gear" in self.__dict__:
            new.__dict__["gear"] = self.gear
        return new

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
            known[name] = evaluation.run(self, self.rules.book.reading(name))
        return known[name]

    def ask(self, formula: str) -> Any:
        """The result of any formula, such as "count(i for i in gear if i.weight > 5)"."""
        return evaluation.work_out(self, self.rules.book.formula(formula))

    def set(self, /, **inputs: object) -> Self:
        """Set inputs. None goes back to the default."""
        return self._with_each(settings.input_set, inputs)

    def pin(self, /, **values: object) -> Self:
        """Override what the rules would work out. None lifts a pin."""
        return self._with_each(settings.pin_set, values)

    def _with_each(self, plan: Callable[[Self, str, object], Event], given: Data) -> Self:
        events, mistakes = [], Mistakes()
        for name, value in given.items():
            with mistakes.at(name):
                events.append(plan(self, name, value))
        mistakes.check()
        return self.with_events(events)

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
