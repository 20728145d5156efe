"""`laden items`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from laden.base.errors import quote
from laden.base.numbers import StatValue, show
from laden.cli import options
from laden.cli.layout import PlainTable
from laden.cli.output import display, print_json, say
from laden.cli.rules import rules_of
from laden.explain.sheet import stash_view
from laden.formats.load import with_catalogues
from laden.party.holder import Stash
from laden.party.item import Item
from laden.rulebook.catalogue_entry import CatalogueEntry
from laden.rulebook.kinds import make_kind
from laden.rulebook.rules import Rulebook, Rules
from laden.rulebook.search import search


@click.command()
@click.argument("rulebook")
@click.argument("words", nargs=-1)
@options.catalogues
@options.as_json
def items(
    rulebook: str, words: tuple[str, ...], catalogues: tuple[Path, ...], as_json: bool
) -> None:
    """Search a game's catalogue.

    RULEBOOK is a built-in's name, a rulebook file, or a party or campaign that has one.
    """
    book, _ = with_catalogues(rules_of(rulebook).book, catalogues)
    found = search(book, " ".join(words))
    figures = _worked_out(book, found)
    if as_json:
        rows = [
            {**figures[e], "aliases": e.spec.aliases, "estimate": sorted(e.estimate)} for e in found
        ]
        print_json({"items": rows})
    elif found:
        table = PlainTable("Item", "Figures")
        for entry in found:
            table.add_row(
                ", ".join([entry.name, *entry.spec.aliases[:2]]),
                _figures(book, entry, figures[entry]),
            )
        display(table)
    else:
        say(f"Nothing in {book.name} matches {quote(' '.join(words))}.")


def _worked_out(
    book: Rulebook, entries: Sequence[CatalogueEntry]
) -> dict[CatalogueEntry, dict[str, StatValue]]:
    """Each entry's figures, with what a plain one has for the sheet's fields that it leaves out."""
    figures = {entry: entry.field_values for entry in entries}
    wanted = [value.name for value in book.item_columns if value.spec.default_formula]
    lacking = [e for e in entries if not e.spec.needs and set(wanted) - e.field_values.keys()]
    plain = tuple(Item(make_kind(book, entry.name, entry.name)) for entry in lacking)
    for entry, view in zip(lacking, stash_view(Stash("", Rules(book), plain)).items, strict=True):
        figures[entry] = {n: view.stats[n] for n in wanted if n in view.stats} | entry.field_values
    return figures


def _figures(book: Rulebook, entry: CatalogueEntry, figures: dict[str, StatValue]) -> str:
    facts = []
    for name, figure in figures.items():
        value = book.item[name]
        if not value.spec.hidden:
            text = (
                value.label if figure is True else f"{value.label} {show(figure, value.spec.unit)}"
            )
            facts.append(f"{text} (estimate)" if name in entry.estimate else text)
    return ". ".join(filter(None, [", ".join(facts), entry.spec.about]))
