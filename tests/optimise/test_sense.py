"""Among answers that are as good in the goals, the one that a player would have chosen."""

import json
from fractions import Fraction

import pytest

import laden
from laden import LadenError
from laden.optimise import Condition, Haul, pack, share, summary
from laden.party.item import walk
from laden.party.reader import read_party
from tests.optimise.parties import moves, party, thing


def said(answer):
    return [(remark.topic, remark.text) for remark in summary(answer)]


def test_loot_goes_in_the_bag_of_holding_if_that_is_faster():
    table = party("pf2e", [{"name": "idol", "bulk": 8, "price": 90}], carried=["bag of holding"])
    answer = pack(table, stash="S")
    assert moves(answer) == ["take idol from S to spacious pouch"]
    assert answer.party["A"]["speed"] == 25


def knight(**more):
    bag = thing("quiver of plenty", 2, holds=100, weightless=True)
    gear = {"worn": ["plate"], "held": ["longsword"], "carried": [bag, thing("anvil", 110, 1)]}
    return party("dnd5e", options={"variant": True}, strength=15, **gear, **more)


@pytest.mark.parametrize("how", [{"lose_penalty": True}, {"drop": True, "band": "load penalty 0"}])
def test_a_lighter_band_that_gains_no_pace_says_so(how):
    table = laden.load("examples/dark-future.toml")
    assert pack(table, "Raven", **how).notes == (
        "The band is lighter, but Raven's move is as it was.",
    )
    assert not pack(table, "Raven", drop=True, band="load penalty 1").notes
    assert not pack(table, "Brick", drop=True, band="load penalty 2").notes


def test_spare_things_go_before_the_outfit_does():
    answer = pack(knight(), lose_penalty=True)
    assert (moves(answer), answer.outfit_changed) == (["drop anvil"], False)
    allowed = pack(knight(), lose_penalty=True, change_outfit=True)
    assert allowed.outfit_changed and not allowed.dropped.things
    assert allowed.notes[0].startswith("The outfit changes: move plate")


def test_armour_that_a_gcs_sheet_groups_in_a_container_is_part_of_the_outfit(tmp_path):
    def row(name, pounds, price, **more):
        figures = {"weight": f"{pounds} lb", "value": price, "quantity": 1, "equipped": True}
        return {"id": f"e{name}", "description": name, **figures, **more}

    mail = row("mail", 15, 10, features=[{"type": "dr_bonus", "amount": 4}])
    gear = [row("Armour", 0, 0, children=[mail]), row("anvil", 15, 500)]
    sheet = {
        "version": 5,
        "id": "A1",
        "profile": {"name": "A"},
        "attributes": [],
        "equipment": gear,
    }
    (path := tmp_path / "a.gcs").write_text(json.dumps(sheet), "utf-8")
    table = laden.load(path)
    table = table.update(table["A"].set(strength=10))
    assert moves(pack(table, lose_penalty=True)) == ["drop anvil"]
    assert pack(table, lose_penalty=True, change_outfit=True).outfit_changed


def test_nothing_is_stowed_or_put_on_to_make_room_for_loot():
    loot = ["half plate", {"name": "ingot", "bulk": 1, "price": 5, "count": 20}]
    table = party("pf2e", loot, held=["greatsword"], carried=["backpack"])
    for goal in (None, "worth"):
        answer = pack(table, stash="S", maximise=goal, keep="not encumbered")
        outfit = [item.name for item in answer.party["A"].items if item.place != "carried"]
        assert outfit == ["greatsword"]


def test_if_nothing_else_fits_the_outfit_changes_as_little_as_it_can_and_says_so():
    table = laden.load("examples/dark-future.toml")
    table = table.update(table["Brick"].remove("5.56mm minigun"))
    answer = pack(table, "Brick", at_least={"move": "7 cm"}, drop=True)
    assert moves(answer) == ["drop heavy armour"]
    assert said(answer)[1][1].startswith("Gains: move 6 → ")
    assert answer.notes == ("Nothing else fits, so the outfit changes: drop heavy armour.",)


