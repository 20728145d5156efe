"""Planning an action's changes, and following its item through them."""

from __future__ import annotations

from collections.abc import Mapping

from laden.base.errors import Refused
from laden.base.numbers import StatValue
from laden.party.character import Character
from laden.party.edit import HolderDraft
from laden.party.events import InputSet
from laden.party.item import Located, walk
from laden.party.picking import outermost
from laden.play.actions.evaluating import evaluate
from laden.rulebook.actions.model import ActionChange, TargetItems, TermValues
from laden.rulebook.values import Stat

Fields = Mapping[Stat, StatValue]


class ActionRun:
    """A character part-way through an action. `item` is the id that the action's item has now."""

    def __init__(self, actor: HolderDraft[Character], item: int | None) -> None:
        self.actor, self.item = actor, item

    def make(self, change: ActionChange, found: TermValues) -> None:
        if change.adds:
            self.actor.add(change.adds, "carried")
        elif change.others:
            self._change_others(change, change.others, found)
        else:
            values = {stat: found[term] for stat, term in change.sets.items()}
            for stat in (stat for stat in values if stat.section != "item"):
                self._set_input(stat, values[stat])
            if self.item is not None:
                fields = {stat: new for stat, new in values.items() if stat.section == "item"}
                self.item = self._change(self.actor.gear.locate(self.item), 1, change, fields)
        if self.item is not None and self.item not in self.actor.gear:
            self.item = None

    def _set_input(self, stat: Stat, new: StatValue) -> None:
        old = dict(self.actor.holder.given).get(stat.name)
        if new != (stat.default if old is None else old):
            self.actor.record(InputSet(old, new, self.actor.id, stat.name))

    def _change_others(self, change: ActionChange, others: TargetItems, found: TermValues) -> None:
        actor = self.actor
        answers = evaluate(others.formulas, actor.holder, others.args(found))
        there = (each for each in walk(actor.gear.rows) if each.place != "dropped")
        chosen = [each for each in there if answers.about(each.item)[others.which]]
        if change.place:  # what is fixed stays behind
            chosen = [each for each in chosen if not actor.is_a("fixed", each)]
        if not chosen and not change.spec.each:
            raise Refused(f"{actor.name} has no item with {change.spec.one}.")
        if not change.sets:  # a container that leaves takes its contents along
            chosen = outermost(chosen)
        for each in chosen if change.spec.each else chosen[:1]:
            fields = {stat: answers.about(each.item)[term] for stat, term in change.sets.items()}
            target = actor.gear.locate(each.item.id)
            now = self._change(target, target.total if change.spec.each else 1, change, fields)
            if each.item.id == self.item and each.item.id not in actor.gear:
                self.item = now

    def _change(
        self, found: Located, count: int, change: ActionChange, fields: Fields
    ) -> int | None:
        """Change some of a stack, and give the id that they then have."""
        actor, item, book = self.actor, found.item, self.actor.rules.book
        if change.spec.use_up:
            actor.remove([(found, count)])
            return None
        if change.place and change.place != item.place:
            if change.place == "dropped" and change.spec.each:
                return actor.set_down([(found, count)])
            return actor.move([(found, count)], change.place)
        old = item.kind.field_values(book)
        new = {s.name: value for s, value in fields.items() if value != old.get(s.name, s.default)}
        return actor.alter([(found, count)], lambda k: k.with_fields(book, new)) if new else item.id
