"""Handing out links, and revoking them. Only the GM does that."""

from __future__ import annotations

from litestar import Response, get, post
from litestar.params import JSONBody
from msgspec import Struct

from laden.web.access import AuthedRequest, gm_only
from laden.web.api.answers import Exact, Signed
from laden.web.links import Link


class Revocation(Signed):
    who: str | None = None


class LinkInfo(Struct):
    """A character's name and id, which are null for the GM."""

    who: str | None
    id: str | None
    url: str


@get("/links", guards=[gm_only])
async def links(request: AuthedRequest) -> list[LinkInfo]:
    """The GM's link, and one for each character."""
    party = request.now.party
    ids = [character.id for character in party.characters.values()] if party else []
    return [_info(request, link) for link in request.served.links.of_all([None, *ids])]


@post("/links/revoke", status_code=200, guards=[gm_only])
async def revoke(request: AuthedRequest, data: JSONBody[Revocation]) -> Response[LinkInfo]:
    """Revoke a character's link, or with no `who` the GM's own, and get a new one."""
    served = request.served
    who = None if data.who is None else request.party.character(data.who).id
    signed = data.request and f"revoke {who} {data.request}"
    link = await served.change(lambda: served.links.renew(who), signed)
    cookies = [request.cookie(link.secret)] if link.gm and request.is_by_cookie else []
    return Exact(_info(request, link), cookies=cookies)


def _info(request: AuthedRequest, link: Link) -> LinkInfo:
    name = link.who and request.party.holder(link.who).name
    return LinkInfo(name, link.who, request.served.url(link))


ROUTES = [links, revoke]
