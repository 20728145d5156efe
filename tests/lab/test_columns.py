import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import laden
from laden import LadenError
from laden.formula import graph as g
from laden.formula.arrays import Kernel, lookup, over_arrays
from laden.lab import columns
from laden.lab.columns import evaluate, reduced
from laden.party.settings import apply_settings
from laden.rulebook.extends import built_in

ROWS = 12
RAVEN = laden.character("dark-future", running=3)


def values_of(domain):
    of = domain.type
    if of.sort == "number":
        low, high = (Fraction(end, of.scale) for end in domain.bounds())
        small = st.integers(int(max(low, -20)), int(min(high, max(low, 0) + 200)))
        steps = st.integers(-(-low // domain.step), high // domain.step)
        whole = small.filter(lambda n: n % domain.step == 0 and low <= n <= high)
        return st.sampled_from([whole, whole, steps.map(lambda n: n * domain.step)])
    if of.sort == "set":
        return st.just(st.lists(st.sampled_from(of.options), max_size=3))
    return st.just(st.booleans() if of.sort == "boolean" else st.sampled_from(of.options or "ab"))


def some(draw, things, most):
    things = list(things)
    return draw(st.lists(st.sampled_from(things), max_size=most, unique=True)) if things else []


@pytest.mark.parametrize("name", built_in())
@settings(max_examples=25)
@given(data=st.data())
def test_columns_equal_one_character_at_a_time(name, data):
    rules, draw = laden.load_rules(name), data.draw
    book = rules.book
    base = laden.character(rules, **draw(st.sampled_from([{}, book.starter])))

    def column(strategy):
        return draw(st.lists(strategy, min_size=ROWS, max_size=ROWS))

    inputs = some(draw, (v for v in book.character.values() if v.is_input), 4)
    settings_ = {value.name: column(draw(values_of(value.input_domain))) for value in inputs}
    traits = [trait.name for trait in some(draw, book.traits.things(), 4)]
    settings_ |= {name: column(st.booleans()) for name in traits}
    for value in some(draw, book.headline, 1):
        settings_[f"pin.{value.name}"] = column(draw(values_of(value.result_domain)))
    rulings = {
        value.name: column(draw(values_of(value.input_domain)))
        for value in some(draw, book.rulings.values(), 2)
    }
    owned = {item.name for item in base.items}
    entries = [e for e in book.catalogue if not e.spec.needs and e.name not in owned]
    special = [entry for entry in entries if entry.effects or entry.spec.contents]
    counts = {
        (entry.name, draw(st.sampled_from(book.places))): column(
            st.integers(0, draw(st.sampled_from([1, 3, 12])))
        )
        for entry in [*some(draw, entries, 5), *some(draw, special, 2)]
    }
    table = settings_ | rulings | {f"{item} to {to}": n for (item, to), n in counts.items()}
    table = table or {f"pin.{book.headline[0].name}": [base[book.headline[0].name]] * ROWS}
    exact = evaluate(base, table, book.character, exact=True)

    for row in range(ROWS):
        cells = {name: each[row] for name, each in settings_.items()}
        # A mule can't lose its kind's traits, so a false cell only means that none is added.
        lacking = {name for name in traits if not cells[name] and name not in base.traits}
        one = apply_settings(base, {k: v for k, v in cells.items() if k not in lacking})
        one = replace(one, rules=rules.with_options({k: v[row] for k, v in rulings.items()}))
        for (item, to), each in counts.items():
            if each[row]:
                one = one.add({"item": item, "count": each[row]}, to)
        assert {k: v[row] for k, v in exact.items()} == {k: one[k] for k in book.character}


@st.composite
def graphs(draw):
    """Arithmetic on three unknowns, as steps that can be run on nodes or on numbers."""
    size = draw(st.sampled_from([1, 9, 127, 128, 40_000, 2**31, 2**63, 10**25]))
    ends = st.tuples(st.integers(-size, size), st.integers(-size, size)).map(sorted)
    bounds = [draw(ends) for _ in range(3)]
    pool = [g.var(n, *each) for n, each in enumerate(bounds)]
    inputs = list(pool)
    constant = st.sampled_from([0, 1, -1, 2, 3, 10, -10, 100, 127, -128, 10_000]).map(g.const)
    for _ in range(draw(st.integers(1, 14))):
        a, b, c = (draw(st.sampled_from(pool[::-1]) | constant) for _ in range(3))
        k, count, truth = draw(constant), g.greatest(a, g.ZERO), g.le(c, b)
        toward_zero = g.choose(g.le(g.ZERO, a), g.div(a, k), g.neg(g.div(g.neg(a), k)))
        made = [
            g.add(a, b, c), g.sub(a, b), g.mul(a, k), g.add(g.mul(a, k), b), g.div(a, b),
            g.div(a, k), g.least(a, b, c), g.greatest(a, b), g.le(a, b), g.eq(a, b),
            g.choose(g.lt(a, b), c, a), g.choose(g.eq(a, k), b, c), g.greatest(toward_zero, b),
            g.every(g.le(a, b), g.le(b, c)), g.some(g.eq(a, b), g.lt(c, k)),
            g.pick(g.band(a, *map(g.const, (-3, 0, 20))), b, k, c, g.ONE),
            g.band(a, b, g.greatest(b, c)), g.greatest(g.mul(a, k), g.add(a, k), a),
            g.pick(g.band(a, b, g.greatest(b, c)), k, g.ONE, draw(constant)),
            g.pick(g.least(g.greatest(a, g.ZERO), g.const(2)), g.ZERO, k, g.add(k, k)),
            g.least(g.add(g.mul(a, k), k), draw(constant)), g.greatest(g.mul(g.le(a, b), k), c),
            g.choose(g.le(g.ONE, count), g.mul(g.div(count, k), b), g.ZERO), g.lt(k, a),
            g.choose(g.le(g.ONE, count), g.div(g.add(count, k), b), g.ZERO),
            g.choose(g.lt(a, b), g.ZERO, c), g.neg(g.div(g.neg(a), k)),
            g.choose(truth, g.add(g.mul(truth, c), k), draw(constant)),
            g.le(g.mul(a, k), g.add(g.mul(b, k), truth, draw(constant))),
            g.le(g.add(g.mul(a, k), truth, draw(constant)), g.mul(b, k)),
        ]  # fmt: skip
        if a.high - a.low < 2**200:
            made.append(g.mul(a, b))
        pool.append(draw(st.sampled_from(made)))
    rows = st.tuples(*(st.sampled_from(each) | st.integers(*each) for each in bounds))
    return inputs, pool[3:], draw(st.lists(rows, min_size=8, max_size=8))


@settings(max_examples=200)
@given(graphs())
def test_any_arithmetic_survives_simplifying_and_narrowing(graph):
    inputs, roots, rows = graph
    nodes = [node for node, _ in reduced(roots, [1] * len(roots))]
    arrays = [np.array(each, object) for each in zip(*rows, strict=True)]
    results = [np.broadcast_to(each, len(rows)) for each in Kernel(inputs, nodes)(arrays)]
    for n, row in enumerate(rows):
        known = dict(zip(inputs, map(g.const, row), strict=True))
        for node in g.ordered(roots):
            if node not in known:
                args = [known[arg] for arg in node.args]
                known[node] = g.ARITHMETIC[node.op](*args) if args else node
        assert [each[n] for each in results] == [known[root].low for root in roots]
    for node, array in zip(inputs, arrays, strict=True):
        node.data = array
    for root, result in zip(roots, results, strict=True):
        assert over_arrays(root, len(rows)).tolist() == result.tolist()


FINE = laden.load_rules(
    {"character": {"x": 0, "y": {"default": 0, "step": 0.01}, "n": {"default": 0, "step": 1}}}
)
floats = st.one_of(
    st.floats(-1e12, 1e12).filter(lambda x: abs(x) > 1e-9),
    st.integers(-(10**7), 10**7).map(lambda n: n / 100_000),
    st.integers(-(10**5), 10**5).map(lambda n: (n * 10 + 5) / 1000),
)


@given(st.lists(floats, min_size=1, max_size=20), st.sampled_from([np.float64, np.float32]))
def test_floats_are_read_as_their_decimal_text(numbers, dtype):
    base, column = laden.character(FINE), np.array(numbers, dtype)
    table = {"x": column, "y": column}
    exact, near = (evaluate(base, table, ["x", "y", "x * y"], exact=e) for e in (True, False))
    for row, number in enumerate(column):
        one = base.set(x=str(number), y=str(number))
        for name in exact:
            assert exact[name][row] == one.ask(name)
            assert near[name][row] == float(one.ask(name))


def test_results_have_types_that_do_not_depend_on_the_data():
    base = laden.character("glog-cyberpunk", strength=8)
    found = evaluate(
        base,
        {"chainsaw": np.array([0, 7, 9], np.uint8)},
        ["encumbrance", "pace", "encumbrance > 0", "worth"],
    )
    assert {name: each.tolist() for name, each in found.items()} == {
        "encumbrance": [0, 6, 10],
        "pace": ["run", "walk", "crawl"],
        "encumbrance > 0": [False, True, True],
        "worth": [0, 4550, 5850],
    }
    assert [each.dtype.str[1:] for each in found.values()] == ["i8", "U5", "b1", "f8"]


def test_no_limit_comes_back_as_infinity():
    found = evaluate(laden.character("d20"), {"chainmail to worn": [0, 1]}, "max_dex")
    assert found["max_dex"].tolist() == [np.inf, 2]


def test_a_limit_belongs_to_the_lower_band():
    one = RAVEN.add({"name": "kit", "weight": 12}).add("extended magazine[weapon=smg]")
    found = evaluate(one, {"extended magazine": [5, 6]}, ["load", "penalty"])
    assert (found["load"].tolist(), found["penalty"].tolist()) == ([20, 21.6], [0, 1])


def test_later_chunks_may_be_wider_and_of_another_kind(monkeypatch):
    monkeypatch.setattr(columns, "CHUNK", 2)
    given = [1, 2, 200, 70_000, 0.5, 1.25, -(10**12), 3, Decimal("0.1"), "7", 1]
    found = evaluate(laden.character(FINE), {"x": given}, "x * x", exact=True)["x * x"]
    assert found.tolist() == [Fraction(n) ** 2 for n in given]


@pytest.mark.parametrize("late", [0.5, 257.0, 256.5, -1.0, -0.0, 2.0**32 + 1, 1e-3])
def test_a_float_after_whole_ones_is_not_cut_short(late, monkeypatch):
    monkeypatch.setattr(columns, "CHUNK", 4)
    given = [1.0, 2.0, 3.0, 0.0, 1.0, late, 2.0, 3.0, 3.0, 2.0, 1.0, 0.0]
    assert evaluate(laden.character(FINE), {"x": np.array(given)}, "x")["x"].tolist() == given


@pytest.mark.parametrize("late", [np.nan, np.inf, -1, 2.5, 1001, 2**32 + 1])
def test_a_bad_row_in_a_later_chunk_leaves_the_next_call_right(late, monkeypatch):
    monkeypatch.setattr(columns, "CHUNK", 4)
    good = np.array([1, 2, 3, 0, 1, 3, 2, 3])
    expected = [RAVEN.set(running=n)["sprint"] for n in good.tolist()]
    assert evaluate(RAVEN, {"running": good}, "sprint")["sprint"].tolist() == expected
    with pytest.raises(LadenError, match="running: row 6: "):
        evaluate(RAVEN, {"running": np.r_[good[:6], late, 0]}, "sprint")
    assert evaluate(RAVEN, {"running": good}, "sprint")["sprint"].tolist() == expected


@pytest.mark.parametrize("threads", [1, 4])
def test_calls_of_one_question_do_not_touch_each_other(threads):
    base, random = laden.character(FINE), np.random.default_rng(0)
    crowds = [random.integers(0, top, (2, 120_000)) for top in [9, 9, 9, 9, 300, 9] * 4]

    def ask(crowd):
        return evaluate(base, {"x": crowd[0], "n": crowd[1]}, ["n", "x * n - x"])

    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(ask, crowds))
    for (x, n), found in zip(crowds, results, strict=True):
        assert np.array_equal(found["n"], n)
        assert np.array_equal(found["x * n - x"], x * n - x)


def test_a_result_past_64_bits_is_refused_or_exact():
    base, table = laden.character(FINE), {"n": np.array([3, 10**12])}
    with pytest.raises(LadenError, match=r"n \* n: row 1: the result is past 64 bits"):
        evaluate(base, table, "n * n")
    assert evaluate(base, table, "n * n", exact=True)["n * n"].tolist() == [9, 10**24]
    assert evaluate(base, table, "n * n // n")["n * n // n"].tolist() == [3, 10**12]


@pytest.mark.parametrize("how", ["add", "times", "at_most", "at_least", "set"])
def test_effects_follow_the_counts_of_their_items_and_containers(how):
    charm = {"name": "charm", "weight": 1, "active": True, "effects": [{"on": "move", how: 1.5}]}

    def carrying(bags, charms):
        bag = {"name": "bag", "weight": 2, "count": bags, "contents": [charm | {"count": charms}]}
        return laden.character("dark-future", carried=[bag])

    pairs = [(bags, charms) for bags in range(4) for charms in range(10)]
    table = dict(zip(["bag", "charm"], zip(*pairs, strict=True), strict=True))
    found = evaluate(carrying(1, 1), table, "sprint", exact=True)["sprint"]
    assert found.tolist() == [carrying(*pair)["sprint"] for pair in pairs]


def test_a_count_replaces_the_characters_own():
    one = laden.character("glog-cyberpunk", carried=["2 grenades", "grenade"], belt=["dagger"])
    assert evaluate(one, {"grenades": [0, 5]}, "slots_used")["slots_used"].tolist() == [1, 6]
    assert evaluate(one, {"dagger to belt": [0, 2]}, "belt_used")["belt_used"].tolist() == [0, 2]
    assert evaluate(one, {"rock[own, slots=2]": [1]}, "slots_used")["slots_used"].tolist() == [6]
    lighter = one.drop("dagger")
    assert evaluate(lighter, {"dagger": [2]}, "slots_used")["slots_used"].tolist() == [5]
    for name in ("grenade", "grenades"):
        with pytest.raises(LadenError, match=r"Say which: .*grenade\[place=belt\]"):
            evaluate(one.add("grenade", "belt"), {name: [1]})


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames(library):
    frames = pytest.importorskip(library)
    frame = frames.DataFrame({"terrain": ["window", "Grass"], "hooves": [True, False]})
    found = evaluate(laden.character("cataclysm"), frame, "move_cost")
    assert frames.DataFrame(found)["move_cost"].to_list() == [400, 115]
    with pytest.raises(LadenError, match="running: row 1: this is empty"):
        evaluate(RAVEN, frames.DataFrame({"running": [1, None]}))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"running": np.r_[np.zeros(200_000, int), 1001]}, "running: row 200000: 1001 is too high"),
        ({"running": np.array([1, 2.5])}, "running: row 1: 2.5 is not a whole number"),
        ({"base_move": np.array([1, np.nan])}, "base_move: row 1: this is empty"),
        ({"base_move": np.array([np.inf])}, "base_move: row 0: .* is not a number"),
        ({"grenade": np.array([1, -1], np.int8)}, "grenade: row 1: -1 is too low"),
        ({"grenade": np.array([2**63 + 1], np.uint64)}, "row 0: this number is too large"),
        ({"running": np.ma.array([1, 2], mask=[0, 1])}, "row 1: this is empty"),
        ({"running": [1, {}]}, "row 1: .* is not a number"),
        ({"round_load_down": [0, 2]}, "row 1: expected true or false"),
        ({"running": [1], "oil": [1, 2]}, '"running" has 1 rows, but "oil" has 2'),
        ({"running": 3}, "not an array or a list"),
        ({"running": np.zeros((2, 2))}, "one dimension"),
        ({"runing": [1]}, 'Did you mean "running"'),
        ({"load": [1]}, "pin.load"),
        ({"3 grenades": [1]}, "the count is what varies"),
        ({"grenade": [1], "Grenades": [1]}, "are one thing"),
        ({}, "there are no columns"),
        (np.zeros(3), "a dict or a frame"),
    ],
)
def test_bad_columns_name_the_place(table, message):
    with pytest.raises(LadenError, match=message):
        evaluate(RAVEN, table)


