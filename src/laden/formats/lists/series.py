"""Several things on one line: "8 gp, 3 sp", "Weapons: dagger, club", "a pouch with 15 gp"."""

from __future__ import annotations

import re

from laden.base.numbers import Number
from laden.formats.lists.labels import holds_things, is_coin, read_label
from laden.formats.lists.lines import LINE_LENGTH
from laden.formats.lists.words import is_category, is_purse, place_of
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.rules import Rulebook

_DEEPEST = 2  # as in "Gear: a pouch with 15 gp"
_KNOWN_IN_A_SERIES = 1 / 3  # with fewer known things, it is a sentence

_MAY_BE_SEVERAL = re.compile(
    r"(?i)[,;|:&]| (and|with|w/|containing|of |[+/] )|\d ?[a-z]+ \d|\(\d+ "
)
_OUTSIDE_BRACKETS = r"(?![^()]{0,200}\))"
_COMMA = re.compile(
    rf"(?i)[,;|] {_OUTSIDE_BRACKETS}(?:and )?"  # "rope, and oil"
    r"|(?<=[csegp]p) / (?=\d)"  # "8 gp / 3 sp"
    r"|(?<=\d) (?=\w+:)"  # "GP: 8 SP: 3"
)
_AND = re.compile(rf" (?:and|&|\+) {_OUTSIDE_BRACKETS}")  # "rope & oil"
_BEFORE_A_NUMBER = re.compile(r"(?<=[^\W\d]) (?=\d)")  # "8 gp 3 sp"
_HOLDING = re.compile(
    r"(.{1,60}?)(?:"
    r"(?:: | with | w/ | containing:? | of (?=\d))(.+)"  # "Pouch with 15 gp"
    r"| \((.*,.*)\))"  # "Pouch (chalk, 15 gp)"
)
_INVERTED_WITH_ASIDE = re.compile(r"([^(),]+), ([^(),]+) \([^()]*\)")  # "Bolts, crossbow (10)"
_WITH_SOME = re.compile(  # "Sling (20 bullets)", "Sling with 20 bullets"
    r"(.{1,60}?) (?:\(|with |w/ )(\d{1,9}) ([^(),]{1,60})\)?"
)

_HOLDERS_OF = re.compile(r"([^,(]{1,60}?) of [^,]+")  # "2 quivers of arrows"

Things = list[tuple[str, int]]
"""The text of each thing, and how many others on its line it is inside or under."""


def split_things(book: Rulebook, text: str, depth: int = 0) -> Things:
    may_be_several = depth <= _DEEPEST and len(text) <= LINE_LENGTH and _MAY_BE_SEVERAL.search(text)
    if not may_be_several or book.catalogue.get(text):
        return [(text, depth)]
    parts = _parts(book, text)
    if len(parts) == 2 and _is_one_thing(book, text, parts[1]):
        return [(text, depth)]
    labels = [read_label(book, part) for part in parts]
    entries = {label.entry for label in labels}
    are_loose_coins = all(is_coin(label.entry) and not label.in_lots for label in labels)
    if len(entries) > 1 and are_loose_coins and not is_category(text.partition(":")[0]):
        return [(part, depth) for part in parts]
    if held := _in_holders(book, text, depth):
        return held
    if held := _head_and_contents(book, text, depth) or _with_some(book, text, depth):
        return held
    known = len(entries - {None})
    least = 2 if "," in text else 1  # "Dagger, rusty" is one thing
    if len(parts) > 1 and known >= max(least, len(parts) * _KNOWN_IN_A_SERIES):
        return [each for part in parts for each in split_things(book, part, depth)]
    return [(text, depth)]


def _is_one_thing(book: Rulebook, text: str, last: str) -> bool:
    """True of "Oil, flask (2)", and of "Sword, 60 coins" in a game that weighs by them."""
    if inverted := _INVERTED_WITH_ASIDE.fullmatch(text):
        noun, kind = inverted.groups()
        entry = book.catalogue.get(f"{noun}, {kind}")
        return bool(
            book.catalogue.get(f"{kind} {noun}") or (entry and entry is book.catalogue.get(noun))
        )
    figures = read_label(book, text).figures if is_coin(read_label(book, last).entry) else []
    return any(each.field == "weight" and last.startswith(cell) for each, cell in figures)


