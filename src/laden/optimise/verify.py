"""A second opinion on every answer, from the ordinary engine."""

from __future__ import annotations

from laden.base.errors import join_words, quote
from laden.explain.problems import broken_rules
from laden.formula.unroll import Unrolled
from laden.optimise.model.conditions import WorkedOut
from laden.optimise.model.demands import Demands
from laden.optimise.questions import Condition
from laden.party.character import Character
from laden.party.party import Party


class Verifier:
    """If `lenient`, a check that a character failed before may still fail."""

    def __init__(self, demands: Demands, lenient: bool) -> None:
        self.question, self.goals = demands.question, demands.goal_terms
        self.truths, self.affected = demands.truths, demands.question.affected
        self.checks, self.lenient = demands.checks, lenient

    def broken(self, character: Character) -> list[str]:
        """The conditions that a character fails."""
        return self._judge(character)[1]

    def confirm(self, party: Party, scores: list[int]) -> None:
        judged = [self._judge(party[character.name]) for character in self.affected]
        faults = [name for _, broken in judged for name in broken]
        for goal, term, score in zip(self.question.goals, self.goals, scores, strict=True):
            each = [goal.sign * judged[n][0](term.node).low for n in self.question.judged_by(goal)]
            if (sum if goal.summed else min)(each) != score:
                faults.append(quote(goal.formula))
        if faults:
            raise RuntimeError(
                f"the optimiser and the sheet disagree on {join_words(faults, 'and')}."
            )

    def _judge(self, character: Character) -> tuple[Unrolled, list[str]]:
        """A way to work out formulas from the character's values, and the conditions that fail."""
        worked = WorkedOut(character)
        who = [each.name for each in self.affected].index(character.name)
        truths = (truth for truth in self.truths if who < len(truth.nodes))
        broken = [str(t.condition) for t in truths if not worked(t.nodes[who]).low]
        if failing := self._failing(character):
            lenient = self.lenient or who >= len(self.question.characters)
            excused = self._failing(self.question.party[character.name]) if lenient else set()
            broken += [str(Condition("check", name)) for name in failing - excused]
        return worked, broken

    def _failing(self, character: Character) -> set[str]:
        return {each.check for each in broken_rules(character)} & {c.name for c in self.checks}
