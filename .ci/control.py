"""Checks that champions of the control tasks and the walker score the same in Gymnasium, as exported to ONNX.

control.py PATH_TO_NEATWORK
"""

import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import numpy as np
import onnxruntime
from numpy.typing import NDArray

Outputs = NDArray[np.float32]

PROGRAM = str(Path(sys.argv[1]).resolve())
EVALUATIONS = 10_000
OUR_EPISODES = 5_000
# The two draw different starts, so their means may differ by this many standard errors.
TOLERANCE = 4


class Task(NamedTuple):
    name: str
    environment: str
    action: Callable[[Outputs], object]
    # An idle network scores alike anywhere, so the champion must beat this.
    least_score: float
    # In Gymnasium, which is slow: more where scores vary more.
    episodes: int
    # What a reconstruction may differ by, beyond luck.
    margin: float = 0


TASKS = [
    Task("cart-pole", "CartPole-v1", lambda outputs: int(outputs[0] > 0.5), 400, 20),
    Task("acrobot", "Acrobot-v1", lambda outputs: int(outputs.argmax()), -150, 100),
    Task("pendulum", "Pendulum-v1", lambda outputs: 4 * (outputs - 0.5), -600, 500),
    Task("mountain-car", "MountainCarContinuous-v0", lambda outputs: 2 * (outputs - 0.5), 80, 100),
    Task("walker", "BipedalWalker-v3", lambda outputs: 2 * outputs - 1, 100, 30, margin=10),
]


def neatwork(*arguments: object) -> str:
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def play(task: Task, environment: gymnasium.Env[Any, Any], network: onnxruntime.InferenceSession, seed: int) -> float:
    observation, _ = environment.reset(seed=seed)
    total = 0.0
    while True:
        outputs = network.run(None, {"inputs": observation[np.newaxis]})[0][0]
        observation, reward, is_terminated, is_truncated, _ = environment.step(task.action(outputs))
        total += float(reward)
        if is_terminated or is_truncated:
            return total


def check(task: Task, folder: Path) -> None:
    champion, exported = folder / "run" / "champion.json", folder / "champion.onnx"
    neatwork("run", task.name, "--seed", 1, "--max-evaluations", EVALUATIONS, "--out", folder / "run")
    ours = json.loads(neatwork("eval", task.name, champion, "--trials", OUR_EPISODES, "--seed", 2, "--json"))
    neatwork("export", champion, "--to", "onnx", "--out", exported)

    environment, network = gymnasium.make(task.environment), onnxruntime.InferenceSession(exported)
    scores = [play(task, environment, network, seed) for seed in range(task.episodes)]
    theirs = statistics.fmean(scores)
    deviation = max(ours["sd"], statistics.stdev(scores))
    allowed = task.margin + TOLERANCE * deviation * math.sqrt(1 / OUR_EPISODES + 1 / task.episodes)
    print(f"{task.name}: {ours['fitness']:.2f} here and {theirs:.2f} in Gymnasium, which may differ by {allowed:.2f}")
    assert theirs > task.least_score, "the champion has not learnt the task"
    assert abs(ours["fitness"] - theirs) <= allowed, "the scores differ"


def main() -> None:
    for task in TASKS:
        with tempfile.TemporaryDirectory() as folder:
            check(task, Path(folder))


if __name__ == "__main__":
    main()
