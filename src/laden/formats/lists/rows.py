"""Reading each line of a table by itself: what it is, how many, and its figures."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from math import ceil

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data, parse
from laden.base.errors import LadenError, Mistake, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import Number, digits, exact
from laden.base.shapes import as_dict
from laden.formats.lists.amounts import Amounts
from laden.formats.lists.columns import ListTable
from laden.formats.lists.labels import (
    FEET,
    Label,
    holds_things,
    is_coin,
    lots,
    read_label,
    split_things,
)
from laden.formats.lists.lines import Cell, Line, Worksheet, text_of
from laden.formats.lists.reading import RowKind
from laden.formats.lists.titles import TICKS, Column
from laden.formats.lists.words import (
    BLANK,
    GONE,
    LIMITS,
    MONEY,
    NO,
    NOTHING,
    YES,
    is_total,
    place_of,
    words_of,
)
from laden.rulebook.catalogue import CatalogueEntry
from laden.rulebook.rules import Rulebook

_IDLE = re.compile(r"#|\W?0[.,]?0*( ?[a-z.]+)?$")


class ListRow(Struct, eq=False):
    """A line, or one of the things on it."""

    line: Line
    table: ListTable
    text: str  # what it is called in the list
    kind: RowKind = "thing"
    depth: int = 0
    name: str = ""
    entry: CatalogueEntry | None = None
    count: int = 1
    counted: bool = False  # whether the list says how many
    lot: Number = 1  # how many things a bare figure is for: 20 in "Arrows (20)"
    stated: dict[tuple[str, str], Number] = {}  # by field, and "each", "total" or "" for unsaid
    figures: Data = {}  # for one thing
    exported: bool = False  # Laden wrote it, so its cells mean just what they say
    details: Data = {}  # what an export says of it beside its columns
    owner: str = ""
    place: str = ""
    container: str = ""
    above: tuple[ListRow, ...] = ()  # the rows that it stands under, from the outermost in
    parent: ListRow | None = None  # the container that it is in
    corrected: bool = False  # its kind is the user's
    notes: list[str] = []
    questions: list[Mistake] = []

    @property
    def is_gear(self) -> bool:
        return self.kind in ("thing", "container")

    @property
    def is_open(self) -> bool:
        """Whether it is a thing for now, but the rows around it may show that it isn't."""
        return self.kind == "thing" and not (self.corrected or self.exported)

    @property
    def is_bag(self) -> bool:
        return holds_things(self.name, self.entry)

    @property
    def bare(self) -> str:
        return self.text.strip(":-=*#_[] ")

    @property
    def headings(self) -> tuple[ListRow, ...]:
        return tuple(each for each in self.above if each.kind in ("heading", "owner"))

    def whole(self, field: str, figure: Number) -> Number:
        """The row's figure. In some games, a thing's own is that of a bundle, such as ten arrows."""
        bundle = 1 if field == "price" else self.listed("bundle") or 1
        return figure * self.count if bundle == 1 else exact(Fraction(figure * self.count, bundle))

    def listed(self, field: str) -> Number | None:
        """The catalogue's figure."""
        figure = self.entry.field_values.get(field) if self.entry else None
        return figure if isinstance(figure, int | Fraction) else None


