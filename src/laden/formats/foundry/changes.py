"""Foundry's changes to a number, as Laden's effects."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

from msgspec import Struct

from laden.base.errors import LadenError, Mistakes, join_words, quote
from laden.base.numbers import Number, exact
from laden.formats.foundry.actor import ActorItem, FoundryActor
from laden.party.character import Character
from laden.party.reader import character
from laden.party.writer import to_toml_value
from laden.rulebook.effects import read_effects
from laden.rulebook.rules import load_rules

LookUp = Callable[[str], Number | None]
"""What an @reference in a formula stands for, if that is known."""

MODES = {
    "multiply": "times",
    "add": "add",
    "downgrade": "at_most",
    "upgrade": "at_least",
    "override": "set",
}
PRIORITIES = {mode: 10 * n for n, mode in enumerate(MODES, 1)}
"""Of a change that gives none. The lowest acts first."""

_LADEN_ORDER = ["add", "times", "set", "at_least", "at_most"]
_TESTS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<=", "eq": "=="}
_WORDS = {"floor", "ceil", "round", "abs", "min", "max", "ternary", "btwn", *_TESTS}


class EffectChange(Struct):
    name: str
    how: str = ""
    amount: Number = 0
    priority: Number = 0
    thing: ActorItem | None = None  # the gear that it comes from
    acting: bool = True  # if not, it waits for its gear to be equipped
    secret: bool = False  # it is an unidentified thing's, and `name` is that thing's cover


def work_out(formula: str, look_up: LookUp) -> Number | None:
    """A formula's value, or None if it has dice or an @reference that is not known."""

    def number(reference: re.Match[str]) -> str:
        found = look_up(reference[1])
        return "unknown" if found is None else f"({found})"

    text = re.sub(r"@([\w.]+(?:-[A-Za-z][\w.]*)*)", number, formula)
    if text.startswith("match(when("):  # match(when(test, a), when(test, b)): the first that holds
        cases = [case.rstrip(", ")[:-1] for case in text[:-1].split("when(")[1:]]
        text = "".join(f"ternary({case}, " for case in cases) + "0" + ")" * len(cases)
    try:
        if plain := re.fullmatch(r"([-+]?[\d.]+)|\((\d+)\)", text):  # most need no calculator
            return exact(plain[1] or plain[2])
        if set(re.findall(r"[^\W\d]\w*", text)) <= _WORDS:
            return exact(_calculator().ask(text))
    except LadenError:
        pass
    return None


@cache
def _calculator() -> Character:
    """Laden's own formulas can work out Foundry's, given a few more functions."""
    functions = {name: {"of": ["a", "b"], "formula": f"a {op} b"} for name, op in _TESTS.items()}
    functions["ternary"] = {"of": ["test", "a", "b"], "formula": "a if test else b"}
    functions["btwn"] = {"of": ["n", "a", "b"], "formula": "a <= n <= b"}
    return character(load_rules({"functions": functions}))


def _after(before: Number, change: EffectChange) -> Number:
    amount = change.amount
    results = {
        "add": before + amount,
        "times": before * amount,
        "set": amount,
        "at_least": max(before, amount),
        "at_most": min(before, amount),
    }
    return exact(round(Fraction(results[change.how]), 12))


def result(start: Number, changes: Sequence[EffectChange]) -> Number:
    for change in _in_order(changes):
        start = _after(start, change)
    return start


def _in_order(changes: Sequence[EffectChange]) -> list[EffectChange]:
    return sorted((c for c in changes if c.acting), key=lambda change: change.priority)


def affect(actor: FoundryActor, on: str, start: Number, changes: Sequence[EffectChange]) -> None:
    """Make changes to a value that begins at `start`, with the result that Foundry gets.

    Foundry goes by priority and Laden by kind. Where the two could differ, each change becomes
    the amount that it adds in Foundry.
    """
    acting = _in_order(changes)
    kinds = [change.how for change in acting]
    if kinds == sorted(kinds, key=_LADEN_ORDER.index) and kinds.count("set") < 2:
        for change in acting:
            attach(actor, change, on, change.how, change.amount)
    else:
        names = join_words(dict.fromkeys(quote(change.name) for change in acting), "and")
        actor.note(f"{names} act in Foundry's order, so each is kept as the amount that it adds.")
        add_steps(actor, on, start, acting)
    for change in changes:
        if not change.acting:
            attach(actor, change, on, change.how, change.amount)


def add_steps(actor: FoundryActor, on: str, start: Number, changes: Sequence[EffectChange]) -> None:
    """Make changes to a number that is added to a value."""
    for change in _in_order(changes):
        after = _after(start, change)
        attach(actor, change, on, "add", after - start)
        start = after
    for change in changes:
        if not change.acting and change.how == "add":
            attach(actor, change, on, "add", change.amount)


def factor_steps(actor: FoundryActor, on: str, changes: Sequence[EffectChange]) -> None:
    """Make changes to a number, at first 1, that multiplies a value."""
    start: Number = 1
    for change in _in_order(changes):
        after = _after(start, change)
        if start:
            attach(actor, change, on, "times", Fraction(after) / start)
        elif after:
            actor.note(f"{quote(change.name)} changes a multiplier of 0, and is left out.")
        start = after
    for change in changes:
        if not change.acting:
            attach(actor, change, on, "times", _after(1, change))


def attach(actor: FoundryActor, change: EffectChange, on: str, how: str, amount: Number) -> None:
    """An effect stays with its gear, so that it ends when that is dropped or given away."""
    effect, thing = {"on": on, how: to_toml_value(amount)}, change.thing
    named = effect | {"name": change.name}
    if not read_effects([effect], actor.book.stats, Mistakes(), "effects"):
        actor.note(f"{quote(change.name)} has an effect that the rules can't take. It is left out.")
        return
    if thing is None or not thing.count:
        if change.acting:
            actor.add("effects", named)
    elif change.acting or not thing.in_use:
        # With no name of its own, it is shown under its item's, also once that is identified.
        thing.effects.append(effect if change.secret else named)
        thing.active |= change.acting and not thing.in_use
