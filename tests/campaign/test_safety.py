"""Races, kills, a full disk, and files that must be refused untouched."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from laden import LadenError, Refused
from laden.campaign import Campaign, database
from laden.play.operations import Add, Give

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs limits on file size")

PRELUDE = """
import sys
from laden import LadenError, Refused
from laden.campaign import Campaign
from laden.play.operations import *
game = Campaign.open(sys.argv[1])
print("ready", flush=True)
input()
"""


def start(game, *scripts):
    """Run each script in a process of its own, all from the same moment."""
    children = [
        subprocess.Popen(
            [sys.executable, "-B", "-c", PRELUDE + script, game.path],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
        )
        for script in scripts
    ]  # fmt: skip
    assert all(child.stdout.readline() == "ready\n" for child in children)
    for child in children:
        child.stdin.write("\n")
        child.stdin.flush()
    return children


def torches(party, who):
    return party[who].ask("count(i for i in everything if i.name == 'torch')")


def test_of_processes_that_take_the_last_item_exactly_one_gets_it(game):
    script = """
try:
    print(game.apply(Give("Hoard", "knife", "%s")).revision)
except Refused as error:
    print(error)
"""
    children = start(game, *(script % who for who in ("Ann", "Bo", "Cy")))
    answers = sorted(child.communicate()[0].strip() for child in children)
    (winner,) = game.log(1)[0].reach.gives_to
    told = f'Hoard has no "knife". The last change there, by GM: {winner} takes knife from Hoard.'
    assert answers == ["1", told, told]


def test_racing_processes_and_threads_lose_nothing_and_repeat_no_request(game):
    script = """
for n in range(25):
    game.apply(Give("Bo", "torch", "Cy"))
    game.apply(Add("Ann", "torch"), request_id=str(n))
"""
    game.apply(Add("Bo", "100 torches"))
    children = start(game, script, script, script)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: game.apply(Give("Bo", "torch", "Cy")), range(24)))
    for child in children:
        child.communicate()
        assert child.returncode == 0
    assert [torches(game.party, who) for who in ("Ann", "Bo", "Cy")] == [3 + 25, 1, 99]
    assert game.revision == 1 + 99 + 25


def test_a_killed_process_loses_nothing_that_it_reported(game):
    script = """
while True:
    print(game.apply(Give("Bo", "torch", "Cy")).revision, flush=True)
"""
    game.apply(Add("Bo", "100000 torches"))
    for n in range(6):
        (child,) = start(game, script)
        first = child.stdout.readline()
        time.sleep(n * 0.0017)
        child.kill()
        reported = int((first + child.stdout.read()).split()[-1])
        child.communicate()
        revision, party = Campaign.open(game.path).snapshot()
        assert revision in (reported, reported + 1)
        assert (torches(party, "Cy"), torches(party, "Bo")) == (revision - 1, 100_001 - revision)


FILL = """
import os, resource, signal
signal.signal(signal.SIGXFSZ, signal.%s)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(sys.argv[1]) + 20000,) * 2)
loot = [Add("Bo", {"name": f"gem {n}" + "!" * 150}) for n in range(300)]
try:
    game.apply(Batch((Give("Hoard", "knife", "Bo"), *loot)))
except LadenError as error:
    print(error, len(game.party["Bo"].items))
