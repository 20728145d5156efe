"""Searching a catalogue."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from laden.base import limits
from laden.base.names import normalise, words
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.rules import Rulebook
from laden.rulebook.variants import choose, full_name


def search(book: Rulebook, text: str = "") -> list[CatalogueEntry]:
    """Entries whose name, alias or category holds `text`, best first; or else the near misses."""
    text = text[: limits.NAME_LENGTH]
    exact = book.catalogue.get(text)
    if found := [*filter(None, [exact]), *_matches(book, text), *_varied(book, text)]:
        return list(dict.fromkeys(found))

    from rapidfuzz import process, utils

    spellings = list(book.catalogue.names)
    near = process.extract(text, spellings, processor=utils.default_process, score_cutoff=75)
    return list(dict.fromkeys(filter(None, (book.catalogue.get(name) for name, _, _ in near))))


def _matches(book: Rulebook, text: str) -> list[CatalogueEntry]:
    wanted, parts = normalise(text), words(text)
    begun, holding, by_category = [], [], []
    for entry, names in _spellings(book).items():
        if any(name.startswith(wanted) for name in names):
            begun.append(entry)
        elif any(all(part in name for part in parts) for name in names):
            holding.append(entry)
        elif wanted in normalise(entry.spec.category) or wanted in normalise(entry.spec.varies_as):
            by_category.append(entry)
    return [*begun, *holding, *by_category]


def _varied(book: Rulebook, text: str) -> Iterator[CatalogueEntry]:
    """For text that starts with variants' words, what the rest of it finds, as those variants."""
    # A reading must leave a word for the item, which may not have been typed yet.
    readings = list(book.catalogue.variants.readings(f"{text} *"))
    for rest, meanings in readings[-1:]:
        for plain in _matches(book, rest.removesuffix("*")):
            chosen = choose(meanings, plain.lineage)
            if chosen and (entry := book.catalogue.get(full_name(chosen, plain.name))):
                yield entry


@lru_cache(maxsize=8)
def _spellings(book: Rulebook) -> dict[CatalogueEntry, list[str]]:
    names: dict[str, list[str]] = {}
    for spelling in book.catalogue.names:
        names.setdefault(book.catalogue.names[spelling], []).append(normalise(spelling))
    return {entry: names[entry.name] for entry in book.catalogue}
