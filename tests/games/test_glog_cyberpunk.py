"""Each rule of the source, in the source's order, with the rulings that bear on it."""

import pytest

import laden
from laden import Refused
from laden.party.arrival import arrivals, overflow
from laden.party.entries import read_item
from laden.party.picking import Pick
from laden.play.actions import attempt, perform

# Names, then the slots and price of each.
GEAR = [
    (["light armor", "leather jacket", "gambeson", "impact mesh"], 2, 200),
    (["medium armor", "kevlar vest", "flak jacket", "chainsaw safety pants"], 4, 500),
    (["heavy armor", "riot gear"], 6, 1250),
    (["riot shield"], 1, 1200),
    (["light melee", "dagger", "stun baton", "electro-brass knuckles"], 1, 100),
    (["medium melee", "sword cane", "rapier", "police baton"], 1, 400),
    (["heavy melee", "great sword", "chainsaw", "jaws-of-life"], 2, 650),
    (["light ranged", "hold out pistol", "stun gun"], 0.5, 150),
    (["medium ranged", "revolver", "machine pistol", "rifle", "AK47", "M16"], 1, 600),
    (["heavy ranged", "minigun", "flame thrower", "sniper rifle"], 2, 1500),
    (["grenade"], 1, 150),
    (["weapon repair kit", "armor repair kit"], 1, 0),
    (["gem", "clothing", "jewelry"], 0, 0),
    (["ruble"], 0, 1),
]


def someone(rulings=None, **data):
    return laden.character(laden.load_rules("glog-cyberpunk", **rulings or {}), **data)


def junk(count):
    return [{"name": "junk", "count": count}]


def stats(character):
    """The values of its first item."""
    return laden.sheet(character).items[0].stats


def passing(character, order):
    """The rolls of a d20 that succeed."""
    ready = attempt(character, order)
    return [roll for roll in range(1, 21) if ready.resolve([roll]).results["success"]]


def up_to(roll):
    return list(range(1, roll + 1))


def fumble(character, order, times=1):
    for _ in range(times):
        character = perform(character, order, rolls=[20]).character
    return character


def where(character):
    return sorted((item.place, str(item)) for item in character.items)


# Inventory


def test_slots_equal_strength_and_hold_all_that_is_not_dropped():
    her = someone(
        strength=13, **{p: junk(1) for p in ("worn", "held", "belt", "carried", "dropped")}
    )
    assert (her["slots"], her["slots_used"]) == (13, 4)


@pytest.mark.parametrize("names, slots, price", GEAR)
def test_slots_and_prices(names, slots, price):
    for name in names:
        her = someone(carried=[f"2 {name}"])
        assert (her["slots_used"], her["worth"]) == (2 * slots, 2 * price), name


def test_own_armor_takes_slots_equal_to_its_defense():
    assert someone(worn=[{"name": "plate", "defense": 5}])["slots_used"] == 5
    assert someone(worn=[{"name": "plate", "defense": 5, "slots": 2}])["slots_used"] == 2


def test_half_slots_are_summed_and_then_rounded_up():
    for carried, used in (["stun gun"], 1), (["stun gun"] * 2, 1), (["3 stun guns"], 2):
        assert someone(carried=carried)["slots_used"] == used


def test_the_belt_has_half_of_dexterity():
    assert someone(dexterity=7)["belt_slots"] == 3
    assert someone({"round_belt_up": True}, dexterity=7)["belt_slots"] == 4
    assert not laden.problems(someone(dexterity=7, belt=junk(3), held=["dagger"]))
    assert laden.problems(someone(dexterity=7, belt=junk(4)))


@pytest.mark.parametrize(
    ("belt", "new", "places"),
    [
        ([], "revolver", [("belt", 1)]),
        (["dagger"], "4 grenades", [("belt", 2), ("carried", 2)]),
        (["2 daggers", "stun gun"], "2 stun guns", [("belt", 1), ("carried", 1)]),
        (["2 daggers"], "minigun", [("carried", 1)]),
        (["9 daggers"], "dagger", [("carried", 1)]),
        ([], {"name": "bag", "contents": ["3 daggers"]}, [("carried", 1)]),
        ([], "30 rubles", [("carried", 30)]),
    ],
)
def test_what_comes_goes_to_the_belt_while_there_is_room(belt, new, places):
    her = someone(dexterity=6, belt=belt, carried=["rapier"])
    assert arrivals(her, read_item(her.rules.book, new)) == places


