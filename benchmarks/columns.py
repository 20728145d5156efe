"""A million characters at once: Laden's columns beside Polars, OpenFisca, NumPy and Numba.

There is one rule of each shipped game, in `column_rules`: the value that says how fast someone
moves. Laden reads its rulebook. Each peer has the same rule written out, and simplified by hand,
for just these columns. All get the same arrays (Polars as a frame made beforehand), run on one
thread, and must give the same answers. Only Laden checks the input.

Polars runs a lazy query that is built beforehand and gives Laden's type of result. Its time is the
best of four: with either engine, on the columns as they come or cast to a narrow type. The target
is for int64 and bool columns, and int32 and float64 ones are reported too.

The other peers have two of the rules. Hand-tuned NumPy and Numba are the limit, not a target:
their narrow types and tables were chosen for this data. Compiling is outside the timings, for Numba
and Laden alike, so Laden's first call is reported too. Extra memory is tracemalloc's peak, less the
result, at two sizes.
"""

import os
import time
import tracemalloc
from functools import partial
from statistics import geometric_mean

import numpy as np

import laden
from benchmarks.column_rules import RULES, MoveCost, Sprint
from benchmarks.measure import Result, duration, race, times
from laden.lab.columns import evaluate

os.environ["POLARS_MAX_THREADS"] = "1"  # read when Polars is imported

ROWS = 1_000_000
CHUNK = 2**16


def crowd(case, rows, dtype=np.int64):
    random = np.random.default_rng(7)

    def draw(among):
        if among is bool:
            return random.random(rows) < 0.3
        return random.choice(among, rows).astype(dtype)

    return {name: draw(among) for name, (_, among) in case.columns.items()}


def with_laden(case, data):
    character = laden.character(laden.load_rules(case.rules).with_options(case.options))
    columns = {case.columns[name][0]: column for name, column in data.items()}
    return lambda: evaluate(character, columns, case.value)[case.value]


def polars_ways(case, data, expected):
    """The query under each engine, on the columns as they come and cast to a narrow type."""
    import polars as pl

    assert pl.thread_pool_size() == 1
    frame = pl.LazyFrame(data)
    narrowed = frame.cast({pl.selectors.numeric(): getattr(pl, case.narrow)})
    result = pl.col("result").cast(pl.Series(expected[:1]).dtype)
    ways = {}
    for name, query in {"plain": frame, "narrowed": narrowed}.items():
        for stage in case.polars(pl):
            query = query.with_columns(**stage)
        for engine in ("streaming", "in-memory"):
            ways[f"{name} {engine}"] = partial(_collect, query.select(result), engine)
    return ways


def _collect(query, engine):
    return query.collect(engine=engine)["result"]


def with_openfisca(case, data):
    from openfisca_core import entities, periods, simulations, taxbenefitsystems, variables

    person = entities.build_entity("person", "persons", "A character", is_person=True)
    system = taxbenefitsystems.TaxBenefitSystem([person])

    def declare(name, value_type, **formula):
        common = {"entity": person, "definition_period": periods.DateUnit.YEAR}
        system.add_variable(
            type(name, (variables.Variable,), {"value_type": value_type, **common, **formula})
        )

    def formula(rule):
        return lambda people, period: rule(lambda name: people(name, period))

    for name, column in data.items():
        declare(name, bool if column.dtype == bool else int)
    for name, rule in case.openfisca().items():
        declare(name, int, formula=formula(rule))

    def simulate():
        simulation = simulations.SimulationBuilder().build_default_simulation(system, ROWS)
        for name, column in data.items():
            simulation.set_input(name, "2020", column)
        return simulation.calculate("result", "2020")

    return simulate


def with_numpy(case, data):
    part = case.numpy()
    types = [np.int8 if column.max() < 128 else np.int16 for column in data.values()]

    def chunked():
        result = np.empty(ROWS, np.int64)
        for start in range(0, ROWS, CHUNK):
            rows = slice(start, start + CHUNK)
            result[rows] = part(
                *(c[rows].astype(t) for c, t in zip(data.values(), types, strict=True))
            )
        return result

    return chunked


def with_numba(case, data):
    import numba

    each = numba.vectorize(nopython=True)(case.one)
    return lambda: each(*data.values())


def extra_memory(case, rows):
    runner = with_laden(case, crowd(case, rows))
    runner()
    tracemalloc.start()
    result = runner()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak - result.nbytes) / 2**20


PEERS = {"OpenFisca": with_openfisca, "tuned NumPy": with_numpy, "Numba": with_numba}


def checked_race(case, ours, peers):
    expected = ours()
    for name, runner in peers.items():
        assert np.array_equal(runner(), expected), f"{name} disagrees on {case.name}"
    return race({"Laden": ours, **peers}, rounds=15)


def against_polars(dtype, target=None):
    ratios = []
    for case in RULES:
        data = crowd(case, ROWS, dtype)
        ours = with_laden(case, data)
        start = time.perf_counter()
        expected = ours()
        first = time.perf_counter() - start
        # Only two take turns at a time, so that each finds the cache as the other left it.
        races = {
            way: checked_race(case, ours, {"Polars": runner})
            for way, runner in polars_ways(case, data, expected).items()
        }
        way, found = min(races.items(), key=lambda pair: pair[1]["Polars"])
        ratios.append(found["Polars"] / found["Laden"])
        detail = f"{times(found)} ({way}); Laden's first call {duration(first)}"
        yield Result(f"{case.name}, {dtype}, against Polars", ratios[-1], detail=detail)
    name = f"speed against Polars, {dtype}"
    yield Result(name, geometric_mean(ratios), at_least=target, detail="geometric mean")


def against_others():
    ratios = {peer: [] for peer in PEERS}
    for case in (Sprint, MoveCost):
        data = crowd(case, ROWS)
        peers = {name: make(case, data) for name, make in PEERS.items()}
        found = checked_race(case, with_laden(case, data), peers)
        yield Result(case.name, ROWS / found["Laden"] / 1e6, "million rows/s", detail=times(found))
        for peer in PEERS:
            ratios[peer].append(found[peer] / found["Laden"])
        small, large = extra_memory(case, ROWS), extra_memory(case, 4 * ROWS)
        detail = f"{small:.2f} MiB for 1 million rows, {large:.2f} MiB for 4 million"
        yield Result(
            f"{case.name}, growth of extra memory", large / small, at_most=1.1, detail=detail
        )
    for peer, target in zip(PEERS, (12, None, None), strict=True):
        detail = "geometric mean of " + " and ".join(f"{ratio:.3g}" for ratio in ratios[peer])
        yield Result(
            f"speed against {peer}", geometric_mean(ratios[peer]), at_least=target, detail=detail
        )


def run():
    yield from against_polars("int64", target=2)
    yield from against_polars("int32")
    yield from against_polars("float64")
    yield from against_others()
