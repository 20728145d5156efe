import json

import pytest

import laden
from laden import LadenError, Party, Refused
from laden.play import timeline as module
from laden.play.timeline import Interrupted, timeline

PARTY = "examples/cataclysm.toml"


def party(rules="cataclysm", **people):
    rules = laden.load_rules(rules)
    return Party(rules).update(*(laden.character(rules, n, **data) for n, data in people.items()))


def rows(played):
    return [(event.turn, event.who, event.action, event.cost) for event in played.events]


def test_plans_repeat_and_debt_carries_over():
    two = party(A={"worn": ["socks"]}, B={"pain": 50})
    assert rows(timeline(two, {"A": "move, attack", "B": "throw"}, 3)) == [
        (1, "A", "move", 100),
        (1, "B", "throw", 125),
        (2, "A", "attack", 65),
        (2, "A", "move", 100),
        (2, "B", "throw", 125),
        (3, "A", "attack", 65),
    ]


def test_waiting_gives_up_the_points_left():
    assert [e.cost for e in timeline(party(A={}), {"A": "attack, wait"}, 2).events] == [65, 35] * 2


def test_speed_is_read_again_as_the_state_changes():
    laden_down = party(A={"worn": ["socks"], "held": [{"name": "anvil", "weight": 680}]})
    played = timeline(laden_down, {"A": "throw anvil, wait, wait"}, 3)
    assert rows(played) == [(1, "A", "throw", 125), (3, "A", "wait", 100)]  # 25 points, then 100s
    assert played.party["A"]["load"] == 1


def test_a_step_names_its_terrain_or_item():
    one = party(A={"carried": ["boots[fit]", "boots"]})
    played = timeline(one, {"A": "wear boots[fit, place=carried], move window, move"}, 8)
    assert [event.cost for event in played.events] == [350, 424, 124]


def test_the_seed_decides_the_run():
    one = party(A={"held": ["katana"]})
    first, again, other = (rows(timeline(one, {"A": "attack"}, 40, seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert {cost for *_, cost in first} == {161, 81}


def test_a_refused_step_names_its_turn():
    with pytest.raises(Refused, match="turn 3: A can't fire: crossbow is not loaded"):
        timeline(party(A={"held": ["crossbow[loaded]"]}), {"A": "fire"}, 5)


def test_a_refused_plan_keeps_what_was_played():
    one = party(A={"held": ["crossbow[loaded]"]}, B={})
    plans = {"B": "wait", "A": "fire"}
    with pytest.raises(Interrupted) as caught:
        timeline(one, plans, 5)
    played, whole = caught.value.played, timeline(one, plans, 2)
    assert (played.turns, played.seconds, played.party) == (2, 12, whole.party)
    assert played.events[:-1] == whole.events
    assert rows(played)[-1][:3] == (3, "B", "wait")


def test_a_plan_whose_made_up_thing_runs_out_is_interrupted():
    eat = {"item": {}, "cost": "100", "changes": [{"use_up": True}]}
    rules = {"extends": "cataclysm", "actions": {"eat": eat}}
    one = party(rules, A={"carried": [{"name": "bun", "count": 4, "weight": 1}]})
    with pytest.raises(Interrupted, match="turn 5: ") as caught:
        timeline(one, {"A": "eat bun"}, 9)
    assert [event.turn for event in caught.value.played.events] == [1, 2, 3, 4]


def test_the_command_shows_the_turns_before_a_refusal(cli, tmp_path):
    text = 'rules = "cataclysm"\n[characters.A]\nheld = ["crossbow[loaded]"]\n'
    (tmp_path / "a.toml").write_text(text)
    result = cli("timeline", "a.toml", "--plan", "fire", status=1)
    assert "A fires crossbow" in result.stdout
    assert result.stderr.startswith("turn 3: A can't fire")
    data = json.loads(cli("timeline", "a.toml", "--plan", "fire", "--json", status=1).stdout)
    assert (len(data["events"]), data["turns"], data["refused"]) == (1, 2, result.stderr.strip())


def test_the_worst_penalty_still_advances_the_clock():
    one = party(A={"terrain": 1, "traits": ["insect wings", "hooves"], "pain": 99999})
    assert [event.cost for event in timeline(one, {"A": "move"}, 2).events] == [1] * 80


def test_too_many_actions_are_refused(monkeypatch):
    monkeypatch.setattr(module, "MOST_EVENTS", 5)
    with pytest.raises(LadenError, match="over 5 actions"):
        timeline(party(A={}), {"A": "move"}, 50)


def test_an_action_with_no_cost_cannot_be_planned():
    one = party({"extends": "cataclysm", "actions": {"hum": {}}}, A={})
    with pytest.raises(LadenError, match='"hum" has no cost'):
        timeline(one, {"A": "hum"}, 1)


def test_the_command_prints_events_as_json(cli):
    shown = cli("timeline", PARTY, "--turns", 11, "--plan", "tobin: Take Off", "--json").stdout
    events = json.loads(shown)["events"]
    assert [(e["turn"], e["who"], e["action"], e["cost"], e["seconds"]) for e in events] == [
        (turn, "Tobin", "take off", 250, 6 * (turn - 1)) for turn in (1, 3, 6, 9)
    ]


@pytest.mark.parametrize(
    "words, message",
    [
        ([PARTY, "--plan", "move"], "whose plan"),
        ([PARTY, "--plan", "Wren:"], "has no steps"),
        ([PARTY, "--plan", "Wren: mve"], 'Wren\'s plan: no action "mve"'),
        ([PARTY, "--plan", "Wren: move windw"], 'Did you mean "window"'),
        ([PARTY, "--plan", "Wren: move", "--plan", "wren: wait"], "two plans"),
        ([PARTY, "--plan", "Wren: move", "--turns", 0], "from 1 to"),
        (["examples/dark-future.toml", "--plan", "Raven: move"], "has no [clock]"),
    ],
)
def test_the_command_explains_bad_input(cli, words, message):
    assert message in cli("timeline", *words, status=2).stderr
