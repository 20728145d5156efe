"""A sheet's attributes, by its own definitions, as the rulebook's inputs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from laden.base import limits
from laden.base.errors import LadenError, quote
from laden.base.numbers import Number, digits
from laden.formats.gcs.arithmetic import Script, evaluate, fixed
from laden.formats.gcs.bonuses import LIFTING, Bonuses
from laden.formats.gcs.document import Attribute, AttributeDefinition, Document, Threshold

ATTRIBUTES = 200
FORMULA_WORK = 2_000_000  # characters worked through, in one sheet

_STOCK = [
    *(AttributeDefinition(name, base="10") for name in ("st", "dx", "iq", "ht")),
    AttributeDefinition("basic_speed", "decimal", "($dx + $ht) / 4"),
    AttributeDefinition("basic_move", base="floor($basic_speed)"),
    *(
        AttributeDefinition(name, "pool", base, "", [Threshold(state, ops, "ceil($self / 3) - 1")])
        for name, base, state, ops in [
            ("hp", "$st", "Reeling", ["halve_move", "halve_dodge"]),
            ("fp", "$ht", "Tired", ["halve_move", "halve_dodge", "halve_st"]),
        ]
    ),
]


class Scores:
    """`acting` is every bonus that the sheet had when GCS saved it."""

    def __init__(self, document: Document, acting: Bonuses, notes: list[str]) -> None:
        definitions = (document.settings and document.settings.attributes) or _STOCK
        if len(definitions) > ATTRIBUTES:
            raise LadenError(f"has over {ATTRIBUTES} attributes. Remove some.", code="limit")
        self.definitions = {d.id: d for d in definitions if not d.type.endswith("separator")}
        self.own = {attribute.attr_id: attribute for attribute in document.attributes or ()}
        self.acting, self.notes = acting, notes
        self._work = 0
        self._bonuses: Bonuses = {}
        self._known: dict[str, Number | None] = {}

    def inputs(self, bonuses: Bonuses) -> dict[str, Number]:
        """What the rulebook's inputs come to with these bonuses."""
        self._bonuses, self._known = dict(bonuses), {}
        has = self.definitions.__contains__
        strength = max(0, math.floor(self._current("st")))
        lifting = math.floor(self._current("lifting_st")) if has("lifting_st") else strength
        speed = max(0, self._current("basic_speed"))
        dodge = math.floor(bonuses.get("dodge", 0))
        return {
            "strength": strength,
            "lifting_bonus": lifting - strength + math.floor(bonuses.get(LIFTING, 0)),
            "basic_move": max(0, self._current("move" if has("move") else "basic_move")),
            "basic_speed": speed,
            "dodge_bonus": self._current("dodge") - speed - 3 if has("dodge") else dodge,
        }

    def states(self) -> Iterator[tuple[str, Threshold]]:
        """Each pool that is low enough to halve something, with the state that it is in."""
        self._bonuses, self._known = self.acting, {}
        for name, definition in self.definitions.items():
            thresholds = definition.thresholds or []
            if not definition.type.startswith("pool") or not any(t.ops for t in thresholds):
                continue
            current = self._current(name)
            for threshold in thresholds:
                try:
                    if current <= self._line(name, threshold):
                        if threshold.ops:
                            yield name, threshold
                        break
                except Script:
                    state = quote(threshold.state)
                    self.notes.append(f"{name}'s state {state} is a script. It is taken as off.")

    def _evaluate(self, formula: object, score: Callable[[str], Number]) -> Number:
        self._work += min(len(str(formula)), limits.FORMULA_LENGTH) + 10
        if self._work > FORMULA_WORK:
            raise LadenError(
                "its attributes' formulas are too much work. Shorten them.", code="limit"
            )
        return evaluate(formula, score)

    def _line(self, pool: str, threshold: Threshold) -> Number:
        formula = threshold.expression if threshold.value in (None, "") else threshold.value
        if formula not in (None, ""):
            return self._evaluate(
                formula, lambda name: self._score(pool if name == "self" else name)
            )
        divisor = fixed(threshold.divisor)
        line = self._score(pool) * fixed(threshold.multiplier)
        if divisor > 1:
            line = max(0, math.ceil(Fraction(line, divisor)) - 1)
        return line + fixed(threshold.addition)

    def _current(self, name: str) -> Number:
        if name not in self.definitions:
            self.notes.append(f"the sheet has no attribute {quote(name)}, so it counts as 0.")
            return 0
        pool = self.definitions[name].type.startswith("pool") and name in self.own
        return self._score(name) - (fixed(self.own[name].damage) if pool else 0)

    def _score(self, name: str) -> Number:
        if name not in self._known and name in self.definitions:
            self._known[name] = None  # so that a formula which leads back here is seen
            self._known[name] = self._work_out(self.definitions[name])
        score = self._known.get(name)
        if score is None:
            raise Script
        return score

    def _work_out(self, definition: AttributeDefinition) -> Number:
        name, own = definition.id, self.own.get(definition.id, Attribute(""))

        def whole(number: Number) -> Number:
            return number if definition.type.startswith("decimal") else math.floor(number)

        formula = definition.attribute_base if definition.base is None else definition.base
        try:
            score = self._evaluate(formula, self._score) + fixed(own.adj)
        except Script:
            if "value" not in own.calc:
                raise LadenError(
                    f"the attribute {quote(name)} is a script, and has no saved score."
                    " Open the sheet in GCS, and save it again.",
                    code="missing",
                    thing=name,
                ) from None
            saved = fixed(own.calc["value"])
            self.notes.append(f"{name} is a script. It is the {digits(saved)} that GCS saved.")
            score = saved - whole(self.acting.get(name, 0))
        return whole(score + whole(self._bonuses.get(name, 0)))
