"""A campaign's pages with no server and no browser, for what needs no script."""

import html
import json
import re
from contextlib import contextmanager

from litestar.testing import TestClient

from laden.campaign import Campaign
from laden.party.reader import read_party
from laden.web.app import create_app
from laden.web.served import ServedCampaign


class Pages:
    def __init__(self, served, client, party):
        self.served, self.client, self.party = served, client, party
        self.sit(None)

    def sit(self, who):
        """Take a player's link, or with None the GM's."""
        link = self.served.links.of(who and self.party.holder(who).id)
        self.client.headers["authorization"] = f"Bearer {link.secret}"

    def get(self, path, **query):
        answer = self.client.get(path, params=query)
        assert answer.status_code == 200, answer.text
        return answer.text

    def id_of(self, who, name):
        return self.party.holder(who).find(name).id

    def item(self, who, name):
        return self.get("/dialog/item", who=who, item=self.id_of(who, name))

    def send(self, operation):
        return self.client.post("/api/operations", json={"operation": operation})

    def apply(self, **operation):
        answer = self.send(operation)
        assert answer.status_code == 200, answer.text
        return answer.json()["summary"]

    def press(self, page, label):
        """Send the operation of the first button whose text starts with `label`."""
        buttons = re.findall(r'<button[^>]* data-op="([^"]*)"[^>]*>(.*?)</button>', page, re.S)
        operation = next(op for op, inside in buttons if text(inside).startswith(label))
        return self.apply(**json.loads(html.unescape(operation)))


@contextmanager
def in_process(path, address="http://testserver.local"):
    """The served campaign and a client of its app, which starts sooner than `laden serve`."""
    served = ServedCampaign(path, address)
    with TestClient(create_app(served)) as client:
        yield served, client


@contextmanager
def pages_of(folder, data):
    party = read_party(data)
    path = Campaign.create(folder / "game.laden", party).path
    with in_process(path) as (served, client):
        yield Pages(served, client, party)


def text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def tag(markup, name):
    """The opening tag of the field with this name, or nothing."""
    found = re.search(rf'<\w+[^>]* name="{re.escape(name)}"[^>]*>', markup)
    return found[0] if found else ""


def options(markup, name):
    """A select's options, and the one that it starts with."""
    select = re.search(rf'<select name="{name}".*?</select>', markup, re.S)[0]
    found = re.findall(r"<option([^>]*)>(.*?)</option>", select, re.S)
    chosen = next((label for marks, label in found if " selected" in marks), found[0][1])
    return [text(label) for _, label in found], text(chosen)
