"""What is written, field by field."""

import json
import re

import pytest

from laden import LadenError
from laden.formats.load import load_uploads
from laden.formats.write_back import loot_actor, write_into
from laden.party.reader import read_party
from tests.things import totals
from tests.write_back.sheets import (
    bulky,
    dnd5e,
    foundry_id,
    gcs,
    named,
    pf2e,
    read,
    row,
    sent,
    upload,
    write,
)


def test_only_the_rows_that_changed_differ_but_for_one_stamp():
    file = sent(read(dnd5e()).remove("3 rations").add("idol[own, weight=4]").add("40 gp"), dnd5e())
    stamped = [item["name"] for item in file["items"] if item.get("flags", {}).pop("laden", None)]
    expected = dnd5e()
    expected["system"]["currency"]["gp"] = 50
    expected["items"][1]["system"]["quantity"] = 7
    idol = file["items"].pop()
    assert (file, stamped) == (expected, ["Backpack", "Rations"])
    assert re.fullmatch("[A-Za-z0-9]{16}", idol["_id"])
    assert (idol["type"], idol["system"]["weight"]) == ("loot", {"value": 4, "units": "lb"})


def test_nothing_points_to_a_removed_item():
    file = sent(read(dnd5e()).remove("wand").remove("backpack"), dnd5e())
    assert named(file, "Light") == []
    assert [each["id"] for each in file["system"]["favorites"]] == [f".Item.{foundry_id('Alert')}"]
    assert named(file, "Oil")[0]["system"]["container"] is None  # there is none, so it was not read


def test_a_split_stack_keeps_what_foundry_knows_of_it():
    file = sent(read(dnd5e()).add("longsword[price=1]").move("3 rations", "carried"), dnd5e())
    packed, loose = named(file, "Rations")
    assert (packed["_id"], packed["system"]["quantity"]) == (foundry_id("Rations"), 7)
    assert (loose["type"], loose["system"]["container"]) == ("consumable", None)
    assert ["damage" in each["system"] for each in named(file, "Longsword")] == [True, True]


@pytest.mark.parametrize(
    ("version", "capacity"),
    [
        ("4.1.0", {"type": "weight", "value": 30}),
        ("4.2.0", {"count": None, "weight": {"value": 30, "units": "lb"}}),
    ],
)
def test_a_new_container_has_its_versions_shape_and_a_purse(version, capacity):
    ours = read(dnd5e(version=version)).add("sack").move("4 gp", "sack")
    file = sent(ours, dnd5e(version=version))
    (sack,) = (each["system"] for each in named(file, "Sack"))
    assert (sack["capacity"], sack["currency"]["gp"]) == (capacity, 4)
    assert file["system"]["currency"]["gp"] == 6


def test_what_the_file_cannot_say_is_told():
    ours = read(dnd5e()).drop("statue").add("rapier").add("oil", to="longsword")
    ours = ours.add("boots of striding and springing", to="worn")
    notes = " ".join(write(ours, dnd5e()).notes)
    for words in ("dropped is left out: Statue", "compendium's in Foundry: rapier", "beside it"):
        assert words in notes
    assert "speed 35 → 25 ft" in notes


def test_a_note_stays_text():
    ours = read_party(
        {"rules": "dnd5e", "stashes": {"Hoard": [{"item": "torch", "note": "<b>&"}]}}
    ).holder("Hoard")
    (torch,) = json.loads(loot_actor(ours).content)["items"]
    assert torch["system"]["description"] == {"value": "<p>&lt;b&gt;&amp;</p>"}


def test_new_pathfinder_items_have_the_systems_shapes():
    ours = read(pf2e()).add("7 sp").add("25 arrow").add("full plate", to="worn")
    file = sent(ours.move("longsword", "backpack"), pf2e())
    coins, arrows, armor, sword = (
        named(file, name)[0] for name in ("Silver Pieces", "Arrow", "Full Plate", "Longsword")
    )
    assert coins["system"].items() >= {"category": "coin", "stackGroup": "coins"}.items()
    assert (coins["system"]["price"], "usage" in coins["system"]) == ({"value": {"sp": 1}}, False)
    assert (arrows["type"], arrows["system"]["baseItem"]) == ("ammo", "arrows")
    assert armor["system"]["equipped"] == {"carryType": "worn", "handsHeld": 0, "inSlot": True}
    assert armor["system"]["_migration"] == pf2e()["system"]["_migration"]
    assert sword["system"]["containerId"] == foundry_id("Backpack")
    assert sword["system"]["price"] == {"value": {"gp": 1}}  # without its rune's


def test_an_attachment_can_leave_and_outlast_what_it_is_fixed_to():
    file = sent(read(pf2e()).move("shield boss", "carried").remove("steel shield"), pf2e())
    assert [each["_id"] for each in named(file, "Shield Boss")] == [foundry_id("Shield Boss")]
    assert named(file, "Steel Shield") == []


