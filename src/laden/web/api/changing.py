"""Changes to the campaign."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from litestar import get, post
from litestar.params import FromQuery, JSONBody

from laden.campaign import Entry
from laden.play.operations import AnyOperation
from laden.web.access import AuthedRequest
from laden.web.api.answers import ChangeReport, Signed, report


class Proposal(Signed):
    operation: AnyOperation


@post("/operations", status_code=200)
async def apply(request: AuthedRequest, data: JSONBody[Proposal]) -> ChangeReport:
    """Make a change."""
    make = partial(request.table.apply, data.operation, request_id=data.request, seen=data.revision)
    return report(await request.served.change(make))


@post("/preview", status_code=200, sync_to_thread=True)
def preview(request: AuthedRequest, data: JSONBody[Proposal]) -> ChangeReport:
    """What a change would do. Nothing is stored, so any link may try any operation."""
    return report(request.table.preview(data.operation))


@post("/undo", status_code=200)
async def undo(request: AuthedRequest, data: JSONBody[Signed | None] = None) -> ChangeReport:
    """Take back the latest change that still stands. A player can take back only their own."""
    return await _reverse(request, request.table.undo, data or Signed())


@post("/redo", status_code=200)
async def redo(request: AuthedRequest, data: JSONBody[Signed | None] = None) -> ChangeReport:
    """Make the latest undone change again."""
    return await _reverse(request, request.table.redo, data or Signed())


@get("/answer", sync_to_thread=True)
def answer(request: AuthedRequest, to: FromQuery[str]) -> ChangeReport | None:
    """The answer to the change that had this `request` id, or null if it was never made."""
    entry = request.table.answer(to)
    return report(entry) if entry else None


async def _reverse(request: AuthedRequest, way: Callable[..., Entry], data: Signed) -> ChangeReport:
    make = partial(way, request_id=data.request, seen=data.revision)
    return report(await request.served.change(make))


ROUTES = [apply, preview, undo, redo, answer]
