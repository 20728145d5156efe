"""A pf2e actor's Strength, size and Speed, and the rule elements that change them."""

from __future__ import annotations

import re
from collections import defaultdict
from fractions import Fraction

from laden.base.errors import quote
from laden.base.numbers import Number
from laden.formats.fields import Field
from laden.formats.foundry import changes
from laden.formats.foundry.actor import SIZES, ActorItem, FoundryActor, name_of
from laden.formats.foundry.changes import MODES, PRIORITIES, EffectChange

_PATHS = {
    "inventory.bulk.encumberedAfterAddend": "encumbered_above",
    "attributes.bonusEncumbranceBulk": "encumbered_above",
    "inventory.bulk.maxAddend": "max_bulk",
    "attributes.bonusLimitBulk": "max_bulk",
    "abilities.str.mod": "strength_mod",
}
_BEARS_ON_LOAD = re.compile(r"bulk|abilities\.str\b|build\.attributes\.(boosts|flaws|apex)", re.I)
_SPEEDS = {"speed", "land-speed", "all-speeds", "land"}
_MODES = {"FlatModifier": "add", "BaseSpeed": "upgrade", "AdjustModifier": "unknown"}
_TRAITS = ("hefty-hauler", "unburdened-iron")  # feats that the rulebook has, by their slugs
_IGNORES_ARMOR = "armor:ignore-speed-penalty"
_LADDER = [size for size in SIZES.values() if size != "small"]


def usage(item: Field) -> str:
    kind = item["type"].text()
    usual = {"armor": "wornarmor", "shield": "held-in-one-hand"}.get(kind, "carried")
    return item["system.usage.value"].text() or usual


def equipped(item: Field) -> bool:
    """Whether an item is carried in the way that it is used."""
    state, use = item["system.equipped"], usage(item)
    how = state["carryType"].text() or "worn"
    if how == "dropped" or use == "carried":
        return how != "dropped"
    if use.startswith("held"):
        return how == "held" and state["handsHeld"].whole() >= 1 + (use == "held-in-two-hands")
    if use.startswith(("attached", "installed", "implanted")):
        return use.startswith(how)
    return how == "worn" and (use == "worn" or not use.startswith("worn") or state["inSlot"].true())


