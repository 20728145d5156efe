"""Which of a character's modifiers count. The file also lists those of features that are unused."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

from laden.base import limits
from laden.base.errors import LadenError
from laden.formats.fields import Field

_ABILITY_INCREASE = "__INITIAL_ASI"


class Modifier(Struct, frozen=True):
    type: str
    subtype: str
    value: int | None
    origin: str  # the list that it is in, such as "race" or "item"
    component: str  # the id of the feature, or of the kind of item
    name: str  # of that feature
    needs_attunement: bool


def read_modifiers(character: Field, subtypes: Iterable[str]) -> list[Modifier]:
    """Those of the `subtypes` that the character's features give, and those of every item."""
    wanted = {*subtypes}
    features = {
        "race": _racial_traits(character),
        "class": _class_features(character),
        "feat": _named(character["feats"].each()),
    }
    for origin, active in features.items():
        for option in character["options"][origin].each():
            if option["componentId"].key() in active:
                active |= _named([option])
    found = []
    for origin in (*features, "background", "item"):
        for given in character["modifiers"][origin].each():
            subtype, component = given["subType"].text(), given["componentId"].key()
            if subtype not in wanted:
                continue
            if origin in features and component not in features[origin]:
                continue
            if subtype == "ability-score-maximum" and given["statId"].key() != "1":
                continue
            if origin == "item":
                component = f"{given['componentTypeId'].key()}:{component}"
            found.append(
                Modifier(
                    type=given["type"].text(),
                    subtype=subtype,
                    value=given["value"].whole() if given["value"] else None,
                    origin=origin,
                    component=component,
                    name=features.get(origin, {}).get(component, origin),
                    needs_attunement=given["requiresAttunement"].true(),
                )
            )
    if len(found) > limits.EXPORT_MODIFIERS:
        raise LadenError(
            f"has over {limits.EXPORT_MODIFIERS} modifiers of Strength, size and speed."
            " Remove some, and save it again.",
            code="limit",
        )
    return found


def _named(features: Iterable[Field]) -> dict[str, str]:
    return {each["definition.id"].key(): each["definition.name"].text() for each in features}


def _racial_traits(character: Field) -> dict[str, str]:
    traits = character["race.racialTraits"].each()
    # A 2024 background's feat takes the place of the species' ability increases.
    if any(map(_increases_abilities, character["feats"].each())):
        traits = [trait for trait in traits if not _increases_abilities(trait)]
    if not character["preferences.enableOptionalOrigins"].true():
        return _named(traits)
    swaps = character["optionalOrigins"].each()
    return _swapped(_named(traits), swaps, "racialTraitId", "affectedRacialTraitId")


def _increases_abilities(feature: Field) -> bool:
    tags = feature["definition.categories"].each()
    return any(tag["tagName"].value == _ABILITY_INCREASE for tag in tags)


def _class_features(character: Field) -> dict[str, str]:
    features = _named(_reached(character))
    if not character["preferences.enableOptionalClassFeatures"].true():
        return features
    swaps = character["optionalClassFeatures"].each()
    return _swapped(features, swaps, "classFeatureId", "affectedClassFeatureId")


def _reached(character: Field) -> Iterator[Field]:
    for taken in character["classes"].each():
        level = taken["level"].whole()
        for feature in taken["classFeatures"].each():
            if feature["definition.requiredLevel"].whole() <= level:
                yield feature


def _swapped(features: dict[str, str], swaps: list[Field], new: str, old: str) -> dict[str, str]:
    replaced = {swap[old].key() for swap in swaps}
    kept = {key: name for key, name in features.items() if key not in replaced}
    return {swap[new].key(): "optional feature" for swap in swaps} | kept