def test_a_bandoliers_contents_stay_when_it_goes():
    file = pf2e(bulky("Strap", 0, "backpack", stowing=False), bulky("Vial", 1, inside="Strap"))
    for ours in (read(file).remove("strap"), read(file).move("strap", "backpack")):
        assert named(sent(ours, file), "Vial")[0]["system"]["containerId"] is None


def test_an_item_that_a_feat_grants_is_kept():
    file = pf2e(bulky("Claws", 1) | {"flags": {"pf2e": {"grantedBy": {"id": "feat"}}}})
    assert named(sent(read(file).remove("claws"), file), "Claws")[0]["system"]["quantity"] == 0


def test_gcs_rows_get_ids_of_their_kind_and_fresh_totals():
    ours = read(gcs()).move("2 rations", "Water (× 2.5)").drop("mail").move("tent", "backpack")
    file = sent(ours, gcs())
    (water,), (backpack,) = named(file, "Water"), named(file, "Backpack")
    assert re.fullmatch(r"E[\w-]{16}", water["id"])
    assert [each["description"] for each in backpack["children"]] == ["Rations", "Oil", "Tent"]
    assert backpack["calc"].items() >= {"extended_weight": "17 lb", "extended_value": 12}.items()
    assert [each["base_weight"] for each in file["other_equipment"]] == ["20 lb"]
    assert water["quantity"] == 2.5


def test_a_copied_gcs_row_has_new_ids_throughout():
    file = gcs(row("Axe", 4, 2, weapons=[{"id": "w" + foundry_id("Swung")}], source={"id": "x"}))
    first, second = named(sent(read(file).move("1 axe", "backpack"), file), "Axe")
    ids = [each["id"] for axe in (first, second) for each in (axe, *axe["weapons"])]
    assert ([each[0] for each in ids], len(set(ids))) == (list("ewew"), 4)
    assert first["source"] == second["source"]


@pytest.mark.parametrize(
    ("make", "change"),
    [(dnd5e, {"weight": 9}), (pf2e, {"bulk": 3}), (gcs, {"weight": 9})],
)
def test_a_changed_figure_is_written(make, change):
    ours = read(make()).change("rations", **change)
    assert read(sent(ours, make())).values == ours.values != read(make()).values


def test_a_gcs_weight_with_modifiers_is_adjusted_and_not_written_over():
    ours = read(gcs()).change("mail", weight=7, price=9)
    file = sent(ours, gcs())
    (mail,) = named(file, "Mail")
    assert (mail["base_weight"], mail["modifiers"][1]["weight"]) == ("20 lb", "-3 lb")
    assert read(file).values == ours.values


def test_rows_without_ids_are_still_found():
    file = dnd5e()
    for item in file["items"][3:6]:
        item["_id"] = None
    result = sent(read(file).remove("longsword"), file)
    assert [len(named(result, name)) for name in ("Longsword", "Chain Mail", "Wand")] == [0, 1, 1]


@pytest.mark.parametrize(
    ("ours", "file", "words"),
    [
        (dnd5e(), dnd5e(version="3.3.1"), "before version 4"),
        (gcs(), gcs(version=4), "GCS 5.24 or later"),
        (dnd5e(), {"actor": dnd5e()}, "Export Data"),
        (dnd5e(), dnd5e()["items"][0], "not a character from Foundry or GCS"),
        (dnd5e(), {"rules": "dnd5e"}, "not a character from Foundry or GCS"),
        (dnd5e(), gcs(), "the party plays"),
    ],
)
def test_a_file_that_cannot_be_written_is_refused(ours, file, words):
    with pytest.raises(LadenError, match=f"bo.json: .*{words}"):
        write(read(ours), file)


@pytest.mark.parametrize(
    ("game", "sort"), [("dnd5e", "group"), ("dnd5e-2024", "group"), ("pf2e", "loot")]
)
def test_a_stash_goes_out_as_loot_and_can_be_written_into_again(game, sort):
    things = ["120 gp", "+1 longsword", {"item": "sack", "contents": ["5 sp", "2 torch"]}]
    party = read_party({"rules": game, "stashes": {"Hoard": things}})
    file = "hoard.json", loot_actor(party.holder("Hoard")).content
    back = load_uploads([file], game).stashes["Hoard"]
    assert json.loads(file[1])["type"] == sort
    assert [totals(back)[name] for name in ("gp", "+1 longsword", "sp", "torch")] == [120, 1, 5, 2]
    party = party.update(party.holder("Hoard").remove("20 gp"))
    assert write_into(party, file, "Hoard", prefer="laden").changes == ["gp: 120 → 100"]


def test_someone_elses_file_is_doubted():
    party = load_uploads([upload(dnd5e()), upload(dnd5e() | {"name": "Tor"})])
    assert "looks like Bo's file" in write_into(party, upload(dnd5e()), "Tor").notes[0]
