"""Runs pycma for pycma.rs. A message is a 32-bit count and that many doubles, little-endian.

A run starts with its dimension, seed and budget. Candidates go out and their scores come back, to
be maximised, or none to stop early. An empty message and the distribution's mean end it.
"""

import sys

import cma
import numpy as np
from numpy.typing import ArrayLike, NDArray

SIGMA = 0.5
COUNT_BYTES = 4
DOUBLE = np.dtype("<f8")


def send(numbers: ArrayLike) -> None:
    array = np.asarray(numbers, DOUBLE)
    sys.stdout.buffer.write(array.size.to_bytes(COUNT_BYTES, "little") + array.tobytes())
    sys.stdout.buffer.flush()


def receive() -> NDArray[np.float64]:
    """The next message, which is empty once the pipe has closed."""
    count = int.from_bytes(sys.stdin.buffer.read(COUNT_BYTES), "little")
    return np.frombuffer(sys.stdin.buffer.read(count * DOUBLE.itemsize), DOUBLE)


def run(dimension: int, seed: int, budget: int) -> None:
    search = cma.CMAEvolutionStrategy(np.zeros(dimension), SIGMA, {"seed": seed, "verbose": -9})
    # Its own reasons to stop go unheeded: under noise or a sparse reward they come too soon.
    for _ in range(budget // search.popsize):
        candidates = search.ask()
        send(candidates)
        if not (scores := receive()).size:
            break
        search.tell(candidates, (-scores).tolist())
    send([])
    send(search.result.xfavorite)


if __name__ == "__main__":
    while (job := receive()).size:
        run(*map(int, job))
