"""What a column's title means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from laden.base.names import normalise
from laden.formats.lists.lines import Cell, text_of
from laden.formats.lists.words import vocabulary
from laden.rulebook.rules import Rulebook

DETAILS = "Laden details"
WORKED_OUT = "worked out"
TICKS = ("worn", "held", "dropped", "carried")

_ROLES = vocabulary(
    item="item, items, item name, name of item, equipment, gear, object, thing, article,"
    " equipment name, gear name, gegenstand, objet, objeto",
    count="qty, quantity, count, amount, amt, qnt, qnty, quant, how many, pcs, pieces, number of,"
    " item count, anzahl, menge, quantité, cantidad",
    owner="owner, owned by, who, who has it, character, character name, carried by, carrier,"
    " held by, holder, bearer, pc, belongs to, claimed by, assigned to",
    place="place, location, loc, where, position, placement",
    container="container, in, inside, stored in, packed in, contained in, in container, bag,"
    " storage location, parent",
    worn="worn, equipped, wearing",
    held="held, wielded, in hand",
    carried="carried, carrying",
    dropped="dropped",
    details=DETAILS,
    unit="weight unit",
    notes="note, notes, comment, comments, remarks, details, type, category, kind, page, source,"
    " item type, rarity, tags, ref, reference, id, properties, effect, effects",
)
# These yield to a column that says the same more plainly.
_WEAK = vocabulary(
    item="name, nom, nombre, description, desc, what, inventory, loot, item description,"
    " coin type, currency, denomination",
    count="number, num, no, nr, #, x, n",
    owner="player, person, member",
    place="status, state, slot, body part",
    unit="unit, units",
    weight="load, encumbrance, enc",
)
FIELDS = vocabulary(
    weight="weight, wt, wgt, wght, mass, gewicht, poids, peso",
    price="price, cost, value, val, worth, preis, prix, precio",
    bulk="bulk, blk",
    slots="slots",
    volume="volume, vol",
)
"""The figures that add up over a row's things."""
UNITS = vocabulary(
    weight="lb, lbs, pound, pounds, kg, kgs, kilos, kilograms, oz, ounces, g, grams",
    price="gp, sp, cp, pp, gold, $",
)
_EACH = {"each", "ea", "per", "unit", "apiece", "piece", "single", "one", "individual"}
_TOTAL = {
    "total",
    "tot",
    "sum",
    "subtotal",
    "line",
    "row",
    "extended",
    "ext",
    "combined",
    "stack",
    "carried",
}
_PADDING = {"item", "in", "of", "owned"}
_TOKEN = re.compile(r"[^\W_]+|[#$€£₽]")
NUMERIC = re.compile(r"\W{0,2}\d")


class Column(Struct, frozen=True):
    title: str
    role: str = ""  # one of _ROLES, "field" or "coin"; empty if the title means nothing
    field: str = ""
    unit: str = ""
    basis: str = ""  # "each" or "total", if the title says
    weak: bool = False
    at: int = 0

    @property
    def letter(self) -> str:
        high, low = divmod(self.at, 26)
        return (chr(64 + high) if high else "") + chr(65 + low)

    @property
    def meaning(self) -> str:
        """One of `roles`, each of which is also a title that means it."""
        if self.role != "field":
            return self.role or "notes"
        return {"each": "{} each", "total": "total {}"}.get(self.basis, "{}").format(self.field)


def roles(book: Rulebook) -> list[str]:
    """What a column can be said to hold."""
    fields = [field.name for field in book.fields.things() if not field.spec.hidden]
    summed = [name for name in fields if name in FIELDS]
    figures = [form.format(name) for name in summed for form in ("{}", "{} each", "total {}")]
    named = ["item", "count", *figures, "owner", "place", "container", *TICKS, "coin", "notes"]
    return [*dict.fromkeys(named + fields)]


@lru_cache(maxsize=4096)
def column(title: str, book: Rulebook | None = None) -> Column:
    """What a title means. With no rulebook, only the fields that most games have are known."""
    words = _TOKEN.findall(title[:200].casefold())
    whole = normalise("".join(words))
    if whole.endswith(normalise(WORKED_OUT)):
        return Column(title, "notes")
    if whole in _ROLES:
        return Column(title, _ROLES[whole])

    def field(words: Sequence[str]) -> str:
        text = normalise("".join(words))
        own = book and text and book.fields.get(text)
        return own.name if own else FIELDS.get(text, "")

    if name := field(words):
        return Column(title, "field", name)
    if role := _WEAK.get(whole):
        return (
            Column(title, "field", role, weak=True)
            if role == "weight"
            else Column(title, role, weak=True)
        )
    basis = "each" if _EACH & set(words) else "total" if _TOTAL & set(words) else ""
    rest = [word for word in words if word not in _EACH | _TOTAL | _PADDING]
    if name := field(rest):
        return Column(title, "field", name, basis=basis)
    if len(rest) > 1 and (name := field(rest[:-1])) and _is_unit(rest[-1], title, name, book):
        return Column(title, "field", name, rest[-1], basis)
    if len(rest) == 1 and rest[0] in UNITS:
        return Column(title, "field", UNITS[rest[0]], rest[0], basis, weak=True)
    plain = normalise(re.sub(r"\(.*", "", title[:200]))
    role = _ROLES.get(plain) or _ROLES.get(normalise("".join(rest)), "")
    role = role or ("count" if rest == ["number"] else "")
    return Column(title, role if role in ("item", "count", "owner", "place") else "")


def _is_unit(word: str, title: str, field: str, book: Rulebook | None) -> bool:
    rates = book and field in book.item and book.item[field].input_domain.rates
    known = word in UNITS or not word.isalnum() or (rates and rates.get(word))
    return bool(known or (field in FIELDS and f"({word})" in title.casefold()))


def familiarity(row: Sequence[Cell], book: Rulebook | None = None) -> int:
    """How much a row looks like a header. Over 2, it is one."""
    found = [column(text_of(cell).strip(), book) for cell in row if cell]
    if any(each.role == "item" for each in found):
        return sum(1 if c.weak or c.role == "notes" else 2 for c in found if c.role)
    if any(NUMERIC.match(each.title) for each in found):
        return 0
    return 3 if any(c.role == "count" or c.field in FIELDS for c in found[1:]) else 0
