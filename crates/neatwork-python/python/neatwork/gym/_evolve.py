"""Running a search on an environment's episodes."""

import copy
import functools
import numbers
import pathlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import gymnasium
from typing_extensions import Unpack

from neatwork import _types
from neatwork._evolve import check_callback, run
from neatwork._options import SearchOptions, refuse_unknown
from neatwork._types import Fitness, Record, RunError
from neatwork.gym._actions import actions_for
from neatwork.gym._episodes import Environment, Episodes
from neatwork.gym._policy import Policy, inputs_for

DEFAULT_TOTAL_STEPS = 1_000_000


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
        max_episode_steps: The time limit, in place of the environment's. One that has none gets 100,000.
        behaviour: For the searches for diversity, makes a point from an episode's last observation and info.
        workers, callback, progress, options: As for `neatwork.evolve`, but that the spaces decide the inputs
            and outputs. With no budget, a run has 1,000,000 steps. It stops early only at a `target`.

    Returns:
        The outcome, with its `policy`. A run's folder gets that as policy.json.
    """
    refuse_unknown(options, SearchOptions)
    if max_episode_steps is not None and not (isinstance(max_episode_steps, numbers.Real) and max_episode_steps >= 1):
        raise ValueError(f"max_episode_steps={max_episode_steps!r} is not allowed: it must be at least 1")
    check_callback(callback)
    search = options.get("search")
    # Settings may choose the Pareto search too. If they do not, the search refuses objectives itself.
    takes_objectives = str(search).lower() == "pareto" if search else options.get("settings") is not None
    episodes = Episodes(_factory(environment), max_episode_steps, behaviour, takes_objectives)
    with closing(episodes):
        observations, actions = episodes.environment.observation_space, episodes.environment.action_space
        outputs = actions_for(actions)
        all_options: dict[str, object] = {**options, "default_total_steps": DEFAULT_TOTAL_STEPS}
        all_options.update(inputs=inputs_for(observations), outputs=outputs.outputs)
        folder = options.get("save_to")
        policy_file = None if folder is None else pathlib.Path(folder, "policy.json")
        # A run that is resumed keeps the outputs that it began with.
        if not (policy_file and options.get("resume") and policy_file.with_name("checkpoint").exists()):
            all_options["output_range"] = outputs.output_range
            if policy_file and policy_file.exists():
                raise FileExistsError(f"{folder} already holds a policy; resume its run, or choose another folder")
        if workers != 1:
            # Each worker makes its own.
            episodes.close()

        def observe(record: Record) -> object:
            if record.generation == 1 and record.champion is None:
                episodes.refuse_constant_nan()
            return callback and callback(record)

        def with_policy(best: _types.Outcome) -> Outcome:
            outcome = Outcome(**vars(best), policy=Policy(copy.copy(best.champion), observations, actions))
            try:
                if policy_file:
                    outcome.policy.save(policy_file)
            except (OSError, TypeError) as error:
                raise RunError(f"{type(error).__name__}: {error}", outcome) from error
            return outcome

        fitness = Fitness(episodes.play, takes="trial", close=episodes.close)
        return run(fitness, workers, observe, progress, all_options, with_policy)


def _factory(environment: object) -> Callable[[], Environment]:
    if isinstance(environment, str):
        return functools.partial(gymnasium.make, environment)
    if callable(environment):
        return environment
    raise TypeError(f"give an id, or a function such as `lambda: gymnasium.make(...)`, not {environment!r}")
