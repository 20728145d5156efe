"""Links live and die with their character and their campaign, on every server."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from laden.campaign import Campaign
from laden.formats.load import load
from laden.play.operations import Add, Join, Leave, Rename
from laden.web.links import Links
from tests.web.conftest import CREW, crew
from tests.web.pages import in_process
from tests.web.serving import Served, key_of

FORMAT_1 = Path(__file__).parents[1] / "campaign" / "format-1.laden"
BROWSER = {"user-agent": "Mozilla/5.0", "accept": "text/html,*/*"}


class Server:
    """Each request is the GM's unless it has another `key`."""

    def __init__(self, path, stack):
        app = in_process(path, "http://testserver.local:5233")
        self.served, self.client = stack.enter_context(app)
        self.gm = self.served.links.of(None).secret

    def get(self, path, key=None):
        return self.client.get(path, headers={"authorization": f"Bearer {key or self.gm}"})

    def post(self, path, key=None, **body):
        headers = {"authorization": f"Bearer {key or self.gm}"}
        return self.client.post(path, json=body, headers=headers)

    def key(self, who):
        return next(key_of(x["url"]) for x in self.get("/api/links").json() if x["who"] == who)

    def admits(self, key):
        status = self.get("/api/party", key).status_code
        assert status in (200, 401)
        return status == 200


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda path: Server(path, stack)


@pytest.fixture
def path(tmp_path):
    return crew(tmp_path)


def test_a_newcomer_of_the_same_name_does_not_inherit_a_link(path, serve):
    server, campaign = serve(path), Campaign.open(path)
    old = server.key("Bo")
    campaign.apply(Leave("Bo"))
    assert server.get("/api/party", old).json() == {"error": "Bo is gone."}
    campaign.apply(Join("Bo"))
    assert not server.admits(old) and server.admits(server.key("Bo"))
    assert not serve(path).admits(old)


def test_a_character_brought_back_from_an_export_does_not_inherit_a_link(path, serve):
    server = serve(path)
    old, files = server.key("Bo"), {"files": ("party.toml", server.get("/api/export").content)}
    for who in ("Ada", "Bo", "Van"):
        Campaign.open(path).apply(Leave(who))
    headers = {"authorization": f"Bearer {server.gm}"}
    server.client.post("/api/import", files=files, headers=headers).raise_for_status()
    assert not server.admits(old)


def test_a_link_outlasts_a_rename_and_an_undone_removal(path, serve):
    server, campaign = serve(path), Campaign.open(path)
    key = server.key("Bo")
    campaign.apply(Rename("Bo", "Boris"))
    campaign.apply(Leave("Boris"))
    campaign.undo()
    assert server.get("/api/party", key).json()["you"] == "Boris"


@pytest.mark.parametrize("restarted", [False, True])
def test_a_campaign_made_again_has_new_links(path, serve, restarted):
    server, party = serve(path), Campaign.open(path).party
    gm, old = server.gm, server.key("Bo")
    path.unlink()
    Campaign.create(path, party)  # with the very same ids
    server = serve(path) if restarted else server
    assert not server.admits(old) and server.admits(server.key("Bo"))
    # A running server has no way to hand its GM a new link.
    assert server.admits(gm) != restarted


@pytest.mark.parametrize("copied", [False, True])
def test_a_longer_campaign_in_the_files_place_shows_its_own_history(path, serve, tmp_path, copied):
    other = tmp_path / "other.laden"
    if copied:
        shutil.copy(path, other)
    else:
        Campaign.create(other, load(CREW))
    for item in ("gem", "dagger"):
        Campaign.open(path).apply(Add("Van", item))
    for item in ("rifle", "dagger", "rapier"):
        Campaign.open(other).apply(Add("Van", item))
    server = serve(path)
    assert "gets gem" in server.get("/history").text
    other.replace(path)
    for key in (server.gm, server.key("Ada")):
        history = server.get("/history", key).text
        assert "gets rifle" in history and "gets rapier" in history and "gets gem" not in history


@pytest.fixture
def released(tmp_path):
    """A campaign and its links as release 0.1 wrote them, and the name of a character in it."""
    path = Path(shutil.copy(FORMAT_1, tmp_path / "game.laden"))
    name = next(iter(Campaign.open(path).party.characters))
    links = [{"secret": "for-the-gm", "who": None}, {"secret": "for-a-player", "who": name}]
    path.with_suffix(".laden.links").write_text(json.dumps({"links": links, "version": 1}))
    return path, name


