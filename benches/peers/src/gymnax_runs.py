"""Plays copies of a network in gymnax, and prints the CPU seconds and the steps of its best way.

The arguments are the environment, the network as JSON, and a row of inputs with its outputs.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

# JAX sizes its thread pools as it loads.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import gymnax
import jax
import jax.numpy as jnp

ACTIVATIONS = {"identity": lambda z: z, "tanh": jnp.tanh, "sin": jnp.sin, "sigmoid": jax.nn.sigmoid}
BATCHES = (64, 512, 4096)
STEPS = 2_000_000

NAME, NETWORK, (ROW, ANSWER) = json.loads(sys.argv[1])
ENV, PARAMS = gymnax.make(NAME)
Policy = Callable[[Any, Any], Any]


def link_by_link() -> tuple[Any, Policy]:
    """The weights and the policy, as one expression that XLA can fuse."""
    nodes = NETWORK["nodes"]

    def policy(weights: Any, inputs: Any) -> Any:
        values = dict(enumerate(inputs))
        for node, (bias, *own) in zip(nodes, weights):
            total = sum((values[link["from"]] * weight for link, weight in zip(node["links"], own)), bias)
            values[node["id"]] = ACTIVATIONS[node["activation"]](node["gain"] * total)
        return jnp.stack([values[output] for output in NETWORK["outputs"]])

    return [[node["bias"], *(link["weight"] for link in node["links"])] for node in nodes], policy


def layer_by_layer() -> tuple[Any, Policy]:
    """The weights and the policy, with a matrix for each pair of linked layers."""
    depths = dict.fromkeys(range(NETWORK["inputs"]), 0)
    for node in NETWORK["nodes"]:
        depths[node["id"]] = 1 + max(depths[link["from"]] for link in node["links"])
    layers = [[n for n in NETWORK["nodes"] if depths[n["id"]] == d] for d in range(1, 1 + max(depths.values()))]
    ids = [list(range(NETWORK["inputs"])), *([node["id"] for node in layer] for layer in layers)]
    weights = []
    for layer in layers:
        links = [{link["from"]: link["weight"] for link in node["links"]} for node in layer]
        read = {depths[source] for own in links for source in own}
        matrices = {depth: jnp.array([[own.get(id, 0.0) for id in ids[depth]] for own in links]) for depth in read}
        weights.append((matrices, jnp.array([node["bias"] for node in layer])))

    def policy(weights: Any, inputs: Any) -> Any:
        values = [inputs]
        for (node, *_), (matrices, biases) in zip(layers, weights):
            total = sum((matrix @ values[depth] for depth, matrix in matrices.items()), biases)
            values.append(ACTIVATIONS[node["activation"]](node["gain"] * total))
        return values[-1]

    return weights, policy


def measure(weights: Any, policy: Policy, batch: int) -> tuple[float, int]:
    """Steps after an episode's end count too. Compiling does not, and nothing is bred."""
    assert jnp.allclose(policy(weights, jnp.array(ROW)), jnp.array(ANSWER), atol=1e-3)

    def episode(weights: Any, key: Any) -> Any:
        def step(carry: Any, _: None) -> tuple[Any, None]:
            inputs, state, total, ended = carry
            outputs = policy(weights, inputs)
            action = jnp.argmax(outputs) if len(outputs) > 1 else 4 * outputs - 2
            inputs, state, reward, done, _info = ENV.step_env(key, state, action, PARAMS)
            return (inputs, state, total + jnp.where(ended, 0, reward), ended | done), None

        start = *ENV.reset_env(key, PARAMS), 0.0, False
        return jax.lax.scan(step, start, length=PARAMS.max_steps_in_episode)[0][2]

    key, play = jax.random.key(0), jax.jit(jax.vmap(episode))
    copies = jax.tree.map(lambda own: own + 0.1 * jax.random.normal(key, (batch, *jnp.shape(own))), weights)
    keys, steps = jax.random.split(key, batch), batch * PARAMS.max_steps_in_episode
    play(copies, keys).block_until_ready()
    calls, started = 1 + STEPS // steps, time.process_time()
    for _ in range(calls):
        play(copies, keys).block_until_ready()
    return time.process_time() - started, calls * steps


runs = [measure(*way(), batch) for way in (link_by_link, layer_by_layer) for batch in BATCHES]
print(json.dumps(min(runs, key=lambda run: run[0] / run[1])))
