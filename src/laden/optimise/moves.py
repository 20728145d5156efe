"""The moves from one party to another, as the events between them have it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from laden.base.numbers import show
from laden.optimise.questions import OUTFIT, is_equipped
from laden.party.arranging import Transfer, Whereabouts, rearranging, transfers
from laden.party.character import Character
from laden.party.holder import Holder
from laden.party.item import Item, walk
from laden.rulebook.kinds import Kind

_ORDER = ("drop", "move", "take", "leave", "buy")


class ProposedMove(Struct, frozen=True):
    """`source` and `to` are each a stash, a place or a container's name.

    To `leave` a thing is to take it out of a container that is taken, and leave it in the stash.
    """

    who: str
    verb: Literal["take", "buy", "move", "drop", "leave"]
    item: str
    count: int
    source: str
    to: str
    changes_outfit: bool = False

    def __str__(self) -> str:
        thing = self.item if self.count == 1 else f"{self.count} × {self.item}"
        source = f" from {self.source}" if self.verb in ("take", "move", "leave") else ""
        if self.verb == "leave":
            return f"leave {thing}{source} behind"
        implied = self.verb == "drop" or (self.to == "carried" and self.verb != "move")
        return f"{self.verb} {thing}{source}{'' if implied else f' to {self.to}'}"


def moves_between(before: list[Holder], after: list[Holder]) -> list[ProposedMove]:
    """Each character's, with drops first. What stays in its container goes along untold."""
    layouts = list(map(_changed, before, after))
    found = transfers(rearranging(layouts))
    wording = _Wording(before, after, layouts, found)
    counts: Counter[ProposedMove] = Counter()
    listed = [each.item.kind for holder, _ in layouts for each in walk(holder.items)]
    places = {kind: n for n, kind in enumerate(dict.fromkeys(listed))}
    for transfer in sorted(found, key=lambda each: places.get(each.kind, len(places))):
        if move := wording.move(transfer):
            counts[move] += transfer.count
    names = [holder.name for holder in before]
    ordered = sorted(counts, key=lambda move: (names.index(move.who), _ORDER.index(move.verb)))
    return [replace(move, count=counts[move]) for move in ordered]


def _changed(before: Holder, after: Holder) -> tuple[Holder, list[Item]]:
    """Most of a large stash stays as it is, so only the other rows are compared."""
    same = set(map(id, before.items)).intersection(map(id, after.items))
    old, new = ([item for item in h.items if id(item) not in same] for h in (before, after))
    return replace(before, items=tuple(old)), new


class _Wording:
    def __init__(
        self,
        before: list[Holder],
        after: list[Holder],
        layouts: list[tuple[Holder, list[Item]]],
        found: list[Transfer],
    ) -> None:
        self.holders = {holder.id: holder for holder in before}
        old = [each for holder, _ in layouts for each in walk(holder.items)]
        new = [(holder, each) for holder, items in layouts for each in walk(items)]
        self.old_ids = {each.item.id for each in old}
        self.takers = {
            each.item.id: holder for holder, each in new if isinstance(holder, Character)
        }
        on_the_ground = (each for _, each in new if each.place == "dropped")
        self.around_equipped = {
            bag.kind for each in on_the_ground if is_equipped(each.item) for bag in each.containers
        }
        spots = (spot for each in found for spot in (each.source, each.target) if spot)
        kinds = {each.kind for each in found} | {s.container.kind for s in spots if s.container}
        self.labels = _labels(kinds, before)

    def move(self, transfer: Transfer) -> ProposedMove | None:
        """One thing's move, or None if it only lies in another row."""
        source, target = transfer.source, transfer.target
        assert target is not None
        holder, verb = self.holders[target.who], self._verb(source, target)
        if verb == "leave":
            taken = source and source.container and self.takers.get(source.container.id)
            if not taken:
                return None
            holder = taken
        elif verb == "move" and source and self._is_parted(source, target):
            return None
        outfit = target.place in OUTFIT and not target.container
        if source and verb in ("drop", "move"):
            outfit |= transfer.kind.active if source.container else source.place in OUTFIT
            outfit |= verb == "drop" and transfer.kind in self.around_equipped
        origin = "the shop" if source is None else self._name(source)
        return ProposedMove(
            who=holder.name,
            verb=verb,
            item=self.labels[transfer.kind],
            count=1,
            source=self.holders[source.who].name if source and verb == "take" else origin,
            to="dropped" if verb == "drop" else self._name(target),
            changes_outfit=outfit,
        )

    def _verb(
        self, source: Whereabouts | None, target: Whereabouts
    ) -> Literal["take", "buy", "move", "drop", "leave"]:
        if source is None:
            return "buy"
        if not isinstance(self.holders[target.who], Character):
            return "leave"
        if source.who != target.who:
            return "take"
        return "drop" if target.place == "dropped" else "move"

    def _is_parted(self, source: Whereabouts, target: Whereabouts) -> bool:
        """Whether the two are one stack of containers, of which some became a row of their own."""
        old, new = source.container, target.container
        return bool(old and new and old.kind == new.kind and new.id not in self.old_ids)

    def _name(self, spot: Whereabouts) -> str:
        if spot.container:
            return self.labels[spot.container.kind]
        holder = self.holders[spot.who]
        return spot.place if isinstance(holder, Character) else holder.name


def _labels(kinds: set[Kind], holders: Iterable[Holder]) -> dict[Kind, str]:
    """Names, with the fields that tell things of one name apart, as commands take them."""
    looks: dict[str, set[object]] = {kind.name: set() for kind in kinds}
    rows = (item for h in holders for item in h.items if item.contents or item.kind.name in looks)
    for kind in (*kinds, *(found.item.kind for found in walk(rows))):
        if kind.name in looks:
            looks[kind.name].add(kind.given)
    labels = {kind: kind.name for kind in kinds}
    for kind in kinds:
        if kind.given and len(looks[kind.name]) > 1:
            fields = ", ".join(f"{name}={show(value)}" for name, value in kind.given)
            labels[kind] += f"[{fields}]"
    return labels
