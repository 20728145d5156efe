"""Whatever a file holds, reading it gives a result or a LadenError."""

import copy
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import laden
from laden.base.documents import parse, to_json
from laden.explain.examples import faults
from laden.explain.page import page
from laden.party.reader import read_party
from laden.rulebook.extends import built_in, flatten

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.toml"))
WORDS = """load weight worn gear contents container character i c sum( max( floor( count( grouped(
rank( added( ) ) , . for in if else not and == < + - * / // 0 1 0.5 'x' [ ] traits base burden(
move i.load true""".split()  # noqa: SIM905
FORMULAS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
ODD = [
    "",
    " ",
    "=",
    "x",
    "nan",
    "1/0",
    "3 kg",
    "[",
    "worth",
    "\x1b[2J",
    "\ud800",
    "inf",
    "text",
    "item",
]
ATOMS = st.sampled_from([*ODD, None, True, False, 0, -1, 7, 10**30, Decimal("nan"), Decimal("0.5")])
KEYS = st.sampled_from(
    ["default", "formula", "step", "min", "type", "name", "item", "count", "on", "x"]
)
JUNK = st.recursive(
    ATOMS | FORMULAS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=3,
)


@st.composite
def damaged(draw, original):
    """A copy with one value, at any depth, replaced by junk or given a junk neighbour."""
    data = here = copy.deepcopy(original)
    while True:
        key = draw(st.sampled_from(list(here) if isinstance(here, dict) else range(len(here))))
        if here[key] and isinstance(here[key], dict | list) and draw(st.integers(0, 7)):
            here = here[key]
            continue
        if isinstance(here, dict) and draw(st.booleans()):
            key = draw(KEYS)
        here[key] = draw(JUNK)
        return data


def use(character):
    to_json(laden.sheet(character))
    for name in character.rules.book.character:
        laden.why(character, name)


@pytest.mark.parametrize("game", built_in())
@given(data=st.data())
def test_damaged_rulebooks(game, data):
    with suppress(laden.LadenError):
        rules = laden.load_rules(data.draw(damaged(flatten(game))))
        page(rules)
        faults(rules.book)
        use(laden.character(rules, **rules.book.starter))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@given(data=st.data())
def test_damaged_party_files(path, data):
    with suppress(laden.LadenError):
        party = read_party(data.draw(damaged(parse(path.read_bytes(), "TOML"))))
        for character in party.characters.values():
            use(character)


@given(FORMULAS | st.text(), st.text("0123456789 x×.,-[]=grenad"))
def test_formulas_and_phrases(formula, phrase):
    raven = laden.character("dark-future", carried=["3 grenades"])
    for attempt, text in ((raven.ask, formula), (raven.add, phrase), (raven.drop, phrase)):
        with suppress(laden.LadenError):
            attempt(text)
