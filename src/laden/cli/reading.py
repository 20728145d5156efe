"""Saying what Laden made of a list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from laden.base.errors import join_words, plural, quote
from laden.formats.lists.reading import Reading, RowReading, ThingReading

_WEIGHTS = {
    ("each",): "Weights are for each thing.",
    ("total",): "Weights are for the whole row.",
    ("each", "total"): "Some weights are for each thing, and some for the whole row.",
}


def summary(reading: Reading) -> Iterator[str]:
    if not (reading.characters or reading.stashes):
        return
    rows = [row for table in reading.tables for row in table.rows]
    things = [thing for row in rows for thing in row.things]
    owners = [*reading.characters, *(f"the stash {name}" for name in reading.stashes)]
    whose = join_words(owners, "and") if len(owners) < 7 else f"{len(owners):,} owners"
    kinds = Counter(row.kind for row in rows)
    counts = [
        f"{sum(thing.entry is not None for thing in things)} in the catalogue",
        *(plural(kinds[kind], kind) for kind in ("container", "heading", "total") if kinds[kind]),
    ]
    yield f"Read {reading.file} as {plural(len(things), 'thing')} for {whose}: {', '.join(counts)}."
    used = (table for table in reading.tables if any(row.things for row in table.rows))
    columns = {
        f"{quote(each.key)} as {each.role}": None
        for table in used
        for each in table.columns
        if each.role != "notes" and each.key.lower() != each.role
    }
    if columns:
        yield f"  Columns: {', '.join(list(columns)[:12])}."
    if weights := _WEIGHTS.get(tuple(reading.weights)):
        yield f"  {weights}"
    yield "  To see each row, and how to correct it, add --show-reading."


def in_full(reading: Reading) -> Iterator[str]:
    yield f"{reading.file}:"
    for table in reading.tables:
        if table.columns:
            columns = (f"{each.key} = {each.role}" for each in table.columns)
            yield f"  Columns: {', '.join(columns)}"
        yield from map(_row, table.rows)
    yield (
        "Correct it with --column TITLE=ROLE, --row NUMBER=KIND, --owner NAME, --as-stash or"
        f" --weights each|total. A column can be {join_words(reading.roles)}."
    )


def _row(row: RowReading) -> str:
    text = "; ".join(map(_thing, row.things)) or " | ".join(filter(None, row.cells))[:70]
    return f"  {row.key:>4}  {row.kind:<9}  {text}"


def _thing(thing: ThingReading) -> str:
    facts = [
        *(f"{field} {figure}" for field, figure in thing.figures.items()),
        "" if thing.weighed else "not weighed",
        thing.owner,
        f"in {thing.container}" if thing.container else thing.place,
    ]
    return f"{thing.count} × {thing.name}: {', '.join(filter(None, facts))}"
