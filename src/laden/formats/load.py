"""Opening any readable files as one party."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from os import PathLike
from pathlib import Path, PureWindowsPath

from msgspec.structs import replace

from laden.base import limits
from laden.base.documents import Data, read_bytes
from laden.base.errors import LadenError, join_words, located, quote
from laden.base.names import normalise
from laden.base.shapes import as_dict
from laden.formats.sources import DATABASE, SourceFile, of_data, recognise
from laden.party.holder import Holder
from laden.party.party import Party
from laden.party.reader import read_party
from laden.party.writer import party_data
from laden.rulebook import extends
from laden.rulebook.rules import Rulebook, Rules, open_rulebook

File = str | PathLike[str]
Options = Mapping[str, object]


def load(
    *files: File,
    rules: str | Path | Data | None = None,
    options: Options | None = None,
    catalogues: Iterable[File] = (),
) -> Party:
    """Read files of any kind as one party. `rules` and `options` override their own.

    `catalogues` are spreadsheets or GCS libraries, whose items join the rulebook's.
    """
    catalogues = list(catalogues)
    if len(files) == 1 and not (rules or options or catalogues) and _is_campaign(Path(files[0])):
        return _campaign(Path(files[0]))
    book = open_rulebook(rules, Path()) if rules else None
    return _party([*map(_open, files)], book, options or {}, [*map(_open, catalogues)])


def load_uploads(
    files: Sequence[tuple[str, bytes]],
    rules: str | Data | None = None,
    options: Options | None = None,
) -> Party:
    """Read named contents as one party, opening no file. A house rule must be one of them."""
    sources = []
    for name, content in files:
        with located(name):
            if len(content) > limits.FILE_BYTES:
                raise LadenError(f"is larger than the limit of {limits.FILE_BYTES // 2**20} MiB.")
            sources.append(recognise(name, content))
    uploaded = {_leaf(source.where): source.rulebook for source in sources if source.rulebook}

    def inline(named: object, depth: int = 0) -> object:
        found = uploaded.get(_leaf(named), named) if isinstance(named, str) else named
        if isinstance(found, dict) and "extends" in found and depth <= limits.EXTENDS:
            return {**found, "extends": inline(found["extends"], depth + 1)}
        if isinstance(found, str) and _leaf(found).endswith(".toml"):
            raise LadenError(f"needs the rulebook {quote(found)}. Upload the two together.")
        return found

    for source in sources:
        with located(source.where):
            source.rules = inline(source.rulebook or source.rules)
            source.rulebook = None
    book = open_rulebook(extends.resolve(inline(rules), None), None) if rules else None
    return _party(sources, book, options or {}, [])


def with_catalogues(book: Rulebook, catalogues: Iterable[File]) -> tuple[Rulebook, list[str]]:
    """A rulebook with the items of spreadsheets or GCS libraries added, and notes on them."""
    return _extended(book, [*map(_open, catalogues)])


def _leaf(name: str) -> str:
    return PureWindowsPath(name).name.lower()  # it takes either kind of slash


def _is_campaign(path: Path) -> bool:
    if path.suffix.lower() == ".laden":
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(DATABASE)) == DATABASE
    except (OSError, ValueError):
        return False  # reading it will say why


def _campaign(path: Path) -> Party:
    from laden.campaign import Campaign

    return Campaign.open(path).party


def _open(file: File) -> SourceFile:
    path = Path(file)
    if _is_campaign(path):
        return of_data(str(path), party_data(_campaign(path), ids=True))
    with located(path):
        return replace(recognise(str(path), read_bytes(path)), folder=path.parent)


def _party(
    sources: list[SourceFile],
    chosen: Rulebook | None,
    options: Options,
    catalogues: list[SourceFile],
) -> Party:
    for source in sources:
        if source.rulebook:
            raise LadenError(f"{source.where}: is a rulebook, not a party.", argument="rules")
    catalogues = [s for s in sources if s.catalogue and not s.party] + catalogues
    if not any(source.party for source in sources):
        where = join_words((source.where for source in sources), "and")
        hint = "Give a character's file too."
        raise LadenError(
            f"{where}: has no characters. {hint}" if sources else "give a file.",
            code="missing",
            argument="catalogues" if sources else "",
        )
    book, notes = _extended(chosen or _common_rules(sources), catalogues)
    for source in sources:
        if not chosen and source.rules in extends.built_in() and source.rules != book.name:
            notes.append(f"{source.where} is for {source.rules}, but the party plays {book.name}.")
    rules = _common_options(book, sources, options, strict=chosen is None)
    holders: dict[str, Holder] = {}
    for source in sorted(sources, key=lambda source: source.catalogue is not None):
        if source.party is None:
            continue
        with located(source.where):
            data, own = source.party(rules)
            party = read_party(data, None, book, rules.options)
        own = [*own, *party.notes]
        # A spreadsheet has only gear, so it adds to whoever has the owner's name.
        known = {normalise(name): holder for name, holder in holders.items() if source.catalogue}
        for holder in party.holders:
            if (first := known.get(normalise(holder.name))) and type(first) is type(holder):
                holders[first.name] = replace(
                    holders[first.name], items=holders[first.name].items + holder.items
                )
                own.append(f"this adds to the gear that {quote(first.name)} has in another file.")
                continue
            name = next(name for name in _numbered(holder.name) if name not in holders)
            if name != holder.name:
                own.append(f"another file has {quote(holder.name)}, so this is {quote(name)}.")
            holders[name] = replace(holder, name=name, rules=rules)
        notes += [f"{source.where}: {note}" for note in own] if len(sources) > 1 else own
    return Party(rules, notes=tuple(notes)).update(*holders.values())


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name[: limits.NAME_LENGTH - 8]} {n}" for n in count(2))


def _common_rules(sources: list[SourceFile]) -> Rulebook:
    """The rulebook that all of the files name, or the house rule that extends the others'."""
    named = []
    for source in sources:
        if source.rules is not None:
            with located(f"{source.where}: rules"):
                named.append((_chain(extends.resolve(source.rules, source.folder)), source))
    if not named:
        choices = join_words(extends.built_in())
        missing = f"{sources[0].where}: names no rules."
        if sources[0].catalogue:
            raise LadenError(
                f"{missing} The games are {choices}.", code="missing", argument="rules"
            )
        raise LadenError(
            f'{missing} Start the file with rules = "...", naming {choices}.', code="missing"
        )
    chain, fullest = max(named, key=lambda pair: len(pair[0]))
    for other, source in named:
        if other[0] not in chain:
            raise LadenError(
                f"{fullest.where} is under {_title(chain)}, but {source.where} is under"
                f" {_title(other)}. A party has one rulebook.",
                code="ambiguous",
                argument="rules",
            )
    file = f": {fullest.rules}" if isinstance(fullest.rules, str) else ""
    with located(f"{fullest.where}: rules{file}"):
        return open_rulebook(chain[0], None)


