"""A file's character as an import, and who in the party it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from laden.base.documents import parse, to_json
from laden.base.errors import LadenError, join_words, quote
from laden.base.names import normalise
from laden.party.character import Character, Import
from laden.party.holder import Holder
from laden.party.item import Item, walk
from laden.party.party import Party
from laden.party.reader import read_party
from laden.party.writer import character_data
from laden.rulebook.rules import Rules


def as_import(holder: Holder) -> Import:
    """A holder that was just read from a file. A stash is someone's gear, as a list is."""
    if not isinstance(holder, Character):
        return written(Character.carrying(holder), Import("list", "", holder.name, ""))
    source = holder.imported or Import("laden", "", holder.name, "")
    return written(holder, Import(source.tool, source.source_id, holder.name, ""))


def with_import(holder: Holder) -> Holder:
    """Keep what a party file says of a character, as is done for another tool's file."""
    is_new = isinstance(holder, Character) and holder.imported is None
    return replace(holder, imported=as_import(holder)) if is_new else holder


def written(character: Character, source: Import) -> Import:
    """The same file gives the same text, so that an update that is sent twice is known again."""
    numbers = count(1)

    def numbered(items: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple(
            replace(item, id=next(numbers), dropped_from="", contents=numbered(item.contents))
            for item in items
        )

    plain = replace(character, items=numbered(character.items), imported=None)
    data = character_data(plain, ids=True)
    return replace(source, data=to_json(data).decode())


def read(file: Import, rules: Rules) -> Character:
    data = {"characters": {file.name: parse(file.data.encode(), "JSON")}}
    (character,) = read_party(data, book=rules.book).characters.values()
    return replace(character, rules=rules)


def last_import(character: Character) -> Character | None:
    """The character as they were last imported, unless the rules no longer allow that."""
    try:
        return read(character.imported, character.rules) if character.imported else None
    except LadenError:
        return None


def files_for(
    party: Party, files: Sequence[Sequence[Holder]], who: str | None = None
) -> tuple[list[tuple[Character, Import]], list[str]]:
    """Pair those in each of some files with the party's characters, and note who is left out.

    With `who`, that character is given the only one in the files, or else the one that is theirs.
    """
    wanted = party.character(who) if who else None
    everyone = [(as_import(holder), len(holders) == 1) for holders in files for holder in holders]
    if wanted and len(everyone) == 1:
        return [(wanted, everyone[0][0])], list(_doubts(party, everyone[0][0], wanted))
    found: dict[str, tuple[Character, Import]] = {}
    notes = []
    for file, is_alone in everyone:
        try:
            character = whose(party, file, alike=is_alone)
        except LadenError as error:
            if error.code != "unknown" or (is_alone and not wanted):
                raise
            notes.append(f"{quote(file.name)} is no character here, and is left out.")
            continue
        if character.id in found:
            problem = f"{character.name} is there twice. Give only the newest file."
            raise LadenError(problem, code="duplicate", thing=character.name)
        if wanted is None or wanted.id == character.id:
            found[character.id] = character, file
    if not found:
        nobody = f"{wanted.name} is not" if wanted else "nobody in the party is"
        raise LadenError(f"{nobody} in that file.", code="unknown")
    return list(found.values()), [] if wanted else notes


def _doubts(party: Party, file: Import, wanted: Character) -> Iterator[str]:
    with suppress(LadenError):
        if (owner := whose(party, file, alike=False)).id != wanted.id:
            yield f"that looks like {owner.name}'s file, not {wanted.name}'s."


def whose(party: Party, file: Import, who: str | None = None, *, alike: bool = True) -> Character:
    """The character that a file is of, though either may have been renamed.

    Failing an id and a name, it is the one whose last import was much `alike`.
    """
    if who:
        return party.character(who)
    candidates = list(party.characters.values())
    narrowed = False
    for test in _tests(party.rules, file, alike=alike):
        if found := [each for each in candidates if test(each)]:
            candidates, narrowed = found, True
        if narrowed and len(candidates) == 1:
            return candidates[0]
    if narrowed:
        names = join_words(quote(each.name) for each in candidates[:8])
        problem = f"{quote(file.name)} could be {names}."
        raise LadenError(problem, code="ambiguous", thing=file.name, argument="who")
    problem = f"nobody in the party is {quote(file.name)}, or came from that file."
    raise LadenError(problem, code="unknown", thing=file.name, argument="who")


def _tests(rules: Rules, file: Import, *, alike: bool) -> Iterator[Callable[[Character], bool]]:
    """Signs that a character is the file's, the surest first."""

    def source(character: Character) -> Import:
        old = character.imported
        return old if old and old.tool == file.tool else Import("", "", "", "")

    def is_much_alike(character: Character) -> bool:
        another = file.source_id and source(character).source_id not in ("", file.source_id)
        old = last_import(character) if source(character).tool and not another else None
        marks = _marks(old) if old else set()
        return len(marks & new) > 0.6 * max(len(marks), 0.8 * len(new), 2)

    yield lambda each: bool(file.source_id) and source(each).source_id == file.source_id
    yield lambda each: normalise(source(each).name) == normalise(file.name)
    yield lambda each: normalise(each.name) == normalise(file.name)
    if alike:
        new = _marks(read(file, rules))
        yield is_much_alike


def _marks(character: Character) -> set[object]:
    """What a character is known again by: the ids of their things, or else names and scores."""
    items = [found.item for found in walk(character.items)]
    ids = {item.source_id for item in items} - {""}
    if 2 * len(ids) > len(items):
        return {*ids}
    return {*(item.name for item in items), *character.given}
