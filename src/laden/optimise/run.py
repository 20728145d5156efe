"""From a question to its answer: model it, search, and have the ordinary engine confirm it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError, join_words, quote
from laden.base.extras import needing, needs
from laden.base.numbers import ratio
from laden.formula import graph as g
from laden.formula.graph import Node
from laden.optimise import remarks
from laden.optimise.answer import Answer, SummaryLine
from laden.optimise.clash import find_clash, nearest
from laden.optimise.deadline import Deadline, OutOfTime
from laden.optimise.model.demands import Demand, Demands
from laden.optimise.model.layout import Placement
from laden.optimise.questions import Question
from laden.optimise.solve.search import SearchResult, has_general_solver, solve
from laden.optimise.solve.totals import TooLarge, values
from laden.optimise.verify import Verifier

CROWDED = 2_500  # ways to put a lot in a spot, past which containers are at first left shut


class _Attempt(Struct):
    """One search. `excused` are the checks that may stay broken in it."""

    demands: Demands
    held: list[Demand]
    excused: list[Demand]
    found: SearchResult
    forced_outfit: bool = False

    @property
    def scores(self) -> list[int]:
        assert self.found.answer is not None
        return values(self.demands.first_aims, self.found.answer)


def answer(question: Question, deadline: Deadline, last_resort: bool = True) -> Answer:
    """Unless it is the `last_resort`, outfits stay, and a clash is not looked into."""
    demands = Demands(question)
    deadline.decode = demands.objective.decode
    rough = _with_bags_shut(demands, deadline)
    try:
        attempt = _attempt(demands, deadline, interruptible=rough is not None)
    except OutOfTime:
        if rough is None:
            raise
        return replace(_found(rough), status="feasible", gap=None)
    if attempt.found.answer is None and last_resort and not question.change_outfit:
        attempt = _attempt(Demands(question, any_outfit=True), deadline, forced_outfit=True)
    if attempt.found.answer is None:
        return _infeasible(attempt, deadline, explain=last_resort)
    # It can pass the bound only by leaving broken a check that the full answer mends.
    if rough and attempt.scores < rough.scores and rough.scores[0] <= attempt.found.bound:
        rough.found = replace(rough.found, proved=False, bound=attempt.found.bound)
        return _found(attempt if attempt.found.proved else rough)
    return _found(attempt)


def _with_bags_shut(demands: Demands, deadline: Deadline) -> _Attempt | None:
    """Many containers make a large model, so an answer that leaves them shut is found first."""
    if demands.pool.bags and demands.pool.choices.ways.sum() > CROWDED:
        half = deadline.left / 2
        with (
            suppress(OutOfTime),
            deadline.sooner(half, answered=True),
            deadline.sooner(half, answered=False),
        ):
            rough = _attempt(Demands(replace(demands.question, sealed=True)), deadline)
            deadline.bound = None
            return None if rough.found.answer is None else rough
    return None


def _attempt(
    demands: Demands, deadline: Deadline, interruptible: bool = False, forced_outfit: bool = False
) -> _Attempt:
    """A rule that is broken already, and can't be mended, does not block all the rest."""
    demands.specialise(deadline if interruptible else None)
    held = demands.with_checks(lenient=False)
    found = _search(demands, held, deadline, forced_outfit)
    if found.answer is None:
        checks = [demand for demand in held if demand.condition.kind == "check"]
        if not all(values([check.node for check in checks], demands.pool.start)):
            held = demands.with_checks(lenient=True)
            found = _search(demands, held, deadline, forced_outfit)
            return _Attempt(demands, held, checks, found, forced_outfit)
    return _Attempt(demands, held, [], found, forced_outfit)


def _search(
    demands: Demands, held: list[Demand], deadline: Deadline, forced_outfit: bool
) -> SearchResult:
    problem, start = demands.problem(held), demands.pool.start
    try:
        if forced_outfit:  # it changes as little as it can, whatever the goals would gain
            kept = g.neg(demands.unasked_changes())
            found = solve(demands.problem(held, [kept]), start, deadline.aside())
            if found.answer is not None:
                start = found.answer
                problem.conditions.append(g.le(g.const(values([kept], start)[0]), kept))
        if not forced_outfit or found.answer is not None:
            found = solve(problem, start, deadline)
    except TooLarge as error:
        culprits = join_words(_culprits(demands, held), "and")
        raise LadenError(f"{culprits}: {error}", code="limit") from None
    if found.answer is None and not found.proved:
        raise OutOfTime
    return found


