from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import laden
from laden.base.numbers import readable
from laden.party.picking import Pick
from laden.party.reader import read_party

TINY = Fraction(1, 10000)


def lines(character, value, item=None):
    return [line.strip() for line in str(laden.why(character, value, item).short()).splitlines()]


def test_why_names_items_table_rows_rulings_and_estimates():
    raven = laden.character(
        "dark-future", worn=["light armour"], carried=["3 chainsaws"], dropped=["oil"]
    )
    told = "\n".join(lines(raven, "move"))
    assert "3 × chainsaw: 30 (10 each)" in told
    assert "burden table: over 20, up to 40" in told
    assert "ruling worn_armour_counts: no (Worn armour is not load" in told
    assert "light armour: 1 cm (an estimate)" in told
    assert "oil: 0 (inactive: dropped)" in told


def test_why_names_replaced_and_inactive_effects():
    wren = laden.character("cataclysm", terrain="counter", traits=["fleet-footed", "road-runner"])
    told = lines(wren, "move_cost")
    assert "fleet-footed: × 0.85 (inactive: replaced by road-runner)" in told
    assert "road-runner: × 0.7 (inactive: not while terrain is 200)" in told


def test_why_shows_pins_and_item_values():
    pinned = laden.character("dark-future", pin={"penalty": 2})
    assert "penalty: 2 cm (pinned by the GM)" in lines(pinned, "move")
    vesna = laden.character("glog-cyberpunk", held=["revolver[wear=2]"])
    assert lines(vesna, "endurance", "revolver")[0] == "endurance: 1"


def test_a_shared_step_is_explained_once():
    doubling = {"f": {"of": ["x"], "formula": "g(x) + h(x)"}}
    doubling |= {name: {"of": ["x"], "formula": "x + 1"} for name in "gh"}
    values = {"n": {"default": 1, "step": 1}, "v": "f(" * 40 + "n" + ")" * 40}
    rules = laden.load_rules({"functions": doubling, "character": values})
    assert len(list(laden.why(laden.character(rules), "v").walk())) < 400


@pytest.mark.parametrize(
    ("game", "field", "penalty", "data"),
    [
        ("dark-future", "weight", "load_penalty", {}),
        ("cataclysm", "weight", "load_slowdown", {"strength": 1, "traits": ["hollow bones"]}),
        ("glog-cyberpunk", "slots", "encumbrance", {"worn": ["kevlar vest"]}),
        ("glog-cyberpunk", "slots", "encumbrance", {"effects": [{"on": "encumbrance", "add": -2}]}),
    ],
)
@given(load=st.integers(0, 2000))
def test_the_room_is_exactly_what_fits_before_the_next_penalty(game, field, penalty, data, load):
    def carrying(amount):
        return laden.character(game, carried=[{"name": "kit", field: amount}], **data)

    load = Fraction(load, 100 if field == "slots" else 20)
    bar, now = laden.sheet(carrying(load)).bar, carrying(load)[penalty]
    assert carrying(load + bar.room)[penalty] == now
    assert carrying(load + bar.room + TINY)[penalty] > now
    if bar.shed and bar.shed <= load:
        assert laden.sheet(carrying(load - bar.shed)).bar.at == bar.at - 1


def overfull(coins, **more):
    pouch = {"item": "pouch", "contents": [f"{coins} gp"]}
    return laden.character("dnd5e", carried=[pouch], **more)


def test_a_problem_names_its_check_and_its_thing():
    mira = overfull(337)
    (problem,) = laden.sheet(mira).broken_rules
    assert (problem.check, problem.item) == ("overfull", mira.find("pouch").id)
    assert problem.values["pounds_inside"] == Fraction("6.74")
    assert laden.problems(mira) == ["pouch: it holds 6.74 lb, but has room for 6 lb."]
    assert laden.problems(mira.drop("pouch")) == []


def test_a_problem_whose_figures_change_is_neither_new_nor_solved():
    mira = overfull(337)
    for after in (mira.add("gp", "pouch"), mira.remove("1 gp"), overfull(400)):
        change = laden.difference(mira, after)
        assert change.shifts and not change.new_problems and not change.solved_problems
    assert len(laden.difference(mira, mira.remove("100 gp")).solved_problems) == 1


