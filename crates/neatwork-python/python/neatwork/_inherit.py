"""What a worker takes from its parent, and what it must not share with it.

A worker is a new interpreter, which imports the user's modules afresh. So it is sent whatever the
script has changed in them. Their objects are matched with the parent's and changed in place, since a
copy would not be the object that the modules' own code works on.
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
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any, Literal, NamedTuple

import cloudpickle
import numpy as np

# Beyond this many objects in the modules, the deeper ones are compared and sent whole.
MAX_OBJECTS = 20_000
IMMUTABLE = (type(None), int, float, complex, str, bytes, tuple, frozenset)


class Node(NamedTuple):
    """One of the modules' objects, in a form that compares between processes."""

    kind: Literal["holder", "container", "value"]
    """A holder's attributes can be changed in place, and a container's contents."""
    type: str
    digest: bytes | None
    children: dict[Hashable, int]


class Survey(NamedTuple):
    """The modules, and then the objects that are reached from them."""

    modules: list[str]
    nodes: list[Node]


def own_modules() -> list[str]:
    """The imported modules that are the user's: not Python's, not installed, and not the script."""
    others = {*sys.stdlib_module_names, "neatwork", "__main__", "__mp_main__"}

    def is_own(name: str, module: object) -> bool:
        # A lazy module has another type, and would be loaded by a look at it.
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_installed = not isinstance(file, str) or "site-packages" in file or "dist-packages" in file
        return not is_installed and name.partition(".")[0] not in others

    return [name for name, module in list(sys.modules.items()) if is_own(name, module)]


def load(modules: list[str], first_folder: str) -> tuple[Survey, list[Any]]:
    """In a worker: imports what it can of the modules, since the fitness need not use them all."""
    here = os.getcwd()
    for name in modules:
        # One may have read a file as it was imported, before the script changed folder.
        for folder in dict.fromkeys([here, first_folder]):
            with suppress(Exception):
                os.chdir(folder)
                importlib.import_module(name)
    os.chdir(here)
    return _survey([name for name in modules if name in sys.modules])


def pack(fitness: object, survey: Survey) -> bytes:
    """For `unpack`: the fitness, and whatever differs from a worker's modules."""
    (modules, ours), objects = _survey(survey.modules)
    theirs = survey.nodes
    matches = _match(ours, theirs, len(modules))
    places = {id(objects[own]): other for own, other in matches.items() if not isinstance(objects[own], IMMUTABLE)}

    def place_of(value: object) -> int | None:
        return places.get(id(value))

    def is_same(own: int, other: int | None) -> bool:
        is_equal = other is not None and isinstance(objects[own], IMMUTABLE) and ours[own] == theirs[other]
        return is_equal or other is not None and matches.get(own) == other

    changes: list[tuple[object, ...]] = []
    for own, other in matches.items():
        node, before, value = ours[own], theirs[other], objects[own]
        changed = [key for key, child in node.children.items() if not is_same(child, before.children.get(key))]
        if node.kind == "holder":
            changes += [(_set, value, name, objects[node.children[name]]) for name in changed]
            changes += [(_delete, value, name) for name in before.children if name not in node.children]
        elif node.kind == "container" and (changed or not node.digest or node.digest != before.digest):
            changes.append((_refill, value, copy.copy(value)))
    # A lock or a connection is better made afresh.
    changes = [change for change in changes if _try_pickle(change, place_of)]
    # Gymnasium's registry has whatever the script added by registering, or by importing.
    registry = getattr(sys.modules.get("gymnasium"), "registry", {})
    environments = [_try_pickle(entry, place_of) for entry in registry.values()]
    return _pickle((fitness, changes, environments), place_of)


def unpack(packed: bytes, objects: list[Any]) -> Any:
    """In a worker: makes the changes to its objects, and gives the fitness."""
    fitness, changes, environments = _Unpickler(packed, objects).load()
    for change, *arguments in changes:
        change(*arguments)
    for pickled in environments:
        # The fitness may have no use for an entry that cannot be loaded.
        with suppress(Exception):
            entry = _Unpickler(pickled, objects).load()
            sys.modules["gymnasium"].registry[entry.id] = entry
    return fitness


