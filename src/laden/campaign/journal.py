"""The journal: who did what, with the dice and what it did to the numbers."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from laden.base.names import normalise
from laden.campaign.codec import exactly, restored
from laden.campaign.database import Damaged, digest
from laden.explain.changes import Difference, Shift
from laden.play.operations import Roll


class Reach(Struct, frozen=True):
    """A change's scope, by the names that the holders had then. Each list is sorted."""

    changes: tuple[str, ...] = ()
    gives_to: tuple[str, ...] = ()
    table: bool = False


class Entry(Struct, frozen=True):
    """One line of the journal, which is also the answer to a change."""

    revision: int
    time: datetime
    by: str
    op: str  # an operation's tag, or "new", "undo" or "redo"
    summary: str
    reach: Reach
    differences: list[Difference] = []
    dice: list[Roll] = []
    details: dict[str, Any] = {}
    original: int | None = None  # the change that an undo or a redo is about
    player: str | None = None  # the id of the character whose player made it
    holders: tuple[str, ...] = ()  # the ids of those whom it touched

    def is_about(self, name: str, holder: str | None) -> bool:
        """Whether it is by, or touches, the holder with this id, or else anyone of this name."""
        if holder and (self.holders or self.player):  # format 1 has only names
            return holder in (self.player, *self.holders)
        names = self.by, *self.reach.changes, *self.reach.gives_to
        return normalise(name) in map(normalise, names)

    def told_differences(self) -> list[str]:
        """Its differences in words, a line each."""
        changed = (each for each in self.differences if each.shifts or each.new_problems)
        if "lines" in self.details:  # a span's report has said what was used up
            changed = (each for each in changed if each.is_notable)
        return [line for each in changed for line in each.lines()]

    def __str__(self) -> str:
        return "\n".join([*self.details.get("lines", [self.summary]), *self.told_differences()])


class Tellings(Struct, frozen=True):
    """An entry as the GM and as players read it. They differ where it touched a secret."""

    gm: Entry
    players: Entry | None  # None if it is all secret

    def noting(self, notes: Sequence[str]) -> Tellings:
        """With notes for the GM alone, since a note on a file may give a secret away."""
        if not notes:
            return self
        notes = [*map(storable, notes)]
        details = self.gm.details | {"notes": [*self.gm.details.get("notes", ()), *notes]}
        return Tellings(replace(self.gm, details=details), self.players)


def storable(text: str) -> str:
    """It may quote a file's name, which need not be valid Unicode."""
    return text.encode(errors="replace").decode()


class Head(Struct, frozen=True):
    """Where a campaign stands at a revision.

    An undo reverses a change or a redo, and a redo reverses an undo. `undo` and `redo` are the
    revisions that each would reverse next, so neither ever searches the journal.
    """

    revision: int
    checksum: int
    undo: int | None = None
    redo: int | None = None


Direction = Literal["undo", "redo"]
_READ_AT_ONCE = 25
_HEADS = "SELECT revision, checksum, undo, redo FROM journal"


def latest(db: sqlite3.Connection) -> Head:
    return _head(db.execute(f"{_HEADS} ORDER BY revision DESC LIMIT 1").fetchone())


def head(db: sqlite3.Connection, revision: int) -> Head:
    return _head(db.execute(f"{_HEADS} WHERE revision = ?", [revision]).fetchone())


def _head(row: object) -> Head:
    try:
        return Head(*msgspec.convert(row, tuple[int, int, int | None, int | None]))
    except msgspec.ValidationError:
        raise Damaged from None


def tellings(db: sqlite3.Connection, first: int, last: int) -> list[Tellings]:
    rows = db.execute("SELECT entry FROM journal WHERE revision BETWEEN ? AND ?", [first, last])
    found = [_decode(data) for (data,) in rows]
    if [each.gm.revision for each in found] != list(range(first, last + 1)):
        raise Damaged
    return found


def backwards(db: sqlite3.Connection, first: int, last: int) -> Iterator[Tellings]:
    """The entries from `last` back to `first`, read only as far as they are asked for."""
    for end in range(last, first - 1, -_READ_AT_ONCE):
        yield from reversed(tellings(db, max(first, end - _READ_AT_ONCE + 1), end))


def entry_at(db: sqlite3.Connection, revision: int) -> Tellings:
    return tellings(db, revision, revision)[0]


