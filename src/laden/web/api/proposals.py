"""A player sends an answer of the optimiser to the GM, who applies or dismisses it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Struct

from laden.web.access import AuthedRequest
from laden.web.api.answers import ChangeReport, Signed, report
from laden.web.proposals import PlayerProposal, ProposalState
from laden.web.searching import Found

T = TypeVar("T")


class AboutAnswer(Signed):
    id: str


class ProposalReport(Struct):
    id: str
    who: str
    standing: ProposalState
    answer: Found


def _reported(request: AuthedRequest, proposal: PlayerProposal) -> ProposalReport:
    who = request.now.member(proposal.who).name
    return ProposalReport(proposal.id, who, proposal.standing, proposal.finding.found)


async def _telling_pages(request: AuthedRequest, work: Callable[[], T]) -> T:
    try:
        return await asyncio.to_thread(work)
    finally:  # a refusal too can settle a proposal
        await request.served.refresh()
        request.served.wake()


@get("/proposals")
async def proposals(request: AuthedRequest) -> list[ProposalReport]:
    """For the GM, those that wait. For a player, their own, with what came of it."""
    shown = request.served.proposals.shown_to(request.link.who, request.now)
    return [_reported(request, proposal) for proposal in shown]


@post("/proposals", status_code=200)
async def propose(request: AuthedRequest, data: JSONBody[AboutAnswer]) -> ProposalReport:
    """Send the GM one of this player's latest answers, in place of any sent before."""
    finding = request.served.findings.get(request.link.who, data.id)
    send = partial(request.served.proposals.send, request.table, finding)
    return _reported(request, await _telling_pages(request, send))


@post("/proposals/apply", status_code=200)
async def apply_proposal(request: AuthedRequest, data: JSONBody[AboutAnswer]) -> ChangeReport:
    """Apply a proposal, unless what it was worked out from has changed. Only the GM can."""
    apply = partial(request.served.proposals.apply, request.table, data.id)
    return report(await _telling_pages(request, apply))


@post("/proposals/dismiss", status_code=204)
async def dismiss_proposal(request: AuthedRequest, data: JSONBody[AboutAnswer]) -> None:
    """The GM turns a proposal down, or its player withdraws or closes it."""
    await _telling_pages(request, partial(request.served.proposals.dismiss, request.table, data.id))


ROUTES = [proposals, propose, apply_proposal, dismiss_proposal]
