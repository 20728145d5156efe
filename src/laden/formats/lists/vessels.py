"""Things that a list calls empty or full: "Waterskin (empty)", "a full barrel"."""

from __future__ import annotations

import re
from contextlib import suppress
from fractions import Fraction
from typing import Any

from laden.base.documents import Data
from laden.base.errors import LadenError
from laden.base.names import inflections, normalise
from laden.base.numbers import Number, exact
from laden.formats.lists.usual import usual
from laden.formats.lists.words import words_of
from laden.formula.terms import Term
from laden.party.entries import read_item
from laden.party.roles import usual_value
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.time.model import Need

_FLASKS = {"flask", "vial"}
_FULLNESS = r"(?P<remark>(?P<half>half[ -])?(?P<state>empty|full))"
_REMARK = re.compile(rf"(?i){_FULLNESS}(?: of water)?")
_BEFORE = re.compile(rf"(?i)(?:an? )?{_FULLNESS} (?P<name>.+)")
_AMOUNT = re.compile(r"(?i)(\d{1,6}(?:\.\d{1,3})?) ([a-z]+)(?: left)?")  # "2 pints"


def fullness_of(remark: str) -> Number | None:
    """From 0 for "empty" to 1 for "full"."""
    if not (found := _REMARK.fullmatch(remark)):
        return None
    return Fraction(1, 2) if found["half"] else int(found["state"].lower() == "full")


def split_fullness(
    book: Rulebook, core: str, remarks: list[str]
) -> tuple[str, list[str], Number | None]:
    """The name and the remarks that are left, and how full they said that the thing is."""
    if (found := _BEFORE.fullmatch(core)) and not book.catalogue.get(core):
        name, remark = found["name"], found["remark"].lower()
        if _is_vessel(book, name) or (remark == "empty" and book.catalogue.get(name)):
            core, remarks = name, [*remarks, remark]  # but not "full plate"
    for remark in remarks:
        fullness = _part_left(book, core, remark) or fullness_of(remark)
        if fullness == 0 and book.catalogue.get(core):  # an empty oil flask is oil no more
            core = min(words_of(core) & _FLASKS, default=core)
        if fullness is not None:
            # A vessel's own figures tell it, and go on doing so when it is refilled.
            is_told = _is_vessel(book, core)
            return core, [each for each in remarks if not (is_told and each == remark)], fullness
    return core, remarks, None


def _is_vessel(book: Rulebook, name: str) -> bool:
    return bool(book.catalogue.get(name) and _need_met_by(book, {"item": name}))


def _part_left(book: Rulebook, name: str, remark: str) -> Number | None:
    """Of "Waterskin (2 pints)". Beside what is sold empty, that would be what it can hold."""
    found = _AMOUNT.fullmatch(remark) if book.catalogue.get(name) else None
    need = _need_met_by(book, {"item": name}) if found else None
    if not (found and need and need.field and normalise(need.spec.unit) in inflections(found[2])):
        return None
    left, new = exact(found[1]), _value(book, {"item": name}, need.field.term)
    return Fraction(left, new) if left < new else None


def filled(book: Rulebook, entry: Data, fullness: Number | None) -> Data:
    """A party file's entry, with that share of what the thing holds when it is full."""
    if fullness is None:
        return entry
    need = _need_met_by(book, entry)
    if not (need and need.field):
        listed = book.catalogue.get(entry.get("item", ""))
        has_uses = listed and "uses" in book.fields and usual(book, listed, "uses")
        return {"uses": 0} | entry if has_uses and not fullness else entry
    plain = {k: v for k, v in entry.items() if k != "weight" or "item" not in entry}
    level = fullness * _room(book, plain, need)
    if level == _value(book, plain, need.field.term):
        return entry
    now = plain | {need.field.name: level}
    if "weight" in entry and "load" in book.item:  # the list has weighed it as it is now
        load = book.item["load"].term
        gone = _value(book, plain, load) - _value(book, now, load)
        weight = book.item["weight"].input_domain.number(entry["weight"])
        now["weight"] = weight + gone if weight + gone >= 0 else weight
    return now


def _need_met_by(book: Rulebook, entry: Data) -> Need | None:
    """The need, such as water, with which it can be filled."""
    return next((need for need in book.time.needs.values() if _room(book, entry, need)), None)


def _room(book: Rulebook, entry: Data, need: Need) -> Number:
    if need.field and need.spec.full and need.supply.per_item:
        with suppress(LadenError):  # the entry's mistakes are reported when it is read
            return exact(_value(book, entry | {need.field.name: 0}, need.supply.per_item["full"]))
    return 0


def _value(book: Rulebook, entry: Data, term: Term) -> Any:
    return usual_value(Rules(book), term, read_item(book, entry).kind)
