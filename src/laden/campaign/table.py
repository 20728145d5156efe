"""A campaign from one seat at the table: what that viewer sees, and what they may do.

The command line, the API and the pages all go through this, and it knows none of them.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from msgspec import Struct

from laden.base.errors import Code, LadenError, Refused, join_words, located
from laden.base.names import checked_name
from laden.campaign import format1, journal, real_clock
from laden.campaign.database import digest
from laden.campaign.journal import Direction, Entry, Tellings
from laden.campaign.staleness import plan_if_fresh
from laden.campaign.store import State
from laden.campaign.telling import Stamp, now
from laden.campaign.viewer import Viewer
from laden.party.character import Character
from laden.party.deeds import events_of
from laden.party.draft import apply
from laden.party.events import Event, reverse
from laden.party.party import Party
from laden.party.secrets import revealed
from laden.play.operations import CatchUp, Operation, Outcome, Scope


class Forbidden(Refused):
    """The rules would allow it, but not from this seat."""

    code: Code = "forbidden"


class _Revision(Struct):
    """A change that is worked out but not yet stored."""

    events: Sequence[Event]
    party: Party
    told: Tellings
    next_to_reverse: tuple[int | None, int | None]


class Table(Viewer):
    """A viewer who can also make changes.

    Each change is one transaction, and is signed `by` someone. With a `request_id`, a change that
    is sent twice acts once, and gets the first answer again. With `seen`, the revision that its
    author was looking at, it is refused if what it relies on has changed since.
    """

    def as_players_see(self) -> Table:
        """This seat with the players' view of the party, to make a change that one planned."""
        table = Table(self._store, self.player)
        table._conceals = True
        return table

    # What the viewer may do.

    def may_change(self, who: str, party: Party) -> bool:
        """Whether they may change the holder with this id: their own, or one that is nobody's."""
        if self.player in (None, who):
            return True
        holder = party.by_id.get(who)  # None is an animal that the same change brings in
        return not (isinstance(holder, Character) and holder.is_person)

    def check(self, scope: Scope, party: Party) -> None:
        """Raise Forbidden unless they may make a change of this scope."""
        if self.player is None:
            return
        if scope.table:
            raise Forbidden("only the GM can do that.")
        if others := [who for who in scope.changes if not self.may_change(who, party)]:
            names = join_words(sorted(party.holder(who).name for who in others))
            raise Forbidden(
                f"you play {party.holder(self.player).name}, so you can't change {names}."
            )

    def may_reverse(self, entry: Entry) -> bool:
        """A player can undo and redo only their own changes."""
        # An entry from format 1 has no ids, so the name that signed it has to do.
        is_old = not (entry.holders or entry.reach.table) and {*entry.reach.changes} <= {entry.by}
        return self.player in (None, format1.holder_id(entry.by) if is_old else entry.player)

    # Changes.

    def preview(self, operation: Operation, *, by: str | None = None) -> Entry:
        """The answer that `apply` would give, if they may. Nothing is stored."""
        state = self._state()
        party = state.party
        if real_clock.comes_first(party, operation):
            party = real_clock.caught_up(party)
        outcome = operation.run(self.view(party))
        return self._stamp(by, state).entry(operation, outcome)

    def apply(
        self,
        operation: Operation,
        *,
        by: str | None = None,
        request_id: str | None = None,
        seen: int | None = None,
        notes: Sequence[str] = (),
    ) -> Entry:
        """Make a change. The GM's entry keeps any `notes` on the files that it came from."""
        state = self._state()
        if real_clock.comes_first(state.party, operation):
            caught_up = Table(self._store).apply(CatchUp(), by=real_clock.SIGNED).revision
            seen = caught_up if seen == caught_up - 1 else seen
        plan = partial(self._plan_apply, operation, by, seen, notes)
        return self._commit(plan, request_id, operation)

    def catch_up(self) -> Entry | None:
        """Put out what has run out on the real clock, but not while changes are being undone."""
        state = self._state()
        if state.head.redo or not real_clock.is_overdue(state.party):
            return None
        Table(self._store).apply(CatchUp(), by=real_clock.SIGNED, seen=state.head.revision)
        return self.log(1)[0]

    def undo(
        self, *, by: str | None = None, request_id: str | None = None, seen: int | None = None
    ) -> Entry:
        """Take back the latest change that still stands. The journal keeps both."""
        return self._commit(partial(self._plan_reversal, "undo", by, seen), request_id, "undo")

    def redo(
        self, *, by: str | None = None, request_id: str | None = None, seen: int | None = None
    ) -> Entry:
        """Make the latest undone change again, with the same dice, unless another came since."""
        return self._commit(partial(self._plan_reversal, "redo", by, seen), request_id, "redo")

    def _commit(
        self,
        plan: Callable[[sqlite3.Connection, State], _Revision],
        request_id: str | None,
        asked: object,
    ) -> Entry:
        request = None
        if request_id is not None:
            with located("request id"):
                request = checked_name(request_id), _fingerprint(asked)
        with self._store.transaction(write=True) as db:
            if request and (earlier := journal.answered(db, request[0])):
                if earlier[0] != request[1] or not (answer := self._reading(earlier[1])):
                    message = "that request id was used for another change. Use a new one."
                    raise LadenError(message, code="duplicate")
                return answer
            state = self._store.state(db)
            new = plan(db, state)
            told = self._store.append(
                db, state, new.events, new.party, new.told, new.next_to_reverse, request
            )
        answer = self._reading(told)
        assert answer  # a player can make no change that is a secret from players
        return answer

    def _plan_apply(
        self,
        operation: Operation,
        by: str | None,
        seen: int | None,
        notes: Sequence[str],
        db: sqlite3.Connection,
        state: State,
    ) -> _Revision:
        latest, party = state.head.revision, state.party
        stamp = self._stamp(by, state)

        def blame(age: int) -> str:
            last = self._reading(journal.entry_at(db, latest - age))
            return f"The last change there, by {last.by}: {last.summary}" if last else ""

        outcome = plan_if_fresh(
            lambda party: operation.run(self.view(party)),
            party,
            age=0 if seen is None else latest - seen if seen >= 0 else -1,
            history=lambda count: self._store.rewind(db, state, max(0, latest - count)),
            blame=blame,
        )
        self.check(outcome.scope, party)
        if outcome.before is not party:  # it was planned on what players see
            happenings = revealed(party, outcome.happenings)
            outcome = Outcome(party, apply(party, events_of(happenings)), happenings)
        told = stamp.change(operation, outcome).noting(notes)
        return _Revision(outcome.events, outcome.party, told, (latest + 1, None))

    def _plan_reversal(
        self, way: Direction, by: str | None, seen: int | None, db: sqlite3.Connection, state: State
    ) -> _Revision:
        latest, target = state.head.revision, getattr(state.head, way)
        if target is None:
            raise Refused(f"there is nothing to {way}.")
        first = journal.original(db, target)
        if not self.may_reverse(first.gm):
            known = first.players
            whose = f"this one is {known.by}'s: {known.summary}" if known else "this one isn't."
            raise Forbidden(f"you can {way} only your own changes, and {whose}")
        if seen not in (None, latest):
            last = self._reading(journal.entry_at(db, latest))
            news = f" {last.by}: {last.summary}" if last else ""
            raise Refused(f"things have changed since you looked.{news}", code="stale")
        events = reverse(self._store.events(db, state, target, state.party.rules))
        outcome = Outcome(state.party, apply(state.party, events), tuple(events))
        told = self._stamp(by, state).reversal(way, outcome, first)
        earlier = journal.head(db, target - 1)
        reversals = (earlier.undo, latest + 1) if way == "undo" else (latest + 1, earlier.redo)
        return _Revision(events, outcome.party, told, reversals)

    def _stamp(self, by: str | None, state: State) -> Stamp:
        """A player signs with their character's name, and no player's is the GM's."""
        if self.player is not None:
            name = state.party.holder(self.player).name
            by = "GM (player)" if name == "GM" else name
        return Stamp(state.head.revision + 1, now(), checked_name(by or "GM"), self.player)


def _fingerprint(asked: object) -> int:
    plain = msgspec.to_builtins(asked, enc_hook=str, order="sorted")
    text = json.dumps(plain).replace('"to": null', '"to": "carried"')  # as format 1 stored them
    return digest(b"\0" + text.encode())
