"""Notes and plain text, and the reading that a user can correct."""

from contextlib import nullcontext
from fractions import Fraction
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from laden import LadenError, party_sheet
from laden.base.documents import to_json
from laden.formats.lists.reading import Corrections
from laden.formats.load import load, load_uploads, with_catalogues
from laden.party.item import walk
from laden.rulebook.rules import load_rules


def read(text, name="Kem.md", rules="dnd5e", **more):
    return load_uploads([(name, text.encode())], rules, **more)


def gear(holder):
    """Each thing, with the name of its container or its place."""
    return [
        (
            found.item.count,
            found.item.name,
            found.container.name if found.container else found.place,
        )
        for found in walk(holder.items)
    ]


def reading_of(text, name="Kem.csv", **said):
    readings = []
    with pytest.raises(LadenError) if said.pop("fails", False) else nullcontext():
        read(text, name, corrections=Corrections(**said), on_reading=readings.append)
    return readings[0]


@pytest.mark.parametrize(
    ("line", "things", "total"),
    [
        ("Torches (5)", [(5, "torch")], 5),
        ("5x Torch", [(5, "torch")], 5),
        ("Torches: 5", [(5, "torch")], 5),
        ("Two daggers", [(2, "dagger")], 2),
        ("Rations (5 days)", [(5, "rations")], 10),
        ("Rations (2 weeks)", [(14, "rations")], 28),
        ("1 week of rations", [(7, "rations")], 14),
        ("Dagger (2 weeks)", [(1, "Dagger (2 weeks)")], 1),
        ("Rations x5 (10 lb)", [(5, "rations")], 10),
        ("100 ft rope", [(2, "hempen rope")], 20),
        ("Rope, silk (50')", [(1, "silk rope")], 5),
        ("Ball bearings (1000)", [(1, "ball bearings")], 2),
        ("10 foot ladle - 3 lbs.", [(1, "10 foot ladle")], 3),
        ("3 idols (4 lb each, 30 gp)", [(3, "idols")], 12),
        ("Longsword (Old Biter)", [(1, "Longsword (Old Biter)")], 3),
        ("Silver (mirror)", [(1, "Silver (mirror)")], 0),
        ("Gold: 1,200 gp", [(1200, "gp")], 24),
        ("GP: 30 SP: 20", [(30, "gp"), (20, "sp")], 1),
        ("30 gold 20 silver", [(30, "gp"), (20, "sp")], 1),
        ("Lantern (hooded)", [(1, "hooded lantern")], 2),
        ("Pouch with 50 gp", [(1, "pouch"), (50, "gp")], 2),
        ("Quiver w/ 20 arrows", [(1, "quiver"), (20, "arrow")], 2),
        ("Quiver (20 arrows)", [(1, "quiver"), (20, "arrow")], 2),
        ("Sling (40 bullets)", [(1, "sling"), (40, "sling bullet")], 3),
        ("Longbow (20 arrows)", [(1, "longbow"), (20, "arrow")], 3),
        ("Oil (2 flasks)", [(2, "oil")], 2),
        ("Dagger (50 gp)", [(1, "dagger")], 1),
        ("1.5k gp", [(1500, "gp")], 30),
        ("Gold: 1.5k", [(1500, "gp")], 30),
        ("24k gold ring", [(1, "24k gold ring")], 0),
        ("50 g.p.", [(50, "gp")], 1),
        ("20pp / 30gp", [(20, "pp"), (30, "gp")], 1),
        ("150 coins", [(150, "mixed coin")], 3),
        ("Coins: 30 gp, 20 sp", [(30, "gp"), (20, "sp")], 1),
        ("Pouch (50 gp)", [(1, "pouch"), (50, "gp")], 2),
        ("Component pouch (25 gp)", [(1, "component pouch")], 2),
        ("A dozen torches", [(12, "torch")], 12),
        ("a pair of daggers", [(2, "dagger")], 2),
        ("a pair of manacles", [(1, "manacles")], 6),
        ("Longbow with 20 arrows", [(1, "longbow"), (20, "arrow")], 3),
        ("Longbow (20)", [(1, "Longbow (20 ammo)")], 2),
        ("Hand crossbow (2)", [(2, "hand crossbow")], 6),
        ("Healer's kit (10)", [(1, "healer's kit")], 3),
        ("Water (2 gallons)", [(2, "gallon of water")], 16),
        ("Longsword (+1, silvered)", [(1, "+1 silvered longsword")], 3),
        ("Weapons: dagger, odd stick and club", [(1, "dagger"), (1, "odd stick"), (1, "club")], 3),
        ("Bit and bridle", [(1, "bit and bridle")], 1),
        ("Riding horse", [(1, "riding horse")], 0),
    ],
)
@pytest.mark.parametrize("name", ["Kem.txt", "Kem.md"])
def test_a_thing_as_people_write_it(line, things, total, name):
    kem = read(f"- {line}\n", name)["Kem"]
    assert ([each[:2] for each in gear(kem)], kem["load"]) == (things, total)