def test_no_rows():
    assert evaluate(RAVEN, {"running": []}, "sprint")["sprint"].shape == (0,)


def test_extra_memory_does_not_grow_with_the_rows():
    def extra(rows):
        table = {"running": np.arange(rows) % 9, "pin.load": np.arange(rows) % 1200 / 10}
        evaluate(RAVEN, table, "sprint")
        tracemalloc.start()
        result = evaluate(RAVEN, table, "sprint")["sprint"]
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - result.nbytes

    assert extra(3_000_000) < 1.1 * extra(1_000_000)


@pytest.mark.parametrize("rows", [2, 7, 12, 70, 200])
def test_tables_of_any_length(rows):
    cells = [[3 * n, n * n % 11, f"row {n % 5}"] for n in range(rows)]
    rules = {
        "character": {"x": 0, "n": {"default": 0, "step": 1}},
        "tables": {"t": {"columns": ["up_to", "a", "name"], "rows": cells}},
    }
    base, xs = laden.character(laden.load_rules(rules)), np.arange(-4, 3 * rows + 4)
    asked = ["t(x).a", "t(x).a * 2 if t(x).name == 'row 1' else t(n).a", "t(x + n).a + t(x).a"]
    found = evaluate(base, {"x": xs, "n": xs[::-1]}, asked)
    ones = [base.set(x=x, n=n) for x, n in zip(xs.tolist(), xs[::-1].tolist(), strict=True)]
    for formula in asked:
        assert found[formula].tolist() == [one.ask(formula) for one in ones]


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i4", "u8", "i8", "f2", "f4", "f8", "O"])
def test_any_type_of_column_in_any_order(dtype, monkeypatch):
    monkeypatch.setattr(columns, "CHUNK", 4)
    numbers = [0, 1, 2, 3, 90, 5, 127, 7, 1, 1, 1, 1, 3 if "u" in dtype else -128, 0, 2, 1, 9]
    column = np.repeat(np.array(numbers, dtype), 2)[::2]  # not contiguous
    found = evaluate(laden.character(FINE), {"n": column}, ["n * n - 1", "n"])
    assert found["n * n - 1"].tolist() == [n * n - 1 for n in numbers]
    assert found["n"].tolist() == numbers


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 16, 17])
@pytest.mark.parametrize("rows", [7, 6, 40])
def test_choices_come_back_as_their_names(size, rows):
    names = ["x" * n for n in range(1, size + 1)]
    rules = laden.load_rules({"character": {"c": {"default": "x", "choices": names}}})
    given = np.random.default_rng(0).choice(names, rows).tolist()
    assert evaluate(laden.character(rules), {"c": given}, "c")["c"].tolist() == given


