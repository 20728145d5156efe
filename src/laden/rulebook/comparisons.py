"""Finding misspelt text in formulas such as `name == 'tourch'`, which would never be true."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

from laden.base.errors import LadenError, Mistake, quote
from laden.base.names import normalise
from laden.rulebook.catalogue import Catalogue


class ComparedText(Struct, frozen=True):
    """A formula at the key path `where` compares an item's `field` with some `text`."""

    where: str
    field: str
    text: str


def misspellings(comparisons: Iterable[ComparedText], catalogue: Catalogue) -> Iterator[Mistake]:
    for each in dict.fromkeys(comparisons):
        if each.field not in ("name", "category") or not each.text:
            continue
        try:
            if each.field == "name":
                meant = _item_meant(each.text, catalogue)
            else:
                meant = catalogue.category(each.text).name
        except LadenError as error:
            yield from error.at(each.where).details
            continue
        if meant.casefold() != each.text.casefold():
            problem = f"no item's {each.field} is {quote(each.text)}. Did you mean {quote(meant)}?"
            if each.field == "name":
                problem += " If not, give it a catalogue entry of its own."
            yield Mistake(problem, "unknown", each.text).at(each.where)


def _item_meant(text: str, catalogue: Catalogue) -> str:
    """A name that is like none in the catalogue is that of a made-up thing."""
    if listed := catalogue.names.get(text):
        return listed
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 2 if len(text) > 9 else 1
    near = process.extractOne(
        text, [*catalogue.names], scorer=OSA.distance, processor=normalise, score_cutoff=slips
    )
    return catalogue.names[near[0]] if near and not catalogue.get(text) else text
