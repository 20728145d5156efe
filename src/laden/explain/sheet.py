"""The sheet, as data. The command line, the exports and the web page all present this one view."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct

from laden.base.numbers import Number, StatValue, ratio, readable, show
from laden.explain.problems import Problem, Results, check_outputs, describe, read_problems
from laden.explain.problems import problems as problems
from laden.party import evaluation
from laden.party.character import Character
from laden.party.holder import Holder
from laden.party.item import Item
from laden.party.party import Party
from laden.rulebook.compiled import Compiled
from laden.rulebook.rules import Rulebook, outputs
from laden.rulebook.values import Stat


class ItemView(Struct):
    id: int
    name: str
    place: str
    count: int
    stats: dict[str, StatValue]  # of one
    given: dict[str, StatValue]  # the fields that set it apart from others of its name
    contents: list[ItemView]
    note: str
    cover: str  # what players know it as, if it is unidentified

    def __str__(self) -> str:
        return self.name if self.count == 1 else f"{self.count} × {self.name}"

    def total(self, name: str) -> StatValue | None:
        """A value for the whole stack, if it applies. Only numbers add up."""
        one = self.stats.get(name)
        return one if one is None or isinstance(one, bool | str | tuple) else one * self.count


class Band(Struct):
    name: str
    up_to: Number | None  # the last band has no end
    mark: str  # that limit, to two places
    filled: int = 0  # how much of it the load takes, in percent


class BarView(Struct):
    of: str
    unit: str
    load: Number
    bands: list[Band]
    at: int  # the band that the load is in
    room: Number | None  # how much more fits before the next penalty
    shed: Number | None  # how much to lose to be in the band before
    room_mark: str  # those two to two places, with the unit; empty if there is none
    shed_mark: str
    advice: str  # the band, the room and what to shed, in words


class CharacterView(Struct):
    id: str
    name: str
    note: str
    stats: dict[str, StatValue]
    pinned: list[str]
    traits: list[str]
    bar: BarView | None
    problems: list[str]
    broken_rules: list[Problem]  # the same, as data
    items: list[ItemView]


class StashView(Struct):
    id: str
    name: str
    problems: list[str]
    broken_rules: list[Problem]
    items: list[ItemView]


class PartyView(Struct):
    rules: str
    options: dict[str, StatValue]
    characters: list[CharacterView]
    stashes: list[StashView]
    slowest: list[str]
    notes: list[str]


class _Report:
    """One compiled function for all that a sheet shows."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.item_values = [value for value in book.item.values() if not value.spec.hidden]
        whole = outputs(list(book.character.values())) | check_outputs(book, each_item=False)
        each = outputs(self.item_values) | check_outputs(book, each_item=True)
        if book.bar:
            whole.update({("top", n): top for n, top in enumerate(book.bar.table.tops)})
        self.compiled = Compiled(whole, each)


@lru_cache(maxsize=32)
def band_names(book: Rulebook) -> list[str]:
    """A name for each row of the load bar's table: its `name` column, or else its first."""
    assert book.bar
    columns = book.bar.table.columns
    column = "name" if "name" in columns else next(iter(columns))
    cells = [show(c.type.decode(c.node.low)) if c.node.known else "" for c in columns[column]]
    return [
        (cell if column == "name" else f"{column} {cell}").replace("_", " ").strip()
        for cell in cells
    ]


_report = lru_cache(maxsize=32)(_Report)


def sheet(character: Character) -> CharacterView:
    """All that a character's sheet shows."""
    book = character.rules.book
    report = _report(book)
    values, rows = evaluation.run(character, report.compiled)
    broken = read_problems(book, values, rows)
    shown = [value for value in book.character.values() if not value.spec.hidden]
    return CharacterView(
        id=character.id,
        name=character.name,
        note=character.note,
        stats=_applying(shown, values),
        pinned=[name for name, _ in character.pins],
        traits=list(character.traits),
        bar=_bar(character, report, values),
        problems=[describe(book, problem) for problem in broken],
        broken_rules=broken,
        items=_items(report, rows),
    )


