import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from laden import LadenError, problems
from laden.formats.export import export
from laden.formats.load import load_uploads

SLOW = ["halve_move", "halve_dodge"]


def definitions(line="Math.ceil($self / 3) - 1", **changes):
    line = line if isinstance(line, dict) else {"value": line}
    found = {name: {"base": "10"} for name in ("st", "dx", "ht")} | {
        "basic_speed": {"type": "decimal", "base": "($dx + $ht) / 4"},
        "basic_move": {"base": "Math.floor($basic_speed)"},
        "hp": {"type": "pool", "base": "$st", "thresholds": [{**line, "ops": SLOW}]},
        "fp": {"type": "pool", "base": "$ht", "thresholds": [{**line, "ops": [*SLOW, "halve_st"]}]},
    }
    return [{"id": name, **each} for name, each in (found | changes).items() if each]


def document(*equipment, version=5, settings=None, scores=None, **others):
    return {
        "version": version,
        "profile": {"name": "Ines"},
        "settings": {"attributes": definitions()} | (settings or {}),
        "attributes": [{"attr_id": name, **each} for name, each in (scores or {}).items()],
        "equipment": list(equipment),
        **others,
    }


def read(*documents):
    return load_uploads([("ines.gcs", json.dumps(each).encode()) for each in documents])


def hero(*equipment, **others):
    return read(document(*equipment, **others)).character()


def item(weight="0", name="kit", **others):
    return {"description": name, "quantity": 1, "base_weight": weight, "equipped": True} | others


def bonus(attribute, amount, **others):
    return {"type": "attribute_bonus", "attribute": attribute, "amount": amount, **others}


def reduction(amount, **others):
    return {"type": "contained_weight_reduction", "reduction": amount, **others}


def stage(name, weight, **others):
    return {"weight_type": f"to_{name}_weight", "weight": weight, **others}


@pytest.mark.parametrize(
    ("typed", "pounds"),
    [
        ("3 KG", 6), ("250g", "0.5"), ("8 oz", "0.5"), ("1 t", 2000), ("2#", 2), ("1e2", 100),
        ("2,224.516 lb", "2224.516"), ("0.123456 lb", "0.1234"), ("0.1 oz", "0.0062"),
    ],
)  # fmt: skip
def test_weights(typed, pounds):
    assert hero(item(typed))["load"] == Fraction(pounds)


def test_a_bare_number_is_in_the_sheets_unit_but_for_the_older_field():
    metric = {"default_weight_units": "kg"}
    assert hero(item("3", modifiers=[{"weight": "+1"}]), settings=metric)["load"] == 8
    assert hero({"description": "kit", "quantity": 1, "weight": "3"}, settings=metric)["load"] == 3


@pytest.mark.parametrize(("simple", "pounds"), [(True, 2), (False, "2.205")])
def test_format_2_has_its_own_kilogram(simple, pounds):
    row = {"type": "equipment", "description": "kit", "quantity": 1, "weight": "1 kg"}
    found = hero(row, version=2, settings={"use_simple_metric_conversions": simple})
    assert found["load"] == Fraction(pounds)


@pytest.mark.parametrize(
    ("modifiers", "pounds"),
    [
        ([{"weight": "+2 lb"}, {"weight": "-10%"}, {"weight": "-20%"}], 9),
        ([stage("base", "+2 lb"), stage("base", "x0.5")], 7),
        ([stage("final", "x2"), stage("base", "+1 kg")], 24),
        ([stage("base", "x2/3")], "6.6666"),
        ([stage("base", "x1/3"), stage("final_base", "×3")], "9.9999"),
        ([stage("final", "X50%")], 5),
        ([stage("base", "x-2"), stage("base", "x-50%")], 10),
        ([stage("base", "x1/0")], 0),
        ([{"weight": "x2"}], 12),
        ([stage("base", "+5%")], 15),
        ([{"weight": "-15 lb"}, stage("final", "+7 lb")], 2),
        ([{"weight": "-15 lb"}], 0),
        ([stage("base", "x2", weight_is_per_level=True)], 60),
        (
            [
                {
                    "disabled": True,
                    "children": [{"weight": "+1"}, {"weight": "+5", "disabled": True}],
                }
            ],
            11,
        ),
    ],
)
def test_modifiers(modifiers, pounds):
    assert hero(item("10 lb", level=3, modifiers=modifiers))["load"] == Fraction(pounds)


