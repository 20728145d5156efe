"""What the layout of a list says in a game of slots."""

from __future__ import annotations

from itertools import groupby

from laden.formats.lists.row import ListRow
from laden.rulebook.rules import Rulebook


def skip_second_slots(rows: list[ListRow]) -> None:
    """In a numbered list, a thing of two slots may be written in both of them."""
    for _, group in groupby(rows, lambda row: (row.entry, row.depth, row.headings)):
        run = list(group)
        slots = run[0].listed("slots")
        is_plain = all(row.is_open and row.line.numbered and not row.counted for row in run)
        if is_plain and isinstance(slots, int) and slots > 1 and len(run) % slots == 0:
            for n, row in enumerate(run):
                row.kind = "skipped" if n % slots else row.kind


def size_by_headings(rows: list[ListRow], book: Rulebook) -> None:
    """Under "Petty items" or "Free to carry", a made-up thing has the slots of that name."""
    sizes = book.item["slots"].input_domain.names if "slots" in book.item else {}
    for row in rows if sizes else ():
        if row.is_open and row.headings and not (row.entry or "slots" in row.stated):
            size = row.headings[-1].bare.lower().partition(" ")[0]
            if size in sizes:
                row.figures.setdefault("slots", sizes[size])
