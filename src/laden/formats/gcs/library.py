"""A GCS library of equipment as entries of a catalogue."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from laden.base.documents import Data
from laden.base.errors import LadenError
from laden.base.names import normalise
from laden.formats.gcs.document import Document, GcsRow, name_from, walk
from laden.formats.gcs.sheet import HALVES, Sheet
from laden.formats.sources import Parsed
from laden.rulebook.rules import Rulebook


def read_library(document: Document, book: Rulebook) -> Parsed:
    """Every row of a library, at any depth. A container comes packed with its children."""
    rows = list(walk(document.rows))
    if not all(map(_is_item, rows)):
        raise LadenError(
            "is a GCS library, but not of equipment. Give a .eqp file.", code="unreadable"
        )
    if "weight" not in book.item:
        raise LadenError(
            f"gives weights, which items in {book.name} don't have.", code="unreadable"
        )
    sheet = Sheet(document)
    sheet.find_effects(rows)
    same_game = all(book.stats.get(name) for name in HALVES.values())
    unit = " lb" if book.item["weight"].spec.unit else ""
    entries: dict[str, tuple[str, Data]] = {}
    tried: dict[str, Iterator[int]] = {}
    for row in rows:
        entry = _listed(sheet.gear.entry(row, 1, acting=False))
        name = entry.pop("name")
        if not same_game:
            entry = {"weight": f"{entry['weight']}{unit}"} if "weight" in entry else {}
        # Libraries list one name at several tech levels.
        level = name_from(f"{name[:180]} (TL{row.tech_level[:9]})") if row.tech_level else name
        for option in (name, level):
            if entries.setdefault(normalise(option), (option, entry))[1] == entry:
                break
        else:
            numbers = tried.setdefault(normalise(level), count(2))
            option = next(
                o for n in numbers if normalise(o := f"{level[:190]} #{n}") not in entries
            )
            entries[normalise(option)] = option, entry
    if not same_game:
        sheet.notes.append(f"only the weights are read, since {book.name} is another game.")
    return dict(entries.values()), list(dict.fromkeys(sheet.notes))


def _listed(entry: Data) -> Data:
    """Without the ids of a library's rows, which every copy would share."""
    listed = {key: value for key, value in entry.items() if key != "builtin_source_id"}
    if "contents" in entry:
        unweighed = {"builtin_unweighed": True}
        inner = map(_listed, entry["contents"])
        listed["contents"] = [each if "weight" in each else each | unweighed for each in inner]
    return listed


def _is_item(row: GcsRow) -> bool:
    if row.type:
        return row.type in ("equipment", "equipment_container")
    return str(row.id)[:1] in ("e", "E", "")
