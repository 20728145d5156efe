"""Settling an imported thing's effects against those of its catalogue entry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from laden.base.documents import Data
from laden.base.errors import Mistakes
from laden.formats.matching import built_in_game
from laden.rulebook.effects import Effect, read_effects
from laden.rulebook.rules import Rulebook


def with_effects(book: Rulebook, entry: Data, effects: list[Data], *, active: bool) -> Data:
    """A matched entry that has just these effects, as its tool works them out.

    Where they are the catalogue's they are left to it, so that the thing stacks with bought ones.
    """
    own: Data = {"effects": effects, "active": active}
    if "item" not in entry:
        return entry | own if effects or active else entry
    given = _unnamed(read_effects(effects, book.stats, Mistakes(), "effects"))
    for each in (book, built_in_game(book)):
        listed = each.catalogue.get(entry["item"])
        same = listed and _unnamed(listed.effects) == given and given.total() == len(effects)
        if listed and same and (listed.spec.active == active or not (effects or active)):
            return entry
    return entry | own


def _unnamed(effects: Sequence[Effect]) -> Counter[object]:
    return Counter((effect.on, effect.how, effect.amount) for effect in effects)
