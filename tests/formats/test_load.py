import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import laden
from laden.formats.load import load_uploads, read_additions, with_catalogues
from laden.formats.sources import SourceFile

HOUSE = b'extends = "dark-future"\n[character]\nbase_move = 10\n'


def party(name="Raven", rules="dark-future", more=""):
    return f'rules = "{rules}"\n{more}\n[characters.{name}]\ncarried = ["club"]\n'.encode()


def test_several_files_are_one_party_and_nobody_is_lost():
    found = load_uploads([("a.toml", party()), ("b.toml", party()), ("c.toml", party("Moth"))])
    assert list(found.characters) == ["Raven", "Raven 2", "Moth"]


def test_a_spreadsheet_adds_to_its_owners_gear():
    found = load_uploads([("raven.csv", b"Item\noil\n"), ("a.toml", party())])
    assert found.character()["load"] == 7


def test_a_house_rule_covers_files_of_the_game_that_it_extends():
    files = [
        ("a.toml", party()),
        ("b.toml", party("Moth", "rules/house.toml")),
        ("House.toml", HOUSE),
    ]
    assert [each["move"] for each in load_uploads(files).characters.values()] == [10, 10]


def test_files_must_agree_on_rules_and_options():
    with pytest.raises(laden.LadenError, match=r"a.toml.*b.toml.*one rulebook"):
        load_uploads([("a.toml", party()), ("b.toml", party(rules="gurps"))])
    files = [(f"{v}.toml", party(more=f"options.round_load_down = {v}")) for v in ("true", "false")]
    with pytest.raises(laden.LadenError, match="disagree on round_load_down"):
        load_uploads(files)
    assert load_uploads(files, options={"round_load_down": "yes"}).rules.option("round_load_down")


def test_a_misspelt_option_is_an_error():
    with pytest.raises(laden.LadenError, match="round_load_down"):
        load_uploads([("a.toml", party(more="options.round_load_dwn = true"))])


def test_an_upload_never_opens_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("house.toml").write_bytes(HOUSE)
    path = (tmp_path / "house.toml").as_posix()
    for files, rules in [
        ([("a.toml", party(rules=path))], None),
        ([("a.toml", party())], "house.toml"),
        ([("a.toml", party()), ("mine.toml", b'extends = "house.toml"')], None),
    ]:
        with pytest.raises(laden.LadenError, match="Upload the two together"):
            load_uploads(files, rules)


def test_a_spreadsheet_is_a_catalogue_that_an_export_carries(cli):
    Path("list.csv").write_text("Item,Weight,Cost\nCrowbar,3,15\nsmg,,200\n")
    Path("a.toml").write_text('rules = "dark-future"\ncharacters.A.held = ["2 crowbars", "smg"]')
    cli("export", "a.toml", "--catalogue", "list.csv", "-o", "out.toml")
    found = laden.load("out.toml")
    assert (found["A"]["load"], found["A"]["worth"], found.rules.book.title) == (
        10,
        230,
        "Dark Future",
    )


def test_a_campaign_is_read_with_overrides(cli):
    cli("new", "game.laden", "--from", "examples/gurps.toml")
    found = laden.load("game.laden", options={"knowing_your_own_strength": True})
    assert (laden.load("game.laden")["Mule"]["basic_lift"], found["Mule"]["basic_lift"]) == (
        80,
        200,
    )


def test_arguments_after_the_files_still_work(cli):
    words = [
        "why",
        "examples/dark-future.toml",
        "examples/gear.csv",
        "load",
        "--who",
        "Moth",
        "--json",
    ]
    assert json.loads(cli(*words).stdout)["value"] == 7.5


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.gcs", b'<?xml version="1.0"?><character/>', "GCS 4.19 or older"),
        ("a.gcs", b'{"version": 5, "profile": {"name": "In', "cut short"),
        ("a.json", b'{"rules": "gurps",, }', "line 1"),
        ("a.json", b'{"name": "left-pad", "version": "1"}', "is not a character"),
        ("a.json", b"[1]", "not one character"),
        ("a.json", b"", "empty"),
        ("a.csv", b"%PDF-1.7", "a PDF"),
        ("a.csv", b"Item\nclub\n", "names no rules"),
        ("a.xlsx", b"PK\3\4\0\0", "cut short"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old"),
        ("a.json", b"<!doctype html>", "web page"),
        ("a.docx", b"words", "Laden reads"),
        ("a.toml", HOUSE, "no characters"),
    ],
)
def test_a_file_of_the_wrong_kind_says_what_it_is(name, content, says):
    with pytest.raises(laden.LadenError, match=f"^{name}: .*{says}"):
        load_uploads([(name, content)])


