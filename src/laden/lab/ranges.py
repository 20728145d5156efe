"""The values that a sweep runs over, as people type them: `3..18`, `0..120:5`, `floor,window`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sized
from fractions import Fraction
from math import lcm

from msgspec import Struct

from laden.base.errors import LadenError, quote
from laden.base.numbers import Number, StatValue, digits, ratio
from laden.lab.columns.reading import read_cell
from laden.rulebook.inputs import Domain

_RANGE = re.compile(r"(.+?)\.\.\.?([^:]+?)(?:(?::| by )(.+))?")
_LONGEST = 10_000  # characters


class Range(Struct):
    """Some values, counted before they are made. `names` are the words that stood for numbers."""

    size: int
    values: Iterable[StatValue]
    names: list[str] = []


def read_range(given: object, domain: Domain) -> Range:
    """From text, or from any collection. No text means every choice."""
    if not isinstance(given, str):
        if isinstance(given, range):  # it may be too long for `len`
            size = max(0, -((given.start - given.stop) // given.step))
            return Range(size, (read_cell(each, domain) for each in given))
        if not (isinstance(given, Sized) and isinstance(given, Iterable)):
            raise LadenError('give a list, a range, or text such as "3..18".')
        return _listed(list(given), domain)
    if len(given) > _LONGEST:
        raise LadenError(f"{quote(given)} is too long. Write a range, such as 3..18.", code="limit")
    of = domain.type
    # A name may look like a range or a list, as "1-2" and "1,000" do.
    for names in ([given], given.split(",")):
        if all(map(domain.has_name, names)):
            return _listed([name.strip() for name in names], domain)
    if parts := _RANGE.fullmatch(given.strip()):
        first, last = (domain.read(end.strip()) for end in parts.group(1, 2))
        if of.encode(first) > of.encode(last):
            raise LadenError(f"{quote(given)} runs backward. Put the lowest first.")
        if of.sort == "choice" and not parts[3]:
            return _listed(list(of.options[of.encode(first) : of.encode(last) + 1]), domain)
        if of.sort != "number":
            raise LadenError(f"a range needs numbers, but this is {of}. List the values: a,b,c.")
        assert not isinstance(first, str | tuple) and not isinstance(last, str | tuple)
        return _numbers(first, last, parts[3], domain)
    if parts := re.fullmatch(r" *(\d+) *(?:-|:|to) *(\d+) *", given):
        raise LadenError(f"write a range with two dots: {parts[1]}..{parts[2]}.")
    if given.strip():
        return _listed([part.strip() for part in given.split(",") if part.strip()], domain)
    every = [False, True] if of.sort == "boolean" else [*of.options, *domain.names]
    if not every:
        raise LadenError("give it a range, such as =3..18, or a list, such as =1,2,5.")
    return _listed(list(every), domain)


def _listed(given: list[object], domain: Domain) -> Range:
    values = [read_cell(each, domain) for each in given]
    words = [each for each in given if isinstance(each, str) and _is_name(each, domain)]
    if domain.names and len(words) == len(given):
        return Range(len(values), values, words)
    return Range(len(set(values)), list(dict.fromkeys(values)))


def _is_name(text: str, domain: Domain) -> bool:
    return domain.has_name(text) or not re.search(r"\d", text)


def _numbers(first: Number, last: Number, by: str | None, domain: Domain) -> Range:
    """Unless it is given, the step is 1, or else one that reaches both ends."""
    step = domain.number(by) if by else Fraction(1, lcm(first.denominator, last.denominator))
    if not by and step % domain.step:
        step = domain.step
    if step <= 0 or step % domain.step:
        raise LadenError(f"the step must be a multiple of {digits(domain.step)}, and above 0.")
    size, scale = (last - first) // step + 1, domain.type.scale
    start, stride = int(first * scale), int(step * scale)

    def values() -> Iterator[StatValue]:
        yield from (ratio(start + n * stride, scale) for n in range(size))

    return Range(size, values())
