"""Writing to the terminal. Users' text stays text: no markup, and no control codes."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cache
from itertools import groupby, starmap
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from laden.base.documents import to_json
from laden.base.files import write_file
from laden.cli.layout import Line, PlainTable

if TYPE_CHECKING:
    from rich.console import RenderableType

_CONTROL = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}
# For terminals and pipes that are not UTF-8.
_ASCII = str.maketrans(
    {
        "\u2192": "->",
        "\u00d7": "x",
        "\u00b7": "-",
        "\u2588": "#",
        "\u2591": ".",
        "\u2500": "-",
        "\u2502": "|",
        "\u2514": "`",
        "\u251c": "|",
        "\u20bd": "R",
    }
)


def _safe(text: str, stream: object) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    text = text if text.isprintable() else text.translate(_CONTROL)
    text = text if encoding.lower().startswith("utf") else text.translate(_ASCII)
    return text.encode(encoding, "replace").decode(encoding)


def say(text: object) -> None:
    """Print plain lines, unwrapped."""
    click.echo(_safe(str(text), sys.stdout))


def warn(text: object) -> None:
    click.echo(_safe(str(text), sys.stderr), err=True)


@cache
def _painter(style: str) -> str:
    words = style.split()
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    flags = {word: True for word in words if word != colour}
    return click.style("{}", fg=colour, **flags) if words else "{}"


def display(*things: RenderableType | Line | PlainTable) -> None:
    """Print lines, tables, and whatever Rich can."""
    parts = (
        p for each in things for p in (each.lines() if isinstance(each, PlainTable) else [each])
    )
    for own, run in groupby(parts, lambda thing: isinstance(thing, Line)):
        if own:
            _display_lines(cast("Iterable[Line]", run))
        else:
            _display_rich(cast("Iterable[RenderableType]", run))


def _display_lines(lines: Iterable[Line]) -> None:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def paint(text: str, style: str) -> str:
        return _painter(style * coloured).format(_safe(text, sys.stdout))

    click.echo("\n".join("".join(starmap(paint, line)) for line in lines))


def _display_rich(things: Iterable[RenderableType]) -> None:
    from rich.console import Console
    from rich.segment import Segment, Segments

    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, 100)
    segments = []
    for line in (line for thing in things for line in console.render_lines(thing, pad=False)):
        while line and not line[-1].text.strip():
            line.pop()
        line[-1:] = [last._replace(text=last.text.rstrip()) for last in line[-1:]]
        segments += [*(s._replace(text=_safe(s.text, sys.stdout)) for s in line), Segment.line()]
    console.print(Segments(segments), end="")


def print_json(data: object) -> None:
    click.echo(to_json(data))


def print_or_write(text: str, path: Path | None) -> None:
    """Print a new file's text, or save it where no file is yet."""
    if path is None:
        # It is meant for a file, and Laden's files are UTF-8 whatever the locale.
        click.echo(text.encode(), nl=False)
        return
    write_file(path, text.encode())
    warn(f"Wrote {path}.")