def test_gear_can_change_the_belts_room():
    bandolier = {"name": "bandolier", "effects": [{"on": "belt_slots", "add": 2}]}
    assert laden.sheet(someone(worn=[bandolier])).rooms[0].size == 7
    house = {"extends": "glog-cyberpunk", "character": {"belt_slots": "base + count(worn)"}}
    assert laden.sheet(laden.character(laden.load_rules(house), worn=junk(3))).rooms[0].size == 8


def test_what_comes_finds_the_room_that_effects_make_even_its_own():
    wider = {"effects": [{"on": "belt_slots", "add": 2}], "active": True}
    her = someone(dexterity=2, belt=["dagger"])
    dagger, charm = (read_item(her.rules.book, {"item": "dagger", **more}) for more in ({}, wider))
    assert arrivals(her, dagger) == [("carried", 1)]
    assert arrivals(her, charm) == [("belt", 1)]
    assert arrivals(her.add(charm, "carried"), dagger) == [("belt", 1)]


def test_things_that_come_together_share_the_room():
    her = someone(dexterity=6)
    for name in ("minigun", "chainsaw", "2 daggers"):
        her = her.add(name)
    assert [(item.name, item.place) for item in her.items] == [
        ("minigun", "belt"),
        ("chainsaw", "carried"),
        ("dagger", "belt"),
        ("dagger", "carried"),
    ]


@pytest.mark.parametrize("belt", [["3 daggers", "rapier"], ["dagger", "2 daggers", "rapier"]])
def test_the_sheet_shows_the_belts_room_however_it_is_stacked(belt):
    her = someone(dexterity=4, belt=belt)
    assert [(item.name, count) for item, count in overflow(her)] == [("dagger", 1), ("rapier", 1)]
    assert laden.sheet(her).rooms[0].advice == "2 of 2 used, and no room for dagger or rapier"
    roomy = laden.sheet(her.set(dexterity=12)).rooms[0]
    assert roomy.advice == "4 of 6 used, room for 2 more"


def test_only_what_fits_on_the_belt_is_at_hand():
    her = someone(dexterity=4, belt=["dagger", "rapier", "grenade", "rifle", "revolver"])
    assert perform(her, "fetch rapier").results == {"rounds": 0}
    assert perform(her, "fetch revolver", rolls=[5]).results == {"rounds": 5}


@pytest.mark.parametrize("belt", [["5 daggers"], ["dagger", "3 daggers", "dagger"]])
def test_splitting_a_stack_on_the_belt_changes_nothing(belt):
    her = someone(dexterity=4, belt=belt)
    assert perform(her, "fetch dagger").results == {"rounds": 0}
    dumped = perform(her, "dump").character
    assert (dumped["belt_used"], dumped["slots_used"]) == (2, 2)


def test_added_bought_and_given_things_fill_the_belt(cli, tmp_path):
    party, game = tmp_path / "party.toml", tmp_path / "game.laden"
    party.write_text(
        'rules = "glog-cyberpunk"\nstashes.Van = ["2 grenades"]\n'
        'characters.Vesna = { dexterity = 6, carried = ["100 rubles"] }'
    )
    cli("new", game, "--from", party)
    cli("add", game, "Vesna", "revolver")
    cli("buy", game, "Vesna", "dagger")
    cli("give", game, "Van", "Vesna", "2 grenades")
    assert where(laden.load(game)["Vesna"]) == [
        ("belt", "dagger"),
        ("belt", "grenade"),
        ("belt", "revolver"),
        ("carried", "grenade"),
    ]


def test_fetching_from_the_belt_takes_no_time():
    for belt in ["2 daggers"], [{"name": "sheath", "contents": ["dagger"]}]:
        done = perform(someone(belt=belt, carried=["dagger[wear=1]"]), "fetch dagger")
        assert (done.results, done.dice) == ({"rounds": 0}, {})
        assert ("held", "dagger") in where(done.character)


@pytest.mark.parametrize("place", ["carried", "worn"])
def test_fetching_from_the_pack_takes_1d6_rounds(place):
    ready = attempt(someone(**{place: [{"name": "bag", "contents": ["dagger"]}]}), "fetch dagger")
    assert [str(dice) for dice in ready.dice] == ["d6"]
    assert [ready.resolve([n]).results["rounds"] for n in up_to(6)] == up_to(6)


