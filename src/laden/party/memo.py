"""Keeping an answer on the holder that it is about, which never changes."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

from laden.party.holder import Holder

H = TypeVar("H", bound=Holder)
T = TypeVar("T")
Ts = TypeVarTuple("Ts")


def remembered(work_out: Callable[[H, *Ts], T]) -> Callable[[H, *Ts], T]:
    """For what every open page asks of everyone, after each change to anyone."""
    key = f"{work_out.__module__}.{work_out.__name__}"

    @wraps(work_out)
    def recall(holder: H, *args: *Ts) -> T:
        answers: dict[tuple[*Ts], T] = holder.memo.setdefault(key, {})
        if args not in answers:
            answers[args] = work_out(holder, *args)
        return answers[args]

    return recall
