"""One thing as people write it down: "Torches (5)", "2x dagger - 2 lb, worn"."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from laden.base.documents import Data
from laden.base.errors import LadenError
from laden.base.numbers import Number
from laden.formats.lists.asides import split_asides
from laden.formats.lists.lines import LINE_LENGTH
from laden.formats.lists.lots import lots_before, lots_beside, times
from laden.formats.lists.titles import FIELDS, Column, column
from laden.formats.lists.vessels import split_fullness
from laden.formats.lists.words import BAGS, COUNT, GONE, NUMERALS, place_of, whole, words_of
from laden.party.entries import read_fields
from laden.party.entry_keys import phrase_table
from laden.party.phrases import MEASURES, in_full, read_phrase, split_bundle
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.rules import Rulebook

_LONG_ASIDE = 30  # letters, from which it is a description and no part of the name
_LONG_NAME = 60
_ASIDES_TRIED = 12  # as part of a name
_ROOM_FIELDS = ("holds", "holds_count", "capacity", "storage")

# Asides
_HOW_MANY = re.compile(  # "x5", "qty: 5", "5 days"
    rf"(?:[x×]|qty:?|(?:quiver|case|bundle) of)? ?{COUNT} ?"
    r"(?:[x×]|pcs|pieces?|left|remaining|total|days?|flasks?|vials?|sheets?|sticks?|bags?)?"
)
_LENGTH = re.compile(rf"(?i){COUNT}[ -]?(?:ft\.?|feet|foot|')(?: of)?(?: |$)")  # "50 ft of "
_FIGURE = re.compile(  # "4 lb each", "worth $30", "bulk: l"
    r"(?:(?P<title>[a-z]+):? )?~?(?P<number>(?:\$ ?)?[\d.,/½¼ ]*\d|[½¼l]) ?(?P<unit>[a-z]*)\.?"
    r"(?: (?P<basis>each|ea|total)\.?)?"
)
_INSIDE = re.compile(r"^in (?:the |my )?")  # "in my pouch"

# Words around a name
_PACKAGING = re.compile(  # "a flask of ", "days' worth of "
    r"(?i)^(?:an? )?(?:day'?s?'?|(?:flask|vial|pint|bottle|piece|coil)s? of)"
    r"(?: worth)?(?: of)? "
)
CONTENTS = re.compile(  # "In the backpack", "Backpack contents"
    r"(?i)^(?:(?:items |stored )?in(?:side)?|contents of) (?:the |my )?| contents$"
)
_TIMES = [
    re.compile(rf"(?i){COUNT} ?(?:x |[×*] ?)(?=\D|\d+\D)(?P<name>.+)"),  # "3x idol"
    re.compile(rf"(?i)x{COUNT} (?P<name>.+)"),  # "x3 idol"
    re.compile(rf"(?i)(?P<name>.+?)(?: x| ?[×*]) ?{COUNT}"),  # "idol x3"
]
_NUMERAL = re.compile(rf"(?i)({'|'.join(NUMERALS)}) (.+)")  # "two daggers"
_SHORTHAND = [  # for money
    (re.compile(r"(?i)\b([csegp])\.p\b\.?"), r"\1p"),  # "g.p."
    (re.compile(r"(?i)^([$€£₽]) ?(\d[\d,.]*k?)(?: (?:in )?cash)?$"), r"\2 \1"),  # "$250"
    (re.compile(r"(?<=\d) (?=\d{3}\b)"), ","),  # "1 200"
]
_BESIDE_A_KNOWN_NAME = [
    re.compile(rf"{COUNT} ?(?P<name>.+)"),  # "3 torches", "30gp"
    re.compile(rf"(?P<name>.+) {COUNT}"),  # "torches 3"
]
_COUNT_FIRST = re.compile(  # "3 idols", but not "10 foot ladle"
    rf"(?i){COUNT} (?!(?:{MEASURES}|yards?|gauge|hand(?:ed)?|person)\b)(?P<name>[^\W\d].*)"
)


class Label(Struct):
    """What the text of a thing says."""

    name: str
    entry: CatalogueEntry | None = None
    called: str = ""  # the name as it is written, without its count and asides
    count: int | None = None
    multiplies: bool = False  # the count is written as "x3", or beside a known name
    in_lots: bool = False  # it was written as "2 quivers", so the count is worked out already
    feet: int | None = None
    fullness: Number | None = None  # from 0 to 1
    place: str = ""
    gone: bool = False  # it is marked as sold or used
    figures: list[tuple[Column, str]] = []
    fields: Data = {}


@lru_cache(maxsize=256)
def read_label(book: Rulebook, text: str) -> Label:
    if len(text) > LINE_LENGTH:
        return Label(text)
    if entry := book.catalogue.get(text):
        return Label(entry.name, entry, text)
    if "[" in text and (typed := _as_in_a_party_file(book, text)):
        return typed
    if (longhand := _longhand(text)) != text and _is_money(read_label(book, longhand)):
        return read_label(book, longhand)
    name, count = split_bundle(text, book.catalogue.get)
    if name.endswith(")") and (entry := book.catalogue.get(name)):  # "Water (2 gallons)"
        return Label(entry.name, entry, name, count)
    label = Label(text)
    core, asides = split_asides(book, text)
    remarks = [aside for aside in asides if not _take_aside(book, core, aside, label)]
    core = label.called or _take_count(book, core, label)
    core, remarks, label.fullness = split_fullness(book, core, remarks)
    _name(book, core, remarks, label)
    label.called = core
    return label


def _longhand(text: str) -> str:
    for pattern, plain in _SHORTHAND:
        text = pattern.sub(plain, text)
    return in_full(text)


def _is_money(label: Label) -> bool:
    """So that "24k gold ring" is one ring."""
    return is_coin(label.entry) or any(each.field == "price" for each, _ in label.figures)


def _as_in_a_party_file(book: Rulebook, text: str) -> Label | None:
    """Read "2 magazines[weapon=shotgun]"."""
    with suppress(LadenError):
        phrase = read_phrase(text, book.catalogue.get)
        fields = phrase_table(book, replace(phrase, count=None))
        if entry := book.catalogue.get(fields.pop("item", "")):
            given = read_fields(book, fields)
            return Label(entry.name, entry, phrase.name, phrase.count, fields=given)
    return None


def _take_aside(book: Rulebook, core: str, aside: str, label: Label) -> bool:
    """Take in a count, a length, a figure or a place. Returns whether the name can do without."""
    text = aside.lower()
    if made := lots_beside(book, core, text):
        label.called, label.count = made
        label.in_lots = True
    elif found := _HOW_MANY.fullmatch(text):
        label.count, label.multiplies = whole(found["n"]), "x" in text or "×" in text
    elif found := _LENGTH.fullmatch(text):
        label.feet = whole(found["n"])
        return False  # it stays in the name of a thing that is not sold by length
    elif (found := _FIGURE.fullmatch(text)) and (under := _column_of(book, **found.groupdict(""))):
        label.figures.append((under, found["number"]))
    elif named := _field_with_name(book, text):  # "bulky"
        label.figures.append((Column(named, "field", named, basis="each"), text))
    elif place_of(text) in ("worn", "held", "dropped") or _INSIDE.match(text):
        label.place = text if place_of(text) else _INSIDE.sub("", text)
    elif text in GONE:
        label.gone = True
    else:
        return False
    return True


def _column_of(book: Rulebook, title: str, number: str, unit: str, basis: str) -> Column | None:
    """The column that a figure such as "2 lb" would stand under."""
    if not (title or unit) and "$" in number:
        unit = "$"
    elif not (title or unit) and number.isalpha():  # a field may have names for its numbers
        unit = _field_with_name(book, number)
    found = column(f"{unit or title} {basis}".strip(), book)
    title_agrees = not title or column(title, book).field == found.field  # not "lifts 50 lb"
    return found if title_agrees and (found.field in FIELDS or _is_shown(book, found)) else None


def _field_with_name(book: Rulebook, word: str) -> str:
    """The field that has this name for one of its numbers."""
    domains = ((field.name, field.input_domain) for field in book.fields.things())
    return next((name for name, domain in domains if domain.names and domain.has_name(word)), "")


def _is_shown(book: Rulebook, found: Column) -> bool:
    """Whether it is a number of the game's own that people see, as in "3 uses"."""
    field = book.item.get(found.field)
    return bool(field and not field.spec.hidden and field.input_domain.type.sort == "number")