def test_links_of_version_1_still_open_even_after_a_rename(released, serve):
    path, name = released
    Campaign.open(path).apply(Rename(name, "Renamed"))
    for server in (serve(path), serve(path)):
        assert server.gm == "for-the-gm"
        assert server.get("/api/party", "for-a-player").json()["you"] == "Renamed"


@pytest.mark.parametrize("remade", [False, True])
def test_a_link_of_version_1_is_not_for_a_newcomer(released, serve, remade):
    path, name = released
    campaign = Campaign.open(path)
    if remade:
        party = campaign.party
        path.unlink()
        Campaign.create(path, party)
    else:
        data = {"strength": 10} if "strength" in campaign.party.rules.book.character else {}
        campaign.apply(Leave(name))
        campaign.apply(Join(name, data=data))
    assert not serve(path).admits("for-a-player")


def test_a_link_revoked_on_one_server_is_dead_on_another(own_table, serve):
    first, old = serve(own_table.path), own_table.link_of("Bo")
    with own_table.client(old).stream("GET", "/api/events") as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: revision"
        first.post("/api/links/revoke", who="Bo")
        assert own_table.client(old).get("/api/party").status_code == 401
        assert "event: reload" in lines
    own_table.apply(op="join", name="Cy")
    own_table.link_of("Cy")  # which writes the file
    assert not first.admits(key_of(old))
    assert first.key("Bo") == key_of(own_table.link_of("Bo"))


def test_racing_servers_never_write_back_a_revoked_link(path):
    def revoke_often(who):
        links = Links(path)
        for _ in range(25):
            new = links.renew(who)
            assert links.of(who) == new
        return new

    with ThreadPoolExecutor(4) as pool:
        last = list(pool.map(revoke_often, "abcd"))
    assert set(Links(path).current()) == set(last)


def test_deleting_the_file_revokes_every_link(path, serve):
    server = serve(path)
    key = server.key("Bo")
    server.served.links.path.unlink()
    assert not server.admits(key) and not server.admits(server.gm)


def test_a_revocation_sent_twice_makes_one_link(path, serve):
    server = serve(path)
    first, again = (server.post("/api/links/revoke", who="Bo", request="1").json() for _ in "12")
    assert first == again and server.admits(key_of(first["url"]))


def test_the_second_taker_is_told_who_took_it(path, serve):
    server = serve(path)
    party = server.get("/api/party").json()
    rifle = next(x["id"] for x in party["stashes"][0]["items"] if x["name"] == "sniper rifle")
    take = {"op": "give", "who": "Van", "taker": "Ada", "item": "sniper rifle"}
    server.post("/api/operations", server.key("Ada"), operation=take).raise_for_status()
    for item in ("sniper rifle", {"id": rifle}):
        for seen in ({}, {"revision": party["revision"]}):
            late = take | {"taker": "Bo", "item": item}
            answer = server.post("/api/operations", server.key("Bo"), operation=late, **seen)
            assert answer.status_code == 409
            assert answer.json()["error"].count("Ada takes sniper rifle") == 1


def test_a_lost_answer_can_be_asked_for(path, serve):
    server = serve(path)
    assert server.get("/api/answer?to=gem").json() is None
    add = {"op": "add", "who": "Bo", "item": "gem"}
    answer = server.post("/api/operations", operation=add, request="gem").json()
    assert server.get("/api/answer?to=gem").json() == answer


@pytest.mark.parametrize("by_old_cookie", [False, True])
def test_a_browsers_cookie_is_no_key(path, serve, by_old_cookie):
    server = serve(path)
    if by_old_cookie:
        door = server.client.get("/", headers=BROWSER | {"cookie": f"laden-5233={server.gm}"})
    else:
        door = server.client.get(f"/join?key={server.gm}", headers=BROWSER)
    assert f'data-key="{server.gm}"' in door.text
    assert dict(server.client.cookies) == {"laden-5233": "joined"}
    assert server.client.get("/api/party").status_code == 401
    assert "Ada" not in server.client.get("/", headers=BROWSER).text


def test_a_program_with_a_cookie_jar_keeps_its_place_when_the_gms_link_is_revoked(path, serve):
    server = serve(path)
    server.client.get(f"/join?key={server.gm}")
    server.client.post("/api/links/revoke", json={}).raise_for_status()
    assert server.client.get("/api/party").status_code == 200 and not server.admits(server.gm)


def test_a_damaged_file_is_named(path):
    path.with_suffix(".laden.links").write_text("{")
    with pytest.raises(AssertionError, match=r"game\.laden\.links: is damaged"):
        Served(path)
