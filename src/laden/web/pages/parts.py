"""Pieces that a page asks for as someone types: matches and previews."""

from __future__ import annotations

from collections.abc import Iterator

from litestar import MediaType, get, post
from litestar.params import FromQuery, JSONBody
from msgspec import Struct

from laden.base.errors import LadenError
from laden.base.names import normalise
from laden.campaign import Forbidden
from laden.party.party import Party
from laden.party.phrases import Phrase, read_phrase
from laden.play.operations import Add, Scope
from laden.rulebook.catalogue import CatalogueEntry
from laden.rulebook.search import search
from laden.web.access import AuthedRequest
from laden.web.api.changing import Proposal
from laden.web.pages.previews import Preview, preview
from laden.web.pages.templates import render

MATCHES = 6


class Match(Struct):
    entry: CatalogueEntry
    phrase: str
    shown: Preview
    sure: bool  # Enter takes it. A near miss is only offered


@get("/part/suggestions", media_type=MediaType.HTML, sync_to_thread=True)
def suggestions(
    request: AuthedRequest, who: FromQuery[str], text: FromQuery[str], to: FromQuery[str] = ""
) -> str:
    party = request.party
    try:
        phrase = read_phrase(text, party.rules.book.catalogue.get)
    except LadenError:  # it is half typed. Sending it says what is wrong
        return ""
    matches = list(_matches(party, who, phrase, to))
    return render(
        "parts/suggestions.html", matches=matches, phrase=phrase, who=who, to=to, rules=party.rules
    )


def _matches(party: Party, who: str, phrase: Phrase, to: str) -> Iterator[Match]:
    book = party.rules.book
    count = "" if phrase.count is None else f"{phrase.count} × "
    fields = ", ".join(f"{name}={value}" for name, value in phrase.fields.items())
    for entry in search(book, phrase.name)[:MATCHES]:
        text = count + entry.name + (f"[{fields}]" if fields else "")
        sure = entry is book.catalogue.get(phrase.name) or any(
            normalise(phrase.name) in normalise(name) for name in (entry.name, *entry.spec.aliases)
        )
        yield Match(entry, text, preview(party, Add(who, text, to or None)), sure)


@post("/part/preview", status_code=200, media_type=MediaType.HTML, sync_to_thread=True)
def would_do(request: AuthedRequest, data: JSONBody[Proposal]) -> str:
    party = request.party
    shown = preview(party, data.operation)
    if not shown.refusal:
        shown.refusal = _barred(request, shown.scope)
    return render("parts/preview.html", shown=shown)


def _barred(request: AuthedRequest, scope: Scope) -> str:
    """Why the link doesn't allow a change, if it doesn't."""
    try:
        request.table.check(scope, request.party)
    except Forbidden as error:
        return str(error)
    return ""


ROUTES = [suggestions, would_do]
