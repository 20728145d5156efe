"""Whatever holds items. A change returns a new holder, and neither loses nor doubles a thing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from msgspec import Struct, field
from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError, Refused, quote
from laden.base.names import name_index, normalise
from laden.party.entries import read_fields, read_item
from laden.party.item import INSIDE, Item, Located, new_id, walk
from laden.party.phrases import Phrase
from laden.party.picking import ItemRef, Pick, pick
from laden.rulebook.rules import Rules

Items = tuple[Item, ...]


def new_holder_id() -> str:
    """It goes wherever a holder's name does, and no real name looks like it."""
    return f"@{new_id():013x}"


class Holder(Struct, frozen=True, dict=True, eq=False):
    """A character or a stash. `to` is always a place, or else one of the holder's containers."""

    name: str
    rules: Rules
    items: Items = ()
    id: str = field(default_factory=new_holder_id)

    def _key(self) -> tuple[object, ...]:
        return type(self), self.name, self.rules, self.items

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Holder) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    @property
    def places(self) -> tuple[str, ...]:
        return ("carried",)

    def pick(
        self, choice: ItemRef, prefer: Callable[[Located], bool] | None = None
    ) -> list[tuple[Located, int]]:
        """The stacks meant. "all" or "everything" is all that is at hand and can be moved."""
        book = self.rules.book
        if not self._is_word(choice, "all", "everything"):
            return pick(book, self.name, self.items, choice, prefer)
        loose = (i for i in self.items if i.place != "dropped" and not i.kind.is_fixed(book))
        if found := [(Located(item), item.count) for item in loose]:
            return [*found]
        raise Refused(f"{self.name} has nothing at hand.")

    def matching(self, phrase: Phrase) -> list[Located]:
        """Every stack that has a phrase's name and fields."""
        fields = ", ".join(f"{name}={value}" for name, value in phrase.fields.items())
        try:
            return [found for found, _ in self.pick(f"all {phrase.name}[{fields}]")]
        except Refused:
            return []

    def _is_word(self, choice: ItemRef, *words: str) -> bool:
        """Whether it is one of these words, and no item's name."""
        if not isinstance(choice, str) or normalise(choice) not in words:
            return False
        return all(normalise(path.item.name) != normalise(choice) for path in walk(self.items))

    def find(self, choice: ItemRef) -> Item:
        """The stack that a phrase such as "revolver[wear=2]" means."""
        return self.pick(choice)[0][0].item

    def add(self, entry: str | dict[str, Any] | Item, to: ItemRef = "carried") -> Self:
        """Add something, written as in a party file."""
        item = entry if isinstance(entry, Item) else read_item(self.rules.book, entry)
        return self.put([item.copy(item.count)], to)  # with ids that nothing else has

    def remove(self, choice: ItemRef) -> Self:
        """Remove something for good, with its contents."""
        return self.take(choice)[0]

    def moving(self, choice: ItemRef, to: ItemRef) -> list[tuple[Located, int]]:
        """The stacks that `move` would take: those not there yet, if there are any."""
        target = self._target(to)

        def elsewhere(path: Located) -> bool:
            if isinstance(target, str):
                return (path.outermost if target == "dropped" else path.item).place != target
            return all(item is not target.item for item in (path.container, path.item))

        return self.pick(choice, elsewhere)

    def move(self, choice: ItemRef, to: ItemRef) -> Self:
        target, picked = self._target(to), self.moving(choice, to)
        rest, taken = self._take(picked)
        leaves = target == "dropped" or (not isinstance(target, str) and target.place == "dropped")
        self._check_loose(taken, contents_too=leaves)
        for n, (path, count) in enumerate(picked):
            if target == "dropped":
                origin = (
                    path.containers[-1].id
                    if path.containers
                    else path.item.dropped_from or path.place
                )
                taken[n] = replace(taken[n], dropped_from=origin)
            elif (
                count == path.total
                and not isinstance(target, str)
                and any(bag is path.item for bag in (*target.containers, target.item))
            ):
                raise Refused(f"{quote(path.item.name)} can't go inside itself.")
        return rest.put(taken, target if isinstance(target, str) else Pick(target.item.id))

    def drop(self, choice: ItemRef) -> Self:
        """Put something on the ground, where it neither counts nor acts."""
        return self.move(choice, "dropped")

    def set_down(self, taken: Iterable[Item]) -> Self:
        """Put stacks that were taken on the ground. What is fixed inside them stays, carried."""
        book = self.rules.book
        kept: list[Item] = []

        def sifted(path: Located) -> Item:
            inside = [Located(item, (*path.containers, path.item)) for item in path.item.contents]
            fixed = [each for each in inside if each.item.kind.is_fixed(book)]
            kept.extend(replace(each.item, count=each.total) for each in fixed)
            loose = (sifted(each) for each in inside if not each.item.kind.is_fixed(book))
            return replace(path.item, contents=tuple(loose))

        return self.put([sifted(Located(item)) for item in taken], "dropped").put(kept)

    def change(self, choice: ItemRef, /, **fields: object) -> Self:
        """Set fields of something, splitting it off its stack if need be."""
        book = self.rules.book
        given = read_fields(book, fields)

        def changed(item: Item) -> list[Item]:
            return [replace(item, kind=item.kind.with_fields(book, given))]

        return replace(self, items=_swap_all(self.items, self.pick(choice), changed))

    def take(self, choice: ItemRef) -> tuple[Self, list[Item]]:
        """This holder without something, and the stacks taken, for `put` elsewhere."""
        return self._take(self.pick(choice))

    def part_with(self, choice: ItemRef) -> tuple[Self, list[Item]]:
        """As `take`, for a gift or a sale, which nothing that is fixed can be part of."""
        rest, taken = self.take(choice)
        self._check_loose(taken, contents_too=True)
        return rest, taken

    def _check_loose(self, items: list[Item], *, contents_too: bool) -> None:
        for item in (path.item for path in walk(items)) if contents_too else items:
            if item.kind.is_fixed(self.rules.book):
                raise Refused(f"{quote(item.name)} is fixed: it stays until it is removed.")

    def put(self, items: Iterable[Item], to: ItemRef = "carried") -> Self:
        """Take in stacks that no other holder has any more."""
        target, items = self._target(to), list(items)
        depth = 0 if isinstance(target, str) else len(target.containers) + 1
        if any(depth + len(path.containers) >= limits.NESTING for path in walk(items)):
            raise LadenError(f"containers would be nested over {limits.NESTING} deep.")
        if isinstance(target, str):
            return replace(self, items=_stack(self.items, items, target))

        def filled(bag: Item) -> list[Item]:
            return [replace(bag, contents=_stack(bag.contents, items, INSIDE))]

        return replace(self, items=_swap(self.items, target, 1, filled))

    def _target(self, to: ItemRef) -> str | Located:
        if isinstance(to, str) and (place := name_index("place", self.rules.book.places).get(to)):
            if place not in self.places:
                raise LadenError(f"{self.name} is a stash, so nothing there is {place}.")
            return place
        try:
            return pick(self.rules.book, self.name, self.items, to)[0][0]
        except LadenError as error:
            if self._is_word(to, "pack", "thepack"):
                return "carried"
            raise type(error)(f"{error} The places are {', '.join(self.places)}.") from None

    def _take(self, picked: list[tuple[Located, int]]) -> tuple[Self, list[Item]]:
        items, taken = _swap_all(self.items, picked, lambda _: []), []
        for path, count in picked:
            item = path.item
            taken.append(item if count == item.count == path.total else item.copy(count))
        return replace(self, items=items), taken


