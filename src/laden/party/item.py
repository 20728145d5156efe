"""Items: stacks of things, which may hold others."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import partial
from math import prod
from random import Random

from msgspec import Struct, field
from msgspec.structs import replace

from laden.rulebook.kinds import Kind

INSIDE = "inside"  # the place of whatever is in a container

_random = Random()
if hasattr(os, "register_at_fork"):  # or a forked process would make the same ids
    os.register_at_fork(after_in_child=_random.seed)

# Random, so that processes need not agree on a counter, and small enough for JavaScript.
new_id = partial(_random.getrandbits, 52)


# What each edit makes is quicker without the garbage collector, and can be in no cycle.
class Item(Struct, frozen=True, eq=False, gc=False):
    """A stack. Each of the `count` holds all of `contents`.

    Two stacks are equal if their kind, count, place and contents are, whatever their ids.
    """

    kind: Kind
    count: int = 1
    place: str = "carried"
    contents: tuple[Item, ...] = ()
    id: int = field(default_factory=new_id)
    dropped_from: str | int = ""  # a place or a container's id, for picking it up again
    source_id: str = ""  # what the tool that it was imported from knows it by

    @property
    def name(self) -> str:
        return self.kind.name

    def _key(self) -> tuple[Kind, int, str, tuple[Item, ...]]:
        return self.kind, self.count, self.place, self.contents

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and self._key() == other._key()

    def __ne__(self, other: object) -> bool:  # a Struct's own goes by identity
        return not self == other

    def __hash__(self) -> int:
        return hash(self._key())

    def copy(self, count: int) -> Item:
        """Another stack of the same, with ids of its own throughout."""
        inside = self.contents and tuple(item.copy(item.count) for item in self.contents)
        return Item(
            self.kind, count, self.place, inside, new_id(), self.dropped_from, self.source_id
        )

    def untraced(self) -> Item:
        """Without the ids from its source, which can give away what a thing is."""
        return replace(self, source_id="", contents=tuple(map(Item.untraced, self.contents)))

    def __str__(self) -> str:
        return self.name if self.count == 1 else f"{self.count} \u00d7 {self.name}"

    def __repr__(self) -> str:
        return f"<Item {self}, {self.place}>"


class Located(Struct, frozen=True, gc=False):
    """An item, with the containers around it from the outermost in."""

    item: Item
    containers: tuple[Item, ...] = ()
    position: int = 0  # among its neighbours, where it was looked up by id
    around: int = 1  # how many of its container there are in all

    @property
    def container(self) -> Item | None:
        return self.containers[-1] if self.containers else None

    @property
    def outermost(self) -> Item:
        return self.containers[0] if self.containers else self.item

    @property
    def place(self) -> str:
        """Where it is on its holder, which for contents is where their container is."""
        return self.outermost.place

    @property
    def total(self) -> int:
        """How many there are, in all of its containers together."""
        return self.item.count * self.around

    def is_like(self, other: Located) -> bool:
        """Whether the things in two stacks are interchangeable: alike, and in like places."""
        mine, theirs = self.item, other.item
        return (
            mine.kind == theirs.kind
            and mine.contents == theirs.contents
            and self.place == other.place
            and self.containers == other.containers
        )


def walk(items: Iterable[Item], containers: tuple[Item, ...] = ()) -> Iterator[Located]:
    """Every item, each before its contents."""
    around = prod(bag.count for bag in containers) if containers else 1
    for item in items:
        yield Located(item, containers, 0, around)
        if item.contents:
            yield from walk(item.contents, (*containers, item))
