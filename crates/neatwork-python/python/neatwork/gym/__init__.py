"""Evolve a policy for a Gymnasium environment.

>>> outcome = evolve("CartPole-v1", seed=1, target=475)
>>> outcome.policy([0.0, 0.0, 0.1, 0.5])
1
"""

from importlib.util import find_spec

if find_spec("gymnasium") is None:
    raise ModuleNotFoundError("neatwork.gym needs Gymnasium: pip install gymnasium", name="gymnasium")

from neatwork.gym._evolve import Outcome, evolve
from neatwork.gym._policy import Policy

__all__ = ["Outcome", "Policy", "evolve"]
