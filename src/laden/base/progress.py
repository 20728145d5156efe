"""Telling a caller how a long job is going."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from laden.base.numbers import StatValue

T = TypeVar("T")

EVERY = 0.2  # seconds between reports


class Progress(Struct, frozen=True):
    """How a job stands after some `seconds`. What it doesn't know is None.

    A search has its first goal's `best` value so far, and a `bound` that no answer can beat.
    A job of known size has `done` of the `total` steps in its present stage.
    """

    seconds: float
    best: StatValue | None = None
    bound: StatValue | None = None
    done: int | None = None
    total: int | None = None


OnProgress = Callable[[Progress], object]


class Reporter:
    """Times one job, and calls `listener` about five times a second."""

    def __init__(self, listener: OnProgress | None = None) -> None:
        self._listener = listener
        self._started = self._reported = time.monotonic()

    @property
    def due(self) -> bool:
        """Whether a report would be passed on now."""
        return self._listener is not None and time.monotonic() - self._reported >= EVERY

    def report(
        self,
        *,
        best: StatValue | None = None,
        bound: StatValue | None = None,
        done: int | None = None,
        total: int | None = None,
    ) -> None:
        if self._listener and self.due:
            self._reported = time.monotonic()
            self._listener(Progress(self._reported - self._started, best, bound, done, total))

    def counted(self, things: Iterable[T], total: int) -> Iterator[T]:
        """The same things, reporting how many have been taken."""
        stride = 1 + total // 1000  # reading the time can cost more than a step
        for done, thing in enumerate(things):
            if done % stride == 0:
                self.report(done=done, total=total)
            yield thing
