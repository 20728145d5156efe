"""D&D Beyond's JSON. The characters here are made up, in the shape of the site's files."""

import json
from fractions import Fraction
from itertools import count

import pytest

import laden
from laden.base import limits
from laden.formats.load import load_uploads

ROW, PARTY, MAGIC = 1439493548, 618115330, 112130694
IDS = count(1000)


def row(name, weight, quantity=1, *, inside=None, state=None, **definition):
    number = next(IDS)
    usual = {"id": number, "entityTypeId": MAGIC, "stackable": True, "bundleSize": 1}
    made = {"id": number, "entityTypeId": ROW, "quantity": quantity, **(state or {})}
    if inside:
        made |= {"containerEntityTypeId": ROW, "containerEntityId": inside["id"]}
    return made | {"definition": usual | {"name": name, "weight": weight, **definition}}


def equipped(name, weight=0, *, attuned=True, inside=None, **definition):
    state = {"equipped": True, "isAttuned": attuned}
    return row(name, weight, state=state, inside=inside, canAttune=True, **definition)


def modifier(kind, subtype, value=None, of=1, **more):
    source = {"componentId": of}
    if isinstance(of, dict):
        source = {"componentId": of["id"], "componentTypeId": MAGIC, "requiresAttunement": True}
    return {"type": kind, "subType": subtype, "value": value, **source, **more}


def feature(number, **more):
    return {"definition": {"id": number, "name": f"feature {number}", **more}}


def score(value):
    return [{"id": 2, "value": 3}, {"id": 1, "value": value}]


def hero(*inventory, strength=10, **more):
    return {
        "id": 7,
        "name": "Brakka",
        "stats": score(strength),
        "overrideStats": score(None),
        "race": {"sizeId": 4, "racialTraits": [feature(1)]},
        "classes": [{"level": 4, "classFeatures": [feature(2), feature(3, requiredLevel=8)]}],
        "modifiers": {},
        "inventory": list(inventory),
        **more,
    }


def party(*documents):
    return load_uploads([(f"{n}.json", json.dumps(d).encode()) for n, d in enumerate(documents)])


def read(*inventory, **more):
    return party(hero(*inventory, **more))["Brakka"]


def edit(of, type_id, value):
    return {"typeId": type_id, "value": value, "valueId": str(of["id"]), "valueTypeId": str(ROW)}


@pytest.mark.parametrize("key", [None, "data", "character"])
def test_the_character_is_found_in_each_envelope(key):
    document = hero(row("Anvil", 40))
    assert party({key: document, "success": True} if key else document)["Brakka"]["load"] == 40


@pytest.mark.parametrize(
    ("name", "around"),
    [("7", "%s"), ("7.txt", "%s"), ("7.html", "<html><head></head><body><pre>%s</pre></body>")],
)
def test_it_is_read_however_a_browser_saves_it(name, around):
    text = json.dumps(hero(row("An\tvil", 40))).replace("\\t", "\t")
    assert load_uploads([(name, (around % text).encode())])["Brakka"]["load"] == 40


def test_a_private_character_says_how_to_mend_that():
    with pytest.raises(laden.LadenError, match="privacy to Public"):
        party({"success": False, "message": "No", "data": {}})


def test_imported_things_are_the_catalogues_own():
    arrows = row("Arrows", 1, 30, bundleSize=20, cost=1)
    bearings = row("Ball Bearings (bag of 1,000)", 2, 2000, bundleSize=1000, cost=1)
    brakka = read(arrows, bearings, row("Net", 3, bundleSize=0), row("Torch", 1, 0))
    bought = laden.character("dnd5e", carried=["30 arrows", "2 ball bearings", "net"])
    assert brakka.items == bought.items
    assert brakka.items[0].source_id == str(arrows["id"])
    assert (brakka.imported.tool, brakka.imported.source_id) == ("dndbeyond", "7")
    assert str(arrows["id"]) in brakka.imported.data


def test_the_players_edits_count_and_a_weight_of_0_is_one():
    sword, rope = row("Longsword", 3), row("Rope, Hempen (50 feet)", 10)
    edits = [edit(sword, 8, "Dagger"), edit(sword, 19, 90), edit(rope, 22, 0)]
    brakka = read(sword, rope, characterValues=edits)
    assert (brakka.items[0].name, brakka.items[0].kind.entry_name) == ("Dagger", "longsword")
    assert (brakka["load"], brakka["worth"]) == (3, 91)


