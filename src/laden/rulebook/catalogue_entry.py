"""One entry of the catalogue, and reading it from a rulebook."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msgspec import Struct

from laden.base.documents import Data
from laden.base.errors import LadenError, Mistakes, quote
from laden.base.names import Names, normalise
from laden.base.numbers import StatValue
from laden.base.shapes import as_dict, join, read_struct
from laden.rulebook.effects import Effect
from laden.rulebook.schema import EntrySpec
from laden.rulebook.values import Stat

Path = tuple[str, str]  # a section of the rulebook, and a name in it


class CatalogueEntry(Struct, eq=False):
    """`field_values` include those that it takes from its category."""

    name: str
    base: str  # its own name, or for a variant that of the plain item
    spec: EntrySpec
    field_values: dict[str, StatValue]
    lineage: tuple[str, ...]  # its name and all the categories whose variants it takes, normalised
    estimate: frozenset[str] = frozenset()
    effects: tuple[Effect, ...] = ()


def read_entry(
    path: Path,
    written: object,
    fields: Names[Stat],
    category: Callable[[str], CatalogueEntry],
    mistakes: Mistakes,
) -> CatalogueEntry:
    """All but its effects, which wait for the rulebook's values."""
    name, where = path[1], join(*path)
    data: Data = {}
    with mistakes.at(where):
        data = {key: value for key, value in as_dict(written).items() if key != "own"}
    own = {k: v for k, v in data.items() if k in EntrySpec.__struct_encode_fields__}
    spec = (own and read_struct(own, EntrySpec, mistakes, where)) or EntrySpec()
    figures: dict[str, StatValue] = {"name": name, "category": name}
    entry = CatalogueEntry(name, name, spec, figures, lineage=(normalise(name),))
    if spec.category:
        with mistakes.at(f"{where}.category"):
            _inherit(entry, category(spec.category))
            entry.estimate -= data.keys()
    if spec.varies_as:
        with mistakes.at(f"{where}.varies-as"):
            entry.lineage += category(spec.varies_as).lineage
    for field in (field for field in data if field not in own):
        try:
            value = fields[field]
            entry.field_values[value.name] = value.input_domain.read(data[field])
        except LadenError as error:
            mistakes.add(join(where, field), error)
    if spec.estimate or spec.needs:
        with mistakes.at(where):
            entry.estimate |= {fields[field].name for field in spec.estimate}
            spec.needs = [fields[field].name for field in spec.needs]
    return entry


def _inherit(entry: CatalogueEntry, above: CatalogueEntry) -> None:
    entry.field_values = {**above.field_values, "name": entry.name, "category": above.name}
    entry.lineage += above.lineage
    entry.estimate = above.estimate
    entry.spec.needs = entry.spec.needs or above.spec.needs
    entry.spec.effects = entry.spec.effects or above.spec.effects


def check_required(
    entry: CatalogueEntry, required: Iterable[str], where: str, mistakes: Mistakes
) -> None:
    for field in () if entry.spec.needs else required:
        if field not in entry.field_values:
            problem = (
                f"{quote(entry.name)} needs its {field}. Give it, even if it is 0, or list it in"
                " the entry's needs to have it given at each use."
            )
            mistakes.add(where, LadenError(problem, code="missing", thing=entry.name))
