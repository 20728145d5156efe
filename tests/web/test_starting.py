"""Starting a campaign, starting again, and bringing files into one."""

import html
import json
import re

import pytest

from laden.campaign import Campaign
from laden.rulebook.extends import built_in
from tests.web.pages import in_process

HOUSE = {"house.toml": 'extends = "dnd5e"\n[character]\ncapacity = "base * 2"'}
TOR = {"tor.toml": 'rules = "house.toml"\n[characters.Tor]\nheld = ["club"]'}
KEM = {"kem.toml": 'rules = "dnd5e"\n[characters.Kem]\ncarried = ["60 torch"]'}
VARIANT = {"v.toml": 'rules = "dnd5e"\noptions = { variant = true }\n[characters.Vi]'}
PLAIN = {"p.toml": 'rules = "dnd5e"\noptions = { variant = false }\n[characters.Pi]'}


class Seat:
    """A server with no campaign yet, from the GM's link or a player's."""

    def __init__(self, client, served, who=None):
        self.client, self.served = client, served
        self.headers = {"authorization": f"Bearer {served.links.of(who).secret}"}

    @property
    def party(self):
        return Campaign.open(self.served.path).party

    def player(self, name):
        return Seat(self.client, self.served, self.party[name].id)

    def get(self, path):
        return self.client.get(path, headers=self.headers)

    def post(self, path, **data):
        return self.client.post(path, json=data, headers=self.headers)

    def send(self, files, path="/api/import", **choices):
        parts = [("files", each) for each in files.items()]
        form = {"choices": json.dumps(choices)} if choices else None
        return self.client.post(path, files=parts, data=form, headers=self.headers)

    def bring(self, files, **choices):
        answer = self.send(files, **choices)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def review(self, files, start=0, **choices):
        answer = self.send(files, f"/part/review?start={start}", **choices)
        assert answer.status_code == 200, answer.text
        return Review(answer.text)

    def restart(self):
        identity = re.search('"campaign":"(.*?)"', html.unescape(self.get("/dialog/restart").text))[
            1
        ]
        return identity, self.post("/api/restart", campaign=identity).json()["file"]


class Review:
    def __init__(self, source):
        self.source = source
        self.text = " ".join(html.unescape(re.sub("<[^>]*>", "", source)).split())
        paths = re.findall('data-choice="(.*?)"', source)
        self.controls = [json.loads(html.unescape(path)) for path in paths]
        self.is_ready = not re.search("data-accept[^>]*disabled", source)
        self.is_plain = "data-plain" in source


@pytest.fixture
def gm(tmp_path):
    with in_process(tmp_path / "game.laden") as (served, client):
        yield Seat(client, served)


def test_a_house_rule_is_previewed_and_comes_in_with_its_party_as_one_change(gm):
    gm.bring(KEM)
    shown = gm.review(HOUSE | TOR)
    assert "Kem: capacity 150 → 300 lb" in shown.text and "drag limit 300 → 600 lb" in shown.text
    assert not shown.is_plain and gm.party["Kem"]["capacity"] == 150
    assert gm.bring(HOUSE | TOR)["summary"] == "The rules are now house. Tor joins."
    assert gm.party["Kem"]["capacity"] == 300 and "In force: house." in gm.get("/table").text
    assert "brings nothing" in gm.send(HOUSE).json()["error"]
    gm.post("/api/undo")
    assert list(gm.party.characters) == ["Kem"] and gm.party["Kem"]["capacity"] == 150


def test_a_house_rule_can_be_left_out_and_the_answer_says_so(gm):
    gm.bring(KEM)
    answer = gm.bring(HOUSE | TOR, keep_rules=True)
    assert "house.toml has rules that the campaign does not take up." in answer["lines"]
    assert gm.party["Tor"]["capacity"] == 150


@pytest.mark.parametrize(("files", "game"), [(KEM, "dnd5e"), (KEM, ""), ({}, "dnd5e"), ({}, "")])
def test_a_campaign_starts_under_a_house_rule(gm, files, game):
    gm.bring(HOUSE | files, game=game)
    assert gm.party.rules.name == "house" and len(gm.party.holders) == len(files)


def test_a_ruling_in_a_party_file_is_asked_about(gm):
    gm.bring(KEM)
    shown = gm.review(VARIANT)
    assert ["rulings", "variant"] in shown.controls and not shown.is_plain
    assert "speed 30 → 20 ft" in shown.text
    assert gm.bring(VARIANT, rulings={"variant": False})["summary"] == "Vi joins."
    gm.post("/api/undo")
    assert gm.bring(VARIANT)["summary"] == "Ruling: variant is now on. Vi joins."


