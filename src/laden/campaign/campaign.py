"""A campaign: the one thing in Laden that changes."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from laden.base.names import checked_name
from laden.campaign import database, journal
from laden.campaign.journal import Entry, Reach, Tellings
from laden.campaign.store import Store
from laden.campaign.table import Table
from laden.campaign.telling import now
from laden.party.item import walk
from laden.party.party import Party
from laden.play.operations import Adopt
from laden.rulebook.rules import Rulebook


class Campaign(Table):
    """A campaign file, from the GM's seat. Any number of threads and processes may use it."""

    @classmethod
    def create(cls, path: str | PathLike[str], party: Party, *, by: str = "GM") -> Self:
        """Start a campaign where no file is yet."""
        summary = f"The campaign starts, under {party.rules.book.title}."
        start = Entry(0, now(), checked_name(by), "new", summary, Reach(table=True))
        store = Store(Path(path))
        store.create(_with_own_ids(party), Tellings(start, start).noting(party.notes))
        return cls(store)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Open a campaign. One that is damaged, or from a newer Laden, is refused untouched."""
        store = Store(Path(path))
        with store.transaction() as db:
            database.check(db, store.path)
            store.state(db)
        return cls(store)

    @property
    def identity(self) -> str:
        """What tells it from every other campaign, even one that later has the same file name."""
        return self._state().identity

    @property
    def began_in_format_1(self) -> bool:
        return self._state().last_in_format_1 >= 0

    def checksum(self, revision: int) -> int | None:
        """Stands for the whole journal up to a revision. None if there is no such revision."""
        with self._store.transaction() as db:
            is_there = 0 <= revision <= journal.latest(db).revision
            return journal.head(db, revision).checksum if is_there else None

    def backup(self) -> bytes:
        """The whole file at one revision, even while others are changing it."""
        with self._store.transaction() as db:
            return db.serialize()

    def seat(self, player: str | None) -> Table:
        """The same campaign for the player of the character with this id, or for the GM."""
        return Table(self._store, player)

    def adopt(self, book: Rulebook, *, by: str = "GM", preview: bool = False) -> Entry:
        """Take up another rulebook, such as a changed house rule, or only `preview` that."""
        return (self.preview if preview else self.apply)(Adopt(book.source), by=by)

    def __repr__(self) -> str:
        return f"<Campaign {self.path}>"


def _with_own_ids(party: Party) -> Party:
    """Holders that were built apart, or copied, may have the same id for two items."""
    ids = [found.item.id for holder in party.holders for found in walk(holder.items)]
    if len(set(ids)) == len(ids):
        return party
    new = {holder.id: holder.with_own_ids() for holder in party.holders}
    time = party.time.with_ids({old: holder.id for old, holder in new.items()})
    return replace(party, time=time).update(*new.values())
