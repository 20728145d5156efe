"""The review of uploads, the notes that they leave, and the question before starting again."""

from __future__ import annotations

import asyncio

from litestar import MediaType, get, post
from litestar.params import FromQuery, MultipartBody

from laden.base import limits
from laden.base.errors import LadenError, plural
from laden.campaign import Campaign
from laden.explain.tell.words import brief
from laden.web.access import AuthedRequest, gm_only
from laden.web.api.setup import UploadForm
from laden.web.pages.review import review
from laden.web.pages.templates import render


@post(
    "/part/review",
    status_code=200,
    media_type=MediaType.HTML,
    request_max_body_size=limits.FILE_BYTES,
)
async def reviewed(
    request: AuthedRequest, data: MultipartBody[UploadForm], start: FromQuery[int] = 0
) -> str:
    files, choices = await data.read(request)
    party = request.now.party
    table = request.table if party else None
    return await asyncio.to_thread(review, table, party, files, choices, start)


@get("/dialog/notes", media_type=MediaType.HTML, sync_to_thread=True)
def notes(request: AuthedRequest, revision: FromQuery[int]) -> str:
    if not 0 <= revision <= request.now.revision:
        raise LadenError("there is no such change.", code="unknown")
    (entry,) = request.table.log(1, before=revision + 1)
    found = entry.details.get("notes", ())
    return render("dialogs/notes.html", now=request.now, member=None, entry=entry, notes=found)


@get("/dialog/restart", media_type=MediaType.HTML, sync_to_thread=True, guards=[gm_only])
def restart(request: AuthedRequest) -> str:
    now, party = request.now, request.party
    return render(
        "dialogs/restart.html",
        now=now,
        member=None,
        book=party.rules.book,
        members=brief([holder.name for holder in party.holders]) if party.holders else "nobody",
        changes=plural(now.revision, "change"),
        identity=Campaign.open(request.served.path).identity,
    )


ROUTES = [reviewed, notes, restart]
