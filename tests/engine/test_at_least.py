"""A load with something in it that is not weighed says so, wherever it is shown."""

import json
import re
from zipfile import ZipFile

import pytest

import laden

IDOL = {"name": "idol", "unweighed": True}
PARTY = """
rules = "dnd5e"
characters.Bo.carried = ["torch"]
[characters.Mira]
worn    = ["chain mail"]
carried = [
  { name = "idol", unweighed = true },
  { item = "sack", contents = [{ name = "key", unweighed = true, count = 2 }] },
]
dropped = [{ name = "log", unweighed = true }]
"""


@pytest.mark.parametrize(
    ("game", "loads"),
    [
        ("dnd5e", ["load"]),
        ("pf2e", ["bulk"]),
        ("gurps", ["load"]),
        ("dark-future", ["load"]),
        ("cataclysm", ["load"]),
    ],
)
def test_only_loads_are_lower_bounds(game, loads):
    view = laden.sheet(laden.character(game, carried=[IDOL | {"count": 1_000_000}]))
    assert (view.at_least, view.unweighed, view.caveat) == (loads, ["idol"], "1 thing not weighed")
    assert view.bar.advice.endswith("1 thing not weighed") and "at most" in view.bar.advice


def test_the_rules_decide_which_values_include_it():
    assert "attack_cost" in laden.sheet(laden.character("cataclysm", held=[IDOL])).at_least
    for gear in {"dropped": [IDOL]}, {"held": [{"item": "bag of holding", "contents": [IDOL]}]}:
        view = laden.sheet(laden.character("dnd5e", **gear))
        assert (view.at_least, view.unweighed, view.caveat) == ([], ["idol"], "")


def test_a_difference_says_so_until_it_is_weighed():
    before = laden.character("dnd5e", "Bo", carried=["torch"])
    after = before.add(IDOL)
    assert str(laden.difference(before, after)) == "Bo: load 1 → at least 1 lb; 1 thing not weighed"
    weighed = after.change("idol", weight=3)
    assert str(laden.difference(after, weighed)) == "Bo: load at least 1 → 4 lb"


def test_every_output_says_so(cli, tmp_path):
    path = tmp_path / "party.toml"
    path.write_text(PARTY)
    cli("export", path, "-o", tmp_path / "party.md")
    for shown in (
        cli("sheet", path).stdout,
        cli("why", path, "load", "--who", "Mira").stdout,
        cli("why", path, "status", "--who", "Mira").stdout,
        (tmp_path / "party.md").read_text(),
    ):
        assert "at least 55.5 lb" in shown and "2 things not weighed" in shown
    row = next(line for line in cli("sheet", path).stdout.splitlines()[::-1] if "150 lb" in line)
    assert row.split()[:5] == ["Mira", "at", "least", "55.5", "lb"] and row.endswith(" 2")
    bo, mira = json.loads(cli("sheet", path, "--json").stdout)["characters"]
    assert (bo["unweighed"], mira["unweighed"]) == ([], ["idol", "key", "log"])
    assert mira["stats"]["load"] == 55.5


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_spreadsheet_says_so_and_reads_back(cli, tmp_path, ending):
    (path := tmp_path / "party.toml").write_text(PARTY)
    cli("export", path, "-o", saved := tmp_path / f"party.{ending}")
    text = saved.read_bytes()
    if ending == "xlsx":
        text = ZipFile(saved).read("xl/sharedStrings.xml")
        assert b">at least 55.5<" in text and b"2 things not weighed" in text
    assert re.search(rb"[,>]at least 0\.5[,<]", text) and re.search(rb"[,>]not weighed[,<]", text)
    view = laden.sheet(laden.load(saved, rules="dnd5e")["Mira"])
    assert (view.stats["load"], view.caveat) == (55.5, "2 things not weighed")
