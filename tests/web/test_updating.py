"""Updating a character on their page."""

import json

import pytest
from playwright.sync_api import expect

from laden.campaign import Campaign
from laden.formats.load import load_uploads
from tests.merge.exports import KIT, actor, thing, unidentified
from tests.web.serving import Served

ORB = unidentified("Orb of Doom", "Glass ball", price={"value": 7777, "denomination": "gp"})
FIRST = [*KIT, ORB, thing("Cursed Ring")]
SECRETS = ["doom", "cursed", "7777", "7,777"]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    files = [("bo.json", actor(FIRST).encode()), ("tor.json", actor([], name="Tor").encode())]
    path = tmp_path_factory.mktemp("updating") / "game.laden"
    with Served(Campaign.create(path, load_uploads(files)).path) as served:
        served.campaign = Campaign.open(path)
        yield served


@pytest.fixture
def game(served):
    yield served
    while served.gm.post("/api/undo").status_code == 200:
        pass
    assert "Traceback" not in served.errors.read_text("utf-8")


def send(client, path, text, **form):
    data = {"form": json.dumps({"who": "Bo"} | form)}
    return client.post(path, files={"files": ("bo.json", text)}, data=data)


def kinds(game):
    return {item.name: item.kind for item in game.campaign.party["Bo"].items}


def test_a_player_updates_only_their_own_character(game):
    tor, bo = (game.client(game.link_of(who)) for who in ("Tor", "Bo"))
    new = actor([*FIRST, thing("Crowbar")], strength=14)
    assert [send(tor, path, new).status_code for path in ("/part/update", "/api/update")] == [
        403
    ] * 2
    first, again = (send(bo, "/api/update?request=once", new).json() for _ in range(2))
    assert first == again
    assert (first["by"], game.campaign.party["Bo"]["strength"]) == ("Bo", 14)


@pytest.mark.parametrize(
    "items",
    [
        KIT,
        [*KIT, thing("Orb of Doom"), thing("Cursed Ring", 2)],
        [*KIT, ORB, unidentified("Wand of Doom", "Stick", price={"value": 7777})],
    ],
    ids=["removed", "identified", "added"],
)
def test_a_players_update_neither_reveals_nor_destroys_a_secret(game, items):
    game.apply(op="disguise", who="Bo", item="Cursed Ring", cover="plain band")
    bo, before = game.client(game.link_of("Bo")), kinds(game)
    answers = [
        send(bo, path, actor(items, strength=12)) for path in ("/part/update", "/api/update")
    ]
    assert before.items() <= kinds(game).items()
    assert all(kind.cover for name, kind in kinds(game).items() if "Doom" in name)
    game.apply(op="remove", who="Bo", item="Cursed Ring")
    answers += [
        bo.get(path) for path in ("/dialog/update?who=Bo", "/api/log?limit=2", "/api/party")
    ]
    for answer in answers:
        assert answer.status_code == 200, answer.text
        assert [secret for secret in SECRETS if secret in answer.text.lower()] == [], answer.text


def test_what_a_players_update_held_back_is_taken_by_the_gms(game):
    drunk = actor([*KIT, thing("Cursed Ring")], strength=12)
    send(game.client(game.link_of("Bo")), "/api/update", drunk)
    assert "Orb of Doom" in kinds(game)
    send(game.gm, "/api/update", drunk)
    assert "Orb of Doom" not in kinds(game)


def test_a_choice_made_on_an_old_view_is_refused(game):
    seen = game.apply(op="remove", who="Bo", item="3 rations")["revision"]
    game.apply(op="remove", who="Bo", item="1 rations")
    new = actor([thing("Rations", 8, 2), *FIRST[1:]])
    answer = send(game.gm, "/api/update", new, choices={"rations": "both"}, revision=seen)
    assert (answer.status_code, answer.json()["mistakes"][0]["code"]) == (409, "stale")


def test_a_player_settles_a_conflict_on_a_phone(game, visit):
    game.apply(op="remove", who="Bo", item="3 rations")
    page = visit(game.link_of("Bo"), phone=True)
    page.get_by_role("button", name="Keep in step").click()
    expect(page.locator("#since")).to_contain_text("Lost 3 × rations")
    new = actor([thing("Rations", 8, 2), *FIRST[1:]], strength=14).encode()
    file = {"name": "bo.json", "mimeType": "application/json", "buffer": new}
    page.locator("#update-box input").set_input_files(file)
    accept = page.get_by_role("button", name="Update", exact=True)
    expect(accept).to_be_disabled()
    page.get_by_label("Both happened").check()
    expect(page.locator("#update-changes")).to_contain_text("loses 2 × rations")
    accept.click()
    expect(page.locator("#notice")).to_contain_text("strength 10 → 14")
    assert game.items("Bo")["rations"]["count"] == 5