def reseed() -> None:
    """Gives every generator a stream of its own. Workers that drew the same numbers would hide noise."""
    for one in gc.get_objects():
        if issubclass(type(one), np.random.BitGenerator):
            one.state = type(one)().state
        elif issubclass(type(one), random.Random):
            one.seed()


def _survey(modules: list[str]) -> tuple[Survey, list[Any]]:
    objects: list[Any] = [sys.modules[name] for name in modules]
    places = {id(module): place for place, module in enumerate(objects)}
    nodes: list[Node] = []
    # The list grows as it is gone through.
    for value in objects:
        kind, children = _parts(value, modules, MAX_OBJECTS - len(objects))
        for child in children.values():
            if places.setdefault(id(child), len(objects)) == len(objects):
                objects.append(child)
        indices = {key: places[id(child)] for key, child in children.items()}
        nodes.append(Node(kind, _type_name(value), _digest(value), indices))
    return Survey(modules, nodes), objects


def _type_name(value: object) -> str:
    if type(value) is np.ndarray:
        return f"array {value.shape} {value.dtype}"
    return f"class {value.__qualname__}" if isinstance(value, type) else type(value).__qualname__


def _parts(
    value: Any, modules: list[str], room: int
) -> tuple[Literal["holder", "container", "value"], dict[Hashable, object]]:
    """How an object can be changed in place, and the objects in it that can be too."""
    if isinstance(value, dict | list):
        items: Iterable[tuple[Any, object]] = value.items() if isinstance(value, dict) else enumerate(value)
        mutable = [(key, item) for key, item in items if not isinstance(item, IMMUTABLE)]
        return "container", {_digest(key): item for key, item in mutable} if len(mutable) <= room else {}
    if isinstance(value, set) or type(value) is np.ndarray and value.flags.writeable:
        return "container", {}
    owner = value if isinstance(value, type) else type(value)
    has_slots = value is not owner and any(vars(kind).get("__slots__") for kind in owner.__mro__)
    is_plain = owner.__module__ in modules and not has_slots and not isinstance(value, (*IMMUTABLE, np.ndarray))
    is_holder = room > 0 and (is_plain or type(value) in (SimpleNamespace, Namespace)) and hasattr(value, "__dict__")
    if is_holder or type(value) is ModuleType and value.__name__ in modules:
        attributes = [(name, one) for name, one in vars(value).items() if not issubclass(type(one), ModuleType)]
        return "holder", {name: one for name, one in attributes if not str(name).startswith("__")}
    return "value", {}


def _match(ours: list[Node], theirs: list[Node], modules: int) -> dict[int, int]:
    """Pairs objects that are reached in the same way.

    Unchanged ones go first. So if the script has bound a name to another of the modules' objects, that
    is not taken for a change to the object that the name had.
    """
    matches: dict[int, int] = {}
    taken: set[int] = set()
    unchanged, changed = deque((module, module) for module in range(modules)), deque[tuple[int, int]]()
    while unchanged or changed:
        own, other = (unchanged or changed).popleft()
        if own in matches or other in taken:
            continue
        matches[own] = other
        taken.add(other)
        for key, child in ours[own].children.items():
            if (their_child := theirs[other].children.get(key)) is None:
                continue
            one, another = ours[child], theirs[their_child]
            if one.digest and one[:3] == another[:3]:
                unchanged.append((child, their_child))
            elif one[:2] == another[:2] and (one.kind != "value" or one.digest == another.digest):
                changed.append((child, their_child))
    return matches


def _set(holder: object, name: str, value: object) -> None:
    if isinstance(holder, type):
        setattr(holder, name, value)
    else:
        vars(holder)[name] = value


def _delete(holder: object, name: str) -> None:
    with suppress(AttributeError):
        delattr(holder, name)


def _refill(container: Any, contents: Any) -> None:
    if isinstance(container, dict | set):
        container.clear()
        container.update(contents)
    else:
        container[... if isinstance(container, np.ndarray) else slice(None)] = contents


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, objects: list[Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._objects = objects

    def persistent_load(self, place: int) -> Any:
        return self._objects[place]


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
