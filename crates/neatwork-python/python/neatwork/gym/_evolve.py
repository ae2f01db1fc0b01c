"""Running a search on an environment's episodes."""

import copy
import functools
import numbers
import pathlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import gymnasium
from typing_extensions import Unpack

from neatwork import _types
from neatwork._evolve import run
from neatwork._native import Network
from neatwork._options import Path, SearchOptions, refuse_unknown
from neatwork._types import Evaluation, Fitness, Record, RunError, Trial
from neatwork.gym._actions import actions_for
from neatwork.gym._policy import Policy, inputs_for

Environment: TypeAlias = gymnasium.Env[Any, Any]

DEFAULT_TOTAL_STEPS = 1_000_000
# An environment with no time limit would never return from a good policy's episode.
DEFAULT_EPISODE_STEPS = 100_000


@dataclass(frozen=True)
class Outcome(_types.Outcome):
    """A run's champion and its counts. An evaluation is one episode, and its fitness is the sum of the rewards."""

    policy: Policy = field(repr=False)


def evolve(
    environment: str | Callable[[], Environment],
    *,
    max_episode_steps: int | None = None,
    behaviour: Callable[[Any, dict[str, Any]], Any] | None = None,
    workers: int = 1,
    callback: Callable[[Record], object] | None = None,
    progress: bool = True,
    **options: Unpack[SearchOptions],
) -> Outcome:
    """Evolves a policy that makes the sum of an episode's rewards high.

    Args:
        environment: A registered id, or a function that makes a new environment. Give it raw: the search
            finds its own units, and a wrapper that keeps running means would not be part of the policy.
        max_episode_steps: Cuts episodes short. An environment with no limit of its own gets 100,000.
        behaviour: For the searches for diversity, makes a point from an episode's last observation and info.
        workers, callback, progress, options: As for `neatwork.evolve`, but that the spaces decide the inputs
            and outputs. With no budget, a run has 1,000,000 steps. It stops early only at a `target`.

    Returns:
        The outcome, with its `policy`. A run's folder gets that as policy.json.
    """
    refuse_unknown(options, SearchOptions)
    if max_episode_steps is not None and not (isinstance(max_episode_steps, numbers.Real) and max_episode_steps >= 1):
        raise ValueError(f"max_episode_steps={max_episode_steps!r} is not allowed: it must be at least 1")
    episodes = _Episodes(_factory(environment), max_episode_steps, behaviour)
    with closing(episodes):
        observations, actions = episodes.environment.observation_space, episodes.environment.action_space
        outputs = actions_for(actions)
        shape = {"inputs": inputs_for(observations), "outputs": outputs.outputs, "output_range": outputs.output_range}
        all_options = {**options, **shape, "default_total_steps": DEFAULT_TOTAL_STEPS}
        policy_file = _policy_file(options.get("save_to"), options.get("resume"))
        if workers != 1:
            # A simulator cannot be shared with a forked worker, so each makes its own.
            episodes.close()

        def with_policy(outcome: _types.Outcome) -> Outcome:
            return Outcome(**vars(outcome), policy=Policy(copy.copy(outcome.champion), observations, actions))

        try:
            outcome = with_policy(
                run(Fitness(episodes.play, takes_trial=True), workers, callback, progress, all_options)
            )
        except RunError as error:
            error.best = error.best and with_policy(error.best)
            raise
    if policy_file:
        try:
            outcome.policy.save(policy_file)
        except (OSError, TypeError) as error:
            raise RunError(f"{type(error).__name__}: {error}", outcome) from error
    return outcome


def _factory(environment: object) -> Callable[[], Environment]:
    if isinstance(environment, str):
        # A spawned worker may not have registered the id, so it is sent the whole entry.
        entry = gymnasium.registry.get(environment, environment)
        return functools.partial(gymnasium.make, entry)
    if callable(environment):
        return environment
    raise TypeError(f"give an id, or a function such as `lambda: gymnasium.make(...)`, not {environment!r}")


def _policy_file(folder: Path | None, resume: bool | None) -> pathlib.Path | None:
    if folder is None:
        return None
    file = pathlib.Path(folder, "policy.json")
    if file.exists() and not (resume and file.with_name("checkpoint").exists()):
        raise FileExistsError(f"{folder} already holds a policy; resume its run, or choose another folder")
    return file


class _Episodes:
    """Plays episodes, in an environment that is made when it is first needed."""

    def __init__(
        self,
        make: Callable[[], Environment],
        max_steps: int | None,
        behaviour: Callable[[Any, dict[str, Any]], Any] | None,
    ) -> None:
        self._make, self._max_steps, self._behaviour = make, max_steps, behaviour
        self._environment: Environment | None = None

    @property
    def environment(self) -> Environment:
        if self._environment is None:
            made = self._make()
            if not isinstance(made, gymnasium.Env):
                raise TypeError(f"the function must make one gymnasium.Env, not {made!r}")
            self._environment = made
        return self._environment

    def play(self, network: Network, trial: Trial) -> Evaluation:
        environment = self.environment
        own_limit = environment.spec and environment.spec.max_episode_steps
        limit = self._max_steps or own_limit or DEFAULT_EPISODE_STEPS
        policy = Policy(network, environment.observation_space, environment.action_space)
        observation, info = environment.reset(seed=trial.episode_seed % 2**31)
        total, steps, is_over = 0.0, 0, False
        while not is_over and steps < limit:
            observation, reward, terminated, truncated, info = environment.step(policy(observation))
            total, steps, is_over = total + float(reward), steps + 1, terminated or truncated
        return Evaluation(total, self._behaviour(observation, info) if self._behaviour else None, steps)

    def close(self) -> None:
        if self._environment is not None:
            self._environment.close()
            self._environment = None