def _in_holders(book: Rulebook, text: str, depth: int) -> Things | None:
    """A lot whose holder is a thing too. Several holders share it, so it is put in none."""
    found, lot = _HOLDERS_OF.fullmatch(text), read_label(book, text)
    if not (found and lot.in_lots and lot.entry and lot.entry.spec.per_lot):
        return None
    holder = read_label(book, found[1])
    if not holder.entry or holder.entry is lot.entry or not holds_things(found[1], holder.entry):
        return None
    return [(found[1], depth), (text, depth + 1 if (holder.count or 1) == 1 else depth)]


def _head_and_contents(book: Rulebook, text: str, depth: int) -> Things | None:
    if not (found := _HOLDING.fullmatch(text)):
        return None
    head, parts = found[1], _parts(book, found[2] or found[3])
    entry = read_label(book, head).entry
    has_known = any(read_label(book, part).entry for part in parts)
    if is_coin(entry) and has_known:  # "Gold: 8 gp"
        return [(part, depth) for part in parts]
    is_label = not entry and (
        is_category(head) or place_of(head) or head.lower() in book.places
    )  # "Weapons", "Worn"
    is_bag = holds_things(head, entry) and len(_parts(book, head)) == 1
    starts_with_a_name = not parts[0][0].isdigit()  # not "Tools: 8 lb"
    if (is_bag and has_known) or (is_label and (has_known or starts_with_a_name)):
        return [(head, depth), *(e for part in parts for e in split_things(book, part, depth + 1))]
    return None


def _with_some(book: Rulebook, text: str, depth: int) -> Things | None:
    """A known thing with a count of another after it. In "Gem (50 gp)" that is its price."""
    if not (found := _WITH_SOME.fullmatch(text)):
        return None
    head, count, name = found.groups()
    entry = read_label(book, head).entry
    is_bag = holds_things(head, entry)
    if is_purse(head) and _is_money_inside(book, entry, count, name):
        return [(head, depth), (f"{count} {name}", depth + 1)]
    if not (entry or is_bag) or name not in read_label(book, text).name:  # "Oil (2 flasks)"
        return None
    its_own = f"{head} {name}"  # a sling's are "sling bullets"
    some = f"{count} {its_own if book.catalogue.get(its_own) not in (None, entry) else name}"
    if (other := read_label(book, some).entry) and other is not entry and not is_coin(other):
        return [(head, depth), (some, depth + 1 if is_bag else depth)]
    return None


def _is_money_inside(book: Rulebook, purse: CatalogueEntry | None, count: str, name: str) -> bool:
    """True of "Pouch (25 gp)", unless that is just what one costs."""
    if not (coin := book.catalogue.get(name)) or not is_coin(coin):
        return False
    each = coin.field_values.get("price")
    return (
        not purse
        or not isinstance(each, Number)
        or int(count) * each != purse.field_values.get("price")
    )


def _parts(book: Rulebook, text: str) -> list[str]:
    between_commas = filter(None, (each.strip() for each in _COMMA.split(text)))
    return [part for each in between_commas for part in _joined(book, each)] or [text]


def _joined(book: Rulebook, text: str) -> list[str]:
    """The "and" in "flint and steel" joins nothing that the catalogue has, so it is one thing."""
    if book.catalogue.get(text):
        return [text]
    halves = _AND.split(text, maxsplit=1)
    is_two = any(read_label(book, half).entry for half in halves)
    return [each for half in (halves if is_two else [text]) for each in _coins(book, half)]


def _coins(book: Rulebook, text: str) -> list[str]:
    parts = _BEFORE_A_NUMBER.split(text)
    first = read_label(book, parts[0])
    return parts if is_coin(first.entry) and first.count is not None else [text]  # not "Gold 50"
