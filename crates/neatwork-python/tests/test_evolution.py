import numpy as np
import pytest
from problems import KELVIN, XOR, kelvin, xor

from neatwork import Evolution, evolve


@pytest.mark.parametrize("options", [{}, {"population": 30}, {"preset": "classic"}])
def test_a_loop_on_arrays_ends_as_evolve_does(tmp_path, options):
    with Evolution(save_to=tmp_path / "loop", **KELVIN, **options) as evolution:
        while not evolution.stop_reason:
            generation = evolution.ask()
            readings = np.array([[280 + trial.episode_seed % 40] for trial in generation.trials])
            evolution.tell(generation, -abs(generation.activate(readings) - (readings - 273))[:, 0])
    assert evolution.outcome == evolve(kelvin, save_to=tmp_path / "run", **KELVIN, **options)
    assert (tmp_path / "loop/report.html").read_bytes() == (tmp_path / "run/report.html").read_bytes()


def test_each_network_has_its_own_row_and_memory():
    settings = {"genome.add_link": 1}
    evolution = Evolution(inputs=3, outputs=2, seed=1, preset="classic", recurrent=True, settings=settings)
    for _ in range(5):
        generation = evolution.ask()
        evolution.tell(generation, (net.recurrent for net in generation.networks))
    generation, alone = evolution.ask(), evolution.ask().networks
    assert any(net.recurrent for net in alone)
    random = np.random.default_rng(1)
    for _ in range(4):
        rows, alive = random.normal(size=(len(generation), 3)), random.random(len(generation)) < 0.7
        expected = [net.activate(row) if lives else [0, 0] for net, row, lives in zip(alone, rows, alive)]
        assert generation.activate(rows, alive).tolist() == expected


def test_a_wrong_call_changes_nothing():
    evolution = Evolution(population=10, **XOR)
    assert evolution.outcome is None
    generation = evolution.ask()
    with pytest.raises(ValueError, match="10 networks, but observations has 9"):
        generation.activate(np.zeros((9, 2)))
    with pytest.raises(ValueError, match="alive has 1"):
        generation.activate(np.zeros((10, 2)), [True])
    with pytest.raises(ValueError, match="10 members but 9"):
        evolution.tell(generation, [0] * 9)
    with pytest.raises(TypeError, match="None"):
        evolution.tell(generation, [None] * 10)
    assert evolution.tell(generation, range(10)).best == 9
    with pytest.raises(ValueError, match="told already"):
        evolution.tell(generation, range(10))


def test_a_loop_that_is_left_carries_on(tmp_path):
    def play(generations):
        with Evolution(save_to=tmp_path, resume=True, population=20, **XOR) as evolution:
            with pytest.raises(BlockingIOError, match="in use"):
                Evolution(save_to=tmp_path, resume=True, **XOR)
            for _ in range(generations):
                generation = evolution.ask()
                evolution.tell(generation, map(xor, generation.networks))
        with pytest.raises(ValueError, match="closed"):
            evolution.ask()
        return evolution.outcome

    play(4)
    assert play(5) == evolve(xor, population=20, callback=lambda record: record.generation == 9, **XOR)


def test_tickets_are_told_in_any_order_and_asked_for_again_after_a_resume(tmp_path):
    random = np.random.default_rng(1)
    with Evolution(save_to=tmp_path, **KELVIN) as evolution:
        before = [evolution.ask_one().ticket for _ in range(20)]
    with Evolution(save_to=tmp_path, resume=True, **KELVIN) as evolution:
        out = [evolution.ask_one() for _ in range(20)]
        assert [candidate.ticket for candidate in out] == before
        told = 0
        while not evolution.stop_reason:
            candidate = out.pop(random.integers(len(out)))
            evolution.tell_one(candidate.ticket, kelvin(candidate.network, candidate.trial))
            told += 1
            while len(out) < 20 and (candidate := evolution.ask_one()):
                out.append(candidate)
        assert (tmp_path / "report.html").exists() and evolution.ask_one() is None
    assert evolution.outcome.evaluations == told and not evolution.outcome.saw_no_inputs


def test_a_wrong_ticket_changes_nothing():
    evolution = Evolution(**XOR)
    told, out = evolution.ask_one().ticket, evolution.ask_one().ticket
    evolution.tell_one(told, 1)
    foreign = Evolution(**{**XOR, "seed": 99}).ask_one().ticket
    for ticket, cause in [(told, "told already"), (foreign, "another run"), ("first", "not a ticket")]:
        with pytest.raises(ValueError, match=cause):
            evolution.tell_one(ticket, 9)
    with pytest.raises(TypeError, match="None"):
        evolution.tell_one(out, None)
    evolution.tell_one(out, 2)
    assert (evolution.outcome.evaluations, evolution.outcome.fitness) == (2, 2)
