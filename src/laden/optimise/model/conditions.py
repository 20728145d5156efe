"""The conditions on a character's values, as truths in the rulebook's graph."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from laden.base.errors import LadenError, located, quote
from laden.base.names import name_index
from laden.base.numbers import NO_LIMIT, Number, StatValue, exact, readable
from laden.explain.bar import band_names, shown_bars
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.graph import Node
from laden.formula.unroll import Row, Unrolled
from laden.optimise.questions import Condition, Question
from laden.party import evaluation
from laden.party.character import Character
from laden.rulebook.bars import heaviest_row, within_limit
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.values import Stat

_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)"
_SIGN = r"[$£¤¥\u20a0-\u20cf]"  # of any currency
_WORD = r"(?!(?:and|or|not|in|if|else|for)\b|e[-+]?\d)[^\W\d]+\b"
_TOKEN = re.compile(
    r"""'[^']*'|"[^"]*"|(?P<name>[^\W\d]\w*)"""
    rf"|(?P<quantity>{_SIGN} ?{_NUMBER}|{_NUMBER} ?(?:{_WORD}|{_SIGN}))"
)


class Truth(Struct):
    """A condition's node for each character, and maybe for the rest of the affected too.

    `formula` is its text, if one serves them all.
    """

    condition: Condition
    nodes: list[Node]
    formula: str = ""


def truths(question: Question) -> Iterator[Truth]:
    rules, characters = question.party.rules, question.characters
    book, affected = rules.book, question.affected

    def written(condition: Condition, formula: str) -> Truth:
        return Truth(condition, [terms.truth(book.formula(formula))] * len(characters), formula)

    for text in question.keep:
        with about("keep", text):
            yield written(Condition("keep", text), without_units(rules, text))
    for name, given in question.at_least.items():
        with about("at least", name):
            stat, figure, shown = _figure(rules, name, given)
            yield written(Condition("at_least", stat.label, shown), f"{stat.name} >= {figure}")
    for name, given in question.at_most.items():
        with about("at most", name):
            stat, figure, shown = _figure(rules, name, given)
            yield written(Condition("at_most", stat.label, shown), f"{stat.name} <= {figure}")
    if question.band is not None:
        yield _within_band(characters, question.band)
    if question.no_slower:
        pace = _slowest(book).term.node
        yield Truth(Condition("no_slower"), [g.le(now(c, pace), pace) for c in affected])
    if question.lose_penalty:
        level = heaviest_row(book.bars) if book.bars else g.neg(_slowest(book).term.node)
        if (present := now(characters[0], level)).low or not book.bars:
            yield Truth(Condition("lose_penalty"), [g.lt(level, present)])
    # What is asked is about the characters, so it says nothing of how much their mounts may bear.
    is_open = question.default_aim and not question.has_limits
    limited = affected if is_open else affected[len(characters) :]
    if (book.limit or book.bars) and limited:
        if question.is_shopping_list and not question.stash:
            return
        clear = within_limit(book.limit, book.bars)
        for character in (c for c in limited if now(c, clear).low):
            nodes = [clear if c is character else g.ONE for c in affected]
            kind: Literal["limit", "last_band"] = "limit" if book.limit else "last_band"
            yield Truth(Condition(kind, character.name, book.sheet.limit or ""), nodes)


def _within_band(characters: Sequence[Character], band: str) -> Truth:
    """Every bar that has a band of this name stays within it."""
    book = characters[0].rules.book
    # Rows may share a name, and the last of them is the most that it allows.
    rows = {
        bar: {name: n for n, name in enumerate(band_names(character, bar))}
        for character in reversed(characters)
        for bar in shown_bars(character)
    }
    if not rows:
        raise LadenError(f"{book.name} has no load bar. Say what to keep instead.", code="missing")
    name = name_index("band", (n for names in rows.values() for n in names), book.name)[band]
    within = (g.le(bar.row(), g.const(last[name])) for bar, last in rows.items() if name in last)
    return Truth(Condition("band", name), [g.every(*within)] * len(characters))


def now(character: Character, node: Node) -> Node:
    return WorkedOut(character)(node)


class WorkedOut(Unrolled):
    """Works out formulas from the values on a character's sheet. Few of those need the gear."""

    def __init__(self, character: Character) -> None:
        super().__init__(evaluation.sources(character), ())
        self.items = character.items
        for name, value in character.values.items():
            term = character.rules.book.character[name].term
            self.done[term.node] = g.const(term.type.encode(value))

    def members(self, total: Node, row: Row | None) -> Sequence[Row]:
        self.rows = self.rows or evaluation.rows(self.items)
        return super().members(total, row)


def without_units(rules: Rules, formula: str) -> str:
    """`move >= 7 cm` as `move >= 7`. A figure is in the unit of the nearest value that takes it."""
    tokens = list(_TOKEN.finditer(formula))
    named: dict[int, Stat] = {}
    for token in tokens:
        stats = rules.book.item if formula[: token.start()].endswith(".") else rules.book.character
        if token["name"] in stats:
            named[token.start()] = stats[token["name"]]

    def plain(token: re.Match[str]) -> str:
        if not token["quantity"]:
            return token[0]
        stats = [named[at] for at in sorted(named, key=lambda at: abs(at - token.start()))]
        for stat in stats:
            with suppress(LadenError):
                return f"({_quantity(rules, stat, token[0])})"
        units = (f"{stat.name} is in {rules.unit(stat)}" for stat in stats if rules.unit(stat))
        hint = next(units, "write a plain number")
        message = f"no value here is measured as {quote(token[0])} is: {hint}."
        raise LadenError(message, code="unknown", thing=token[0])

    return _TOKEN.sub(plain, formula)


def _quantity(rules: Rules, stat: Stat, text: str) -> Number:
    """A figure with a unit, in the unit that a value comes out in, which a ruling may change."""
    domain = stat.input_domain
    return exact(Fraction(domain.number(text)) / domain.number(f"1 {rules.unit(stat)}"))


def _figure(rules: Rules, name: str, given: StatValue | float) -> tuple[Stat, str, str]:
    """A value, and a figure for it both as a formula and as people read it."""
    stat = rules.book.stats[name]
    if stat.term.type.sort != "number":
        option = stat.pinnable.read(given)
        return stat, repr(option), readable(option)
    if stat.term.type.endless and stat.pinnable.is_no_limit(given):
        number: Number = NO_LIMIT
    elif isinstance(given, str) and re.search(rf"[^\W\d]|{_SIGN}", given):
        number = _quantity(rules, stat, given)
    else:
        number = exact(given)
    return stat, f"({number})", readable(number, rules.unit(stat))


def _slowest(book: Rulebook) -> Stat:
    if book.slowest is None:
        message = f"{book.name} doesn't say what slows a character. Say what to keep instead."
        raise LadenError(message, code="missing")
    return book.slowest


def about(what: str, text: str) -> AbstractContextManager[None]:
    return located(f"{what} {quote(text)}")
