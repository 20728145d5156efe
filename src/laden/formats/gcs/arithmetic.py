"""Numbers as GCS has them: four decimal places, with the rest dropped at every step."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from laden.base import limits
from laden.base.errors import LadenError
from laden.base.numbers import Number, exact, ratio

PLACES = 4


class Script(Exception):
    """Text that only GCS's own script engine could work out."""


def cut(number: Number, places: int = PLACES) -> Number:
    if not -limits.NUMBER <= number <= limits.NUMBER:
        raise LadenError(
            f"a number comes to over {limits.NUMBER:,}. Correct it in GCS.", code="limit"
        )
    return ratio(math.trunc(number * 10**places), 10**places)


def fixed(given: object, places: int = PLACES) -> Number:
    if isinstance(given, str):
        given = given.replace(",", "").strip() or 0
    return cut(exact(given or 0), places)


def divide(top: Number, bottom: Number, places: int = PLACES) -> Number:
    return cut(Fraction(top, bottom), places) if bottom else 0


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: divide,
    ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_HALF = Fraction(1, 2)
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "floor": math.floor, "ceil": math.ceil, "trunc": math.trunc, "abs": abs, "min": min, "max": max,
    "round": lambda x: math.trunc(x + (_HALF if x > 0 else -_HALF)),
    "iff": lambda test, yes, no: yes if test else no,
}  # fmt: skip


def evaluate(formula: object, score: Callable[[str], Number]) -> Number:
    """Work out plain arithmetic on attributes, such as `floor(($dx + $ht) / 4)`."""
    text = str(formula).strip().removesuffix(";") or "0"
    if len(text) > limits.FORMULA_LENGTH or not text.isascii() or re.search(r"//|[\"'#\\]", text):
        raise Script
    text = re.sub(r"\bif\(", "iff(", " ".join(text.split())).replace("$", "_")

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return fixed(number)
            case ast.Name(id=name) if name.startswith("_"):
                return score(name[1:])
            case ast.UnaryOp(op=sign, operand=operand):
                return _OPERATORS[type(sign)](value(operand))
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return cut(_OPERATORS[type(op)](value(left), value(right)))
            case ast.Call(ast.Attribute(ast.Name("Math"), "round"), [argument]):
                return math.floor(value(argument) + _HALF)  # JavaScript sends halves up
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("Math"), name), arguments):
                return _FUNCTIONS[name](*map(value, arguments))
        raise Script

    try:
        return cut(value(ast.parse(text, mode="eval").body))
    except (SyntaxError, KeyError, TypeError, ValueError, RecursionError, MemoryError):
        raise Script from None
