"""What must hold for every built-in rulebook."""

import json
import re
from pathlib import Path

import pytest

import laden
from laden.play.operations import Pass
from laden.rulebook.extends import built_in
from laden.rulebook.versions import LATEST

SOURCE = Path(laden.__file__).parent
EXAMPLES = Path(__file__).parents[2] / "examples"
IMPORTERS = {"dndbeyond", "foundry", "gcs", "pathbuilder", "shadowdarklings.py"}
# Games as prose names them. D&D Beyond and GURPS Character Assistant are tools.
PROSE = r"D&(amp;)?D(?! Beyond)|\b5e\b(?!-)|Pathfinder|GLOG|B/X|Dark Future"
# So that every game has dice. The tests of `odds` go through each game's own actions.
FUMBLE = {
    "dice": {"roll": "d6"},
    "changes": [{"when": "roll <= 2", "one": "name == 'trinket'", "use_up": True}],
}


def test_no_game_is_named_outside_its_importer():
    names = "|".join(re.escape(name) for name in built_in() if name != "d20")  # also a die
    pattern = re.compile(rf"(?i:\b({names})\b)(?! Character)|{PROSE}")
    files = [path for ending in ("py", "html", "js") for path in SOURCE.rglob(f"*.{ending}")]
    assert len(files) > 100
    named = [
        (path.name, found[0])
        for path in files
        if not IMPORTERS.intersection(path.relative_to(SOURCE).parts)
        for found in pattern.finditer(path.read_text("utf-8"))
    ]
    assert named == []


@pytest.mark.parametrize("game", built_in())
def test_why_pack_share_odds_and_pass(cli, game):
    def run(*words):
        return json.loads(cli(*words, "--json").stdout)

    book = laden.load_rules(game).book
    trinket = {"name": "trinket", "price": 5} | dict.fromkeys(book.catalogue.required_fields, 0)
    everyone = {"A": book.starter, "B": book.starter}
    rules = {"extends": game, "version": LATEST, "actions": {"fumble": FUMBLE}}
    party = {"rules": rules, "characters": everyone, "stashes": {"Hoard": [trinket | {"count": 2}]}}
    Path("party.json").write_text(json.dumps(party, default=str))
    cli("new", "game.laden", "--from", "party.json")
    stats = run("sheet", "game.laden", "--who", "A")["characters"][0]["stats"]

    for value in (each.name for each in book.headline if each.name in stats):
        assert run("why", "game.laden", value, "--who", "A")["value"] == stats[value]

    hoard = ["--from", "Hoard", "--maximise", "worth"]
    packed, shared = (
        run("pack", "game.laden", "--who", "A", *hoard),
        run("share", "game.laden", *hoard),
    )
    assert (packed["status"], shared["status"]) == ("optimal", "optimal")
    assert packed["objective"] == pytest.approx(stats["worth"] + 10)
    assert shared["objective"] == pytest.approx(stats["worth"] + 5)

    cli("give", "game.laden", "Hoard", "A", "1 trinket")
    hero = laden.load("game.laden")["A"]
    outcomes = run("odds", "game.laden", "--who", "A", "--do", "fumble", "--of", "worth")
    assert [each["chance"] for each in outcomes["outcomes"]] == ["1/3", "2/3"]

    cli("pass", "game.laden", "2 days")
    assert str(laden.load("game.laden").time) == "day 3, 06:00"
    cli("undo", "game.laden")
    assert laden.load("game.laden")["A"] == hero


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_an_example_party_has_all_that_it_needs_for_a_day(path):
    assert Pass("1 day").run(laden.load(path)).party.time.shortfalls == ()


@pytest.mark.parametrize("name", ["bx", "cairn", "d20", "mausritter", "shadowdark"])
def test_a_file_named_like_a_built_in_keeps_its_meaning(cli, name):
    own = '[character]\nslots = "7"\n[item]\nmass = 1\n[catalogue]\ntorch = { mass = 9 }\n'
    Path(f"{name}.toml").write_text(own)
    Path("house.toml").write_text(f'extends = "{name}.toml"\n[character]\nslots = "base + 1"\n')
    for rules, slots in ((f"{name}.toml", 7), ("house.toml", 8)):
        Path("party.toml").write_text(f'rules = "{rules}"\n[characters.A]\ncarried = ["torch"]\n')
        cli("new", f"{slots}.laden", "--from", "party.toml")
        cli("export", f"{slots}.laden", "-o", f"{slots}.json")
        for path in ("party.toml", f"{slots}.laden", f"{slots}.json"):
            hero = laden.load(path)["A"]
            assert (hero["slots"], hero.ask("sum(i.mass for i in gear)")) == (slots, 9)
