"""A game changes something and reads a value: a Dark Future character of 20 stacks, and `move`.

Each round adds a thing by name and reads `move`, then removes it by name and reads `move` again;
the figure is the time of one change and one reading. The things take turns: a new stack, one more
on a stack, and a suit of armour to wear. Laden goes from each immutable character to the next. A
peer has the rule compiled once and the gear as a list of dicts, which it changes in place from a
catalogue that is a dict by name. Neither rule engine can name a result for reuse, so each is timed
both with one rule and with two steps, and its better time counts.

Working out all eight values of a character that doesn't change is timed as well. There Laden's
data is prepared, so datalogic-py's is too.
"""

import json
from bisect import bisect_left

import datalogic_py
import zen

import laden
from benchmarks.measure import Result, race, times

LIMITS = [20, 40, 55, 70, 80, 90, 100, 105]
SHARES = [100, 100, 75, 75, 50, 25, 10, 0, 0]
GEAR = {
    "running": 5,
    "worn": ["light armour", "gas mask"],
    "held": ["submachine gun"],
    "carried": [
        *["3 grenades", "knife", "club", "taser", "sword", "oil", "spikes", "laser sight"],
        *["stun baton", "maxiscreamer", "short sword", "flak jacket", "2 pistols"],
        {"item": "magazine", "weapon": "submachine gun", "count": 2},
        {"item": "extended magazine", "weapon": "submachine gun"},
        {"name": "engine computer", "weight": 6, "price": 1200},
        {"name": "bottle", "weight": 0.5, "price": 30, "count": 4},
    ],
}
CHANGES = [("chainsaw", "carried"), ("grenade", "carried"), ("heavy armour", "worn")]


def as_dicts(character):
    items = [
        {
            "count": item.count,
            "worn": item.place == "worn",
            "armour": item.stats["armour"],
            **{n: float(item.stats.get(n, 0)) for n in ("weight", "price", "armour_penalty")},
        }
        for item in laden.sheet(character).items
    ]
    return {"base_move": 8, "running": character["running"], "items": items}


