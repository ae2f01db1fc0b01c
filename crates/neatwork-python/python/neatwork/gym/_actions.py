"""Turning a network's outputs into an action that its space contains."""

from __future__ import annotations

import json
import math
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from neatwork._native import Bounds, Network

OPEN = (-math.inf, math.inf)
# Bounds this far apart say nothing of how large a good action is.
WIDE = 100_000.0


class Actions(Protocol):
    outputs: int
    output_range: tuple[float, float]

    def __call__(self, outputs: list[float], mask: Any) -> Any: ...


def actions_for(space: spaces.Space[Any], network: Network | None = None) -> Actions:
    """How to read that network's outputs, or else those of a network that is yet to be evolved."""
    match space:
        case spaces.Box():
            return _Box(space, network)
        case spaces.Discrete():
            return _Discrete(space)
        case spaces.MultiDiscrete():
            return _MultiDiscrete(space)
        case spaces.MultiBinary():
            return _MultiBinary(space)
    raise TypeError(
        f"the action space {space} is not a Box, Discrete, MultiDiscrete or MultiBinary; "
        "convert it with gymnasium.wrappers.TransformAction"
    )


class _Box:
    """Outputs from -1 to 1 are stretched over the bounds. If a bound is missing or wide, all are open."""

    def __init__(self, space: spaces.Box, network: Network | None) -> None:
        self._dtype, self._shape = space.dtype, space.shape
        low, high = (bound.astype(np.float64).ravel() for bound in (space.low, space.high))
        self.outputs = low.size
        is_whole = not np.issubdtype(space.dtype, np.floating)
        # The largest that the action's type can hold, and that survives a cast from a float.
        largest = 2.0**53 if is_whole else float(np.finfo(str(space.dtype)).max)
        low, high = np.maximum(low, -largest), np.minimum(high, largest)
        centre, reach = low / 2 + high / 2, high / 2 - low / 2
        is_infinite = bool(np.any((low <= -largest) | (largest <= high)))
        is_wide = reach / (WIDE / 2) >= np.maximum(1, np.abs(centre) - reach)
        # A box of whole numbers holds the end of its type in place of a missing bound.
        is_at_end = _is_at_end(space)
        if is_infinite or not (is_wide.any() or is_at_end):
            is_open = is_infinite
        elif network is None:
            is_open = bool(is_wide.any()) or not space.is_bounded()
        else:
            # A saved policy goes on acting as it was trained to, which its network shows.
            is_open = _has_open_outputs(network)
        self.output_range = OPEN if is_open else (-1.0, 1.0)
        is_raw = is_open & (is_wide | is_infinite | is_at_end)
        axes = np.column_stack([np.where(is_raw, 0.0, centre), np.where(is_raw, 1.0, reach), low, high])
        self._bounds = Bounds(axes.tolist(), reflects=is_open, rounds=is_whole)

    def __call__(self, outputs: list[float], mask: Any) -> Any:
        action = self._bounds.place(outputs).astype(self._dtype)
        return action if len(self._shape) == 1 else action.reshape(self._shape)


def _is_at_end(space: spaces.Box) -> bool:
    if not np.issubdtype(space.dtype, np.integer):
        return False
    ends = np.iinfo(str(space.dtype))
    return bool(np.any(space.high == ends.max) or (ends.min < 0 and np.any(space.low == ends.min)))


def _has_open_outputs(network: Network) -> bool:
    file = json.loads(network.to_json())
    # A sigmoid is brought to the range from -1 to 1 by a node of its own.
    return all(
        node["activation"] == "identity" and [node["bias"], *(link["weight"] for link in node["links"])] != [-1, 2]
        for node in file["nodes"]
        if node["id"] == file["outputs"][0]
    )


def _largest(outputs: list[float], allowed: NDArray[Any] | None) -> int:
    # An environment may allow nothing, and still needs an action.
    if allowed is None or not allowed.any():
        return outputs.index(max(outputs))
    choices: list[int] = allowed.nonzero()[0].tolist()
    return max(choices, key=outputs.__getitem__)


def _flat_mask(mask: Any, count: int) -> NDArray[Any]:
    """A mask as one row. Gymnasium nests a MultiDiscrete's in tuples, and others lay its parts end to end."""

    def flat(part: Any) -> NDArray[Any]:
        is_nested = isinstance(part, tuple | list) and part and not np.isscalar(part[0])
        return np.concatenate([flat(one) for one in part]) if is_nested else np.ravel(part)

    row = flat(mask)
    if row.size != count or row.dtype.kind not in "biuf":
        raise ValueError(
            f"action_mask must have a 0 or 1 for each of the {count} choices, unlike {mask!r:.80}; "
            "a wrapper that changes the actions must change the mask too, or remove it"
        )
    return row > 0


class _Discrete:
    """An output for each choice, and the largest that the mask allows wins."""

    output_range = OPEN

    def __init__(self, space: spaces.Discrete[Any]) -> None:
        self.outputs, self._start = int(space.n), int(space.start)

    def __call__(self, outputs: list[float], mask: Any) -> Any:
        return self._start + _largest(outputs, None if mask is None else _flat_mask(mask, self.outputs))


class _MultiDiscrete:
    """The outputs of each Discrete part, end to end."""

    output_range = OPEN

    def __init__(self, space: spaces.MultiDiscrete[Any]) -> None:
        self._space = space
        ends = np.cumsum(space.nvec, dtype=np.int64).tolist()
        self._parts = [slice(start, end) for start, end in zip([0, *ends], ends)]
        self.outputs = ends[-1]

    def __call__(self, outputs: list[float], mask: Any) -> Any:
        allowed = None if mask is None else _flat_mask(mask, self.outputs)
        choices = [_largest(outputs[part], None if allowed is None else allowed[part]) for part in self._parts]
        return self._space.start + np.array(choices, dtype=self._space.dtype).reshape(self._space.shape)


class _MultiBinary:
    """An output for each switch, which is on above 0."""

    output_range = (-1.0, 1.0)

    def __init__(self, space: spaces.MultiBinary) -> None:
        self._space = space
        self.outputs = math.prod(space.shape)

    def __call__(self, outputs: list[float], mask: Any) -> Any:
        return (np.array(outputs) > 0).astype(self._space.dtype).reshape(self._space.shape)


def mask_in(observation: Any, info: dict[str, Any] | None) -> Any:
    """The choices that are allowed, if the environment says so in either of the usual places."""
    holder = info if info and "action_mask" in info else observation
    return holder.get("action_mask") if isinstance(holder, dict) else None
