"""What can differ between characters who are otherwise alike, and what is asked about them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct, field

from laden.base import limits
from laden.base.errors import LadenError, Refused, located, quote, suggest
from laden.base.names import name_index
from laden.formula import graph as g
from laden.formula.graph import Node
from laden.formula.terms import BOOLEAN, WHOLE, Term
from laden.formula.unroll import Row, Unrolled
from laden.party import evaluation
from laden.party.character import Character
from laden.party.entries import read_item
from laden.party.item import Item, Located, walk
from laden.party.phrases import read_phrase, split_destination
from laden.rulebook.inputs import Domain
from laden.rulebook.rules import Rules
from laden.rulebook.values import Stat

_ITEM = re.compile(r"\bitem\.(\w+)")
_COUNT = Domain(WHOLE, low=0, high=limits.COUNT)


class Variable(Struct, eq=False):
    """An input, a trait, a ruling, a pinned value, or an item's count or field."""

    name: str
    label: str
    domain: Domain
    kind: Literal["inputs", "rulings", "pin", "count", "fields"]
    slot: int = 0
    value: Stat | None = None
    stacks: list[Item] = field(default_factory=list)  # like ones, counted together

    @property
    def multiplies(self) -> bool:
        """Whether it counts something that has a `times` effect, or holds such a thing."""
        kinds = (stack.item.kind for stack in walk(self.stacks) if self.kind == "count")
        return any(effect.how == "times" for kind in kinds for effect in kind.effects)


class Measure(Struct, eq=False):
    """A value, or any formula."""

    name: str
    label: str
    term: Term
    unit: str = ""
    applies: Node | None = None


def heading(label: str, unit: str, at_least: bool) -> str:
    """Such as "load (lb, at least)"."""
    aside = ", ".join(filter(None, [unit, "at least" if at_least else ""]))
    return f"{label} ({aside})" if aside else label


def as_name(text: str) -> str:
    """The text, unless it is a formula: "load - penalty" is not a way to spell load_penalty."""
    return text if re.fullmatch(r"\w+([ -]\w+)*", text.strip()) else ""


def measure(
    rules: Rules, text: str, *, item: bool = False, bound: Mapping[str, Term] | None = None
) -> Measure:
    """With an `item`, a name that the character lacks is the item's, and so is `item.load`."""
    book, bound = rules.book, dict(bound or {})
    name = as_name(text)
    if value := book.stats.get(name) or (book.item_stats.get(name) if item else None):
        return Measure(value.name, value.label, value.term, rules.unit(value), value.shown)
    if item and (named := _ITEM.fullmatch(text)):
        value = book.item_stats[named[1]]
        return Measure(text, f"item's {value.label}", value.term, rules.unit(value), value.shown)
    if not item:
        return Measure(text, text, book.formula(text, bound=bound))
    bound = {
        name: value.term for name, value in book.character.items() if name in book.item
    } | bound
    bound |= {f"item_{name}": book.item_stats[name].term for name in _ITEM.findall(text)}
    return Measure(text, text, book.formula(_ITEM.sub(r"item_\1", text), item=True, bound=bound))


def variables(
    character: Character, names: Iterable[str], item: Item | None = None
) -> tuple[Character, list[Variable]]:
    """What each name means, and the character with a stack of every item that is named.

    With `item`, a name may be one of its fields.
    """
    found: dict[object, Variable] = {}
    for name in names:
        character, new = _variable(character, name, item)
        meaning = new.kind, new.slot, new.value, *(stack.id for stack in new.stacks)
        if (old := found.setdefault(meaning, new)) is not new:
            raise LadenError(
                f"{quote(old.name)} and {quote(name)} are one thing. Keep one.",
                code="duplicate",
                thing=name,
            )
    return character, list(found.values())


