"""The lots that a phrase such as `2 torches` or `helmet to worn` means."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from laden.base.names import name_index
from laden.formula.arrays import Array
from laden.optimise.model.pool import SHOP, Pool
from laden.party.holder import Stash
from laden.party.item import Item, walk
from laden.party.phrases import read_phrase, split_destination


class Named(Struct):
    count: int
    each: Array  # how many of the things one of each lot is, or holds
    place: str | None


def named(pool: Pool, text: str) -> Named:
    book = pool.characters[0].rules.book
    things = [(lot, 1, item) for lot, item in enumerate(pool.items)]
    # A list asks for the things themselves, not for a kit from the shop that has them.
    for lot in (lot for lot in pool.sealed if pool.owner[lot] != SHOP):
        things += [(lot, path.total, path.item) for path in walk(pool.items[lot].contents)]
    loose = [Item(item.kind, 1, item.place, (), n) for n, (_, _, item) in enumerate(things)]
    names = name_index("item", (item.name for item in loose))

    def is_name(name: str) -> object:
        return names.get(name) or book.catalogue.get(name)

    thing, to = split_destination(text, is_name)
    places = name_index("place", (place for place in book.places if place != "dropped"))
    place = None if thing == text else places[to]
    phrase = read_phrase(thing, is_name)
    offered = Stash("the gear on offer", pool.characters[0].rules, tuple(loose))
    each = np.zeros(len(pool.items), np.int64)
    for path in offered.matching(phrase):
        lot, count, item = things[path.outermost.id]
        each[lot] += count * (place is None or item is pool.items[lot])
    return Named(1 if phrase.count is None else phrase.count, each, place)
