"""Bin packing, by two heuristics. That they fail proves nothing."""

from __future__ import annotations

import random
from itertools import compress

import numpy as np

from laden.formula.arrays import Array
from laden.optimise.deadline import Deadline

TRIES = 30
BITS = 2**29  # in the tables of sums, over all tries at one bin


def pack_bins(
    weights: Array, counts: Array, room: Array, doors: Array, deadline: Deadline
) -> Array:
    """How many of each lot go in each bin that `doors` opens to it. Some may be left out."""
    lots = np.argsort(-weights, kind="stable").tolist()
    bins = np.argsort(room, kind="stable").tolist()
    given = weights.tolist(), counts.tolist(), room.tolist(), doors.tolist()
    best = _worst_fit_decreasing(lots, *given)
    if best.sum() == counts.sum() or room.min() < 0:
        return best
    size = max(1, int(room.max())) * sum(count.bit_length() for count in counts.tolist())
    shuffling = random.Random(0)
    for tried in range(min(TRIES, BITS // size)):
        if deadline.poll() or (tried == 1 and overflows(weights, counts, room, doors)):
            break
        shares = _subset_sums(lots, bins, *given)
        best = max(best, shares, key=lambda each: int(each.sum(1) @ weights))
        if best.sum() == counts.sum():
            break
        shuffling.shuffle(bins)
        lots.sort(key=lambda lot: -weights[lot] * shuffling.uniform(0.5, 1.5))
    return best


def overflows(weights: Array, counts: Array, room: Array, doors: Array) -> bool:
    """Hall's condition fails: the lots that may go only in some bins are too much for those."""
    sets = np.array(list(dict.fromkeys(map(tuple, doors.tolist())))[:TRIES])
    confined = (doors <= sets[:, None]).all(2)
    return bool((confined @ (weights * counts) > sets @ room).any())


def _worst_fit_decreasing(
    lots: list[int], weights: list[int], counts: list[int], room: list[int], doors: list[list[bool]]
) -> Array:
    """The heaviest thing first, to whoever has the most room."""
    room, shares = list(room), np.zeros((len(weights), len(room)), np.int64)
    bins, turns = range(len(room)), 2 * len(room)
    for lot in lots:
        weight, left = weights[lot], counts[lot]
        while left and room[at := max(compress(bins, doors[lot]), key=room.__getitem__)] >= weight:
            count = 1 if left <= turns else min(-(-left // turns), room[at] // weight)
            shares[lot, at] += count
            room[at] -= count * weight
            left -= count
    return shares


def _subset_sums(
    lots: list[int],
    bins: list[int],
    weights: list[int],
    counts: list[int],
    room: list[int],
    doors: list[list[bool]],
) -> Array:
    """Fill each bin as full as it can be, keeping the light things for the later ones."""
    left, shares = list(counts), np.zeros((len(weights), len(room)), np.int64)
    for at in bins:
        fits, sums, bundles = (2 << room[at]) - 1, [1], []  # bit n says that n can be made
        for lot in lots:
            count = min(left[lot], room[at] // weights[lot]) if doors[lot][at] else 0
            while count and not sums[-1] >> room[at]:
                bundle = (count + 1) // 2
                bundles.append((lot, bundle))
                sums.append((sums[-1] | sums[-1] << bundle * weights[lot]) & fits)
                count -= bundle
        load = sums.pop().bit_length() - 1
        for lot, bundle in reversed(bundles):
            if not sums.pop() >> load & 1:
                load -= bundle * weights[lot]
                shares[lot, at] += bundle
                left[lot] -= bundle
    return shares
