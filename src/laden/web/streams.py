"""Server-sent events, for pages and for programs."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable

from litestar.exceptions import TooManyRequestsException
from litestar.response import Stream

from laden.base.documents import to_json
from laden.base.errors import LadenError
from laden.web.access import AuthedRequest

STREAMS = 200  # open at once with one link
QUIET_SECONDS = 15  # after which a stream says that it is alive


def follow(visit: AuthedRequest, news: Callable[[], tuple[str, object]]) -> Stream:
    """Send `news()`, an event's name and data, now and after each change.

    Nothing is queued: a slow reader skips to the latest. `reload` ends a stream whose link or
    subject is gone.
    """
    served, link = visit.served, visit.link
    if served.listeners.count(link) >= STREAMS:
        raise TooManyRequestsException(f"This link has {STREAMS} pages open. Close some.")

    async def events() -> AsyncIterator[bytes]:
        served.listeners.append(link)
        try:
            while served.is_valid(link) and not served.closed:
                changed = served.changed
                yield _event(*news())
                while not await _within(changed, QUIET_SECONDS):
                    yield _event("alive", None)
        except LadenError:
            pass  # loading the page again will say why
        finally:
            served.listeners.remove(link)
        if not served.closed:
            yield _event("reload", None)

    return Stream(events(), media_type="text/event-stream")


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(data))


async def _within(event: asyncio.Event, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return False