def test_custom_items_count_once_and_a_blank_weight_is_not_weighed():
    idol = row("Idol", 4, 2, isCustomItem=True, stackable=False)
    custom = [
        {"id": idol["id"], "name": "Idol", "weight": 4, "quantity": 2},
        {"id": 1, "name": "Crown", "weight": 2, "quantity": 1},
        {"id": 2, "name": "Crowbar", "weight": None, "quantity": 1},
    ]
    brakka = read(idol, customItems=custom)
    assert brakka["load"] == 10
    assert [item.name for item in brakka.items if item.kind.unweighed] == ["Crowbar"]


@pytest.mark.parametrize("weight", [59, 0, None])
def test_a_pack_that_was_never_unpacked_weighs_what_the_site_says(weight):
    assert read(row("Explorer's Pack", weight))["load"] == (weight or 0)


def test_odd_rows_do_not_block_the_file():
    rows = [row("Feather", -5), row("Slab", "lots"), row({}, 1), None, row("Anvil", 40, "many")]
    found = party(hero(*rows))
    assert found["Brakka"]["load"] == 40
    assert sum(item.kind.unweighed for item in found["Brakka"].items) == 2
    assert any("left out" in note for note in found.notes)


@pytest.mark.parametrize(
    ("name", "multiplier", "load"),
    [("Sack", 1, 35), ("Odd Bag", 0, 5), ("Heward's Handy Haversack", 1, 5), ("Odd Bag", 0.5, 20)],
)
def test_a_container_scales_its_contents_and_its_coins(name, multiplier, load):
    bag = row(name, 5, isContainer=True, weightMultiplier=multiplier)
    bag["currency"] = {"gp": 500}
    preferences = {"enableContainerCurrency": True}
    assert read(row("Anvil", 20, inside=bag), bag, preferences=preferences)["load"] == load


def test_a_container_that_is_not_equipped_is_carried_with_a_note():
    pack = row("Backpack", 5, 2, isContainer=True, state={"currency": {"gp": 500}})
    found = party(hero(pack, row("Anvil", 20, inside=pack)))
    assert found["Brakka"]["load"] == 30
    assert "leaves 30 lb" in found.notes[0]


def test_rows_that_the_site_hides_are_dropped():
    axe = row("Handaxe", 2)
    shared = row("Tent", 20, state={"containerEntityTypeId": PARTY})
    brakka = read(axe, row("Anvil", 20, inside=axe), shared)
    assert [item.place for item in brakka.items] == ["carried", "dropped", "dropped"]


def test_a_container_inside_another_is_on_the_character():
    bag = row("Bag of Holding", 15, isContainer=True, weightMultiplier=0)
    assert read(bag, row("Chest", 25, inside=bag, isContainer=True))["load"] == 40


def test_equipped_armor_slows_its_wearer_even_from_a_backpack():
    pack = row("Backpack", 5, isContainer=True)
    plate = equipped("Odd Plate", 65, inside=pack, armorTypeId=3, strengthRequirement=15)
    shield, mace = equipped("Shield", 6, armorTypeId=4), equipped("Mace", 4, filterType="Weapon")
    brakka = read(pack, plate, shield, mace)
    assert brakka["speed"] == 20
    assert [item.name for item in brakka.items if item.place == "held"] == ["shield", "mace"]
    dwarf = {"race": [modifier("ignore", "heavy-armor-speed-reduction")]}
    assert read(pack, plate, modifiers=dwarf)["speed"] == 30


def test_only_the_modifiers_of_features_in_use_count():
    def bonus(value, of):
        return modifier("bonus", "strength-score", value, of)

    modifiers = {"race": [bonus(1, 1)], "class": [bonus(2, 2), bonus(50, 3), bonus(4, 9)]}
    options = {"class": [{"componentId": 2, **feature(9)}]}
    assert read(modifiers=modifiers)["strength"] == 13
    assert read(modifiers=modifiers, options=options)["strength"] == 17
    swapped = {
        "optionalOrigins": [{"racialTraitId": 5, "affectedRacialTraitId": 1}],
        "preferences": {"enableOptionalOrigins": True},
    }
    assert read(modifiers={"race": [bonus(1, 1), bonus(2, 5)]}, **swapped)["strength"] == 12


def test_a_2024_background_takes_the_place_of_the_species_increase():
    tags = [{"tagName": "__INITIAL_ASI"}]
    brakka = read(
        race={"racialTraits": [feature(1, categories=tags)]},
        feats=[feature(4, categories=tags)],
        classes=[{"definition": {"sources": [{"sourceId": 145}]}}],
        modifiers={
            "race": [modifier("bonus", "strength-score", 2)],
            "feat": [modifier("bonus", "strength-score", 1, 4)],
        },
    )
    assert (brakka["strength"], brakka.rules.book.name) == (11, "dnd5e-2024")


