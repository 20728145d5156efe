"""Time on the page."""

import html
import re
import time

import pytest
from playwright.sync_api import expect

from laden.base.documents import to_json
from laden.campaign import Campaign
from laden.party.reader import read_party
from laden.party.writer import party_data
from laden.play.operations import Pass
from laden.web.intake import Intake, IntakeChoices
from tests.web.pages import pages_of, text

PARTY = {
    "rules": {"extends": "dnd5e", "version": 2, "time": {"real": True}},
    "characters": {
        "Ana": {"carried": ["waterskin", "9 rations", "torch[lit=true, burn=30]"]},
        "Ben": {"carried": ["torch"]},
    },
}


@pytest.fixture
def pages(tmp_path):
    with pages_of(tmp_path, PARTY) as pages:
        yield pages


def page(pages, path="/"):
    return pages.client.get(path, headers={"accept": "text/html"}).text


def test_a_brief_span_is_one_tap_and_only_the_gms(pages):
    summary = pages.press(page(pages), "short rest")
    assert summary == "1 hour passes, to day 1, 07:00. Ana's torch goes out at 06:30."
    pages.sit("Ben")
    assert "Pass time" not in page(pages)
    assert pages.send({"op": "pass", "span": "1 hour"}).status_code == 403


def test_a_shortfall_waits_for_the_gms_tap(pages):
    pages.apply(op="pass", span="1 day")
    pages.sit("Ben")
    shown = text(page(pages))
    assert "Ana , short of water, makes a DC 15" in shown and "Waive" not in shown
    pages.sit(None)
    assert "Ana goes thirsty: exhaustion 0 → 1" in pages.press(page(pages), "Failed")


def test_the_real_clock_is_caught_up_with_by_whoever_acts_or_sees_a_light_end(pages, monkeypatch):
    start = time.time()

    def wait(minutes):
        monkeypatch.setattr("time.time", lambda: start + 60 * minutes)

    wait(0)
    pages.press(page(pages), "Start the clock")
    pages.sit("Ben")
    wait(20)
    assert pages.client.post("/api/catch-up").json() is None
    pages.apply(op="do", who="Ben", action="light")
    wait(31)
    assert "Ana's torch goes out at 06:30" in pages.client.post("/api/catch-up").json()["summary"]
    left = re.search(r'data-left="([\d.]+)"', page(pages, "/history"))[1]
    assert float(left) == pytest.approx(49 * 60, abs=2)
    pages.sit(None)
    pages.client.post("/api/undo")
    assert pages.client.post("/api/catch-up").json() is None  # or undo could go no further


def test_an_export_has_the_time_gone_by_on_the_real_clock(pages, monkeypatch):
    start = time.time()
    monkeypatch.setattr("time.time", lambda: start)
    pages.apply(op="time", real=True)
    monkeypatch.setattr("time.time", lambda: start + 600)
    assert 'now = "day 1, 06:10"' in pages.client.get("/api/export").text


def test_everyone_refills_at_once(pages):
    pages.apply(op="pass", span="1 day")
    address = re.search(r'data-open="(/dialog/confirm[^"]*do_all[^"]*)"', page(pages))[1]
    assert "Ana refills their water" in pages.client.get(html.unescape(address)).text


def test_a_campaign_started_on_the_page_keeps_its_files_time():
    saved = Pass("3 days").run(read_party(PARTY)).party
    upload = "party.json", to_json(party_data(saved))
    started = Intake(None, [upload], IntakeChoices()).run().party
    assert party_data(started)["time"] == party_data(saved)["time"]


COVERS_ALL_BELOW = """button => {
  const { left, bottom } = button.getBoundingClientRect();
  const rows = Array.from({ length: innerHeight - bottom }, (_, n) => bottom + n);
  return rows.every((y) => document.elementFromPoint(left + 20, y).closest(".docked, .pages"));
}"""


@pytest.mark.parametrize("label", ["Let it pass", "Work it out"])
def test_nothing_shows_below_a_button_that_sticks(tmp_path, table_at, visit, label):
    table = table_at(Campaign.create(tmp_path / "game.laden", read_party(PARTY)).path)
    gm = visit(table.link, "/plan" if label == "Work it out" else None, phone=True)
    gm.set_viewport_size({"width": 390, "height": 500})
    if label == "Let it pass":
        gm.get_by_role("button", name="travel…").click()
    assert gm.get_by_role("button", name=label).evaluate(COVERS_ALL_BELOW)


@pytest.mark.solo
def test_a_journey_in_the_browser_with_a_candle_on_the_real_clock(tmp_path, table_at, visit):
    table = table_at(Campaign.create(tmp_path / "game.laden", read_party(PARTY)).path)
    gm = visit(table.link, phone=True)
    gm.get_by_role("button", name="other…").click()
    gm.get_by_role("dialog").get_by_role("button", name="until dawn").click()
    gm.get_by_label("Travelling").check()
    gm.get_by_label("Pace").select_option("fast")
    gm.get_by_role("checkbox", name="water").check()
    expect(gm.locator("#pass .report")).to_contain_text("travels 30 miles")
    gm.get_by_role("button", name="Let it pass").click()
    expect(gm.locator("#lately")).to_contain_text("Food: 2 days' worth, from Ana.")

    table.apply(op="add", who="Ben", item="candle[lit=true, burn=0.05]")
    gm.get_by_role("button", name="Start the clock").click()
    expect(gm.get_by_role("group", name="Lights")).to_contain_text("No light is lit")
    assert "candle" not in str(table.items("Ben"))


@pytest.mark.parametrize("rules", [PARTY["rules"], "shadowdark"], ids=["rows", "slots"])
def test_a_lights_row_counts_down(tmp_path, table_at, visit, rules):
    party = read_party({"rules": rules, "characters": {"Ana": {"held": ["torch[lit, burn=30]"]}}})
    table = table_at(Campaign.create(tmp_path / "game.laden", party).path)
    gm = visit(table.link, "/sheet?who=Ana", phone=True)
    state = gm.locator(".state:visible").first
    expect(state).to_contain_text("30:00 left")
    gm.get_by_role("button", name="Start the clock").click()
    expect(state).to_contain_text(re.compile(r"29:\d\d left"), use_inner_text=True)
