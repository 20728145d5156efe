"""Lists that count in quivers and dozens, or say how full a thing is."""

import pytest

from laden.formats.load import load_uploads
from laden.party.item import walk


def read(rules, text, ending=".txt"):
    return load_uploads([(f"A{ending}", text.encode())], rules)["A"]


def counts(holder):
    return {each.item.name: each.item.count for each in walk(holder.items)}


@pytest.mark.parametrize(
    ("rules", "name", "lots", "right"),
    [
        ("dnd5e", "Arrows", "2 quivers", {"arrow": 40}),
        ("dnd5e-2024", "Arrows", "2 quivers", {"arrow": 40}),
        ("dnd5e", "Bolts", "2 cases (35)", {"crossbow bolt": 35}),
        ("dnd5e", "Bolts", "2 cases (20)", {"crossbow bolt": 40}),
        ("dnd5e", "Pitons", "2 boxes of 10", {"piton": 20}),
        ("dnd5e", "Candles", "2 dozen", {"candle": 24}),
        ("dnd5e", "Daggers", "1 pair", {"dagger": 2}),
        ("dnd5e", "Manacles", "2 pairs", {"manacles": 2}),
        ("dnd5e", "Caltrops", "10 bags", {"caltrops": 10}),
        ("dnd5e", "Thieves' tools", "2 sets", {"thieves' tools": 2}),
        ("dnd5e", "Water", "2 skins", {"waterskin": 2}),
        ("dnd5e", "Waterskins", "2 skins", {"waterskin": 2}),
        ("dnd5e", "Bags of holding", "2 bags", {"bag of holding": 2}),
        ("dnd5e", "Rations", "2 weeks", {"rations": 14}),
        ("pf2e", "Rations", "14 days", {"rations": 2}),
        ("bx", "Bolts", "1 case", {"crossbow bolt": 30}),
        ("shadowdark", "Iron spikes", "2 bundles", {"iron spike": 20}),
        ("mausritter", "Arrows", "6 quivers", {"arrows": 6}),
    ],
)
def test_a_count_of_lots(rules, name, lots, right):
    assert counts(read(rules, f"Item,Qty\n{name},{lots}\n", ".csv")) == right
    if "(" not in lots:
        assert counts(read(rules, f"{name} ({lots})")) == right


@pytest.mark.parametrize(
    ("line", "right"),
    [
        ("Quiver of arrows", {"quiver": 1, "arrow": 20}),
        ("Quiver of arrows (12)", {"quiver": 1, "arrow": 12}),
        ("Two quivers of 20 arrows", {"quiver": 2, "arrow": 40}),
        ("3 boxes of 10 candles", {"candle": 30}),
        ("12x pair of daggers", {"dagger": 24}),
        ("2 bags of holding", {"bag of holding": 2}),
        ("Chest of 200 gp, 30 sp", {"chest": 1, "gp": 200, "sp": 30}),
        ("Pouch of spices (10 gp)", {"Pouch of spices": 1}),
        ("Handaxes (20/60)", {"Handaxes (20/60)": 1}),
        ("Arrows (20/60)", {"arrow": 20}),
    ],
)
def test_lots_in_a_name(line, right):
    assert counts(read("dnd5e", line)) == right


def test_a_names_own_count_and_a_weight_are_a_lots():
    rows = "Arrows (12),2 quivers,\nBolts,2 cases,1.5\nCandles,2 boxes,1\n"
    hero = read("dnd5e", f"Item,Qty,Weight\n{rows}", ".csv")
    assert counts(hero) == {"arrow": 24, "crossbow bolt": 40, "box of Candles": 2}
    assert float(hero["load"]) == 1.2 + 3 + 2


@pytest.mark.parametrize("line", ["Box of candles", "Gold (3 bags)", "Barrel of oil"])
def test_a_lot_of_no_known_size_is_not_weighed(line):
    assert [item.kind.unweighed for item in read("dnd5e", line).items] == [True]


def test_counts_that_happen_to_count_up():
    hero = read("dnd5e", "1 Longsword\n2 Daggers\n3 Torches\n4 Javelins\n5 Rations\n")
    assert [*counts(hero).values()] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("rules", "line", "load", "water"),
    [
        ("dnd5e", "Waterskin (empty)", 1, 0),
        ("dnd5e", "2 empty waterskins", 2, 0),
        ("dnd5e", "Waterskin, half full", 3, 2),
        ("dnd5e", "Waterskin (1 pint)", 2, 1),
        ("dnd5e", "Barrel (40 pints)", 70, 0),
        ("dnd5e", "Barrel (full of water)", 390, 320),
        ("dnd5e", "Jug (full, 12 lb)", 12, 8),
        ("dnd5e", "Empty sack", 0.5, 0),
        ("d20", "Waterskin (empty, 1 lb)", 1, 0),
        ("d20", "Waterskin (empty, 4 lb)", 0, 0),
        ("d20", "Jug (empty)", 1, 0),
        ("pf2e", "Waterskin (empty)", 0.1, 0),
        ("gurps", "Canteen (full, 3 lb)", 3, 1),
    ],
)
def test_a_vessel_is_as_full_as_the_list_says(rules, line, load, water):
    hero = read(rules, line)
    assert (float(hero["load"]), hero.ask("sum(i.water for i in gear)")) == (load, water)


def test_or_as_its_notes_say():
    assert read("dnd5e", "Item,Notes\nWaterskin,Empty\nWaterskin,full\n", ".csv")["load"] == 6


def test_what_is_empty_has_no_oil():
    assert counts(read("dnd5e", "Oil flask (empty)")) == {"flask": 1}
    assert read("cairn", "Oil can (empty)").ask("sum(i.uses for i in gear)") == 0
