"""What `odds`, `sweep` and `compare` share: options, tables of any length, and progress."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Container, Iterable, Sequence
from typing import TypeVar

import click

from laden.base.errors import LadenError, quote
from laden.base.numbers import StatValue, show
from laden.cli import options
from laden.cli.output import Line, display

F = TypeVar("F", bound=Callable[..., None])

PATIENCE = 1.0  # seconds before progress shows

of = click.option("--of", metavar="VALUE", multiple=True, help="A value or a formula. It repeats.")
settings = click.option(
    "--set", "sets", metavar="NAME=VALUE", multiple=True, help="First set an input or a trait."
)


def sweeps(command: F) -> F:
    """The options of a sweep."""
    vary = "An input, trait or item, and its values: 3..18, 0..120:5 or a,b,c. One or two."
    for option in (
        click.option("--force", is_flag=True, help="Replace the plot if it exists."),
        click.option("--plot", type=options.PATH, help="Draw it in this .png or .svg file."),
        options.as_json,
        click.option("--csv", "as_csv", is_flag=True, help="Print CSV."),
        settings,
        click.option("--item", metavar="ITEM", help="Let --vary and --of name this item's values."),
        of,
        click.option("--vary", metavar="NAME=RANGE", multiple=True, help=vary),
        options.who,
    ):
        command = option(command)
    return command


def ranges(pairs: Iterable[str]) -> dict[str, str]:
    """Read NAME=RANGE, or a bare NAME. An item's name may have its own [field=value]."""
    found: dict[str, str] = {}
    for pair in pairs:
        head, bracket, tail = pair.rpartition("]")
        name, _, values = tail.partition("=")
        name = (head + bracket + name).strip()
        if name in found:
            raise LadenError(f"{quote(name)} is varied twice. Keep one.")
        found[name] = values
    return found


def cell(value: StatValue | None) -> str:
    return "-" if value is None else show(value)


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], left: Container[int]
) -> None:
    """Columns stand to the right, but for those in `left`. A sweep is too long for Rich."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    layout = "  ".join(f"{{:{'<' if n in left else '>'}{size}}}" for n, size in enumerate(widths))
    body = "\n".join(layout.format(*row).rstrip() for row in rows)
    display(Line([(layout.format(*headings).rstrip(), "bold")]), Line([(body, "")]))


class Progress:
    """Tells standard error how a job is going, once it has proved to be a long one."""

    def __init__(self) -> None:
        self.due, self.shown = time.monotonic() + PATIENCE, False

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self.due:
            live = self.shown = sys.stderr.isatty()
            text = f"Working: {done:,} of {total:,}"
            click.echo(f"\r{text:40}" if live else text, err=True, nl=not live)
            self.due = time.monotonic() + PATIENCE * (0.1 if live else 3)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self.shown:
            click.echo(f"\r{'':40}\r", err=True, nl=False)
