"""The catalogue: a rulebook's named items, and the categories that they take figures from.

A user's rulebook has its own entries checked when it loads. A built-in's, those of included lists,
and variants of any, are read when they are first asked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec.structs import replace

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, quote, suggest
from laden.base.names import Names, checked_name, fits, normalise, respellings
from laden.base.shapes import check_entries, join
from laden.rulebook.catalogue_entry import CatalogueEntry, Path, check_required, read_entry
from laden.rulebook.effects import read_effects
from laden.rulebook.includes import included
from laden.rulebook.renaming import Renamer
from laden.rulebook.schema import RulebookSpec
from laden.rulebook.values import Stat
from laden.rulebook.variants import Lower, Variant, Variants, choose, full_name


def spelled(book: RulebookSpec, title: str, mistakes: Mistakes) -> Names[str]:
    """Every name and alias that the rulebook itself lists, leading to the entry's own name."""
    check_entries("catalogue", len(book.catalogue) + len(book.categories), limits.CATALOGUE)
    entries = {name: data for name, data in book.catalogue.items() if data is not False}
    pairs = {name: name for name in entries}
    taken: dict[str, str] = {}
    for name, data in entries.items():
        aliases = data.get("aliases") if isinstance(data, dict) else None
        with mistakes.at(join("catalogue", name)):
            for alias in [name, *(aliases if isinstance(aliases, list) else [])]:
                if taken.setdefault(normalise(checked_name(alias)), name) != name:
                    problem = f"also names {quote(taken[normalise(alias)])}. Rename one."
                    raise LadenError(f"{quote(alias)} {problem}", code="duplicate", thing=alias)
                pairs[alias] = name
    return Names("item", pairs.items(), title)


