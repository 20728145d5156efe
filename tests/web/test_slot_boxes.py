"""What the boxes of a slot game say and offer, where no script is needed."""

import re

from tests.web.pages import pages_of, text

CRAWLERS = {"rules": "shadowdark", "characters": {"Ada": {"carried": ["3 torches"]}, "Bo": {}}}


def boxes(pages):
    sheet = pages.get("/sheet", who="Ada")
    return re.search(r'<section id="slots-.*?</section>', sheet, re.S)[0]


def test_a_stack_is_used_from_its_first_box_and_then_shows_its_state(tmp_path):
    with pages_of(tmp_path, CRAWLERS) as pages:
        assert "torch light torch torch" in text(boxes(pages))
        pages.press(boxes(pages), "light")
        assert "torch 1 hour left put out" in text(boxes(pages))
        assert "data-timer-of" in boxes(pages)
        pages.sit("Bo")
        assert "1 hour left" in text(boxes(pages)) and "data-op=" not in boxes(pages)
