"""Problems too large for brute force: each quick solver agrees with CP-SAT alone."""

import random
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from ortools.sat.python.cp_model import CpSolver

from benchmarks.optimise import loot
from laden.optimise import pack, share
from laden.optimise.solve import cpsat, knapsack
from laden.optimise.solve.bellman import BellmanTable
from laden.party.reader import read_party
from tests.optimise.parties import thing

RULES = {
    "extends": "dark-future",
    "item": {"cost": 0, "slot": 0, "charm": {"default": 0, "min": -100}},
    "checks": {
        "slots": {"require": "all(g.count <= 1 for g in grouped(worn, slot))", "says": "Two."}
    },
}


def hoard(r, size, people=1, heaviest=100):
    def thing(n):
        weight = r.randint(1, heaviest)
        return {
            "name": f"thing {n}",
            "weight": weight / 10,
            "price": max(1, weight + r.randint(-10, 10)) if close else r.randint(1, 100),
            "cost": r.randint(1, 30),
            "slot": r.randint(1, 4),
            "charm": r.randint(-5, 20),
            "count": r.choice([1, 1, 1, 1, 2, 7]),
        }

    close = r.random() < 0.5
    characters = {f"C{n}": {"carried": [thing(-n)]} for n in range(people)}
    stashes = {"Hoard": list(map(thing, range(1, size)))}
    return read_party({"rules": RULES, "characters": characters, "stashes": stashes})


SHAPES = {
    "one limit": lambda r: pack(hoard(r, 70), stash="Hoard", keep="move >= 5"),
    "a budget too": lambda r: pack(
        hoard(r, 50), stash="Hoard", keep=["move >= 5", "sum(i.cost for i in gear) <= 200"]
    ),
    "a floor": lambda r: pack(
        hoard(r, 50), stash="Hoard", minimise="load", keep="worth >= 900", drop=True
    ),
    "three limits": lambda r: pack(
        hoard(r, 30),
        stash="Hoard",
        keep=["load <= 60", "count(gear) <= 14", "sum(i.charm for i in gear) >= 120"],
        drop=True,
    ),
    "an exact amount": lambda r: pack(hoard(r, 25), stash="Hoard", keep="load == 77.7"),
    "slots": lambda r: pack(
        hoard(r, 120),
        stash="Hoard",
        maximise="sum(i.price for i in worn)",
        keep="load <= 20",
        drop=True,
    ),
    "levels": lambda r: pack(hoard(r, 30), stash="Hoard", maximise="move", keep="worth >= 900"),
    "bins": lambda r: share(hoard(r, 14, people=3, heaviest=150), maximise="move"),
    "bins with leftovers": lambda r: share(hoard(r, 12, people=2), most="worth", keep="move >= 7"),
}


def outcome(shape, seed):
    answer = SHAPES[shape](random.Random(seed))
    assert answer.status != "feasible" and "note" not in [r.topic for r in answer.remarks]
    paces = [character["move"] for character in answer.party.characters.values()]
    moves = sum(move.count for move in answer.moves)
    return answer.status, answer.objective, min(paces), sum(paces), moves


@pytest.mark.parametrize("shape", SHAPES)
def test_the_quick_solvers_agree_with_the_general_one(shape, monkeypatch, seeds=range(4)):
    quick = [outcome(shape, seed) for seed in seeds]
    # With so little room, the dynamic programme has to admit that it has proved nothing.
    monkeypatch.setattr(knapsack, "PASSES", ((6, 2), (12, 4)))
    assert [outcome(shape, seed) for seed in seeds] == quick
    monkeypatch.setattr(knapsack, "CELLS", -1)  # nor does a table then settle one limit
    assert [outcome(shape, seed) for seed in seeds] == quick
    monkeypatch.setattr("laden.optimise.solve.linear_solvers.as_linear_program", lambda *_: None)
    assert [outcome(shape, seed) for seed in seeds] == quick