def test_a_goal_may_put_things_on_but_takes_nothing_off_unasked(cli):
    table = party("glog-cyberpunk", ["riot gear", "riot shield"], worn=["gambeson"])
    answer = pack(table, stash="S", maximise="defense")
    assert moves(answer) == ["take riot shield from S to held"]
    assert answer.remedies == ("change_outfit",)
    assert (
        pack(table, stash="S", maximise="defense", change_outfit=True).objective > answer.objective
    )


def test_dropping_is_offered_only_where_room_is_what_is_lacking():
    table = party("dnd5e", [thing("idol", 20)], carried=[thing("anvil", 90)])
    assert pack(table, stash="S", require="idol", keep="load <= 100").remedies == ("drop",)
    for asked in ({"require": "2 idols"}, {"require": "plate armor", "shop": "5 gp"}):
        answer = pack(table, stash="S", **asked)
        assert (answer.status, answer.remedies) == ("infeasible", ())


def test_nothing_is_dropped_merely_to_be_faster():
    table = party("dark-future", carried=[thing("a", 15), thing("b", 15), thing("c", 15)])
    assert len(pack(table, keep="move >= 7", drop=True).moves) == 1
    assert not pack(table, drop=True).moves


def test_the_hoard_is_not_piled_on_the_mule():
    answer = share(laden.load("examples/dnd5e.toml"), most="worth")
    assert not answer.left.things
    assert answer.party["Mule"]["speed"] >= 20
    by_pace = share(laden.load("examples/dnd5e.toml"))
    speeds = [[c["speed"] for c in each.party.characters.values()] for each in (answer, by_pace)]
    assert (min(speeds[0]), sum(speeds[0])) == (min(speeds[1]), sum(speeds[1]))


def test_someone_who_is_slowed_already_takes_nothing_that_others_can_carry_freely():
    characters = {"Mule": {"carried": [thing("sack", 160)]}, "A": {}, "B": {}}
    stashes = {"S": [thing("cup", 10, 5, count=4), thing("bust", 90, 50)]}
    answer = share(read_party({"rules": "dnd5e", "characters": characters, "stashes": stashes}))
    assert not answer.left.things and "Mule" not in {move.who for move in answer.moves}


def test_a_stack_is_split_only_if_that_gains_something():
    def pieces(weight):
        bag = thing("bag", 0, holds=100, weightless=True)
        table = party("dnd5e", [thing("ingot", weight, 1, count=10)], strength=4, carried=[bag])
        after = pack(table, stash="S").party["A"]
        return sorted(each.total for each in walk(after.items) if each.item.name == "ingot")

    assert pieces(10) == [10]
    assert pieces(16) == [3, 6]


def test_a_quiver_from_the_stash_keeps_its_arrows():
    table = party("dnd5e", [{"item": "quiver", "contents": ["20 arrows"]}])
    [quiver] = pack(table, stash="S").party["A"].items
    assert [str(item) for item in quiver.contents] == ["20 × arrow"]


@pytest.mark.parametrize(("rules", "cost"), [("dnd5e", 4), ("pf2e", Fraction(29, 10))])
def test_shopping_for_a_list_buys_the_list(rules, cost):
    answer = pack(party(rules, carried=["50 gp"]), shop="20 gp", require=["6 rations", "rope"])
    assert sorted(answer.bought.things.values()) == [1, 6]
    assert (answer.goal, answer.objective, answer.cost) == ("the cost", cost, cost)


def test_a_list_takes_from_the_stash_before_it_buys():
    table = party("dnd5e", ["4 rations", thing("gem", 0, 50)])
    answer = pack(table, stash="S", shop="20 gp", require="6 rations")
    assert (list(answer.bought.things.values()), answer.left.things) == ([2], {})


def test_ties_go_to_spending_least():
    answer = pack(party("glog-cyberpunk"), shop=5000, maximise="min(defense, 1)")
    assert (len(answer.moves), answer.cost) == (1, 200)


