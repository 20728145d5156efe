"""Changing a character by NAME=VALUE, as the command line and the web page take it."""

from __future__ import annotations

from collections.abc import Mapping

from laden.base.errors import LadenError, located, quote, suggest
from laden.base.numbers import StatValue, show
from laden.formula.terms import BOOLEAN
from laden.party.character import Character
from laden.rulebook.inputs import Domain


def apply_settings(
    character: Character, settings: Mapping[str, object], notes: list[str] | None = None
) -> Character:
    """Set an input (`running`), a trait (`quick`, true or false) or a pin (`pin.move`).

    An empty value lifts a pin, or puts an input back to its default. A number may be a step from
    the present one: see `absolute`. `notes` is told of any rounding.
    """
    book = character.rules.book
    for typed, written in settings.items():
        name, given = unsigned(typed), written
        if is_step(typed, written) and (stat := book.stats.get(name.removeprefix("pin."))):
            accepts = stat.input_domain if stat.is_input else stat.pinnable
            given = absolute(typed, written, accepts, character[stat.name])
        value = None if given == "" else given
        stat, domain = book.stats.get(name), None
        if name.startswith("pin."):
            character = character.pin(**{name.removeprefix("pin."): value})
            domain = book.stats[name.removeprefix("pin.")].pinnable
        elif stat and stat.is_input:
            character, domain = character.set(**{name: value}), stat.input_domain
        elif book.traits.get(name):
            with located(name):
                has = Domain(BOOLEAN).read(given)
            character = character.gain(name) if has else character.lose(name)
        elif stat:
            raise LadenError(
                f"{stat.name} is worked out by the rules. To override it, set pin.{stat.name}."
            )
        else:
            inputs = [name for name, each in book.character.items() if each.is_input]
            hint = suggest(name, [*inputs, *book.traits], book.stats.hidden)
            raise LadenError(f"no input or trait {quote(name)}. {hint}")
        if domain and value is not None and notes is not None:
            domain.read(value, notes)
    return character


def unsigned(name: str) -> str:
    """A name without the sign that NAME+=N and NAME-=N leave on it."""
    return name.rstrip("+- ")


def is_step(name: str, given: object) -> bool:
    return name.endswith(("+", "-")) or (isinstance(given, str) and given.startswith("+"))


def absolute(name: str, given: object, accepts: Domain, now: StatValue | None) -> object:
    """What `pain+=5`, `pain-=5` or `pain=+5` comes to, from the value `now`."""
    signed = name != unsigned(name)
    with located(unsigned(name)):
        if accepts.type.sort != "number" and not signed:
            return given
        if now is None or isinstance(now, bool | str | tuple):
            raise LadenError("there is no number to add to. Give the new value.")
        step = accepts.number(given.removeprefix("+") if isinstance(given, str) else given)
        # People write a modifier such as +4 with its sign, and mean just that.
        if not signed and now and (accepts.low is None or accepts.low < 0):
            raise LadenError(
                f"{quote(given)} could be the new value or a step up, as this can be below 0."
                f" Write {show(step)} or {show(now + step)}."
            )
        return now - step if name.endswith("-") else now + step
