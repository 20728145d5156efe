"""Users' columns as the integers that rules run on, checked, a chunk at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.numbers import StatValue
from laden.formula.arrays import Array, aligned, narrowest, unsigned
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


class Buffer:
    """One chunk of a column after another, in the narrowest type for their `extent`."""

    def __init__(self, extent: Extent, size: int) -> None:
        self.extent = extent
        self.values = aligned(size, narrowest(extent.low, extent.high))

    def refill(self, rows: Array) -> bool:
        """Copy in the rows if they are whole numbers within the extent. If not, hold rubbish."""
        if rows.dtype.kind == "f":
            return _copy_whole(rows, self.values) and self._covers(self.values)
        if covered := self._covers(rows):
            self.values[...] = rows
        return covered

    def _covers(self, rows: Array) -> bool:
        low, high, _ = self.extent
        kind = rows.dtype.kind
        if kind == "b":
            return low <= 0 < high
        if kind not in "iu":
            return False
        if low == 0 and high.bit_length() < 8 * rows.itemsize:
            # One pass will do: read without a sign, a negative number is above every other.
            return int(np.maximum.reduce(unsigned(rows))) <= high
        least, most = _limits(rows)
        return low <= least and most <= high


class ColumnReader:
    """Reads a variable's arrays, lists, and pandas or Polars series."""

    def __init__(self, variable: Variable) -> None:
        self._name, self._domain = variable.name, variable.domain
        self._multiplies = variable.multiplies
        self._least, self._most = self._domain.bounds()
        of = self._domain.type
        self._takes_whole = of.sort in ("number", "boolean") and self._domain.step.numerator == 1

    def read(self, column: Any, chunks: Iterable[slice]) -> Iterator[Buffer]:
        """Each of the chunks, which have one length. The buffer changes only if the extent does."""
        is_text = not isinstance(column, np.ndarray) and bool(
            _TEXT_TYPE.match(str(getattr(column, "dtype", "")))
        )
        column = getattr(column, "iloc", column)
        buffer, holds_whole = None, False
        try:
            for chunk in chunks:
                rows = column[chunk] if is_text else _as_array(column[chunk])
                if not (buffer and holds_whole and buffer.refill(rows)):
                    encode = self._encode_text if is_text else self._encode
                    part, found = encode(rows, chunk.start)
                    extent = self._next_extent(found, len(part), buffer)
                    if not buffer or buffer.extent != extent:
                        buffer = Buffer(extent, len(part))
                    buffer.values[...] = part
                    holds_whole = (
                        self._takes_whole and not is_text and found.unit == self._domain.type.scale
                    )
                yield buffer
        except LadenError as error:
            raise error.at(self._name) from None

    def _next_extent(self, found: Extent, size: int, last: Buffer | None) -> Extent:
        if not last or found.unit != last.extent.unit:
            return self._widened(found, digits=4 if size >= _TYPICAL else 0)
        old = last.extent
        both = Extent(min(found.low, old.low), max(found.high, old.high), old.unit)
        return old if both == old else self._widened(both, digits=0)

    def _widened(self, needed: Extent, digits: int) -> Extent:
        """Leave room, so that later chunks and like data reuse the kernel. Less room is faster."""
        low, high, unit = needed
        # With an effect that multiplies, each spare copy would count against the limit on factors.
        if not self._multiplies:
            low = max(~_rounded_up(~low, digits) if low < 0 else 0, -(-self._least // unit))
            high = min(_rounded_up(max(high, 0), digits), self._most // unit)
        return Extent(low, high, unit)

    def _encode_text(self, series: Any, start: int) -> tuple[Array, Extent]:
        labels, codes = _factorised(series)
        read = _one_by_one(labels, self._domain, lambda n: start + np.argmax(codes == n))
        return read.take(codes), Extent(*_limits(read))

    def _encode(self, rows: Array, start: int) -> tuple[Array, Extent]:
        domain = self._domain
        if self._takes_whole and (whole := _whole(rows)) is not None:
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
        whole = np.empty(len(part), f"i{part.itemsize // 2}")
        return whole if _copy_whole(part, whole) else None
    return part if part.dtype.kind in "biu" else None


def _copy_whole(floats: Array, out: Array) -> bool:
    """Copy floats to integers, and say whether those are what their decimal text says."""
    # Within half of a float's width, a whole number's decimal text is its exact value.
    if out.dtype.hasobject or out.itemsize > floats.itemsize // 2:
        return False
    with np.errstate(invalid="ignore"):
        out[...] = floats
    return bool((out == floats).all())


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
