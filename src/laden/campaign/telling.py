"""A change's entry in the journal, for the GM and for players."""

from __future__ import annotations

from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from laden.campaign.journal import Direction, Entry, Reach, Tellings, storable
from laden.party.secrets import conceal_happenings, concealed, is_disguise
from laden.play.operations import Operation, Outcome


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Stamp(Struct, frozen=True):
    """When a change is made, and by whom."""

    revision: int
    time: datetime
    by: str
    player: str | None

    def entry(self, operation: Operation, outcome: Outcome) -> Entry:
        scope = outcome.scope
        named = scope.named(outcome.before, outcome.party)
        return Entry(
            revision=self.revision,
            time=self.time,
            by=self.by,
            op=str(operation.__struct_config__.tag),
            summary=" ".join(storable(outcome.summary).split()),
            reach=Reach(tuple(sorted(named.changes)), tuple(sorted(named.gives_to)), scope.table),
            differences=outcome.differences,
            dice=list(outcome.dice),
            details=outcome.details,
            player=self.player,
            holders=tuple(sorted(scope.changes | scope.gives_to)),
        )

    def change(self, operation: Operation, outcome: Outcome) -> Tellings:
        gm, seen = self.entry(operation, outcome), _for_players(outcome)
        if seen is outcome:
            return Tellings(gm, gm)
        if outcome.happenings and not seen.happenings:
            return Tellings(gm, None)
        players = self.entry(operation, seen)
        if players.holders != gm.holders:  # "give" would say that there is a hidden giver
            players = replace(players, op="batch")
        return Tellings(gm, players)

    def reversal(self, way: Direction, outcome: Outcome, original: Tellings) -> Tellings:
        return Tellings(
            self._reversal(way, outcome, original.gm),
            original.players and self._reversal(way, _for_players(outcome), original.players),
        )

    def _reversal(self, way: Direction, outcome: Outcome, original: Entry) -> Entry:
        return Entry(
            revision=self.revision,
            time=self.time,
            by=self.by,
            op=way,
            summary=f"{'Undone' if way == 'undo' else 'Redone'}: {original.summary}",
            reach=original.reach,
            differences=outcome.differences,
            original=original.revision,
            player=self.player,
            holders=original.holders,
        )


def _for_players(outcome: Outcome) -> Outcome:
    before, after = outcome.before, outcome.party
    ids = before.by_id.keys() | after.by_id.keys()
    changed = [who for who in ids if before.by_id.get(who) is not after.by_id.get(who)]
    happenings = conceal_happenings(before, after, outcome.happenings)
    seen = concealed(before, changed), concealed(after, changed)
    if any(map(is_disguise, outcome.happenings)):  # the fall in worth would be its price
        return Outcome(seen[1], seen[1], happenings)
    if seen[0] is before and seen[1] is after and happenings is outcome.happenings:
        return outcome
    return Outcome(*seen, happenings)
