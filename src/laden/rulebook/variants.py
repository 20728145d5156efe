"""Variants: words that change a catalogue entry's figures, as in "+1 mithral plate armor"."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, located, quote
from laden.base.names import Names, checked_name, normalise, words
from laden.base.numbers import StatValue
from laden.base.shapes import check_entries, join, read_struct
from laden.formula.terms import Term, literal
from laden.rulebook.values import Stat

Lower = Callable[..., Term]
"""`Rulebook.formula`."""

_ITEM = "{}"
_MOST_WORDS = 16  # in a name that is searched for variants


class VariantSpec(Struct):
    name: str  # with {} for the item's own
    of: list[str]
    set: Data = {}
    resets: list[str] = []
    aliases: list[str] = []
    group: str = ""


class Variant(Struct, eq=False):
    key: str
    spec: VariantSpec
    order: int


class Variants:
    """A rulebook's variants, which apply in the order that they are written."""

    def __init__(self, data: Data, fields: Names[Stat], lower: Lower, mistakes: Mistakes) -> None:
        check_entries("variants", len(data), limits.ENTRIES)
        self._fields, self._lower = fields, lower
        self.all: list[Variant] = []
        self._spellings: dict[str, list[Variant]] = {}
        for key, entry in data.items():
            if spec := read_struct(entry, VariantSpec, mistakes, join("variants", key)):
                with mistakes.at(join("variants", key)):
                    self._add(Variant(key, spec, len(self.all)))

    def _add(self, variant: Variant) -> None:
        spec = variant.spec
        before, item, after = checked_name(spec.name).partition(_ITEM)
        if not item or bool(before) == bool(after) or _ITEM in after:
            problem = f'{quote(spec.name)} must start or end with {_ITEM}, as in "fine {_ITEM}".'
            raise LadenError(problem).at("name")
        self.all.append(variant)
        for spelling in {normalise(each) for each in (before + after, variant.key, *spec.aliases)}:
            self._spellings.setdefault(spelling, []).append(variant)

    def readings(self, name: str) -> Iterator[tuple[str, list[list[Variant]]]]:
        """Each way to take variants' words off a name's ends, with what those words could mean.

        Those that take the fewest come first.
        """
        parts = words(name.replace("+", " +"))
        found: list[tuple[int, int, list[list[Variant]]]] = [(0, len(parts), [])]
        seen = set()
        for start, end, taken in found if len(parts) <= _MOST_WORDS else ():
            if taken:
                yield " ".join(parts[start:end]), taken
            for cut in range(start + 1, end):
                head, tail = "".join(parts[start:cut]), "".join(parts[cut:end])
                for affix, rest in ((head, (cut, end)), (tail, (start, cut))):
                    if affix in self._spellings and rest not in seen:
                        seen.add(rest)
                        found.append((*rest, [*taken, self._spellings[affix]]))

    def apply(
        self, chosen: Sequence[Variant], figures: Mapping[str, StatValue]
    ) -> dict[str, StatValue]:
        """The figures that some variants change."""
        changed: dict[str, StatValue] = {}
        for name in (name for variant in chosen for name in variant.spec.resets):
            changed[self._fields[name].name] = 0
        for variant in chosen:
            for field, figure in self._figures(variant, {**figures, **changed}):
                changed[field.name] = field.input_domain.read(figure)
        return changed

    def check(self, variant: Variant) -> None:
        """Raise its mistakes, other than figures that only some items would make too large."""
        with located("resets"):
            for name in variant.spec.resets:
                self._fields[name].input_domain.read(0)
        fields = self._fields.things()
        self._figures(variant, {f.name: 0 for f in fields if f.input_domain.type.sort == "number"})

    def _figures(
        self, variant: Variant, figures: Mapping[str, StatValue]
    ) -> list[tuple[Stat, object]]:
        now = {field.name: field.default for field in self._fields.things()} | dict(figures)
        bound = {n: literal(v) for n, v in now.items() if not isinstance(v, tuple | None)}
        found: list[tuple[Stat, object]] = []
        for name, given in variant.spec.set.items():
            with located(join("set", name)):
                field = self._fields[name]
                if isinstance(given, str) and field.input_domain.type.sort in ("number", "boolean"):
                    term = self._lower(given, bound=bound)
                    if term.node.low != term.node.high:
                        raise LadenError("a variant's formula can use only the item's own fields.")
                    found.append((field, term.type.decode(term.node.low)))
                else:
                    found.append((field, field.input_domain.read(given)))
        return found


def choose(meanings: Sequence[Sequence[Variant]], lineage: Container[str]) -> list[Variant]:
    """What each word means for an item of these categories. None, unless they all fit together."""
    chosen = []
    for variants in meanings:
        fitting = [v for v in variants if any(normalise(of) in lineage for of in v.spec.of)]
        if not fitting:
            return []
        chosen.append(fitting[-1])  # a house rule's comes last
    if len({variant.spec.group or variant.key for variant in chosen}) < len(chosen):
        return []
    return sorted(chosen, key=lambda variant: variant.order)


def full_name(chosen: Sequence[Variant], name: str) -> str:
    for variant in chosen:
        name = checked_name(variant.spec.name).replace(_ITEM, name)
    return name
