"""What a worker takes from its parent, and what it must not share with it.

A worker is a new interpreter, which imports the user's modules afresh. So it is sent whatever the
script has changed in them. Their objects stay in place and are referred to by path, since a copy
would not be the object that the modules' own code works on.
"""

import copy
import gc
import hashlib
import importlib
import io
import os
import pickle
import random
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from types import ModuleType, SimpleNamespace
from typing import Any, Literal, NamedTuple, TypeAlias

import cloudpickle
import numpy as np

# A module's name, and then attributes.
Path: TypeAlias = tuple[str, ...]

# Objects that lie deeper than this in a module are compared and sent whole.
MAX_DEPTH = 5
IMMUTABLE = (type(None), int, float, complex, str, bytes, tuple, frozenset)


class Fingerprint(NamedTuple):
    """An alias is known by its first path, a holder of variables by its class, and a value by its digest."""

    kind: Literal["alias", "holder", "container", "value"]
    name: str
    digest: bytes | None = None


def own_modules() -> list[str]:
    """The imported modules that are the user's: not Python's, not installed, and not the script."""
    others = {*sys.stdlib_module_names, "neatwork", "__main__", "__mp_main__"}

    def is_own(name: str, module: object) -> bool:
        # A lazy module has another type, and would be loaded by a look at it.
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_installed = not isinstance(file, str) or "site-packages" in file or "dist-packages" in file
        return not is_installed and name.partition(".")[0] not in others

    return [name for name, module in list(sys.modules.items()) if is_own(name, module)]


def load(modules: list[str], first_folder: str) -> dict[Path, Fingerprint]:
    """In a worker: imports what it can of the modules, since the fitness need not use them all."""
    here = os.getcwd()
    for name in modules:
        # One may have read a file as it was imported, before the script changed folder.
        for folder in dict.fromkeys([here, first_folder]):
            with suppress(Exception):
                os.chdir(folder)
                importlib.import_module(name)
    os.chdir(here)
    return {path: fingerprint for path, _, fingerprint in _survey([name for name in modules if name in sys.modules])}


def pack(fitness: object, theirs: dict[Path, Fingerprint]) -> bytes:
    """For `unpack`: the fitness, and the variables that differ from a worker's."""
    kept: dict[int, Path] = {}
    replaced: dict[Path, object] = {}
    refilled: dict[Path, object] = {}
    for path, value, ours in _survey(list(dict.fromkeys(path[0] for path in theirs))):
        if any(path[:length] in replaced for length in range(2, len(path))):
            continue
        other = theirs.get(path)
        if ours.kind == "alias" and (ours != other or id(value) not in kept):
            replaced[path] = value
        elif ours == other or ours.kind == "container" and other and ours[:2] == other[:2]:
            if not isinstance(value, IMMUTABLE):
                kept.setdefault(id(value), path)
            if ours != other:
                refilled[path] = copy.copy(value)
        else:
            replaced[path] = value

    def path_of(value: object) -> Path | None:
        return kept.get(id(value))

    def sendable(values: dict[Path, object]) -> dict[Path, object]:
        """A lock or a connection is better made afresh."""
        return {path: value for path, value in values.items() if _try_pickle(value, path_of)}

    # Gymnasium's registry has whatever the script added by registering, or by importing.
    registry = getattr(sys.modules.get("gymnasium"), "registry", {})
    environments = [_try_pickle(entry, path_of) for entry in registry.values()]
    return _pickle((fitness, sendable(replaced), sendable(refilled), environments), path_of)


def unpack(packed: bytes) -> Any:
    """In a worker: makes the changes, and gives the fitness."""
    fitness, replaced, refilled, environments = _Unpickler(io.BytesIO(packed)).load()
    for path, value in refilled.items():
        container = _find(path)
        container.clear()
        (container.extend if isinstance(container, list) else container.update)(value)
    for path, value in replaced.items():
        holder = _find(path[:-1])
        if isinstance(holder, type):
            setattr(holder, path[-1], value)
        else:
            vars(holder)[path[-1]] = value
    for pickled in environments:
        # The fitness may have no use for an entry that cannot be loaded.
        with suppress(Exception):
            entry = _Unpickler(io.BytesIO(pickled)).load()
            sys.modules["gymnasium"].registry[entry.id] = entry
    return fitness


def reseed() -> None:
    """Gives every generator a stream of its own. Workers that drew the same numbers would hide noise."""
    for one in gc.get_objects():
        if issubclass(type(one), np.random.BitGenerator):
            one.state = type(one)().state
        elif issubclass(type(one), random.Random):
            one.seed()


def _survey(modules: list[str]) -> Iterator[tuple[Path, object, Fingerprint]]:
    """The modules' globals, and then the attributes of their own classes and instances among them."""
    holders: deque[tuple[Path, object]] = deque(((name,), sys.modules[name]) for name in modules)
    first_paths: dict[int, Path] = {}
    while holders:
        start, holder = holders.popleft()
        for name, value in list(vars(holder).items()):
            if not isinstance(name, str) or name.startswith("__") or issubclass(type(value), ModuleType):
                continue
            path, kind = (*start, name), value if isinstance(value, type) else type(value)
            is_own = kind.__module__ in modules and not issubclass(kind, dict | list | set | tuple)
            first = path if isinstance(value, IMMUTABLE) else first_paths.setdefault(id(value), path)
            if first != path:
                yield path, value, Fingerprint("alias", ".".join(first))
            elif (is_own or type(value) in (SimpleNamespace, Namespace)) and _has_attributes(value, len(path)):
                holders.append((path, value))
                yield path, value, Fingerprint("holder", f"{kind.__qualname__} {value is kind}")
            else:
                is_container = isinstance(value, dict | list | set)
                yield path, value, Fingerprint("container" if is_container else "value", kind.__name__, _digest(value))


def _has_attributes(value: object, depth: int) -> bool:
    """Whether `vars` is worth going into, and holds its state."""
    is_plain = isinstance(value, type) or not any(vars(kind).get("__slots__") for kind in type(value).__mro__)
    return depth < MAX_DEPTH and is_plain and hasattr(value, "__dict__") and not isinstance(value, np.ndarray)


def _find(path: Path) -> Any:
    return reduce(lambda holder, name: vars(holder)[name], path[1:], sys.modules[path[0]])


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, path: Path) -> Any:
        return _find(path)


class _Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
    """Wherever `reference` gives something for an object, that stands in its place."""

    def __init__(self, file: io.BytesIO, reference: Callable[[Any], object]) -> None:
        super().__init__(file)
        self._reference = reference

    def persistent_id(self, value: object) -> object:
        return self._reference(value)


def _pickle(value: object, reference: Callable[[Any], object]) -> bytes:
    _Pickler(file := io.BytesIO(), reference).dump(value)
    return file.getvalue()


def _try_pickle(value: object, reference: Callable[[Any], object]) -> bytes | None:
    with suppress(Exception):
        return _pickle(value, reference)
    return None


def _digest(value: object) -> bytes | None:
    """None if it cannot be pickled. A set's order, which differs between processes, has no part in it."""
    pickled = _try_pickle(
        value, lambda one: repr(sorted(map(repr, map(_digest, one)))) if type(one) in (set, frozenset) else None
    )
    return pickled and hashlib.sha256(pickled).digest()
