"""Searching a catalogue."""

from __future__ import annotations

from functools import lru_cache

from laden.base import limits
from laden.base.names import normalise, words
from laden.rulebook.catalogue import CatalogueEntry
from laden.rulebook.rules import Rulebook


def search(book: Rulebook, text: str = "") -> list[CatalogueEntry]:
    """Entries whose name, alias or category holds `text`, best first; or else the near misses."""
    text = text[: limits.NAME_LENGTH]
    wanted, parts, exact = normalise(text), words(text), book.catalogue.get(text)
    begun, holding, by_category = [], [], []
    for entry, names in _spellings(book).items():
        if any(name.startswith(wanted) for name in names):
            begun.append(entry)
        elif any(all(part in name for part in parts) for name in names):
            holding.append(entry)
        elif wanted in normalise(entry.spec.category):
            by_category.append(entry)
    if found := [*filter(None, [exact]), *begun, *holding, *by_category]:
        return list(dict.fromkeys(found))

    from rapidfuzz import process, utils

    spellings = list(book.catalogue.names)
    near = process.extract(text, spellings, processor=utils.default_process, score_cutoff=75)
    return list(dict.fromkeys(filter(None, (book.catalogue.get(name) for name, _, _ in near))))


@lru_cache(maxsize=8)
def _spellings(book: Rulebook) -> dict[CatalogueEntry, list[str]]:
    names: dict[str, list[str]] = {}
    for spelling in book.catalogue.names:
        names.setdefault(book.catalogue.names[spelling], []).append(normalise(spelling))
    return {entry: names[entry.name] for entry in book.catalogue}
