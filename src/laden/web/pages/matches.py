"""What a name might mean: as it is typed into a box, or for a thing that is not weighed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct

from laden.base.names import normalise, words
from laden.base.numbers import StatValue
from laden.party.draft import Draft, PartyKinds
from laden.party.item import Item
from laden.party.party import Party
from laden.party.phrases import Phrase, read_phrase
from laden.party.picking import ItemRef
from laden.play.operations import Add
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.kinds import Kind
from laden.rulebook.rules import Rulebook
from laden.rulebook.search import search
from laden.web.pages.mounts import member_kinds
from laden.web.pages.previews import Preview, preview

SUGGESTED = 6
LIKELY = 3  # entries offered for a thing that is not weighed
NAME_WORDS = 4  # the longest entry's name that is looked for inside another name
CLOSE = 80  # percent alike: a misspelling, and not another thing


class Suggestion(Struct):
    name: str
    phrase: str  # with the count and the fields that were typed
    price: StatValue | None
    shown: Preview
    sure: bool  # Enter takes it. A near miss is only offered
    is_listed: bool  # else the table made it up or imported it
    needs_details: bool


def suggest(
    party: Party, who: str, text: str, to: ItemRef | None
) -> tuple[Phrase, list[Suggestion]]:
    """How some text is read, and the things that it could add."""
    book = party.rules.book
    known = PartyKinds(Draft(party), who)
    phrase = read_phrase(text, lambda name: book.catalogue.get(name) or known.get(name))
    count = "" if phrase.count is None else f"{phrase.count} × "
    fields = ", ".join(f"{name}={value}" for name, value in phrase.fields.items())
    wanted, exact = normalise(phrase.name), book.catalogue.get(phrase.name)

    def suggestion(
        name: str, figures: Mapping[str, StatValue], entry: CatalogueEntry | None
    ) -> Suggestion:
        written = count + name + (f"[{fields}]" if fields else "")
        shown = preview(party, Add(who, written, to))
        spellings = (name, *entry.spec.aliases) if entry else ()
        return Suggestion(
            name=name,
            phrase=written,
            price=figures.get(book.builtin("price", "item").name),
            shown=shown,
            sure=entry in (None, exact) or any(wanted in normalise(each) for each in spellings),
            is_listed=entry is not None,
            needs_details=bool(entry and entry.spec.needs and shown.refusal),
        )

    own = list(islice(_unlisted(book, known, phrase.name), SUGGESTED // 2))
    entries = search(book, phrase.name)[: SUGGESTED - len(own)]
    found = [suggestion(entry.name, entry.field_values, entry) for entry in entries]
    found += [suggestion(kind.name, kind.field_values(book), None) for kind in own]
    unpriced = (name for name in member_kinds(book) if not book.catalogue.get(name))
    found += [suggestion(name, {}, None) for name in unpriced if wanted in normalise(name)]
    meant = exact or book.kinds.get(phrase.name) or known.get(phrase.name)

    def likeness(each: Suggestion) -> tuple[bool, ...]:
        is_meant = bool(meant and each.name == meant.name)
        return is_meant, each.sure, normalise(each.name).startswith(wanted)

    return phrase, sorted(found, key=likeness, reverse=True)


def _unlisted(book: Rulebook, known: PartyKinds, text: str) -> Iterator[Kind]:
    """The table's own things whose names hold the text, each name once."""
    parts, same = words(text), known.get(text)
    names = {kind.name: normalise(kind.name) for kind in known}
    holding = (known.get(name) for name, key in names.items() if all(p in key for p in parts))
    for kind in dict.fromkeys([same, *holding]):
        if kind and not book.catalogue.get(kind.name):
            yield kind


def likely_entries(book: Rulebook, item: Item) -> list[CatalogueEntry]:
    """Entries that a thing could be: those named inside its name, and then those close to it."""
    from rapidfuzz import fuzz

    parts = words(item.name)
    runs = (
        " ".join(parts[start : start + length])
        for length in range(min(len(parts), NAME_WORDS), 0, -1)
        for start in range(len(parts) - length + 1)
    )
    near = (
        entry
        for entry in search(book, item.name)
        if all(part in normalise(entry.name) for part in parts)
        or fuzz.token_sort_ratio(" ".join(parts), " ".join(words(entry.name))) >= CLOSE
    )
    # A set weighs what is in it, so an empty thing that was matched to one would weigh nothing.
    return [
        entry
        for entry in dict.fromkeys([*filter(None, map(book.catalogue.get, runs)), *near])
        if not entry.spec.needs and (item.contents or not entry.spec.contents)
    ][:LIKELY]
