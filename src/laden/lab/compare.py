"""One party under two sets of rules: only what differs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from laden.base.numbers import StatValue, show
from laden.explain.changes import Shift, difference
from laden.explain.sheet import ItemView, sheet, stash_view
from laden.explain.unweighed import carried_unweighed
from laden.party.character import Character
from laden.party.holder import Holder
from laden.party.party import Party
from laden.rulebook.rules import Rules

ItemFigures = dict[str, tuple[StatValue | None, bool]]  # and whether each is a lower bound


class ItemShifts(Struct):
    name: str
    shifts: list[Shift]


class Differences(Struct):
    """Of one character or stash. `before` is under the first rules, and `after` the second."""

    name: str
    shifts: list[Shift]
    items: list[ItemShifts]
    new_problems: list[str]
    solved_problems: list[str]
    unweighed: list[str] = []  # a name for each such stack, if a load includes them


class PartyDifferences(Struct):
    rules: tuple[str, str]
    characters: list[Differences]
    stashes: list[Differences]
    same: list[str]


def compare(first: Party, second: Party) -> PartyDifferences:
    """The two are one party, from `load(file, rules=...)` or `party.with_options(...)`."""
    result = PartyDifferences(titles(first.rules, second.rules), [], [], [])
    for holder in first.holders:
        found = _differences(holder, second.holder(holder.name))
        if found.shifts or found.items or found.new_problems or found.solved_problems:
            (result.characters if isinstance(holder, Character) else result.stashes).append(found)
        else:
            result.same.append(holder.name)
    return result


def titles(first: Rules, second: Rules) -> tuple[str, str]:
    """What tells each from the other: its rulebook's title, its rulings, or both."""
    shared = [name for name in first.book.rulings if name in second.book.rulings]
    flipped = [name for name in shared if first.option(name) != second.option(name)]

    def title(rules: Rules) -> str:
        rulings = [f"{rules.book.rulings[n].label}: {show(rules.option(n))}" for n in flipped]
        same = first.book.title == second.book.title
        return ", ".join(rulings if same and rulings else [rules.book.title, *rulings])

    one, other = title(first), title(second)
    return (one, other) if one != other else (f"{one} (first)", f"{other} (second)")


def _differences(before: Holder, after: Holder) -> Differences:
    if isinstance(before, Character) and isinstance(after, Character):
        change = difference(before, after)
        found = Differences(
            before.name, change.shifts, [], change.new_problems, change.solved_problems
        )
        if change.unweighed:
            found.unweighed = [item.name for item in carried_unweighed(after)]
        old, new = sheet(before).items, sheet(after).items
    else:
        found = Differences(before.name, [], [], [], [])
        old, new = stash_view(before).items, stash_view(after).items
    olds, news = dict(_stats(old)), dict(_stats(new))
    for place in olds | news:
        if shifts := _shifts(olds.get(place, {}), news.get(place, {}), before.rules, after.rules):
            found.items.append(ItemShifts(place[-1][0], shifts))
    return found


ItemKey = tuple[tuple[str, str, int], ...]  # for an item and its containers: name, place, which one


def _stats(items: Sequence[ItemView], above: ItemKey = ()) -> Iterator[tuple[ItemKey, ItemFigures]]:
    seen: Counter[tuple[str, str]] = Counter()
    for item in items:
        seen[item.name, item.place] += 1
        place = (*above, (item.name, item.place, seen[item.name, item.place]))
        yield place, {name: (value, name in item.at_least) for name, value in item.stats.items()}
        yield from _stats(item.contents, place)


def _shifts(old: ItemFigures, new: ItemFigures, first: Rules, second: Rules) -> list[Shift]:
    shifts = []
    for name in new | old:
        was, now = old.get(name, (None, False)), new.get(name, (None, False))
        # A field that only one rulebook has would be listed for every item.
        if was != now and name in first.book.item and name in second.book.item:
            value = second.book.item[name]
            before_unit, unit = first.unit(first.book.item[name]), second.unit(value)
            shift = Shift(
                name=name,
                label=value.label,
                before=was[0],
                after=now[0],
                unit=unit,
                headline=False,
                before_at_least=was[1],
                after_at_least=now[1],
                before_unit="" if before_unit == unit else before_unit,
            )
            shifts.append(shift)
    return shifts
