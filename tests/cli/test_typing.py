"""Commands and files as a newcomer types them."""

from pathlib import Path

import pytest

import laden
from laden import LadenError
from laden.explain.problems import problems

HOARD = "Item,Qty,Weight\nIdol,2,3\nTorch,4,\n"


@pytest.fixture
def start(cli):
    """Start a campaign from a party file's text, and return a way to run commands on it."""

    def started(rules, text):
        Path("p.toml").write_text(f"rules = {rules}\n{text}", encoding="utf-8")
        cli("new", "c.laden", "--from", "p.toml")
        return lambda name, *words, status=0: cli(name, "c.laden", *words, status=status).output

    return started


@pytest.fixture
def crew(start):
    return start(
        '"glog-cyberpunk"',
        '[characters.Jo]\ncarried = ["kevlar vest", "revolver", "90 rubles"]\n[characters.Bo]',
    )


def gear(who):
    return sorted((str(item), item.place) for item in laden.load("c.laden").holder(who).items)


def test_a_catalogue_entry_needs_the_required_fields():
    with pytest.raises(LadenError, match=r'catalogue.anvil: "anvil" needs its weight'):
        laden.load_rules({"extends": "dark-future", "catalogue": {"anvil": {"price": 5}}})


def test_a_listed_row_with_no_weight_needs_one_when_used(cli):
    Path("list.csv").write_text("Item,Weight,Price\npiton,1,2\nanvil,,5\n")
    sheet = ["sheet", "examples/gurps.toml", "--who", "Ines", "--catalogue", "list.csv", "--add"]
    cli(*sheet, "anvil[weight=50]")
    assert "Write anvil[weight=...]" in cli(*sheet, "anvil", status=2).output


def test_a_sign_steps_from_the_present_value(start):
    run = start('"cataclysm"', "[characters.Ann]\npain = 10\nstimulant = 2")
    assert "pain 10 → 15" in run("set", "Ann", "pain=+5")
    assert "pain 15 → 12" in run("set", "Ann", "pain-=3")
    assert "pain 12 → 5" in run("set", "Ann", "pain=5")
    assert "Write 4 or 6" in run("set", "Ann", "stimulant=+4", status=2)
    assert "stimulant 2 → 6" in run("set", "Ann", "stimulant+=4")
    assert "stimulant 6 → -4" in run("set", "Ann", "stimulant=-4")
    run("set", "Ann", "quick+=1", status=2)
    run("set", "Ann", "pain+=", status=2)


def test_a_sign_steps_an_items_field(crew):
    crew("set", "Jo", "--item", "revolver", "wear=+1")
    assert "wear 1 → 2" in crew("set", "Jo", "--item", "revolver", "wear+=1")


def test_a_spreadsheet_can_be_a_stash(start):
    run = start('"dnd5e"', "")
    for name in ("dragon_hoard.csv", "list.csv"):
        Path(name).write_text(HOARD)
    assert "dragon_hoard is a new stash" in run("join", "--from", "dragon_hoard.csv")
    assert "Ann joins" in run("join", "Ann", "--from", "list.csv")
    assert "Chest is a new stash" in run("join", "Chest", "--stash", "--from", "list.csv")
    run("add", "Chest", "--from", "list.csv")
    assert gear("Chest") == [("4 × Idol", "carried"), ("8 × torch", "carried")]


@pytest.mark.parametrize(
    ("game", "mount"), [("dnd5e", "Mule"), ("gurps", "Mule"), ("pf2e", "Pack")]
)
def test_a_mount_takes_no_share(cli, game, mount):
    cli("new", "c.laden", "--from", f"examples/{game}.toml")
    cli("join", "c.laden", "Till", "--stash")
    cli("add", "c.laden", "Till", "600 $" if game == "gurps" else "600 gp")
    assert mount not in cli("split", "c.laden", "Till").output
    cli("undo", "c.laden")
    assert mount in cli("split", "c.laden", "Till", mount).output


def test_change_overfills_no_bag(start):
    run = start('"dnd5e"', '[characters.Ann]\nworn = [{ item = "pouch", contents = ["299 gp"] }]')
    run("pay", "Ann", "1 cp")
    assert problems(laden.load("c.laden")["Ann"]) == []
    assert gear("Ann") == [("9 × cp", "carried"), ("9 × sp", "carried"), ("pouch", "worn")]


