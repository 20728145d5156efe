import json
import random
from fractions import Fraction
from functools import partial
from threading import Event

import msgspec
import pytest

import laden
from laden import LadenError, Refused
from laden.base.documents import to_json
from laden.campaign import Campaign
from laden.optimise import Goal, deadline, pack, run, share, summary
from laden.optimise.solve.problem import SolverResult
from laden.party.item import walk
from laden.party.reader import read_party
from laden.play.operations import Batch
from tests.optimise.parties import moves, party, thing

RAVEN = ("examples/dark-future.toml", "--who", "Raven", "--from", "Wreck")


def test_a_load_of_exactly_the_limit_fits():
    stash = [thing("chip", 0.01, 1, count=5000)]
    answer = pack(
        party("dark-future", stash, carried=[thing("kit", 18.86)]), stash="S", keep="move >= 8"
    )
    assert (answer.objective, answer.party["A"]["load"]) == (114, 20)


def test_own_gear_stays_unless_it_may_be_dropped():
    table = party("dark-future", [thing("gold", 20, 100)], carried=[thing("junk", 15, 1)])
    assert pack(table, stash="S", keep="move >= 8").objective == 1
    answer = pack(table, stash="S", keep="move >= 8", drop=True)
    assert moves(answer) == ["drop junk", "take gold from S"]
    assert answer.party["A"].find("junk").dropped_from == "carried"


def test_the_fewest_changes_win_and_what_is_dropped_stays_there():
    stash = [thing("coin", 1, 5, count=20), thing("ingot", 20, 100), thing("fluff", 0)]
    table = party("dark-future", stash, dropped=[thing("gem", 0, 999)])
    answer = pack(table, stash="S", keep="move >= 8")
    assert moves(answer) == ["take ingot from S"]
    assert answer.party["A"].find("gem").place == "dropped"


def test_goals_keep_their_order_and_both_spellings(cli):
    def load(*goals):
        found = json.loads(cli("pack", *RAVEN, *goals, "--json").stdout)
        return found["objective"], read_party(found["party"])["Raven"]["worth"]

    assert load("--minimize", "penalty", "--maximize", "worth") == (1, 730)
    assert load("--maximise", "worth", "--minimise", "penalty")[0] == 5270


def test_require_and_ban():
    table = party("dark-future", [thing("gold", 10, 100, count=2), "3 grenades", "flak jacket"])

    def ask(**more):
        return pack(table, stash="S", keep="move >= 8", **more)

    assert "take 2 × grenade from S" in moves(ask(require="2 Grenades"))
    assert moves(ask(ban="gold")) == []
    assert "take flak jacket from S to worn" in moves(ask(require="flak jacket to worn"))
    assert ask(require="4 grenades").clash == ('requiring "4 grenades"',)
    assert ask(require="chainsaw").status == "infeasible"
    with pytest.raises(LadenError, match='Did you mean "gold"'):
        ask(ban="golf")


def test_a_stack_of_bags_is_packed_one_by_one():
    bag = thing("bag", 1, holds=100, weightless=True, count=2)
    table = party("dnd5e", [thing("idol", 90, 10, count=3)], strength=1, carried=[bag])
    answer = pack(table, stash="S", keep="speed >= 30")
    assert answer.objective == 20
    [bags] = answer.party["A"].items
    assert (bags.count, [str(item) for item in bags.contents]) == (2, ["idol"])


def test_a_bag_from_the_stash_can_be_used_and_a_chest_can_be_looted():
    chest = thing("chest", 200, contents=[thing("idol", 300, 10)])
    answer = pack(party("dnd5e", [chest, "bag of holding"]), stash="S", keep="speed >= 30")
    assert sorted(moves(answer)) == [
        "take bag of holding from S",
        "take idol from S to bag of holding",
    ]
    assert [str(path.item) for path in walk(answer.party.stashes["S"].items)] == ["chest"]


def test_a_container_brings_its_contents_but_for_what_is_left_behind():
    chest = thing("chest", 10, 50, contents=[thing("ring", 0, 9), thing("rock", 99, count=3)])
    answer = pack(party("dnd5e", [chest]), stash="S")
    assert moves(answer) == ["take chest from S", "leave 3 × rock from chest behind"]


def test_parting_a_stack_of_containers_moves_none_of_their_contents():
    bags = thing("bag", 1, holds=100, weightless=True, count=2, contents=["torch"])
    answer = pack(party("dnd5e", [thing("idol", 90, 10)], strength=1, carried=[bags]), stash="S")
    assert moves(answer) == ["take idol from S to bag"]


