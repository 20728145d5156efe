"""The web application: its routes, and how errors are answered."""

from __future__ import annotations

import asyncio
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from litestar import Litestar, Request, Response, Router
from litestar.datastructures import State
from litestar.exceptions import HTTPException
from litestar.static_files import create_static_files_router

from laden.base.errors import SHOWN, LadenError, Refused
from laden.campaign import Forbidden
from laden.web.access import AuthedRequest, linked
from laden.web.advice import ADVICE
from laden.web.api import changing, description, planning, reading, setup
from laden.web.api.answers import Exact, Failure
from laden.web.pages import dialogs, parts, plans, routes
from laden.web.pages.templates import render
from laden.web.served import ServedCampaign

REQUEST_BYTES = 2**20


def create_app(served: ServedCampaign) -> Litestar:
    @asynccontextmanager
    async def watching(_: Litestar) -> AsyncIterator[None]:
        watcher = asyncio.create_task(served.watch())
        yield
        watcher.cancel()

    api = [*reading.ROUTES, *changing.ROUTES, *planning.ROUTES, *setup.ROUTES]
    pages = [*routes.ROUTES, *dialogs.ROUTES, *parts.ROUTES, *plans.ROUTES]
    return Litestar(
        [
            Router("/api", route_handlers=api, guards=[linked], response_class=Exact),
            Router("/", route_handlers=pages, guards=[linked], include_in_schema=False),
            routes.join,
            create_static_files_router("/static", [Path(__file__).parent / "static"]),
        ],
        state=State({"served": served}),
        lifespan=[watching],
        request_class=AuthedRequest,
        request_max_body_size=REQUEST_BYTES,
        exception_handlers={Exception: _answer, 404: _answer, 405: _answer},
        openapi_config=description.CONFIG,
        plugins=[description.ExactNumbers()],
        logging_config=None,
    )


def _answer(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    status, message = _explain(error)
    headers = getattr(error, "headers", None)
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        page = render("error.html", status=status, message=message)
        return Response(page, status_code=status, media_type="text/html", headers=headers)
    mistakes = error.details[:SHOWN] if isinstance(error, LadenError) else ()
    return Exact(Failure(message, mistakes), status_code=status, headers=headers)


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case LadenError():
            # Messages are written to follow "file: ", and here they stand alone.
            text = error.advising(ADVICE)
            text = text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
            if isinstance(error, Forbidden):
                return 403, text
            return 409 if isinstance(error, Refused) else 400, text
        case HTTPException(status_code=413):
            return 413, "That request is too large."
        case HTTPException(extra=[*faults]) if faults:
            return 400, " ".join(f"{f.get('key', 'request')}: {f['message']}." for f in faults)
        case HTTPException() if error.status_code < 500:
            return error.status_code, error.detail
        case RecursionError():
            return 400, "That request is nested too deeply."
    traceback.print_exception(error)  # without the request, whose address may hold a secret
    return 500, "That is a fault in Laden. The terminal that runs it has the details."
