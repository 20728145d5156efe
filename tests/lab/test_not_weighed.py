"""Odds, sweeps and comparisons of a load that includes something not weighed."""

import json

import pytest

import laden
from laden.lab.plots import plot
from laden.lab.sweep import sweep

IDOL = {"name": "idol", "unweighed": True}
BO = laden.character("dnd5e", carried=["torch", IDOL])
PARTY = """
rules = "dnd5e"
[characters.Bo]
carried = ["torch", { item = "sack", contents = [{ name = "idol", unweighed = true }] }]
dropped = [{ name = "log", unweighed = true }]
"""
CAVEAT = "1 thing not weighed: idol."


@pytest.fixture
def party(tmp_path):
    (path := tmp_path / "party.toml").write_text(PARTY)
    return path


def test_odds_say_so(cli, party):
    words = "odds", party, "--set", "strength=d4", "--of", "load", "--of", "capacity"
    shown = cli(*words).stdout
    assert "load (lb, at least)" in shown and "Mean: at least 1.5 lb" in shown
    assert "capacity (lb) " in shown and shown.endswith(f"{CAVEAT}\n")
    found = json.loads(cli(*words, "--json").stdout)
    assert (found["unweighed"], found["at_least"]) == (["idol"], True)
    assert found["others"][0]["at_least"] is False


@pytest.mark.parametrize("command", [["sweep"], ["compare", "--with", "metric=true"]])
def test_sweeps_say_so(cli, party, command):
    words = *command, party, "--vary", "torch=0..1", "--of", "load", "--of", "capacity"
    shown = cli(*words).stdout
    assert "load (lb, at least)" in shown and shown.endswith(f"{CAVEAT}\n")
    saved = cli(*words, "--csv")
    assert saved.stdout.startswith("torch,load (at least)") and CAVEAT in saved.stderr
    assert len(saved.stdout.splitlines()) == 3 and "capacity (at least)" not in saved.stdout
    found = json.loads(cli(*words, "--json").stdout)
    assert (found["unweighed"], found["at_least"]) == (["idol"], ["load"])


def test_a_comparison_says_so(cli, party):
    shown = cli("compare", party, "--with", "metric=true").stdout
    assert "sack: load at least 0.5 lb → at least 0.2 kg" in shown and CAVEAT in shown


def test_a_plot_says_so():
    figure = plot(sweep(BO, {"torch": "0..3"}, "load"))
    assert figure.axes[0].get_ylabel() == "load (lb, at least)"
    assert figure.get_supxlabel().endswith("1 thing not weighed")


@pytest.mark.parametrize(
    ("vary", "of", "item", "unweighed", "at_least"),
    [
        ({"torch": "0..2"}, "2 * load", None, ["idol"], True),
        ({"torch": "0..2"}, "speed", None, ["idol"], False),
        ({"pin.load": "0..2"}, "load", None, [], False),
        ({"idol": [0]}, "load", None, [], False),
        ({"weight": "0..2"}, "load", "idol", [], False),
    ],
)
def test_only_where_the_weight_has_a_say(vary, of, item, unweighed, at_least):
    found = sweep(BO, vary, of, item=item)
    assert (found.unweighed, found.results[0].at_least) == (unweighed, at_least)