def test_dumping_takes_1_round_and_drops_the_rest_of_the_pack():
    pack = ["2 grenades", {"name": "box", "contents": ["gem"]}]
    her = someone(worn=["gambeson"], belt=["dagger"], carried=pack)
    done = perform(her, "dump grenade")
    assert done.results == {"rounds": 1}
    assert where(done.character) == [
        ("belt", "dagger"), ("dropped", "box"), ("dropped", "grenade"),
        ("held", "grenade"), ("worn", "gambeson"),
    ]  # fmt: skip
    assert ("held", "gem") in where(perform(her, "dump gem").character)
    assert perform(her, "dump").character["slots_used"] == 3


# Encumbrance


@pytest.mark.parametrize("things, points", [(9, 0), (10, 0), (11, 1), (14, 4)])
def test_each_slot_past_strength_is_a_point(things, points):
    assert someone(carried=junk(things))["encumbrance"] == points


@pytest.mark.parametrize(
    "armor, defense, points", [("light", 2, 0), ("medium", 4, 1), ("heavy", 6, 3)]
)
def test_each_point_of_defense_past_3_is_a_point(armor, defense, points):
    her = someone(worn=[f"{armor} armor"])
    assert (her["defense"], her["encumbrance"]) == (defense, points)
    her = her.add("riot shield", "held")
    assert (her["defense"], her["encumbrance"]) == (defense + 1, max(0, defense - 2))


def test_armor_that_is_not_worn_gives_no_defense():
    her = someone(carried=["riot gear", "riot shield"], held=["gambeson"])
    assert (her["defense"], her["encumbrance"], her["swim"]) == (0, 0, "free")
    her = someone(dropped=[{"name": "bag", "contents": ["riot gear"]}])
    assert (her["defense"], her["slots_used"]) == (0, 0)


def test_each_point_comes_off_checks():
    her = someone(dexterity=14, carried=junk(13))
    assert her["check_penalty"] == 3
    assert passing(her, "check") == up_to(11)
    assert passing(her, "check 8") == up_to(5)


def test_stealth_and_movement_checks_take_the_penalty_too():
    her = someone(dexterity=14, stealth=9, carried=junk(13))
    assert passing(her, "check stealth") == up_to(6)
    assert passing(her, "check Movement") == passing(her, "check dexterity") == up_to(11)
    assert passing(her, "check movement 12") == up_to(9)
    with pytest.raises(laden.LadenError, match='Did you mean "stealth"'):
        perform(her, "check stelth")


@pytest.mark.parametrize("crawls", [True, False])
@pytest.mark.parametrize("things", [0, 13, 17, 40])
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"pin": {"encumbrance": 0}},
        {"pin": {"encumbrance": 7}},
        {"effects": [{"on": "encumbrance", "set": 12}]},
        {"effects": [{"on": "encumbrance", "times": 2}]},
    ],
)
def test_the_bar_agrees_with_the_pace(crawls, things, more):
    her = someone({"crawl_at_ten": crawls}, carried=junk(things) if things else [], **more)
    bar = laden.sheet(her).bar
    paces = {"no running": "walk", "crawling": "crawl"}
    assert paces.get(bar.bands[bar.at].name, "run") == her["pace"]
    assert bar.bands[-1].name == ("crawling" if crawls else "no running")
    assert all(band.up_to < 100 for band in bar.bands[:-1])


def test_a_20_always_fails():
    assert passing(someone(), "check target=30") == up_to(19)
    assert perform(someone(), "check", rolls=[20]).results["critical_failure"]


@pytest.mark.parametrize("points, pace", [(5, "run"), (6, "walk"), (9, "walk"), (10, "crawl")])
def test_no_running_at_6_points_and_a_crawl_at_10(points, pace):
    assert someone(carried=junk(10 + points))["pace"] == pace
    lenient = someone({"crawl_at_ten": False}, carried=junk(10 + points))
    assert lenient["pace"] == pace.replace("crawl", "walk")


def test_augments_and_gear_change_slots_and_encumbrance():
    frame = {"name": "frame", "slots": 0, "effects": [{"on": "slots", "add": 2}]}
    her = someone(worn=[frame], carried=junk(15))
    assert (her["slots"], her["encumbrance"]) == (12, 3)
    assert her.with_effects([{"on": "encumbrance", "add": -9}])["encumbrance"] == 0


# Armor and weapons


@pytest.mark.parametrize("worn", [[], ["gambeson"], ["gambeson[defense=3]"]])
def test_swimming_is_free_in_light_armor(worn):
    done = perform(someone(worn=worn, held=["riot shield"], strength=0), "swim")
    assert (done.results, done.dice) == ({"success": True}, {})


