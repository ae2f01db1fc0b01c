"""Ending in good order when the process is told to."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

# Windows has no hangup.
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def raise_exit(number: int, _: object) -> NoReturn:
    """A signal handler that exits with the status that shells give for the signal."""
    raise SystemExit(128 + number)


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turns the signals that would kill the process into SystemExit, so that a run can be saved.

    A signal that the program handles or ignores is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in ENDINGS if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, raise_exit)
    try:
        yield
    finally:
        for number in taken:
            if signal.getsignal(number) is raise_exit:
                signal.signal(number, signal.SIG_DFL)
