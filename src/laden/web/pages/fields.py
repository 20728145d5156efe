"""Which of a rulebook's inputs get a control, and how each is typed on a phone."""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import lru_cache

from msgspec import Struct

from laden.formula import graph as g
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.inputs import Domain
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.values import Stat

LEADING = 3  # figures asked for at once when something is made up


class Controls(Struct):
    """Inputs by how near to hand they should be."""

    first: list[Stat]
    more: list[Stat]
    rare: list[Stat]  # those that the rulebook hides, such as whether a thing is a coin


def controls(inputs: Iterable[Stat], applying: Container[str]) -> Controls:
    """`first` apply now, and `more` would as soon as they were set, as a fly speed does."""
    inputs = [each for each in inputs if each.is_input and len(each.spec.choices) != 1]
    shown = [each for each in inputs if not each.spec.hidden]
    return Controls(
        first=[each for each in shown if each.name in applying],
        more=[each for each in shown if each.name not in applying and _applies_once_set(each)],
        rare=[each for each in inputs if each.spec.hidden],
    )


def item_fields(book: Rulebook) -> list[Stat]:
    """All but those that follow from the name, unless the rulebook says what they are for."""
    return [
        field
        for field in book.fields.things()
        if field.name not in ("name", "category") and (field.spec.about or not field.spec.called)
    ]


def new_item_controls(book: Rulebook, listed: CatalogueEntry | None) -> Controls:
    """For making something up, or for finishing a catalogue entry. The price is asked apart."""
    fields = [field for field in item_fields(book) if field is not book.builtin("price", "item")]
    if listed:
        first = [field for field in fields if field.name in listed.spec.needs]
    else:
        first = [field for field in fields if field.spec.required]
        numbers = (f for f in fields if f.input_domain.type.sort == "number" and f not in first)
        plain = [field for field in numbers if not (field.spec.hidden or field.spec.when)]
        first += plain[: max(0, LEADING - len(first))]
    others = [field for field in fields if field not in first]
    return Controls(
        first=first,
        more=[field for field in others if not field.spec.hidden],
        rare=[field for field in others if field.spec.hidden],
    )


@lru_cache(maxsize=1024)
def _applies_once_set(value: Stat) -> bool:
    """Whether its `when` depends on the input itself."""
    nodes = g.ordered([value.shown]) if value.shown else ()
    return any(node.op == "value" and node.data.meaning is value for node in nodes)


def is_signed(domain: Domain) -> bool:
    return domain.type.sort == "number" and (domain.low is None or domain.low < 0)


def keypad(value: Stat) -> str | None:
    """The `inputmode` for a field. A phone's keypads have no letters, and many have no minus."""
    domain = value.input_domain
    if domain.type.sort != "number" or is_signed(domain) or domain.names or _other_units(value):
        return None
    if domain.type.endless:  # "no limit" takes letters
        return None
    return "numeric" if domain.step.denominator == 1 else "decimal"


def example(value: Stat, rules: Rules) -> str:
    """Ways to write a figure that has no default, such as "2, or 2 kg"."""
    if names := list(value.input_domain.names):
        return f"2, or {names[0]}"
    units = _other_units(value)
    in_play = [unit for column in rules.book.item_columns for unit in column.spec.unit_if.values()]
    unit = next((unit for unit in (*in_play, *units) if unit in units), None)
    return f"2, or 2 {unit}" if unit else ""


def _other_units(value: Stat) -> list[str]:
    rates = value.input_domain.rates
    return [unit for unit in rates if rates[unit] != 1] if rates else []
