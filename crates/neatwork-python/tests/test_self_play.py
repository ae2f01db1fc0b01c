"""Networks that learn a game from each other."""

import random

import pytest

import neatwork

OPTIONS = {"inputs": 1, "outputs": 1, "seed": 1, "max_evaluations": 4000}


def miss(network, seed):
    x = random.Random(seed).uniform(-1, 1)
    return abs(network.activate([300 + 20 * x] * network.inputs)[0] - (0.5 + 0.3 * x))


def mean_miss(network):
    return sum(miss(network, seed) for seed in range(100)) / 100


def nearer(first, second, seed):
    return miss(second, seed) - miss(first, seed)


def script(network, seed):
    return 0.2 - miss(network, seed)


def test_workers_tickets_and_a_resume_give_one_run(tmp_path):
    whole = neatwork.self_play(nearer, **OPTIONS)
    assert whole.evaluations == 4000 and mean_miss(whole.champion) < 0.05 and not whole.saw_no_inputs
    assert f"against {len(whole.players) - 1} other champions" in str(whole) and whole.second_champion is None
    assert neatwork.self_play(nearer, workers=2, **OPTIONS) == whole

    with neatwork.SelfPlay(**OPTIONS) as league:
        while games := list(iter(league.ask_one, None)):
            for game in reversed(games):
                league.tell_one(game.ticket, nearer(game.first, game.second, game.seed))
    assert league.outcome == whole

    part = neatwork.self_play(nearer, save_to=tmp_path, callback=lambda record: record.generation == 9, **OPTIONS)
    assert part.stop == "requested"
    assert neatwork.self_play(nearer, save_to=tmp_path, resume=True, **OPTIONS) == whole
    assert "Who beats whom" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_unlike_sides_each_get_a_champion():
    outcome = neatwork.self_play(nearer, second_player=(2, 1), **{**OPTIONS, "max_evaluations": 8000})
    assert outcome.second_champion.inputs == 2 and mean_miss(outcome.second_champion) < 0.05
    assert sorted(player.side for player in outcome.players if player.is_champion) == ["first", "second"]


def test_a_target_needs_a_fixed_opponent():
    with pytest.raises(ValueError, match="fixed `opponent`"):
        neatwork.self_play(nearer, target=0.1, **OPTIONS)
    solved = neatwork.self_play(nearer, opponent=script, target=0.1, **OPTIONS)
    assert solved.solved and mean_miss(solved.champion) < 0.1
    assert neatwork.self_play(nearer, opponent=script, target=0.1, workers=2, **OPTIONS) == solved
    level = neatwork.self_play(nearer, opponent=solved.champion, **OPTIONS)
    assert level.fitness == pytest.approx(mean_miss(solved.champion) - mean_miss(level.champion), abs=0.03)


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="opponent must be"):
        neatwork.self_play(nearer, opponent=3, **OPTIONS)
    with pytest.raises(TypeError, match="opponent="):
        neatwork.SelfPlay(opponent=script, **OPTIONS)
    with pytest.raises(TypeError, match="no option second_player"):
        neatwork.evolve(mean_miss, second_player=(1, 1), **OPTIONS)
    with pytest.raises(neatwork.RunError, match="a fitness must be a number"):
        neatwork.self_play(lambda first, second, seed: None, **OPTIONS)
