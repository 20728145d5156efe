"""The SQLite file and its transactions. docs/campaign-format.md describes the format."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path

from laden.base.errors import LadenError, Refused
from laden.base.files import write_file

VERSION = 2
APPLICATION = int.from_bytes(b"Ladn")
WAIT_SECONDS = 60  # for another process's change
WHOLLY_CHECKED_BYTES = 8 * 2**20  # a larger file is checked only where it is read

_JOURNAL = f"""
PRAGMA application_id = {APPLICATION};
CREATE TABLE journal (
    revision INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, undo INTEGER, redo INTEGER,
    request TEXT, fingerprint INTEGER, entry BLOB NOT NULL
);
CREATE UNIQUE INDEX requests ON journal (request) WHERE request IS NOT NULL
"""
_SINCE_FORMAT_1 = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE events (revision INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE snapshot (
    identity TEXT NOT NULL, revision INTEGER NOT NULL, last_in_format_1 INTEGER NOT NULL,
    checksum INTEGER NOT NULL, data BLOB NOT NULL
)
"""


class Damaged(Exception):
    """What was read is not what was written. A transaction turns this into a message."""


def digest(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=7).digest())


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def upgrade(db: sqlite3.Connection) -> None:
    """Add what format 1 lacks. It is part of the transaction, so a killed program leaves none."""
    for statement in _SINCE_FORMAT_1.split(";"):
        db.execute(statement)


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of what is done inside, or none of it."""
    with _storable_text(), _connected(path, write) as db:
        (application,) = db.execute("PRAGMA application_id").fetchone()
        if application != APPLICATION:
            raise _not_a_campaign(path).at(path)
        if (found := version(db)) > VERSION:
            raise LadenError(f"is from a newer Laden (format {found}). Upgrade Laden.").at(path)
        if found < 1:
            raise Damaged
        yield db


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """A new campaign, which is made in memory so that its file appears whole or not at all."""
    with _storable_text(), closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(_JOURNAL)
        upgrade(db)
        yield db
        write_file(path, db.serialize())


def check(db: sqlite3.Connection, path: Path) -> None:
    """Look for damage, in a time that doesn't grow with a long journal."""
    size, (page,) = path.stat().st_size, db.execute("PRAGMA page_size").fetchone()
    if size % page:
        raise Damaged
    if db.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')").fetchone():
        raise Damaged  # Laden makes none, and one could run for ever
    if size <= WHOLLY_CHECKED_BYTES and db.execute("PRAGMA quick_check").fetchone() != ("ok",):
        raise Damaged


@contextmanager
def _storable_text() -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise LadenError(f"some text has {half}, which is no character. Take it out.") from None


@contextmanager
def _connected(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    # A connection for each transaction suits any thread, and leaves an idle file closed.
    # The default rollback journal, unlike a write-ahead log, keeps all data in the one file.
    try:
        if path.is_dir():
            raise LadenError("is a folder. Name a campaign's file.").at(path)
        if not path.is_file():
            problem = "there is no such file."
            raise LadenError(problem, code="missing", thing=str(path), argument="new").at(path)
        opened = sqlite3.connect(path.absolute(), timeout=WAIT_SECONDS, isolation_level=None)
        with closing(opened) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            if write:  # with less, a power cut just after a commit can bring the journal back
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("PRAGMA fullfsync = ON")  # macOS otherwise stops at the drive's cache
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except (sqlite3.Error, UnicodeDecodeError, Damaged) as error:
        raise _explained(path, error).at(path) from None
    except OSError as error:
        raise LadenError(f"can't be opened: {error.strerror}.").at(path) from None


def _explained(path: Path, error: Exception) -> LadenError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _not_a_campaign(path)
        case sqlite3.SQLITE_BUSY:
            return Refused("another program has it locked. Nothing changed; try again.")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return LadenError(f"{error}. Nothing changed. Free some space, and try again.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return LadenError(f"{error}. Check its permissions, and its folder's.")
    return LadenError("is damaged, and was left as it is. Go back to a copy of it.")


def _not_a_campaign(path: Path) -> LadenError:
    if path.suffix.lower() == ".laden":
        return LadenError("is damaged or is not a campaign, and was left as it is.")
    named = f'"{path}"' if " " in str(path) else path
    problem = "is not a campaign, and Laden changes only those."
    return LadenError(problem, thing=str(named), argument="convert")
