"""Operations on items."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from laden.base.errors import LadenError, Refused
from laden.base.numbers import StatValue, show
from laden.party.character import Character
from laden.party.entries import read_fields, read_item
from laden.party.item import Item, Located
from laden.party.party import Party
from laden.party.phrases import split_destination
from laden.party.picking import Pick
from laden.party.settings import absolute, is_step, unsigned
from laden.play.operations.base import (
    OnHolder,
    OnItem,
    Outcome,
    Reach,
    Setting,
    Thing,
    bracket,
    facts,
    label,
    listing,
    noted,
)


class Add(OnHolder, frozen=True, tag="add"):
    """Bring something into the game. `item` is written as in a party file."""

    item: str | dict[str, Any]
    to: Thing = "carried"

    def run(self, party: Party) -> Outcome:
        notes: list[str] = []
        holder, (item, to) = party.holder(self.who), new_item(party, self.item, self.to, notes)
        after = holder.add(item, to)
        summary = f"{holder.name} gets {described(item)}{bracket(holder, to)}."
        return Outcome(party.update(after), noted(summary, notes))


class Remove(OnItem, frozen=True, tag="remove"):
    """Take something out of the game, with its contents."""

    def run(self, party: Party) -> Outcome:
        after, taken = party.holder(self.who).take(self.item)
        inside = listing(item for bag in taken for item in bag.contents)
        contents = f", with {inside} inside" if any(bag.contents for bag in taken) else ""
        return Outcome(party.update(after), f"{after.name} loses {listing(taken)}{contents}.")


class Move(OnItem, frozen=True, tag="move"):
    """Move something to another place or container of the same holder."""

    to: Thing

    def run(self, party: Party) -> Outcome:
        holder = party.holder(self.who)
        after = holder.move(self.item, self.to)
        moved = listing(self._picked(party))
        summary = f"{holder.name} moves {moved} to {label(holder, self.to)}."
        return Outcome(party.update(after), summary)

    def assumes(self, party: Party) -> object:
        return facts(self._picked(party))

    def _picked(self, party: Party) -> list[tuple[Located, int]]:
        return party.holder(self.who).moving(self.item, self.to)


class Give(OnItem, frozen=True, tag="give"):
    """Hand something to another character or a stash, with its contents and its state."""

    taker: str
    to: Thing = "carried"

    def run(self, party: Party) -> Outcome:
        giver, taker = party.holder(self.who), party.holder(self.taker)
        if giver is taker:
            return Move(self.who, self.item, self.to).run(party)
        rest, taken = giver.part_with(self.item)
        after = party.update(rest, taker.put(taken, self.to))
        things = listing(taken) + bracket(taker, self.to)
        if isinstance(giver, Character):
            return Outcome(after, f"{giver.name} gives {things} to {taker.name}.")
        return Outcome(after, f"{taker.name} takes {things} from {giver.name}.")

    def reach(self, party: Party) -> Reach:
        taker = frozenset([party.holder(self.taker).name])
        # Putting something on someone, or in their hands, is more than a gift.
        gift = self.to == "carried" or isinstance(self.to, Pick)
        return super().reach(party) | (Reach(gives_to=taker) if gift else Reach(taker))


class SplitStack(OnItem, frozen=True, tag="split_stack"):
    """Set some of a stack apart, as a stack of their own in the same place."""

    def run(self, party: Party) -> Outcome:
        holder = party.holder(self.who)
        picked = holder.pick(self.item)
        if all(count == path.total for path, count in picked):
            raise Refused("that is the whole stack. Give a smaller count.")
        summary = f"{holder.name} sets {listing(picked)} apart."
        return Outcome(party.update(holder.change(self.item)), summary)


class Change(OnItem, frozen=True, tag="change"):
    """Set an item's fields."""

    fields: dict[str, Setting]

    def run(self, party: Party) -> Outcome:
        holder = party.holder(self.who)
        book, picked = party.rules.book, holder.pick(self.item)
        fields: dict[str, object] = {}
        shifts = {}
        for name, given in self.fields.items():
            fields[unsigned(name)] = given
            if is_step(name, given) and (field := book.fields.get(unsigned(name))):
                had = {
                    path.item.kind.field_values(book).get(field.name, field.default)
                    for path, _ in picked
                }
                now = had.pop() if len(had) == 1 else None
                new = fields[unsigned(name)] = absolute(name, given, field.input_domain, now)
                shifts[name] = shift(field.label, now or 0, field.input_domain.read(new))
        after = holder.change(self.item, **fields)
        notes: list[str] = []
        read_fields(book, fields, notes)
        summary = f"{holder.name}'s {listing(picked)}: {pairs(self.fields, shifts)}."
        return Outcome(party.update(after), noted(summary, notes))


def new_item(
    party: Party, entry: str | dict[str, Any], to: Thing, notes: list[str] | None = None
) -> tuple[Item, Thing]:
    """An item and where it goes, which a phrase may say itself: "helmet to worn"."""
    book = party.rules.book
    if isinstance(entry, str) and to == "carried" and not entry.rstrip().endswith("]"):
        entry, to = split_destination(entry, book.catalogue.get)
    return read_item(book, entry, notes), to


def described(item: Item) -> str:
    """With the fields that set it apart from the catalogue's: "revolver[quality=cheap]"."""
    fields = ", ".join(f"{name}={show(figure)}" for name, figure in item.kind.given)
    return f"{item}[{fields}]" if fields and item.kind.entry_name else str(item)


def shift(label: str, old: StatValue, new: StatValue) -> str:
    return f"{label} stays {show(new)}" if old == new else f"{label} {show(old)} \u2192 {show(new)}"


def pairs(settings: dict[str, Setting], shifts: Mapping[str, str] | None = None) -> str:
    """Such as "running = 4, quick = true". `shifts` have other words for some of them."""
    if not settings:
        raise LadenError("name something to set.")

    def text(value: Setting) -> str:
        if isinstance(value, list):
            return " + ".join(value)
        return str(value).lower() if isinstance(value, bool) else str(value)

    return ", ".join(
        (shifts or {}).get(name)
        or (f"{name} reset" if value in (None, "") else f"{name} = {text(value)}")
        for name, value in settings.items()
    )
