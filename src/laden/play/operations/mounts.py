"""Operations on animals and vehicles, which are members of the party and not gear."""

from __future__ import annotations

from msgspec.structs import replace

from laden.base.errors import LadenError, Refused, join_words, quote
from laden.party.deeds import Enlisted
from laden.party.draft import Draft
from laden.party.events import TimeSet
from laden.party.item import Item
from laden.party.links import LinkKey
from laden.party.parking import left_behind
from laden.party.settings import link_set
from laden.play.members import Newcomers, kind_of
from laden.play.operations.base import OnHolder, OnItem
from laden.rulebook.character_kinds import CharacterKind, is_mount_or_vehicle
from laden.rulebook.rules import Rulebook


class Ride(OnHolder, frozen=True, tag="ride"):
    """Get on a `mount` or into a vehicle, or with none, get off."""

    mount: str | None = None

    def plan(self, draft: Draft) -> None:
        _link(draft, self.who, "rides", self.mount)


class Pull(OnHolder, frozen=True, tag="pull"):
    """Be hitched to a `vehicle`, or with none, be unhitched. A vehicle unhitches its whole team."""

    vehicle: str | None = None

    def plan(self, draft: Draft) -> None:
        asked = draft.party.character(self.who)
        for each in (self.vehicle is None and asked.team) or [asked]:
            _link(draft, each.id, "pulls", self.vehicle)


def _link(draft: Draft, who: str, how: LinkKey, to: str | None) -> None:
    """A vehicle that was left behind is with the party again, and stays so once it is parked."""
    draft.record(link_set(draft.party, who, how, to))
    time, behind = draft.party.time, tuple(sorted(each.id for each in left_behind(draft.party)))
    if behind != time.behind:
        draft.record(TimeSet(time, replace(time, behind=behind)))


class Enlist(OnItem, frozen=True, tag="enlist"):
    """Make an animal or a vehicle that is an item a member of the party, with what it holds.

    Its `kind` is needed only where its name doesn't say.
    """

    name: str | None = None
    kind: str | None = None

    def plan(self, draft: Draft) -> None:
        book, owner = draft.rules.book, draft.holder(self.who)
        picked = owner.picker.pick(self.item, whole=True)
        owner.check_loose(picked, leaving=True)
        with draft.collecting() as done:
            owner.remove(picked)
            for found, some in picked:
                item = replace(found.item, count=some)
                if item.kind.cover:
                    raise Refused(f"{quote(item.name)} is not identified yet.", thing=item.name)
                Newcomers(item, self._kind(book, item), self.name).join(draft)
        draft.log.append(Enlisted(owner.id, tuple(done)))

    def _kind(self, book: Rulebook, item: Item) -> CharacterKind:
        kind = book.kinds[self.kind] if self.kind else kind_of(book, item)
        known = [each.name for each in book.kinds.things() if is_mount_or_vehicle(book, each)]
        if kind and kind.name in known:
            return kind
        if not known:
            raise Refused(f"{book.name} has no animals or vehicles. Give it some in a house rule.")
        message = f"say which kind of animal or vehicle {quote(item.name)} is: {join_words(known)}."
        raise LadenError(message, code="missing", thing=item.name, argument="kind")
