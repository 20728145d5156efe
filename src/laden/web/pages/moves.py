"""Where an item could go, and what each move would do."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from laden.explain.sheet import ItemView
from laden.party.holder import Holder
from laden.party.item import Item, Located, walk
from laden.party.party import Party
from laden.party.picking import Pick
from laden.play.operations import Drop, Give, Move, Operation, PickUp, Remove
from laden.web.pages.previews import Preview, preview

PREVIEWED = 12  # containers, and as many takers. The others are in a list, previewed when chosen
LISTED = 500


class Destination(Struct):
    key: str
    label: str
    operation: Operation
    shown: Preview


class Moves(Struct):
    """`me` is the asking player's character, who comes first among the takers."""

    party: Party
    holder: Holder
    path: Located
    pick: Pick
    me: str | None

    def places(self) -> Iterator[Destination]:
        who, pick = self.holder.id, self.pick
        if self.path.place == "dropped":
            yield self._to("pickup", "pick up", PickUp(who, pick))
        for place in self.holder.places:
            if place == "dropped" and self.path.place != place:
                yield self._to(place, "drop", Drop(who, pick))
            elif place not in ("dropped", self.path.item.place):
                label = place if self.holder.places[1:] else "take out"
                yield self._to(place, label, Move(who, pick, place))
        for bag in [bag for bag in self.others() if bag.contents][:PREVIEWED]:
            yield self._to(f"bag-{bag.id}", f"into {bag.name}", Move(who, pick, Pick(bag.id)))

    def others(self) -> list[Item]:
        """Whatever it could be put inside. Only a rulebook's checks say what is no container."""
        around = self.path.containers[-1:]
        found = (
            path.item
            for path in walk(self.holder.items)
            if all(step is not self.path.item for step in (*path.containers, path.item))
        )
        return [item for item in found if all(item is not bag for bag in around)][:LISTED]

    def takers(self) -> list[Holder]:
        others = [holder for holder in self.party.holders if holder.id != self.holder.id]
        return sorted(others, key=lambda holder: holder.id != self.me)[:LISTED]

    def gifts(self) -> Iterator[Destination]:
        for taker in self.takers()[:PREVIEWED]:
            give = Give(self.holder.id, self.pick, taker.id)
            yield Destination(taker.id, taker.name, give, preview(self.party, give, of=taker.name))

    def loss(self) -> Preview:
        """What any gift does to the giver."""
        return preview(self.party, Remove(self.holder.id, self.pick))

    def _to(self, key: str, label: str, operation: Operation) -> Destination:
        return Destination(key, label, operation, preview(self.party, operation))


def find_view(items: list[ItemView], path: Located) -> ItemView:
    view = next(view for view in items if view.id == path.outermost.id)
    return (
        find_view(view.contents, Located(path.item, path.containers[1:]))
        if path.containers
        else view
    )
