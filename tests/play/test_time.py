"""Time passing: needs, timers, effects that end, dawn and travel."""

import tomllib
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import laden
from laden.base.errors import LadenError, Refused
from laden.base.spans import DAY, HOUR, read_moment, read_span, show_moment, show_span
from laden.campaign import Campaign
from laden.campaign.codec import encode_events
from laden.formats.samples import sample
from laden.party.draft import apply
from laden.party.events import reverse
from laden.party.item import walk
from laden.party.reader import read_party
from laden.party.supplies import light_left, provisions
from laden.party.writer import party_data
from laden.play.operations import (
    Adopt,
    CatchUp,
    Disguise,
    Do,
    DoAll,
    Pass,
    Pull,
    Rename,
    SetTime,
    StockUp,
    Suffer,
)
from laden.rulebook.extends import built_in
from tests.reference import RefCharacter
from tests.things import totals

DRY = ("water",)


def party(rules="dnd5e", options=None, stashes=None, **characters):
    people = {n: {"carried": c} if isinstance(c, list) else c for n, c in characters.items()}
    return read_party(
        {"rules": rules, "options": options or {}, "characters": people, "stashes": stashes or {}}
    )


def after(start, *operations):
    for operation in operations:
        start = (Pass(operation) if isinstance(operation, str) else operation).run(start).party
    return start


def count(start, who, name):
    return totals(start.holder(who))[name]


def waiting(start):
    return {(start.holder(s.who).name, s.need, name): n for s, name, n in start.consequences()}


def load(start):
    return sum(each["load"] for each in start.characters.values())


def house(text):
    return tomllib.loads(text)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("6 days", 6 * DAY),
        ("Six Days", 6 * DAY),
        ("1h30m", 5400),
        ("a day and 3 hours", 27 * HOUR),
        ("half an hour", 1800),
        ("1 ½ hours", 5400),
        ("1,5 h", 5400),
        ("2 Long-Rests", 16 * HOUR),
        ("week", 7 * DAY),
    ],
)
def test_spans_are_read_as_people_write_them(text, seconds):
    assert read_span(text, {"long rest": "8 hours"}) == seconds == read_span(show_span(seconds))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("6", "needs a unit"),
        ("6 dayz", 'Did you mean "day"'),
        ("-1 day", "above 0"),
        ("0.5 seconds", "whole number"),
        ("11 years", "over 10 years"),
        ("", "not a span"),
    ],
)
def test_a_bad_span_says_how_to_mend_it(text, message):
    with pytest.raises(LadenError, match=message):
        Pass(text).run(party(Ana=[]))


def test_times_of_day():
    read = [read_moment(text, DAY + HOUR) for text in ("day 3, 14:30", "5 pm", "Day 4", "12:05am")]
    shown = ["day 3, 14:30", "day 2, 17:00", "day 4, 01:00", "day 2, 00:05"]
    assert [*map(show_moment, read)] == shown
    for text in ("25:00", "day 0", "13 pm", "7", "noonish"):
        with pytest.raises(LadenError, match="not a time"):
            read_moment(text)


def test_five_days_for_four_people_weigh_200_pounds():
    start = party(A=["20 rations", "barrel[water=320]"], B=[], C=[], D=[])
    assert load(start) == 40 + 390
    assert load(start) - load(after(start, "5 days")) == 200


@pytest.mark.parametrize("rules", ["dnd5e", "gurps"])
def test_every_reader_weighs_water_alike(rules):
    skin = {"name": "waterskin", "weight": 9, "count": 2}
    bag = {"name": "bag", "weight": 1, "contents": [skin, skin | {"water": 1}]}
    ana = party(rules, Ana=[bag, skin | {"water": 0}])["Ana"]
    assert (
        ana["load"]
        == ana.ask("load")
        == RefCharacter(ana).load
        == {"dnd5e": 41, "gurps": 27}[rules]
    )


def test_a_hot_day_takes_four_waterskins():
    start = after(party(Ana=["5 waterskins"]), Pass("1 day", options={"hot": True}))
    assert (start["Ana"]["load"], start.rules.options) == (4 * 1 + 5, {})


