import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from laden.campaign import Campaign
from laden.formats.load import load
from tests.web.serving import Served, chromium

CREW = Path(__file__).with_name("crew.toml")
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 900}}


def crew(folder):
    return Campaign.create(folder / "game.laden", load(CREW)).path


@pytest.fixture(scope="session")
def shared_table(tmp_path_factory):
    with Served(crew(tmp_path_factory.mktemp("table"))) as served:
        yield served


@pytest.fixture
def table(shared_table):
    """A served campaign as crew.toml has it. A server is slow to start, so tests share one."""
    yield shared_table
    while shared_table.gm.post("/api/undo").status_code == 200:
        pass
    assert "Traceback" not in shared_table.errors.read_text("utf-8")


@pytest.fixture
def own_table(tmp_path):
    with Served(crew(tmp_path)) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    if not (path := chromium()):
        reason = "there is no Chromium on PATH, and LADEN_CHROMIUM names none"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a link, and then a path, in a browser of its own. No script or policy may fail."""
    contexts, faults = [], []

    def open_page(link, path=None, phone=False, **options):
        device = PHONE if phone else LAPTOP
        address = link.partition("/join")[0]
        contexts.append(
            browser.new_context(base_url=address, reduced_motion="reduce", **device, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        own = address, f"blob:{address}"
        page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        go = page.goto

        def goto(url):
            """The first answer to an address is the door, whose script then fetches the page."""
            answer = go(url)
            page.wait_for_selector("body:is([data-connected], :has(> .door))")
            return answer

        page.goto = goto
        page.goto(link)
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
