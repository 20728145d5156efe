"""An answer as one operation on a party."""

from __future__ import annotations

from laden.base.errors import Refused
from laden.optimise.answer import Answer
from laden.party.writer import entries
from laden.play.money import Mint
from laden.play.operations import Add, Arrange, Batch, Pay

MIND = "Lower the budget, or pay first and ask again."


def operation(answer: Answer) -> Batch:
    before, after, rules = answer.before, answer.party, answer.party.rules
    arrange = Arrange.like(h for h in after.holders if h.items != before.holder(h.name).items)
    if not answer.bought:
        return Batch((arrange,))
    buyer = answer.moves[0].who
    adds = [Add(buyer, entry) for entry in entries(rules.book, answer.bought)]
    if not any(entry.field_values.get("coin") for entry in rules.book.catalogue):
        return Batch((*adds, arrange))
    mint = Mint(rules)
    pay = Pay(buyer, mint.show(mint.round_up(answer.cost)))
    # Change can weigh more than the coin that was broken.
    if answer.broken and (broken := answer.broken(pay.run(after).party[buyer])):
        raise Refused(f"after paying, {broken[0]} would not hold. {MIND}")
    return Batch((*adds, arrange, pay))
