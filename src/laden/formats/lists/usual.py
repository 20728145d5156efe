"""What the rules make of a thing in the catalogue, whoever has it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from laden.formula.terms import Term
from laden.party.entries import read_item
from laden.party.roles import usual_value
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.rules import Rulebook, Rules


def is_too_heavy(book: Rulebook, entry: CatalogueEntry | None) -> bool:
    """Whether nobody would carry it, as a mount, a vehicle or furniture."""
    return bool(entry and _usual(book, entry.name, book.builtin("too_heavy", "item").term))


def usual(book: Rulebook, entry: CatalogueEntry, name: str) -> Any:
    """One of its values, or None if the game has none of that name."""
    return _usual(book, entry.name, book.item[name].term) if name in book.item else None


def shares_slots(book: Rulebook, entry: CatalogueEntry | None) -> bool:
    """Whether its slots go by how many there are in all, as those of coins or arrows may."""
    if not (entry and book.slots):
        return False
    per_slot, free = (_usual(book, entry.name, t) for t in (book.slots.per_slot, book.slots.free))
    return bool(per_slot > 1 or free)


@lru_cache(maxsize=4096)
def _usual(book: Rulebook, name: str, term: Term) -> Any:
    """An entry that needs more figures to be a thing has no value."""
    if book.catalogue[name].spec.needs:
        return False
    return usual_value(Rules(book), term, read_item(book, {"item": name}).kind)
