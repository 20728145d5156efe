"""What each thing's row says of its state, and which actions it offers in one tap."""

from __future__ import annotations

from collections import defaultdict

from msgspec import field

from laden.explain.states import RowState, row_states
from laden.party.character import Character
from laden.party.holder import Holder
from laden.party.item import walk
from laden.play.actions.evaluating import evaluate
from laden.rulebook.actions.model import Action

MOST_OFFERS = 2  # on one row, which must still fit a phone


class RowUses(RowState):
    offers: list[Action] = field(default_factory=list)


def row_uses(holder: Holder) -> dict[int, RowUses]:
    """By item id, for the things that have any. Nothing is done with what is dropped or stashed."""
    states = row_states(holder).items()
    found = defaultdict(
        RowUses, {item: RowUses(state.phrasings, state.fields) for item, state in states}
    )
    things = [each for each in walk(holder.items) if each.place != "dropped"]
    for action in holder.rules.book.actions.values() if isinstance(holder, Character) else ():
        subject = action.item
        if not subject or not action.is_offered:
            continue
        answers = evaluate(action.before, holder, action.args(True, None, {}, {}))
        for each in things:
            item = each.item
            if not answers.of(item, subject.which) or (action.secret and item.kind.truth):
                continue
            values = answers.about(item)
            refused = any(values[refusal.when] for refusal in action.refusals)
            if values[subject.offer] and not refused:
                found[item.id].offers = [*found[item.id].offers, action][:MOST_OFFERS]
    return dict(found)
