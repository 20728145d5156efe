"""The optimiser beside OR-Tools' KnapsackSolver and hand-written CP-SAT and HiGHS models.

Each side starts from its own data in memory (a loaded party; lists of integers) and ends with the
chosen items, so model building is counted and imports are not. Everything has one thread, and the
peers are asked for a gap of 0. Their models are what a person would write for the one question:
the band is already a weight limit, except in sharing, where the band is the goal. Laden also reads
the formulas, settles ties by the least penalty and the fewest moves, builds the party and confirms
it on the sheet. It words the moves only when they are read, which is not timed.

- Loot: Dark Future, the most worth that keeps `move >= 5`. Weights are 0.1 to 10. Prices are
  independent of weight, or within 100 of 100 times it (correlated), or just 100 more than that
  (strongly correlated). The budget is a second limit, on a cost of 1 to 100 each, at half of what
  the best loot without it costs.
- Outfit: the most defense from 6 slots of 150 garments each, within a weight limit.
- Sharing: 200 things among 5 characters, so that the slowest is fastest. They weigh 90% of what
  the party can carry in the fourth band, or exactly that. Loose sharing varies much from hoard to
  hoard, so it is a geometric mean over 20. It is also timed against HiGHS with a second model
  for Laden's first tie, the sum of the moves.

KnapsackSolver runs its branch and bound and its divide and conquer on the cases with one limit, and
is the only peer at 50,000 items. A peer that has not proved its answer after 5 seconds counts as 5
seconds. The target is 2× where the best peer takes over 10 ms.
"""

import json
import random
import tempfile
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measure import LADEN, SHEET, Result, command, race, times
from laden.optimise import pack, share
from laden.optimise.solve import cpsat
from laden.party.reader import read_party

PATIENCE = 5
BANDS = [2000, 4000, 5500, 7000, 8000, 9000, 10000, 10500]  # in hundredths; each costs 1 of move 8

PRICES = {
    "independent": lambda r, weight: r.randint(1, 1000),
    "correlated": lambda r, weight: max(1, weight + r.randint(-100, 100)),
    "strongly correlated": lambda r, weight: weight + 100,
}
KNAPSACK_METHODS = {
    "KnapsackSolver's branch and bound": "MULTIDIMENSION_BRANCH_AND_BOUND",
    "KnapsackSolver's divide and conquer": "DIVIDE_AND_CONQUER",
}
OUTFIT_RULES = {
    "item": {"weight": 0, "defense": 0, "slot": 0},
    "character": {"load": "sum(i.weight for i in gear)", "defense": "sum(i.defense for i in worn)"},
    "checks": {
        "slots": {"require": "all(g.count <= 1 for g in grouped(worn, slot))", "says": "Two."}
    },
}


