"""What a span of time came to, and what awaits the GM after a shortfall."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from laden.base.errors import join_words
from laden.base.numbers import Number, readable
from laden.base.spans import DAY, show_clock, show_moment, show_span
from laden.explain.tell.actions import tell_action
from laden.explain.tell.words import LISTED, brief, listing, possessive, quantity
from laden.party.parking import left_behind
from laden.party.party import Party
from laden.party.passage import Leg, Passage, RanOut
from laden.party.time import TableTime
from laden.rulebook.time.model import Need

MOST_LINES = 24  # of one sort


def tell_passage(passage: Passage, party: Party) -> str:
    """The gist, for a notice. `passage_lines` has the rest."""
    short = list(dict.fromkeys(party.holder(who).name for who, _ in passage.short))
    said = [_heading(passage), *_journey(passage), *list(_endings(passage, party))[:3]]
    if short:
        said.append(f"{brief(short)} {'go' if short[1:] else 'goes'} short.")
    return " ".join(said)


def passage_lines(passage: Passage, party: Party) -> list[str]:
    """A line for each thing to tell. How many there are doesn't grow with the span."""
    needs = party.rules.book.time.needs
    behind = [each.name for each in left_behind(party) if each.items]
    acts = [tell_action(party.rules, party.holder(deed.who).name, deed) for deed in passage.acts]
    return [
        _heading(passage),
        *_journey(passage),
        *passage.warnings,
        *(_taken(needs[name], some, party) for name, some in passage.taken.items()),
        *([f"Fuel: {listing(passage.fuel.items())}."] if passage.fuel else []),
        *_few(list(_shortfalls(passage, party))),
        *([out_of_reach(behind)] if passage.short and behind else []),
        *_few(list(_endings(passage, party))),
        *_few(acts, passage.more_acts),
    ]


def passage_data(passage: Passage, party: Party) -> dict[str, Any]:
    """For programs, with holders by name."""

    def name(who: str) -> str:
        return party.holder(who).name

    return {
        "lines": passage_lines(passage, party),
        "seconds": passage.end - passage.start,
        "now": show_moment(passage.end),
        "distance": sum(leg.distance for leg in passage.legs),
        "legs": [asdict(leg) | {"start": show_moment(leg.start)} for leg in passage.legs],
        "taken": [
            {"need": need, "from": name(who), "amount": amount}
            for need, some in passage.taken.items()
            for who, amount in some.items()
        ],
        "short": [
            {
                "who": name(who),
                "need": need,
                "times": each.times,
                "follows": [*each.follows.items()],
            }
            for (who, need), each in passage.short.items()
        ],
        "ran_out": [
            {"who": name(who), "item": item, "count": each.number}
            | {"at": [*map(show_moment, each.moments)]}
            for (who, item), each in passage.ran_out.items()
        ],
    }


def consequence(need: Need, name: str, times: int) -> str:
    """Such as "gains a level of exhaustion (3 times)"."""
    return need.follows[name].says + (f" ({_times(times)})" if times > 1 else "")


def out_of_reach(vehicles: list[str]) -> str:
    return f"Left behind, and out of reach until hitched or boarded: {brief(vehicles)}."


def tell_time(before: TableTime, after: TableTime, party: Party) -> str:
    """What the GM has set, or settled."""
    said = []
    if before.now != after.now:
        said.append(f"It is now {after}.")
    if before.dawn != after.dawn:
        said.append(f"Dawn is now at {show_clock(after.dawn)}.")
    for state, old, new in (("no longer", before, after), ("again", after, before)):
        if names := [name.replace("_", " ") for name in new.off if name not in old.off]:
            said.append(f"The table {state} counts {join_words(names, 'and')}.")
    if bool(before.real_since) != bool(after.real_since):
        said.append(f"The real clock {'starts' if after.real_since else 'stops'}.")
    now = after.by_need
    settled = [
        f"{party.holder(each.who).name}'s {each.need.replace('_', ' ')}"
        for each in before.shortfalls
        if now.get((each.who, each.need)) != each
    ]
    return " ".join(
        [*said, *([f"Shortfalls settled: {brief(sorted(settled))}."] if settled else [])]
    )


