"""Arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, TypedDict, get_args

import click

from laden.base.errors import LadenError, join_words, quote
from laden.base.names import Names
from laden.cli.output import print_notes, warn
from laden.formats.lists.reading import Basis, Corrections, Reading, RowKind
from laden.formats.load import load

PATH = click.Path(path_type=Path)

who = click.option("--who", metavar="NAME", help="The character.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
output = click.option("-o", "--output", type=PATH, help="Write this file instead of printing.")
rules = click.option(
    "--rules", metavar="RULEBOOK", help="A built-in or a file, in place of FILE's."
)
rulings = click.option(
    "--option", "rulings", metavar="NAME=VALUE", multiple=True, help="Set a ruling."
)
catalogues = click.option(
    "--catalogue",
    "catalogues",
    metavar="LIST",
    type=PATH,
    multiple=True,
    help="More items, from a spreadsheet or a GCS .eqp file.",
)
seed = click.option("--seed", type=int, help="The same seed rolls the same dice.")
without = click.option(
    "--without",
    metavar="NEED[,NEED]...",
    multiple=True,
    help="A need that is met some other way, as at an inn or a river, or all.",
)


def sets(meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--set", "sets", metavar="NAME=VALUE", multiple=True, help=meaning)


def settings(pairs: Iterable[str]) -> dict[str, str]:
    """Read NAME=VALUE pairs."""
    found = {}
    for pair in pairs:
        name, given, value = pair.partition("=")
        if not given:
            raise LadenError(f"{quote(pair)} needs a value. Write it as NAME=VALUE.")
        found[name.strip()] = value.strip()
    return found


class ListOptions(TypedDict):
    """Arguments for `load` and `read_additions`."""

    corrections: Corrections
    on_reading: Callable[[Reading], None]


def corrects_lists(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that correct how a list is read, as `lists`: a ListOptions."""

    @click.option("--show-reading", is_flag=True, help="Show what each row of a list is read as.")
    @click.option("--column", metavar="TITLE=ROLE", multiple=True, help="What a list's column is.")
    @click.option(
        "--row",
        metavar="NUMBER=KIND",
        multiple=True,
        help=f"What a list's row, or rows 4-9, are: {join_words(get_args(RowKind))}.",
    )
    @click.option("--owner", metavar="NAME", default="", help="Whose gear a list is.")
    @click.option("--as-stash/--as-character", default=None, help="What a list's owner is.")
    @click.option(
        "--weights",
        type=click.Choice(get_args(Basis), case_sensitive=False),
        help="Whether a list's weights are for each thing, or a row's total.",
    )
    @wraps(command)
    def correcting(
        *,
        show_reading: bool,
        column: tuple[str, ...],
        row: tuple[str, ...],
        owner: str,
        as_stash: bool | None,
        weights: Basis | None,
        **others: Any,
    ) -> None:
        def tell(reading: Reading) -> None:
            from laden.cli.reading import in_full, summary

            if lines := list(in_full(reading) if show_reading else summary(reading)):
                warn("\n".join(lines))

        corrections = Corrections(settings(column), _row_kinds(row), owner, as_stash, weights)
        command(lists=ListOptions(corrections=corrections, on_reading=tell), **others)

    return correcting


def _row_kinds(pairs: Iterable[str]) -> dict[str, RowKind]:
    kinds: Names[RowKind] = Names("kind of row", ((kind, kind) for kind in get_args(RowKind)))
    return {key: kinds["skipped" if k == "skip" else k] for key, k in settings(pairs).items()}


def reads_party(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command FILE..., with the options for reading them, as a loaded `party`.

    The paths themselves are in `click.get_current_context().params["files"]`.
    """
    return click.argument("files", metavar="FILE...", type=PATH, nargs=-1)(_loads(command))


def reads_one_file(command: Callable[..., None]) -> Callable[..., None]:
    """The same with one FILE, for a command whose last argument may be several words."""
    one = click.argument("files", metavar="FILE", type=PATH, callback=lambda *given: given[-1:])
    return one(_loads(command))


def _loads(command: Callable[..., None]) -> Callable[..., None]:
    @rules
    @rulings
    @catalogues
    @corrects_lists
    @wraps(command)
    def loading(
        files: tuple[Path, ...],
        rules: str | None,
        rulings: tuple[str, ...],
        catalogues: tuple[Path, ...],
        lists: ListOptions,
        **others: Any,
    ) -> None:
        if not files:  # Click fills the later arguments first, so it can't tell which is missing
            raise click.UsageError("An argument is missing.")
        for file in files[1:]:
            if "who" in others and not file.suffix and _is_missing(file):
                name = "NAME" if "value" in others else quote(file)  # either word may be the name
                hint = f"To pick a character, write --who {name}."
                raise LadenError(f"{file}: there is no such file. {hint}")
        party = load(*files, rules=rules, options=settings(rulings), catalogues=catalogues, **lists)
        print_notes(party.notes[:20])
        if len(party.notes) > 20:
            warn(f"Note: and {len(party.notes) - 20} more; `laden sheet --json` has them all.")
        if party.time.real_since:
            from laden.campaign.real_clock import caught_up  # late, so that a sheet starts quickly

            party = caught_up(party)
        command(party=party, **others)

    return loading


def _is_missing(file: Path) -> bool:
    try:
        return not file.exists()
    except OSError:
        return False  # reading it will say why