def test_a_ruling_that_another_tool_keeps_for_a_character_stays_as_the_table_has_it(gm):
    gm.post("/api/start", game="gurps")
    rule = "knowing_your_own_strength"
    gm.post("/api/operations", operation={"op": "rulings", "options": {rule: True}})
    sheet = {"a.gcs": json.dumps({"version": 5, "profile": {"name": "Al"}, "attributes": []})}
    assert ["rulings", rule] in gm.review(sheet).controls
    assert any(rule in line for line in gm.bring(sheet)["lines"])
    assert gm.party.rules.option(rule) is True


def test_files_that_disagree_on_a_ruling_are_settled_in_the_review(gm):
    shown = gm.review(VARIANT | PLAIN)
    assert "disagree on variant. Choose which way it goes, under Rulings." in shown.text
    assert ["rulings", "variant"] in shown.controls and not shown.is_ready
    gm.bring(VARIANT | PLAIN, rulings={"variant": True})
    assert gm.party.rules.option("variant") is True and len(gm.party.characters) == 2


def test_each_equipment_list_adds_to_the_last(gm):
    gm.post("/api/start", game="gurps")
    row = {"description": "Moon idol", "weight": "4 lb", "value": 9}
    library = {"a.eqp": json.dumps({"version": 5, "rows": [row]})}
    assert not gm.review(library).is_plain
    assert gm.bring(library)["summary"] == "The catalogue gains Moon idol."
    shop, said = {"b.csv": "Thing,Stone\nsun idol,7"}, {"b.csv": {"columns": {"Stone": "weight"}}}
    shown = gm.review(shop, equipment={"b.csv": True})
    assert ["lists", "b.csv", "columns", "Stone"] in shown.controls
    gm.bring(shop, equipment={"b.csv": True}, lists=said)
    catalogue = gm.party.rules.book.catalogue
    weights = [catalogue.get(name).field_values["weight"] for name in ("moon idol", "sun idol")]
    assert weights == [4, 7] and not gm.party.holders


@pytest.mark.parametrize(
    ("files", "choices", "advice", "control"),
    [
        ({"a.csv": "torch"}, {}, "Pick one under Game.", ["game"]),
        (KEM | {"b.toml": 'rules = "gurps"\n[characters.B]'}, {}, "under Game.", ["game"]),
        (
            {"a.csv": "torch,3,4\nidol,2,7"},
            {"game": "dnd5e"},
            "column B, under Columns.",
            ["lists", "a.csv", "columns", "B"],
        ),
        (
            {"a.csv": "Item,Qty,Weight\nTorch,10,10\nDagger,2,1\nIdol,3,6"},
            {"game": "dnd5e"},
            "Say which, under Weights.",
            ["lists", "a.csv", "weights"],
        ),
    ],
)
def test_advice_names_a_control_that_is_there(gm, files, choices, advice, control):
    shown = gm.review(files, **choices)
    assert advice in shown.text and "--" not in shown.text
    assert control in shown.controls and not shown.is_ready


def test_a_character_of_another_game_gets_one_sentence(gm):
    gm.bring(HOUSE | KEM)
    actor = {"name": "Lini", "type": "character", "system": {}, "items": []}
    actor["_stats"] = {"systemId": "pf2e", "systemVersion": "7.0.0"}
    shown = gm.review({"lini.json": json.dumps(actor)})
    assert "This is a Pathfinder 2e character, and the party plays D&D 5e (2014)." in shown.text
    assert shown.source.count("<li>") == 1


def test_a_list_is_shown_with_its_load_and_can_be_corrected(gm):
    gm.bring(KEM)
    files = {"Pasted.txt": "Thing\tStone\nidol\t4\n<b>mask</b>\t\nanvil\t90"}
    said = {"Pasted.txt": {"columns": {"Stone": "weight"}, "rows": {"4": "skipped"}}}
    shown = gm.review(files, lists=said)
    assert "load at least 4 lb; 1 not weighed" in shown.text and "<b>mask" not in shown.source
    cave = {"Pasted": {"to": "stash", "name": "Cave"}}
    assert "Cave: if carried, load at least 4 lb" in gm.review(files, lists=said, holders=cave).text
    gm.bring(files, lists=said, holders=cave)
    assert len(gm.party.stashes["Cave"].items) == 2
    gm.bring({"loot.txt": "2 daggers"}, holders={"loot": {"to": "character", "name": "Bo"}})
    assert gm.party["Bo"]["load"] == 2


@pytest.mark.parametrize("game", built_in())
def test_a_stash_shows_a_figure_in_every_game(gm, game):
    assert re.search(
        r"loot: if carried, [a-z ]+\d", gm.review({"loot.txt": "idol"}, game=game).text
    )


