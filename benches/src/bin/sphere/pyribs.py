"""Runs pyribs's CMA-MAE for main.rs, given a seed and a budget. Prints the QD score, coverage and CPU time."""

import sys
import time

import numpy as np
from numpy.typing import NDArray
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter
from ribs.schedulers import Scheduler

LENGTH = 100
BOUND = 5.12
EMITTERS = 15
BATCH = 36

Array = NDArray[np.float64]


def sphere(points: Array) -> tuple[Array, Array]:
    errors = np.square(points - 0.4 * BOUND).sum(axis=1)
    folded = np.divide(BOUND, points, out=points.copy(), where=np.abs(points) > BOUND)
    fitness = 100 * (1 - errors / (LENGTH * (1.4 * BOUND) ** 2))
    return fitness, folded.reshape(len(points), 2, -1).sum(axis=2)


def run(seed: int, evaluations: int) -> tuple[float, float]:
    ranges = [(-BOUND * LENGTH / 2, BOUND * LENGTH / 2)] * 2
    best = GridArchive(solution_dim=LENGTH, dims=(100, 100), ranges=ranges, seed=seed)
    annealed = GridArchive(
        solution_dim=LENGTH,
        dims=(100, 100),
        ranges=ranges,
        learning_rate=0.01,
        threshold_min=0,
        seed=seed,
    )
    emitters = [
        EvolutionStrategyEmitter(
            annealed,
            x0=np.zeros(LENGTH),
            sigma0=0.5,
            ranker="imp",
            selection_rule="mu",
            restart_rule="basic",
            batch_size=BATCH,
            seed=seed * EMITTERS + index,
        )
        for index in range(EMITTERS)
    ]
    scheduler = Scheduler(annealed, emitters, result_archive=best)
    for _ in range(evaluations // (EMITTERS * BATCH)):
        scheduler.tell(*sphere(scheduler.ask()))
    return float(best.stats.qd_score), float(best.stats.coverage)


if __name__ == "__main__":
    seed, evaluations = map(int, sys.argv[1:])
    # Numba compiles on first use, which is not timed.
    run(seed, 20 * EMITTERS * BATCH)
    start = time.process_time()
    print(*run(seed, evaluations), time.process_time() - start)
