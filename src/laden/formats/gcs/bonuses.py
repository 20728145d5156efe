"""The bonuses that traits, skills, spells and items give to attributes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from laden.base.errors import LadenError
from laden.base.numbers import Number
from laden.base.shapes import convert
from laden.formats.gcs.arithmetic import cut, fixed
from laden.formats.gcs.document import Criterion, Feature, GcsRow

LEVEL_BONUSES = 200  # features that change the level of a trait

LIFTING = "st, for lifting"
Bonuses = dict[str, Number]
"""By attribute."""


def enabled(traits: Sequence[GcsRow] | None) -> Iterator[GcsRow]:
    for trait in traits or ():
        if not trait.disabled:
            yield trait
            yield from enabled(trait.children)


def of_item(item: GcsRow) -> list[tuple[Feature, Number]]:
    """Each feature with its amount. A modifier's is by the item's level too."""
    sources = (item, *item.enabled_modifiers())
    return [_scaled(f, item.level) for source in sources for f in source.working(item)]


def of_skill(skill: GcsRow) -> list[tuple[Feature, Number]]:
    features = skill.working(skill) if skill.children is None else []
    return [_scaled(feature, skill.calc.get("level")) for feature in features]


def of_trait(
    trait: GcsRow, raises: Sequence[tuple[Feature, Number]] = ()
) -> list[tuple[Feature, Number]]:
    """`raises` are the features that may change its level."""
    if len(raises) > LEVEL_BONUSES:
        raise LadenError(
            f"over {LEVEL_BONUSES} features change traits' levels. Remove some.", code="limit"
        )
    folder = trait.children is not None or trait.type.endswith("_container")
    level = max(0, fixed(trait.levels))
    levelled = not folder and bool(trait.can_level or level or fixed(trait.points_per_level))
    if levelled:
        level = max(0, level + sum(amount for f, amount in raises if _names(f, trait)))
    found = [] if folder else [_scaled(feature, level) for feature in trait.working(trait)]
    for modifier in trait.enabled_modifiers():
        own = fixed(modifier.levels)
        if modifier.use_level_from_trait:
            own = max(level, 1) if levelled else 0
        found += [_scaled(f, max(own, 1) if own > 0 else 0) for f in modifier.working(trait)]
    return found


def summed(features: Sequence[tuple[Feature, Number]]) -> Bonuses:
    bonuses: Bonuses = {}
    for feature, amount in features:
        limit = feature.limitation if feature.attribute == "st" else ""
        if feature.type == "attribute_bonus" and limit in ("", "none", "lifting_only"):
            name = LIFTING if limit == "lifting_only" else feature.attribute
            bonuses[name] = bonuses.get(name, 0) + amount
    return bonuses


def _scaled(feature: Feature, level: object) -> tuple[Feature, Number]:
    if feature.type not in ("attribute_bonus", "trait_bonus"):
        return feature, 0
    return feature, cut(fixed(feature.amount) * (max(0, fixed(level)) if feature.per_level else 1))


def _names(feature: Feature, trait: GcsRow) -> bool:
    name, tags = (convert(given or {}, Criterion) for given in (feature.name, feature.tags))
    wanted = [tag.strip() for tag in str(tags.qualifier).split(",")]
    return _meets(name.compare, [str(name.qualifier)], [trait.title]) and _meets(
        tags.compare, wanted, trait.tags or [""]
    )


def _meets(compare: str, wanted: list[str], texts: list[str]) -> bool:
    tests = {"is": str.__eq__, "contain": str.__contains__, "start": str.startswith}
    word = compare.removeprefix("does_not_")
    test = next(
        (t for name, t in {**tests, "end": str.endswith}.items() if word.startswith(name)), None
    )
    if test is None:
        return True
    return any(test(text.lower(), w.lower()) for text in texts for w in wanted) != (
        "not" in compare
    )
