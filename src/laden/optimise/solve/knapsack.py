"""The multidimensional multiple-choice knapsack problem, by a core dynamic programme.

Lagrangian relaxation puts a price on each limit's room. Every choice then settles itself, which
gives a bound. Few choices are close (the core), so a dynamic programme changes those first, and
keeps only the undominated states whose bound can still beat the best answer. The passes are beam
searches of growing width, unless a table over one limit's room is small enough. Floats serve only
for bounds, with a margin; the sums are integers.
"""

from __future__ import annotations

from functools import cache
from itertools import product

import numpy as np

from laden.formula.arrays import Array
from laden.optimise.deadline import Deadline
from laden.optimise.solve.bellman import BellmanTable
from laden.optimise.solve.groups import Groups, as_groups
from laden.optimise.solve.lagrangian import ROUNDING, prices, times, upper_bound
from laden.optimise.solve.linear_program import LinearProgram
from laden.optimise.solve.problem import SolverResult

# Each pass: how many of the closest groups it may change, and how many states it may keep.
PASSES = ((40, 128), (10**9, 1024), (10**9, 16_384))
# States to look at before the general solver is the better bet. It is slow to load, and slower
# the more options there are.
WORK, WORK_EACH = 150_000, 1_500
CELLS = 30_000_000  # options times room, up to which a table is quicker than the later passes
_BATCH = 256  # fewer states than this cost less to keep than to weed


def knapsack(program: LinearProgram, deadline: Deadline) -> SolverResult:
    if (groups := as_groups(program)) is None:
        return SolverResult(None, proved=False)
    if not len(groups.gains):
        return SolverResult(
            program.base if (groups.room >= 0).all() else None, True, program.offset
        )
    search = _Search(groups, deadline)
    if program.least_gain is not None and search.gain < program.least_gain:
        search.gain, search.chosen = program.least_gain - 1, None
    if search.is_wide(PASSES[0][0]):
        search.fill_one_limit()
    for size, width in PASSES:
        if search.top <= search.gain or search.work <= 0 or deadline.poll():
            break
        search.improve(size, width)
        if search.is_wide(size):
            search.tabulate()
    answer = None if search.chosen is None else program.answer(groups.taken(search.chosen))
    return SolverResult(
        answer, search.top <= search.gain, program.offset + program.unit * search.top
    )


