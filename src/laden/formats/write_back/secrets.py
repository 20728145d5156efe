"""Writing stand-ins, which `party/secrets.py` makes of unidentified things, into a file.

A stand-in never changes what a row is. It only says how many of a row there are and where, or
else becomes a plain new row that has its cover for a name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from laden.merge.gear import MergedGear
from laden.merge.imports import last_import
from laden.merge.matching import known_as
from laden.party.character import Character
from laden.party.item import Item, walk
from laden.party.party import Party
from laden.party.secrets import concealed


def as_players_see(ours: Character, items: Sequence[Item]) -> tuple[Item, ...]:
    party = Party(ours.rules).update(replace(ours, items=tuple(items)))
    return concealed(party).by_id[ours.id].items


def players_gear(ours: Character, theirs: Character, merged: MergedGear) -> tuple[Item, ...]:
    """A player's merged gear, with each stand-in tied only to a row that they know it to be.

    An id may say what a thing is, so a row that only has the right one would confirm a guess.
    What the file has news of is left to the file, until the GM takes that news.
    """
    base = last_import(ours)
    covers = dict(ours.imported.covers if ours.imported else ())
    own = {found.item.source_id for found in walk(base.items if base else ())}
    names = {f.item.source_id: known_as(f.item.kind, covers) for f in walk(theirs.items)}
    waiting = set(merged.held_rows)

    def tied(item: Item) -> Item | None:
        row = item.source_id
        if item.kind.truth and item.name in merged.held_back:
            if row in waiting:
                waiting.remove(row)
                return replace(item, count=1)
            return replace(item, source_id="") if item.contents else None
        if item.kind.truth and row not in own and names.get(row) != item.name:
            return replace(item, source_id="")
        return item

    return tuple(_changed(merged.items, tied))


def without_secret_ids(items: Sequence[Item]) -> tuple[Item, ...]:
    return tuple(_changed(items, lambda i: replace(i, source_id="") if i.kind.truth else i))


def _changed(items: Iterable[Item], change: Callable[[Item], Item | None]) -> Iterator[Item]:
    for item in filter(None, map(change, items)):
        yield replace(item, contents=tuple(_changed(item.contents, change)))
