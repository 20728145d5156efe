"""A GCS sheet as the data of a party file, and a library as entries of a catalogue."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, located, quote
from laden.base.names import checked_name, normalise
from laden.base.numbers import Number, digits, exact
from laden.formats.gcs import bonuses
from laden.formats.gcs.arithmetic import cut, fixed
from laden.formats.gcs.bonuses import Bonuses
from laden.formats.gcs.document import Document, GcsRow, Settings, checked, walk
from laden.formats.gcs.figures import Figures
from laden.formats.gcs.scores import Scores
from laden.party.writer import to_toml_value
from laden.rulebook.rules import Rulebook

BONUSES = 5_000  # to attributes
COPIES = 50_000  # rows written twice, where a stack of containers has to come apart

_HALVES = {
    "halve_move": "move_halvings",
    "halve_dodge": "dodge_halvings",
    "halve_st": "strength_halvings",
}
_TRAITS = {("hp", "halve_dodge", "halve_move"): "reeling", ("fp", *sorted(_HALVES)): "tired"}


def read_sheet(given: Data, fallback: str) -> tuple[Data, list[str]]:
    """`fallback` names a character who has no name."""
    document = checked(given)
    if "attributes" not in given and "settings" not in given:
        raise LadenError("is a GCS template, not a character. Apply it to a sheet in GCS.")
    sheet = _Sheet(document)
    character = sheet.character()
    settings = document.settings or Settings()
    own_strength = (
        settings.damage_progression == "knowing_your_own_strength"
        or settings.use_know_your_own_strength
    )
    name = _name(document.profile.name if document.profile else "", fallback)
    data = {
        "rules": "gurps",
        "options": {"knowing_your_own_strength": own_strength},
        "characters": {name: character},
    }
    return data, list(dict.fromkeys(sheet.notes))


def read_library(given: Data, book: Rulebook) -> tuple[Data, list[str]]:
    """Every row of a library, at any depth. A container comes packed with its children."""
    document = checked(given)
    rows = list(walk(document.rows))
    if not all(map(_is_item, rows)):
        raise LadenError("is a GCS library, but not of equipment. Give a .eqp file.")
    if "weight" not in book.item:
        raise LadenError(f"gives weights, which items in {book.name} don't have.")
    sheet = _Sheet(document)
    sheet.find_effects(rows)
    same_game = all(book.stats.get(name) for name in _HALVES.values())
    unit = " lb" if book.item["weight"].spec.unit else ""
    entries: dict[str, tuple[str, Data]] = {}
    tried: dict[str, Iterator[int]] = {}
    for row in rows:
        entry = sheet.entry(row, 1, acting=False)
        name = entry.pop("name")
        if not same_game:
            entry = {"weight": f"{entry['weight']}{unit}"}
        # Libraries list one name at several tech levels.
        level = _name(f"{name[:180]} (TL{row.tech_level[:9]})") if row.tech_level else name
        for option in (name, level):
            if entries.setdefault(normalise(option), (option, entry))[1] == entry:
                break
        else:
            numbers = tried.setdefault(normalise(level), count(2))
            option = next(
                o for n in numbers if normalise(o := f"{level[:190]} #{n}") not in entries
            )
            entries[normalise(option)] = option, entry
    if not same_game:
        sheet.notes.append(f"only the weights are read, since {book.name} is another game.")
    return dict(entries.values()), list(dict.fromkeys(sheet.notes))


def _is_item(row: GcsRow) -> bool:
    if row.type:
        return row.type in ("equipment", "equipment_container")
    return str(row.id)[:1] in ("e", "E", "")


def _name(text: str, fallback: str = "unnamed") -> str:
    return checked_name(text.strip()[: limits.NAME_LENGTH] or fallback.strip()[:99] or "unnamed")


def _quantity(row: GcsRow) -> Number:
    if row.quantity is None:  # formats 2 and 4 may leave it out of a container
        return int(row.type == "equipment_container")
    return max(0, fixed(row.quantity))


def _plus(total: Bonuses, more: Bonuses) -> Bonuses:
    return total | {name: total.get(name, 0) + amount for name, amount in more.items()}


class _Sheet:
    """Each trait or item gets, as effects, the change that its bonuses make to the inputs."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.notes: list[str] = []
        self.figures = Figures(document, self.notes)
        self.total: Bonuses = {}
        self.copies = 0
        self.effects: dict[int, list[Data]] = {}  # by the id() of a row
        # GCS began to ask this of containers soon after it began to write base_weight.
        rows = [*walk(document.equipment), *walk(document.other_equipment)]
        strict = any(row.base_weight is not None or row.base_value is not None for row in rows)
        self.equipped = {id(row): row for row in _equipped(document.equipment, strict)}
        self.sources = self._sources()
        self.scores = Scores(document, self.total, self.notes)

    def _sources(self) -> list[tuple[GcsRow, Bonuses]]:
        """All that gives a bonus now, with the items last."""
        document = self.document
        traits = list(bonuses.enabled(document.traits or document.advantages))
        skills = [*walk(document.skills), *walk(document.spells)]
        others = [(row, bonuses.of_skill(row)) for row in skills]
        others += [(row, bonuses.of_item(row)) for row in self.equipped.values()]
        first = [*map(bonuses.of_trait, traits), *(features for _, features in others)]
        raises = [pair for features in first for pair in features if pair[0].type == "trait_bonus"]
        features = [(row, bonuses.of_trait(row, raises)) for row in traits] + others
        sources = [(row, found) for row, own in features if (found := bonuses.summed(own))]
        for _, found in _limited(sources):
            for name, amount in found.items():
                self.total[name] = self.total.get(name, 0) + amount
        return sources

    def character(self) -> Data:
        document, so_far = self.document, Bonuses()
        before = base = self.scores.inputs(so_far)
        effects = []
        for row, own in self.sources:
            so_far = _plus(so_far, own)
            after = self.scores.inputs(so_far)
            if id(row) in self.equipped:
                self.effects[id(row)] = _changes(before, after)
            else:
                effects += [e | {"name": _name(row.title)} for e in _changes(before, after)]
            before = after
        rows = [*walk(document.equipment), *walk(document.other_equipment)]
        self.find_effects(row for row in rows if id(row) not in self.equipped)

        traits, halvings = self._states()
        effects += halvings
        fraction = before["basic_speed"] % 1
        if document.version == 2 and fraction and (traits or halvings):
            name = "GCS 4 makes Speed whole first"
            effects.append({"on": "dodge_bonus", "add": -fraction, "name": name})
        character: Data = {**base, "traits": traits, "effects": effects}
        for row in document.equipment or ():
            character.setdefault(self._place(row), []).extend(self.entries([row], 1, acting=True))
        character["dropped"] = self.entries(document.other_equipment, 1, acting=False)
        return character

    def find_effects(self, idle: Iterable[GcsRow]) -> None:
        """Work out what items that don't act now would do."""
        found = [(row, own) for row in idle if (own := bonuses.summed(bonuses.of_item(row)))]
        now = self.scores.inputs(self.total)
        for row, own in _limited(found):
            self.effects[id(row)] = _changes(now, self.scores.inputs(_plus(self.total, own)))

    def _states(self) -> tuple[list[str], list[Data]]:
        traits, effects = [], []
        for pool, threshold in self.scores.states():
            ops = sorted(set(threshold.ops or ()))
            name = _name(f"{pool} {threshold.state}")
            if trait := _TRAITS.get((pool, *ops)):
                traits.append(trait)
                continue
            effects += [{"on": _HALVES[op], "add": 1, "name": name} for op in ops if op in _HALVES]
            self.notes += [f"{name}: {quote(op)} is unknown." for op in ops if op not in _HALVES]
        return traits, effects

    def _place(self, row: GcsRow) -> str:
        """GCS calls nearly everything equipped, so only armour and what acts leave `carried`."""
        armour = any(feature.type == "dr_bonus" for feature in row.features or ())
        if id(row) not in self.equipped or not (armour or self.effects.get(id(row))):
            return "carried"
        return "held" if row.weapons and not armour else "worn"

    def entries(self, rows: Sequence[GcsRow] | None, depth: int, *, acting: bool) -> list[Data]:
        found = []
        for row in rows or ():
            with located(quote(row.title)):
                quantity = _quantity(row)
            if not quantity:
                continue
            entry = self.entry(row, depth, acting=acting)
            whole, part = divmod(quantity, 1)
            if part and not entry.get("contents"):
                stacks = [_share(entry, quantity)]
            else:
                stacks = [entry | {"count": int(whole)}] * bool(whole)
                stacks += [_share(entry, part)] if part else []
            if quantity > 1 and _idle(entry) != entry:
                # Laden's effects act once for each thing in a stack, and GCS's only once.
                first, *rest = stacks
                rest = [first | {"count": first.get("count", 1) - 1}, *rest]
                stacks = [first | {"count": 1}, *(_idle(e) for e in rest if e.get("count", 1))]
            self.copies += _size(entry) * (len(stacks) - 1) if stacks[1:] else 0
            if self.copies > COPIES:
                raise LadenError(
                    "has too many stacks of containers inside each other. Unpack some."
                )
            found += stacks
        return found

    def entry(self, row: GcsRow, depth: int, *, acting: bool) -> Data:
        """One of a row."""
        if depth > limits.NESTING:
            raise LadenError(f"containers are nested over {limits.NESTING} deep. Unpack some.")
        with located(quote(row.title)):
            figures = self.figures.of(row)
        entry: Data = {"name": _name(row.title)} | {k: to_toml_value(v) for k, v in figures.items()}
        if effects := self.effects.get(id(row)):
            entry["effects"] = effects
            if acting and depth > 1 and id(row) in self.equipped:
                entry["active"] = True
        if contents := self.entries(row.children, depth + 1, acting=acting):
            entry["contents"] = contents
        return entry


