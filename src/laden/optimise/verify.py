"""A second opinion on every answer, from the ordinary engine."""

from __future__ import annotations

from functools import lru_cache

from msgspec.structs import replace

from laden.base.errors import join_words, quote
from laden.formula import graph as g
from laden.formula.unroll import Unrolled
from laden.optimise.model.demands import Demands
from laden.party import evaluation
from laden.party.character import Character
from laden.party.party import Party
from laden.rulebook.compiled import Compiled
from laden.rulebook.rules import Rulebook


class Verifier:
    """If `lenient`, a check that a character failed before may still fail."""

    def __init__(self, demands: Demands, lenient: bool) -> None:
        self.question, self.goals, self.keep = demands.question, demands.goal_terms, demands.keep
        self.checks, self.lenient = demands.checks, lenient

    def broken(self, character: Character) -> list[str]:
        """The conditions that a character fails."""
        return self._judge(character)[1]

    def confirm(self, party: Party, scores: list[int]) -> None:
        judged = [self._judge(party[character.name]) for character in self.question.characters]
        faults = [name for _, broken in judged for name in broken]
        for goal, term, score in zip(self.question.goals, self.goals, scores, strict=True):
            sign = 1 if goal.way == "maximise" else -1
            each = [sign * worked(term.node).low for worked, _ in judged]
            faults += [quote(goal.formula)] * ((sum if goal.summed else min)(each) != score)
        if faults:
            raise RuntimeError(
                f"the optimiser and the sheet disagree on {join_words(faults, 'and')}."
            )

    def _judge(self, character: Character) -> tuple[Unrolled, list[str]]:
        """A way to work out formulas from the character's values, and the conditions that fail."""
        worked = evaluation.unrolled(character)
        for name, value in character.values.items():
            term = character.rules.book.character[name].term
            worked.done[term.node] = g.const(term.type.encode(value))
        broken = [name for name, term in self.keep.items() if not worked(term.node).low]
        if failing := self._failing(character):
            excused = self._failing(self.question.party[character.name]) if self.lenient else set()
            broken += [f"the check {quote(name)}" for name in failing - excused]
        return worked, broken

    def _failing(self, character: Character) -> set[str]:
        carried = tuple(item for item in character.items if item.place != "dropped")
        whole, rows = evaluation.run(
            replace(character, items=carried), _checks(character.rules.book)
        )
        results = [whole, *(each for _, each in rows)]
        return {c.name for c in self.checks if not all(each.get(c, True) for each in results)}


@lru_cache(maxsize=32)
def _checks(book: Rulebook) -> Compiled:
    whole = {check: check.holds for check in book.checks if not check.spec.each_item}
    return Compiled(whole, {check: check.holds for check in book.checks if check not in whole})
