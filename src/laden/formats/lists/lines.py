"""A file as lines of cells, whatever its format."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from msgspec import Struct

CELLS = 5_000_000  # in one file, with the empty ones between
ROWS = 250_000  # that are not blank
LINE_LENGTH = 3_000  # over which a line or a cell is prose, and is not looked into


class NumberWithUnit(Struct, frozen=True):
    """A workbook's number, with the unit that its format shows."""

    number: Decimal
    unit: str

    def __str__(self) -> str:
        return f"{self.number:f} {self.unit}"


Cell = str | Decimal | NumberWithUnit
"""A workbook's number is a Decimal, since it needs no guess at its decimal mark."""


class ListLine(Struct):
    """A row of a table, or a line of text, which has one cell."""

    number: int
    cells: list[Cell]
    form: Literal["row", "header", "heading", "bullet", "text"] = "row"
    depth: int = 0  # how far a line of text is indented, or a heading's level
    indents: dict[int, int] | None = None  # of a row's cells, by column
    strong: bool = False  # set off as headings are, such as in bold
    struck: bool = False
    numbered: bool = False  # its bullet is a number
    merged: dict[int, Cell] | None = None  # by column, the cells that it shares with a row above


class Worksheet(Struct):
    """The lines that are not blank."""

    lines: list[ListLine]
    name: str = ""  # of a workbook's sheet
    separator: str = ""  # of a CSV file
    document: bool = False  # Markdown or plain text, which may have much that is not gear


def text_of(cell: Cell) -> str:
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def indents_of(cells: Iterable[object]) -> dict[int, int] | None:
    found = {
        at: indent_of(c) for at, c in enumerate(cells) if isinstance(c, str) and c[:1].isspace()
    }
    return found or None


def indent_of(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4)) if text.strip() else 0
