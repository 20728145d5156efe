"""Pathfinder hoards with containers, beside CP-SAT models written by hand for just that game.

A fighter with a backpack finds 60 stacks, 4,650 coins, two sacks, a backpack and a bag of holding,
and takes the most worth that leaves her unencumbered. Then four such characters share it. Each
figure is over many hoards.

Both models treat bags as bins, order like bags, and count bundles in linear form. One has a
variable for each stack in each bag. The other groups the things by their Bulk, as Laden does. They
start from lists of integers, and find only the best worth. Laden starts from the party, and also
settles the ties and confirms the answer on the sheet. So a third peer follows the grouped model
with a second search for the fewest splits and moves, with the limit that each of Laden's has.
Everything has one thread, and is timed in CPU time. A peer with no proof after 5 seconds counts as
5 seconds.
"""

import random
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

from benchmarks.measure import Result, times
from laden.optimise import pack, share
from laden.optimise.solve import cpsat
from laden.party.reader import read_party

PATIENCE = 5
FIGHTER = {
    "traits": ["hefty hauler"],
    "worn": [
        "half plate",
        {"item": "backpack", "contents": ["rope", "bedroll", "repair toolkit", "5 torches"]},
    ],
    "held": ["longsword", "steel shield"],
    "carried": ["longbow", "20 arrows", "13 gp"],
}
BAGS = ["sack", "sack", "backpack", "bag of holding"]


@dataclass
class Stack:
    """Bulk is in tenths, for a whole `bundle`, and a price is in copper."""

    count: int
    bulk: int
    price: int = 0
    bundle: int = 1
    home: int | None = None  # of the character's own things: 0 if loose, and 1 in the backpack


@dataclass
class Bag:
    bulk: int
    holds: int
    ignores: int
    price: int


# The same things, as the hand-written models take them.
OUTFIT_BULK = 50
OWN = [
    Stack(1, 20, home=0),
    Stack(20, 1, bundle=10, home=0),
    Stack(13, 10, bundle=1000, home=0),
    Stack(1, 1, home=1),
    Stack(1, 1, home=1),
    Stack(1, 10, home=1),
    Stack(5, 1, home=1),
]
OWN_BAG = Bag(0, 49, 20, 0)
LOOSE_BAGS = [Bag(1, 89, 0, 1), Bag(1, 89, 0, 1), Bag(1, 49, 20, 10), Bag(10, 259, 250, 7500)]