def test_swimming_in_medium_armor_is_a_strength_check_with_no_penalty():
    assert passing(someone(strength=12, worn=["kevlar vest"], carried=junk(20)), "swim") == up_to(
        12
    )


@pytest.mark.parametrize("armor", ["riot gear[wear=3]", {"name": "plate", "defense": 6}])
def test_nobody_swims_in_heavy_armor(armor):
    with pytest.raises(Refused, match="heavy armor"):
        perform(someone(worn=[armor]), "swim")


@pytest.mark.parametrize(
    "gear, problem",
    [
        ({"held": ["riot shield", "revolver"]}, False),
        ({"held": ["riot shield", "2 revolvers"]}, True),
        ({"held": ["minigun"]}, False),
        ({"held": ["riot shield", "minigun"]}, True),
        ({"worn": ["gambeson", "kevlar vest"]}, True),
    ],
)
def test_two_hands_and_one_armor(gear, problem):
    assert bool(laden.problems(someone(**gear))) == problem


def test_the_rulings_on_melee_weapons():
    assert someone(held=["chainsaw"])["hands_used"] == 2
    assert someone({"heavy_melee_takes_two_hands": False}, held=["chainsaw"])["hands_used"] == 1
    assert someone(carried=["4 daggers"])["slots_used"] == 4
    assert someone({"light_melee_takes_half": True}, carried=["4 daggers"])["slots_used"] == 2


def test_a_grenade_is_used_up_for_1d6_damage():
    ready = attempt(someone(belt=["grenade"], carried=["2 grenades"]), "throw grenade")
    assert [ready.resolve([n]).results["damage"] for n in ready.dice[0].totals] == up_to(6)
    assert where(ready.resolve().character) == [("carried", "2 × grenade")]
    with pytest.raises(Refused):
        perform(someone(held=["dagger"]), "throw dagger")


@pytest.mark.parametrize("name", ["gambeson", "riot shield", "grenade", "gem", "armor repair kit"])
def test_only_weapons_attack(name):
    with pytest.raises(Refused, match="needs a weapon"):
        perform(someone(held=[name]), "attack", name)


# Breakage


@pytest.mark.parametrize("quality, points", [("cheap", 1), ("standard", 3), ("high", 5)])
def test_a_weapon_loses_a_point_on_each_20_until_it_is_unusable(quality, points):
    her = someone(held=[{"item": "rapier", "quality": quality}])
    for lost in range(points):
        assert (stats(her)["endurance"], stats(her)["attack_penalty"]) == (points - lost, lost)
        assert passing(her, "attack target=12") == up_to(12 - lost)
        assert all(perform(her, "attack", rolls=[roll]).character == her for roll in up_to(19))
        her = fumble(her, "attack rapier")
    assert (stats(her)["endurance"], stats(her)["usable"]) == (0, False)
    with pytest.raises(Refused, match="unusable"):
        perform(her, "attack rapier")


def test_the_report_says_when_a_thing_breaks():
    her = someone(worn=["gambeson[wear=2]"], held=["rapier[wear=1]"], belt=["dagger"])
    first = perform(her, "attack", rolls=[20])
    second = perform(first.character, "attack", rolls=[20])
    assert "breaks" not in first.text and "it breaks and is unusable" in second.text
    assert "no endurance left" in perform(her, "defend", rolls=[20]).text
    with pytest.raises(Refused, match="rapier is unusable"):  # and the dagger stays on the belt
        perform(second.character, "attack")


def test_repair_with_no_kit_says_so():
    with pytest.raises(Refused, match="rapier needs a weapon repair kit"):
        perform(someone(worn=["impact mesh"], held=["rapier[wear=1]"]), "repair")


def test_with_no_target_there_is_no_verdict():
    assert "success" not in perform(someone(held=["rapier"]), "attack").results


def test_a_weapon_of_the_users_own_wears_too():
    assert stats(fumble(someone(held=[{"name": "zip gun"}]), "attack"))["endurance"] == 2


def test_one_of_a_stack_takes_the_wear():
    done = perform(someone(belt=["3 revolvers"]), "attack revolver", rolls=[20])
    her = perform(done.character, "attack", Pick(done.item), rolls=[20]).character
    assert [(i.count, i.stats["wear"]) for i in laden.sheet(her).items] == [(2, 0), (1, 2)]


def test_wear_goes_along_with_the_weapon():
    her = perform(someone(carried=["revolver[wear=2]"]), "fetch revolver").character
    assert stats(her)["wear"] == 2


