import stat
import sys

import httpx
import pytest

from laden.campaign import Campaign
from tests.web.serving import Served, key_of

PAGES = ["/", "/sheet?who=Ada", "/plan", "/history", "/table", "/print", "/live?name=party"]
OTHERS = ["/dialog/why?who=Ada&value=slots", "/part/suggestions?who=Ada&text=g", "/dialog/link"]


def test_a_client_with_a_cookie_jar_follows_the_link_in(table):
    with httpx.Client(follow_redirects=True, trust_env=False) as client:
        page = client.get(table.link)
        assert "Ada" in page.text and key_of(table.link) not in page.text + str(page.url)
        assert "HttpOnly" in page.history[0].headers["set-cookie"]
        assert client.get(f"{table.address}/api/party").json()["you"] is None


@pytest.mark.parametrize("link", [None, "key=wrong"])
def test_without_a_link_nothing_is_shown_or_changed(table, link):
    client = table.client(link)
    described = client.get("/api/openapi.json").json()["paths"]
    asked = [("get", path) for path in [*PAGES, *OTHERS, "/join?key=wrong", "/join"]]
    asked += [(method, path) for path in described for method in described[path]]
    assert len(asked) > 25
    for method, path in asked:
        answer = client.request(method, path, headers={"accept": "text/html"})
        assert answer.status_code == 401, path
        assert "Ada" not in answer.text and "GLOG" not in answer.text


def test_other_hosts_and_origins_are_refused(table):
    change = {"operation": {"op": "add", "who": "Ada", "item": "gem"}}
    assert table.gm.get("/", headers={"host": "elsewhere.test"}).status_code == 400
    assert table.gm.get("/", headers={"host": f"localhost:{table.port}"}).status_code == 200
    for origin in ("http://elsewhere.test", "null", "http://127.0.0.1:1"):
        answer = table.gm.post("/api/operations", json=change, headers={"origin": origin})
        assert answer.status_code == 403
    assert "gem" not in table.items("Ada")


