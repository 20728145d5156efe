"""A page, as the regions that it is sent in."""

from __future__ import annotations

from functools import cache
from typing import Any, Literal

from msgspec import Struct

from laden.base.errors import LadenError
from laden.explain.sheet import CharacterView, slowest
from laden.play.actions import actions, timing
from laden.rulebook.extends import built_in
from laden.rulebook.rules import Rulebook, open_rulebook
from laden.web.access import may_change, may_reverse
from laden.web.api.planning import TURNS
from laden.web.links import Link
from laden.web.pages import goals
from laden.web.pages.templates import render
from laden.web.table import RECENT, Table

LISTED = 200  # characters and stashes in a list. Any others are found by name
CODES = 12  # QR codes shown side by side

Name = Literal["party", "sheet", "plan", "timeline", "history", "table", "print"]


class Page(Struct, frozen=True):
    name: Name
    who: str | None = None
    question: str | None = None
    stash: str | None = None
    before: int | None = None

    def regions(self, table: Table, link: Link) -> dict[str, str]:
        """Each region's HTML by its element's id. Pages share those that are alike."""
        context = cache(lambda: self._context(table, link))

        def region(template: str, *depends_on: object) -> str:
            if (key := (template, *depends_on)) not in table.drawn:
                table.drawn[key] = render(template, **context())
            html: str = table.drawn[key]
            return html

        party, who = table.now.party, self.who or ""
        name = self.name if party else "welcome"
        # A sheet differs between links only in whether it can be changed.
        viewer = (
            may_change(link, table.member(who).name, party) if party and name == "sheet" else link
        )
        return {
            "top": region("top.html", link, name, self.who == link.who),
            "rail": region("rail.html", self.who) if name == "sheet" else "",
            "main": region(f"pages/{name}.html", self, viewer),
        }

    def _context(self, table: Table, link: Link) -> dict[str, Any]:
        now, party = table.now, table.now.party
        context: dict[str, Any] = {"page": self, "table": table, "now": now, "link": link}
        if party is None:
            return context | {"party": None, "member": None, "games": _games()}
        if "party" not in table.drawn:
            table.drawn["party"] = _shared(table)
        context |= table.drawn["party"] | {
            "member": table.member(self.who or "") if self.name == "sheet" else None,
            "may_change": lambda name: may_change(link, name, party),
            "undo": now.undo if now.undo and may_reverse(link, now.undo, party) else None,
            "redo": now.redo if now.redo and may_reverse(link, now.redo, party) else None,
        }
        match self.name:
            case "history":
                earlier = self.before is not None
                log = table.campaign.log(RECENT, before=self.before) if earlier else now.recent
                context["entries"] = log[::-1]
            case "table" if link.gm:
                players = list(party.characters)[:CODES] if table.lan else []
                context["codes"] = {x.who: table.url(x) for x in table.links.of_all(players)}
            case "plan":
                context["goals"] = goals
            case "timeline":
                context["timed"] = [a for a in actions(party.rules.book).values() if a.cost]
                context["most_turns"] = TURNS
        return context


def _shared(table: Table) -> dict[str, Any]:
    party, everyone = table.party, list(table.now.members.values())
    book = party.rules.book
    characters = [member for member in everyone if not member.is_stash]
    stashes = everyone[len(characters) :]
    views = [member.view for member in characters if isinstance(member.view, CharacterView)]
    slow = slowest(book, views)
    return {
        "party": party,
        "rules": party.rules,
        "book": book,
        "characters": characters[:LISTED],
        "stashes": stashes[:LISTED],
        "unlisted": max(len(characters), len(stashes)) > LISTED,
        "slowest": slow,
        "lagging": slow if len(slow) < len(characters) else [],
        "has_clock": _has_clock(book),
    }


def _has_clock(book: Rulebook) -> bool:
    try:
        return timing(book) is not None
    except LadenError:  # a fault in a house rule's actions shouldn't close the whole table
        return False


@cache
def _games() -> list[Rulebook]:
    return [open_rulebook(name, None) for name in built_in()]
