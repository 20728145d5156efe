"""A row of a list, which each step of the reading fills in further."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import Mistake
from laden.base.names import checked_name
from laden.base.numbers import Number
from laden.formats.lists.columns import ListTable
from laden.formats.lists.labels import holds_things
from laden.formats.lists.lines import ListLine
from laden.formats.lists.reading import RowKind
from laden.rulebook.catalogue_entry import CatalogueEntry


class ListRow(Struct, eq=False):
    """A line, or one of the things on it."""

    line: ListLine
    table: ListTable
    text: str  # what it is called in the list
    kind: RowKind = "thing"
    depth: int = 0
    name: str = ""
    called: str = ""  # as in its `Label`
    entry: CatalogueEntry | None = None
    count: int = 1
    counted: bool = False  # whether the list says how many
    lot: Number = 1  # how many things a bare figure is for: 20 in "Arrows (20)"
    fullness: Number | None = None  # as in its `Label`
    stated: dict[str, dict[str, Number]] = {}  # by field, then "each", "total" or "" for unsaid
    figures: Data = {}  # for one thing
    exported: bool = False  # Laden wrote it, so its cells mean just what they say
    details: Data = {}  # what an export says of it beside its columns
    owner: str = ""
    place: str = ""
    container: str = ""
    above: tuple[ListRow, ...] = ()  # the rows that it stands under, from the outermost in
    parent: ListRow | None = None  # the container that it is in
    weighed: bool = True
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
    def is_title(self) -> bool:
        """Whether it stands above a table's header."""
        return self.line.form == "row" and not self.table.columns

    @property
    def is_bag(self) -> bool:
        return holds_things(self.name, self.entry)

    @property
    def has_one_cell(self) -> bool:
        return len(self.line.cells) - self.line.cells.count("") == 1

    @property
    def bare(self) -> str:
        return self.text.strip(":-=*#_[] ")

    @property
    def headings(self) -> tuple[ListRow, ...]:
        return tuple(each for each in self.above if each.kind in ("heading", "owner"))

    def whole(self, field: str, figure: Number) -> Number:
        """The row's figure, from that of one thing."""
        return _quotient(figure.numerator * self.count, figure.denominator * self._bundle(field))

    def share(self, field: str, whole: Number) -> Number:
        """One thing's figure, from that of the row."""
        return _quotient(whole.numerator * self._bundle(field), whole.denominator * self.count)

    def _bundle(self, field: str) -> Number:
        """In some games a thing's figure is that of a bundle, such as ten arrows."""
        return 1 if field == "price" else self.listed("bundle") or 1

    def listed(self, field: str) -> Number | None:
        """The catalogue's figure."""
        figure = self.entry.field_values.get(field) if self.entry else None
        return figure if isinstance(figure, int | Fraction) else None


@lru_cache(maxsize=2**14)  # fractions are slow to make, and a long list repeats a few
def _quotient(dividend: Number, divisor: Number) -> Number:
    quotient = Fraction(dividend, divisor)
    return quotient.numerator if quotient.denominator == 1 else quotient


def as_name(text: str) -> str:
    """A name that is too long is cut, so that one odd row doesn't block a file."""
    return checked_name(text[: limits.NAME_LENGTH])