def _chain(source: extends.RulebookSource) -> list[extends.RulebookSource]:
    under = extends.extended(source)
    return [source, *(_chain(under) if under else [])]


def _title(chain: list[extends.RulebookSource]) -> str:
    titles = (each if isinstance(each, str) else each.get("title") for each in chain)
    return quote(next(filter(None, titles), "its own rules"))


def _common_options(
    book: Rulebook, sources: list[SourceFile], options: Options, *, strict: bool
) -> Rules:
    """Unless `strict`, a file's options may be those of another rulebook, and are passed over."""
    known = {normalise(name) for name in book.rulings}
    settled = Rules(book, options).options
    found: dict[str, tuple[object, str]] = {}
    for source in sources:
        with located(source.where):
            with located("options"):
                given = as_dict(source.options or {})
            own = Rules(book, {k: v for k, v in given.items() if strict or normalise(k) in known})
        for name, value in own.options.items():
            first, where = found.setdefault(name, (value, source.where))
            if first != value and name not in settled:
                raise LadenError(
                    f"{where} and {source.where} disagree on {name}.",
                    code="ambiguous",
                    thing=name,
                    argument="options",
                )
    return Rules(book, {name: value for name, (value, _) in found.items()} | settled)


def _extended(book: Rulebook, catalogues: list[SourceFile]) -> tuple[Rulebook, list[str]]:
    """Each list is one more house rule, so that exports and campaigns carry it."""
    notes: list[str] = []
    for source in catalogues:
        with located(source.where):
            if source.catalogue is None:
                raise LadenError("is not an equipment list. Give a spreadsheet or a GCS .eqp file.")
            entries, own = source.catalogue(book)
            required = [field.name for field in book.fields.things() if field.spec.required]
            for name, figures in entries.items():
                missing = [field for field in required if field not in figures]
                if missing and not book.catalogue.get(name):
                    figures["needs"] = missing
            book = open_rulebook({"extends": book.source, "catalogue": entries}, None)
        notes += [f"{source.where}: {note}" for note in own]
    return book, notes
