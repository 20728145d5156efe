"""Writing a party out: as a party file, a spreadsheet or Markdown."""

from __future__ import annotations

import os
from pathlib import Path

import msgspec

from laden.base.documents import to_json
from laden.base.errors import LadenError, join_words, located, quote
from laden.formats.markdown import write_markdown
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
    raise LadenError(f"can't write a file that ends in {quote(ending)}. Use {endings}.")


def save(
    party: Party, file: str | os.PathLike[str], ending: str | None = None, *, force: bool = False
) -> None:
    """Export to a file, in the format of its ending unless another is given."""
    path = Path(file)
    with located(path):
        content = export(party, ending or path.suffix)
    write_file(path, content, force=force)


def write_file(path: Path, content: bytes, *, force: bool = False) -> None:
    """Write a new file. Only `force` replaces one that exists."""
    with located(path):
        try:
            if force and path.is_file():
                _replace(path.resolve(), content)
            else:
                with path.open("xb") as new:
                    new.write(content)
        except FileExistsError:
            raise LadenError(
                "already exists. Choose another name.", code="duplicate", argument="force"
            ) from None
        except OSError as error:
            raise LadenError(f"can't be written: {error.strerror}.") from None


def _replace(path: Path, content: bytes) -> None:
    """The old file stays whole until the new one is."""
    draft = path.with_name(f".laden-{os.urandom(6).hex()}")
    try:
        draft.write_bytes(content)
        draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
