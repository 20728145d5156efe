"""Finding the header, and what each of its columns means."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec import Struct

from laden.base.errors import LadenError, quote
from laden.base.names import normalise
from laden.formats.spreadsheet.words import vocabulary
from laden.rulebook.rules import Rulebook

HEADER_ROWS = 100  # how far down the header may be
COLUMNS = 200

DETAILS = "Laden details"
WORKED_OUT = "worked out"

ROLES = vocabulary(
    name="item, items, item name, name of item, equipment, gear, object, thing, article,"
    " gegenstand, objet, objeto",
    count="qty, quantity, count, amount, amt, qnt, qnty, quant, how many, pcs, pieces, number of,"
    " item count, anzahl, menge, quantité, cantidad",
    owner="owner, owned by, who, who has it, character, character name, carried by, carrier,"
    " held by, holder, bearer, pc, belongs to",
    place="place, location, loc, where, position, placement",
    container="container, in, inside, stored in, packed in, contained in, in container, bag,"
    " storage location, parent",
    worn="worn, equipped, wearing",
    held="held, wielded, in hand",
    carried="carried, carrying",
    dropped="dropped",
    details=DETAILS,
    unit="weight unit",
    remark="note, notes, comment, comments, remarks, details, type, category, kind, page, source,"
    " rarity, tags, ref, reference, id",
)
# These yield to a column that says the same more plainly.
_WEAK = vocabulary(
    name="name, nom, nombre, description, desc, what, inventory, loot, item description",
    count="number, num, no, nr, #, x, n",
    owner="player, person, member",
    place="status, state, slot",
    unit="unit, units",
    weight="load, encumbrance, enc",
)
_FIELDS = vocabulary(
    weight="weight, wt, wgt, wght, mass, gewicht, poids, peso",
    price="price, cost, value, val, worth, preis, prix, precio",
)
_BARE_UNITS = vocabulary(
    weight="lb, lbs, pounds, kg, kgs, kilos, kilograms, oz, ounces, g, grams",
    price="gp, sp, cp, gold, $",
)
_EACH = {"each", "ea", "per", "unit", "apiece", "piece", "single", "one", "individual"}
_TOTAL = {"total", "tot", "sum", "subtotal", "line", "row", "extended", "ext", "combined", "stack"}
_PADDING = {"item", "in", "of"}
_TOKEN = re.compile(r"[^\W_]+|[#$€£₽]")


class Column(Struct):
    at: int
    title: str
    role: str  # one of ROLES, or "field"
    field: str = ""
    unit: str = ""
    basis: str = ""  # "each" or "total", if the title says
    weak: bool = False


class Header(Struct):
    at: int
    width: int
    roles: dict[str, Column]
    each: dict[str, Column]  # by field
    total: dict[str, Column]
    unread: list[str]


def column(at: int, title: str, book: Rulebook | None = None) -> Column | None:
    """What a title means. With no rulebook, only the fields that most games have are known."""
    words = _TOKEN.findall(title[:200].casefold())
    whole = normalise("".join(words))
    if whole.endswith(normalise(WORKED_OUT)):
        return Column(at, title, "remark")
    if whole in ROLES:
        return Column(at, title, ROLES[whole])

    def field(words: Sequence[str]) -> str:
        text = normalise("".join(words))
        own = book and text and book.fields.get(text)
        return own.name if own else _FIELDS.get(text, "") or text * (text in ("bulk", "slots"))

    if name := field(words):
        return Column(at, title, "field", name)
    if whole in _WEAK:
        role = _WEAK[whole]
        return Column(at, title, *(("field", role) if role == "weight" else (role, "")), weak=True)
    basis = "each" if _EACH & set(words) else "total" if _TOTAL & set(words) else ""
    rest = [word for word in words if word not in _EACH | _TOTAL | _PADDING]
    if name := field(rest):
        return Column(at, title, "field", name, "", basis)
    if len(rest) > 1 and (name := field(rest[:-1])) and _is_unit(rest[-1], title, name, book):
        return Column(at, title, "field", name, rest[-1], basis)
    if len(rest) == 1 and rest[0] in _BARE_UNITS:
        return Column(at, title, "field", _BARE_UNITS[rest[0]], rest[0], basis, weak=True)
    plain = normalise(re.sub(r"\(.*", "", title[:200]))
    role = ROLES.get(plain) or ROLES.get(normalise("".join(rest)), "")
    return Column(at, title, role) if role in ("name", "count", "owner", "place") else None


def _is_unit(word: str, title: str, field: str, book: Rulebook | None) -> bool:
    rates = book and field in book.item and book.item[field].input_domain.rates
    known = word in _BARE_UNITS or not word.isalnum() or (rates and rates.get(word))
    return bool(known or (field in _FIELDS and f"({word})" in title.casefold()))


def familiarity(row: Sequence[object], book: Rulebook | None = None) -> int:
    """How much a row looks like a header: 0 unless it has a column of names."""
    found = [c for cell in row[:COLUMNS] if cell and (c := column(0, str(cell).strip(), book))]
    if not any(c.role == "name" for c in found):
        return 0
    return sum(1 if c.weak or c.role == "remark" else 2 for c in found)


def find_header(rows: Sequence[Sequence[object]], book: Rulebook) -> Header | None:
    """The first row with names and something more, or else the likeliest list of names."""
    best = at = 0
    for n, row in enumerate(rows[:HEADER_ROWS]):
        if (score := familiarity(row, book)) > best:
            best, at = score, n
        if best > 2:
            break
    if not best:
        return None
    titles = [str(cell) for cell in rows[at][:COLUMNS]]
    header = Header(at, len(titles), {}, {}, {}, [])
    found = [(title, column(n, title, book)) for n, title in enumerate(titles) if title]
    header.unread = [title for title, each in found if each is None]
    # Plain words first, and "Name" before "Description".
    columns = [each for _, each in found if each and each.role != "remark"]
    for each in sorted(columns, key=lambda c: (c.weak, normalise(c.title) != "name", not c.basis)):
        if each.field and not book.fields.get(each.field):
            header.unread.append(each.title)
            continue
        group = header.total if each.basis == "total" else header.each
        group = group if each.field else header.roles
        first = group.setdefault(each.field or each.role, each)
        if first is each:
            continue
        if each.basis != first.basis and group is header.each and each.field not in header.total:
            header.total[each.field] = each  # "Unit weight" beside a bare "Weight"
        elif not each.weak or normalise(each.title) == normalise(first.title):
            raise LadenError(
                f"row {at + 1}: the columns {quote(first.title)} and {quote(each.title)} mean the"
                " same. Rename one, or give each list a sheet of its own."
            )
        elif normalise(each.title) == "name":
            raise LadenError(
                f"row {at + 1}: beside {quote(first.title)}, the column {quote(each.title)} could"
                ' be whose a thing is, or what it is called. Rename it to "Owner" or "Notes".'
            )
        elif each.field:
            header.unread.append(each.title)
    for title in header.unread:  # a bare "Total" beside one column of figures
        if normalise(title) in ("total", "subtotal") and len(header.each) == 1 and not header.total:
            (only,) = header.each.values()
            header.total[only.field] = Column(
                titles.index(title), title, "field", only.field, only.unit, "total"
            )
            header.unread.remove(title)
    return header
