"""What "the pack" is, as every rulebook has it."""

import pytest

import laden
from laden.party.evaluation import unrolled

BERGEN = {"name": "Bergen", "weight": 5, "contents": ["crowbar"]}


def packs(rules="dnd5e", **gear):
    character = laden.character(rules, **gear)
    node, graph = character.rules.book.builtin("is_pack", "item").term.node, unrolled(character)
    return [row.item.name for row in graph.rows if graph(node, row).low]


@pytest.mark.parametrize(
    "name", ["Backpack, small", "Explorer's Pack", "handy haversack", "Back-pack", "DAY PACKS"]
)
def test_a_pack_is_known_by_its_name(name):
    assert packs(worn=[BERGEN], carried=[{**BERGEN, "name": name}]) == [name]


def test_a_catalogue_pack_is_one_under_any_name_and_when_empty():
    assert packs(worn=[{"item": "backpack", "name": "Old Faithful"}]) == ["Old Faithful"]
    assert packs(carried=["explorer's pack", "dagger"]) == ["explorer's pack"]


def test_other_things_are_not():
    six_pack, quiver = {**BERGEN, "name": "Six-pack"}, {"item": "quiver", "contents": ["arrow"]}
    assert packs(worn=[quiver, "pack saddle"], carried=[six_pack, BERGEN]) == []


def test_a_made_up_worn_container_is_the_pack_when_there_is_no_other():
    assert packs(worn=[BERGEN, {"name": "Cloak", "weight": 1}]) == ["Bergen"]
    assert packs(worn=[BERGEN, "backpack"]) == ["backpack"]


def test_a_rulebook_or_an_item_can_say_otherwise():
    assert packs(carried=[{**BERGEN, "is_backpack": True}, "backpack[is_backpack=no]"]) == [
        "Bergen"
    ]
    rules = laden.load_rules({"version": 2, "extends": "dnd5e", "item": {"is_pack": "held"}})
    assert packs(rules, held=["dagger"], worn=["backpack"]) == ["dagger"]
