"""Champions' scores on fresh episodes of Gymnasium's environments, raw and with no settings.

It needs `pip install swig` and then `pip install "gymnasium[box2d,mujoco]"`.

python environments.py [ENVIRONMENT STEPS SEED...]
"""

import statistics
import sys

import gymnasium

import neatwork.gym

RUNS = [
    ("LunarLander-v3", 500_000, [1, 2, 3]),
    ("LunarLander-v3", 1_000_000, [1, 2, 3]),
    ("Swimmer-v5", 500_000, [1, 2, 3]),
    ("Hopper-v5", 1_000_000, [1, 2, 3]),
    ("HalfCheetah-v5", 2_000_000, [1, 2, 3]),
    ("Walker2d-v5", 2_000_000, [1, 2, 3]),
]
FRESH_EPISODES = 100
# Training's seeds are all below this.
FIRST_FRESH_SEED = 2**31


def episode(policy: neatwork.gym.Policy, name: str, seed: int) -> float:
    with gymnasium.make(name) as environment:
        observation, _ = environment.reset(seed=seed)
        policy.reset()
        total, is_over = 0.0, False
        while not is_over:
            observation, reward, terminated, truncated, _ = environment.step(policy(observation))
            total, is_over = total + float(reward), terminated or truncated
    return total


def score(name: str, steps: int, seed: int) -> float:
    outcome = neatwork.gym.evolve(name, seed=seed, max_total_steps=steps, progress=False)
    fresh = statistics.mean(episode(outcome.policy, name, FIRST_FRESH_SEED + index) for index in range(FRESH_EPISODES))
    print(f"{name}, seed {seed}: {fresh:.0f} on fresh episodes; {outcome.steps:,} steps; {outcome}", file=sys.stderr)
    return fresh


if __name__ == "__main__":
    runs = [(sys.argv[1], int(sys.argv[2]), [int(seed) for seed in sys.argv[3:]])] if sys.argv[1:] else RUNS
    print("| Environment | Steps | Median | Each seed |\n|---|---|---|---|")
    for name, steps, seeds in runs:
        scores = [score(name, steps, seed) for seed in seeds]
        each = ", ".join(f"{one:.0f}" for one in scores)
        print(f"| {name} | {steps:,} | {statistics.median(scores):.0f} | {each} |", flush=True)
