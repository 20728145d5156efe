"""Rearranging many things at once, as the optimiser's answers do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from laden.base.errors import Mistakes, Refused, join_words
from laden.base.names import name_index
from laden.party.entries import EntryReader
from laden.party.holder import Holder
from laden.party.item import Item, walk
from laden.party.party import Party
from laden.party.writer import entries
from laden.play.operations.base import Base, Outcome, Reach, listing
from laden.rulebook.kinds import Kind


class Arrange(Base, frozen=True, tag="arrange"):
    """Lay out all the gear of some holders anew. Between them they must keep the same things.

    `gear` has, for each holder, the entries of each place as a party file has them.
    """

    gear: dict[str, dict[str, list[Any]]]

    @classmethod
    def like(cls, holders: Iterable[Holder]) -> Self:
        """The operation that leaves the holders of these names with just this gear."""
        return cls({holder.name: _by_place(holder) for holder in holders})

    def run(self, party: Party) -> Outcome:
        mistakes = Mistakes()
        reader = EntryReader(party.rules.book, mistakes)
        after = {}
        for name, lists in self.gear.items():
            holder = party.holder(name)
            places = name_index("place", holder.places)
            found = (reader.items(lists[p], places[p], f"{name}.{p}") for p in lists)
            after[holder.name] = replace(holder, items=tuple(i for some in found for i in some))
        mistakes.check()
        before = [party.holder(name) for name in after]
        if _things(before) != _things(after.values()):
            raise Refused(f"the gear of {join_words(after, 'and')} has changed. Ask again.")
        # Items are found by id, so a second one with another's would be removed in its place.
        if _ids(after.values()) & _ids(h for h in party.holders if h.name not in after):
            raise Refused("someone else's item has the same id as one of these. Ask again.")
        summary = " ".join(filter(None, map(_summary, before, after.values())))
        return Outcome(party.update(*after.values()), summary or "Nothing moves.")

    def reach(self, party: Party) -> Reach:
        return Reach(frozenset(party.holder(name).name for name in self.gear))

    def assumes(self, party: Party) -> object:
        return [party.holder(name).items for name in self.gear]


def _by_place(holder: Holder) -> dict[str, list[Any]]:
    book = holder.rules.book
    return {
        place: entries(book, (item for item in holder.items if item.place == place), ids=True)
        for place in holder.places
    }


def _ids(holders: Iterable[Holder]) -> set[int]:
    return {path.item.id for holder in holders for path in walk(holder.items)}


def _things(holders: Iterable[Holder], *, dropped: bool = True) -> Counter[Kind]:
    things: Counter[Kind] = Counter()
    for holder in holders:
        for path in walk(item for item in holder.items if dropped or item.place != "dropped"):
            things[path.item.kind] += path.total
    return things


def _summary(before: Holder, after: Holder) -> str:
    if before.items == after.items or "dropped" not in after.places:
        return ""
    had, has = (_things([holder], dropped=False) for holder in (before, after))
    parts = [
        f"{verb} {listing(Item(kind, count) for kind, count in things.items())}"
        for verb, things in (("takes", has - had), ("drops", had - has))
        if things
    ]
    return f"{after.name} {'; and '.join(parts) or 'repacks'}."