def _variable(character: Character, name: str, item: Item | None) -> tuple[Character, Variable]:
    book = character.rules.book
    if name.startswith("pin."):
        pinned = book.stats[name.removeprefix("pin.")]
        new = Variable(
            f"pin.{pinned.name}", pinned.label, pinned.result_domain, "pin", value=pinned
        )
        return character, new
    own = None if book.stats.get(name) else book.fields.get(name.removeprefix("item."))
    if item and own and own.slot is not None:
        return character, Variable(
            name if "." in name else own.name,
            own.label,
            own.input_domain,
            "fields",
            own.slot,
            own,
            [item],
        )
    value = book.stats.get(name) or book.rulings.get(name_index("", book.rulings).get(name) or "")
    if value and value.slot is not None:
        kind: Literal["inputs", "rulings"] = "inputs" if value.section == "character" else "rulings"
        return character, Variable(
            value.name, value.label, value.input_domain, kind, value.slot, value
        )
    if trait := book.traits.get(name):
        return character, Variable(trait.name, trait.name, Domain(BOOLEAN), "inputs", trait.slot)

    held = name_index("item", (stack.item.name for stack in walk(character.items)))

    def is_item(text: str) -> object:
        return held.get(text) or book.catalogue.get(text)

    thing, to = split_destination(name, is_item)
    phrase = read_phrase(thing, is_item)
    if not is_item(phrase.name) and "own" not in phrase.fields:
        if value:
            hint = f"To set it all the same, name it pin.{value.name}."
            raise LadenError(f"{value.name} is worked out by the rules. {hint}", thing=value.name)
        inputs = [each.name for each in book.character.values() if each.is_input]
        hint = suggest(name, [*inputs, *book.traits, *book.rulings, *held, *book.catalogue.names])
        raise LadenError(
            f"no input, trait, ruling or item {quote(name)} in {book.name}. {hint}",
            code="unknown",
            thing=name,
        )
    with located(name):
        if phrase.count is not None:
            raise LadenError("the count is what varies. Leave it out of the name.")
        theirs = thing == name and bool(is_item(phrase.name))
        character, stacks = _stacks(character, thing, to, theirs)
    label = f"{stacks[0].name} count" if thing == name else f"{stacks[0].name} count ({to})"
    return character, Variable(name, label, _COUNT, "count", stacks=stacks)


def _stacks(
    character: Character, thing: str, to: str, theirs: bool
) -> tuple[Character, list[Item]]:
    """The stacks that a count stands for: `theirs`, or else one put `to` a place."""
    picked: list[Located] = []
    if theirs:
        with suppress(Refused):  # they have none, or none with these fields
            found = character.pick(thing, lambda stack: stack.place != "dropped")
            picked = [stack for stack, _ in found if stack.place != "dropped"]
    if picked:
        if not all(stack.is_like(picked[0]) for stack in picked):
            character.pick(f"1 {thing}")  # raises the error that lists the choices
        return character, [s.item for s in walk(character.items) if s.is_like(picked[0])]
    item, before = read_item(character.rules.book, thing), set(_counts(character))
    character = character.add(item, to)
    grown = {key for key, _ in set(_counts(character)) - before}
    new = next(s for s in walk(character.items) if s.item.id in grown and s.item.kind == item.kind)
    # A like container beside the one that was named keeps what it has.
    beside = (s for s in walk(character.items) if s.container is new.container)
    return character, [s.item for s in beside if s.is_like(new)]


def _counts(character: Character) -> Iterator[tuple[int, int]]:
    return ((stack.item.id, stack.item.count) for stack in walk(character.items))


def rows_by_id(level: Sequence[Row]) -> dict[int, Row]:
    found: dict[int, Row] = {}
    for row in level:
        found |= {row.item.id: row, **rows_by_id(row.contents)}
    return found


def specialise(character: Character, unknowns: Iterable[tuple[Variable, Node]]) -> Unrolled:
    """The character's graph, with a node in place of each variable."""
    sources = {name: list(slots) for name, slots in evaluation.sources(character).items()}
    top = evaluation.rows(character.items)
    by_id = rows_by_id(top)
    pinned: dict[Stat, Node] = {}
    for variable, node in unknowns:
        if variable.kind == "count":
            for n, stack in enumerate(variable.stacks):
                by_id[stack.id].count = g.ZERO if n else node
        elif variable.kind == "fields":
            row = by_id[variable.stacks[0].id]
            row.fields = [node if n == variable.slot else old for n, old in enumerate(row.fields)]
        elif variable.kind == "pin":
            assert variable.value
            pinned[variable.value] = node
        else:
            sources[variable.kind][variable.slot] = node

    acting = evaluation.acting(character.items, {key: row.count for key, row in by_id.items()})
    # A pin switches off the effects on its value, whatever its amount.
    pins = {stat.name: stat.term.type.decode(node.low) for stat, node in pinned.items()}
    sources["own_effects"] = [*evaluation.effect_slots(character, acting, pins)]
    unrolled = Unrolled(sources, top)
    unrolled.done.update((stat.term.node, node) for stat, node in pinned.items())
    return unrolled
