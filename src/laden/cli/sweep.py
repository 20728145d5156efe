"""`laden sweep`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from laden.base.errors import located
from laden.cli import lab, options
from laden.cli.layout import PlainTable
from laden.cli.output import display, print_json, print_or_write, say, warn
from laden.cli.progress import ProgressDisplay
from laden.party.character import Character
from laden.party.party import Party
from laden.party.settings import apply_settings

if TYPE_CHECKING:
    from laden.lab.plots import Sweeps
    from laden.lab.sweep import Sweep

WIDTH = 100  # of a grid. Past it, two variables are listed row by row


@click.command()
@options.reads_party
@lab.sweeps
def sweep(
    party: Party,
    who: str | None,
    vary: tuple[str, ...],
    of: tuple[str, ...],
    item: str | None,
    sets: tuple[str, ...],
    as_csv: bool,
    as_json: bool,
    plot: Path | None,
    force: bool,
) -> None:
    """Vary one or two things, and tabulate or plot what follows.

    \b
    laden sweep party.toml --vary strength=3..18 --of encumbrance
    laden sweep party.toml --vary grenade=0..40 --vary running=0..6 --of sprint --plot run.png
    """
    found = run(party.character(who), vary, of, item, sets)
    draw(found, plot, force)
    if as_json:
        with ProgressDisplay() as progress:
            rows = found.rows(progress)
        units = {each.name: each.unit for each in (*found.varied, *found.results) if each.unit}
        data = {"who": found.who, "units": units, "rows": rows, "bands": found.bands}
        print_json(data | not_weighed(found))
        return
    if as_csv:
        with ProgressDisplay() as progress:
            text = found.csv(progress)
        print_or_write(text, None)
    elif not plot and not _print_grid(found):
        _print_rows(found)
    lab.say_unweighed(found.unweighed, aside=as_csv)


def not_weighed(*sweeps: Sweep) -> dict[str, list[str]]:
    """For JSON: the stacks that are not weighed, and the results that are lower bounds."""
    at_least = {each.name: None for sweep in sweeps for each in sweep.results if each.at_least}
    unweighed = max((sweep.unweighed for sweep in sweeps), key=len)
    return {"unweighed": unweighed, "at_least": list(at_least)}


def run(
    character: Character,
    vary: tuple[str, ...],
    of: tuple[str, ...],
    item: str | None,
    sets: tuple[str, ...],
) -> Sweep:
    from laden.lab.sweep import sweep

    if not vary:
        raise click.UsageError("Say what varies, such as --vary strength=3..18.")
    with located("--set"):
        character = apply_settings(character, options.settings(sets))
    with ProgressDisplay() as progress:
        return sweep(character, lab.ranges(vary), of, item=item, progress=progress)


def draw(sweeps: Sweeps, path: Path | None, force: bool) -> None:
    if path:
        from laden.lab.plots import save

        save(sweeps, path, force=force)
        warn(f"Wrote {path}.")


def _print_rows(found: Sweep) -> None:
    series = [*found.varied, *found.results]
    headings = [each.heading for each in series]
    with ProgressDisplay() as progress:
        rows = [list(map(lab.cell, row)) for row in found.records(named=True, progress=progress)]
    if len(set(found.bands)) > 1:
        headings.append("band")
        for row, band in zip(rows, found.bands, strict=True):
            row.append(band)
    numbers = [n for n, each in enumerate(series) if each.type.sort == "number" and not each.names]
    display(PlainTable(*headings, rows=rows, right=numbers, wraps=False))


def _print_grid(found: Sweep) -> bool:
    """Print one value of two variables as a grid, if that is what it is and it fits."""
    if len(found.varied) != 2 or len(found.results) != 1:
        return False
    (down, across), (result,) = found.varied, found.results
    headings = [down.heading, *map(lab.cell, across.names or across.values)]
    cells, size = list(map(lab.cell, result.values)), len(across.values)
    if len(down.heading) + size * (2 + max(map(len, cells + headings[1:]))) > WIDTH:
        return False
    sides = enumerate(map(lab.cell, down.names or down.values))
    say(f"{result.heading}, with {across.heading} across")
    rows = [[side, *cells[n * size : (n + 1) * size]] for n, side in sides]
    display(PlainTable(*headings, rows=rows, right=range(len(headings)), wraps=False))
    return True
