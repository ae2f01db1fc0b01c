"""Checks imports against neat-python, and ONNX exports against onnxruntime.

interop.py PATH_TO_NEATWORK
"""

import contextlib
import io
import itertools
import json
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import neat
import numpy as np
import onnxruntime
from neat.export import export_network_json
from numpy.typing import ArrayLike, NDArray

Rows = Sequence[Sequence[float]]
Links = list[tuple[int, float]]
# Each node's activation, and each link's ends, by neat-python's keys.
Shape = tuple[frozenset[tuple[int, str]], frozenset[tuple[int, int]]]

PROGRAM = str(Path(sys.argv[1]).resolve())
FOLDER = Path(tempfile.mkdtemp())
ACTIVATIONS = neat.activations.ActivationFunctionSet().functions
AGGREGATIONS = neat.aggregations.AggregationFunctionSet().functions
BOUNDED = ["sigmoid", "tanh", "gauss", "clamped", "hat"]
INPUTS, HIDDEN, OUTPUTS = [-1, -2, -3], [20, 21, 22], list(range(len(AGGREGATIONS)))
NEAT_TOLERANCE, ONNX_TOLERANCE = 1e-4, 1e-5
DT = 0.05
STARTS = [
    None,
    "unconnected",
    "full",
    "full_nodirect",
    "full_direct",
    "partial 0.5",
    "partial_nodirect 0.25",
    "partial_direct 0.75",
    "fs_neat",
    "fs_neat_nohidden",
    "fs_neat_hidden",
]


class Node(NamedTuple):
    """A node as neat-python's networks take it."""

    key: int
    activation: Any
    aggregation: Any
    bias: float
    response: float
    links: Links


