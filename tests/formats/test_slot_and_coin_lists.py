"""Lists for games that count slots, or weigh in coins."""

import pytest

import laden


@pytest.fixture
def read(tmp_path):
    def read(rules, text, ending=".csv"):
        path = tmp_path / f"gear{ending}"
        path.write_text(text, "utf-8")
        return laden.load(path, rules=rules)["gear"]

    return read


def test_a_rows_slots_are_no_figure_of_things_that_share_them(read):
    rows = "Backpack,1,0\nRations,4,2\nArrows,20,1\nTorch,3,3\nGold,250,2\nDarts,6,1\nTotal,,9\n"
    crawler = read("shadowdark", f"Item,Qty,Slots\n{rows}")
    assert crawler["slots_used"] == 9
    assert crawler.add("2 rations")["slots_used"] == 9
    assert [item.name for item in crawler.items if item.kind.given] == ["Darts"]


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("Slot,Item\n1,Sword\n2-3,Chainmail\n4,Torch\n5,\n", 4),
        ("Item,Slot\nSword,1\nAnvil,3\nTorch,1\n", 5),
        ("Item,Slots\nSword,1\nAnvil,3\n", 4),
    ],
)
def test_a_slot_column_may_number_the_slots_or_give_sizes(read, text, slots):
    assert read("cairn", text)["slots_used"] == slots


@pytest.mark.parametrize(
    ("rules", "text", "slots"),
    [
        ("cairn", "Slot,Item\n1,Chainmail\n2,Chainmail\n3,Torch\n4,Torch\n", 4),
        ("cairn", "#,Item\n1,Sword\n2,Idol (bulky)\n3,Idol (bulky)\n", 3),
        ("cairn", "Slot,Item\n1,Plate\n2,Plate (cont.)\n3,Anvil\n4,^\n5,^\n", 5),
        ("cairn", "Slot,Item\n1-2,Chainmail\n3-4,Chainmail\n", 4),
        ("cairn", "Slot,Item\n1,Chainmail\n2,\n3,Chainmail\n", 4),
        ("cairn", "Item,Qty\nChainmail,1\nChainmail,1\n", 4),
        ("shadowdark", "Slot,Item,Qty\n1,Plate mail,1\n2,Plate mail,1\n3,Plate mail,1\n", 3),
        ("mausritter", "Slot,Item\nMain paw,Spear\nOff paw,Spear\n", 2),
        ("mausritter", "Slot,Item\nOff paw,Light armour\nBody,Light armour\n", 2),
        ("mausritter", "Slot,Item\nPack 1,Spear\nPack 2,Spear\n", 2),
        ("mausritter", "Slot,Item\nPack,Spear\nPack,Spear\n", 4),
        ("mausritter", "Slot,Item\nMain paw,Spear\nPack 1,Spear\n", 4),
    ],
)
def test_a_thing_may_be_written_in_each_of_its_slots(read, rules, text, slots):
    assert read(rules, text)["slots_used"] == slots


def test_or_it_may_name_places_as_the_sheet_does(read):
    mouse = read("mausritter", "Item,Slot\nNeedle,Main paw\nArrows,Body\nSpear,Pack 1-2\n")
    assert [mouse[name] for name in ("paws_used", "body_used", "pack_used")] == [1, 1, 2]


def test_a_games_own_figures_may_stand_beside_a_name(read):
    text = "- Idol (bulky)\n- Bauble (petty)\n- Torch (2 uses)\n- Mule\n"
    wanderer = read("cairn", text, ".md")
    assert (wanderer["slots_used"], wanderer.ask("sum(i.uses for i in gear)")) == (3, 2)
    assert wanderer.find("mule").place == "dropped"


@pytest.mark.parametrize("title", ["Coins", "cn", "Enc (cn)", "Weight (coins)"])
def test_weights_in_coins(read, title):
    rows = "Sword,60\nMisc. gear,80\nTorches (6),\nIdol,300\n"
    assert read("bx", f"Item,{title}\n{rows}")["load"] == 440


def test_names_as_an_old_school_price_list_has_them(read):
    text = "Rations (iron, 7 days)\nArrows (quiver of 20)\nLarge sack (600 coins)\nUrn (30 lb)\n"
    found = read("bx", text, ".txt")
    counts = {item.name: item.count for item in found.items}
    assert counts == {"iron rations": 7, "arrow": 20, "large sack": 1, "Urn": 1}
    assert found["load"] == 380


