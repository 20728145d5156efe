"""A thing of Laden's as a row of GCS's equipment."""

from __future__ import annotations

import math

from laden.base.documents import Data
from laden.base.numbers import Number, digits, exact
from laden.formats.fields import Field
from laden.formats.gcs.arithmetic import cut
from laden.rulebook.kinds import Kind

OF_CONTAINERS = ("reduces_percent", "reduces_by", "capacity", "holds")

_REDUCTION = "contained_weight_reduction"
_ATTRIBUTES = {
    "strength": {"attribute": "st"},
    "lifting_bonus": {"attribute": "st", "limitation": "lifting_only"},
    "basic_move": {"attribute": "basic_move"},
    "basic_speed": {"attribute": "basic_speed"},
    "dodge_bonus": {"attribute": "dodge"},
}


def row_data(kind: Kind, figures: Data) -> Data:
    data: Data = {"description": kind.name, "equipped": True}
    if kind.note:  # GCS would run what is in a script tag, or follows two bars
        data["notes"] = kind.note.replace("<", "&lt;").replace("|", "&#124;")
    if features := bonuses(kind):
        data["features"] = features
    stated = {field: figure for field, figure in figures.items() if figure or field == "weight"}
    set_figures(data, stated, figures)
    return data


def set_figures(data: Data, changed: Data, figures: Data) -> None:
    """The older keys are read by every version."""
    if "weight" in changed:
        key = "base_weight" if "base_weight" in data else "weight"
        data[key] = f"{digits(cut(changed['weight']))} lb"
    if "price" in changed:
        price = cut(changed["price"])
        data |= {"base_value": digits(price)} if "base_value" in data else {"value": price}
    if changed.keys() & {"reduces_percent", "reduces_by"} and _REDUCTION not in str(
        data.get("modifiers")
    ):
        units = {"reduces_percent": "%", "reduces_by": " lb"}
        amounts = [digits(figures[n]) + unit for n, unit in units.items() if figures.get(n)]
        others = [f.value for f in Field(data)["features"].each() if f["type"].value != _REDUCTION]
        data["features"] = [*others, *({"type": _REDUCTION, "reduction": n} for n in amounts)]
    if changed.keys() & {"capacity", "holds"} and not data.get("prereqs"):
        limits = []
        if weight := figures.get("capacity"):
            limits.append(_at_most("contained_weight_prereq", f"{digits(weight)} lb"))
        if count := figures.get("holds"):
            limits.append(_at_most("contained_quantity_prereq", count))
        data["prereqs"] = {"type": "prereq_list", "all": True, "prereqs": limits}


def adjustment(weight: Number, price: Number) -> Data:
    """A modifier that adds to a row's figures, after all its others have acted."""
    modifier: Data = {"name": "Adjusted in Laden"}
    if weight:
        modifier |= {"weight_type": "to_final_weight", "weight": f"{_signed(weight)} lb"}
    if price:
        modifier |= {"cost_type": "to_final_cost", "cost": _signed(price)}
    return modifier


def _signed(amount: Number) -> str:
    return f"{'+' if amount > 0 else ''}{digits(cut(amount))}"


def bonuses(kind: Kind) -> list[Data]:
    """The features for those of its effects that GCS has a way to say."""
    amounts = dict.fromkeys(_ATTRIBUTES, exact(0))
    for effect in kind.effects:
        if effect.how == "add" and effect.on in amounts:
            amounts[effect.on] += cut(exact(effect.amount))
    amounts["basic_move"] -= math.trunc(amounts["basic_speed"])  # GCS adds that part itself
    return [
        {"type": "attribute_bonus", **_ATTRIBUTES[name], "amount": amount}
        for name, amount in amounts.items()
        if amount
    ]


def _at_most(sort: str, limit: object) -> Data:
    return {"type": sort, "has": True, "qualifier": {"compare": "at_most", "qualifier": limit}}
