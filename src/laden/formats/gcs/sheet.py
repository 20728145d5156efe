"""A GCS sheet as the data of a party file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.base.numbers import Number
from laden.formats.gcs import bonuses
from laden.formats.gcs.bonuses import Bonuses
from laden.formats.gcs.document import Document, Feature, GcsRow, name_from, walk
from laden.formats.gcs.gear import EquipmentReader, is_armour, matched
from laden.formats.gcs.scores import Scores
from laden.formats.sources import Parsed
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

BONUSES = 5_000  # to attributes

HALVES = {
    "halve_move": "move_halvings",
    "halve_dodge": "dodge_halvings",
    "halve_st": "strength_halvings",
}
_TRAITS = {("hp", "halve_dodge", "halve_move"): "reeling", ("fp", *sorted(HALVES)): "tired"}


def read_sheet(document: Document, book: Rulebook, fallback: str) -> Parsed:
    """`fallback` names a character who has no name."""
    sheet = Sheet(document)
    name = name_from(document.profile.name if document.profile else "", fallback)
    return {"characters": {name: sheet.character(book)}}, list(dict.fromkeys(sheet.notes))


def _plus(total: Bonuses, more: Bonuses) -> Bonuses:
    return total | {name: total.get(name, 0) + amount for name, amount in more.items()}


class Sheet:
    """Each trait or item gets, as effects, the change that its bonuses make to the inputs."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.notes = list(document.odd_parts)
        self.total: Bonuses = {}
        # GCS began to ask this of containers soon after it began to write base_weight.
        rows = document.gear_rows()
        strict = any(row.base_weight is not None or row.base_value is not None for row in rows)
        self.equipped = {id(row): row for row in _equipped(document.equipment, strict)}
        self.gear = EquipmentReader(document, set(self.equipped), self.notes)
        self.sources = self._sources()
        self.scores = Scores(document, self.total, self.notes)

    def _sources(self) -> list[tuple[GcsRow, Bonuses]]:
        """All that gives a bonus now, with the items last."""
        document = self.document
        traits = list(bonuses.enabled(document.traits or document.advantages))
        skills = [*walk(document.skills), *walk(document.spells)]
        others = [(row, bonuses.of_skill(row)) for row in skills]
        others += [(row, self._of_item(row)) for row in self.equipped.values()]
        first = [*map(bonuses.of_trait, traits), *(features for _, features in others)]
        raises = [pair for features in first for pair in features if pair[0].type == "trait_bonus"]
        features = [(row, bonuses.of_trait(row, raises)) for row in traits] + others
        sources = [(row, found) for row, own in features if (found := bonuses.summed(own))]
        for _, found in _limited(sources):
            for name, amount in found.items():
                self.total[name] = self.total.get(name, 0) + amount
        return sources

    def character(self, book: Rulebook) -> Data:
        document, so_far = self.document, Bonuses()
        before = base = self.scores.inputs(so_far)
        effects = []
        for row, own in self.sources:
            so_far = _plus(so_far, own)
            after = self.scores.inputs(so_far)
            if id(row) in self.equipped:
                self.gear.effects[id(row)] = _changes(before, after)
            else:
                effects += [e | {"name": name_from(row.title)} for e in _changes(before, after)]
            before = after
        self.find_effects(row for row in document.gear_rows() if id(row) not in self.equipped)

        traits, halvings = self._states()
        effects += halvings
        fraction = before["basic_speed"] % 1
        if document.version == 2 and fraction and (traits or halvings):
            name = "GCS 4 makes Speed whole first"
            effects.append({"on": "dodge_bonus", "add": -fraction, "name": name})
        character: Data = {**base, "traits": traits, "effects": effects}
        for row in document.equipment or ():
            for entry in self.gear.entries([row], 1, acting=True):
                character.setdefault(self._place(row), []).append(matched(book, entry))
        dropped = self.gear.entries(document.other_equipment, 1, acting=False)
        character["dropped"] = [matched(book, entry) for entry in dropped]
        return character

    def find_effects(self, idle: Iterable[GcsRow]) -> None:
        """Work out what items that don't act now would do."""
        found = [(row, own) for row in idle if (own := bonuses.summed(self._of_item(row)))]
        now = self.scores.inputs(self.total)
        for row, own in _limited(found):
            self.gear.effects[id(row)] = _changes(now, self.scores.inputs(_plus(self.total, own)))

    def _of_item(self, row: GcsRow) -> list[tuple[Feature, Number]]:
        try:
            return bonuses.of_item(row)
        except LadenError:
            self.notes.append(f"the bonuses of {quote(row.title)} are not understood.")
            return []

    def _states(self) -> tuple[list[str], list[Data]]:
        traits, effects = [], []
        for pool, threshold in self.scores.states():
            ops = sorted(set(threshold.ops or ()))
            name = name_from(f"{pool} {threshold.state}")
            if trait := _TRAITS.get((pool, *ops)):
                traits.append(trait)
                continue
            effects += [{"on": HALVES[op], "add": 1, "name": name} for op in ops if op in HALVES]
            self.notes += [f"{name}: {quote(op)} is unknown." for op in ops if op not in HALVES]
        return traits, effects

    def _place(self, row: GcsRow) -> str:
        """GCS calls nearly everything equipped, so only armour and what acts leave `carried`."""
        armour = is_armour(row)
        if id(row) not in self.equipped or not (armour or self.gear.effects.get(id(row))):
            return "carried"
        return "held" if row.weapons and not armour else "worn"


def _equipped(rows: Sequence[GcsRow] | None, strict: bool) -> Iterator[GcsRow]:
    """If `strict`, a container that is not equipped switches off what is in it."""
    for row in rows or ():
        if row.count and (row.equipped or not strict):
            if row.equipped:
                yield row
            yield from _equipped(row.children, strict)


def _limited(sources: list[tuple[GcsRow, Bonuses]]) -> list[tuple[GcsRow, Bonuses]]:
    if sum(len(own) for _, own in sources) > BONUSES:
        raise LadenError(f"has over {BONUSES:,} bonuses to attributes. Remove some.", code="limit")
    return sources


def _changes(before: dict[str, Number], after: dict[str, Number]) -> list[Data]:
    return [
        {"on": n, "add": to_toml_value(after[n] - old)}
        for n, old in before.items()
        if after[n] != old
    ]
