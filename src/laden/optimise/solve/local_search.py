"""Local search: the plain ways to tidy an answer that a solver had no time to finish."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from laden.formula.arrays import Array


def tidier(answer: Array, lot: int, home: int) -> Iterator[Array]:
    """Answers with one piece of a lot back at its `home` spot, or joined to another piece."""
    spots = np.flatnonzero(answer[:, lot]).tolist()
    kept = [spot for spot in spots if spot]
    pairs = [(spot, home) for spot in kept if home and spot != home]
    for source, target in dict.fromkeys([*pairs, *permutations(kept, 2)]):
        moved = answer.copy()
        moved[target, lot] += moved[source, lot]
        moved[source, lot] = 0
        yield moved