def test_the_answer_says_what_is_gained_what_it_costs_and_what_is_left():
    stash = [thing("idol", 30, 900), thing("bust", 200, 100)]
    table = party("dnd5e", stash, {"variant": True}, carried=[thing("junk", 90, 1)])
    answer = pack(table, stash="S", band="encumbered", drop=True)
    assert (answer.taken, answer.left) == (Haul({"idol": 1}, 900), Haul({"bust": 1}, 100))
    assert said(answer) == [
        ("result", "Optimal: worth is 900 gp."),
        ("gains", "Gains: idol, worth 900 gp; speed 20 → 30 ft, encumbered → unencumbered."),
        ("costs", "Costs: dropping junk, worth 1 gp."),
        ("leaves", "Left in S: bust, worth 100 gp."),
        ("outfit", "What is worn or held stays as it is."),
    ]


def test_a_change_of_aim_is_said_first(cli):
    words = ("share", "examples/dark-future.toml", "--who", "Raven", "--no-slower")
    assert cli(*words).stdout.startswith("Not all of it fits")
    assert json.loads(cli(*words, "--json").stdout)["summary"][0]["topic"] == "aim"


@pytest.mark.parametrize(
    ("options", "asked", "pounds"),
    [
        ({}, {"keep": "load <= 20 lb"}, 20),
        ({}, {"keep": "10kg >= load and speed >= 9 m"}, 25),
        ({}, {"keep": "worth <= 70 sp"}, 7),
        ({}, {"keep": "sum(i.weight for i in gear if i.name != '5 lb') <= 32 oz"}, 2),
        ({}, {"keep": "load <= 1e1"}, 10),
        ({"metric": True}, {"keep": "load <= 10 kg"}, 25),
        ({"metric": True}, {"at_most": {"load": "30 lb"}}, 30),
        ({"variant": True}, {"at_least": {"Speed": "20 ft"}}, 100),
        ({"variant": True}, {"at_least": {"speed": 30}}, 50),
        ({"variant": True}, {"at_most": {"status": "Encumbered"}}, 100),
        ({"variant": True}, {"band": "Unencumbered"}, 50),
        ({"variant": True}, {"no_slower": True}, 50),
    ],
)
def test_conditions_with_units_and_without_formulas(options, asked, pounds):
    table = party("dnd5e", [thing("ingot", 1, 1, count=500)], options)
    assert pack(table, stash="S", **asked).objective == pounds


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"keep": "speed >= 7 lb"}, 'as "7 lb" is: speed is in ft'),
        ({"at_least": {"speed": "7 lb"}}, 'no unit "lb"'),
        ({"at_least": {"speed": "fast"}}, 'at least "speed"'),
        ({"at_least": {"sped": 5}}, 'Did you mean "speed"'),
        ({"band": "unencumberd"}, 'Did you mean "unencumbered"'),
    ],
)
def test_a_bad_condition_is_named(asked, message):
    with pytest.raises(LadenError, match=message):
        pack(party("dnd5e"), **asked)


def test_a_clash_is_data():
    answer = pack(party("dnd5e"), at_least={"speed": "40 ft"})
    assert answer.conflicts == (Condition("at_least", "speed", "40 ft"),)
    assert answer.verdict == (
        "Nothing fits: speed at least 40 ft can't hold. The nearest that speed can come is 30 ft."
    )


def test_a_thing_that_is_not_weighed_is_not_free():
    statue = {"name": "statue", "price": 900, "count": 3, "unweighed": True}
    table = party("dnd5e", [statue, thing("cup", 1, 5)])
    for answer in (pack(table, stash="S"), share(table)):
        assert (answer.taken.things, answer.left.things) == ({"cup": 1}, {"statue": 3})
        assert "Not weighed, and so not taken: 3 × statue." in answer.notes[0]
    answer = pack(table, stash="S", require="2 statues")
    assert answer.taken.things == {"statue": 2, "cup": 1}
    assert "A's load may be more than it shows" in answer.notes[1]
