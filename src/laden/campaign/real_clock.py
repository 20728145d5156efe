"""Keeping a campaign up with the real clock. No timer runs anywhere: whoever acts catches up."""

from __future__ import annotations

import time

from laden.base import limits
from laden.base.spans import HOUR
from laden.party.burning import lights
from laden.party.party import Party
from laden.play.operations import CatchUp, Change, Do, DoAll, Operation, Pass, SetEffects

SIGNED = "Clock"


def seconds_behind(party: Party) -> float:
    """How much has gone by on the real clock that has not yet been passed."""
    return max(0, time.time() - party.time.real_since) if party.time.real_since else 0


def caught_up(party: Party) -> Party:
    """The party as it is by now. Nothing is stored."""
    return CatchUp().run(party).party if party.time.real_since else party


def comes_first(party: Party, operation: Operation) -> bool:
    """Whether to catch up before a change, lest a new light be charged with time gone by."""
    may_start_a_timer = isinstance(operation, Do | DoAll | Change | SetEffects | Pass)
    return may_start_a_timer and seconds_behind(party) >= 1


def is_overdue(party: Party) -> bool:
    """Whether a light has run out by now, or the clock has been left running."""
    behind = int(seconds_behind(party))
    ends = (each.seconds for each in lights(party)) if behind else ()
    return behind > limits.REAL_HOURS * HOUR or any(seconds <= behind for seconds in ends)
