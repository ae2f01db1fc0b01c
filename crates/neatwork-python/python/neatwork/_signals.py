"""Ending in good order when the process is told to."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

# Windows has no hangup.
ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def raise_exit(number: int, _: object) -> NoReturn:
    """A signal handler that exits with the status that shells give for the signal. A repeat cannot spoil that."""
    for ending in ENDINGS:
        if signal.getsignal(ending) is raise_exit:
            signal.signal(ending, do_nothing)
    raise SystemExit(128 + number)


def do_nothing(number: int, _: object) -> None:
    """A signal handler that, unlike ignoring, is not passed on to children."""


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
            if signal.getsignal(number) in (raise_exit, do_nothing):
                signal.signal(number, signal.SIG_DFL)
