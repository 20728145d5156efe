"""What every operation has in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from laden.base.errors import join_words
from laden.party.holder import Holder
from laden.party.item import Item, Located
from laden.party.party import Party
from laden.party.picking import Pick

LISTED = 6  # things named in a summary

Thing = str | Pick
"""An item, by a phrase such as "2 torches" or by its id. As a destination, also a place."""

Setting = str | int | float | bool | list[str] | None


class Roll(Struct, frozen=True):
    """The total of some dice, under the name that the action gives them."""

    name: str
    total: int


class Outcome(Struct, frozen=True):
    """`details` are for programs: an action's cost and results."""

    party: Party
    summary: str
    dice: tuple[Roll, ...] = ()
    details: dict[str, Any] = {}


class Reach(Struct, frozen=True):
    """Whose leave an operation needs. Holders are given by their full names."""

    changes: frozenset[str] = frozenset()  # it takes from these, or alters them
    gives_to: frozenset[str] = frozenset()  # these only receive
    table: bool = False  # it is the GM's: it changes the rules, a pin, or who is in the party

    def __or__(self, other: Reach) -> Reach:
        changes = self.changes | other.changes
        return Reach(changes, (self.gives_to | other.gives_to) - changes, self.table or other.table)


class Base(Struct, frozen=True, tag_field="op", forbid_unknown_fields=True):
    def run(self, party: Party) -> Outcome:
        """What would come of it. Nothing is stored."""
        raise NotImplementedError

    def reach(self, party: Party) -> Reach:
        return Reach(table=True)

    def assumes(self, party: Party) -> object:
        """What its author relied on. It means the same in two parties where this is equal."""
        return None


class OnHolder(Base, frozen=True):
    who: str

    def reach(self, party: Party) -> Reach:
        return Reach(frozenset([party.holder(self.who).name]))


class OnItem(OnHolder, frozen=True):
    item: Thing

    def assumes(self, party: Party) -> object:
        return facts(party.holder(self.who).pick(self.item))


def facts(picked: Iterable[tuple[Located, int]]) -> object:
    """What was picked and where it lay. The rest of its stack may come and go."""
    return [
        (
            [bag.id for bag in (*path.containers, path.item)],
            path.place,
            path.item.kind,
            path.item.contents,
            count,
        )
        for path, count in picked
    ]


def listing(things: Iterable[Item | tuple[Located, int]]) -> str:
    """Such as "3 × torch and rope"."""
    counts: Counter[str] = Counter()
    for thing in things:
        item, count = (thing, thing.count) if isinstance(thing, Item) else (thing[0].item, thing[1])
        counts[item.name] += count
    return brief([name if n == 1 else f"{n} × {name}" for name, n in counts.items()])


def noted(summary: str, notes: list[str]) -> str:
    """A summary, followed by what had to be rounded."""
    return " ".join([summary, *notes[:LISTED]])


def brief(names: list[str]) -> str:
    more = len(names) - LISTED
    return join_words([*names[:LISTED], f"{more} more"] if more > 1 else names, "and")


def bracket(holder: Holder, to: Thing) -> str:
    """The end of a summary: nothing for "carried", and otherwise the place or the container."""
    return "" if to == "carried" else f" ({label(holder, to)})"


def label(holder: Holder, to: Thing) -> str:
    return to if isinstance(to, str) else holder.find(to).name
