"""What the JSON and the PDF share: a thing's entry, and coins."""

from __future__ import annotations

from collections.abc import Mapping

from laden.base.documents import Data
from laden.base.numbers import Number
from laden.formats.matching import find_entry, match_entry
from laden.rulebook.rules import Rulebook

COINS = ("pp", "gp", "ep", "sp", "cp")
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
LIMITS = ("own_capacity", "own_light_limit", "own_heavy_limit")  # what a multiplier acts on


def entry_for(
    book: Rulebook, name: str, figures: Mapping[str, object], listed: str = "", base: str = ""
) -> Data:
    """A thing's entry. `listed` is the site's name for it, if the player has renamed it."""
    ids = [listed] if listed else []
    if figures.get("weight") is None:
        # The site counts it as nothing, so a weight from the catalogue would be a guess.
        found = find_entry(book, name, ids=ids, base=base)
        if found and found.field_values.get("weight"):
            given = {key: value for key, value in figures.items() if value is not None}
            return {"name": name, **given, "builtin_unweighed": True}
    return match_entry(book, name, figures, ids=ids, base=base)


def coins(counts: Mapping[str, Number | None]) -> list[Data]:
    return [{"item": coin, "count": int(n)} for coin, n in counts.items() if n and n >= 1]
