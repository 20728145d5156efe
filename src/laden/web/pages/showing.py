"""Small things that templates ask for: how to show a band, an item or a link."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import segno
from markupsafe import Markup
from msgspec.structs import replace

from laden.base.numbers import show
from laden.explain.bar import BarView
from laden.explain.sheet import CharacterView, ItemView
from laden.party.character import Character
from laden.party.writer import character_data
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.values import Stat

MARKS = 3
SEVERITIES = ("easy", "hard", "harder", "worst")


def severity(bar: BarView, band: int) -> str:
    """The first band is easy and the last is the worst. The others share the two between."""
    last = len(bar.bands) - 1
    return SEVERITIES[0 if not band else 3 if band == last else 1 + (2 * band > last)]


def cell(item: ItemView, value: Stat, rules: Rules) -> str:
    """A number is for the whole stack."""
    found = item.stats.get(value.name, "-")
    whole = found if isinstance(found, bool | str | tuple) else found * item.count
    return show(whole, rules.unit(value))


def marks(item: ItemView, rules: Rules, priced: bool) -> str:
    """The few fields that set an item apart from others of its name."""
    book = rules.book
    given = ((book.item[name], found) for name, found in item.given.items())
    texts = [
        value.label if found is True else f"{value.label} {show(found, value.spec.unit)}"
        for value, found in given
        if (priced or value.name != "price")
        and not (value.spec.required or value.spec.hidden or value in book.item_columns)
    ]
    return " · ".join(texts[:MARKS])


def fields(book: Rulebook) -> list[Stat]:
    found = [value for value in book.fields.things() if value.name not in ("name", "category")]
    return sorted(found, key=lambda value: value.spec.hidden)


def other_values(character: Character, view: CharacterView) -> list[Stat]:
    """All but the headline, and the inputs that are just as their fields show them."""
    book, given = character.rules.book, dict(character.given)
    return [
        value
        for name, value in book.character.items()
        if name in view.stats
        and value not in book.headline
        and not (value.is_input and view.stats[name] == given.get(name, value.default))
    ]


def effects_data(character: Character) -> Any:
    return character_data(replace(character, items=())).get("effects", [])


@lru_cache(maxsize=64)
def qr(text: str) -> Markup:
    code = segno.make(text, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr"))
