"""Turning a network's outputs into an action that its space contains."""

import math
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces

OPEN = (-math.inf, math.inf)


class Actions(Protocol):
    outputs: int
    output_range: tuple[float, float]

    def __call__(self, outputs: list[float]) -> Any: ...


def actions_for(space: spaces.Space[Any]) -> Actions:
    match space:
        case spaces.Box():
            return _Box(space)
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
    """Outputs from -1 to 1 are stretched over the bounds. If a bound is missing, all are open."""

    def __init__(self, space: spaces.Box) -> None:
        self._space = space
        low, high = (bound.astype(np.float64).ravel() for bound in (space.low, space.high))
        self.outputs = low.size
        self._is_whole = not np.issubdtype(space.dtype, np.floating)
        # The largest that the action's type can hold, and that survives a cast from a float.
        largest = 2.0**53 if self._is_whole else float(np.finfo(str(space.dtype)).max)
        is_bounded = space.is_bounded() and np.all((-largest < low) & (high < largest))
        self.output_range = (-1.0, 1.0) if is_bounded else OPEN
        self._centre = low / 2 + high / 2 if is_bounded else np.zeros_like(low)
        self._reach = high / 2 - low / 2 if is_bounded else np.ones_like(low)
        self._low, self._high = np.maximum(low, -largest), np.minimum(high, largest)

    def __call__(self, outputs: list[float]) -> Any:
        action = self._centre + self._reach * np.array(outputs)
        if self.output_range == OPEN:
            # Beyond a bound every output would be the same action, and a search could not find its way back.
            action = np.where(action < self._low, 2 * self._low - action, action)
            action = np.where(action > self._high, 2 * self._high - action, action)
        # Unlike `clip`, these also replace NaN.
        action = np.fmax(np.fmin(np.rint(action) if self._is_whole else action, self._high), self._low)
        return action.astype(self._space.dtype).reshape(self._space.shape)


def _largest(outputs: list[float]) -> int:
    return max(range(len(outputs)), key=outputs.__getitem__)


class _Discrete:
    """An output for each choice, and the largest wins."""

    output_range = OPEN

    def __init__(self, space: spaces.Discrete[Any]) -> None:
        self.outputs, self._start = int(space.n), int(space.start)

    def __call__(self, outputs: list[float]) -> Any:
        return self._start + _largest(outputs)


class _MultiDiscrete:
    """The outputs of each Discrete part, end to end."""

    output_range = OPEN

    def __init__(self, space: spaces.MultiDiscrete[Any]) -> None:
        self._space = space
        ends = np.cumsum(space.nvec, dtype=np.int64).tolist()
        self._parts = [slice(start, end) for start, end in zip([0, *ends], ends)]
        self.outputs = ends[-1]

    def __call__(self, outputs: list[float]) -> Any:
        choices = np.array([_largest(outputs[part]) for part in self._parts], dtype=self._space.dtype)
        return self._space.start + choices.reshape(self._space.shape)


class _MultiBinary:
    """An output for each switch, which is on above 0."""

    output_range = (-1.0, 1.0)

    def __init__(self, space: spaces.MultiBinary) -> None:
        self._space = space
        self.outputs = math.prod(space.shape)

    def __call__(self, outputs: list[float]) -> Any:
        return (np.array(outputs) > 0).astype(self._space.dtype).reshape(self._space.shape)