@pytest.mark.parametrize(
    "gear_", ['["fatigue", "torch"]', '[{ item = "backpack", contents = ["fatigue", "torch"] }]']
)
def test_what_is_fixed_stays(start, gear_):
    rules = '{ extends = "dnd5e", catalogue.fatigue = { weight = 5, price = 1, fixed = true } }'
    run = start(rules, f"[characters.Ann]\ncarried = {gear_}\n[characters.Bo]")
    for line in (
        "move Ann fatigue held",
        "drop Ann fatigue",
        "sell Ann fatigue",
        "give Ann Bo fatigue",
    ):
        assert "is fixed" in run(*line.split(), status=1)
    run("drop", "Ann")
    assert laden.load("c.laden")["Ann"]["load"] == 5
    run("remove", "Ann", "fatigue")
    assert laden.load("c.laden")["Ann"]["load"] == 0


def test_the_pack_is_dropped_once(start):
    pack = '{ item = "backpack", contents = ["torch"] }'
    run = start('"dnd5e"', f'[characters.Max]\ncarried = [{pack}, "dagger"]')
    run("drop", "Max")
    assert "already dropped backpack" in run("drop", "Max", status=1)


@pytest.mark.parametrize(
    "words",
    [
        ["kevlar vest", "worn"],
        ["kevlar vest", "to", "worn"],
        ["kevlar vest to worn"],
        ["kevlar vest", "--to", "worn"],
    ],
)
def test_every_way_to_say_where(crew, words):
    crew("move", "Jo", *words)
    assert ("kevlar vest", "worn") in gear("Jo")
    crew("move", "Jo", "kevlar vest", "pack")
    assert ("kevlar vest", "carried") in gear("Jo")
    assert "say where" in crew("move", "Jo", "kevlar vest", status=2)


def test_commands_agree(crew):
    crew("give", "Jo", "Bo", "revolver to held")
    crew("pay", "Jo", "Bo", "50")
    crew("add", "Bo", "grenade", "x2", "to", "belt")
    assert gear("Bo") == [("2 × grenade", "belt"), ("50 × ruble", "carried"), ("revolver", "held")]
    assert "success" in crew("do", "Bo", "defend", "12", "--roll", 12)
    assert "failure" in crew("do", "Bo", "attack", "revolver", "12", "--roll", 13)
    crew("give", "Bo", "Jo", "everything")
    assert gear("Bo") == []
    assert "defense 0 → 4" in crew("sheet", "--who", "Jo", "--move", "kevlar vest to worn")
    assert '--who "jo"' in crew("sheet", "jo", status=2)


def test_a_name_may_end_in_a_number(crew):
    crew("add", "Jo", "mark 2[own]")
    assert "attacks with mark 2" in crew("do", "Jo", "attack", "mark 2")


def test_messages_help(crew, cli):
    assert "gets revolver[quality=cheap]" in crew("add", "Jo", "revolver[cheap]")
    unknown = crew("add", "Jo", "lucky brick", status=2)
    assert "Did you mean" not in unknown
    assert "lucky brick[own]" in unknown
    assert "in_change" not in crew("add", "Jo", "revolver[chunky]", status=2)
    assert "this has none" in crew("add", "Jo", "brick[own, slots=3 kg]", status=2)
    assert "slots 4" in cli("items", "glog-cyberpunk", "kevlar").output


@pytest.mark.parametrize(
    ("game", "formula", "hint"),
    [
        ("glog-cyberpunk", "pace == run", "quote it: 'run'"),
        ("cataclysm", "move cost", '"move_cost"'),
    ],
)
def test_formula_hints(game, formula, hint):
    with pytest.raises(LadenError, match=hint):
        laden.character(game).ask(formula)


def test_a_coins_name_has_a_plural(start):
    rules = '{ extends = "dark-future", catalogue.dollar = { coin = true, price = 1, weight = 0 } }'
    run = start(rules, '[characters.Kay]\ncarried = ["90 dollars"]')
    assert "pays 50 dollars." in run("pay", "Kay", "50")
    assert "pays 1 dollar." in run("pay", "Kay", "1")
