"""A rulebook's terms, ready to be worked out for a character."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from laden.formula.python import Outputs, Program, generate
from laden.formula.terms import Term

BLANK = re.compile(r"\{([^{}]*)\}")


class Message(Struct, eq=False):
    """Text with formulas in braces."""

    text: str
    blanks: dict[str, Term]


class Compiled:
    """Some outputs as a Python function, compiled at first use.

    Most characters have no effects or pins of their own, and get the shorter function.
    """

    def __init__(self, outputs: Outputs, per_item: Outputs | None = None) -> None:
        self.outputs, self.per_item = outputs, per_item

    @cached_property
    def without_own_effects(self) -> Program:
        return generate(self.outputs, self.per_item, own_effects=False)

    @cached_property
    def with_own_effects(self) -> Program:
        return generate(self.outputs, self.per_item)


class Formulas(Compiled):
    """Some terms, compiled together. Those about an item are worked out for every item."""

    def __init__(self, terms: Sequence[Term]) -> None:
        per_item = {term: term for term in terms if term.node.local}
        super().__init__({term: term for term in terms if not term.node.local}, per_item or None)
        self.about_items = bool(per_item)
