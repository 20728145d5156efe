"""Make docs/images/table.png: the table on a laptop and on a phone. Run it from the project's root:

python -m scripts.screenshot
"""

import base64
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from laden import load
from laden.campaign import Campaign
from tests.web.serving import Served, chromium

ROOT = Path(__file__).parent.parent
SCALE = 1.5
GIFTS = [("Pip", "950 gp"), ("Mule", "bronze idol"), ("Ilvane", "3 silver ewers")]

SCENE = """
<body style="margin: 0">
<div style="position: relative; width: 1560px; height: 860px; background: #cfe0da">
  <img src="{laptop}" style="position: absolute; left: 36px; top: 40px; width: 1120px;
    border-radius: 14px; box-shadow: 0 14px 40px #10302a40">
  <img src="{phone}" style="position: absolute; right: 36px; top: 70px; width: 324px;
    border: 9px solid #0b0c0d; border-radius: 38px; box-shadow: 0 14px 40px #10302a70">
</div>
"""


def picture(page):
    page.wait_for_selector("[data-connected]")
    return "data:image/png;base64," + base64.b64encode(page.screenshot()).decode()


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        party = load(ROOT / "examples" / "dnd5e.toml")
        path = Campaign.create(Path(folder) / "the barrow.laden", party).path
        browser = playwright.chromium.launch(executable_path=chromium())

        def open_page(width, height, **options):
            size = {"width": width, "height": height}
            return browser.new_page(
                viewport=size, device_scale_factor=SCALE, reduced_motion="reduce", **options
            )

        with Served(path) as table:
            for taker, item in GIFTS:
                table.apply(op="give", who="Hoard", item=item, taker=taker)
            laptop = open_page(1120, 780)
            laptop.goto(table.link)
            laptop.get_by_role("link", name="Pip").click()
            laptop.wait_for_selector("#adder")
            laptop.mouse.move(0, 0)
            phone = open_page(390, 844, color_scheme="dark", is_mobile=True, has_touch=True)
            phone.goto(table.link_of("Brenna"))
            phone.get_by_role("link", name="Hoard").click()
            phone.get_by_role("button", name="tapestry").click()
            phone.wait_for_selector("dialog[open]")
            scene = open_page(1560, 860)
            scene.set_content(SCENE.format(laptop=picture(laptop), phone=picture(phone)))
            scene.screenshot(path=ROOT / "docs" / "images" / "table.png")


if __name__ == "__main__":
    main()
