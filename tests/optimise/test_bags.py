"""Hoards with containers, too large for brute force."""

import random

import numpy as np
import pytest

from benchmarks import bags
from laden.optimise import pack, share
from laden.optimise.solve import aggregation, cpsat, levels, search, tidying, translation
from laden.optimise.solve.local_search import tidier
from laden.optimise.solve.problem import SolverResult
from laden.party.reader import read_party


@pytest.mark.parametrize("strengths", [[4], [4, 3, 2, 2]], ids=["one", "four"])
@pytest.mark.parametrize("seed", range(2))
def test_a_pathfinder_hoard_is_proved_and_equals_a_hand_written_model(seed, strengths):
    party, stacks = bags.hoard(random.Random(seed), strengths)
    if len(strengths) == 1:
        answer = pack(party, stash="Hoard", keep="not encumbered")
    else:
        answer = share(party, most="worth", keep="not encumbered")
    assert (answer.status, answer.outfit_changed) == ("optimal", False)
    assert 100 * answer.taken.worth == bags.by_cp_sat(stacks, strengths, grouped=True)


def generated(r, game, people):
    def thing(n):
        size = (
            {"bulk": r.choice([0.1, 1, 1, 3])}
            if game == "pf2e"
            else {"weight": r.choice([2, 9, 25])}
        )
        return {
            "name": f"thing {n}",
            "price": r.randint(0, 40),
            "count": r.choice([1, 1, 3]),
            **size,
        }

    def bag(n):
        figures = {
            "pf2e": {"bulk": r.randint(0, 1), "holds": r.randint(2, 6), "ignores": r.randint(0, 3)},
            "dnd5e": {"weight": 3, "holds": r.randint(10, 60), "weightless": r.random() < 0.7},
            "gurps": {
                "weight": 2,
                "capacity": 30,
                "reduces_percent": 50,
                "reduces_by": r.randint(0, 5),
            },
        }[game]
        return {"name": f"bag {n}", **figures, "contents": [thing(-n)] if r.random() < 0.4 else []}

    extras = ["25 arrows", "1500 sp"] if game == "pf2e" else []
    characters = {f"C{n}": {"carried": [bag(10 + n), thing(20 + n)]} for n in range(people)}
    stash = [*map(thing, range(1, 9)), bag(30), bag(31), *extras]
    data = {"rules": game, "characters": characters, "stashes": {"Hoard": stash}}
    return read_party(data | {"options": {"variant": True} if game == "dnd5e" else {}})


@pytest.mark.parametrize("game", ["pf2e", "dnd5e", "gurps"])
def test_the_reformulations_change_no_result(game, monkeypatch, seeds=range(4)):
    def outcome(seed):
        r = random.Random(seed)
        party = generated(r, game, 1 + seed % 2)
        answer = share(party, most="worth", repack=True, no_slower=r.random() < 0.6)
        assert answer.status == "optimal"
        paces = [c[party.rules.book.slowest.name] for c in answer.party.characters.values()]
        return answer.objective, min(paces), sum(paces)

    expected = list(map(outcome, seeds))
    monkeypatch.setattr(aggregation, "CELLS", 0)
    monkeypatch.setattr(levels, "STEPS", 1)
    monkeypatch.setattr(translation, "with_perspective", lambda _, limits, goal: [*limits, goal])
    assert list(map(outcome, seeds)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_cuts_and_the_relaxation_leave_an_answer_as_tidy(seed, monkeypatch):
    party, _ = bags.hoard(random.Random(seed), [4])
    tidy, scores = tidying.tidy, []

    def watched(self):
        tidy(self)
        scores.append(self.scores)

    monkeypatch.setattr(search, "tidy", watched)
    pack(party, stash="Hoard", keep="not encumbered")
    monkeypatch.setattr(cpsat, "FIRST_TRY", 5)
    monkeypatch.setattr(translation.Translation, "bundle_cuts", lambda *_: None)
    monkeypatch.setattr(tidying, "_tidy_relaxed", lambda *_: False)
    pack(party, stash="Hoard", keep="not encumbered")
    assert scores[0] == scores[1]


def test_local_search_joins_pieces_and_sends_them_home():
    answer = np.array([[1], [0], [2], [3]])
    found = [each[:, 0].tolist() for each in tidier(answer, 0, home=1)]
    assert found == [[1, 2, 0, 3], [1, 3, 2, 0], [1, 0, 0, 5], [1, 0, 5, 0]]


def test_a_party_fills_the_hoards_bags_before_the_general_solver_starts(monkeypatch):
    monkeypatch.setattr(cpsat, "cp_sat", lambda *_: SolverResult(None, proved=False))
    stash = [{"name": f"bust {n}", "weight": 100 + n, "price": 50} for n in range(20)]
    data = {"characters": {n: {} for n in "ABCD"}, "stashes": {"S": [*stash, "2 bags of holding"]}}
    answer = share(read_party({"rules": "dnd5e", **data}), most="worth", no_slower=True)
    assert sum(answer.taken.things.values()) == 2 + 2 * 4 + 4


def test_a_cap_of_no_limit_does_not_make_everything_a_container():
    loot = [{"name": f"idol {n}", "weight": n, "treasure": True} for n in (270, 450)]
    data = {"characters": {"A": {"worn": ["leather"]}}, "stashes": {"S": ["bag of holding", *loot]}}
    answer = pack(
        read_party({"rules": "bx", **data}), stash="S", maximise="load", keep="speed >= 60"
    )
    assert answer.objective == 800