def test_what_the_rulebook_works_out_to_be_fixed_is_never_dropped():
    rules = {"extends": "dark-future", "item": {"cursed": False, "fixed": "cursed and worn"}}
    table = party(
        rules, worn=[thing("ring", 1, cursed=True)], carried=[thing("orb", 1, cursed=True)]
    )
    answer = pack(table, minimise="load", drop=True, change_outfit=True)
    assert moves(answer) == ["drop orb"]


def test_a_required_variant_is_bought_and_the_operation_survives_json():
    table = party("pf2e", carried=["50 gp"])
    answer = pack(table, shop="purse", require=["+1 longsword", "3 torches"])
    sent = msgspec.json.decode(to_json(answer.operation), type=Batch)
    after = sent.run(table).party["A"]
    assert (answer.cost, after["worth"]) == (Fraction(3503, 100), 50)
    assert after.find("+1 longsword")


def test_nobody_buys_ten_pairs_of_boots():
    boots = {"weight": 1, "price": 5, "effects": [{"on": "move", "add": 1}]}
    table = party({"extends": "dark-future", "catalogue": {"boots": boots}})
    assert moves(pack(table, shop=50, maximise="move")) == ["buy boots to worn"]


@pytest.mark.parametrize("who", ["Brenna", "Pip", "Ilvane", "Mule"])
def test_an_answer_is_refused_once_anyone_who_shares_is_weaker(cli, who):
    cli("new", "game.laden", "--from", "examples/dnd5e.toml")
    campaign = Campaign.open("game.laden")
    seen, table = campaign.snapshot()
    answer = share(table, most="worth", keep="speed >= 25", ban=["cp", "sp", "gp", "pp", "garnet"])
    assert len(answer.changes) < 4
    cli("set", "game.laden", who, "strength=3")
    with pytest.raises(Refused):
        campaign.apply(answer.operation, seen=seen)


def test_a_players_answer_tells_nothing_of_an_unidentified_thing(cli, tmp_path):
    blade = thing("vorpal sword", 3, 9000, cover="rusty sword", count=2)
    data = {"rules": "dnd5e", "characters": {"A": {}}, "stashes": {"S": [blade]}}
    (tmp_path / "p.json").write_text(json.dumps(data), "utf-8")
    cli("new", "game.laden", "--from", tmp_path / "p.json")
    campaign = Campaign.open("game.laden")
    seat = campaign.seat(campaign.party["A"].id)
    answer = pack(seat.party, stash="S", require="rusty sword")
    told = to_json([summary(answer), answer.moves, answer.operation])
    assert "rusty sword" in str(told) and "vorpal" not in str(told) and answer.objective == 0
    seat.apply(answer.operation)
    assert campaign.party["A"]["worth"] == 9000


def test_effects_act_only_where_the_item_ends_up():
    boots = thing("boots", 1, effects=[{"on": "move", "add": 2}])
    answer = pack(party("dark-future", [boots]), stash="S", maximise="move")
    assert (answer.objective, moves(answer)) == (10, ["take boots from S to worn"])


def test_a_broken_check_is_mended_if_it_can_be_and_else_left_as_it_is():
    juggler = party("cataclysm", held=["2 rocks"])
    assert not laden.problems(pack(juggler, change_outfit=True).party["A"])
    assert not pack(juggler).moves
    table = party(
        "cataclysm", [thing("gold", 1, 9), thing("pearl", 0, 2)], carried=[thing("safe", 999)]
    )
    answer = pack(table, stash="S")
    assert moves(answer) == ["take pearl from S"]
    assert "capacity" in answer.notes[0]
    assert pack(table, stash="S", ignore="capacity").objective == 11


@pytest.mark.parametrize(
    ("rules", "gear", "dropped"),
    [
        ("dark-future", [thing("a", 12, 5), thing("b", 9, 1), thing("c", 9, 7)], ["a"]),
        ("gurps", [thing("a", 12, 5), thing("b", 9, 1), thing("c", 9, 2)], ["b", "c"]),
        ("glog-cyberpunk", [{"name": "a", "slots": 9, "price": 5}, "2 grenades"], ["a"]),
        ("dark-future", [thing("a", 12, 5)], []),
    ],
)
def test_losing_the_penalty(rules, gear, dropped):
    answer = pack(party(rules, carried=gear), lose_penalty=True)
    assert [move.item for move in answer.moves] == dropped
    assert laden.sheet(answer.party["A"]).bar.at == 0


def test_a_clash_leaves_out_the_innocent_and_gives_the_nearest_values(cli):
    keep = ("--keep", "move >= 7", "--keep", "count(gear) < 99", "--keep", "2000 <= worth")
    found = json.loads(cli("pack", *RAVEN, *keep, "--json", status=1).stdout)
    assert (found["status"], found["objective"]) == ("infeasible", None)
    assert found["clash"] == ['"move >= 7"', '"2000 <= worth"']
    assert [(n["formula"], n["value"]) for n in found["nearest"]] == [("move", 5), ("worth", 730)]
    assert read_party(found["party"]) == laden.load(RAVEN[0])