class RowReader:
    """Reads the tables of one sheet."""

    def __init__(self, sheet: Worksheet, tables: list[ListTable], book: Rulebook) -> None:
        self.sheet, self.book = sheet, book
        self._label = cache(partial(read_label, book))
        numbers = (c for t in tables for role in ("field", "count") for c in _cells(t, role))
        self.amounts = Amounts(numbers, sheet.separator)
        owners = {text_of(cell) for table in tables for cell in _cells(table, "owner")}
        self._owners = words_of(sheet.name).union(*map(words_of, owners))

    def read(self, table: ListTable) -> Iterator[ListRow]:
        figures, coins = table.having("field"), table.having("coin")
        for line in table.lines:
            cells = {role: _cell(line, each) for role, each in table.roles.items()}
            if not table.columns:
                yield from self._text(table, line)
                continue
            row = self._row(table, line, cells, figures)
            if coins and row.kind != "total":
                counts = ((each.title, text_of(_cell(line, each))) for each in coins)
                phrases = [f"{n} {coin}" for coin, n in counts if n[:1].isdigit()]
                yield from self._parts(row, phrases) or [row]
            else:
                yield from self._coins_in(row) or [row]

    def _text(self, table: ListTable, line: Line) -> Iterator[ListRow]:
        text = " ".join(map(text_of, line.cells)).strip()
        if line.form in ("heading", "row"):
            row = self._thing(ListRow(line, table, text, depth=line.depth))
            row.kind = "heading" if line.form == "heading" else "skipped"
            yield row
            return
        for part, depth in split_things(self.book, text[: 5 * limits.NAME_LENGTH]):
            row = self._thing(ListRow(line, table, part, depth=line.depth + depth))
            if not row.entry and is_total(part.partition(":")[0], self._owners):
                row.kind = "total"
            yield row

    def _thing(self, row: ListRow) -> ListRow:
        self._name(row, self._label(row.text.rstrip(":- ") or row.text))
        return row

    def _parts(self, row: ListRow, texts: Iterable[str]) -> list[ListRow]:
        """Things that stand in for a row."""
        return [
            self._thing(
                ListRow(
                    row.line, row.table, text, depth=row.depth, owner=row.owner, place=row.place
                )
            )
            for text in texts
        ]

    def _coins_in(self, row: ListRow) -> list[ListRow]:
        """The coins that a row called "Coins" lists in a note, if they have the weight it gives."""
        if row.entry or row.exported or not row.text or not words_of(row.text) <= MONEY:
            return []
        for cell in _cells(ListTable([row.line], None, row.table.columns), "notes"):
            coins = self._parts(
                row, [text for text, _ in split_things(self.book, text_of(cell)[:200])]
            )
            if all(is_coin(coin.entry) for coin in coins) and all(
                sum(coin.count * (coin.listed(field) or 0) for coin in coins) == figure
                for (field, _), figure in row.stated.items()
            ):
                return coins
        return []

    def _row(
        self, table: ListTable, line: Line, cells: dict[str, Cell], figures: list[Column]
    ) -> ListRow:
        texts = {role: text_of(cell) for role, cell in cells.items() if cell != ""}
        row = ListRow(line, table, texts.get("item", ""), depth=line.depth)
        beyond = line.cells[len(table.columns) :]
        if self.sheet.separator and any(str(cell)[:1].isdigit() for cell in beyond):
            mark = quote(self.sheet.separator.replace("\t", "tab"))
            problem = (
                f"has more cells than the header. Put quotes around any cell with {mark} in it."
            )
            row.questions.append(Mistake(problem, "ambiguous"))
        if "details" in texts:
            try:
                row.details = as_dict(parse(texts["details"].encode(errors="replace"), "JSON"))
            except LadenError as error:
                row.questions += error.at(quote(texts["details"])).details
        row.exported = "details" in cells and bool({"count", "details"} & texts.keys())
        if row.exported:
            is_own = row.details.keys() & {"own", "item"}
            self._name(row, Label(row.text, None if is_own else self.book.catalogue.get(row.text)))
        elif row.text:
            self._thing(row)
        self._whereabouts(row, texts)
        if texts.get("count", "").lower() not in BLANK | NOTHING:
            self._count(row, cells["count"])
        for each in figures:
            if (cell := _cell(line, each)) != "":
                self._figure(row, each, cell, texts.get("unit", ""))
        _value_as_count(row)
        if not (row.entry or "details" in texts):
            self._kind(row)
        elif not row.text:
            row.kind = "owner" if row.owner else "skipped"
        return row

    def _kind(self, row: ListRow) -> None:
        """A row with figures and no name is a total, unless it has a count or another label."""
        labels = [row.text] if row.text else [c for c in row.line.cells if isinstance(c, str)]
        is_labelled = any(normalise(label.rstrip(":")) in LIMITS for label in labels)
        if any(is_total(label, self._owners) for label in labels):
            row.kind, row.notes = "total", []
        elif row.text:
            return
        elif row.counted and row.count:
            row.kind, row.notes = "skipped", ["has figures but no item, and is left out."]
        elif any(row.stated.values()) and not is_labelled:
            row.kind, row.notes = "total", []
        else:
            row.kind, row.notes = "owner" if row.owner else "skipped", []

    def _name(self, row: ListRow, label: Label) -> None:
        row.entry, row.place = label.entry, label.place or row.place
        row.name = label.name and checked_name(label.name[: limits.NAME_LENGTH])
        row.figures = dict(label.fields)
        if label.count is not None:
            row.count, row.counted = label.count, True
            row.lot = 1 if label.crossed and row.table.columns else max(label.count, 1)
        if row.entry and label.feet:
            row.count *= lots(row.entry, label.feet, feet=True) or 1
            row.lot = max(row.count, 1)
        elif row.entry and (bags := lots(row.entry, row.count, feet=False)) and not label.crossed:
            row.count = row.lot = bags
        elif row.entry and label.crossed and bags:
            row.count, row.lot = bags, Fraction(bags, row.count)
        for each, cell in label.figures:
            if each.field in self.book.item:
                self._figure(row, each, cell, "")
        if label.figures:
            _value_as_count(row)
        if label.gone or row.line.struck:
            row.kind = "skipped"

    def _whereabouts(self, row: ListRow, texts: dict[str, str]) -> None:
        said = {role: text for role, text in texts.items() if text.lower() not in BLANK | NOTHING}
        owner = texts.get("owner", "")[: limits.NAME_LENGTH]
        is_dash = owner in NOTHING and not row.exported
        row.owner = checked_name(owner) if owner and not is_dash else ""
        row.place = said.get("place", row.place)
        if said.get("container", "no").lower() not in YES | NO:  # or it says that this is one
            row.container = said["container"]
        if not row.place and place_of(said.get("notes", "")) in ("worn", "held"):
            row.place = said["notes"]
        if {row.place.lower().partition(" ")[0], row.owner.lower()} & GONE and not row.exported:
            row.kind = "skipped"
        for role in TICKS:
            tick = texts.get(role, "").lower()
            if tick not in YES | NO | BLANK and tick != role:
                row.place = row.place or texts[role]
            elif tick not in BLANK and (tick in NO) == (role == "carried"):
                row.place = "dropped" if role in ("dropped", "carried") else role

    def _count(self, row: ListRow, cell: Cell) -> None:
        """The name may have a count too: two of "Arrows (20)" are 40, but twenty of them are 20."""
        (counts,) = row.table.having("count")
        try:
            given, unit = self.amounts.count(cell)
            if given < 0:
                raise LadenError(f"{digits(given)} is too low.")
        except LadenError as error:
            return _odd(row, counts, cell, error, f"It is taken as {row.count}.")
        if row.counted and not row.entry and given != row.count and row.name != row.text:
            row.name, row.count = checked_name(row.text[: limits.NAME_LENGTH]), 1
        bundle = 1 if given >= min(row.count, 10) else row.count
        bags = row.entry and not row.exported and lots(row.entry, given, feet=unit in FEET)
        row.count = bags or ceil(min(given, 1) if unit in FEET else given * bundle)
        row.counted, row.lot = (
            True,
            1 if unit in FEET or not given else exact(Fraction(row.count) / given),
        )
        if row.count != given * bundle and unit not in FEET:
            row.notes.append(f"{digits(given)} of {quote(row.text)} is taken as {row.count}.")
        return None

    def _figure(self, row: ListRow, each: Column, cell: Cell, unit: str) -> None:
        field, typed = self.book.item[each.field], text_of(cell).lower()
        domain = field.input_domain
        # A formula that multiplies an empty cell gives 0 or fails, which says nothing.
        is_spare = each.basis == "total" and any(
            other.field == each.field and other is not each for other in row.table.columns
        )
        if typed in BLANK or (is_spare and (typed in NOTHING or _IDLE.match(typed))):
            return
        try:
            if domain.type.sort != "number":
                truth = domain.type.sort == "boolean" and typed in YES | NO
                row.figures[field.name] = domain.read(typed in YES if truth else text_of(cell))
            elif typed not in NOTHING:
                unit = (
                    unit
                    if field.name == "weight" and domain.rates and domain.rates.get(unit)
                    else each.unit
                )
                number = self.amounts.figure(cell, field, unit)
                domain.read(number if each.basis != "total" or number < 0 else domain.low or 0)
                row.stated[field.name, each.basis] = number
            elif field.name != "price":
                row.stated[field.name, each.basis] = 0
        except LadenError as error:
            _odd(row, each, cell, error, f"The {field.label} is left out.")