def test_prices_have_modifiers_too():
    modifiers = [{"cost": "+10"}, {"cost": "+3 CF", "cost_type": "to_base_cost"}]
    assert hero(item(base_value="40", quantity=2, modifiers=modifiers))["worth"] == 400


@pytest.mark.parametrize(
    ("features", "pounds"),
    [
        ([reduction("30%"), reduction("20%")], 7),
        ([reduction("150%")], 2),
        ([reduction("-50%")], 12),
        ([reduction("2 lb"), reduction("50%")], 5),
        ([reduction("20 kg")], 2),
        ([reduction("50%", switchable=True)], 12),
    ],
)
def test_reductions(features, pounds):
    assert hero(item("2", features=features, children=[item("10")]))["load"] == pounds


def test_a_reduction_is_cut_to_four_places():
    bag = item(features=[reduction("33.3333%")], children=[item("1")])
    assert hero(bag)["load"] == Fraction("0.6667")


@pytest.mark.parametrize(
    ("quantity", "pounds"), [(2, 22), (0, 0), (-1, 0), (0.5, 5.5), (2.5, 27.5)]
)
def test_a_containers_quantity_takes_in_its_contents(quantity, pounds):
    bag = item(
        "2", quantity=quantity, features=[reduction("1 lb")], children=[item("5", quantity=2)]
    )
    assert hero(bag)["load"] == pounds


def test_a_fractional_quantity_is_one_thing():
    (rope,) = hero(item("3", "rope", quantity=2.5)).items
    assert (rope.name, rope.count, dict(rope.kind.given)) == ("rope (× 2.5)", 1, {"weight": 7.5})


def test_only_an_old_container_has_a_quantity_unsaid():
    row = {"description": "kit", "weight": "4 lb"}
    assert hero(row | {"type": "equipment_container"}, row | {"type": "equipment"})["load"] == 4
    assert hero(row | {"id": "Eabc"})["load"] == 0


def test_other_equipment_is_dropped_and_unequipped_things_count():
    shield = item("5", features=[bonus("dodge", 2)])
    found = hero(shield | {"equipped": False, "description": "shield"}, other_equipment=[shield])
    assert (found["load"], found["dodge"], found.items[-1].place) == (5, 8, "dropped")
    assert found.move("shield", "held")["dodge"] == 10


def test_a_bonus_acts_once_however_many_there_are():
    ring = item("1", "ring", quantity=3, features=[bonus("st", 2)])
    found = hero(item("1", "pouch", quantity=2, children=[ring]))
    assert (found["strength"], found["load"]) == (12, 8)


def test_a_container_that_is_not_equipped_switches_bonuses_off_in_newer_files():
    inner = {"description": "ring", "quantity": 1, "equipped": True, "features": [bonus("st", 2)]}
    bag = {"description": "bag", "quantity": 1, "children": [inner]}
    assert hero(bag | {"base_weight": "1"})["strength"] == 10
    assert hero(bag | {"weight": "1 lb"}, version=4)["strength"] == 12


def test_a_bonus_reaches_through_formulas_and_leaves_with_its_item():
    found = hero(item(name="boots", features=[bonus("dx", 4)]))
    assert (found["move"], found["dodge"], found.drop("boots")["move"]) == (6, 9, 5)


def test_bonuses_of_traits():
    per_level = [bonus("st", 1, per_level=True)]
    lifting = [bonus("st", 1, per_level=True, limitation="lifting_only")]
    raises = {"type": "trait_bonus", "amount": 2, "name": {"compare": "is", "qualifier": "lifter"}}
    traits = [
        {"name": "Lifter", "levels": 3, "features": lifting},
        {"name": "Charm", "features": [raises, bonus("st", 9, limitation="striking_only")]},
        {"name": "Off", "disabled": True, "children": [{"features": [bonus("st", 50)]}]},
        {"name": "Folder", "children": [], "features": [bonus("st", 50)]},
        {"name": "No level", "features": per_level},
        {
            "name": "Big",
            "levels": 2,
            "modifiers": [{"use_level_from_trait": True, "features": per_level}],
        },
    ]
    found = hero(traits=traits, skills=[{"name": "Dance", "features": [bonus("dodge", 1.5)]}])
    assert (found["strength"], found["lifting_bonus"], found["dodge"]) == (12, 5, 9)


