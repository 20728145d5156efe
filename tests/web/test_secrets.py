"""A player's link learns neither the name nor the price of an unidentified thing, by any route."""

import html
import io
import re
import zipfile

import pytest

from laden.campaign import Campaign
from laden.party.item import walk
from laden.party.reader import read_party
from laden.play import operations as ops
from tests.web.pages import in_process

SECRETS = re.compile(r"berserk|holding|srcid|fury|98,?765|4,?321|\+2", re.IGNORECASE)
AXE = {
    "item": "greataxe",
    "name": "Berserker Axe",
    "price": 98765,
    "cover": "Rusty axe",
    "source_id": "srcid-berserker",
    "effects": [{"on": "strength", "add": 3, "name": "fury"}],
}
BAG = {"item": "bag of holding", "price": 4321, "cover": "Old sack", "contents": ["crowbar"]}
PARTY = {
    "rules": "dnd5e",
    "characters": {"Ana": {"held": [AXE], "carried": [BAG, "20 gp"]}, "Bo": {}},
    "stashes": {"Hoard": [{**AXE, "count": 3}, "+2 longsword[cover=Notched blade]", "rope"]},
}


@pytest.fixture
def game(tmp_path):
    game = Campaign.create(tmp_path / "game.laden", read_party(PARTY))
    for operation in [
        ops.Give("Hoard", "Berserker Axe", "Bo"),
        ops.Add("Ana", BAG),
        ops.Change("Bo", "Berserker Axe", {"price": "98765.123456"}),
        ops.Add("Bo", "200 crowbars", "Berserker Axe"),
        ops.Join("Cy", data={"held": [AXE]}),
        ops.Leave("Cy"),
        ops.Remove("Hoard", "longsword"),
    ]:
        game.apply(operation)
    game.undo()
    return game


@pytest.fixture
def clients(game):
    with in_process(game.path) as (served, client):

        def as_(who):
            link = served.links.of(who and game.party[who].id)
            client.headers["authorization"] = f"Bearer {link.secret}"
            return client

        yield as_


def everything(client, party):
    """The text of every page that can be reached, and of every answer of the API."""
    queue = ["/", "/print", "/api/party", "/api/log", "/api/rules"]
    queue += [f"/api/export?ending={ending}" for ending in ("toml", "json", "csv", "md", "xlsx")]
    for holder in party.holders:
        queue.append(f"/part/suggestions?who={holder.id}&text=Rusty")
        for found in walk(holder.items):
            values = ("name", "category", "price", "worth", "load")
            queue += [f"/api/why?who={holder.id}&item={found.item.id}&value={v}" for v in values]
    queue += [f"/api/why?who=Ana&value={value}" for value in ("worth", "load", "strength")]
    for address in queue:
        answer = client.get(address)
        assert answer.status_code == 200, (address, answer.text)
        if address.endswith("xlsx"):
            book = zipfile.ZipFile(io.BytesIO(answer.content))
            yield (
                address,
                " ".join(re.findall(r">([^<]+)<", book.read("xl/sharedStrings.xml").decode())),
            )
            continue
        # Ids are random digits, and may spell any number.
        yield address, re.sub(r"\d{12,}|[0-9a-f]{13}", "", answer.text)
        for found in re.findall(r'(?:href|data-open)="(/(?!static|api)[^"]*)"', answer.text):
            if (found := html.unescape(found)) not in queue and "/dialog/why" not in found:
                queue.append(found)


def test_no_page_or_answer_gives_a_secret_away(game, clients):
    seen = dict(everything(clients("Ana"), game.party))
    assert {a: SECRETS.findall(text) for a, text in seen.items() if SECRETS.search(text)} == {}
    assert "Rusty axe" in seen["/api/party"] and "Rusty axe" in seen["/history"]
    gm = clients(None).get("/api/party").text + clients(None).get("/history").text
    assert "Berserker Axe" in gm and "98765" in gm


