"""A sheet, drawn for the terminal. It reads well at 80 columns and without colour."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from textwrap import wrap
from typing import TYPE_CHECKING

from rich.cells import cell_len

from laden.base.numbers import readable
from laden.cli.output import Line
from laden.explain.changes import Difference
from laden.explain.sheet import BarView, CharacterView, ItemView, PartyView, marks
from laden.rulebook.rules import Rules
from laden.rulebook.values import Stat

if TYPE_CHECKING:
    from rich.table import Table

WIDTH = 79
DOT = " · "
SUMMARY_ROWS = 100


def plain_table(*headings: str, right: Sequence[int] = ()) -> Table:
    """The one style of table that commands print. `right` lists the columns of numbers."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for n, heading in enumerate(headings):
        table.add_column(heading, justify="right" if n in right else "left", overflow="fold")
    return table


def long_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], right: Container[int] = ()
) -> list[Line]:
    """The look of `plain_table`, for up to a million rows, which Rich takes minutes to lay out.

    Nothing is wrapped, so a row is always one line.
    """
    columns = []
    for n, column in enumerate(zip(headings, *rows, strict=True)):
        widths = {cell: cell_len(cell) for cell in set(column)}
        most = max(widths.values())
        gaps = {cell: " " * (most - width) for cell, width in widths.items()}
        padded = {cell: gap + cell if n in right else cell + gap for cell, gap in gaps.items()}
        columns.append(map(padded.__getitem__, column))
    head, *body = map("   ".join, zip(*columns, strict=True))
    rule = "─" * min(cell_len(head), WIDTH)
    return [
        Line([(head.rstrip(), "bold")]),
        Line([("\n".join([rule, *map(str.rstrip, body)]), "")]),
    ]


def draw_party(rules: Rules, view: PartyView, everything: bool = False) -> Iterator[Line | Table]:
    parts: list[list[Line | Table]] = []
    parts += ([*draw_character(rules, each, everything)] for each in view.characters)
    parts += (
        [_heading(s.name, "stash"), *_gear(rules, s.items, places=False)] for s in view.stashes
    )
    if len(view.characters) > 1:
        parts.append([*_summary(rules, view)])
    if not parts:
        yield from _text("The party is empty.")
    for n, part in enumerate(parts):
        yield from [Line()] * bool(n) + part


def draw_character(rules: Rules, view: CharacterView, everything: bool = False) -> Iterator[Line]:
    book = rules.book
    yield _heading(view.name, DOT.join(filter(None, [book.title, ", ".join(view.traits)])))
    pinned = [book.character[name] for name in view.pinned]
    chosen = [*book.headline, *pinned, *(book.character.values() if everything else ())]
    line, used = Line(), 0
    for value in (value for value in dict.fromkeys(chosen) if value.name in view.stats):
        text = readable(view.stats[value.name], rules.unit(value)) + " (pinned)" * (value in pinned)
        size = len(f"{DOT}{value.label} {text}")
        if line and used + size > WIDTH + len(DOT):
            yield line
            line, used = Line(), 0
        line += [(f"{DOT * bool(line)}{value.label} ", ""), (text, "bold")]
        used += size
    yield line
    if view.bar:
        yield from _bar(view.bar)
    yield from _gear(rules, view.items, places=True)
    for problem in view.problems:
        yield from _text(f"Problem: {problem}", "bold red")


def draw_change(change: Difference) -> Iterator[Line]:
    yield Line()
    yield _heading("What changes", change.who)
    for shift in [str(shift) for shift in change.shifts] or ["no value changes"]:
        yield from _text(f"  {shift}")
    for problem in change.new_problems:
        yield from _text(f"  New problem: {problem}", "red")
    for problem in change.solved_problems:
        yield from _text(f"  Solved: {problem}", "green")


def _text(text: str, style: str = "") -> list[Line]:
    lines = [text] if len(text) <= WIDTH else wrap(text, WIDTH, subsequent_indent="  ")
    return [Line([(line, style)]) for line in lines]


