from fractions import Fraction

import pytest

from laden import LadenError, character, load_rules
from laden.party.entries import read_item
from laden.party.writer import entries
from laden.rulebook.extends import built_in
from laden.rulebook.includes import included
from laden.rulebook.search import search


def book_of(rules):
    return load_rules(rules).book


@pytest.mark.parametrize("game", built_in())
def test_a_built_in_passes_the_checks_that_loading_it_skips(game):
    checked = book_of({"extends": game, "version": 2})
    assert [e.field_values for e in checked.catalogue.own] == [
        e.field_values for e in book_of(game).catalogue.own
    ]
    assert not checked.left_out


@pytest.mark.parametrize("game", ["dnd5e", "dnd5e-2024", "pf2e"])
def test_every_included_entry_alias_and_variant_is_sound(game):
    book = book_of(game)
    catalogue, lists = book.catalogue, included(tuple(book.spec.includes))
    own = {entry.name for entry in catalogue.own}
    assert {entry.name for entry in catalogue} == own | lists.entries.keys()
    for entry in catalogue:
        assert catalogue[entry.name] is entry
        if entry.name not in own:
            stack = read_item(book, {"item": entry.name, "count": 2})
            assert read_item(book, entries(book, [stack])[0]) == stack
    for spelling, name in lists.aliases.items():
        assert catalogue[spelling] is catalogue[name]
    for source_id, name in lists.ids.items():
        assert catalogue.by_id(source_id) is catalogue[name]
    assert {variant.key for variant in catalogue.variants.all} >= lists.variants.keys()
    for variant in catalogue.variants.all:
        for category in variant.spec.of:
            wanted = category.replace(" ", "")
            plain = next(entry for entry in catalogue if wanted in entry.lineage)
            varied = catalogue[variant.spec.name.replace("{}", plain.name)]
            assert varied.field_values["price"] > plain.field_values.get("price", 0)
    assert all(entry.name in own for entry in catalogue if entry.field_values.get("coin"))


@pytest.mark.parametrize(
    ("game", "typed", "name", "count"),
    [
        ("dnd5e", "Arrows (20)", "arrow", 20),
        ("dnd5e", "2 Arrows (20)", "arrow", 40),
        ("dnd5e", {"item": "Crossbow Bolts (20)", "count": 2}, "crossbow bolt", 40),
        ("dnd5e", "Spikes, Iron (10)", "iron spike", 10),
        ("dnd5e", "Rations (5 days)", "rations", 5),
        ("dnd5e", "Torch (2)[own, weight=1]", "Torch (2)", 1),
        ("dnd5e", "Caltrops (20)", "caltrops", 1),
        ("dnd5e", "Rope, Hempen (50 ft.)", "hempen rope", 1),
        ("dnd5e", "50' silk rope", "silk rope", 1),
        ("dnd5e", "Tools, Thieves'", "thieves' tools", 1),
        ("dnd5e", "Arcane Focus (Orb)", "orb", 1),
        ("dnd5e", "Potion of Healing (Greater)", "potion of greater healing", 1),
        ("dnd5e", "+1 wand of the war mage", "wand of the war mage, +1", 1),
        ("dnd5e", "3 +1 arrows", "+1 arrow", 3),
        ("dnd5e", "Bolts +2 (10)", "+2 crossbow bolt", 10),
        ("dnd5e", "Longsword, +1", "+1 longsword", 1),
        ("dnd5e", "Mithral Armor (Half Plate)", "mithral half plate armor", 1),
        ("dnd5e-2024", "Rope, hempen (50 feet)", "rope", 1),
        ("pf2e", "2 lesser antidotes", "antidote (lesser)", 2),
        ("pf2e", "8-round magazine", "8-round magazine", 1),
        ("pf2e", "greaterStriking +2 Longsword", "+2 greater striking longsword", 1),
    ],
)
def test_the_ways_to_write_a_name(game, typed, name, count):
    item = read_item(book_of(game), typed)
    assert (item.name, item.count) == (name, count)


@pytest.mark.parametrize(
    "typed", ["+1 torch", "mithral leather armor", "+1 +2 dagger", "+4 dagger", "Pouch (gold)"]
)
def test_nothing_is_guessed(typed):
    with pytest.raises(LadenError, match="no item"):
        read_item(book_of("dnd5e"), typed)


