"""A campaign in format 1: reading leaves it alone, and its first change upgrades it."""

import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from laden.campaign import Campaign
from laden.play.operations import Add, Rename
from tests.campaign.test_safety import posix, start


@pytest.fixture
def old(tmp_path):
    return Campaign.open(shutil.copy(Path(__file__).parent / "format-1.laden", tmp_path))


def version(game):
    with closing(sqlite3.connect(game.path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_reading_leaves_it_as_it_is(old, cli):
    content = old.path.read_bytes()
    cli("sheet", old.path)
    cli("log", old.path, "--all")
    cli("export", old.path)
    cli("give", old.path, "Vesna", "Grom", "minigun", status=1)
    old.preview(Add("Grom", "dagger"))
    assert old.path.read_bytes() == content


def test_ids_and_history_outlast_the_upgrade(old):
    other, log, ids = Campaign.open(old.path), old.log(), list(old.party.by_id)
    identity = old.identity
    old.apply(Rename("Vesna", "Vera"))
    assert version(old) == 2
    for game in (other, Campaign.open(old.path)):
        assert (game.log()[:-1], list(game.party.by_id), game.identity) == (log, ids, identity)


def test_every_old_change_can_be_undone_and_redone(old):
    old.apply(Add("Grom", "dagger"))
    states = [old.party]
    while old.next("undo"):
        old.undo()
        states.append(old.party)
    assert len(states) == 8
    for state in states[-2::-1]:
        Campaign.open(old.path).redo()
        assert old.party == state


@posix
def test_an_upgrade_that_is_killed_loses_nothing(old):
    script = """
import os, resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(sys.argv[1]) + 4096,) * 2)
game.apply(Add("Grom", "dagger"))
"""
    before, content = old.snapshot(), old.path.read_bytes()
    (child,) = start(old, script)
    child.communicate()
    assert child.returncode == -signal.SIGXFSZ
    assert old.path.read_bytes() != content, "it must die with the file half written"
    assert Campaign.open(old.path).snapshot() == before
    assert old.path.read_bytes() == content
    assert old.undo().summary.startswith("Undone")