@given(st.sampled_from(["toml", "json", "gcs", "csv", "xlsx"]), st.binary(max_size=60))
def test_any_bytes_give_a_party_or_an_error(ending, content):
    try:
        assert load_uploads([(f"a.{ending}", content)], "gurps").rules.name == "gurps"
    except laden.LadenError as error:
        assert str(error).startswith(f"a.{ending}: ")


def tool_file(name, **preferences):
    data = {"characters": {name: {"carried": [{"item": "gp", "count": 50, "source_id": "c1"}]}}}
    return SourceFile(
        f"{name}.json",
        "dnd5e",
        preferences=preferences,
        party=lambda rules: (data, []),
        tool="other",
        source_id="7",
    )


@pytest.mark.parametrize(("wishes", "load"), [([False], 0), ([False, True], 1), ([0, 1, 0], 0)])
def test_a_party_opens_though_its_tools_settings_disagree(monkeypatch, wishes, load):
    files = {f"P{n}": tool_file(f"P{n}", coin_weight=bool(w)) for n, w in enumerate(wishes)}
    monkeypatch.setattr("laden.formats.opening.recognise", lambda name, _: files[name])
    found = load_uploads([(name, b"") for name in files])
    assert {each["load"] for each in found.characters.values()} == {load}
    assert any("disagree on coin_weight" in note for note in found.notes) == (len(wishes) > 1)


def test_an_import_is_kept_and_another_game_is_one_error(monkeypatch):
    monkeypatch.setattr("laden.formats.opening.recognise", lambda name, _: tool_file("Bo"))
    kept = load_uploads([("Bo.json", b"")])["Bo"].imported
    assert (kept.tool, kept.source_id, kept.name) == ("other", "7", "Bo")
    assert json.loads(kept.data)["carried"][0]["builtin_source_id"] == "c1"
    with pytest.raises(laden.LadenError) as error:
        read_additions(laden.load_rules("pf2e"), [("Bo.json", b"")])
    assert error.value.mistakes == (
        "Bo.json: this is a D&D 5e (2014) character, and the party plays Pathfinder 2e.",
    )


def test_additions_say_all_that_they_bring():
    files = [
        ("tor.toml", party("Tor", "house.toml", "options.round_load_down = true")),
        ("house.toml", HOUSE),
    ]
    rules, lists = laden.load_rules("dark-future"), [("a.csv", b"Item,Weight\nanvil,9\n")]
    found = read_additions(rules, files, catalogues=lists)
    assert (found.house_rules, found.equipment_lists) == (["house.toml"], ["a.csv"])
    assert found.rulings == {"round_load_down": True}
    assert found.holders[0].add("anvil")["move"] == 10
    again = read_additions(found.rules, files)
    assert (again.rules, again.house_rules) == (found.rules, [])
    assert read_additions(rules, files, keep_rules=True).holders[0]["move"] == 8


def test_a_house_rule_is_taken_up_though_a_game_is_picked():
    found = load_uploads([("a.csv", b"Item\nclub\n"), ("house.toml", HOUSE)], "dark-future")
    assert found.character()["move"] == 10


def test_a_second_equipment_list_adds_to_the_first():
    book = laden.load_rules("dark-future").book
    for n in range(20):
        book, _ = with_catalogues(book, [("a.csv", b"Item,Weight\nanvil %d,9\n" % n)])
    house = laden.load_rules({"extends": "dark-future", "character": {"base_move": 10}}).book
    book, _ = with_catalogues(house, [("b.csv", b"Item,Weight\nanvil 0,1\n")], after=book)
    hero = laden.character(laden.Rules(book), carried=["anvil 0", "anvil 19"])
    assert (hero["load"], hero["move"]) == (10, 10)


def test_additions_tell_a_files_own_rulings_from_a_tools_and_take_those_that_are_settled():
    files = [
        ("a.toml", b'rules = "dnd5e"\noptions = { variant = true, fly = 1 }\n[characters.A]'),
        ("b.toml", b'rules = "dnd5e"\noptions = { variant = false }\n[characters.B]'),
    ]
    rules = laden.load_rules("dnd5e")
    found = read_additions(rules, files[:1])
    assert (found.rulings, found.preferred) == ({"variant": True}, set())
    assert found.notes == ['D&D 5e (2014) has no ruling "fly" to set.']
    assert read_additions(rules, files, options={"variant": True}).rules.option("variant") is True
    assert read_additions("dnd5e", files[:1]).rules.option("variant") is True


def test_a_list_among_additions_can_be_an_equipment_list():
    files = [("shop.csv", b"Item,Weight\nmoon idol,4\n")]
    found = read_additions("dnd5e", files, as_catalogues={"shop.csv"})
    assert found.holders == [] and found.rules.book.catalogue.get("moon idol")
