"""Who is with the party. A parked vehicle is at hand in camp, until they travel on without it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

if TYPE_CHECKING:
    from laden.party.character import Character
    from laden.party.party import Party


def is_left_behind(party: Party, character: Character) -> bool:
    return character.id in party.time.behind and character.is_parked


def left_behind(party: Party) -> list[Character]:
    return [each for each in party.characters.values() if is_left_behind(party, each)]


def present(party: Party) -> list[Character]:
    """Those whose supplies are at hand."""
    return [each for each in party.characters.values() if not is_left_behind(party, each)]


def setting_out(party: Party) -> Party:
    """The party as it goes on the road."""
    parked = sorted(each.id for each in party.characters.values() if each.is_parked)
    return replace(party, time=replace(party.time, behind=tuple(parked)))
