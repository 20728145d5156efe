"""What the workbook library doesn't tell: how large a file is, and how its cells are shown.

The library sets memory aside for every cell up to the last, so the last is found first. It also
takes a failed formula for an empty cell, and knows nothing of formats.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import product
from pathlib import PurePosixPath
from xml.parsers import expat

from msgspec import Struct

from laden.base.errors import LadenError
from laden.formats.lists.lines import CELLS

TEXT_BYTES = 2**30  # if every cell held the longest text, as a shared string lets it
UNSAVED = "#NO SAVED RESULT"

_REFERENCE = re.compile(r"([A-Z]{1,9})(\d{1,12})")  # "B12"
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)')  # in a format: "kg", \k or [$kg]
_SHOWN_UNIT = re.compile(r"[-\d.,\s]+([^\W\d][^\d]*)")  # "10,0 kg"

Attributes = dict[str, str]


class Look(Struct, frozen=True):
    """How a cell is shown."""

    unit: str = ""
    indent: int = 0
    failure: str = ""  # of its formula


_PLAIN = Look()
Looks = dict[tuple[int, int], Look]
"""By row and column, from 1."""


def scan(parts: Mapping[str, bytes]) -> dict[str, Looks]:
    """The cells of each sheet that are not plain. Raises ValueError if the XML is damaged."""
    scanner = _Scanner()
    for name in sorted(parts, key=lambda name: name not in ("xl/styles.xml", "xl/workbook.xml")):
        scanner.scan(parts[name], name)
    by_part = {name: scanner.targets.get(link, "") for name, link in scanner.sheets.items()}
    return scanner.looks | {name: scanner.looks.get(part, {}) for name, part in by_part.items()}


class _Scanner:
    """Goes through the XML of either format."""

    def __init__(self) -> None:
        self.looks: dict[str, Looks] = {}  # by the name of an xlsx part or an ods sheet
        self.sheets: dict[str, str] = {}  # each name, and its link to a part
        self.targets: dict[str, str] = {}
        self.units: dict[str, str] = {}  # of each number format
        self.styles: list[Look] = []
        self.is_stale = False  # whether its formulas are to be worked out when it is opened
        self.section = self.sheet = self.shown = ""
        self.cell: Attributes | None = None
        self.has_formula = False
        self.cells = self.filled = self.longest = self.length = 0  # `cells` are of sheets before
        self.row = self.column = self.height = self.width = 0
        self.down = self.across = 1  # how often an ods row or cell repeats

    def scan(self, part: bytes, name: str) -> None:
        self.sheet = PurePosixPath(name).name
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        try:
            parser.Parse(part, True)
        except (expat.ExpatError, LookupError):
            # Pictures are no XML. A sheet that isn't may hide cells beyond the fault.
            if b"sheetData" in part or name == "content.xml" or name.endswith("Strings.xml"):
                raise ValueError from None
        self._close_cell()

    def _start(self, tag: str, given: Attributes) -> None:
        match tag := tag.rpartition(":")[2]:
            case "c":
                self._open_cell(given)
                if parts := _REFERENCE.fullmatch(given.get("r", "").upper()):
                    letters = reversed(parts[1])
                    self.column = sum((ord(c) - 64) * 26**n for n, c in enumerate(letters))
                    self.row = int(parts[2])
                elif "r" in given:
                    raise ValueError
                else:
                    self.column += 1
            case "v" | "f" | "is" | "p":
                self.has_formula |= tag == "f"
                self.section, self.shown = tag, ""
                self._fill()
            case "row":
                self._close_cell()
                self.row, self.column = abs(int(given.get("r", self.row + 1))), 0
            case "extLst":  # what follows the cells has formulas of its own
                self._close_cell()
            case "si":
                self.length = 0
            case "table-row":
                self._close_cell()
                self.down = abs(int(given.get("table:number-rows-repeated", 1)))
                self.row, self.column = self.row + self.down, 0
            case "table-cell" | "covered-table-cell":
                self._open_cell(given)
                self.across = abs(int(given.get("table:number-columns-repeated", 1)))
                self.column += self.across
                self._text(given.get("office:string-value", "") + given.get("table:formula", ""))
                if any(name.endswith(("value", "value-type", "formula")) for name in given):
                    self._fill()
            case "s":
                self.length += abs(int(given.get("text:c", 0)))
                self._text("")
            case "sheetData" | "table":
                self._close_cell()
                self.sheet = given.get("table:name", self.sheet)
                self.cells += self.height * self.width
                self.row = self.column = self.height = self.width = 0
            case _:
                self._setting(tag, given)

    def _setting(self, tag: str, given: Attributes) -> None:
        """Take in what an xlsx file says outside its cells."""
        if tag in ("cellXfs", "cellStyleXfs", "dxfs"):
            self.section = tag
        elif tag == "numFmt":
            literals = _LITERAL.findall(given.get("formatCode", "").partition(";")[0])
            unit = "".join(map("".join, literals)).strip()
            self.units.setdefault(given.get("numFmtId", ""), unit if unit[:1].isalpha() else "")
        elif tag == "xf" and self.section == "cellXfs":
            self.styles.append(Look(self.units.get(given.get("numFmtId", ""), "")))
        elif tag == "alignment" and self.section == "cellXfs" and self.styles:
            self.styles[-1] = Look(self.styles[-1].unit, int(given.get("indent", 0)))
        elif tag == "calcPr":
            self.is_stale = given.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "sheet":
            link = next((value for name, value in given.items() if name.endswith(":id")), "")
            self.sheets[given.get("name", "")] = link
        elif tag == "Relationship" and given.get("Type", "").endswith("/worksheet"):
            self.targets[given.get("Id", "")] = PurePosixPath(given.get("Target", "")).name

    def _open_cell(self, given: Attributes) -> None:
        self._close_cell()
        self.cell, self.length = given, 0
        self.has_formula, self.section, self.shown = "table:formula" in given, "", ""

    def _close_cell(self) -> None:
        cell, self.cell = self.cell, None
        if cell is None or not (self.section or self.has_formula):
            return
        if (look := self._look(cell)) != _PLAIN:
            rows = range(self.row - self.down + 1, self.row + 1)
            columns = range(self.column - self.across + 1, self.column + 1)
            looks = self.looks.setdefault(self.sheet, {})
            looks.update(dict.fromkeys(product(rows, columns), look))

    def _look(self, cell: Attributes) -> Look:
        result = self.shown.strip() if self.section in ("v", "is", "p") else ""
        sort = cell.get("t") or cell.get("office:value-type")
        if sort == "e" or (self.has_formula and re.match(r"#[A-Z]|Err:", result)):
            return Look(failure=f"#{result.lstrip('#')[:40]}")
        has_result = result or sort in ("str", "string") or "office:value" in cell
        # A program that can't work a formula out saves 0, and marks the workbook as stale.
        if self.has_formula and (not has_result or (self.is_stale and result == "0")):
            return Look(failure=UNSAVED)
        if sort == "float" and (unit := _SHOWN_UNIT.fullmatch(result)):
            return Look(unit[1])
        style = int(cell.get("s", 0))
        return self.styles[style] if 0 <= style < len(self.styles) else _PLAIN

    def _text(self, text: str) -> None:
        self.length += len(text)
        self.shown = (self.shown + text)[:80]
        self.longest = max(self.longest, self.length)
        if self.longest * self.filled > TEXT_BYTES:
            raise LadenError(
                "has too much text in its cells. Remove the longest notes.", code="limit"
            )

    def _fill(self) -> None:
        self.filled += self.down * self.across
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        if self.cells + self.height * self.width > CELLS:
            raise LadenError(
                f"spans over {CELLS:,} cells, as far as row {self.height:,} and column"
                f" {self.width:,}. Clear any stray cells far from the list.",
                code="limit",
            )