@pytest.mark.parametrize(
    ("options", "ana", "first"),
    [
        ({}, {"constitution": 12}, 5),
        ({}, {"constitution": 1}, 2),
        ({"half_rations": True}, {"carried": ["9 rations"]}, 8),
        ({"half_rations": True, "starve_by_whole_days": False}, {"carried": ["9 rations"]}, 7),
    ],
)
def test_the_day_on_which_hunger_first_exhausts(options, ana, first):
    start = after(party(options=options, Ana=ana), Pass(f"{first - 1} days", DRY))
    assert waiting(start) == {}
    assert waiting(after(start, Pass("1 day", DRY))) == {("Ana", "food", "exhaustion"): 1}


def test_thirst_is_worse_for_the_exhausted_and_is_never_imposed():
    start = after(party(Ana={"exhaustion": 1}), "1 day")
    assert start["Ana"]["exhaustion"] == 1
    assert after(start, Suffer())["Ana"]["exhaustion"] == 3
    waived = after(start, Suffer("Ana", waive=True))
    assert (waived["Ana"]["exhaustion"], waiting(waived)) == (1, {})
    with pytest.raises(Refused, match="no shortfall"):
        after(waived, Suffer())


def test_a_save_waits_for_the_table():
    start = after(party(Ana=["waterskin", "rations"], Ben=["waterskin", "rations"]), "1 day")
    for operation, message in [
        (Suffer(), "depends on saves"),
        (Suffer(failed=1), "whose saves"),
        (Suffer("Ana", failed=2), "from 0 to 1"),
    ]:
        with pytest.raises(LadenError, match=message):
            after(start, operation)
    end = after(start, Suffer("Ana", failed=1), Suffer("Ben", failed=0))
    assert [each["exhaustion"] for each in end.characters.values()] == [1, 0]


def test_a_week_of_fasting_in_2024():
    start = after(party("dnd5e-2024", Ana=[]), Pass("7 days", DRY), Suffer())
    assert start["Ana"]["exhaustion"] == 3


def test_a_meal_or_an_inn_starts_the_count_again():
    start = after(party(Ana=[]), Pass("3 days", DRY), Pass("1 day", ("all",)), Pass("3 days", DRY))
    assert waiting(start) == {}


def test_a_horse_takes_126_pounds_in_three_days():
    gear = ["5 feed", "5 rations", "barrel[water=320]"]
    start = party("dnd5e-2024", Star={"kind": "riding horse", "carried": gear})
    assert load(start) - load(after(start, "3 days")) == 126


def test_pathfinder_rations_last_a_week():
    start = after(party("pf2e", A=["6 rations"], B=[], C=[], D=[]), Pass("10 days", DRY))
    assert [(item.count, item.kind.given) for item in start["A"].items] == [(1, (("food", 2),))]


def test_whose_food_is_eaten():
    start = party(
        stashes={"Home": ["9 rations"]},
        Ana={"carried": ["1 rations"], "dropped": ["9 rations"]},
        Ben=["5 rations"],
        Cart={"kind": "cart", "carried": ["1 rations"]},
    )
    left = [
        [count(after(start, f"{days} days"), who, "rations") for who in ("Ana", "Ben", "Cart")]
        for days in (1, 2, 3, 9)
    ]
    assert left == [[9, 4, 1], [9, 3, 0], [9, 1, 0], [9, 0, 0]]
    assert count(after(start, "9 days"), "Home", "rations") == 9


CART = {"kind": "cart", "carried": ["9 rations", "2 oil", "torch", "barrel[water=9]"]}


def test_nothing_is_taken_from_a_cart_that_is_left_behind():
    lights = ["lamp[lit=true, burn=5]", "torch[lit=true]"]
    start = party(Ana=["rations", *lights], Cart=CART)
    road = Pass("2 days", travel=True, relight=True).run(start)
    assert "out of reach until hitched or boarded: Cart." in " ".join(road.details["lines"])
    assert road.party.time.by_need[start["Ana"].id, "food"].missed == 1
    assert apply(road.party, reverse(road.events)) == start
    camped = after(reloaded(road.party), "1 day")
    assert camped["Cart"].items == start["Cart"].items
    assert ([each.have for each in provisions(camped)], light_left(camped)) == ([0, 0], 0)
    with pytest.raises(Refused, match="nobody can"):
        after(camped, DoAll("refill"))


