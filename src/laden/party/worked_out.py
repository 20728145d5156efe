"""Fields that are worked out unless they are given, such as the charges left in a new wand."""

from __future__ import annotations

from functools import lru_cache

from laden.base.numbers import StatValue
from laden.party.roles import follows_kind, usual_value
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rules
from laden.rulebook.values import Stat


def field_value(rules: Rules, kind: Kind, field: Stat) -> StatValue | None:
    """None if it is not given, and depends on who has the thing or where."""
    value = kind.field_values(rules.book).get(field.name, field.default)
    if value is None and follows_kind(field.term):
        value = usual_value(rules, field.term, kind)
    return value


@lru_cache(maxsize=4096)  # many rows often change in the same way
def with_values(rules: Rules, kind: Kind, values: tuple[tuple[Stat, StatValue], ...]) -> Kind:
    """What would be worked out anyway is not given, so a refilled thing stacks with new ones."""
    book = rules.book
    new = {field: value for field, value in values if value != field_value(rules, kind, field)}
    if new:
        kind = kind.with_fields(book, {field.name: value for field, value in new.items()})
    for field in (field for field in new if field.spec.default_formula and not field.spec.required):
        plain = kind.with_fields(book, {field.name: None})
        kind = plain if field_value(rules, plain, field) == new[field] else kind
    return kind
