"""The graph as a generated Python function, for one character at a time.

Aggregates that don't wait on each other share one walk over the items. The source holds only
integers and names made here: a rulebook's text is passed in as data, and so can't run.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, count
from typing import Any

from laden.base.errors import LadenError
from laden.formula import graph as g
from laden.formula.aggregates import HUGE
from laden.formula.blocks import SOURCES, Block, indent, tally
from laden.formula.graph import AGGREGATES, Node
from laden.formula.terms import Term

Outputs = Mapping[Any, Term]
Program = Callable[..., Any]

_BRANCHES = 8  # each repeats the code that it shares with the rest


def generate(
    outputs: Outputs, per_item: Outputs | None = None, *, own_effects: bool = True
) -> Program:
    """Compile `function(items, inputs, rulings, own_effects, args, earlier, delta)`.

    It returns a result and its totals. The result is a dict of the outputs, or just the output
    if its key is None. With `per_item`, it is that and a list of (item, dict) for every item,
    dropped ones too, each after its contents. Without `own_effects`, it leaves out a party's own
    effects and pins.

    Given the totals of an `earlier` call, it walks only the `delta`: the rows that have come
    since, and with a negative count, those that have gone.
    """
    module = Module([*outputs.values(), *(per_item or {}).values()], own_effects)
    main = Block(module, {})
    waiting = module.totals(module.nodes, contents=False)
    while waiting:
        ready = [total for total in waiting if module.can_start(total, main)]
        module.walk(main, ready, {})
        waiting = [total for total in waiting if total not in main.text]
    result = main.table(outputs)
    if per_item is not None:
        main.lines.append("rows = []")
        module.walk(main, [], per_item)
        result = f"({result}, rows)"
    main.lines.append(f"return {result}, ({''.join(f'{name}, ' for name in main.kept)})")
    module.define("run", ["items", *SOURCES, "earlier", "delta"], main.lines)
    exec("\n".join(module.lines), module.data)
    program: Program = module.data["run"]
    return program


def _too_large() -> None:
    raise LadenError("a value grows too large through nested containers. Give it a max.")


class Module:
    def __init__(self, roots: Sequence[Term], own_effects: bool) -> None:
        self.own_effects = own_effects
        self.lines: list[str] = []
        self.data: dict[str, Any] = {"Fraction": Fraction, "bisect": bisect_left}
        self.numbers = count()
        self._parts: dict[Node, Sequence[Node]] = {}
        self.parts = self._parts.__getitem__  # each node's are asked for many times
        self.nodes = list(g.ordered((root.node for root in roots), self._find_parts))
        self.uses = Counter(chain.from_iterable(self._parts.values()))
        self.uses.update(root.node for root in roots)
        # Few things are given a field that has a formula, so most can skip what follows from it.
        choices = (node for node in self.nodes if node.op == "if" and node.local)
        self.rare = {*[node for node in choices if g.asks_if_given(node.args[0])][:_BRANCHES]}
        self.needs: dict[Node, list[Node]] = {}

    def _find_parts(self, node: Node) -> Sequence[Node]:
        parts = g.parts(node)
        if not self.own_effects and node.op == "if":
            test = node.args[0]
            if test.op == "input" and test.data[0] == "own_effects":
                parts = node.args[2:]
        self._parts[node] = parts
        return parts

    def name(self) -> str:
        return f"v{next(self.numbers)}"

    def constant(self, thing: object) -> str:
        name = f"k{len(self.data)}"
        self.data[name] = thing
        return name

    def define(self, name: str, params: Iterable[str], body: list[str]) -> None:
        self.lines += [f"def {name}({', '.join(params)}):", *indent(body)]

    def totals(self, nodes: Iterable[Node], *, contents: bool) -> list[Node]:
        return [node for node in nodes if node.op in AGGREGATES and node.local == contents]

    def can_start(self, total: Node, main: Block) -> bool:
        if total not in self.needs:
            nearest = g.ordered(
                total.args, lambda n: () if n.op in AGGREGATES and not n.local else self.parts(n)
            )
            self.needs[total] = self.totals(nearest, contents=False)
        return all(need in main.text for need in self.needs[total])

    def walk(self, main: Block, totals: list[Node], per_item: Outputs) -> None:
        """Add to `main` one pass over the gear, with a function for what is in containers."""
        roots = [
            *(arg for total in totals for arg in total.args),
            *(t.node for t in per_item.values()),
        ]
        nodes = list(g.ordered(roots, lambda node: self.parts(node) if node.local else ()))
        shared = {n: main.variable(n) for n in nodes if not n.local and not n.known}
        inner = self.totals(nodes, contents=True)
        deep = [total for total in totals if total.data.nested]  # groups that contents join
        outer = {node: self.name() for node in nodes if node.op == "outer"}
        function, context = self.name(), [*filter(str.isidentifier, dict.fromkeys(shared.values()))]
        if per_item:
            context.append("rows")

        def loop(block: Block, totals: list[Node], top: bool) -> None:
            text = block.text | (dict.fromkeys(outer, "0") if top else outer)
            sums = block.resume(totals, context) if top else block.start(totals)
            full = Block(self, dict(text))
            below = {total: self.name() for total in deep}
            if inner or deep or per_item:
                given = ["item.contents", *context, *(full.code(n.data.node) for n in outer)]
                names = [full.text.setdefault(total, self.name()) for total in inner]
                names += below.values()
                call = f"{function}({', '.join(given)}) if item.contents else {(0,) * len(names)}"
                full.lines.append(f"[{', '.join(names)}] = {call}")
            if per_item:
                full.lines.append(f"rows.append((item, {full.table(per_item)}))")
            body = full.add_to(sums, top)
            for total, name in below.items():
                merged = tally(sums[total], "item.count * inside")
                body += [f"for key, inside in {name}.items():", *indent(merged)]
            if (inner or deep) and not per_item:  # most things hold nothing, and can skip all that
                empty = Block(self, text | dict.fromkeys(inner, "0")).add_to(sums, top)
                body = ["if item.contents:", *indent(body), "else:", *indent(empty)]
            head = ["place = item.place", "fields = item.kind.encoded"]
            if top:
                head.insert(1, f"if place == {self.constant('dropped')}: continue")
            rows = "walked" if top else "items"
            block.lines += [f"for item in {rows}:", *indent([*head, *body])]
            block.text.update(sums)
            whole = {total: name for total, name in sums.items() if top or total not in deep}
            block.finish(whole, top)

        if per_item:  # it has no totals, so the function does for the top level too
            given = ["items", *context, *("0" for _ in outer)]
            main.lines.append(f"{function}({', '.join(given)})")
        else:
            loop(main, totals, top=True)
        if inner or deep or per_item:
            nested = Block(self, dict(shared))
            loop(nested, inner + deep, top=False)
            results = [nested.text[total] for total in inner]
            huge, refuse = self.constant(HUGE), self.constant(_too_large)
            nested.lines += [f"if abs({name}) > {huge}: {refuse}()" for name in results]
            results += [nested.text[total] for total in deep]
            nested.lines.append(f"return [{', '.join(results)}]")
            self.define(function, ["items", *context, *outer.values()], nested.lines)
