"""The integers that rules run on, as the arrays that users get back."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from laden.base.errors import LadenError
from laden.base.numbers import NO_LIMIT
from laden.formula.arrays import Array
from laden.formula.terms import Type

_EXACT = 2**53  # a float holds every integer up to here


def result_type(of: Type, exact: bool) -> np.dtype[Any]:
    """It depends on the rulebook alone, and never on the data."""
    if exact or of.sort in ("set", "text"):
        return np.dtype(object)
    if of.sort == "number":
        return np.dtype(np.int64 if of.scale == 1 and not of.endless else np.float64)
    return np.dtype(bool) if of.sort == "boolean" else np.array(of.options).dtype


def decode(part: Array, of: Type, out: Array, start: int) -> None:
    """Write to `out`, which begins at row `start`, the values that integers stand for."""
    kind = out.dtype.kind
    if kind == "U":
        _name_choices(np.broadcast_to(part, out.shape), of.options, out)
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
    if of.endless and kind == "f":
        out[out >= float(NO_LIMIT)] = np.inf  # a Fraction would be compared row by row


def _name_choices(codes: Array, names: tuple[str, ...], out: Array) -> None:
    # NumPy's cost is in the number of copies, so few names are copied two or four at a time.
    size = len(names)
    length = next(n for n in (4, 2, 1) if n == 1 or (size**n <= 256 and len(codes) % n == 0))
    if length > 1:
        # A run's bytes are the digits of its number, and one product adds them up in the top byte.
        runs = np.ascontiguousarray(codes, np.int8).view(f"<u{length}")
        codes = runs * runs.dtype.type(sum((256 * size) ** n for n in range(length)))
        codes >>= 8 * (length - 1)
    _runs(names, length).take(codes, axis=0, out=out.reshape(-1, length), mode="wrap")


@lru_cache(maxsize=32)
def _runs(names: tuple[str, ...], length: int) -> Array:
    return np.array(list(product(names, repeat=length)))


def _fits(part: Array, limit: int) -> bool:
    return part.itemsize < 8 or max(-int(part.min()), int(part.max())) <= limit
