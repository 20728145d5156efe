"""`laden sheet`."""

from __future__ import annotations

import click
from msgspec.structs import asdict, replace

from laden.base.errors import LadenError, located
from laden.base.names import name_index
from laden.cli import options
from laden.cli.output import display, print_json
from laden.explain.changes import difference
from laden.explain.sheet import party_sheet
from laden.party.character import Character
from laden.party.item import walk
from laden.party.party import Party
from laden.party.phrases import split_destination
from laden.party.settings import apply_settings


@click.command()
@options.reads_party
@options.who
@click.option(
    "--add",
    metavar="ITEM",
    multiple=True,
    help='What if they had "3 grenades", or "helmet to worn"?',
)
@click.option("--drop", metavar="ITEM", multiple=True, help="What if they dropped this?")
@click.option("--move", metavar="ITEM", multiple=True, help='What if they moved "helmet to worn"?')
@click.option(
    "--set",
    "sets",
    metavar="NAME=VALUE",
    multiple=True,
    help="What if an input or a trait were different?",
)
@click.option("--all", "everything", is_flag=True, help="Show every value.")
@options.as_json
def sheet(
    party: Party,
    who: str | None,
    add: tuple[str, ...],
    drop: tuple[str, ...],
    move: tuple[str, ...],
    sets: tuple[str, ...],
    everything: bool,
    as_json: bool,
) -> None:
    """Show what each character's gear does to them.

    With --add, --drop, --move or --set it shows what would change, and leaves FILE as it is.
    """
    change = None
    if add or drop or move or sets:
        before = party.character(who)
        after = _what_if(before, add, drop, move, sets)
        party, who, change = party.update(after), after.name, difference(before, after)
    if who:
        party = replace(party, characters={}, stashes={}).update(party.holder(who))
    view = party_sheet(party)
    if as_json:
        print_json(asdict(view) | ({"change": change} if change else {}))
        return
    from laden.cli.drawing import draw_change, draw_party

    display(*draw_party(party.rules, view, everything), *(draw_change(change) if change else ()))


def _what_if(
    character: Character,
    add: tuple[str, ...],
    drop: tuple[str, ...],
    move: tuple[str, ...],
    sets: tuple[str, ...],
) -> Character:
    with located("--set"):
        character = apply_settings(character, options.settings(sets))
    with located("--drop"):
        for text in drop:
            character = character.drop(text)
    with located("--add"):
        for text in add:
            character = character.add(*split_destination(text, character.rules.book.catalogue.get))
    with located("--move"):
        for text in move:
            names = name_index("item", (path.item.name for path in walk(character.items)))
            thing, to = split_destination(text, names.get, "")
            if not to:
                raise LadenError('say where it goes, as in "helmet to worn".')
            character = character.move(thing, to)
    return character
