"""Taking a party through time, in stretches over which no figure that matters can change."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from laden.base import limits
from laden.base.spans import DAY
from laden.party.burning import in_play, running
from laden.party.deeds import Acted
from laden.party.draft import Draft
from laden.party.events import EffectsSet
from laden.party.holder import Stash
from laden.party.party import Party
from laden.party.passage import KEPT, Passage, check_span
from laden.party.secrets import conceal_happenings
from laden.party.supplies import at_hand
from laden.party.time import MORNING, in_order
from laden.play.actions import perform_on
from laden.play.passing.needs import meet, satisfy
from laden.play.passing.timers import run_down
from laden.rulebook.time.model import DAWN, Need


class Conditions(Struct, frozen=True):
    """What holds all through a span."""

    without: Collection[str]  # the needs that are met some other way
    relight: bool
    seed: int


class Passing:
    """A party on its way through a span. `passage` gathers what there is to tell."""

    def __init__(self, party: Party, conditions: Conditions) -> None:
        self.party, self.conditions = party, conditions
        self.passage = Passage(party.time.now, party.time.now)
        book = party.rules.book
        self.rules = book.time
        self.passage.warnings += [f"A rule is left out. {each}" for each in self.rules.faults]
        at_dawn = (book.actions[name] for name in self.rules.triggers.get(DAWN, ()))
        formulas = [each for action in at_dawn for each in action.formulas]
        terms = (t for f in formulas for t in (*f.outputs.values(), *(f.per_item or {}).values()))
        # After a dawn at which nothing happens, the next is the same, unless time changes it.
        self._dawns_differ = self.rules.bear_on(terms)
        self._dawn_matters = bool(formulas)
        self._throws = 0

    @property
    def now(self) -> int:
        return self.party.time.now

    def fork(self) -> Passing:
        """To look ahead. Each moment has its own dice, so they fall the same way there."""
        return Passing(self.party, self.conditions)

    def set_time(self, **changes: object) -> None:
        self.party = replace(self.party, time=replace(self.party.time, **changes))

    def check_length(self, seconds: int) -> None:
        """Refuse at once what would take too many stretches."""
        end = self.now + seconds
        endings = {each for each in self.effect_ends() if each <= end}
        check_span(len(endings), limits.ENDINGS, "effects would end")
        periods = {need.every for need in self._timed_needs} if self._day_by_day else ()
        meals = sum(_falls(every, self.now, end) for every in periods)
        check_span(meals, limits.STRETCHES, "these needs would fall due")

    def wait(self, seconds: int) -> None:
        end = self.now + seconds
        while self.now < end:
            self._stretch(min([end, *self._turning_points()]))

    @property
    def _met(self) -> set[str]:
        return set(self.party.time.met)

    @_met.setter
    def _met(self, names: set[str]) -> None:
        self.set_time(met=tuple(sorted(names)))

    def begin(self, span: str) -> None:
        """A meal at the end of this span will stand for the next that falls due."""
        self._met |= {need.name for need in self._timed_needs if need.at == span}

    def finish(self, span: str) -> None:
        """All that comes at the end of a named span, such as a rest."""
        draft = Draft(self.party)
        self._meet(draft, {need: 1 for need in self.rules.needs.values() if need.at == span})
        self._act(span)

    def effect_ends(self) -> Iterator[int]:
        everyone = self.party.characters.values()
        return (self.now + e.lasts for each in everyone for e in each.effects if e.lasts)

    def next_due(self, every: int, since: int = MORNING) -> int:
        return self.now + every - (self.now - since) % every

    def _turning_points(self) -> Iterator[int]:
        yield from self.effect_ends()
        if self._dawn_matters:
            yield self.next_due(DAY, self.party.time.dawn)
        if self._day_by_day:
            yield from (self.next_due(need.every) for need in self._timed_needs)

    @cached_property
    def _timed_needs(self) -> list[Need]:
        return [need for need in self.rules.needs.values() if need.every]

    @cached_property
    def _day_by_day(self) -> bool:
        """Whether needs can't be counted apart, as when the same food also spoils."""
        needs, timers = self._timed_needs, self.rules.timers.values()
        for each in self.party.characters.values():
            stacks = (pair for need in needs for pair in at_hand(each, need.supply))
            eaten = [found.item.id for found, values in stacks if values["gives"] > 0]
            spoiling = {found.item.id for timer in timers for found, _ in running(each, timer)}
            if len({*eaten} - spoiling) < len(eaten):
                return True
        return any(need.reads_gear for need in needs)

    def _stretch(self, end: int) -> None:
        start, draft, relight = self.now, Draft(self.party), self.conditions.relight
        for timer in self.rules.timers.values():
            run_down(draft, timer, in_play(draft.party), end, self.passage, relight=relight)
        due, met = {need: _falls(need.every, start, end) for need in self._timed_needs}, self._met
        self._meet(draft, {need: max(0, n - (need.name in met)) for need, n in due.items()})
        self._met = met - {need.name for need, times in due.items() if times}
        self._wear_off(end)
        self.party = replace(self.party, time=self.party.time.at(end, self.party.rules.book.travel))
        self.passage.end = end
        if self._dawn_matters and end % DAY == self.party.time.dawn:
            self._dawn_matters = self._act(DAWN) or self._dawns_differ

    def _meet(self, draft: Draft, due: dict[Need, int]) -> None:
        time = self.party.time
        shortfalls = time.by_need
        for need, times in due.items():
            if times and need.name in (*time.off, *self.conditions.without):
                for each in time.shortfalls:
                    satisfy(shortfalls, each.who, need)
            elif times:
                meet(draft, need, times, shortfalls, self.passage)
        self.party = replace(draft.party, time=replace(time, shortfalls=in_order(shortfalls)))

    def _wear_off(self, end: int) -> None:
        draft, gone = Draft(self.party), end - self.now
        for each in self.party.characters.values():
            if any(effect.lasts for effect in each.effects):
                ended = [effect for effect in each.effects if 0 < effect.lasts <= gone]
                kept = (effect for effect in each.effects if effect not in ended)
                left = tuple(replace(e, lasts=e.lasts and e.lasts - gone) for e in kept)
                draft.record(EffectsSet(each.effects, left, each.id))
                labels = self.party.rules.book.character
                names = (e.name or f"effect on {labels[e.on].label}" for e in ended)
                self.passage.ended += [(each.id, name, end) for name in dict.fromkeys(names)]
                self._dawn_matters |= bool(ended) and DAWN in self.rules.triggers
        self.party = draft.party

    def _act(self, moment: str) -> bool:
        """Everyone does the actions that come by themselves. Gives whether anything happened."""
        draft, book = Draft(self.party), self.party.rules.book
        rng = Random(f"{self.conditions.seed} {self.now} {moment}")
        for name in self.rules.triggers.get(moment, ()):
            action = book.actions[name]
            is_about_things = all(change.others for change in action.changes)
            for holder in in_play(self.party):
                if is_about_things or not isinstance(holder, Stash):
                    perform_on(draft.holder(holder.id), action, rng)
        acts = [each for each in draft.log if isinstance(each, Acted)]
        self._throws += sum(len(each.throws) for each in acts)
        check_span(self._throws, limits.THROWS, "dice would be rolled")
        room = KEPT - len(self.passage.acts)
        told = conceal_happenings(self.party, draft.party, tuple(acts[:room]))
        self.passage.acts += [each for each in told if isinstance(each, Acted)]
        self.passage.more_acts += len(acts[room:])
        self.party = draft.party
        self._dawn_matters |= bool(acts) and DAWN in self.rules.triggers
        return bool(acts)


def _falls(every: int, start: int, end: int) -> int:
    """How often something falls due after `start`, up to and with `end`."""
    return (end - MORNING) // every - (start - MORNING) // every
