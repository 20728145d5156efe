"""The figures of one item: its weight and price after their modifiers, and what it can hold."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

from laden.base.errors import LadenError, quote
from laden.base.numbers import Number, digits, exact
from laden.base.shapes import convert
from laden.formats.gcs.arithmetic import PLACES, Script, cut, divide, fixed
from laden.formats.gcs.document import Criterion, Document, GcsRow, Prerequisite, Settings

_NUMBER = r"[-+]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?"
_WEIGHT = re.compile(rf"({_NUMBER})\s*([a-z#]*)")
_AMOUNT = re.compile(rf"[x×\s]*({_NUMBER})(?:\s*/\s*({_NUMBER}))?")
_POUNDS: dict[str, Number] = {
    "lb": 1,
    "#": 1,
    "oz": Fraction(1, 16),
    "tn": 2000,
    "t": 2000,
    "kg": 2,
    "g": Fraction(1, 500),
}
_OLD_SIMPLE: dict[str, Number] = {"t": 2205, "lt": 2240, "g": Fraction(1, 480)}
_OLD_TRUE = _OLD_SIMPLE | {"g": Fraction(2205, 10**6), "kg": Fraction(2205, 1000)}
_LATER_WEIGHTS = ("to_base_weight", "to_final_base_weight", "to_final_weight")
_LATER_COSTS = ("to_base_cost", "to_final_base_cost", "to_final_cost")


class FigureReader:
    """Reads items in one file's units. What it can't work out goes in `notes`."""

    def __init__(self, document: Document, notes: list[str]) -> None:
        settings, self.notes = document.settings or Settings(), notes
        self.rates, self.places = dict(_POUNDS), PLACES
        if document.version == 2:
            self.rates.update(_OLD_SIMPLE if settings.use_simple_metric_conversions else _OLD_TRUE)
            self.places = 6
        unit = settings.default_weight_units.lower()
        self.unit = unit if unit in self.rates else "lb"

    def of(self, row: GcsRow) -> dict[str, Number]:
        """An item's fields, for one of it. The weight is missing if it is not known."""
        modifiers, found = row.enabled_modifiers(), dict[str, Number]()
        with self._reading("weight", row):
            if (weight := self._weight(row, modifiers)) is not None:
                found["weight"] = exact(weight)
        with self._reading("cost", row):
            found["price"] = self._price(row, modifiers, found.get("weight", 0))
        with self._reading("capacity", row):
            found |= self._reductions(row, modifiers) | self._limits(row.prereqs)
        return {field: figure for field, figure in found.items() if figure or field == "weight"}

    @contextmanager
    def _reading(self, part: str, row: GcsRow) -> Iterator[None]:
        try:
            yield
        except LadenError:
            self.notes.append(f"the {part} of {quote(row.title)} is not understood.")

    def pounds(self, given: object, unit: str = "") -> Number:
        parts = _WEIGHT.fullmatch(str(given).strip().lower() or "0")
        if not parts or (parts[2] and parts[2] not in self.rates):
            raise Script
        return self._times(fixed(parts[1], self.places), self.rates[parts[2] or unit or self.unit])

    def _times(self, number: Number, factor: Number) -> Number:
        return cut(number * factor, self.places)

    def _base_weight(self, row: GcsRow) -> Number:
        if row.base_weight:
            return self.pounds(row.filled(str(row.base_weight)))
        return self.pounds(row.weight or "", "lb")

    def _weight(self, row: GcsRow, modifiers: list[GcsRow]) -> Number | None:
        try:
            base = self._base_weight(row)
        except Script:
            return self._saved_weight(row)
        weight, percent = base, Fraction(0)
        for modifier in (m for m in modifiers if m.weight_type not in _LATER_WEIGHTS):
            form, top, bottom = self._amount(row, modifier.weight, modifier.weight_is_per_level)
            amount = divide(top, bottom, self.places)
            if form == "%":
                percent += amount
            else:
                weight += self._flat(amount, modifier)
        weight += self._times(base, divide(percent, 100, self.places))
        for stage in _LATER_WEIGHTS:
            added: Number = 0
            for modifier in (m for m in modifiers if m.weight_type == stage):
                form, top, bottom = self._amount(
                    row, modifier.weight, modifier.weight_is_per_level, factor=True
                )
                if form in ("x", "x%"):
                    bottom *= 100 if form == "x%" else 1
                    weight = divide(self._times(weight, top), bottom, self.places)
                else:
                    added += self._flat(divide(top, bottom, self.places), modifier)
            weight += added
        return max(weight, 0)

    def _saved_weight(self, row: GcsRow) -> Number | None:
        """GCS saves the weight of one, with its modifiers, beside the script that gave it."""
        script = f"the weight of {quote(row.title)} is a script"
        try:
            weight = max(0, self.pounds(row.calc["weight"], "lb"))
        except (KeyError, Script):
            self.notes.append(f"{script}, and GCS saved no weight for it.")
            return None
        self.notes.append(f"{script}. It stays at the {digits(weight)} lb that GCS saved.")
        return weight

    def _flat(self, amount: Number, modifier: GcsRow) -> Number:
        text = str(modifier.weight).strip().lower()
        unit = max((u for u in self.rates if text.endswith(u)), key=len, default=self.unit)
        return self._times(amount, self.rates[unit])

    def _amount(
        self, row: GcsRow, given: object, per_level: bool, *, factor: bool = False
    ) -> tuple[str, Number, Number]:
        """A modifier's form (+, %, x or x%), and its amount as a numerator and a denominator."""
        text = str(given or "").strip().lower()
        form = "x" if text.startswith(("x", "×")) or text.endswith(("x", "×")) else ""
        form += "%" if text.endswith("%") else ""
        parts = _AMOUNT.match(text)
        if text and not parts:
            self.notes.append(f"{quote(row.title)} has a modifier {quote(given)}, read as 0.")
        top = fixed(parts[1], self.places) if parts else 0
        bottom = fixed(parts[2], self.places) if parts and parts[2] else 1
        top, bottom = (-top, -bottom) if bottom < 0 else (top, bottom)
        if factor and form.startswith("x") and top < 0:
            top, bottom = 100 if form == "x%" else 1, 1
        if per_level and fixed(row.level) > 0:
            top = self._times(top, fixed(row.level))
        return form or "+", top, bottom

    def _price(self, row: GcsRow, modifiers: list[GcsRow], weight: Number) -> Number:
        text = row.filled(str(row.base_value or row.value or 0)).strip().lower()
        if not re.fullmatch(_NUMBER, text):
            return max(0, fixed(row.calc.get("value")))
        price = fixed(text)
        for stage in ("", *_LATER_COSTS):
            start = price
            sums: dict[str, Number] = {"+": 0, "%": 0, "cf": 0}
            for modifier in modifiers:
                if stage != (modifier.cost_type if modifier.cost_type in _LATER_COSTS else ""):
                    continue
                form, amount, _ = self._amount(row, modifier.cost, modifier.cost_is_per_level)
                amount = 1 if form == "x" and amount <= 0 else amount
                amount *= max(1, math.ceil(weight)) if modifier.cost_is_per_pound else 1
                if stage == "to_base_cost":
                    sums["cf"] += amount - 1 if form == "x" else amount
                elif form == "x":
                    price = cut(price * amount)
                else:
                    sums[form[-1]] += amount
            price += sums["+"] + cut(start * divide(sums["%"], 100))
            price = cut(price * (1 + max(sums["cf"], Fraction(-4, 5))))
        return max(price, 0)

    def _reductions(self, row: GcsRow, modifiers: list[GcsRow]) -> dict[str, Number]:
        percent: Number = 0
        flat: Number = 0
        for feature in (f for source in (row, *modifiers) for f in source.working(row)):
            if feature.type == "contained_weight_reduction":
                text = str(feature.reduction).strip()
                try:
                    if text.endswith("%"):
                        percent += self.pounds(text[:-1], "lb")
                    else:
                        flat += self.pounds(text)
                except Script:
                    self.notes.append(f"{quote(row.title)}: the reduction {quote(text)} is unread.")
        return {"reduces_percent": cut(min(max(percent, 0), 100)), "reduces_by": cut(flat)}

    def _limits(self, needs: Prerequisite | None) -> dict[str, Number]:
        """GCS gives a container's capacity as a prerequisite of its row."""
        found: dict[str, Number] = {}
        if needs is None:
            return found
        if needs.prereqs and (needs.all or len(needs.prereqs) == 1):
            for each in needs.prereqs:
                found |= self._limits(each)
        elif needs.has and needs.type.startswith("contained_"):
            limit = convert(needs.qualifier or {}, Criterion)
            if limit.compare == "at_most" and needs.type == "contained_quantity_prereq":
                found["holds"] = max(0, math.floor(fixed(limit.qualifier)))
            elif limit.compare == "at_most":
                with suppress(Script):
                    found["capacity"] = max(0, cut(self.pounds(limit.qualifier, "lb")))
        return found
