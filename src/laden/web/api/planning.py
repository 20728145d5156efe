"""Questions that can take a while: the optimiser's and the timeline. They change nothing."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated, TypeVar

from litestar import Response, post
from litestar.openapi import ResponseSpec
from litestar.params import JSONBody
from msgspec import Meta, Struct

from laden.base.numbers import Number
from laden.party.party import Party
from laden.play.timeline import Interrupted, TimedAction, timeline
from laden.web.access import AuthedRequest
from laden.web.advice import ADVICE
from laden.web.api.answers import Exact, Failure
from laden.web.searching import Finding, Found, Packing, Sharing, find

SEARCHES = 4  # at once. Others wait their turn
TURNS = 200

T = TypeVar("T")

# Threads of their own, so that changes never wait behind a search.
_searchers = ThreadPoolExecutor(SEARCHES)


class Plans(Struct, forbid_unknown_fields=True):
    plans: dict[str, str] = {}
    turns: Annotated[int, Meta(ge=1, le=TURNS)] = 10
    seed: int = 0


class Played(Struct):
    events: list[TimedAction]
    turns: int
    seconds: Number | None


class CutShort(Failure, kw_only=True):
    """A step was refused. `played` has all before it, and counts only the whole turns."""

    played: Played


def play(party: Party, plans: Plans) -> Played | CutShort:
    try:
        done = timeline(party, plans.plans, plans.turns, plans.seed)
    except Interrupted as error:
        so_far = Played(error.played.events, error.played.turns, error.played.seconds)
        return CutShort(error.advising(ADVICE), error.details, played=so_far)
    return Played(done.events, done.turns, done.seconds)


async def search(request: AuthedRequest, question: Packing | Sharing) -> Finding:
    """A link has one search at a time: a new one makes the last settle for its best so far."""
    served, link, stop = request.served, request.link, threading.Event()
    if earlier := served.searches.get(link):
        earlier.set()
    served.searches[link] = stop
    finding = await aside(partial(find, request.now, question, stop))
    served.findings.keep(link.who, finding)
    return finding


async def aside(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_searchers, work)


@post("/pack", status_code=200)
async def pack(request: AuthedRequest, data: JSONBody[Packing]) -> Found:
    """What one character should take or drop, as `laden pack` finds it."""
    return (await search(request, data)).found


@post("/share", status_code=200)
async def share(request: AuthedRequest, data: JSONBody[Sharing]) -> Found:
    """How to hand out a stash, as `laden share` finds it."""
    return (await search(request, data)).found


@post("/stop", status_code=204)
async def stop(request: AuthedRequest) -> None:
    """Make this link's search answer now, with its best so far."""
    if running := request.served.searches.get(request.link):
        running.set()


@post(
    "/timeline",
    status_code=200,
    responses={
        200: ResponseSpec(Played, generate_examples=False, description="All was played."),
        409: ResponseSpec(CutShort, generate_examples=False, description="A step was refused."),
    },
)
async def turns(request: AuthedRequest, data: JSONBody[Plans]) -> Response[Played | CutShort]:
    """Play repeating plans on the rulebook's clock, as `laden timeline` does."""
    result = await aside(partial(play, request.party, data))
    return Exact(result, status_code=409 if isinstance(result, CutShort) else 200)


ROUTES = [pack, share, stop, turns]