class Stash(Holder, frozen=True):
    """Things that nobody carries."""


def _swap_all(
    items: Items, picked: list[tuple[Located, int]], new: Callable[[Item], list[Item]]
) -> Items:
    """`_swap` for each that was picked. All but the last are whole stacks, and take one pass."""
    *most, last = picked
    whole = Counter(path.item.id for path, _ in most)

    def swapped(items: Items) -> Iterator[Item]:
        for item in items:
            if whole[item.id]:
                whole[item.id] -= 1
                yield from new(item)
            else:
                yield replace(item, contents=(*swapped(item.contents),)) if item.contents else item

    return _swap((*swapped(items),) if most else items, *last, new)


def _swap(items: Items, path: Located, count: int, new: Callable[[Item], list[Item]]) -> Items:
    """Replace `count` of the thing at `path` with what `new` makes of them."""
    at = next(n for n, item in enumerate(items) if item.id == path.outermost.id)
    item, each = items[at], path.total // path.outermost.count
    full, part = divmod(count, each)
    left = item.count - full - bool(part)
    rest = [replace(item, count=left)] if left else []
    if not path.containers:
        rows = [*rest, *new(item.copy(full) if left else item)]
    else:  # a stack of containers comes apart where only some of them change
        bags = [
            replace(
                item,
                count=bags,
                contents=_swap(item.contents, Located(path.item, path.containers[1:]), things, new),
            )
            for bags, things in ((1, part), (full, each))
            if bags and things
        ]
        rows = [bags[0], *(bag.copy(bag.count) for bag in bags[1:] + rest)]
    return (*items[:at], *rows, *items[at + 1 :])


def _stack(items: Items, new: Iterable[Item], place: str) -> Items:
    """Add items at a place, onto a stack of the same kind where neither holds anything."""
    rows = list(items)
    stacks = {
        (row.kind, row.dropped_from): n
        for n, row in enumerate(rows)
        if row.place == place and not row.contents
    }
    for item in new:
        origin = item.dropped_from if place == "dropped" else ""
        at = len(rows) if item.contents else stacks.setdefault((item.kind, origin), len(rows))
        if at == len(rows):
            rows.append(replace(item, place=place, dropped_from=origin))
        elif (count := rows[at].count + item.count) <= limits.COUNT:
            rows[at] = replace(rows[at], count=count)
        else:
            raise LadenError(f"that makes over {limits.COUNT:,} of {quote(item.name)}.")
    return tuple(rows)
