"""A party as records: one for the rules, and one for each holder, so a change rewrites few."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping
from functools import reduce
from hashlib import blake2b
from operator import xor
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from laden.base import limits
from laden.base.documents import parse, to_json
from laden.base.errors import LadenError
from laden.campaign.database import Damaged
from laden.party.character import Character
from laden.party.holder import Holder
from laden.party.item import Item, walk
from laden.party.party import Party
from laden.party.reader import read_party
from laden.party.writer import character_data, entries, to_toml_value
from laden.rulebook.rules import Rules, open_rulebook

RULES = ""  # the name of the rules' record, which no holder can have

Edits = dict[str, bytes | None]
"""Records by name. None is one that is not there."""


class Record(Struct, frozen=True):
    data: bytes
    checksum: int
    position: int = 0
    holder: Holder | None = None
    rows: Mapping[int, object] = {}  # each outermost item as it is stored, by its id


class State(Struct, frozen=True):
    """A party, with the records that it was read from."""

    party: Party
    records: Mapping[str, Record]
    checksum: int

    def data(self, name: str) -> bytes | None:
        return self.records[name].data if name in self.records else None


def digest(name: str, data: bytes) -> int:
    return int.from_bytes(blake2b(name.encode() + b"\0" + data, digest_size=7).digest())


def write(party: Party, old: State | None = None) -> Edits:
    """The records that must change for `old` to become `party`."""
    known = old.records if old else {}
    edits: Edits = dict.fromkeys(known.keys() - {RULES, *party.characters, *party.stashes})
    if not old or party.rules is not old.party.rules:
        rules = {"rules": party.rules.book.source, "options": party.rules.options}
        edits[RULES] = to_json(_storable(rules))
    last = max((record.position for record in known.values()), default=0)
    for holder in party.holders:
        record = known.get(holder.name)
        if record and record.holder is holder:
            continue
        ids = [path.item.id for path in walk(holder.items)]
        if len(set(ids)) < len(ids):
            raise LadenError(f"two of {holder.name}'s items would have the same id.")
        last += not record
        body: dict[str, object] = {"position": record.position if record else last}
        if isinstance(holder, Character):
            body["character"] = character_data(holder, ids=True)
        else:
            body["stash"] = entries(party.rules.book, holder.items, ids=True)
        edits[holder.name] = data = to_json(body)
        if len(data) > limits.FILE_BYTES:
            raise LadenError(f"{holder.name} would be over {limits.FILE_BYTES // 2**20} MiB.")
    return {name: data for name, data in edits.items() if not old or data != old.data(name)}


def read(edits: Edits, old: State | None = None) -> State:
    """`old` with some records changed. Only those are read, unless the rulebook is another."""
    records = dict(old.records) if old else {}
    if data := edits.get(RULES):
        rules = _rules(data, old)
        if old and rules.book is old.party.rules.book:
            for name, record in records.items():
                records[name] = replace(
                    record, holder=record.holder and replace(record.holder, rules=rules)
                )
        else:
            edits = {name: record.data for name, record in records.items()} | edits
    elif old and RULES not in edits:
        rules = old.party.rules
    else:
        raise Damaged
    for name, data in edits.items():
        if data is None:
            records.pop(name, None)
        else:
            records[name] = _record(name, data, rules, records.get(name))
    ordered = sorted(records.values(), key=lambda record: record.position)
    party = Party(rules).update(*(record.holder for record in ordered if record.holder))
    return State(party, records, reduce(xor, (record.checksum for record in ordered)))


def _storable(value: Any) -> Any:
    """A rulebook's data as JSON can hold it: a table's last limit, `inf`, becomes text."""
    if isinstance(value, dict):
        return {name: _storable(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(each) for each in value]
    return "inf" if value == math.inf else to_toml_value(value)


def _rules(data: bytes, old: State | None) -> Rules:
    stored = parse(data, "JSON")
    if old and stored["rules"] == old.party.rules.book.source:
        return Rules(old.party.rules.book, stored["options"])
    return Rules(open_rulebook(stored["rules"], None, stored=True), stored["options"])


def _record(name: str, data: bytes, rules: Rules, old: Record | None) -> Record:
    if name == RULES:
        return Record(data, digest(name, data))
    stored = parse(data, "JSON")
    body = stored["character"] if "character" in stored else {"carried": stored["stash"]}
    rows = {row["id"]: (p, row) for p in rules.book.places for row in body.get(p, ())}

    # Checking items is most of the work, so keep those whose rows are as they were.
    items: dict[int, Item] = {}
    if old and old.holder and old.holder.rules.book is rules.book:
        items = {i.id: i for i in old.holder.items if old.rows[i.id] == rows.get(i.id)}
    for place in body.keys() & rules.book.places:
        body[place] = [row for row in body[place] if row["id"] not in items]
    part = (
        {"characters": {name: body}}
        if "character" in stored
        else {"stashes": {name: body["carried"]}}
    )
    (holder,) = read_party(part, book=rules.book).holders
    items |= {item.id: item for item in holder.items}
    holder = replace(holder, rules=rules, items=tuple(items[number] for number in rows))
    return Record(data, digest(name, data), stored["position"], holder, rows)


# A patch is a record's old text, compressed with its new text as the dictionary. So it takes
# little more room than what differs, and zlib refuses to apply it to any other text.


def make_patch(now: bytes | None, before: bytes | None) -> bytes | None:
    if before is None:
        return None
    packer = zlib.compressobj(zdict=now or b" ")
    return packer.compress(before) + packer.flush()


def apply_patch(now: bytes | None, patch: bytes | None) -> bytes | None:
    if patch is None:
        return None
    unpacker = zlib.decompressobj(zdict=now or b" ")
    try:
        before = unpacker.decompress(patch, limits.FILE_BYTES + 1)
    except (zlib.error, TypeError):
        raise Damaged from None
    if not unpacker.eof:
        raise Damaged
    return before
