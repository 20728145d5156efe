"""What one thing is: a catalogue entry or something made up, with its own fields."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError, join_words, quote
from laden.base.numbers import StatValue
from laden.rulebook.effects import Effect

if TYPE_CHECKING:
    from laden.rulebook.rules import Rulebook
    from laden.rulebook.values import Stat

ANNOTATIONS = ("note", "cover", "gm_note", "sealed_note")
"""What the table has written on a kind, apart from what the thing is."""


class Kind(Struct, frozen=True, cache_hash=True):
    """What one thing is. Things of equal kind stack."""

    name: str
    entry_name: str | None  # of the catalogue entry that it comes from, if any
    category: str | None  # a category that the user gave it
    given: tuple[tuple[str, StatValue], ...]  # the fields that it doesn't take from those
    effects: tuple[Effect, ...]
    active: bool  # whether its effects act wherever it is carried
    encoded: tuple[int | None, ...]  # every field, as the compiled rules read them
    note: str = ""
    cover: str = ""  # what players know it as, until it is identified
    truth: Kind | None = None  # in a player's view of an unidentified thing, what it stands for
    unweighed: bool = False  # a figure that it needs is not known, and counts as 0
    variant: str = ""  # the variant of its entry that it is, such as "+1 longsword"
    gm_note: str = ""
    sealed_note: str = ""  # in a player's view, the GM's note: nothing shows it, or writes it out

    @property
    def known_as(self) -> str:
        """What players call it."""
        return self.cover or self.name

    @property
    def listed_as(self) -> str | None:
        """What to ask the catalogue for, to get another."""
        return self.variant or self.entry_name

    def defaults(self, book: Rulebook) -> CatalogueDefaults:
        return _defaults(book, self.listed_as, self.category)

    def field_values(self, book: Rulebook) -> dict[str, StatValue]:
        """Every field that has been given a value, by the user or the catalogue."""
        return self.defaults(book).field_values | dict(self.given)

    def missing(self, book: Rulebook) -> list[str]:
        """The fields to ask for, if it is unweighed."""
        return [choices[0] for choices in self.defaults(book).unmet(dict(self.given))]

    def with_fields(self, book: Rulebook, fields: Mapping[str, StatValue | None]) -> Kind:
        """None takes away the thing's own figure."""
        given = dict(self.given)
        for name, old in self.given:
            if name in fields and names_unlisted(
                book.item[name], old
            ):  # its copied figures go with it
                copies = copied_fields(book, book.item[name])
                given = {key: figure for key, figure in given.items() if key not in copies}
        figures = {**given, **fields}.items()
        return self._remade(book, self.name, {k: v for k, v in figures if v is not None})

    def renamed(self, book: Rulebook, name: str) -> Kind:
        return self._remade(book, name, dict(self.given))

    def matched(self, book: Rulebook, entry_name: str) -> Kind:
        """It as one of a catalogue entry, with the name, figures and effects that it was given."""
        entry, usual = book.catalogue[entry_name], self.defaults(book)
        plain = self.name == self.listed_as or book.catalogue.get(self.name) is entry
        new = make_kind(
            book,
            entry.name if plain else self.name,
            entry.name,
            given=dict(self.given),
            effects=None if self.effects == usual.effects else self.effects,
            active=None if self.active == usual.active else self.active,
            unweighed=True,
        )
        return replace(new, **{name: getattr(self, name) for name in ANNOTATIONS})

    def _remade(self, book: Rulebook, name: str, given: Mapping[str, StatValue]) -> Kind:
        new = make_kind(book, name, self.listed_as, self.category, given, unweighed=self.unweighed)
        remade = ("name", "entry_name", "variant", "given", "encoded", "unweighed")
        return replace(self, **{field: getattr(new, field) for field in remade})


class CatalogueDefaults(Struct):
    """What a thing is like before the user changes anything, by its entry and category."""

    base: str | None  # the entry's name, without any variants
    field_values: dict[str, StatValue]
    estimate: set[str]
    needs: list[list[str]]  # one field of each list must be given
    effects: tuple[Effect, ...]
    active: bool
    encoded: tuple[int | None, ...]

    def unmet(self, given: Mapping[str, StatValue]) -> list[list[str]]:
        return [
            choices
            for choices in self.needs
            if not any(choice in given or choice in self.field_values for choice in choices)
        ]


@lru_cache(maxsize=4096)
def _defaults(book: Rulebook, entry_name: str | None, category: str | None) -> CatalogueDefaults:
    entries = [book.catalogue[entry_name]] if entry_name else []
    defaults = CatalogueDefaults(
        base=entries[0].base if entries else None,
        field_values={},
        estimate=set(),
        needs=[],
        effects=(),
        active=False,
        encoded=(),
    )
    entries += [book.catalogue.category(category)] if category else []
    for entry in entries:
        defaults.field_values |= entry.field_values
        defaults.estimate = defaults.estimate - entry.field_values.keys() | entry.estimate
        defaults.needs += [entry.spec.needs] if entry.spec.needs else []
        defaults.effects, defaults.active = entry.effects, entry.spec.active
    if category:
        defaults.field_values["category"] = category
    if not entry_name and not defaults.needs:
        defaults.needs = [[value.name] for value in book.item.values() if value.spec.required]
    encoded = _blank_fields(book) | {
        name: book.item[name].encode(figure) for name, figure in defaults.field_values.items()
    }
    defaults.encoded = tuple(encoded.values())
    return defaults


