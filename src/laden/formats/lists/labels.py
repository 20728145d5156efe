"""Things as people write them down: "Torches (5)", "2x dagger - 2 lb, worn", "8 gp, 3 sp"."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from math import ceil

from msgspec import Struct

from laden.base.documents import Data
from laden.base.errors import LadenError
from laden.base.numbers import Number
from laden.formats.lists.lines import LINE_LENGTH
from laden.formats.lists.titles import FIELDS, Column, column
from laden.formats.lists.words import BAGS, GONE, is_category, place_of, words_of
from laden.party.entries import read_fields
from laden.party.phrases import read_phrase
from laden.rulebook.catalogue import CatalogueEntry
from laden.rulebook.rules import Rulebook

FEET = ("ft", "ft.", "feet", "foot", "'")

_N = r"(\d{1,3}(?:,\d{3})+|\d{1,9})"
_MEASURES = "f(ee|oo)?t|lbs?|pounds?|kg|oz|[cm]?m|inch|gallons?|gauge|hand(ed)?|person|[gsce]p|gold"
_NUMERALS = {
    word: number
    for number, words in enumerate(
        ["a an one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
    for word in words.split()
}
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_TAIL = re.compile(
    r" [-\u2013\u2014=|@]+ |[:,;] |(?<=\D) (?=worth \d|[\d./]+ ?(?:lbs?|kg)\b\.?(?: each)?$)"
)
_SYMBOLS = re.compile(r"^[^\w+$]+(?=\w)")
_CROSSED = re.compile(rf"(?i)^{_N} ?(?:x |[×*] ?)(?=\D|\d+\D)|(?: x| ?[×*]) ?{_N}$|^x{_N} ")
_LEADING = re.compile(rf"(?i){_N} (?!(?:{_MEASURES})\b)(?=[^\W\d])")
_COUNT = re.compile(
    rf"(?:[x×]|qty:?)? ?{_N} ?"
    r"(?:[x×]|pcs|pieces?|left|remaining|total|days?|flasks?|vials?|sheets?|sticks?)?"
)
_FIGURE = re.compile(
    r"(?:([a-z]+):? )?~?((?:\$ ?)?[\d.,/½¼ ]*\d|[½¼l]) ?([a-z]*)\.?(?: (each|ea|total)\.?)?"
)
_LENGTH = re.compile(rf"(?i){_N}[ -]?(?:ft\.?|feet|foot|')(?: of)?(?: |$)")
_PACKAGING = re.compile(
    r"(?i)^(?:an? )?(?:day'?s?'?|(?:bag|box|set|pair|flask|vial|pint|bottle|piece|coil)s? of)"
    r"(?: worth)?(?: of)? "
)
CONTENTS = re.compile(
    r"(?i)^(?:(?:items |stored )?in(?:side)?|contents of) (?:the |my )?| contents$"
)
_SOLD_BY = re.compile(rf"^{_N} feet of |\((?:bag of {_N}|{_N} feet)\)$")
_MAY_BE_SEVERAL = re.compile(r"[,;|:&]| (and|with|containing|of \d|\+ )|p \d", re.IGNORECASE)
# Also between coins, as in "8 gp 3 sp" and "GP: 8 SP: 3".
_COMMAS = re.compile(r"(?i)[,;|] (?![^()]{0,200}\))(?:and )?|(?<=[cgsep]p) (?=\d)|(?<=\d) (?=\w+:)")
_AND = re.compile(r" (?:and|&|\+) (?![^()]{0,200}\))")
_HOLDING = re.compile(r"(.{1,60}?)(?:(?:: | with | containing:? | of (?=\d))(.+)| \((.*,.*)\))")


class Label(Struct):
    """What the text of a thing says."""

    name: str
    entry: CatalogueEntry | None = None
    count: int | None = None
    crossed: bool = False  # the count is written as "x3", or beside a known name
    feet: int | None = None
    place: str = ""
    gone: bool = False  # it is marked as sold or used
    figures: list[tuple[Column, str]] = []
    fields: Data = {}


@lru_cache(maxsize=256)
def read_label(book: Rulebook, text: str) -> Label:
    if len(text) > LINE_LENGTH:
        return Label(text)
    if entry := book.catalogue.get(text):
        return Label(entry.name, entry)
    with suppress(LadenError):
        phrase = read_phrase(text, book.catalogue.get) if "[" in text else None
        if phrase and (entry := book.catalogue.get(phrase.name)):
            return Label(entry.name, entry, phrase.count, fields=read_fields(book, phrase.fields))

    label = Label(text)
    core, *asides = _TAIL.split(_BRACKETS.sub("", text).removesuffix("."))
    asides += [part for inner in _BRACKETS.findall(text) for part in re.split("[,;] ", inner)]
    if core.endswith("s"):  # "Arrows (17/20)" is a count, but "Wand (5/7)" has charges
        asides = [re.sub(r"^(\d+) ?/ ?\d+$", r"\1", part) for part in asides]
    asides = [part.strip() for part in asides if not _understand(book, part.strip(), label)]
    core = _without_count(book, _SYMBOLS.sub("", core.strip()), label)
    # An aside may be part of the name, as in "Lantern, hooded", or only describe the thing.
    spellings = [f"{core} ({part})" for part in asides] + [f"{part} {core}" for part in asides]
    if entry := next(filter(None, (_find(book, each) for each in spellings[:12])), None):
        label.name, label.entry = entry.name, entry
        return label
    entry = _find(book, core)
    asides = [part for part in asides if not (entry and book.catalogue.get(part) is entry)]
    kept = [part for part in asides if len(part) < 30 and not (entry and _LENGTH.match(part))]
    label.entry = None if is_coin(entry) and asides else entry  # "Silver (mirror)" is no coin
    if label.entry and not kept:
        label.name = label.entry.name
    elif core and (label != Label(text) or len(text) > 60):
        label.name = f"{core} ({', '.join(kept)})" if kept else core
    return label


def _find(book: Rulebook, name: str) -> CatalogueEntry | None:
    if entry := book.catalogue.get(name):
        return entry
    bare = _PACKAGING.sub("", CONTENTS.sub("", name))
    entry = book.catalogue.get(bare) if bare != name else None
    return None if is_coin(entry) else entry  # not "a bag of gold"


def _understand(book: Rulebook, aside: str, label: Label) -> bool:
    """Take in an aside that is a count, a figure or a place."""
    text = aside.lower()
    if found := _COUNT.fullmatch(text):
        label.count, label.crossed = _whole(found[1]), "x" in text or "×" in text
    elif found := _LENGTH.fullmatch(text):
        label.feet = _whole(found[1])
        return False  # it stays in the name of a thing that is not sold by length
    elif (found := _FIGURE.fullmatch(text)) and (figure := _figure(book, *found.groups(""))):
        label.figures.append(figure)
    elif place_of(text) in ("worn", "held", "dropped") or text.startswith("in "):
        label.place = re.sub(r"^in (the |my )?", "", text) if not place_of(text) else text
    elif text in GONE:
        label.gone = True
    else:
        return False
    return True


def _figure(
    book: Rulebook, before: str, number: str, after: str, basis: str
) -> tuple[Column, str] | None:
    """The column that "2 lb", "Bulk L" or "worth 30 gp each" would stand under, and its cell."""
    named = (f.name for f in book.fields.things() if "L" in f.input_domain.names)
    title = after or before or ("$" if "$" in number else next(named, "") if number == "l" else "")
    found = column(f"{title} {basis}".strip(), book)
    if found.field not in FIELDS or (before and column(before, book).field != found.field):
        return None
    return found, number


def _without_count(book: Rulebook, core: str, label: Label) -> str:
    if book.catalogue.get(core):
        return core
    if found := _CROSSED.search(core):
        label.count, label.crossed = _whole(found[found.lastindex or 0]), True
        return (core[: found.start()] + core[found.end() :]).strip() or core
    if (found := _LENGTH.search(core)) and _find(book, rest := _LENGTH.sub("", core).strip()):
        label.feet = _whole(found[1])
        return rest
    if label.count is not None:
        return core
    first, _, rest = core.partition(" ")
    if first.lower() in _NUMERALS and _find(book, rest):
        label.count = _NUMERALS[first.lower()]
        return rest
    # A number beside a known name is a count. Before another, it is unless it is a measure.
    for found in (re.fullmatch(rf"{_N} ?(.+)", core), re.fullmatch(rf"(?=.* {_N}$)(.+) .*", core)):
        if found and (_find(book, found[2]) or _LEADING.match(core)):
            label.count, label.crossed = _whole(found[1]), _find(book, found[2]) is not None
            return found[2]
    return core


def _whole(digits: str) -> int:
    return int(digits.replace(",", ""))


def split_things(book: Rulebook, text: str, depth: int = 0) -> list[tuple[str, int]]:
    """Each thing on a line, and how deep it is in "Weapons: ..." or "a pouch with ..."."""
    if (
        depth > 2
        or len(text) > LINE_LENGTH
        or not _MAY_BE_SEVERAL.search(text)
        or book.catalogue.get(text)
    ):
        return [(text, depth)]
    parts = _series(book, text)
    known = {read_label(book, part).entry for part in parts}
    if len(known) > 1 and all(map(is_coin, known)):
        return [(part, depth) for part in parts]
    if found := _HOLDING.fullmatch(text):
        head, listed = found[1], _series(book, found[2] or found[3])
        entry, is_known = (
            read_label(book, head).entry,
            any(read_label(book, p).entry for p in listed),
        )
        inside = [each for part in listed for each in split_things(book, part, depth + 1)]
        if is_coin(entry) and is_known:  # as in "Gold: 8 gp"
            return [(part, depth) for part in listed]
        is_label = not entry and (is_category(head) or place_of(head))
        is_bag = holds_things(head, entry) and len(_series(book, head)) == 1
        if (is_known and (is_bag or is_label)) or (is_label and not listed[0][0].isdigit()):
            return [(head, depth), *inside]
    is_series = len(known - {None}) >= max(2 if "," in text else 1, len(parts) / 3)
    if len(parts) == 1 or not is_series:
        return [(text, depth)]
    return [each for part in parts for each in split_things(book, part, depth)]


def _series(book: Rulebook, text: str) -> list[str]:
    """The "and" in "flint and steel" joins nothing that the catalogue has, so it is one thing."""
    parts = []
    for part in filter(None, (each.strip() for each in _COMMAS.split(text))):
        halves = _AND.split(part, maxsplit=1)
        is_two = not book.catalogue.get(part) and any(read_label(book, h).entry for h in halves)
        parts += halves if is_two else [part]
    return parts or [text]


def is_coin(entry: CatalogueEntry | None) -> bool:
    return entry is not None and bool(entry.field_values.get("coin"))


def holds_things(name: str, entry: CatalogueEntry | None) -> bool:
    if entry is None:
        return bool(words_of(name) & BAGS)
    room = ("holds", "holds_count", "capacity", "storage")
    return any(
        [entry.spec.contents, words_of(entry.name) & BAGS, *map(entry.field_values.get, room)]
    )


def lots(entry: CatalogueEntry, count: Number, *, feet: bool) -> int | None:
    """How many bags or coils a count of pieces or feet makes, if the thing is sold by those."""
    for found in filter(None, map(_SOLD_BY.search, entry.spec.aliases)):
        size = _whole(found[found.lastindex or 0])
        if size and ("feet" in found[0] if feet else size >= 20 and 2 * count >= size):
            return ceil(count / size)
    return None
