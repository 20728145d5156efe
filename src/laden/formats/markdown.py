"""A party as Markdown for Discord, which has headings, bold and lists, but no tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from laden.base.numbers import readable
from laden.explain.sheet import ItemView, party_sheet
from laden.party.party import Party
from laden.rulebook.rules import Rules


def write_markdown(party: Party) -> bytes:
    rules, view = party.rules, party_sheet(party)
    blocks = []
    for each in view.characters:
        values = (
            f"{_text(value.label)} **{_text(readable(each.stats[value.name], rules.unit(value)))}**"
            for value in rules.book.headline
            if value.name in each.stats
        )
        lines = [f"## {_text(each.name)}", " \u00b7 ".join(values)]
        lines += [f"*{_text(', '.join(each.traits))}*"] if each.traits else []
        for place, items in groupby(each.items, lambda item: item.place):
            lines += ["", f"**{_text(place.capitalize())}**", *_listing(rules, items, "")]
        lines += [f"\n> **Problem:** {_text(problem)}" for problem in each.problems]
        blocks.append(lines)
    blocks += [[f"## {_text(s.name)} (stash)", *_listing(rules, s.items, "")] for s in view.stashes]
    return ("\n\n".join(map("\n".join, blocks)) + "\n").encode()


def _listing(rules: Rules, items: Iterable[ItemView], indent: str) -> Iterator[str]:
    for item in items:
        figures = []
        for value in rules.book.item_columns:
            if whole := item.total(value.name):
                unit = rules.unit(value)
                figures.append(
                    readable(whole, unit) if unit else f"{value.label} {readable(whole)}"
                )
        after = f" ({_text(', '.join(figures))})" if figures else ""
        yield f"{indent}- {_text(str(item))}{after}"
        yield from _listing(rules, item.contents, indent + "  ")


def _text(text: str) -> str:
    """Users' text stays text. A backslash doesn't stop @everyone, but a zero-width space does."""
    text = re.sub(r"[\\*_~`|<>\[\]#&]|^[-+]|(?<=\w):(?=\S)", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text).replace("@", "@\u200b")
