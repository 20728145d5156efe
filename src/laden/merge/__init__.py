"""Updating a character from a new export: a three-way merge.

The three versions are `base`, the last import; `ours`, the character in the campaign; and
`theirs`, the new file. What changed on one side is taken, and the rest is a conflict.
"""

from laden.merge.character import Merge, merge
from laden.merge.conflicts import Choice, Conflict, Side
from laden.merge.imports import as_import, files_for, whose, with_import
from laden.merge.operation import Update, UpdateAll, UpdatePreview
from laden.merge.since import GainsAndLosses, since_import

__all__ = [
    "Choice",
    "Conflict",
    "GainsAndLosses",
    "Merge",
    "Side",
    "Update",
    "UpdateAll",
    "UpdatePreview",
    "as_import",
    "files_for",
    "merge",
    "since_import",
    "whose",
    "with_import",
]  # fmt: skip
