"""Evolve neural networks.

`evolve` runs a search on a fitness function, and `Evolution` is the same search for a program that
owns its loop. `self_play` has networks learn a game from each other, and `neatwork.gym` evolves
a policy for a Gymnasium environment.

>>> outcome = evolve(lambda net: -abs(net.activate([1])[0] - 0.8), inputs=1, outputs=1, seed=1, target=-0.001)
>>> round(outcome.champion.activate([1])[0], 2)
0.8
"""

from neatwork._evolution import Evolution
from neatwork._evolve import evolve
from neatwork._native import VERSION as __version__
from neatwork._native import Candidate, Game, Generation, Network, Pattern
from neatwork._options import Options
from neatwork._self_play import SelfPlay, self_play
from neatwork._types import EliteMap, Evaluation, Found, FrontMember, Outcome, Rated, Record, RunError, Trial

__all__ = [
    "Candidate",
    "EliteMap",
    "Evaluation",
    "Evolution",
    "Found",
    "FrontMember",
    "Game",
    "Generation",
    "Network",
    "Options",
    "Outcome",
    "Pattern",
    "Rated",
    "Record",
    "RunError",
    "SelfPlay",
    "Trial",
    "__version__",
    "evolve",
    "self_play",
]