def by_hand(data):
    rows = [
        (
            i["count"],
            round(i["weight"] * 10),
            i["worn"],
            i["armour"],
            int(i["armour_penalty"]),
            int(i["price"]),
        )
        for i in data["items"]
    ]
    limits, base_move, running = [10 * top for top in LIMITS], data["base_move"], data["running"]

    def run():
        load = worth = armour_penalty = 0
        for count, weight, worn, armour, penalty, price in rows:
            worth += count * price
            if worn and penalty > armour_penalty:
                armour_penalty = penalty
            if not (worn and armour):
                load += count * weight
        band = bisect_left(limits, load)
        penalty = max(band, armour_penalty)
        move = max(0, base_move - penalty)
        bonus = max(1, running * SHARES[band] // 100) if running and SHARES[band] else 0
        return {
            "load": load / 10, "worth": worth, "armour_penalty": armour_penalty,
            "load_penalty": band, "penalty": penalty, "move": move, "running_bonus": bonus,
            "sprint": move + bonus,
        }  # fmt: skip

    return run


def var(name):
    return {"var": name}


def fold(op, each):
    return {"reduce": [var("items"), {op: [var("accumulator"), each]}, 0]}


def banded(results, load):
    tests = ({"<=": [load, top]} for top in LIMITS)
    return {"if": [*(x for pair in zip(tests, results, strict=False) for x in pair), results[-1]]}


WORN = var("current.worn")
WEIGHT = {"*": [var("current.count"), var("current.weight")]}
LOAD = fold("+", {"if": [{"and": [WORN, var("current.armour")]}, 0, WEIGHT]})
ARMOUR = fold("max", {"if": [WORN, var("current.armour_penalty"), 0]})


def move_rule(band, armour):
    return {"max": [0, {"-": [var("base_move"), {"max": [band, armour]}]}]}


def datalogic_all(data):
    band, share = banded(range(9), var("load")), banded(SHARES, var("load"))
    move = move_rule(band, var("armour_penalty"))
    part = {"max": [1, {"floor": [{"/": [{"*": [var("running"), share]}, 100]}]}]}
    bonus = {"if": [{"and": [var("running"), share]}, part, 0]}
    engine = datalogic_py.Engine(templating=True)
    totals = engine.compile({
        "load": LOAD, "armour_penalty": ARMOUR,
        "worth": fold("+", {"*": [var("current.count"), var("current.price")]}),
        "base_move": var("base_move"), "running": var("running"),
    })  # fmt: skip
    rest = engine.compile({
        "load_penalty": band, "penalty": {"max": [band, var("armour_penalty")]}, "move": move,
        "running_bonus": bonus, "sprint": {"+": [move, bonus]},
    })  # fmt: skip
    parsed = datalogic_py.DataHandle(json.dumps(data))

    def run():
        found = totals.evaluate_data(parsed)
        return found | rest.evaluate(found)

    return run


def move_readers():
    """Ways for the rule engines to work out `move` from a character's dicts."""
    engine = datalogic_py.Engine(templating=True)
    # Mapping over a list of one is how JsonLogic names a result.
    band = {"max": {"map": [[LOAD], banded(range(9), var(""))]}}
    one = engine.compile(move_rule(band, ARMOUR))
    totals = engine.compile({"load": LOAD, "armour": ARMOUR, "base_move": var("base_move")})
    rest = engine.compile(move_rule(banded(range(9), var("load")), var("armour")))

    bands = "".join(f"load <= {top} ? {n} : " for n, top in enumerate(LIMITS)) + "8"
    load = "sum(map(items, #.worn and #.armour ? 0 : #.count * #.weight))"
    armour = "max(map(items, #.worn ? #.armour_penalty : 0))"
    inside = f"map([{load}], {bands.replace('load', '#')})[0]"
    zen_one = zen.compile_expression(f"max([0, base_move - max([{inside}, {armour}])])")
    zen_totals = zen.compile_expression(f"{{load: {load}, armour: {armour}, base_move: base_move}}")
    zen_rest = zen.compile_expression(f"max([0, base_move - max([({bands}), armour])])")
    return {
        "datalogic-py": one.evaluate,
        "datalogic-py in two steps": lambda data: rest.evaluate(totals.evaluate(data)),
        "zen-engine": zen_one.evaluate,
        "zen-engine in two steps": lambda data: zen_rest.evaluate(zen_totals.evaluate(data)),
    }


def playing(character):
    def run():
        nonlocal character
        moves = []
        for name, place in CHANGES:
            character = character.add(name, place)
            moves.append(character["move"])
            character = character.remove(name)
            moves.append(character["move"])
        return moves

    return run


def playing_with_dicts(character, read):
    def row(item):
        figures = {n: float(item.stats.get(n, 0)) for n in ("weight", "armour_penalty")}
        worn, armour = item.place == "worn", item.stats["armour"]
        return {"name": item.name, "count": item.count, "worn": worn, "armour": armour, **figures}

    alone = laden.character(character.rules, carried=[name for name, _ in CHANGES])
    catalogue = {item.name: row(item) for item in laden.sheet(alone).items}
    items = [row(item) for item in laden.sheet(character).items]
    data = {"base_move": 8, "items": items}

    def find(name):
        for item in items:
            if item["name"] == name:
                return item
        return None

    def run():
        moves = []
        for name, place in CHANGES:
            if stack := find(name):
                stack["count"] += 1
            else:
                items.append({**catalogue[name], "worn": place == "worn"})
            moves.append(read(data))
            stack = find(name)
            stack["count"] -= 1
            if not stack["count"]:
                items.remove(stack)
            moves.append(read(data))
        return moves

    return run


def run():
    rules = laden.load_rules("dark-future")
    raven = laden.character(rules, "Raven", **GEAR)
    assert len(raven.items) == 20
    peers = {name: playing_with_dicts(raven, read) for name, read in move_readers().items()}
    runners = {"Laden": playing(raven), **peers}
    assert len({tuple(runner()) for runner in runners.values()}) == 1
    took = {n: t / (2 * len(CHANGES)) for n, t in race(runners, rounds=25, calls=100).items()}
    ratio = min(took[name] for name in peers) / took["Laden"]
    name = "a change and a reading: speed over the faster rule engine"
    yield Result(name, ratio, at_least=2, detail=times(took))

    data = as_dicts(raven)
    runners = {
        "Laden": raven.evaluate,  # it was never edited, so it has no earlier totals to start from
        "pre-parsed datalogic-py": datalogic_all(data),
        "by hand": by_hand(data),
    }
    for name, runner in runners.items():
        found = runner()
        assert all(abs(found[n] - raven[n]) < 1e-9 for n in runners["by hand"]()), name
    took = race(runners, rounds=25, calls=1000)
    ratio = took["pre-parsed datalogic-py"] / took["Laden"]
    yield Result(
        "all values: speed over pre-parsed datalogic-py", ratio, at_least=2, detail=times(took)
    )
    yield Result(
        "all values: time over a hand-written loop", took["Laden"] / took["by hand"], at_most=3
    )

    building = race({"": lambda: laden.character(rules, "Raven", **GEAR)}, calls=100)[""]
    yield Result("building a character", building * 1e6, "µs")
