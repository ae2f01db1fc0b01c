"""Does one job from python_runs.rs, and prints its CPU seconds, its units and its links."""

import json
import math
import random
import sys
import tempfile
import time

import neat

# The paper's settings, as near as neat-python comes.
SETTINGS = """
[NEAT]
pop_size = {population}
seed = {seed}
fitness_criterion = max
fitness_threshold = 0
no_fitness_termination = True
reset_on_extinction = True
[DefaultSpeciesSet]
compatibility_threshold = 3.0
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 15
species_elitism = 1
[DefaultReproduction]
elitism = 1
survival_threshold = 0.2
min_species_size = 1
[DefaultGenome]
num_inputs = {inputs}
num_outputs = 1
num_hidden = 0
feed_forward = True
initial_connection = full_direct
compatibility_disjoint_coefficient = 1.0
compatibility_weight_coefficient = 0.4
conn_add_prob = 0.05
node_add_prob = 0.03
conn_delete_prob = 0
node_delete_prob = 0
single_structural_mutation = False
structural_mutation_surer = default
enabled_default = True
enabled_mutate_rate = 0
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
activation_default = sigmoid
activation_options = sigmoid
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
"""
NUMBER = """
{name}_init_type = gaussian
{name}_init_mean = {mean}
{name}_init_stdev = {spread}
{name}_min_value = -8
{name}_max_value = 8
{name}_mutate_power = {spread}
{name}_mutate_rate = 0.72
{name}_replace_rate = 0.08
"""
POLES = ((0.1, 0.5, 2), (0.01, 0.05, 4))


def evolve(inputs, seed, population, generations, score):
    """`score` gives a network's fitness, and the units of work that it took."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(SETTINGS.format(inputs=inputs, seed=seed, population=population))
        for name, mean, spread in (("weight", 0, 1), ("bias", 0, 1), ("response", 1, 0)):
            file.write(NUMBER.format(name=name, mean=mean, spread=spread))
        file.flush()
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet
        config = neat.Config(*parts, neat.DefaultStagnation, file.name)
    units = 0

    def evaluate(genomes, _):
        nonlocal units
        for _, genome in genomes:
            genome.fitness, work = score(neat.nn.FeedForwardNetwork.create(genome, config))
            units += work

    run = neat.Population(config)
    run.run(evaluate, generations)
    sizes = [sum(genome.size()) for genome in run.population.values()]
    return units, sum(sizes) / len(sizes)


def xor(*run):
    def score(network):
        errors = (abs(network.activate((a, b))[0] - (a ^ b)) for a in (0, 1) for b in (0, 1))
        return (4 - sum(errors)) ** 2, 1

    return evolve(2, *run, score)


def rates(force, state):
    push, mass, terms = force, 1.0, []
    for m, length, at in POLES:
        sin, cos, spin = math.sin(state[at]), math.cos(state[at]), state[at + 1]
        pull = 0.000002 * spin / (m * length) - 9.8 * sin
        push += m * length * spin * spin * sin + 0.75 * m * cos * pull
        mass += m * (1 - 0.75 * cos * cos)
        terms.append((length, cos, pull))
    cart = push / mass
    long, short = (-0.75 * (cart * cos + pull) / length for length, cos, pull in terms)
    return state[1], cart, state[3], long, state[5], short


def runge_kutta(force, state):
    k1 = rates(force, state)
    k2 = rates(force, [x + 0.005 * k for x, k in zip(state, k1)])
    k3 = rates(force, [x + 0.005 * k for x, k in zip(state, k2)])
    k4 = rates(force, [x + 0.01 * k for x, k in zip(state, k3)])
    return [x + 0.01 / 6 * (a + 2 * (b + c) + d) for x, a, b, c, d in zip(state, k1, k2, k3, k4)]


def pole(seed, population, generations, limit):
    def score(network):
        state = [0, 0, 0.07, 0, 0, 0]
        for action in range(limit):
            inputs = [x / scale for x, scale in zip(state, (4.8, 2, 0.52, 2, 0.52, 2))]
            force = 20 * (network.activate(inputs)[0] - 0.5)
            state = runge_kutta(force, runge_kutta(force, state))
            if abs(state[0]) > 2.4 or max(abs(state[2]), abs(state[4])) > math.radians(36):
                return action, action + 1
        return limit, limit

    return evolve(6, seed, population, generations, score)


def activation(inputs, links):
    sources = {}
    for to, source, weight in links:
        # Its sigmoid has a gain of 5.
        sources.setdefault(to, []).append((source, weight / 5))
    functions = neat.activations.sigmoid_activation, neat.aggregations.sum_aggregation
    nodes = [(to, *functions, 0.0, 1.0, into) for to, into in sources.items()]
    network = neat.nn.FeedForwardNetwork(list(range(inputs)), [max(sources)], nodes)
    row, count = [random.uniform(-1, 1) for _ in range(inputs)], 2_000_000 // len(links)
    for _ in range(count):
        network.activate(row)
    return count, len(links)


job, *arguments = json.loads(sys.argv[1])
started = time.process_time()
work = {"xor": xor, "pole": pole, "activation": activation}[job](*arguments)
print(json.dumps([time.process_time() - started, *work]))