def strength(actor: FoundryActor) -> int:
    """The stored modifier, or else the one that the character's boosts and flaws build."""
    stored = actor.system["abilities.str"]
    if stored["mod"] or stored["value"]:
        return stored["mod"].whole((stored["value"].whole(10) - 10) // 2)
    steps: list[int] = []
    for item in actor.of_type("ancestry")[:1]:
        data = item["system"]
        if data["alternateAncestryBoosts"]:
            steps += [1] * data["alternateAncestryBoosts"].words().count("str")
        else:
            steps += [1] * _chosen(data["boosts"].each()) + [-1] * _chosen(data["flaws"].each())
        steps += [1] * (data["voluntary.boost"].value == "str")
        steps += [-1] * data["voluntary.flaws"].words().count("str")
    for item in actor.of_type("background")[:1]:
        steps += [1] * _chosen(item["system.boosts"].each())
    steps += [1] * _chosen([item["system.keyAbility"] for item in actor.of_type("class")[:1]])
    for level in (1, 5, 10, 15, 20):
        if level <= max(1, actor.system["details.level.value"].whole(1)):
            steps += [1] * ("str" in actor.system[f"build.attributes.boosts.{level}"].words())
    if not actor.of_type("ancestry"):
        actor.note("the file has no Strength and no ancestry, so the modifier may be too low.")
    modifier: Number = 0
    for step in steps:
        modifier += Fraction(1, 2) if step > 0 and modifier >= 4 else step
    apexes = [item["system.apex"] for item in actor.items]
    if any(apex["attribute"].value == "str" and apex["selected"].true() for apex in apexes):
        modifier = max(modifier + 1, 4)
    return int(modifier)


def _chosen(choices: list[Field]) -> int:
    """How many of some choices fell on Strength. A choice of one makes itself."""
    return sum(
        choice["selected"].value == "str" or choice["value"].words() == ["str"]
        for choice in choices
    )


def read_body(actor: FoundryActor) -> None:
    _Body(actor).read()


class _Body:
    def __init__(self, actor: FoundryActor) -> None:
        self.actor = actor
        self.changes: dict[str, list[EffectChange]] = defaultdict(list)
        self.modifiers: dict[tuple[str, bool], EffectChange] = {}
        self.things: dict[str, ActorItem] = {t.source.path: t for t in actor.things if t.source}
        # The roll options that a file shows to be on. It shows nothing about the others.
        effects = [item for item in actor.of_type("effect") if not item["system.expired"].true()]
        slugs = (re.sub(r"^(?:[a-z]+-)?(?:effect|stance)-", "", _slug(e)) for e in effects)
        self.options = {f"self:effect:{slug}" for slug in slugs}
        self.options |= {f"self:condition:{_slug(item)}" for item in actor.of_type("condition")}
        for item in actor.of_type("armor"):
            if equipped(item) and item["system.category"].value != "unarmored":
                self.options.add("self:armored")

    def read(self) -> None:
        actor, system = self.actor, self.actor.system
        ancestry = next(iter(actor.of_type("ancestry")), Field(None))["system"]
        actor.data |= {
            "strength_mod": strength(actor),
            "size": actor.size(ancestry["size"] or system["traits.size"].bare()),
            "base_speed": (ancestry["speed"] or system["attributes.speed.value"]).whole(25),
        }
        found: list[tuple[Field, Field]] = []
        gear = [thing.source for thing in self.things.values()]
        for item in [*(item for item in actor.items if item.path not in self.things), *gear]:
            rules = [rule for rule in item["system.rules"].each() if not rule["ignored"].true()]
            trait = _slug(item)
            if rules and trait in _TRAITS and trait not in actor.data.get("traits", []):
                actor.add("traits", trait)
            elif not item["system.expired"].true():
                found += [(item, rule) for rule in rules]
        # Other rules may test a roll option, so those come first.
        for item, rule in sorted(found, key=lambda pair: pair[1]["key"].value != "RollOption"):
            self.rule(item, rule)
        self.changes["base_speed"] += self.modifiers.values()
        if not actor.source["_id"] and actor.source["id"]:  # a dump from the API has it applied
            self.changes.pop("strength_mod", None)
        for name, made in self.changes.items():
            if name in actor.data:
                changes.affect(actor, name, actor.data[name], made)
            else:
                changes.add_steps(actor, name, 0, [c for c in made if c.acting])
                for change in made:
                    if not change.acting and change.how == "add":
                        changes.attach(actor, change, name, "add", change.amount)

    def rule(self, item: Field, rule: Field) -> None:
        target = _target(rule)
        if target is None:
            return
        data, thing = item["system"], self.things.get(item.path)
        acting = not thing or equipped(item) or rule["requiresEquipped"].value is False
        invested = data["equipped.invested"].true() or rule["requiresInvestment"].value is False
        if thing and "invested" in data["traits.value"].words() and not invested:
            return
        applies = self.holds(rule["predicate"])
        if applies is False:
            return
        made = EffectChange(name_of(item), "", 0, 0, thing, acting)
        if not (applies and self.apply(target, item, rule, made)) and acting:
            why = "is not understood" if applies else "depends on something not in the file"
            self.actor.note(
                f"a rule of {quote(made.name)} that changes {target.replace('_', ' ')} {why}, "
                "and is left out."
            )

    def apply(self, target: str, item: Field, rule: Field, made: EffectChange) -> bool:
        """Whether the rule was understood."""
        key = rule["key"].text()
        if target == "armor_penalty":
            self.options.add(_IGNORES_ARMOR)
            changes.attach(self.actor, made, target, "set", 0)
            return True
        if isinstance(rule["value"].value, dict | list):
            return False
        if target == "size":
            return not made.acting or self.resize(rule, _picked(item, rule["value"].text()))
        amount = changes.work_out(rule["value"].text(), self.look_up)
        mode = _MODES.get(key, rule["mode"].text())
        if amount is not None and mode in ("subtract", "remove"):
            mode, amount = "add", -amount
        if amount is None or mode not in MODES or target not in (*_PATHS.values(), "base_speed"):
            return False
        made.how, made.amount = MODES[mode], amount
        made.priority = 0 if key == "BaseSpeed" else rule["priority"].number(PRIORITIES[mode])
        kind = rule["type"].text() or "untyped"
        if key == "FlatModifier" and kind != "untyped" and made.acting:
            # Of each type, only the best bonus and the worst penalty count.
            rival = self.modifiers.get((kind, amount > 0), made)
            self.modifiers[kind, amount > 0] = max(
                rival, made, key=lambda c: max(c.amount, -c.amount)
            )
        else:
            self.changes[target].append(made)
        return True

    def resize(self, rule: Field, word: str) -> bool:
        data = self.actor.data
        before = _rung(data["size"])
        if word in ("1", "-1"):
            word = _LADDER[min(max(before + int(word), 0), len(_LADDER) - 1)]
        if SIZES.get(word, word) not in SIZES.values():
            return False
        data["size"] = SIZES.get(word, word)
        for thing in self.actor.things if rule["resizeEquipment"].true() else ():
            if "item" not in thing.entry:  # coins keep their size
                rung = _rung(thing.entry["size"]) + _rung(data["size"]) - before
                thing.entry["size"] = _LADDER[min(max(rung, 0), len(_LADDER) - 1)]
        return True

    def holds(self, test: Field, depth: int = 0) -> bool | None:
        """Whether a predicate is true. None if the file doesn't show."""
        if isinstance(test.value, str):
            known = re.fullmatch(
                rf"self:(armored|(effect|condition):[^:]+)|{_IGNORES_ARMOR}", test.value
            )
            return test.value in self.options if known else None
        how, parts = "and", test
        if isinstance(test.value, dict) and test.value:
            how = next(iter(test.value))
            parts = Field([test["not"].value]) if how == "not" else test[how]
        if (
            how not in ("and", "or", "not", "nor")
            or depth > 8
            or not isinstance(parts.value, list | None)
        ):
            return None
        results = [self.holds(part, depth + 1) for part in parts.each()]
        decisive = how != "and"
        found = decisive if decisive in results else None if None in results else not decisive
        return found if found is None or how in ("and", "or") else not found

    def look_up(self, path: str) -> Number | None:
        if path == "actor.level":
            return self.actor.system["details.level.value"].whole(1)
        modifier: int = self.actor.data["strength_mod"]
        return modifier if re.fullmatch(r"actor\.(system\.)?abilities\.str\.mod", path) else None


def _target(rule: Field) -> str | None:
    """What a rule changes, if that bears on load or Speed."""
    key = rule["key"].value
    if key == "ActiveEffectLike":
        path = re.sub(r"^(system|data)\.", "", rule["path"].text())
        return _PATHS.get(path, quote(path) if _BEARS_ON_LOAD.search(path) else None)
    if key == "ItemAlteration" and rule["property"].value in ("bulk", "speed-penalty", "strength"):
        return f"an item's {rule['property'].value}"
    if key == "RollOption" and rule["option"].value == _IGNORES_ARMOR:
        off = rule["value"].value is False or (
            rule["toggleable"].value and not rule["value"].true()
        )
        return None if off else "armor_penalty"
    if key in ("FlatModifier", "BaseSpeed", "AdjustModifier"):
        given = rule["selector"] or rule["selectors"]
        if _SPEEDS.intersection(given.words() if isinstance(given.value, list) else [given.text()]):
            armor = rule["slug"].value == "armor-speed-penalty" and rule["suppress"].true()
            return "armor_penalty" if armor else "base_speed"
    return "size" if key == "CreatureSize" else None


def _picked(item: Field, text: str) -> str:
    """Text that may stand for what the player chose, as an ancestry of several sizes has."""
    if match := re.fullmatch(r"\{item\|flags\.\w+\.rulesSelections\.(\w+)(\.\w+)?\}", text):
        for rule in item["system.rules"].each():
            if rule["key"].value == "ChoiceSet" and rule["flag"].value in (match[1], None):
                return rule[f"selection{match[2] or ''}"].text()
    return text


def _slug(item: Field) -> str:
    return item["system.slug"].text()


def _rung(size: str) -> int:
    return _LADDER.index("medium" if size == "small" else size)
