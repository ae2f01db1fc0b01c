"""A network with the spaces that it acts in."""

from __future__ import annotations

import json
from typing import Any

from gymnasium import spaces

from neatwork._native import Network
from neatwork._options import Path
from neatwork.gym._actions import actions_for, mask_in
from neatwork.gym._spaces import describe, restore

# A policy's file is its network's, with the spaces under this key.
KEY = "gymnasium"
VERSION = 1


def inputs_for(space: spaces.Space[Any]) -> int:
    try:
        return spaces.flatdim(space)
    except (NotImplementedError, ValueError):
        raise TypeError(
            f"the observation space {space} does not flatten to a fixed number of inputs; "
            "convert it with gymnasium.wrappers.TransformObservation"
        ) from None


class Policy:
    """A function from an observation to an action. Call `reset` at the start of each episode."""

    def __init__(self, network: Network, observation_space: spaces.Space[Any], action_space: spaces.Space[Any]) -> None:
        self.network, self.observation_space, self.action_space = network, observation_space, action_space
        self._actions = actions_for(action_space, network)
        inputs, outputs = inputs_for(observation_space), self._actions.outputs
        if (network.inputs, network.outputs) != (inputs, outputs):
            raise ValueError(f"the spaces need {inputs} inputs and {outputs} outputs, unlike {network}")

    def __call__(self, observation: Any, info: dict[str, Any] | None = None) -> Any:
        """The action. Give the `info` that came with the observation if that has an `action_mask`."""
        row: Any = spaces.flatten(self.observation_space, observation)
        return self._actions(self.network.activate(row), mask_in(observation, info))

    def reset(self) -> None:
        """Clears its memory."""
        self.network.reset()

    def save(self, path: Path) -> None:
        """Writes the network and both spaces as one file, which is also a network file."""
        file = json.loads(self.network.to_json())
        observations, actions = describe(self.observation_space), describe(self.action_space)
        file[KEY] = {"version": VERSION, "observations": observations, "actions": actions}
        Network.from_json(json.dumps(file)).save(path)

    @staticmethod
    def load(path: Path) -> Policy:
        """Reads what `save` wrote. It needs no environment."""
        file = json.loads(Network.load(path).to_json())
        match file.pop(KEY, None):
            case {"version": version} if version != VERSION:
                raise ValueError(f"{path}: this policy has version {version}, not {VERSION}; upgrade neatwork")
            case {"version": _, "observations": observations, "actions": actions}:
                try:
                    return Policy(Network.from_json(json.dumps(file)), restore(observations), restore(actions))
                except (AssertionError, OverflowError, TypeError, ValueError) as error:
                    raise ValueError(f"{path}: the policy's spaces are damaged: {error}") from error
        raise ValueError(
            f"{path} holds a network without spaces; use Policy(Network.load(path), observations, actions)"
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_actions"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _actions=actions_for(state["action_space"], state["network"]))

    def __repr__(self) -> str:
        return f"Policy({self.network}, {self.observation_space}, {self.action_space})"

    def _repr_svg_(self) -> str:
        return self.network._repr_svg_()
