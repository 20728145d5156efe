"""Words that people put in cells."""

from __future__ import annotations

import re

from laden.base.names import normalise


def vocabulary(**meanings: str) -> dict[str, str]:
    """Each of some comma-separated words, as its key, with what it means."""
    return {normalise(word): role for role, words in meanings.items() for word in words.split(",")}


NOTHING = {"-", "--", "\u2013", "\u2014", "neg", "neg.", "negligible", "none", "nil"}
PLACES = vocabulary(
    worn="worn, wearing, wear, equipped, on body, body, head, torso, neck, feet, legs, finger",
    held="held, holding, hand, hands, in hand, main hand, off hand, left hand, right hand,"
    " both hands, wielded, wielding",
    carried="carried, carry, carrying, on person, person, self, inventory, stowed, packed, loose,"
    " unequipped, belt, back, hip, shoulder, slung, sheathed, pocket, pockets, backpack, pack, bag,"
    " pouch, belt pouch, sack, satchel, rucksack, quiver, holster",
    dropped="dropped, ground, on the ground, floor, not carried, left behind, home, at home, camp,"
    " storage, stored",
    stash="stash, stashed",
)
YES = {"yes", "y", "true", "x", "1", "on", "✓", "✔", "☑", "✅"}
NO = {"no", "n", "false", "0", "off", "☐", *NOTHING}
BLANK = {"", "n/a", "?"}
_TOTALS = {"total", "totals", "subtotal", "sum", "summe", "gesamt"}
_BESIDE_TOTALS = {
    "grand",
    "sub",
    "weight",
    "wt",
    "load",
    "carried",
    "bulk",
    "slots",
    "value",
    "cost",
}
_BESIDE_TOTALS |= {"lb", "lbs", "kg", "party", "items", "all", "for", "of", "s", "gear", "in"}
LABELS = vocabulary(
    label="weapons, armour, gear, equipment, adventuring gear, misc, miscellaneous, other, tools,"
    " consumables, clothing, treasure, valuables, money, magic items, supplies, loot, capacity,"
    " carrying capacity, carry capacity, max, max load, max weight, maximum, limit, remaining,"
    " encumbrance, str"
)
NOBODY = vocabulary(
    stash="stash, party, party loot, party stash, loot, nobody, unclaimed, shared, ?"
)


def place_of(text: str) -> str | None:
    return PLACES.get(normalise(text)) if text else None


def words_of(label: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", label[:400].casefold()))


def is_total(label: str, owners: set[str]) -> bool:
    """True of "Total weight" and "Raven's total", but not of "Total Recall"."""
    words = words_of(label)
    return bool(words & _TOTALS) and words - _TOTALS - _BESIDE_TOTALS <= owners


def is_plain(name: str) -> bool:
    """Whether a name can't be taken for a total, a remark, a tick or an empty cell."""
    odd = name.lower() in BLANK | YES | NO or normalise(name) in LABELS or " #" in name
    return not (odd or words_of(name) & _TOTALS or not normalise(name))
