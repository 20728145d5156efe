"""Dice: rolling them, checking the table's own rolls, and counting the ways they can fall."""

from __future__ import annotations

import re
from itertools import accumulate
from random import Random

from msgspec import Struct

from laden.base.errors import LadenError, quote

MOST_DICE = 100
MOST_SIDES = 1_000

_DICE = re.compile(r"(\d{0,9})d(\d{1,9})", re.IGNORECASE)


class Dice(Struct, frozen=True):
    """Some like dice, added up, under the name that formulas know them by."""

    name: str
    count: int
    sides: int

    @classmethod
    def read(cls, name: str, text: str) -> Dice:
        parts = _DICE.fullmatch(text.strip())
        if not parts:
            raise LadenError(f'{quote(text)} is not dice. Write them as "d20" or "2d6".')
        count, sides = int(parts[1] or 1), int(parts[2])
        if not (1 <= count <= MOST_DICE and 1 <= sides <= MOST_SIDES):
            raise LadenError(f"use 1 to {MOST_DICE} dice, of 1 to {MOST_SIDES:,} sides.")
        return cls(name, count, sides)

    @property
    def totals(self) -> range:
        return range(self.count, self.count * self.sides + 1)

    def roll(self, rng: Random) -> int:
        return sum(rng.randint(1, self.sides) for _ in range(self.count))

    def check(self, total: object) -> int:
        """A total that was rolled at the table."""
        if type(total) is not int or total not in self.totals:
            shows = f"a whole number from {self.totals[0]} to {self.totals[-1]}"
            raise LadenError(f"{self} can't roll {quote(total)}. Give {shows}.")
        return total

    def ways(self) -> dict[int, int]:
        """In how many ways each total comes up."""
        ways, pad = [1], [0] * (self.sides - 1)
        for _ in range(self.count):
            sums = [0, *accumulate(pad + ways + pad)]
            ways = [high - low for low, high in zip(sums, sums[self.sides :], strict=False)]
        return dict(zip(self.totals, ways, strict=True))

    def __str__(self) -> str:
        return f"{self.count if self.count > 1 else ''}d{self.sides}"
