"""Splitting stacks, so that some of their things can change and the others stay as they are.

Each container in a stack holds all of its contents. So to take one torch from one of three like
bags, that bag must first have a row of its own. Every split is recorded as `Restacked`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from laden.base.errors import Refused, quote
from laden.party import events as e
from laden.party.events import Stack
from laden.party.item import Item, Located, walk
from laden.party.picking import Picked

if TYPE_CHECKING:
    from laden.party.edit import HolderDraft


def clear_of(draft: HolderDraft[Any], bag: Located, picked: Picked) -> Picked:
    """Get things ready to go into one of the holder's own containers."""
    around = (*bag.containers, bag.item)
    for found, count in picked:
        if count == found.total and any(each.id == found.item.id for each in around):
            raise Refused(f"{quote(found.item.name)} can't go inside itself.")
    if bag.total == 1:
        return picked
    # That stack of containers is about to come apart, and these may be in it or of it.
    cleared = []
    for found, count in picked:
        if found.outermost.id != bag.outermost.id:
            cleared.append((found, count))
            continue
        for stack in part(draft, found.item.id, count):
            cleared.append((loosened(draft, stack, found.place), stack.total))
    if bag.item.id not in draft.gear:
        raise Refused(f"{quote(bag.item.name)} can't go inside itself. Split the stack first.")
    return cleared


def loosened(draft: HolderDraft[Any], stack: Stack, place: str) -> Located:
    """Things as one outermost stack of their own, on their way to somewhere else."""
    loose = replace(stack.item.copy(stack.total), place=place)
    draft.record(e.Restacked(stack, Stack(draft.id, loose)))
    return draft.gear.locate(loose.id)


def part(draft: HolderDraft[Any], item_id: int, count: int) -> Iterable[Stack]:
    """`count` of an item, as rows that can change without changing any of the others."""
    found = draft.gear.locate(item_id)
    if found.around == 1 or count == found.total:
        return [draft.stack(found, count // found.around)]
    return _come_apart(draft, found, count)


def _come_apart(draft: HolderDraft[Any], found: Located, count: int) -> Iterator[Stack]:
    """Split a stack of containers, of which only some are to change."""
    item_id, bag = found.item.id, next(bag for bag in found.containers if bag.count > 1)
    each = found.total // bag.count
    full, some = divmod(count, each)
    if untouched := bag.count - full - bool(some):
        _split(draft, bag.id, untouched)
    if full and some:
        inner = [f.item.id for f in walk([bag])].index(item_id)
        twin = [f.item.id for f in walk([_split(draft, bag.id, full)])][inner]
        yield from part(draft, twin, full * each)
    yield from part(draft, item_id, some or count)


def single(draft: HolderDraft[Any], bag_id: int) -> Located:
    """A container, once it and those around it are each in a stack of their own."""
    found = draft.gear.locate(bag_id)
    for bag in (*found.containers, found.item):
        if bag.count > 1:
            _split(draft, bag.id, bag.count - 1)
    return found


def _split(draft: HolderDraft[Any], item_id: int, count: int) -> Item:
    stack = draft.stack(draft.gear.locate(item_id), count)
    after = apart(draft, stack)
    draft.record(e.Restacked(stack, after))
    return after.item


def apart(draft: HolderDraft[Any], stack: Stack) -> Stack:
    """Where part of a row goes to have a row of its own: just after the rest."""
    row = draft.gear.locate(stack.item.id)
    if stack.item.count == row.item.count:
        return stack
    return replace(stack, item=stack.item.copy(stack.item.count), position=row.position + 1)
