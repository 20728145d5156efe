"""A party part-way through a change, and `apply`, the one way from one party to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from laden.base.names import normalise
from laden.party import events as e
from laden.party.character import Character
from laden.party.deeds import Happening, collecting
from laden.party.edit import HolderDraft
from laden.party.holder import Holder
from laden.party.picking import ItemRef
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rules

if TYPE_CHECKING:
    from laden.party.party import Party


def apply(party: Party, events: Iterable[e.Event]) -> Party:
    draft = Draft(party)
    for event in events:
        draft.record(event)
    return draft.party


class Draft:
    """Operations plan on a draft. Each event is applied as it is planned, and kept in `log`."""

    def __init__(self, party: Party) -> None:
        self._party = party
        self._open: dict[str, HolderDraft[Any]] = {}
        self.log: list[Happening] = []

    @property
    def rules(self) -> Rules:
        return self._party.rules

    @property
    def party(self) -> Party:
        """The party as it now stands."""
        holders = (draft.holder for draft in self._open.values())
        if changed := [each for each in holders if each is not self._party.holder(each.id)]:
            self._party = self._party.update(*changed)
        return self._party

    def holder(self, who: str) -> HolderDraft[Holder]:
        return self._opened(self._party.holder(who))

    def character(self, who: str) -> HolderDraft[Character]:
        return self._opened(self._party.character(who))

    def kinds(self, nearest: str) -> Iterator[Kind]:
        """Every kind of thing in the party, starting with one holder's."""
        for who in (nearest, *self._party.by_id):
            yield from self.holder(who).gear.kinds()

    def named(self, name: str) -> Holder | None:
        """Whoever has just this name, in any case."""
        wanted = normalise(name)
        holders = self._party.holders if wanted else ()
        return next((holder for holder in holders if normalise(holder.name) == wanted), None)

    def _opened(self, holder: Holder) -> HolderDraft[Any]:
        if holder.id not in self._open:
            self._open[holder.id] = HolderDraft(holder, self.log)
        return self._open[holder.id]

    def record(self, event: e.Event) -> None:
        self.log.append(event)
        if isinstance(event, e.Joined | e.Left | e.Renamed | e.RulingSet | e.Adopted):
            self._party = _reshaped(self.party, event)
            self._open.clear()
        else:
            for who in e.holders(event):
                self.holder(who).apply(event)

    def give(self, giver: str, taker: str, item: ItemRef, to: ItemRef | None) -> None:
        source, destination = self.holder(giver), self.holder(taker)
        target = destination.target(to)
        if source is destination:
            source.move(source.pick_to_move(item, target or "carried"), target or "carried")
        else:
            source.move(source.pick(item), target, destination)

    def collecting(self) -> AbstractContextManager[list[e.Event]]:
        return collecting(self.log)


def _reshaped(party: Party, event: e.Event) -> Party:
    """Apply an event that is about the party as a whole."""
    holders = party.holders
    match event:
        case e.Adopted():
            return event.after
        case e.RulingSet():
            options = {**party.rules.options, event.name: event.after}
            given = {name: value for name, value in options.items() if value is not None}
            party = replace(party, rules=Rules(party.rules.book, given))
            holders = [replace(holder, rules=party.rules) for holder in holders]
        case e.Renamed():
            holders = [replace(h, name=event.after) if h.id == event.who else h for h in holders]
        case e.Left():
            gone = {holder.id for holder in event.holders}
            holders = [holder for holder in holders if holder.id not in gone]
        case e.Joined():
            at = len(holders) if event.position is None else event.position
            holders[at:at] = (replace(holder, rules=party.rules) for holder in event.holders)
    return replace(party, characters={}, stashes={}).update(*holders)
