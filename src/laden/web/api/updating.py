"""The routes of an update from a file: its dialog, its review and the change itself."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import Annotated, TypeVar

from litestar import MediaType, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromQuery, MultipartBody, QueryParameter
from msgspec import Struct

from laden.base import limits
from laden.formats.opening import Upload
from laden.merge import since_import
from laden.web.access import AuthedRequest
from laden.web.api.answers import ChangeReport, report
from laden.web.pages import updates
from laden.web.pages.dialogs import HTML, read_json
from laden.web.pages.templates import render

F = TypeVar("F")


class UpdateUpload(Struct):
    """`form` is JSON, such as {"who": "Bo", "choices": {"rations": "file"}}."""

    files: list[UploadFile]
    form: str

    async def read(self, shape: type[F]) -> tuple[list[Upload], F]:
        files = [(file.filename, await file.read()) for file in self.files]
        return files, read_json(self.form, shape)


@get("/dialog/update", **HTML)
def dialog(request: AuthedRequest, who: FromQuery[str]) -> str:
    now, character = request.now, request.party.character(who)
    editable = request.table.may_change(character.id, request.party)
    return render(
        "dialogs/update.html",
        now=now,
        member=now.member(character.id),
        editable=editable,
        since=since_import(character) if editable else None,
    )


@post(
    "/part/update",
    status_code=200,
    media_type=MediaType.HTML,
    request_max_body_size=limits.FILE_BYTES,
)
async def review(request: AuthedRequest, data: MultipartBody[UpdateUpload]) -> str:
    return await asyncio.to_thread(
        updates.review, request.table, request.now, *await data.read(updates.UpdateForm)
    )


@post("/update", status_code=200, request_max_body_size=limits.FILE_BYTES)
async def update(
    request: AuthedRequest,
    data: MultipartBody[UpdateUpload],
    request_id: Annotated[str | None, QueryParameter(name="request")] = None,
) -> ChangeReport:
    """Merge a new export into a character. It is refused while a conflict is open."""
    make = partial(
        updates.apply,
        request.table,
        request.party,
        *await data.read(updates.UpdateForm),
        request_id,
    )
    return report(await request.served.change(make))


ROUTES = [update]
PAGES = [dialog, review]
