"""Trains a 960-32-5 network in neatwork and in scikit-learn: one thread, Adam, batches of 32.

    pip install scikit-learn && python3 benches/peers/training.py
"""

import subprocess
import time
import warnings

import numpy as np
import sklearn
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

CASES, EPOCHS = 4000, 20
OURS = "cargo run --quiet --release -p neatwork-benches --bin training".split()


def theirs():
    inputs = np.random.default_rng(1).uniform(-1, 1, (CASES, 960)).astype(np.float32)
    model = MLPClassifier((32,), "tanh", batch_size=32, max_iter=EPOCHS, n_iter_no_change=EPOCHS)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        started = time.perf_counter()
        model.fit(inputs, np.arange(CASES) % 5)
        return CASES * model.n_iter_ / (time.perf_counter() - started)


ours, peer = np.max([(float(subprocess.check_output(OURS)), theirs()) for _ in range(3)], axis=0)
print(f"Cases a second: neatwork {ours:.0f}, scikit-learn {sklearn.__version__} {peer:.0f}, ratio {ours / peer:.1f}")
