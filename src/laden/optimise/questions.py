"""What is asked, as data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from laden.base.numbers import Number
from laden.party.character import Character
from laden.party.holder import Stash
from laden.party.party import Party

SHARERS = 500


class Goal(NamedTuple):
    """Over several characters it is the worst one's value, or with `summed`, their total."""

    way: Literal["maximise", "minimise"]
    formula: str
    summed: bool = False


class Question(Struct, frozen=True, kw_only=True):
    party: Party
    characters: Sequence[Character]
    goals: Sequence[Goal]
    stash: Stash | None
    keep: Sequence[str]
    require: Sequence[str]
    ban: Sequence[str]
    ignore: Sequence[str]
    repack: bool
    budget: Number | str | None = None
    drop: bool = False
    lose_penalty: bool = False
    hand_out: bool = False  # all of the stash
    spare: bool = False  # keep everyone out of the load bar's last band
    sealed: bool = False  # containers stay as they are, but for a character's own under `repack`
