"""What changed on both sides in different ways, and the user's choice in each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeVar

from msgspec import Struct

from laden.base.errors import LadenError, Refused, join_words, quote
from laden.base.names import normalise
from laden.explain.tell.words import brief

T = TypeVar("T")

Side = Literal["laden", "file"]
Choice = Literal["laden", "file", "both"]
""""both" is for counts: the two sides tell of different events, and each is counted."""


class Conflict(Struct, frozen=True):
    key: str  # what a choice names it by
    was: str  # at the last import, where that is known and worth saying
    options: dict[Choice, str]  # what each choice would leave
    chosen: Choice | None


def check_settled(who: str, conflicts: Iterable[Conflict]) -> None:
    if keys := [conflict.key for conflict in conflicts if conflict.chosen is None]:
        problem = f"Laden and the file differ on {who}'s {brief(keys)}."
        raise Refused(problem, code="ambiguous", thing=keys[0], argument="choices")


class Chooser:
    """Collects the conflicts of one merge. Until one is settled, Laden's side stands."""

    def __init__(self, choices: Mapping[str, Choice], prefer: Side | None) -> None:
        self._choices = {normalise(key): choice for key, choice in choices.items()}
        self._prefer = prefer
        self._asked: Counter[str] = Counter()
        self.conflicts: list[Conflict] = []

    def choose(self, subject: str, options: dict[Choice, str], was: str = "") -> Choice:
        key = subject
        while self._asked[normalise(key)]:
            self._asked[normalise(subject)] += 1
            key = f"{subject} {self._asked[normalise(subject)]}"
        self._asked[normalise(key)] += 1
        chosen = self._choices.get(normalise(key), self._prefer)
        if chosen and chosen not in options:
            problem = f"{quote(key)} can be settled only as {join_words(options)}."
            raise LadenError(problem, thing=key)
        self.conflicts.append(Conflict(key, was, options, chosen))
        return chosen or "laden"

    def ask(self, subject: str, ours: T, theirs: T, words: Callable[[T], str], was: str = "") -> T:
        """One of two values, by choice unless they are the same."""
        if ours == theirs:
            return ours
        choice = self.choose(subject, {"laden": words(ours), "file": words(theirs)}, was)
        return theirs if choice == "file" else ours

    def settle(self, subject: str, base: T, ours: T, theirs: T, words: Callable[[T], str]) -> T:
        """The three-way merge of one value."""
        if theirs == base:
            return ours
        return theirs if ours == base else self.ask(subject, ours, theirs, words, words(base))
