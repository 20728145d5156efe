"""Checking a table from a file against a struct, one key at a time, to report every mistake."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, quote
from laden.base.names import Names

S = TypeVar("S", bound=Struct)

_PLAIN_WORDS = {
    "Expected": "expected", " | null": "", "`str`": "text in quotes", "`int`": "a whole number",
    "`decimal`": "a number", "`float`": "a number", "`bool`": "true or false",
    "`array`": "a list in [ ]", "`object`": "a table", "`null`": "nothing", " - at `$": " at `",
}  # fmt: skip


@cache
def _keys(struct: type[Struct]) -> tuple[Names[msgspec.structs.FieldInfo], list[str]]:
    fields = msgspec.structs.fields(struct)
    keys = Names("key", ((f.encode_name, f) for f in fields))
    return keys, [f.name for f in fields if f.required]


def convert(data: object, wanted: Any) -> Any:
    try:
        return msgspec.convert(data, wanted)
    except msgspec.ValidationError as error:
        message = str(error)
    except UnicodeError:
        message = "this text has a broken character. Type it again"
    for jargon, words in _PLAIN_WORDS.items():
        message = message.replace(jargon, words)
    raise LadenError(f"{message}.")


def as_dict(data: object) -> Data:
    return data if isinstance(data, dict) else convert(data, Data)


def check_entries(section: str, count: int, most: int) -> None:
    if count > most:
        raise LadenError(f"has over {most:,} entries. Remove some.", code="limit").at(section)


def read_struct(data: object, struct: type[S], mistakes: Mistakes, where: str) -> S | None:
    """`data` as a `struct`, without its faulty keys; None if it can't do without them."""
    if isinstance(data, dict) and data.keys() <= {*struct.__struct_encode_fields__}:
        try:  # most tables are sound, and this is many times quicker
            return msgspec.convert(data, struct)
        except (msgspec.ValidationError, UnicodeError):
            pass
    keys, required = _keys(struct)
    found, seen = {}, set()
    with mistakes.at(where):
        for key, value in as_dict(data).items():
            with mistakes.at(join(where, key)):
                field = keys[key]
                if field.name in seen:
                    raise LadenError(f"{field.name} is given twice. Keep one.")
                seen.add(field.name)
                found[field.name] = convert(value, field.type)
        if missing := [name for name in required if name not in seen]:
            raise LadenError(*(f"{quote(name)} is missing. Add {name} = ..." for name in missing))
    return struct(**found) if all(name in found for name in required) else None


def join(where: str, key: str) -> str:
    """The path of `key` inside `where`, as TOML writes it."""
    key = key if key.replace("-", "_").isidentifier() and len(key) < 80 else quote(key)
    return f"{where}.{key}" if where else key
