"""A file's own changes, later updates, secrets, and the command."""

import json
import zlib
from base64 import b64decode
from pathlib import Path

import pytest
from msgspec.structs import replace

from laden import LadenError
from laden.campaign import Campaign
from laden.party.party import Party
from laden.party.secrets import concealed
from laden.play.operations import Disguise, Identify
from tests.things import totals
from tests.write_back.sheets import (
    dnd5e,
    gcs,
    gear,
    named,
    pf2e,
    read,
    sent,
    updated,
    without,
    write,
)

IDOL = "idol[own, weight=4]"


def test_what_laden_has_not_seen_stays_in_the_file_and_arrives_later():
    ours = read(dnd5e()).add(IDOL)
    fresh = without(dnd5e(gear("Crowbar", 5)), "Statue")
    named(fresh, "Wand")[0]["name"] = "Stick"
    file = sent(ours, fresh)
    for result in (read(file), updated(ours, file)):
        names = ("idol", "crowbar", "Statue", "Stick", "Wand")
        assert [totals(result)[name] for name in names] == [1, 1, 0, 1, 0]


def test_what_was_sent_is_the_base_once_it_is_imported():
    ours = read(dnd5e()).add(IDOL).add("40 gp")
    file = sent(ours, dnd5e())
    assert totals(updated(ours.remove("idol"), file))["idol"] == 0  # given away here since
    assert totals(updated(ours, without(file, "idol")))["idol"] == 0  # sold there since
    file["system"]["currency"]["gp"] = 10
    spent = updated(ours, file)
    assert totals(spent)["gp"] == 10
    assert totals(updated(spent.add("40 gp"), file))["gp"] == 50  # the stamp holds only once


def test_a_stamp_that_is_damaged_or_anothers_is_passed_over():
    ours = read(dnd5e()).add(IDOL)
    file = sent(ours, dnd5e())
    assert totals(updated(read(dnd5e()), file))["idol"] == 1
    for item in file["items"]:
        if stamped := item.get("flags", {}).get("laden"):
            stamped["stamp"] = stamped["stamp"][:-41]
    assert updated(ours, file) == ours


def test_a_conflict_is_settled_once():
    ours, fresh = read(dnd5e()).remove("3 rations"), dnd5e()
    named(fresh, "Rations")[0]["system"]["quantity"] = 8
    assert [conflict.key for conflict in write(ours, fresh).unsettled] == ["rations"]
    file = sent(ours, fresh, choices={"rations": "both"})
    assert totals(read(file))["rations"] == totals(updated(ours, file))["rations"] == 5


def test_a_gain_in_the_file_is_not_taken_for_what_was_dropped_here():
    ours, fresh = read(dnd5e()).drop("1 ration"), dnd5e()
    named(fresh, "Rations")[0]["system"]["quantity"] = 11
    file = sent(ours, fresh)
    assert totals(read(file))["rations"] == 10
    with pytest.raises(LadenError, match="rations"):
        updated(ours, file)
    assert totals(updated(ours, file, choices={"rations": "both"}))["rations"] == 11


def run(character, operation):
    return operation.run(Party(character.rules).update(character)).party["Bo"]


def as_seen(character):
    return concealed(Party(character.rules).update(character))["Bo"]


def with_orb(make):
    figure = "bulk" if make is pf2e else "weight"
    ours = read(make()).add(f"Orb of Doom[own, {figure}=4, price=7777]")
    return run(ours, Disguise("Bo", "Orb of Doom", "Glass ball"))


def all_text(file):
    """With the stamps unpacked."""
    rows = [*file.get("items", ()), *file.get("equipment", ())]
    tables = [row.get("flags") or row.get("third_party") or {} for row in rows]
    stamps = [table.pop("laden")["stamp"].split()[-1] for table in tables if "laden" in table]
    assert stamps
    return f"{file} {[zlib.decompress(b64decode(stamp)) for stamp in stamps]}".lower()


