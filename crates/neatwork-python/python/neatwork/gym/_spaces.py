"""Gymnasium's spaces as JSON. A pickle could run code, and may not outlive Gymnasium's version."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray


def describe(space: spaces.Space[Any]) -> dict[str, Any]:
    match space:
        case spaces.Box():
            low, high = _describe_bound(space.low), _describe_bound(space.high)
            return {"type": "Box", "shape": space.shape, "dtype": str(space.dtype), "low": low, "high": high}
        case spaces.Discrete():
            return {"type": "Discrete", "n": int(space.n), "start": int(space.start), "dtype": str(space.dtype)}
        case spaces.MultiDiscrete():
            counts, starts = space.nvec.tolist(), space.start.tolist()
            return {"type": "MultiDiscrete", "n": counts, "start": starts, "dtype": str(space.dtype)}
        case spaces.MultiBinary():
            return {"type": "MultiBinary", "n": space.n}
        case spaces.Text():
            lengths = [space.min_length, space.max_length]
            return {"type": "Text", "lengths": lengths, "characters": list(space.character_list)}
        case spaces.Tuple():
            return {"type": "Tuple", "parts": [describe(part) for part in space.spaces]}
        case spaces.OneOf():
            return {"type": "OneOf", "parts": [describe(part) for part in space.spaces]}
        case spaces.Dict():
            return {"type": "Dict", "parts": [[key, describe(part)] for key, part in space.spaces.items()]}
    raise TypeError(f"the space {space} is not one of Gymnasium's own, so it cannot be saved; pickle the policy")


def restore(description: dict[str, Any]) -> spaces.Space[Any]:
    match description:
        case {"type": "Box", "shape": shape, "dtype": dtype, "low": low, "high": high}:
            return spaces.Box(_restore_bound(low, shape, dtype), _restore_bound(high, shape, dtype), dtype=dtype)
        case {"type": "Discrete", "n": count, "start": start, "dtype": "int64"}:
            # Gymnasium 1.0 has no other type.
            return spaces.Discrete(count, start=start)
        case {"type": "Discrete", "n": count, "start": start, "dtype": dtype}:
            return spaces.Discrete(count, start=start, dtype=dtype)
        case {"type": "MultiDiscrete", "n": counts, "start": starts, "dtype": dtype}:
            return spaces.MultiDiscrete(counts, dtype=dtype, start=starts)
        case {"type": "MultiBinary", "n": shape}:
            return spaces.MultiBinary(shape)
        case {"type": "Text", "lengths": [least, most], "characters": characters}:
            return spaces.Text(most, min_length=least, charset=characters)
        case {"type": "Tuple", "parts": parts}:
            return spaces.Tuple(map(restore, parts))
        case {"type": "OneOf", "parts": parts}:
            return spaces.OneOf(map(restore, parts))
        case {"type": "Dict", "parts": parts}:
            return spaces.Dict([(key, restore(part)) for key, part in parts])
    raise ValueError(f"{description!s:.80} is not a space")


def _describe_bound(bound: NDArray[Any]) -> list[Any]:
    """Its values in a row. JSON has no infinity, so that is a string."""
    return [str(value) if np.isinf(value) else value for value in bound.ravel().tolist()]


def _restore_bound(values: list[Any], shape: list[int], dtype: str) -> NDArray[Any]:
    return np.array([float(value) if isinstance(value, str) else value for value in values], dtype).reshape(shape)