def _heading(name: str, detail: str) -> Line:
    return Line([(name, "bold cyan"), (f"  {detail}", "dim")])


def _bar(bar: BarView) -> Iterator[Line]:
    """Each band gets an equal stretch, so that narrow ones can still be read."""
    cells = max(1, min(18, WIDTH // len(bar.bands) - 1))
    colour = "green" if bar.at == 0 else "red" if bar.at == len(bar.bands) - 1 else "yellow"
    drawn = limits = ""
    for band in bar.bands:
        filled = max(bool(band.filled), cells * band.filled // 100)
        drawn += ("█" * filled).ljust(cells, "░") + "│" * bool(band.mark)
        if band.mark and len(limits) + len(band.mark) < len(drawn):
            limits += band.mark.rjust(len(drawn) - len(limits))
    full = drawn.rfind("█") + 1
    yield Line([(drawn[:full], colour), (drawn[full:], "dim")])
    yield Line([(limits, "dim")])
    if len(bar.advice) <= WIDTH:
        yield Line([(bar.advice, colour)])
    else:
        yield from (line for part in bar.advice.rsplit(DOT, 1) for line in _text(part, colour))


def _gear(rules: Rules, items: list[ItemView], *, places: bool) -> Iterator[Line]:
    columns = rules.book.item_columns

    def branch(items: Sequence[ItemView], stem: str) -> Iterator[tuple[str, list[str], str]]:
        for item in items:
            last = item is items[-1]
            label = stem + ("└ " if last else "├ ") + _label(rules, item, priced=not places)
            yield label, [_cell(rules, item, value) for value in columns], ""
            yield from branch(item.contents, stem + ("  " if last else "│ "))

    rows: list[tuple[str, list[str], str]] = []
    for place, here in groupby(items, lambda item: item.place):
        titles = [value.label * (not rows) for value in columns]
        rows += [(place * places, titles, "dim"), *branch(list(here), "")]
    widths = [max(map(len, column)) + 2 for column in zip(*(row[1] for row in rows), strict=True)]
    names = min(max([32, *(cell_len(row[0]) for row in rows)]), WIDTH - sum(widths))
    for label, cells, style in rows:
        figures = "".join(map(str.rjust, cells, widths))
        yield Line([((label + " " * (names - cell_len(label)) + figures).rstrip(), style)])


def _label(rules: Rules, item: ItemView, *, priced: bool) -> str:
    """An item's name, with the fields that set it apart if there is room for them."""
    name, details = str(item), ", ".join(marks(rules.book, item.given, priced=priced))
    return f"{name} ({details})" if details and len(name + details) < 56 else name


def _cell(rules: Rules, item: ItemView, value: Stat) -> str:
    """A number is for the whole stack, and blank where it is 0."""
    return readable(item.total(value.name) or "", rules.unit(value))


def _summary(rules: Rules, view: PartyView) -> Iterator[Line | Table]:
    book = rules.book
    values = book.headline[:5]
    if len(view.characters) <= SUMMARY_ROWS:
        troubled = any(each.problems for each in view.characters)
        headings = [*(value.label for value in values), *["problems"] * troubled]
        table = plain_table("Party", *headings, right=range(1, 7))
        for each in view.characters:
            cells = [
                readable(each.stats.get(value.name, ""), rules.unit(value)) for value in values
            ]
            table.add_row(each.name, *cells, *[str(len(each.problems) or "")] * troubled)
        yield table
    if book.slowest and view.slowest:
        first = next(each for each in view.characters if each.name == view.slowest[0])
        slowest = book.slowest
        pace = f"{slowest.label} {readable(first.stats[slowest.name], rules.unit(slowest))}"
        others = f" and {len(view.slowest) - 8} more" * (len(view.slowest) > 8)
        if len(view.slowest) == len(view.characters):
            yield from _text(f"All have {pace}.", "bold")
        else:
            yield from _text(
                f"Slowest: {', '.join(view.slowest[:8])}{others}, with {pace}.", "bold"
            )
