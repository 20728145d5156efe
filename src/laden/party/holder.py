"""Whatever holds items. A change returns a new holder, and neither loses nor doubles a thing."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Any, Self

from msgspec import Struct, field
from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError, Refused, quote
from laden.base.names import normalise
from laden.party import evaluation
from laden.party.edit import HolderDraft
from laden.party.entries import read_fields, read_item
from laden.party.evaluation import Workings
from laden.party.gear import Gear
from laden.party.item import Item, Located, new_id, walk
from laden.party.phrases import Phrase
from laden.party.picking import ItemRef, Pick, Picked
from laden.rulebook.rules import Rules

# An id goes wherever a holder's name does, and no real name looks like one.
HOLDER_ID = re.compile(r"@[0-9a-f]{13}")


def new_holder_id() -> str:
    return f"@{new_id():013x}"


def check_not_an_id(name: str) -> None:
    """Or whatever was meant for the holder with that id would reach this one, once they left."""
    if HOLDER_ID.fullmatch(name):
        raise LadenError(f"{quote(name)} looks like an id. Choose another name.", thing=name)


def name_taken(name: str) -> Refused:
    message = f"there is already a {quote(name)}. Choose another name."
    return Refused(message, code="duplicate", thing=name)


def free_names(name: str, taken: Container[str]) -> Iterator[str]:
    """Of "Mule", "Mule 2" and so on, those that are not `taken` once they are normalised."""
    numbered = (f"{name[: limits.NAME_LENGTH - 8]} {n}" if n > 1 else name for n in count(1))
    return (each for each in numbered if normalise(each) not in taken)


class Holder(Struct, frozen=True, dict=True, eq=False):
    """A character or a stash. `to` is always a place, or else one of the holder's containers."""

    name: str
    rules: Rules
    items: tuple[Item, ...] = ()
    id: str = field(default_factory=new_holder_id)
    note: str = ""
    gm_note: str = ""

    @property
    def places(self) -> tuple[str, ...]:
        return ("carried",)

    def pick(self, item: ItemRef | Item, prefer: Callable[[Located], bool] | None = None) -> Picked:
        """The stacks meant. "all" or "everything" is all that is at hand and can be moved."""
        return HolderDraft(self, []).pick(item, prefer)

    def matching(self, phrase: Phrase) -> list[Located]:
        """Every stack that has a phrase's name and fields."""
        return HolderDraft(self, []).picker.matching(phrase)

    def has(self, name: str) -> bool:
        """Whether there is a thing of this name here."""
        return bool(HolderDraft(self, []).picker.kinds(name))

    def find(self, item: ItemRef | Item) -> Item:
        """The stack that a phrase such as "revolver[wear=2]" means."""
        return self.pick(item)[0][0].item

    def add(self, entry: str | dict[str, Any] | Item, to: ItemRef | Item | None = None) -> Self:
        """Add something, written as in a party file."""
        draft = HolderDraft(self, [])
        if type(entry) is not Item:
            entry = read_item(self.rules.book, entry, None, draft.gear.ids)
        draft.add(entry, draft.target(to))
        return draft.holder

    def remove(self, item: ItemRef | Item) -> Self:
        """Remove something for good, with its contents."""
        draft = HolderDraft(self, [])
        draft.remove(draft.pick(item))
        return draft.holder

    def move(self, item: ItemRef | Item, to: ItemRef | Item) -> Self:
        draft = HolderDraft(self, [])
        target = draft.target(to)
        draft.move(draft.pick_to_move(item, target), target)
        return draft.holder

    def drop(self, item: ItemRef | Item) -> Self:
        """Put something on the ground, where it neither counts nor acts."""
        return self.move(item, "dropped")

    def change(self, item: ItemRef | Item, /, **fields: object) -> Self:
        """Set fields of something, splitting it off its stack if need be."""
        book, draft = self.rules.book, HolderDraft(self, [])
        given = read_fields(book, fields, known=self.gear.kinds())
        draft.alter(draft.pick(item), lambda kind: kind.with_fields(book, given))
        return draft.holder

    def with_own_ids(self) -> Self:
        """A copy in which neither the holder nor any item has an id that is in use elsewhere."""
        copies = tuple(item.copy(item.count) for item in self.items)
        pairs = zip(walk(self.items), walk(copies), strict=True)
        ids: dict[str | int, int] = {old.item.id: new.item.id for old, new in pairs}
        items = (replace(i, dropped_from=ids.get(i.dropped_from, i.dropped_from)) for i in copies)
        return replace(self, items=tuple(items), id=new_holder_id())

    def _key(self) -> tuple[object, ...]:
        # Order shows only within a place.
        items = sorted(self.items, key=attrgetter("place"))
        return type(self), self.name, self.rules, self.note, self.gm_note, *items

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Holder) and self._key() == other._key()

    def __ne__(self, other: object) -> bool:  # a Struct's own goes by identity
        return not self == other

    def __hash__(self) -> int:
        return hash(self._key())

    # A holder never changes, so it keeps what is worked out about it.

    @cached_property
    def gear(self) -> Gear:
        """The index of its items. To change them, use a `HolderDraft`, which copies it."""
        return Gear.of(self.items)

    def with_gear(self, gear: Gear) -> Self:
        """The holder with an edited copy of its gear."""
        new = replace(self, items=tuple(gear.rows))
        kept = new.__dict__
        kept["gear"] = gear
        known = self.__dict__.get("workings")
        if known is not None and (after := known.after(gear.delta)) is not None:
            kept["workings"] = after
        return new

    @cached_property
    def workings(self) -> Workings:
        return Workings(evaluation.default_inputs(self.rules.book), None)

    @cached_property
    def memo(self) -> dict[str, Any]:
        """For any other answer that rests on nothing but the holder."""
        return {}


class Stash(Holder, frozen=True):
    """Things that nobody carries. Players don't know of one that is `hidden`."""

    hidden: bool = False

    @classmethod
    def of(cls, holder: Holder, *, hidden: bool = False) -> Self:
        """A stash of all that someone has. One that is hidden stays so."""
        if isinstance(holder, cls):
            return replace(holder, hidden=hidden or holder.hidden)
        items = tuple(replace(item, place="carried") for item in holder.items)
        return cls(holder.name, holder.rules, items, gm_note=holder.gm_note, hidden=hidden)

    def _key(self) -> tuple[object, ...]:
        return *super()._key(), self.hidden


def as_ref(item: ItemRef | Item) -> ItemRef:
    return Pick(item.id, item.count) if isinstance(item, Item) else item
