"""Items as people type them: `3 grenades`, `grenade x3`, `magazine[weapon=shotgun]`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from laden.base import limits
from laden.base.errors import LadenError, quote
from laden.base.numbers import exact

_FIELDS = re.compile(r"(.*?) ?\[([^\[\]]*)\]( ?[x\u00d7*] ?\d+)?")
_COUNT = r"(?P<count>-?\d[\d,.]*)"
_THOUSANDS = r"\d{1,6}(?:\.\d{1,3})?[kK]"  # "1.5k"
_COUNTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_COUNT} ?(?:x |[\u00d7*] ?)(?P<name>.+)",
        rf"{_COUNT} (?P<name>.+)",
        rf"(?P<name>.+?)(?: x| ?[\u00d7*]) ?{_COUNT}",
        rf"{_COUNT}x(?P<name>\D.*)",
        rf"{_COUNT}(?P<name>[^\d.,].*)",
        rf"(?P<count>{_THOUSANDS}) (?P<name>.+)",
        rf"(?P<name>[^\w\s]) ?{_COUNT}",
    )
]
_IN_THOUSANDS = re.compile(rf"(?<![\w.,]){_THOUSANDS}\b")
_BUNDLE = re.compile(
    r"(?P<name>.+?) ?\((?:[x\u00d7] ?|\w+ of )?(?P<count>\d+(?:,\d{3})*) ?(?P<unit>[a-z]+)?\)",
    re.IGNORECASE,
)
# After one of these, a number is part of a name, as in "3 lb idol".
MEASURES = (
    "lbs?|pounds?|oz|ounces?|kg|kilos?|g|tons?|bulk|slots?|ft|foot|feet|inch|mm|cm|m|gallons?"
    "|pints?|[csegp]p"
)
_MEASURE = re.compile(rf"({MEASURES})\.?[ -]\w", re.IGNORECASE)


class Phrase(Struct, gc=False):
    name: str
    count: int | None
    fields: dict[str, str]


def read_count(given: object) -> int:
    try:
        count = exact(given)
    except LadenError:
        count = -1
    if not isinstance(count, int) or count < 0:
        raise LadenError(
            f"a count must be a whole number from 0 to {limits.COUNT:,}, not {quote(given)}."
        )
    return count


def in_full(text: str) -> str:
    """Write "1.5k gp" as "1500 gp"."""
    return _IN_THOUSANDS.sub(lambda found: str(exact(found[0][:-1]) * 1000), text)


@lru_cache(maxsize=256)
def _typed_count(text: str) -> int:
    return read_count(in_full(text))


def read_phrase(text: str, is_name: Callable[[str], object]) -> Phrase:
    """Split off the count and fields. A whole name wins over a count: `5.56mm minigun`."""
    text = " ".join(text.split())
    if len(text) > 5 * limits.NAME_LENGTH:
        raise LadenError(f"{quote(text)} is too long to be an item. Shorten it.")
    fields = {}
    if not is_name(text) and (bracket := _FIELDS.fullmatch(text)):
        text = bracket[1] + (bracket[3] or "")
        for field in filter(str.strip, bracket[2].split(",")):
            key, given, value = field.partition("=")
            fields[key.strip()] = value.strip() if given else "true"

    def is_known(name: str) -> object:
        return is_name(name) or split_bundle(name, is_name)[0] != name

    count = None
    if not is_known(text):
        readings, plain = _readings(text)
        if best := next((m for m in readings if is_known(m["name"])), plain):
            text, count = best["name"], _typed_count(best["count"])
    name, pieces = split_bundle(text, is_name)
    if name == text or "own" in fields:  # a thing of one's own keeps its whole name
        return Phrase(text, count, fields)
    return Phrase(name, pieces if count is None else count * pieces, fields)


@lru_cache(maxsize=4096)
def _readings(text: str) -> tuple[list[re.Match[str]], re.Match[str] | None]:
    """Each way to split off a count, and the one to take if none leaves a known name."""
    readings = [match for pattern in _COUNTED if (match := pattern.fullmatch(text))]
    plain = (m for m in readings if m.re in _COUNTED[:3] and not _MEASURE.match(m["name"]))
    return readings, next(plain, None)


def split_bundle(text: str, is_name: Callable[[str], object]) -> tuple[str, int]:
    """Read `Arrows (20)` or `Rations (5 days)` as a name and how many. Else it is one."""
    found = _BUNDLE.fullmatch(text.strip()) if len(text) <= limits.NAME_LENGTH else None
    if found and not is_name(text):
        name, unit = found["name"], found["unit"]
        one = f"{name} (1 {unit})" if unit else name
        if meant := is_name(one):  # a gallon of water is not what "water" means
            return name if is_name(name) == meant else one, read_count(found["count"])
    return text, 1


def split_destination(
    text: str, is_name: Callable[[str], object], usual: str = "carried"
) -> tuple[str, str]:
    """Read `helmet to worn` or `3 torches to backpack`. With no `to`, it goes where is `usual`."""
    thing, found, to = text.rpartition(" to ")
    if not found or "]" in to.partition("[")[0] or is_name(read_phrase(text, is_name).name):
        return text, usual
    return thing, to
