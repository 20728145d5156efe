"""Each rule of the wiki page, in the page's order, with the game's figures where it gives none."""

import pytest

import laden
from laden import Party, Refused
from laden.explain.problems import problems
from laden.play.actions import attempt, perform
from laden.play.timeline import timeline

TERRAIN = {
    100: ["floor", "dirt", "grass", "pavement"],
    150: ["chair", "desk", "railing"],
    200: ["counter", "table", "rubble"],
    250: ["shallow water", "bed"],
    300: ["underbrush"],
    400: ["window", "broken window", "empty window", "shrub"],
    500: ["pit"],
}
SUPPLE = ["tank top[fit]", "under armor[fit]", "wool poncho[fit]", "jumpsuit[fit]"]


def someone(rulings=None, **data):
    return laden.character(laden.load_rules("cataclysm", **rulings or {}), "Wren", **data)


def cost(order, *rolls, **data):
    return perform(someone(**data), order, rolls=rolls).cost


def garment(part, encumbrance):
    return {"name": "garment", "weight": 0, "covers": [part], "encumbrance": encumbrance}


def gun(skill):
    return {"name": "gun", "weight": 4, "skill": skill, "reload": 200}


def test_ten_turns_are_a_minute():
    her = someone()
    assert timeline(Party(her.rules).update(her), {"Wren": "wait"}, 10).seconds == 60


@pytest.mark.parametrize("name", ["move", "attack", "throw"])
def test_the_cost_shown_is_the_cost_charged(name):
    her = someone(held=["machete"], worn=["jeans", "hoodie"], traits=["light bones"])
    her = her.with_effects([{"on": f"{name}_cost", "times": 1.5}])
    event = timeline(Party(her.rules).update(her), {"Wren": name}, 1).events[0]
    assert her[f"{name}_cost"] == perform(her, name).cost == event.cost == 100 - event.points
    assert f"{event.cost} points" in event.text


# Moving


@pytest.mark.parametrize("points", TERRAIN)
def test_a_step_costs_its_terrain(points):
    her = someone(worn=["socks"])
    for terrain in [*TERRAIN[points], points]:
        done = perform(her, f"move {terrain}")
        assert (done.cost, done.character) == (points, her)


@pytest.mark.parametrize("points", [-2, 2])
def test_legs_cost_3_a_point_and_feet_5(points):
    assert cost("move", worn=["socks", garment("legs", points)]) == 100 + 3 * points
    assert cost("move", worn=[garment("feet", points)]) == 100 + 5 * points


@pytest.mark.parametrize("traits, points", [([], 115), (["hooves"], 100), (["padded feet"], 90)])
def test_bare_feet_cost_15_without_a_mutation(traits, points):
    assert cost("move", traits=traits, held=["socks"]) == points
    assert cost("move", traits=traits, worn=["socks"]) == 100


@pytest.mark.parametrize(
    "traits, easy, counter",
    [
        (["light bones"], 90, 180),
        (["hollow bones"], 80, 160),
        (["light bones", "hollow bones"], 80, 160),
        (["fleet-footed"], 85, 200),
        (["road-runner"], 70, 200),
        (["fleet-footed", "road-runner"], 70, 200),
        (["insect wings"], 85, 185),
        (["fleet-footed", "light bones"], 76, 180),
        (["road-runner", "light bones"], 63, 180),  # floats would give 62
        (["road-runner", "hollow bones", "insect wings"], 41, 145),
    ],
)
def test_mutations(traits, easy, counter):
    costs = [cost(order, traits=traits, worn=["socks"]) for order in ("move", "move counter")]
    assert costs == [easy, counter]


def test_the_pages_27():
    traits = ["road-runner", "hollow bones", "insect wings"]
    worn = ["skirt[fit]", "long underwear[fit]", "sneakers[fit]"]
    assert cost("move", traits=traits, worn=worn) == 27


def test_no_step_is_free():
    assert cost("move", worn=[garment("feet", -100)]) == 1


# Encumbrance


@pytest.mark.parametrize(
    "worn, part, points",
    [
        (["jeans"], "legs", 1),
        (["jeans[fit]"], "legs", 0),
        (["skirt[fit]"], "legs", -2),
        (["jeans", "shorts"], "legs", 3),
        (["jeans", "long underwear"], "legs", 1),
        (["boots", "socks"], "feet", 1),
        (["boots", "2 socks"], "feet", 3),
        (["leather gloves", "glove liners"], "hands", 1),
        (["glove liners[fit]"], "hands", 0),
        (["t shirt", "hoodie"], "torso", 2),
        (["t shirt", "hoodie", "tank top"], "torso", 3),
        (["t shirt", "hoodie", "under armor"], "torso", 2),
        (["t shirt", "hoodie", garment("torso", -1)], "torso", 1),
        (["hoodie", "trenchcoat"], "arms", 4),
        (SUPPLE, "torso", -3),
    ],
)
def test_encumbrance_of_a_part(worn, part, points):
    assert someone(worn=worn)[f"{part}_encumbrance"] == points