def original(db: sqlite3.Connection, revision: int) -> Tellings:
    """The entry of the change that a revision is, or that it undoes or redoes."""
    told = entry_at(db, revision)
    return told if told.gm.original is None else entry_at(db, told.gm.original)


def answered(db: sqlite3.Connection, request: str) -> tuple[int, Tellings] | None:
    """The fingerprint of an earlier request with this id, and its answer."""
    query = "SELECT fingerprint, entry FROM journal WHERE request = ?"
    row = db.execute(query, [request]).fetchone()
    return (row[0], _decode(row[1])) if row else None


def events(db: sqlite3.Connection, first: int, last: int) -> Iterator[bytes]:
    """The stored events of each of some revisions, checked against the chain of checksums."""
    previous = head(db, first - 1)
    query = """SELECT revision, checksum, undo, redo, entry, data FROM journal
        JOIN events USING (revision) WHERE revision BETWEEN ? AND ? ORDER BY revision"""
    for *row, entry, data in db.execute(query, [first, last]):
        stored = _head(row)
        if not (isinstance(entry, bytes) and isinstance(data, bytes)):
            raise Damaged
        if stored != _following(previous, stored.undo, stored.redo, entry, data):
            raise Damaged
        previous = stored
        yield data
    if previous.revision != last:
        raise Damaged


def append(
    db: sqlite3.Connection,
    previous: Head,
    next_to_reverse: tuple[int | None, int | None],
    told: Tellings,
    events: bytes,
    request: tuple[str, int] | None,
) -> tuple[Head, Tellings]:
    """Store a revision. Gives where the campaign then stands, and the entry as it was stored."""
    entry = _encode(told)
    new = _following(previous, *next_to_reverse, entry, events)
    row = (*astuple(new), *(request or (None, None)), entry)
    db.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    db.execute("INSERT INTO events VALUES (?, ?)", [new.revision, events])
    return new, _decode(entry)


def _following(previous: Head, undo: int | None, redo: int | None, *data: bytes) -> Head:
    checksum = digest(b"\0".join([f"{previous.checksum} {undo} {redo}".encode(), *data]))
    return Head(previous.revision + 1, checksum, undo, redo)


# The stored form is spelled out, so that it stays put when Difference changes.

_SHIFT = (
    "name", "label", "before", "after", "unit", "headline", "before_at_least", "after_at_least",
    "before_unit",
)  # fmt: skip
_TYPES: dict[str, Any] = {
    "revision": int, "time": datetime, "by": str, "op": str, "summary": str, "reach": Reach,
    "dice": list[Roll], "original": int | None, "player": str | None, "holders": tuple[str, ...],
}  # fmt: skip


def _encode(told: Tellings) -> bytes:
    def row(each: Difference) -> list[object]:
        shifts = [[getattr(shift, name) for name in _SHIFT] for shift in each.shifts]
        return [each.who, shifts, each.new_problems, each.solved_problems, each.unweighed]

    def table(entry: Entry) -> dict[str, Any]:
        return asdict(entry) | {"differences": [*map(row, entry.differences)]}

    gm = table(told.gm)
    if told.players is None:
        gm["players"] = None
    elif differing := {k: value for k, value in table(told.players).items() if value != gm[k]}:
        gm["players"] = differing
    return msgspec.json.encode(gm, enc_hook=exactly, order="deterministic")


def _decode(data: bytes) -> Tellings:
    try:
        stored = msgspec.json.decode(data, type=dict[str, Any])
        gm = _entry(stored)
        if (differing := stored.get("players", {})) is None:
            return Tellings(gm, None)
        return Tellings(gm, _entry(stored | differing) if differing else gm)
    except (ValueError, TypeError, KeyError, ZeroDivisionError):
        raise Damaged from None


def _entry(stored: dict[str, Any]) -> Entry:
    """Format 1 lacks the last fields of an entry, a difference and a shift."""

    def shift(row: list[Any]) -> Shift:
        return Shift(**dict(zip(_SHIFT, map(restored, row), strict=False)))

    differences = [
        Difference(who, [*map(shift, shifts)], *rest)
        for who, shifts, *rest in stored["differences"]
    ]
    typed = {n: msgspec.convert(stored[n], wanted) for n, wanted in _TYPES.items() if n in stored}
    return Entry(**typed, differences=differences, details=restored(stored["details"]))
