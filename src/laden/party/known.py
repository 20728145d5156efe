"""The things that a table has made up or imported, which a name can mean as an entry can."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from laden.base.errors import LadenError, quote
from laden.base.names import Names, normalise
from laden.base.numbers import StatValue
from laden.rulebook.kinds import Kind, copied_fields, make_kind
from laden.rulebook.rules import Rulebook
from laden.rulebook.values import Stat


class Known:
    """Kinds by name, the nearest first. They are gone through only when one is asked for."""

    def __init__(self, kinds: Iterable[Kind] = (), further: Known | None = None) -> None:
        self._kinds, self._further = kinds, further

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._all)

    @cached_property
    def _all(self) -> list[Kind]:
        return list(dict.fromkeys(self._kinds))

    @cached_property
    def _names(self) -> Names[Kind]:
        nearest: dict[str, Kind] = {}
        for kind in self._all:
            nearest.setdefault(normalise(kind.name), kind)
        return Names("item", ((kind.name, kind) for kind in nearest.values()))

    def get(self, name: str) -> Kind | None:
        return self._names.get(name) or (self._further.get(name) if self._further else None)

    def naming(self, field: str, name: str) -> Kind | None:
        """One of the nearest whose `field` has this name, as a magazine has its lost gun's."""
        named = (
            k for k in self._all if normalise(str(dict(k.given).get(field))) == normalise(name)
        )
        return next(named, None)


def name_unlisted(
    book: Rulebook, field: Stat, name: str, known: Known, others: Mapping[str, object]
) -> dict[str, StatValue] | None:
    """The fields that let `field` name a thing outside the rulebook's own entries, if any do.

    Formulas can't look such a thing up, so its figures are copied to the fields that they would
    fill. Where `others` has all of those, the thing itself may be long gone.
    """
    copies = copied_fields(book, field)
    if not copies:
        return None
    if copies.keys() <= others.keys():
        return {field.name: name}
    entry = book.catalogue.get(name)
    kind = make_kind(book, entry.name, entry.name, unweighed=True) if entry else known.get(name)
    if kind is None:
        like = known.naming(field.name, name)
        return {k: v for k, v in like.given if k in (field.name, *copies)} if like else None
    if kind.unweighed:
        problem = f"{quote(kind.name)} is not weighed. Give its {kind.missing(book)[0]} first."
        raise LadenError(problem, code="missing", thing=kind.name)
    figures = kind.field_values(book)
    copied = {copy: figures.get(of, book.item[of].default) for copy, of in copies.items()}
    return {field.name: kind.name} | {k: v for k, v in copied.items() if v is not None}
