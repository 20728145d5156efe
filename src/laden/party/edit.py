"""Editing a holder: each method plans events, and `HolderDraft.apply` makes them so."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError, Refused, quote
from laden.base.names import name_index
from laden.party import events as e
from laden.party import roles, splitting
from laden.party.arrival import arrivals
from laden.party.deeds import Happening
from laden.party.events import Stack
from laden.party.gear import Gear
from laden.party.item import INSIDE, Item, Located, walk
from laden.party.personal import handed_over
from laden.party.picking import ItemRef, Picked, Picker, Preference, outermost
from laden.party.settings import field_set
from laden.rulebook.kinds import Kind

if TYPE_CHECKING:
    from laden.party.holder import Holder

H = TypeVar("H", bound="Holder")

Target = str | int | None
"""Where things go: a place, a container's id, or None for wherever the rulebook puts them."""


class HolderDraft(Generic[H]):
    """A holder part-way through a change. Events are noted in `log`, and applied at once."""

    __slots__ = ("_edited", "_holder", "gear", "id", "log", "rules")

    def __init__(self, holder: H, log: list[Happening]) -> None:
        self._holder, self.log = holder, log
        self.id, self.rules = holder.id, holder.rules
        self.gear = holder.gear
        self._edited = False  # until then the gear is the holder's own, which never changes

    @property
    def holder(self) -> H:
        """The holder as it now stands."""
        if self._edited:
            self._holder, self._edited = self._holder.with_gear(self.gear), False
        return self._holder

    @property
    def name(self) -> str:
        return self._holder.name

    def with_only(self, item: Item) -> H:
        """The holder with nothing but one row, which is quick to evaluate in any hoard."""
        return replace(self._holder, items=(item,))

    @property
    def places(self) -> tuple[str, ...]:
        return self._holder.places

    def follow(self, holder: H) -> None:
        """Go on from the same holder, whose riders or team have changed."""
        self._holder = holder

    def apply(self, event: e.Event) -> None:
        """Make this holder's part of an event so."""
        if type(event) is e.Added:
            self._editing().put(event.stack)
        elif type(event) is e.Removed:
            self._editing().take(event.stack)
        elif isinstance(event, e.StackTransition):
            if event.before.who == self.id:
                self._editing().take(event.before)
            if event.after.who == self.id:
                self._editing().put(event.after)
        elif isinstance(event, e.Setting):
            self._holder = replace(self.holder, **field_set(self.holder, event))
            self._holder.__dict__["gear"] = self.gear

    def _editing(self) -> Gear:
        if not self._edited:
            self.gear, self._edited = self.gear.copy(), True
        return self.gear

    def record(self, event: e.Event) -> None:
        self.log.append(event)
        self.apply(event)

    # Reading what the user typed.

    @property
    def picker(self) -> Picker:
        return Picker(self.rules.book, self._holder.name, self.gear)

    def pick(self, ref: ItemRef | Item, prefer: Preference | None = None) -> Picked:
        """The stacks meant. "all" or "everything" is all that is at hand and can be moved."""
        picker = self.picker
        if not picker.means_everything(ref):
            return picker.pick(ref, prefer)
        at_hand = (Located(item) for item in self.gear.rows if item.place != "dropped")
        if picked := [(found, found.total) for found in at_hand if not self.must_keep(found)]:
            return picked
        raise Refused(f"{self.name} has nothing at hand.")

    def pick_to_move(self, ref: ItemRef | Item, target: Target) -> Picked:
        """Those meant that are not there yet, if there are any."""

        def elsewhere(found: Located) -> bool:
            if isinstance(target, int):
                return all(item.id != target for item in (*found.containers[-1:], found.item))
            return (found.place if target == "dropped" else found.item.place) != target

        return self.pick(ref, elsewhere)

    def target(self, to: ItemRef | Item | None) -> Target:
        """The place or the container that `to` names."""
        if to is None or (isinstance(to, str) and to in self._holder.places):
            return to
        if isinstance(to, str) and (place := name_index("place", self.rules.book.places).get(to)):
            if place not in self.places:
                raise LadenError(f"{self.name} is a stash, so nothing there is {place}.")
            return place
        if self.picker.means_the_pack(to):
            return "carried"
        try:
            return self.picker.pick(to)[0][0].item.id
        except LadenError as error:
            places = f"The places are {', '.join(self.places)}."
            said = (replace(each, message=f"{each.message} {places}") for each in error.details)
            raise type(error)(*said) from None

    def is_a(self, role: roles.Role, found: Located) -> bool:
        return bool(roles.value(self, role, found))

    def must_keep(self, found: Located) -> bool:
        """Whether a thing can't leave. Nobody is stuck with what is in a stash or on the ground."""
        is_borne = "dropped" in self.places and found.place != "dropped"
        return self.is_a("fixed", found) or (is_borne and self.is_a("undroppable", found))

    # Planning events.

    def add(self, item: Item, target: Target = None) -> None:
        """Add things like `item`. They get ids of their own."""
        for place, count in self._arrivals(item, target):
            self.record(e.Added(self._arriving(item, count, place)))

    def remove(self, picked: Picked) -> None:
        for found, count in picked:
            for stack in splitting.part(self, found.item.id, count):
                self.record(e.Removed(stack))

    def alter(self, picked: Picked, change: Callable[[Kind], Kind]) -> int:
        """Make things another kind where they are. Gives the id that the last of them now has."""
        for found, count in picked:
            for stack in splitting.part(self, found.item.id, count):
                after = splitting.apart(self, stack)
                after = replace(after, item=replace(after.item, kind=change(stack.item.kind)))
                self.record(e.Altered(stack, after))
        return after.item.id

    def set_apart(self, picked: Picked) -> None:
        for found, count in picked:
            for stack in splitting.part(self, found.item.id, count):
                self.record(e.Restacked(stack, splitting.apart(self, stack)))

    def move(self, picked: Picked, target: Target, taker: HolderDraft[Any] | None = None) -> int:
        """Move things, or hand them to `taker`. Gives the id that the last of them now has."""
        taker = taker or self
        bag = taker.gear.locate(target) if isinstance(target, int) else None
        self.check_loose(
            picked, leaving=taker is not self or (bag.place if bag else target) == "dropped"
        )
        if bag and taker is self:
            picked = splitting.clear_of(self, bag, picked)
        for found, count in picked:
            for stack in splitting.part(self, found.item.id, count):
                item = replace(stack.item, count=stack.total)
                if target == "dropped" and found.item.place != "dropped":
                    item = replace(item, dropped_from=stack.container or found.item.place)
                parts = taker._arrivals(item, target)
                if stack.around > 1 and len(parts) > 1:
                    stack = self.stack(splitting.loosened(self, stack, found.place), stack.total)
                for place, some in parts:
                    source = self.stack(self.gear.locate(stack.item.id), some // stack.around)
                    moved = replace(source.item, count=some, dropped_from=item.dropped_from)
                    last = self._move(source, moved, place, taker)
        return last

    def set_down(self, picked: Picked) -> int:
        """Drop things. What the holder must keep stays behind, carried."""
        for top, _ in picked:
            inside = walk(top.item.contents, (*top.containers, top.item))
            for found in outermost([each for each in inside if self.must_keep(each)]):
                source = self.stack(self.gear.locate(found.item.id), found.item.count)
                self._move(source, replace(found.item, count=found.total), "carried", self)
        return self.move(
            [(self.gear.locate(top.item.id), count) for top, count in picked], "dropped"
        )

    def check_loose(self, picked: Picked, *, leaving: bool) -> None:
        """Refuse what can't move or, if it is `leaving` with its contents, what can't go."""
        for top, _ in picked:
            for found in walk([top.item], top.containers) if leaving else [top]:
                if self.is_a("fixed", found):
                    name = found.item.name
                    raise Refused(
                        f"{quote(name)} is fixed: it stays until it is removed.", thing=name
                    )
                if leaving and self.must_keep(found):
                    name = found.item.name
                    raise Refused(f"{quote(name)} can't be dropped, given or sold.", thing=name)

    def _move(self, source: Stack, item: Item, place: str | int, taker: HolderDraft[Any]) -> int:
        stays = source.item.count < self.gear.locate(item.id).item.count
        clashes = taker is not self and any(f.item.id in taker.gear for f in walk([item]))
        item = item if taker is self else handed_over(self.rules.book, item)
        arriving = taker._arriving(item, item.count, place, copy=stays or clashes, leaving=source)
        # Making room may have split a stack of containers that comes before the source.
        event = e.Moved(
            replace(source, position=self.gear.locate(source.item.id).position), arriving
        )
        self.record(event)
        if taker is not self:
            taker.apply(event)
        return event.after.item.id

    def _arrivals(self, item: Item, target: Target) -> Sequence[tuple[str | int, int]]:
        """How many of a stack go where."""
        if target is not None:
            return [(target, item.count)]
        rooms = self.rules.book.rooms
        if rooms and any(room.place in self.places for room in rooms):
            return arrivals(self.holder, item)
        return [("carried", item.count)]

    def _arriving(
        self,
        item: Item,
        count: int,
        place: str | int,
        copy: bool = True,
        leaving: Stack | None = None,
    ) -> Stack:
        """Where things will be once they are put somewhere: on a like stack, if there is one."""
        container, depth = None, 0
        if isinstance(place, int):
            depth = len(splitting.single(self, place).containers) + 1
            container, place = place, INSIDE
        if depth or item.contents:
            _check_nesting(item, depth)
        origin = item.dropped_from if place == "dropped" else ""
        if item.place != place or item.dropped_from != origin:
            item = replace(item, place=place, dropped_from=origin)
        there = 0
        if (row := self.gear.like(item, container)) is not None:
            item = replace(row, count=count)
            there = 0 if leaving and leaving.item.id == row.id else row.count
        elif copy:
            item = item.copy(count)
        if there + count > limits.COUNT:
            raise LadenError(
                f"that makes over {limits.COUNT:,} of {quote(item.name)}.", code="limit"
            )
        return Stack(self.id, item, container)

    def stack(self, found: Located, count: int) -> Stack:
        """Some of a row, which `gear.locate` has just found."""
        item, bags = found.item, found.containers
        return Stack(
            self.id,
            item if count == item.count else replace(item, count=count),
            bags[-1].id if bags else None,
            found.position,
            found.around,
        )


def _check_nesting(item: Item, depth: int) -> None:
    if any(depth + len(found.containers) > limits.NESTING for found in walk([item])):
        raise LadenError(f"containers would be nested over {limits.NESTING} deep.", code="limit")