@pytest.mark.parametrize(
    ("library", "dtype"),
    [("pandas", "string"), ("pandas", "category"), ("polars", "String"), ("polars", "Categorical")],
)
def test_a_frames_text(library, dtype):
    frames, base = pytest.importorskip(library), laden.character("dnd5e")

    def capacity(*sizes):
        series = frames.Series(list(sizes), dtype=getattr(frames, dtype, dtype))
        return evaluate(base, {"size": series}, "capacity")["capacity"].tolist()

    assert capacity("large", "Tiny", "large", "medium") == [300, 75, 300, 150]
    with pytest.raises(LadenError, match='size: row 2: no choice "big"'):
        capacity("tiny", "tiny", "big", "awful", "big")
    with pytest.raises(LadenError, match="size: row 1: this is empty"):
        capacity("tiny", None)


@pytest.mark.parametrize("rows", [10, 40_000, 40_001])
@pytest.mark.parametrize(("cells", "size"), [(2, 1), (22, 1000), (128, 10**25), (129, 1)])
def test_lookups_in_few_rows_and_many(rows, cells, size):
    table = np.array([n * n % 101 * size for n in range(cells)], object)
    index = g.var("index", 0, cells - 1)
    given = np.random.default_rng(0).integers(0, cells, rows)
    (found,) = Kernel([index], [lookup(index, table)])([given])
    assert found.tolist() == table[given].tolist()


def test_a_kernel_leaves_its_callers_arrays_alone():
    x, given = g.var("x", 0, 9), np.array([1, 9], np.int8)
    (found,) = Kernel([x], [g.add(x, g.ONE)])([given])
    assert (found.tolist(), given.tolist()) == ([2, 10], [1, 9])


def test_a_kernel_does_not_look_inside_its_inputs():
    x = g.var("x", 0, 9)
    key = g.neg(g.choose(g.le(x, g.const(3)), x, g.const(20)))
    result = g.choose(g.le(key, g.const(-2)), g.const(5), key)
    assert Kernel([key], [result])([np.array([-1, -20])])[0].tolist() == [-1, 5]
