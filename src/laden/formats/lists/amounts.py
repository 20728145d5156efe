"""Numbers as people type them: with either decimal mark, a unit, or both."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from laden.base.errors import LadenError, quote
from laden.base.names import Names, normalise
from laden.base.numbers import Number, exact
from laden.formats.lists.labels import is_coin
from laden.formats.lists.lines import Cell, NumberWithUnit
from laden.formats.lists.words import vocabulary
from laden.party.phrases import in_full
from laden.rulebook.rules import Rulebook
from laden.rulebook.values import Stat

_UNITS = vocabulary(
    lb="lb, lbs, pound, pounds, #",
    kg="kg, kgs, kilo, kilos, kilogram, kilograms",
    oz="oz, ounce, ounces",
    g="g, gram, grams",
)
_FRACTIONS = str.maketrans(
    {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3", "⅛": " 1/8", "\u2212": "-"}
)
_LONGEST = 80  # letters in a figure
_SEPARATORS = {".", ",", " ", "'", "\u2019"}

_DIGITS = r"\d(?:[\d.,]|[ '\u2019]\d{3}(?!\d))*"  # "1,250.5", "1 250"
_NUMBER = rf"[-+]?(?:(?:\d+ )?\d+/\d+|[.,]?{_DIGITS}(?:e[-+]?\d+)?)"  # also "7 1/2", ".5"
_PART = re.compile(  # "$5", or each half of "2 lb 8 oz"
    rf"(?P<sign>[$€£₽]?) ?(?P<number>{_NUMBER}) ?(?P<unit>[^\d\s.,/+-]*)\.?,? ?(?:(?:each|ea\.?)$)?"
)
_COUNT = re.compile(  # "x3", "3/10", "50 ft", but not "1-2" or "2d6"
    rf"[x×~]? ?(?P<number>{_DIGITS})(?: ?/ ?\d+)?(?P<unit>(?![-\d]|d\d).*)"
)
_ASIDE = re.compile(r"^[~≈]|(?<=.) ?\([^()]*\)$| total$")  # as in "1 (3 unfolded)"
_UNSURE = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # "1,250"
_GROUPED = re.compile(  # "1.250.000", "1 250,5"
    r"[-+]?[1-9]\d{0,2}(?:([., '\u2019])\d{3})(?:\1\d{3})*(?:(?!\1)([.,])\d*)?"
)
_PLAIN = re.compile(r"[-+]?\d*([.,])\d+(?:e[-+]?\d+)?")  # "7,5"


def _mark(number: str) -> str | None:
    """The decimal mark that a number's spelling proves, if it proves one."""
    if _UNSURE.fullmatch(number):
        return None
    if parts := _GROUPED.fullmatch(number):
        return parts[2] or {",": ".", ".": ","}.get(parts[1])
    return parts[1] if (parts := _PLAIN.fullmatch(number)) else None


class Amounts:
    """Reads one table's numbers. Its other `cells` settle whether 1,250 is small or large."""

    def __init__(self, cells: Iterable[Cell], separator: str, book: Rulebook) -> None:
        texts = {cell.lower() for cell in cells if isinstance(cell, str) and len(cell) < _LONGEST}
        self._marks = {_mark(p["number"]) for text in texts for p in _PART.finditer(text)} - {None}
        self._separator, self.book = separator, book
        self._seen: dict[tuple[Cell, str, str, bool], Number] = {}
        self.units: dict[str, str] = {}
        """The unit in which each field was given, of those that have none in the rules."""

    def count(self, cell: Cell) -> tuple[Number, str]:
        """A count, and the words after it, as in "50 ft". Of "3/10" it is what is left."""
        if not isinstance(cell, str):
            number, unit = (
                (cell.number, cell.unit) if isinstance(cell, NumberWithUnit) else (cell, "")
            )
            if number < 0:
                raise LadenError(f"{quote(cell)} is not a count.")
            return exact(number), unit
        if cell.isdecimal() and len(cell) < 10:
            return int(cell), ""
        parts = _COUNT.fullmatch(in_full(cell[:_LONGEST]).lower())
        if not parts:
            raise LadenError(f"{quote(cell)} is not a count.")
        return self._number(parts["number"], whole=True), parts["unit"].strip()

    def figure(self, cell: Cell, field: Stat, unit: str, *, is_total: bool) -> Number:
        """In the field's own unit. `unit` is for a number that has none."""
        key = cell, field.name, unit, is_total
        if key not in self._seen:
            number = self._figure(cell, field, unit)
            if not is_total or number < 0:  # a total may be more than one thing can have
                field.input_domain.read(number)
            self._seen[key] = number
        return self._seen[key]

    def _figure(self, cell: Cell, field: Stat, unit: str) -> Number:
        if isinstance(cell, Decimal):
            return self._convert(exact(cell), field, unit)
        if isinstance(cell, NumberWithUnit):
            return self._convert(exact(cell.number), field, cell.unit.lower().split()[0].strip("."))
        if len(cell) > _LONGEST:
            return field.input_domain.number(cell)
        plain = unicodedata.normalize("NFKC", in_full(cell).translate(_FRACTIONS)).lower()
        text = " ".join(_ASIDE.sub("", plain).split())
        parts = list(_PART.finditer(text))
        if "".join(part[0] for part in parts) != text:
            return field.input_domain.number(text)  # a name for a number, or else an error
        if len(parts) > 1 and not all(part["unit"] for part in parts):
            raise LadenError(f"{quote(cell)} is not a number. Write one such as 3 or 2.5.")
        return sum(
            self._convert(self._number(part["number"]), field, part["unit"] or part["sign"] or unit)
            for part in parts
        )

    def _convert(self, number: Number, field: Stat, unit: str) -> Number:
        if not unit or normalise(unit) in (normalise(field.name), normalise(field.label)):
            return number
        if named := Names("name", field.input_domain.names.items()).get(unit):  # as in "3L"
            return number * named
        usual = self._usual_name(unit)
        if rates := field.input_domain.rates:
            return exact(number * (rates.get(unit) or rates[usual]))
        if (other := self.units.setdefault(field.name, usual)) != usual:
            raise LadenError(
                f"these rules have no rate between {quote(other)} and {quote(usual)}. Use one unit."
            )
        return number

    def _usual_name(self, unit: str) -> str:
        """Such as "lb" for "pounds", or a coin's name in the catalogue for "gold"."""
        if usual := _UNITS.get(normalise(unit)):
            return usual
        coin = self.book.catalogue.get(unit)
        return coin.name if coin and is_coin(coin) else unit

    def _number(self, text: str, *, whole: bool = False) -> Number:
        if "/" in text or text.isdecimal():
            return exact(text)
        mark = self._guess(text, whole) if _UNSURE.fullmatch(text) else _mark(text)
        if mark or _GROUPED.fullmatch(text):
            grouping = _SEPARATORS - {mark}
            text = "".join(c for c in text if c not in grouping).replace(",", ".")
        return exact(text)

    def _guess(self, text: str, whole: bool) -> str:
        """The decimal mark for a number like 1,250 or 1.250."""
        used = text[-4]
        if len(self._marks) == 1:
            return "," if "," in self._marks else "."
        if not self._marks:
            if self._separator == ",":
                return "."
            # What the separator suggests, unless that makes a count small or a weight large.
            usual = "," if self._separator == ";" else "." if whole else used
            is_large = used != usual
            if is_large == whole:
                return usual
        large, small = text.replace(used, ""), text.rstrip("0").rstrip(used)
        small += "0" if small == text else ""
        raise LadenError(
            f"{quote(text)} could be {large} or {small}. Write one of those.", code="ambiguous"
        )
