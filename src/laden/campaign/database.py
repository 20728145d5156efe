"""The SQLite file and its transactions. docs/campaigns.md describes the format."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from laden.base.errors import LadenError, Refused

VERSION = 1
APPLICATION = int.from_bytes(b"Ladn")
WAIT_SECONDS = 60  # for another process's change
WHOLLY_CHECKED_BYTES = 8 * 2**20  # a larger file is checked only where it is read

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
CREATE TABLE records (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE journal (
    revision INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, undo INTEGER, redo INTEGER,
    request TEXT, fingerprint INTEGER, entry BLOB NOT NULL
);
CREATE UNIQUE INDEX requests ON journal (request) WHERE request IS NOT NULL;
CREATE TABLE patches (
    revision INTEGER, name TEXT, patch BLOB, PRIMARY KEY (revision, name)
) WITHOUT ROWID
"""


class Damaged(Exception):
    """What was read is not what was written. A transaction turns this into a message."""


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of what is done inside, or none of it."""
    with _connected(path, write) as db:
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION:
            raise _not_a_campaign(path)
        if version > VERSION:
            raise LadenError(f"{path}: is from a newer Laden (format {version}). Upgrade Laden.")
        if version != VERSION:
            raise Damaged
        yield db


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """The first transaction of a new file, which is removed again if that fails."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise LadenError(f"{path}: already exists. Choose another name.") from None
    except (OSError, ValueError) as error:
        raise LadenError(f"{path}: can't be made: {getattr(error, 'strerror', error)}.") from None
    try:
        with _connected(path, write=True) as db:
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            yield db
    except BaseException:
        path.unlink()
        raise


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
def _connected(path: Path, write: bool) -> Iterator[sqlite3.Connection]:
    # A connection for each transaction suits any thread, and leaves an idle file closed.
    # The default rollback journal, unlike a write-ahead log, keeps all data in the one file.
    try:
        if path.is_dir():
            raise LadenError(f"{path}: is a folder. Name a campaign's file.")
        if not path.is_file():
            raise LadenError(
                f"{path}: there is no such file.", code="missing", thing=str(path), argument="new"
            )
        opened = sqlite3.connect(path.absolute(), timeout=WAIT_SECONDS, isolation_level=None)
        with closing(opened) as db:
            db.execute("PRAGMA trusted_schema = OFF")
            if write:  # with less, a power cut just after a commit can bring the journal back
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute(
                    "PRAGMA fullfsync = ON"
                )  # on macOS, a plain sync stops at the drive's cache
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except (sqlite3.Error, UnicodeDecodeError, Damaged) as error:
        raise _explained(path, error) from None
    except OSError as error:
        raise LadenError(f"{path}: can't be opened: {error.strerror}.") from None


def _explained(path: Path, error: Exception) -> LadenError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _not_a_campaign(path)
        case sqlite3.SQLITE_BUSY:
            return Refused(f"{path}: another program has it locked. Nothing changed; try again.")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return LadenError(f"{path}: {error}. Nothing changed. Free some space, and try again.")
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return LadenError(f"{path}: {error}. Check its permissions, and its folder's.")
    return LadenError(f"{path}: is damaged, and was left as it is. Go back to a copy of it.")


def _not_a_campaign(path: Path) -> LadenError:
    if path.suffix.lower() == ".laden":
        return LadenError(f"{path}: is damaged or is not a campaign, and was left as it is.")
    named = f'"{path}"' if " " in str(path) else path
    return LadenError(
        f"{path}: is not a campaign, and Laden changes only those.",
        thing=str(named),
        argument="convert",
    )
