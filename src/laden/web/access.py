"""Who is asking, and what their link lets them do."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from litestar import Request
from litestar.connection import ASGIConnection
from litestar.datastructures import Cookie
from litestar.exceptions import NotAuthorizedException, PermissionDeniedException
from litestar.handlers import BaseRouteHandler

from laden.base.errors import join_words
from laden.campaign import Entry
from laden.party.party import Party
from laden.play.operations import Operation, Reach
from laden.web.links import Link
from laden.web.table import Table

COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep one


class Visit(Request[Any, Any, Any]):
    """A request to the table."""

    @property
    def table(self) -> Table:
        table: Table = self.app.state.table
        return table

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
        if link := self.table.links.find(secret.strip()):
            await self.table.refresh()
        if link is None or not stands(link, self.table):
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
        return f"laden-{urlsplit(self.table.address).port}"

    def permit(self, operation: Operation) -> None:
        if self.link.gm:
            return
        party = self.table.campaign.party
        if reason := forbidden(self.link, operation.reach(party), party):
            raise PermissionDeniedException(reason)


def stands(link: Link, table: Table) -> bool:
    """Whether a link is neither revoked, nor for a character who has left."""
    party = table.now.party
    present = link.gm or (party is not None and link.who in party.characters)
    return present and table.links.holds(link)


def may_change(link: Link, name: str, party: Party) -> bool:
    return link.gm or name == link.who or name in party.stashes


def forbidden(link: Link, reach: Reach, party: Party) -> str | None:
    """Why a link doesn't allow a change, if it doesn't."""
    if link.gm:
        return None
    if others := sorted(name for name in reach.changes if not may_change(link, name, party)):
        return f"Your link is for {link.who}, so it can't change {join_words(others)}."
    return "Only the GM can do that." if reach.table else None


def may_reverse(link: Link, entry: Entry, party: Party) -> bool:
    """A player can undo and redo only their own changes."""
    return link.gm or (entry.by == link.name and not forbidden(link, entry.reach, party))


async def linked(visit: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    """A guard: it runs before a request's body is read."""
    assert isinstance(visit, Visit)
    await visit.admit(visit.secret)


async def gm_only(visit: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
    assert isinstance(visit, Visit)
    if not visit.link.gm:
        raise PermissionDeniedException("Only the GM can do that.")