def test_a_plain_line_can_say_whose_things_follow():
    party = read("Kem's stuff\nsling\n\nAna's inventory\ndagger\nClimber's gear\n", "notes.txt")
    assert [each[1] for each in gear(party["Kem"])] == ["sling"]
    assert [each[1] for each in gear(party["Ana"])] == ["dagger", "Climber's gear"]


def test_a_first_line_may_be_a_title():
    assert gear(read("Kem's gear\nsling\n", "Kem.txt")["Kem"]) == [(1, "sling", "carried")]


@pytest.mark.parametrize("line", ["Rations (2 weeks)", "Rations (10 days)", "14 days of rations"])
def test_days_are_counted_in_the_portions_that_the_game_sells(line):
    assert gear(read(f"- {line}\n", rules="pf2e")["Kem"]) == [(2, "rations", "carried")]


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("- Chest\n  - Sack\n**Gold:** 5 gp\n", "carried"),
        ("> - Chest\n>   - Sack\n> 5 gp\n", "carried"),
        ("- Chest\n  - Sack\n  5 gp\n", "chest"),
        ("- Chest\n  - Sack\n    5 gp\n", "sack"),
        ("- Chest:\n5 gp\n", "chest"),
        ("| Qty | Item |\n|--|--|\n| 1 | Chest |\nCoins: 5 gp\n", "carried"),
    ],
)
def test_a_line_straight_after_a_list_or_a_table_goes_by_its_indent(text, where):
    assert (5, "gp", where) in gear(read(text)["Kem"])


NOTE = """---
tags: [pc]
---
# Kem
A ranger, who grew up in [[Places/Tarn|Tarn]].

## Attacks
| Weapon | Hit |
|---|---|
| Longsword | +5 |

## Spells
- Shield

## Equipment
**Worn** leather armor, backpack

| Item | Qty | Weight |
|---|---|---|
| [[Items/Longsword\\|Longsword]] | 1 | 3 |
<!-- | Anvil | 1 | 100 |
| Forge | 1 | 900 | -->
| ~~Crowbar~~ | 1 | 5 |
| [Torch](https://example.org/torch) | 4 | 4 |

### Bag of Holding
- [x] Chain mail
- Jade mask
  - It hums at night

### At home
1. Tent

## Money
| GP | SP |
|---|---|
| 40 | 10 |

## Shopping list
- Plate armor
"""


@pytest.mark.parametrize("text", [NOTE, NOTE.replace("\n", "\r\n"), NOTE.upper()])
def test_only_the_gear_in_a_characters_note_is_read(text):
    party = read(text)
    assert {(n, name.lower(), where) for n, name, where in gear(party["Kem"])} == {
        (1, "leather armor", "worn"),
        (1, "backpack", "worn"),
        (1, "longsword", "carried"),
        (4, "torch", "carried"),
        (1, "bag of holding", "carried"),
        (1, "chain mail", "bag of holding"),
        (1, "jade mask", "bag of holding"),
        (1, "tent", "dropped"),
        (40, "gp", "carried"),
        (10, "sp", "carried"),
    }
    assert "(row 10)" in party.notes[0]


