"""A character being put together: what both game systems fill in."""

from __future__ import annotations

from msgspec import Struct

from laden.base import limits
from laden.base.documents import Data
from laden.base.errors import LadenError, quote
from laden.formats.fields import Field

SIZES = {
    "tiny": "tiny", "sm": "small", "med": "medium", "lg": "large", "huge": "huge",
    "grg": "gargantuan",
}  # fmt: skip


def name_of(document: Field) -> str:
    return document["name"].text() or document["label"].text() or "unnamed"


def id_of(document: Field) -> str:
    return document["_id"].text() or document["id"].text()


class ActorItem(Struct, eq=False):
    """An item of the file, and its entry in a party file."""

    source: Field
    entry: Data
    place: str
    link: str  # the id of its container
    holds: bool  # whether it is a container
    container: ActorItem | None = None

    def around(self) -> list[ActorItem]:
        """Its containers, innermost first, as far as the limit on nesting."""
        found, container = list[ActorItem](), self.container
        while container and len(found) < limits.NESTING:
            found.append(container)
            container = container.container
        return found


class FoundryActor:
    def __init__(self, source: Field) -> None:
        self.source, self.system = source, source["system"]
        self.system.table()
        self.name = name_of(source)
        self.items = source["items"].each()
        for item in self.items:
            if not item["type"].text() or not item["system"]:
                item.wrong("an item with a type and system data")
            item["system"].table()
        self.things: list[ActorItem] = []
        self.data: Data = {}
        self.notes: list[str] = []

    def of_type(self, *types: str) -> list[Field]:
        return [item for item in self.items if item["type"].value in types]

    def add(self, key: str, value: object) -> None:
        """Add a trait, an effect or an entry."""
        self.data.setdefault(key, []).append(value)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.name}: {text}")

    def size(self, given: Field) -> str:
        word = given.text() or "med"
        if word not in SIZES and word not in SIZES.values():
            self.note(f"the size {quote(word)} is not known, and counts as medium.")
            return "medium"
        return SIZES.get(word, word)

    def link(self) -> None:
        """Find each thing's container. A link that leads nowhere leaves it loose, as in Foundry."""
        containers = {id_of(thing.source): thing for thing in self.things if thing.holds}
        containers.pop("", None)
        for thing in self.things:
            thing.container = containers.get(thing.link)
        for thing in self.things:
            if thing in thing.around():
                thing.container = None
                self.note(f"{quote(name_of(thing.source))} was inside itself, and is now loose.")
        if any(len(thing.around()) == limits.NESTING for thing in self.things):
            raise LadenError(f"containers are nested over {limits.NESTING} deep. Unpack some.")

    def party(self, rules: str, *, stash: bool) -> tuple[Data, list[str]]:
        """Put each thing in its place. A `stash` is an actor that is only a heap of things."""
        loose = []
        for thing in self.things:
            if thing.container:
                thing.container.entry.setdefault("contents", []).append(thing.entry)
            else:
                self.add(thing.place, thing.entry)
                loose.append(thing.entry)
        section = (
            {"stashes": {self.name: loose}} if stash else {"characters": {self.name: self.data}}
        )
        return {"rules": rules, **section}, list(dict.fromkeys(self.notes))
