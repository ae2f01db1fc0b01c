"""The progress bar."""

import sys
import time
from typing import NoReturn

from tqdm import tqdm

from neatwork._types import Record

# Shorter runs show nothing.
DELAY_SECONDS = 2.0
# A log keeps every line, where a terminal keeps only the last.
LOG_SECONDS = 5.0


class ProgressBar:
    """Shows the share of a run's budget that is spent, on standard error."""

    def __init__(self) -> None:
        self._due = time.monotonic() + DELAY_SECONDS
        self._bar: tqdm[NoReturn] | None = None

    def show(self, record: Record, share: float) -> None:
        # A program without a console has no standard error.
        if time.monotonic() < self._due or sys.stderr is None:
            return
        text = f"generation {record.generation:,}, {record.evaluations:,} evaluations, best {record.best:.6g}"
        if self._bar is None:
            layout = "{percentage:3.0f}%|{bar:20}| {remaining} left{postfix}"
            self._bar = tqdm(total=1.0, initial=share, bar_format=layout, postfix=text)
        self._bar.n = share
        self._bar.set_postfix_str(text)
        self._due = time.monotonic() + (0 if sys.stderr.isatty() else LOG_SECONDS)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.leave = False
            self._bar.close()