@lru_cache(maxsize=64)
def _blank_fields(book: Rulebook) -> dict[str, int | None]:
    """What each field's slot holds when nothing is given, in the order of the slots."""
    return {name: value.encode(None) for name, value in book.item.items() if value.slot is not None}


@lru_cache(maxsize=64)
def copied_fields(book: Rulebook, field: Stat) -> dict[str, str]:
    """The fields whose default is a figure of the item that `field` names, each with that figure.

    It is empty if any formula reads that item in another way, which takes a catalogue entry.
    """
    reads = re.compile(rf"\b{field.name}\.(\w+)")
    copies = {
        other.name: found[1]
        for other in book.fields.things()
        if (found := reads.fullmatch((other.spec.default_formula or "").strip()))
    }
    spec = book.spec
    formulas = repr([spec.item, spec.character, spec.functions, spec.checks, spec.actions])
    return copies if len(reads.findall(formulas)) == len(copies) else {}


def names_unlisted(field: Stat, figure: StatValue) -> bool:
    """Whether a field names an item that is not among the rulebook's own entries."""
    return field.input_domain.type.sort == "item" and figure not in field.input_domain.type.options


@lru_cache(maxsize=64)
def _telling_words(book: Rulebook) -> re.Pattern[str]:
    """One search that most names fail, and so need none of the searches for each `called`."""
    called = (words for stat in book.told_by_name for words in stat.spec.called)
    firsts = {words.lstrip("= ").lower().partition(" ")[0] for words in called}
    return re.compile("|".join(map(re.escape, sorted(firsts))))


def _as_variant(book: Rulebook, name: str, given: Mapping[str, StatValue]) -> str:
    """A field that is a variant's word, such as `mithral`, turns that variant on or off."""
    for word in (word for word, figure in given.items() if isinstance(figure, bool)):
        entry = book.catalogue[name]
        if given[word] != entry.field_values.get(word, False):
            spelled = f"{word} {name}" if given[word] else name.replace(f"{word} ", "")
            if (other := book.catalogue.get(spelled)) and other.base == entry.base:
                name = other.name
    return name


def make_kind(
    book: Rulebook,
    name: str,
    entry_name: str | None = None,
    category: str | None = None,
    given: Mapping[str, StatValue] | None = None,
    effects: tuple[Effect, ...] | None = None,
    active: bool | None = None,
    *,
    unweighed: bool = False,
    as_text: bool = False,
) -> Kind:
    """A kind from checked fields. Effects and `active` come from the catalogue unless given.

    `unweighed` lets a needed field be missing, and has no effect if none is. `as_text` says
    that it was written as a phrase, so that a hint should be one too.
    """
    given = given or {}
    if entry_name and (varied := _as_variant(book, entry_name, given)) != entry_name:
        name, entry_name = varied if name == entry_name else name, varied
    defaults = _defaults(book, entry_name, category)
    own, fields = [], list(defaults.encoded)
    is_telling = _telling_words(book).search(f"{name}\n{entry_name or ''}".lower())
    for value in book.told_by_name if is_telling else ():
        if value.slot is not None and value.name not in defaults.field_values:
            fields[value.slot] = int(value.is_called(name) or value.is_called(entry_name or ""))
    unmet = defaults.unmet(given)
    for choices in unmet:
        if not unweighed:
            phrase = f"Write {name}[{'' if entry_name else 'own, '}{choices[0]}=...]."
            hint = phrase if as_text else f"Add {choices[0]} = ..."
            message = f"{quote(name)} needs its {join_words(choices)}. {hint}"
            raise LadenError(message, code="missing", thing=name)
        for value in (book.item[choice] for choice in choices):
            if value.slot is not None and value.spec.required:
                fields[value.slot] = max(0, value.input_domain.bounds()[0])
    for key, figure in [("name", name), *sorted(given.items())]:
        value = book.item[key]
        assert value.slot is not None
        unlisted = names_unlisted(value, figure)
        raw = value.encode("" if unlisted else figure)
        needed = key not in defaults.field_values and any(key in each for each in defaults.needs)
        # A field that only repeats its default would keep two like things from stacking.
        if key != "name" and (raw != fields[value.slot] or needed or unlisted):
            own.append((key, figure))
        fields[value.slot] = raw
    effects = defaults.effects if effects is None else effects
    active = defaults.active if active is None else active
    return Kind(
        name=name,
        entry_name=defaults.base,
        variant=entry_name if entry_name and entry_name != defaults.base else "",
        category=category,
        given=tuple(own),
        effects=effects,
        active=active,
        encoded=tuple(fields),
        unweighed=bool(unmet),
    )
