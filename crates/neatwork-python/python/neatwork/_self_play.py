"""Networks that learn a game from each other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from typing_extensions import Unpack

from neatwork._evolution import Loop
from neatwork._evolve import run
from neatwork._native import Game, Network, Search
from neatwork._options import SelfPlayOptions, refuse_unknown
from neatwork._types import Fitness, Outcome, Record, Score

Script: TypeAlias = Callable[[Network, int], Score]


@dataclass(frozen=True)
class _Player:
    """Plays any of a run's games. Those that lack a second network are against the script."""

    game: Callable[[Network, Network, int], Score]
    script: Script | None

    def __call__(self, first: Network, second: Network | None, seed: int) -> Score:
        if second is not None:
            return self.game(first, second, seed)
        assert self.script is not None
        return self.script(first, seed)


def self_play(
    game: Callable[[Network, Network, int], Score],
    *,
    opponent: Network | Script | None = None,
    workers: int = 1,
    callback: Callable[[Record], object] | None = None,
    progress: bool = True,
    **options: Unpack[SelfPlayOptions],
) -> Outcome:
    """Has networks learn `game` from each other, and from an archive of their earlier champions.

    >>> miss = lambda net: abs(net.activate([1])[0] - 0.8)
    >>> outcome = self_play(lambda a, b, seed: miss(b) - miss(a), inputs=1, outputs=1, seed=1, max_evaluations=5000)
    >>> miss(outcome.champion) < 0.05
    True

    Args:
        game: Gets two networks with fresh memories, and a 64-bit seed for all its luck. It returns the first
            player's result, of which the second gets the negative. A game is one evaluation.
        opponent: A network, or a function that gives a network's result from a seed, to measure champions against.
            Nothing learns from it. A `target` needs one.
        second_player: Its inputs and outputs, if the sides are unlike. Each then has a champion.
        workers, callback, progress: These and the other options are as for `evolve`.

    Returns:
        The outcome. Its fitness is the champion's mean result against `opponent`, or else against the archive.
    """
    refuse_unknown(options, SelfPlayOptions)
    if not callable(game):
        raise TypeError(f"game must be a function of two Networks and a seed, not {type(game).__name__}")
    script = None if isinstance(opponent, Network) else opponent
    if script is not None and not callable(script):
        raise TypeError(f"opponent must be a Network, or a function of one and a seed, not {type(script).__name__}")
    given = {**options, "opponent" if script is None else "scripted_opponent": opponent}
    return run(Fitness(_Player(game, script), "game"), workers, callback, progress, given, lambda outcome: outcome)


class SelfPlay(Loop):
    """The search of `self_play`, for a program that owns its loop. An `opponent` must be a network here.

    >>> miss = lambda net: abs(net.activate([1])[0] - 0.8)
    >>> league = SelfPlay(inputs=1, outputs=1, seed=1, max_evaluations=5000)
    >>> while game := league.ask_one():
    ...     league.tell_one(game.ticket, miss(game.second) - miss(game.first))
    >>> miss(league.outcome.champion) < 0.05
    True
    """

    def __init__(self, *, opponent: Network | None = None, **options: Unpack[SelfPlayOptions]) -> None:
        refuse_unknown(options, SelfPlayOptions)
        super().__init__(Search.of_self_play({**options, "opponent": opponent}), options.get("save_to"))

    def ask_one(self) -> Game | None:
        """One game to play, whatever others are still out. Tell its first player's result.

        There is none once the run has a reason to stop, and none while a generation's last games are out.
        """
        return self._search.ask_game()
