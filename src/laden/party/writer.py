"""A party as the data of a party file, complete, so that it reads back the same."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from msgspec.structs import asdict

from laden.base.documents import Data
from laden.base.numbers import NoLimit, StatValue, digits, show
from laden.base.spans import show_span
from laden.party.item import Item, walk
from laden.party.links import among
from laden.party.time_file import time_data
from laden.rulebook.effects import Effect
from laden.rulebook.extends import bare
from laden.rulebook.kinds import Kind
from laden.rulebook.pieces import bundles
from laden.rulebook.rules import Rulebook

if TYPE_CHECKING:  # these import the reader of entries, which imports this
    from laden.party.character import Character
    from laden.party.holder import Holder, Stash
    from laden.party.party import Party

VERSION = 1
"""Of the party file. A file without one is version 1."""

Labels = dict[int, str]


def party_data(party: Party, *, ids: bool = False) -> Data:
    """House rules are written out in full, so the data needs no other file."""
    book = party.rules.book
    data = {
        "version": VERSION,
        "rules": bare(book.source),  # players export too, and comments are the GM's own
        "options": _table(party.rules.options.items()),
        "time": time_data(party),
        "characters": {
            name: character_data(among(each, party.characters), ids=ids)
            for name, each in party.characters.items()
        },
        "stashes": {n: stash_data(stash, ids=ids) for n, stash in party.stashes.items()},
    }
    return {key: value for key, value in data.items() if value or key == "rules"}


def character_data(character: Character, *, ids: bool = False) -> Data:
    book = character.rules.book
    labels = {} if ids else container_labels(character)
    lists = {
        "traits": list(character.traits),
        **{
            p: entries(book, (i for i in character.items if i.place == p), ids=ids, labels=labels)
            for p in book.places
        },
        "effects": _effects(character.effects),
        "pin": _table(character.pins),
    }
    imported = asdict(character.imported) if ids and character.imported else None
    link: Data = {character.link.how: character.link.to} if character.link else {}
    keys = {**link, "note": character.note, "gm_note": character.gm_note, "imported": imported}
    own = _own_keys(book, "character", keys, stored=ids)
    return _table(character.given) | own | {key: value for key, value in lists.items() if value}


def stash_data(stash: Stash, *, ids: bool = False) -> Data | list[str | Data]:
    """Its entries, in a table if there is more to say of it."""
    items, own = entries(stash.rules.book, stash.items, ids=ids), stash_keys(stash)
    return own | {"items": items} if own else items


def stash_keys(stash: Stash) -> Data:
    own = {"hidden": stash.hidden, "note": stash.note, "gm_note": stash.gm_note}
    return {key: value for key, value in own.items() if value}


def _own_keys(
    book: Rulebook, of: Literal["character", "item"], values: Data, *, stored: bool
) -> Data:
    """A stored party may be read under another rulebook, so it uses spellings that none takes."""
    return {
        f"builtin_{name}" if stored else book.key(name, of): value
        for name, value in values.items()
        if value
    }


def entries(
    book: Rulebook, items: Iterable[Item], *, ids: bool = False, labels: Labels | None = None
) -> list[str | Data]:
    return [_entry(book, item, ids, labels or {}) for item in items]


def container_labels(holder: Holder) -> Labels:
    """A label for each container that something was dropped from, by its id."""
    origins = {item.dropped_from for item in holder.items if item.place == "dropped"}
    found = (each.item.id for each in walk(holder.items if origins else ()))
    bags = (number for number in found if number in origins)
    return {number: f"#{holder.name} {n}" for n, number in enumerate(bags, 1)}


def origin_data(item: Item, labels: Labels) -> Data:
    """The keys by which a dropped thing finds its way back, in a file that has no ids."""
    origin = item.dropped_from if item.place == "dropped" else ""
    keys = {
        "id": labels.get(item.id),
        "dropped_from": labels.get(origin) if isinstance(origin, int) else origin,
    }
    return {key: value for key, value in keys.items() if value}


def kind_data(book: Rulebook, kind: Kind, count: int = 1, *, stored: bool = False) -> Data:
    """The keys of an entry that say what a thing is."""
    data: Data = {"item": kind.listed_as} if kind.listed_as else {}
    if kind.name != kind.listed_as:
        data["name"] = kind.name
    if kind.category:
        data["category"] = kind.category
    if count != 1:
        data["count"] = count
    data |= _table(kind.given)
    usual = kind.defaults(book)
    if kind.effects != usual.effects:
        data["effects"] = _effects(kind.effects)
    if kind.active != usual.active:
        data["active"] = kind.active
    own = {name: getattr(kind, name) for name in ("unweighed", "note", "gm_note", "cover")}
    return data | _own_keys(book, "item", own, stored=stored)


def _entry(book: Rulebook, item: Item, ids: bool, labels: Labels) -> str | Data:
    kind = item.kind
    data = kind_data(book, kind, item.count, stored=ids)
    if ids:
        data |= _own_keys(book, "item", {"source_id": item.source_id}, stored=True)
        data["id"] = item.id
        data |= {"dropped_from": item.dropped_from} if item.dropped_from else {}
    else:
        data |= origin_data(item, labels)
    if item.contents or (kind.entry_name and book.catalogue[kind.entry_name].spec.contents):
        data["contents"] = entries(book, item.contents, ids=ids, labels=labels)
    if data.keys() == {"item"}:
        return kind.name
    counted = f"{item.count} {kind.name}"
    if data.keys() != {"item", "count"} or "[" in counted or book.catalogue.get(counted):
        return data
    return data if bundles(book.catalogue[data["item"]], kind.name, item.count) else counted


def _effects(effects: Iterable[Effect]) -> list[Data]:
    return [
        {"on": e.on, e.how: to_toml_value(e.amount)}
        | ({"name": e.name} if e.name else {})
        | ({"lasts": show_span(e.lasts)} if e.lasts else {})
        for e in effects
    ]


def _table(pairs: Iterable[tuple[str, StatValue]]) -> Data:
    return {name: to_toml_value(value) for name, value in pairs}


def to_toml_value(value: StatValue) -> object:
    """A value as TOML and JSON can hold it. A third stays "1/3"."""
    if isinstance(value, NoLimit):
        return show(value)
    if isinstance(value, Fraction):
        decimal = Decimal(digits(value))
        return decimal if decimal == value else str(value)
    return list(value) if isinstance(value, tuple) else value
