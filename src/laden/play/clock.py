"""A turn clock for any game's actors. It needs no rulebook."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import copy
from itertools import chain
from typing import Any, Generic, TypeVar

from laden.base.errors import LadenError, quote

A = TypeVar("A", bound=Hashable)  # an actor

FORMAT = 1  # of what `save` returns


class _Seat(Generic[A]):
    __slots__ = ("actor", "points", "speed")

    def __init__(self, actor: A, speed: int, points: int) -> None:
        self.actor, self.speed, self.points = actor, speed, points


class Clock(Generic[A]):
    """In each turn, each actor in order gains its speed, then acts while its points are above 0.

    An action costs at least 1 and may leave a debt, which carries over. An actor is anything
    hashable. Let `run` call you for each action, or take turns with `next` and `spend`.
    """

    def __init__(self, speeds: Mapping[A, int] | None = None) -> None:
        self.turn = 0
        """The turn in progress, or else the last one finished. They count from 1."""
        self._seats: dict[A, _Seat[A]] = {}
        self._acting: _Seat[A] | None = None  # between turns, nobody is
        self._waiting: Iterator[_Seat[A]] = iter([])  # for their place in this turn
        for actor, speed in (speeds or {}).items():
            self.add(actor, speed)

    def add(self, actor: A, speed: int, points: int = 0) -> None:
        """Put an actor last in the order, from the next turn that begins."""
        if actor in self._seats:
            raise LadenError(f"{quote(actor)} is on the clock already.", code="duplicate")
        self._seats[actor] = _Seat(actor, _checked(speed), points)

    def remove(self, actor: A) -> None:
        """Take an actor off at once, even in the middle of its own action."""
        seat = self._seat(actor)
        seat.speed = seat.points = 0  # this turn's order still has it
        del self._seats[actor]

    def set_speed(self, actor: A, speed: int) -> None:
        """It holds from the next time that the actor gains points. At 0, it gains none."""
        self._seat(actor).speed = _checked(speed)

    def speed(self, actor: A) -> int:
        return self._seat(actor).speed

    def points(self, actor: A) -> int:
        """What an actor has left, or below 0 what it owes. To wait, spend them all."""
        return self._seat(actor).points

    def run(self, act: Callable[[A], int | None], turns: int | None = None) -> bool:
        """Call `act(actor)` for each action, and charge the cost that it returns.

        It stops when `turns` more turns have ended, or with no limit when nobody can act again.
        If `act` returns None it pauses and returns True, and that actor is the next to be asked.
        """
        paused = self._acting
        last = None if turns is None else self.turn - (paused is not None) + turns
        while last is None or self.turn - (paused is not None) < last:
            order: Iterable[_Seat[A]]
            if paused:
                paused.points -= paused.speed  # it has had this turn's, which the loop gives again
                order, paused = chain([paused], self._waiting), None
            else:
                self.turn += 1
                order = self._waiting = iter(list(self._seats.values()))
            # A plain pass beats a heap or a wheel of buckets unless most actors idle for many
            # turns. `act` may change any seat, so points are read again after it.
            for seat in order:
                seat.points = points = seat.points + seat.speed
                while points > 0:
                    self._acting = seat
                    cost = act(seat.actor)
                    if cost is None:
                        return True
                    seat.points = points = seat.points - (cost if cost > 1 else 1)
            if self._acting is None and not self._skip(last):
                break
            self._acting = None
        return False

    def next(self) -> A:
        """Whose action it is. It stays theirs until `spend` has used up their points."""
        if not self.run(lambda _: None) or self._acting is None:
            raise LadenError("nobody on the clock can act. Add an actor with a speed above 0.")
        return self._acting.actor

    def spend(self, cost: int) -> None:
        """Charge the actor that `next` gave, at least 1."""
        if self._acting is None:
            raise LadenError("nobody is acting. Call next() first.")
        self._acting.points -= max(cost, 1)

    def _skip(self, last: int | None) -> bool:
        """Jump over the turns in which everyone is in debt. False if they would never end."""
        seats = self._seats.values()
        waits = [-seat.points // seat.speed for seat in seats if seat.speed]
        if last is not None:
            waits.append(last - self.turn)
        idle = int(min(waits, default=0))
        self.turn += idle
        for seat in seats:
            seat.points += idle * seat.speed
        return bool(waits)

    def save(self) -> dict[str, Any]:
        """The whole state, even in mid-turn. It is plain JSON if the actors are."""
        stages = dict.fromkeys(copy(self._waiting), "waiting")
        if self._acting:
            stages[self._acting] = "acting"
        rows = [[s.actor, s.speed, s.points, stages.get(s, "done")] for s in self._seats.values()]
        ended = self._acting is None
        return {"format": FORMAT, "turn": self.turn, "ended": ended, "actors": rows}

    @classmethod
    def restore(cls, saved: Mapping[str, Any]) -> Clock[Any]:
        """A clock that goes on exactly as the one that was saved."""
        clock: Clock[Any] = cls()
        waiting = []
        try:
            if saved["format"] != FORMAT:
                raise LadenError(
                    "this clock was saved by a newer Laden. Upgrade to restore it.",
                    code="unreadable",
                )
            clock.turn = int(saved["turn"])
            # Whoever was acting may have left, and then an empty seat holds the turn open.
            clock._acting = None if saved["ended"] else _Seat(None, 0, 0)
            for actor, speed, points, stage in saved["actors"]:
                clock.add(actor, speed, points + 0)  # fails unless it is a number
                if stage == "acting":
                    clock._acting = clock._seats[actor]
                elif stage == "waiting":
                    waiting.append(clock._seats[actor])
        except (KeyError, TypeError, ValueError):
            raise LadenError(
                "this is not a saved clock. Give what Clock.save returned.", code="unreadable"
            ) from None
        clock._waiting = iter(waiting)
        return clock

    def _seat(self, actor: A) -> _Seat[A]:
        if actor not in self._seats:
            raise LadenError(f"{quote(actor)} is not on the clock.", code="unknown")
        return self._seats[actor]

    def __contains__(self, actor: object) -> bool:
        return actor in self._seats

    def __iter__(self) -> Iterator[A]:
        """The actors, in their order."""
        return iter(list(self._seats))

    def __len__(self) -> int:
        return len(self._seats)


def _checked(speed: int) -> int:
    if not speed >= 0:
        raise LadenError(f"a speed is 0 or more, not {quote(speed)}.")
    return speed
