"""A thing of Laden's as a pf2e item, in the shape of the system's own."""

from __future__ import annotations

import math
import re
from fractions import Fraction

from laden.base.documents import Data
from laden.base.numbers import Number
from laden.formats.fields import Field
from laden.formats.foundry.actor import SIZES, name_of
from laden.formats.foundry.pf2e.gear import STACK_GROUPS, TENS, cover_of
from laden.formats.foundry.writing import description, slug
from laden.formats.write_back.rows import table_at, titled
from laden.party.item import Item
from laden.rulebook.kinds import Kind

_METALS = {"pp": "Platinum", "gp": "Gold", "sp": "Silver", "cp": "Copper"}
_SIZE_KEYS = {size: key for key, size in SIZES.items()}
_PATHS = {
    "encumbered_above": "inventory.bulk.encumberedAfterAddend",
    "max_bulk": "inventory.bulk.maxAddend",
    "strength_mod": "system.abilities.str.mod",
}


def item_data(item: Item, figures: Data, *, container: bool, ammunition: bool) -> Data:
    """`ammunition` says whether the system has that type of item yet."""
    kind = item.kind
    system: Data = {
        "description": description(kind),
        "slug": slug(kind.listed_as or "") or None,
        "baseItem": None,
        "level": {"value": 0},
        "traits": {"value": [], "rarity": "common"},
        "rules": rules(kind),
        "hardness": 0,
        "hp": {"value": 0, "max": 0},
        "material": {"type": None, "grade": None},
    }
    data: Data = {"name": titled(kind), "type": "equipment", "system": system}
    if figures.get("armor"):
        data["type"] = "armor"
    elif container:
        data["type"], system["stowing"] = "backpack", True
        figures = {"stowed_bulk": figures.get("bulk", 0)} | figures
    elif figures.get("speed_penalty"):
        data["type"] = "shield"
    elif figures.get("bundle", 1) > 1:
        figures = figures | _bundle(data, kind, figures, ammunition=ammunition)
    if data["type"] in ("equipment", "backpack", "consumable"):
        system["usage"] = {"value": _usage(item, figures)}
    set_figures(data, figures)
    if kind.cover and not kind.truth:  # a stand-in has nothing to be identified as
        set_cover(data, kind)
    return data


def _usage(item: Item, figures: Data) -> str:
    if figures.get("stowed_bulk", figures.get("bulk")) != figures.get("bulk"):
        return "wornbackpack"
    is_for_wearing = item.place == "worn" or (item.kind.effects and item.place != "held")
    return "worn" if is_for_wearing else "held-in-one-hand"


def _bundle(data: Data, kind: Kind, figures: Data, *, ammunition: bool) -> Data:
    """Make it one of the things whose Bulk is for a number of them. Gives figures to change."""
    system, size, pool = data["system"], figures["bundle"], figures.get("pool")
    if size in (STACK_GROUPS["coins"], STACK_GROUPS["gems"]):
        category = "coin" if size == STACK_GROUPS["coins"] else "gem"
        data["type"] = "treasure"
        system |= {"category": category, "stackGroup": f"{category}s"}  # new schemas, and old
        if metal := _METALS.get(kind.name):
            data["name"], system["slug"] = f"{metal} Pieces", f"{metal.lower()}-pieces"
        return {}
    if size not in (5, 10):  # Foundry has no such bundle, and would give each piece its Bulk
        return {"bulk": Fraction(math.floor(figures.get("bulk", 0) * 10 / size), 10)}
    base = pool if pool in TENS and size == 10 else None
    system["uses"] = {"value": 1, "max": 1, "autoDestroy": True}
    if ammunition and base:
        data["type"], system["baseItem"] = "ammo", base
    else:
        group = re.sub(r"-(\w)", lambda found: found[1].upper(), base or f"rounds{size}")
        data["type"] = "consumable"
        system |= {"category": "other" if ammunition else "ammo", "stackGroup": group}
    return {}


def set_figures(data: Data, figures: Data) -> None:
    system, sort = data["system"], data["type"]
    bulks = {"bulk": "value"}
    if sort == "backpack":
        bulks |= {"stowed_bulk": "heldOrStowed", "holds": "capacity", "ignores": "ignored"}
    for field, key in bulks.items():
        if field in figures:
            table_at(system, "bulk")[key] = _bulk(figures[field])
    if "size" in figures:
        system["size"] = _SIZE_KEYS.get(figures["size"], "med")
    if "price" in figures:
        system["price"] = _price(figures["price"], sized=system.get("size") not in ("med", "sm"))
    if "speed_penalty" in figures and sort in ("armor", "shield"):
        system["speedPenalty"] = -figures["speed_penalty"]
    if "check_penalty" in figures and sort == "armor":
        system["checkPenalty"] = -figures["check_penalty"]
    if "strength_needed" in figures and sort == "armor":
        system["strength"] = figures["strength_needed"] if figures["strength_needed"] < 99 else None
    for trait in ("hindering", "extradimensional"):
        if trait in figures:
            others = [each for each in Field(system)["traits.value"].words() if each != trait]
            table_at(system, "traits")["value"] = [*others, trait] if figures[trait] else others


def set_cover(data: Data, kind: Kind) -> None:
    identification = table_at(data, "system.identification")
    identification["status"] = "unidentified" if kind.cover else "identified"
    if kind.cover:
        usual = {"img": "", "data": {"description": {"value": ""}}}
        shown = table_at(identification, "unidentified")
        shown |= usual | shown | {"name": kind.cover}


def rules(kind: Kind) -> list[Data]:
    """The rule elements for those of its effects that the system has a way to say."""
    found: list[Data] = []
    for effect in (effect for effect in kind.effects if effect.how == "add"):
        rule: Data = {"value": effect.amount} | ({"requiresEquipped": False} if kind.active else {})
        if effect.on == "base_speed":
            found.append({"key": "FlatModifier", "selector": "land-speed"} | rule)
        elif path := _PATHS.get(effect.on):
            found.append({"key": "ActiveEffectLike", "mode": "add", "path": path} | rule)
    return found


def known_as(data: Data) -> str:
    return cover_of(Field(data)) or name_of(Field(data))


def _bulk(bulk: Number) -> Number:
    """The system has only none, light and whole numbers."""
    return max(1, round(bulk)) if bulk >= Fraction(1, 2) else min(bulk, Fraction(1, 10))


def _price(gold: Number, *, sized: bool) -> Data:
    """In whole coins, for as many pieces as that takes."""
    copper = Fraction(gold * 100).limit_denominator(1000)
    coins = {"gp": copper.numerator // 100, "sp": copper.numerator // 10 % 10}
    coins["cp"] = copper.numerator % 10
    price: Data = {"value": {coin: count for coin, count in coins.items() if count}}
    if copper.denominator > 1:
        price["per"] = copper.denominator
    return price | ({"sizeSensitive": False} if sized else {})
