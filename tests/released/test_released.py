"""Party files that use every name of a released rulebook. Each must open in all later releases."""

import json
from pathlib import Path

import pytest

import laden
from laden.play.actions import perform
from laden.rulebook.extends import built_in

FILES = sorted(Path(__file__).parent.glob("*.json"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_stored_party_opens_whole(path):
    stored, party = json.loads(path.read_bytes()), laden.load(path)
    assert len(party.stashes["Catalogue"].items) == len(stored["stashes"]["Catalogue"])
    assert len(party["Everything"].traits) == len(stored["characters"]["Everything"]["traits"])
    assert laden.party_sheet(party).notes == []


def test_every_game_has_one():
    assert {laden.load(path).rules.name for path in FILES} == set(built_in())


def test_a_stored_house_rule_keeps_its_names_and_its_sound_actions():
    """It has a `stealth` and an `is_pack` of its own, and a broken action."""
    hero = laden.load(Path(__file__).with_name("house-rules-0.1.toml"))["A"]
    assert hero["stealth"] == "quiet"
    assert [item.stats["is_pack"] for item in laden.sheet(hero).items] == [2, 5]
    assert perform(hero, "ok").text == "A is fine."
    with pytest.raises(laden.LadenError, match='no value "nope"'):
        perform(hero, "zap")