class Catalogue:
    """Look an entry up by any of its names, or loop over all of them, which reads them all."""

    def __init__(
        self,
        book: RulebookSpec,
        names: Names[str],
        fields: Names[Stat],
        mistakes: Mistakes,
        *,
        built_in: bool,
        renamer: Renamer | None,
    ) -> None:
        self._built_in = built_in
        self._stats: Names[Stat] | None = None  # until it is linked
        self._book, self._names, self._fields = book, names, fields
        self._is_linked = False  # variants have formulas, so they wait for the values
        self.required_fields = [field.name for field in fields.things() if field.spec.required]
        self._included = included(())
        with mistakes.at("includes"):
            self._included = included(tuple(book.includes))
        if renamer:
            self._included = self._included.renamed(renamer)
        self._data = {"catalogue": dict(book.catalogue), "categories": book.categories}
        self._removed: set[str] = set()
        for name, data in book.catalogue.items():
            self._override(name, data)
        paths = [(section, name) for section, entries in self._data.items() for name in entries]
        # An entry can be a category for others, as a plain "light armor" is for its kinds.
        self._paths = Names("category", ((path[1], path) for path in paths))
        self._entries: dict[Path, CatalogueEntry] = {}
        for path in () if built_in else paths:
            self._own(path, mistakes, 0)
        self._late: dict[str, CatalogueEntry | None] = {}
        self.get = lru_cache(maxsize=4096)(self._find)

    def _override(self, name: str, data: object) -> None:
        """Let a house rule change or remove an included entry, or replace it with its `own`."""
        listed = self._included.names.get(name)
        if listed in self._included.entries and normalise(listed) == normalise(name):
            self._removed.add(listed)
            if data is False:
                del self._data["catalogue"][name]
            elif isinstance(data, dict) and not data.get("own"):
                self._data["catalogue"][name] = self._included.entry(listed) | data

    def link(self, stats: Names[Stat], lower: Lower, mistakes: Mistakes) -> None:
        """Read what needs the rulebook's formulas to be ready: effects and variants."""
        self._stats, self._lower, self._is_linked = stats, lower, True
        for path, entry in self._entries.items():
            self._read_effects(entry, join(*path), mistakes)
        if self._built_in:
            return
        with mistakes.at(""):
            own = Variants(self._own_variants(), self._fields, lower, mistakes)
            for variant in own.all:
                with mistakes.at(join("variants", variant.key)):
                    own.check(variant)
                    for name in variant.spec.of:
                        self.category(name)

    def _own_variants(self) -> Data:
        """Less those that remove an included one, and over those that they change."""
        written, shipped = self._book.variants, self._included.variants
        under = self._included.all_variants() if written.keys() & shipped.keys() else {}
        return {
            key: under[key] | data if key in under and isinstance(data, dict) else data
            for key, data in written.items()
            if not (key in under and data is False)
        }

    @cached_property
    def own(self) -> list[CatalogueEntry]:
        """The entries that the rulebook itself lists."""
        return [self._entry(("catalogue", name)) for name in self._data["catalogue"]]

    @cached_property
    def variants(self) -> Variants:
        shipped = self._included.all_variants()
        data = {key: each for key, each in shipped.items() if key not in self._book.variants}
        return Variants(data | self._own_variants(), self._fields, self._lower, Mistakes())

    @cached_property
    def names(self) -> Names[str]:
        """Every name and alias, for hints. `get` knows more ways to write them."""
        spellings = dict.fromkeys([*self._names, *self._included.names])
        return Names("item", ((s, name) for s in spellings if (name := self._proper(s))))

    def __getitem__(self, name: str) -> CatalogueEntry:
        if entry := self.get(name):
            return entry
        problem = f"no item {quote(name)}{self._names.where}. {suggest(name, self.names)}"
        raise LadenError(problem, code="unknown", thing=name)

    def __iter__(self) -> Iterator[CatalogueEntry]:
        yield from self.own
        names = (name for name in self._included.entries if not self._names.get(name))
        yield from filter(None, (self._read_late(n) for n in names if n not in self._removed))

    def by_id(self, source_id: str) -> CatalogueEntry | None:
        """The entry that another tool knows by this id or slug."""
        return self.get(self._included.ids.get(source_id, source_id))

    def standing_for(self, name: str) -> CatalogueEntry | None:
        """The entry that `stands-for` a thing with a name of its own, as "Scroll of sleep"."""
        fitting = (entry for shape, entry in self._shapes if fits(name, shape))
        return next(fitting, None)

    @cached_property
    def _shapes(self) -> list[tuple[str, CatalogueEntry]]:
        written = self._data["catalogue"].items()
        names = (name for name, data in written if isinstance(data, dict) and "stands-for" in data)
        entries = (self._entry(("catalogue", name)) for name in names)
        return [(shape, entry) for entry in entries for shape in entry.spec.stands_for]

    def category(self, name: str) -> CatalogueEntry:
        included_entry = None if self._paths.get(name) else self._plain(name)
        return included_entry or self._entry(self._paths[name])

    def _proper(self, spelling: str) -> str | None:
        """The name of the entry that is spelled so. The rulebook's own come first."""
        if name := self._names.get(spelling):
            return name
        if name := self._included.names.get(spelling):
            is_included = name in self._included.entries and name not in self._removed
            return self._names.get(name) or (name if is_included else None)
        return None

    def _find(self, name: str) -> CatalogueEntry | None:
        if entry := self._plain(name):
            return entry
        counted = name.partition(" ")[0].isdigit()  # the commonest miss, as in "20 arrows"
        if self._is_linked and (self._book.variants or self._included.variants) and not counted:
            for rest, meanings in self.variants.readings(name):
                if (plain := self._plain(rest)) and (chosen := choose(meanings, plain.lineage)):
                    return self._varied(plain, chosen)
        return None

    def _plain(self, spelling: str) -> CatalogueEntry | None:
        name = self._proper(spelling)
        if name is None and len(spelling) <= limits.NAME_LENGTH:
            name = next(filter(None, map(self._proper, respellings(spelling))), None)
            name = name or self._qualified(spelling)
        if name in self._data["catalogue"]:
            return self._entry(("catalogue", name))
        return self._read_late(name) if name else None

    def _qualified(self, spelling: str) -> str | None:
        """Find "antidote (lesser)" from "lesser antidote", but not "oil lamp" from "lamp oil"."""
        first, _, rest = spelling.strip().partition(" ")
        name = self._proper(f"{rest} {first}") if rest and not first.isdigit() else None
        return name if name and ("(" in name or "," in name) else None

    def _entry(self, path: Path) -> CatalogueEntry:
        mistakes = Mistakes()
        entry = self._own(path, mistakes, 0)
        self._read_effects(entry, join(*path), mistakes)
        mistakes.check()
        return entry

    def _read_late(self, name: str) -> CatalogueEntry | None:
        """An included entry. It is left out if a house rule has made its figures invalid."""
        if name not in self._late:
            mistakes = Mistakes()
            entry = self._read(("catalogue", name), self._included.entry(name), mistakes, 0)
            self._read_effects(entry, name, mistakes)
            self._late.setdefault(name, None if mistakes else entry)
        return self._late[name]

    def _varied(self, plain: CatalogueEntry, chosen: list[Variant]) -> CatalogueEntry | None:
        name = full_name(chosen, plain.name)
        if listed := self._plain(name):
            return listed
        if name not in self._late and len(name) <= limits.NAME_LENGTH:
            try:
                changed = self.variants.apply(chosen, plain.field_values)
            except LadenError:  # such as a figure below its least
                return None
            figures = {**plain.field_values, **changed, "name": name}
            spec = replace(plain.spec, aliases=[])
            self._late.setdefault(name, replace(plain, name=name, spec=spec, field_values=figures))
        return self._late.get(name)

    def _category(self, name: str, mistakes: Mistakes, depth: int) -> CatalogueEntry | None:
        if depth > limits.NESTING:
            raise LadenError("these categories lead back to each other. Remove one.")
        listed = None if self._paths.get(name) else self._proper(name)
        if path := self._paths.get(listed or name):
            return self._own(path, mistakes, depth)
        if listed in self._included.entries:
            return self._read(("catalogue", listed), self._included.entry(listed), mistakes, depth)
        return None

    def _own(self, path: Path, mistakes: Mistakes, depth: int) -> CatalogueEntry:
        if path not in self._entries:
            entry = self._read(path, self._data[path[0]][path[1]], mistakes, depth)
            self._entries.setdefault(path, entry)  # another thread may have been first
        return self._entries[path]

    def _read(self, path: Path, written: object, mistakes: Mistakes, depth: int) -> CatalogueEntry:
        def category(name: str) -> CatalogueEntry:
            return self._category(name, mistakes, depth + 1) or self._entry(self._paths[name])

        before = len(mistakes)
        entry = read_entry(path, written, self._fields, category, mistakes)
        if path[0] == "catalogue" and len(mistakes) == before:
            check_required(entry, self.required_fields, join(*path), mistakes)
        return entry

    def _read_effects(self, entry: CatalogueEntry, where: str, mistakes: Mistakes) -> None:
        if self._stats and entry.spec.effects and not entry.effects:
            entry.effects = read_effects(
                entry.spec.effects, self._stats, mistakes, f"{where}.effects"
            )