@pytest.mark.parametrize("make", [dnd5e, pf2e, gcs])
def test_a_players_file_has_only_the_cover_until_it_is_identified(make):
    ours = with_orb(make)
    file = sent(as_seen(ours), make(), for_player=True)
    assert updated(ours, file) == ours
    assert len(named(file, "Glass ball")) == 1
    known = read(sent(run(ours, Identify("Bo", "Orb of Doom")), file))
    assert (totals(known)["Orb of Doom"], totals(known)["Glass ball"]) == (1, 0)
    text = all_text(file)
    assert ("doom" in text, "7777" in text) == (False, False)


@pytest.mark.parametrize("make", [dnd5e, pf2e])
def test_the_gms_file_has_it_unidentified_in_foundrys_own_way(make):
    written = write(with_orb(make), make())
    orb = read(json.loads(written.content)).find("Orb of Doom").kind
    assert (orb.cover, written.revealed) == ("Glass ball", ["Glass ball"])


def test_a_gcs_sheet_never_has_the_truth():
    assert "doom" not in all_text(sent(with_orb(gcs), gcs()))


def secret(name="Orb of Doom", count=1):
    return gear(name, 4, count=count, identified=False, unidentified={"name": "Glass ball"})


def test_an_unidentified_row_that_their_file_has_is_only_moved():
    file = dnd5e(secret())
    ours = as_seen(read(file)).move("glass ball", "backpack")
    (orb,) = named(sent(ours, file, for_player=True), "Orb of Doom")
    orb["flags"].pop("laden")
    expected = secret()
    expected["system"]["container"] = file["items"][0]["_id"]
    assert orb == expected


@pytest.mark.parametrize("count", [0, 1, 3])
def test_news_of_an_unidentified_thing_survives_a_players_export(count):
    ours = read(dnd5e(secret(count=2))).add(IDOL)
    file = sent(as_seen(ours), dnd5e(secret(count=count)), for_player=True)
    assert totals(read(file))["Orb of Doom"] == totals(updated(ours, file))["Orb of Doom"] == count


def test_a_guessed_id_confirms_nothing():
    gift = read(dnd5e(secret())).find("Orb of Doom")
    ours = read(dnd5e())
    ours = as_seen(replace(ours, items=(*ours.items, gift)))
    for guess in ("Orb of Doom", "Orb of Joy"):
        bait = gear(guess, 4) | {"name": "Bait"}
        changes = write(ours, dnd5e(bait), for_player=True).changes
        assert changes == ["Glass ball: 0 → 1"]


def test_the_command_never_replaces_their_file(cli):
    Path("bo.json").write_text(original := json.dumps(dnd5e()))
    Path("link.json").symlink_to("bo.json")
    cli("new", "game.laden", "--from", "bo.json")
    cli("add", "game.laden", "Bo", "40 gp")
    export = "export", "game.laden", "--into", "bo.json"
    for slip in ("bo.json", "./bo.json", "link.json", "game.laden", "out.csv"):
        cli(*export, "-o", slip, "--force", status=2)
    assert "-o" in cli(*export, status=2).output
    revision = Campaign.open("game.laden").snapshot()[0]
    assert "gp: 10 → 50" in cli(*export, "-o", "out.json").output
    assert "--force" in cli(*export, "-o", "out.json", status=2).output
    assert Path("bo.json").read_text() == original
    assert Campaign.open("game.laden").snapshot()[0] == revision
    cli("pay", "game.laden", "Bo", "40 gp")
    assert "up to date" in cli("update", "game.laden", "out.json").output


def test_the_command_writes_nothing_while_a_conflict_is_open(cli):
    fresh = dnd5e()
    Path("bo.json").write_text(json.dumps(fresh))
    cli("new", "game.laden", "--from", "bo.json")
    cli("add", "game.laden", "Bo", "40 gp")
    fresh["system"]["currency"]["gp"] = 8
    Path("bo.json").write_text(json.dumps(fresh))
    export = "export", "game.laden", "--into", "bo.json", "-o", "out.json"
    assert "--choose" in cli(*export, status=1).output
    cli(*export, "--choose", "mony=both", "--prefer", "file", status=2)
    assert not Path("out.json").exists()
    assert "gp: 8 → 48" in cli(*export, "--choose", "money=both").output
