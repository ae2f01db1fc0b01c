"""The program that a worker process runs."""

from __future__ import annotations

import atexit
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass

import cloudpickle

from neatwork import _inherit
from neatwork._native import score_job
from neatwork._signals import do_nothing, raise_exit
from neatwork._types import Fitness

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

# A worker's own children may hold its pipe open, so a death at either end is looked for this often.
POLL_SECONDS = 0.2
# A worker gets this long to close what it opened.
EXIT_SECONDS = 5.0

_is_loading = False


class WorkerError(RuntimeError):
    """A worker died, or raised something that cannot be sent between processes."""


@dataclass(frozen=True)
class Raised:
    """An exception in a form that can always be sent."""

    pickled: bytes
    trace: str

    @staticmethod
    def of(error: BaseException) -> Raised:
        pickled = b""
        with suppress(Exception):
            pickled = cloudpickle.dumps(error)
        return Raised(pickled, "".join(traceback.format_exception(error)).rstrip())

    def exception(self) -> Exception:
        remote = WorkerError(f"in a worker:\n{self.trace}")
        with suppress(Exception):
            error = cloudpickle.loads(self.pickled)
            if isinstance(error, Exception):
                error.__cause__ = remote
                return error
        return remote


@dataclass(frozen=True)
class Setup:
    """A worker's first message. It answers with a survey of the modules, and is then sent the fitness."""

    arguments: list[str]
    modules: list[str]
    first_folder: str


def refuse_while_loading() -> None:
    """A module that starts a run as it is imported would do so again in each worker, without end."""
    if _is_loading:
        raise WorkerError(
            "the fitness's module starts a run as it is imported, and workers must import it; "
            'put that call in a function, or under `if __name__ == "__main__":`'
        )


def serve(handle: int, parent: int) -> None:
    """Scores parcels of jobs until it is sent an empty one, or is terminated."""
    if sys.platform == "win32":
        os.set_handle_inheritable(handle, False)
    else:
        os.set_inheritable(handle, False)
        atexit.register(os.killpg, 0, signal.SIGTERM)
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    signal.signal(signal.SIGTERM, raise_exit)
    connection, fitness = Connection(handle), None
    try:
        fitness = _load(connection)
        while jobs := connection.recv():
            results: list[bytes | Raised] = []
            try:
                results.extend(score_job(fitness, job) for job in jobs)
            except Exception as error:  # noqa: BLE001 (the parent raises it)
                results.append(Raised.of(error))
            connection.send(results)
    except BaseException as error:  # noqa: BLE001 (the parent raises it, if it still listens)
        with suppress(OSError):
            connection.send([Raised.of(error)])
    finally:
        signal.signal(signal.SIGTERM, do_nothing)
        if fitness is not None and fitness.close is not None:
            fitness.close()


def _load(connection: Connection) -> Fitness:
    global _is_loading
    _is_loading = True
    setup: Setup = connection.recv()
    sys.argv = setup.arguments
    survey, objects = _inherit.load(setup.modules, setup.first_folder)
    connection.send([survey])
    fitness: Fitness = _inherit.unpack(connection.recv(), objects)
    _inherit.reseed()
    _is_loading = False
    return fitness


if sys.platform != "win32":

    def _end_with(parent: int) -> None:
        """Ends this worker and its children if the parent is killed in the middle of a job."""
        while os.getppid() == parent:
            time.sleep(POLL_SECONDS)
        os.killpg(0, signal.SIGTERM)
        time.sleep(EXIT_SECONDS)
        os.killpg(0, signal.SIGKILL)