def test_a_lamp_that_is_left_behind_takes_no_oil():
    start = party(Ana=["oil"], Cart={"kind": "cart", "carried": ["lamp[lit=true, burn=5]", "oil"]})
    end = after(start, Pass("1 hour", travel=True))
    assert [count(end, who, "oil") for who in ("Ana", "Cart")] == [1, 1]


def test_a_player_fetches_a_cart_which_then_feeds_them_parked_or_not(tmp_path):
    game = Campaign.create(tmp_path / "g.laden", party(Ana=[], Bess={"kind": "mule"}, Cart=CART))
    game.apply(Pass("1 hour", travel=True))
    left, player = game.party.time, game.seat(game.party["Ana"].id)
    assert Campaign.open(game.path).party.time == left
    assert player.apply(Pull("Bess", "Cart")).summary == "Bess now pulls Cart."
    assert count(after(game.party, Pass("1 day", travel=True)), "Cart", "rations") == 8
    assert count(after(game.party, Pull("Bess"), "1 day"), "Cart", "rations") == 8
    player.undo()
    assert game.party.time == left


def test_stocking_up_does_not_count_on_a_parked_cart():
    start = after(party(Ana=["20 gp"], Cart=CART), StockUp(days=3))
    assert after(start, Pass("3 days", travel=True)).time.shortfalls == ()


def test_a_need_can_be_off_for_the_table():
    start = after(party(Ana=["rations", "waterskin"]), SetTime(off=("Water",)), "1 day")
    assert (start["Ana"]["load"], waiting(start)) == (5, {})
    assert after(start, SetTime(on=("all",)), "1 day")["Ana"]["load"] == 1


def test_skins_that_are_emptied_share_a_row_and_refill():
    start = after(party(Ana=["4 waterskins", "barrel"], Ben=[]), "12 hours", "12 hours")
    assert (len(start["Ana"].items), load(start)) == (2, 74)
    assert load(after(start, Do("Ana", "fill waterskin"))) == 78
    assert load(after(start, DoAll("refill"))) == 20 + 390


@pytest.mark.parametrize(
    ("rules", "gear", "days", "weight_left"),
    [
        ("dnd5e", [{"name": "Waterskin", "weight": 5, "count": 2}], 1, 2),
        ("dnd5e", [{"item": "waterskin", "weight": 0, "count": 2}], 1, 0),
        ("dnd5e", [{"name": "Water (Pint)", "weight": 1, "count": 8}, "holy water"], 1, 1),
        (
            "dnd5e-2024",
            [{"item": "waterskin", "weight": 1, "holds": 4, "contents": ["4 water"], "count": 2}],
            1,
            2,
        ),
        ("gurps", [{"name": "Water, 1 pint", "weight": 2, "count": 4}], 2, 0),
    ],
)
def test_water_counts_as_other_tools_have_it(rules, gear, days, weight_left):
    start = party(rules, Ana=gear)
    assert {each.name: each.days for each in provisions(start)}["water"] == days
    assert load(after(start, f"{days + 1} days")) == weight_left


def test_a_lantern_opens_three_flasks_in_fourteen_hours():
    lit = after(party(Ana=["lantern", "5 oil"]), Do("Ana", "light lantern"))
    assert light_left(lit) == 30 * HOUR
    assert count(after(lit, "12 hours"), "Ana", "oil") == 3
    end = after(lit, "14 hours")
    assert count(end, "Ana", "oil") == 2
    assert dict(end["Ana"].find("lantern").kind.given) == {"burn": 240, "lit": True}
    assert Pass("2 days").run(lit).details["ran_out"][0]["at"] == ["day 2, 12:00"]


