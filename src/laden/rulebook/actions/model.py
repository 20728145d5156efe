"""An action, checked and lowered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from laden.base.numbers import Number, StatValue
from laden.formula.terms import Term
from laden.rulebook.actions.dice import Dice
from laden.rulebook.actions.schema import ChangeSpec, ItemSpec, ResultSpec
from laden.rulebook.compiled import Formulas, Message
from laden.rulebook.values import Stat

if TYPE_CHECKING:
    from laden.party.item import Item

Args = Sequence[Any]
"""What an action's formulas read besides the character: see `Action.args`."""
TermValues = Mapping[Term, Any]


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
    formulas: Formulas  # `which`, and all that the change sets
    settled: list[Term]  # the action's inputs, dice and results, which those read as plain figures

    def args(self, found: TermValues) -> Args:
        """The run-time data of `formulas`, from what the action's own formulas came to."""
        return [term.type.encode(found[term]) for term in self.settled]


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
