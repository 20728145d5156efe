"""A linear program as a multiple-choice knapsack: one option is chosen from each group."""

from __future__ import annotations

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from laden.formula.arrays import Array
from laden.optimise.solve.linear_program import LinearProgram

LIMITS = 8  # with more, the general solver is quicker
COPIES = 500  # of things in stacks that have several spots to choose from


class Groups(Struct):
    """Each option takes `times` of the program's option `origin`. A group starts with "none"."""

    origin: Array
    times: Array
    group: Array
    starts: Array
    gains: Array
    uses: Array
    room: Array
    paired: Array  # whether each option's group has just two
    size: int  # how many options the program has

    def best(self, scores: Array) -> Array:
        """Each group's first option with its highest score."""
        best: Array = self.starts + (scores[self.starts + 1] > scores[self.starts])
        if len(rest := np.flatnonzero(~self.paired)):
            firsts = np.flatnonzero(self.times[rest] == 0)
            groups, scores = self.group[rest], scores[rest]
            highest = np.zeros(len(best))
            highest[groups[firsts]] = np.maximum.reduceat(scores, firsts)
            tops = np.flatnonzero(scores == highest[groups])
            best[groups[firsts]] = rest[tops[np.searchsorted(tops, firsts)]]
        return best

    def dominated(self) -> Array:
        """Under one limit, the options that gain no more than one of their group that uses less."""
        rest = np.flatnonzero(~self.paired)
        if len(self.room) != 1 or not len(rest):
            return rest[:0]
        gains, group = self.gains[rest], self.group[rest]
        order = np.lexsort([-gains, self.uses[0, rest], group])
        ranks = (np.searchsorted(np.sort(gains), gains) + group * np.int64(len(gains)))[order]
        beaten: Array = rest[order[1:][ranks[1:] <= np.maximum.accumulate(ranks[:-1])]]
        return beaten

    def part(self, groups: Array, room: Array) -> Groups:
        """Just some of the groups, which are in order, with the room that is left for them."""
        among = np.zeros(len(self.starts), bool)
        among[groups] = True
        options = np.flatnonzero(among[self.group])
        first = self.times[options] == 0
        return replace(
            self,
            origin=self.origin[options],
            times=self.times[options],
            group=np.cumsum(first) - 1,
            starts=np.flatnonzero(first),
            gains=self.gains[options],
            uses=self.uses[:, options],
            room=room,
            paired=self.paired[options],
        )

    def with_cardinality(self) -> Groups:
        """With a second limit that the first implies: no more things fit than the lightest do."""
        [uses] = self.uses
        things = self.paired & (uses > 0)
        room = self.room[0] - np.minimum.reduceat(uses, self.starts).sum()
        most = np.searchsorted(np.cumsum(np.sort(uses[things])), room, "right")
        return replace(self, uses=np.vstack([uses, things]), room=np.append(self.room, most))

    def filled(self, chosen: Array, pairs: Array) -> Array:
        """Under one limit, a choice that takes the things of some pairs for as long as they fit."""
        [uses], result = self.uses, chosen.copy()
        result[pairs] = self.starts[pairs]
        fits = np.cumsum(uses[result[pairs] + 1]) <= self.room[0] - uses[result].sum()
        result[pairs[fits]] += 1
        return result

    def exchanged(self, chosen: Array, options: Array) -> Array:
        """Under one limit, a choice after its best pair of changes to some options.

        Things that are far from a close call can fill the last of the room exactly.
        """
        [all_uses], replaced = self.uses, chosen[self.group[options]]
        uses = all_uses[options] - all_uses[replaced]
        order = np.argsort(uses)
        options, uses = options[order], uses[order]
        gains = self.gains[options] - self.gains[replaced[order]]
        # Each change goes with the best of those that then fit, which are the first few.
        fitting = np.searchsorted(uses, self.room[0] - all_uses[chosen].sum() - uses, "right")
        highest = np.maximum.accumulate(gains)
        partners = np.searchsorted(highest, highest[fitting - 1])
        groups = self.group[options]
        valid = (fitting > 0) & (groups != groups[partners])
        totals, result = (gains + gains[partners]) * valid, chosen.copy()
        if totals[best := totals.argmax()] > 0:
            pair = [best, partners[best]]
            result[groups[pair]] = options[pair]
        return result

    def taken(self, chosen: Array) -> Array:
        taken = np.zeros(self.size, np.int64)
        np.add.at(taken, self.origin[chosen], self.times[chosen])
        return taken


def as_groups(program: LinearProgram) -> Groups | None:
    counts, label = program.counts.copy(), program.lots.copy()
    # A limit that allows one thing of several, as a slot does, makes a group of them.
    spare, limits = len(program.base[0]), []
    for n, uses in enumerate(program.uses):
        if program.room[n] == 1 and uses.min(initial=0) == 0 and uses.max(initial=0) == 1:
            members = uses == 1
            whole = np.isin(program.lots, program.lots[members]).sum() == members.sum()
            if whole and label[members].max() < spare:
                label[members], counts[members] = spare + n, 1
                continue
        limits.append(n)
    if len(limits) > LIMITS:
        return None

    # A stack with one option is taken in bundles of 1, 2, 4 and so on (binary splitting), and any
    # other one by one.
    origin = np.argsort(label, kind="stable")
    label, counts = label[origin], counts[origin]
    alone = np.bincount(label)[label] == 1
    if counts[~alone & (counts > 1)].sum() > COPIES:
        return None
    pieces = [(origin, np.ones(len(origin), np.int64), label)]
    while len(more := np.flatnonzero(counts > 1)):
        origin, label, alone, counts = origin[more], label[more], alone[more], counts[more]
        times = np.where(alone, counts // 2, 1)
        counts = counts - times
        pieces.append((origin, times, label + len(pieces) * (spare + len(program.room))))
    origin, times, label = map(np.concatenate, zip(*pieces, strict=True))

    new = np.diff(label, prepend=-1) != 0
    places = np.arange(len(label)) + np.cumsum(new)  # leaving a gap before each group
    starts = places[new] - 1
    table = np.zeros((3, len(label) + len(starts)), np.int64)
    table[0, places], table[1, places], table[2, starts[1:]] = origin, times, 1
    origin, times, group = table[0], table[1], np.cumsum(table[2])
    gains, uses = program.gains[origin] * times, program.uses[limits].take(origin, axis=1) * times
    return Groups(
        origin=origin,
        times=times,
        group=group,
        starts=starts,
        gains=gains,
        uses=uses,
        room=program.room[limits],
        paired=np.bincount(group)[group] == 2,
        size=len(program.lots),
    )
