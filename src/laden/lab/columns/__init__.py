"""A rulebook evaluated for many characters at once.

The graph is unrolled for one character with unknowns in it. `simplify`, `steps` and `lookups` make
it small, and a `Kernel` turns it into NumPy calls. `reading` and `results` convert what goes in
and what comes out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from msgspec.structs import replace

from laden.base.errors import LadenError, quote
from laden.base.extras import needing

with needing("lab"):
    import numpy as np

from laden.base.progress import Reporter
from laden.formula import graph as g
from laden.formula.arrays import Array, Kernel
from laden.formula.graph import Node
from laden.formula.terms import Type
from laden.lab.columns.lookups import tabulate
from laden.lab.columns.reading import ColumnReader, Extent
from laden.lab.columns.results import decode, result_type
from laden.lab.columns.simplify import simplify
from laden.lab.columns.steps import as_steps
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

CHUNK = 100_000  # rows at a time, so that the narrow arrays in use stay in the cache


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
        self._readers = list(map(ColumnReader, varying))
        self._kernel = lru_cache(maxsize=32)(self._compile)

    def run(
        self, columns: Sequence[Any], exact: bool, reporter: Reporter | None = None
    ) -> list[Array]:
        size = self._size(columns)
        results = [np.empty(size, result_type(each.term.type, exact)) for each in self.measures]
        chunks, bound_for = _chunks(size), None
        streams = map(ColumnReader.read, self._readers, columns, repeat(chunks))
        for chunk, buffers in zip(chunks, zip(*streams, strict=True), strict=True):
            if buffers != bound_for:
                kernel, types = self._kernel(tuple(each.extent for each in buffers))
                calculate, bound_for = kernel.bound([each.values for each in buffers]), buffers
            for each, raw, of, out in zip(self.measures, calculate(), types, results, strict=True):
                try:
                    decode(raw, of, out[chunk], chunk.start)
                except LadenError as error:
                    raise error.at(each.name) from None
            if reporter:
                reporter.report(done=chunk.stop, total=size)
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
        found = reduced(roots, [of.scale for of in types])
        kernel = Kernel(inputs, [node for node, _ in found])
        return kernel, [replace(of, scale=n) for of, (_, n) in zip(types, found, strict=True)]


def _chunks(size: int) -> list[slice]:
    """Runs of one length, so that they share their arrays. The last may overlap another."""
    if not size:
        return []
    count = -(-size // CHUNK)
    length = min(size, -(-size // (4 * count)) * 4)  # names are copied in fours
    starts = [*range(0, size - length, length), size - length]
    return [slice(start, start + length) for start in starts]


def reduced(roots: Sequence[Node], scales: Sequence[int]) -> list[tuple[Node, int]]:
    """Each fraction `root / scale`, as the least work for a kernel."""
    # The first pass makes all uses of a table share one band, which `as_steps` then follows.
    shared = [node for node, _ in simplify(roots, [1] * len(roots))]
    fractions = simplify(as_steps(shared), scales)
    nodes = tabulate([node for node, _ in fractions])
    return [(node, scale) for node, (_, scale) in zip(nodes, fractions, strict=True)]
