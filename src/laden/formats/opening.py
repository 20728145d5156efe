"""Opening paths and uploads, each as the `SourceFile` that its reader makes of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path, PureWindowsPath

from laden.base import limits
from laden.base.documents import Data, read_bytes
from laden.base.errors import LadenError, located, quote
from laden.base.shapes import as_dict
from laden.formats.lists.reading import Corrections, Reading
from laden.formats.recognise import is_campaign, recognise
from laden.formats.sources import SourceFile, of_data
from laden.party.party import Party
from laden.party.writer import party_data

File = str | PathLike[str]
Upload = tuple[str, bytes]
"""A file's name and contents. No path that it names is opened."""
ListCorrections = Corrections | Mapping[str, Corrections] | None
"""For every list among the files, or for each by its name."""
OnReading = Callable[[Reading], None] | None
"""It is told what was made of each list, also of one whose questions then stop the reading."""


def campaign_party(path: Path) -> Party:
    from laden.campaign import Campaign

    return Campaign.open(path).party


def _open(file: File | Upload) -> SourceFile:
    if isinstance(file, tuple):
        name, content = file
        with located(name):
            if len(content) > limits.FILE_BYTES:
                limit = limits.FILE_BYTES // 2**20
                raise LadenError(f"is larger than the limit of {limit} MiB.", code="limit")
            return recognise(name, content)
    path = Path(file)
    if is_campaign(path):
        return of_data(str(path), party_data(campaign_party(path), ids=True))
    with located(path):
        source = recognise(str(path), read_bytes(path))
    source.folder = path.parent
    return source


def open_files(
    files: Iterable[File | Upload],
    corrections: ListCorrections = None,
    on_reading: OnReading = None,
) -> list[SourceFile]:
    """An upload that names a rulebook is given the one that came with it."""
    sources = [*map(_open, files)]
    rulebooks = _rulebooks(sources)
    is_correcting = isinstance(corrections, Corrections) and corrections != Corrections()
    if is_correcting and not any(source.tool == "list" for source in sources):
        raise LadenError("only a list can be corrected, and none is given.", code="missing")
    for source in sources:
        own = corrections.get(source.where) if isinstance(corrections, Mapping) else corrections
        source.corrections, source.on_reading = own or Corrections(), on_reading
        if source.folder is None:
            with located(source.where):
                source.rules = _inline(source.rules, rulebooks)
                if source.rulebook:
                    source.rulebook = as_dict(_inline(source.rulebook, rulebooks))
    return sources


def _rulebooks(sources: list[SourceFile]) -> dict[str, Data]:
    return {_leaf(source.where): source.rulebook for source in sources if source.rulebook}


def _inline(named: object, rulebooks: dict[str, Data], depth: int = 0) -> object:
    found = rulebooks.get(_leaf(named), named) if isinstance(named, str) else named
    if isinstance(found, dict) and "extends" in found and depth <= limits.EXTENDS:
        return {**found, "extends": _inline(found["extends"], rulebooks, depth + 1)}
    if isinstance(found, str) and _leaf(found).endswith(".toml"):
        raise LadenError(
            f"needs the rulebook {quote(found)}. Upload the two together.",
            code="missing",
            thing=found,
        )
    return found


def _leaf(name: str) -> str:
    return PureWindowsPath(name).name.lower()  # it takes either kind of slash


def inlined(rules: object, sources: list[SourceFile]) -> object:
    """A rulebook's name or table, with any uploaded rulebook that it names written into it."""
    return _inline(rules, _rulebooks(sources))
