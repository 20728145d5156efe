"""Matching a thing in another tool's file, or in a list, to the catalogue."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from laden.base.documents import Data
from laden.base.errors import LadenError
from laden.party.phrases import split_bundle
from laden.party.writer import to_toml_value
from laden.rulebook import extends
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.rules import Rulebook, open_rulebook


def match_entry(
    book: Rulebook,
    name: str,
    figures: Mapping[str, object] | None = None,
    *,
    ids: Iterable[str] = (),
    base: str = "",
) -> Data:
    """A party file's entry, without its count, for what a source says of one piece of a thing.

    It keeps only what differs from the catalogue, so that it stacks with bought ones and house
    rules reach it. A figure of None is one that the source doesn't give.
    """
    stated = {field: figure for field, figure in (figures or {}).items() if figure is not None}
    entry = find_entry(book, name, ids, base)
    if entry and entry.field_values.get("coin") and not _could_be_coin(book, entry, stated):
        entry = None
    listed = entry.field_values if entry else {}
    data: Data = {"item": entry.name} if entry else {}
    if entry is None or entry is not _named(book, name):
        data["name"] = name
    # A source knows nothing of the table's house rules, so the game's own figure is no change.
    unchanged = built_in_game(book).catalogue.get(entry.name) if entry else None
    usual = [listed, unchanged.field_values] if unchanged and unchanged is not entry else [listed]
    for field, figure in stated.items():
        if all(_differs(book, values, field, figure) for values in usual):
            data[field] = to_toml_value(figure) if isinstance(figure, Fraction) else figure

    required = book.catalogue.required_fields
    needs = [entry.spec.needs] if entry else [[field] for field in required]
    if any(choices and not {*stated, *listed} & {*choices} for choices in needs):
        data["builtin_unweighed"] = True
    if entry and entry.spec.contents and any(stated.get(field) for field in required):
        # The source has weighed it as one lump, or lists its contents itself.
        data |= {"contents": [], **({"pack": False} if listed.get("pack") else {})}
    return data


def find_entry(
    book: Rulebook, name: str, ids: Iterable[str] = (), base: str = ""
) -> CatalogueEntry | None:
    """The entry that one of the source's `ids` names, or else its name, or else its base item."""
    by_id = next(filter(None, (book.catalogue.by_id(each) for each in ids if each)), None)
    by_name = _named(book, name)
    if by_id and by_name and by_name.base == by_id.name:  # an enchanted item has its base's id
        return by_name
    return by_id or by_name or (book.catalogue.get(base) if base else None)


def pieces(book: Rulebook, name: str) -> int:
    """How many a name stands for: 20 for "Arrows (20)"."""
    return split_bundle(name, book.catalogue.get)[1]


def _named(book: Rulebook, name: str) -> CatalogueEntry | None:
    return book.catalogue.get(split_bundle(name, book.catalogue.get)[0])


@lru_cache(maxsize=16)
def built_in_game(book: Rulebook) -> Rulebook:
    """The game that a house rule is for, or the rulebook itself."""
    game, _ = extends.split(book.source)
    return book if game == extends.COMMON else open_rulebook(game, None)


def _could_be_coin(book: Rulebook, coin: CatalogueEntry, stated: Mapping[str, object]) -> bool:
    """A lump of "Gold" at 50 gp is no gold piece."""
    price = stated.get("price")
    is_said = bool(stated.get("coin"))
    return is_said or not price or not _differs(book, coin.field_values, "price", price)


def _differs(book: Rulebook, listed: Mapping[str, object], field: str, figure: object) -> bool:
    stat = book.fields.get(field)
    if stat is None or (stat.spec.required and stat.name not in listed):
        return True
    try:
        figure = stat.input_domain.read(figure)
    except LadenError:
        return True  # kept, so that the reader reports it in its place
    return figure != listed.get(stat.name, stat.default)
