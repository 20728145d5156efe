"""Parting a thing's name from what is said of it: "Idol (4 lb)", "Idol - worn"."""

from __future__ import annotations

import re

from laden.base.names import normalise, singulars
from laden.formats.lists.usual import usual
from laden.rulebook.rules import Rulebook

_FEWEST_SHOTS = 5  # "Hand crossbow (2)" is two of them
_SHORTEST_RANGE = 20  # feet
_LOADED_WITH = {"fires": "ammo", "reload": "ammo", "max_charges": "charges"}  # by field

_SYMBOLS = re.compile(r"^[^\w+$]+(?=\w)| ?[●○■□]+$")  # "→ Idol", "Torch ●○○"
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")  # "Idol (4 lb)"
_BREAK = re.compile(
    r" [-\u2013\u2014=|@]+ "  # "Idol - 4 lb"
    r"|[:,;] "  # "Idol, 4 lb"
    r"|(?<=\D) (?=worth \d|[\d./]+ ?(?:lbs?|kg)\b\.?(?: each)?$)"  # "Idol 4 lb"
)
_SO_MANY_AT = re.compile(r"(\d+) ?[x×@] ?(\d+ ?[a-z]+)")  # "2 x 50gp"
_LEFT = re.compile(r"(\d{1,9})(?: ?/ ?(\d{1,9}))?")  # "17", "17/20"


def split_asides(book: Rulebook, text: str) -> tuple[str, list[str]]:
    core, *asides = _BREAK.split(_BRACKETS.sub("", text).removesuffix("."))
    core = _SYMBOLS.sub("", core.strip())
    inside = [part for inner in _BRACKETS.findall(text) for part in re.split("[,;] ", inner)]
    # After "Crossbow, bolts", the name before the comma doesn't say what a number counts.
    asides += inside if asides else [_what_is_left(book, core, part.strip()) for part in inside]
    return core, [part for aside in asides for part in _plainly(book, core, aside.strip())]


def _what_is_left(book: Rulebook, name: str, aside: str) -> str:
    """Give a bare number its unit, where it doesn't count the things themselves."""
    found = _LEFT.fullmatch(aside)
    if not (found and (entry := book.catalogue.get(name))):
        return aside
    if found[2] and int(found[1]) <= int(found[2]) == usual(book, entry, "uses"):  # "Torch (2/3)"
        return f"{found[1]} uses"
    if found[2] or int(found[1]) < _FEWEST_SHOTS or normalise(entry.name) in singulars(name):
        return aside
    units = (unit for field, unit in _LOADED_WITH.items() if entry.field_values.get(field))
    return next((f"{aside} {unit}" for unit in units), aside)  # "Shortbow (20)"


def _plainly(book: Rulebook, name: str, aside: str) -> list[str]:
    if found := _SO_MANY_AT.fullmatch(aside):
        return [found[1], f"{found[2]} each"]
    # "Arrows (17/20)" is a count, but "Wand (5/7)" has charges.
    left = name.endswith("s") and _LEFT.fullmatch(aside)
    return [left[1] if left and not _is_range(book, name, left) else aside]


def _is_range(book: Rulebook, name: str, found: re.Match[str]) -> bool:
    """True of "Handaxes (20/60)", but not of "Arrows (20/60)"."""
    near, far, entry = int(found[1]), int(found[2] or 0), book.catalogue.get(name)
    is_weapon = entry and not entry.spec.per_lot and any("weapon" in of for of in entry.lineage)
    return bool(is_weapon and near >= _SHORTEST_RANGE and far >= 3 * near)
