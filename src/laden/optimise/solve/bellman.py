"""Bellman's table for one limit: the best gain within each amount of room.

It needs no bound, so it is no slower where worth follows weight and bounds tell things apart badly.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from laden.formula.arrays import Array


class BellmanTable:
    """One option is chosen from each group. Options come in the order of their `group`."""

    def __init__(self, group: Array, gains: Array, uses: Array, room: int) -> None:
        # Each group begins at its lightest option, and any other is a step up from that.
        self.order = np.lexsort([uses, group])
        new = np.diff(group, prepend=-1) != 0
        self.starts = np.flatnonzero(new)
        lightest = self.order[self.starts]
        firsts = lightest[np.cumsum(new) - 1]
        self.gains, self.uses = (each[self.order] - each[firsts] for each in (gains, uses))
        self.room = min(room - int(uses[lightest].sum()), int(self.uses.sum()))
        self.cells = (len(group) - len(self.starts)) * self.room

    def best(self) -> Array | None:
        """Each group's option in a best answer, or None if nothing fits."""
        if (room := self.room) < 0:
            return None
        gains, uses = self.gains.tolist(), self.uses.tolist()
        spans = list(pairwise([*self.starts.tolist(), len(gains)]))
        most, better = np.zeros(room + 1, np.int64), {}
        for first, end in spans:
            before = most.copy() if end - first > 2 else most
            for n in (n for n in range(first + 1, end) if uses[n] <= room):
                reached, within = before[: room + 1 - uses[n]] + gains[n], most[uses[n] :]
                better[n] = reached > within
                np.maximum(within, reached, out=within)
        chosen = self.starts.copy()
        for at, (first, end) in reversed(list(enumerate(spans))):
            for n in range(end - 1, first, -1):
                if uses[n] <= room and better[n][room - uses[n]]:
                    chosen[at], room = n, room - uses[n]
                    break
        result: Array = self.order[chosen]
        return result
