"""An action as people type it: `take off hoodie`, `move window`, `attack revolver target=12`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from msgspec import Struct

from laden.base import limits
from laden.base.errors import LadenError, quote
from laden.base.names import name_index
from laden.party.item import Item, walk
from laden.rulebook.actions.model import Action
from laden.rulebook.rules import Rulebook

LONGEST = 10 * limits.NAME_LENGTH
NAME_WORDS = 8  # in an action's name

_INPUT = re.compile(r" (\w+) ?= ?(?![^\[]*\])")  # but not an item's [wear=2]
_NUMBERED = re.compile(r"(?:(.+) )?(-?\d+)")


class Order(Struct, frozen=True):
    """What to give `perform`."""

    action: str
    item: str | None = None
    inputs: dict[str, str] = {}


def read_order(book: Rulebook, text: str, gear: Iterable[Item] = ()) -> Order:
    """After the action's name come its item, its first input, and any NAME=VALUE.

    After an item, that input must be a number, and not the end of a name in `gear`.
    """
    if len(text) > LONGEST:
        raise LadenError(f"{quote(text)} is too long to be an action. Shorten it.")
    head, *pairs = _INPUT.split(" ".join(text.split()))
    inputs = dict(zip(pairs[::2], pairs[1::2], strict=True))
    words, names = head.split(" "), book.action_names
    sizes = range(min(len(words), NAME_WORDS), 0, -1)
    size = (
        len(words)
        if names.get(head)
        else next((n for n in sizes if names.get(" ".join(words[:n]))), 1)
    )
    action, rest = book.action(" ".join(words[:size])), " ".join(words[size:])
    if rest and action.inputs and not action.item:
        return Order(action.name, None, _bare_inputs(action, rest) | inputs)
    if rest and not action.item:
        raise LadenError(f"{action.name} takes no item or input, so leave out {quote(rest)}.")
    first, counted = next(iter(action.inputs), None), _NUMBERED.fullmatch(rest)
    if counted and first and first not in inputs and not book.catalogue.get(rest):
        owned = name_index("item", (path.item.name for path in walk(gear)))
        if not owned.get(rest):
            return Order(action.name, counted[1], {first: counted[2], **inputs})
    return Order(action.name, rest or None, inputs)


def _bare_inputs(action: Action, text: str) -> dict[str, str]:
    """The first input. After a choice, or in its place, a number is the second."""
    first, *others = action.inputs
    choices, counted = action.inputs[first].spec.choices, _NUMBERED.fullmatch(text)
    if choices and others and counted and not name_index("choice", choices).get(text):
        return {first: counted[1] or "", others[0]: counted[2]}
    return {first: text}
