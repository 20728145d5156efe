"""Writing gear back into a character's own file from Foundry or GCS.

Only the rows that differ are edited. `rows` is what each tool's writer provides, `editing`
decides which rows change, and `files` opens and saves the document.
"""

from laden.formats.write_back.files import tool_for
from laden.formats.write_back.sending import Written, loot_actor, write_into

__all__ = ["Written", "loot_actor", "tool_for", "write_into"]
