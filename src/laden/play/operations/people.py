"""Operations on characters, on who is in the party, and on its rulings."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from msgspec import field
from msgspec.structs import replace

from laden.base.errors import LadenError, Refused, quote
from laden.base.names import name_index, normalise
from laden.party.character import Character
from laden.party.holder import Holder
from laden.party.party import Party
from laden.party.picking import Pick
from laden.party.reader import read_party
from laden.party.settings import apply_settings, unsigned
from laden.party.writer import character_data, entries, party_data
from laden.play.operations.base import (
    LISTED,
    Base,
    OnHolder,
    Outcome,
    Reach,
    Roll,
    Setting,
    Thing,
    brief,
    facts,
    listing,
    noted,
)
from laden.play.operations.gear import pairs, shift
from laden.rulebook.rules import open_rulebook


class Set(OnHolder, frozen=True, tag="set"):
    """Set inputs (`running`), traits (`quick`) and pins (`pin.move`). Empty text resets one."""

    settings: dict[str, Setting]

    def run(self, party: Party) -> Outcome:
        notes: list[str] = []
        before = party.character(self.who)
        after = apply_settings(before, self.settings, notes)
        shifts = {
            name: shift(stat.label, before[stat.name], after[stat.name])
            for name, given in self.settings.items()
            if (stat := party.rules.book.stats.get(unsigned(name)))
            and given not in (None, "")
            and not name.startswith("pin.")
        }
        summary = f"{after.name}: {pairs(self.settings, shifts)}."
        return Outcome(party.update(after), noted(summary, notes))

    def reach(self, party: Party) -> Reach:
        pins = any(name.startswith("pin.") for name in self.settings)
        return super().reach(party) | Reach(table=pins)

    def assumes(self, party: Party) -> object:
        character = party.character(self.who)
        now = dict(character.given) | dict.fromkeys(character.traits, True)
        now |= {f"pin.{name}": value for name, value in character.pins}
        names = name_index("", now)
        return [now.get(names.get(name) or "") for name in self.settings]


class SetEffects(OnHolder, frozen=True, tag="effects"):
    """Replace a character's own effects with these, written as in a party file."""

    effects: list[dict[str, Any]]

    def run(self, party: Party) -> Outcome:
        after = party.character(self.who).with_effects(self.effects)
        names = brief([effect.name or f"one on {effect.on}" for effect in after.effects])
        summary = f"{after.name}'s effects: {names if after.effects else 'none'}."
        return Outcome(party.update(after), summary)

    def assumes(self, party: Party) -> object:
        return party.character(self.who).effects


class Do(OnHolder, frozen=True, tag="do"):
    """Do one of the rulebook's actions, with the table's `rolls` or else Laden's dice."""

    action: str
    item: Thing | None = None
    inputs: dict[str, Setting] = field(default_factory=dict)
    rolls: tuple[int, ...] = ()
    seed: int | None = None

    def run(self, party: Party) -> Outcome:
        from laden.play.actions import perform  # late, since only this needs it

        done = perform(
            party.character(self.who), self.action, self.item,
            inputs=self.inputs, rolls=self.rolls, rng=random.Random(self.seed),
        )  # fmt: skip
        details = {"cost": done.cost, "results": done.results}
        dice = tuple(Roll(name, total) for name, total in done.dice.items())
        return Outcome(party.update(done.character), done.text, dice, details)

    def assumes(self, party: Party) -> object:
        # The action itself chooses among the things that a phrase could mean.
        return isinstance(self.item, Pick) and facts(party.character(self.who).pick(self.item))


class Join(Base, frozen=True, tag="join"):
    """Add a character or a stash. `data` is as in a party file: a table, or a stash's list."""

    name: str
    stash: bool = False
    data: dict[str, Any] | list[Any] | None = None

    def run(self, party: Party) -> Outcome:
        if self.stash:
            return Bring(stashes={self.name: self.data or []}).run(party)
        return Bring({self.name: self.data or {}}).run(party)


class Bring(Base, frozen=True, tag="bring"):
    """Add any number of characters and stashes, written as in a party file."""

    characters: dict[str, Any] = field(default_factory=dict)
    stashes: dict[str, Any] = field(default_factory=dict)

    def run(self, party: Party) -> Outcome:
        data = {"characters": self.characters, "stashes": self.stashes}
        new = read_party(data, book=party.rules.book).holders
        if not new:
            raise LadenError("there is nobody to bring in.")
        taken = {normalise(holder.name): holder for holder in party.holders}
        for holder in new:
            if (first := taken.setdefault(normalise(holder.name), holder)) is not holder:
                raise Refused(f"there is already a {quote(first.name)}. Choose another name.")
        said = [
            f"{holder.name} {'joins' if isinstance(holder, Character) else 'is a new stash'}."
            for holder in new[:LISTED]
        ]
        said += [f"And {len(new) - LISTED} more."] * (len(new) > LISTED)
        own = (  # no id may be there twice
            replace(h, rules=party.rules, items=tuple(item.copy(item.count) for item in h.items))
            for h in new
        )
        return Outcome(party.update(*own), " ".join(said))


def joining(holders: Sequence[Holder]) -> Bring:
    """The operation by which these characters and stashes join, with all that they have."""
    return Bring(
        {h.name: character_data(h) for h in holders if isinstance(h, Character)},
        {h.name: entries(h.rules.book, h.items) for h in holders if not isinstance(h, Character)},
    )


class Leave(OnHolder, frozen=True, tag="leave"):
    """Remove a character or a stash, with all that they have."""

    def run(self, party: Party) -> Outcome:
        gone = party.holder(self.who)
        after = replace(
            party,
            characters={n: c for n, c in party.characters.items() if c is not gone},
            stashes={n: s for n, s in party.stashes.items() if s is not gone},
        )
        gear = f", with {listing(gone.items)}" if gone.items else ""
        return Outcome(after, f"{gone.name} leaves{gear}.")

    def reach(self, party: Party) -> Reach:
        return super().reach(party) | Reach(table=True)

    def assumes(self, party: Party) -> object:
        return party.holder(self.who).items


class SetRulings(Base, frozen=True, tag="rulings"):
    """Set some of the rulebook's rulings, for everyone."""

    options: dict[str, Setting]

    def run(self, party: Party) -> Outcome:
        return Outcome(party.with_options(self.options), f"Ruling: {pairs(self.options)}.")


class Adopt(Base, frozen=True, tag="adopt"):
    """Take up another rulebook: a built-in's name, or a rulebook's table that names no file."""

    rules: str | dict[str, Any]

    def run(self, party: Party) -> Outcome:
        book = open_rulebook(self.rules, None)
        try:
            after = read_party(party_data(party, ids=True), book=book)
        except LadenError as error:
            raise Refused(f"the party doesn't fit {book.name}:", *error.details) from None
        lost = [name for name in party.rules.options if name not in after.rules.options]
        notes = [*(f"the ruling {name} is gone." for name in lost), *after.notes]
        if gone := [e.name for e in party.rules.book.catalogue if not book.catalogue.get(e.name)]:
            notes.append(f"the catalogue loses {brief(gone)}.")
        return Outcome(after, f"The rules are now {book.name}.", details={"notes": notes})
