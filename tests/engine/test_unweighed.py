import pytest

from laden import LadenError, character, load_rules
from laden.party.entries import read_item
from laden.party.writer import entries

SLOTS = {
    "character": {"used": "sum(i.slots for i in gear)"},
    "item": {"slots": {"required": True, "default": 1, "min": 0}},
}


@pytest.mark.parametrize(
    ("rules", "field", "load"),
    [("dnd5e", "weight", "load"), ("pf2e", "bulk", "bulk"), (SLOTS, "slots", "used")],
)
def test_it_counts_as_nothing_until_it_is_weighed(rules, field, load):
    rules = load_rules(rules)
    book = rules.book
    someone = character(rules, carried=[{"name": "odd idol", "unweighed": True}])
    (idol,) = someone.items
    assert (someone[load], idol.kind.unweighed, idol.kind.missing(book)) == (0, True, [field])
    for ids in (False, True):
        assert read_item(book, entries(book, [idol], ids=ids)[0]) == idol
    assert idol.kind.renamed(book, "idol").with_fields(book, {"price": 5}).unweighed
    for figure in (0, 1, 2):
        weighed = read_item(book, {"name": "odd idol", field: figure})
        assert idol.kind.with_fields(book, {field: figure}) == weighed.kind


def test_a_known_figure_is_not_unweighed():
    book = load_rules("dnd5e").book
    assert read_item(book, "torch[unweighed]") == read_item(book, "torch")


@pytest.mark.parametrize("entry", [{"name": "idol"}, {"item": "tourch", "unweighed": True}])
def test_a_slip_in_a_party_file_is_still_an_error(entry):
    with pytest.raises(LadenError):
        character("dnd5e", carried=[entry])


def test_a_catalogue_match_gives_it_figures():
    book = load_rules("dnd5e").book
    sword = read_item(book, {"name": "Old Biter", "unweighed": True, "price": 40, "note": "Dad's"})
    wanted = {"item": "longsword", "name": "Old Biter", "price": 40, "note": "Dad's"}
    assert sword.kind.matched(book, "Longswords") == read_item(book, wanted).kind
    torches = read_item(book, {"name": "Torches", "unweighed": True})
    assert torches.kind.matched(book, "torch") == read_item(book, "torch").kind
