"""Reading xlsx and ods files, once their size when unpacked is known to be bearable."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from decimal import Decimal
from xml.parsers import expat

import python_calamine as calamine

from laden.base.errors import LadenError
from laden.formats.spreadsheet.table import CELLS, Cell, Worksheet

UNPACKED_BYTES = 128 * 2**20
TEXT_BYTES = 2**30  # if every cell held the longest text, as a shared string lets it
SHEETS = 500

_REFERENCE = re.compile(r"([A-Z]{1,9})(\d{1,12})")
_UNWORKED = re.compile(rb'(<c r="\w+"(?: s="\d+")?)><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_AGAIN = "Save it again as .xlsx, .ods or .csv."


def read_workbook(content: bytes) -> list[Worksheet]:
    """Each sheet that is not hidden."""
    parts = _unpack(content)
    merges = "xl/workbook.xml" in parts  # the library reads none from ods
    try:
        book = calamine.CalamineWorkbook.from_filelike(_repack(parts))
        if len(book.sheet_names) > SHEETS:
            raise LadenError(f"has over {SHEETS} sheets. Split it up.")
        return [
            _table(book.get_sheet_by_name(each.name, load_merged_cells=merges), merges)
            for each in book.sheets_metadata
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except BaseException as error:
        # A panic in the library's Rust is not an Exception, and its class can't be imported.
        faults = (calamine.CalamineError, ValueError, OverflowError, OSError)
        if not isinstance(error, faults) and type(error).__name__ != "PanicException":
            raise
        raise LadenError(f"is damaged, or has a password: {error}. {_AGAIN}") from None


def _table(sheet: calamine.CalamineSheet, merges: bool) -> Worksheet:
    rows = [[*map(_cell, row)] for row in sheet.to_python(skip_empty_area=False)]
    ranges = (merges and sheet.merged_cell_ranges) or ()
    merged = [(top, bottom, left) for (top, left), (bottom, _) in ranges]
    if sum(min(bottom, len(rows)) - top for top, bottom, _ in merged if top < len(rows)) > CELLS:
        raise LadenError(f"has over {CELLS:,} merged cells. Unmerge them.")
    return Worksheet(rows, sheet.name, merged=[each for each in merged if each[0] < each[1]])


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return Decimal(f"{value:.15g}")  # the digits that a spreadsheet shows
    return f"the date {value}"


def _repack(parts: dict[str, bytes]) -> io.BytesIO:
    """The library takes a failed or unworked formula for an empty cell, so make those text."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            if name.startswith("xl/worksheets/"):
                part = _UNWORKED.sub(rb'\1 t="str"><v>#FORMULA WITH NO SAVED RESULT</v></c>', part)
                part = part.replace(b' t="e">', b' t="str">')
            archive.writestr(name, part)
    content.seek(0)
    return content


def _unpack(content: bytes) -> dict[str, bytes]:
    """The parts by name, if they are not too large.

    The library sets memory aside for every cell up to the last, so the last is found first.
    """
    extent = _Extent()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            if not {"xl/workbook.xml", "content.xml"} & set(names) or "xl/workbook.bin" in names:
                raise LadenError(f"is a zip archive or a document, not a spreadsheet. {_AGAIN}")
            if any(part.compress_type > zipfile.ZIP_DEFLATED for part in archive.infolist()):
                raise LadenError(f"is compressed in a way that spreadsheets aren't. {_AGAIN}")
            if sum(part.file_size for part in archive.infolist()) > UNPACKED_BYTES:
                raise LadenError(f"unpacks to over {UNPACKED_BYTES // 2**20} MiB. Split it up.")
            parts = {name: archive.read(name) for name in names if name}
        for name, part in parts.items():
            extent.scan(part, name)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise LadenError("is cut short or damaged. Save or download it again.") from None
    return parts


class _Extent:
    """Counts cells, in the XML of either format."""

    def __init__(self) -> None:
        self.cells = self.filled = self.longest = self.length = 0  # `cells` are of sheets before
        self.row = self.column = self.height = self.width = 0
        self.down = self.across = 1  # how often an ods row or cell repeats

    def scan(self, part: bytes, name: str) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        try:
            parser.Parse(part, True)
        except (expat.ExpatError, LookupError):
            # Pictures are no XML. A sheet that isn't may hide cells beyond the fault.
            if b"sheetData" in part or name == "content.xml" or name.endswith("Strings.xml"):
                raise ValueError from None

    def _start(self, tag: str, given: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                if parts := _REFERENCE.fullmatch(given.get("r", "").upper()):
                    letters = reversed(parts[1])
                    self.column = sum((ord(c) - 64) * 26**n for n, c in enumerate(letters))
                    self.row = int(parts[2])
                elif "r" in given:
                    raise ValueError
                else:
                    self.column += 1
                self.length = 0
            case "v" | "f" | "is" | "p":
                self._fill()
            case "row":
                self.row, self.column = abs(int(given.get("r", self.row + 1))), 0
            case "si":
                self.length = 0
            case "table-row":
                self.down = abs(int(given.get("table:number-rows-repeated", 1)))
                self.row, self.column = self.row + self.down, 0
            case "table-cell" | "covered-table-cell":
                self.across = abs(int(given.get("table:number-columns-repeated", 1)))
                self.column, self.length = self.column + self.across, 0
                self._text(given.get("office:string-value", "") + given.get("table:formula", ""))
                if any(name.endswith(("value", "value-type", "formula")) for name in given):
                    self._fill()
            case "s":
                self.length += abs(int(given.get("text:c", 0)))
                self._text("")
            case "sheetData" | "table":
                self.cells += self.height * self.width
                self.row = self.column = self.height = self.width = 0

    def _text(self, text: str) -> None:
        self.length += len(text)
        self.longest = max(self.longest, self.length)
        if self.longest * self.filled > TEXT_BYTES:
            raise LadenError("has too much text in its cells. Remove the longest notes.")

    def _fill(self) -> None:
        self.filled += self.down * self.across
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        if self.cells + self.height * self.width > CELLS:
            raise LadenError(
                f"spans over {CELLS:,} cells, as far as row {self.height:,} and column"
                f" {self.width:,}. Clear any stray cells far from the list."
            )
