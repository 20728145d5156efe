"""Questions that can take a while: the optimiser's and the timeline. They change nothing."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from litestar import post
from litestar.params import JSONBody
from msgspec import Meta, Struct
from msgspec.structs import asdict

from laden import optimise
from laden.base.errors import Refused
from laden.base.numbers import Number, StatValue
from laden.explain.changes import Difference
from laden.party.party import Party
from laden.play.operations import Batch
from laden.play.timeline import TimedAction, timeline
from laden.web.access import AuthedRequest

SEARCH_SECONDS = 60
SEARCHES = 4  # at once. Others wait their turn
TURNS = 200

T = TypeVar("T")

# Threads of their own, so that changes never wait behind a search.
_searchers = ThreadPoolExecutor(SEARCHES)


class _Question(Struct, kw_only=True, forbid_unknown_fields=True):
    stash: str | None = None
    maximise: str | None = None
    minimise: str | None = None
    keep: list[str] = []
    at_least: dict[str, str | float] = {}
    at_most: dict[str, str | float] = {}
    band: str | None = None
    no_slower: bool = False
    require: list[str] = []
    ban: list[str] = []
    ignore: list[str] = []
    change_outfit: bool = False
    time_limit: Annotated[float, Meta(gt=0, le=SEARCH_SECONDS)] = 15


class Packing(_Question, kw_only=True):
    who: str
    shop: str | None = None
    drop: bool = False
    repack: bool = True
    lose_penalty: bool = False


class Sharing(_Question, kw_only=True):
    among: list[str] = []
    most: str | None = None
    repack: bool = False


class Found(Struct):
    """To make it so, send `operation` with this `revision` to /api/operations."""

    status: Literal["optimal", "feasible", "infeasible"]
    verdict: str
    objective: StatValue | None
    moves: list[optimise.ProposedMove]
    changes: list[Difference]
    cost: Number
    notes: list[str]
    summary: list[optimise.SummaryLine]
    outfit_changed: bool
    remedies: list[str]
    operation: Batch | None
    revision: int


class Plans(Struct, forbid_unknown_fields=True):
    plans: dict[str, str]
    turns: Annotated[int, Meta(ge=1, le=TURNS)] = 10
    seed: int = 0


class Played(Struct):
    events: list[TimedAction]
    turns: int
    seconds: Number | None


async def search(visit: AuthedRequest, question: Packing | Sharing) -> Found:
    """A link has one search at a time: a new one makes the last settle for its best so far."""
    served, link, stop = visit.served, visit.link, threading.Event()
    now = visit.now
    if earlier := served.searches.get(link):
        earlier.set()
    served.searches[link] = stop
    return await _aside(partial(_find, now.started, now.revision, question, stop))


def _find(party: Party, revision: int, question: _Question, stop: threading.Event) -> Found:
    ask: Any = optimise.pack if isinstance(question, Packing) else optimise.share
    answer: optimise.Answer = ask(party, **asdict(question), stop=stop)
    operation, notes = None, list(answer.notes)
    try:
        operation = answer.operation
    except Refused as error:
        notes.append(f"It can't be applied: {error}")
    return Found(
        status=answer.status,
        verdict=answer.verdict,
        objective=answer.objective,
        moves=list(answer.moves),
        changes=answer.changes,
        cost=answer.cost,
        notes=notes,
        summary=optimise.summary(answer),
        outfit_changed=answer.outfit_changed,
        remedies=list(answer.remedies),
        operation=operation,
        revision=revision,
    )


async def play(visit: AuthedRequest, data: Plans) -> Played:
    played = await _aside(partial(timeline, visit.party, data.plans, data.turns, data.seed))
    return Played(played.events, played.turns, played.seconds)


async def _aside(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_searchers, work)


@post("/pack", status_code=200)
async def pack(request: AuthedRequest, data: JSONBody[Packing]) -> Found:
    """What one character should take or drop, as `laden pack` finds it."""
    return await search(request, data)


@post("/share", status_code=200)
async def share(request: AuthedRequest, data: JSONBody[Sharing]) -> Found:
    """How to hand out a stash, as `laden share` finds it."""
    return await search(request, data)


@post("/stop", status_code=204)
async def stop(request: AuthedRequest) -> None:
    """Make this link's search answer now, with its best so far."""
    if running := request.served.searches.get(request.link):
        running.set()


@post("/timeline", status_code=200)
async def turns(request: AuthedRequest, data: JSONBody[Plans]) -> Played:
    """Play repeating plans on the rulebook's clock, as `laden timeline` does."""
    return await play(request, data)


ROUTES = [pack, share, stop, turns]
