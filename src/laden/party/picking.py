"""Finding the things that a phrase such as `2 torches` or `revolver[wear=2]` means."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from laden.base.errors import LadenError, Refused, join_words, quote, suggest
from laden.base.names import inflections, name_index, normalise, singulars, words
from laden.base.numbers import show
from laden.party.entries import read_fields
from laden.party.gear import Gear
from laden.party.item import INSIDE, Item, Located
from laden.party.phrases import Phrase, read_phrase
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rulebook

LISTED = 8  # choices in one message


class Pick(Struct, frozen=True):
    """Some of one stack, named by its id. With no count, all of it."""

    id: int
    count: int | None = None


ItemRef = str | Pick
"""An item, by a phrase such as "2 torches" or by its id. As a destination, also a place."""

Picked = list[tuple[Located, int]]
"""Stacks, and how many of each."""

Preference = Callable[[Located], bool]


class Picker(Struct, gc=False):
    """Reads phrases about the gear of `owner`."""

    book: Rulebook
    owner: str
    gear: Gear

    def pick(
        self, ref: ItemRef | Item, prefer: Preference | None = None, whole: bool = False
    ) -> Picked:
        """The stacks that `ref` means.

        A bare name means one, or with `whole` all that are alike, and its plural or "all" means
        every one. Where things differ or lie apart, those that `prefer` accepts come first; a
        choice that is still open is an error.
        """
        if not isinstance(ref, str):
            if ref.id not in self.gear:
                raise Refused(f"{self.owner} no longer has that item.", code="gone")
            found = self.gear.locate(ref.id)
            return self._share([found], found.item.count if ref.count is None else ref.count)
        phrase, every, stacks = self.candidates(ref)
        if len(stacks) > 1:
            stacks = self._settled(phrase, every, stacks, prefer)
        count = phrase.count
        if count is None:
            count = sum(found.total for found in stacks) if every or whole else 1
        return self._share(stacks, count)

    def _settled(
        self, phrase: Phrase, every: bool, stacks: list[Located], prefer: Preference | None
    ) -> list[Located]:
        """Those of several stacks to take from, if it makes no odds which."""
        if prefer:
            stacks = [found for found in stacks if prefer(found)] or stacks
        if every or (phrase.count or 1) > 1:  # a bag inside a like bag goes along with it
            stacks = outermost(stacks)
        there = sum(found.total for found in stacks)
        count = phrase.count if phrase.count is not None else there if every else 1
        if count < there and not all(found.is_like(stacks[0]) for found in stacks[1:]):
            raise self.ambiguous(phrase.name, stacks)
        return stacks

    def candidates(self, text: str) -> tuple[Phrase, bool, list[Located]]:
        """A phrase as it is read, whether it asks for every one, and the stacks it could mean."""
        if stacks := self.gear.stacks_called(normalise(text)):  # a whole name wins
            return Phrase(text, None, {}), False, stacks
        every = text.strip().lower().startswith("all ") and not self.kinds(text)
        phrase = read_phrase(text.strip()[4:] if every else text, self.is_name)
        named = self.gear.stacks(self.kinds(phrase.name))
        if not named:
            raise self._missing(phrase.name)
        stacks = self._narrow(named, phrase.fields)
        if not stacks:
            only = self._choices(named)
            raise Refused(f"{self.owner} has no {quote(text)}, only {only}.", code="gone")
        kind = stacks[0].item.kind
        is_plural = not {normalise(kind.name), normalise(kind.entry_name or "")}.isdisjoint(
            singulars(phrase.name)
        )
        return phrase, every or is_plural, stacks

    def matching(self, phrase: Phrase) -> list[Located]:
        """Every stack that has a phrase's name and fields. The name must be one that is known."""
        if not self.is_name(phrase.name):
            raise self._missing(phrase.name)
        return self._narrow(self.gear.stacks(self.kinds(phrase.name)), phrase.fields)

    def kinds(self, name: str) -> list[Kind]:
        """The kinds here with this name or cover, or else those of its catalogue entry."""
        if called := self.gear.called(*inflections(name)):
            return called
        entry = self.book.catalogue.get(name)
        return self.gear.listed_as(entry.name) if entry else []

    def is_name(self, name: str) -> object:
        return self.kinds(name) or self.book.catalogue.get(name)

    def means_everything(self, ref: ItemRef | Item) -> bool:
        return self._is_word(ref, ("all", "everything"))

    def means_the_pack(self, ref: ItemRef | Item) -> bool:
        return self._is_word(ref, ("pack", "thepack"))

    def _is_word(self, ref: ItemRef | Item, words: tuple[str, ...]) -> bool:
        """Whether it is one of these words, and no item's name."""
        return (
            isinstance(ref, str) and (key := normalise(ref)) in words and not self.gear.called(key)
        )

    def ambiguous(self, name: str, stacks: list[Located]) -> LadenError:
        return LadenError(
            f"{self.owner} has more than one {quote(name)}. Say which: {self._choices(stacks)}.",
            code="ambiguous",
            thing=name,
        )

    def _missing(self, name: str) -> LadenError:
        missing = f"{self.owner} has no {quote(name)}."
        names = dict.fromkeys(kind.name for kind in self.gear.kinds())
        typed = set(words(name))
        longer = [quote(each) for each in names if typed and typed <= set(words(each))]
        hint = f" Did you mean {join_words(longer[:LISTED])}?" if longer else ""
        if self.book.catalogue.get(name):
            return Refused(missing + hint, code="gone", thing=name)
        if names and not hint:
            hint = f" {suggest(name, names)}"
        return LadenError(missing + hint, code="unknown", thing=name)

    def _share(self, stacks: list[Located], count: int) -> Picked:
        if count < 1:
            raise LadenError("the count must be 1 or more.")
        shares: Picked = []
        left = count
        for found in stacks:
            there = found.total
            if there >= left:
                shares.append((found, left))
                return shares
            shares.append((found, there))
            left -= there
        name = stacks[0].item.name
        raise Refused(
            f"{self.owner} has only {count - left} {quote(name)}, not {count}.", thing=name
        )

    def _narrow(self, stacks: list[Located], wanted: dict[str, str]) -> list[Located]:
        if not wanted:
            return stacks
        book, wanted = self.book, {name.lower(): value for name, value in wanted.items()}
        if place := wanted.pop("place", None):
            place = name_index("place", [*book.places, INSIDE])[place]
            stacks = [found for found in stacks if found.item.place == place]
        if bag := wanted.pop("in", None):
            bags = self.kinds(bag)
            stacks = [each for each in stacks if each.container and each.container.kind in bags]
        number = wanted.pop("n", None)
        for name, value in read_fields(book, wanted, known=self.gear.kinds()).items():
            default = book.item[name].default
            stacks = [
                s for s in stacks if s.item.kind.field_values(book).get(name, default) == value
            ]
        return [found for n, found in enumerate(stacks, 1) if number in (None, str(n))]

    def _choices(self, stacks: list[Located]) -> str:
        """A phrase for each stack that tells it from the others."""
        book, shown = self.book, stacks[:LISTED]
        names = sorted({name for found in shown for name, _ in found.item.kind.given})
        tags = []
        for found in shown:
            figures = found.item.kind.field_values(book)
            values = ((name, figures.get(name, book.item[name].default)) for name in names)
            where = f"in={found.container.name}" if found.container else f"place={found.place}"
            tags.append(
                [where, *(f"{n}={show(value)}" for n, value in values if value is not None)]
            )
        phrases = []
        for found, own in zip(shown, tags, strict=True):
            rivals = [each for each in stacks if each.item.name == found.item.name]
            others = [t for each, t in zip(shown, tags, strict=True) if each in rivals]
            telling = [tag for tag in own if not all(tag in other for other in others)]
            if len(stacks) == 1:
                telling = own
            elif len(stacks) > LISTED or sum(set(telling) <= set(other) for other in others) > 1:
                telling = [f"n={next(n for n, each in enumerate(rivals, 1) if each is found)}"]
            fields = f"[{', '.join(telling)}]" if telling else ""
            phrases.append(f'"{found.item.name}{fields}"')
        return ", ".join(phrases) + (", ..." if len(stacks) > LISTED else "")


def outermost(stacks: list[Located]) -> list[Located]:
    """Without those that are inside another of them."""
    ids = {found.item.id for found in stacks}
    return [found for found in stacks if not any(bag.id in ids for bag in found.containers)]
