"""A campaign: the one thing in Laden that changes."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from laden.base.errors import LadenError, Refused, located
from laden.base.names import checked_name
from laden.campaign import database, journal, records
from laden.campaign.database import Damaged
from laden.campaign.journal import Direction, Entry, Mark
from laden.campaign.records import Edits, State
from laden.campaign.staleness import check_view
from laden.explain.changes import Difference, difference
from laden.party.item import walk
from laden.party.party import Party
from laden.party.reader import read_party
from laden.party.writer import party_data
from laden.play.operations import Adopt, Operation, Reach
from laden.rulebook.rules import Rulebook


class _Plan(Struct):
    """A change that is worked out but not yet stored."""

    entry: Entry
    mark: Mark
    edits: Edits
    state: State


class Campaign:
    """A campaign file. Any number of threads and processes may use it at once.

    Each change is one transaction, and is signed `by` someone. With a `request_id`, a change that
    is sent twice acts once, and gets the first answer again. With `seen`, the revision that its
    author was looking at, it is refused if what it relies on has changed since.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)
        self._lock = threading.Lock()
        self._state: State | None = None

    @classmethod
    def create(cls, path: str | PathLike[str], party: Party, *, by: str = "GM") -> Self:
        """Start a campaign where no file is yet."""
        self = cls(path)
        edits = records.write(_with_own_ids(party))
        state = records.read(edits)
        summary = f"The campaign starts, under {party.rules.name}."
        entry = Entry(0, _now(), checked_name(by), "new", summary, Reach(table=True))
        with database.creating(self.path) as db:
            _store(db, edits, state)
            journal.append(db, Mark(0, state.checksum), entry, {})
        self._state = state
        return self

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Open a campaign. One that is damaged, or from a newer Laden, is refused untouched."""
        self = cls(path)
        with self._transaction() as db:
            database.check(db, self.path)
            self._catch_up(db)
        return self

    @property
    def revision(self) -> int:
        """It starts at 0, and goes up by one with each change, undo and redo. Cheap to poll."""
        with self._transaction() as db:
            return journal.latest(db).revision

    @property
    def party(self) -> Party:
        return self.snapshot()[1]

    def snapshot(self) -> tuple[int, Party]:
        """The revision, and the party at that very revision."""
        with self._transaction() as db:
            mark, state = self._catch_up(db)
        return mark.revision, state.party

    def log(self, limit: int = 50, *, before: int | None = None) -> list[Entry]:
        """The latest entries, or the latest `before` a revision, with the oldest first."""
        with self._transaction() as db:
            last = journal.latest(db).revision
            last = last if before is None else min(last, before - 1)
            first = max(0, last - limit + 1)
            return journal.entries(db, first, last) if first <= last else []

    def next(self, direction: Direction) -> Entry | None:
        """The change that "undo" would take back, or that "redo" would make again."""
        with self._transaction() as db:
            revision = getattr(journal.latest(db), direction)
            return None if revision is None else _original(db, revision)

    def preview(self, operation: Operation | Adopt, *, by: str = "GM") -> Entry:
        """The answer that `apply` would give. Nothing is stored."""
        with self._transaction() as db:
            mark, state = self._catch_up(db)
        return _running(operation, checked_name(by), mark, state).entry

    def apply(
        self,
        operation: Operation | Adopt,
        *,
        by: str = "GM",
        request_id: str | None = None,
        seen: int | None = None,
    ) -> Entry:
        """Make a change."""

        def plan(db: sqlite3.Connection, mark: Mark, state: State) -> _Plan:
            if seen is not None and seen != mark.revision:
                check_view(db, operation, seen, mark, state)
            return _running(operation, checked_name(by), mark, state)

        return self._commit(plan, request_id, operation)

    def adopt(self, book: Rulebook, *, by: str = "GM", preview: bool = False) -> Entry:
        """Take up another rulebook, such as a changed house rule, or only `preview` that."""
        return (self.preview if preview else self.apply)(Adopt(book.source), by=by)

    def undo(
        self, *, by: str = "GM", request_id: str | None = None, seen: int | None = None
    ) -> Entry:
        """Take back the latest change that still stands. The journal keeps both."""
        return self._reverse("undo", checked_name(by), request_id, seen)

    def redo(
        self, *, by: str = "GM", request_id: str | None = None, seen: int | None = None
    ) -> Entry:
        """Make the latest undone change again, with the same dice, unless another came since."""
        return self._reverse("redo", checked_name(by), request_id, seen)

    def _reverse(self, way: Direction, by: str, request: str | None, seen: int | None) -> Entry:
        def plan(db: sqlite3.Connection, mark: Mark, state: State) -> _Plan:
            if seen is not None and seen != mark.revision:
                last = journal.entry(db, mark.revision)
                raise Refused(f"things have changed since you looked. {last.by}: {last.summary}")
            return _reversing(db, way, by, mark, state)

        return self._commit(plan, request, way)

    def _commit(
        self,
        planner: Callable[[sqlite3.Connection, Mark, State], _Plan],
        request: str | None,
        asked: object,
    ) -> Entry:
        fingerprint = None
        if request is not None:
            with located("request id"):
                request, fingerprint = checked_name(request), _fingerprint(asked)
        with self._transaction(write=True) as db:
            if request and (earlier := journal.answered(db, request)):
                if earlier[0] != fingerprint:
                    raise LadenError("that request id was used for another change. Use a new one.")
                return earlier[1]
            mark, old = self._catch_up(db)
            plan = planner(db, mark, old)
            _store(db, plan.edits, plan.state)
            back = {n: records.make_patch(data, old.data(n)) for n, data in plan.edits.items()}
            # Should the commit fail, the checksums differ and the next read goes back.
            self._state = plan.state
            return journal.append(db, plan.mark, plan.entry, back, request, fingerprint)

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, database.transaction(self.path, write=write) as db:
            yield db

    def _catch_up(self, db: sqlite3.Connection) -> tuple[Mark, State]:
        """Read the records that others have changed."""
        mark, state = journal.latest(db), self._state
        if state is None or state.checksum != mark.checksum:
            known = state.records if state else {}
            stored = dict(db.execute("SELECT name, checksum FROM records"))
            edits: Edits = dict.fromkeys(known.keys() - stored.keys())
            for name, checksum in stored.items():
                if name not in known or known[name].checksum != checksum:
                    edits[name] = _fetch(db, name, checksum)
            with located(self.path):
                state = records.read(edits, state)
            if state.checksum != mark.checksum:
                raise Damaged
            self._state = state
        return mark, state

    def __repr__(self) -> str:
        return f"<Campaign {self.path}>"


def _running(operation: Operation | Adopt, by: str, mark: Mark, old: State) -> _Plan:
    outcome = operation.run(old.party)
    edits = records.write(outcome.party, old)
    new = records.read(edits, old)  # so what can't be read back is never stored
    revision, op = mark.revision + 1, str(operation.__struct_config__.tag)
    summary = " ".join(outcome.summary.encode(errors="replace").decode().split())
    entry = Entry(
        revision, _now(), by, op, summary, operation.reach(old.party),
        _differences(old, new, edits), list(outcome.dice), outcome.details,
    )  # fmt: skip
    return _Plan(entry, Mark(revision, new.checksum, undo=revision), edits, new)


def _reversing(db: sqlite3.Connection, way: Direction, by: str, mark: Mark, old: State) -> _Plan:
    target, revision = getattr(mark, way), mark.revision + 1
    if target is None:
        raise Refused(f"there is nothing to {way}.")
    patches, earlier = journal.patches(db, target), journal.mark(db, target - 1)
    edits = {name: records.apply_patch(old.data(name), patch) for name, patch in patches.items()}
    new = records.read(edits, old)
    if new.checksum != earlier.checksum:
        raise Damaged
    first = _original(db, target)
    entry = Entry(
        revision, _now(), by, way, f"{way.capitalize()}ne: {first.summary}", first.reach,
        _differences(old, new, edits), original=first.revision,
    )  # fmt: skip
    undo, redo = (earlier.undo, revision) if way == "undo" else (revision, earlier.redo)
    return _Plan(entry, Mark(revision, new.checksum, undo, redo), edits, new)


def _original(db: sqlite3.Connection, revision: int) -> Entry:
    entry = journal.entry(db, revision)
    return entry if entry.original is None else journal.entry(db, entry.original)


def _differences(old: State, new: State, edits: Edits) -> list[Difference]:
    before, after = old.party.characters, new.party.characters
    touched: Iterable[str] = after if records.RULES in edits else (n for n in after if n in edits)
    return [difference(before[name], after[name]) for name in touched if name in before]


def _store(db: sqlite3.Connection, edits: Edits, state: State) -> None:
    for name, data in edits.items():
        if data is None:
            db.execute("DELETE FROM records WHERE name = ?", [name])
        else:
            row = name, state.records[name].checksum, data
            db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)


def _fetch(db: sqlite3.Connection, name: str, checksum: int) -> bytes:
    (data,) = db.execute("SELECT data FROM records WHERE name = ?", [name]).fetchone() or [None]
    if not (isinstance(name, str) and isinstance(data, bytes)):
        raise Damaged
    if records.digest(name, data) != checksum:
        raise Damaged
    return data


def _fingerprint(asked: object) -> int:
    plain = msgspec.to_builtins(asked, enc_hook=str, order="sorted")
    return records.digest("", json.dumps(plain).encode())


def _with_own_ids(party: Party) -> Party:
    """Holders that were built apart, or copied, may have the same id for two items."""
    ids = [path.item.id for holder in party.holders for path in walk(holder.items)]
    if len(set(ids)) == len(ids):
        return party
    return read_party(party_data(party, ids=True), book=party.rules.book)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
