"""Words that people put in lists."""

from __future__ import annotations

import re
from collections.abc import Set

from laden.base.names import normalise


def vocabulary(**meanings: str) -> dict[str, str]:
    """Each of some comma-separated words, as its key, with what it means."""
    return {normalise(word): role for role, words in meanings.items() for word in words.split(",")}


def word_set(words: str) -> set[str]:
    return set(words.split())


NOTHING = {"-", "--", "---", "\u2013", "\u2014", "neg", "neg.", "negligible", "none", "nil"}
BLANK = {"", "n/a", "?"}
EMPTY = BLANK | NOTHING | {"empty", "(empty)"}
YES = {"yes", "y", "true", "x", "1", "on", "✓", "✔", "☑", "✅"}
NO = {"no", "n", "false", "0", "off", "☐", *NOTHING}
COUNT = r"(?P<n>\d{1,3}(?:,\d{3})+|\d{1,9})"
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
NUMERALS = {"half a dozen": 6, "a dozen": 12, "twenty": 20, "a": 1, "an": 1}
NUMERALS |= {word: n for n, word in enumerate(_COUNTING.split(), 1)}
FEET = ("ft", "ft.", "feet", "foot", "'")
PLACES = vocabulary(
    worn="worn, wearing, wear, equipped, on body, body, head, torso, neck, feet, legs, finger,"
    " armor, ring, cloak, waist, wrists, shoulders",
    held="held, holding, hand, hands, in hand, main hand, off hand, left hand, right hand,"
    " both hands, wielded, wielding, paw, paws, main paw, off paw",
    carried="carried, carry, carrying, on person, on my person, on me, person, self, inventory,"
    " stowed, packed, loose, readied, unequipped, belt, on belt, back, hip, shoulder, slung,"
    " sheathed, pocket, pockets, backpack, pack, bag, pouch, belt pouch, sack, satchel, rucksack,"
    " quiver, holster",
    dropped="dropped, ground, on the ground, floor, not carried, left behind, home, at home, camp,"
    " at camp, storage, in storage, stored, bank, in the bank, banked",
    stash="stash, stashed",
)
BAGS = word_set(
    "backpack pack bag bags pouch sack satchel rucksack haversack knapsack quiver case chest box"
    " crate barrel basket purse saddlebag saddlebags bandolier cart wagon sled"
)
GONE = word_set("sold used consumed lost destroyed spent gone")
NOBODY = vocabulary(
    stash="stash, party, party loot, party stash, loot, nobody, unclaimed, shared, ?"
)
MONEY = word_set("money coin coins coinage currency cash wealth funds")
GEAR = MONEY | word_set(
    "inventory equipment gear item items possessions belongings stuff loot treasure valuables"
    " weapon weapons armor armour ammo ammunition tools consumables supplies provisions clothing"
    " outfit bags containers potions scrolls misc miscellaneous other"
)
_BESIDE_GEAR = word_set(
    "adventuring adventure general magic magical slotted mundane personal main basic"
    " starting current list and of my the s worn equipped carried held wielded clothes food gems"
    " kits shields contents petty"
)
LIMITS = vocabulary(
    limit="capacity, carrying capacity, carry capacity, max, max load, max weight, maximum, limit,"
    " remaining, encumbrance, encumbered, heavily encumbered, push/drag, push/drag/lift, str"
)
NOT_OWNED = word_set("shopping wishlist wish wanted buy todo sold lost spent")
NOT_GEAR = word_set(
    "spells spell cantrips spellcasting features"
    " feats abilities skills proficiencies languages attacks actions traits personality backstory"
    " background quests notes capacity ledger log history"
)
OTHER_TITLES = word_set(
    "spells skills features feats attacks proficiencies shoppinglist wishlist sold"
)
_PURSES = word_set("pouch purse")
_BESIDE_A_PURSE = MONEY | word_set("a my belt leather small large gold of")
_LONGEST_LABEL = 400  # letters that are looked at
_WORD = re.compile(r"[^\W\d_]+")
_ELSEWHERE = re.compile(
    r"(?i)(left|stashed) (at|in|on|with) |(stored )?at the "  # "left at the inn"
    r"|on (the |my )?(mule|donkey|horse|pony|camel|mount)$"
)
_TOTALS = word_set("total totals subtotal sum summe gesamt")
_BESIDE_TOTALS = GEAR | word_set(
    "grand sub weight wt load carried worn bulk slots value cost lb lbs kg party all for of s in"
    " current"
)


def whole(digits: str) -> int:
    """The number that `COUNT` found."""
    return int(digits.replace(",", ""))


def place_of(text: str) -> str | None:
    found = PLACES.get(normalise(text)) if text else None
    return found or ("dropped" if _ELSEWHERE.match(text) else None)


def words_of(label: str) -> set[str]:
    return set(_WORD.findall(label[:_LONGEST_LABEL].casefold()))


def is_total(label: str, owners: Set[str] = frozenset()) -> bool:
    """True of "Total weight" and "Raven's total", but not of "Total Recall"."""
    words = words_of(label)
    return bool(words & _TOTALS) and words - _TOTALS - _BESIDE_TOTALS <= owners


def is_category(label: str) -> bool:
    """True of "Weapons" and "Worn equipment", but not of "Smith's tools"."""
    words = words_of(label)
    return bool(words & GEAR) and words - GEAR <= _BESIDE_GEAR


def is_purse(label: str) -> bool:
    """True of "Belt pouch" and "Coin purse", but not of "Pouch of spices"."""
    words = words_of(label)
    return bool(words & _PURSES) and words - _PURSES <= _BESIDE_A_PURSE


def place_in(heading: str) -> str | None:
    """The place that a heading such as "Worn equipment" names."""
    words = [w for w in re.findall(r"\w+", heading[:_LONGEST_LABEL].casefold()) if w not in GEAR]
    if not words:  # "Armor" is a slot, but a heading for spares too
        return None
    first = place_of(words[0]) if {*words} <= _BESIDE_GEAR else None  # "Worn magic items"
    return place_of(heading) or place_of(" ".join(words)) or first


def is_plain(name: str) -> bool:
    """Whether a name can't be taken for a total, a heading, a tick or an empty cell."""
    odd = name.lower() in BLANK | YES | NO or normalise(name) in LIMITS or " #" in name
    return not (odd or is_category(name) or words_of(name) & _TOTALS or not normalise(name))
