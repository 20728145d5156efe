"""Which fractions the numbers of a rulebook's items hold exactly.

A number is held as an integer times a fixed scale, so the scale must have every denominator.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import lcm

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.names import Names
from laden.base.numbers import Number
from laden.rulebook.inputs import FINE
from laden.rulebook.schema import RulebookSpec
from laden.rulebook.values import Stat

USUAL = 9
"""Thirds and ninths, and with a step's own halves and fifths, sixths and twelfths too."""
MONEY = lcm(*range(1, 17), 144, 960)
"""A price may be for any small lot or a gross, or in pence and farthings."""
MONEY_VALUES = ("price", "worth")

_LARGEST = 10**9  # past this, sums would seldom fit in the integers of NumPy and the solver


def denominator_for(book: RulebookSpec, item: Mapping[str, Stat]) -> int:
    """The usual denominator, with those of the fractions that the rulebook itself writes."""
    parts = USUAL
    for number in _written(book, item):
        if FINE.denominator % number.denominator and lcm(parts, number.denominator) <= _LARGEST:
            parts = lcm(parts, number.denominator)
    return parts


def _written(book: RulebookSpec, item: Mapping[str, Stat]) -> Iterator[Number]:
    """The figures that are given as text, and the coins or other units that they may be in."""
    numbers = {name: v for name, v in item.items() if v.input_domain.type.sort == "number"}
    fields = Names("field", numbers.items())
    figures = [(value, value.spec.default) for value in numbers.values()]
    for entry in (*book.categories.values(), *book.catalogue.values()):
        for key, given in entry.items() if isinstance(entry, dict) else ():
            if isinstance(given, str) and (value := fields.get(str(key))):
                figures.append((value, given))
    for value, given in figures:
        if isinstance(given, str):
            with suppress(LadenError):  # it is reported when the entry is read
                yield value.input_domain.number(given)
    for value in numbers.values():
        domain = value.input_domain
        rates = [*(domain.rates.things() if domain.rates else ()), *domain.names.values()]
        yield from (rate for rate in rates if 10**limits.DECIMALS % rate.denominator)
