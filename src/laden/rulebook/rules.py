"""A loaded rulebook, and a table's choice of its rulings."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from laden.base.documents import Data, to_json
from laden.base.errors import LadenError, Mistakes, located
from laden.base.names import Names, name_index
from laden.base.numbers import StatValue
from laden.base.shapes import join, read_struct
from laden.formula import terms
from laden.formula.terms import BOOLEAN, Term
from laden.rulebook import extends, versions
from laden.rulebook.actions.states import ItemStates, read_states
from laden.rulebook.bars import read_bars
from laden.rulebook.checks import read_checks
from laden.rulebook.comparisons import misspellings
from laden.rulebook.compiled import Compiled
from laden.rulebook.declarations import Declarations, section
from laden.rulebook.effects import NO_OWN_EFFECTS
from laden.rulebook.extends import RulebookSource
from laden.rulebook.fitting import fitted
from laden.rulebook.linked import LinkedValues
from laden.rulebook.linker import TOO_DEEP, Linker
from laden.rulebook.reasons import check_reasons
from laden.rulebook.room import read_rooms
from laden.rulebook.schema import ExampleSpec, RulebookSpec, SheetSpec
from laden.rulebook.travel import Travel, read_travel
from laden.rulebook.values import Stat
from laden.rulebook.versions import SectionEntry

if TYPE_CHECKING:
    from laden.rulebook.actions.model import Action, Timing
    from laden.rulebook.slots import Slots
    from laden.rulebook.time.model import TimeRules


class Rulebook:
    """A game's rules, checked and lowered. Raises LadenError with every mistake in them.

    Rules that are `stored` with a party must open, so that it does. They keep in `faults` the
    mistakes that leave the sheet whole, such as a broken action, and go without that part.
    A built-in has none, so its parts that a sheet doesn't need are read at first use.
    """

    def __init__(
        self,
        source: RulebookSource,
        *,
        stored: bool = False,
        left_out: Collection[SectionEntry] = (),
        zeroed: Collection[SectionEntry] = (),
    ) -> None:
        mistakes = Mistakes()
        self.stored, self._faults = stored, Mistakes()
        self.source = source
        try:
            to_json(source)  # campaigns and exports store it
        except (ValueError, TypeError, NotImplementedError, RecursionError):
            raise LadenError(
                "the rules hold something that is not plain text or a number."
            ) from None
        merged = extends.merge(source)
        self.renamed, self.left_out = merged.renamed, sorted(left_out)
        data = versions.without(merged.data, left_out, zeroed)
        self.spec = book = read_struct(data, RulebookSpec, mistakes, "") or RulebookSpec()
        self.name = extends.name_of(source)
        self.title = book.title or self.name
        declared = Declarations(
            book, self.name, mistakes, built_in=isinstance(source, str), renamer=merged.renamer
        )
        self.places, self.catalogue = declared.places, declared.catalogue
        self.traits, self.rulings, self.kinds = declared.traits, declared.rulings, declared.kinds
        self.character, self.item = declared.character, declared.item
        self.stats, self.fields = declared.stats, declared.fields
        hidden = {name for name, value in self.item.items() if value.spec.hidden}
        self.item_stats = Names("item value", self.item.items(), self.name, hidden)
        self.told_by_name = [value for value in self.item.values() if value.spec.called]
        self.linker = Linker(declared, mistakes)
        try:
            self.linker.link()
            absent = [name for part, name in left_out if part == "character"]
            self.linked = LinkedValues(self.linker, absent, mistakes)
            self.checks = read_checks(book.checks, self.linker, mistakes)
            self._sheet(mistakes)
        except RecursionError:
            mistakes.append(TOO_DEEP)
        self.examples = section(book.examples, "examples", ExampleSpec, mistakes)
        if not mistakes:  # these need every value to be linked
            with mistakes.at(""):
                self.linker.check_containers()
            self.catalogue.link(self.stats, self.formula, mistakes)
        if mistakes:
            from laden.rulebook.actions.reader import read_clock_and_actions

            read_clock_and_actions(self, self._faults, linked=False)  # to tell all at once
            raise LadenError(*dict.fromkeys([*mistakes, *self._faults]))
        self.rooms = read_rooms(self, self._faults)
        if not (stored or isinstance(source, str)):
            self.faults.check()
        self.no_own_effects = NO_OWN_EFFECTS * len(self.character) + self.linked.unused
        shown = [value for value in self.character.values() if not value.spec.hidden]
        self.conditional = [value for value in shown if value.shown]
        self.values = Compiled(outputs(shown))
        self.reading = lru_cache(maxsize=1024)(self._reading)

    @cached_property
    def faults(self) -> Mistakes:
        """Finding them reads every part."""
        for part in ("actions", "states", "slots", "time"):
            getattr(self, part)
        check_reasons(self, self._faults)
        if any("travel" in layer for layer in extends.split(self.source)[1]):
            read_travel(self, self._faults)
        self._faults += misspellings(self.linker.comparisons, self.catalogue)
        return Mistakes(dict.fromkeys(self._faults))

    @cached_property
    def _acting(self) -> tuple[Timing | None, dict[str, Action]]:
        from laden.rulebook.actions.reader import read_clock_and_actions

        return read_clock_and_actions(self, self._faults, linked=True)

    @property
    def clock(self) -> Timing | None:
        return self._acting[0]

    @property
    def actions(self) -> dict[str, Action]:
        return self._acting[1]

    @cached_property
    def action_names(self) -> Names[str]:
        return name_index("action", (" ".join(n.split()) for n in self.spec.actions), self.name)

    @cached_property
    def states(self) -> ItemStates:
        return read_states(self, self._faults)

    @cached_property
    def slots(self) -> Slots | None:
        from laden.rulebook.slots import read_slots

        return read_slots(self, self.sheet.slots, self._faults)

    @cached_property
    def time(self) -> TimeRules:
        from laden.rulebook.time.reader import read_time

        return read_time(self, self._faults)

    @cached_property
    def travel(self) -> Travel | None:
        return read_travel(self, Mistakes())

    def _reading(self, name: str) -> Compiled:
        """One of a character's values alone."""
        return Compiled({None: self.stats[name].term})

    def key(self, name: str, of: Literal["character", "item"]) -> str:
        """How a party file spells one of Laden's own keys, which the rulebook may have taken."""
        values = self.stats if of == "character" else self.item_stats
        return f"builtin_{name}" if values.get(name) or name in self.places else name

    def builtin(self, name: str, of: Literal["character", "item"]) -> Stat:
        """A value that Laden itself reads, such as an item's `price`."""
        values = self.character if of == "character" else self.item
        name = self.renamed.get((of, name), name)
        return values.get(name) or self.rulings[name]

    def key_of_input(self, name: str) -> str | None:
        """How a party file spells one of the built-in game's inputs, if these rules have it."""
        value = self.character.get(self.renamed.get(("character", name), name))
        return value.name if value and value.is_input else None

    def action(self, name: str) -> Action:
        """Look an action up. A stored one that is broken gives its mistakes."""
        name = self.action_names[name]
        if name not in self.actions:
            where = f"{join('actions', name)}."
            own = [each for each in self.faults if f"{'.'.join(each.path)}.".startswith(where)]
            raise LadenError(*(own or self.faults))
        return self.actions[name]

    def formula(
        self, text: str, *, item: bool = False, bound: Mapping[str, Term] | None = None
    ) -> Term:
        """Lower one more formula in this game's words, about a character or an `item`."""
        linker = self.linker.fork()
        try:
            term = linker.lower(text, item=item, bound=bound)
        except RecursionError:
            raise LadenError("the formula leads through too many others.") from None
        linker.check_containers()
        return term

    def _sheet(self, mistakes: Mistakes) -> None:
        sheet = read_struct(self.spec.sheet, SheetSpec, mistakes, "sheet") or SheetSpec()
        self.sheet, self.starter = sheet, sheet.starter
        self.slowest: Stat | None = None
        with mistakes.at("sheet.show"):
            derived = [v for v in self.character.values() if not (v.is_input or v.spec.hidden)]
            self.headline = [self.stats[name] for name in sheet.show] or derived[:6]
        with mistakes.at("sheet.item"):
            self.item_columns = [self.item_stats[name] for name in sheet.item]
        with mistakes.at("sheet.slowest"):
            self.slowest = self.stats[sheet.slowest] if sheet.slowest else None
        self.bars = read_bars(sheet.bar, self.linker, mistakes)
        with self.linker.reading("sheet.limit", mistakes):
            self.limit = terms.truth(self.linker.lower(sheet.limit)) if sheet.limit else None
        for value in self.linker.declared.values():
            with mistakes.at(f"{value.section}.{value.name}.unit_if"):
                for ruling in value.spec.unit_if:
                    Names("ruling", self.rulings.items())[ruling]


