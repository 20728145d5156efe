"""The events that take holders from one layout of their gear to another, and what moves in them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from laden.party.events import Added, Event, Removed, Stack
from laden.party.holder import Holder
from laden.party.item import Item, walk
from laden.rulebook.kinds import Kind


class Whereabouts(Struct, frozen=True):
    who: str  # a holder's id
    place: str  # for contents, that of their outermost container
    container: Item | None


class Transfer(Struct, frozen=True):
    """Things that go from one spot to another. What stays in its container goes along untold."""

    kind: Kind
    count: int
    source: Whereabouts | None  # None if they are new
    target: Whereabouts | None  # None if they are gone


def rearranging(layouts: Iterable[tuple[Holder, Sequence[Item]]]) -> list[Event]:
    """Give each holder these outermost items. Those that are as they were make no event."""
    removals: list[Event] = []
    additions: list[Event] = []
    for holder, items in layouts:
        old, new = {item.id: item for item in holder.items}, {item.id: item for item in items}
        same = {n for n in old.keys() & new.keys() if _identical(old[n], new[n])}
        rows = reversed(list(enumerate(holder.items)))
        removals += [Removed(Stack(holder.id, i, None, n)) for n, i in rows if i.id not in same]
        order = [*(n for n in old if n in new), *(n for n in new if n not in old)]
        additions += [
            Added(Stack(holder.id, new[n], None, at)) for at, n in enumerate(order) if n not in same
        ]
    return removals + additions  # an id may pass from one row or holder to another


def transfers(events: Iterable[Event]) -> list[Transfer]:
    """What some removals and additions come to, as few moves as they allow."""
    net: dict[Kind, Counter[object]] = defaultdict(Counter)
    spots: dict[tuple[bool, object], Whereabouts] = {}
    ids: dict[tuple[Kind, object], set[int]] = defaultdict(set)
    for event in events:
        if isinstance(event, Added | Removed):
            arrives = isinstance(event, Added)
            for found in walk([event.stack.item]):
                spot = found.container.id if found.container else (event.stack.who, found.place)
                net[found.item.kind][spot] += found.total if arrives else -found.total
                spots[arrives, spot] = Whereabouts(event.stack.who, found.place, found.container)
                ids[found.item.kind, spot].add(found.item.id)
    moves = []
    for kind, flows in net.items():
        sources, targets = -flows, +flows
        pairs = [(source, target) for target in targets for source in sources]
        # A stack that kept its id went there. Failing that, things stay with their holder.
        pairs.sort(
            key=lambda pair: (
                ids[kind, pair[0]].isdisjoint(ids[kind, pair[1]]),
                spots[False, pair[0]].who != spots[True, pair[1]].who,
            )
        )
        for source, target in pairs:
            if count := min(sources[source], targets[target]):
                sources[source] -= count
                targets[target] -= count
                moves.append(Transfer(kind, count, spots[False, source], spots[True, target]))
        moves += [Transfer(kind, n, spots[False, s], None) for s, n in (+sources).items()]
        moves += [Transfer(kind, n, None, spots[True, t]) for t, n in (+targets).items()]
    return moves


def _identical(one: Item, other: Item) -> bool:
    return one == other and list(_ids(one)) == list(_ids(other))


def _ids(item: Item) -> Iterator[tuple[int, str]]:
    return ((found.item.id, found.item.source_id) for found in walk([item]))
