import json
import math
import pickle

import pytest

from neatwork import Evaluation, Evolution, Network, evolve

FIT = {"inputs": 1, "outputs": 1, "seed": 1, "target": -0.1, "max_evaluations": 2000}
COPIES = [lambda net: Network.from_json(net.to_json()), lambda net: pickle.loads(pickle.dumps(net))]


def fit(net):
    return -sum(abs(net.activate([290 + 10 * x])[0] - x) for x in (0.2, 0.35, 0.5, 0.65, 0.8))


def with_readings(net, trial):
    copy = Network.from_json(net.to_json())
    if trial.is_watched:
        copy.watch()
    return Evaluation(fit(copy), readings=json.loads(json.dumps(copy.readings)))


def with_a_spike(net):
    net.activate([1e9])
    return fit(net)


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("search", ["objective", "pareto"])
def test_copies_are_solved_with_ranges_and_named_without(copy, search):
    ranged = evolve(lambda net: fit(copy(net)), search=search, input_ranges=[(290, 300)], **FIT)
    assert ranged.solved and not ranged.saw_no_inputs and "inputs" not in str(ranged)
    blind = evolve(lambda net: fit(copy(net)), search=search, **FIT)
    assert blind.saw_no_inputs and "input_ranges" in str(blind)


def test_readings_that_come_back_are_as_good_as_watching():
    evolution = Evolution(**FIT)
    while not evolution.stop_reason:
        generation = evolution.ask()
        evolution.tell(generation, map(with_readings, generation.networks, generation.trials))
    watched = evolve(fit, **FIT)
    assert watched.solved
    assert evolution.outcome == evolve(with_readings, **FIT) == evolve(with_readings, workers=2, **FIT)
    # A fitness that can see a seed has the same solver tried in more worlds.
    assert evolution.outcome is not None
    assert (evolution.outcome.champion, evolution.outcome.solved_at) == (watched.champion, watched.solved_at)


def test_workers_send_the_rows_that_tell_a_spike_from_a_reading():
    outcome = evolve(with_a_spike, search="pareto", workers=2, **FIT)
    assert outcome.solved and outcome == evolve(with_a_spike, search="pareto", **FIT)


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        ([(0, 1), (0, 1)], "for each input"),
        ([(2, 1)], "for input 0"),
        ([(math.nan, 1)], "finite"),
        ([(0, 1, 2)], "input_ranges="),
    ],
)
def test_wrong_ranges_are_named(ranges, words):
    with pytest.raises(ValueError, match=words):
        Evolution(input_ranges=ranges, **FIT)


def test_wrong_readings_are_named():
    evolution = Evolution(**FIT)
    generation = evolution.ask()
    with pytest.raises(TypeError, match="watched Network"):
        evolution.tell(generation, [Evaluation(0, readings={"low": 1})] * len(generation))