def test_a_problem_that_passes_to_a_like_thing_is_both_new_and_solved():
    before = overfull(337).add({"item": "pouch", "contents": ["sp"]})
    change = laden.difference(before, before.move("337 gp", Pick(before.items[1].id)))
    assert len(change.new_problems) == len(change.solved_problems) == 1


def test_a_stash_has_only_its_items_problems():
    pouch = {"item": "pouch", "contents": ["337 gp"]}
    party = read_party({"rules": "dnd5e", "stashes": {"Hoard": [pouch, "90 plate armor"]}})
    (hoard,) = laden.party_sheet(party).stashes
    assert hoard.problems == ["pouch: it holds 6.74 lb, but has room for 6 lb."]


def test_a_sheet_is_its_callers_own():
    mira = overfull(337)
    laden.sheet(mira).problems.clear()
    assert laden.sheet(mira).problems


@pytest.mark.parametrize(
    ("exact", "read"),
    [("66.466527", "66.47"), ("0.125", "0.125"), ("20.0001", "20.0001"), ("0.009072", "0.0091")],
)
def test_long_figures_are_rounded_for_reading(exact, read):
    assert readable(Fraction(exact), "kg") == f"{read} kg"


def test_the_lowest_of_no_items_is_shown():
    agility = {"dex": {"default": 3, "step": 1}}
    values = {"dodge": "10 + min(i.dex for i in worn)"}
    rules = laden.load_rules({"item": agility, "character": values})
    assert lines(laden.character(rules), "dodge")[1:] == ["lowest dex: 0 (no item counts)"]
    stiff = laden.character(rules, worn=[{"name": "coat"}, {"name": "cast", "dex": 0}])
    assert "cast: 0" in lines(stiff, "dodge")


@pytest.mark.parametrize(
    ("game", "pin", "title"),
    [
        ("glog-cyberpunk", {"encumbrance": 7}, "encumbrance is pinned at 7"),
        ("dnd5e", {"status": "encumbered"}, "status is pinned at encumbered"),
        ("dark-future", {"load_penalty": 3}, "load penalty is pinned at 3 cm"),
    ],
)
def test_the_bar_promises_nothing_that_a_pin_overrides(game, pin, title):
    bar = laden.sheet(laden.character(game, pin=pin)).bar
    assert (bar.title, bar.advice, bar.room) == (title, title, None)


def test_the_bar_names_the_value_that_repeats_it():
    bar = laden.sheet(laden.character("dnd5e", pin={"capacity": 20, "speed": 5})).bar
    assert (bar.title, bar.repeats, bar.room) == ("unencumbered", "status", 20)


def test_metric_loads_are_rounded_for_people_and_exact_in_json(cli, tmp_path):
    path = tmp_path / "party.toml"
    path.write_text('rules = "dnd5e"\noptions.metric = true\ncharacters.Bo.carried = ["37 gp"]')
    for command in ("sheet", path), ("why", path, "load"):
        assert "0.34 kg" in cli(*command).stdout and "0.3363" not in cli(*command).stdout
        assert "0.336364" in cli(*command, "--json").stdout


def test_the_terminal_shows_notes_and_covers(cli, tmp_path):
    path = tmp_path / "party.toml"
    axe = '{ item = "battleaxe", cover = "Rusty axe", note = "It hums." }'
    path.write_text(f'rules = "dnd5e"\n[characters.Bo]\nnote = "In debt."\nheld = [{axe}]')
    shown = cli("sheet", path).stdout
    assert all(
        text in shown for text in ('battleaxe, known as "Rusty axe"', "It hums.", "In debt.")
    )


def test_items_are_in_the_unit_that_a_ruling_gives_the_load():
    rules = laden.load_rules("dnd5e").with_options({"metric": True})
    bag = {"item": "backpack", "contents": ["2 rations"]}
    one = laden.character(rules, carried=["longsword", bag])
    step = laden.why(one, "load").short()
    items = [each for each in step.walk() if each.kind == "item"]
    assert [(each.text, each.note) for each in items] == [
        ("1.2 kg", "weight 3 lb"),
        ("3.6 kg", "weight 5 lb"),
        ("1.6 kg", "0.8 kg each"),
    ]
    assert step.text == "4.8 kg" and items[0].value + items[1].value == step.value
    inside = laden.why(one, "pounds_inside", "backpack")
    assert (inside.text, inside.because[0].text) == ("4 lb", "4 lb")
