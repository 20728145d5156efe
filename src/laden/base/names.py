"""Matching names as people type them: any case, spacing, hyphens, plural or spelling of armour."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from laden.base import limits
from laden.base.errors import LadenError, quote, suggest

T = TypeVar("T")

_GAPS = re.compile(r"[\s_,()'\u2019\u2010-\u2015-]+")
_PLAIN_GAPS = str.maketrans("", "", " _,()'-")
_FEET = re.compile(r"(\d)[ -]?(?:feet\b|foot\b|ft\b\.?|['\u2019])", re.IGNORECASE)
_INVERTED = re.compile(r"(?P<noun>[^,(:]+)[,(:] ?(?P<kind>[^ ,(][^,(]*)(?P<rest>.*)")
_PLURALS = [("s", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ves", "ff"), ("men", "man")]
_PLURALS += [(ending + "es", ending) for ending in ("s", "x", "z", "ch", "sh", "o")]
_INFLECTED = str.maketrans("", "", "aefisvy")  # all the letters that those add or change


def words(name: str) -> list[str]:
    """A name's words, in lower case and with one spelling of armour."""
    return [word for word in _GAPS.split(_folded(name)) if word]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().replace("armour", "armor")


@lru_cache(maxsize=4096)
def normalise(name: str) -> str:
    """What is left of a name without its case, gaps and spelling of armour."""
    return _GAPS.sub("", _folded(name))


def _normalise_all(names: Collection[str]) -> list[str]:
    """As one text if they are plain, which makes a long catalogue's index in a tenth the time."""
    text = "|".join(names)
    if text.isascii() and text.isprintable() and text.count("|") == len(names) - 1:
        return _folded(text).translate(_PLAIN_GAPS).split("|")
    return [normalise(name) for name in names]


def respellings(name: str) -> Iterator[str]:
    """Other ways that books write a name: "Lantern, hooded" for "hooded lantern", and lengths."""
    forms = [name]
    if _FEET.search(name):
        forms += [_FEET.sub(rf"\1 {unit}", name) for unit in ("feet", "foot")]
        yield from forms[1:]
    for form in forms:
        if inverted := _INVERTED.fullmatch(form):
            yield f"{inverted['kind']} {inverted['noun']} {inverted['rest']}"


def fits(name: str, shape: str) -> bool:
    """Whether "Scrolls of sleep" has a shape such as "scroll of {}"."""
    return len(name) <= limits.NAME_LENGTH and bool(_pattern(shape).fullmatch(name))


@lru_cache(maxsize=1024)
def _pattern(shape: str) -> re.Pattern[str]:
    before, gap, after = (
        re.sub(r"(?<=[^\W\d])\b", "s?", re.escape(part)) for part in shape.partition("{}")
    )
    # More words than three before a noun are likely a sentence.
    own_words = "[^()]+" if before else r"[^ ()]+(?: [^ ()]+){0,2}"
    return re.compile(before + (own_words if gap else "") + after, re.IGNORECASE)


@lru_cache(maxsize=4096)
def singulars(name: str) -> tuple[str, ...]:
    """The keys that `name` could be a plural of."""
    return tuple(_inflect(name, _PLURALS))


@lru_cache(maxsize=4096)
def inflections(name: str) -> tuple[str, ...]:
    """The keys that `name` could stand for: its own, and then its singulars and plurals."""
    others = _inflect(name, [*_PLURALS, *((new, old) for old, new in _PLURALS)])
    return normalise(name), *others


def _inflect(name: str, endings: Iterable[tuple[str, str]]) -> Iterator[str]:
    parts = words(name[: limits.NAME_LENGTH])
    for old, new in endings:
        # Any word may be the one that changes: "bags of holding".
        for n, word in enumerate(parts):
            if word.endswith(old):
                yield "".join([*parts[:n], word.removesuffix(old) + new, *parts[n + 1 :]])


def checked_name(name: object) -> str:
    """Check a name that a user chose, and return it on one line."""
    if not isinstance(name, str) or not name.strip():
        raise LadenError(f"{quote(name)} is not a name. Write some text in quotes.")
    if len(name) > limits.NAME_LENGTH:
        raise LadenError(f"{quote(name)} is over {limits.NAME_LENGTH} characters. Shorten it.")
    return _printable(" ".join(name.split()))


def checked_note(note: object) -> str:
    """Check a user's free text, which may have several lines."""
    if not isinstance(note, str):
        raise LadenError(f"{quote(note)} is not a note. Write some text in quotes.")
    if len(note) > limits.NOTE_LENGTH:
        raise LadenError(
            f"the note is over {limits.NOTE_LENGTH:,} characters. Shorten it.", code="limit"
        )
    return "\n".join(_printable(" ".join(line.split())) for line in note.strip().splitlines())


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


class Names(Generic[T]):
    """Things that can be looked up by name, forgivingly but never by a guess."""

    def __init__(
        self,
        what: str,
        things: Iterable[tuple[str, T]] = (),
        where: str = "",
        hidden: Container[str] = (),
    ) -> None:
        self.hidden = hidden
        self._what, self.where = what, where and f" in {where}"
        self._exact = dict(things)
        self._loose = dict(zip(_normalise_all(self._exact), self._exact.values(), strict=True))
        self._stems: set[str] | None = None

    def get(self, name: str) -> T | None:
        if name in self._exact:
            return self._exact[name]
        if (found := self._loose.get(normalise(name))) is not None:
            return found
        if self._stems is None:
            self._stems = set(" ".join(self._loose).translate(_INFLECTED).split(" "))
        if normalise(name).translate(_INFLECTED) not in self._stems:  # most misses end here
            return None
        return next((self._loose[key] for key in inflections(name) if key in self._loose), None)

    def __getitem__(self, name: str) -> T:
        found = self.get(name)
        if found is None:
            hint = suggest(name, self._exact, self.hidden)
            raise LadenError(
                f"no {self._what} {quote(name)}{self.where}. {hint}", code="unknown", thing=name
            )
        return found

    def things(self) -> list[T]:
        """Each thing once, however many names it has."""
        return list(dict.fromkeys(self._exact.values()))

    def __iter__(self) -> Iterator[str]:
        return iter(self._exact)


def name_index(what: str, names: Iterable[str], where: str = "") -> Names[str]:
    """Look up the proper spelling of any of `names`."""
    return Names(what, ((name, name) for name in names), where)
