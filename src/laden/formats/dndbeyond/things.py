"""What the JSON and the PDF share: the entry of a row of things, and coins."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct

from laden.base.documents import Data
from laden.base.names import normalise
from laden.base.numbers import Number, StatValue, exact
from laden.formats.matching import find_entry, match_entry
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

COINS = ("pp", "gp", "ep", "sp", "cp")
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
LIMITS = ("own_capacity", "own_light_limit", "own_heavy_limit")  # what a multiplier acts on

_SRD_NAMES = {"hewardshandyhaversack": "handy haversack", "quiverofehlonna": "efficient quiver"}
_ROUNDING = Fraction(1, 200)  # the site rounds each row to 0.01 lb


class SiteRow(Struct, kw_only=True):
    """What the site says of a stack. The weight and the price are of one piece."""

    name: str
    count: int
    weight: Number | None
    price: Number | None = None
    bundle: Number = 1  # how many pieces are sold together
    figures: Data = {}  # its other fields
    listed_as: str = ""  # if the player has renamed it
    base: str = ""  # the plain weapon or armor that it is


class MatchedRow(Struct):
    entry: Data  # in a party file
    listed: dict[str, StatValue]  # its fields in the catalogue
    has_effects: bool  # in the catalogue


def match_row(book: Rulebook, row: SiteRow) -> MatchedRow:
    ids = [row.listed_as, _SRD_NAMES.get(normalise(row.listed_as or row.name), "")]
    found = find_entry(book, row.name, ids, row.base)
    listed = found.field_values if found else {}
    usual = exact(listed.get("weight", 0))
    is_pack = bool(found and found.spec.contents)
    if row.weight is None and (usual or is_pack):
        # The site counts it as nothing, so the catalogue's weight would be a guess.
        own = _stated({"name": row.name, "count": row.count, "price": row.price, **row.figures})
        return MatchedRow(own | {"builtin_unweighed": True}, {}, has_effects=False)
    count, weight, price = row.count, row.weight, row.price
    if weight and weight * row.bundle == usual and count % row.bundle == 0:
        # The catalogue has a bag of ball bearings as one thing, and the site as 1,000.
        count, weight, price = int(count / row.bundle), usual, price and price * row.bundle
    elif weight and count and abs(Fraction(count * (usual - weight))) <= _ROUNDING:
        weight = usual
    figures = _stated({"weight": weight, "price": price, **row.figures})
    entry = match_entry(book, row.name, figures, ids=ids, base=row.base) | {"count": count}
    if is_pack:  # the site has it as one lump, even at a weight of 0
        entry["contents"] = []
    return MatchedRow(entry, listed, has_effects=bool(found and found.effects))


def _stated(figures: Data) -> Data:
    """Those that are known, no finer than an item's fields are."""
    return {
        key: to_toml_value(round(figure, 4)) if isinstance(figure, Fraction) else figure
        for key, figure in figures.items()
        if figure is not None
    }


def coins(counts: Mapping[str, Number | None]) -> list[Data]:
    return [{"item": coin, "count": int(n)} for coin, n in counts.items() if n and n >= 1]
