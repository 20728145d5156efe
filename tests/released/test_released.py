"""Party files that use every name of a released rulebook. Each must open in all later releases."""

import json
from pathlib import Path

import pytest

import laden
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
