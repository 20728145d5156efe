"""From a question to its answer: model it, search, and have the ordinary engine confirm it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from copy import copy

from msgspec.structs import replace

from laden.base.errors import LadenError, join_words, quote
from laden.base.numbers import Number, StatValue, ratio, show
from laden.optimise.answer import Answer
from laden.optimise.clash import find_clash, nearest
from laden.optimise.deadline import Deadline, OutOfTime
from laden.optimise.model.demands import Demand, Demands
from laden.optimise.model.layout import Placement
from laden.optimise.questions import Question
from laden.optimise.solve.search import SearchResult, solve
from laden.optimise.solve.totals import TooLarge, values
from laden.optimise.verify import Verifier
from laden.party.character import Character
from laden.party.party import Party

CROWDED = 3_000  # lots times spots, past which containers are at first left shut


def answer(question: Question, deadline: Deadline, explain: bool) -> Answer:
    """Many containers make a large model, so an answer that leaves them shut is found first."""
    demands, rough = Demands(question), None
    if demands.pool.bags and demands.pool.start.size > CROWDED:
        half = copy(deadline)
        half.time_limit -= deadline.left / 2
        with suppress(OutOfTime):
            rough, rough_scores = _solved(Demands(replace(question, sealed=True)), half, False)
    if rough is None or rough.status == "infeasible":
        return _solved(demands, deadline, explain)[0]
    deadline.in_hand = rough_scores[0]
    try:
        full, scores = _solved(demands, deadline, explain, interruptible=True)
    except OutOfTime:
        return replace(rough, status="feasible", gap=None)
    finally:
        deadline.in_hand = None
    if full.status != "feasible" or full.gap is None or scores >= rough_scores:
        return full
    gap = full.gap - ratio(rough_scores[0] - scores[0], demands.goal_terms[0].type.scale)
    # It can pass the bound only by leaving broken a check that the full answer mends.
    return full if gap < 0 else replace(rough, status="feasible", gap=gap)


def _solved(
    demands: Demands, deadline: Deadline, explain: bool, interruptible: bool = False
) -> tuple[Answer, list[int]]:
    """The answer, and its score on each goal."""
    question = demands.question
    goal, party = question.goals[0], question.party
    sign, kind = 1 if goal.way == "maximise" else -1, demands.goal_terms[0].type
    name = goal.formula
    if question.lose_penalty and name == "worth":
        name = "the worth kept"
    if len(question.characters) > 1:
        name = f"the {'total' if goal.summed else 'lowest' if sign > 0 else 'highest'} {name}"

    def decode(raw: int) -> StatValue:
        return kind.decode(sign * raw)

    deadline.decode = decode
    demands.specialise(deadline if interruptible else None)
    held = demands.with_checks(lenient=False)
    found = _search(demands, held, deadline)
    broken = []
    if found.answer is None and found.settled:
        # A rule that is broken already, and can't be mended, should not block all the rest.
        checks = [demand for demand in held if demand not in demands.asked]
        if not all(values([check.node for check in checks], demands.pool.start)):
            held = demands.with_checks(lenient=True)
            found = _search(demands, held, deadline)
            broken = checks
    if found.answer is None:
        if not found.settled:
            raise OutOfTime
        deadline.best = deadline.bound = None
        clash = find_clash(demands, held, deadline) if explain else []
        return Answer(
            status="infeasible", goal=name, before=party, party=party,
            clash=tuple(demand.name for demand in clash),
            nearest=tuple(nearest(demands, held, clash, deadline)),
        ), []  # fmt: skip

    layout = Placement(demands.pool, found.answer)
    after = party.update(*layout.holders())
    verifier = Verifier(demands, bool(broken))
    scores = values(demands.goals, found.answer)
    verifier.confirm(after, scores)
    notes = [*demands.notes, *_remarks(question, after)]
    if left := [d for d in broken if not values([d.node], found.answer)[0]]:
        names = join_words((demand.name for demand in left), "and")
        way = "was found to" if question.sealed else "could"
        notes.append(f"Nothing {way} mend {names}, so what breaks it stays as it is.")
    proved = found.settled >= len(demands.goals)
    if proved and not question.sealed and found.settled == len(demands.goals):
        notes.append("The search stopped before it proved that these are the fewest changes.")
    gap: Number = 0 if found.settled else ratio(found.bound - scores[0], kind.scale)
    bought = layout.bought()
    return Answer(
        status="optimal" if proved else "feasible", goal=name, objective=decode(scores[0]), gap=gap,
        moves=tuple(layout.moves()), before=party, party=after, notes=tuple(notes),
        bought=tuple(bought), cost=sum(demands.shop.prices[i.name] * i.count for i in bought),
        broken=verifier.broken,
    ), scores  # fmt: skip


def _remarks(question: Question, after: Party) -> Iterable[str]:
    """What the objective alone would leave a player wondering."""
    was, stash, rules = question.characters[0], question.stash, question.party.rules
    now, slowest = after[was.name], rules.book.slowest
    if question.lose_penalty and now != was:
        lost = show(was["worth"] - now["worth"], rules.unit(rules.book.character["worth"]))
        yield f"What is dropped is worth {lost}."
        if slowest and was[slowest.name] == now[slowest.name]:
            yield f"The band is lighter, but {was.name}'s {slowest.label} stays as it was."
    for_loot = question.goals[0].formula == "worth" and now.items == was.items
    if for_loot and stash and stash.items and not Character.carrying(stash)["worth"]:
        yield f"Nothing in {stash.name} has a price. Give some, or name another goal."


def _search(demands: Demands, held: list[Demand], deadline: Deadline) -> SearchResult:
    try:
        return solve(demands.problem(held, demands.goals, tidy=True), demands.pool.start, deadline)
    except TooLarge as error:
        raise LadenError(f"{join_words(_culprits(demands, held), 'and')}: {error}") from None


def _culprits(demands: Demands, held: list[Demand]) -> Iterable[str]:
    """The formulas that the solver can't take, each tried alone; or else all of them."""
    from laden.optimise.solve.cpsat import takes

    goals = zip(demands.question.goals, demands.goals, strict=True)
    named = {f"{goal.way} {quote(goal.formula)}": node for goal, node in goals}
    named |= {demand.name: demand.node for demand in held}
    return [name for name, node in named.items() if not takes(demands.pool.choices, node)] or named
