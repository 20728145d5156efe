"""What to offer as a container. Anything can hold things, but few things are meant to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from laden.explain.tell.words import contents
from laden.formula import graph as g
from laden.party.holder import Holder
from laden.party.item import Item, Located, walk
from laden.party.roles import of_kind
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.values import Stat

LISTED = 200


class Bag(Struct):
    found: Located
    label: str  # tells it from others of its name


def bags(holder: Holder) -> list[Bag]:
    """A holder's containers, empty ones too."""
    found = [each for each in walk(holder.items) if is_bag(holder.rules, each.item)][:LISTED]
    names = Counter(each.item.name for each in found)
    return [Bag(each, _label(each, has_namesake=names[each.item.name] > 1)) for each in found]


def is_bag(rules: Rules, item: Item) -> bool:
    """It is made to hold things, or it does hold some and is more than the name of a set."""
    entry = item.kind.entry_name
    return _is_made_to_hold(rules, item.kind) or bool(
        item.contents and not (entry and rules.book.catalogue[entry].spec.contents)
    )


@lru_cache(maxsize=2**15)
def _is_made_to_hold(rules: Rules, kind: Kind) -> bool:
    figures = kind.field_values(rules.book)
    return of_kind(rules, "is_pack", kind) or any(
        figures.get(limit.name, limit.default) != limit.default for limit in _limits(rules.book)
    )


@lru_cache(maxsize=32)
def _limits(book: Rulebook) -> list[Stat]:
    """The fields, such as a capacity, that the rulebook's checks hold an item's contents to."""
    slots = set()
    for check in book.checks:
        nodes = list(g.ordered([check.holds.node], _own_parts)) if check.spec.each_item else []
        if any(node.op in g.AGGREGATES and node.local for node in nodes):
            slots |= {node.data[1] for node in nodes if node.op == "input" and node.local}
    return [f for f in book.fields.things() if f.slot in slots and not f.spec.required]


def _own_parts(node: g.Node) -> Sequence[g.Node]:
    """What a node reads of the item itself, and not of those inside or around it."""
    return () if node.op in (*g.AGGREGATES, "outer") else g.parts(node)


def _label(found: Located, *, has_namesake: bool) -> str:
    details = ["dropped"] if found.place == "dropped" else []
    if has_namesake:
        inside = found.item.contents
        details.append(f"with {contents(inside[:1])}" if inside else "empty")
    return f"{found.item.name} ({', '.join(details)})" if details else found.item.name
