"""What sheets and dialogs show and offer."""

import re
from contextlib import ExitStack

import pytest

from laden.rulebook.extends import built_in
from laden.rulebook.rules import open_rulebook
from laden.web.pages.fields import keypad
from tests.web.pages import options, pages_of, tag, text

LOST = [
    {"name": "Grandpa's handaxe", "unweighed": True},
    {"name": "wolf pelt", "count": 3, "unweighed": True},
]
SWORD = {"item": "+1 longsword", "cover": "Rusty sword"}


@pytest.fixture
def play(tmp_path):
    """The pages of a game with one character, Mira, and whatever else is given."""
    with ExitStack() as stack:

        def start(rules="dnd5e", others=None, stash=(), **mira):
            characters = {"Mira": mira, **(others or {})}
            data = {"rules": rules, "characters": characters, "stashes": {"Hoard": list(stash)}}
            return stack.enter_context(pages_of(tmp_path, data))

        yield start


def folded(markup, label):
    """What comes before a fold, and what comes from there on."""
    before, found, after = markup.partition(f"{label}</summary>")
    assert found
    return before, after


def test_every_load_says_what_is_not_weighed(play):
    pages = play(carried=["crowbar", *LOST])
    pages.apply(op="add", who="Mira", item="torch")
    for path in ("/", "/sheet", "/print"):
        shown = text(pages.get(path, **({"who": "Mira"} if path == "/sheet" else {})))
        assert "at least 6 lb" in shown and "2 things not weighed" in shown, path
    sheet = pages.get("/sheet", who="Mira")
    assert "2 things not weighed" in re.search('<nav id="rail".*?</nav>', sheet, re.S)[0]
    assert "wolf pelt ×3 not weighed" in text(sheet)
    assert "at least 5 → at least 6 lb 2 things not weighed" in text(pages.get("/history"))
    operation = {"op": "add", "who": "Mira", "item": "torch"}
    preview = pages.client.post("/part/preview", json={"operation": operation}).text
    assert "at least 6 → at least 7 lb 2 things not weighed" in text(preview)


def test_its_owner_matches_or_weighs_a_thing(play):
    pages = play(carried=LOST)
    pages.sit("Mira")
    dialog = pages.get("/dialog/form", form="weigh", who="Mira")
    assert dialog.count('name="fields/weight"') == 2
    assert "counts as handaxe" in pages.press(dialog, "handaxe 2 lb")
    pelts = {"id": pages.id_of("Mira", "wolf pelt")}
    pages.apply(op="change", who="Mira", item=pelts, fields={"weight": "1 kg"})
    sheet = text(pages.get("/sheet", who="Mira"))
    assert "load 9.5 lb" in sheet and "not weighed" not in sheet


@pytest.mark.parametrize(
    ("name", "offered"),
    [("longswrod", ["longsword"]), ("old boots", []), ("my explorer's pack", [])],
)
def test_only_likely_matches_are_offered(play, name, offered):
    pages = play(carried=[{"name": name, "unweighed": True}])
    dialog = pages.get("/dialog/form", form="weigh", who="Mira")
    assert re.findall(r"data-stay[^>]*>([^<]*?) ?<", dialog) == offered


def test_the_gm_sees_through_a_cover_and_a_player_does_not(play):
    pages = play(held=[SWORD])
    assert "+1 longsword unidentified: “Rusty sword”" in text(pages.get("/sheet", who="Mira"))
    gms = pages.item("Mira", "+1 longsword")
    pages.sit("Mira")
    sheet, dialog = pages.get("/sheet", who="Mira"), pages.item("Mira", "+1 longsword")
    assert "Rusty sword unidentified" in text(sheet) and "longsword" not in sheet + dialog
    assert " gp" not in text(dialog) and not tag(dialog, "fields/price")
    assert "Identify" not in dialog and not tag(dialog, "cover")
    assert "Rusty" not in text(pages.get("/part/suggestions", who="Mira", text="rust"))
    assert "Rusty sword 0 gp" not in text(pages.get("/dialog/why", who="Mira", value="worth"))
    pages.sit(None)
    pages.press(gms, "Identify")
    assert 'value="longsword"' in tag(pages.item("Mira", "+1 longsword"), "cover")
    pages.sit("Mira")
    assert "+1 longsword" in pages.get("/sheet", who="Mira")


def test_only_the_gm_makes_something_up_under_a_cover(play):
    pages = play()
    assert tag(pages.get("/dialog/form", form="invent", who="Mira"), "item/builtin_cover")
    pages.sit("Mira")
    assert not tag(pages.get("/dialog/form", form="invent", who="Mira"), "item/builtin_cover")


