"""The catalogue: a rulebook's named items, and the categories that they take figures from."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, quote
from laden.base.names import Names, checked_name, normalise
from laden.base.numbers import StatValue
from laden.base.shapes import as_dict, join, read_struct
from laden.rulebook.effects import Effect
from laden.rulebook.schema import EntrySpec, RulebookSpec
from laden.rulebook.values import Stat


class CatalogueEntry(Struct, eq=False):
    """`field_values` include those that it takes from its category."""

    name: str
    spec: EntrySpec
    field_values: dict[str, StatValue]
    estimate: frozenset[str]
    effects: tuple[Effect, ...] = ()


def spelled(book: RulebookSpec, title: str, mistakes: Mistakes) -> Names[str]:
    """Every name and alias in the catalogue, leading to the entry's own name."""
    if len(book.catalogue) + len(book.categories) > limits.CATALOGUE:
        raise LadenError(f"catalogue: has over {limits.CATALOGUE:,} entries. Remove some.")
    pairs = {name: name for name in book.catalogue}
    taken: dict[str, str] = {}
    for name, data in book.catalogue.items():
        aliases = data.get("aliases") if isinstance(data, dict) else None
        with mistakes.at(join("catalogue", name)):
            for alias in [name, *(aliases if isinstance(aliases, list) else [])]:
                if taken.setdefault(normalise(checked_name(alias)), name) != name:
                    raise LadenError(
                        f"{quote(alias)} also names {quote(taken[normalise(alias)])}. Rename one."
                    )
                pairs[alias] = name
    return Names("item", pairs.items(), title)


class Catalogue:
    """Look an entry up by any of its names, or loop over all of them."""

    def __init__(
        self, book: RulebookSpec, names: Names[str], fields: Names[Stat], mistakes: Mistakes
    ) -> None:
        self.names, self._fields, self._mistakes = names, fields, mistakes
        self._data = {"categories": book.categories, "catalogue": book.catalogue}
        # An entry can be a category for others, as a plain "light armor" is for its kinds.
        paths = [
            (section, name) for section in reversed(self._data) for name in self._data[section]
        ]
        self._paths = Names("category", ((path[1], path) for path in paths))
        self.entries: dict[tuple[str, str], CatalogueEntry] = {}
        self._required = [field.name for field in fields.things() if field.spec.required]
        for path in paths:
            self._entry(path, 0)

    def __getitem__(self, name: str) -> CatalogueEntry:
        return self.entries["catalogue", self.names[name]]

    def get(self, name: str) -> CatalogueEntry | None:
        return self.entries.get(("catalogue", self.names.get(name) or ""))

    def __iter__(self) -> Iterator[CatalogueEntry]:
        return (self.entries["catalogue", name] for name in self._data["catalogue"])

    def category(self, name: str) -> CatalogueEntry:
        return self.entries[self._paths[name]]

    def _entry(self, path: tuple[str, str], depth: int) -> CatalogueEntry:
        if path in self.entries:
            return self.entries[path]
        if depth > limits.NESTING:
            raise LadenError("these categories lead back to each other. Remove one.")
        (section, name), mistakes = path, self._mistakes
        where, before = join(section, name), len(mistakes)
        data: Data = {}
        with mistakes.at(where):
            data = as_dict(self._data[section][name])
        own = {k: v for k, v in data.items() if k in EntrySpec.__struct_fields__}
        spec = (own and read_struct(own, EntrySpec, mistakes, where)) or EntrySpec()
        entry = CatalogueEntry(name, spec, {"name": name, "category": name}, frozenset())
        if spec.category:
            with mistakes.at(f"{where}.category"):
                above = self._entry(self._paths[spec.category], depth + 1)
                entry.field_values = {**above.field_values, "name": name, "category": above.name}
                entry.estimate = above.estimate - data.keys()
                spec.needs = spec.needs or above.spec.needs
                spec.effects = spec.effects or above.spec.effects
        for field in (field for field in data if field not in own):
            try:
                value = self._fields[field]
                entry.field_values[value.name] = value.input_domain.read(data[field])
            except LadenError as error:
                mistakes.add(join(where, field), error)
        if spec.estimate or spec.needs:
            with mistakes.at(where):
                entry.estimate |= {self._fields[field].name for field in spec.estimate}
                spec.needs = [self._fields[field].name for field in spec.needs]
        if section == "catalogue" and not spec.needs and len(mistakes) == before:
            for field in (field for field in self._required if field not in entry.field_values):
                mistakes.add(
                    where,
                    f"{quote(name)} needs its {field}. Give it, even if it is 0, or list it in"
                    " the entry's needs to have it given at each use.",
                )
        self.entries[path] = entry
        return entry
