"""An action, checked and lowered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from laden.base.numbers import Number, StatValue, show
from laden.formula.terms import Term
from laden.party import evaluation
from laden.party.character import Character
from laden.party.item import Item
from laden.play.actions.schema import ChangeSpec, ItemSpec, ResultSpec
from laden.play.dice import Dice
from laden.rulebook.rules import BLANK, Compiled, Message
from laden.rulebook.values import Stat

Args = Sequence[Any]
"""What an action's formulas read besides the character: see `Action.args`."""
TermValues = Mapping[Term, Any]


class Formulas:
    """Some terms, compiled together. Those about an item are worked out for every item."""

    def __init__(self, terms: Sequence[Term]) -> None:
        whole: dict[object, Term] = {term: term for term in terms if not term.node.local}
        each: dict[object, Term] = {term: term for term in terms if term.node.local}
        self.about_items = bool(each)
        self._compiled = Compiled(whole, each or None)

    def __call__(self, character: Character, args: Args) -> Evaluation:
        found = evaluation.run(character, self._compiled, args)
        whole, rows = found if self.about_items else (found, ())
        return Evaluation(whole, {item.id: row for item, row in rows})


class Evaluation(Struct):
    whole: dict[Term, Any]
    rows: dict[int, dict[Term, Any]]

    def about(self, item: Item) -> TermValues:
        return self.whole | self.rows[item.id] if self.rows else self.whole


def fill(message: Message, found: TermValues, item: str) -> str:
    """A message with its blanks filled in. `{item}` is the item's name."""
    return BLANK.sub(
        lambda blank: item if blank[1] == "item" else show(found[message.blanks[blank[1]]]),
        message.text,
    )


class Subject(Struct):
    """The item that an action takes."""

    spec: ItemSpec
    which: Term
    usual: Term

    @property
    def optional(self) -> bool:
        return bool(self.spec.otherwise)


class Refusal(Struct):
    when: Term
    says: Message


class ActionResult(Struct):
    name: str
    label: str
    spec: ResultSpec
    term: Term
    when: Term


class TargetItems(Struct):
    """The items that a change is made to, where that isn't the action's own."""

    which: Term
    formulas: Formulas


class ActionChange(Struct):
    spec: ChangeSpec
    when: Term
    sets: dict[Stat, Term]
    place: str
    adds: Item | None
    others: TargetItems | None


class Action(Struct, eq=False):
    """`inputs` are described as a character's are. `dice` has all that it may roll."""

    name: str
    label: str
    about: str
    item: Subject | None
    inputs: dict[str, Stat]
    dice: list[Dice]
    results: dict[str, ActionResult]
    cost: Term | None
    says: Message
    refusals: list[Refusal]
    rolls_when: list[Term]  # for each of `dice`
    changes: list[ActionChange]
    before: Formulas  # all that is settled before the dice
    after: Formulas

    @property
    def takes_item(self) -> bool:
        return self.item is not None

    def args(
        self,
        has_item: bool,
        points: int | None,
        given: Mapping[str, StatValue],
        dice: Mapping[str, int],
    ) -> Args:
        """The run-time data, in the order in which the reader hands out its slots."""
        slots: list[int | None] = [has_item, points]
        for name, value in self.inputs.items():
            slots += [name in given, value.encode(given.get(name))]
        return [*slots, *(dice.get(each.name, 0) for each in self.dice)]

    def __repr__(self) -> str:
        return f"<Action {self.name}>"


class Timing(Struct):
    """A rulebook's clock. `seconds` is the length of a turn, if it gives one."""

    speed: Term
    formulas: Formulas
    seconds: Number | None

    def speed_of(self, character: Character) -> int:
        speed: int = self.formulas(character, ()).whole[self.speed]
        return speed