def _value_as_count(row: ListRow) -> None:
    """A coin is worth what the rules say, so "Gold, 245 gp" tells how many there are."""
    if is_coin(row.entry) and not row.exported:
        values = [row.stated.pop(key) for key in list(row.stated) if key[0] == "price"]
        if values and not row.counted and (price := row.listed("price")):
            row.count = row.lot = int(values[-1] // price) or 1


def _odd(row: ListRow, each: Column, cell: Cell, error: LadenError, outcome: str) -> None:
    """An odd cell gets a note, unless it holds a number that Laden can't be sure of."""
    failed = text_of(cell).startswith("#") and text_of(cell)[1:2].isalpha()
    if failed:
        error = LadenError(
            f"the formula in {each.letter}{row.line.number} shows {cell}. Mend it, or if it has no"
            " result, open the file in a spreadsheet program and save it.",
            code="unreadable",
        )
    error = error.at(each.title[:80])
    if (failed or error.code == "ambiguous") and each.field != "price":
        row.questions += error.details
    else:
        row.notes.append(f"{error} {outcome}")


def _cell(line: Line, each: Column) -> Cell:
    if line.merged and each.at in line.merged and each.role in ("owner", "place", "container"):
        return line.merged[each.at]
    return line.cells[each.at] if each.at < len(line.cells) else ""


def _cells(table: ListTable, role: str) -> Iterator[Cell]:
    return (_cell(line, each) for each in table.having(role) for line in table.lines)