def test_lights_burn_wherever_they_are_but_a_hidden_hoard_waits():
    torch = "torch[lit=true, burn=30]"
    start = party(
        stashes={"Camp": [torch], "Tomb": {"hidden": True, "items": [torch]}},
        Ana={"dropped": ["torch[lit=true]", "lamp[lit=true, burn=45]"], "carried": ["oil"]},
    )
    outcome = Pass("2 hours").run(start)
    assert outcome.details["lines"][1:] == [
        "Camp's torch goes out at 06:30.",
        "Ana's lamp goes out at 06:45.",
        "Ana's torch goes out at 07:00.",
    ]
    assert [count(outcome.party, who, "torch") for who in ("Ana", "Camp", "Tomb")] == [0, 0, 1]
    assert count(outcome.party, "Ana", "oil") == 1


def test_the_next_torch_is_lit_on_request_and_nothing_else_is():
    start = party(Ana={"held": ["torch[lit=true]"], "carried": ["torch", "candle"]}, Ben=["torch"])
    end = after(start, Pass("150 minutes", relight=True))
    assert dict(end["Ana"].find("torch").kind.given) == {"burn": 30, "lit": True}
    assert (end["Ana"].find("torch").place, end["Ben"].items) == ("held", ())
    assert [item.name for item in after(end, Pass("1 day", relight=True))["Ana"].items] == [
        "candle"
    ]


def test_a_light_that_is_put_out_keeps():
    steps = Do("Ana", "light torch"), "40 minutes", Do("Ana", "put out"), "1 hour"
    assert light_left(after(party(Ana=["torch"]), *steps)) == 20 * 60
    assert light_left(after(party(options={"flames_keep": False}, Ana=["torch"]), *steps)) == 0


@pytest.mark.parametrize("rules", ["dnd5e", "pf2e"])
def test_a_stub_is_lit_before_a_new_torch(rules):
    start = party(rules, Ana=["torch", "torch[burn=5]"])
    assert light_left(after(start, Do("Ana", "light torch"), "10 minutes")) == HOUR


@pytest.mark.parametrize("game", ["dnd5e", "pf2e", "gurps"])
def test_a_house_rule_may_have_things_named_like_supplies(game):
    figure = {"bulk" if game == "pf2e" else "weight": 1}
    catalogue = {"foil": figure, "wafer": figure | {"aliases": ["waters"]}}
    catalogue |= {} if game == "gurps" else {"rations": False}
    book = laden.load_rules({"extends": game, "catalogue": catalogue}).book
    assert (list(book.time.needs), book.left_out) == (["food", "feed", "water"], [])


def test_a_potion_ends_on_the_hour():
    start = after(party(Ana=["potion of hill giant strength"]), Do("Ana", "drink"), "59 minutes")
    assert (start["Ana"]["strength"], start["Ana"].items) == (21, ())
    assert read_party(party_data(start))["Ana"] == start["Ana"]
    assert after(start, "1 minute")["Ana"]["strength"] == 10


@pytest.mark.parametrize(
    ("rules", "ana", "spans", "miles"),
    [
        ("dnd5e", {}, ["10 hours"], 30),
        ("dnd5e", {}, ["5 hours", "280 minutes", "20 minutes"], 30),
        ("dnd5e", {}, ["2 days 2 hours"], 54),
        ("dnd5e-2024", {"exhaustion": 3}, ["1 day"], 18),
        ("pf2e", {"carried": [{"name": "anvil", "bulk": 6}]}, ["1 day"], 12),
    ],
)
def test_distances(rules, ana, spans, miles):
    start, total = party(rules, Ana=ana), 0
    for span in spans:
        outcome = Pass(span, travel=True).run(start)
        start, total = outcome.party, total + outcome.details["distance"]
    assert total == miles


def march(span):
    return Pass(span, travel=True, options={"pace": "fast"})


def reloaded(start):
    return read_party(party_data(start))


