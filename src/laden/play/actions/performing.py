"""Doing an action: first all that is settled before the dice, and then the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError, Mistakes, Refused
from laden.base.names import Names
from laden.base.numbers import StatValue
from laden.explain.tell.actions import tell_action
from laden.party.arrival import overflow
from laden.party.character import Character
from laden.party.deeds import Acted, collecting, events_of
from laden.party.edit import HolderDraft
from laden.party.events import Event, reverse
from laden.party.holder import as_ref
from laden.party.item import Item, Located, walk
from laden.party.picking import ItemRef
from laden.play.actions.changing import ActionRun
from laden.play.actions.choosing import allowed, choose, suitable
from laden.play.actions.evaluating import evaluate, fill
from laden.play.actions.orders import read_order
from laden.play.actions.throwing import TableRolls, Thrower, settled, thrown, totals
from laden.rulebook.actions.dice import Dice, Throw
from laden.rulebook.actions.model import Action, Args, TermValues
from laden.rulebook.compiled import Formulas
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rulebook


class Performed(Struct, frozen=True):
    """What came of an action."""

    character: Character
    action: str
    text: str  # one line for the table, with the dice, results, changes and cost
    cost: int | None  # in points, at least 1. None if the action has no cost
    dice: dict[str, int]  # what each of its rolls came to
    results: dict[str, StatValue]  # those that apply
    item: int | None  # the id that the item has now. None if there was none, or it was used up


class Attempt(Struct, frozen=True):
    """An action that the rules allow, waiting for its dice."""

    character: Character
    action: Action
    path: Located | None
    given: dict[str, StatValue]
    points: int | None
    first_rolls: list[Dice]  # those that depend on no other. Some may have no dice to throw
    spills: tuple[Event, ...] = ()  # that came first, and made `character` what it is

    @property
    def dice(self) -> list[Dice]:
        """Those that are known now. How they fall, or a roll for each item, may call for more."""
        return [each for each in self.first_rolls if each.count]

    def resolve(self, rolls: Sequence[int] = (), rng: Random | None = None) -> Performed:
        """Finish it. `rolls` are what the table rolled, in order, and `rng` rolls any others."""
        return self.finish(TableRolls(rolls, rng))

    def finish(self, thrower: Thrower) -> Performed:
        actor = HolderDraft(self.character.with_events(reverse(self.spills)), [])
        deed, item = self.plan(actor, thrower)
        return Performed(
            character=actor.holder,
            action=deed.action,
            text=tell_action(actor.rules, actor.name, deed),
            cost=deed.cost,
            dice=deed.dice,
            results=deed.results,
            item=item,
        )

    def plan(self, actor: HolderDraft[Any], thrower: Thrower) -> tuple[Acted, int | None]:
        """Finish it on a draft of the character. Gives the deed, and its item's id now."""
        action, called = self.action, _called(self.action, self.path)
        throws = [thrown(dice, thrower) for dice in self.first_rolls]
        for rule in action.dice:
            if rule.late and (dice := settled(rule, self._after(throws, rule.late), called)):
                throws.append(thrown(dice, thrower))
        found = self._after(throws, action.after)
        with collecting(actor.log) as events, _all_or_nothing(actor):
            for event in self.spills:
                actor.record(event)
            item = actor.stack(actor.gear.locate(self.path.item.id), 1) if self.path else None
            known_as = (item and item.item.kind.cover) or called
            run = ActionRun(actor, item.item.id if item else None, known_as, found, thrower)
            for change in action.changes:
                run.make(change)
        needless_roll = False
        if isinstance(thrower, TableRolls):
            needless_roll = bool(thrower.left)
            thrower.check_rest(action)
        deed = Acted(
            who=actor.id,
            events=tuple(events),
            action=action.name,
            item=item,
            says=fill(action.says, found, "{item}"),
            inputs=self.given,
            throws=(*throws, *run.throws),
            results={n: found[each.term] for n, each in action.results.items() if found[each.when]},
            cost=found[action.cost] if action.cost else None,
            needless_roll=needless_roll,
            paid=run.paid,
            coins=tuple(run.coins),
        )
        actor.log.append(deed)
        return deed, run.item

    def _after(self, throws: list[Throw], formulas: Formulas) -> TermValues:
        args = self.action.args(self.path is not None, self.points, self.given, totals(throws))
        return _work_out(formulas, _standing_in(self.character, self.given), self.path, args)


def actions(book: Rulebook) -> Mapping[str, Action]:
    """A rulebook's actions, by name."""
    return book.actions


