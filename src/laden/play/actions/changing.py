"""Planning an action's changes, and following its item through them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from msgspec.structs import replace

from laden.base.errors import LadenError, Mistakes, Refused, quote
from laden.base.numbers import Number, StatValue, show
from laden.party import splitting
from laden.party.character import Character
from laden.party.edit import HolderDraft
from laden.party.entries import read_item
from laden.party.events import EffectsSet, Event, InputSet
from laden.party.item import Located, walk
from laden.party.picking import Picked, outermost
from laden.party.worked_out import with_values
from laden.play.actions.evaluating import Evaluation, evaluate, fill
from laden.play.actions.throwing import Thrower, settled, thrown
from laden.play.money import Purse, fits
from laden.rulebook.actions.dice import Dice, Throw
from laden.rulebook.actions.model import ActionChange, TargetItems, TermValues
from laden.rulebook.effects import read_effects
from laden.rulebook.values import Stat

MOST_THINGS_ROLLED_FOR = 1_000
MOST_DICE_FOR_THINGS = 100_000  # in one action

Fields = tuple[tuple[Stat, StatValue], ...]
Rolled = tuple[tuple[str, int], ...]  # what each roll for one thing has come to


class ActionRun:
    """A holder part-way through an action. `item` is the id that the action's item has now.

    `found` is what the action's formulas came to, and `called` is its item's name as all know it.
    """

    def __init__(
        self,
        actor: HolderDraft[Any],
        item: int | None,
        called: str,
        found: TermValues,
        thrower: Thrower,
    ) -> None:
        self.actor, self.item, self.called = actor, item, called
        self.found, self.thrower = found, thrower
        self.throws: list[Throw] = []  # those that the changes made
        self._dice = 0  # that have been rolled for each of some things
        self.paid: Number = 0  # less what was received
        self.coins: list[Event] = []  # the events by which that was done

    def make(self, change: ActionChange) -> None:
        if not self.found[change.when] or (count := self._count(change)) < 1:
            return
        if change.spec.refuse:
            if not change.others or self._targets(change, change.others)[0]:
                raise Refused(fill(change.reason, self.found, self.called))
        elif change.adds:
            self._add(change, count)
        elif change.money:
            self._settle(self.found[change.money], pays=change.spec.pay is not None)
        elif change.gives:
            self._give(change)
        elif change.others and change.spec.each:
            self._change_each(change, change.others)
        elif change.others:
            self._change_some(change, change.others, count)
        else:
            self._change_own(change, count)
        if self.item is not None and self.item not in self.actor.gear:
            self.item = None

    def _count(self, change: ActionChange) -> int:
        if not isinstance(change.count, Dice):
            return int(self.found[change.count])
        self.throws.append(self.thrower(change.count))
        return self.throws[-1].total

    def _add(self, change: ActionChange, count: int) -> None:
        assert change.adds
        actor = self.actor
        like = self._targets(change, change.others)[0] if change.others else []
        if like and not like[0].item.kind.cover:
            item, bag = replace(like[0].item, count=count), like[0].container
            inside = bag and fits(actor, [item], bag.id)
            actor.add(item, bag.id if bag and inside else "carried" if bag else item.place)
        else:
            item = read_item(actor.rules.book, fill(change.adds, self.found, self.called, show))
            actor.add(replace(item, count=item.count * count), "carried")

    def _settle(self, amount: Number, *, pays: bool) -> None:
        if amount <= 0:
            return
        purse, start = Purse(self.actor), len(self.actor.log)
        if pays:
            purse.spend(amount := purse.mint.round_up(amount))
        else:
            purse.receive(purse.mint.coins(amount := purse.mint.round_down(amount)))
        self.paid += amount if pays else -amount
        self.coins += (each for each in self.actor.log[start:] if isinstance(each, Event))

    def _give(self, change: ActionChange) -> None:
        """An effect takes the place of those with its name, so two doses don't add up."""
        holder, mistakes = self.actor.holder, Mistakes()
        written = [
            {
                "on": each.on.name,
                each.how: self.found[each.amount],
                "name": fill(each.name, self.found, self.called),
                "lasts": fill(each.lasts, self.found, self.called, show) or None,
            }
            for each in change.gives
        ]
        book = holder.rules.book
        new = read_effects(written, book.stats, mistakes, "give", book.spec.spans)
        mistakes.check()
        if isinstance(holder, Character):
            replaced = {(effect.name, effect.on) for effect in new if effect.name}
            kept = (each for each in holder.effects if (each.name, each.on) not in replaced)
            self.actor.record(EffectsSet(holder.effects, (*kept, *new), holder.id))

    def _change_own(self, change: ActionChange, count: int) -> None:
        values = _fields(change, self.found)
        for stat, new in values:
            if stat.section != "item":
                self._set_input(stat, new)
        if self.item is None:
            return
        own = self.actor.gear.locate(self.item)
        stacks = [own]
        if count > own.total:
            same = self.actor.gear.stacks([own.item.kind])
            stacks += (f for f in same if f.item.id != self.item and f.place != "dropped")
        if (has := sum(found.total for found in stacks)) < count:
            short = f"only {has:,} of {quote(own.item.name)}, and needs {count:,}"
            raise Refused(f"{self.actor.name} has {short}.")
        fields = tuple((stat, new) for stat, new in values if stat.section == "item")
        now = [self._change(found, some, change, fields) for found, some in _first(stacks, count)]
        self.item = now[0]

    def _set_input(self, stat: Stat, new: StatValue) -> None:
        if isinstance(holder := self.actor.holder, Character):
            old = dict(holder.given).get(stat.name)
            if new != (holder.usual(stat) if old is None else old):
                self.actor.record(InputSet(old, new, holder.id, stat.name))

    def _targets(
        self, change: ActionChange, others: TargetItems
    ) -> tuple[list[Located], Evaluation]:
        actor = self.actor
        answers = evaluate(others.formulas, actor.holder, others.args(self.found, {}))
        there = (f for f in walk(actor.gear.rows) if change.spec.anywhere or f.place != "dropped")
        chosen = [each for each in there if answers.of(each.item, others.which)]
        if change.place:  # what is fixed stays behind
            stays = actor.must_keep if change.place == "dropped" else partial(actor.is_a, "fixed")
            chosen = [each for each in chosen if not stays(each)]
        if not change.sets:  # a container that leaves takes its contents along
            chosen = outermost(chosen)
        if not change.spec.each:  # what nobody has identified may be precious
            chosen.sort(key=lambda f: (bool(f.item.kind.cover), answers.of(f.item, others.lowest)))
        return chosen, answers

    def _change_some(self, change: ActionChange, others: TargetItems, count: int) -> None:
        chosen, answers = self._targets(change, others)
        if (has := sum(each.total for each in chosen)) < count:
            needs = fill(change.reason, self.found, self.called)
            needs = (
                needs or f"{'an item' if count == 1 else f'{count:,} items'} with {change.spec.one}"
            )
            raise Refused(f"{self.actor.name} needs {needs}, and has {has or 'none'}.")
        for each, some in _first(chosen, count):
            self._change_other(each, some, change, _fields(change, answers.about(each.item)))

    def _change_each(self, change: ActionChange, others: TargetItems) -> None:
        chosen, answers = self._targets(change, others)
        if others.dice and chosen:
            self._roll_for_each(change, others, chosen)
            return
        for each in chosen:
            self._change_other(each, each.total, change, _fields(change, answers.about(each.item)))

    def _roll_for_each(
        self, change: ActionChange, others: TargetItems, chosen: list[Located]
    ) -> None:
        if sum(each.total for each in chosen) > MOST_THINGS_ROLLED_FOR:
            most = f"{MOST_THINGS_ROLLED_FOR:,}"
            raise LadenError(f"that is a roll for each of over {most} things.", code="limit")
        # Like bags hold like things, which these may be no longer.
        while bagged := next((f.container for f in chosen if f.total > f.item.count), None):
            splitting.single(self.actor, bagged.id)
            chosen = self._targets(change, others)[0]
        holder = self.actor.holder

        @cache
        def given(rolled: Rolled, rule: int | None) -> Evaluation:
            formulas = (None if rule is None else others.dice[rule].late) or others.formulas
            return evaluate(formulas, holder, others.args(self.found, dict(rolled)))

        for each in chosen:
            outcomes = Counter[Fields]()
            for rolled, count in self._rolls(each, others, given).items():
                if (found := given(rolled, None).about(each.item))[others.when]:
                    outcomes[_fields(change, found)] += count
            for fields, count in outcomes.items():
                self._change_other(each, count, change, fields)

    def _rolls(
        self, stack: Located, others: TargetItems, given: Callable[[Rolled, int], Evaluation]
    ) -> Counter[Rolled]:
        """How many of a stack's things roll each way."""
        item, rolls = stack.item, Counter[Rolled]()
        for _ in range(stack.total):
            rolled: Rolled = ()
            before = len(self.throws)
            for number, rule in enumerate(others.dice):
                if dice := settled(rule, given(rolled, number).about(item), item.name):
                    throw = self._throw(dice)
                    self.throws += [replace(throw, about=item.kind)] if dice.count else []
                    rolled += tuple(throw.values.items())
            if len(self.throws) == before:  # with no dice to throw, all fare alike
                return Counter({rolled: stack.total})
            rolls[rolled] += 1
        return rolls

    def _throw(self, dice: Dice) -> Throw:
        self._dice += dice.count
        if self._dice > MOST_DICE_FOR_THINGS:
            raise LadenError(f"that would roll over {MOST_DICE_FOR_THINGS:,} dice.", code="limit")
        return thrown(dice, self.thrower)

    def _change_other(
        self, found: Located, count: int, change: ActionChange, fields: Fields
    ) -> None:
        now = self._change(found, count, change, fields)
        if found.item.id == self.item and self.item not in self.actor.gear:
            self.item = now

    def _change(
        self, found: Located, count: int, change: ActionChange, fields: Fields
    ) -> int | None:
        """Change some of a stack, and give the id that they then have."""
        actor, item = self.actor, found.item
        picked = [(actor.gear.locate(item.id), count)]
        if change.spec.use_up:
            actor.remove(picked)
            return None
        if change.place and change.place != item.place:
            if change.place == "dropped" and change.spec.each:
                return actor.set_down(picked)
            return actor.move(picked, change.place)
        new = with_values(actor.rules, item.kind, fields)
        return item.id if new == item.kind else actor.alter(picked, lambda _: new)


def _fields(change: ActionChange, found: TermValues) -> Fields:
    return tuple((stat, found[term]) for stat, term in change.sets.items())


def _first(stacks: list[Located], count: int) -> Picked:
    """The first so many things in some stacks."""
    picked = []
    for found in stacks:
        if some := min(count, found.total):
            picked.append((found, some))
            count -= some
    return picked
