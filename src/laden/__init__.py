"""Laden tells a player, a GM or a game what gear does to a character, and why."""

from laden.base.errors import LadenError, Mistake, Refused
from laden.explain.changes import difference
from laden.explain.problems import problems
from laden.explain.sheet import party_sheet, sheet
from laden.explain.tree import Why
from laden.explain.why import why
from laden.formats.load import load
from laden.party.character import Character
from laden.party.holder import Stash
from laden.party.item import Item
from laden.party.party import Party
from laden.party.reader import character
from laden.rulebook.rules import Rules, load_rules

__all__ = [
    "Character",
    "Item",
    "LadenError",
    "Mistake",
    "Party",
    "Refused",
    "Rules",
    "Stash",
    "Why",
    "character",
    "difference",
    "load",
    "load_rules",
    "party_sheet",
    "problems",
    "sheet",
    "why",
]
