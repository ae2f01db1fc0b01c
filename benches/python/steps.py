"""The time of a step in `gym.evolve`, all its own work included, beside that of the environment alone."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium

import neatwork.gym

SEEDS = range(1, 8)
STEPS = 200_000


class Recorded(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Keeps the seed and the actions of each episode."""

    def __init__(self, name: str) -> None:
        super().__init__(gymnasium.make(name))
        self.episodes: list[tuple[int | None, list[Any]]] = []

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        self.episodes.append((seed, []))
        return super().reset(seed=seed, options=options)

    def step(self, action: Any) -> Any:
        self.episodes[-1][1].append(action)
        return super().step(action)


def evolve(environment: str | Callable[[], Recorded], seed: int) -> None:
    neatwork.gym.evolve(environment, seed=seed, max_total_steps=STEPS, progress=False)


def ratio(name: str, seed: int) -> float:
    """The environment alone plays the very episodes that the run does."""
    recorded, bare = Recorded(name), gymnasium.make(name)
    evolve(lambda: recorded, seed)
    start = time.process_time()
    evolve(name, seed)
    middle = time.process_time()
    for episode_seed, actions in recorded.episodes:
        bare.reset(seed=episode_seed)
        for action in actions:
            bare.step(action)
    return (middle - start) / (time.process_time() - middle)


if __name__ == "__main__":
    for task in ["CartPole-v1", "Pendulum-v1"]:
        ratios = [ratio(task, seed) for seed in SEEDS]
        print(f"{task}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
