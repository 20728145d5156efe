"""Who is asking, and what their link lets them do."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.handlers import BaseRouteHandler

from laden.campaign import Table
from laden.party.party import Party
from laden.web.links import Link
from laden.web.served import ServedCampaign
from laden.web.snapshot import Snapshot

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep one


class AuthedRequest(Request[Any, Any, Any]):
    """A request with a link. Its `table`, `now` and `party` show only what that link may see."""

    @property
    def served(self) -> ServedCampaign:
        served: ServedCampaign = self.app.state.served
        return served

    @property
    def table(self) -> Table:
        return self.served.table(self.link)

    @property
    def now(self) -> Snapshot:
        return self.served.view(self.link)

    @property
    def party(self) -> Party:
        return self.now.started

    @property
    def link(self) -> Link:
        link: Link = self.scope["user"]
        return link

    @property
    def secret(self) -> str:
        scheme, _, bearer = self.headers.get("authorization", "").partition(" ")
        return bearer if scheme.lower() == "bearer" else self.cookies.get(self._cookie_name, "")

    async def admit(self, secret: str) -> None:
        """Find the visitor's link, and bring the table up to date for them."""
        if link := self.served.links.find(secret.strip()):
            await self.served.refresh()
        if link is None or not self.served.is_valid(link):
            raise NotAuthorizedException("This table needs a link. Ask the GM for yours.")
        self.scope["user"] = link

    def cookie(self, link: Link) -> Cookie:
        # Lax, since a link is opened from a chat or a camera. The gate checks Origin.
        return Cookie(
            self._cookie_name, value=link.secret, httponly=True, samesite="lax",
            max_age=COOKIE_SECONDS,
        )  # fmt: skip

    @property
    def _cookie_name(self) -> str:
        # Browsers share cookies between ports, and one machine may serve two campaigns.
        return f"laden-{urlsplit(self.served.address).port}"


async def linked(visit: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    """A guard: it runs before a request's body is read."""
    assert isinstance(visit, AuthedRequest)
    await visit.admit(visit.secret)


async def gm_only(visit: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    assert isinstance(visit, AuthedRequest)
    if not visit.link.gm:
        raise PermissionDeniedException("Only the GM can do that.")
