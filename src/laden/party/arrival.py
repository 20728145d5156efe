"""What fits in a place of limited room, and so where a thing goes when nobody says where."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from laden.base.numbers import Number
from laden.formula.terms import Term
from laden.party import evaluation
from laden.party.evaluation import Workings
from laden.party.item import INSIDE, Item
from laden.rulebook.room import Room

if TYPE_CHECKING:
    from laden.party.character import Character
    from laden.party.holder import Holder

Arrivals = list[tuple[str, int]]
"""Places, each with how many of a stack go there."""


class Filling(Struct):
    """A place's room, taken by its stacks in the order in which they came."""

    size: Number
    used: Number = 0  # by what fits
    overflow: list[tuple[Item, int]] = []  # each stack, with how many of it don't fit

    def take(self, count: int, each: Number) -> int:
        """Make room for as many of `count` things as fit, and say how many that is."""
        fitting = count if each <= 0 else max(0, min(count, (self.size - self.used) // each))
        self.used += fitting * each
        return fitting


def arrivals(holder: Holder, item: Item) -> Arrivals:
    """Where a stack goes when nobody says where."""
    found: Arrivals = []
    left = item.count
    for room in (room for room in holder.rules.book.rooms if room.place in holder.places):
        filling, (values,) = _fill(holder, room, [item])
        if values[room.fills_first] and (fitting := filling.take(left, values[room.takes])):
            found.append((room.place, fitting))
            left -= fitting
    return [*found, ("carried", left)] if left else found


def fillings(character: Character) -> Iterator[tuple[Room, Filling]]:
    """How full each of a character's places of limited room is."""
    return ((room, _fill(character, room)[0]) for room in character.rules.book.rooms)


def overflow(character: Character) -> list[tuple[Item, int]]:
    """The stacks that don't wholly fit where they are, each with how many of it are left over."""
    return [each for _, filling in fillings(character) for each in filling.overflow]


def _fill(
    character: Holder, room: Room, newcomers: Sequence[Item] = ()
) -> tuple[Filling, list[Mapping[Term, Any]]]:
    """A place as it is filled now, and the room's values for each newcomer if it were there."""
    own: Sequence[Item] = character.items
    if not room.reads_gear:  # the rest can have a say only through effects
        own = [i for i in own if i.place == room.place or i.kind.effects or i.contents]
    placed = [replace(item, place=room.place) for item in newcomers]
    trial = replace(character, items=(*own, *placed))
    if not evaluation.any_effects(placed):  # so the same effects act
        known = character.workings
        trial.__dict__["workings"] = Workings(known.inputs, known.own_effects)
    results = evaluation.run(trial, room.formulas)
    whole, rows = results if room.formulas.about_items else (results, None)
    if rows is None:
        values = [whole] * len(trial.items)
    else:
        values = [whole | row for item, row in rows if item.place != INSIDE]
    filling = Filling(whole[room.size])
    for item, found in zip(own, values, strict=False):
        if item.place == room.place:
            fitting = filling.take(item.count, found[room.takes])
            if fitting < item.count:
                filling.overflow.append((item, item.count - fitting))
    return filling, values[len(own) :]
