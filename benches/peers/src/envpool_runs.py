"""Steps EnvPool's BipedalWalker at random, and prints the CPU seconds and the steps of its best batch size.

The argument is the seed.
"""

import json
import os
import sys
import time

# On one core, its worker and the caller take turns.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import envpool
import numpy as np

BATCHES = (4, 16, 64)
# At every batch size, long enough for an episode to run to its limit.
STEPS = 1600 * max(BATCHES)
SEED = int(sys.argv[1])


def measure(batch: int) -> tuple[float, int]:
    """Making the pool, its first reset and drawing the actions do not count."""
    pool = envpool.make_gymnasium("BipedalWalker-v3", num_envs=batch, num_threads=1, seed=SEED)
    actions = np.random.default_rng(SEED).uniform(-1, 1, (STEPS // batch, batch, 4)).astype(np.float32)
    pool.reset()
    started = time.process_time()
    for action in actions:
        pool.step(action)
    return time.process_time() - started, len(actions) * batch


print(json.dumps(min(map(measure, BATCHES), key=lambda run: run[0] / run[1])))