def test_no_change_preview_search_or_error_gives_one_away(game, clients):
    ana = clients("Ana")
    operations = [
        {"op": "give", "who": "Hoard", "item": "Rusty axe", "taker": "Ana"},
        {"op": "give", "who": "Hoard", "item": "99 Rusty axe", "taker": "Ana"},
        {"op": "give", "who": "Hoard", "item": "Rusty axe[price=5]", "taker": "Ana"},
        {"op": "remove", "who": "Ana", "item": "axe"},
        {"op": "sell", "who": "Ana", "item": "Rusty axe[place=held]"},
        {"op": "add", "who": "Ana", "item": "Rusty axe"},
        {"op": "add", "who": "Ana", "item": "999 crowbars", "to": "Old sack[n=1]"},
        {"op": "identify", "who": "Hoard", "item": "Notched blade"},
        {"op": "match", "who": "Hoard", "item": "Notched blade", "entry": "club"},
        {"op": "change", "who": "Hoard", "item": "Notched blade", "fields": {"price+": 1}},
        {"op": "rename", "who": "Hoard", "item": "Notched blade", "name": "Nipper"},
    ]
    answers = [
        ana.post(route, json={"operation": operation})
        for operation in operations
        for route in ("/api/preview", "/api/operations")
    ]
    answers += [ana.post("/api/undo"), ana.post("/api/redo")]
    answers += [ana.post("/api/pack", json={"who": "Ana", "stash": "Hoard", "drop": True})]
    answers += [ana.post("/api/share", json={"stash": "Hoard"})]
    assert {answer.status_code for answer in answers} == {200, 400, 403, 409}
    text = re.sub(r"\d{12,}|[0-9a-f]{13}", "", " ".join(answer.text for answer in answers))
    assert SECRETS.findall(text) == []
    blade = game.party.holder("Hoard").find("longsword").kind
    assert (blade.name, blade.cover, blade.truth) == ("+2 longsword", "Nipper", None)


def test_a_true_name_finds_nothing_for_a_player(game):
    ana = game.seat(game.party["Ana"].id)
    assert not ana.party.holder("Hoard").has("longsword")
    assert not ana.party.holder("Hoard").has("Berserker Axe")
    assert ana.party["Ana"].ask("count(i for i in gear if i.name == 'Berserker Axe')") == 0


def test_it_weighs_and_acts_as_it_does_and_stays_itself_in_a_players_hands(game):
    ana, true = game.seat(game.party["Ana"].id), game.party["Ana"]
    assert {**ana.party["Ana"].values, "worth": 0} == {**true.values, "worth": 0}
    assert ana.party["Ana"]["worth"] == 20 + 2 * 2
    seen = ana.party.give("Hoard", "Ana", "1 Rusty axe")
    ana.apply(ops.Arrange.like([seen["Ana"], seen.holder("Hoard")]))
    ana.apply(ops.Change("Ana", "Rusty axe[place=carried]", {"weight": 9}))
    assert game.party["Ana"]["worth"] == true["worth"] + 98765
    assert game.party["Ana"].find("Berserker Axe[place=held]").source_id == "srcid-berserker"
    assert Campaign.open(game.path).party == game.party


def test_the_gm_identifies_it(game, cli):
    ana = game.seat(game.party["Ana"].id)
    cli("identify", game.path, "Ana", "Rusty axe")
    assert ana.log(1)[0].summary == "Ana's Rusty axe is identified as Berserker Axe."
    assert ana.party["Ana"].find("Berserker Axe").kind.cover == ""


def test_disguising_a_thing_does_not_tell_players_what_it_was(tmp_path):
    party = read_party({"rules": "dnd5e", "characters": {"Ana": {"held": [{**AXE, "cover": ""}]}}})
    game = Campaign.create(tmp_path / "game.laden", party)
    game.apply(ops.Disguise("Ana", "Berserker Axe", "Rusty axe"))
    (entry,) = game.seat(party["Ana"].id).log(1)
    assert (entry.summary, entry.differences) == ("Ana's Rusty axe is unidentified.", [])
