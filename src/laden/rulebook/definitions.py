"""What one value's declaration comes to, as a term. The linker says when, and what names mean."""

from __future__ import annotations

from typing import TYPE_CHECKING

from laden.base.errors import LadenError, located
from laden.base.numbers import exact
from laden.formula import graph as g
from laden.formula import terms
from laden.formula.terms import BOOLEAN, Term
from laden.rulebook import effects, linked
from laden.rulebook.character_kinds import by_kind
from laden.rulebook.effects import TraitEffect
from laden.rulebook.schema import EffectSpec
from laden.rulebook.values import UNDECLARED_NO_LIMIT, Stat

if TYPE_CHECKING:
    from laden.rulebook.linker import Linker

_SOURCES = {"character": "inputs", "item": "fields", "rulings": "rulings"}
_EFFECT = 10  # steps


def define(value: Stat, linker: Linker) -> Term:
    """Its formulas over what is given for it, and then its effects and limits."""
    item, spec, wanted = value.section == "item", value.spec, value.input_domain.type
    bound = {}
    if item and value.name in (*linker.places, "inside"):
        bound["base"] = Term(g.at(value.name), BOOLEAN)
    elif value.slot is not None:
        node = g.read(_SOURCES[value.section], value.slot, *value.input_domain.bounds())
        usual = None
        if spec.default_formula is not None:
            otherwise = linker.lower(spec.default_formula, item=item)
            if wanted.sort == "number":
                if terms.is_no_limit(otherwise).high and not wanted.endless:
                    raise LadenError(UNDECLARED_NO_LIMIT)
                otherwise = terms.rounded(
                    spec.round or "floor", otherwise, step=value.input_domain.step
                )
            usual = terms.convert(otherwise, wanted)
        if value.by_kind:
            figures = {k: g.const(wanted.encode(each)) for k, each in value.by_kind.items()}
            plain = 0 if value.default is None else wanted.encode(value.default)
            usual = by_kind(linker.declared.kind, figures, usual or g.const(plain))
        bound["base"] = Term(g.fallback(node, usual) if usual else node, wanted)
    elif value.link_slot is not None:
        bound["base"] = linked.read_slot(value)
    for formula in value.formulas:
        bound["base"] = linker.lower(formula, item=item, bound=bound)
    value.base = bound["base"]
    if wanted.sort == "number" and (
        spec.step or spec.round or spec.type or spec.min is not None or spec.max is not None
    ):
        value.base = terms.number(value.base)
    for key, formula in value.limit_formulas().items():
        with located(key):
            value.limits[key] = terms.number(linker.lower(formula, item=item))
    result = effects.affect(value, linker.effects_on(value))
    node = value.definition.node = result.node
    value.term = Term(g.Node("value", (), node.low, node.high, value.definition, item), result.type)
    return value.term


def trait_effects(value: Stat, trait: str, spec: EffectSpec, linker: Linker) -> list[TraitEffect]:
    def amount(given: object) -> Term:
        if isinstance(given, str) and given not in value.spec.choices:
            return linker.lower(given)
        return terms.literal(given if isinstance(given, bool | str) else exact(given))

    linker.spend(_EFFECT)
    effects.duration(spec, None)
    when = g.ONE if spec.when is None else terms.truth(linker.lower(spec.when))
    active = g.every(linker.trait(trait), when)
    return [TraitEffect(trait, how, amount(n), active, spec.when) for how, n in effects.parts(spec)]
