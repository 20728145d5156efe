"""A thing is the same in a party file, in a list and when it is added."""

from fractions import Fraction

import pytest

import laden
from laden.formats.load import load_uploads
from laden.party.writer import entries


@pytest.mark.parametrize(
    ("rules", "phrase", "value", "right"),
    [
        ("shadowdark", "150 coins", "slots_used", 1),
        ("shadowdark", "150 coins", "worth", 0),
        ("shadowdark", "1.5k gp", "slots_used", 14),
        ("cairn", "150 coins", "slots_used", 1),
        ("mausritter", "300 coins", "slots_used", 1),
        ("glog-cyberpunk", "150 coins", "slots_used", 0),
        ("bx", "150 coins", "load", 150),
        ("d20", "150 coins", "load", 3),
        ("dnd5e", "150 coins", "load", 3),
        ("dnd5e-2024", "150 coins", "load", 3),
        ("pf2e", "2k coins", "bulk", 2),
        ("mausritter", "20 arrows", "slots_used", 1),
        ("mausritter", "Arrows (30)", "slots_used", 2),
        ("mausritter", "2 arrows", "slots_used", 2),
        ("mausritter", "6 quivers", "slots_used", 6),
        ("mausritter", "12 stones[uses=2]", "slots_used", 1),
        ("mausritter", "6 spikes", "slots_used", 1),
        ("glog-cyberpunk", "30 ammo", "slots_used", 1),
        ("glog-cyberpunk", "5 boxes of ammo", "slots_used", 5),
        ("cairn", "20 caltrops", "slots_used", 1),
        ("shadowdark", "10 bags of caltrops", "slots_used", 10),
        ("d20", "breastplate[mithral]", "worth", 4200),
        ("d20", "2 longswords[masterwork, cold iron]", "worth", 660),
        ("shadowdark", "chainmail[mithral]", "worth", 240),
        ("d20", "Mithral shirt", "load", 10),
        ("d20", "+1 mithral shirt", "worth", 2100),
        ("d20", "Elven chain", "load", 20),
        ("d20", "Darkwood buckler", "load", Fraction("2.5")),
        ("d20", "Water (2 gallons)", "load", 16),
        ("d20", "waterskin[water=1]", "load", 1),
        ("d20", "barrel[water=320]", "load", 350),
    ],
)
def test_wherever_it_is_named(rules, phrase, value, right):
    listed = load_uploads([("A.txt", phrase.encode())], rules)["A"]
    written = laden.character(rules, "A", carried=[phrase])
    added = laden.character(rules, "A").add(phrase)
    assert [each[value] for each in (listed, written, added)] == [right] * 3


def test_a_field_that_is_a_variants_word_turns_it_on_and_off():
    def smith(*things):
        return laden.character("d20", "A", carried=list(things))

    tabled = smith({"item": "breastplate", "mithral": True})
    changed = smith("breastplate").change("breastplate", mithral=True)
    assert (tabled["worth"], changed["worth"]) == (4200, 4200)
    assert changed.items[0].kind == smith("mithral breastplate").items[0].kind
    assert changed.change("breastplate", mithral=False)["worth"] == 200
    assert smith({"item": "breastplate", "mithral": True, "price": 900})["worth"] == 900


def test_many_bundles_are_written_so_that_they_read_back():
    mouse = laden.character("mausritter", "A", carried=["20 quivers"])
    written = entries(mouse.rules.book, mouse.items)
    assert laden.character("mausritter", "A", carried=written)["slots_used"] == 20


@pytest.mark.parametrize(
    ("armor", "figures"), [("mithral shirt", [30, 6, 0]), ("elven chain", [30, 4, 2])]
)
def test_named_armor_has_the_sources_figures(armor, figures):
    hero = laden.character("d20", "A", worn=[armor])
    assert [hero[name] for name in ("speed", "max_dex", "check_penalty")] == figures


@pytest.mark.parametrize("name", ["coin", "coins"])
def test_a_house_rules_own_coins_leave_the_category_as_it_is(name):
    catalogue = {name: {"weight": 1}, "shell": {"category": "coin", "price": 2}}
    rules = laden.load_rules({"extends": "dnd5e", "catalogue": catalogue})
    assert laden.character(rules, "A", carried=["2 coins", "50 shells"])["load"] == 3
