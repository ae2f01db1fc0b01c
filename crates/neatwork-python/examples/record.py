"""Evolves a policy and records an episode of it as a GIF. It needs `pip install "gymnasium[classic-control]" pillow`.

python record.py [ENVIRONMENT [STEPS]]
"""

import sys

import gymnasium
import numpy as np
from PIL import Image

import neatwork.gym


def main(name: str = "Acrobot-v1", steps: str = "100_000") -> None:
    outcome = neatwork.gym.evolve(name, seed=1, max_total_steps=int(steps), workers=2)
    print(outcome)

    frames, total, is_over = [], 0.0, False
    with gymnasium.make(name, render_mode="rgb_array") as environment:
        observation, info = environment.reset(seed=0)
        outcome.policy.reset()
        while not is_over:
            frames.append(Image.fromarray(np.asarray(environment.render())))
            observation, reward, terminated, truncated, info = environment.step(outcome.policy(observation, info))
            total, is_over = total + float(reward), terminated or truncated
        milliseconds = 1000 / environment.metadata["render_fps"]
    frames[0].save("champion.gif", save_all=True, append_images=frames[1:], duration=milliseconds, loop=0)
    print(f"champion.gif shows an episode that scored {total:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
