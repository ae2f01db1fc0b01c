"""Scoring in other processes. The standard pools wait for a stuck worker or a dead one, and leave its children."""

from __future__ import annotations

import math
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from neatwork import _inherit
from neatwork._types import Fitness
from neatwork._worker import EXIT_SECONDS, POLL_SECONDS, Raised, Setup, WorkerError

MAX_WORKERS = 1024
# Jobs are sent in parcels that take about this long, so that cheap ones share a message.
PARCEL_SECONDS = 0.005
# Windows waits on at most 63 handles at once, so more workers are polled in groups.
MAX_WAITED = 60
GROUP_POLL_SECONDS = 0.001

FIRST_FOLDER = os.path.abspath("")
PROGRAM = "import sys; sys.path[:] = sys.argv[3:]; from neatwork._worker import serve; serve(*map(int, sys.argv[1:3]))"


class _Worker:
    """A new interpreter, since a fork would copy generators and the locks of threads that it leaves behind.

    It leads a process group, which Ctrl-C does not reach and which is ended as a whole.
    """

    def __init__(self) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        with theirs:
            handle = theirs.fileno()
            if sys.platform == "win32":
                os.set_handle_inheritable(handle, True)
                handles = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
                options: dict[str, Any] = {"startupinfo": handles, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
            else:
                options: dict[str, Any] = {"pass_fds": [handle], "start_new_session": True}
            flags = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
            command = [sys.executable, *flags, "-c", PROGRAM, str(handle), str(os.getpid()), *map(str, sys.path)]
            # With one hash seed, all workers go through a set in one order.
            variables = {"PYTHONHASHSEED": "0", **os.environ}
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=variables, **options)
        # The jobs that it has in hand, and since when.
        self.parcel: range | None = None
        self.sent_at = 0.0

    def send(self, message: object) -> None:
        # If it has died, `receive` says so.
        with suppress(OSError):
            self.connection.send(message)

    def receive(self, seconds: float = 0) -> list[Any] | None:
        """Its answer, if that comes in time."""
        is_alive = self.process.poll() is None
        with suppress(EOFError, OSError):
            if self.connection.poll(seconds):
                answer: list[Any] = self.connection.recv()
                return answer
            if is_alive:
                return None
        self.join(EXIT_SECONDS)
        raise WorkerError(f"a worker died with exit code {self.process.returncode}")

    def join(self, seconds: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)

    def end(self, *, by_force: bool) -> None:
        """Ends it and its children. Windows can do so only by force, and only while it lives."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL if by_force else signal.SIGTERM)
        elif self.process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)], capture_output=True, check=False)
            self.process.kill()


class Pool:
    """Processes that score jobs. They start with the first batch, when the options have proved sound."""

    def __init__(self, fitness: Fitness, size: int) -> None:
        if getattr(sys, "frozen", False):
            raise ValueError("workers need a Python interpreter, which a frozen program lacks; use workers=1")
        self._fitness, self._size = fitness, size
        self._workers: list[_Worker] = []
        self._is_ready = False
        self._job_seconds = math.inf

    def _start(self) -> None:
        for _ in range(self._size):
            self._workers.append(_Worker())
        setup = Setup(sys.argv, _inherit.own_modules(), FIRST_FOLDER)
        for worker in self._workers:
            worker.send(setup)
        packed = None
        for worker in self._workers:
            while (answer := worker.receive(POLL_SECONDS)) is None:
                pass
            if isinstance(answer[0], Raised):
                raise answer[0].exception()
            try:
                # All have imported the same modules.
                packed = packed or _inherit.pack(self._fitness, answer[0])
            except Exception as error:
                raise TypeError(
                    f"workers need a fitness that can be pickled, but: {error}. Make that object inside the "
                    "fitness, or in a module that the script imports, or use workers=1"
                ) from error
            worker.send(packed)
        self._is_ready = True

    def score(self, jobs: list[bytes], seconds: float | None) -> Iterator[bytes]:
        """The results in order, up to the first that failed. It starts no job after `seconds`."""
        if not self._is_ready:
            self._start()
        # The last batch may have ended at a solver, with later jobs still out.
        while any(worker.parcel for worker in self._workers):
            self._collect()

        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        results: dict[int, bytes | Raised] = {}
        sent, has_failed = 0, False
        for index in range(len(jobs)):
            while index not in results:
                if not has_failed and (sent == 0 or time.monotonic() < deadline):
                    sent = self._hand_out(jobs, sent)
                elif index == sent:
                    return
                collected = self._collect()
                # A worker that has failed takes no more jobs, and one sent to it would hide the cause.
                has_failed |= any(isinstance(result, Raised) for result in collected.values())
                results.update(collected)
            result = results.pop(index)
            if isinstance(result, Raised):
                raise result.exception()
            yield result

    def _hand_out(self, jobs: list[bytes], sent: int) -> int:
        """Gives each idle worker a parcel of the jobs after the first `sent`, and says how many are sent then."""
        size = max(1, int(min(PARCEL_SECONDS / self._job_seconds, math.ceil((len(jobs) - sent) / self._size))))
        for worker in self._workers:
            if worker.parcel is None and sent < len(jobs):
                worker.parcel, worker.sent_at = range(sent, min(sent + size, len(jobs))), time.monotonic()
                worker.send(jobs[sent : sent + size])
                sent = worker.parcel.stop
        return sent

    def _collect(self) -> dict[int, bytes | Raised]:
        """Waits a little for results, and gives them by the index of their job."""
        busy = [(worker, worker.parcel) for worker in self._workers if worker.parcel]
        connections = [worker.connection for worker, _ in busy]
        groups = [connections[start : start + MAX_WAITED] for start in range(0, len(busy), MAX_WAITED)]
        ready = {one for group in groups[1:] for one in wait(group, 0)}
        ready.update(wait(groups[0], 0 if ready else GROUP_POLL_SECONDS if groups[1:] else POLL_SECONDS))
        collected: dict[int, bytes | Raised] = {}
        for worker, parcel in busy:
            if (worker.connection in ready or not ready) and (results := worker.receive()):
                collected.update(zip(parcel, results))
                self._job_seconds = max(time.monotonic() - worker.sent_at, 1e-6) / len(results)
                worker.parcel = None
        return collected

    def close(self) -> None:
        """Ends the workers and their children, without waiting for any job."""
        deadline = time.monotonic() + EXIT_SECONDS
        try:
            for worker in self._workers:
                if self._is_ready and worker.parcel is None:
                    worker.send([])
                else:
                    worker.end(by_force=False)
                worker.connection.close()
            for worker in self._workers:
                worker.join(max(0, deadline - time.monotonic()))
        finally:
            for worker in self._workers:
                worker.end(by_force=True)
                worker.process.wait()