def test_defense_counts_toward_the_target():
    her = someone(worn=["kevlar vest"], held=["riot shield"])
    assert passing(her, "defend target=10") == up_to(15)
    assert passing(fumble(her, "defend"), "defend kevlar vest target=10") == up_to(14)
    assert passing(someone(), "defend target=10") == up_to(10)
    assert fumble(someone(), "defend") == someone()
    with pytest.raises(Refused, match="worn"):
        perform(someone(carried=["kevlar vest"]), "defend kevlar vest")


@pytest.mark.parametrize("times, endurance", [(1, 2), (2, 1), (3, 0), (9, 0)])
def test_armor_loses_1_defense_and_no_more(times, endurance):
    her = fumble(someone(worn=["riot gear"]), "defend riot gear", times)
    assert (her["defense"], her["slots_used"], her["encumbrance"]) == (5, 6, 3)
    assert (stats(her)["endurance"], stats(her)["wear"]) == (endurance, 3 - endurance)


def test_the_rulings_on_damaged_armor():
    her = someone({"damage_lightens_armor": True}, worn=["riot gear[wear=1]"])
    assert (her["defense"], her["slots_used"], her["encumbrance"]) == (5, 5, 2)
    strict = {"spent_armor_protects": False}
    assert [someone(strict, worn=[f"riot gear[wear={n}]"])["defense"] for n in (2, 3)] == [5, 0]


@pytest.mark.parametrize("wears, defense", [(False, 1), (True, 0)])
def test_a_shield_wears_only_by_ruling(wears, defense):
    her = fumble(someone({"shields_wear": wears}, held=["riot shield"]), "defend riot shield")
    assert her["defense"] == defense


def test_breakage_is_optional():
    her = someone({"breakage": False}, worn=["riot gear[wear=1]"], held=["rapier[wear=3]"])
    assert fumble(fumble(her, "attack"), "defend") == her
    assert (her["defense"], passing(her, "attack target=9")) == (6, up_to(9))


@pytest.mark.parametrize("uses_up", [False, True])
@pytest.mark.parametrize("name, kit", [("rapier", "weapon"), ("riot gear", "armor")])
def test_the_matching_kit_restores_every_point(name, kit, uses_up):
    kits = {"name": "case", "contents": ["weapon repair kit", "armor repair kit"]}
    her = someone({"repair_uses_up_kit": uses_up}, held=[f"{name}[wear=3]"], carried=[kits])
    mended = her.change(name, wear=0)
    expected = mended.remove(f"{kit} repair kit") if uses_up else mended
    assert perform(her, "repair", name).character == expected
    with pytest.raises(Refused, match=f"{kit} repair kit"):
        perform(her.drop(f"{kit} repair kit"), "repair", name)
    with pytest.raises(Refused, match="no wear"):
        perform(mended, "repair", name)


def test_a_template_can_change_slots_and_encumbrance():
    effects = [{"on": "slots", "add": 2}, {"on": "encumbrance", "add": -1}]
    rules = laden.load_rules(
        {"extends": "glog-cyberpunk", "traits": {"mule": {"effects": effects}}}
    )
    plain = laden.character(rules, strength=8, worn=["riot gear"], carried=["5 daggers"])
    assert (plain["slots"], plain["encumbrance"]) == (8, 6)
    assert (plain.gain("mule")["slots"], plain.gain("mule")["encumbrance"]) == (10, 3)


def test_a_grenade_reaches_20_ft():
    assert "everyone within 20 ft" in perform(someone(belt=["grenade"]), "throw", rolls=[4]).text


@pytest.mark.parametrize(
    ("gear", "refusal"),
    [
        ({"held": ["riot shield"], "carried": ["minigun"]}, "one holds a shield"),
        ({"held": ["minigun", "dagger"]}, "something else is held"),
        ({"held": ["minigun"], "carried": ["riot shield"]}, None),
        ({"held": ["dagger"], "carried": ["minigun"]}, "something else is held"),
        ({"held": ["revolver", "dagger"], "carried": ["minigun"]}, "something else is held"),
        ({"held": ["gem"], "belt": ["minigun"]}, None),
    ],
)
def test_a_heavy_weapon_takes_both_hands(gear, refusal):
    if refusal:
        with pytest.raises(Refused, match=refusal):
            perform(someone(**gear), "attack minigun 12", rolls=[12])
    else:
        assert perform(someone(**gear), "attack minigun 12", rolls=[12]).results["success"]


def test_coins_are_rubles():
    assert someone(carried=["30 coins"]).find("coin").name == "ruble"
