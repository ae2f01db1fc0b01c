from collections.abc import Callable
from typing import Any, Literal, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

from neatwork._options import Path
from neatwork._pool import Pool
from neatwork._types import Fitness, Outcome, Record, Score, StopReason, Trial

__all__ = ["VERSION", "Bounds", "Generation", "Network", "Pattern", "Search", "run", "score_job"]

VERSION: str

@final
class Bounds:
    def __new__(cls, axes: list[list[float]], *, reflects: bool, rounds: bool) -> Self: ...
    def place(self, outputs: list[float]) -> NDArray[np.float64]: ...

@final
class Network:
    """A network that is ready to run. A copy keeps its memory; a file or a pickle does not."""

    def activate(self, inputs: ArrayLike) -> list[float]:
        """The outputs for one row of inputs. A recurrent network remembers the call.

        A pandas row or table whose labels are the inputs' names is read by name.
        """

    def _activate_unless_nan(self, inputs: ArrayLike) -> list[float] | None: ...
    def activate_rows(self, rows: ArrayLike) -> NDArray[np.float32]:
        """`activate` on each row of a table in turn."""

    def reset(self) -> None:
        """Clears its memory."""

    def watch(self) -> None:
        """Keeps a record of the inputs that it is given, for `readings`. Any that the search keeps is shared."""

    @property
    def readings(self) -> dict[str, Any] | None:
        """That record, as plain data for an `Evaluation`. None until `watch` is called."""

    @property
    def inputs(self) -> int: ...
    @property
    def outputs(self) -> int: ...
    @property
    def recurrent(self) -> bool: ...
    @staticmethod
    def load(path: Path) -> Network: ...
    @staticmethod
    def from_neat_python(path: Path, dt: float | None = None) -> Network:
        """Reads what neat-python's `export_network_json` wrote. A CTRNN needs `dt`, its time step."""

    def save(self, path: Path) -> None: ...
    @staticmethod
    def from_json(text: str) -> Network: ...
    def to_json(self) -> str: ...
    def to_formula(self) -> str:
        """Its equations, in the names of its inputs and outputs."""

    def export(self, path: Path, name: str = "net") -> None:
        """Writes it in the format that the path ends in: .onnx, .rs, .c, .h, .dot, .svg, or .txt for its formula."""

    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __copy__(self) -> Network: ...
    def __deepcopy__(self, memo: object, /) -> Network: ...

@final
class Pattern:
    """What HyperNEAT evolves: a small network that gives the weights of a substrate."""

    def express(self, resolution: int | None = None) -> Network:
        """The network that it encodes. A `resolution` resizes the inputs' grid, and every layer like it."""

    @property
    def network(self) -> Network:
        """The pattern network itself, which a run on a substrate can start from."""

    @staticmethod
    def load(path: Path) -> Pattern: ...
    def save(self, path: Path) -> None: ...
    @staticmethod
    def from_json(text: str) -> Pattern: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Generation:
    """Networks that are waiting for their fitness. Each starts with a fresh memory."""

    def activate(self, observations: ArrayLike, alive: ArrayLike | None = None) -> NDArray[np.float32]:
        """Steps each network on its own row. One that is not `alive` is left alone, and its outputs are 0."""

    @property
    def networks(self) -> list[Network]: ...
    @property
    def trials(self) -> list[Trial]: ...
    @property
    def seed(self) -> int:
        """A seed for the world that they play in, new each generation."""

    @property
    def stage(self) -> int: ...
    def __len__(self) -> int: ...

@final
class Candidate:
    """A network that is waiting for its fitness."""

    @property
    def network(self) -> Network: ...
    @property
    def trial(self) -> Trial: ...
    @property
    def ticket(self) -> str:
        """What to tell its score with. It is text, so that any queue can carry it."""

@final
class Game:
    """A game that is waiting for its first player's result."""

    @property
    def first(self) -> Network: ...
    @property
    def second(self) -> Network: ...
    @property
    def seed(self) -> int: ...
    @property
    def watched(self) -> Literal["first", "second"] | None:
        """The player whose `Network.readings` the search wants, if the game is played with pickled copies."""

    @property
    def ticket(self) -> str: ...

@final
class Search:
    def __new__(cls, options: dict[str, object]) -> Self: ...
    @staticmethod
    def of_self_play(options: dict[str, object]) -> Search: ...
    def ask_game(self) -> Game | None: ...
    def ask(self) -> Generation: ...
    def tell(self, generation: Generation, scores: list[Score]) -> Record: ...
    def ask_one(self) -> Candidate | None: ...
    def tell_one(self, ticket: str, score: Score) -> None: ...
    def stop_reason(self) -> StopReason | None: ...
    def outcome(self) -> Outcome | None: ...
    def save(self) -> None: ...
    def close(self) -> None: ...

def run(
    options: dict[str, object],
    fitness: Fitness,
    pool: Pool | None,
    callback: Callable[[Record], object] | None,
    progress: Callable[[Record, float], None] | None,
) -> Outcome: ...
def score_job(fitness: Fitness, job: bytes) -> bytes: ...
