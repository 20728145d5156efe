"""Merging all of a character but their gear: inputs, traits, effects, pins and the note."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from laden.base.names import normalise
from laden.base.numbers import StatValue, readable
from laden.explain.tell.words import effect
from laden.merge.conflicts import Chooser
from laden.party.character import Character, Pairs
from laden.rulebook.effects import Effect
from laden.rulebook.values import Stat


class ScoreMerger:
    """With no `base`, what only one side sets is kept, and any other difference is asked."""

    def __init__(
        self, base: Character | None, ours: Character, theirs: Character, chooser: Chooser
    ) -> None:
        self.base, self.ours, self.theirs, self.chooser = base, ours, theirs, chooser
        self.book = ours.rules.book

    def merged(self) -> Character:
        return replace(
            self.ours,
            given=self._values("given"),
            traits=self._traits(),
            effects=self._effects(),
            pins=self._values("pins"),
            note=self._note(),
        )

    def _values(self, field: str) -> Pairs:
        versions = self.base, self.ours, self.theirs
        base, ours, theirs = (dict(getattr(each, field, ())) for each in versions)
        merged = {}
        for name in {**ours, **theirs, **base}:
            stat = self.book.character[name]
            subject = stat.label if field == "given" else f"pinned {stat.label}"
            default = stat.default if field == "given" else None
            old, mine, other = (values.get(name, default) for values in (base, ours, theirs))
            words = partial(self._figure, stat)
            if self.base:
                value = self.chooser.settle(subject, old, mine, other, words)
            elif name in ours and name in theirs:
                value = self.chooser.ask(subject, mine, other, words)
            else:
                value = mine if name in ours else other
            merged[name] = ours.get(name) if value == mine else theirs.get(name)
        return tuple(sorted((name, value) for name, value in merged.items() if value is not None))

    def _figure(self, stat: Stat, value: StatValue | None) -> str:
        return "not set" if value is None else readable(value, self.ours.rules.unit(stat))

    def _traits(self) -> tuple[str, ...]:
        ours, theirs = set(self.ours.traits), set(self.theirs.traits)
        if self.base:
            base = set(self.base.traits)
            return tuple(sorted(ours - (base - theirs) | theirs - base))
        return tuple(
            trait
            for trait in sorted(ours | theirs)
            if self.chooser.ask(f"trait {trait}", trait in ours, trait in theirs, _yes_or_no)
        )

    def _effects(self) -> tuple[Effect, ...]:
        if not self.base:
            ours, theirs = self.ours.effects, self.theirs.effects
            if not ours or Counter(ours) == Counter(theirs):
                return ours or theirs
            return self.chooser.ask("effects", ours, theirs, self._effect_words)
        versions = [_by_cause(each.effects) for each in (self.base, self.ours, self.theirs)]
        merged: list[Effect] = []
        for cause, on in {**versions[1], **versions[2]}:
            old, mine, other = (version.get((cause, on), ()) for version in versions)
            subject = f"effect {(mine or other)[0].name or 'on ' + self.book.character[on].label}"
            merged += self.chooser.settle(subject, old, mine, other, self._effect_words)
        unchanged = Counter(merged) == Counter(self.ours.effects)
        return self.ours.effects if unchanged else tuple(merged)

    def _effect_words(self, effects: tuple[Effect, ...]) -> str:
        return "; ".join(effect(self.book, each) for each in effects) or "none"

    def _note(self) -> str:
        base = self.base.note if self.base else ""
        return self.chooser.settle(
            "note", base, self.ours.note, self.theirs.note, lambda note: note or "none"
        )


def _yes_or_no(has: bool) -> str:
    return "yes" if has else "no"


def _by_cause(effects: Iterable[Effect]) -> dict[tuple[str, str], tuple[Effect, ...]]:
    groups: dict[tuple[str, str], tuple[Effect, ...]] = defaultdict(tuple)
    for each in effects:
        groups[normalise(each.name), each.on] += (each,)
    return groups
