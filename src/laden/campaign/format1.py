"""Reading the revisions that a campaign has from format 1.

That format kept each holder's present record under their name, and for each revision a patch
that gives the records from before it. Those tables stay as they are when a campaign is upgraded,
so its old changes can still be undone.
"""

from __future__ import annotations

import sqlite3
import zlib
from functools import reduce
from operator import xor

from msgspec.structs import replace

from laden.base import limits
from laden.base.documents import parse
from laden.campaign import codec, journal
from laden.campaign.database import Damaged, digest
from laden.party.events import Adopted, Event, Joined, Left
from laden.party.party import Party
from laden.party.reader import read_party
from laden.rulebook.rules import Rulebook

_RULES = ""  # the name of the rules' record, which no holder can have

Records = dict[str, bytes]


def identity(db: sqlite3.Connection) -> str:
    """Format 1 has no campaign id, so its first entry stands for one."""
    start, entry = journal.head(db, 0), journal.entry_at(db, 0).gm
    return f"{digest(f'{start.checksum} {entry.time}'.encode()):014x}"


def holder_id(name: str) -> str:
    return f"@{digest(name.encode()) >> 4:013x}"


def party(db: sqlite3.Connection, last: int, known: Rulebook | None) -> Party:
    """The party at `last`, the last revision in this format."""
    return _party(_checked(db, _records(db), last), known)


def events(db: sqlite3.Connection, revision: int, last: int, known: Rulebook) -> list[Event]:
    """A revision as events: those whom it changed leave as they were, and join as they became."""
    later = _records(db)
    for undone in range(last, revision, -1):
        later = _before(db, later, undone)
    earlier = _checked(db, _before(db, _checked(db, later, revision), revision), revision - 1)
    before, after = _party(earlier, known), _party(later, known)
    if earlier[_RULES] != later[_RULES]:
        return [Adopted(before, after)]
    changed = {
        name for name in earlier.keys() | later.keys() if earlier.get(name) != later.get(name)
    }
    left = [Left((h,), n) for n, h in enumerate(before.holders) if h.name in changed]
    joined = [Joined((h,), n) for n, h in enumerate(after.holders) if h.name in changed]
    return [*reversed(left), *joined]


def _records(db: sqlite3.Connection) -> Records:
    return dict(db.execute("SELECT name, data FROM records"))


def _before(db: sqlite3.Connection, records: Records, revision: int) -> Records:
    """A patch is a record's old text, compressed with its new text as the dictionary."""
    records = dict(records)
    for name, patch in db.execute("SELECT name, patch FROM patches WHERE revision = ?", [revision]):
        if patch is None:
            records.pop(name, None)
            continue
        try:
            unpacker = zlib.decompressobj(zdict=records.get(name) or b" ")
            records[name] = unpacker.decompress(patch, limits.FILE_BYTES + 1)
        except (zlib.error, TypeError):
            raise Damaged from None
    return records


def _checked(db: sqlite3.Connection, records: Records, revision: int) -> Records:
    if not all(isinstance(name, str) and isinstance(data, bytes) for name, data in records.items()):
        raise Damaged
    checksums = (digest(name.encode() + b"\0" + data) for name, data in records.items())
    if _RULES not in records or reduce(xor, checksums) != journal.head(db, revision).checksum:
        raise Damaged
    return records


def _party(records: Records, known: Rulebook | None) -> Party:
    rules = codec.stored_rules(parse(records[_RULES], "JSON"), known)
    stored = {name: parse(data, "JSON") for name, data in records.items() if name != _RULES}
    holders = []
    for name in sorted(stored, key=lambda name: stored[name]["position"]):
        section, key = (
            ("stashes", "stash") if "stash" in stored[name] else ("characters", "character")
        )
        (holder,) = read_party({section: {name: stored[name][key]}}, book=rules.book).holders
        holders.append(replace(holder, rules=rules, id=holder_id(name)))
    return Party(rules).update(*holders)
