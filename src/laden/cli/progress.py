"""Showing on standard error how a job is going, once it has proved to be a long one."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Self

from laden.base.numbers import show
from laden.base.progress import Progress
from laden.cli.output import warn

if TYPE_CHECKING:
    import rich.progress

QUIET = 1.0  # seconds before anything shows
LOGGED = 5.0  # seconds between lines, where a line can't be redrawn


class ProgressDisplay:
    """Enter it, and pass it as a job's `progress`. A terminal gets a bar, and a pipe gets lines."""

    def __init__(self, doing: str = "Working", hint: str = "") -> None:
        self._doing, self._hint = doing, hint
        self._due = time.monotonic() + QUIET
        self._bar: rich.progress.Progress | None = None

    def __call__(self, now: Progress) -> None:
        if time.monotonic() < self._due:
            return
        text = f"{self._doing}: {_figures(now)}. {self._hint}".rstrip()
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            (task,) = bar.task_ids
            bar.update(task, description=text, completed=now.done, total=now.total, refresh=True)
        else:
            warn(text)
            self._due = time.monotonic() + LOGGED

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()


def _figures(now: Progress) -> str:
    if now.total is not None:
        return f"{now.done:,} of {now.total:,}"
    known = {"best": now.best, "bound": now.bound}
    figures = (f"{name} {show(value)}" for name, value in known.items() if value is not None)
    return ", ".join([f"{now.seconds:.0f} s", *figures])


def _start_bar() -> rich.progress.Progress:
    # Rich is slow to load, and most commands are over before they would need it.
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
