"""A pf2e actor's Strength modifier, which a character's file holds only as choices."""

from __future__ import annotations

from fractions import Fraction

from laden.base.numbers import Number
from laden.formats.fields import Field
from laden.formats.foundry.actor import FoundryActor


def is_stored(actor: FoundryActor) -> bool:
    return bool(actor.system["abilities.str.mod"] or actor.system["abilities.str.value"])


def strength(actor: FoundryActor) -> int:
    """The stored modifier, or else the one that the character's boosts and flaws build."""
    stored = actor.system["abilities.str"]
    if is_stored(actor):
        return stored["mod"].whole((stored["value"].whole(10) - 10) // 2)
    steps: list[int] = []
    for item in actor.of_type("ancestry")[:1]:
        data = item["system"]
        if data["alternateAncestryBoosts"]:
            steps += [1] * data["alternateAncestryBoosts"].words().count("str")
        else:
            steps += [1] * _chosen(data["boosts"].each()) + [-1] * _chosen(data["flaws"].each())
        if data["voluntary.boost"].value == "str":
            steps.append(1)
        steps += [-1] * data["voluntary.flaws"].words().count("str")
    for item in actor.of_type("background")[:1]:
        steps += [1] * _chosen(item["system.boosts"].each())
    steps += [1] * _chosen([item["system.keyAbility"] for item in actor.of_type("class")[:1]])
    for level in (1, 5, 10, 15, 20):
        reached = level <= max(1, actor.system["details.level.value"].whole(1))
        if reached and "str" in actor.system[f"build.attributes.boosts.{level}"].words():
            steps.append(1)
    if not actor.of_type("ancestry"):
        actor.note("the file has no Strength and no ancestry, so the modifier may be too low.")
    modifier: Number = 0
    for step in steps:
        modifier += Fraction(1, 2) if step > 0 and modifier >= 4 else step
    return int(modifier)


def _chosen(choices: list[Field]) -> int:
    """How many of some choices fell on Strength. A choice of one makes itself."""
    return sum(
        choice["selected"].value == "str" or choice["value"].words() == ["str"]
        for choice in choices
    )
