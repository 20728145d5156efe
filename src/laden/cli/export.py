"""`laden export`."""

from __future__ import annotations

from pathlib import Path

import click

from laden.cli import options
from laden.cli.output import print_or_write, warn
from laden.formats import export as exports
from laden.party.party import Party
from laden.party.secrets import concealed


@click.command()
@options.reads_party
@options.who
@options.output
@click.option(
    "--to",
    type=click.Choice(exports.ENDINGS, case_sensitive=False),
    help="The format, in place of the output's ending.",
)
@click.option("--players", is_flag=True, help="Leave out what is hidden from the players.")
@click.option("--force", is_flag=True, help="Replace the output if it exists.")
def export(
    party: Party, who: str | None, output: Path | None, to: str | None, players: bool, force: bool
) -> None:
    """Write a party file, a spreadsheet or Markdown.

    The ending of the output picks the format: .toml, .json, .csv, .xlsx or .md, or .laden for a
    new campaign without the history. With no output, it prints TOML, or the format that --to names.
    """
    if players:
        party = concealed(party)
    if who:
        party = Party(party.rules).update(party.holder(who))
    if output:
        exports.save(party, output, to, force=force)
        warn(f"Wrote {output}.")
    elif to == "xlsx":
        raise click.UsageError("A workbook can't be printed. Name a file with -o.")
    else:
        print_or_write(exports.export(party, to or "toml").decode("utf-8-sig"), None)
