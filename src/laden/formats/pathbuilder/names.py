"""Finding Pathbuilder's name for a thing in the catalogue, which may spell it another way."""

from __future__ import annotations

import re
from collections.abc import Iterator

from laden.formats.matching import find_entry
from laden.rulebook.rules import Rulebook

_REMASTERED = {
    "Bag of Holding": "Spacious Pouch",
    "Everburning Torch": "Everlight Crystal",
    "Feather Token": "Marvelous Miniature",
    "Goggles of Night": "Obsidian Goggles",
    "Hat of Disguise": "Masquerade Scarf",
    "Holly and Mistletoe": "Primal Symbol",
    "Owlbear Claw": "Predator's Claw",
    "Potion of Expeditious Retreat": "Potion of Emergency Escape",
    "Ring of Energy Resistance": "Charm of Resistance",
    "Silversheen": "Silver Salve",
    "Smokestick": "Smoke Ball",
    "Sunrod": "Glow Rod",
    "Tanglefoot Bag": "Glue Bomb",
    "Thunderstone": "Blasting Stone",
    "Tindertwig": "Matchstick",
    "Wand of Manifold Missiles": "Wand of Shardstorm",
}
_RESPELLINGS = [
    *((rf"^{old}\b", new) for old, new in _REMASTERED.items()),
    ("-Level Spell", "-Rank Spell"),
    (r"\bTools\b", "Toolkit"),
    (r" (I{1,3}|IV)$", r" (Type \1)"),
    (r"^(Minor|Lesser|Moderate|Greater|Major|True) (.+)", r"\2 (\1)"),
    (r"^([^(]+) \(([^()]+)\)$", r"\2 \1"),
    (r"$", " Armor"),
]
_QUALIFIER = r" \([^()]*\)$|: .*| - .*"


def known_spelling(book: Rulebook, name: str) -> str:
    """A name that the catalogue has for this very thing, or else nothing."""
    return next((each for each in _spellings(name) if find_entry(book, each)), "")


def known_base(book: Rulebook, name: str) -> str:
    """The same for the plain thing: "Orc Warmask" for "Orc Warmask: Magic"."""
    plain = re.sub(_QUALIFIER, "", name)
    return known_spelling(book, plain) if plain and plain != name else ""


def _spellings(name: str) -> Iterator[str]:
    """Each respelling is tried on every earlier one, as "Bag of Holding II" needs two."""
    found = [name]
    yield name
    for pattern, replacement in _RESPELLINGS:
        for earlier in list(found):
            spelling = re.sub(pattern, replacement, earlier, count=1, flags=re.IGNORECASE)
            if spelling not in found:
                found.append(spelling)
                yield spelling
