"""What the optimiser found."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from laden.base.errors import join_words
from laden.base.numbers import Number, StatValue, show
from laden.explain.changes import Difference, difference
from laden.party.character import Character
from laden.party.item import Item
from laden.party.party import Party

if TYPE_CHECKING:
    from laden.play.operations import Batch


class ProposedMove(Struct, frozen=True):
    """`source` and `to` are each a stash, a place or a container's name."""

    who: str
    verb: Literal["take", "buy", "move", "drop"]
    item: str
    count: int
    source: str
    to: str

    def __str__(self) -> str:
        thing = self.item if self.count == 1 else f"{self.count} × {self.item}"
        source = f" from {self.source}" if self.verb in ("take", "move") else ""
        usual = self.verb == "drop" or (self.to == "carried" and self.verb != "move")
        return f"{self.verb} {thing}{source}{'' if usual else f' to {self.to}'}"


class Nearest(Struct, frozen=True):
    """How near `formula` can come to meeting `condition`, with the rest of the clash kept."""

    condition: str
    formula: str
    value: StatValue
    proved: bool

    def __str__(self) -> str:
        found = "can come" if self.proved else "was found to come"
        return f"The nearest that {self.formula} {found} is {show(self.value)}."


class Answer(Struct, frozen=True, dict=True, kw_only=True):
    """If it is infeasible, `party` is as it was, and `clash` and `nearest` say why."""

    status: Literal["optimal", "feasible", "infeasible"]
    goal: str  # what `objective` is the value of
    objective: StatValue | None = None
    gap: Number | None = None  # how much better an answer might be, if known; 0 if optimal
    moves: tuple[ProposedMove, ...] = ()
    before: Party
    party: Party
    bought: tuple[Item, ...] = ()
    cost: Number = 0  # of what is bought. `party` has not paid it; `operation` does
    clash: tuple[str, ...] = ()
    nearest: tuple[Nearest, ...] = ()
    notes: tuple[str, ...] = ()
    broken: Callable[[Character], list[str]] | None = None  # the conditions that one fails

    @cached_property
    def changes(self) -> list[Difference]:
        """The sheet before and after, of each character who has a move."""
        movers = {move.who for move in self.moves}
        names = (name for name in self.party.characters if name in movers)
        return [difference(self.before[name], self.party[name]) for name in names]

    @cached_property
    def operation(self) -> Batch | None:
        """The one step that makes it so in a campaign, or None if there is nothing to do."""
        from laden.optimise.to_operation import operation

        if not self.moves:
            return None
        buyer = self.moves[0].who
        return operation(self.before, self.party, buyer, self.bought, self.cost, self.broken)

    @property
    def verdict(self) -> str:
        """The result in a sentence or two."""
        if self.objective is None:
            clash = join_words(self.clash, "and")
            problem = f"{clash} can't hold together" if self.clash[1:] else f"{clash} can't hold"
            return " ".join([f"Nothing fits: {problem}.", *map(str, self.nearest)])
        result = f"{self.goal} is {show(self.objective)}"
        if self.status == "optimal":
            return f"Optimal: {result}."
        if self.gap is None:
            return f"Feasible: {result}. The search stopped before it tried every container."
        if not self.gap:
            return f"Feasible: {result}, which is the best, but ties were not all settled."
        return f"Feasible: {result}. The search stopped with a gap of {show(self.gap)}."

    def __str__(self) -> str:
        return "\n".join([self.verdict, *(f"{m.who}: {m}" for m in self.moves), *self.notes])

    def __repr__(self) -> str:
        return f"<Answer {self.verdict}>"
