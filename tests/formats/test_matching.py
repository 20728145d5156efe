from fractions import Fraction

import pytest

from laden import load_rules
from laden.formats.matching import match_entry, pieces
from laden.party.entries import read_item

BOOK = load_rules("dnd5e").book


@pytest.mark.parametrize(
    ("name", "figures", "keys", "entry"),
    [
        ("Arrows", {"weight": Fraction(1, 20), "price": "5 cp"}, {}, {"item": "arrow"}),
        ("Arrows (20)", {"weight": None}, {}, {"item": "arrow"}),
        ("Backpack", {"holds": 30, "weightless": False}, {}, {"item": "backpack"}),
        ("Torch", {"weight": 0}, {}, {"item": "torch", "weight": 0}),
        ("Fackel", {"weight": 1}, {"ids": ["", "torch"]}, {"item": "torch", "name": "Fackel"}),
        ("Biter", {}, {"base": "longsword"}, {"item": "longsword", "name": "Biter"}),
        ("Idol", {"weight": 0, "holds": 0}, {}, {"name": "Idol", "weight": 0}),
        ("Idol", {"price": 5}, {}, {"name": "Idol", "price": 5, "builtin_unweighed": True}),
        ("Gold", {"weight": 1, "price": 50}, {}, {"name": "Gold", "weight": 1, "price": 50}),
    ],
)
def test_only_what_differs_is_kept(name, figures, keys, entry):
    assert match_entry(BOOK, name, figures, **keys) == entry


def test_a_pack_unfolds_unless_its_source_has_weighed_it():
    assert read_item(BOOK, match_entry(BOOK, "Explorer's Pack")).contents
    assert not read_item(BOOK, match_entry(BOOK, "Explorer's Pack", {"weight": 59})).contents


def test_a_faulty_figure_is_left_for_the_reader_to_report():
    assert match_entry(BOOK, "torch", {"weight": "heavy"}) == {"item": "torch", "weight": "heavy"}


@pytest.mark.parametrize(
    ("name", "count"),
    [("Arrows (20)", 20), ("Rations (5 days)", 5), ("Caltrops (bag of 20)", 1), ("Idol (3)", 1)],
)
def test_pieces(name, count):
    assert pieces(BOOK, name) == count


def test_an_id_comes_first_but_an_enchanted_thing_has_that_of_its_base():
    torch = {"item": "torch", "name": "Dagger"}
    assert match_entry(BOOK, "Dagger", ids=["BnOCLuNWhVvzHLjl"]) == torch
    assert match_entry(BOOK, "Dagger +1", ids=["dagger"]) == {"item": "+1 dagger"}


@pytest.mark.parametrize(("weight", "kept"), [("0.05", False), ("0.1", False), ("0.2", True)])
def test_a_house_rule_reaches_a_thing_that_has_the_games_own_figure(weight, kept):
    book = load_rules({"extends": "dnd5e", "catalogue": {"arrow": {"weight": "0.1"}}}).book
    assert ("weight" in match_entry(book, "Arrows", {"weight": weight})) == kept