def test_share_takes_the_most_worth_only_when_no_goal_was_given(cli):
    words = ("share", "examples/dark-future.toml", "--who", "Raven", "--who", "Moth")
    words += ("--keep", "move >= 7")
    assert "Not all of it fits" in cli(*words).stdout
    assert "handing out all of Wreck" in cli(*words, "--maximise", "move", status=1).stderr


def hard():
    """The most even split of large odd weights, which takes far too long to prove."""
    r = random.Random(1)
    stash = [thing(f"t{n}", Fraction(r.randint(10**8, 10**9), 10**4)) for n in range(60)]
    characters = {name: {} for name in "ABCDE"}
    return read_party({"rules": "dark-future", "characters": characters, "stashes": {"S": stash}})


def test_stopping_gives_the_best_so_far_with_its_gap(monkeypatch):
    monkeypatch.setattr("laden.base.progress.EVERY", 0)
    stop, seen = Event(), []

    def progress(now):
        seen.append(now)
        if now.best is not None:
            stop.set()

    answer = share(hard(), minimise="load", progress=progress, stop=stop)
    loads = [character["load"] for character in answer.party.characters.values()]
    assert (answer.status, answer.objective) == ("feasible", max(loads))
    assert answer.gap > 0 and answer.objective - answer.gap <= sum(loads) / 5 + 1
    assert seen[-1].bound <= answer.objective <= seen[-1].best


def test_stopping_before_any_answer_claims_nothing():
    stop = Event()
    stop.set()
    with pytest.raises(Refused, match="before it found any answer"):
        share(hard(), minimise="load", stop=stop)


def test_a_formula_that_is_too_large_is_refused_by_name():
    table = party("dark-future", [thing("a", 1.0001, count=10**6), thing("b", 3, count=10**6)])
    with pytest.raises(LadenError, match=r'^maximise "load \* load \* load - worth": .* 61 bits'):
        pack(table, stash="S", maximise="load * load * load - worth", keep="count(gear) <= 1500000")


def test_apply_is_one_step_that_undo_takes_back(cli):
    cli("new", "game.laden", "--from", RAVEN[0])
    before = laden.load("game.laden")
    found = json.loads(cli("share", "game.laden", "--apply", "--json").stdout)
    after = laden.load("game.laden")
    assert not after.stashes["Wreck"].items
    assert min(c["move"] for c in after.characters.values()) == found["objective"]
    cli("undo", "game.laden")
    assert laden.load("game.laden") == before


def test_an_answer_for_gear_that_has_changed_is_refused():
    table = party("dark-future", [thing("gold", 1, 9)])
    operation = pack(table, stash="S").operation
    with pytest.raises(Refused, match="has changed"):
        operation.run(table.update(table.stashes["S"].remove("gold")))


def test_shopping_is_paid_for_when_it_is_applied():
    def buy(coins, budget):
        table = party("glog-cyberpunk", carried=[coins])
        answer = pack(table, shop=budget, maximise="defense", then=[Goal("minimise", "worth")])
        return answer.cost, answer.operation.run(table).party["A"].find("rubles").count

    assert buy("600 rubles", "purse") == (500, 100)
    with pytest.raises(Refused, match="has only"):
        buy("600 rubles", 1300)


def test_change_that_would_break_a_condition_is_refused():
    table = party("dnd5e", carried=["1 pp"])
    answer = pack(table, shop="1 cp", require="candle", keep="count(gear) <= 2")
    with pytest.raises(Refused, match="after paying"):
        answer.operation.run(table)


def test_nothing_at_all():
    assert pack(party("dnd5e"), stash="S").objective == 0
    assert share(party("pf2e")).objective == 25


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--maximise", "wroth"], 'maximise "wroth": no value "wroth". Did you mean "worth"?'),
        (["--keep", "move"], 'keep "move": expected true or false'),
        (["--keep", "move = 6"], "Use == to compare"),
        (["--from", "Brick"], "Brick is a character, not a stash"),
        (["--ignore", "armor"], 'Did you mean "one_armour"'),
        (["--shop", "100"], "nothing in dark-future has a price"),
        (["--shop", "-5"], "below 0"),
        (["--time-limit", "0"], "above 0"),
        (["--require", "grenade to pocket"], 'no place "pocket"'),
        (["--apply"], "campaign"),
    ],
)
def test_bad_input(cli, words, message):
    assert message in cli("pack", *RAVEN, *words, status=2).stderr


