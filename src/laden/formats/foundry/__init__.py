"""Actors exported from Foundry VTT. Only source data is read: the rulebook works out each total."""

from __future__ import annotations

from collections.abc import Mapping

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.formats.fields import Field

_AGAIN = "Open it in a current Foundry, with an up-to-date game system, and export it again."


def is_actor(document: object) -> bool:
    """Whether parsed JSON looks like any export from Foundry, readable or not."""
    if not isinstance(document, dict) or "characters" in document:
        return False
    document = _unwrapped(document)
    return "name" in document and any(key in document for key in ("system", "data", "_stats"))


def read_actor(
    document: object, options: Mapping[str, object] | None = None
) -> tuple[Data, list[str]]:
    """An actor as the data of a party file, and notes on what was not understood.

    `options` are the rulings that the user set, which stand in for the world's settings.
    """
    actor = Field(_unwrapped(document))
    items = actor["items"].each()
    if len(items) > limits.ITEMS:
        raise LadenError(f"has over {limits.ITEMS:,} items. Remove some, and export it again.")
    if not actor["items"] or not (actor["system"] or actor["data"]):
        raise LadenError(
            "is from Foundry, but is not an actor. Right-click a character in the Actors tab, "
            "and choose Export Data."
        )
    system = _declared(Field(document), actor) or _by_shape(actor, items)
    if system not in ("dnd5e", "pf2e"):
        raise LadenError(
            f"is a Foundry actor of {f'the system {quote(system)}' if system else 'another game'}. "
            "Laden reads dnd5e and pf2e actors. For other games, list the gear in a spreadsheet."
        )
    if not actor["system"]:
        raise LadenError(f"is too old: it is from Foundry 9 or before. {_AGAIN}")
    if system == "dnd5e":
        from laden.formats.foundry import dnd5e

        return dnd5e.read(actor, options or {})
    if any(item["system.weight"] and not item["system.bulk.value"] for item in items):
        raise LadenError(f"is too old: its items have Bulk as text. {_AGAIN}")
    from laden.formats.foundry import pf2e

    return pf2e.read(actor)


def _unwrapped(document: object) -> Data:
    """Some macros put the actor inside an envelope."""
    inner = Field(document)["actor"].value
    return inner if isinstance(inner, dict) else Field(document).table()


def _declared(envelope: Field, actor: Field) -> str:
    places = [
        envelope["systemId"],
        actor["_stats.exportSource.systemId"],
        actor["flags.exportSource.system"],
        actor["_stats.systemId"],
    ]
    return next((place.text() for place in places if place.text()), "")


def _by_shape(actor: Field, items: list[Field]) -> str:
    key = "system" if actor["system"] else "data"
    data = actor[key]
    if data["details.keyability"] or any(
        item["type"].value == "ancestry" or item[key]["rules"] for item in items
    ):
        return "pf2e"
    # Pathfinder's first edition has the same purse, and a second one beside it.
    if data["currency"] and not data["altCurrency"]:
        return "dnd5e"
    return "pf2e" if data["abilities.str.mod"] and data["saves.fortitude"] else ""