@pytest.mark.parametrize("hour", ["04:00", "06:00", "22:00"])
@pytest.mark.parametrize(
    ("steps", "miles", "is_forced"),
    [
        ([march("8 hours")], 30, False),
        ([march("10 hours")], 38, True),
        ([march("1 hour")] * 10, 38, True),
        ([march("5 hours"), Pass("479 minutes"), march("5 hours")], 38, True),
        ([march("5 hours"), Pass("long rest"), march("5 hours")], 40, False),
        ([march("5 hours"), *[Pass("2 hours")] * 4, march("5 hours")], 40, False),
        ([march("3 hours"), Pass("5 hours")] * 3, 34, True),
        ([march("8 hours"), march("1 day"), march("8 hours")], 90, False),
        ([march("13 hours")] * 2, 30 + 16 * 4 + 2 * 4, True),
    ],
)
def test_a_days_march_is_counted_from_the_last_rest(hour, steps, miles, is_forced):
    start, details = after(party(Ana=[]), SetTime(hour)), []
    for step in steps:
        outcome = step.run(reloaded(start))
        assert apply(outcome.party, reverse(outcome.events)).time == outcome.before.time
        start, details = outcome.party, [*details, outcome.details]
    assert sum(each["distance"] for each in details) == miles
    assert any("Forced march" in line for each in details for line in each["lines"]) == is_forced


def test_a_march_outlasts_a_small_correction_of_the_clock():
    start = after(party(Ana=[]), SetTime("day 2, 06:00"), march("5 hours"))
    moments = "10:30", "11:30", "19:00", "day 1, 11:00"
    assert [after(start, SetTime(now)).time.travelled // HOUR for now in moments] == [5, 5, 0, 0]


def test_a_house_rule_says_how_long_a_rest_is():
    start = party({"extends": "dnd5e", "version": 2, "travel": {"rest": "4 hours"}}, Ana=[])
    rested = after(start, march("8 hours"), "4 hours")
    assert march("8 hours").run(rested).details["distance"] == 30


def test_a_forced_march_names_its_saves():
    lines = Pass("10 hours", travel=True).run(party(Ana=[])).details["lines"]
    assert "DC 11 up to DC 12" in lines[2]


def test_the_pace_follows_the_load():
    start = party(options={"variant": True}, Ana=["55 rations"], Ben=["50 rations"])
    details = Pass("20 days", DRY, travel=True).run(start).details
    legs = [(leg["start"], leg["daily"], leg["set_by"]) for leg in details["legs"]]
    assert legs == [("day 1, 06:00", 18, ("Ana",)), ("day 6, 06:00", 24, ())]
    assert details["distance"] == 5 * 18 + 15 * 24


CAMP = house("""
extends = "dnd5e"
version = 2
spans = { camp = "8 hours" }
time = { real = true }
rulings.one_timer = { default = false, reason = "As some games have it." }
timers.flame = { shared = "one_timer" }
item = { sparks = { default = 0, min = 0, max = 9, step = 1 }, is_tea = false }
catalogue.tea = { weight = 0, is_tea = true }
catalogue.rod = { weight = 1, sparks = 1 }
needs.tea = { at = "camp", gives = "is_tea", follows = { gloom = { says = "is glum" } } }
[actions.kindle]
at = "dawn"
changes = [{ each = "0 < sparks < 9", dice = { d = "d2" }, set = { sparks = "sparks + d" } }]
""")


def test_dawn_comes_for_stashes_too_and_can_be_moved():
    def sparks(start):
        return [dict(h.items[0].kind.given).get("sparks", 1) for h in start.holders]

    start = party(CAMP, stashes={"Camp": ["rod"]}, Ana=["rod"])
    assert sparks(after(start, "23 hours")) == [1, 1]
    assert min(sparks(after(start, SetTime(dawn="5 am"), "23 hours"))) > 1
    assert str(after(start, "3 hours", "until dawn").time) == "day 2, 06:00"
    assert sparks(after(start, "1 year")) == [9, 9]


def test_a_need_at_a_named_span():
    start = party(CAMP, Ana=["2 tea"])
    assert count(after(start, "2 days"), "Ana", "tea") == 2
    assert waiting(after(start, Pass("3 camps", ("food", "water")))) == {("Ana", "tea", "gloom"): 1}
    with pytest.raises(LadenError, match="over 1,000"):
        after(start, "1001 camps")


def test_a_meal_at_a_rest_stands_for_the_days():
    rules = {"extends": CAMP, "version": 2, "needs": {"tea": {"every": "day"}}}
    start = party(rules, Ana=["9 tea"])
    journeys = [["3 days"], ["camp", "16 hours"], ["20 hours", "camp", "20 hours"]]
    assert [9 - count(after(start, *spans), "Ana", "tea") for spans in journeys] == [3, 1, 2]


def test_food_that_spoils_is_eaten_while_it_lasts():
    rules = house("""
    extends = "dnd5e"
    item.fresh = { default = 0, min = 0, step = "1/86400" }
    timers.rot = { left = "fresh", per = "day" }
    """)
    outcome = Pass("9 days", DRY).run(party(rules, Ana=["9 rations[fresh=2.5]"]))
    assert (outcome.details["taken"][0]["amount"], outcome.party["Ana"].items) == (2, ())


def test_lights_can_share_one_timer():
    start = party(CAMP, {"one_timer": True}, Ana=["torch"], Ben=["torch"])
    start = after(start, Do("Ana", "light"), "40 minutes", Do("Ben", "light"), "20 minutes")
    assert light_left(start) == 0


def test_the_real_clock_is_caught_up_with_and_stops_if_left(monkeypatch):
    def at(seconds):
        monkeypatch.setattr("time.time", lambda: 1_000_000 + seconds)

    at(0)
    start = after(party(CAMP, Ana=["torch[lit=true]"]), SetTime(real=True))
    at(600)
    start = after(start, CatchUp())
    assert light_left(start) == 3000
    at(900)
    stopped = after(start, SetTime(real=False))
    assert (light_left(stopped), stopped.time.real_since) == (2700, 0)
    at(7 * DAY)
    left = after(start, CatchUp()).time
    assert (str(left), left.real_since) == ("day 1, 10:10", 0)
    with pytest.raises(Refused, match="doesn't run on the real clock"):
        after(party(Ana=[]), SetTime(real=True))


GEAR = [
    "3 rations", "rations[food=0.5]", "2 waterskins", "barrel[water=21]", "2 feed", "3 oil",
    "2 torch[lit=true]", "torch[burn=7]", "4 torches", "lantern[lit=true, burn=100]", "rod",
    "2 lamp[lit=true, burn=360]", "5 water", "2 explorer's pack", "40 rations",
]  # fmt: skip
SOME_GEAR = st.lists(st.sampled_from(GEAR), max_size=6)
MEMBERS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["person", "person", "mule", "cart"]),
        "size": st.sampled_from(["tiny", "medium"]),
        "carried": SOME_GEAR,
        "dropped": SOME_GEAR,
        "effects": st.sampled_from([[], [{"on": "size", "set": "large", "lasts": "30 hours"}]]),
    }
)
MINUTES = st.sampled_from([1, 7, 60, 260, 360, 1440, 2000, 7200])


