"""A character as the graph's readers take it: inputs, rulings, own effects and rows of items."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from laden.base.numbers import StatValue
from laden.formula import graph as g
from laden.formula.graph import Node
from laden.formula.terms import Term
from laden.formula.unroll import Row, Slot, Unrolled
from laden.party.item import Item, Located, walk
from laden.party.links import GROUPS
from laden.rulebook.compiled import Compiled
from laden.rulebook.effects import gather
from laden.rulebook.kinds import Kind
from laden.rulebook.linked import Worker
from laden.rulebook.rules import Rulebook

if TYPE_CHECKING:
    from laden.party.character import Character
    from laden.party.holder import Holder

Workers = Callable[["Character"], Worker]
"""Gives a way to work out the values of any of those who ride or pull a character."""

LONGEST_DELTA = 50  # rows. After so many edits with no reading, adding up afresh is as quick


class Workings(Struct, gc=False):
    """What a holder keeps of its evaluations, and what an edit of its gear hands on."""

    inputs: tuple[int | None, ...]
    own_effects: tuple[int, ...] | None
    earlier: Mapping[Compiled, list[Any]] = {}  # the totals of the holder that it was edited from
    delta: Sequence[Item] = ()  # the rows that have come and gone since
    totals: dict[Compiled, list[Any]] = {}
    values: dict[str, StatValue] = {}

    def after(self, delta: Sequence[Item]) -> Workings | None:
        """The workings once some rows have come and gone, unless effects came or went too."""
        for row in delta:
            if row.kind.effects or (row.contents and any_effects([row])):
                return None
        if self.totals or len(self.delta) > LONGEST_DELTA:
            return Workings(self.inputs, self.own_effects, self.totals, delta)
        return Workings(self.inputs, self.own_effects, self.earlier, [*self.delta, *delta])


def run(holder: Holder, compiled: Compiled, args: Sequence[int] = ()) -> Any:
    """What a compiled function makes of a holder. A stash counts as an ordinary character."""
    known, rules = holder.workings, holder.rules
    own = known.own_effects
    program = compiled.without_own_effects if own is None else compiled.with_own_effects
    result, known.totals[compiled] = program(
        holder.items,
        known.inputs,
        rules.slots,
        own or rules.book.no_own_effects,
        args,
        known.earlier.get(compiled),
        known.delta,
    )
    return result


def work_out(character: Character, term: Term) -> StatValue:
    """One term's value, without the cost of compiling it."""
    return term.type.decode(unrolled(character)(term.node).low)


def unrolled(character: Character) -> Unrolled:
    return Unrolled(sources(character), rows(character.items))


def sources(character: Character) -> dict[str, Sequence[Slot]]:
    rules, known = character.rules, character.workings
    return {
        "inputs": known.inputs,
        "rulings": rules.slots,
        "own_effects": known.own_effects or rules.book.no_own_effects,
    }


def inputs(character: Character) -> tuple[int | None, ...]:
    return _inputs(character.rules.book, character.given, character.traits)


def default_inputs(book: Rulebook) -> tuple[int | None, ...]:
    return _inputs(book, (), ())


@lru_cache(maxsize=1024)
def _inputs(
    book: Rulebook, pairs: tuple[tuple[str, StatValue], ...], traits: tuple[str, ...]
) -> tuple[int | None, ...]:
    given = dict(pairs)
    slots = [v.encode(given.get(n)) for n, v in book.character.items() if v.slot is not None]
    return (*slots, *(int(trait.name in traits) for trait in book.traits.things()))


def own_effects(character: Character) -> tuple[int, ...] | None:
    """The character's own effects and pins, their items' and their links' figures, if any."""
    kinds = list(acting(character.items))
    if not (kinds or character.effects or character.pins or character.linked):
        return None
    slots = effect_slots(character, kinds)
    return tuple(slot if isinstance(slot, int) else slot.low for slot in slots)


def effect_slots(
    character: Character,
    kinds: Iterable[tuple[Kind, Node]],
    pins: Mapping[str, StatValue] | None = None,
    workers: Workers | None = None,
) -> list[int | Node]:
    """The "own_effects" source, where so many things of each of some `kinds` act on a character.

    Their own effects and pins always count, and `pins` are further ones. `workers` stands in
    for the usual way to work out the values of those who ride or pull them.
    """
    book = character.rules.book
    effects = [(effect, g.ONE) for effect in character.effects]
    effects += [(effect, count) for kind, count in kinds if count.high for effect in kind.effects]
    slots = gather(book.character, effects, {**dict(character.pins), **(pins or {})})
    if character.linked:
        worker = workers or linked_worker
        riders, team = ([*map(worker, some)] for some in (character.riders, character.team))
        slots |= book.linked.slots({"riders": riders, "team": team})
    return [slots.get(n, default) for n, default in enumerate(book.no_own_effects)]


def linked_worker(member: Character) -> Worker:
    """What a rider, or one of a team, brings to each linked value."""
    assert member.link
    if "brings" not in member.memo:
        member.memo["brings"] = run(member, member.rules.book.linked.parts[GROUPS[member.link.how]])
    return lambda part: g.const(member.memo["brings"][part])


def acting(
    items: Iterable[Item], counts: Mapping[int, Node] | None = None
) -> Iterator[tuple[Kind, Node]]:
    """The kind of each stack whose effects act, and how many there are in all.

    `counts` has nodes to stand for some stacks' counts, by their ids.
    """
    for found in _with_effects(items):
        if acts(found.item, found.place):
            total = g.ONE
            for stack in (*found.containers, found.item):
                total = g.mul(total, (counts or {}).get(stack.id) or g.const(stack.count))
            yield found.item.kind, total


def items_with_effects(character: Character) -> Iterator[Located]:
    return _with_effects(character.items)


def any_effects(items: Iterable[Item]) -> bool:
    return any(_with_effects(items))


def _with_effects(items: Iterable[Item]) -> Iterator[Located]:
    worth_a_look = (item for item in items if item.contents or item.kind.effects)
    return (found for found in walk(worth_a_look) if found.item.kind.effects)


def acts(item: Item, outermost_place: str) -> bool:
    """Whether an item's effects act."""
    return outermost_place != "dropped" and (item.kind.active or item.place in ("worn", "held"))


def rows(items: Iterable[Item]) -> list[Row]:
    return [Row(i.kind.encoded, i.place, g.const(i.count), rows(i.contents), i) for i in items]
