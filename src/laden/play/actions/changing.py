"""Making an action's changes, and following its item through them."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from laden.base.errors import Refused, join_words
from laden.base.numbers import StatValue, show
from laden.party.character import Character
from laden.party.item import Item, Located, walk
from laden.party.picking import Pick
from laden.play.actions.choosing import LISTED
from laden.play.actions.evaluating import evaluate
from laden.rulebook.actions.model import ActionChange, TermValues
from laden.rulebook.values import Stat


class ActionRun:
    """A character part-way through an action. `told` says what has happened so far."""

    def __init__(self, character: Character, path: Located | None) -> None:
        self.character, self.path = character, path
        self.told: list[str] = []

    def make(self, change: ActionChange, found: TermValues) -> None:
        values = {} if change.others else {v: found[term] for v, term in change.sets.items()}
        fields = {value: new for value, new in values.items() if value.section == "item"}
        for value, new in values.items():
            if value not in fields:
                self._set_input(value, new)
        if change.adds:
            self.character = self.character.add(change.adds)
            self.told.append(f"{change.adds} added")
        elif change.others is None:
            if self.path:
                self.path = self._change_one(self.path, change, fields)
        else:
            answers = evaluate(change.others.formulas, self.character, change.others.args(found))
            which = change.others.which

            def fields_of(item: Item) -> dict[Stat, StatValue]:
                return {value: answers.about(item)[term] for value, term in change.sets.items()}

            there = (path for path in walk(self.character.items) if path.place != "dropped")
            chosen = [path for path in there if answers.about(path.item)[which]]
            if change.place:  # what is fixed stays behind
                chosen = [p for p in chosen if not p.item.kind.is_fixed(self.character.rules.book)]
            if change.spec.each:
                self._change_all(chosen, change, fields_of)
            elif chosen:
                self._change_one(chosen[0], change, fields_of(chosen[0].item))
            else:
                raise Refused(f"{self.character.name} has no item with {change.spec.one}.")
            if self.path:
                self.path = self._find(self.path.item.id)

    def _set_input(self, value: Stat, new: StatValue) -> None:
        old = dict(self.character.given).get(value.name, value.default)
        if new != old:
            self.character = self.character.set(**{value.name: new})
            self.told.append(_shift(value, old, new))

    def _change_one(
        self, path: Located, change: ActionChange, fields: Mapping[Stat, StatValue]
    ) -> Located | None:
        """Change one thing of a stack, and return where it ends up."""
        before, item, book = self.character, path.item, self.character.rules.book
        one = Pick(item.id, 1)
        if change.spec.use_up:
            self.character = before.remove(one)
            self.told.append(f"{item.name} used up")
            return None
        if change.place:
            if change.place == item.place:
                return path
            self.character, item = before.move(one, change.place), replace(item, place=change.place)
            self.told.append(f"{item.name} now {change.place}")
        else:
            figures = item.kind.field_values(book)
            old = {value: figures.get(value.name, value.default) for value in fields}
            new = {value.name: fields[value] for value in fields if fields[value] != old[value]}
            if not new:
                return path
            self.character = before.change(one, **new)
            item = replace(item, kind=item.kind.with_fields(book, new))
            self.told += [_shift(v, old[v], fields[v]) for v in fields if v.name in new]
        # It may have left its stack or joined another. Like things are interchangeable.
        known = {each.item.id for each in walk(before.items)} - {item.id}
        alike = (p for p in walk(self.character.items) if replace(p.item, count=item.count) == item)
        return min(alike, key=lambda each: each.item.id in known)

    def _change_all(
        self,
        chosen: list[Located],
        change: ActionChange,
        fields_of: Callable[[Item], Mapping[Stat, StatValue]],
    ) -> None:
        """Change whole stacks, in one pass. A container that leaves takes its contents along."""
        ids, book = {path.item.id for path in chosen}, self.character.rules.book
        taken: list[Item] = []

        def sift(items: tuple[Item, ...], above: tuple[Item, ...]) -> tuple[Item, ...]:
            kept = []
            for item in items:
                path = Located(item, above)
                if item.id in ids and not change.sets:
                    origin = above[-1].id if above else item.place
                    taken.append(replace(item, count=path.total, dropped_from=origin))
                else:
                    kind = item.kind
                    if item.id in ids:
                        new = {value.name: given for value, given in fields_of(item).items()}
                        kind = kind.with_fields(book, new)
                    kept.append(
                        replace(item, kind=kind, contents=sift(item.contents, (*above, item)))
                    )
            return tuple(kept)

        self.character = replace(self.character, items=sift(self.character.items, ()))
        if change.place == "dropped":
            self.character = self.character.set_down(taken)
        elif change.place:
            self.character = self.character.put(taken, change.place)
        if chosen:
            what = (
                f"now {change.place}" if change.place else "changed" if change.sets else "used up"
            )
            things = taken or [path.item for path in chosen]
            named = map(str, things) if len(things) <= LISTED else [f"{len(things):,} stacks"]
            self.told.append(f"{join_words(named, 'and')} {what}")

    def _find(self, number: int) -> Located | None:
        return next((path for path in walk(self.character.items) if path.item.id == number), None)


def _shift(value: Stat, old: StatValue | None, new: StatValue) -> str:
    return f"{value.label} {'-' if old is None else show(old)} \u2192 {show(new)}"
