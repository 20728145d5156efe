"""A party: characters and stashes under one set of rules."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError, join_words, quote, suggest
from laden.base.names import normalise
from laden.party.character import Character
from laden.party.holder import Holder, Stash
from laden.party.picking import ItemRef
from laden.rulebook.rules import Rules


class Party(Struct, frozen=True):
    """`notes` say what reading its files had to round or leave out."""

    rules: Rules
    characters: Mapping[str, Character] = {}
    stashes: Mapping[str, Stash] = {}
    notes: tuple[str, ...] = ()

    @property
    def holders(self) -> list[Holder]:
        return [*self.characters.values(), *self.stashes.values()]

    def holder(self, name: str) -> Holder:
        """A character or stash, by its name in any case, or by a word of it that no other has."""
        if found := self.characters.get(name) or self.stashes.get(name):
            return found
        wanted = normalise(name)
        matches = [holder for holder in self.holders if normalise(holder.name) == wanted]
        matches = matches or [h for h in self.holders if wanted in map(normalise, h.name.split())]
        if len(matches) > 1:
            raise LadenError(
                f"{quote(name)} could be {join_words(quote(h.name) for h in matches[:8])}."
            )
        if not matches:
            hint = suggest(name, [*self.characters, *self.stashes])
            raise LadenError(f"no character or stash {quote(name)}. {hint}")
        return matches[0]

    def character(self, name: str | None = None) -> Character:
        """A character by name. A party of one needs none."""
        if name is None:
            if len(self.characters) == 1:
                return next(iter(self.characters.values()))
            if not self.characters:
                raise LadenError("the party has no characters.")
            raise LadenError(
                f"say who: {join_words(map(quote, list(self.characters)[:8]))}.",
                code="ambiguous",
                argument="who",
            )
        found = self.holder(name)
        if not isinstance(found, Character):
            raise LadenError(f"{found.name} is a stash, not a character.")
        return found

    def __getitem__(self, name: str) -> Character:
        return self.character(name)

    def update(self, *holders: Holder) -> Party:
        """The party with these holders added, or in place of those with their names."""
        characters = {h.name: h for h in holders if isinstance(h, Character)}
        stashes = {h.name: h for h in holders if isinstance(h, Stash)}
        return replace(
            self, characters={**self.characters, **characters}, stashes={**self.stashes, **stashes}
        )

    def give(self, giver: str, taker: str, choice: ItemRef, to: ItemRef = "carried") -> Party:
        """Hand something over, with its contents and its state."""
        source, target = self.holder(giver), self.holder(taker)
        if source is target:
            return self.update(source.move(choice, to))
        rest, taken = source.part_with(choice)
        return self.update(rest, target.put(taken, to))

    def with_options(self, options: Mapping[str, object]) -> Party:
        """The same party under other rulings."""
        rules = self.rules.with_options(options)
        return replace(self, rules=rules).update(*(replace(h, rules=rules) for h in self.holders))