def test_a_partys_note_has_its_owners_in_headings():
    party = read("# Party\n## Kem\n- dagger\n## Ana Roe\n- club\n## Unclaimed\n- tent\n", "a.md")
    assert [(h.name, h.items[0].name) for h in party.holders] == [
        ("Kem", "dagger"),
        ("Ana Roe", "club"),
        ("Unclaimed", "tent"),
    ]
    assert list(party.stashes) == ["Unclaimed"]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Item,Weight\nRiding horse,--\nDagger,1\n", 1),
        ("Item,Qty,Who\nBag of Holding,1,Kem\nChain mail,3,Bag of Holding\n", 15),
        ("Item,Weight\nDagger,1\nBag of Holding,15\n  Anvil,100\nClub,2\n", 18),
        ("Item,Weight\nBackpack,12\n  Anvil,4\n  Tongs,3\n", 12),
        ("Item,Weight\nWorn Equipment,15\nBackpack,5\nCoat,10\nCamping gear,4\nPan,3\nCup,1\n", 19),
        ("Dagger\nIn the bag of holding\nChain mail\nHealer's kit (7/10)\n\nArrows (20/40)\n", 17),
        ("Item,Qty,Weight\nDagger,1,1\n\nSpells\nShield,1,\n", 1),
        ("**Belt** \\\n2x Daggers \\\nLongbow, 20 Arrows\n", 5),
        (
            "".join(f"{'  ' * n}- **Sack**\n" for n in range(24))
            + " " * 48
            + "- **Torch**\n## Gear",
            13,
        ),
        ("Qty,Item\n1,Bag of holding\n2,  Chain mail\n1,Club\n", 17),
        ("Item,Wt (kg),Wt (lbs),Where\nIdol,9,20,\nAnvil,40,100,Left at the inn\n", 20),
        ("Item,Item weight,Number carried,Weight carried\nIdol,3,2,6\n", 6),
        ("Slot,Item\nChest,Chain mail\n", 55),
        ("Item,Weight\nTiler's tools,8\nBrush,3\nHod,5\n", 16),
        ("# Mule\n- Tent\n", 20),
        ("# Kem\n- Club\n## Mule\n- Tent\n", 2),
        ("Item,Weight\nLoot,4\nIdol,4\n", 8),
        ("Item,Weight\nTools,5\nIdol,2\n", 7),
        ("Outfit,Weight\nCoat,5\nTotal,5\n\nLoad,lbs\nLight,50\nHeavy,150\n", 5),
        ("Item,Qty,Weight\nArrows (20),2,1\nArrows,40,1\nRope,100 ft,20\n", 23),
        ("Item,Weight\nQuarrels (20),1.5\nOdd darts x2,1\n", Fraction("3.5")),
        ("Item,Qty,Value\nGold,,250 gp\n", 5),
        ("Item,Weight,Notes\nCoins,1,30 gp 20 sp\n", 1),
        ("Item,Qty,,Item,Qty\nDagger,1,,Torch,2\nClub,1\n", 5),
        ("Item      Qty   Weight\nDagger    2\nOdd idol        4\n", 6),
        ("Dagger\nIdol\t4 lb\nMask\t1 lb\n", 6),
        ("Item,Weight\nWeapons,9\n  Dagger,1\n", 1),
        ("# Gear\n- ~~Backpack~~\n  - Tent\n- Club\n", 2),
        ("Weapon,Weight\nPike,18\n\nItem,Weight\nIdol,4\n", 22),
        ("Item,Qty,Weight,Total\nIdol,2,,6\n", 6),
        ("Item,Qty,Weight\nArrows,20,1\nIdol,2,3\n", 7),
        ("Item,Owner,In\nBackpack,Kem,\nTent,,Backpack\n", 25),
        ("Item,Qty\nRope,100\nSilk rope,2\n", 30),
        ("Item,Value\nGold,5 platinum\n", 1),
        ("Item,Qty\nGold,1.5k\nWater,2 gallons\n", 46),
        ("Coins\n50 gp\n", 1),
        ("a - dagger\nb - club\n", 3),
        ("1 Dagger\n2 Torch\n3 Club\n4 Bell\n5 Torch\n6\n", 5),
        ("1 dagger\n2 torches\n3 clubs\n", 9),
    ],
)
def test_layouts(text, total):
    assert read(text, "Kem.txt")["Kem"]["load"] == total


