"""Writing a party out: as a party file, a spreadsheet or Markdown."""

from __future__ import annotations

import os
from pathlib import Path

import msgspec

from laden.base import files
from laden.base.documents import to_json
from laden.base.errors import LadenError, join_words, located, quote
from laden.formats.markdown import write_markdown
from laden.formats.recognise import is_campaign
from laden.party.party import Party
from laden.party.writer import party_data

ENDINGS = ("toml", "json", "csv", "xlsx", "md")


def export(party: Party, ending: str) -> bytes:
    """The contents of a file with this ending."""
    match ending.lower().removeprefix("."):
        case "toml":
            import tomli_w

            return tomli_w.dumps(party_data(party)).encode()
        case "json":
            return msgspec.json.format(to_json(party_data(party)), indent=2) + b"\n"
        case "csv":
            from laden.formats.lists.writing import write_csv

            return write_csv(party)
        case "xlsx":
            from laden.formats.lists.writing import write_xlsx

            return write_xlsx(party)
        case "md":
            return write_markdown(party)
    endings = join_words(f".{each}" for each in ENDINGS)
    raise LadenError(
        f"can't write a file that ends in {quote(ending)}. Use {endings}.",
        code="unknown",
        thing=ending,
    )


def save(
    party: Party, file: str | os.PathLike[str], ending: str | None = None, *, force: bool = False
) -> None:
    """Export to a file, in the format of its ending unless another is given.

    The ending .laden makes a new campaign, which has the party as it is and none of its history.
    """
    path = Path(file)
    if path.suffix.lower() == ".laden" and not ending and not os.path.lexists(path):
        from laden.campaign import Campaign

        Campaign.create(path, party)
        return
    with located(path):
        _spare_campaigns(path)
        content = export(party, ending or path.suffix)
    write_file(path, content, force=force)


def write_file(path: Path, content: bytes, *, force: bool = False) -> None:
    """Write a new file. Only `force` replaces one that exists, and never a campaign."""
    with located(path):
        _spare_campaigns(path)
        if not force and os.path.lexists(path):
            problem = "already exists. Choose another name."
            raise LadenError(problem, code="duplicate", argument="force")
    files.write_file(path, content, replace=force)


def _spare_campaigns(path: Path) -> None:
    if is_campaign(path):
        raise LadenError(
            "names a campaign, which an export never replaces. Choose another name.", code="refused"
        )
