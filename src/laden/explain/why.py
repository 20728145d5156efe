"""Why a number is what it is: the parts of the graph that decided it, with their values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from laden.base.errors import LadenError
from laden.base.numbers import StatValue, ratio, show
from laden.explain.tree import ESTIMATE, Why, once
from laden.formula import graph as g
from laden.formula.graph import Node
from laden.formula.tables import LookupTable
from laden.formula.terms import Term
from laden.formula.unroll import Row
from laden.party import evaluation
from laden.party.character import Character
from laden.party.evaluation import acts
from laden.party.picking import ItemRef
from laden.rulebook.declarations import Trait
from laden.rulebook.effects import How
from laden.rulebook.linker import Call
from laden.rulebook.values import Stat

VERBS = {
    "add": "+",
    "times": "\u00d7",
    "at_least": "at least",
    "at_most": "at most",
    "set": "set to",
}


def why(character: Character, name: str, item: ItemRef | None = None) -> Why:
    """Explain one of a character's values, or of one of their items."""
    explainer, book = _Explainer(character), character.rules.book
    try:
        if item is None:
            return once(explainer.value(book.stats[name], None), set())
        rows, row = explainer.graph.rows, None
        found = character.pick(item)[0][0]
        for step in (*found.containers, found.item):
            row = next(each for each in rows if each.item is step)
            rows = row.contents
        return once(explainer.value(book.item_stats[name], row), set())
    except RecursionError:
        raise LadenError(
            f"{name} leads through too many values to explain. Ask about a part."
        ) from None