def attempt(
    character: Character,
    action: str | Action,
    item: ItemRef | Item | None = None,
    *,
    inputs: Mapping[str, object] | None = None,
    points: int | None = None,
) -> Attempt:
    """Settle the item and the dice to roll. Raises Refused if the rules say no.

    `points` are those that the character has left on a clock; without them, a whole turn's.
    """
    if isinstance(action, str) and action not in character.rules.book.actions:
        order = read_order(character.rules.book, action, character.items)
        action, item, inputs = order.action, item or order.item, {**order.inputs, **(inputs or {})}
    action = _named(character, action)
    given = _read_inputs(action, inputs or {})
    character, spills = _spilled(character) if action.item else (character, ())
    actor, path = _standing_in(character, given), None
    if action.item:
        answers = evaluate(action.before, actor, action.args(True, points, given, {}))
        path = choose(character, action, None if item is None else as_ref(item), answers)
    elif item is not None:
        raise LadenError(f"{action.name} takes no item.")
    if path:
        found = answers.about(path.item)
    else:
        found = _work_out(action.before, actor, None, action.args(False, points, given, {}))
    for refusal in action.refusals:
        if found[refusal.when]:
            reason = fill(refusal.says, found, _called(action, path))
            raise Refused(f"{character.name} can't {action.label}: {reason}")
    early = (rule for rule in action.dice if not rule.late)
    dice = [each for rule in early if (each := settled(rule, found, _called(action, path)))]
    return Attempt(character, action, path, given, points, dice, spills)


def perform(
    character: Character,
    action: str | Action,
    item: ItemRef | Item | None = None,
    *,
    inputs: Mapping[str, object] | None = None,
    rolls: Sequence[int] = (),
    rng: Random | None = None,
    points: int | None = None,
) -> Performed:
    """Do an action, with the table's `rolls` or else `rng`'s. Raises Refused if the rules say no.

    `item` is a phrase such as "revolver[wear=2]", an Item or a Pick. One of its stack is used.
    `action` may name the item and the inputs too: "attack revolver target=12".
    """
    return attempt(character, action, item, inputs=inputs, points=points).resolve(rolls, rng)


def perform_on(actor: HolderDraft[Any], action: Action, rng: Random) -> Acted | None:
    """Do an action unasked, for a character or a stash, unless it is refused or does nothing."""
    try:
        deed, _ = attempt(actor.holder, action).plan(actor, TableRolls((), rng))
    except Refused:
        return None
    if deed.events or deed.throws:
        return deed
    actor.log.pop()
    return None


def will_do(character: Character, action: str | Action) -> list[Item]:
    """The items that an action could be done with now."""
    action = _named(character, action)
    if not action.item:
        return []
    answers = evaluate(action.before, character, action.args(True, None, {}, {}))
    found = suitable(action, list(walk(character.items)), answers)
    return [path.item for path in allowed(action, found, answers)]


@contextmanager
def _all_or_nothing(actor: HolderDraft[Any]) -> Iterator[None]:
    """Take back what was planned before a refusal, so that others can go on with the draft."""
    start = len(actor.log)
    try:
        yield
    except Refused:
        for event in reverse([*events_of(actor.log[start:])]):
            actor.apply(event)
        del actor.log[start:]
        raise


def _spilled(character: Character) -> tuple[Character, tuple[Event, ...]]:
    """Only what fits in a place of limited room is at hand there. The rest counts as carried."""
    draft = HolderDraft(character, [])
    if spilling := overflow(character):
        draft.move([(Located(item), count) for item, count in spilling], "carried")
    return draft.holder, tuple(events_of(draft.log))


def _named(character: Character, action: str | Action) -> Action:
    # By name even for an Action, which may come from another rulebook than the character's.
    return character.rules.book.action(action if isinstance(action, str) else action.name)


def _read_inputs(action: Action, inputs: Mapping[str, object]) -> dict[str, StatValue]:
    given, mistakes = {}, Mistakes()
    for name, typed in inputs.items():
        value = Names("input", action.inputs.items(), action.name)[name]
        if typed not in (None, ""):
            with mistakes.at(value.name):
                given[value.name] = value.input_domain.read(typed)
    mistakes.check()
    for name, value in action.inputs.items():
        if value.spec.required and value.slot is None and name not in given:
            raise LadenError(f"{action.name} needs its {value.label}. Add {name}=...")
    return given


def _standing_in(character: Character, given: Mapping[str, StatValue]) -> Character:
    """The character with the inputs that hold for this action alone."""
    own = {name: value for name, value in given.items() if name in character.rules.book.character}
    return character.set(**own) if own else character


def _work_out(
    formulas: Formulas, character: Character, path: Located | None, args: Args
) -> TermValues:
    if path:
        return evaluate(formulas, character, args).about(path.item)
    blank = _blank(character.rules.book)
    if formulas.about_items:
        character = replace(character, items=(*character.items, blank))
    return evaluate(formulas, character, args).about(blank)


@lru_cache(maxsize=32)
def _blank(book: Rulebook) -> Item:
    """What formulas read when there is no item. It is dropped, so that it counts for nothing."""
    fields = tuple(value.encode(None) for value in book.item.values() if value.slot is not None)
    return Item(Kind("", None, None, (), (), False, fields), place="dropped")


def _called(action: Action, path: Located | None) -> str:
    return path.item.name if path else action.item.spec.otherwise if action.item else ""
