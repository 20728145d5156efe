"""Every page, and whatever it can open, under every game and a rulebook with next to nothing."""

import html
import re

import pytest

from laden.campaign import Campaign
from laden.formats.samples import sample
from laden.party.reader import read_party
from laden.rulebook.extends import built_in
from tests.web.pages import in_process

ODD = "<i>\"'&/%#?"
BARE = {
    "rules": {"title": ODD, "places": ["slung"], "character": {"zest": 3}, "traits": {ODD: {}}},
    "characters": {ODD: {"traits": [ODD], "slung": [{"name": ODD, "contents": [{"name": "pea"}]}]}},
    "stashes": {f"{ODD} pile": [{"name": ODD, "count": 2}]},
}
PARTIES = {"bare": BARE, "empty": {"rules": "cataclysm"}}
EACH_KIND = 8  # addresses that differ only in their query


@pytest.mark.parametrize("game", [*built_in(), *PARTIES])
def test_all_that_can_be_reached_is_drawn(game, tmp_path):
    party = read_party(PARTIES[game]) if game in PARTIES else sample(game)
    with in_process(Campaign.create(tmp_path / "game.laden", party).path) as (table, client):
        for who in [None, *[each.id for each in party.characters.values()][:1]]:
            client.headers["authorization"] = f"Bearer {table.links.of(who).secret}"
            queue = ["/"]
            for address in queue:
                page = client.get(address)
                assert page.status_code == 200, (address, page.text)
                assert "<i>" not in page.text
                for found in re.findall(r'(?:href|data-open)="(/(?!static|api)[^"]*)"', page.text):
                    found = html.unescape(found)
                    kind = re.match(r"[^?]*(\?form=\w+)?", found)[0]
                    alike = sum(other.startswith((f"{kind}?", f"{kind}&")) for other in queue)
                    if found not in queue and alike < EACH_KIND:
                        queue.append(found)
            assert len(queue) > (20 if party.characters else 5)


def test_a_huge_party_is_listed_in_part_and_found_by_name(tmp_path):
    party = read_party({"rules": "dark-future", "characters": {f"c{n}": {} for n in range(300)}})
    with in_process(Campaign.create(tmp_path / "game.laden", party).path) as (table, client):
        page = client.get(table.url(table.links.of(None))).text
        assert page.count("<article") == 200 and 'action="/sheet"' in page
        assert ">c299</h1>" in client.get("/sheet?who=c299").text
