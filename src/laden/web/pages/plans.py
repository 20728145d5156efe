"""The answers on the Plan and Timeline pages."""

from __future__ import annotations

from litestar import MediaType, post
from litestar.params import JSONBody

from laden.web.access import AuthedRequest
from laden.web.api import planning
from laden.web.pages.parts import _barred
from laden.web.pages.previews import preview
from laden.web.pages.templates import render


@post("/part/timeline", status_code=200, media_type=MediaType.HTML)
async def timeline(request: AuthedRequest, data: JSONBody[planning.Plans]) -> str:
    played = await planning.play(request, data)
    seats = {member.name: member for member in map(request.now.member, data.plans)}
    return render("parts/timeline.html", played=played, members=seats)


@post("/part/pack", status_code=200, media_type=MediaType.HTML)
async def pack(request: AuthedRequest, data: JSONBody[planning.Packing]) -> str:
    return _found(request, await planning.search(request, data))


@post("/part/share", status_code=200, media_type=MediaType.HTML)
async def share(request: AuthedRequest, data: JSONBody[planning.Sharing]) -> str:
    return _found(request, await planning.search(request, data))


def _found(visit: AuthedRequest, found: planning.Found) -> str:
    party = visit.party
    barred = found.operation and _barred(visit, preview(party, found.operation).scope)
    unit = party.rules.unit(party.rules.book.builtin("price", "item"))
    members = {member.name: member for member in visit.now.members.values()}
    return render("parts/found.html", found=found, barred=barred, members=members, unit=unit)


ROUTES = [timeline, pack, share]