def test_overstuffed_pockets_encumber_all_but_the_head():
    parts = ["torso", "legs", "feet", "hands", "arms", "eyes", "mouth", "head"]
    her = someone(worn=["shorts"], held=["katana"], carried=["4 rocks"])
    assert [her[f"{part}_encumbrance"] for part in parts] == [0] * 8
    assert [her.add("rock")[f"{part}_encumbrance"] for part in parts] == [3] * 7 + [0]


# Attacking


def test_an_attack_costs_65_with_4_a_volume_and_2_a_weight():
    assert cost("attack") == 65
    assert cost("attack", held=["baseball bat"]) == 65 + 4 * 12 + 2 * 10


@pytest.mark.parametrize("entry, points", [("t shirt", 85), *((each, 45) for each in SUPPLE)])
def test_the_torso_costs_20_a_point(entry, points):
    assert cost("attack", worn=[entry]) == points


@pytest.mark.parametrize("bones, points", [("light bones", 119), ("hollow bones", 106)])
def test_bones_speed_an_attack(bones, points):
    assert cost("attack", held=["baseball bat"], traits=[bones]) == points


def test_half_of_a_rapid_weapons_attacks_are_halved_after_all_else():
    ready = attempt(someone(held=["katana"], worn=["t shirt"], traits=["light bones"]), "attack")
    assert [ready.resolve([roll]).cost for roll in ready.dice[0].totals] == [162, 81]
    assert cost("attack katana", 2, held=["katana"]) == 81  # half of 161, rounded up
    assert attempt(someone(held=["machete"], carried=["katana"]), "attack").dice == []


def test_no_attack_takes_under_25_unless_by_ruling():
    twig = {"held": [{"name": "twig", "weight": 0, "rapid": True}], "worn": SUPPLE}
    assert [cost("attack", roll, **twig) for roll in (1, 2)] == [25, 25]
    ruled = {"rulings": {"rapid_below_minimum": True}, **twig}
    assert [cost("attack", roll, **ruled) for roll in (1, 2)] == [25, 13]


# Throwing and shooting


def test_a_throw_costs_125_no_matter_what():
    her = someone(traits=["hollow bones"], worn=["winter coat"], carried=["2 rocks"])
    done = perform(her, "throw rock")
    assert (done.cost, done.character) == (125, her.drop("rock"))
    assert cost("throw", held=["sledge hammer"]) == 125


@pytest.mark.parametrize(
    "skill, costs",
    [
        ("pistol", [80, 60, 10]),
        ("smg", [80, 60, 20]),
        ("shotgun", [150, 100, 70]),
        ("rifle", [150, 120, 30]),
        ("launcher", [200, 160, 30]),
    ],
)
def test_firing_depends_on_the_weapon_and_its_skill(skill, costs):
    assert [cost("fire", held=[gun(skill)], **{skill: level}) for level in (0, 2, 20)] == costs


def test_a_gun_is_reloaded_as_an_action():
    assert cost("reload", held=[gun("rifle")], rifle=2) == 170


@pytest.mark.parametrize("archery, fire, reload", [(0, 220, 80), (4, 120, 56), (20, 20, 25)])
def test_a_bow_is_quicker_with_skill_and_pays_its_reload_with_each_shot(archery, fire, reload):
    her = someone(held=["longbow"], archery=archery)
    done = perform(her, "fire")
    assert (her["fire_cost"], her["reload_cost"]) == (fire, reload)
    assert (done.cost, done.character) == (fire + reload, her)
    with pytest.raises(Refused, match="part of each shot"):
        perform(her, "reload")


def test_a_crossbow_is_reloaded_before_each_shot():
    her = someone(held=["crossbow"])
    with pytest.raises(Refused, match="not loaded"):
        perform(her, "fire")
    loaded = perform(her, "reload").character
    with pytest.raises(Refused, match="loaded already"):
        perform(loaded, "reload")
    done = perform(loaded, "fire crossbow")
    assert (done.cost, done.character) == (220, her)


@pytest.mark.parametrize("strength, points", [(8, 640), (12, 560), (50, 25)])
def test_strength_speeds_a_crossbows_reload_and_gloves_slow_it(strength, points):
    her = {"held": ["crossbow"], "strength": strength}
    assert cost("reload", **her) == points
    assert cost("reload", worn=["leather gloves"], **her) == points + 30


