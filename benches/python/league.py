"""A league in the user's own loop, against neat-python: Pong in raw pixels, where everyone plays everyone.

The court, inputs, outputs and rewards are those of Tech With Tim's tutorial, but serves come at an angle.
Each champion then gets ten balls from a wall. It takes the first seed, or else 1.

    python benches/python/league.py
"""

import itertools
import math
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import neat

import neatwork

Player: TypeAlias = Callable[[Sequence[float]], Sequence[float]]

POPULATION, GENERATIONS, SEEDS = 24, 30, 10
WIDTH, HEIGHT, PADDLE, PADDLE_SPEED, BALL_SPEED = 700, 500, 100, 4, 5
# The x of each paddle, and where the ball turns at it.
PADDLES, FACES = (10, 670), (37, 663)
MOST_HITS = 10

SETTINGS = f"""
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = {POPULATION}
reset_on_extinction = False
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
min_species_size = 1
[DefaultSpeciesSet]
compatibility_threshold = 3.0
[DefaultGenome]
num_inputs = 3
num_hidden = 2
num_outputs = 3
feed_forward = True
initial_connection = full_direct
activation_default = relu
activation_options = relu
activation_mutate_rate = 1.0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0.0
compatibility_disjoint_coefficient = 1.0
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.5
conn_delete_prob = 0.5
node_add_prob = 0.2
node_delete_prob = 0.2
enabled_default = True
enabled_mutate_rate = 0.01
enabled_rate_to_true_add = 0.0
enabled_rate_to_false_add = 0.0
single_structural_mutation = False
structural_mutation_surer = default
""" + "".join(
    f"{gene}_init_type = gaussian\n{gene}_init_mean = {mean}\n{gene}_init_stdev = {share}\n"
    f"{gene}_max_value = 30\n{gene}_min_value = -30\n{gene}_mutate_power = {0.5 * share}\n"
    f"{gene}_mutate_rate = {rate}\n{gene}_replace_rate = {0.1 * share}\n"
    for gene, mean, share, rate in [("bias", 3, 1, 0.7), ("response", 1, 0, 0), ("weight", 0, 1, 0.8)]
)


def rally(players: Sequence[Player | None], rng: random.Random, *, fines: bool) -> list[float]:
    """Each side's hits. With `fines` it also gains for time, and loses for standing or leaving the court.

    `None` is a wall, which serves and then returns every ball at a new angle.
    """
    x, y, tops, scores, hits = WIDTH / 2, HEIGHT / 2, [200, 200], [0.0, 0.0], [0, 0]
    angle = math.radians(rng.uniform(-30, 30))
    way = rng.choice([-1, 1]) if all(players) else 1 if players[1] else -1
    vx, vy = way * BALL_SPEED * math.cos(angle), BALL_SPEED * math.sin(angle)
    while 0 <= x <= WIDTH and max(hits) < MOST_HITS:
        x, y, side = x + vx, y + vy, int(vx > 0)
        if not 7 < y < HEIGHT - 7:
            vy = math.copysign(vy, HEIGHT / 2 - y)
        if (x - FACES[side]) * vx >= 0:
            offset = (y - tops[side]) / PADDLE * 2 - 1 if players[side] else rng.uniform(-0.8, 0.8)
            if abs(offset) <= 1:
                vx, vy = -vx, BALL_SPEED * offset
                hits[side] += bool(players[side])
        for side, player in enumerate(players):
            if player:
                outputs = player((tops[side], abs(PADDLES[side] - x), y))
                move = (0, -PADDLE_SPEED, PADDLE_SPEED)[outputs.index(max(outputs))]
                is_legal = 0 <= tops[side] + move <= HEIGHT - PADDLE
                tops[side] += move * is_legal
                scores[side] += 0.001 - 0.01 * (move == 0) - (not is_legal)
    return [hit + score * fines for hit, score in zip(hits, scores)]


def league(players: Sequence[Player], rng: random.Random, *, fines: bool) -> list[float]:
    totals = [0.0] * len(players)
    for pair in itertools.combinations(range(len(players)), 2):
        for index, score in zip(pair, rally([players[index] for index in pair], rng, fines=fines)):
            totals[index] += score
    return totals


def ours(seed: int, *, fines: bool) -> Player:
    rng = random.Random(seed)
    evolution = neatwork.Evolution(inputs=3, outputs=3, seed=seed, population=POPULATION)
    for _ in range(GENERATIONS):
        generation = evolution.ask()
        evolution.tell(generation, league([network.activate for network in generation.networks], rng, fines=fines))
    assert evolution.outcome
    return evolution.outcome.champion.activate


def theirs(seed: int, *, fines: bool) -> Player:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "settings.ini")).write_text(SETTINGS)
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        config = neat.Config(*parts, str(path))
    rng = random.Random(seed)
    random.seed(seed)

    def player(genome: neat.DefaultGenome) -> Player:
        activate: Player = neat.nn.FeedForwardNetwork.create(genome, config).activate
        return activate

    def evaluate(genomes: list[tuple[int, neat.DefaultGenome]], _: object) -> None:
        for (_, genome), score in zip(genomes, league([player(genome) for _, genome in genomes], rng, fines=fines)):
            genome.fitness = score

    return player(neat.Population(config).run(evaluate, GENERATIONS))


def returns(player: Player) -> float:
    """The balls that it returns before it misses one, of at most ten."""
    rng = random.Random(0)
    return statistics.mean(sum(rally(pair, rng, fines=False)) for pair in [(player, None), (None, player)] * 25)


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 1
    for fines, (name, evolve) in itertools.product([False, True], [("neatwork", ours), ("neat-python", theirs)]):
        scores = sorted(returns(evolve(seed, fines=fines)) for seed in range(first, first + SEEDS))
        reward = "hits and fines" if fines else "hits"
        print(f"{name}, on {reward}: median {statistics.median(scores):.1f}, from {scores[0]:.1f} to {scores[-1]:.1f}")