def state(end):
    """All but how things are split into rows."""
    things = Counter()
    for holder in end.holders:
        for found in walk(holder.items):
            things[holder.name, found.place, found.item.kind] += found.total
    return things, end.time, [each.effects for each in end.characters.values()]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(MEMBERS, min_size=1, max_size=3),
    st.lists(MINUTES, min_size=2, max_size=5),
    st.booleans(),
    st.fixed_dictionaries({"one_timer": st.booleans(), "half_rations": st.booleans()}),
)
def test_many_small_steps_come_to_one_large_one(members, steps, relight, options):
    people = {f"M{n}": each for n, each in enumerate(members)}
    start = read_party({"characters": people}, book=CAMP_BOOK, options=options)
    passes = [Pass(f"{n} minutes", relight=relight, seed=1) for n in (sum(steps), *steps)]
    large = passes[0].run(start)
    assert state(after(start, *passes[1:])) == state(large.party)
    assert apply(large.party, reverse(large.events)) == start


CAMP_BOOK = laden.load_rules(CAMP).book


@pytest.mark.parametrize("game", built_in())
def test_time_passes_in_every_game(game):
    start = sample(game)
    spans = [*start.rules.book.spec.spans, "3 days"]
    end = after(start, *spans)
    assert end.time.now - start.time.now == sum(
        read_span(s, start.rules.book.spec.spans) for s in spans
    )
    assert party_data(read_party(party_data(end))) == party_data(end)
    small, large = Pass("7 hours", seed=1), Pass("70 hours", seed=1)
    assert state(after(start, *[small] * 10)) == state(after(start, large))


