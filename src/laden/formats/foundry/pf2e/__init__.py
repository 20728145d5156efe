"""Foundry's pf2e system, from its schema 0.901 on."""

from __future__ import annotations

from laden.formats.foundry.actor import FoundryActor
from laden.formats.foundry.pf2e.body import Pf2eBody
from laden.formats.foundry.pf2e.gear import read_gear


def read(actor: FoundryActor) -> None:
    weightless = read_gear(actor)
    Pf2eBody(actor).read()
    for thing in weightless:
        # Of any other size than its carrier's, even a negligible thing could count.
        for field, figure in (("bulk", 0), ("stowed_bulk", 0), ("size", actor.data["size"])):
            actor.set_figure(thing, field, figure)