def _heading(passage: Passage) -> str:
    span = show_span(passage.end - passage.start)
    verb = "passes" if span.startswith("1 ") and span.count(" ") == 1 else "pass"
    return f"{span} {verb}, to {show_moment(passage.end)}."


def _endings(passage: Passage, party: Party) -> Iterator[str]:
    for (who, what), out in passage.ran_out.items():
        yield _ran_out(party.holder(who).name, what, out, passage)
    for who, name, moment in passage.ended:
        yield f"{party.holder(who).name}'s {name} ends {_at(moment, passage)}."


def _few(lines: list[str], untold: int = 0) -> list[str]:
    more = len(lines[MOST_LINES:]) + untold
    return [*lines[:MOST_LINES], *([f"And {more} more like that."] if more else [])]


def _times(times: int) -> str:
    return "twice" if times == 2 else f"{times} times"


def _journey(passage: Passage) -> Iterator[str]:
    def pace(leg: Leg) -> str:
        set_by = f", set by {brief(leg.set_by)}" if leg.set_by else ""
        return f"at {readable(leg.daily, leg.unit)} a day{set_by}"

    if legs := passage.legs:
        total = quantity(sum(leg.distance for leg in legs), legs[0].unit)
        behind = f", without {brief(legs[0].parked)}" if legs[0].parked else ""
        later = (f"; from {show_moment(leg.start)}, {pace(leg)}" for leg in legs[1:LISTED])
        more = "; and so on" if legs[LISTED:] else ""
        yield f"The party travels {total}{behind}, {pace(legs[0])}{''.join(later)}{more}."


def _taken(need: Need, taken: dict[str, Number], party: Party) -> str:
    names = {party.holder(who).name: amount for who, amount in taken.items()}
    total = quantity(sum(taken.values()), need.spec.unit)
    if need.spec.unit == "days":  # or it would read as the time that has passed
        total = f"{possessive(total)} worth"
    shares = brief([f"{readable(amount)} from {name}" for name, amount in names.items()])
    whose = f" ({shares})" if len(names) > 1 else f", from {brief([*names])}"
    return f"{need.label[:1].upper()}{need.label[1:]}: {total}{whose}."


def _shortfalls(passage: Passage, party: Party) -> Iterator[str]:
    """Those who fare alike share a line."""
    alike = defaultdict(list)
    for (who, name), each in passage.short.items():
        alike[name, each.times, tuple(sorted(each.follows.items()))].append(party.holder(who).name)
    for (name, times, follows), names in alike.items():
        need = party.rules.book.time.needs[name]
        how_often = "once" if times == 1 else _times(times)
        if need.every == DAY:
            how_often = f"for {show_span(times * DAY)}"
        line = f"{brief(names)} {'go' if names[1:] else 'goes'} short of {need.label} {how_often}."
        if said := [consequence(need, *pair) for pair in follows]:
            line += f" By the rules, {'each' if names[1:] else names[0]} {join_words(said, 'and')}."
        yield line


def _ran_out(who: str, what: str, out: RanOut, passage: Passage) -> str:
    verb = "go" if out.is_light else "run"
    subject = f"{who}'s {what} {'goes' if out.is_light else 'runs'}"
    if out.number > 1:
        subject = f"{who}'s {out.number} × {what} {verb}"
    moments = [_at(moment, passage) for moment in out.moments]
    when = join_words(moments, "and")
    if len(moments) > LISTED:
        when = f"in turn, the first {moments[0]} and the last {moments[-1]}"
    relit = ""
    if out.relit:
        relit = (
            ", and the next is lit" if out.relit == out.number else ", and none is left to light"
        )
    return f"{subject} out {when}{relit}."


def _at(moment: int, passage: Passage) -> str:
    is_one_day = passage.start // DAY == passage.end // DAY
    return f"at {show_clock(moment)}" + ("" if is_one_day else f" on day {moment // DAY + 1}")