@pytest.mark.parametrize(
    ("rules", "line", "value", "right"),
    [
        ("bx", "Scroll of sleep", "load", 1),
        ("bx", "2 wands of magic missiles, Invisibility potion", "load", 30),
        ("bx", "Wand of cold (7 charges)", "load", 10),
        ("mausritter", "Shield & jerkin (Light armour)", "slots_used", 2),
        ("bx", "Gold necklace (800 gp)", "load", 10),
        ("bx", "Chest (once held a potion)", "load", 0),
        ("cairn", "Scroll of Sleep", "slots_used", 0),
        ("cairn", "Rations (6 days)", "slots_used", 2),
        ("shadowdark", "3 rubies, Emerald, 6 gems", "slots_used", 1),
        ("mausritter", "Halberd (Heavy, d10)", "slots_used", 2),
        ("mausritter", "Rations (3 days)", "slots_used", 1),
        ("d20", "Bolts, crossbow (10)", "load", 1),
        ("d20", "Crossbow, bolts (10)", "load", 5),
        ("d20", "Bag of holding (type 2)", "load", 25),
        ("d20", "Mithral breastplate (15 lb)", "load", 15),
        ("d20", "Small longsword - 2 lb", "load", 2),
        ("d20", "Dagger (heavy, worn)", "speed", 30),
        ("bx", "Sword, 60 coins", "load", 60),
        ("bx", "Gems: 2 x 50gp", "worth", 100),
        ("bx", "Coins (100, 55 gp)", "worth", 55),
        ("pf2e", "10 scrolls of heal", "bulk", 1),
        ("gurps", "Cash: $1,200", "worth", 1200),
        ("cairn", "30 silver pieces, 20 arrows", "slots_used", 0),
        ("shadowdark", "90 gp, 20 pp", "slots_used", 1),
        ("shadowdark", "Oil, flask (2)", "slots_used", 2),
        ("shadowdark", "Idol (free)", "slots_used", 0),
        ("mausritter", "Rations (2/3)", "slots_used", 1),
        ("mausritter", "Sling (20 stones)", "slots_used", 2),
        ("mausritter", "Main paw: Spear", "paws_used", 2),
        ("mausritter", "Grit: hungry", "slots_used", 0),
        ("glog-cyberpunk", "200 credits, 30 bullets", "slots_used", 1),
        ("glog-cyberpunk", "1500₽\n- ₽300", "worth", 1800),
        ("glog-cyberpunk", "Katana (heavy melee)", "slots_used", 2),
        ("dark-future", "2 magazines (minigun)", "load", 14),
        ("cataclysm", "Glock 19 (15)", "load", 5),
    ],
)
def test_gear_as_players_write_it(read, rules, line, value, right):
    assert read(rules, f"- {line}\n", ".md")[value] == right


@pytest.mark.parametrize("ending", [".txt", ".md"])
@pytest.mark.parametrize(
    ("rules", "text", "value", "right"),
    [
        ("shadowdark", "Kem - Level 2 Thief\nSTR 15 DEX 9\nXP: 40\nLevel 2 key\n", "slots_used", 1),
        (
            "shadowdark",
            "Torch\n(empty)\nGear slots: 12/15\nFree to carry\nIdol\n",
            "slots_used",
            1,
        ),
        ("shadowdark", "1. Chainmail\n2. Chainmail\n3. Torch\n4. Torch\n", "slots_used", 4),
        ("shadowdark", "- Chainmail\n- Chainmail\n", "slots_used", 4),
        ("mausritter", "Main paw: Spear\nOff paw: Spear\n", "slots_used", 2),
        ("cairn", "Idol\nPetty items\nWooden ring\n", "slots_used", 1),
        ("mausritter", "## Paws\n- Sword\n## Body\n- Arrows\n## Banked\n- Tent\n", "slots_used", 2),
        ("d20", "## Gear\n- Torch\n## On the mule\n- Tent\n", "load", 1),
        ("d20", "## Gear\n- Torch\n## Mule\n- Tent\n", "load", 1),
    ],
)
def test_sheets_as_players_lay_them_out(read, rules, text, value, right, ending):
    assert read(rules, text, ending)[value] == right


def test_a_remark_may_set_a_field(read):
    assert read("shadowdark", "Torch (lit)\n", ".txt").ask("all(i.lit for i in gear)")
    runner = read("glog-cyberpunk", "Revolver (cheap)\n", ".txt")
    assert runner.ask("all(i.quality == 'cheap' for i in gear)")


def test_a_thing_that_an_entry_stands_for_keeps_its_name(read):
    found = read("bx", "Item,Qty\nScroll of sleep,2\nScroll of light,1\n")
    assert [item.name for item in found.items] == ["Scroll of sleep", "Scroll of light"]
    assert found["load"] == 3