@pytest.mark.parametrize("path", ["/", "/api/party", "/static/logo.svg", "/nowhere"])
def test_every_answer_has_the_policy(table, path):
    policy = table.gm.get(path).headers["content-security-policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_large_and_deep_requests_are_refused(table):
    large = {"operation": {"op": "add", "who": "Ada", "item": "x" * 2**20}}
    assert table.gm.post("/api/operations", json=large).status_code == 413
    assert table.gm.post("/api/operations", content=iter([b" " * 2**19] * 3)).status_code == 413
    assert table.gm.post("/api/operations", content=b"[" * 100_000).status_code == 400


@pytest.mark.parametrize(
    ("status", "operation"),
    [
        (200, {"op": "add", "who": "Ada", "item": "gem"}),
        (200, {"op": "give", "who": "Ada", "item": "revolver", "taker": "Bo"}),
        (200, {"op": "give", "who": "Van", "item": "sniper rifle", "taker": "Ada", "to": "held"}),
        (200, {"op": "pay", "who": "Ada", "amount": "5", "taker": "Bo"}),
        (200, {"op": "split", "who": "Van"}),
        (403, {"op": "add", "who": "bo", "item": "gem"}),
        (403, {"op": "give", "who": "Bo", "item": "rapier", "taker": "Ada"}),
        (403, {"op": "give", "who": "Ada", "item": "revolver", "taker": "Bo", "to": "held"}),
        (403, {"op": "set", "who": "Bo", "settings": {"strength": 1}}),
        (403, {"op": "set", "who": "Ada", "settings": {"pin.slots": 99}}),
        (403, {"op": "rulings", "options": {"breakage": False}}),
        (403, {"op": "join", "name": "Cy"}),
        (403, {"op": "leave", "who": "Van"}),
        (
            403,
            {"op": "batch", "steps": [{"op": "drop", "who": "Ada"}, {"op": "drop", "who": "Bo"}]},
        ),
    ],
)
def test_what_a_player_may_change(table, status, operation):
    before = Campaign.open(table.path).revision
    answer = table.client(table.link_of("Ada")).post(
        "/api/operations", json={"operation": operation}
    )
    assert answer.status_code == status, answer.text
    assert Campaign.open(table.path).revision == before + (status == 200)


def test_a_player_gets_no_other_link(table):
    ada, keys = table.client(table.link_of("Ada")), [table.link, table.link_of("Bo")]
    for path in ("/api/links", "/dialog/link", "/dialog/link?who=Bo"):
        assert ada.get(path).status_code == 403
    for path in ("/api/links/revoke", "/api/start"):
        assert ada.post(path, json={}).status_code == 403
    assert not any(key_of(link) in ada.get("/table").text for link in keys)


def test_a_player_undoes_only_their_own_changes(table):
    ada = table.client(table.link_of("Ada"))
    table.apply(op="add", who="Ada", item="gem")
    assert ada.post("/api/undo", json={}).status_code == 403
    ada.post("/api/operations", json={"operation": {"op": "remove", "who": "Ada", "item": "gem"}})
    first, again = (ada.post("/api/undo", json={"request": "undo once"}) for _ in range(2))
    assert first.status_code == 200 and again.json() == first.json()
    assert "gem" in table.items("Ada")


def test_a_character_called_gm_does_not_undo_the_gms_changes(table):
    table.apply(op="join", name="GM")
    table.apply(op="add", who="Van", item="gem")
    assert table.client(table.link_of("GM")).post("/api/undo", json={}).status_code == 403


def test_a_revoked_link_stops_working_and_its_streams_end(table):
    old = table.client(table.link_of("Bo"))
    with old.stream("GET", "/api/events") as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: revision"
        new = table.gm.post("/api/links/revoke", json={"who": "Bo"}).json()["url"]
        assert [line for line in lines if line.startswith("event")][-1] == "event: reload"
    assert old.get("/api/party").status_code == 401
    assert table.client(new).get("/api/party").json()["you"] == "Bo"


def test_the_link_of_a_character_who_left_shows_nothing(table):
    bo = table.client(table.link_of("Bo"))
    table.apply(op="leave", who="Bo")
    assert bo.get("/api/party").status_code == 401


def test_links_survive_a_restart_and_stay_out_of_logs_and_files(own_table):
    table = own_table
    links = table.gm.get("/api/links").json()
    ada = table.client(table.link_of("Ada"))
    ada.get(table.link_of("Ada"))
    ada.post("/api/operations", json={"operation": {"op": "drop", "who": "Ada"}})
    paths = ["/api/log", "/api/party", *(f"/api/export?ending={e}" for e in ("toml", "csv", "md"))]
    seen = b"".join(table.gm.get(path).raise_for_status().content for path in paths)
    seen += table.stop().encode() + table.errors.read_bytes() + table.path.read_bytes()
    assert not [link for link in links if key_of(link["url"]).encode() in seen]
    if sys.platform != "win32":
        assert stat.S_IMODE(table.path.with_suffix(".laden.links").stat().st_mode) == 0o600
    table.start(table.port)
    assert table.gm.get("/api/links").json() == links


def test_an_upload_or_a_request_reads_no_file_on_the_server(tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('extends = "dark-future"\ntitle = "Not for the web"', "utf-8")
    named = house.as_posix()
    with Served(tmp_path / "new.laden") as table:
        for text, query in [
            (f'rules = "{named}"\n[characters.A]', {}),
            (f'rules = {{ extends = "{named}" }}\n[characters.A]', {}),
            ("[characters.A]", {"rules": named}),
        ]:
            answer = table.gm.post("/api/import", params=query, files={"files": ("a.toml", text)})
            assert answer.status_code == 400
        assert table.gm.post("/api/start", json={"game": named}).status_code == 400
        assert table.gm.get("/static/..%2Flinks.py").status_code == 404
        assert not table.path.exists()
