"""Campaigns that were set aside to start again. Each stays whole, beside the one being served."""

from __future__ import annotations

import glob
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from laden.base.errors import LadenError, Mistake, Refused, quote
from laden.base.files import write_file
from laden.campaign import Campaign
from laden.web.links import Links
from laden.web.snapshot import Snapshot

_MARK = "-until-"


def set_aside(path: Path) -> list[Path]:
    """Those that were served from `path`, the latest first."""
    pattern = f"{glob.escape(path.stem)}{_MARK}[0-9]*{glob.escape(path.suffix)}"
    found = (each for each in path.parent.glob(pattern) if each.suffix != ".links")
    return sorted(found, key=lambda each: each.stem, reverse=True)


def named(path: Path, name: str) -> Path:
    for kept in set_aside(path):
        if kept.name == name:
            return kept
    raise LadenError(f"no campaign {quote(name)} is set aside.", code="unknown", thing=name)


def free_path(path: Path) -> Path:
    """Where a campaign goes if it is set aside now."""
    stem = f"{path.stem}{_MARK}{datetime.now():%Y-%m-%d-%H%M}"
    names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    paths = (path.with_name(name + path.suffix) for name in names)
    return next(each for each in paths if not each.exists())


def put_away(path: Path, links: Links, identity: str) -> Path:
    """Rename a campaign, if it is still the one with this identity. Its players' links go too."""
    if not path.exists() or Campaign.open(path).identity != identity:
        raise Refused("that campaign has been set aside already.", code="stale")
    kept = free_path(path)
    Links(kept).take_players(links)
    _rename(path, kept)
    return kept


def bring_back(path: Path, links: Links, name: str) -> None:
    """Serve a campaign that was set aside, with its players' links."""
    if path.exists():
        raise Refused("the campaign has started already.")
    kept = named(path, name)
    _check(kept)
    _rename(kept, path)
    earlier = Links(kept)
    links.take_players(earlier)
    earlier.path.unlink(missing_ok=True)


def put_in_place(path: Path, links: Links, name: str, backup: bytes) -> Path | None:
    """Serve a backup. Gives where the campaign before it is set aside, if there was one."""
    with TemporaryDirectory() as folder:
        trial = Path(folder) / "backup.laden"
        write_file(trial, backup)
        try:
            _check(trial)
        except LadenError as error:
            found = (_in_upload(each, trial) for each in error.details)
            raise LadenError(*found).at(name) from None
    kept = put_away(path, links, Campaign.open(path).identity) if path.exists() else None
    write_file(path, backup)
    return kept


def _in_upload(mistake: Mistake, trial: Path) -> Mistake:
    """Whoever sent the backup knows nothing of the file that it was tried in."""
    path = tuple(part for part in mistake.path if part != str(trial))
    return Mistake(mistake.message, "unreadable", path=path)


def _check(path: Path) -> None:
    """Read all that a page needs, since a damaged campaign would leave nothing to serve."""
    Snapshot().following(Campaign.open(path))


def _rename(old: Path, new: Path) -> None:
    try:
        old.rename(new)
    except OSError as error:
        raise LadenError(f"can't be renamed: {error.strerror}.").at(old.name) from None
