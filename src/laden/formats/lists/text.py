"""Reading text: CSV, TSV, Markdown, or a thing on each line."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby, islice

from charset_normalizer import from_bytes

from laden.base.errors import LadenError
from laden.formats.lists.headers import HEADER_ROWS
from laden.formats.lists.lines import CELLS, Cell, ListLine, Worksheet, indent_of, indents_of
from laden.formats.lists.titles import HEADER, familiarity

_LONGEST_HEADER = 10_000  # letters that are looked at
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits: UTF-8 hardly ever does by chance
_ALIGNED_COLUMNS = 20  # at most
_FEWEST_NUMBERED = 5  # lines that count up from 1, for that to be no chance

_INERT = re.compile(r"^'(?='*[-=+@])")  # the apostrophe that keeps "'=1+1" from being a formula
_MARKDOWN = re.compile(  # "## Gear", "**Worn", a fence, "|---|" or "[[Link"
    r"^(#{1,6} \w|\*\*\w|```| *\|? *:?-+:? *\|)|\[\[\w", re.MULTILINE
)
_PIECE = re.compile(r"\S+(?: \S+)*")  # words up to a wider gap
_BULLET = re.compile(  # "- [x] ", "1. ", "a - "
    r"^(?:[-*+•·◦▪\u2013]|\d{1,3}[.)]|[a-z](?:\)| [-+])) +(?:\[[ xX]\] +)?"
)
_NUMBERED = re.compile(r"\s*(\d{1,3}):?(?: +|$)")  # "1 Sword"


def read_text(content: bytes, ending: str) -> list[Worksheet]:
    text = _decoded(content)
    if ending in (".md", ".markdown") or (ending == ".txt" and _MARKDOWN.search(text)):
        from laden.formats.lists.markdown import read_markdown

        return [read_markdown(text)]
    return [_worksheet(text, is_table=ending != ".txt")]


def _decoded(content: bytes) -> str:
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=9)
    found = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    text = io.StringIO(str(found or "").removeprefix("\ufeff"), newline=None).read()
    if not text or "\0" in text:
        raise LadenError(
            "is not text that Laden can read. Save it again in UTF-8.", code="unreadable"
        )
    if sum(map(text.count, ",;\t\n")) > CELLS:
        raise LadenError(f"has over {CELLS:,} cells. Split it up.", code="limit")
    return text


def _worksheet(text: str, *, is_table: bool) -> Worksheet:
    """The separator is the one under which a header makes most sense."""
    top = [line[:_LONGEST_HEADER] for line in islice(io.StringIO(text), HEADER_ROWS)]
    try:
        rows = {each: [*csv.reader(top, delimiter=each, skipinitialspace=True)] for each in ",;\t|"}
    except csv.Error as error:
        raise _stray_quote(error) from None
    sense = {each: max(map(familiarity, rows[each])) for each in rows}
    if max(sense.values()) >= HEADER:
        return _table(text, max(sense, key=sense.__getitem__))
    if not is_table and (aligned := _aligned(text.split("\n"))):
        return aligned
    # With no header to go by, it is the one that splits most lines. Commas may be part of names.
    split = {each: sum(len(row) > 1 and bool(row[0]) for row in rows[each]) for each in "\t;,"}
    separator = max(split, key=split.__getitem__)
    if is_table or (separator == "\t" and 2 * split[separator] > len(top)):
        return _table(text, separator if split[separator] else ",")
    return Worksheet(plain_lines(text.split("\n")), document=True)


def _stray_quote(error: csv.Error) -> LadenError:
    return LadenError(f"{error}. Look for a stray quote.", code="unreadable")


def plain_lines(texts: list[str]) -> list[ListLine]:
    lines: list[ListLine] = []
    for number, text in enumerate(_with_full_stops(texts), 1):
        bare, bullets = _BULLET.subn("", " ".join(text.split()))
        if re.search(r"\w", bare) and not re.fullmatch(r"\d+\.", bare):
            line = ListLine(number, [bare], "bullet" if bullets else "text", indent_of(text))
            line.numbered = bool(bullets) and text.lstrip()[0].isdigit()
            lines.append(line)
    return lines


def _with_full_stops(texts: list[str]) -> Iterator[str]:
    """In "1 Sword", "2 Torch", "3 Rope" and so on, the numbers are the lines' and not counts."""
    for _, group in groupby(texts, lambda text: bool(_NUMBERED.match(text))):
        run = list(group)
        numbers = [int(found[1]) for text in run if (found := _NUMBERED.match(text))]
        counts_up = len(numbers) >= _FEWEST_NUMBERED and numbers == [*range(1, len(run) + 1)]
        if all(text.rstrip().endswith("s") for text in run[1:]):  # "2 Daggers", "3 Torches"
            counts_up = False
        yield from (_NUMBERED.sub(r"\1. ", text, count=1) if counts_up else text for text in run)


def _aligned(texts: list[str]) -> Worksheet | None:
    """Columns that are lined up with spaces. Each piece of a line is under the nearest title."""
    tops = ([*_PIECE.finditer(text)] for text in texts[:HEADER_ROWS])
    narrow = (pieces for pieces in tops if len(pieces) <= _ALIGNED_COLUMNS)
    titles = next((t for t in narrow if familiarity([piece[0] for piece in t]) >= HEADER), None)
    if titles is None:
        return None
    lines = []
    for number, text in enumerate(texts, 1):
        cells = [""] * len(titles)
        for piece in _PIECE.finditer(text):
            gaps = [max(t.start() - piece.end(), piece.start() - t.end(), 0) for t in titles]
            at = gaps.index(min(gaps))
            cells[at] = f"{cells[at]} {piece[0]}".strip()
        if re.search(r"\w", text):
            lines.append(ListLine(number, [*cells], indents={0: indent_of(text)}))
    return Worksheet(lines)


def _table(text: str, separator: str) -> Worksheet:
    # A quote that is never closed would swallow every row after it, and this last one too.
    source = [*io.StringIO(f"{text}\n\n")]
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    lines: list[ListLine] = []
    number, start, row = 0, 0, list[str]()
    try:
        for number, row in enumerate(reader, 1):
            if any(cells := [*map(_cell, row)]):
                lines.append(
                    ListLine(number, cells, indents=_indents(row, source[start], separator))
                )
            start = reader.line_num
    except csv.Error as error:
        raise _stray_quote(error).at(f"row {number + 1}") from None
    if row:
        raise LadenError(
            "a quote is never closed. Close it, or if the file is cut short, save it again.",
            code="unreadable",
        ).at(f"row {number}")
    return Worksheet(lines, separator=separator)


def _cell(text: str) -> Cell:
    text = " ".join(text.split())
    return _INERT.sub("", text) if text.startswith("'") else text


def _indents(row: list[str], written: str, separator: str) -> dict[int, int] | None:
    """The reader has skipped the spaces that indent a cell, unless they are in quotes."""
    raw = written.replace(f"{separator} ", separator).split(separator)
    return indents_of(row) or indents_of(raw if len(raw) == len(row) else raw[:1])