def neatwork(*arguments: str, text: str = "") -> str:
    done = subprocess.run([PROGRAM, *arguments], input=text, capture_output=True, text=True, cwd=FOLDER, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def activate(path: Path, rows: Rows) -> NDArray[np.float64]:
    printed = neatwork("activate", str(path), text="".join(",".join(map(repr, row)) + "\n" for row in rows))
    return np.array([line.split(",") for line in printed.splitlines()], dtype=float)


def gap(ours: ArrayLike, theirs: ArrayLike) -> float:
    assert np.shape(ours) == np.shape(theirs)
    return float(np.abs(np.subtract(ours, theirs)).max())


def random_rows(width: int, rng: random.Random) -> Rows:
    return [[rng.uniform(-1, 1) for _ in range(width)] for _ in range(20)]


def random_nodes(activation: str, is_recurrent: bool, rng: random.Random) -> list[Node]:
    """Bounded hidden nodes, and an output of the activation for each aggregation."""
    # Near its pole, the inverse magnifies any rounding error, so its bias keeps it away.
    offset = 4 if activation in ("inv", "log") else 0
    nodes = []
    for index, key in enumerate(HIDDEN + OUTPUTS):
        sources = INPUTS + (HIDDEN if is_recurrent else HIDDEN[:index])
        links = [(source, rng.uniform(-1, 1)) for source in rng.sample(sources, rng.randint(1, 3))]
        if key in HIDDEN:
            functions, bias = (ACTIVATIONS[rng.choice(BOUNDED)], AGGREGATIONS["sum"]), 0
        else:
            functions, bias = (ACTIVATIONS[activation], list(AGGREGATIONS.values())[key]), offset
        nodes.append(Node(key, *functions, bias + rng.uniform(-0.5, 0.5), rng.uniform(-1, 1), links))
    return nodes


def onnx_outputs(path: Path, rows: Rows) -> Iterator[NDArray[np.float32]]:
    """Runs the rows in turn, each beside its negation in a batch of two."""
    neatwork("export", str(path), "--to", "onnx", "--out", "net.onnx")
    session = onnxruntime.InferenceSession(FOLDER / "net.onnx")
    feed = {port.name: np.zeros((2, port.shape[1]), np.float32) for port in session.get_inputs()}
    for row in np.array(rows, np.float32):
        outputs, *state = session.run(None, feed | {"inputs": np.stack([-row, row])})
        feed.update(zip(["state"], state))
        yield outputs[1]


def imported(network: Any, *flags: str, version: str = neat.__version__) -> Path:
    export_network_json(network, str(FOLDER / "theirs.json"), metadata={"neat_python_version": version})
    path = FOLDER / "net.json"
    path.unlink(missing_ok=True)
    neatwork("import", "theirs.json", "--out", str(path), *flags)
    return path


def compare(path: Path, rows: Rows, wanted: Rows) -> tuple[float, float]:
    ours = activate(path, rows)
    gaps = gap(ours, wanted), gap(ours, list(onnx_outputs(path, rows)))
    assert gaps[0] < NEAT_TOLERANCE and gaps[1] < ONNX_TOLERANCE, (gaps, path.read_text())
    return gaps


def check_networks(rng: random.Random) -> Iterator[tuple[float, float]]:
    for activation, is_recurrent in itertools.product(ACTIVATIONS, [False, True] * 2):
        kind = neat.nn.RecurrentNetwork if is_recurrent else neat.nn.FeedForwardNetwork
        network = kind(INPUTS, OUTPUTS, random_nodes(activation, is_recurrent, rng))
        path, rows = imported(network), random_rows(len(INPUTS), rng)
        wanted = [network.activate(row) for row in rows]
        yield compare(path, rows, wanted)
        if activation == "sin":
            # Within ±60, neatwork's own sine is the same function.
            path.write_text(path.read_text().replace("held_sin", "sin"))
            yield compare(path, rows, wanted)


def check_ties() -> Iterator[tuple[float, float]]:
    """Terms of equal size into maxabs, in every order."""
    rows = list(itertools.product([-1.0, 1.0], repeat=len(INPUTS)))
    identity, maxabs = ACTIVATIONS["identity"], AGGREGATIONS["maxabs"]
    hidden = Node(20, identity, maxabs, 0, 1, [(-3, 1), (-2, 1)])
    orders = list(itertools.permutations([-1, -2, 20]))
    outputs = [Node(key, identity, maxabs, 0, -1, [(source, 1) for source in orders[key]]) for key in range(6)]
    for kind in [neat.nn.FeedForwardNetwork, neat.nn.RecurrentNetwork]:
        network = kind(INPUTS, list(range(6)), [hidden, *outputs])
        yield compare(imported(network), rows, [network.activate(row) for row in rows])


def exponential_steps(nodes: list[Node], time_constants: list[float], rows: Rows) -> Rows:
    """Exponential Euler, the rule of neat-python 2.1, around the installed version's nodes."""
    network = neat.nn.RecurrentNetwork(INPUTS, [node.key for node in nodes], nodes)
    state, outputs = {node.key: 0.0 for node in nodes}, []
    for row in rows:
        network.values[network.active].update(state)
        for node, seconds, target in zip(nodes, time_constants, network.activate(row)):
            state[node.key] = target + math.exp(-DT / seconds) * (state[node.key] - target)
        outputs.append([state[key] for key in OUTPUTS])
    return outputs


def check_ctrnns(rng: random.Random) -> Iterator[tuple[float, float]]:
    for activation in ACTIVATIONS:
        nodes, rows = random_nodes(activation, True, rng), random_rows(len(INPUTS), rng)
        time_constants = [rng.uniform(DT, 10 * DT) for _ in nodes]
        leaky = {node.key: neat.ctrnn.CTRNNNodeEval(seconds, *node[1:]) for node, seconds in zip(nodes, time_constants)}
        network = neat.ctrnn.CTRNN(INPUTS, OUTPUTS, leaky)
        yield compare(imported(network, "--dt", str(DT)), rows, [network.advance(row, DT, DT) for row in rows])
        later = imported(network, "--dt", str(DT), version="2.1.0")
        yield compare(later, rows, exponential_steps(nodes, time_constants, rows))


def check_no_inputs() -> None:
    """A counter: its one node adds 1 to its last value."""
    link = {"from": 0, "weight": 1, "delayed": True}
    node = {"id": 0, "activation": "identity", "gain": 1, "bias": 1, "links": [link]}
    path = FOLDER / "counter.json"
    path.write_text(
        json.dumps({"format": "neatwork-network", "version": 1, "inputs": 0, "outputs": [0], "nodes": [node]})
    )
    assert gap(list(onnx_outputs(path, [[]] * 3)), [[1], [2], [3]]) == 0


def check_tables(rng: random.Random) -> None:
    """A table of a leaky ramp with a bump, at the points that docs/formats.md gives."""
    steps = np.arange(-1024, 1025)
    points = 16 * steps / (1280 - np.abs(steps))

    def function(z: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.maximum(z, z / 10) + np.exp(-z * z))

    table = {"name": "bump", "slopes": [0.1, 1], "values": function(points).tolist()}
    link = {"from": 0, "weight": 1, "delayed": False}
    node = {"id": 1, "activation": {"table": 0}, "gain": 1, "bias": 0, "links": [link]}
    file = {"format": "neatwork-network", "version": 2, "inputs": 1, "outputs": [1], "nodes": [node]}
    path = FOLDER / "table.json"
    path.write_text(json.dumps(file | {"neatwork-tables": [table]}))
    rows = [[0.0], [64.0], [-64.0], *([rng.uniform(-size, size)] for size in [1, 10, 200] * 50)]
    compare(path, rows, function(np.array(rows)).tolist())


def import_settings(population: int, **genome: object) -> Any:
    """Writes settings for XOR's shape, imports them, and returns them as neat-python reads them."""
    keys: dict[str, object] = {
        "num_inputs": 2,
        "num_outputs": 1,
        "compatibility_disjoint_coefficient": 1,
        "compatibility_weight_coefficient": 0.5,
        "conn_add_prob": 0.8,
        "conn_delete_prob": 0.1,
        "node_add_prob": 0.5,
        "node_delete_prob": 0.1,
        "activation_default": "tanh",
        "activation_options": "gauss sigmoid tanh",
        "activation_mutate_rate": 0.2,
        "aggregation_options": "sum",
        "aggregation_mutate_rate": 0,
        "enabled_default": True,
        "enabled_mutate_rate": 0,
    }
    for name, mean, deviation in [("weight", 0, 0.5), ("bias", 0, 0.5), ("response", 1, 0)]:
        numbers = {"init_mean": mean, "init_stdev": deviation, "min_value": -1, "max_value": 1}
        numbers |= {"mutate_rate": deviation, "mutate_power": deviation, "replace_rate": 0}
        keys |= {f"{name}_{key}": value for key, value in numbers.items()}
    lines = [f"{key} = {value}" for key, value in (keys | genome).items() if value is not None]
    run = f"pop_size = {population}\nfitness_criterion = max\nfitness_threshold = 4\n"
    run += "reset_on_extinction = False\nno_fitness_termination = False\nseed = 1"
    species = "[DefaultSpeciesSet]\ncompatibility_threshold = 100\n[DefaultStagnation]\n[DefaultReproduction]"
    path = FOLDER / "theirs.ini"
    path.write_text("\n".join(["[NEAT]", run, "[DefaultGenome]", *lines, species]))
    (FOLDER / "settings.toml").unlink(missing_ok=True)
    neatwork("import", str(path), "--out", "settings.toml")
    classes = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    return neat.Config(*classes, str(path))


def their_shapes(config: Any) -> set[Shape]:
    # It warns on standard error of the starts that it has renamed.
    with contextlib.redirect_stderr(io.StringIO()):
        founders = neat.Population(config).population.values()
    shapes = set()
    for founder in founders:
        # A saved champion also lacks whatever leads to no output.
        genome = founder.get_pruned_copy(config.genome_config)
        # Each genome's hidden nodes have keys of their own.
        rank = {key: index for index, key in enumerate(sorted(genome.nodes))}
        nodes = frozenset((rank[key], node.activation) for key, node in genome.nodes.items())
        shapes.add((nodes, frozenset((rank.get(a, a), rank[b]) for a, b in genome.connections)))
    return shapes


def champion_shape(config: Any, task: str, seed: int, population: int, generations: int) -> Shape:
    """Runs the imported settings. The champion's weights must give the same outputs in neat-python."""
    folder = Path(tempfile.mkdtemp(dir=FOLDER))
    flags = f"--seed {seed} --population {population} --generations {generations} --keep-going".split()
    neatwork("run", task, "--config", "settings.toml", "--max-steps", "200", "--out", str(folder), *flags)
    file = json.loads((folder / "champion.json").read_text())
    hidden = [node["id"] for node in file["nodes"] if node["id"] not in file["outputs"]]
    inputs = [-1 - index for index in range(file["inputs"])]
    keys = dict(enumerate(inputs)) | {position: key for key, position in enumerate(file["outputs"] + hidden)}
    nodes, names = [], set()
    for node in file["nodes"]:
        key, name = keys[node["id"]], node["activation"].removeprefix("held_")
        links = [(keys[link["from"]], link["weight"]) for link in node["links"]]
        nodes.append(Node(key, ACTIVATIONS[name], AGGREGATIONS["sum"], node["bias"], 1, links))
        names.add((key, name))
    kind = neat.nn.FeedForwardNetwork if config.genome_config.feed_forward else neat.nn.RecurrentNetwork
    network, rows = kind(inputs, [0], nodes), random_rows(len(inputs), random.Random(seed))[:8]
    wanted = [network.activate(row) for row in rows]
    assert gap(activate(folder / "champion.json", rows), wanted) < NEAT_TOLERANCE, file
    return frozenset(names), frozenset((source, node.key) for node in nodes for source, _ in node.links)


def check_first_generations() -> int:
    """Every founder must have a shape that neat-python's have, and vary if theirs do."""
    cases: list[dict[str, object]] = [
        {"initial_connection": start, "feed_forward": forward, "num_hidden": hidden}
        for start, forward, hidden in itertools.product(STARTS, [True, False], [0, 2])
    ]
    plain = {"initial_connection": "full", "feed_forward": True, "num_hidden": 1}
    for default in ["random", None, "sin", "softplus"]:
        cases.append(plain | {"activation_default": default, "activation_options": "abs sin softplus"})
    for case in cases:
        config = import_settings(2000, **case)
        theirs = their_shapes(config)
        ours = {champion_shape(config, "xor", seed, 2, 1) for seed in range(12 if len(theirs) > 1 else 2)}
        assert ours <= theirs and (len(ours) > 1) == (len(theirs) > 1), (case, ours)
    return len(cases)


def check_later_generations() -> None:
    """Mutations must keep to networks that neat-python has."""
    for forward, task in [(True, "xor"), (False, "double-pole-hidden")]:
        config = import_settings(2, initial_connection="fs_neat", feed_forward=forward, num_hidden=0)
        shapes = [champion_shape(config, task, seed, 100, 20) for seed in range(5)]
        assert any(len(nodes) > 2 for nodes, _ in shapes), "no champion grew"


def main() -> None:
    rng = random.Random(1)
    for name, checks in [("networks", check_networks(rng)), ("ties", check_ties()), ("CTRNNs", check_ctrnns(rng))]:
        gaps = list(checks)
        to_neat, to_onnx = np.max(gaps, 0)
        print(f"{len(gaps)} {name}. Largest gap to neat-python {to_neat:.1e}, to onnxruntime {to_onnx:.1e}")
    check_no_inputs()
    check_tables(rng)
    check_later_generations()
    print(f"{check_first_generations()} settings files start as in neat-python")


if __name__ == "__main__":
    main()
