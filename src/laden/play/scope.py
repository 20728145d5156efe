"""Whom a change touches, which settles who may make it."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from laden.party import deeds as d
from laden.party import events as e
from laden.party.party import Party
from laden.party.secrets import is_gm_note


class Scope(Struct, frozen=True):
    changes: frozenset[str] = frozenset()  # the holders that it takes from, or alters
    gives_to: frozenset[str] = frozenset()  # those that only receive, or only had it lying about
    table: bool = False  # it is the GM's: it changes the rules, a pin, or who is in the party

    def named(self, *parties: Party) -> Scope:
        """With the names that the holders have in the first of `parties` that has them."""

        def names(ids: frozenset[str]) -> frozenset[str]:
            found = (next((p.by_id[n] for p in parties if n in p.by_id), None) for n in ids)
            return frozenset(holder.name for holder in found if holder)

        return Scope(names(self.changes), names(self.gives_to), self.table)


def scope(happenings: Iterable[d.Happening]) -> Scope:
    """The scope of a change, by holders' ids."""
    changes, gives_to, table = set[str](), set[str](), False
    for each in happenings:
        if isinstance(each, d.Deed) and each.who:
            changes.add(each.who)
        if isinstance(each, d.Supplied):
            changes.update(each.payers)
        for event in d.events_of([each]):
            table = table or (_is_the_gms(event) and not _trades_in_members(each, event))
            if isinstance(each, d.Retrieved):
                gives_to.add(each.owner)
            elif isinstance(event, e.Moved) and _is_gift(event):
                changes.add(event.before.who)
                gives_to.add(event.after.who)
            elif isinstance(event, e.LinkSet):  # as when a mount is sold from under its rider
                changes.add(event.who)
            elif isinstance(each, d.Paid | d.Shared | d.Sold | d.Supplied):
                gives_to.update(e.holders(event))
            elif not isinstance(event, e.Joined):
                changes.update(e.holders(event))
    return Scope(frozenset(changes), frozenset(gives_to - changes), table)


def _trades_in_members(deed: d.Happening, event: e.Event) -> bool:
    """Anyone may buy, add or sell an animal or a vehicle."""
    return isinstance(deed, d.Bought | d.Sold | d.Enlisted) and isinstance(event, e.Joined | e.Left)


def _is_gift(move: e.Moved) -> bool:
    """Putting something on someone, or in their hands, is more than a gift."""
    return move.after.item.place not in ("worn", "held", "dropped")


def _is_the_gms(event: e.Event) -> bool:
    if is_gm_note(event):
        return True
    if isinstance(event, e.Altered):
        return bool(event.before.item.kind.cover) != bool(event.after.item.kind.cover)
    if isinstance(event, e.TimeSet):  # anyone may fetch a vehicle that was left behind
        fetches = set(event.after.behind) < set(event.before.behind)
        return not (fetches and replace(event.before, behind=event.after.behind) == event.after)
    return isinstance(event, e.Joined | e.Left | e.RulingSet | e.Adopted | e.HiddenSet | e.PinSet)
