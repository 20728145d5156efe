"""Looking up a rulebook's actions and clock."""

from __future__ import annotations

from collections.abc import Mapping

from laden.rulebook.actions.model import Action, Timing
from laden.rulebook.rules import Rulebook


def actions(book: Rulebook) -> Mapping[str, Action]:
    """A rulebook's actions, by name."""
    return book.actions


def timing(book: Rulebook) -> Timing | None:
    """A rulebook's clock, if it has one."""
    return book.clock


def find_action(book: Rulebook, name: str) -> Action:
    return book.action(name)