class _Explainer:
    def __init__(self, character: Character) -> None:
        self.character, self.rules = character, character.rules
        self.graph = evaluation.unrolled(character)
        # Shared steps are worked out once, or a few formulas could make a vast tree.
        self.value = cache(self._value)
        self.remark = cache(self._remark)
        self.items = cache(self._items)

    def of(self, term: Term, row: Row | None) -> StatValue:
        return term.type.decode(self.graph(term.node, row).low)

    def _value(self, value: Stat, row: Row | None) -> Why:
        result = self.of(value.term, row)
        step = Why(value.label, result, show(result, self.rules.unit(value)))
        step.kind = "working" if value.spec.hidden else "value"
        notes = []
        if value.section == "rulings":
            step.name, step.kind = f"ruling {value.name}", "ruling"
            flipped = "Changed from the default. " if result != value.default else ""
            step.note = flipped + " ".join(value.spec.reason.split())
            return step
        if row is None and value.name in dict(self.character.pins):
            step.kind, step.note = "input", "pinned by the GM"
            return step
        given = value.slot is not None and self._given(value, row)
        if given and not value.formulas:
            step.kind = "input"
        else:
            step.formula = " ".join(
                (value.formulas or [value.spec.default_formula or ""])[-1].split()
            )
        if value.spec.estimate or (row and _estimated(value, row, self.character)):
            notes.append(ESTIMATE)
        step.because = self.parts(value.base.node, row)
        if row is None and (effects := list(self.effects(value))):
            before = self.of(value.base, None)
            if step.kind == "input" or not step.because:
                step.because.append(
                    Why("to start with", before, show(before, self.rules.unit(value)), "input")
                )
            step.kind = "value" if step.kind == "input" else step.kind
            step.because += effects
        elif (plain := self.of(value.base, row)) != result:
            bounded = result in (value.input_domain.low, value.input_domain.high)
            notes.append(f"{show(plain)} before {'its limit' if bounded else 'rounding'}")
        step.note = "; ".join(notes)
        return step

    def _given(self, value: Stat, row: Row | None) -> bool:
        assert value.slot is not None
        return (row.fields if row else evaluation.inputs(self.character))[value.slot] is not None

    def effects(self, value: Stat) -> Iterator[Why]:
        character, book = self.character, self.rules.book
        for effect in book.linker.effects_on(value):
            if effect.trait in character.traits:
                step = _effect(effect.trait, effect.how, self.of(effect.amount, None))
                if self.graph(effect.active).low:
                    step.because = self.parts(effect.amount.node, None)
                else:
                    reason = self._replaced(book.traits[effect.trait]) or f"only when {effect.when}"
                    step.kind, step.note = "inactive", f"inactive: {reason}"
                yield step
        for own in character.effects:
            if own.on == value.name:
                yield _effect(own.name or "effect", own.how, own.amount)
        for path in evaluation.items_with_effects(character):
            item = path.item
            for own in (own for own in item.kind.effects if own.on == value.name):
                step = _effect(
                    f"{own.name} ({item.name})" if own.name else item.name, own.how, own.amount
                )
                if not acts(item, path.place):
                    reason = "dropped" if path.place == "dropped" else "not worn or held"
                    step.kind, step.note = "inactive", f"inactive: {reason}"
                elif path.total > 1:
                    step.note = f"for each of {path.total}"
                yield step

    def _replaced(self, trait: Trait) -> str:
        others = [other.name for other in trait.replaced_by if other.name in self.character.traits]
        return f"replaced by {others[0]}" if others and trait.name in self.character.traits else ""

    def sources(self, root: Node, row: Row | None) -> list[Node]:
        """The names, tables and aggregates that `root` rests on, in the branches taken."""

        def taken(node: Node) -> list[Node]:
            if node.op in ("if", "pick"):
                first = self.graph(node.args[0], row).low
                return [node.args[2 - first if node.op == "if" else 1 + first], node.args[0]]
            if node.op in ("and", "or"):  # the first part that settles it, or else all of them
                result = self.graph(node, row).low
                settling = (
                    a for a in node.args if self.graph(a, row).low == result == (node.op == "or")
                )
                return [one] if (one := next(settling, None)) else list(node.args)
            if node.op == "fallback":
                return [] if self.graph.slot(node.args[0], row) else [node.args[1]]
            if node.op == "value" and node.data.meaning is None:
                return [node.data.node]
            return [] if _is_source(node) else list(node.args)

        return [node for node in g.ordered([root], taken) if _is_source(node)]

    def parts(self, root: Node, row: Row | None) -> list[Why]:
        sources = self.sources(root, row)
        totals = {node: self.items(node, row) for node in sources if node.op in g.AGGREGATES}
        several = sum(map(bool, totals.values())) > 1
        found: list[Why] = []
        for node in sources:
            if node in totals and several and totals[node]:
                span, raw = node.data, self.graph(node, row).low
                result = ratio(-raw if span.how == "min" else raw, span.scale)
                found.append(Why(span.text, result, show(result), because=totals[node]))
            elif node in totals:
                found += totals[node]
            else:
                steps = (
                    self.remark(node, row if node.local else None)
                    if node.op == "note"
                    else self.named(node, row)
                )
                found += [step for step in steps if not _among(step, found)]
        return found

    def named(self, node: Node, row: Row | None) -> list[Why]:
        value: Stat = node.data.meaning
        if node.op == "value":
            return [self.value(value, row if value.section == "item" else None)]
        if not (row and row.container):
            return []
        step = self.value(value, row.container)
        return [replace(step, name=f"its container's {step.name}")]

    def _remark(self, node: Node, row: Row | None) -> list[Why]:
        raw, inner = self.graph(node, row).low, node.args[0]
        match node.data:
            case Call(label, formula, args, result):
                words = [show(self.of(arg, row)) for arg in args if arg.node.known]
                value = result.decode(raw)
                name = f"{label} ({', '.join(words)})" if words else label
                return [
                    Why(name, value, show(value), "working", "", formula, self.parts(inner, row))
                ]
            case Trait() as trait:
                if reason := self._replaced(trait):
                    return [Why(trait.name, False, "no", "inactive", f"inactive: {reason}")]
                return [Why(trait.name, True, "yes", "trait")] if raw else []
            case LookupTable() as table:
                return [self.table_row(table, raw, inner, row)]
            case (Term() as entry, str(field)):
                name = str(self.of(entry, row))
                listed = self.rules.book.catalogue.get(name)
                value = self.rules.book.item[field].input_domain.type.decode(raw)
                note = ESTIMATE if listed and field in listed.estimate else ""
                return (
                    [Why(f"{field} of {name}", value, show(value), "input", note)] if listed else []
                )
        return []

    def table_row(self, table: LookupTable, n: int, lookup: Node, row: Row | None) -> Why:
        if table.keys:
            text = table.keys[n]
        else:
            limits = [f"over {show(self.of(top, None))}" for top in table.tops[max(0, n - 1) : n]]
            text = ", ".join(
                [*limits, *(f"up to {show(self.of(top, None))}" for top in table.tops[n : n + 1])]
            )
        cells = (
            f"{name.replace('_', ' ')} {show(self.of(column[n], None))}"
            for name, column in table.columns.items()
            if name != "name"
        )
        because = self.parts(lookup.args[0], row) if lookup.args else []
        for top in table.tops[max(0, n - 1) : n + 1]:
            because += [part for part in self.parts(top.node, None) if not _among(part, because)]
        return Why(
            f"{table.name.replace('_', ' ')} table",
            text,
            text,
            "table",
            ", ".join(cells),
            because=because,
        )

    def _items(self, total: Node, row: Row | None) -> list[Why]:
        """Each item's part in an aggregate. One that adds nothing is shown if a ruling says so."""
        if total.op == "group":
            return self.groups(total, row)
        steps = []
        for each in row.contents if row and total.local else self.graph.rows:
            if self.graph(total.args[0], each).low:
                step = self.item(total, each)
                if each.place == "dropped" and step.value:
                    steps.append(Why(step.name, 0, "0", "inactive", "inactive: dropped"))
                elif each.place != "dropped" and (step.value or self.excused(step)):
                    steps.append(step)
        return steps

    def excused(self, item: Why) -> bool:
        """Whether a ruling or an estimate has a say in an item's own figure."""
        own = (step for part in item.because for step in (part, *part.because))
        return ESTIMATE in item.note or any(step.kind == "ruling" for step in own)

    def item(self, total: Node, row: Row) -> Why:
        body, span, count = total.args[1], total.data, row.count.low
        one = ratio(self.graph(body, row).low * (-1 if span.how == "min" else 1), span.scale)
        share = one * count if span.how in ("sum", "count") else one
        named = body.data.meaning if body.op == "value" else None
        if named:
            step = replace(self.value(named, row if body.local else None))
            step.text = show(share, self.rules.unit(named)) if total.op == "sum" else step.text
        else:
            step = Why("", share, show(share), because=self.parts(body, row))
        step.name, step.value, step.kind = str(row.item), share, "item"
        if span.how in ("any", "all"):
            step.text = show(span.how == "any")
        if span.how == "sum" and count > 1 and share:
            step.note = "; ".join(filter(None, [f"{show(one)} each", step.note]))
        return step

    def groups(self, total: Node, row: Row | None) -> list[Why]:
        steps = []
        for members, share in self.graph.groups(total, row):
            if share.low:
                result = ratio(share.low, total.data.scale)
                steps.append(
                    Why(
                        " + ".join(str(each.item) for each in members),
                        result,
                        show(result),
                        "item",
                        "counted together",
                    )
                )
        return steps


def _is_source(node: Node) -> bool:
    return node.op in ("note", "outer", *g.AGGREGATES) or (
        node.op == "value" and node.data.meaning is not None
    )


def _estimated(value: Stat, row: Row, character: Character) -> bool:
    kind = row.item.kind
    listed = value.name in kind.defaults(character.rules.book).estimate
    return listed and value.name not in dict(kind.given)


def _effect(name: str, how: How, size: StatValue) -> Why:
    text = f"{VERBS[how]} {show(size)}".replace("+ -", "- ")
    return Why(name, size, text, "effect")


def _among(step: Why, others: list[Why]) -> bool:
    return step.kind != "item" and any(step.name == other.name for other in others)