def _equipped(rows: Sequence[GcsRow] | None, strict: bool) -> Iterator[GcsRow]:
    """If `strict`, a container that is not equipped switches off what is in it."""
    for row in rows or ():
        if _quantity(row) and (row.equipped or not strict):
            yield from [row] * row.equipped
            yield from _equipped(row.children, strict)


def _limited(sources: list[tuple[GcsRow, Bonuses]]) -> list[tuple[GcsRow, Bonuses]]:
    if sum(len(own) for _, own in sources) > BONUSES:
        raise LadenError(f"has over {BONUSES:,} bonuses to attributes. Remove some.")
    return sources


def _changes(before: dict[str, Number], after: dict[str, Number]) -> list[Data]:
    return [
        {"on": n, "add": to_toml_value(after[n] - old)}
        for n, old in before.items()
        if after[n] != old
    ]


def _size(entry: Data) -> int:
    return 1 + sum(map(_size, entry.get("contents", ())))


def _idle(entry: Data) -> Data:
    """The same thing without effects, its contents too."""
    idle = {name: value for name, value in entry.items() if name not in ("effects", "active")}
    return idle | ({"contents": [*map(_idle, entry["contents"])]} if "contents" in entry else {})


def _share(entry: Data, quantity: Number) -> Data:
    """One thing that stands for a quantity which is not whole."""
    share: Data = {"name": _name(f"{entry['name'][:170]} (× {digits(quantity)})")}
    for field in entry.keys() & {"weight", "price", "reduces_by"}:
        share[field] = to_toml_value(cut(exact(entry[field]) * quantity))
    if "contents" in entry:
        counted = (100 - exact(entry.get("reduces_percent", 0))) * quantity
        share["reduces_percent"] = to_toml_value(cut(100 - counted))
    return entry | share