def test_the_tables_own_things_are_suggested(play):
    pages = play(stash=[{"name": "bronze idol", "weight": 8}, {"name": "dag's hat", "weight": 1}])

    def first(typed):
        found = pages.get("/part/suggestions", who="Mira", text=typed)
        return re.search(r'aria-selected="true"\s+data-entry="([^"]*)"', found)[1], text(found)

    phrase, shown = first("2 idol")
    assert phrase == "2 × bronze idol" and "load 0 → 16 lb" in shown
    assert first("2 bronze idols")[0] == "2 × bronze idol"
    phrase, shown = first("dag")
    assert phrase == "dagger" and "dag's hat" in shown


def test_why_leads_with_the_reason_and_folds_the_formula_away(play):
    pages = play(strength=10, worn=["chain mail"])
    dialog = pages.get("/dialog/why", who="Mira", value="speed")
    lead, workings = folded(dialog, "How it is worked out")
    assert text(lead).endswith("20 ft chain mail needs Strength 13; Mira has 10.")
    assert "base_speed" in workings


def test_the_belt_shows_its_room_and_is_filled_first(play):
    pages = play("glog-cyberpunk", belt=["dagger"])
    sheet = pages.get("/sheet", who="Mira")
    assert "1 of 5 used, room for 4 more" in sheet
    assert '<option value="">belt first</option>' in sheet
    assert options(pages.get("/dialog/form", form="buy", who="Mira"), "to")[1] == "belt first"


def test_the_bar_names_a_pin_and_figures_are_readable(play):
    pages = play(
        strength=10, pin={"status": "encumbered"}, carried=[{"name": "x", "weight": "1/3"}]
    )
    sheet = text(pages.get("/sheet", who="Mira"))
    assert "status is pinned at encumbered" in sheet
    assert "load 0.33 lb" in sheet and "0.333" not in sheet


@pytest.mark.parametrize("game", built_in())
def test_a_keypad_is_given_only_where_it_can_type_every_value(game):
    book = open_rulebook(game, None)
    for value in (*book.character.values(), *book.item.values()):
        domain = value.input_domain
        if value.is_input and keypad(value):
            assert domain.low >= 0 and not domain.names, value
            assert not domain.rates or all(domain.rates[unit] == 1 for unit in domain.rates), value
            assert keypad(value) == "decimal" or domain.step == 1, value


@pytest.mark.parametrize(
    ("game", "field", "label", "typed", "told"),
    [
        ("dnd5e", "weight", "weight (lb)", "8.5 kg", "21.25 lb"),
        ("gurps", "weight", "weight (lb)", "1,5", "1.5 lb"),
        ("cataclysm", "weight", "weight (qlb)", "2 lb", "8 qlb"),
        ("pf2e", "bulk", "bulk", "3", "3"),
    ],
)
def test_making_up_an_item_takes_text_with_a_unit(play, game, field, label, typed, told):
    pages = play(game)
    dialog = pages.get("/dialog/form", form="invent", who="Mira", name="idol")
    control = tag(dialog, f"item/{field}")
    assert control.startswith("<input") and "inputmode" not in control and label in text(dialog)
    pages.apply(op="add", who="Mira", item={"name": "idol", field: typed})
    assert f"idol {told}" in text(pages.get("/sheet", who="Mira"))


def test_a_mule_is_not_ticked_for_a_share(play):
    pages = play(others={"Mule": {"takes_share": False}}, stash=["10 gp"])
    dialog = pages.get("/dialog/form", form="split", who="Hoard")
    assert re.findall(r"( checked)?>(Mira|Mule)</label>", dialog) == [
        (" checked", "Mira"),
        ("", "Mule"),
    ]
    assert tag(pages.get("/sheet", who="Mule"), "settings/takes_share")


@pytest.mark.parametrize(
    ("game", "gear", "bags"),
    [
        ("dnd5e", ["torch", "9 gp", "backpack", "quiver"], ["backpack", "quiver"]),
        ("dnd5e", ["explorer's pack"], ["backpack"]),
        (
            "dnd5e",
            ["sack", {"item": "sack", "contents": ["oil"]}],
            ["sack (empty)", "sack (with oil)"],
        ),
        ("pf2e", ["torch", "bag of holding"], ["spacious pouch"]),
        ("gurps", [{"name": "Beutel", "weight": 1, "capacity": 9}], ["Beutel"]),
        ("glog-cyberpunk", ["dagger", {"name": "backpack"}], ["backpack"]),
    ],
)
def test_bags_are_offered_first_and_only_bags(play, game, gear, bags):
    pea = {"name": "pea", **{"pf2e": {"bulk": 0}, "glog-cyberpunk": {}}.get(game, {"weight": 0})}
    pages = play(game, carried=[pea, *gear])
    dialog = pages.item("Mira", "pea")
    moves = re.findall(r'<b class="capital">(.*?)</b>', dialog)
    assert moves[: len(bags) + 1] == [*(f"into {bag}" for bag in bags), "worn"]
    assert not tag(dialog, "to/id")
    for page in (
        pages.get("/sheet", who="Mira"),
        pages.get("/dialog/form", form="buy", who="Mira"),
    ):
        assert options(page, "to")[0][1 : len(bags) + 2] == [*(f"in {bag}" for bag in bags), "worn"]