def test_a_sheets_own_attributes_win():
    own = definitions(
        lifting_st={"base": "$st * 2"}, move={"base": "9"}, dodge={"base": "11"}, fp=None
    )
    found = hero(item(features=[bonus("dodge", 1)]), settings={"attributes": own})
    assert (found["basic_lift"], found["move"], found["dodge"]) == (80, 9, 12)


@pytest.mark.parametrize(
    ("line", "reels_at"),
    [
        ({"multiplier": 1, "divisor": 3}, 3),
        ({"expression": "round($hp/3)"}, 4),
        ("Math.ceil($hp/3)-1", 3),
    ],
)
def test_each_encoding_of_a_third(line, reels_at):
    def traits(left):
        scores = {"hp": {"adj": 2, "damage": 12 - left}}
        return hero(settings={"attributes": definitions(line)}, scores=scores).traits

    assert (traits(reels_at), traits(reels_at + 1)) == (("reeling",), ())


def test_two_pools_quarter_move_and_dodge():
    found = hero(scores={"hp": {"damage": 9}, "fp": {"damage": 9}})
    assert (found["basic_lift"], found["move"], found["dodge"]) == (5, 2, 2)


def test_a_pool_of_the_sheets_own_can_halve():
    pool = {"type": "pool", "base": "5", "thresholds": [{"value": "0", "ops": ["halve_move"]}]}
    found = hero(settings={"attributes": definitions(fuel=pool)}, scores={"fuel": {"damage": 5}})
    assert (found["move"], found["dodge"]) == (3, 8)


@pytest.mark.parametrize(("version", "dodge"), [(2, 4), (4, 5)])
def test_format_2_makes_speed_whole_before_halving(version, dodge):
    assert hero(version=version, scores={"dx": {"adj": 1}, "hp": {"damage": 9}})["dodge"] == dodge


def test_scripts_take_the_saved_figure_and_are_named():
    party = read(
        document(
            item("carats * 0.1", "ruby", calc={"weight": "1.5 lb"}, modifiers=[{"weight": "+9"}]),
            item("rider()", "saddle"),
            item("@size@ lb", "box", replacements={"size": "4"}),
            settings={"attributes": definitions(st={"base": "entity.size > 1 ? 9 : 14"})},
            scores={"st": {"adj": 1, "calc": {"value": 15}}},
        )
    )
    assert (party.character()["load"], party.character()["strength"]) == (5.5, 15)
    assert sorted(note.split(" is a script")[0] for note in party.notes) == [
        "st",
        'the weight of "ruby"',
        'the weight of "saddle"',
    ]


def test_capacity_is_checked():
    limit = {"compare": "at_most", "qualifier": "4 lb"}
    needs = {
        "all": True,
        "prereqs": [{"type": "contained_weight_prereq", "has": True, "qualifier": limit}],
    }
    assert not problems(hero(item(prereqs=needs, children=[item("4")])))
    assert problems(hero(item(prereqs=needs, children=[item("4.1")])))


def test_the_sheet_chooses_the_rule_for_lift():
    own = {"damage_progression": "knowing_your_own_strength"}
    assert hero(settings=own, scores={"st": {"adj": 2}})["basic_lift"] == 32