def stash_view(stash: Holder) -> StashView:
    """A stash's items, valued as if an ordinary character carried them."""
    book = stash.rules.book
    report = _report(book)
    _, rows = evaluation.run(Character.carrying(stash), report.compiled)
    broken = read_problems(book, None, rows)
    return StashView(
        id=stash.id,
        name=stash.name,
        problems=[describe(book, problem) for problem in broken],
        broken_rules=broken,
        items=_items(report, rows),
    )


def _items(report: _Report, rows: list[tuple[Item, Results]]) -> list[ItemView]:
    stack: list[ItemView] = []
    for item, results in rows:  # each comes after its contents
        start = len(stack) - len(item.contents)
        view = ItemView(
            id=item.id,
            name=item.name,
            place=item.place,
            count=item.count,
            stats=_applying(report.item_values, results),
            given=dict(item.kind.given),
            contents=stack[start:],
            note=item.kind.note,
            cover=item.kind.cover,
        )
        stack[start:] = [view]
    return sorted(stack, key=lambda view: report.book.places.index(view.place))


def marks(book: Rulebook, given: Mapping[str, StatValue], *, priced: bool = False) -> list[str]:
    """The fields that set an item apart from others of its name, but for those in its row."""
    fields = ((book.item[name], figure) for name, figure in given.items())
    return [
        field.label if figure is True else f"{field.label} {readable(figure, field.spec.unit)}"
        for field, figure in fields
        if (priced or field.name != "price")
        and not (field.spec.required or field.spec.hidden or field in book.item_columns)
    ]


def _applying(values: list[Stat], found: Results) -> dict[str, StatValue]:
    return {value.name: found[value.name] for value in values if found.get(value, True)}


def _bar(character: Character, report: _Report, values: Mapping[object, Any]) -> BarView | None:
    bar = report.book.bar
    if bar is None:
        return None
    bands: list[Band] = []
    reached: Number | None = None
    for n, name in enumerate(band_names(report.book)):
        top = values.get(("top", n))
        if top is None or reached is None or top > reached:  # others are empty
            bands.append(Band(name, top, "" if top is None else _down(top)))
            reached = top
    load = values[bar.of.name]
    at = next(n for n, band in enumerate(bands) if band.up_to is None or load <= band.up_to)
    top, below = bands[at].up_to, bands[at - 1].up_to if at else None
    for band in bands[:at]:
        band.filled = 100
    if load > (start := max(below or 0, 0)):
        end = max(2 * start, load) if top is None else top
        bands[at].filled = max(1, 100 * (load - start) // (end - start))
    room = None if top is None else top - load
    if bar.room and values.get(bar.room, True):
        room = values[bar.room.name]
    shed = None if below is None or below < 0 else load - below
    unit, advice = character.rules.unit(bar.of), [bands[at].name]
    room_mark = _down(room, unit) if room and room * 100 >= 1 else ""
    shed_mark = _down(-shed, unit)[1:] if shed else ""
    if room is not None:
        fits = f"{room_mark} more fits" if room_mark else "no room"
        advice.append(f"{fits} before the next penalty")
    if shed:
        advice.append(f"shed {shed_mark} to lose this one")
    words = " · ".join(advice)
    return BarView(bar.of.label, unit, load, bands, at, room, shed, room_mark, shed_mark, words)


def _down(number: Number, unit: str = "") -> str:
    """To two places, erring on the safe side."""
    return show(ratio(number * 100 // 1, 100), unit)


def party_sheet(party: Party) -> PartyView:
    views = [sheet(character) for character in party.characters.values()]
    rules = party.rules
    return PartyView(
        rules=rules.name,
        options={name: rules.option(name) for name in rules.book.rulings},
        characters=views,
        stashes=[stash_view(stash) for stash in party.stashes.values()],
        slowest=slowest(rules.book, views),
        notes=list(party.notes),
    )


def slowest(book: Rulebook, views: list[CharacterView]) -> list[str]:
    if book.slowest is None:
        return []
    name = book.slowest.name
    encode: Callable[[StatValue], int] = book.slowest.term.type.encode
    paces = {view.name: encode(view.stats[name]) for view in views if name in view.stats}
    lowest = min(paces.values(), default=0)
    return [who for who, pace in paces.items() if pace == lowest]
