"""The name and price that Foundry shows. A file has the plain item's, with its runes apart."""

from __future__ import annotations

import re
from fractions import Fraction

from laden.base.errors import join_words, quote
from laden.base.names import normalise
from laden.base.numbers import Number, exact
from laden.formats.fields import Field
from laden.formats.foundry.actor import ActorItem, FoundryActor
from laden.formats.matching import find_entry
from laden.rulebook.variants import choose

COINS: dict[str, Number] = {"pp": 10, "gp": 1, "sp": Fraction(1, 10), "cp": Fraction(1, 100)}

_GRADES = {
    "striking": ["", "greater", "major", "mythic"],
    "resilient": ["", "greater", "major", "mythic"],
    "reinforcing": ["minor", "lesser", "moderate", "greater", "major", "supreme"],
}
_MAGIC = {"magical", "arcane", "divine", "occult", "primal"}
_SIZE_FACTORS = {"large": 2, "huge": 4, "gargantuan": 8}
# One that the catalogue doesn't have takes the same runes and materials as these.
_TYPICAL = {"weapon": "longsword", "armor": "breastplate", "shield": "steel shield"}
_NAMED_FOR_MATERIAL = ("hide-armor", "steel-shield", "wooden-shield")


def listed_price(price: Field) -> Number:
    """Of one piece."""
    total = sum(price[f"value.{coin}"].number() * worth for coin, worth in COINS.items())
    return exact(Fraction(max(0, total)) / max(1, price["per"].whole(1)))


def read_name_and_price(actor: FoundryActor, thing: ActorItem) -> None:
    data, kind = thing.source["system"], thing.source["type"].text()
    traits = data["traits.value"].words()
    if data["price.value"]:
        actor.set_figure(thing, "price", listed_price(data["price"]))
    runes = _runes(data) if kind in _TYPICAL else []
    # A specific magic item's own name and price cover its runes and its material.
    if kind in _TYPICAL and not (
        data["specific"].value and data["specific.value"].value is not False
    ):
        _improve(actor, thing, runes)
    if "price" not in thing.figures:
        return
    price = thing.figures["price"]
    if "shoddy" in data["traits.otherTags"].words():
        price = Fraction(price, 2)
    mundane = kind != "treasure" and not runes and not _MAGIC.intersection(traits)
    if mundane and data["price.sizeSensitive"].value is not False:
        price *= _SIZE_FACTORS.get(thing.figures.get("size", ""), 1)
    actor.set_figure(
        thing, "price", 0 if data["temporary"].true() or "infused" in traits else price
    )


def _improve(actor: FoundryActor, thing: ActorItem, runes: list[str]) -> None:
    """Name a thing for its runes and its material, and price it by the rulebook's variants."""
    data, kind = thing.source["system"], thing.source["type"].text()
    material = _words((data["material.type"] or data["preciousMaterial.value"]).text())
    grade = (data["material.grade"] or data["preciousMaterialGrade.value"]).text()
    if not runes and not material:
        return
    listed = find_entry(actor.book, thing.name, thing.ids, thing.base)
    if normalise(thing.name) == normalise(thing.base):  # a name of the player's own is kept
        noun = kind.title() if material and thing.base in _NAMED_FOR_MATERIAL else thing.name
        thing.name = Field(" ".join([*runes, material]).title() + f" {noun}").text()

    catalogue = actor.book.catalogue
    like = [entry.lineage for entry in (listed, catalogue.get(_TYPICAL[kind])) if entry]
    lineage = {name for names in like for name in names}
    wanted = [*runes, f"{grade}-grade {material}"] if material and grade else runes
    meanings = {
        words: taken
        for words in wanted
        for rest, taken in catalogue.variants.readings(f"{words} item")
        if rest == "item" and len(taken) == 1 and choose(taken, lineage)
    }
    if unknown := [words for words in wanted if words not in meanings]:
        missing = "a rune or a material" if thing.cover else join_words(map(quote, unknown), "and")
        actor.note(
            f"the price of {quote(thing.known_as)} is without {missing}: the rules have none."
        )
    if chosen := choose([taken[0] for taken in meanings.values()], lineage):
        changed = catalogue.variants.apply(chosen, thing.figures)
        actor.set_figure(thing, "price", changed.get("price", thing.figures.get("price", 0)))
        if listed:
            thing.ids.insert(0, " ".join([*meanings, listed.base]))
    thing.base = listed.base if listed else thing.base


def _runes(data: Field) -> list[str]:
    """Their names, in the order that Foundry writes them. Older files have a field for each."""
    potency = (data["runes.potency"] or data["potencyRune.value"]).whole()
    found = [f"+{potency}"] if potency > 0 else []
    for rune, grades in _GRADES.items():
        if 0 < (grade := data[f"runes.{rune}"].whole()) <= len(grades):
            found.append(f"{grades[grade - 1]} {rune}".strip())
    older = ["strikingRune", "resiliencyRune", *(f"propertyRune{n}" for n in range(1, 5))]
    slugs = [*(data[f"{key}.value"].text() for key in older), *data["runes.property"].words()[:4]]
    return [*found, *(_words(slug) for slug in slugs if slug)]


def _words(slug: str) -> str:
    """ "greater flaming" for "greaterFlaming"."""
    return re.sub(r"-|(?<=[a-z])(?=[A-Z])", " ", slug).lower()