@pytest.mark.parametrize(
    ("game", "typed", "base", "figures"),
    [
        ("dnd5e", "+1 plate armor", "plate armor", {"price": 5500, "strength_needed": 15}),
        ("dnd5e", "Shield +2", "shield", {"price": 4010, "weight": 6}),
        ("dnd5e", "flame tongue greatsword", "greatsword", {"price": 4050, "weight": 6}),
        ("dnd5e-2024", "mithral plate", "plate armor", {"price": 1900, "strength_needed": 0}),
        ("pf2e", "+1 striking longsword", "longsword", {"price": 100, "bulk": 1}),
        ("pf2e", "dawnsilver longsword", "longsword", {"price": 1540, "bulk": Fraction(1, 10)}),
        ("pf2e", "+1 flaming cold iron maul", "maul", {"price": 35 + 500 + 48, "bulk": 2}),
        ("pf2e", "minor reinforcing steel shield", "steel shield", {"price": 77}),
        (
            "pf2e",
            "mithral full plate",
            "full plate",
            {"price": 2400, "bulk": 3, "strength_needed": 3, "speed_penalty": 5},
        ),
    ],
)
def test_a_variant_is_its_base_item_with_other_figures(game, typed, base, figures):
    book = book_of(game)
    item = read_item(book, typed)
    assert item.kind.entry_name == base
    assert figures.items() <= item.kind.field_values(book).items()
    for kind in (item.kind, item.kind.renamed(book, "Heirloom").with_fields(book, {"price": 1})):
        assert read_item(book, entries(book, [type(item)(kind)], ids=True)[0]).kind == kind


def test_a_house_rule_reaches_variants_and_included_entries():
    rules = {
        "extends": "dnd5e",
        "catalogue": {
            "longsword": {"weight": 4},
            "Ring of Warmth": {"price": 7},
            "wind fan": False,
            "katana": {"category": "any weapon", "weight": 2, "aliases": ["sun blade"]},
            "frost wand": {"category": "wand of web"},
        },
        "variants": {
            "+1 weapon": {"set": {"price": "2 * price"}},
            "vicious weapon": False,
            "huge": {"name": "huge {}", "of": ["any weapon"], "set": {"weight": "weight * 2.5"}},
        },
    }
    catalogue = book_of(rules).catalogue
    assert {"weight": 10, "price": 30}.items() <= catalogue[
        "huge +1 longsword"
    ].field_values.items()
    assert {"weight": 0, "price": 7}.items() <= catalogue["ring of warmth"].field_values.items()
    assert catalogue["+2 katana"].base == catalogue["sun blade"].name == "katana"
    assert catalogue["frost wand"].field_values["price"] == 400
    assert not catalogue.get("wind fan")
    assert not catalogue.get("vicious dagger")
    assert not book_of({"extends": "dnd5e", "includes": []}).catalogue.get("ring of warmth")


def test_an_older_house_rules_item_takes_nothing_from_an_included_one():
    rules = {"extends": "dnd5e", "catalogue": {"ring of swimming": {"weight": 1}}}
    older, newer = (book_of(rules | {"version": n}).catalogue["ring of swimming"] for n in (1, 2))
    assert (older.field_values.get("price"), older.effects) == (None, ())
    assert (newer.field_values["price"], len(newer.effects)) == (400, 1)


def test_a_house_rule_that_some_magic_breaks_still_loads():
    catalogue = book_of({"extends": "dnd5e", "item": {"price": {"max": 30000}}}).catalogue
    assert catalogue.get("+2 dagger")
    assert not catalogue.get("+3 dagger")
    assert not catalogue.get("iron flask")


@pytest.mark.parametrize(
    ("variant", "error"),
    [
        ({"name": "fine"}, "must start or end with"),
        ({"of": ["wepon"]}, 'no category "wepon"'),
        ({"set": {"wieght": 1}}, 'Did you mean "weight"'),
        ({"set": {"weight": "wieght + 1"}}, "wieght"),
        ({"set": {"weight": "strength"}}, "only the item's own fields"),
        ({"resets": ["armor"]}, "true or false"),
    ],
)
def test_a_faulty_variant(variant, error):
    fine = {"name": "fine {}", "of": ["dagger"], **variant}
    with pytest.raises(LadenError, match=f"variants.fine.*{error}"):
        load_rules({"extends": "dnd5e", "variants": {"fine": fine}})


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("+1 longs", "+1 longsword"),
        ("mithral", "mithral chain shirt"),
        ("Shield +2", "+2 shield"),
        ("lucksto", "stone of good luck"),
        ("ring of warmht", "ring of warmth"),
    ],
)
def test_searching(text, first):
    assert search(book_of("dnd5e"), text)[0].name == first


def test_an_unknown_list():
    with pytest.raises(LadenError, match=r'includes: no list "srd-5"'):
        load_rules({"extends": "dnd5e", "includes": ["srd-5"]})


def test_a_measure_is_not_a_count():
    (idol,) = character("dnd5e", carried=["3 lb idol[own, weight=3]"]).items
    assert (idol.name, idol.count) == ("3 lb idol", 1)
