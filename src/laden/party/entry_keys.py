"""An entry of a list of gear, however it is written, as a table with its keys spelled one way."""

from __future__ import annotations

from functools import lru_cache

from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.base.names import name_index, normalise
from laden.formula.terms import BOOLEAN
from laden.party.phrases import Phrase, read_phrase
from laden.rulebook.inputs import Domain
from laden.rulebook.pieces import bundles
from laden.rulebook.rules import Rulebook

KEYS = ("item", "name", "count", "category", "contents", "effects", "active")
_ALL_KEYS = {*KEYS, "id", "dropped_from", "own"}
# A rulebook's own field of such a name comes first. See `Rulebook.key`.
_LATER_KEYS = name_index("key", ["note", "gm_note", "cover", "source_id", "unweighed"])
TRUTH = Domain(BOOLEAN)


def entry_table(book: Rulebook, entry: object) -> Data:
    """A table that the caller may change, from a phrase or from a table."""
    return dict(_text_table(book, entry)) if isinstance(entry, str) else _respelled(book, entry)


@lru_cache(maxsize=4096)
def _text_table(book: Rulebook, text: str) -> Data:
    return phrase_table(book, read_phrase(text, book.catalogue.get))


def phrase_table(book: Rulebook, phrase: Phrase) -> Data:
    data, count = _respelled(book, phrase.fields), phrase.count
    if TRUTH.read(data.pop("own", False)):
        data["name"] = phrase.name
    else:
        data["item"] = phrase.name
        _take_variants(book, data)
        if count and (entry := book.catalogue.get(phrase.name)):
            count = bundles(entry, phrase.name, count) or count
    return data if count is None else {**data, "count": count}


def _take_variants(book: Rulebook, data: Data) -> None:
    """Make `longsword[cold iron]` that variant. A word that is a field is left to `make_kind`."""
    for word in [key for key, value in data.items() if value == "true"]:
        if word not in book.item and (varied := book.catalogue.get(f"{word} {data['item']}")):
            data["item"] = varied.name
            del data[word]


def _respelled(book: Rulebook, entry: object) -> Data:
    """A copy of an entry, with its keys spelled as the rules spell them."""
    if not isinstance(entry, dict):
        raise LadenError(f'expected an item, such as "3 torches", but this is {quote(entry)}.')
    data = {}
    for name, value in entry.items():
        if name not in _ALL_KEYS and name not in book.item:
            field, plain = book.item_stats.get(str(name)), normalise(str(name))
            later = _LATER_KEYS.get(str(name).removeprefix("builtin_"))
            if plain in KEYS:
                name = plain
            elif field:
                name = field.name
            else:
                name = f"builtin_{later}" if later else str(name)
        if name in data:
            raise LadenError(f"{name} is given twice. Keep one.", code="duplicate", thing=name)
        data[name] = value
    return data