def by_cp_sat(values, limits):
    """The best 0-1 choice. Each limit is the things that it covers, their sizes, and the room."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    take = [model.new_bool_var("") for _ in values]
    for things, sizes, room in limits:
        model.add(cp_model.LinearExpr.weighted_sum([take[n] for n in things], sizes) <= room)
    model.maximize(cp_model.LinearExpr.weighted_sum(take, values))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, PATIENCE
    if solver.solve(model) != cp_model.OPTIMAL:
        return None
    return sum(value for value, taken in zip(values, take, strict=True) if solver.value(taken))


def by_knapsack_solver(method, values, weights, room):
    from ortools.algorithms.python.knapsack_solver import KnapsackSolver, SolverType

    solver = KnapsackSolver(getattr(SolverType, f"KNAPSACK_{method}_SOLVER"), "")
    solver.init(values, [weights], [room])
    solver.set_time_limit(PATIENCE)
    solver.solve()
    chosen = sum(value for n, value in enumerate(values) if solver.best_solution_contains(n))
    return chosen if solver.is_solution_optimal() else None


def highs_model(costs, tops, rows):
    """Integer columns from 0 to `tops`, and rows of (low, high, columns, factors), solved."""
    import highspy

    highs, size = highspy.Highs(), len(costs)
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "time_limit": 1.0 * PATIENCE}
    for name, value in options.items():
        highs.setOptionValue(name, value)
    highs.addVars(size, [0] * size, tops)
    highs.changeColsCost(size, list(range(size)), costs)
    highs.changeColsIntegrality(size, list(range(size)), [highspy.HighsVarType.kInteger] * size)
    for low, high, columns, factors in rows:
        highs.addRow(low, high, len(columns), list(columns), factors)
    highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return sum(c * round(x) for c, x in zip(costs, highs.getSolution().col_value, strict=True))


def by_highs(values, limits):
    rows = [(0, room, things, sizes) for things, sizes, room in limits]
    return highs_model(values, [1] * len(values), rows)


def shared_by_cp_sat(weights, loads):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    has = [[model.new_bool_var("") for _ in weights] for _ in loads]
    band = [model.new_bool_var("") for _ in BANDS]
    model.add_exactly_one(band)
    for takers in zip(*has, strict=True):
        model.add_exactly_one(takers)
    limit = cp_model.LinearExpr.weighted_sum(band, BANDS)
    for things, load in zip(has, loads, strict=True):
        model.add(load + cp_model.LinearExpr.weighted_sum(things, weights) <= limit)
    model.maximize(cp_model.LinearExpr.weighted_sum(band, range(8, 0, -1)))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, PATIENCE
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


def shared_by_highs(weights, loads):
    size = len(weights) * len(loads)
    band = range(size, size + len(BANDS))
    rows = [(1, 1, band, [1] * len(band))]
    rows += [(1, 1, range(n, size, len(weights)), [1] * len(loads)) for n in range(len(weights))]
    for n, load in enumerate(loads):
        things = range(n * len(weights), (n + 1) * len(weights))
        rows.append((-BANDS[-1], -load, [*things, *band], [*weights, *(-top for top in BANDS)]))
    return highs_model([0] * size + list(range(8, 0, -1)), [1] * (size + len(band)), rows)


def ties_by_highs(weights, loads):
    """The highest sum of moves that leaves the slowest as fast as can be."""
    slowest, size = shared_by_highs(weights, loads), len(weights) * len(loads)
    moves = range(8, slowest - 1, -1)
    rows = [(1, 1, range(n, size, len(weights)), [1] * len(loads)) for n in range(len(weights))]
    for n, load in enumerate(loads):
        things = range(n * len(weights), (n + 1) * len(weights))
        band = range(size + n * len(moves), size + (n + 1) * len(moves))
        tops = [-top for top in BANDS[: len(moves)]]
        rows.append((1, 1, band, [1] * len(band)))
        rows.append((-BANDS[-1], -load, [*things, *band], [*weights, *tops]))
    costs = [0] * size + [*moves] * len(loads)
    return highs_model(costs, [1] * len(costs), rows)


def hoard(r, size, prices):
    weights = [r.randint(10, 1000) for _ in range(size)]
    values = [PRICES[prices](r, weight) for weight in weights]
    return weights, values, [r.randint(1, 100) for _ in weights]


def loot(r, size, prices, budgeted=False):
    weights, values, costs = hoard(r, size, prices)
    stash = [
        {"name": f"thing {n}", "weight": Fraction(w, 100), "price": v, "cost": c}
        for n, (w, v, c) in enumerate(zip(weights, values, costs, strict=True))
    ]
    rules = {"extends": "dark-future", "item": {"cost": 0}}
    party = read_party({"rules": rules, "characters": {"A": {}}, "stashes": {"Hoard": stash}})
    keep, limits = ["move >= 5"], [(range(size), weights, BANDS[3])]
    if budgeted:
        spent = "sum(i.cost for i in gear)"
        budget = pack(party, stash="Hoard", keep=keep).party["A"].ask(spent) // 2
        keep.append(f"{spent} <= {budget}")
        limits.append((range(size), costs, budget))
    runners = {"Laden": lambda: pack(party, stash="Hoard", maximise="worth", keep=keep)}
    if size < 50_000:
        runners["CP-SAT"] = lambda: by_cp_sat(values, limits)
        runners["HiGHS"] = lambda: by_highs(values, limits)
    if not budgeted:
        for name, method in KNAPSACK_METHODS.items():
            runners[name] = partial(by_knapsack_solver, method, values, weights, BANDS[3])
    return runners


def outfit(r):
    weights, values, _ = hoard(r, 900, "correlated")
    stash = [
        {"name": f"thing {n}", "weight": Fraction(w, 100), "defense": v, "slot": n // 150}
        for n, (w, v) in enumerate(zip(weights, values, strict=True))
    ]
    party = read_party({"rules": OUTFIT_RULES, "characters": {"A": {}}, "stashes": {"Shop": stash}})
    limits = [(range(900), weights, 2500)]
    limits += [(range(n, n + 150), [1] * 150, 1) for n in range(0, 900, 150)]
    return {
        "Laden": lambda: pack(party, stash="Shop", maximise="defense", keep="load <= 25"),
        "CP-SAT": lambda: by_cp_sat(values, limits),
        "HiGHS": lambda: by_highs(values, limits),
    }


def sharing(r, fullness):
    """The runners, and a peer that also settles the first tie."""
    loads = [r.randint(500, 2500) for _ in range(5)]
    total = int(sum(BANDS[3] - load for load in loads) * fullness)
    cuts = sorted(r.sample(range(1, total), 199))
    weights = [b - a for a, b in zip([0, *cuts], [*cuts, total], strict=True)]
    characters = {
        f"C{n}": {"carried": [{"name": "kit", "weight": Fraction(load, 100)}]}
        for n, load in enumerate(loads)
    }
    stash = [{"name": f"thing {n}", "weight": Fraction(w, 100)} for n, w in enumerate(weights)]
    party = read_party({"rules": "dark-future", "characters": characters, "stashes": {"H": stash}})
    runners = {
        "Laden": lambda: share(party, "H", maximise="move"),
        "CP-SAT": lambda: shared_by_cp_sat(weights, loads),
        "HiGHS": lambda: shared_by_highs(weights, loads),
    }
    return runners, lambda: ties_by_highs(weights, loads)


def cases(r):
    for size in (50, 500, 5000):
        for prices in ("independent", "correlated"):
            for budgeted in (False, True):
                name = f"{size:,} items, {prices}" + (", with a budget" if budgeted else "")
                yield name, loot(r, size, prices, budgeted)
    yield "an outfit of 6 slots with 150 choices each", outfit(r)
    yield "200 items among 5, exactly full", sharing(r, 1)[0]
    yield "5,000 items, strongly correlated", loot(r, 5000, "strongly correlated")
    for prices in ("independent", "strongly correlated"):
        yield f"50,000 items, {prices}", loot(r, 50_000, prices)


def timed(runners):
    """Each runner's best time. One that is slow, or far behind the other peer, runs only once."""
    answers = {}
    first = race({n: lambda n=n: answers.update({n: runners[n]()}) for n in runners}, rounds=1)
    ours = answers.pop("Laden")
    assert ours.status == "optimal", ours
    assert set(answers.values()) <= {ours.objective, None}, (ours, answers)
    near = min(3.0, 3 * min(first[name] for name in answers))
    rounds = 20 if near < 0.1 else 4
    again = race({n: run for n, run in runners.items() if n == "Laden" or first[n] < near}, rounds)
    return {name: min(first[name], again.get(name, PATIENCE)) for name in runners}


