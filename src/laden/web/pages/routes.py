"""Whole pages, and the way in."""

from __future__ import annotations

import msgspec
from litestar import MediaType, get
from litestar.params import FromQuery
from litestar.response import Redirect, Stream
from msgspec.structs import asdict, replace

from laden.base.errors import LadenError
from laden.campaign import Entry
from laden.web.access import AuthedRequest
from laden.web.api.answers import report
from laden.web.links import Link
from laden.web.pages.page import Page
from laden.web.pages.templates import render, url
from laden.web.streams import follow

PATHS = ["/", "/sheet", "/plan", "/timeline", "/history", "/table", "/print"]


@get("/join", include_in_schema=False)
async def join(request: AuthedRequest, key: FromQuery[str] = "") -> Redirect:
    """Trade a link's secret for a cookie, so that it leaves the address bar."""
    await request.admit(key)
    link = request.link
    home = "/" if link.gm else url("/sheet", who=link.who)
    return Redirect(home, status_code=303, cookies=[request.cookie(link)])


@get(PATHS, media_type=MediaType.HTML)
async def whole(request: AuthedRequest) -> str:
    page = _page({**request.query_params, "name": request.url.path.strip("/") or "party"})
    member = request.now.member(page.who) if page.who and request.now.party else None
    if member:  # from here on by id, so that the page never becomes someone else's
        page = replace(page, who=member.id)
    return render(
        "base.html",
        regions=page.regions(request.served, request.link),
        revision=request.now.revision,
        title=f"{member.name if member else page.name.capitalize()} · {request.served.path.stem}",
        live=url("/live", **asdict(page)),
    )


@get("/live")
async def live(request: AuthedRequest) -> Stream:
    """A page's regions, and from then on those that change."""
    page, link = _page(dict(request.query_params)), request.link
    sent: dict[str, str] = {}
    told = request.now.revision

    def news() -> tuple[str, object]:
        nonlocal told
        regions = page.regions(request.served, link)
        changed = {at: html for at, html in regions.items() if sent.get(at) != html}
        sent.update(regions)
        fresh = (entry for entry in request.now.recent[::-1] if entry.revision > told)
        word = next((report(entry) for entry in fresh if _concerns(entry, link)), None)
        told = request.now.revision
        return "regions", {"revision": told, "regions": changed, "word": word}

    return follow(request, news)


def _concerns(entry: Entry, link: Link) -> bool:
    """Whether to point out someone else's change: a roll, or one to this player's character."""
    return entry.player != link.who and bool(entry.dice or link.who in entry.holders)


def _page(query: dict[str, str]) -> Page:
    try:
        return msgspec.convert(query, Page, strict=False)
    except msgspec.ValidationError as error:
        raise LadenError(f"that address can't be read: {error}.") from None


ROUTES = [whole, live]