"""


@posix
def test_a_process_that_dies_halfway_through_writing_changes_nothing(game):
    before, content = game.snapshot(), game.path.read_bytes()
    (child,) = start(game, FILL % "SIG_DFL")
    child.communicate()
    assert child.returncode == -signal.SIGXFSZ
    assert game.path.read_bytes() != content, "it must die with the file half written"
    assert Campaign.open(game.path).snapshot() == before
    assert game.path.read_bytes() == content


@posix
def test_a_full_disk_changes_nothing(game):
    content = game.path.read_bytes()
    (child,) = start(game, FILL % "SIG_IGN")
    assert child.communicate()[0].endswith("Free some space, and try again. 1\n")
    assert game.path.read_bytes() == content
    assert game.apply(Give("Hoard", "knife", "Bo")).revision == 1


def test_a_lock_that_is_never_lifted_is_reported(game, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(game.path)) as db:
        db.execute("BEGIN IMMEDIATE")
        with pytest.raises(Refused, match="locked"):
            game.apply(Add("Bo", "torch"))


def sql(statement):
    def harm(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.execute(statement)

    return harm


def edit(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


HARM = {
    "newer": (sql("PRAGMA user_version = 3"), "newer Laden"),
    "another program's": (sql("PRAGMA application_id = 7"), "not a campaign"),
    "empty": (edit(lambda data: b""), "not a campaign"),
    "no header": (edit(lambda data: bytes(100) + data[100:]), "damaged"),
    "cut in half": (edit(lambda data: data[: len(data) // 2]), "damaged"),
    "cut by a byte": (edit(lambda data: data[:-1]), "damaged"),
    "last page wiped": (edit(lambda data: data[:-4096] + bytes(4096)), "damaged"),
    "one digit": (edit(lambda data: data.replace(b'"count":10', b'"count":90')), "damaged"),
    "no snapshot": (sql("DELETE FROM snapshot"), "damaged"),
    "a change missing": (sql("DELETE FROM events WHERE revision = 1"), "damaged"),
    "a trigger": (sql("CREATE TRIGGER t AFTER INSERT ON journal BEGIN SELECT 1; END"), "damaged"),
    "no journal": (sql("DROP TABLE journal"), "damaged"),
}


@pytest.mark.parametrize("name", HARM)
def test_a_newer_or_damaged_file_is_refused_untouched(game, cli, name):
    harm, message = HARM[name]
    game.apply(Add("Bo", "knife"))
    harm(game.path)
    content = game.path.read_bytes()
    for words in (["sheet"], ["undo"], ["log"], ["add", "Bo", "torch"]):
        assert message in cli(words[0], game.path, *words[1:], status=2).stderr
    assert game.path.read_bytes() == content
    assert [path.name for path in game.path.parent.glob("game*")] == ["game.laden"]


def test_any_damaged_byte_gives_the_right_party_or_an_error(game):
    first = game.party
    game.apply(Give("Hoard", "knife", "Bo"))
    second, content, rng = game.party, game.path.read_bytes(), random.Random(1)
    used = [n for n, byte in enumerate(content) if byte]
    refused = 0
    for at in rng.sample(used, 150):
        game.path.write_bytes(content[:at] + bytes([rng.randrange(256)]) + content[at + 1 :])
        try:
            damaged = Campaign.open(game.path)
            assert damaged.party == second
            assert [*map(str, damaged.log())]
            damaged.undo()
            assert damaged.party == first
        except LadenError:
            refused += 1
    assert refused > 50


def test_reading_leaves_the_file_alone_and_a_copy_opens_anywhere(game, cli, tmp_path):
    game.apply(Add("Bo", "torch"))
    before = game.path.read_bytes(), game.path.stat().st_mtime_ns
    cli("sheet", game.path)
    cli("log", game.path)
    game.preview(Add("Bo", "torch"))
    assert (game.path.read_bytes(), game.path.stat().st_mtime_ns) == before
    copy = shutil.copy(game.path, tmp_path / "copy #1 100%.laden")
    assert Campaign.open(copy).party == game.party


def test_an_open_campaign_follows_a_restored_backup(game, tmp_path):
    backup = Campaign.open(shutil.copy(game.path, tmp_path / "backup.laden"))
    backup.apply(Add("Cy", "rock"))
    game.apply(Add("Bo", "torch"))
    backup.path.replace(game.path)
    assert (torches(game.party, "Bo"), game.party["Cy"]["load"]) == (0, 2)


def test_creating_never_overwrites(game):
    content = game.path.read_bytes()
    with pytest.raises(LadenError, match="already exists"):
        Campaign.create(game.path, game.party)
    assert game.path.read_bytes() == content


@posix
def test_a_campaign_that_dies_while_it_is_made_leaves_no_file(game):
    script = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
Campaign.create(sys.argv[1] + ".copy", game.party)
"""
    (child,) = start(game, script)
    child.communicate()
    assert child.returncode == -signal.SIGXFSZ
    assert not game.path.with_name("game.laden.copy").exists()
