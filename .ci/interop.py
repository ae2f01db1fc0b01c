"""Checks imports against neat-python, and ONNX exports against onnxruntime.

    interop.py PATH_TO_NEATWORK
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import neat
import numpy as np
import onnxruntime
from neat.export import export_network_json

PROGRAM = str(Path(sys.argv[1]).resolve())
FOLDER = Path(tempfile.mkdtemp())
ACTIVATIONS = neat.activations.ActivationFunctionSet().functions
AGGREGATIONS = neat.aggregations.AggregationFunctionSet().functions
BOUNDED = ["sigmoid", "tanh", "gauss", "clamped", "hat"]
INPUTS, HIDDEN, OUTPUTS = [-1, -2, -3], [20, 21, 22], list(range(len(AGGREGATIONS)))


def neatwork(*arguments, rows=()):
    text = "".join(",".join(map(repr, row)) + "\n" for row in rows)
    command = [PROGRAM, *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=FOLDER)
    assert done.returncode == 0, done.stderr
    return np.array([line.split(",") for line in done.stdout.splitlines()], dtype=float)


def generated(activation, kind, rng):
    """Bounded hidden nodes, and an output of the activation for each aggregation."""
    # Near its pole, the inverse magnifies any rounding error, so its bias keeps it away.
    offset = 4 if activation in ("inv", "log") else 0
    nodes = []
    for index, key in enumerate(HIDDEN + OUTPUTS):
        sources = INPUTS + (HIDDEN if kind is neat.nn.RecurrentNetwork else HIDDEN[:index])
        links = [(source, rng.uniform(-1, 1)) for source in rng.sample(sources, rng.randint(1, 3))]
        if key in HIDDEN:
            functions, bias = (ACTIVATIONS[rng.choice(BOUNDED)], AGGREGATIONS["sum"]), 0
        else:
            functions, bias = (ACTIVATIONS[activation], list(AGGREGATIONS.values())[key]), offset
        nodes.append((key, *functions, bias + rng.uniform(-0.5, 0.5), rng.uniform(-1, 1), links))
    return kind(INPUTS, OUTPUTS, nodes)


def onnx_outputs(rows):
    """Runs the rows in turn, each beside its negation in a batch of two."""
    session = onnxruntime.InferenceSession(FOLDER / "net.onnx")
    feed = {port.name: np.zeros((2, port.shape[1]), np.float32) for port in session.get_inputs()}
    for row in np.array(rows, np.float32):
        outputs, *state = session.run(None, feed | {"inputs": np.stack([-row, row])})
        feed.update(zip(["state"], state))
        yield outputs[1]


def check(activation, rows, wanted):
    ours = neatwork("activate", "net.json", rows=rows)
    neatwork("export", "net.json", "--to", "onnx", "--out", "net.onnx")
    gaps = [np.abs(ours - other).max() for other in (wanted, list(onnx_outputs(rows)))]
    assert gaps[0] < 1e-4 and gaps[1] < 1e-5, (activation, gaps)
    return gaps


def main():
    rng, gaps = random.Random(1), []
    for activation in ACTIVATIONS:
        for kind in [neat.nn.FeedForwardNetwork, neat.nn.RecurrentNetwork] * 2:
            network = generated(activation, kind, rng)
            rows = [[rng.uniform(-1, 1) for _ in INPUTS] for _ in range(20)]
            export_network_json(network, str(FOLDER / "theirs.json"))
            neatwork("import", "theirs.json", "--out", "net.json")
            wanted = [network.activate(row) for row in rows]
            gaps.append(check(activation, rows, wanted))
            if activation == "sin":
                # Within ±60, neatwork's own sine is the same function.
                text = json.dumps(json.loads((FOLDER / "net.json").read_text()))
                (FOLDER / "net.json").write_text(text.replace("held_sin", "sin"))
                gaps.append(check(activation, rows, wanted))
    print("%d networks. Largest gap to neat-python %.1e, to onnxruntime %.1e" % (len(gaps), *np.max(gaps, 0)))


main()
