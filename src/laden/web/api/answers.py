"""What many of the API's requests and answers share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar
from urllib.parse import quote

from litestar import Response
from msgspec import Struct
from msgspec.structs import asdict

from laden.base.documents import to_json
from laden.base.errors import Mistake
from laden.campaign import Entry

T = TypeVar("T")


class Exact(Response[T]):
    """JSON whose numbers have their exact decimal digits."""

    def render(self, content: Any, media_type: str, enc_hook: Any = None) -> bytes:
        return content if isinstance(content, bytes) else to_json(content)


class Failure(Struct, omit_defaults=True):
    """`error` is in words, and `mistakes` has the same as data."""

    error: str
    mistakes: tuple[Mistake, ...] = ()


class Signed(Struct, kw_only=True, forbid_unknown_fields=True):
    """`request` is an id that makes a change safe to send twice. `revision` is the last seen."""

    request: str | None = None
    revision: int | None = None


class ChangeReport(Entry, frozen=True):
    """A line of the journal. `lines` tell its differences in words."""

    lines: tuple[str, ...] = ()


def report(entry: Entry, notes: Iterable[str] = ()) -> ChangeReport:
    lines = [line.strip() for line in entry.told_differences()]
    return ChangeReport(**asdict(entry), lines=(*lines, *notes))


def attachment(name: str, content: bytes) -> Response[bytes]:
    name = quote(name, safe="", errors="replace")
    return Response(
        content, headers={"content-disposition": f"attachment; filename*=UTF-8''{name}"}
    )