def test_a_library_is_a_catalogue_that_an_export_carries():
    rows = [
        item("2", "Lamp", tech_level="2", base_value="20"),
        item("1", "Lamp", tech_level="6"),
        item("1", "lamp", tech_level="6", base_value="9"),
        item("3", "Mess kit", children=[item("0.5", "Spoon", quantity=2)]),
        item("6", "Shield", features=[bonus("dodge", 2)]),
    ]
    party = b"""rules = "gurps"
    [characters.Ines]
    held = ["shield"]
    carried = ["2 lamps", "lamp (TL6)", "mess kit", "spoon"]"""
    library = json.dumps({"version": 5, "rows": rows}).encode()
    first = load_uploads([("party.toml", party), ("gear.eqp", library)])
    for each in (first, load_uploads([("out.toml", export(first, "toml"))])):
        assert [each["Ines"][name] for name in ("load", "dodge", "worth")] == [15.5, 10, 40]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ({"version": 1, "profile": {}, "ST": 10}, "too old"),
        (document(version=6), "too new"),
        ({"version": 5, "traits": []}, "template"),
        (document(equipment=3), "equipment"),
        (document(settings={"attributes": definitions(st={"base": "$st"})}), "no saved score"),
        ({"version": 5, "rows": [item()]}, "has no characters"),
    ],
)
def test_files_that_cant_be_used_say_why(content, says):
    with pytest.raises(LadenError, match=says):
        read(content)


@pytest.mark.parametrize(("depth", "says"), [(23, "too many stacks"), (30, "nested")])
def test_deep_stacks_are_refused(depth, says):
    bag = item(features=[bonus("st", 1)])
    for _ in range(depth):
        bag = item(quantity=2, children=[bag])
    with pytest.raises(LadenError, match=says):
        hero(bag)


def spots(node):
    for name in range(len(node)) if isinstance(node, list) else node:
        yield node, name
        if isinstance(node[name], list | dict):
            yield from spots(node[name])


JUNK = st.sampled_from(
    [
        None,
        True,
        -1,
        0.5,
        1e12,
        1e300,
        float("nan"),
        "",
        "x",
        "$hp",
        "1/0",
        "x1e99",
        "9" * 40,
        "\ud800",
        [],
        [[]],
        {},
    ]
)


@given(st.data())
def test_a_damaged_sheet_gives_a_party_or_an_error(data):
    ring = item(
        "1 oz", features=[bonus("st", 1), reduction("5%")], modifiers=[stage("base", "x2/3")]
    )
    traits = [{"name": "Lifter", "levels": 3, "features": [bonus("st", 1, per_level=True)]}]
    bag = item("2", quantity=2.5, base_value="3", children=[ring])
    sheet = json.loads(json.dumps(document(bag, traits=traits, scores={"hp": {"damage": 9}})))
    for node, name in data.draw(st.lists(st.sampled_from(list(spots(sheet))), max_size=3)):
        node[name] = data.draw(JUNK)
    try:
        party = read(sheet)
    except LadenError:
        return
    back = load_uploads([("out.json", export(party, "json"))])
    assert back.character().values == party.character().values


def test_rows_and_the_sheet_keep_their_ids():
    found = hero(item(id="Ebag", children=[item(id="erope")]), id="Aines")
    (bag,) = found.items
    assert (bag.source_id, bag.contents[0].source_id) == ("Ebag", "erope")
    assert (found.imported.tool, found.imported.source_id) == ("gcs", "Aines")


def test_a_sheets_gear_is_matched_to_a_library_and_keeps_what_differs():
    lamp, kit = item("2", "Lamp", base_value="20"), item("3", "Kit", children=[item("1", "Spoon")])
    sheet = document(lamp, item("5", "Kit"))
    found = read(sheet, {"version": 5, "rows": [lamp, kit]}).character()
    assert found["load"] == 7
    assert [each.count for each in found.add("lamp").items] == [2, 1]


def test_a_script_with_no_saved_weight_is_not_weighed():
    assert hero(item("rider()")).items[0].kind.unweighed


@pytest.mark.parametrize(
    "odd",
    [
        7,
        item(quantity="many"),
        item(quantity=10**13),
        item("1e30"),
        item(base_value="1e30"),
        item(modifiers="none"),
        item(features=[bonus("st", "much")]),
        item(children=[item(equipped="yes")]),
    ],
)
def test_one_odd_row_is_a_note(odd):
    party = read(document(item("70"), odd))
    assert party.character()["load"] == 70
    assert party.notes


@pytest.mark.parametrize("version", [5.0, "5"])
def test_a_version_that_another_program_rewrote(version):
    assert hero(item("3"), version=version)["load"] == 3
