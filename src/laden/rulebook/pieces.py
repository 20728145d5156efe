"""Counts of pieces, for an entry that is many of them: 20 arrows may be one quiver."""

from __future__ import annotations

from laden.base.names import inflections, words
from laden.base.numbers import Number
from laden.rulebook.catalogue_entry import CatalogueEntry


def bundles(entry: CatalogueEntry, called: str, count: Number) -> int | None:
    """How many "20 arrows" are. None for "2 arrows" or "20 quivers", which count whole ones."""
    sizes = entry.spec.pieces
    if not sizes or count < min(sizes):
        return None
    wholes = {words(alias)[0] for alias in entry.spec.aliases if " of " in alias}  # "quiver"
    names_the_whole = any(wholes.intersection(inflections(word)) for word in words(called))
    return None if names_the_whole else -(-count // max(sizes))
