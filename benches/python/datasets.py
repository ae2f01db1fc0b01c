"""Held-out scores on scikit-learn's wine and diabetes data, unscaled. It needs `pip install scikit-learn`.

python datasets.py [RUNS [FIRST_SEED]]
"""

import math
import statistics
import sys

import numpy as np
from sklearn.datasets import load_diabetes, load_wine
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split

import neatwork

EVALUATIONS = 20_000
HELD_OUT = 0.3


def wine(seed: int) -> float:
    """The accuracy of a champion whose fitness is the squared error of three outputs."""
    rows, classes = load_wine(return_X_y=True)
    rows, fresh, classes, answers = train_test_split(
        rows, classes, test_size=HELD_OUT, random_state=seed, stratify=classes
    )
    wanted = np.eye(3)[classes]
    outcome = neatwork.evolve(
        lambda net: -np.mean((net.activate_rows(rows) - wanted) ** 2),
        inputs=rows.shape[1],
        outputs=3,
        seed=seed,
        max_evaluations=EVALUATIONS,
        progress=False,
    )
    return float(np.mean(outcome.champion.activate_rows(fresh).argmax(axis=1) == answers))


def diabetes(seed: int) -> float:
    """The R² of a champion whose fitness is its squared error."""
    data = load_diabetes(return_X_y=True, scaled=False)
    rows, fresh, wanted, answers = train_test_split(*data, test_size=HELD_OUT, random_state=seed)
    outcome = neatwork.evolve(
        lambda net: -np.mean((net.activate_rows(rows)[:, 0] - wanted) ** 2),
        inputs=rows.shape[1],
        outputs=1,
        output_range=(-math.inf, math.inf),
        seed=seed,
        max_evaluations=EVALUATIONS,
        progress=False,
    )
    return float(r2_score(answers, outcome.champion.activate_rows(fresh)[:, 0]))


def main(runs: int = 11, first_seed: int = 1) -> None:
    for task in [wine, diabetes]:
        scores = [task(seed) for seed in range(first_seed, first_seed + runs)]
        print(f"{task.__name__}: {statistics.median(scores):.2f} ({min(scores):.2f} to {max(scores):.2f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