def _take_lots(book: Rulebook, core: str, label: Label) -> str:
    """Take "2 quivers of" off a known name, and return the rest."""
    if not (made := lots_before(book, core)):
        return core
    name, count = made
    if label.count is not None:
        count = label.count * count if label.multiplies else int(times(label.count, count))
    label.count, label.multiplies, label.in_lots = count, False, True
    return name


def _take_count(book: Rulebook, core: str, label: Label) -> str:
    """Take a count or a length off a name, and return the rest."""
    if book.catalogue.get(core):  # "10-foot pole"
        return core
    for pattern in _TIMES:
        if found := pattern.fullmatch(core):
            label.count, label.multiplies = whole(found["n"]), True
            return _take_lots(book, found["name"].strip(), label)
    if (rest := _take_lots(book, core, label)) != core:
        return rest
    if (found := _LENGTH.search(core)) and _find(book, rest := _LENGTH.sub("", core).strip()):
        label.feet = whole(found["n"])
        return rest
    if label.count is not None:  # an aside gave it
        return core
    if (found := _NUMERAL.fullmatch(core)) and _find(book, found[2]):
        label.count = NUMERALS.get(found[1].lower())
        return found[2]
    for pattern in _BESIDE_A_KNOWN_NAME:
        name = found["name"] if (found := pattern.fullmatch(core)) else ""
        if found and (_find(book, name) or is_coin(book.catalogue.standing_for(name))):
            label.count, label.multiplies = whole(found["n"]), True
            return name
    if found := _COUNT_FIRST.fullmatch(core):
        label.count = whole(found["n"])
        return found["name"]
    return core


