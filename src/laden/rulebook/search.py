"""Searching a catalogue."""

from __future__ import annotations

from laden.base import limits
from laden.base.names import normalise
from laden.rulebook.catalogue import CatalogueEntry
from laden.rulebook.rules import Rulebook


def search(book: Rulebook, text: str = "") -> list[CatalogueEntry]:
    """Entries whose name, alias or category holds `text`, best first; or else the near misses."""
    text = text[: limits.NAME_LENGTH]
    wanted, exact = normalise(text), book.catalogue.get(text)
    ranked = []
    for entry in book.catalogue:
        names = [normalise(name) for name in (entry.name, *entry.spec.aliases)]
        tests = (
            entry is exact,
            any(name.startswith(wanted) for name in names),
            any(all(normalise(word) in name for word in text.split()) for name in names),
            wanted in normalise(entry.spec.category),
        )
        if any(tests):
            ranked.append((tests.index(True), entry))
    if ranked:
        return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]

    from rapidfuzz import process, utils

    spellings = list(book.catalogue.names)
    near = process.extract(text, spellings, processor=utils.default_process, score_cutoff=75)
    return list(dict.fromkeys(book.catalogue[name] for name, _, _ in near))
