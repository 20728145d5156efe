"""What a change did to the numbers."""

from __future__ import annotations

from msgspec import Struct

from laden.base.numbers import StatValue, readable
from laden.explain.problems import describe, new_and_solved
from laden.party.character import Character


class Shift(Struct):
    """One value before and after. None means that it didn't apply."""

    name: str
    label: str
    before: StatValue | None
    after: StatValue | None
    unit: str
    headline: bool

    def __str__(self) -> str:
        before = "-" if self.before is None else readable(self.before)
        after = "-" if self.after is None else readable(self.after, self.unit)
        return f"{self.label} {before} \u2192 {after}"


class Difference(Struct):
    who: str
    shifts: list[Shift]
    new_problems: list[str]
    solved_problems: list[str]

    def __str__(self) -> str:
        """One line, such as "Raven: load 26 → 41, move 7 → 6 cm", and any new problems."""
        main = [shift for shift in self.shifts if shift.headline] or self.shifts
        line = f"{self.who}: {', '.join(map(str, main)) or 'no value changes'}"
        return "\n".join([line, *(f"  Problem: {problem}" for problem in self.new_problems)])


def difference(before: Character, after: Character) -> Difference:
    """The values that differ, those of the sheet's headline first."""
    old, new, rules = before.values, after.values, after.rules
    values = {**before.rules.book.character, **rules.book.character}
    headline = [value.name for value in rules.book.headline]
    shifts = []
    for name in dict.fromkeys([*headline, *new, *old]):
        was, now, value = old.get(name), new.get(name), values[name]
        if was != now:
            unit = (rules if name in new else before.rules).unit(value)
            shifts.append(Shift(name, value.label, was, now, unit, name in headline))
    brought, solved = new_and_solved(before, after)
    return Difference(
        who=after.name,
        shifts=shifts,
        new_problems=[describe(rules.book, problem) for problem in brought],
        solved_problems=[describe(before.rules.book, problem) for problem in solved],
    )
