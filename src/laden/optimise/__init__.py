"""The optimiser: what to take, what to drop, what to wear, and who carries what.

ask         `pack` and `share`, which make a `question` and give an `answer`
run         the steps between, with `clash` if nothing fits and `verify` if something does
model/      the rulebook, specialised to the things at hand
solve/      the search over that model, which knows nothing of rulebooks
"""

from laden.base.progress import Progress
from laden.optimise.answer import Answer, Nearest, ProposedMove
from laden.optimise.ask import pack, share
from laden.optimise.questions import Goal

__all__ = ["Answer", "Goal", "Nearest", "Progress", "ProposedMove", "pack", "share"]
