"""Users' columns as the integers that rules run on, checked, a chunk at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.numbers import StatValue
from laden.formula.arrays import Array, aligned, narrowest
from laden.lab.variables import Variable
from laden.rulebook.inputs import Domain

_TEXT_TYPE = re.compile(r"(str|string|enum|categor\w+)\b", re.IGNORECASE)  # of a frame's column
_TYPICAL = 10_000  # rows, whose extremes the rest are unlikely to pass by much

RowOf = Callable[[int], object]
"""The user's number for the row of a value, from its position among those being read."""


class Extent(NamedTuple):
    """A column's integers lie from `low` to `high`, and the rules read each as `unit` times it."""

    low: int
    high: int
    unit: int = 1


class ColumnReader:
    """Reads an array, a list, or a pandas or Polars series.

    `values` has the last chunk, in the narrowest type for `extent`. Chunks have one length, so it
    stays the same array until the extent changes.
    """

    def __init__(self, variable: Variable, column: Any) -> None:
        self._variable, self._domain = variable, variable.domain
        self._rows = getattr(column, "iloc", column)
        self._least, self._most = self._domain.bounds()
        of = self._domain.type
        self._takes_whole = of.sort in ("number", "boolean") and self._domain.step.numerator == 1
        self._is_text = not isinstance(column, np.ndarray) and bool(
            _TEXT_TYPE.match(str(getattr(column, "dtype", "")))
        )
        self.extent = Extent(0, 0, unit=0)  # no unit yet
        self.values: Array = np.empty(0)

    def read(self, start: int, stop: int) -> None:
        rows, whole = self._rows[start:stop], None
        try:
            if not self._is_text:
                rows = _as_array(rows)
                whole = _whole(rows) if self._takes_whole else None
            if whole is not None and self._is_within_extent(whole):
                self.values[:] = whole
                return
            part, found = self._encode(rows, whole, start)
        except LadenError as error:
            raise error.at(self._variable.name) from None
        old = self.extent
        if found.unit != old.unit:
            self._widen(found, digits=4 if len(part) >= _TYPICAL else 0)
        elif found.low < old.low or found.high > old.high:
            self._widen(Extent(min(found.low, old.low), max(found.high, old.high), old.unit), 0)
        if self.extent != old:
            self.values = aligned(len(part), narrowest(self.extent.low, self.extent.high))
        self.values[:] = part

    def _is_within_extent(self, whole: Array) -> bool:
        """Whether some integers are like those before them, as most chunks are."""
        low, high, unit = self.extent
        if unit != self._domain.type.scale:
            return False
        if whole.dtype.kind == "b":
            return low <= 0 < high
        if low == 0 and high.bit_length() < 8 * whole.itemsize:
            # One pass will do: read without a sign, a negative number is above every other.
            return int(np.maximum.reduce(whole.view(_unsigned(whole.dtype)))) <= high
        least, most = _limits(whole)
        return low <= least and most <= high

    def _widen(self, needed: Extent, digits: int) -> None:
        """Leave room, so that later chunks and like data reuse the kernel. Less room is faster."""
        low, high, unit = needed
        # With an effect that multiplies, each spare copy would count against the limit on factors.
        if not self._variable.multiplies:
            low = max(~_rounded_up(~low, digits) if low < 0 else 0, -(-self._least // unit))
            high = min(_rounded_up(max(high, 0), digits), self._most // unit)
        self.extent = Extent(low, high, unit)

    def _encode(self, rows: Any, whole: Array | None, start: int) -> tuple[Array, Extent]:
        domain = self._domain
        if self._is_text:
            labels, codes = _factorised(rows)
            read = _one_by_one(labels, domain, lambda n: start + np.argmax(codes == n))
            return read.take(codes), Extent(*_limits(read))
        if whole is not None:
            (low, high), scale = _limits(whole), domain.type.scale
            if self._least <= low * scale and high * scale <= self._most:
                return whole, Extent(low, high, scale)
        if domain.type.sort == "number" and rows.dtype.kind in "iuf":
            part = _steps(rows, domain, start)
            return part, Extent(*_limits(part), domain.step.numerator)
        part = _one_by_one(rows, domain, lambda n: start + n)
        return part, Extent(*_limits(part))


def _rounded_up(number: int, digits: int) -> int:
    """The greatest number with the same length and the same first binary `digits`."""
    return number | ((1 << max(number.bit_length() - digits, 0)) - 1)


@cache
def _unsigned(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(dtype.str.replace("i", "u"))


def _limits(part: Array) -> tuple[int, int]:
    return int(np.minimum.reduce(part)), int(np.maximum.reduce(part))


def _as_array(rows: Any) -> Array:
    if isinstance(rows, (list, tuple)) and set(map(type, rows)) not in ({int}, {float}, {bool}):
        return np.fromiter(rows, object, len(rows))
    array = np.asanyarray(rows)
    if array.ndim != 1:
        raise LadenError("a column must have one dimension, with one value in each row.")
    # Plain NumPy would read the numbers under a masked array's mask.
    return array if type(array) is np.ndarray else _as_array(array.tolist())


def _factorised(series: Any) -> tuple[Array, Array]:
    """A frame's different texts, and which one each row has, without making a string for each."""
    if hasattr(series, "factorize"):  # pandas
        codes, labels = series.factorize(use_na_sentinel=False)
    else:
        labels = series.unique(maintain_order=True)
        codes = series.replace_strict(labels, range(len(labels)))
    return np.array(labels.to_list(), object), np.asarray(codes)


def _whole(part: Array) -> Array | None:
    """The chunk as integers, if that is what it holds. A frame often keeps them as floats."""
    if part.dtype.kind == "f":
        # Within half of a float's width, a whole number's decimal text is its exact value.
        with np.errstate(invalid="ignore"):
            whole = part.astype(f"i{part.itemsize // 2}")
        return whole if np.array_equal(whole, part) else None
    return part if part.dtype.kind in "biu" else None


def _steps(part: Array, domain: Domain, start: int) -> Array:
    """How many steps each float is, as its decimal text would be read."""
    step, wide = domain.step, part.astype(np.float64, copy=False)
    noise = 4 * float(np.finfo(part.dtype if part.dtype.kind == "f" else wide.dtype).eps)
    low = float(-limits.NUMBER if domain.low is None else domain.low)
    high = float(limits.NUMBER if domain.high is None else domain.high)

    def is_sure(least: Any, most: Any, error: Any) -> Any:
        """Only a row that is close to halfway between two steps needs its text to be read."""
        blur = noise * np.maximum(-least, most) * float(1 / step)
        return (low <= least) & (most <= high) & (error + blur < 0.5)

    with np.errstate(all="ignore"):
        errors = wide * float(1 / step)
        near = np.rint(errors)
        np.abs(np.subtract(errors, near, out=errors), out=errors)
        if step >= 1:  # a value between such steps is refused, not rounded
            errors[near * float(step) != wide] = np.inf
        elif domain.rounds_to:  # and between these it goes to a decimal, not the nearest step
            errors[near / step.denominator != wide] = np.inf
        if is_sure(wide.min(), wide.max(), errors.max()):
            return near.astype(narrowest(*_limits(near)))
        rows = np.flatnonzero(~is_sure(wide, wide, errors))
    read = _one_by_one(part[rows], domain, lambda n: start + rows[n]).astype(object)
    read //= step.numerator
    near[rows] = 0
    dtype = np.promote_types(narrowest(read.min(initial=0), read.max(initial=0)), np.int64)
    result = near.astype(np.int64).astype(dtype)
    result[rows] = read
    return result


def _one_by_one(part: Array, domain: Domain, row_of: RowOf) -> Array:
    """Read values as one character would, each different one once."""
    labels = part.astype(str).tolist() if part.dtype.kind == "f" else part.tolist()
    if not all(issubclass(kind, Hashable) for kind in set(map(type, labels))):  # sets, as lists
        labels = [each if isinstance(each, Hashable) else tuple(each) for each in labels]
    different = dict.fromkeys(labels, 0)
    for label in different:
        try:
            different[label] = domain.type.encode(read_cell(label, domain))
        except LadenError as error:
            # Not `index`, since pandas' empty value can't be compared.
            first = next(n for n, each in enumerate(labels) if each is label)
            raise error.at(f"row {row_of(first)}") from None
    dtype = narrowest(min(different.values(), default=0), max(different.values(), default=0))
    return np.fromiter(map(different.__getitem__, labels), dtype, len(labels))


def read_cell(given: object, domain: Domain) -> StatValue:
    if isinstance(given, np.generic):
        given = str(given) if given.dtype.kind == "f" else given.item()
    if given is None or str(given) in ("nan", "<NA>"):
        raise LadenError("this is empty. Give every row a value.", code="missing")
    if domain.type.sort == "boolean" and str(given) in ("0", "1", "0.0", "1.0"):
        return float(str(given)) == 1
    if domain.type.sort == "number" and isinstance(given, bool):
        return domain.read(int(given))
    if domain.type.sort == "choice" and domain.has_name(str(given)):
        return domain.read(str(given))  # a frame reads the choices "1" and "2" as numbers
    return domain.read(given)
