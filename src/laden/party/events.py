"""Events: the steps that every change to a party is made of.

An event is exact. It names holders and stacks by id, and holds all that its reverse needs, so
applying one takes no rule and no choice. `party/edit.py` applies them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct
from msgspec.structs import replace

from laden.party.item import Item
from laden.party.time import TableTime

if TYPE_CHECKING:
    from laden.party.holder import Holder
    from laden.party.party import Party


class Stack(Struct, frozen=True, gc=False):
    """Some things in one row of a holder's gear. `item` has that row's id, and their count."""

    who: str
    item: Item
    container: int | None = None
    position: int | None = None  # among its neighbours. None is last
    around: int = 1  # how many of the container there are, each holding `item`

    @property
    def total(self) -> int:
        return self.item.count * self.around


class Event(Struct, frozen=True):
    def reversed(self) -> Event:
        """The event that takes this one back."""
        raise NotImplementedError


class Added(Event, frozen=True, gc=False):
    """Things come into the game."""

    stack: Stack

    def reversed(self) -> Removed:
        return Removed(self.stack)


class Removed(Event, frozen=True, gc=False):
    """Things leave the game, with their contents."""

    stack: Stack

    def reversed(self) -> Added:
        return Added(self.stack)


class Transition(Event, frozen=True):
    """Something was `before`, and is now `after`."""

    before: Any
    after: Any

    def reversed(self) -> Self:
        return replace(self, before=self.after, after=self.before)


class StackTransition(Transition, frozen=True):
    before: Stack
    after: Stack


class Moved(StackTransition, frozen=True):
    """Things go to another place, container or holder."""


class Altered(StackTransition, frozen=True):
    """Things become another kind: a field, their name, their note or their cover changes."""


class Restacked(StackTransition, frozen=True):
    """Some of a stack are set apart, or put back."""


class Setting(Transition, frozen=True):
    """Something of a holder's own is set. None means that it has no value of its own."""

    who: str
    name: str = ""  # of the input, value or trait


class InputSet(Setting, frozen=True):
    pass


class PinSet(Setting, frozen=True):
    pass


class TraitSet(Setting, frozen=True):
    pass


class EffectsSet(Setting, frozen=True):
    pass


class NoteSet(Setting, frozen=True):
    pass


class LinkSet(Setting, frozen=True):
    """Someone mounts or dismounts, or is hitched or unhitched."""


class GmNoteSet(Setting, frozen=True):
    pass


class HiddenSet(Setting, frozen=True):
    pass


class ImportSet(Setting, frozen=True):
    pass


class Renamed(Setting, frozen=True):
    pass


class RulingSet(Transition, frozen=True):
    name: str


class TimeSet(Transition, frozen=True):
    before: TableTime
    after: TableTime


class Adopted(Transition, frozen=True):
    """Another rulebook is taken up. Reading under it may round anything, so both are whole."""

    before: Party
    after: Party


class Joined(Event, frozen=True):
    holders: tuple[Holder, ...]
    position: int | None = None  # in the party's `holders`. None is last

    def reversed(self) -> Left:
        return Left(self.holders, self.position)


class Left(Event, frozen=True):
    holders: tuple[Holder, ...]
    position: int | None = None

    def reversed(self) -> Joined:
        return Joined(self.holders, self.position)


def stacks(event: Event) -> tuple[Stack, ...]:
    if isinstance(event, StackTransition):
        return event.before, event.after
    return (event.stack,) if isinstance(event, Added | Removed) else ()


def holders(event: Event) -> list[str]:
    """The ids of those whom an event is about."""
    if isinstance(event, Setting):
        return [event.who]
    if isinstance(event, Joined | Left):
        return [holder.id for holder in event.holders]
    return list(dict.fromkeys(stack.who for stack in stacks(event)))


def reverse(events: Sequence[Event]) -> list[Event]:
    """The events that take these back."""
    return [event.reversed() for event in reversed(events)]
