"""A choice or a named number means itself, though it may look like dice, a range or a number."""

from fractions import Fraction

import numpy as np
import pytest

import laden
from laden.lab.columns import evaluate
from laden.lab.odds import odds
from laden.lab.sweep import sweep

RULES = """
title = "Usage dice"
[character]
food   = { default = "d6", choices = ["d4", "d6", "d8", "2d6"] }
vigor  = { default = 6, step = 1, names = { d4 = 4, d8 = 8 } }
luck   = { default = 0, step = 1 }
motto  = { default = "", type = "text" }
band   = { default = "1-2", choices = ["1-2", "3-4", "1,000"] }
tier   = { default = "1", choices = ["1", "2", "3"] }
stride = "vigor + luck"
[actions.forage]
inputs  = { tool = { default = "d4", choices = ["d4", "d8"] } }
results = { found = "2 if tool == 'd8' else 1" }
"""


@pytest.fixture
def one(cli, tmp_path):
    (tmp_path / "r.toml").write_text(RULES)
    (tmp_path / "p.toml").write_text('rules = "r.toml"\n[characters.A]\n')
    return laden.load("p.toml")["A"]


@pytest.mark.parametrize(
    ("name", "given", "of", "value"),
    [
        ("food", "d8", "food", "d8"),
        ("food", "2D6", "food", "2d6"),
        ("vigor", "d8", "stride", 8),
        ("vigor+", "d4", "stride", 10),
        ("pin.food", "d4", "food", "d4"),
        ("motto", "d20", "motto", "d20"),
    ],
)
def test_odds_take_a_name_before_dice(one, name, given, of, value):
    assert odds(one, of, inputs={name: given})[of].chances == {value: 1}


@pytest.mark.parametrize(
    ("name", "given"), [("vigor", "1d8"), ("luck", "d8"), ("pin.stride", "d8")]
)
def test_other_dice_are_rolled(one, name, given):
    chances = odds(one, "stride", inputs={name: given})["stride"].chances
    assert list(chances.values()) == [Fraction(1, 8)] * 8


def test_an_actions_choice_is_not_rolled(one):
    assert odds(one, "found", do="forage tool=d8")["found"].chances == {2: 1}


def test_a_choice_that_there_isnt_is_not_rolled(one, cli):
    result = cli("odds", "p.toml", "--set", "food=d10", "--of", "food", status=2)
    assert 'no choice "d10"' in result.stderr


@pytest.mark.parametrize(
    ("name", "given", "shown"),
    [
        ("food", "d4..d8", ["d4", "d6", "d8"]),
        ("vigor", "d8, d4", ["d8", "d4"]),
        ("vigor", "", ["d4", "d8"]),
        ("band", "3-4", ["3-4"]),
        ("band", "1,000", ["1,000"]),
        ("tier", range(1, 3), ["1", "2"]),
    ],
)
def test_sweeps_run_over_names(one, name, given, shown):
    assert [row[0] for row in sweep(one, {name: given}, "stride").records(named=True)] == shown


def test_columns_take_names(one):
    found = evaluate(one, {"vigor": ["d8", "5"], "tier": np.array([3, 1])}, ["stride", "tier"])
    assert (found["stride"].tolist(), found["tier"].tolist()) == ([8, 5], ["3", "1"])


def test_a_comparison_sets_a_name(one, cli, tmp_path):
    (tmp_path / "h.toml").write_text('extends = "r.toml"\ncharacter.stride = "2 * vigor"\n')
    words = ["--set", "vigor=d8", "--vary", "food=d4", "--of", "stride", "--csv"]
    assert cli("compare", "p.toml", "--with", "h.toml", *words).stdout.endswith("d4,8,16\n")