class _Search:
    """`gain` is that of the best answer so far, `chosen`, and no answer gains over `top`."""

    def __init__(self, groups: Groups, deadline: Deadline) -> None:
        self.groups, self.deadline = groups, deadline
        self.work = WORK + WORK_EACH * groups.size
        self.price, self.worth = prices(groups)
        net = groups.gains - times(self.price, groups.uses)
        self.favourites = groups.best(net)
        self.table = np.vstack([groups.gains, -groups.uses])  # the gain, then the room
        self.start = self.table.take(self.favourites, axis=1).sum(1) + np.append(0, groups.room)
        self.losses = net[self.favourites][groups.group] - net
        self.losses[self.favourites] = self.losses[groups.dominated()] = np.inf
        # Among options that use no room, nothing can make up for a loss.
        free = np.count_nonzero(groups.uses, axis=0) == 0
        self.losses[free & free[self.favourites][groups.group]] = np.inf
        self.sizes = abs(self.table).sum(1) + abs(self.start)
        self.bound = self.start[0] + self.price @ self.start[1:]
        self.top = int(np.floor(self.bound + self.margin(self.price, 0)))
        self.gain = int(np.minimum.reduceat(groups.gains, groups.starts).sum()) - 1
        self.chosen: Array | None = None
        if (self.start[1:] >= 0).all():
            self.gain, self.chosen = int(self.start[0]), self.favourites

    def margin(self, price: Array, terms: int) -> float:
        """More than rounding can have taken off a bound that adds up so many terms."""
        return float(ROUNDING * (terms + 32) * (self.sizes[0] + price @ self.sizes[1:]))

    def hopeful(self) -> Array:
        """An option that loses more than the gap is in no better answer."""
        gap = self.bound + self.margin(self.price, 0) - self.gain - 1
        return np.flatnonzero(self.losses <= gap)

    def is_wide(self, size: int) -> bool:
        """Whether there is one limit, and over `size` options could still give a better answer."""
        return len(self.groups.room) == 1 and self.top > self.gain and len(self.hopeful()) > size

    def fill_one_limit(self) -> None:
        """A greedy answer and one exchange, which are often the best where worth follows weight.

        There the number of things that fit bounds the gain far better than their weight does
        (Martello and Toth's cardinality bound).
        """
        groups = self.groups
        tied = groups.group[(self.losses <= self.margin(self.price, 0)) & groups.paired]
        self.offer(groups.filled(self.favourites, tied))
        if self.chosen is not None and self.is_wide(0):
            self.offer(groups.exchanged(self.chosen, self.core()[1]))
        if self.is_wide(PASSES[0][0]):
            core = self.core()[0]
            gain, room = self.start - self.table[:, self.favourites[core]].sum(1)
            counted = groups.part(core, np.array([room])).with_cardinality()
            self.top = min(self.top, max(self.gain, int(gain) + upper_bound(counted)))

    def core(self) -> tuple[Array, Array]:
        """The groups that have a hopeful option; and those options, with the groups' favourites."""
        hopeful = self.hopeful()
        groups = self.groups.group[hopeful]
        groups = groups[np.diff(groups, prepend=-1) != 0]
        return groups, np.sort(np.append(hopeful, self.favourites[groups]))

    def offer(self, chosen: Array) -> None:
        gain, *room = self.table.take(chosen, axis=1).sum(1) + np.append(0, self.groups.room)
        if gain > self.gain and min(room) >= 0:
            self.gain, self.chosen = int(gain), chosen

    def tabulate(self) -> None:
        """Settle the core with a table, if that is small enough."""
        groups, chosen, (core, options) = self.groups, self.favourites.copy(), self.core()
        room = int(self.start[1] + groups.uses[0, chosen[core]].sum())
        table = BellmanTable(
            groups.group[options], groups.gains[options], groups.uses[0, options], room
        )
        if table.cells > CELLS:
            return
        if (best := table.best()) is not None:
            chosen[core] = options[best]
            self.offer(chosen)
        self.top = self.gain

    def improve(self, size: int, width: int) -> None:
        """Try every change within the `size` closest groups."""
        group, margin = self.groups.group, self.margin(self.price, 0)
        hopeful = self.hopeful()
        firsts = np.diff(group[hopeful], prepend=-1) != 0
        closest = np.minimum.reduceat(self.losses[hopeful], np.flatnonzero(firsts))
        closeness = closest[np.cumsum(firsts) - 1]
        if len(closest) > size:  # only these need sorting
            near = closeness <= np.partition(closest, size)[size]
            hopeful, closeness = hopeful[near], closeness[near]
        order = np.argsort(closeness, kind="stable")
        options, closeness = hopeful[order], closeness[order]
        starts = np.flatnonzero(np.diff(group[options], prepend=-1))
        missed = -np.inf  # the best bound of all that this pass leaves untried
        if len(starts) > size:
            missed = self.bound - closeness[starts[size]]
            options, starts = options[: starts[size]], starts[:size]
        if len(starts):
            missed = max(missed, self.walk(options, starts, closeness[starts], width))
        self.top = int(min(self.top, max(self.gain, np.floor(missed + margin))))

    def walk(self, options: Array, starts: Array, closeness: Array, width: int) -> float:
        """The dynamic programme. Returns the best bound of the states that it had no room for."""
        favourites = self.favourites[self.groups.group[options]]
        changes = (self.table[:, options] - self.table[:, favourites]).T
        # Any prices give a bound, and a state with much or little room gets a better one from
        # lower or higher prices.
        spread = _spread(len(self.price))
        others = np.maximum(0, self.price + spread * np.where(self.price, self.price, self.worth))
        weights = np.hstack([np.ones((len(others), 1)), others])
        hopes = np.maximum(0, np.maximum.reduceat(times(weights, changes.T).T, starts))
        ahead = np.vstack([np.cumsum(hopes[:0:-1], axis=0)[::-1], hopes[0] * 0])
        # A state is tried as an answer at once, so to go on it must make one more change.
        ahead[:, 0] -= np.append(closeness[1:], np.inf)
        ahead += self.margin(others.max(0), len(starts))

        states, missed = self.start[None], -np.inf
        trail: list[tuple[int, int, Array | None]] = []
        edges = [*starts.tolist(), len(options)]
        for step, first in enumerate(edges[:-1]):
            before = len(states)
            changed = states + changes[first : edges[step + 1], None]
            states = np.concatenate([states, changed.reshape(-1, len(self.start))])
            trail.append((first, before, None))
            if len(states) < _BATCH and step + 1 < len(starts):
                continue
            gains = np.where(states[:, 1:].min(1, initial=0) >= 0, states[:, 0], self.gain)
            if gains[best := int(gains.argmax())] > self.gain:
                self.gain, self.chosen = int(gains[best]), self.traced(options, trail, best)
            bounds = times(weights[0], states.T) + ahead[step, 0]
            kept = _undominated(states, np.flatnonzero(bounds >= self.gain + 1))
            bounds[kept] = (times(weights, states[kept].T) + ahead[step, :, None]).min(0)
            kept = kept[bounds[kept] >= self.gain + 1]
            self.work -= len(states) + _BATCH
            room = min(width, WORK // (edges[min(step + 2, len(starts))] - first))
            if self.work <= 0 or self.deadline.poll():
                room = 0
            if len(kept) > room:
                ranked = kept[np.argpartition(-bounds[kept], room)]
                kept, missed = ranked[:room], max(missed, bounds[ranked[room]])
            if not len(kept):
                break
            states, trail[-1] = states[kept], (first, before, kept)
        return missed

    def traced(self, options: Array, trail: list[tuple[int, int, Array | None]], n: int) -> Array:
        """The option of each group that led to a state."""
        chosen = self.favourites.copy()
        for first, before, kept in reversed(trail):
            change, n = divmod(n if kept is None else int(kept[n]), before)
            if change:
                option = options[first + change - 1]
                chosen[self.groups.group[option]] = option
        return chosen


def _undominated(states: Array, kept: Array) -> Array:
    """Without the states that gain no more than one with the same room or, for one limit, more."""
    if len(kept) < 2:
        return kept
    kept = kept[np.lexsort(-states[kept].T)]
    ranked, useful = states[kept], np.ones(len(kept), bool)
    if states.shape[1] <= 2:
        useful[1:] = ranked[1:, 0] > np.maximum.accumulate(ranked[:-1, 0])
    else:
        useful[1:] = (ranked[1:, 1:] != ranked[:-1, 1:]).any(1)
    result: Array = kept[useful]
    return result


@cache
def _spread(limits: int) -> Array:
    """Ways to vary the prices, as fractions of them. The first is no change."""
    if limits <= 2:
        ways = np.array([way for way in product((-1, 0, 1), repeat=limits) if any(way)])
    else:
        ways = np.vstack([np.eye(limits), np.ones(limits)])
        ways = np.vstack([ways, -ways])
    sizes = 0.5 ** np.arange(0, 10, 1 if limits <= 1 else 3)
    varied = [size * way for size in sizes for way in ways]
    return np.array([np.zeros(limits), *varied])
