"""The search as ask and tell."""

from collections.abc import Iterable
from contextlib import ExitStack

from typing_extensions import Self, Unpack

from neatwork._native import Candidate, Generation, Search
from neatwork._options import Options, Path, refuse_unknown
from neatwork._signals import exit_on_termination
from neatwork._types import Outcome, Record, Score, StopReason


class Loop:
    """What all runs have whose loop is the program's."""

    def __init__(self, search: Search, folder: Path | None) -> None:
        self._search, self._has_folder = search, folder is not None
        self._signals = ExitStack()
        self._closed_with: tuple[StopReason | None, Outcome | None] | None = None

    def tell_one(self, ticket: str, score: Score) -> None:
        """Takes the score of any ticket that is out.

        A ticket that was told already, or is another run's, is a ValueError that changes nothing.
        """
        self._search.tell_one(ticket, score)

    @property
    def stop_reason(self) -> StopReason | None:
        """Why the target or a budget says to stop, if one does. Ask and tell go on working regardless."""
        return self._closed_with[0] if self._closed_with else self._search.stop_reason()

    @property
    def outcome(self) -> Outcome | None:
        """The best so far, once a score is a number."""
        return self._closed_with[1] if self._closed_with else self._search.outcome()

    def save(self) -> None:
        """Brings its folder and report up to date, if it has one."""
        self._search.save()

    def close(self) -> None:
        """Saves it, and leaves its folder free for another run. Its outcome can still be read."""
        if not self._closed_with:
            self.save()
            self._closed_with = self.stop_reason, self.outcome
            self._search.close()

    def __enter__(self) -> Self:
        if self._has_folder:
            self._signals.enter_context(exit_on_termination())
        return self

    def __exit__(self, *_: object) -> None:
        with self._signals:
            self.close()


class Evolution(Loop):
    """The search of `evolve`, for a program that owns its loop. It takes the same `Options`.

    With `save_to`, use it in a `with` block, which saves it however the loop ends, on SIGTERM too.

    >>> evolution = Evolution(inputs=1, outputs=1, seed=1, population=50, target=-0.001)
    >>> while not evolution.stop_reason:
    ...     generation = evolution.ask()
    ...     outputs = generation.activate([[1.0]] * len(generation))
    ...     record = evolution.tell(generation, -abs(outputs[:, 0] - 0.8))
    >>> evolution.outcome.solved
    True
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        refuse_unknown(options, Options)
        super().__init__(Search(dict(options)), options.get("save_to"))

    def ask(self) -> Generation:
        """The networks to score next. Asking again gives the same ones, until they are told."""
        return self._search.ask()

    def tell(self, generation: Generation, scores: Iterable[Score]) -> Record:
        """Takes a score for each network, in order.

        A wrong count, or a generation that was told already, is a ValueError that changes nothing.
        """
        return self._search.tell(generation, list(scores))

    def ask_one(self) -> Candidate | None:
        """One network to score, whatever others are still out.

        There is none once the run has a reason to stop or its budget is all out, and none while the search
        must hear results first. A run that was saved with tickets out gives those again first.
        """
        return self._search.ask_one()
