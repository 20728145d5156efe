"""Passing time on the road, at a pace that follows the load."""

from __future__ import annotations

from fractions import Fraction
from math import ceil

from laden.base.errors import Refused
from laden.base.numbers import Number
from laden.base.spans import DAY, HOUR
from laden.explain.travel import Pace, pace, travel_warnings
from laden.party.parking import setting_out
from laden.party.party import Party
from laden.party.passage import Leg
from laden.play.passing.stretches import Passing

USUAL_DAY = 8 * HOUR  # on the road, in a game that counts only whole days


def travel(passing: Passing, seconds: int) -> None:
    """Each whole day is an ordinary day's travel, with its rest. Any more is time on the move."""
    passing.party = setting_out(passing.party)
    days, more = divmod(seconds, DAY)
    if days:
        _warn(passing, passing.party)
    while days:
        days -= _whole_days(passing, days)
        passing.set_time(travelled=0, rested=0)
    while more:
        so_far = passing.party.time.travelled % DAY  # no day's march can be longer
        length = min(more, DAY - so_far)
        _warn(passing, _for_hours(passing.party, so_far + length))
        _march(passing, so_far, length)
        passing.set_time(travelled=so_far + length, rested=0)
        more -= length


def _whole_days(passing: Passing, most: int) -> int:
    """Travel for as many days as can be counted at once, and give their number."""
    days = min([most, *((end - passing.now) // DAY for end in passing.effect_ends())])
    if not days:  # a potion speeds only the hours that it lasts
        on_the_road = _usual_day(passing.party)
        _march(passing, 0, on_the_road)
        passing.wait(DAY - on_the_road)
        return 1
    today = _pace(passing.party)
    # Supplies only go, so a pace that is the same on the last day was the same all along.
    while days > 1:
        ahead = passing.fork()
        ahead.wait((days - 1) * DAY)
        if _pace(ahead.party).distance == today.distance:
            break
        days //= 2
    _note(passing, today, days * today.distance)
    passing.wait(days * DAY)
    return days


def _march(passing: Passing, so_far: int, seconds: int) -> None:
    """Go on for some more of one day."""
    end = passing.now + seconds
    while passing.now < end:
        meals = (
            passing.next_due(need.every) for need in passing.rules.needs.values() if need.every
        )
        length = min([end, *meals, *passing.effect_ends()]) - passing.now
        party = passing.party
        _note(passing, _pace(party), _covered(party, so_far + length) - _covered(party, so_far))
        passing.wait(length)
        so_far += length


def _covered(party: Party, seconds: int) -> Number:
    """How far a day of this length would take them."""
    if (changed := _for_hours(party, seconds)) is party:
        return _pace(party).distance * Fraction(min(seconds, USUAL_DAY), USUAL_DAY)
    return _pace(changed).distance


def _usual_day(party: Party) -> int:
    rules = party.rules.book.travel
    hours = party.rules.option(rules.hours.name) if rules and rules.hours else None
    return min(DAY, int(hours * HOUR)) if isinstance(hours, int | Fraction) else USUAL_DAY


def _for_hours(party: Party, seconds: int) -> Party:
    rules = party.rules.book.travel
    if not (rules and rules.hours):
        return party
    step = rules.hours.input_domain.step
    return party.with_options({rules.hours.name: ceil(Fraction(seconds, HOUR) / step) * step})


def _pace(party: Party) -> Pace:
    if found := pace(party):
        return found
    if party.rules.book.travel:
        raise Refused("there is nobody to travel.")
    raise Refused(f"{party.rules.name} has no rules for travel. A house rule can add [travel].")


def _note(passing: Passing, now: Pace, distance: Number) -> None:
    legs = passing.passage.legs
    if legs and legs[-1].daily == now.distance:
        legs[-1].distance += distance
    else:
        set_by = () if now.even else tuple(now.set_by)
        legs.append(Leg(passing.now, distance, now.distance, now.unit, set_by, tuple(now.parked)))


def _warn(passing: Passing, party: Party) -> None:
    said = passing.passage.warnings
    said += [each for each in travel_warnings(party) if each not in said]
