"""What a run takes and gives. The native module makes these by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsFloat, TypeAlias

from numpy.typing import ArrayLike

from neatwork._native import Network, Pattern

StopReason: TypeAlias = Literal["solved", "evaluations", "generations", "steps", "requested", "interrupted", "failed"]


@dataclass(frozen=True)
class Evaluation:
    """A fitness with more beside it. NaN ranks below every number."""

    fitness: SupportsFloat | Sequence[SupportsFloat]
    """A number or, for `search="pareto"`, one for each objective."""
    behaviour: ArrayLike | None = None
    """What the network did, as a point that the searches for diversity compare with others'."""
    steps: int = 0
    """The actions simulated, which `max_total_steps` counts."""
    solved: bool = False
    """Whether the task is solved. It ends a run that has no target."""
    readings: dict[str, Any] | None = field(default=None, repr=False)
    """The `Network.readings` of a copy that was scored where the search could not watch it."""


Score: TypeAlias = SupportsFloat | Sequence[SupportsFloat] | tuple[SupportsFloat, ArrayLike] | Evaluation


@dataclass(frozen=True)
class Trial:
    """The conditions of one evaluation. Take all randomness from its 64-bit seeds, and a run repeats exactly."""

    episode_seed: int
    """The best seed for a world: networks that are ranked together share it, and copies of one do not."""
    seed: int
    """A seed that no other evaluation has."""
    shared_seed: int
    """A seed that the whole generation has."""
    stage: int
    """The latest stage of a curriculum to score on, from 0."""
    is_validation: bool
    """Whether it is scored to find or measure the champion. Score it like any other."""
    is_watched: bool = False
    """Whether the search wants the `Network.readings` of a copy that is made from JSON or a pickle."""


@dataclass(frozen=True)
class Record:
    """One generation, and the run so far."""

    generation: int
    """Its number, counted from 1."""
    evaluations: int
    steps: int
    best: float
    """The champion's fitness."""
    generation_best: float
    mean: float
    species: int
    stage: int
    champion: Network | None
    """None until a score is a number."""


@dataclass(frozen=True)
class Found:
    """A network that a search for diversity kept."""

    network: Network
    fitness: float
    """The mean of `samples` evaluations that had no part in choosing it or, with none, the search's own score."""
    standard_error: float | None
    samples: int
    behaviour: list[float]


@dataclass(frozen=True)
class EliteMap:
    """The result of `search="elites"`."""

    elites: list[Found] = field(repr=False)
    """The best of each cell that was reached."""
    coverage: float
    """The share of the cells that were reached."""
    qd_score: float
    """The sum of how much better each elite is than `qd_floor`. One that is worse adds nothing."""
    qd_floor: float
    """The setting `diversity.floor`. Otherwise it is 0, or the median of the first 15 scores if that is worse."""
    outside: int
    """How many behaviours fell outside the bounds, and were put in the nearest cell."""


@dataclass(frozen=True)
class FrontMember:
    """One of a run's best trade-offs between objectives."""

    network: Network
    objectives: list[float]
    """After a single fitness come the connections, negated unless the run minimises."""
    standard_errors: list[float]
    """One for each objective, or none if they are not known."""
    samples: int
    """The evaluations behind its objectives that had no part in choosing it. Without noise there are none."""
    solved: bool


@dataclass(frozen=True)
class Rated:
    """A champion of its time, in the archive of self-play."""

    network: Network
    side: Literal["first", "second"]
    """Where the sides are alike, all are "first"."""
    is_champion: bool
    games: int
    """Those that the run had played before it."""
    rating: float | None
    """The difference of two ratings is about the mean result between those players, unless the game cycles."""
    results: list[float | None] = field(repr=False)
    """Its mean result against each of the outcome's `players` that it has met."""
    against_fixed: float | None
    """Its mean result against the run's `opponent`."""


@dataclass(frozen=True)
class Outcome:
    """A run's champion and its counts."""

    champion: Network
    pattern: Pattern | None = field(repr=False)
    """On a `substrate`, what makes the champion."""
    fitness: float
    """Under noise, the mean of `samples` evaluations that had no part in choosing the champion."""
    standard_error: float | None
    samples: int
    failed_samples: int
    """How many more of those gave NaN."""
    solved: bool
    solved_at: int | None
    """The evaluations up to the first solution."""
    stop: StopReason
    seed: int
    """The seed that repeats the run."""
    evaluations: int
    """Every call of the fitness."""
    confirmations: int
    """Those of the evaluations that went to finding and measuring the champion."""
    failures: int
    """Those that gave NaN."""
    generations: int
    steps: int
    saw_no_inputs: bool
    """Whether the search never heard what its networks were given. Give `input_ranges`, or `Evaluation.readings`."""
    archive: list[Found] = field(repr=False)
    """The ten newest entries of a novelty archive or a map."""
    map: EliteMap | None = field(repr=False)
    front: list[FrontMember] = field(repr=False)
    """The best trade-offs, under `search="pareto"`."""
    second_champion: Network | None = field(repr=False)
    """In self-play with unlike sides, the second player's."""
    players: list[Rated] = field(repr=False)
    """The archive of self-play, oldest first."""
    summary: str = field(repr=False)

    def __str__(self) -> str:
        return self.summary


class RunError(RuntimeError):
    """Something ended a run that had begun. That is the `__cause__`, and the run's folder has been saved."""

    def __init__(self, message: str, best: Outcome | None = None) -> None:
        super().__init__(message)
        self.best = best
        """The best so far, if anything had been scored."""


@dataclass(frozen=True)
class Fitness:
    """A fitness function, and how to call it."""

    function: Callable[..., Score]
    takes: Literal["network", "trial", "game"]
    """A network, that and a `Trial`, or two networks and a seed."""
    close: Callable[[], object] | None = None
    """What a worker calls as it ends."""