def outputs(values: list[Stat]) -> dict[object, Term]:
    """Values by name, and for each with a `when`, that condition under the value itself."""
    found: dict[object, Term] = {value.name: value.term for value in values}
    return found | {value: Term(value.shown, BOOLEAN) for value in values if value.shown}


class Rules:
    """A rulebook with its rulings settled: what a character is played under."""

    def __init__(self, book: Rulebook, options: Mapping[str, object] | None = None) -> None:
        self.book, self.name = book, book.name
        self.options: dict[str, StatValue] = {}
        """The rulings that were set, rather than left at their defaults."""
        mistakes, rulings = Mistakes(), Names("option", book.rulings.items(), book.name)
        for name, given in (options or {}).items():
            with mistakes.at(join("options", name)):
                if name.endswith(("+", "-")):
                    ruling = name[:-1].strip()
                    raise LadenError(f"a ruling is set, not added to. Write {ruling}=VALUE.")
                self.options[rulings[name].name] = rulings[name].input_domain.read(given)
        mistakes.check()
        self.slots = tuple(v.encode(self.options.get(name)) for name, v in book.rulings.items())

    def with_options(self, options: Mapping[str, object]) -> Rules:
        return Rules(self.book, {**self.options, **options})

    def option(self, name: str) -> StatValue:
        found = self.options.get(name, self.book.rulings[name].default)
        assert found is not None
        return found

    def unit(self, value: Stat) -> str:
        """The unit that a value comes out in, which a ruling may change."""
        other = (unit for ruling, unit in value.spec.unit_if.items() if self.option(ruling))
        return next(other, value.spec.unit)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Rules)
            and self.slots == other.slots
            and extends.bare(self.book.source) == extends.bare(other.book.source)
        )

    def __hash__(self) -> int:
        return hash((self.name, self.slots))

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"


_built_in = cache(Rulebook)


def open_rulebook(
    rules: str | Path | Data, folder: Path | None, *, stored: bool = False
) -> Rulebook:
    """A built-in, a file relative to `folder`, or a rulebook's table. No folder, no files."""
    source = extends.resolve(rules, folder)
    if isinstance(source, str):
        return _built_in(source)
    if isinstance(rules, dict):
        return fitted(source, partial(Rulebook, source, stored=stored))
    with located(rules):
        return fitted(source, partial(Rulebook, source, stored=stored))


def load_rules(rules: str | Path | Data, **options: object) -> Rules:
    """Load a built-in rulebook by name, or one from a file or a dict, and set any rulings."""
    return Rules(open_rulebook(rules, Path()), options)
