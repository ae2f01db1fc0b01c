"""The keywords that every way of running shares."""

import difflib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from neatwork._native import Network

Path: TypeAlias = str | os.PathLike[str]


class SearchOptions(TypedDict, total=False):
    """The options that do not describe a network's inputs and outputs."""

    seed: int | None
    """Fixes every bit of the run. Without one, a seed is drawn and given in the outcome."""
    preset: Literal["default", "classic"] | None
    """An evolution strategy that grows its network, or NEAT as published."""
    search: Literal["objective", "novelty", "blend", "local", "elites", "pareto", "random"] | None
    """What selection rewards. The searches for diversity need a behaviour with each fitness."""
    settings: Path | dict[str, Any] | None
    """A .toml file, a neat-python file, or a dictionary such as `{"genome.add_node": 0.1}`. Keywords overrule it."""
    population: int | None
    """Makes every generation exactly this many networks."""
    recurrent: bool | None
    """Whether networks may have loops, and so a memory."""
    activations: Mapping[str, Callable[[float], float]] | None
    """Functions by name, for hidden nodes to use in place of the built-in ones. Networks carry them as samples."""
    bounds: Sequence[tuple[float, float]] | None
    """The least and greatest value of each axis of a behaviour, for `search="elites"`. By default they are learnt."""
    cells: int | Sequence[int] | None
    """The cells along each of those axes: one count for all, or one for each."""
    centroids: int | None
    """Gives the map this many cells around centroids, in place of a grid."""
    substrate: Sequence[tuple[int, int] | Sequence[tuple[float, float]]] | None
    """HyperNEAT's layers, from the inputs to the outputs. Each is (columns, rows) or a list of (x, y)."""
    start_from: Network | None
    """A network to start from, such as a saved champion."""
    input_names: Sequence[str] | None
    output_names: Sequence[str] | None

    target: float | None
    """Stops once the champion's fitness is this good."""
    minimize: bool | None
    keep_going: bool | None
    """Spends the whole budget, past a solution."""
    curriculum: tuple[int, float] | None
    """A number of stages, and the fitness at which the next is added. See `Trial.stage`."""
    max_evaluations: int | None
    """Bounds every call of the fitness. Budgets count from the run's very start."""
    max_generations: int | None
    max_total_steps: int | None
    """Bounds the sum of `Evaluation.steps`."""

    save_to: Path | None
    """A folder for the champion, settings, history, checkpoint and report. It must not hold another run."""
    resume: bool | None
    """Carries on the run in `save_to`, if it holds one."""
    checkpoint_every: int | None
    """Saves after every so many generations, as well as every 20 seconds."""


class Options(SearchOptions, total=False):
    """The keywords of `evolve` and `Evolution`. One that is None counts as not given."""

    inputs: int | None
    """The number of inputs. A neat-python settings file may give it, and that of outputs."""
    outputs: int | None
    input_ranges: Sequence[tuple[float, float]] | None
    """The usual low and high of each input, for networks that are run where the search cannot watch them."""
    output_range: tuple[float, float] | None
    """Outputs lie in this range, in place of 0 to 1. Either end may be infinite."""


class SelfPlayOptions(Options, total=False):
    """The keywords of `self_play` and `SelfPlay`."""

    second_player: tuple[int, int] | None
    """Its inputs and outputs, if the sides are unlike. Names, ranges and `start_from` are the first player's."""


def refuse_unknown(options: Mapping[str, object], known: type) -> None:
    """Raises TypeError for a keyword that the `known` options lack."""
    for key in options:
        if key not in known.__annotations__:
            names = [*known.__annotations__, "workers", "callback", "progress"]
            nearest = difflib.get_close_matches(key, [name for name in names if name != key], n=1, cutoff=0)[0]
            raise TypeError(f"there is no option {key} here; the nearest is {nearest}")


def to_json(settings: object) -> str:
    """Settings in the form that the native module reads."""

    def plain(value: object) -> object:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        raise TypeError(f"{value!r} is not a number, a string or a list")

    return json.dumps(settings, default=plain, allow_nan=False)