def test_a_space_after_each_comma_indents_nothing():
    kem = read('Qty, Item\n1, "Idol, brass"\n1, Torch\n', "Kem.csv")["Kem"]
    assert gear(kem) == [(1, "Idol, brass", "carried"), (1, "torch", "carried")]


def test_a_bulk_is_that_of_a_bundle():
    text = "Item,Qty,Blk\nArrows,20,2L\nIdol,2,1\nTotal,,2.2\n"
    assert read(text, "Kem.csv", "pf2e")["Kem"]["bulk"] == Fraction("2.2")


def test_corrections_come_back_as_json_and_the_rest_follows():
    text = "Thing,Stone,Amount\nCoffer,2,1\nIdol,6,2\nTent,,1\nWeapons,,\n"
    first = reading_of(text)
    (table,) = first.tables
    assert [each.role for each in table.columns] == ["item", "notes", "count"]
    assert [row.kind for row in table.rows] == ["thing", "thing", "thing", "heading"]
    assert not table.rows[0].things[0].weighed
    assert b'"key":"Stone"' in to_json(first)
    sent = (
        b'{"columns": {"Stone": "weight"}, "rows": {"2": "container", "4-5": "skipped"},'
        b' "owner": "Vault", "stash": true, "weights": "total"}'
    )
    said = {"Kem.csv": msgspec.json.decode(sent, type=Corrections)}
    (vault,) = read(text, "Kem.csv", corrections=said).stashes.values()
    assert (vault.name, gear(vault)) == ("Vault", [(1, "Coffer", "carried"), (2, "Idol", "Coffer")])
    assert dict(vault.items[0].contents[0].kind.given) == {"weight": 3}


def test_every_role_that_is_offered_can_be_given():
    for role in reading_of("Item,X\nidol,\n").roles[1:]:
        assert reading_of("Item,X\nidol,\n", columns={"B": role}).tables[0].columns[1].role == role


@pytest.mark.parametrize(
    ("text", "argument", "said"),
    [
        ("Dagger,2\nIdol,3\n", "columns", {"columns": {"B": "count"}}),
        ("Name,Item\nKem,Dagger\n", "columns", {"columns": {"name": "owner"}}),
        ("Item,Qty,Wt\nClub,2,2\nMace,2,8\nIdol,2,6\n", "weights", {"weights": "each"}),
    ],
)
def test_a_question_comes_with_its_reading_and_a_correction_answers_it(text, argument, said):
    assert [each.argument for each in reading_of(text, fails=True).questions] == [argument]
    assert reading_of(text, **said).questions == []


@pytest.mark.parametrize(
    "said", [{"rows": {"9": "thing"}}, {"columns": {"Z": "count"}}, {"columns": {"A": "colour"}}]
)
def test_a_correction_of_what_is_not_there_is_an_error(said):
    with pytest.raises(LadenError, match=r"no row|no column|can't be"):
        read("Item\ndagger\n", "Kem.csv", corrections=Corrections(**said))


