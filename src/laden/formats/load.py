"""Opening any readable files as one party, or as additions to one."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from laden.base.documents import Data, to_json
from laden.base.errors import LadenError, join_words, located, quote
from laden.base.names import normalise
from laden.base.numbers import StatValue
from laden.base.shapes import as_dict
from laden.formats import house_rules
from laden.formats.lists.reading import Corrections
from laden.formats.opening import (
    File,
    ListCorrections,
    OnReading,
    Upload,
    campaign_party,
    inlined,
    open_files,
)
from laden.formats.recognise import is_campaign
from laden.formats.sources import SourceFile
from laden.party.character import Character, Import
from laden.party.holder import Holder, Stash, free_names
from laden.party.links import relinked
from laden.party.party import Party
from laden.party.reader import read_party
from laden.party.secrets import without_gm_notes
from laden.party.time import TableTime
from laden.party.writer import character_data
from laden.rulebook import extends
from laden.rulebook.extends import RulebookSource
from laden.rulebook.rules import Rulebook, Rules, open_rulebook

Options = Mapping[str, object]


class Additions(Struct):
    """What some files would bring to a party."""

    rules: Rules  # the party's, with the house rules and equipment lists below
    holders: list[Holder]  # under `rules`
    time: TableTime  # which only a party that is yet to start takes up
    house_rules: list[str]  # the files that change the rules
    equipment_lists: list[str]  # the files that add to the catalogue
    rulings: dict[str, StatValue]  # that the files set otherwise than the party, and `rules`, do
    preferred: set[str]  # those of them that are only a character's settings in another tool
    notes: list[str]


def load(
    *files: File,
    rules: str | Path | Data | None = None,
    options: Options | None = None,
    catalogues: Iterable[File] = (),
    corrections: ListCorrections = None,
    on_reading: OnReading = None,
) -> Party:
    """Read files of any kind as one party. `rules` and `options` override their own.

    `catalogues` are spreadsheets or GCS libraries, whose items join the rulebook's.
    """
    catalogues = list(catalogues)
    is_altered = rules or options or catalogues or corrections not in (None, Corrections())
    if len(files) == 1 and not is_altered and is_campaign(Path(files[0])):
        return campaign_party(Path(files[0]))
    book = open_rulebook(rules, Path()) if rules else None
    sources = open_files(files, corrections, on_reading)
    for source in sources:
        if source.rulebook:
            raise LadenError("is a rulebook, not a party.", argument="rules").at(source.where)
    return _party(sources, book, options or {}, open_files(catalogues))


def load_uploads(
    files: Sequence[Upload],
    rules: str | Data | None = None,
    options: Options | None = None,
    *,
    corrections: ListCorrections = None,
    on_reading: OnReading = None,
) -> Party:
    """Read named contents as one party, opening no file.

    `rules` is the game, to which a house rule among the files is added.
    """
    sources = open_files(files, corrections, on_reading)
    book = None
    if rules:
        game = extends.resolve(inlined(rules, sources), None)
        book, _ = _with_house_rules(open_rulebook(game, None), sources)
    return _party(sources, book, options or {}, [])


def read_additions(
    rules: Rules | str | None,
    files: Iterable[File | Upload],
    *,
    options: Options | None = None,
    catalogues: Iterable[File | Upload] = (),
    as_catalogues: Container[str] = (),
    keep_rules: bool = False,
    corrections: ListCorrections = None,
    on_reading: OnReading = None,
) -> Additions:
    """Read files for a party that has `rules`, and say all that they bring.

    For a party yet to start, `rules` is a built-in game or None, and the files' rulings hold.
    `options` settle rulings. The lists named in `as_catalogues` are equipment lists, not gear.
    With `keep_rules`, the holders are read under `rules` themselves, if they can be.
    """
    sources = open_files(files, corrections, on_reading)
    for source in sources:
        if source.catalogue and source.where in as_catalogues:
            source.party = None
    is_new, strict = not isinstance(rules, Rules), rules is None
    if not isinstance(rules, Rules):
        rules = Rules(open_rulebook(rules, None) if rules else house_rules.common_rulebook(sources))
    book, changers = _with_house_rules(rules.book, sources)
    lists = [*_lists_among(sources), *open_files(catalogues)]
    book, notes = house_rules.with_lists(book, lists)
    if keep_rules or book.source == rules.book.source:
        book = rules.book
    settled = Rules(book, options or {}).options
    wanted, disputes = house_rules.common_rulings(book, sources, settled, strict=strict)
    if is_new:
        settled, notes = wanted | settled, [*notes, *disputes]
    if settled or book is not rules.book:
        rules = Rules(book, house_rules.known_rulings(book, rules.options) | settled)
    holders, own, time = _holders(sources, rules)
    stated = {
        normalise(n) for each in sources if not each.tool for n in as_dict(each.options or {})
    }
    known = {normalise(name) for name in book.rulings}
    notes += [f"{book.title} has no ruling {quote(n)} to set." for n in sorted(stated - known)]
    return Additions(
        rules=rules,
        holders=holders,
        time=time,
        house_rules=changers,
        equipment_lists=[source.where for source in lists],
        rulings={name: value for name, value in wanted.items() if value != rules.option(name)},
        preferred={name for name in wanted if normalise(name) not in stated},
        notes=[*notes, *_for_other_games(sources, book), *own],
    )


def with_catalogues(
    book: Rulebook, catalogues: Iterable[File | Upload], *, after: Rulebook | None = None
) -> tuple[Rulebook, list[str]]:
    """A rulebook with the items of equipment lists added, and notes on them.

    If it is to be taken up `after` another of its game, it keeps that one's lists too.
    """
    if after:
        book = open_rulebook(house_rules.with_lists_of(book.source, after.source), None)
    return house_rules.with_lists(book, open_files(catalogues))


def _lists_among(sources: list[SourceFile]) -> list[SourceFile]:
    return [source for source in sources if source.catalogue and not source.party]


def _with_house_rules(book: Rulebook, sources: list[SourceFile]) -> tuple[Rulebook, list[str]]:
    """A rulebook with the house rules that files are or carry, and the names of those files."""
    changers = []
    for source in sorted(sources, key=lambda source: not source.rulebook):
        if (named := house_rules.named_by(source)) is None:
            continue
        if house_rules.same_game(named, book.source):
            stacked = house_rules.with_house_rules(book.source, named)
        elif source.rulebook and "extends" not in source.rulebook:  # a whole game of its own
            stacked = house_rules.with_lists_of(named, book.source)
        elif source.rulebook:
            raise _other_game(source, named, book).at(source.where)
        else:
            continue
        if stacked != book.source:
            with located(source.where):
                stored = book.stored or not source.rulebook
                book = open_rulebook(stacked, None, stored=stored)
            changers.append(source.where)
    return book, changers


def _other_game(source: SourceFile, named: RulebookSource, book: Rulebook) -> LadenError:
    game = house_rules.title(house_rules.layers(named)[-1])
    what = "list" if source.catalogue else "character" if source.tool else "party"
    what = "house rule" if source.rulebook else what
    played = house_rules.title(house_rules.layers(book.source)[-1])
    return LadenError(
        f"this is a {game} {what}, and the party plays {played}.", code="refused", thing=game
    )


def _for_other_games(sources: list[SourceFile], book: Rulebook) -> list[str]:
    played = house_rules.layers(book.source)
    return [
        f"{source.where} is for {source.rules}, but the party plays {book.name}."
        for source in sources
        if source.rules in extends.built_in() and source.rules not in played
    ]


def _party(
    sources: list[SourceFile], chosen: Rulebook | None, options: Options, lists: list[SourceFile]
) -> Party:
    if not any(source.party for source in sources):
        if not sources:
            raise LadenError("give a file.", code="missing")
        raise LadenError(
            "has no characters. Give a character's file too.", code="missing", argument="catalogues"
        ).at(join_words((source.where for source in sources), "and"))
    book = chosen or house_rules.common_rulebook(sources)
    book, notes = house_rules.with_lists(book, [*_lists_among(sources), *lists])
    if not chosen:
        notes += _for_other_games(sources, book)
    settled = Rules(book, options).options
    rulings, disputes = house_rules.common_rulings(book, sources, settled, strict=chosen is None)
    rules = Rules(book, rulings | settled)
    holders, own, time = _holders(sources, rules)
    return Party(rules, notes=(*notes, *disputes, *own), time=time).update(*holders)


def _holders(sources: list[SourceFile], rules: Rules) -> tuple[list[Holder], list[str], TableTime]:
    """Everyone in the files, each under a name of their own; notes; and the latest time."""
    time = TableTime()
    holders: dict[str, Holder] = {}
    notes: list[str] = []
    for source in sorted(sources, key=lambda source: source.catalogue is not None):
        with located(source.where):
            found, own, then = _read(source, rules)
        time = then if time == TableTime() or then.now > time.now else time
        # A list has only gear, so it adds to whoever has the owner's name.
        known = {normalise(name): holder for name, holder in holders.items() if source.catalogue}
        names = {}
        for holder in found:
            if (first := known.get(normalise(holder.name))) and _are_alike(first, holder):
                first = holders[first.name]
                holders[first.name] = replace(first, items=first.items + holder.items)
                own.append(f"this adds to the gear that {quote(first.name)} has in another file.")
                continue
            name = holder.name
            if name in holders:
                name = next(free_names(name, {*map(normalise, holders)}))
                own.append(f"another file has {quote(holder.name)}, so this is {quote(name)}.")
            holders[name], names[holder.name] = replace(holder, name=name, rules=rules), name
        for name in names.values():
            if isinstance(each := holders[name], Character):
                holders[name] = relinked(each, names)
        notes += [f"{source.where}: {note}" for note in own] if len(sources) > 1 else own
    return list(holders.values()), notes, time


def _are_alike(one: Holder, other: Holder) -> bool:
    """What is hidden must not come to light by joining a stash that players see."""
    if isinstance(one, Stash) and isinstance(other, Stash):
        return one.hidden or not other.hidden
    return type(one) is type(other)


def _read(source: SourceFile, rules: Rules) -> tuple[list[Holder], list[str], TableTime]:
    if source.party is None:
        return [], [], TableTime()
    # A party file may be tried under any rules, and so may anything under a table's own game.
    named, game = source.rules, house_rules.layers(rules.book.source)[-1]
    other = named in extends.built_in() and not house_rules.same_game(str(named), game)
    if other and source.tool and isinstance(game, str):
        raise _other_game(source, str(named), rules.book)
    try:
        data, notes = source.party(rules)
        party = read_party(data, None, rules.book, rules.options)
    except LadenError as error:
        if other and isinstance(game, str):
            first = error.details[0]
            raise LadenError(*_other_game(source, str(named), rules.book).details, first) from None
        raise
    holders = [_imported(holder, source) for holder in party.holders]
    return holders, [*notes, *party.notes], party.time


def _imported(holder: Holder, source: SourceFile) -> Holder:
    """Keep a character as another tool's file has them, to tell later what that file changed."""
    if not source.tool or not isinstance(holder, Character):
        return holder
    data = to_json(character_data(without_gm_notes(holder), ids=True)).decode()
    imported = Import(source.tool, source.source_id, holder.name, data, stamps=source.stamps)
    return replace(holder, imported=imported)
