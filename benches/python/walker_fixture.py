"""Writes what the walker's tests compare with: Gymnasium's terrain statistics, and its steps from given poses.

    python benches/python/walker_fixture.py crates/neatwork-tasks/tests/fixtures/gymnasium-walker.json

It needs `pip install "gymnasium[box2d]"`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

CELL = 14 / 30
TERRAINS = 2000
STEPS = 30


def cells(walker: Any) -> NDArray[np.float64]:
    """The height at the left and right of each cell: that of the ground's line, or of a block above it."""
    heights = np.stack([walker.terrain_y[:-1], walker.terrain_y[1:]], axis=1)
    for body in walker.terrain:
        xs, ys = np.transpose(body.fixtures[0].shape.vertices)
        if len(xs) == 4:
            span = slice(round(xs.min() / CELL), round(xs.max() / CELL))
            heights[span] = np.maximum(heights[span], ys.max())
    return heights


def statistics(ground: NDArray[np.float64]) -> list[Any]:
    """The mean height, the mean square of the rises, the level cells, and the walls up and down by height."""
    rises, walls = ground[:, 1] - ground[:, 0], (ground[1:, 0] - ground[:-1, 1]) / CELL
    counts = [np.sum(abs(walls - height) < 0.1) for height in (-4, -2, -1, 0.25, 1, 2, 4)]
    return [ground.mean(), np.mean(rises**2), np.sum(abs(rises) < 1e-5), *counts]


def is_whole(walker: Any) -> bool:
    """Box2D pulls a joint apart for a step at an impact, which no pose describes."""
    return all((joint.anchorA - joint.anchorB).length < 0.002 for joint in walker.joints)


def course(name: str) -> dict[str, object]:
    walker: Any = gymnasium.make(name).unwrapped
    measures = []
    for seed in range(TERRAINS):
        walker.reset(seed=seed)
        measures.append(statistics(cells(walker)))

    # It is dropped at many places along one course, and moves at random.
    rng = np.random.default_rng(0)
    steps: list[dict[str, object]] = []
    while len(steps) < STEPS:
        walker.reset(seed=0)
        place = rng.integers(15, 180)
        shift = (place * CELL - walker.hull.position.x, cells(walker)[place - 2 : place + 2].max() - 3.2)
        for body in [walker.hull, *walker.legs]:
            body.position += shift
        for _ in range(rng.integers(5, 40)):
            before = walker.step(rng.uniform(-1, 1, 4))[0]
        hull, action, was_whole = walker.hull, rng.uniform(-1, 1, 4), is_whole(walker)
        pose = [*hull.position, *hull.linearVelocity, hull.angle, *(joint.angle for joint in walker.joints)]
        pose += [hull.angularVelocity, *(joint.speed for joint in walker.joints)]
        after, reward, has_ended, _, _ = walker.step(action)
        if was_whole and is_whole(walker) and not has_ended:
            values = {"pose": pose, "before": before, "action": action, "after": after, "reward": reward}
            steps.append({key: rounded(value) for key, value in values.items()})
    summary = {"means": rounded(np.mean(measures, axis=0)), "deviations": rounded(np.std(measures, axis=0))}
    return {**summary, "cells": rounded(cells(walker)), "steps": steps}


def rounded(values: Any) -> Any:
    return np.round(np.asarray(values, float), 5).tolist()


if __name__ == "__main__":
    courses = [course(name) for name in ("BipedalWalker-v3", "BipedalWalkerHardcore-v3")]
    file = {"source": f"Gymnasium {gymnasium.__version__}", "courses": courses}
    Path(sys.argv[1]).write_text(json.dumps(file, separators=(",", ":")) + "\n")
