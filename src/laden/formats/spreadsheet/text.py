"""Reading CSV and TSV files."""

from __future__ import annotations

import csv
import io
import re
from itertools import islice

from charset_normalizer import from_bytes

from laden.base.errors import LadenError
from laden.formats.spreadsheet.columns import HEADER_ROWS, familiarity
from laden.formats.spreadsheet.table import CELLS, Cell, Worksheet

_INERT = re.compile(r"^'(?='*[-=+@])")  # the apostrophe that keeps text from being a formula


def read_text(content: bytes) -> list[Worksheet]:
    """The separator is the one under which the header makes most sense."""
    found = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9).best()
    text = str(found or "").removeprefix("\ufeff")
    if not text or "\0" in text:
        raise LadenError("is not text that Laden can read. Save it again as CSV in UTF-8.")
    if sum(map(text.count, ",;\t\n")) > CELLS:
        raise LadenError(f"has over {CELLS:,} cells. Split it up.")

    def sense(separator: str) -> int:
        lines = islice(io.StringIO(text, newline=None), HEADER_ROWS)
        return max(map(familiarity, csv.reader(lines, delimiter=separator, skipinitialspace=True)))

    rows: list[list[Cell]] = []
    try:
        separator = max(",;\t|", key=sense)
        # A quote that is never closed would swallow every row after it, and this last one too.
        lines = io.StringIO(f"{text}\n\n", newline=None)
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append([_INERT.sub("", " ".join(cell.split())) for cell in row])
    except csv.Error as error:
        raise LadenError(f"row {len(rows) + 1}: {error}. Look for a stray quote.") from None
    if rows[-1]:
        raise LadenError(
            f"row {len(rows)}: a quote is never closed. Close it, or if the file is cut short,"
            " save it again."
        )
    return [Worksheet(rows, separator=separator)]