def hoard(r, strengths):
    """The party, and the hoard's stacks."""
    stacks = [
        Stack(
            r.choice([1, 1, 1, 2, 5]),
            r.choice([0, 1, 1, 10, 10, 10, 20, 20, 30, 40]),
            100 * r.randint(1, 300),
        )
        for _ in range(60)
    ]
    things = [
        {"name": f"loot {n}", "bulk": s.bulk / 10, "price": s.price // 100, "count": s.count}
        for n, s in enumerate(stacks)
    ]
    characters = {f"C{n}": FIGHTER | {"strength_mod": mod} for n, mod in enumerate(strengths)}
    stashes = {"Hoard": ["3400 sp", "1250 gp", *BAGS, *things]}
    party = read_party({"rules": "pf2e", "characters": characters, "stashes": stashes})
    return party, [*stacks, Stack(3400, 10, 10, 1000), Stack(1250, 10, 100, 1000)]


def by_cp_sat(stacks, strengths, grouped, best=None):
    """The most worth that can be taken, if proved in time. Given that `best`, it tidies."""
    from ortools.sat.python import cp_model

    model, total = cp_model.CpModel(), cp_model.LinearExpr.sum
    alone = len(strengths) == 1  # only then may their own things move
    has = [[model.new_bool_var("") for _ in LOOSE_BAGS] for _ in strengths]
    for takers in zip(*has, strict=True):
        model.add_at_most_one(takers)
    first, second = (total([(n + 1) * row[bag] for n, row in enumerate(has)]) for bag in (0, 1))
    model.add(first >= second)
    spots = [(who, n) for who in range(len(strengths)) for n in range(len(LOOSE_BAGS) + 2)]

    worth = [bag.price * there for row in has for bag, there in zip(LOOSE_BAGS, row, strict=True)]
    classes, untidy = defaultdict(list), []
    for n, stack in enumerate([*stacks, *OWN] if alone else stacks):
        taken = model.new_int_var(0 if stack.home is None else stack.count, stack.count, "")
        worth.append(stack.price * taken)
        apart = not grouped or (best and (stack.count > 1 or stack.home is not None))
        classes[stack.bulk, stack.bundle, n if apart else -1].append((taken, stack))
        untidy.append(taken)
    counts = {spot: defaultdict(list) for spot in spots}
    for (bulk, bundle, _), members in classes.items():
        if not bulk:
            continue
        most, stack = sum(stack.count for _, stack in members), members[0][1]
        shares = [model.new_int_var(0, most, "") for _ in spots]
        model.add(total(shares) == total([taken for taken, _ in members]))
        for spot, count in zip(spots, shares, strict=True):
            counts[spot][bulk, bundle].append(count)
        if best and stack.home is not None:
            untidy.append(-shares[stack.home])
        if best and stack.count > 1:
            pieces, splits = [model.new_bool_var("") for _ in spots], model.new_int_var(0, most, "")
            for count, piece in zip(shares, pieces, strict=True):
                model.add(count <= most * piece)
            model.add(splits >= total(pieces) - 1)
            untidy.append(10_000 * splits)
    for who in () if alone else range(len(strengths)):
        for stack in OWN:
            counts[who, stack.home][stack.bulk, stack.bundle].append(stack.count)

    def bulk_in(spot, there):
        parts = []
        for (bulk, bundle), some in counts[spot].items():
            whole = total(some)
            if bundle > 1:
                whole = model.new_int_var(0, 10, "")
                model.add(total(some) <= bundle * whole + (bundle - 1) * there)
            parts.append(bulk * whole)
        return total(parts)

    for who, strength in enumerate(strengths):
        load = [OUTFIT_BULK, bulk_in((who, 0), 1)]
        for n, (bag, there) in enumerate(zip([OWN_BAG, *LOOSE_BAGS], [1, *has[who]], strict=True)):
            inside, counted = bulk_in((who, n + 1), there), model.new_int_var(0, bag.holds, "")
            model.add(inside <= bag.holds * there)
            model.add(counted >= inside - bag.ignores * there)
            load += [counted, bag.bulk * there]
        model.add(total(load) <= 10 * (7 + strength) + 9)
    solver = cp_model.CpSolver()
    if best:
        model.add(total(worth) >= best)
        model.minimize(total(untidy))
        solver.parameters.max_deterministic_time = cpsat.FIRST_TRY
    else:
        model.maximize(total(worth))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, PATIENCE
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


def timed(run):
    start = time.process_time()
    found = run()
    return found, time.process_time() - start


def race(seed, strengths):
    """Each side's seconds on one hoard."""
    party, stacks = hoard(random.Random(seed), strengths)
    if len(strengths) == 1:
        answer, ours = timed(lambda: pack(party, stash="Hoard", keep="not encumbered"))
    else:
        answer, ours = timed(lambda: share(party, "Hoard", most="worth", keep="not encumbered"))
    assert answer.status == "optimal", answer
    seconds = {"Laden": ours}
    for name, grouped in (("by stack", False), ("by Bulk", True)):
        worth, seconds[name] = timed(partial(by_cp_sat, stacks, strengths, grouped))
        assert worth in (None, 100 * answer.taken.worth), (worth, answer.taken)
    _, tidying = timed(partial(by_cp_sat, stacks, strengths, True, worth))
    return seconds | {"by Bulk, with ties": seconds["by Bulk"] + tidying}


def results(name, races, seconds):
    slowest = max(each["Laden"] for each in races)
    yield Result(f"{name}: the slowest proof of {len(races)}", slowest, "s", at_most=seconds)
    for peer in list(races[0])[1:]:
        ratios = [each[peer] / each["Laden"] for each in races]
        means = {who: geometric_mean(each[who] for each in races) for who in ("Laden", peer)}
        detail = f"{times(means)}; from {min(ratios):.2g}× to {max(ratios):.2g}×"
        yield Result(
            f"{name}, against CP-SAT {peer}", geometric_mean(ratios), at_least=2, detail=detail
        )


def run():
    workers, cpsat.WORKERS = cpsat.WORKERS, 1
    try:
        race(0, [4])  # so that no side pays for imports
        yield from results("one character", [race(n, [4]) for n in range(1, 21)], 2)
        yield from results("four sharing", [race(n, [4, 3, 2, 2]) for n in range(1, 41)], 5)
    finally:
        cpsat.WORKERS = workers
