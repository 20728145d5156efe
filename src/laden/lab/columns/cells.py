"""Users' columns to the integers that rules run on, and back, a chunk at a time."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.numbers import StatValue
from laden.formula.arrays import Array, narrowest
from laden.formula.terms import Type
from laden.rulebook.inputs import Domain

_EXACT = 2**53  # a float holds every integer up to here


class Extent(NamedTuple):
    """A chunk's integers lie from `low` to `high`, and the rules read each as `unit` times it."""

    low: int
    high: int
    unit: int = 1


def chunk(column: Any, start: int, stop: int) -> Array:
    """Some rows of an array, a list, or a pandas or Polars series."""
    part = getattr(column, "iloc", column)[start:stop]
    if isinstance(part, list | tuple) and set(map(type, part)) not in ({int}, {float}, {bool}):
        return np.fromiter(part, object, len(part))
    array = np.asanyarray(part)
    if array.ndim != 1:
        raise LadenError("a column must have one dimension, with one value in each row.")
    # Plain NumPy would read the numbers under a masked array's mask.
    return array if type(array) is np.ndarray else chunk(array.tolist(), 0, len(array))


def encode(part: Array, domain: Domain, start: int) -> tuple[Array, Extent]:
    """Check a chunk that begins at row `start`, and return its integers with their extent."""
    sort, kind = domain.type.sort, part.dtype.kind
    if sort in ("number", "boolean") and kind in "biu" and domain.step.numerator == 1:
        (least, most), scale = domain.bounds(), domain.type.scale
        # One pass often proves enough: the OR of the rows is negative only if one of them is.
        low, high = 0, 1 if kind == "b" else int(np.bitwise_or.reduce(part))
        if not least <= 0 <= high * scale <= most:
            low, high = int(part.min()), int(part.max())
        if least <= low * scale and high * scale <= most:
            return part.view(np.int8) if kind == "b" else part, Extent(low, high, scale)
    elif sort == "number" and kind in "iuf":
        part = _steps(part, domain, start)
        return part, Extent(int(part.min()), int(part.max()), domain.step.numerator)
    part = _one_by_one(part, np.arange(start, start + len(part)), domain)
    return part, Extent(int(part.min()), int(part.max()))


def _steps(part: Array, domain: Domain, start: int) -> Array:
    """How many steps each float is, as its decimal text would be read."""
    step, wide = domain.step, part.astype(np.float64)
    noise = 4 * float(np.finfo(part.dtype if part.dtype.kind == "f" else wide.dtype).eps)
    low = -limits.NUMBER if domain.low is None else domain.low
    high = limits.NUMBER if domain.high is None else domain.high
    with np.errstate(all="ignore"):
        steps = wide * float(1 / step)
        near = np.rint(steps)
        # Only a row that is close to halfway between two steps needs its text to be read.
        sure = np.abs(steps - near) + noise * np.abs(steps) < 0.5
        sure &= (wide >= float(low)) & (wide <= float(high))
        if step >= 1:  # a value between such steps is refused, not rounded
            sure &= near * float(step) == wide
    if sure.all():
        return near.astype(np.int64)
    rows = np.flatnonzero(~sure)
    read = _one_by_one(part[rows], rows + start, domain).astype(object) // step.numerator
    near[rows] = 0
    dtype = np.promote_types(narrowest(read.min(), read.max()), np.int64)
    result = near.astype(np.int64).astype(dtype)
    result[rows] = read
    return result


def _one_by_one(part: Array, rows: Array, domain: Domain) -> Array:
    """Read values as one character would, each different one once."""
    labels = part.astype(str).tolist() if part.dtype.kind == "f" else part.tolist()
    if not all(issubclass(kind, Hashable) for kind in set(map(type, labels))):  # sets, as lists
        labels = [each if isinstance(each, Hashable) else tuple(each) for each in labels]
    different = dict.fromkeys(labels, 0)
    for label in different:
        try:
            different[label] = domain.type.encode(read_cell(label, domain))
        except LadenError as error:
            raise error.at(f"row {rows[labels.index(label)]}") from None
    dtype = narrowest(min(different.values()), max(different.values()))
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


def result_type(of: Type, exact: bool) -> np.dtype[Any]:
    """It depends on the rulebook alone, and never on the data."""
    if exact or of.sort in ("set", "text"):
        return np.dtype(object)
    if of.sort == "number":
        return np.dtype(np.int64 if of.scale == 1 else np.float64)
    return np.dtype(bool) if of.sort == "boolean" else np.array(of.options).dtype


def decode(part: Array, of: Type, out: Array, start: int) -> None:
    """Write to `out`, which begins at row `start`, the values that integers stand for."""
    kind = out.dtype.kind
    if kind == "U":
        np.take(np.array(of.options), np.broadcast_to(part, out.shape), out=out, mode="clip")
    elif kind in "bif" and of.scale == 1 and part.dtype != object:
        out[:] = part
    elif kind == "f" and of.scale <= _EXACT and _fits(part, _EXACT):
        np.divide(part, float(of.scale), out=out, dtype=np.float64, casting="unsafe")
    else:
        raws, where = np.unique(part, return_inverse=True)
        if kind == "i" and not _fits(raws, 2**63 - 1):
            row = start + np.argmax(abs(part) >= 2**63)
            error = LadenError("the result is past 64 bits. Ask for exact=True.", code="limit")
            raise error.at(f"row {row}")
        out[:] = np.fromiter(map(of.decode, raws.tolist()), out.dtype, len(raws))[where]


def _fits(part: Array, limit: int) -> bool:
    return part.itemsize < 8 or max(-int(part.min()), int(part.max())) <= limit
