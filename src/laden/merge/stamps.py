"""Stamps: how a file that Laden wrote into says what the two sides then agreed on.

Laden can't know whether a player imported such a file. If they did, their later exports have its
stamp, whose gear is the base of the next merge. If they didn't, the last import still is.
"""

from __future__ import annotations

import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from hashlib import sha256

from msgspec.structs import replace

from laden.base import limits
from laden.base.errors import LadenError
from laden.merge import imports
from laden.party.character import Character, Import
from laden.party.item import Item


def make_stamp(ours: Character, agreed: Sequence[Item]) -> str:
    gear = Character(ours.name, ours.rules, tuple(agreed))
    data = imports.written(gear, Import("", "", "", "")).data
    return (
        f"{_last_update(ours)} {time.time_ns()} {b64encode(zlib.compress(data.encode())).decode()}"
    )


def base_gear(ours: Character, file: Import) -> tuple[Item, ...] | None:
    """The gear that a character and a file last agreed on, if they ever did."""
    own = [stamp for stamp in file.stamps if stamp.startswith(f"{_last_update(ours)} ")]
    if own and (stamped := _read(ours, file, max(own))):
        return stamped.items
    last = ours.imported
    # Another tool's file is no earlier version of this one.
    base = imports.last_import(ours) if last and last.tool == file.tool and last.has_gear else None
    return base.items if base else None


def _last_update(ours: Character) -> str:
    """A stamp holds for one character, until their next update."""
    last = ours.imported or Import("", "", "", "")
    return sha256(ascii((ours.id, last.data, last.stamps)).encode()).hexdigest()[:16]


def _read(ours: Character, file: Import, stamp: str) -> Character | None:
    try:
        packed = b64decode(stamp.rpartition(" ")[2])
        data = zlib.decompressobj().decompress(packed, limits.FILE_BYTES).decode()
        return imports.read(replace(file, data=data), ours.rules)
    except (ValueError, zlib.error, LadenError):
        return None  # it is damaged, or the rules no longer allow what is in it