def _name(book: Rulebook, core: str, remarks: list[str], label: Label) -> None:
    """A remark may be part of the catalogue's name, as in "Lantern, hooded", or the owner's own."""
    for remark in remarks[:_ASIDES_TRIED]:
        if entry := _find(book, f"{core} ({remark})"):
            core, remarks = entry.name, [each for each in remarks if each != remark]
    entry = _find(book, core)
    if entry:  # "Gold (gp)" says it twice
        remarks = [each for each in remarks if book.catalogue.get(each) is not entry]
        remarks = [each for each in remarks if not _take_field(book, entry, each, label)]
    label.entry = None if is_coin(entry) and remarks else entry  # "Silver (mirror)" is no coin
    kept = [r for r in remarks if len(r) < _LONG_ASIDE and not (entry and _LENGTH.match(r))]
    says_more_than_a_name = label != Label(label.name)
    if not entry:
        label.entry = _of_a_sort(book, core, remarks)
    if entry and label.entry and not kept:
        label.name = entry.name
    elif core and (says_more_than_a_name or len(label.name) > _LONG_NAME):
        label.name = f"{core} ({', '.join(kept)})" if kept else core


def _take_field(book: Rulebook, entry: CatalogueEntry, remark: str, label: Label) -> bool:
    """Take in "lit" or "cheap", or the "pistol" that a magazine needs."""
    needed = [{name: remark} for name in entry.spec.needs[:1] if book.catalogue.get(remark)]
    for written in (*needed, {remark: "true"}):
        with suppress(LadenError):
            given = read_fields(book, written)
            specs = [book.item[name].spec for name in given]
            # A dagger that is "light" doesn't become light armor.
            if not any(spec.hidden or "none" in spec.choices for spec in specs):
                label.fields |= given
                return True
    return False


def _of_a_sort(book: Rulebook, core: str, remarks: list[str]) -> CatalogueEntry | None:
    """The entry for "Scroll of sleep", or for "Halberd (heavy, d10)"."""
    standing_for = book.catalogue.standing_for
    return standing_for(f"{core} ({', '.join(remarks)})") or standing_for(core)


def _find(book: Rulebook, name: str) -> CatalogueEntry | None:
    if entry := book.catalogue.get(name):
        return entry
    bare = _PACKAGING.sub("", CONTENTS.sub("", name))
    entry = book.catalogue.get(bare) if bare != name else None
    return None if is_coin(entry) else entry  # not "a piece of gold"


def is_coin(entry: CatalogueEntry | None) -> bool:
    return entry is not None and bool(entry.field_values.get("coin"))


def holds_things(name: str, entry: CatalogueEntry | None) -> bool:
    if entry and (entry.spec.contents or any(map(entry.field_values.get, _ROOM_FIELDS))):
        return True
    return bool(words_of(entry.name if entry else name) & BAGS)
