"""What Laden made of a list, and the corrections that a user can make to it."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from laden.base.errors import Mistake

RowKind = Literal["thing", "container", "heading", "owner", "total", "skipped"]
"""A container holds the rows below it, and an owner has them."""

Basis = Literal["each", "total"]


class Corrections(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the user says of a list. Laden works out the rest again around it."""

    columns: dict[str, str] = {}  # a column's key, title or letter, and one of `Reading.roles`
    rows: dict[str, RowKind] = {}  # by the row's key, or for several "4-9"
    owner: str = ""  # of all that the list gives to nobody
    stash: bool | None = None  # whether that owner is a stash
    weights: Basis | None = None  # whether a weight is for each thing or for its whole row


class ColumnReading(Struct):
    key: str
    title: str
    role: str
    letter: str


class ThingReading(Struct):
    name: str
    count: int
    entry: str | None  # its match in the catalogue
    figures: dict[str, str]  # for one of it, as far as the list gives them
    weighed: bool
    owner: str
    place: str  # empty if it is in a container
    container: str


class RowReading(Struct):
    key: str  # its number, after the sheet's name in a workbook of several: "Raven!4"
    cells: list[str]
    kind: RowKind
    things: list[ThingReading]  # "8 gp, 3 sp" is two
    notes: list[str]


class TableReading(Struct):
    """Lines of text are a table with no columns."""

    sheet: str
    columns: list[ColumnReading]
    rows: list[RowReading]


class Reading(Struct):
    """A list can't be used until corrections, or changes to the file, answer its `questions`."""

    file: str
    tables: list[TableReading]
    roles: list[str]  # that a column may have in this game
    characters: list[str]
    stashes: list[str]
    weights: list[Basis]  # how it took weights that could be either: one way, both or neither
    questions: list[Mistake]
