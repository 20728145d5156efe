"""A party as rows of a spreadsheet, which read back as the same gear."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from laden.base.documents import to_json
from laden.base.errors import LadenError
from laden.base.names import normalise
from laden.base.numbers import StatValue, show
from laden.explain.sheet import ItemView, PartyView, party_sheet
from laden.formats.lists.inventory import VALUES
from laden.formats.lists.titles import DETAILS, WORKED_OUT, column
from laden.formats.lists.words import is_plain
from laden.party.holder import Holder, Stash
from laden.party.item import Item, walk
from laden.party.party import Party
from laden.party.writer import entries, to_toml_value
from laden.rulebook.values import Stat

ExportRow = list[object]


def write_csv(party: Party) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([*map(inert, row)] for row in _gear(party, party_sheet(party)))
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel the encoding


def write_xlsx(party: Party) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    view, content = party_sheet(party), io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for name, rows in (("Gear", _gear(party, view)), (VALUES, _values(party, view))):
            sheet = workbook.add_worksheet(name)
            for n, row in enumerate(rows):
                for at, cell in enumerate(row):
                    # Text is written as text, so that "=1+1" is never a formula.
                    write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                    if cell != "" and write(n, at, cell, None if n else bold):
                        raise LadenError("this is more than a workbook holds. Export to .csv.")
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return content.getvalue()


def inert(cell: object) -> object:
    """An apostrophe in front keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    risky = isinstance(cell, str) and cell.lstrip("'").startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def _cell(value: StatValue) -> object:
    return (
        to_toml_value(value)
        if type(value) in (int, Fraction)
        else show(value)
        if value != ()
        else ""
    )


def _title(value: Stat, unit: str) -> str:
    return value.name.replace("_", " ").capitalize() + (f" ({unit})" if unit.isalpha() else "")


def _values(party: Party, view: PartyView) -> Iterator[ExportRow]:
    shown = [value for value in party.rules.book.character.values() if not value.spec.hidden]
    yield ["Character", *(_title(value, party.rules.unit(value)) for value in shown), "Problems"]
    for each in view.characters:
        problems = " ".join(each.problems)[:30_000]
        yield [each.name, *(_cell(each.stats.get(value.name, "")) for value in shown), problems]


def _gear(party: Party, view: PartyView) -> Iterator[ExportRow]:
    book = party.rules.book
    kinds = {path.item.kind for holder in party.holders for path in walk(holder.items)}
    given = {"price", *(name for kind in kinds for name, _ in kind.given)}
    fields = {}
    for field in sorted(book.fields.things(), key=lambda field: not field.spec.required):
        title = _title(field, field.spec.unit)
        meaning = column(title, book)
        wanted = field.spec.required or (field.name in given and not field.spec.hidden)
        if wanted and meaning.field == field.name and not meaning.basis:
            fields[title] = field.name
    results = {f"{_title(v, party.rules.unit(v))}, {WORKED_OUT}": v for v in book.item_columns}
    yield ["Owner", "Item", "Qty", "Place", "Container", *fields, *results, DETAILS]

    def rows(holder: Holder, items: tuple[Item, ...], inside: str) -> Iterator[ExportRow]:
        for item in items:
            seen[normalise(item.name)] += 1
            figures, stats = item.kind.field_values(book), views[item.id].stats
            place = "stash" if isinstance(holder, Stash) else item.place
            cells = {name: _cell(figures.get(name, "")) for name in fields.values()}
            for field in book.fields.things():
                if (
                    field.spec.required
                    and cells.get(field.name) == ""
                    and not (item.kind.entry_name or item.kind.unweighed)
                ):
                    cells[field.name] = _cell(stats.get(field.name, ""))
            totals = (stats.get(value.name, "") for value in results.values())
            yield [
                *(holder.name, item.name, item.count, "" if inside else place, inside),
                *cells.values(),
                *(_cell(t * item.count if type(t) in (int, Fraction) else t) for t in totals),
                _details(party, item, {name for name, cell in cells.items() if cell != ""}),
            ]
            sure = named[normalise(item.name)] == 1 and is_plain(item.name)
            yield from rows(
                holder, item.contents, item.name + f" #{seen[normalise(item.name)]}" * (not sure)
            )

    listings = [each.items for each in view.characters] + [each.items for each in view.stashes]
    for holder, listing in zip(party.holders, listings, strict=True):
        views = {each.id: each for each in _flat(listing)}
        named, seen = (
            Counter(normalise(path.item.name) for path in walk(holder.items)),
            Counter[str](),
        )
        yield from rows(holder, holder.items, "")
        if not holder.items:
            place = "stash" if isinstance(holder, Stash) else "carried"
            blanks = [""] * (1 + len(fields) + len(results))
            yield [holder.name, "", "", place, *blanks, "" if is_plain(holder.name) else "{}"]


def _flat(items: list[ItemView]) -> Iterator[ItemView]:
    for item in items:
        yield item
        yield from _flat(item.contents)


def _details(party: Party, item: Item, shown: set[str]) -> str:
    """What a party file would say of an item, and no column does."""
    book, kind = party.rules.book, item.kind
    (entry,) = entries(book, [Item(kind)])
    details = {} if isinstance(entry, str) else entry
    details = {k: v for k, v in details.items() if k not in shown and k != "name"}
    if kind.entry_name == kind.name and is_plain(kind.name):
        details.pop("item", None)
    elif kind.entry_name:
        details["item"] = kind.entry_name
    elif book.catalogue.get(kind.name) or not is_plain(kind.name) or not shown - {"price"}:
        details["own"] = True
    if item.contents:
        details.pop("contents", None)
        details |= {"all": True} if item.count > 1 else {}
    if kind.entry_name and "price" in dict(kind.given) and kind.field_values(book).get("coin"):
        details["price"] = to_toml_value(dict(kind.given)["price"])
    return to_json(details).decode() if details else ""
