"""Take the manual's pictures of the page, on phones. Run it from the project's root:

python -m scripts.screenshot
"""

import base64
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from laden import load
from laden.campaign import Campaign
from tests.web.serving import Served, chromium

ROOT = Path(__file__).parent.parent
PHONE = {"width": 390, "height": 780}
SCALE = 1.5
FRAME = f"width: {PHONE['width']}px; border: 1px solid #888; border-radius: 18px"


@contextmanager
def phone(browser, game, name):
    """The GM's page of a game's example party."""
    with tempfile.TemporaryDirectory() as folder:
        party = load(ROOT / "examples" / f"{game}.toml")
        path = Campaign.create(Path(folder) / f"{name}.laden", party).path
        options = {"is_mobile": True, "has_touch": True, "reduced_motion": "reduce"}
        with (
            Served(path) as table,
            browser.new_page(viewport=PHONE, device_scale_factor=SCALE, **options) as page,
        ):
            page.goto(table.link)
            page.wait_for_selector("[data-connected]")
            yield page


def picture(page):
    page.wait_for_timeout(1000)  # for the preview that follows typing
    return base64.b64encode(page.screenshot()).decode()


def visit(page, holder):
    page.get_by_role("link", name=holder).first.click()
    page.get_by_role("heading", name=holder, exact=True).wait_for()


def press(page, button):
    page.get_by_role("button", name=button).first.click()


def table(browser):
    with phone(browser, "dnd5e", "barrow") as page:
        yield picture(page)
        visit(page, "Pip")
        yield picture(page)
        visit(page, "Hoard")
        press(page, "gp")
        page.get_by_label("How many").fill("500")
        yield picture(page)
    with phone(browser, "mausritter", "stump") as page:
        visit(page, "Bramble")
        yield picture(page)


def journey(browser):
    with phone(browser, "dnd5e", "barrow") as page:
        press(page, "Stock up")
        page.get_by_label("Days").fill("3")
        yield picture(page)
        press(page, "Buy it and share it out")
        press(page, "travel")
        yield picture(page)


def save(browser, name, pictures):
    images = "".join(f'<img src="data:image/png;base64,{p}" style="{FRAME}">' for p in pictures)
    with browser.new_page(device_scale_factor=SCALE) as page:
        page.set_content(f'<div style="display: inline-flex; gap: 16px">{images}</div>')
        path = ROOT / "docs" / "images" / f"{name}.png"
        page.locator("div").screenshot(path=path, omit_background=True)


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        save(browser, "table", table(browser))
        save(browser, "journey", journey(browser))


if __name__ == "__main__":
    main()