@pytest.mark.parametrize("order", ["fire", "reload", "fire crossbow"])
def test_there_is_no_shooting_without_a_ranged_weapon_held(order):
    her = someone(held=["pipe"], carried=["crossbow[loaded]"])
    assert {"fire_cost", "reload_cost"}.isdisjoint(laden.sheet(her).stats)
    with pytest.raises(Refused, match="a ranged weapon in hand"):
        perform(her, order)


# Speed, and the other actions


@pytest.mark.parametrize(
    "data, speed",
    [
        ({}, 100),
        ({"traits": ["quick"]}, 110),
        ({"pain": 15}, 90),
        ({"pain": 500}, 40),
        ({"stimulant": 90}, 140),
        ({"stimulant": -30}, 70),
        ({"hunger": 109, "thirst": 49}, 100),
        ({"hunger": 130}, 97),
        ({"thirst": 60}, 98),
        ({"hunger": -500, "thirst": -500}, 100),
        ({"traits": ["quick"], "pain": 10}, 102),
        ({"traits": ["quick"], "stimulant": -500}, 25),
    ],
)
def test_what_changes_speed(data, speed):
    assert someone(**data)["speed"] == cost("wait", **data) == speed


@pytest.mark.parametrize("load, speed", [(176, 100), (177, 99), (425, 63), (680, 25)])
def test_load_past_a_quarter_of_capacity_slows(load, speed):
    assert someone(held=[{"name": "crate", "weight": load}])["speed"] == speed


def test_bones_lower_capacity():
    traits = [], ["light bones"], ["hollow bones"]
    assert [someone(traits=each, strength=9)["capacity"] for each in traits] == [715, 572, 429]


def test_wearing_takes_350_and_taking_off_250():
    her = someone(carried=["hoodie"])
    on = perform(her, "wear hoodie")
    off = perform(on.character, "take off hoodie")
    assert (on.cost, on.character) == (350, someone(worn=["hoodie"]))
    assert (off.cost, off.character) == (250, her)
    for order in "wear rock", "take off hoodie":
        with pytest.raises(Refused, match="won't do"):
            perform(her.add("rock"), order)


@pytest.mark.parametrize(
    "fine, faulty",
    [
        ({"held": ["rock"]}, {"held": ["2 rocks"]}),
        ({"worn": ["2 jeans"]}, {"worn": ["2 jeans", "jeans[fit]"]}),
        ({"worn": ["boots[fit]"]}, {"worn": ["socks[fit]"]}),
        ({"held": ["rock[weight=680]"]}, {"held": ["rock[weight=681]"]}),
    ],
)
def test_problems(fine, faulty):
    assert not laden.problems(someone(**fine))
    assert laden.problems(someone(**faulty))


@pytest.mark.parametrize(("archery", "fire", "reload"), [(4, 120, 400), (12, 20, 40)])
def test_archery_speeds_a_crossbow(archery, fire, reload):
    archer = someone(archery=archery, strength=8, held=["crossbow"])
    assert (archer["fire_cost"], archer["reload_cost"]) == (fire, reload)


def test_pace_is_tiles_in_ten_turns():
    assert someone(worn=["socks"])["pace"] == 10
    assert someone(worn=["socks"], terrain="window", traits=["quick"])["pace"] == 2.75


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("backpack", {"weight": 2, "volume": 10, "storage": 40, "encumbrance": 1}),
        ("skirt", {"encumbrance": -1, "covers": ("legs",)}),
        ("sledge hammer", {"weight": 38, "volume": 18}),
        ("crossbow", {"weight": 9, "reload": 800}),
    ],
)
def test_some_of_the_catalogue(name, figures):
    assert figures.items() <= someone().rules.book.catalogue[name].field_values.items()


def test_only_garments_are_worn():
    assert problems(someone(worn=["backpack"], held=["sledge hammer"])) == []
    assert problems(someone(worn=["sledge hammer"])) == [
        "sledge hammer: it is no garment, so it can't be worn."
    ]


@pytest.mark.parametrize(
    ("skill", "name", "firing", "reloading"),
    [
        ("pistol", "Glock 19", 60, 255),
        ("smg", "Uzi", 60, 382),
        ("shotgun", "Remington 870", 100, 85),
        ("rifle", "AK47", 120, 403),
        ("launcher", "M79", 160, 212),
    ],
)
def test_each_skill_has_something_to_fire(skill, name, firing, reloading):
    armed = laden.character("cataclysm", held=[name], **{skill: 2})
    assert (perform(armed, "fire").cost, perform(armed, "reload").cost) == (firing, reloading)