def test_strength_has_a_ceiling_that_a_manual_bonus_passes():
    bonus = [modifier("bonus", "strength-score", 4)]
    raised = [*bonus, modifier("bonus", "ability-score-maximum", 1, statId=1)]
    other = [*bonus, modifier("bonus", "ability-score-maximum", 1, statId=2)]
    assert read(strength=18, modifiers={"race": other})["strength"] == 20
    assert read(strength=18, modifiers={"race": raised}, bonusStats=score(2))["strength"] == 23


def test_a_belt_gives_its_strength_only_while_it_is_in_use():
    def wearing(belt, **more):
        return read(belt, modifiers={"item": [modifier("set", "strength-score", 21, belt)]}, **more)

    name = "Belt of Hill Giant Strength"
    assert wearing(equipped(name))["strength"] == 21
    assert wearing(equipped(name)).drop(name)["strength"] == 10
    assert wearing(equipped(name, attuned=False))["strength"] == 10
    assert wearing(equipped(name), overrideStats=score(15))["strength"] == 15
    assert wearing(row("Girdle", 0))["strength"] == 10
    assert wearing(row("Girdle", 0)).move("Girdle", "worn")["strength"] == 21
    assert wearing(row("Brew", 0, isConsumable=True)).move("Brew", "held")["strength"] == 10


def test_a_stacking_bonus_goes_on_top_of_a_belt():
    belt, hammer = equipped("Girdle"), equipped("Thunder Maul")
    modifiers = [
        modifier("stacking-bonus", "strength-score", 4, hammer),
        modifier("bonus", "ability-score-maximum", 10, hammer, statId=1),
        modifier("set", "strength-score", 21, belt),
    ]
    brakka = read(belt, hammer, modifiers={"item": modifiers})
    assert (brakka["strength"], brakka.drop("Thunder Maul")["strength"]) == (25, 21)


@pytest.mark.parametrize(
    ("kind", "subtype", "value", "capacity"),
    [
        ("carrying-capacity", "large", None, 300),
        ("carrying-capacity", "tiny", None, 75),
        ("carrying-capacity", "multiplier", 3, 450),
        ("carrying-capacity", "multiplier", -2, 75),
        ("size", "large", None, 300),
    ],
)
def test_capacity(kind, subtype, value, capacity):
    assert read(modifiers={"race": [modifier(kind, subtype, value)]})["capacity"] == capacity


def test_speeds():
    boots, wings = equipped("Boots"), equipped("Wings")
    more = {
        "race": {"weightSpeeds": {"normal": {"walk": 25, "swim": 20}}},
        "modifiers": {
            "class": [modifier("bonus", "unarmored-movement", 10, 2)],
            "item": [
                modifier("set", "innate-speed-walking", 30, boots),
                modifier("set", "innate-speed-flying", None, wings),
            ],
        },
    }
    monk = read(boots, wings, **more)
    assert (monk["speed"], monk["swim_speed"], monk["fly_speed"]) == (40, 30, 40)
    assert monk.drop("Boots")["speed"] == 35
    assert read(equipped("Leather", 10, armorTypeId=1), **more)["speed"] == 25
    assert read(boots, customSpeeds=[{"movementId": 1, "distance": 15}], **more)["speed"] == 15
    assert read(conditions=[{"id": 4, "level": 2}])["speed"] == 15
    assert read(conditions=[{"id": 6, "level": None}])["speed"] == 0


def test_settings_become_rulings_and_may_differ_within_a_party():
    purse = {"currencies": {"gp": 70, "cp": 5}}
    assert read(**purse)["load"] == Fraction(3, 2)
    assert read(row("Anvil", 60), preferences={"encumbranceType": 3})["speed"] == 20
    light = hero(**purse, preferences={"ignoreCoinWeight": True})
    assert party(light)["Brakka"]["load"] == 0
    found = party(light, hero(**purse))
    assert len(found.characters) == 2
    assert any("coin" in note for note in found.notes)


def test_ids_may_be_written_with_a_point():
    bag = row("Odd Bag", 5, isContainer=True, weightMultiplier=0)
    modifiers = {"race": [modifier("bonus", "strength-score", 2)]}
    text = json.dumps(hero(bag, row("Anvil", 20, inside=bag), modifiers=modifiers))
    brakka = party(json.loads(text, parse_int=float))["Brakka"]
    assert (brakka["strength"], brakka["load"], len(brakka.items)) == (12, 5, 1)
    assert brakka.items[0].source_id == str(bag["id"])


def test_too_much_is_refused():
    with pytest.raises(laden.LadenError, match="over 500 modifiers"):
        read(modifiers={"race": [modifier("bonus", "speed", 1)] * (limits.EXPORT_MODIFIERS + 1)})
    with pytest.raises(laden.LadenError, match="over 5,000 items") as refusal:
        read(*[{}] * (limits.EXPORT_ROWS + 1))
    assert refusal.value.code == "limit"
