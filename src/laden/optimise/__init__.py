"""The optimiser: what to take, what to drop, what to wear, and who carries what.

ask       `pack` and `share`, which make one of the `questions` and give an `answer`, with `moves`
run       the steps between, with `clash` if nothing fits, or else `verify` and `remarks`
summary   an answer in the game's words. `to_operation` makes it a change to a party
model/    the rulebook, specialised to the things at hand
solve/    the search over that model, which knows nothing of rulebooks
"""

from laden.base.progress import Progress
from laden.optimise.answer import Answer, Haul, Nearest, SummaryLine
from laden.optimise.ask import pack, share
from laden.optimise.moves import ProposedMove
from laden.optimise.questions import Condition, Goal
from laden.optimise.summary import summary

__all__ = [
    "Answer",
    "Condition",
    "Goal",
    "Haul",
    "Nearest",
    "Progress",
    "ProposedMove",
    "SummaryLine",
    "pack",
    "share",
    "summary",
]
