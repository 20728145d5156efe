"""Tables and trees as lines of text. Rich is too slow for a long sweep or a large party."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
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
    """The one style of table that commands print. `right` lists the columns of numbers.

    If it is wider than the page and `wraps`, its widest text takes more lines. Numbers never do.
    """

    def __init__(
        self,
        *headings: str,
        rows: Iterable[Sequence[str]] = (),
        right: Container[int] = (),
        wraps: bool = True,
    ) -> None:
        self.headings, self.rows, self.right, self.wraps = headings, list(rows), right, wraps

    def add_row(self, *cells: str) -> None:
        self.rows.append(cells)

    def lines(self) -> list[Line]:
        head: list[Sequence[str]] = [self.headings]
        body = self.rows
        if self.wraps:
            widths = self._fitted_widths()
            head, body = _wrapped(head, widths), _wrapped(body, widths)
        columns = []
        for n, column in enumerate(zip(*head, *body, strict=True)):
            distinct = set(column)  # a sweep's million cells are mostly alike
            width = max(map(text_width, distinct))
            cells = {cell: padded(cell, width, right=n in self.right) for cell in distinct}
            columns.append(map(cells.__getitem__, column))
        texts = list(map(GAP.join, zip(*columns, strict=True)))
        rule = "\u2500" * min(text_width(texts[0]), page_width() - 1)
        return [
            *(Line([(text.rstrip(), "bold")]) for text in texts[: len(head)]),
            Line([("\n".join([rule, *map(str.rstrip, texts[len(head) :])]), "")]),
        ]

    def _fitted_widths(self) -> list[int]:
        widths, least = [], []
        for n, (heading, *cells) in enumerate(zip(self.headings, *self.rows, strict=True)):
            whole = cells if n in self.right else " ".join(cells).split()
            widths.append(min(max(map(text_width, [heading, *cells])), page_width()))
            least.append(max(map(text_width, [*heading.split(), *whole]), default=0))
        for _ in range(sum(widths) + len(GAP) * (len(widths) - 1) - page_width()):
            if roomy := [n for n, width in enumerate(widths) if width > least[n]]:
                widths[max(roomy, key=widths.__getitem__)] -= 1
        return widths


def _wrapped(rows: list[Sequence[str]], widths: list[int]) -> list[Sequence[str]]:
    lines: list[Sequence[str]] = []
    for row in rows:
        lines += zip_longest(*map(_cell_lines, row, widths), fillvalue="")
    return lines


def _cell_lines(text: str, width: int) -> list[str]:
    width += max(0, len(text) - text_width(text))  # `wrap` counts accents and joiners as letters
    return [text] if len(text) <= width else wrap(text, width, break_on_hyphens=False)


def branches(
    nodes: Sequence[T], below: Callable[[T], Sequence[T]], *, wide: bool = False, margin: str = ""
) -> Iterator[tuple[T, str, str]]:
    """Each node of a tree from the top, with the stem before it and the margin under it."""
    for n, node in enumerate(nodes, 1):
        fork, rail = ("└", " ") if n == len(nodes) else ("├", "│")
        fork, rail = (f"{fork}── ", f"{rail}   ") if wide else (f"{fork} ", f"{rail} ")
        yield node, margin + fork, margin + rail
        yield from branches(below(node), below, wide=wide, margin=margin + rail)
