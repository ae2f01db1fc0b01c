"""Fitness functions and environments that the tests share."""

from typing import Any

import gymnasium
import numpy as np

from neatwork import Network, Trial

CASES = [((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0)]
XOR: dict[str, Any] = {"inputs": 2, "outputs": 1, "seed": 1}
KELVIN: dict[str, Any] = {"inputs": 1, "outputs": 1, "seed": 1, "output_range": (0, np.inf), "max_evaluations": 1500}


def xor(net: Network) -> float:
    fitness = 4.0
    for row, answer in CASES:
        miss = net.activate(row)[0] - answer
        fitness -= miss * miss
    return fitness


def kelvin(net: Network, trial: Trial) -> float:
    reading = 280 + trial.episode_seed % 40
    return -abs(net.activate([reading])[0] - (reading - 273))


class Fixed(gymnasium.Env[Any, Any]):
    """Shows random observations for three steps, and rewards nearness to one action."""

    def __init__(self, observations: gymnasium.Space[Any], actions: gymnasium.Space[Any], wanted: Any) -> None:
        self.observation_space, self.action_space, self.wanted = observations, actions, np.asarray(wanted)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.observation_space.seed(seed)
        self.left = 3
        return self.observation_space.sample(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        assert self.action_space.contains(action), action
        self.left -= 1
        return self.observation_space.sample(), -np.abs(action - self.wanted).sum(), self.left == 0, False, {}