def test_a_year_is_stored_and_told_as_briefly_as_a_week():
    gear = ["300 rations", "9 barrel[water=320]", "900 torches", "torch[lit=true]", "rod"]
    start = party(CAMP, **{f"M{n}": gear for n in range(12)})
    outcome = Pass("1 year", relight=True).run(start)
    assert len(encode_events(outcome.events, start.rules)) < 20_000
    assert len(outcome.details["lines"]) < 40


@pytest.mark.parametrize("gear", [[], ["100 half-breaths", "2000 breaths"]])
def test_a_long_lack_has_the_consequences_of_its_parts(gear):
    whens = {"late": "missed > 700", "weekly": "missed % 168 == 0", "band": "9 < short < 1500"}
    follows = {name: {"when": when, "says": "gasps"} for name, when in whens.items()}
    rules = {
        "item": {"air": 0},
        "catalogue": {"breath": {"air": 1}, "half-breath": {"air": 0.5}},
        "needs": {"air": {"every": "hour", "gives": "air", "follows": follows}},
    }
    start, hours = party(rules, Ana=gear), 4800 - (2050 if gear else 0)
    end = after(start, "200 days")
    assert [*waiting(end).values()] == [1490, hours - 700, hours // 168]
    assert state(end) == state(after(start, *["10 days"] * 20))


def test_a_stack_that_recharges_without_dice_stays_one():
    wands = {"name": "wand", "weight": 1, "count": 1000, "max_charges": 99, "recharge": "2"}
    (row,) = after(party(Ana=[wands | {"charges": 0}]), "30 days")["Ana"].items
    assert (row.count, dict(row.kind.given)["charges"]) == (1000, 60)


def test_whoever_is_refused_part_way_keeps_all_while_the_others_act():
    changes = [{"one": "food > 0", "use_up": True}, {"one": "burn > 0", "use_up": True}]
    rules = {"extends": "dnd5e", "version": 2, "actions": {"roast": {"changes": changes}}}
    start = party(
        rules,
        Ana={"rides": "Star", "carried": ["rations", "rope"]},
        Star={"kind": "riding horse", "carried": ["rations", "torch"]},
        Ben={"rides": "Star", "carried": ["rations", "torch"]},
    )
    outcome = DoAll("roast").run(start)
    assert (outcome.party["Ana"], outcome.party["Ben"].items) == (start["Ana"], ())
    assert start["Star"]["load"] - outcome.party["Star"]["load"] == 2 * (2 + 1)
    assert apply(start, outcome.events) == outcome.party
    assert apply(outcome.party, reverse(outcome.events)) == start


def test_endless_work_is_refused(monkeypatch):
    monkeypatch.setattr("laden.base.limits.BURNOUTS", 100)
    with pytest.raises(LadenError, match="run out over 100 times"):
        after(party(Ana=["torch[lit=true]", "999 torches"]), Pass("1 week", relight=True))
    with pytest.raises(LadenError, match="over 1,000,000 times"):
        after(party(**{f"M{n}": [] for n in range(300)}), "10 years")


def test_time_survives_the_campaign_and_players_learn_no_secret(tmp_path):
    start = party(CAMP, Ana=["torch[lit=true]", "rod", "waterskin"], Ben=[])
    game = Campaign.create(tmp_path / "g.laden", start)
    game.apply(Disguise("Ana", "torch", "stick"))
    game.apply(Disguise("Ana", "rod", "cane"))
    game.apply(Pass("2 days"))
    player = game.seat(game.party["Ben"].id)
    told = repr(player.log(1))
    assert "stick" in told and "torch" not in told and "rod" not in told
    with pytest.raises(Refused, match="only the GM"):
        player.apply(Pass("1 hour"))

    game.apply(Rename("Ana", "Anne"))
    game.apply(Adopt({"extends": CAMP, "title": "more"}))
    opened = Campaign.open(tmp_path / "g.laden")
    expected = waiting(opened.party)
    assert expected["Anne", "water", "save"] == 1
    assert waiting(laden.load(tmp_path / "g.laden")) == expected
    for _ in range(3):
        opened.undo()
    assert (opened.party.time, count(opened.party, "Ana", "torch")) == (start.time, 1)


def test_a_stored_house_rule_keeps_names_that_time_now_has():
    rules = house("""
    extends = "dnd5e"
    character = { appetite = 3, hot = "given(appetite)" }
    functions.given = { of = ["n"], formula = "2 * n" }
    item = { water = { choices = ["dry", "wet"], default = "dry" }, burn = 5, lit = "burn > 1" }
    actions.starve = { changes = [{ set = { appetite = 0 } }] }
    """)
    start = party(rules, Ana=["torch", "2 waterskins"])
    end = after(start, Do("Ana", "light"), "4 days", Suffer("Ana", "food"))
    assert [end["Ana"][name] for name in ("load", "hot", "exhaustion")] == [2, 6, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("needs.air = { amount = 1 }", "needs.air: say what meets it"),
        ('needs.air = { left = "watr" }', 'needs.air: left: .*Did you mean "water"'),
        ('needs.air = { left = "water", every = "minute" }', "at most once an hour"),
        ('needs.air = { left = "water", at = "nap" }', 'no span "nap"'),
        ('timers.rot = { left = "food", per = "day" }', 'step = "1/86400"'),
        ('spans.nap = "3 winks"', "spans: nap: no unit of time"),
        ('actions.wake = { at = "dusk" }', 'actions.wake.at: no span "dusk"'),
        ('traits.x.effects = [{ on = "load", add = 1, lasts = "1 day" }]', "own effect takes"),
    ],
)
def test_mistakes_in_a_rulebook_name_their_place(text, message):
    with pytest.raises(LadenError, match=message):
        laden.load_rules(house(f'extends = "dnd5e"\nversion = 2\n{text}'))


