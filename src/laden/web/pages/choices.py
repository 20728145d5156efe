"""Which things an action's dialog offers, and which it starts with."""

from __future__ import annotations

from msgspec import Struct

from laden.base.errors import LadenError, Refused
from laden.party.character import Character
from laden.party.coinage import face_value
from laden.party.item import Located, walk
from laden.party.picking import Pick
from laden.play.actions import Action, attempt, will_do
from laden.play.actions.evaluating import evaluate


class ActionChoices(Struct):
    things: list[Located] = []  # the likeliest first
    first: Pick | None = None
    may_go_without: bool = False  # having no item is one of the choices


def choices(character: Character, action: Action) -> ActionChoices:
    """It starts with what the rules would take unasked or, if they have no view, the likeliest."""
    if not action.item:
        return ActionChoices()
    things, optional = _likeliest_first(character, action), action.item.optional
    try:
        found = attempt(character, action).path
    except Refused:  # a weapon in hand that is broken is never swapped for another in silence
        return ActionChoices(things)
    except LadenError:
        found = things[0] if things else None
    # Where the rulebook names a usual item, having none means something, as bare hands do.
    names_usual = not action.item.usual.node.known
    if found is None and things and not names_usual:
        found = things[0]
    first = Pick(found.item.id) if found else None
    return ActionChoices(things, first, may_go_without=optional and not (first and names_usual))


def _likeliest_first(character: Character, action: Action) -> list[Located]:
    """The rulebook's usual things lead. Bags, money and what is worn come last."""
    assert action.item
    allowed, usual = {item.id for item in will_do(character, action)}, action.item.usual
    answers = evaluate(action.before, character, action.args(True, None, {}, {}))

    def unlikeliness(found: Located) -> tuple[bool, ...]:
        item = found.item
        is_money = bool(face_value(character.rules, item.kind))
        return not answers.about(item)[usual], item.place == "worn", is_money, bool(item.contents)

    return sorted((f for f in walk(character.items) if f.item.id in allowed), key=unlikeliness)
