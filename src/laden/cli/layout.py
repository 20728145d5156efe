"""Tables and trees as lines of text. Rich is too slow for a long sweep or a large party."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap
from typing import TypeVar

from rich.cells import cell_len

T = TypeVar("T")

GAP = "   "


class Line(list[tuple[str, str]]):
    """Pieces of text, each with a style such as "bold red"."""


def page_width() -> int:
    return min(100, shutil.get_terminal_size().columns)


def text_width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def padded(text: str, width: int, *, right: bool = False) -> str:
    space = " " * (width - text_width(text))
    return space + text if right else text + space


class PlainTable:
    """The one style of table that commands print. `right` lists the columns of numbers."""

    def __init__(self, *headings: str, right: Container[int] = ()) -> None:
        self.headings, self.right = headings, right
        self.rows: list[Sequence[str]] = []

    def add_row(self, *cells: str) -> None:
        self.rows.append(cells)

    def lines(self) -> list[Line]:
        widths = self._widths()
        rule = "\u2500" * (sum(widths) + len(GAP) * (len(widths) - 1))
        lines = [Line([(text, "bold")]) for text in self._laid_out(self.headings, widths)]
        body = [text for row in self.rows for text in self._laid_out(row, widths)]
        return [*lines, Line([("\n".join([rule, *body]), "")])]

    def _widths(self) -> list[int]:
        """Where the table is wider than the page, its widest text wraps. Numbers never do."""
        columns = list(zip(self.headings, *self.rows, strict=True))
        widths = [max(map(text_width, column)) for column in columns]
        excess = sum(widths) + len(GAP) * (len(widths) - 1) - page_width()
        if excess <= 0:
            return widths
        least = []
        for n, (heading, *cells) in enumerate(columns):
            whole = cells if n in self.right else " ".join(cells).split()
            least.append(max(map(text_width, [*heading.split(), *whole]), default=0))
        for _ in range(excess):
            if roomy := [n for n, width in enumerate(widths) if width > least[n]]:
                widths[max(roomy, key=widths.__getitem__)] -= 1
        return widths

    def _laid_out(self, row: Sequence[str], widths: list[int]) -> Iterator[str]:
        cells = (
            [text] if len(text) <= width else wrap(text, width, break_on_hyphens=False)
            for text, width in zip(row, widths, strict=True)
        )
        for texts in zip_longest(*cells, fillvalue=""):
            parts = (padded(text, widths[n], right=n in self.right) for n, text in enumerate(texts))
            yield GAP.join(parts).rstrip()


def branches(
    nodes: Sequence[T], below: Callable[[T], Sequence[T]], *, wide: bool = False, margin: str = ""
) -> Iterator[tuple[T, str, str]]:
    """Each node of a tree from the top, with the stem before it and the margin under it."""
    for n, node in enumerate(nodes, 1):
        fork, rail = ("└", " ") if n == len(nodes) else ("├", "│")
        fork, rail = (f"{fork}── ", f"{rail}   ") if wide else (f"{fork} ", f"{rail} ")
        yield node, margin + fork, margin + rail
        yield from branches(below(node), below, wide=wide, margin=margin + rail)