def test_a_stash_joins_under_rules_whose_characters_need_an_input(gm):
    house = {"h.toml": 'extends = "dnd5e"\n[character]\ngrit = { required = true, min = 0 }'}
    assert gm.review(house | {"loot.txt": "torch"}).is_ready


def test_a_name_that_is_taken_can_be_changed_added_to_or_left_out(gm):
    gm.bring(KEM)
    files = {"a.csv": "Item,Who,Place\nChain mail,Kem,worn\nDagger,Bo,held\nClub,Cy,held"}
    shown = gm.review(files)
    assert 'There is already a "Kem". Give another name' in shown.text
    assert ["holders", "Kem", "to"] in shown.controls and gm.send(files).status_code == 409
    gm.bring(files, holders={"Kem": {"to": "Kem"}, "Bo": {"name": "Di"}, "Cy": {"to": "nobody"}})
    assert list(gm.party.characters) == ["Kem", "Di"]
    assert [(i.name, i.place) for i in gm.party["Kem"].items if i.count == 1] == [
        ("chain mail", "worn")
    ]


def test_a_long_list_is_drawn_in_parts(gm):
    files = {"a.csv": "Item,Weight\n" + "".join(f"idol {n}z,1\n" for n in range(900))}
    first, last = (gm.review(files, start, game="dnd5e") for start in (0, 800))
    assert "Rows 1 to 400 of 900" in first.text and "load 900 lb" in first.text
    rows = [path[-1] for path in last.controls if "rows" in path]
    assert rows == [str(n) for n in range(802, 902)]


def test_all_notes_are_answered_and_kept_for_the_gm(gm):
    gm.bring(KEM)
    files = {"a.csv": "Item,Weight\n" + "".join(f"idol {n}z,heavy\n" for n in range(30))}
    assert len(gm.bring(files)["lines"]) >= 30
    assert "/dialog/notes?revision=1" in gm.get("/history").text
    assert gm.get("/dialog/notes?revision=1").text.count("<li>") >= 30
    assert "<li>" not in gm.player("Kem").get("/dialog/notes?revision=1").text


def test_a_player_brings_a_list_into_their_own_gear_or_a_stash_and_no_further(gm):
    gm.bring(KEM | PLAIN | {"loot.txt": "torch"})
    kem, files = gm.player("Kem"), {"a.txt": "2 daggers"}
    shown = kem.review(files)
    assert "Add to loot" in shown.text and "Add to Pi" not in shown.text
    kem.bring(files | HOUSE)
    kem.bring(files | VARIANT, to="loot")
    assert gm.party.rules.option("variant") is False
    for choices in ({"to": "Pi"}, {"to": "character"}, {"rulings": {"variant": True}}):
        assert kem.send(files, **choices).status_code == 403
        assert not kem.review(files, **choices).is_ready
    assert (gm.party["Kem"]["load"], gm.party.rules.name) == (62, "dnd5e")
    assert kem.post("/api/restart", campaign="").status_code == 403
    assert kem.post("/api/resume", file="").status_code == 403


def test_whatever_is_sent_twice_acts_once(gm):
    def twice(send):
        first, second = send(), send()
        assert first.status_code == 200 and second.json() == first.json()
        return first.json()

    twice(lambda: gm.send(KEM, "/api/import?request=a"))
    twice(lambda: gm.send(HOUSE | {"a.txt": "club"}, "/api/import?request=b", to="Kem"))
    assert gm.party["Kem"]["load"] == 62
    assert gm.send({"a.txt": "torch"}, "/api/import?request=b").status_code == 400
    identity = Campaign.open(gm.served.path).identity
    twice(lambda: gm.post("/api/restart", campaign=identity, request="c"))
    twice(lambda: gm.post("/api/start", game="gurps", request="d"))
    _, kept = gm.restart()
    twice(lambda: gm.post("/api/resume", file=kept, request="e"))


def test_starting_again_keeps_the_campaign_and_its_links_to_go_back_to(gm):
    gm.bring(KEM)
    kem = gm.player("Kem")
    identity, kept = gm.restart()
    assert kept in gm.get("/").text and kem.get("/api/party").status_code == 401
    assert gm.post("/api/start", game="gurps", sample=True).status_code == 200
    assert gm.post("/api/restart", campaign=identity).status_code == 409
    assert gm.post("/api/resume", file=kept).status_code == 409
    assert gm.party.rules.name == "gurps" and kem.get("/api/party").status_code == 401
    _, second = gm.restart()
    assert gm.post("/api/resume", file="game.laden.links").status_code == 400
    assert gm.post("/api/resume", file=kept).status_code == 200
    assert kem.get("/api/party").json()["characters"][0]["name"] == "Kem"
    assert Campaign.open(gm.served.path.with_name(second)).party.rules.name == "gurps"
