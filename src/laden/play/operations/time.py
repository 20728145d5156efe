"""Operations on the table's time, and on the whole party."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator
from itertools import islice, takewhile

from msgspec import field
from msgspec.structs import replace

from laden.base import limits, spans
from laden.base.errors import LadenError, Refused, first_few, located
from laden.base.names import normalise
from laden.party.deeds import events_of
from laden.party.draft import Draft
from laden.party.events import TimeSet
from laden.party.net import become
from laden.party.parking import present
from laden.party.passage import Passed
from laden.party.time import Shortfall, TableTime, in_order
from laden.play.operations.base import Operation, Typed
from laden.play.operations.people import Do
from laden.rulebook.actions.model import Action
from laden.rulebook.time.model import DAWN, TimeRules


class Pass(Operation, frozen=True, tag="pass"):
    """Let a span such as "6 days" pass. `options` are rulings that hold for this span alone."""

    span: str
    without: tuple[str, ...] = ()  # the needs that are met some other way, as at an inn
    travel: bool = False
    relight: bool = False
    options: dict[str, Typed] = field(default_factory=dict)
    seed: int | None = None

    def plan(self, draft: Draft) -> None:
        # Late, since only this needs them.
        from laden.play.passing.stretches import Conditions, Passing
        from laden.play.passing.travel import travel

        party, rules = draft.party, draft.rules.book.time
        seed = random.Random().getrandbits(64) if self.seed is None else self.seed
        conditions = Conditions(rules.named(self.without), self.relight, seed)
        passing = Passing(party.with_options(self.options) if self.options else party, conditions)
        steps = [*self._steps(rules, party.time)]
        passing.check_length(sum(seconds for seconds, _ in steps))
        for seconds, name in steps:
            if name:
                passing.begin(name)
            if self.travel:
                travel(passing, seconds)
            else:
                passing.wait(seconds)
            if name:
                passing.finish(name)
        with draft.collecting() as events:
            for holder in passing.party.holders:
                become(draft.holder(holder.id), holder)
            draft.record(TimeSet(party.time, passing.party.time))
        draft.log.append(Passed("", tuple(events), passing.passage))

    def _steps(self, rules: TimeRules, now: TableTime) -> Iterator[tuple[int, str | None]]:
        """Lengths of time, each with the name of any span that it completes."""
        if normalise(self.span) in (DAWN, f"until{DAWN}", f"till{DAWN}", f"to{DAWN}"):
            yield spans.DAY - (now.now - now.dawn) % spans.DAY, None
            return
        eventful, plain = {*rules.triggers, *(need.at for need in rules.needs.values())}, 0
        parts = spans.read_parts(self.span, rules.units)
        if sum(part.number for part in parts if part.unit in eventful) > limits.NAMED_SPANS:
            problem = f"that is over {limits.NAMED_SPANS:,} spans after which something happens."
            raise LadenError(f"{problem} Give fewer, or give it in days.", code="limit")
        for number, unit, seconds in parts:
            whole = int(number) if unit in eventful else 0
            for _ in range(whole):
                yield from [(plain, None), (seconds, unit)] if plain else [(seconds, unit)]
                plain = 0
            plain += int((number - whole) * seconds)
        yield plain, None


class CatchUp(Operation, frozen=True, tag="catch_up"):
    """Let the time pass that has gone by on the real clock. One left running stops by itself."""

    def plan(self, draft: Draft) -> None:
        since = draft.party.time.real_since
        if not since:
            raise Refused("the table's time is not running on the real clock.")
        gone = max(0, int(time.time()) - since)
        longest = limits.REAL_HOURS * spans.HOUR
        _set(draft, real_since=since + gone if gone <= longest else 0)
        if gone:
            Pass(f"{min(gone, longest)} seconds").plan(draft)


class SetTime(Operation, frozen=True, tag="time"):
    """Say what time it is, with nothing used up; move dawn; or turn needs or the real clock on."""

    now: str | None = None
    dawn: str | None = None
    off: tuple[str, ...] = ()
    on: tuple[str, ...] = ()
    real: bool | None = None

    def plan(self, draft: Draft) -> None:
        if self == SetTime():
            raise LadenError("name something to set.", code="missing")
        if draft.party.time.real_since and (self.real is not None or self.now is not None):
            CatchUp().plan(draft)
        old, rules = draft.party.time, draft.rules.book.time
        if self.real and not rules.real:
            hint = "A house rule can allow it, with real = true under [time]."
            raise Refused(f"{draft.rules.name} doesn't run on the real clock. {hint}")
        with located("dawn"):
            dawn = old.dawn if self.dawn is None else spans.read_moment(self.dawn) % spans.DAY
        since = int(time.time()) if self.real else 0
        now = old.now if self.now is None else spans.read_moment(self.now, old.now)
        new = replace(
            old.at(now, draft.rules.book.travel),
            dawn=dawn,
            off=tuple(sorted({*old.off, *rules.named(self.off)} - rules.named(self.on))),
            real_since=old.real_since if self.real is None else since,
        )
        draft.record(TimeSet(old, new))


class Suffer(Operation, frozen=True, tag="suffer"):
    """Apply what follows from going short, or `waive` it: for one character or need, or for all.

    What a save may avoid waits until it is said how many were `failed`.
    """

    who: str | None = None
    need: str | None = None
    failed: int | None = None
    waive: bool = False

    def plan(self, draft: Draft) -> None:
        party, book = draft.party, draft.rules.book
        settled = self._settled(draft)
        shortfalls = party.time.by_need
        for each, name, times in settled:
            key = each.who, each.need
            due = tuple(pair for pair in shortfalls[key].due if pair[0] != name)
            shortfalls[key] = replace(each, due=due)
            if action := book.time.needs[each.need].follows[name].action:
                _repeat(draft, each.who, book.action(action), times)
        _set(draft, shortfalls=in_order(shortfalls))

    def _settled(self, draft: Draft) -> list[tuple[Shortfall, str, int]]:
        """Each consequence that this settles, and how many times it applies."""
        party, rules = draft.party, draft.rules.book.time
        who = self.who and party.character(self.who).id
        need = self.need and rules.need(self.need).name
        chosen = [
            (each, name, times)
            for each, name, times in party.consequences()
            if who in (None, each.who) and need in (None, each.need)
        ]
        if not chosen:
            raise Refused("no shortfall is waiting to be settled.")
        if self.waive:
            return [(each, name, 0) for each, name, _ in chosen]
        saves = [row for row in chosen if rules.needs[row[0].need].follows[row[1]].save]
        sure = [row for row in chosen if row not in saves]
        if self.failed is None and not sure:
            raise LadenError("that depends on saves.", code="missing", argument="failed")
        if self.failed is None:
            return sure
        if len(saves) != 1:
            whose = [f"{party.holder(each.who).name}'s for {each.need}" for each, _, _ in saves]
            problem = f"say whose saves, and for what: {first_few(whose)}."
            raise LadenError(problem if saves else "no save is waiting.", code="ambiguous")
        each, name, times = saves[0]
        if not 0 <= self.failed <= times:
            raise LadenError(f"from 0 to {times} saves can have been failed, not {self.failed}.")
        return [*sure, (each, name, self.failed)]


class DoAll(Operation, frozen=True, tag="do_all"):
    """Have everyone do an action at once, as far as the rules let them."""

    action: str
    inputs: dict[str, Typed] = field(default_factory=dict)
    seed: int | None = None

    def plan(self, draft: Draft) -> None:
        rng, refusals, everyone = random.Random(self.seed), [], present(draft.party)
        for each in everyone:
            do = Do(each.id, self.action, inputs=self.inputs, seed=rng.getrandbits(64))
            try:
                do.plan_for(draft.holder(each.id))
            except Refused as refusal:
                refusals.append(refusal)
        if len(refusals) == len(everyone):
            reasons = [each for refusal in refusals[:3] for each in refusal.details]
            raise Refused("nobody can do that.", *reasons)


def _repeat(draft: Draft, who: str, action: Action, times: int) -> None:
    """Do an action so many times, which is told as once unless it rolls dice."""
    from laden.play.actions import perform_on  # late, since only this needs it

    trial, rng = Draft(draft.party), random.Random()
    deeds = takewhile(bool, (perform_on(trial.character(who), action, rng) for _ in range(times)))
    done = [deed for deed in islice(deeds, limits.REPEATS + 1) if deed]
    if len(done) > limits.REPEATS:
        raise LadenError(f"that would apply over {limits.REPEATS:,} times. Waive it.", code="limit")
    with draft.collecting() as events:
        if any(deed.throws for deed in done):
            for event in events_of(done):
                draft.record(event)
        else:
            become(draft.character(who), trial.party.holder(who))
            done = done[-1:]
    draft.log += done if done[1:] else [replace(deed, events=tuple(events)) for deed in done]


def _set(draft: Draft, **changes: object) -> None:
    old = draft.party.time
    draft.record(TimeSet(old, replace(old, **changes)))
