"""The filled fields of a PDF form, read within limits on the work that a file can ask for."""

from __future__ import annotations

import logging
from io import BytesIO
from typing import Any

from pypdf import PdfReader, apply_configuration
from pypdf.errors import DependencyError, LimitReachedError
from pypdf.generic import NullObject, PdfObject, StreamObject

from laden.base import limits
from laden.base.errors import LadenError

DOWNLOAD = "In D&D Beyond, choose Manage, then Export to PDF, and give the file that it downloads."

# pypdf logs each flaw that it works around, and with no handler Python prints them all.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

_UNPACKED = f"{limits.PDF_UNPACKED_BYTES // 2**20} MiB of unpacked data"


class _PastLimit(BaseException):
    """Not an Exception, since pypdf takes those for damage and tries to read on."""


class _MeteredBytes(BytesIO):
    """pypdf's time and memory go by how often it reads, and not by the file's size."""

    reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads += 1
        if self.reads > limits.PDF_READS:
            raise _PastLimit(f"{limits.PDF_READS:,} steps of reading")
        return BytesIO.read(self, size)


class _MeteredReader(PdfReader):
    """pypdf limits each compressed stream, but not their total."""

    unpacked = 0

    def cache_indirect_object(
        self, generation: int, idnum: int, obj: PdfObject | None
    ) -> PdfObject | None:
        if isinstance(obj, StreamObject):
            self.unpacked += len(obj.get_data())
            if self.unpacked > limits.PDF_UNPACKED_BYTES:
                raise _PastLimit(_UNPACKED)
        return super().cache_indirect_object(generation, idnum, obj)


def read_form(content: bytes) -> list[dict[str, str]]:
    """Each page's fields, by name in lower case and with no spaces."""
    try:
        if len(content) > limits.PDF_BYTES:
            raise _PastLimit(f"{limits.PDF_BYTES // 2**20} MiB")
        if b"%%EOF" not in content[-1024:]:  # pypdf would go back to an earlier revision
            raise LadenError(
                f"is a PDF that is damaged or cut short. {DOWNLOAD}", code="unreadable"
            )
        with apply_configuration(
            zlib_maximum_output_length=limits.PDF_UNPACKED_BYTES,
            zlib_maximum_recovery_input_length=100_000,
            lzw_maximum_output_length=limits.PDF_UNPACKED_BYTES,
            run_length_maximum_output_length=limits.PDF_UNPACKED_BYTES,
            brotli_maximum_output_length=limits.PDF_UNPACKED_BYTES,
            stream_filters_maximum_length=2,
            page_tree_maximum_entries=10 * limits.PDF_PAGES,
            jbig2dec_binary=None,
        ):
            return _pages(content)
    except LadenError:
        raise
    except _PastLimit as limit:
        problem = f"is a PDF past the limit of {limit}, so it is damaged or is no character sheet."
        raise LadenError(f"{problem} {DOWNLOAD}", code="limit") from None
    except DependencyError:  # for a cipher
        raise _encrypted() from None
    except Exception as error:  # on a damaged file, pypdf raises errors of every kind
        if any(isinstance(each, LimitReachedError) for each in (error, error.__context__)):
            problem = f"is a PDF past a limit, such as {limits.PDF_PAGES} pages or {_UNPACKED}."
            raise LadenError(f"{problem} {DOWNLOAD}", code="limit") from None
        raise LadenError(f"is a PDF that is damaged. {DOWNLOAD}", code="unreadable") from None


def _encrypted() -> LadenError:
    return LadenError(f"is a PDF that is encrypted. {DOWNLOAD}", code="unreadable")


def _pages(content: bytes) -> list[dict[str, str]]:
    reader = _MeteredReader(
        _MeteredBytes(content),
        xref_stream_maximum_entries=limits.PDF_OBJECTS,
        xref_rebuild_maximum_entries=limits.PDF_OBJECTS,
    )
    if reader.is_encrypted:
        raise _encrypted()
    if len(reader.pages) > limits.PDF_PAGES:
        raise _PastLimit(f"{limits.PDF_PAGES} pages")
    # The site's file has no /AcroForm, so the fields are found through their pages.
    widgets: list[list[Any]] = [page.annotations or [] for page in reader.pages]
    if sum(map(len, widgets)) > limits.PDF_FIELDS:
        raise _PastLimit(f"{limits.PDF_FIELDS:,} fields")
    return [dict(_field(each.get_object()) for each in page) for page in widgets]


def _field(widget: Any) -> tuple[str, str]:
    # An editor that saves the file again may move both to the widget's parent.
    field = widget if "/T" in widget or "/Parent" not in widget else widget["/Parent"]
    name, value = (field.get(key, NullObject()).get_object() for key in ("/T", "/V"))
    return "".join(_text(name)[: limits.NAME_LENGTH].split()).lower(), _text(value)


def _text(value: object) -> str:
    if isinstance(value, bytes):  # pypdf could not tell its encoding
        return value[: limits.NOTE_LENGTH].decode("latin-1")
    return value[: limits.NOTE_LENGTH] if isinstance(value, str) else ""
