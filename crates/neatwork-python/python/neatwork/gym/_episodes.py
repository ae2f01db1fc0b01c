"""Playing an environment's episodes."""

import math
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import gymnasium
import numpy as np

from neatwork._native import Network
from neatwork._types import Evaluation, Trial
from neatwork.gym._actions import Actions, actions_for, mask_in

Environment: TypeAlias = gymnasium.Env[Any, Any]

# An environment with no time limit would never return from a good policy's episode.
DEFAULT_EPISODE_STEPS = 100_000
# NaN is taken for a fault of the environment if it ends this many episodes of random actions in a row.
NAN_EPISODES = 30

OLD_API = (
    "the environment has the old Gym API. It must be a gymnasium.Env, whose reset(seed=None, options=None) returns "
    "(observation, info) and whose step returns (observation, reward, terminated, truncated, info); "
    "change it, or wrap it in shimmy.GymV21CompatibilityV0"
)
# What Python says when the old API meets this code, or one of Gymnasium's wrappers.
OLD_API_SYMPTOMS = ("(expected 5, got 4)", "keyword argument 'seed'", "keyword argument 'options'")


@dataclass(frozen=True)
class _Episode:
    rewards: float | list[float]
    steps: int
    observation: Any
    info: dict[str, Any]
    met_nan: bool


class Episodes:
    """Plays episodes, in an environment that is made when it is first needed."""

    def __init__(
        self,
        make: Callable[[], Environment],
        max_steps: float | None,
        behaviour: Callable[[Any, dict[str, Any]], Any] | None,
        takes_objectives: bool,
    ) -> None:
        self._make, self._max_steps, self._behaviour = make, max_steps, behaviour
        self._takes_objectives = takes_objectives
        self._environment: Environment | None = None

    @property
    def environment(self) -> Environment:
        if self._environment is None:
            made = self._make()
            if not isinstance(made, gymnasium.Env):
                is_old = any(kind.__module__ == "gym.core" for kind in type(made).__mro__)
                raise TypeError(OLD_API if is_old else f"the function must make one gymnasium.Env, not {made!r}")
            limits = [one for one in _wrappers(made) if isinstance(one, gymnasium.wrappers.TimeLimit)]
            if self._max_steps:
                # Ours takes their place. They may count other steps, as under a wrapper that skips frames.
                for limit in limits:
                    vars(limit)["_max_episode_steps"] = sys.maxsize
            self._limit = self._max_steps or (math.inf if limits else DEFAULT_EPISODE_STEPS)
            self._environment = made
        return self._environment

    def play(self, network: Network, trial: Trial) -> Evaluation:
        actions = actions_for(self.environment.action_space, network)
        episode = self._play(network._activate_unless_nan, actions, trial.episode_seed % 2**31)
        if episode.met_nan:
            return Evaluation(math.nan, steps=episode.steps)
        behaviour = self._behaviour(episode.observation, episode.info) if self._behaviour else None
        return Evaluation(episode.rewards, behaviour, episode.steps)

    def refuse_constant_nan(self) -> None:
        """Raises ValueError if no episode gets to its end without NaN in an observation."""
        actions, rng = actions_for(self.environment.action_space), random.Random(0)

        def at_random(row: Any) -> list[float] | None:
            return None if np.isnan(row).any() else [rng.uniform(-1, 1) for _ in range(actions.outputs)]

        for seed in range(NAN_EPISODES):
            episode = self._play(at_random, actions, seed)
            if not episode.met_nan:
                return
        names = ", ".join(list(_nans(episode.observation, "observation"))[:5])
        raise ValueError(
            f"every episode meets NaN, as in {names} after {episode.steps} steps. Mend the environment, "
            "or replace it with a number through gymnasium.wrappers.TransformObservation and numpy.nan_to_num"
        )

    def _play(self, activate: Callable[[Any], list[float] | None], actions: Actions, seed: int) -> _Episode:
        """`activate` gives None for a row that has NaN."""
        environment = self.environment
        space, limit = environment.observation_space, self._limit
        flat_type = space.dtype if type(space) is gymnasium.spaces.Box and len(space.shape) == 1 else None
        total: Any = 0.0
        steps, is_over = 0, False
        try:
            start = environment.reset(seed=seed)
            if not (isinstance(start, tuple | list) and len(start) == 2 and isinstance(start[1], Mapping | None)):
                raise TypeError(OLD_API)
            observation, info = start
            while not is_over and steps < limit:
                is_flat = type(observation) is np.ndarray and observation.dtype is flat_type and observation.ndim == 1
                outputs = activate(observation if is_flat else gymnasium.spaces.flatten(space, observation))
                if outputs is None:
                    return _Episode(total, steps, observation, info, met_nan=True)
                action = actions(outputs, mask_in(observation, info))
                observation, reward, terminated, truncated, info = environment.step(action)
                total = total + (reward if type(reward) is float else self._read(reward))
                steps, is_over = steps + 1, terminated or truncated
        except (TypeError, ValueError) as error:
            if any(symptom in str(error) for symptom in OLD_API_SYMPTOMS):
                raise TypeError(f"{error}; it seems that {OLD_API}") from error
            raise
        return _Episode(np.asarray(total).tolist(), steps, observation, info, met_nan=False)

    def _read(self, reward: Any) -> Any:
        """A reward as a number, or as an array of objectives."""
        if isinstance(reward, int | np.floating | np.integer):
            return float(reward)
        if reward is None:
            raise TypeError("the environment's reward is None; return a number")
        values = np.asarray(reward, np.float64).ravel()
        if values.size == 1:
            return values.item()
        if not self._takes_objectives:
            raise ValueError(
                f'the environment\'s reward is a vector of {values.size}. Pass search="pareto" to trade them off, '
                "or make it one number with gymnasium.wrappers.TransformReward"
            )
        return values

    def close(self) -> None:
        if self._environment is not None:
            self._environment.close()
            self._environment = None


def _wrappers(environment: Environment) -> Iterator[Environment]:
    while isinstance(environment, gymnasium.Wrapper):
        yield environment
        environment = environment.env


def _nans(observation: Any, name: str) -> Iterator[str]:
    """The places in an observation that hold NaN, as Python would index them."""
    if isinstance(observation, Mapping | tuple):
        for key, part in observation.items() if isinstance(observation, Mapping) else enumerate(observation):
            yield from _nans(part, f"{name}[{key!r}]")
    elif (values := np.asarray(observation)).dtype.kind == "f":
        yield from (f"{name}{index or ''}" for index in np.argwhere(np.isnan(values)).tolist())
