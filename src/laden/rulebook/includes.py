"""The long lists of gear that come with Laden, which a rulebook's `includes` names.

They are JSON, split into entries without being parsed, since a sheet needs only a few of them.
"""

from __future__ import annotations

from copy import copy
from decimal import Decimal
from functools import cache

from msgspec import Raw, Struct, json

from laden.base.documents import Data
from laden.base.names import Names, name_index
from laden.rulebook.extends import FOLDER
from laden.rulebook.renaming import Renamer

LISTS = FOLDER / "lists"

_decode = json.Decoder(float_hook=Decimal).decode


class _File(Struct):
    credit: str
    catalogue: dict[str, Raw]
    aliases: dict[str, str] = {}  # these two may lead to the rulebook's own entries too
    ids: dict[str, str] = {}
    variants: dict[str, Raw] = {}


class Included:
    """Some lists as one. A later list's entry replaces an earlier one's."""

    def __init__(self, lists: tuple[str, ...]) -> None:
        self.entries: dict[str, Raw] = {}
        self.aliases: dict[str, str] = {}
        self.ids: dict[str, str] = {}
        self.variants: dict[str, Raw] = {}
        for name in lists:
            shipped = name_index("list", sorted(path.stem for path in LISTS.glob("*.json")))
            file = json.decode((LISTS / f"{shipped[name]}.json").read_bytes(), type=_File)
            self.entries |= file.catalogue
            self.aliases |= file.aliases
            self.ids |= file.ids
            self.variants |= file.variants
        self._renamer: Renamer | None = None
        self.names = Names("item", [*self.aliases.items(), *((n, n) for n in self.entries)])

    def renamed(self, renamer: Renamer) -> Included:
        """These lists under a house rule that has taken some of the names that they use."""
        lists = copy(self)
        lists._renamer = renamer
        return lists

    def entry(self, name: str) -> Data:
        return self._read("catalogue", self.entries[name])

    def all_variants(self) -> Data:
        return {name: self._read("variants", data) for name, data in self.variants.items()}

    def _read(self, section: str, raw: Raw) -> Data:
        data: Data = self._renamer.entry(section, _decode(raw)) if self._renamer else _decode(raw)
        return data


included = cache(Included)
