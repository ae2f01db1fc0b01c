"""What a worker takes from its parent besides the fitness, and what it must not share with it.

A worker is a new interpreter, which imports the user's modules afresh. Without this, whatever the
script had set in them would be back at its first value.
"""

import gc
import hashlib
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np


class Variable(NamedTuple):
    """A global of a module or, if there is an `owner`, an attribute of that class in it."""

    module: str
    owner: str | None
    name: str


def own_modules() -> list[str]:
    """The imported modules that are the user's: not Python's, and not installed."""

    def is_own(name: str, module: object) -> bool:
        # A lazy module has another type, and would be loaded by a look at it.
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_installed = not isinstance(file, str) or "site-packages" in file or "dist-packages" in file
        return not is_installed and name.partition(".")[0] not in {*sys.stdlib_module_names, "neatwork"}

    return [name for name, module in list(sys.modules.items()) if is_own(name, module)]


def fingerprints(modules: Iterable[str]) -> dict[Variable, bytes]:
    """A digest of each of their variables that can be pickled."""
    return {variable: _digest(pickled) for variable, pickled in _pickled(_variables(modules))}


def changes(modules: Iterable[str], theirs: dict[Variable, bytes]) -> bytes:
    """For `assign`: the values here of the variables that a worker has otherwise."""
    values = dict(_variables(modules))
    changed = [key for key, pickled in _pickled(values.items()) if _digest(pickled) != theirs.get(key)]
    return bytes(cloudpickle.dumps({key: values[key] for key in changed}))


def assign(changes: bytes) -> None:
    for (module, owner, name), value in cloudpickle.loads(changes).items():
        setattr(getattr(sys.modules[module], owner) if owner else sys.modules[module], name, value)


def registered_environments() -> list[bytes]:
    """Gymnasium's entries, to which a script adds its own by registering or by importing."""
    registry = getattr(sys.modules.get("gymnasium"), "registry", {})
    return [pickled for _, pickled in _pickled(registry.items())]


def register(environments: list[bytes]) -> None:
    for pickled in environments:
        # The fitness may have no use for an entry that cannot be loaded.
        with suppress(Exception):
            entry = cloudpickle.loads(pickled)
            sys.modules["gymnasium"].registry[entry.id] = entry


def reseed() -> None:
    """Gives every generator a stream of its own. Workers that drew the same numbers would hide noise."""
    for one in gc.get_objects():
        if issubclass(type(one), np.random.BitGenerator):
            one.state = type(one)().state
        elif issubclass(type(one), random.Random):
            one.seed()


def _variables(modules: Iterable[str]) -> Iterator[tuple[Variable, object]]:
    for module in sys.modules.keys() & set(modules):
        for name, value in _attributes(sys.modules[module]):
            yield Variable(module, None, name), value
            if isinstance(value, type) and value.__module__ == module:
                yield from ((Variable(module, name, key), one) for key, one in _attributes(value) if _is_data(one))


def _attributes(holder: object) -> list[tuple[str, object]]:
    items = vars(holder).items()
    return [(name, value) for name, value in items if not name.startswith("__") and type(value) is not ModuleType]


def _digest(pickled: bytes) -> bytes:
    return hashlib.sha256(pickled).digest()


def _is_data(attribute: object) -> bool:
    return not hasattr(type(attribute), "__get__")


def _pickled(items: Iterable[tuple[Any, object]]) -> Iterator[tuple[Any, bytes]]:
    for key, value in items:
        try:
            pickled = cloudpickle.dumps(value)
        except Exception:  # noqa: BLE001, S112 (a lock or a connection is better made afresh)
            continue
        yield key, pickled
