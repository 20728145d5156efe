"""What each thing's row says of its state, such as "lit, 40 minutes left"."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from msgspec import Struct

from laden.base.errors import LadenError
from laden.base.numbers import StatValue, readable
from laden.base.spans import read_span, show_span
from laden.formula.terms import Term
from laden.party import evaluation
from laden.party.holder import Holder
from laden.rulebook.compiled import BLANK, Message
from laden.rulebook.rules import Rules

Phrasing = list[tuple[str, str]]
"""Pieces of text, each with the blank that it fills, if any."""


class RowState(Struct):
    phrasings: list[Phrasing] = []
    fields: set[str] = set()  # that those tell of

    @property
    def shows(self) -> list[str]:
        return [*map(_text, self.phrasings)]


def _text(phrasing: Phrasing) -> str:
    return "".join(piece for piece, _ in phrasing)


def row_states(holder: Holder) -> dict[int, RowState]:
    """By item id, for the things that have any."""
    rules, states = holder.rules, holder.rules.book.states
    found: dict[int, RowState] = {}
    for item, values in evaluation.run(holder, states.formulas)[1] if states.all else ():
        for state in states.all:
            if values[state.when] and not (state.secret and item.kind.truth):
                row = found.setdefault(item.id, RowState())
                if _text(phrasing := _shown(rules, state.says, values, item.name)) not in row.shows:
                    row.phrasings.append(phrasing)
                row.fields |= state.fields
    return found


def _shown(rules: Rules, says: Message, values: Mapping[Term, StatValue], item: str) -> Phrasing:
    """A value's bare name is filled in with its unit, and as a span if that is a unit of time."""

    def blank(text: str) -> str:
        if text == "item":
            return item
        value, stat = values[says.blanks[text]], rules.book.item.get(text.strip())
        unit = rules.unit(stat) if stat else ""
        if unit and not isinstance(value, str | tuple):
            with suppress(LadenError):
                return show_span(int(value * read_span(unit, rules.book.spec.spans)))
        return readable(value, unit)

    pieces = enumerate(BLANK.split(says.text))
    return [(blank(text), text.strip()) if n % 2 else (text, "") for n, text in pieces]