def test_sacks_that_are_emptied_share_a_row():
    start = party(Ana=[{"item": "sack", "count": 4, "contents": ["rations"]}])
    ana = after(start, *[Pass("1 day", DRY)] * 3)["Ana"]
    assert sorted((row.count, len(row.contents)) for row in ana.items) == [(1, 1), (3, 0)]


def test_a_preview_counts_the_time_gone_by_on_the_real_clock(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_000_000)
    start = after(party("shadowdark", Ana=["torch"]), Do("Ana", "light torch"), SetTime(real=True))
    game = Campaign.create(tmp_path / "g.laden", start)
    monkeypatch.setattr("time.time", lambda: 1_000_120)
    told = game.preview(Pass("59 minutes")).summary
    assert game.revision == 0
    assert "goes out" in told and told == game.apply(Pass("59 minutes")).summary


def test_commands_that_read_count_the_time_gone_by_on_the_real_clock(cli, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 1_000_000)
    start = after(party("shadowdark", Ana=["torch"]), Do("Ana", "light torch"), SetTime(real=True))
    game = Campaign.create("g.laden", start)
    monkeypatch.setattr("time.time", lambda: 1_000_000 + 20 * 60)
    assert "40 minutes left" in cli("sheet", "g.laden").output
    for command in ("time", "glance", "export"):
        assert "day 1, 06:20" in cli(command, "g.laden").output
    monkeypatch.setattr("time.time", lambda: 1_000_000 + HOUR)
    assert "torch" not in cli("sheet", "g.laden").output
    assert game.revision == 0


def test_stored_rules_with_a_mistake_say_what_is_left_out():
    faulty = party({"spans": {"turn": "10 minuts"}, "needs": {"food": {"left": "meals"}}}, Ana=[])
    spans, need = Pass("1 day").run(faulty).happenings[0].passage.warnings
    assert '"minuts"' in spans and "needs.food" in need
    assert faulty.rules.book.time.spans == {}