def test_a_plain_share_slows_nobody_for_nothing():
    characters = {"Snail": {"base_move": 3}, "A": {}, "B": {}}
    data = {"rules": "dark-future", "characters": characters, "stashes": {"Loot": ["6 chainsaws"]}}
    answer = share(read_party(data))
    assert (answer.status, answer.objective) == ("optimal", 3)
    assert [each["move"] for each in answer.party.characters.values()] == [3, 8, 8]


def test_with_nothing_asked_nobody_is_loaded_into_the_last_band():
    loot = [{"name": "ingot", "weight": 50, "price": 10, "count": 8}]
    data = {"rules": "dnd5e", "characters": {"A": {}, "B": {}}, "stashes": {"Loot": loot}}
    party = read_party(data)
    assert [each["load"] for each in share(party).party.characters.values()] == [150, 150]
    assert pack(party, "A", stash="Loot").objective == 30
    assert pack(party, "A", stash="Loot", maximise="worth").objective == 60


def test_a_fixed_thing_is_never_dropped():
    gear = [{"name": "fatigue", "weight": 15, "fixed": True}, {"item": "chainsaw", "price": 9}]
    party = read_party({"rules": "dark-future", "characters": {"A": {"carried": gear}}})
    answer = pack(party, lose_penalty=True)
    assert [str(move) for move in answer.moves] == ["drop chainsaw"]
    assert answer.dropped.worth == 9


def test_loot_with_no_prices_is_named():
    party = read_party({"rules": "cataclysm", "characters": {"A": {}}, "stashes": {"S": ["rock"]}})
    assert "Nothing in S has a price" in pack(party, stash="S").notes[0]


def test_a_fixed_thing_in_the_stash_does_not_stop_the_rest_being_handed_out():
    stash = [thing("altar", 1, fixed=True), thing("cup", 1)]
    assert moves(share(party("dark-future", stash), maximise="move")) == ["take cup from S"]


def test_a_large_stack_of_containers_with_a_fixed_thing_in_each_is_not_dropped():
    pouches = thing("pouch", 1, count=11, contents=[thing("curse", 1, fixed=True)])
    answer = pack(party("dark-future", carried=[pouches]), minimise="load", drop=True)
    assert (answer.objective, moves(answer)) == (22, [])


@pytest.mark.parametrize("cells", [0, 10**9])
def test_an_answer_is_in_hand_before_the_general_solver_starts(monkeypatch, cells):
    monkeypatch.setattr("laden.optimise.solve.linear_program.CELLS", cells)
    monkeypatch.setattr("laden.optimise.solve.cpsat.cp_sat", lambda *_: SolverResult(None, False))
    r = random.Random(0)
    stash = [thing(f"t{n}", r.randint(1, 25), r.randint(1, 100)) for n in range(300)]
    people = {f"C{n}": {} for n in range(50)}
    crowd = read_party({"rules": "dark-future", "characters": people, "stashes": {"S": stash}})
    answer = share(crowd, maximise="worth - 3*load", keep="load <= 90")
    assert answer.status == "feasible" and not answer.party.stashes["S"].items
    assert max(each["load"] for each in answer.party.characters.values()) <= 90


def test_with_no_time_for_the_containers_the_answer_leaves_them_shut(monkeypatch):
    bag = thing("bag", 1, 5, contents=[thing("ring", 1, 100), thing("brick", 5)])
    ask = partial(
        pack,
        party("dark-future", [bag]),
        stash="S",
        keep="load <= 7",
        then=[Goal("maximise", "worth"), Goal("minimise", "load")],
    )
    monkeypatch.setattr(run, "CROWDED", 0)
    assert (ask().status, ask().party["A"]["load"]) == ("optimal", 2)

    stop, solved = Event(), run.solve

    def then_stop(*args, **named):
        found = solved(*args, **named)
        stop.set()
        return found

    monkeypatch.setattr(run, "solve", then_stop)
    answer = ask(stop=stop)
    assert (answer.status, answer.objective, answer.gap) == ("feasible", 105, None)
    assert moves(answer) == ["take bag from S"] and "container" in answer.verdict


def test_if_handing_out_everything_is_not_settled_in_time_the_most_worth_is_taken(monkeypatch):
    solved = run.solve

    def unsettled(*_):
        monkeypatch.setattr(run, "solve", solved)
        raise deadline.OutOfTime

    monkeypatch.setattr(run, "solve", unsettled)
    answer = share(party("dark-future", [thing("safe", 500, 900), thing("cup", 1, 5)]))
    assert moves(answer) == ["take cup from S"] and answer.notes[0].startswith("No way was found")


@pytest.mark.parametrize("goal", ["count(held)", "count(gear) - count(carried)"])
def test_a_place_is_used_whether_it_is_named_or_only_differs(goal):
    party = read_party(
        {"rules": {"catalogue": {"rock": {}}}, "characters": {"A": {"carried": ["rock"]}}}
    )
    assert pack(party, maximise=goal).objective == 1
