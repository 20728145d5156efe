"""The web application, and its routes."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.static_files import create_static_files_router

from laden.web import failures
from laden.web.access import AuthedRequest, linked
from laden.web.api import (
    changing,
    description,
    links,
    planning,
    proposals,
    reading,
    setup,
    updating,
    write_back,
)
from laden.web.api.answers import Exact
from laden.web.pages import dialogs, parts, plans, routes, starting
from laden.web.served import ServedCampaign

REQUEST_BYTES = 2**20


def create_app(served: ServedCampaign) -> Litestar:
    @asynccontextmanager
    async def watching(_: Litestar) -> AsyncIterator[None]:
        watcher = asyncio.create_task(served.watch())
        yield
        watcher.cancel()

    modules = reading, changing, planning, proposals, links, setup, updating, write_back
    api = [route for module in modules for route in module.ROUTES]
    pages = [*routes.ROUTES, *dialogs.ROUTES, *parts.ROUTES, *plans.ROUTES, *starting.ROUTES]
    pages += [*updating.PAGES, *write_back.PAGES]
    return Litestar(
        [
            Router("/api", route_handlers=api, guards=[linked], response_class=Exact),
            Router("/", route_handlers=pages, guards=[linked], include_in_schema=False),
            *routes.ENTRANCES,
            create_static_files_router("/static", [Path(__file__).parent / "static"]),
        ],
        state=State({"served": served}),
        lifespan=[watching],
        request_class=AuthedRequest,
        request_max_body_size=REQUEST_BYTES,
        exception_handlers=dict.fromkeys([Exception, 404, 405], failures.answer),
        openapi_config=description.CONFIG,
        plugins=[description.ExactNumbers()],
        logging_config=None,
    )
