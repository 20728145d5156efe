"""Finding the things that a phrase such as `2 torches` or `revolver[wear=2]` means."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec import Struct

from laden.base.errors import LadenError, Refused, quote, suggest
from laden.base.names import name_index, normalise, singulars
from laden.base.numbers import show
from laden.party.entries import read_fields
from laden.party.item import INSIDE, Item, Located, walk
from laden.party.phrases import read_phrase
from laden.rulebook.rules import Rulebook


class Pick(Struct, frozen=True):
    """Some of one stack, named by its id. With no count, all of it."""

    id: int
    count: int | None = None


ItemRef = str | Item | Pick


def pick(
    book: Rulebook,
    owner: str,
    items: Sequence[Item],
    choice: ItemRef,
    prefer: Callable[[Located], bool] | None = None,
) -> list[tuple[Located, int]]:
    """The stacks that `choice` means, and how many of each.

    A bare name means one, and its plural or "all" means every one. Where things differ or lie
    apart, those that `prefer` accepts come first; a choice that is still open is an error.
    """
    everything = list(walk(items))
    if not isinstance(choice, str):
        found = [path for path in everything if path.item.id == choice.id]
        if not found:
            raise Refused(f"{owner} no longer has that item.")
        return _share(owner, found, found[0].item.count if choice.count is None else choice.count)

    names = name_index("item", (path.item.name for path in everything))
    whole = choice.strip().lower().startswith("all ") and not names.get(choice)
    phrase = read_phrase(
        choice.strip()[4:] if whole else choice, lambda n: names.get(n) or book.catalogue.get(n)
    )
    name, entry = names.get(phrase.name), book.catalogue.get(phrase.name)
    found = [path for path in everything if name and normalise(path.item.name) == normalise(name)]
    found = found or [
        path for path in everything if entry and path.item.kind.entry_name == entry.name
    ]
    if not found:
        hint = suggest(phrase.name, names) if everything and not entry else ""
        raise (Refused if entry else LadenError)(
            f"{owner} has no {quote(phrase.name)}. {hint}".strip()
        )
    narrowed = _narrow(book, found, phrase.fields)
    if not narrowed:
        raise Refused(f"{owner} has no {quote(choice)}, only {_choices(book, found)}.")
    found = [path for path in narrowed if prefer and prefer(path)] or narrowed

    plural = normalise(found[0].item.name) in singulars(phrase.name)
    if whole or plural or (phrase.count or 1) > 1:  # a bag inside a like bag goes along with it
        ids = {path.item.id for path in found}
        found = [path for path in found if not any(bag.id in ids for bag in path.containers)]
    there = sum(path.total for path in found)
    count = phrase.count if phrase.count is not None else there if whole or plural else 1
    if count < there and not all(path.is_like(found[0]) for path in found[1:]):
        raise LadenError(
            f"{owner} has more than one {quote(phrase.name)}. Say which: {_choices(book, found)}."
        )
    return _share(owner, found, count)


def _share(owner: str, found: list[Located], count: int) -> list[tuple[Located, int]]:
    there = sum(path.total for path in found)
    if count < 1:
        raise LadenError("the count must be 1 or more.")
    if count > there:
        raise Refused(f"{owner} has only {there} {quote(found[0].item.name)}, not {count}.")
    shares = []
    for path in found:
        if taken := min(count, path.total):
            shares.append((path, taken))
            count -= taken
    return shares


def _narrow(book: Rulebook, found: list[Located], wanted: dict[str, str]) -> list[Located]:
    wanted = {name.lower(): value for name, value in wanted.items()}
    if place := wanted.pop("place", None):
        place = name_index("place", [*book.places, INSIDE])[place]
        found = [path for path in found if path.item.place == place]
    if bag := wanted.pop("in", None):
        found = [
            path
            for path in found
            if path.containers and name_index("", [path.containers[-1].name]).get(bag)
        ]
    number = wanted.pop("n", None)
    for name, value in read_fields(book, wanted).items():
        field = book.item[name]
        found = [
            path
            for path in found
            if path.item.kind.field_values(book).get(name, field.default) == value
        ]
    return [path for n, path in enumerate(found, 1) if number in (None, str(n))]


def _choices(book: Rulebook, found: list[Located]) -> str:
    """A phrase for each stack that tells it from the others."""
    names = sorted({name for path in found[:8] for name, _ in path.item.kind.given})
    tags = []
    for path in found[:8]:
        figures = path.item.kind.field_values(book)
        values = ((name, figures.get(name, book.item[name].default)) for name in names)
        where = f"in={path.containers[-1].name}" if path.containers else f"place={path.place}"
        tags.append(
            [where, *(f"{name}={show(value)}" for name, value in values if value is not None)]
        )
    phrases = []
    for n, own in enumerate(tags):
        telling = (
            [tag for tag in own if not all(tag in other for other in tags)] if tags[1:] else own
        )
        if len(found) > 8 or sum(set(telling) <= set(other) for other in tags) > 1:
            telling = [f"n={n + 1}"]
        phrases.append(f'"{found[n].item.name}[{", ".join(telling)}]"')
    return ", ".join(phrases) + (", ..." if len(found) > 8 else "")
