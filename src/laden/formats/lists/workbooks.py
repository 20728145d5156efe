"""Reading xlsx and ods files, once their size when unpacked is known to be bearable."""

from __future__ import annotations

import io
import zipfile
import zlib
from decimal import Decimal

import python_calamine as calamine

from laden.base.errors import LadenError
from laden.formats.lists.lines import CELLS, Cell, ListLine, NumberWithUnit, Worksheet, indents_of
from laden.formats.lists.workbook_xml import Looks, scan

UNPACKED_BYTES = 128 * 2**20
SHEETS = 500

_AGAIN = "Save it again as .xlsx, .ods or .csv."


def read_workbook(content: bytes) -> list[Worksheet]:
    """Each sheet that is not hidden."""
    parts, looks = _unpack(content)
    merges = "xl/workbook.xml" in parts  # the library reads none from ods
    try:
        book = calamine.CalamineWorkbook.from_filelike(_repack(parts))
        if len(book.sheet_names) > SHEETS:
            raise LadenError(f"has over {SHEETS} sheets. Split it up.", code="limit")
        return [
            _worksheet(
                book.get_sheet_by_name(each.name, load_merged_cells=merges),
                looks.get(each.name, {}),
                merges,
            )
            for each in book.sheets_metadata
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except BaseException as error:
        # A panic in the library's Rust is not an Exception, and its class can't be imported.
        faults = (calamine.CalamineError, ValueError, OverflowError, OSError)
        if not isinstance(error, faults) and type(error).__name__ != "PanicException":
            raise
        raise LadenError(
            f"is damaged, or has a password: {error}. {_AGAIN}", code="unreadable"
        ) from None


def _worksheet(sheet: calamine.CalamineSheet, looks: Looks, merges: bool) -> Worksheet:
    rows = dict(enumerate(sheet.to_python(skip_empty_area=False), 1))
    lines = {}
    for number, row in rows.items():
        if any(cells := [*map(_cell, row)]) or 0 in cells:
            lines[number] = ListLine(number, cells, indents=indents_of(row))
    for (number, column), look in looks.items():
        if look.failure:
            cells = lines.setdefault(number, ListLine(number, [])).cells
            cells += [""] * (column - len(cells))
            cells[column - 1] = look.failure
        elif (line := lines.get(number)) and column <= len(line.cells):
            if isinstance(cell := line.cells[column - 1], Decimal):
                line.cells[column - 1] = NumberWithUnit(cell, look.unit) if look.unit else cell
            elif look.indent:
                line.indents = (line.indents or {}) | {column - 1: look.indent}
    ranges = (merges and sheet.merged_cell_ranges) or ()
    spans = [(top + 1, min(bottom + 1, len(rows)), left) for (top, left), (bottom, _) in ranges]
    if sum(max(bottom - top, 0) for top, bottom, _ in spans) > CELLS:
        raise LadenError(f"has over {CELLS:,} merged cells. Unmerge them.", code="limit")
    for top, bottom, left in (s for s in spans if s[0] in lines and s[2] < len(lines[s[0]].cells)):
        for line in filter(None, map(lines.get, range(top + 1, bottom + 1))):
            line.merged = (line.merged or {}) | {left: lines[top].cells[left]}
    return Worksheet([lines[number] for number in sorted(lines)], sheet.name)


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return Decimal(f"{value:.15g}")  # the digits that a spreadsheet shows
    return f"the date {value}"


def _repack(parts: dict[str, bytes]) -> io.BytesIO:
    """The library is given just the parts that were checked, however it would read the archive."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    content.seek(0)
    return content


def _unpack(content: bytes) -> tuple[dict[str, bytes], dict[str, Looks]]:
    """The parts by name, if they are not too large, and how each sheet's cells are shown."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            if not {"xl/workbook.xml", "content.xml"} & set(names) or "xl/workbook.bin" in names:
                raise LadenError(
                    f"is a zip archive or a document, not a spreadsheet. {_AGAIN}",
                    code="unreadable",
                )
            if any(part.compress_type > zipfile.ZIP_DEFLATED for part in archive.infolist()):
                raise LadenError(
                    f"is compressed in a way that spreadsheets aren't. {_AGAIN}", code="unreadable"
                )
            if sum(part.file_size for part in archive.infolist()) > UNPACKED_BYTES:
                raise LadenError(
                    f"unpacks to over {UNPACKED_BYTES // 2**20} MiB. Split it up.", code="limit"
                )
            parts = {name: archive.read(name) for name in names if name}
        return parts, scan(parts)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise LadenError(
            "is cut short or damaged. Save or download it again.", code="unreadable"
        ) from None
