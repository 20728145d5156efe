"""Operations on one character or stash."""

from __future__ import annotations

import random
from typing import Any

from msgspec import field
from msgspec.structs import replace

from laden.base.errors import LadenError
from laden.base.names import checked_name, checked_note
from laden.party.draft import Draft
from laden.party.edit import HolderDraft
from laden.party.events import GmNoteSet, NoteSet, Renamed
from laden.party.holder import check_not_an_id, name_taken
from laden.party.picking import ItemRef
from laden.party.settings import effects_set, link_key, link_set, setting
from laden.play.operations.base import OnHolder, Typed, remark
from laden.play.operations.gear import alter_stack


class Set(OnHolder, frozen=True, tag="set"):
    """Set inputs (`running`), traits (`quick`) and pins (`pin.move`), or `rides` or `pulls`.

    Empty text resets one.
    """

    settings: dict[str, Typed]

    def plan(self, draft: Draft) -> None:
        if not self.settings:
            raise LadenError("name something to set.", code="missing")
        character, notes = draft.character(self.who), list[str]()
        for name, given in self.settings.items():
            if how := link_key(draft.rules.book, name):
                draft.record(link_set(draft.party, self.who, how, str(given) if given else None))
            else:
                character.record(setting(character.holder, name, given, notes))
        remark(draft, notes)


class SetEffects(OnHolder, frozen=True, tag="effects"):
    """Replace a character's own effects with these, written as in a party file."""

    effects: list[dict[str, Any]]

    def plan(self, draft: Draft) -> None:
        draft.record(effects_set(draft.character(self.who).holder, self.effects))


class Rename(OnHolder, frozen=True, tag="rename"):
    """Give a character or a stash another name, or with `item`, a thing of theirs."""

    name: str
    item: ItemRef | None = None

    def plan(self, draft: Draft) -> None:
        holder, name = draft.holder(self.who), checked_name(self.name)
        if self.item is not None:
            book = draft.rules.book
            alter_stack(draft, self.who, self.item, lambda kind: kind.renamed(book, name))
            return
        check_not_an_id(name)
        if (other := draft.named(name)) and other.id != holder.id:
            raise name_taken(other.name)
        draft.record(Renamed(holder.name, name, holder.id))


class Note(OnHolder, frozen=True, tag="note"):
    """Write a note on a character or a stash, or with `item`, on a thing. Empty text erases it.

    With `gm` it is the other note, which only the GM sees. A note that stays the same makes no
    event, so both can be sent together without telling players of either.
    """

    text: str = ""
    item: ItemRef | None = None
    gm: bool = False

    def plan(self, draft: Draft) -> None:
        text, name = checked_note(self.text), "gm_note" if self.gm else "note"
        if self.item is None:
            holder, event = draft.holder(self.who).holder, GmNoteSet if self.gm else NoteSet
            if getattr(holder, name) != text:
                draft.record(event(getattr(holder, name), text, holder.id))
            return
        owner = draft.holder(self.who)
        picked = owner.picker.pick(self.item, whole=True)
        if changing := [each for each in picked if getattr(each[0].item.kind, name) != text]:
            owner.alter(changing, lambda kind: replace(kind, **{name: text}))


class Do(OnHolder, frozen=True, tag="do"):
    """Do one of the rulebook's actions, with the table's `rolls` or else Laden's dice."""

    action: str
    item: ItemRef | None = None
    inputs: dict[str, Typed] = field(default_factory=dict)
    rolls: tuple[int, ...] = ()
    seed: int | None = None

    def plan(self, draft: Draft) -> None:
        self.plan_for(draft.character(self.who))

    def plan_for(self, actor: HolderDraft[Any]) -> None:
        from laden.play.actions import attempt, throwing  # late, since only this needs them

        ready = attempt(actor.holder, self.action, self.item, inputs=self.inputs)
        ready.plan(actor, throwing.TableRolls(self.rolls, random.Random(self.seed)))
