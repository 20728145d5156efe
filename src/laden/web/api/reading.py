"""Questions about the campaign. Any link may ask them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict

from laden.base.numbers import Number, StatValue
from laden.campaign import Entry
from laden.campaign.real_clock import caught_up
from laden.explain.sheet import PartyView, party_sheet
from laden.explain.tree import Why
from laden.explain.why import why
from laden.formats.export import export
from laden.party.character import Character
from laden.party.party import Party
from laden.party.picking import Pick
from laden.rulebook.rules import Rules
from laden.rulebook.search import search
from laden.rulebook.values import Stat
from laden.web.routing import Download, Request, Stream, get

LOG_ENTRIES = 1_000


class Standing(PartyView):
    """`you` is the character that the link is for, or null for the GM."""

    revision: int
    you: str | None


class ValueInfo(Struct):
    name: str
    label: str
    about: str
    unit: str
    input: bool
    default: StatValue | None
    choices: list[str]
    min: Number | None
    max: Number | None


class ActionInfo(Struct):
    name: str
    label: str
    about: str
    takes_item: bool
    inputs: list[ValueInfo]
    dice: list[str]


class RulesInfo(Struct):
    name: str
    title: str
    places: list[str]
    character: list[ValueInfo]
    item: list[ValueInfo]
    rulings: list[ValueInfo]
    traits: list[str]
    actions: list[ActionInfo]
    clock: bool


class Listed(Struct):
    name: str
    about: str
    figures: dict[str, StatValue]


@get("/api/party")
def party(request: Request) -> Standing:
    """Every sheet and stash, as `laden sheet --json` gives them."""
    revision, party = request.table.snapshot()
    you = request.link.who and party.holder(request.link.who).name
    return Standing(**asdict(party_sheet(party)), revision=revision, you=you)


@get("/api/rules")
def rules(request: Request) -> RulesInfo:
    """What the rulebook names: its places, values, rulings, traits and actions."""
    rules = request.party.rules
    book = rules.book
    actions = [
        ActionInfo(
            name=action.name,
            label=action.label,
            about=action.about,
            takes_item=action.takes_item,
            inputs=_infos(rules, action.inputs),
            dice=[str(each) for each in action.dice],
        )
        for action in book.actions.values()
    ]
    return RulesInfo(
        name=rules.name,
        title=book.title,
        places=list(book.places),
        character=_infos(rules, book.character),
        item=_infos(rules, book.item),
        rulings=_infos(rules, book.rulings),
        traits=[trait.name for trait in book.traits.things()],
        actions=actions,
        clock=book.clock is not None,
    )


def _infos(rules: Rules, values: dict[str, Stat]) -> list[ValueInfo]:
    return [
        ValueInfo(
            name=value.name,
            label=value.label,
            about=value.spec.about or value.spec.reason,
            unit=rules.unit(value),
            input=value.is_input,
            default=value.default,
            choices=value.spec.choices,
            min=value.input_domain.low,
            max=value.input_domain.high,
        )
        for value in values.values()
        if value.is_input or not value.spec.hidden
    ]


@get("/api/catalogue")
def catalogue(request: Request, text: str = "") -> list[Listed]:
    """The catalogue's entries that match `text`, best first."""
    found = search(request.party.rules.book, text)
    return [Listed(entry.name, entry.spec.about, entry.field_values) for entry in found]


@get("/api/why")
def explanation(
    request: Request,
    who: str,
    value: str,
    item: int | None = None,
) -> Why:
    """Why a value is what it is. With `item`, an id, the value is that item's."""
    return explain(request.party, who, value, item)


def explain(party: Party, who: str, value: str, item: int | None) -> Why:
    if item is None:
        return why(party.character(who), value)
    holder = party.holder(who)
    if not isinstance(holder, Character):
        holder = Character.carrying(holder)
    return why(holder, value, Pick(item))


@get("/api/log")
def log(
    request: Request,
    limit: Annotated[int, Meta(ge=1, le=LOG_ENTRIES)] = 50,
    before: int | None = None,
    who: str | None = None,
) -> list[Entry]:
    """The latest entries of the journal, or the latest `before` a revision, oldest first.

    `who` keeps those that touch a character or a stash, or that someone made.
    """
    return request.table.log(limit, before=before, who=who)


@get("/api/export")
def download(
    request: Request, ending: Literal["toml", "json", "csv", "xlsx", "md"] = "toml"
) -> Download:
    """The party as a file, as `laden export` writes it."""
    party = caught_up(request.party)
    return Download(f"{request.served.path.stem}.{ending}", export(party, ending))


@get("/api/events")
def events(request: Request) -> Stream:
    """Server-sent events: `revision` on connecting, and whenever the campaign has changed."""

    def news() -> tuple[str, Any]:
        now = request.now
        return "revision", {
            "revision": now.revision,
            "last": now.recent[-1] if now.recent else None,
        }

    return Stream(news)