def test_a_made_up_thing_can_still_be_filled(play):
    pages = play(carried=["torch", "oil", {"name": "urn", "weight": 1}])
    assert options(pages.item("Mira", "oil"), "to/id")[0] == ["Choose…", "urn"]


def test_what_is_at_its_default_has_a_control_and_the_internal_is_folded_away(play):
    pages = play(carried=[{"name": "urn", "weight": 1}])
    sheet = pages.get("/sheet", who="Mira")
    assert tag(sheet, "settings/exhaustion") and tag(sheet, "settings/base_fly")
    usual, rare = folded(pages.item("Mira", "urn"), "Rarely needed")
    assert tag(usual, "fields/holds")
    for name in ("coin", "in_change", "pack"):
        assert tag(rare, f"fields/{name}") and not tag(usual, f"fields/{name}")


def test_a_field_that_could_not_apply_has_no_control(play):
    pages = play("glog-cyberpunk", carried=["gem", "revolver"])
    assert tag(pages.item("Mira", "revolver"), "fields/quality")
    assert not tag(pages.item("Mira", "gem"), "fields/quality")


def test_an_emptied_figure_goes_back_to_the_catalogues(play):
    pages = play(carried=[{"item": "crowbar", "weight": 9}, {"name": "urn", "weight": 1}])
    emptying = {"op": "change", "who": "Mira", "fields": {"weight": ""}}
    assert "9 → 5" in pages.apply(**emptying, item="crowbar")
    assert "needs its weight" in pages.send({**emptying, "item": "urn"}).json()["error"]


@pytest.mark.parametrize(
    ("game", "action", "gear", "first"),
    [
        (
            "glog-cyberpunk",
            "fetch",
            {"worn": ["kevlar vest"], "carried": ["5 rubles", "gem"]},
            "gem (carried)",
        ),
        (
            "glog-cyberpunk",
            "fetch",
            {"worn": ["kevlar vest"], "belt": ["dagger", "revolver"]},
            "dagger (belt)",
        ),
        ("cataclysm", "take off", {"worn": ["socks", "boots"]}, "socks (worn)"),
        ("cataclysm", "wear", {"carried": ["boots"]}, "boots (carried)"),
    ],
)
def test_an_action_starts_with_a_likely_thing(play, game, action, gear, first):
    dialog = play(game, **gear).get("/dialog/action", who="Mira", action=action)
    assert options(dialog, "item/id")[1] == first


def test_paying_starts_with_nobody_in_the_party(play):
    dialog = play().get("/dialog/form", form="pay", who="Mira")
    assert options(dialog, "taker") == (["A shop or a stranger", "Hoard"], "A shop or a stranger")


def test_attack_does_not_swap_a_broken_weapon(play):
    pages = play("glog-cyberpunk", held=["revolver[wear=5]"], belt=["dagger"])
    dialog = pages.get("/dialog/action", who="Mira", action="attack")
    assert options(dialog, "item/id") == (["Choose…", "dagger (belt)"], "Choose…")
    assert "revolver is unusable until it is repaired" in dialog
    assert re.search(r'<button id="do"[^>]* disabled', dialog)


def test_print_has_effects_and_notes(play):
    effects = [{"on": "speed", "add": -10, "name": "sprain"}]
    pages = play(effects=effects, note="Owes 40 gp.", carried=[{"item": "oil", "note": "Rancid"}])
    shown = text(pages.get("/print"))
    assert all(each in shown for each in ("sprain: speed - 10", "Owes 40 gp.", "oil Rancid"))


def test_a_stashs_overfull_bag_is_named(play):
    pages = play(stash=[{"item": "pouch", "contents": ["400 gp"]}])
    for page in (pages.get("/"), pages.get("/sheet", who="Hoard"), pages.get("/print")):
        assert "pouch: it holds 8 lb, but has room for 6 lb." in page


def test_a_card_says_unencumbered_once(play):
    assert text(play().get("/")).count("unencumbered") == 1
