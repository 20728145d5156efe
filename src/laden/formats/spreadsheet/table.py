"""A table of cells, from a text file or one sheet of a workbook."""

from decimal import Decimal

from msgspec import Struct

CELLS = 5_000_000  # in one file, with the empty ones between

Cell = str | Decimal
"""A workbook's number is a Decimal, since it needs no guess at its decimal mark."""


class Worksheet(Struct):
    rows: list[list[Cell]]
    name: str = ""  # of a workbook's sheet
    separator: str = ""  # of a text file
    merged: list[tuple[int, int, int]] = []  # first row, last row and column
