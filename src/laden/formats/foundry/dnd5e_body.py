"""A dnd5e actor's Strength, size and speeds, and the active effects that change them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from laden.base.errors import LadenError, quote
from laden.base.numbers import Number, exact
from laden.formats.fields import Field
from laden.formats.foundry import changes
from laden.formats.foundry.actor import ActorItem, FoundryActor, id_of, name_of
from laden.formats.foundry.changes import MODES, PRIORITIES, EffectChange
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

_STRENGTH, _SIZE, _BUILD = "abilities.str.value", "traits.size", "flags.dnd5e.powerfulBuild"
_MOVEMENT, _ENCUMBRANCE = "attributes.movement.", "attributes.encumbrance."
_SPEEDS = {
    "walk": "base_speed", "fly": "base_fly", "swim": "base_swim", "climb": "base_climb",
    "burrow": "base_burrow", "bonus": "speed_bonus",
}  # fmt: skip
_LIMITS = {  # what Foundry's multipliers act on, and its bonuses
    "maximum": ("own_capacity", "capacity"),
    "encumbered": ("own_light_limit", "encumbered_above"),
    "heavilyEncumbered": ("own_heavy_limit", "heavily_encumbered_above"),
}
_NUMBERS = {
    _STRENGTH,
    *(_MOVEMENT + mode for mode in _SPEEDS),
    *(f"{_ENCUMBRANCE}{k}.{n}" for k in ("multipliers", "bonuses") for n in (*_LIMITS, "overall")),
}
_BEARS_ON_LOAD = re.compile(
    r"encumb|(?<!details\.)weight|capacity|quantity|exhaustion|^strength$"
    r"|movement\.(?!hover|units|special|ignoredDifficultTerrain)",
    re.IGNORECASE,
)
_NUMBERED = {str(n): mode for n, mode in enumerate(MODES, 1)}
_IMMOBILE = {"grappled", "paralyzed", "petrified", "restrained", "unconscious"}


def read_body(actor: FoundryActor, book: Rulebook) -> None:
    _Body(actor, book).read()


class _Body:
    def __init__(self, actor: FoundryActor, book: Rulebook) -> None:
        self.actor, self.book, self.system = actor, book, actor.system
        self.race = next(iter(actor.of_type("race")), Field(None))
        self.changes: dict[str, list[EffectChange]] = defaultdict(list)
        self.things = {thing.source.path: thing for thing in actor.things if thing.source}
        self.statuses: set[str] = set()
        self.build = actor.source[_BUILD].true()
        self.starts: dict[str, Number] = {_STRENGTH: self.system[_STRENGTH].whole(10)}

    def read(self) -> None:
        actor, system = self.actor, self.system
        if not system[_STRENGTH]:
            actor.note("the file gives no Strength, so it is 10.")
        actor.data |= {"strength": self.starts[_STRENGTH], "size": actor.size(system[_SIZE])}
        for mode in _SPEEDS:
            self.starts[_MOVEMENT + mode] = self.speed(mode)
        if not actor.source["_id"] and actor.source["id"] and system["abilities.str.mod"]:
            self.read_derived()
        else:
            self.read_effects()
        changes.affect(actor, "strength", self.starts[_STRENGTH], self.changes[_STRENGTH])
        self.write_speeds()
        for limit, (multiplied, added) in _LIMITS.items():
            for key in (limit, "overall"):
                factors = self.changes[f"{_ENCUMBRANCE}multipliers.{key}"]
                changes.factor_steps(actor, multiplied, factors)
                changes.add_steps(actor, added, 0, self.changes[f"{_ENCUMBRANCE}bonuses.{key}"])
        self.write_traits()

    def speed(self, mode: str) -> Number:
        for given in (self.system[_MOVEMENT + mode], self.race[f"system.movement.{mode}"]):
            if not given.text():
                continue
            speed = changes.work_out(given.text(), self.look_up)
            if speed is None:
                self.actor.note(f"the {mode} speed {quote(given.text())} is not understood.")
            elif speed:
                return speed
        return 0

    def write_speeds(self) -> None:
        actor = self.actor
        unit = self.system[_MOVEMENT + "units"].text() or self.race["system.movement.units"].text()
        try:
            feet = self.book.character["base_speed"].input_domain.number(f"1 {unit or 'ft'}")
        except LadenError:
            actor.note(f"speeds in {quote(unit)} are not understood, and are read as feet.")
            feet = 1
        for mode, name in _SPEEDS.items():
            start, made = self.starts[_MOVEMENT + mode] * feet, self.changes[_MOVEMENT + mode]
            for change in made:
                change.amount *= 1 if change.how == "times" else feet
            if start or (mode == "walk" and (made or self.system[_MOVEMENT + mode].text())):
                actor.data[name] = to_toml_value(start)
            elif mode == "walk":
                actor.note("the file gives no walking speed, so it is 30 ft.")
            changes.affect(actor, name, start, made)

    def write_traits(self) -> None:
        actor, immune = self.actor, self.system["traits.ci.value"].words()
        if self.build:
            actor.add("traits", "powerful build")
        names = [self.race[key] for key in ("name", "system.identifier", "system.type.subtype")]
        if any(
            "dwarf" in name.text().lower() for name in (*names, self.system["details.race"].bare())
        ):
            actor.add("traits", "dwarf")
        if (self.statuses & _IMMOBILE).difference(immune):
            actor.add("traits", "immobile")
        level = self.system["attributes.exhaustion"].whole()
        if level > 0 and "exhaustion" not in immune:
            actor.data["exhaustion"] = level

    def read_derived(self) -> None:
        """A dump from the API has every effect applied already."""
        self.actor.note("the file has its effects already applied, so they don't follow the gear.")
        for key in sorted(_NUMBERS):
            if key.startswith(_ENCUMBRANCE) and (text := self.system[key].text()):
                self.change(key, text, EffectChange("Foundry", "set", 0, 0, None, True))
        self.starts[_MOVEMENT + "bonus"] = 0

    # Active effects.

    def effects(self) -> Iterator[tuple[Field, Field]]:
        """Each effect that belongs on the actor, and the item that it depends on."""
        actor = self.actor
        version = actor.source["_stats.systemVersion"].text()
        gear = [thing.source["system"] for thing in self.things.values()]
        modern = any("container" in data.table() or data["weight.units"] for data in gear)
        modern = modern or bool(re.match(r"[3-9]|\d\d", version)) or not (gear or version)
        # Before 3.0, an item's effects were copied to the actor, and named their item.
        origins = {} if modern else {id_of(item): item for item in actor.items if id_of(item)}
        for effect in actor.source["effects"].each():
            yield effect, origins.get(effect["origin"].text().rpartition(".")[2], Field(None))
        for item in actor.items if modern else ():
            for effect in item["effects"].each():
                if effect["type"].value == "enchantment":
                    self.enchant(effect, item)
                elif effect["transfer"].true():
                    yield effect, item

    def enchant(self, effect: Field, item: Field) -> None:
        """An enchantment changes its item, as mithral does a suit of armor."""
        thing = self.things.get(item.path)
        if not thing or not effect["origin"].text() or effect["disabled"].true():
            return  # without an origin, it is only there to be put on other items
        for key, value, made in _changes(effect, thing, acting=True):
            amount = changes.work_out(value, self.look_up)
            field = {"strength": "strength_needed", "weight.value": "weight"}.get(key)
            in_pounds = item["system.weight.units"].value == "lb" or made.how == "times"
            if field and made.how and amount is not None and (key == "strength" or in_pounds):
                made.amount = amount
                after = changes.result(exact(thing.entry.get(field, 0)), [made])
                thing.entry[field] = to_toml_value(max(0, after))
            elif _BEARS_ON_LOAD.search(key):
                self.not_understood(key, value, made)

    def read_effects(self) -> None:
        found: list[tuple[str, str, EffectChange]] = []
        for effect, item in self.effects():
            data = item["system"]
            unattuned = data["attunement"].value in (1, "required") and not data["attuned"].true()
            if effect["disabled"].true() or unattuned:
                continue
            acting = data["equipped"].value is not False
            if acting:
                self.statuses |= {*effect["statuses"].words(), effect["flags.core.statusId"].text()}
            found += _changes(effect, self.things.get(item.path), acting=acting)
        for key, value, made in sorted(found, key=lambda each: each[2].priority):
            self.change(key, value, made)

    def change(self, key: str, value: str, made: EffectChange) -> None:
        amount = changes.work_out(value, self.look_up) if key in _NUMBERS and made.how else None
        if amount is not None:
            made.amount = amount
            self.changes[key].append(made)
        elif made.acting and key == _BUILD:
            self.build = value.lower() not in ("", "0", "false")
        elif made.acting and key == _SIZE and made.how == "set":
            self.actor.data["size"] = self.actor.size(Field(value))
        elif made.acting and (key in (_STRENGTH, _SIZE) or _BEARS_ON_LOAD.search(key)):
            self.not_understood(key, value, made)

    def not_understood(self, key: str, value: str, made: EffectChange) -> None:
        self.actor.note(
            f"the effect {quote(made.name)} is not understood, and is left out. "
            f"It changes {quote(key)} by {quote(value)}."
        )

    def look_up(self, path: str) -> Number | None:
        """What an @reference in a formula stands for."""
        path = path.replace("movement.speed", "movement.walk")
        if path in self.starts:
            return changes.result(self.starts[path], self.changes[path])
        if match := re.fullmatch(r"(abilities\.\w+)\.mod", path):
            score = self.look_up(f"{match[1]}.value")
            return None if score is None else (score - 10) // 2
        classes = self.actor.of_type("class")
        level = sum(each["system.levels"].whole() for each in classes)
        if path in ("details.level", "prof", "attributes.prof"):
            return (level if path == "details.level" else (level + 7) // 4) if level else None
        if path.startswith("scale."):
            return next((n for each in classes for at, n in _scales(each) if at == path), None)
        found = self.system[path]
        return found.number() if type(found.value) is int else None


def _changes(
    effect: Field, thing: ActorItem | None, *, acting: bool
) -> Iterator[tuple[str, str, EffectChange]]:
    """Each change's key and value, and the change as yet without its amount."""
    for change in (effect["changes"] or effect["system.changes"]).each():
        mode = change["type"].text() or change["mode"].text() or "add"
        mode = _NUMBERED.get(mode, mode)
        priority = change["priority"].number(PRIORITIES.get(mode, 0))
        value = change["value"]
        yield (
            re.sub(r"^(system|data)\.", "", change["key"].text()),
            "..." if isinstance(value.value, dict | list) else value.text(),
            EffectChange(name_of(effect), MODES.get(mode, ""), 0, priority, thing, acting),
        )


def _scales(class_item: Field) -> Iterator[tuple[str, Number]]:
    """The figures that grow with a class's level, such as a monk's speed, by their reference."""
    level = class_item["system.levels"].whole()
    for step in class_item["system.advancement"].each():
        scale = step["configuration.scale"]
        if step["configuration.type"].value in ("number", "distance"):
            reached = [n for n in range(min(level, 30), 0, -1) if scale[f"{n}.value"]]
            name = step["configuration.identifier"].text() or step["title"].text()
            path = (
                f"scale.{class_item['system.identifier'].text()}.{name.lower().replace(' ', '-')}"
            )
            for ending in ("", ".value"):
                yield path + ending, scale[f"{reached[0]}.value"].number() if reached else 0
