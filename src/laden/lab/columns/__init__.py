"""A rulebook evaluated for many characters at once.

The graph is unrolled for one character with unknowns in it, then `simplify` and `lookups` make
it small and a `Kernel` turns it into NumPy calls. `cells` converts what goes in and comes out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from laden.base.errors import LadenError, located, quote
from laden.base.extras import needing

with needing("lab"):
    import numpy as np

from laden.base.progress import Reporter
from laden.formula import graph as g
from laden.formula.arrays import Array, Kernel, narrowest
from laden.formula.terms import Type
from laden.lab.columns.cells import Extent, chunk, decode, encode, result_type
from laden.lab.columns.lookups import tabulate
from laden.lab.columns.simplify import simplify
from laden.lab.variables import (
    Measure,
    Variable,
    measure,
    rows_by_id,
    specialise,
    variables,
)
from laden.party.character import Character
from laden.party.item import Item

CHUNK = 2**17  # rows at a time, so that the narrow arrays in use stay in the cache


def evaluate(
    character: Character, columns: Any, of: str | Iterable[str] = (), *, exact: bool = False
) -> dict[str, Array]:
    """Work out values or formulas for a crowd who are like `character` but for `columns`.

    `columns` is a dict of arrays, or a pandas or Polars frame. Each is named for an input, a
    trait, a ruling, a pin (`pin.load`) or an item to count (`grenade`, `helmet to worn`).
    `of` defaults to the values that head the sheet.

    A value that is always whole comes back as int64, any other number as the float64 nearest
    to its exact value, a truth as bool and a choice as its name. With `exact`, each array holds
    the very objects that `character[name]` gives, such as `Fraction`s.
    """
    names = tuple(getattr(columns, "columns", columns))
    if not all(isinstance(name, str) for name in names):
        raise LadenError("give the columns as a dict or a frame, with text for their names.")
    asked = (of,) if isinstance(of, str) else tuple(of)
    asked = asked or tuple(value.name for value in character.rules.book.headline)
    results = _crowd(character, names, asked).run([columns[name] for name in names], exact)
    return dict(zip(asked, results, strict=True))


@lru_cache(maxsize=32)
def _crowd(character: Character, names: tuple[str, ...], asked: tuple[str, ...]) -> Crowd:
    measures = [measure(character.rules, text) for text in asked]
    return Crowd(*variables(character, names), measures)


class Crowd:
    """One question about characters who differ in some variables, or about their `item`."""

    def __init__(
        self,
        character: Character,
        varying: Sequence[Variable],
        measures: Sequence[Measure],
        item: Item | None = None,
    ) -> None:
        self.character, self.variables, self.measures = character, varying, measures
        self.item = item
        self._kernel = lru_cache(maxsize=32)(self._compile)

    def run(
        self, columns: Sequence[Any], exact: bool, reporter: Reporter | None = None
    ) -> list[Array]:
        size = self._size(columns)
        results = [np.empty(size, result_type(each.term.type, exact)) for each in self.measures]
        extents: dict[Variable, Extent] = {}
        for start in range(0, size, CHUNK):
            parts = []
            for variable, column in zip(self.variables, columns, strict=True):
                with located(variable.name):
                    part, extent = encode(
                        chunk(column, start, start + CHUNK), variable.domain, start
                    )
                extents[variable] = extent = _widened(variable, extent, extents.get(variable))
                parts.append(part.astype(narrowest(extent.low, extent.high), copy=False))
            kernel, types = self._kernel(tuple(extents.values()))
            for each, raw, of, result in zip(
                self.measures, kernel(parts), types, results, strict=True
            ):
                with located(each.name):
                    decode(raw, of, result[start : start + CHUNK], start)
            if reporter:
                reporter.report(done=min(start + CHUNK, size), total=size)
        return results

    def _size(self, columns: Sequence[Any]) -> int:
        sizes: dict[int, str] = {}
        for variable, column in zip(self.variables, columns, strict=True):
            if isinstance(column, str | set | dict) or not getattr(
                column, "ndim", hasattr(column, "__len__")
            ):
                hint = "Set what all rows share on the character."
                raise LadenError(f"this is not an array or a list. {hint}").at(variable.name)
            sizes.setdefault(len(column), variable.name)
        if len(sizes) != 1:
            told = ", but ".join(f"{quote(name)} has {n:,} rows" for n, name in sizes.items())
            raise LadenError(f"{told or 'there are no columns'}. Give columns of one length.")
        return next(iter(sizes))

    def _compile(self, extents: tuple[Extent, ...]) -> tuple[Kernel, list[Type]]:
        """The calculation for data within `extents`, and how its results are held."""
        inputs = [g.var(n, extent.low, extent.high) for n, extent in enumerate(extents)]
        scaled = (
            g.mul(node, g.const(extent.unit)) for node, extent in zip(inputs, extents, strict=True)
        )
        unrolled = specialise(self.character, zip(self.variables, scaled, strict=True))
        row = rows_by_id(unrolled.rows)[self.item.id] if self.item else None
        roots = [unrolled(each.term.node, row) for each in self.measures]
        types = [each.term.type for each in self.measures]
        found = simplify(roots, [of.scale for of in types])
        kernel = Kernel(inputs, tabulate([node for node, _ in found]))
        return kernel, [replace(of, scale=n) for of, (_, n) in zip(types, found, strict=True)]


def _widened(variable: Variable, extent: Extent, before: Extent | None) -> Extent:
    """Bounds with room to spare, so that later chunks and like data reuse the same kernel."""
    low, high, unit = extent
    if before and before.unit == unit:
        if before.low <= low and high <= before.high:
            return before
        low, high = min(low, before.low), max(high, before.high)
    if variable.multiplies:  # each spare copy would count against the limit on factors
        return Extent(low, high, unit)
    least, most = variable.domain.bounds()
    low = -(1 << (~low).bit_length()) if low < 0 else 0
    high = (1 << max(high, 0).bit_length()) - 1
    return Extent(max(low, -(-least // unit)), min(high, most // unit), unit)