def _infeasible(attempt: _Attempt, deadline: Deadline, explain: bool) -> Answer:
    demands, held, question = attempt.demands, attempt.held, attempt.demands.question
    clash = find_clash(demands, held, deadline) if explain else []
    remedies = [] if question.drop or len(question.characters) > 1 else ["drop"]
    kinds = {demand.condition.kind for demand in clash}
    if "hand_out" in kinds:
        remedies = ["most"]
    elif kinds and kinds <= {"require", "ban", "shop"}:  # the things can't be had, at any load
        remedies = []
    return Answer(
        status="infeasible",
        goal=demands.objective.name,
        before=question.party,
        party=question.party,
        conflicts=tuple(demand.condition for demand in clash),
        nearest=tuple(nearest(demands, held, clash, deadline)),
        remedies=tuple(remedies),
    )


def _found(attempt: _Attempt) -> Answer:
    demands, found, question = attempt.demands, attempt.found, attempt.demands.question
    assert found.answer is not None
    placement = Placement(demands.pool, found.answer)
    after = question.party.update(*placement.holders())
    verifier = Verifier(demands, lenient=bool(attempt.excused))
    scores, purchases = attempt.scores, placement.bought()
    verifier.confirm(after, scores[-len(demands.goals) :])
    score = scores[0]
    dressed = demands.pool.in_outfit.any()
    could_swap = dressed and question.may_put_on and not question.change_outfit
    result = Answer(
        status="optimal" if found.proved else "feasible",
        goal=demands.objective.name,
        objective=demands.objective.decode(score),
        unit=demands.objective.unit,
        sheds=question.default_aim and question.stash is None and question.budget is None,
        gap=ratio(found.bound - score, demands.objective.scale),
        before=question.party,
        party=after,
        among=tuple(character.name for character in question.characters),
        stash=question.stash.name if question.stash else None,
        purchases=tuple(purchases),
        cost=sum(demands.shop.prices[item.kind] * item.count for item in purchases),
        remedies=("change_outfit",) if could_swap and len(question.characters) == 1 else (),
        broken=verifier.broken,
    )
    return replace(result, remarks=tuple(_remarks(attempt, result)))


def _remarks(attempt: _Attempt, result: Answer) -> Iterator[SummaryLine]:
    demands, found, question = attempt.demands, attempt.found, attempt.demands.question
    assert found.answer is not None
    pool = demands.pool
    moved = found.answer != pool.start
    if moved[pool.outfit_spots].any() or moved[:, pool.in_outfit].any():
        yield from remarks.outfit(result, attempt.forced_outfit)
    if pool.unweighed.any():
        yield from remarks.unweighed(question, result)
    if left := [d for d in attempt.excused if not values([d.node], found.answer)[0]]:
        names = join_words((str(demand.condition) for demand in left), "and")
        text = f"Nothing that may move mends {names}, so what breaks it stays as it is."
        yield SummaryLine("check", text)
    yield from remarks.others(question, result)
    if not (found.proved or has_general_solver()):
        yield SummaryLine("note", f"To prove the best answer {needs('optimise', 'OR-Tools')}")
    if found.proved and found.settled < len(demands.first_aims) + len(demands.ties):
        yield SummaryLine(
            "note", "The search stopped before it proved that this is the least penalty."
        )


def _culprits(demands: Demands, held: list[Demand]) -> Iterable[str]:
    """The formulas that the solver can't take, each tried alone; or else all of them."""
    with needing("optimise"):
        from laden.optimise.solve.cpsat import takes

    goals = zip(demands.question.goals, demands.goals, strict=True)
    named: dict[str, Node] = {f"{goal.way} {quote(goal.formula)}": node for goal, node in goals}
    named |= {str(demand.condition): demand.node for demand in held}
    bare = replace(demands.problem([], []), conditions=[])
    return [name for name, node in named.items() if not takes(bare, node)] or named
