"""`laden why`."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import wrap

import click
from msgspec.structs import replace

from laden.cli import options
from laden.cli.layout import Line, branches, page_width
from laden.cli.output import display, print_json
from laden.explain.tree import Why
from laden.explain.why import why as explain
from laden.party.party import Party

_STYLES = {"ruling": "magenta", "inactive": "dim", "table": "cyan", "effect": "green"}


@click.command()
@options.reads_party
@click.argument("value")
@options.who
@click.option("--item", metavar="ITEM", help="Explain this item's value.")
@click.option("--all", "everything", is_flag=True, help="Show every step, with its formula.")
@options.as_json
def why(
    party: Party, value: str, who: str | None, item: str | None, everything: bool, as_json: bool
) -> None:
    """Explain any number on a sheet."""
    if as_json:
        print_json(explain(party.character(who), value, item))
        return
    one = item or who or len(party.characters) < 2
    for n, character in enumerate([party.character(who)] if one else party.characters.values()):
        step = explain(character, value, item)
        step = replace(step if everything else step.short(), name=f"{character.name}'s {step.name}")
        if n:
            display(Line())
        display(*_draw(step, formulas=everything))


def _draw(first: Why, *, formulas: bool) -> Iterator[Line]:
    width = page_width()
    yield from _step(first, "", "", formulas, width)
    for reason in first.reasons:
        yield from (Line([(text, "")]) for text in wrap(reason, width, subsequent_indent="  "))
    for step, stem, margin in branches(first.because, lambda step: step.because, wide=True):
        yield from _step(step, stem, margin, formulas, width)


def _step(step: Why, stem: str, margin: str, formulas: bool, width: int) -> Iterator[Line]:
    """One line, or more if its formula and note don't fit beside it."""
    style, head = _STYLES.get(step.kind, ""), f"{step.name}: "
    formula = f"= {step.formula}" if formulas and step.formula else ""
    aside = "  ".join(filter(None, [formula, step.note and f"({step.note})"]))
    line = Line([(stem, "dim"), (head, style), (step.text, f"bold {style}")])
    if len(f"{stem}{head}{step.text}  {aside}") <= width:
        yield Line([*line, (aside and f"  {aside}", "dim")])
        return
    yield line
    margin += "│   " if step.because and stem else "  "
    for text in wrap(aside, max(30, width - len(margin))):
        yield Line([(margin + text, "dim")])
