"""Running a search on a fitness function."""

import dataclasses
import inspect
import numbers
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from typing import TypeVar

from typing_extensions import Unpack

from neatwork import _native
from neatwork._native import Network
from neatwork._options import Options, refuse_unknown
from neatwork._pool import MAX_WORKERS, Pool
from neatwork._progress import ProgressBar
from neatwork._signals import exit_on_termination
from neatwork._types import Fitness, Outcome, Record, RunError, Score, Trial
from neatwork._worker import refuse_while_loading

Finished = TypeVar("Finished", bound=Outcome)


def evolve(
    fitness: Callable[[Network], Score] | Callable[[Network, Trial], Score],
    *,
    workers: int = 1,
    callback: Callable[[Record], object] | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> Outcome:
    """Evolves a network that makes `fitness` high.

    Args:
        fitness: Gets each network with a fresh memory, and a `Trial` too if it needs a second argument.
            It returns a number, a pair of number and behaviour, a list of objectives, or an `Evaluation`.
        workers: The processes that call it. With 1, this one does. They never change the result.
        callback: Sees each generation's `Record`, and stops the run by returning True.
        progress: Whether a run that takes over two seconds shows a bar on standard error.
        inputs, outputs: The numbers that a network has.
        seed, target, minimize, max_evaluations, input_ranges, output_range, recurrent, population, preset,
        activations, search, settings, save_to, resume: These and the rest are in `Options`. With no budget,
            a run has 1,000,000 evaluations.

    Returns:
        The outcome. After Ctrl-C it is the best so far, and its `stop` is "interrupted".
        On SIGTERM a run that has a folder is saved, and raises SystemExit.

    Raises:
        RunError: The fitness or the callback raised, or a worker died. It has the `best` so far.
        ValueError, TypeError, OSError: An option or a file is wrong, and nothing has run.
    """
    refuse_unknown(options, Options)
    scorer = Fitness(fitness, "trial" if _takes_trial(fitness) else "network")
    return run(scorer, workers, callback, progress, options, lambda outcome: outcome)


def run(
    fitness: Fitness,
    workers: int,
    callback: Callable[[Record], object] | None,
    progress: bool,
    options: Mapping[str, object],
    finish: Callable[[Outcome], Finished],
) -> Finished:
    """`evolve`, on options that have been checked for unknown keywords. `finish` gets the best however it ends."""
    refuse_while_loading()
    if not isinstance(workers, numbers.Integral) or not 1 <= workers <= MAX_WORKERS:
        raise ValueError(f"workers={workers!r} is not allowed: it must be a whole number from 1 to {MAX_WORKERS}")
    check_callback(callback)
    with ExitStack() as stack:
        if options.get("save_to") is not None:
            stack.enter_context(exit_on_termination())
        pool = stack.enter_context(closing(Pool(fitness, workers))) if workers > 1 else None
        bar = stack.enter_context(closing(ProgressBar())) if progress else None
        try:
            outcome = _native.run(dict(options), fitness, pool, callback, bar.show if bar else None)
        except RunError as error:
            cause, best = error.__cause__, error.best
            if isinstance(cause, KeyboardInterrupt) and best is not None:
                return finish(dataclasses.replace(best, stop="interrupted", summary=f"interrupted: {best.summary}"))
            error.best = best and finish(best)
            if cause is None or isinstance(cause, Exception):
                raise
        else:
            return finish(outcome)
    raise cause


def check_callback(callback: object) -> None:
    if callback is not None and not callable(callback):
        raise TypeError(f"callback must be a function of a Record, not {type(callback).__name__}")


def _takes_trial(fitness: Callable[..., Score]) -> bool:
    if not callable(fitness):
        raise TypeError(f"fitness must be a function of a Network, not {type(fitness).__name__}")
    try:
        parameters = inspect.signature(fitness).parameters.values()
    except ValueError:
        # A compiled function may have no signature.
        return False
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return sum(one.kind in positional and one.default is one.empty for one in parameters) == 2
