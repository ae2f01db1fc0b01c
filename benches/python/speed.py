"""Genomes a second on XOR with a Python fitness function, beside neat-python. It needs `pip install neat-python`."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neat

import neatwork

SETTINGS = Path(__file__).parents[2] / "crates/neatwork-python/examples/xor.ini"
CASES = [((0.0, 0.0), 0.0), ((0.0, 1.0), 1.0), ((1.0, 0.0), 1.0), ((1.0, 1.0), 0.0)]
SEEDS = range(1, 8)
GENERATIONS = 50
POPULATION = 150


def fitness(net: Any) -> float:
    return 4.0 - float(sum((net.activate(row)[0] - answer) ** 2 for row, answer in CASES))


def neat_python(seed: int) -> int:
    calls = 0

    def evaluate(genomes: Any, config: Any) -> None:
        nonlocal calls
        for _, genome in genomes:
            genome.fitness = fitness(neat.nn.FeedForwardNetwork.create(genome, config))
        calls += len(genomes)

    parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*parts, str(SETTINGS))
    config.no_fitness_termination = True
    neat.Population(config, seed=seed).run(evaluate, GENERATIONS)
    return calls


def with_its_settings(seed: int) -> int:
    outcome = neatwork.evolve(fitness, settings=SETTINGS, seed=seed, keep_going=True, max_generations=GENERATIONS)
    return outcome.evaluations


def by_default(seed: int) -> int:
    outcome = neatwork.evolve(fitness, inputs=2, outputs=1, seed=seed, max_evaluations=GENERATIONS * POPULATION)
    return outcome.evaluations


def rate(run: Callable[[int], int], seed: int) -> float:
    start = time.process_time()
    return run(seed) / (time.process_time() - start)


if __name__ == "__main__":
    peer, *ours = zip(*([rate(run, seed) for run in [neat_python, with_its_settings, by_default]] for seed in SEEDS))
    print(f"neat-python: {statistics.median(peer):,.0f} genomes a second")
    for name, rates in zip(["With its settings", "The default search"], ours):
        ratios = [own / other for own, other in zip(rates, peer)]
        print(f"{name}: {statistics.median(ratios):.0f} times ({min(ratios):.0f} to {max(ratios):.0f})")
