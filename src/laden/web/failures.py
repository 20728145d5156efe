"""How an error is answered: as JSON, or as a page."""

from __future__ import annotations

import traceback
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException
from msgspec.structs import replace

from laden.base.errors import SHOWN, LadenError, Mistake, Refused
from laden.campaign import Forbidden
from laden.web.access import Absent, AtTheDoor, AuthedRequest
from laden.web.advice import ADVICE
from laden.web.api.answers import Exact, Failure
from laden.web.pages.templates import render


def answer(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    assert isinstance(request, AuthedRequest)
    if isinstance(error, AtTheDoor):
        # An earlier release left the key itself in the browser's cookie. This takes it out.
        return request.door(request.served.links.find(request.key))
    if isinstance(error, Refused) and error.code in ("gone", "stale") and "user" in request.scope:
        error = type(error)(*(_with_cause(request, mistake) for mistake in error.details))
    status, message = _explain(error)
    headers = getattr(error, "headers", None)
    if request.wants_page:
        absent = isinstance(error, Absent)
        page = render("error.html", status=status, message=message, absent=absent)
        return Response(page, status_code=status, media_type="text/html", headers=headers)
    mistakes = error.details[:SHOWN] if isinstance(error, LadenError) else ()
    return Exact(Failure(message, mistakes), status_code=status, headers=headers)


def _with_cause(request: AuthedRequest, mistake: Mistake) -> Mistake:
    """A party knows only its present. The server knows who was in it, and what was done lately."""
    now = request.now
    if gone := now.gone(mistake.thing):
        return replace(mistake, message=gone)
    who = request.query_params.get("who")
    if last := next((entry for entry in now.recent[::-1] if who in entry.holders), None):
        cause = f"The last change there, by {last.by}: {last.summary}"
        return replace(mistake, message=f"{mistake.message} {cause}")
    return mistake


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
