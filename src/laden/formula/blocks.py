"""The statements and expressions of a generated Python function, one scope at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from laden.formula import graph as g
from laden.formula.aggregates import HUGE, SIZE
from laden.formula.graph import Node
from laden.formula.terms import Term

if TYPE_CHECKING:
    from laden.formula.python import Module, Outputs

SOURCES = ("inputs", "rulings", "own_effects", "args")

_JOINERS = {"add": " + ", "mul": " * ", "le": " <= ", "eq": " == ", "and": " and ", "or": " or "}
_FOLDED = {*_JOINERS, "not", "div", "min", "max"}
_INLINE = 400  # a longer expression gets a variable, since Python limits nesting
_TERMS = 50  # and to Python, a long a + b + c is nested too


def indent(lines: Iterable[str]) -> list[str]:
    return [" " + line for line in lines]


def is_literal(code: str) -> bool:
    return code.lstrip("-").isdigit()


def tally(name: str, more: str) -> list[str]:
    """Lines that count `more` things under `key`. A key that is left with none is dropped."""
    return [f"size = {name}[key] = {name}.get(key, 0) + {more}", f"if not size: del {name}[key]"]


class Block:
    """Statements in one scope. `text` holds the code for each node that is at hand there."""

    def __init__(self, module: Module, text: dict[Node, str], lines: Sequence[str] = ()) -> None:
        self.module, self.text, self.lines = module, text, list(lines)
        self.rare: Collection[Node] = module.rare
        self.kept: list[str] = []  # the variables that a later call can resume from

    def code(self, root: Node) -> str:
        module, text, rare = self.module, self.text, self.rare

        def below(node: Node) -> Sequence[Node]:
            return () if node in text or node in rare else module.parts(node)

        for node in () if root in text else g.ordered([root], below):
            if node in text:
                continue
            if node in rare:
                text[node] = self.branch(*node.args)
                continue
            text[node] = code = self.expression(node, [text[p] for p in module.parts(node)])
            is_shared = module.uses[node] > 1 and node.op != "at" and not node.known
            if is_shared or len(code) > _INLINE:
                self.variable(node)
        return text[root]

    def branch(self, test: Node, yes: Node, no: Node) -> str:
        """A choice as a statement, so that what only one side needs is worked out only there."""
        name, head = self.module.name(), f"if {self.code(test)}:"
        for start, node in ((head, yes), ("else:", no)):
            side = Block(self.module, dict(self.text))
            side.rare = ()
            code = side.code(node)
            self.lines += [start, *indent([*side.lines, f"{name} = {code}"])]
        return name

    def variable(self, node: Node) -> str:
        code = self.text.get(node) or self.code(node)
        if not (code.isidentifier() or is_literal(code)):
            self.text[node] = self.module.name()
            self.lines.append(f"{self.text[node]} = {code}")
        return self.text[node]

    def once(self, code: str) -> tuple[str, str]:
        """Code for the first and later uses of an operand, so that it is worked out once."""
        if code.isalnum():
            return code, code
        name = self.module.name()
        return f"({name} := {code})", name

    def expression(self, node: Node, args: list[str]) -> str:
        """Empty contents and absent effects are written as 0, and so settle some operations."""
        constant, fixed = self.module.constant, node.args[1:]
        if node.op in _FOLDED and all(map(is_literal, args)):
            node = g.ARITHMETIC[node.op](*(g.const(int(arg)) for arg in args))
        match node.op, args:
            case "const", _:
                return str(int(node.low)) if abs(node.low) < HUGE else constant(node.low)
            case "input", _:
                return "{}[{:d}]".format(*node.data)
            case "at", _:
                return f"(place == {constant(node.data)})"
            case "value" | "note" | "if", [only]:
                return only
            case "fallback", [given, otherwise]:
                return f"({given} if {given} is not None else {otherwise})"
            case ("if", ["1", a, _] | ["0", _, a]) | ("add" | "or", [a, "0"] | ["0", a]):
                return a
            case "add", _ if len(args) > _TERMS:
                return f"sum(({', '.join(args)}))"
            case "mul", [a, "-1"]:
                return f"(-{a})"
            case "and" | "or", _ if not node.local:  # the cheap test may spare the rest
                args = sorted(args, key=len)
            case "not", [a]:
                return f"(not {a})"
            case "if", [test, yes, no]:
                return f"({yes} if {test} else {no})"
            case "div", [a, b] if fixed[0].low > 0:
                return f"({a} // {b})"
            case "div", [a, b]:
                first, again = self.once(b)
                return f"({a} // {again} if {first} else 0)"
            case "min" | "max", [a, b]:  # several times as fast as the built-in
                (a, a2), (b, b2) = self.once(a), self.once(b)
                return f"({a2} if {a} {'<' if node.op == 'min' else '>'} {b} else {b2})"
            case "min" | "max", _:
                return f"{node.op}({', '.join(args)})"
            case "band" | "pick", [first, *rest]:
                known = all(cell.known for cell in fixed)
                row = constant([c.low for c in fixed]) if known else f"({', '.join(rest)},)"
                return f"bisect({row}, {first})" if node.op == "band" else f"{row}[{first}]"
        return f"({_JOINERS[node.op].join(args)})"

    def table(self, outputs: Outputs) -> str:
        if [*outputs] == [None]:
            return self.decoded(outputs[None])
        pairs = (f"{self.module.constant(k)}: {self.decoded(term)}" for k, term in outputs.items())
        return "{" + ", ".join(pairs) + "}"

    def decoded(self, term: Term) -> str:
        raw, scale = self.variable(term.node), term.type.scale
        if is_literal(raw):
            return self.module.constant(term.type.decode(int(raw)))
        if term.type.sort == "boolean":
            return f"{raw} != 0"
        if term.type.sort != "number" or term.type.endless:
            return f"{self.module.constant(term.type.decode)}({raw})"
        if scale == 1:
            return f"+{raw}"  # a comparison gave True or False
        return f"Fraction({raw}, {scale}) if {raw} % {scale} else {raw} // {scale}"

    def start(self, totals: list[Node]) -> dict[Node, str]:
        """Set up a variable for each aggregate, before a walk."""
        sums = {total: self.module.name() for total in totals}
        empty = {"sum": "0", "most": "None", "group": "{}"}
        self.lines += [f"{name} = {empty[total.op]}" for total, name in sums.items()]
        return sums

    def resume(self, totals: list[Node], context: list[str]) -> dict[Node, str]:
        """As `start`, but from an earlier call's totals if all else that it reads is the same.

        An extreme's leader may go, so it also keeps a tally of all that are in the running.
        """
        afresh = Block(self.module, self.text, ["walked = items"])
        sums = afresh.start(totals)
        running = [f"{name}_all" for total, name in sums.items() if total.op == "most"]
        groups = [name for total, name in sums.items() if total.op == "group"]
        afresh.lines += [f"{name} = {{}}" for name in running]
        names = [*sums.values(), *running]
        earlier = {name: f"earlier[{n}]" for n, name in enumerate(context + names, len(self.kept))}
        self.kept += context + names
        same = ["earlier", *(f"{earlier[name]} == {name}" for name in context)]
        earlier |= {name: f"{earlier[name]}.copy()" for name in groups + running}
        self.lines += [
            f"if {' and '.join(same)}:",
            *indent(["walked = delta", *(f"{name} = {earlier[name]}" for name in names)]),
            "else:",
            *indent(afresh.lines),
        ]
        return sums

    def add_to(self, sums: dict[Node, str], resumable: bool) -> list[str]:
        """This block's lines, with those that take one item into each aggregate."""
        for total, name in sums.items():
            where, each, *keys = total.args
            test = self.code(where)
            if total.op == "sum":
                steps = [f"{name} += item.count * {self.code(each)}"]
            elif total.op == "most":
                steps = [
                    f"key = {self.code(each)}",
                    f"if {name} is None or key > {name}: {name} = key",
                    *(tally(f"{name}_all", "item.count") if resumable else ()),
                ]
            else:
                key = "".join(f"{self.code(key)}, " for key in keys)
                steps = [f"key = ({key})", *tally(name, "item.count")]
            self.lines += steps if test == "1" else [f"if {test}:", *indent(steps)]
        return self.lines or ["pass"]

    def finish(self, sums: dict[Node, str], resumable: bool) -> None:
        """Give each aggregate's value a variable of its own, since its totals may be kept."""
        for total, name in sums.items():
            if total.op == "sum":
                continue
            result = self.text[total] = self.module.name()
            if total.op == "most":
                if resumable:
                    next_best = f"max({name}_all) if {name}_all else None"
                    self.lines.append(f"if {name} not in {name}_all: {name} = {next_best}")
                self.lines.append(f"{result} = {name} or 0")
            else:
                _, each, *keys = total.args
                group = Block(self.module, self.text | {SIZE: "size"})
                group.text.update({key: f"key[{n}]" for n, key in enumerate(keys)})
                group.lines.append(f"{result} += {group.code(each)}")
                self.lines += [f"{result} = 0", f"for key, size in {name}.items():"]
                self.lines += indent(group.lines)
