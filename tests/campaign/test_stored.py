"""A campaign stored in format 2. The file never changes, so this holds for every release."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from laden.campaign import Campaign
from laden.merge import since_import


@pytest.fixture
def stored(tmp_path):
    return Campaign.open(shutil.copy(Path(__file__).parent / "format-2.laden", tmp_path))


def loads(party):
    return {name: character["load"] for name, character in party.characters.items()}


def test_it_opens_whole(stored, cli):
    assert loads(stored.party) == {"Bo": Fraction("28.2"), "Aster": 8}
    ops = " ".join(entry.op for entry in stored.log())
    assert ops == "new give move rename note disguise buy undo update join leave"
    assert since_import(stored.party["Bo"]) is not None
    assert "Owes Aster a gold piece" in cli("export", stored.path).stdout
    shown = cli("export", stored.path, "--players").stdout
    assert "Rusty blade" in shown and "dagger" not in shown


def test_every_change_can_be_undone_and_redone(stored):
    latest = stored.party
    while stored.next("undo"):
        stored.undo()
    assert loads(stored.party) == {"Bo": Fraction("31.2"), "Ash": 0}
    while stored.next("redo"):
        stored.redo()
    assert Campaign.open(stored.path).party == latest
