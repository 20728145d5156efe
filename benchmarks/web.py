"""The table under load: a real `laden serve`, with 8 characters of 100 items and 50 open pages.

Each page is the event stream that a browser opens, read over loopback: the GM's and the players'
links in turn, on the party's page, the history and the sheets. Latency runs from sending a gift
between two characters to each page having its new HTML in full, over 200 gifts. Where Chromium is
installed, one more page is a real one, timed until its DOM has changed.

Then, with the pages still open, 8 players race through 2,000 changes on shared stacks, and send
each tenth request twice. The campaign file must hold exactly what they were told.
"""

import json
import selectors
import socket
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import Result, duration
from laden.campaign import Campaign
from laden.party.reader import read_party
from tests.web.serving import Served, chromium, key_of

NAMES = [f"Hero{n}" for n in range(8)]
PAGES, GIFTS, RACED, TORCHES = 50, 200, 2_000, 1_000


def party():
    def things(prefix, count):
        return [{"name": f"{prefix} {n}", "weight": n % 7 / 4, "price": n} for n in range(count)]

    bags = [{"item": "backpack", "contents": things("tool", 30)} for _ in range(2)]
    gear = {"strength": 14, "carried": [f"{TORCHES} torches", *bags, *things("trinket", 37)]}
    characters = dict.fromkeys(NAMES, gear)
    return read_party({"rules": "dnd5e", "characters": characters, "stashes": {"Cart": []}})


class Pages:
    """Open streams, and when each had each revision."""

    def __init__(self, table):
        self.arrivals = [{} for _ in range(PAGES)]
        self.selector, self.open = selectors.DefaultSelector(), True
        keys = [key_of(table.link_of(who)) for who in [None, *NAMES]]
        ids = [character["id"] for character in table.gm.get("/api/party").json()["characters"]]
        views = ["name=party", "name=history", *(f"name=sheet&who={who}" for who in ids)]
        for n, arrivals in enumerate(self.arrivals):
            page = socket.create_connection(("127.0.0.1", table.port))
            head = f"Host: 127.0.0.1\r\nAuthorization: Bearer {keys[n % len(keys)]}"
            page.sendall(f"GET /live?{views[n % len(views)]} HTTP/1.1\r\n{head}\r\n\r\n".encode())
            self.selector.register(page, selectors.EVENT_READ, (bytearray(), arrivals))
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        while self.open:
            for key, _ in self.selector.select(0.1):
                buffer, arrivals = key.data
                *events, buffer[:] = (buffer + key.fileobj.recv(2**20)).split(b"\n\n")
                for event in events:
                    if rest := event.partition(b'data: {"revision":')[2]:
                        arrivals[int(rest[:20].partition(b",")[0])] = time.time()

    def reached(self, revision):
        deadline = time.time() + 60
        while not all(revision in arrivals for arrivals in self.arrivals):
            assert time.time() < deadline, "a page never got the change"
            time.sleep(0.005)
        return [arrivals[revision] for arrivals in self.arrivals]


@contextmanager
def real_page(table):
    """Gives a function that waits for a revision to be drawn, and says when it was."""
    if not chromium():
        yield None
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.goto(table.link_of(NAMES[0]))
        page.wait_for_selector("[data-connected]")
        page.evaluate("document.addEventListener('revised', () => (window.drawn = Date.now()))")

        def drawn(revision):
            page.wait_for_selector(f"body[data-revision='{revision}']", state="attached")
            return page.evaluate("window.drawn") / 1000

        yield drawn


def latency(table, pages):
    streams, browser = [], []
    pages.reached(0)
    with real_page(table) as drawn:
        for n in range(GIFTS):
            # Every gift is from or to the character whom the real page shows.
            giver, taker = [NAMES[0], NAMES[1 + n // 2 % 7]][:: 1 if n % 2 else -1]
            start = time.time()
            revision = table.apply(op="give", who=giver, item="1 torch", taker=taker)["revision"]
            streams += [at - start for at in pages.reached(revision)]
            time.sleep(0.03)  # so that asking the browser doesn't hold it up
            browser += [drawn(revision) - start] if drawn else []
    for name, times in ((f"{PAGES} pages", streams), ("a page in Chromium", browser)):
        if times:
            p95 = statistics.quantiles(times, n=20)[-1]
            detail = f"median {duration(statistics.median(times))}, worst {duration(max(times))}"
            label = f"a change reaches {name}, 95th percentile"
            yield Result(label, p95 * 1000, "ms", at_most=100, detail=detail)


def race(table, pages):
    def play(seat):
        who, told, revisions = NAMES[seat], Counter(), []
        client = table.client(table.link_of(who))
        for n in range(RACED // len(NAMES)):
            taker = ["Cart", NAMES[(seat + 1 + n % 7) % 8], who][n % 3]
            giver = "Cart" if taker == who else who
            give = {"op": "give", "who": giver, "item": "1 torch", "taker": taker}
            body = json.dumps({"operation": give, "request": f"{who} {n}"})
            for _ in range(1 + (n % 10 == 0)):
                answer = client.post("/api/operations", content=body).raise_for_status().json()
            told.update({giver: -1, taker: 1})
            revisions.append(answer["revision"])
        return told, revisions

    first, start = Campaign.open(table.path).revision, time.time()
    with ThreadPoolExecutor(len(NAMES)) as pool:
        played = list(pool.map(play, range(len(NAMES))))
    seconds = time.time() - start
    last, after = Campaign.open(table.path).snapshot()
    pages.reached(last)
    lost = RACED - len({revision for _, revisions in played for revision in revisions})
    lost += abs(last - first - RACED)
    for holder in after.holders:
        wanted = TORCHES * (holder.name in NAMES) + sum(told[holder.name] for told, _ in played)
        lost += abs(wanted - sum(item.count for item in holder.items if item.name == "torch"))
    detail = f"{RACED / seconds:.0f} changes a second"
    yield Result(
        f"lost or doubled, of {RACED:,} racing changes", lost, "", at_most=0, detail=detail
    )


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Campaign.create(Path(folder) / "game.laden", party()).path
        with Served(path) as table:
            pages = Pages(table)
            yield from latency(table, pages)
            yield from race(table, pages)
            pages.open = False
