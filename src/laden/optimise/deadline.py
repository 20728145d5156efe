"""A search's time limit, its progress, and the wish to stop it."""

from __future__ import annotations

import time
from collections.abc import Callable
from threading import Event

from laden.base.errors import LadenError, Mistake, Refused
from laden.base.numbers import StatValue
from laden.base.progress import OnProgress, Reporter

TIME_LIMIT = 30.0


class OutOfTime(Refused):
    def __init__(self, *mistakes: str | Mistake) -> None:
        usual = "the search stopped before it found any answer. Give it more time."
        super().__init__(*mistakes or [usual])


class Deadline:
    def __init__(
        self,
        time_limit: float = TIME_LIMIT,
        progress: OnProgress | None = None,
        stop: Event | None = None,
    ) -> None:
        if not time_limit > 0:
            raise LadenError("the time limit must be above 0 seconds.")
        self.time_limit, self.reporter, self.stop = time_limit, Reporter(progress), stop
        self.started = time.monotonic()
        self.decode: Callable[[int], StatValue] = int
        self.best: int | None = None
        self.bound: int | None = None
        self.in_hand: int | None = None  # from an earlier search
        self.first_answer_timeout = time_limit  # seconds to go on with no answer at all

    @property
    def left(self) -> float:
        return max(0.0, self.started + self.time_limit - time.monotonic())

    def poll(self) -> bool:
        """Whether to stop. Searches ask often, so this is also where progress is reported."""
        now = time.monotonic()
        if self.reporter.due:
            top = max((n for n in (self.best, self.in_hand) if n is not None), default=None)
            best, bound = (None if n is None else self.decode(n) for n in (top, self.bound))
            self.reporter.report(best=best, bound=bound)
        if (
            self.best is None
            and self.in_hand is None
            and now - self.started > self.first_answer_timeout
        ):
            return True
        return not self.left or bool(self.stop and self.stop.is_set())
