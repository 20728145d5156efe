"""Answers of the optimiser that players have sent to the GM.

A player sends only an answer's id, so what the GM reads is what would be applied. Proposals are
no part of the campaign, and last only while it is served.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from laden.base.errors import Refused
from laden.campaign import Entry, Forbidden, Table
from laden.web.searching import Finding
from laden.web.snapshot import Snapshot

ProposalState = Literal["waiting", "applied", "dismissed", "stale"]


class PlayerProposal(Struct):
    who: str  # the id of the sender's character
    finding: Finding
    standing: ProposalState = "waiting"

    @property
    def id(self) -> str:
        return self.finding.found.id


class Proposals:
    """A player has one at a time. It stays until they have seen what came of it, and close it."""

    def __init__(self) -> None:
        self._by_player: dict[str, PlayerProposal] = {}

    def shown_to(self, viewer: str | None, now: Snapshot) -> list[PlayerProposal]:
        """The GM sees all that wait, and a player their own."""
        present = [each for each in list(self._by_player.values()) if each.who in now.members]
        if viewer is None:
            return [each for each in present if each.standing == "waiting"]
        return [each for each in present if each.who == viewer]

    def get(self, viewer: str | None, proposal_id: str) -> PlayerProposal:
        for each in list(self._by_player.values()):
            if each.id == proposal_id and viewer in (None, each.who):
                return each
        raise Refused("that proposal is no longer open.", code="gone")

    def send(self, table: Table, finding: Finding) -> PlayerProposal:
        if table.player is None:
            raise Refused("the GM needs no proposal, and can apply the answer.")
        earlier = self._by_player.get(table.player)
        if earlier and earlier.finding is finding:
            return earlier
        if obstacle := finding.obstacle(table.party):
            raise obstacle
        if finding.found.operation is None:
            raise Refused("that answer has nothing to do.", code="missing")
        self._by_player[table.player] = proposal = PlayerProposal(table.player, finding)
        return proposal

    def apply(self, table: Table, proposal_id: str) -> Entry:
        if table.player is not None:
            raise Forbidden("only the GM can apply a proposal.")
        proposal = self.get(None, proposal_id)
        if proposal.standing not in ("waiting", "applied"):
            raise Refused("that proposal is no longer open.", code="gone")
        found = proposal.finding.found
        assert found.operation
        try:
            # Its own request id makes it act once, from however many pages it is applied.
            entry = table.as_players_see().apply(
                found.operation, request_id=f"proposal {found.id}", seen=found.revision
            )
        except Refused as error:
            if error.code == "stale":
                proposal.standing = "stale"
            raise
        proposal.standing = "applied"
        return entry

    def dismiss(self, table: Table, proposal_id: str) -> None:
        """The GM turns one down, or a player withdraws or closes their own."""
        proposal = self.get(table.player, proposal_id)
        if table.player is not None:
            self._by_player.pop(table.player, None)
        elif proposal.standing == "waiting":
            obstacle = proposal.finding.obstacle(table.as_players_see().party)
            proposal.standing = "stale" if obstacle else "dismissed"