def test_the_command_line_says_what_it_read_and_takes_corrections(cli):
    Path("a.csv").write_text("Item,Qty,Stone\nIdol,2,6\nTent,1,\n")
    assert "Read a.csv as 2 things for a" in cli("sheet", "a.csv", "--rules", "dnd5e").stderr
    words = ["--column", "stone=weight", "--row", "3=skip", "--weights", "total", "--owner", "Kem"]
    result = cli("sheet", "a.csv", "--rules", "dnd5e", "--show-reading", *words)
    assert "2 × Idol: weight 3, Kem, carried" in result.stderr
    assert "load 6 lb" in result.stdout


def test_a_note_is_a_catalogue_too_and_adopt_keeps_earlier_lists(cli):
    Path("a.csv").write_text("Item,Weight,Cost\nSmoker,2,3\n+1 longsword,,400\nArrows (20),2,\n")
    Path("b.md").write_text("- Hive (30 lb, 5 gp)\n")
    cli("new", "g.laden", "--rules", "dnd5e", "--catalogue", "a.csv")
    cli("adopt", "g.laden", "dnd5e", "--catalogue", "b.md", "--apply")
    cli("join", "g.laden", "Kem")
    cli("add", "g.laden", "Kem", "smoker", "hive", "+1 longsword", "20 arrows")
    assert (load("g.laden")["Kem"]["load"], load("g.laden")["Kem"]["worth"]) == (37, 409)


def test_odd_rows_dont_block_a_catalogue():
    text = b"Name,Price,Bulk\nCot,2 gp,1 (3 unfolded)\nCase,1 gp,varies\n2 way radio,#REF!,L\n"
    book, notes = with_catalogues(load_rules("pf2e").book, [("a.csv", text)])
    assert book.catalogue["cot"].field_values["bulk"] == 1
    assert book.catalogue["2 way radio"].field_values["bulk"] == Fraction("0.1")
    assert [note.split(": ")[1] for note in notes] == ["row 3", "row 4"]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("- torch\n" * 70_000, "over 500,000 characters"),
        ("".join(f"{'  ' * n}- sack\n" for n in range(200)), "nested over 24"),
        (
            "# Kem\nShe was born in the hills, and she has never once been back to see them.",
            "no list",
        ),
        (
            "# Tarn\nA town.\n## People\n- Big Zeke\n- Edan\n\n|Name|Job|\n|-|-|\n|Brek|smith|",
            "no list",
        ),
        ("- tor\0ch", "not text"),
    ],
    ids=["long", "deep", "prose", "town", "binary"],
)
def test_markdown_that_is_no_list_is_refused(text, says):
    with pytest.raises(LadenError, match=says):
        read(text)


PIECES = [
    *["\n", "\n", "\n\n", "- ", "  - ", "# ", "|", "|---|---|\n", "**", "~~", "```", ": ", ", "],
    *["(", ")", "[[", "]]", "Item", "Weight", "Total", "Backpack", "torch", "Kem's gear", "party"],
    *["gp", " and ", " with ", "x", "0", "2", "1,250", "50 ft", "3 lb", "Worn", "<!--", "-->", " "],
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["a.md", "a.txt", "a.csv"]))
def test_any_text_gives_a_party_or_an_error(pieces, name):
    readings = []
    try:
        party = read("".join(pieces), name, on_reading=readings.append)
    except LadenError:
        return
    assert [each.name for each in party_sheet(party).characters] == readings[0].characters


def test_new_join_and_add_take_the_same_corrections(cli):
    Path("a.txt").write_text("Idol\t4\n")
    said = ["--from", "a.txt", "--column", "B=weight"]
    cli("new", "g.laden", "--rules", "dnd5e", "--owner", "Kem", *said)
    cli("join", "g.laden", "--owner", "Vault", "--as-stash", *said)
    cli("add", "g.laden", "Kem", *said)
    party = load("g.laden")
    assert (party["Kem"]["load"], list(party.stashes)) == (8, ["Vault"])
