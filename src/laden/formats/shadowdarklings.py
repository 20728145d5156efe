"""Characters exported from Shadowdarklings as JSON."""

from __future__ import annotations

from fractions import Fraction
from math import ceil, gcd

from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.base.names import normalise
from laden.base.numbers import Number, digits
from laden.formats.fields import Field
from laden.formats.matching import built_in_game, find_entry, match_entry, pieces
from laden.formats.sources import Parsed, SourceFile, check_rows, one_character
from laden.party.reader import character
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.rules import Rulebook, load_rules

_GAME = "shadowdark"
_LISTS = ("gear", "treasures", "magicItems")
_SCORES = {"STR": "strength", "CON": "constitution"}
_COINS = {"gold": "gp", "silver": "sp", "copper": "cp"}


def open_json(where: str, document: Data) -> SourceFile | None:
    """The character in parsed JSON, or None if that is not from Shadowdarklings."""
    sheet = Field(document)
    if not (sheet["gearSlotsTotal"] or (sheet["stats.STR"] and sheet["ancestry"])):
        return None
    party = one_character(sheet["name"].text(), lambda book: _read(sheet, book))
    return SourceFile(where, rules=_GAME, party=party, tool="shadowdarklings")


def _read(sheet: Field, book: Rulebook) -> Parsed:
    notes: list[str] = []
    data: Data = {}
    for key, name in _SCORES.items():
        if not sheet["stats"][key]:
            notes.append(f"the file gives no {name.title()}, so it is 10.")
        data[name] = sheet["stats"][key].whole(10)
    data["traits"] = ["hauler"] if normalise(sheet["class"].text()) == "fighter" else []

    # The file's totals know nothing of the table's house rules.
    plain = data | _gear(sheet, built_in_game(book), [])
    worked_out = character(load_rules(_GAME), **plain)
    total, used = (sheet[key].amount() for key in ("gearSlotsTotal", "gearSlotsUsed"))
    if total and (extra := total - worked_out["slots"]):
        data["effects"] = [{"on": "slots", "add": digits(extra), "name": "class or talents"}]
        notes.append(
            f"the file gives {digits(total)} slots, and the rules {worked_out['slots']}."
            " The difference is kept as an effect."
        )
    if used is not None and used != worked_out["slots_used"]:
        notes.append(
            f"the file says that {digits(used)} slots are used, but its gear and coins fill"
            f" {worked_out['slots_used']}."
        )
    return data | _gear(sheet, book, notes), notes


def _gear(sheet: Field, book: Rulebook, notes: list[str]) -> Data:
    """The file doesn't say what is worn, so the first suit of armor is."""
    rows = [row for key in _LISTS for row in sheet[key].each()]
    check_rows(len(rows))
    worn: list[Data] = []
    carried: list[Data] = []
    for row in rows:
        try:
            entry = _entry(row, book, notes)
        except LadenError as error:
            notes.append(f"an item is left out. {error}")
            continue
        if entry:
            is_suit = row["type"].value == "armor" and "shield" not in row["name"].text().lower()
            (worn if is_suit and not worn and entry["count"] == 1 else carried).append(entry)
    for key, coin in _COINS.items():
        if count := int(sheet[key].amount_or(0, key, notes)):
            carried.append({"item": coin, "count": count})
    return {"worn": worn, "carried": carried}


def _entry(row: Field, book: Rulebook, notes: list[str]) -> Data | None:
    row.table()
    name = row["name"].text() or "unnamed item"
    if normalise(name) == "coins":  # it stands for the slots that the coins fill
        return None
    quantity = ceil(row["quantity"].amount_or(1, f"the quantity of {quote(name)}", notes))
    if not quantity:
        return None
    slots = row["slots"].amount()  # of the whole row
    listed = find_entry(built_in_game(book), name)
    count = _count(row, listed, quantity, slots) * pieces(book, name)
    figures: Data = {}
    if slots is not None and not (listed and slots in _usual_slots(listed, count)):
        shared = gcd(count, slots) if isinstance(slots, int) else count
        figures = {"slots": Fraction(slots, shared), "per_slot": count // shared}
    if not (listed and listed.field_values.get("price")) and (cost := row["cost"].amount()):
        coin = book.catalogue.get(row["currency"].text() or "gp")
        figures["price"] = Fraction(cost, count) * (_figure(coin, "price", 1) if coin else 1)
    entry = match_entry(book, name, figures) | {"count": count}
    if source_id := row["instanceId"].key():
        entry["builtin_source_id"] = source_id
    return entry


def _count(row: Field, listed: CatalogueEntry | None, quantity: int, slots: Number | None) -> int:
    """In pieces. Older files count a bundle of arrows or rations as one unit."""
    units = ceil(row["totalUnits"].amount() or quantity)
    is_sold_by_the_bundle = listed and listed.field_values.get("price")
    if listed and is_sold_by_the_bundle and units == quantity and slots in (quantity, None):
        return int(quantity * _figure(listed, "per_slot", 1))
    return units


def _usual_slots(listed: CatalogueEntry, count: int) -> set[Number]:
    """What so many take by the rules, with the free ones among them and without."""
    each, per_slot = _figure(listed, "slots", 1), _figure(listed, "per_slot", 1)
    counts = (count, max(0, count - _figure(listed, "free", 0)))
    return {each * ceil(Fraction(n, per_slot)) for n in counts}


def _figure(listed: CatalogueEntry, field: str, usual: int) -> Number:
    figure = listed.field_values.get(field)
    return figure if isinstance(figure, int | Fraction) else usual