def loose_sharing(r, hoards=20):
    races = []
    for _ in range(hoards):
        runners, with_ties = sharing(r, 0.9)
        assert with_ties() == sum(c["move"] for c in runners["Laden"]().party.characters.values())
        races.append(timed(runners) | race({"HiGHS, with the tie": with_ties}, rounds=3))
    means = {name: geometric_mean(each[name] for each in races) for name in races[0]}
    with_ties = means.pop("HiGHS, with the tie")
    yield against_best("200 items among 5, loose", means)
    found = {"Laden": means["Laden"], "HiGHS": with_ties}
    yield against_best("the same, with the peer settling the first tie", found)


def against_best(name, found):
    peer = min(seconds for who, seconds in found.items() if who != "Laden")
    target = 2 if peer > 0.01 else None
    return Result(name, peer / found["Laden"], at_least=target, detail=times(found))


def whole_command(r):
    weights, values, _ = hoard(r, 60, "independent")
    stash = [
        {"name": f"thing {n}", "weight": w / 100, "price": v}
        for n, (w, v) in enumerate(zip(weights, values, strict=True))
    ]
    raven = {"worn": ["light armour"], "held": ["submachine gun"], "carried": ["3 grenades"]}
    data = {"rules": "dark-future", "characters": {"Raven": raven}, "stashes": {"Hoard": stash}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "party.json")
        path.write_text(json.dumps(data), "utf-8")
        words = ["pack", path, "--from", "Hoard", "--maximise", "worth", "--keep", "move >= 6"]
        found = race({"pack": command([*LADEN, *words]), "sheet": command(SHEET)}, rounds=7)
    name = "the whole command on 60 items, against a sheet"
    return Result(name, found["pack"] / found["sheet"], at_most=3, detail=times(found))


def run(seed=5):
    r = random.Random(seed)
    workers, cpsat.WORKERS = cpsat.WORKERS, 1
    try:
        results = [against_best(name, timed(runners)) for name, runners in cases(r)]
        loose, with_the_tie = loose_sharing(r)
    finally:
        cpsat.WORKERS = workers
    yield from (*results, loose, with_the_tie)
    yield Result("the geometric mean", geometric_mean(each.value for each in (*results, loose)))
    yield whole_command(r)
