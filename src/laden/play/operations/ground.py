"""Dropping the pack or other things, and picking them up again."""

from __future__ import annotations

import re

from msgspec.structs import replace

from laden.base.errors import Refused, quote
from laden.base.names import normalise
from laden.party.character import Character
from laden.party.item import Item, Located, walk
from laden.party.party import Party
from laden.party.picking import Pick
from laden.play.operations.base import (
    OnHolder,
    Outcome,
    Thing,
    facts,
    listing,
)

_BACKPACK = re.compile(r"\b(back ?pack|day ?pack|rucksack|knapsack|haversack)", re.IGNORECASE)
_PACK = re.compile(r"\bpack\b", re.IGNORECASE)


class _OnPack(OnHolder, frozen=True):
    item: Thing | None = None

    def assumes(self, party: Party) -> object:
        character = party.character(self.who)
        return self._named(character) and facts(self._picked(character))

    def _named(self, character: Character) -> Thing | None:
        """None for the pack, which players may also name as such."""
        word = isinstance(self.item, str) and normalise(self.item) in ("pack", "thepack")
        if word and not any(normalise(path.item.name) == "pack" for path in walk(character.items)):
            return None
        return self.item

    def _picked(self, character: Character) -> list[tuple[Located, int]]:
        raise NotImplementedError


class Drop(_OnPack, frozen=True, tag="drop"):
    """Put something on the ground. With no item, drop the pack."""

    def run(self, party: Party) -> Outcome:
        after = party.character(self.who)
        named, picked = self._named(after), self._picked(after)
        if not picked:
            raise Refused(f"{after.name} has no pack to drop.")
        if all(_on_the_ground(path) for path, _ in picked):
            raise Refused(f"{after.name} has already dropped {listing(picked)}.")
        if named is None:
            things = [
                replace(item, dropped_from=item.place) for item in (path.item for path, _ in picked)
            ]
            after = _without(after, things).set_down(things)
        else:
            after = after.drop(named)
        return Outcome(party.update(after), f"{after.name} drops {listing(picked)}.")

    def _picked(self, character: Character) -> list[tuple[Located, int]]:
        if (named := self._named(character)) is not None:
            return character.moving(named, "dropped")
        # With none left to drop, the refusal names what went before.
        before = [i for i in character.items if i.place == "dropped" and i.dropped_from]
        return [(Located(item), item.count) for item in pack(character) or before]


class PickUp(_OnPack, frozen=True, tag="pickup"):
    """Put something dropped back where it was. With no item, all that is on the ground."""

    def run(self, party: Party) -> Outcome:
        after = party.character(self.who)
        picked = self._picked(after)
        if not picked or not all(_on_the_ground(path) for path, _ in picked):
            what = quote(listing(picked)) if picked else "anything"
            raise Refused(f"{after.name} has not dropped {what}.")
        if self._named(after) is None:
            things = [path.item for path, _ in picked]
            after = _without(after, things)
        else:
            things = []
            for path, count in picked:
                after, taken = after.take(Pick(path.item.id, count))
                things += taken
        homes: dict[str | int, list[Item]] = {}
        for item in things:
            homes.setdefault(item.dropped_from, []).append(item)
        while homes:  # a bag goes back before what came out of it
            bags = {path.item.id for path in walk(after.items) if not _on_the_ground(path)}
            there = bags | {*after.places} - {"dropped"}
            waiting = {path.item.id for some in homes.values() for path in walk(some)}
            home = next((home for home in homes if home not in waiting), next(iter(homes)))
            to = Pick(home) if isinstance(home, int) else home
            after = after.put(homes.pop(home), to if home in there else "carried")
        return Outcome(party.update(after), f"{after.name} picks up {listing(picked)}.")

    def _picked(self, character: Character) -> list[tuple[Located, int]]:
        if (named := self._named(character)) is not None:
            return character.pick(named, _on_the_ground)
        return [(Located(item), item.count) for item in character.items if item.place == "dropped"]


def pack(character: Character) -> list[Item]:
    """The backpacks that hold something. With none, all that is `carried`, and any worn one.

    It is nothing once the backpacks are on the ground, and never what is fixed.
    """

    def called(item: Item, word: re.Pattern[str]) -> bool:
        return bool(word.search(f"{item.name} {item.kind.entry_name}"))

    gear = [item for item in character.items if not item.kind.is_fixed(character.rules.book)]
    filled = [i for i in gear if i.contents and (called(i, _BACKPACK) or called(i, _PACK))]
    found = filled or [i for i in gear if i.place == "carried" or called(i, _BACKPACK)]
    return [item for item in found if item.place != "dropped"]


def _on_the_ground(path: Located) -> bool:
    return path.place == "dropped"


def _without(character: Character, outermost: list[Item]) -> Character:
    ids = {item.id for item in outermost}
    return replace(character, items=tuple(i for i in character.items if i.id not in ids))