@pytest.mark.parametrize("shape", ["one limit", "a budget too", "a floor", "slots"])
def test_plain_shapes_need_no_general_solver(shape, monkeypatch):
    monkeypatch.setattr(cpsat, "cp_sat", None)
    assert outcome(shape, 1)[0] == "optimal"


def test_the_table_agrees_with_trying_every_choice():
    for r in map(random.Random, range(200)):
        group = np.repeat(range(4), [r.randint(1, 3) for _ in range(4)])
        gains, uses = (np.array([r.randint(-5, 12) for _ in group]) for _ in range(2))
        room = r.randint(-5, 25)
        choices = map(list, product(*(np.flatnonzero(group == n) for n in range(4))))
        fitting = [choice for choice in choices if uses[choice].sum() <= room]
        if (best := BellmanTable(group, gains, uses, room).best()) is None:
            assert not fitting
        else:
            assert best.tolist() in fitting
            assert gains[best].sum() == max(gains[choice].sum() for choice in fitting)


@pytest.mark.parametrize("seed", range(6))
def test_worth_that_follows_weight_needs_no_table_or_general_solver(seed, monkeypatch):
    monkeypatch.setattr(cpsat, "cp_sat", None)
    monkeypatch.setattr(knapsack, "BellmanTable", None)
    runners = loot(random.Random(seed), 2000, "strongly correlated")
    answer, best = runners["Laden"](), runners["KnapsackSolver's divide and conquer"]()
    assert (answer.status, answer.objective) == ("optimal", best)


@pytest.mark.parametrize(("things", "to_the_burdened"), [(10, False), (45, True)])
def test_those_with_no_penalty_take_it_all_if_they_can(things, to_the_burdened, monkeypatch):
    monkeypatch.setattr(cpsat, "cp_sat", None)
    loads = {"Brick": 21, "Raven": 1, "Wren": 1}
    characters = {name: {"carried": [thing("kit", load)]} for name, load in loads.items()}
    stashes = {"Hoard": [thing(f"thing {n}", 1) for n in range(things)]}
    party = read_party({"rules": "dark-future", "characters": characters, "stashes": stashes})
    answer = share(party, maximise="move")
    assert answer.status == "optimal"
    assert [each["move"] for each in answer.party.characters.values()] == [7, 8, 8]
    assert (answer.party["Brick"]["load"] > 21) is to_the_burdened


@pytest.mark.parametrize(("weights", "moves"), [([13, 13, 7, 7], [8, 8]), ([13, 13, 13], [7, 8])])
def test_the_speed_that_the_total_allows_may_be_out_of_reach(weights, moves):
    stashes = {"Hoard": [thing(f"thing {n}", weight) for n, weight in enumerate(weights)]}
    data = {"rules": "dark-future", "characters": {"A": {}, "B": {}}, "stashes": stashes}
    answer = share(read_party(data), maximise="move")
    assert (answer.status, answer.objective, answer.gap) == ("optimal", min(moves), 0)
    assert sorted(each["move"] for each in answer.party.characters.values()) == moves


def test_a_plain_question_does_not_load_or_tools(cli):
    code = (
        "import sys, laden, laden.optimise; assert 'numpy' not in sys.modules;"
        "party = laden.load('examples/dark-future.toml');"
        "laden.optimise.pack(party, 'Raven', stash='Wreck', keep='move >= 6');"
        "assert 'ortools' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_general_solver_is_never_given_the_extreme_of_a_long_sum(monkeypatch):
    """Its presolve would list the sum's values, and ignore the time limit while it did."""
    solve, sizes = CpSolver.solve, []

    def watched(solver, model, *others):
        extremes = [c.lin_max for c in model.proto.constraints if c.has_lin_max()]
        sizes.extend(len(part.vars) for extreme in extremes for part in extreme.exprs)
        return solve(solver, model, *others)

    monkeypatch.setattr(CpSolver, "solve", watched)
    party = hoard(random.Random(1), 12)
    pack(party, stash="Hoard", maximise="abs(worth - 9 * load) * count(gear)", keep="load < 30")
    assert max(sizes) == 1
