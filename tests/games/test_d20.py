import pytest

import laden
from laden.play.actions import perform
from tests.games.tables import alone, count, do, wait


def hero(**data):
    return laden.character("d20", **data)


@pytest.mark.parametrize(
    ("strength", "limits"),
    [(0, [0, 0, 0]), (1, [3, 6, 10]), (29, [466, 933, 1400]), (30, [532, 1064, 1600])],
)
def test_limits(strength, limits):
    found = hero(strength=strength)
    assert [found[name] for name in ("light_limit", "medium_limit", "capacity")] == limits


def test_reduced_speeds():
    speeds = [hero(base_speed=n, worn=["hide"])["speed"] for n in (5, 10, 20, 30, 40, 50, 120)]
    assert speeds == [5, 10, 15, 20, 30, 35, 80]


def test_past_the_heavy_limit():
    speeds = [hero(carried=[{"name": "rock", "weight": n}])["speed"] for n in (100, 200, 201)]
    assert speeds == [20, 5, 0]


def test_armor_acts_worn_and_a_shield_held():
    assert hero(strength=25, held=["full plate"], worn=["tower shield"])["check_penalty"] == 0
    guarded = hero(strength=25, worn=["leather"], held=["tower shield"])
    assert (guarded["check_penalty"], guarded["max_dex"], guarded["speed"]) == (10, 2, 30)


@pytest.mark.parametrize(
    ("armor", "figures"),
    [
        ("full plate[masterwork]", [50, 5, 1, 3]),
        ("full plate[mithral, masterwork]", [25, 3, 3, 4]),
        ("+1 mithral chain shirt[made_for=huge]", [62.5, 0, 6, 4]),
    ],
)
def test_how_armor_is_made(armor, figures):
    found = hero(strength=25, worn=[armor])
    assert [found[name] for name in ("load", "check_penalty", "max_dex", "run_factor")] == figures


def test_a_masterwork_backpack_helps_once_and_only_worn():
    assert hero(worn=["2 masterwork backpack"])["capacity"] == 115
    assert hero(held=["masterwork backpack"])["capacity"] == 100


@pytest.mark.parametrize(
    ("armor", "inputs", "minutes", "penalty"),
    [
        ("chain shirt", {}, 1, 2),
        ("hide", {"hurried": True}, 0.5, 4),
        ("chainmail", {"helped": True}, 2, 5),
        ("chainmail", {"hurried": True}, 1, 6),
        ("full plate", {}, 4, 7),
        ("full plate", {"helped": True}, 4, 6),
    ],
)
def test_donning(armor, inputs, minutes, penalty):
    done = perform(hero(strength=25, carried=[armor]), "don", inputs=inputs)
    assert (done.results["minutes"], done.character["check_penalty"]) == (minutes, penalty)


def test_misses_are_found_as_more_of_the_same():
    party = do(alone("d20", held=["shortbow"], carried=["2 small arrows"]), "shoot")
    assert count(do(party, "recover", rolls=[1], misses=1), "small arrow") == 2


def test_a_small_ration_feeds_a_small_person_for_a_day():
    party = alone("d20", size="small", carried=["5 small trail rations"])
    assert count(wait(party, "3 days"), "small trail rations") == 2


@pytest.mark.parametrize(("size", "left"), [("medium", 304), ("small", 312)])
def test_a_gallon_of_water_a_day_or_half_if_small(size, left):
    party = wait(alone("d20", size=size, carried=["barrel[water=320]"]), "2 days")
    assert party["A"]["load"] == 30 + left
