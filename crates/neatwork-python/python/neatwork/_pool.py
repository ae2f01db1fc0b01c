"""Scoring in other processes. The standard pools wait for a stuck worker, or for a dead one."""

from __future__ import annotations

import math
import multiprocessing
import pickle
import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

import cloudpickle

from neatwork._native import score_job
from neatwork._types import Fitness

MAX_WORKERS = 1024
# Jobs are sent in parcels that take about this long, so that cheap ones share a message.
PARCEL_SECONDS = 0.005
# A worker's own children may hold its pipe open, so its death is looked for this often.
POLL_SECONDS = 0.2
# An idle worker gets this long to end by itself.
EXIT_SECONDS = 1.0


class WorkerError(RuntimeError):
    """A worker died, or raised something that cannot be sent between processes."""


@dataclass(frozen=True)
class _Raised:
    """An exception in a form that can always be sent."""

    pickled: bytes
    trace: str

    @staticmethod
    def of(error: BaseException) -> _Raised:
        pickled = b""
        with suppress(Exception):
            pickled = pickle.dumps(error)
        return _Raised(pickled, "".join(traceback.format_exception(error)).rstrip())

    def exception(self) -> Exception:
        remote = WorkerError(f"in a worker:\n{self.trace}")
        with suppress(Exception):
            error = pickle.loads(self.pickled)
            if isinstance(error, Exception):
                error.__cause__ = remote
                return error
        return remote


class _Portable:
    """A fitness for a worker. A forked one inherits it, and a spawned one gets it by value, even a lambda."""

    def __init__(self, fitness: Fitness) -> None:
        self.fitness = fitness

    def __getstate__(self) -> bytes:
        try:
            return bytes(cloudpickle.dumps(self.fitness))
        except Exception as error:
            raise TypeError(f"workers need a fitness that can be pickled, but: {error}") from error

    def __setstate__(self, state: bytes) -> None:
        self.fitness = pickle.loads(state)


def _serve(connection: Connection, portable: _Portable) -> None:
    # Ctrl-C reaches the whole process group, and the parent deals with it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None
    with suppress(EOFError, OSError):
        while parent.sentinel not in wait([connection, parent.sentinel]) and (jobs := connection.recv()):
            results: list[bytes | _Raised] = []
            try:
                for job in jobs:
                    results.append(score_job(portable.fitness, job))
            except BaseException as error:  # noqa: BLE001 (the parent raises it)
                results.append(_Raised.of(error))
            connection.send(results)


class _Worker:
    def __init__(self, fitness: Fitness) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(theirs, _Portable(fitness)))
        with theirs:
            self.process.start()
        # The jobs that it has in hand, and since when.
        self.parcel: range | None = None
        self.sent_at = 0.0

    def send(self, jobs: list[bytes], parcel: range) -> None:
        self.parcel, self.sent_at = parcel, time.monotonic()
        # If it has died, `receive` says so.
        with suppress(OSError):
            self.connection.send(jobs[parcel.start : parcel.stop])

    def receive(self) -> list[bytes | _Raised] | None:
        """Its parcel's results, if they have come."""
        is_alive = self.process.is_alive()
        with suppress(EOFError, OSError):
            if self.connection.poll():
                results: list[bytes | _Raised] = self.connection.recv()
                return results
            if is_alive:
                return None
        self.process.join(EXIT_SECONDS)
        raise WorkerError(
            f"a worker died with exit code {self.process.exitcode}. If it died as it started, "
            'put the call of evolve under `if __name__ == "__main__":`'
        )


class Pool:
    """Processes that score jobs. They start with the first batch, when the options have proved sound."""

    def __init__(self, fitness: Fitness, size: int) -> None:
        self._fitness, self._size = fitness, size
        self._workers: list[_Worker] = []
        self._job_seconds = math.inf

    def score(self, jobs: list[bytes], seconds: float | None) -> Iterator[bytes]:
        """The results in order, up to the first that failed. It starts no job after `seconds`."""
        while len(self._workers) < self._size:
            self._workers.append(_Worker(self._fitness))
        # The last batch may have ended at a solver, with later jobs still out.
        while any(worker.parcel for worker in self._workers):
            self._collect()

        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        results: dict[int, bytes | _Raised] = {}
        sent = 0
        for index in range(len(jobs)):
            while index not in results:
                if sent == 0 or time.monotonic() < deadline:
                    sent = self._hand_out(jobs, sent)
                elif index == sent:
                    return
                results.update(self._collect())
            result = results.pop(index)
            if isinstance(result, _Raised):
                raise result.exception()
            yield result

    def _hand_out(self, jobs: list[bytes], sent: int) -> int:
        """Gives each idle worker a parcel of the jobs after the first `sent`, and says how many are sent then."""
        size = max(1, int(min(PARCEL_SECONDS / self._job_seconds, math.ceil((len(jobs) - sent) / self._size))))
        for worker in self._workers:
            if worker.parcel is None and sent < len(jobs):
                parcel = range(sent, min(sent + size, len(jobs)))
                worker.send(jobs, parcel)
                sent = parcel.stop
        return sent

    def _collect(self) -> dict[int, bytes | _Raised]:
        """Waits a little for results, and gives them by the index of their job."""
        busy = [(worker, worker.parcel) for worker in self._workers if worker.parcel]
        ready = wait([worker.connection for worker, _ in busy], POLL_SECONDS)
        collected: dict[int, bytes | _Raised] = {}
        for worker, parcel in busy:
            if (worker.connection in ready or not ready) and (results := worker.receive()):
                collected.update(zip(parcel, results))
                self._job_seconds = max(time.monotonic() - worker.sent_at, 1e-6) / len(results)
                worker.parcel = None
        return collected

    def close(self) -> None:
        """Ends the workers, without waiting for any that is busy."""
        deadline = time.monotonic() + EXIT_SECONDS
        try:
            idle = [worker for worker in self._workers if worker.parcel is None]
            for worker in idle:
                worker.send([], range(0))
            for worker in idle:
                worker.process.join(max(0, deadline - time.monotonic()))
        finally:
            for worker in self._workers:
                worker.process.kill()
                worker.process.join()
                worker.connection.close()
