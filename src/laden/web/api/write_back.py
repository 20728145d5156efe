"""The routes that write gear for Foundry and GCS: into a character's file, or as loot."""

from __future__ import annotations

import asyncio

from litestar import MediaType, Response, get, post
from litestar.params import FromQuery, MultipartBody

from laden.base import limits
from laden.formats.write_back import loot_actor
from laden.web.access import AuthedRequest
from laden.web.api.answers import attachment
from laden.web.api.updating import UpdateUpload
from laden.web.pages import write_back

_FILE = "application/octet-stream"


@post(
    "/part/write-back",
    status_code=200,
    media_type=MediaType.HTML,
    request_max_body_size=limits.FILE_BYTES,
)
async def review(request: AuthedRequest, data: MultipartBody[UpdateUpload]) -> str:
    files, form = await data.read(write_back.WriteBackForm)
    return await asyncio.to_thread(write_back.review, request.table, request.now, files, form)


@post("/write-back", status_code=200, media_type=_FILE, request_max_body_size=limits.FILE_BYTES)
async def into(request: AuthedRequest, data: MultipartBody[UpdateUpload]) -> Response[bytes]:
    """A character's own file with Laden's gear in it. It is refused while a conflict is open."""
    files, form = await data.read(write_back.WriteBackForm)
    file = await asyncio.to_thread(write_back.download, request.table, request.now, files, form)
    return attachment(*file)


@get("/loot", sync_to_thread=True, media_type=_FILE)
def loot(request: AuthedRequest, who: FromQuery[str]) -> Response[bytes]:
    """A stash as a Foundry actor of loot."""
    written = loot_actor(request.party.holder(who))
    return attachment(f"{written.who}.json", written.content)


ROUTES = [into, loot]
PAGES = [review]
