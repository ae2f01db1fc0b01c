"""How well the walker's champions transfer to Gymnasium's BipedalWalker.

    python benches/python/walker.py target/release/neatwork

It needs the Python package, and `pip install "gymnasium[box2d]"`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

import neatwork

ENVIRONMENTS = {"walker": "BipedalWalker-v3", "walker-hardcore": "BipedalWalkerHardcore-v3"}
LEAST_BUDGET = 50
GOOD_SHARE = 0.9


@dataclass(frozen=True)
class Program:
    """The `neatwork` program, and a folder for its runs."""

    path: str
    folder: Path
    trials: int

    def call(self, *words: object) -> str:
        command = [self.path, *map(str, words), "--threads", "1", "--json"]
        done = subprocess.run(command, check=False, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed: {done.stderr}")
        return done.stdout

    def evolve(self, seed: int, budget: int) -> Path:
        out = self.folder / str(seed)
        self.call("run", "walker", "--seed", seed, "--max-evaluations", budget, "--out", out)
        return out / "champion.json"

    def score(self, task: str, champion: Path) -> float:
        return float(json.loads(self.call("eval", task, champion, "--trials", self.trials))["fitness"])

    def attempt(self, budget: int, seed: int) -> tuple[Path, float]:
        champion = self.evolve(seed, budget)
        return champion, self.score("walker", champion)


def play(task: str, episodes: int, champion: Path) -> float:
    """Its mean score in Gymnasium."""
    network, total = neatwork.Network.load(champion), 0.0
    with gymnasium.make(ENVIRONMENTS[task]) as environment:
        for seed in range(episodes):
            observation, _ = environment.reset(seed=seed)
            network.reset()
            is_over = False
            while not is_over:
                action = 2 * np.array(network.activate(observation), np.float32) - 1
                observation, reward, terminated, truncated, _ = environment.step(action)
                total, is_over = total + float(reward), terminated or truncated
    return total / episodes


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    """Spearman's. Equal scores share the mean of their ranks."""

    def ranks(scores: Sequence[float]) -> list[float]:
        return [sum(other < score for other in scores) + scores.count(score) / 2 for score in scores]

    return statistics.correlation(ranks(first), ranks(second))


def shares_kept(pool: Executor, program: Program, options: argparse.Namespace) -> None:
    good: list[tuple[int, Path, float]] = []
    seeds, tried = range(options.first_seed, options.first_seed + options.max_seeds), 0
    while len(good) < options.champions:
        # No more at once than are still needed, so that the seeds taken do not depend on the cores.
        batch = seeds[tried : tried + options.champions - len(good)]
        if not batch:
            sys.exit(f"Only {len(good)} of {tried} seeds scored {options.least_score:g} or more.")
        for seed, (champion, here) in zip(batch, pool.map(partial(program.attempt, options.budget), batch)):
            print(f"Seed {seed} scores {here:.1f} here.", file=sys.stderr)
            if here >= options.least_score:
                good.append((seed, champion, here))
        tried += len(batch)

    print(f"{len(good)} champions that score {options.least_score:g} or more here took {tried} seeds.\n")
    print("| Seed | Here | Gymnasium | Share kept |\n|---|---|---|---|")
    shares = []
    scores = pool.map(partial(play, "walker", options.episodes), [champion for _, champion, _ in good])
    for (seed, _, here), there in zip(good, scores):
        shares.append(there / here)
        print(f"| {seed} | {here:.1f} | {there:.1f} | {shares[-1]:.3f} |", flush=True)
    kept = sum(share >= GOOD_SHARE for share in shares)
    print(f"\nThe median share is {statistics.median(shares):.3f}, and {kept} of {len(shares)} keep {GOOD_SHARE}.\n")


def correlations(pool: Executor, program: Program, options: argparse.Namespace) -> None:
    # These follow every seed that the champions may take.
    seeds = [options.first_seed + options.max_seeds + index for index in range(options.networks)]
    budgets = [round(budget) for budget in np.geomspace(LEAST_BUDGET, options.budget, options.networks)]
    networks = list(pool.map(program.evolve, seeds, budgets))
    print("| Task | Networks | Scores here | In Gymnasium | Rank correlation |\n|---|---|---|---|---|")
    for task, episodes in zip(ENVIRONMENTS, (options.episodes, options.hardcore_episodes)):
        here = list(pool.map(partial(program.score, task), networks))
        there = list(pool.map(partial(play, task, episodes), networks))
        for seed, budget, ours, theirs in zip(seeds, budgets, here, there):
            print(f"{task}, seed {seed}, {budget:,} evaluations: {ours:.1f} here, {theirs:.1f} there", file=sys.stderr)
        spans = " | ".join(f"{min(scores):.0f} to {max(scores):.0f}" for scores in (here, there))
        print(f"| {task} | {len(networks)} | {spans} | {rank_correlation(here, there):.3f} |", flush=True)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__.splitlines()[0], formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("program", help="the path of the neatwork program")
    parser.add_argument("--first-seed", type=int, default=1, help="the first champion's seed")
    parser.add_argument("--max-seeds", type=count, default=100, help="the most seeds to try for the champions")
    parser.add_argument("--budget", type=count, default=30_000, help="evaluations for a champion")
    parser.add_argument("--champions", type=count, default=10, help="champions whose share is measured")
    parser.add_argument("--least-score", type=count, default=280, help="what those must score here")
    parser.add_argument("--networks", type=count, default=40, help="networks of all qualities, to be ranked")
    parser.add_argument("--trials", type=count, default=200, help="episodes here")
    parser.add_argument("--episodes", type=count, default=30, help="episodes in Gymnasium")
    parser.add_argument("--hardcore-episodes", type=count, default=15, help="the same on the hardcore course")
    parser.add_argument("--processes", type=count, default=os.cpu_count(), help="how many work at once")
    options = parser.parse_args()
    if options.networks < 2:
        parser.error("a correlation needs at least 2 networks")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.processes) as pool:
        program = Program(options.program, Path(folder), options.trials)
        shares_kept(pool, program, options)
        correlations(pool, program, options)


if __name__ == "__main__":
    main()
