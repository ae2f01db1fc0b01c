import json
import math
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from problems import CASES, KELVIN, XOR, kelvin, xor

import neatwork
from neatwork import Evaluation, RunError, evolve

WORKSPACE = Path(__file__).parents[3]
NEAT_PYTHON = """
[NEAT]
fitness_criterion = max
fitness_threshold = 3.9
pop_size = 120
[DefaultGenome]
num_inputs = 2
num_outputs = 1
initial_connection = full
conn_add_prob = 0.5
node_add_prob = 0.2
"""


@pytest.fixture(scope="module")
def rust(tmp_path_factory):
    """The folders of examples/twin.rs, which `cargo test --workspace` builds."""
    folder = tmp_path_factory.mktemp("rust")
    target = Path(os.environ.get("CARGO_TARGET_DIR", WORKSPACE / "target"))
    subprocess.run([target / "debug/examples/twin"], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("name", "fitness", "options"),
    [
        ("default", xor, {**XOR, "target": 3.9}),
        ("classic", xor, {**XOR, "target": 3.9, "preset": "classic"}),
        ("noisy", kelvin, KELVIN),
    ],
)
def test_a_run_folder_has_the_bytes_of_rusts(rust, tmp_path, workers, name, fitness, options):
    outcome = evolve(fitness, save_to=tmp_path, workers=workers, **options)
    for file in ["champion.json", "config.toml", "history.csv", "report.html"]:
        assert (tmp_path / file).read_bytes() == (rust / name / file).read_bytes(), file
    assert outcome.champion == neatwork.Network.load(tmp_path / "champion.json")


def test_the_champion_solves_and_every_call_is_counted():
    calls = []
    outcome = evolve(lambda net: calls.append(net) or xor(net), target=3.9, **XOR)
    assert (outcome.solved, outcome.stop, outcome.evaluations) == (True, "solved", len(calls))
    assert [round(outcome.champion.activate(row)[0]) for row, _ in CASES] == [0, 1, 1, 0]
    assert outcome.fitness == xor(outcome.champion)
    assert pickle.loads(pickle.dumps(outcome)) == outcome


def test_a_drawn_seed_repeats_its_run():
    first = evolve(xor, inputs=2, outputs=1, max_evaluations=200)
    assert evolve(xor, inputs=2, outputs=1, max_evaluations=2e2, seed=first.seed) == first


def test_budgets_and_minimising():
    assert evolve(xor, max_generations=3, population=7, **XOR).evaluations == 21
    assert evolve(lambda net: Evaluation(xor(net), steps=5), max_total_steps=1000, **XOR).steps == 1000
    assert 0 <= evolve(lambda net: 4 - xor(net), minimize=True, target=0.1, **XOR).fitness <= 0.1
    assert evolve(lambda net: Evaluation(xor(net), solved=xor(net) > 3.5), **XOR).fitness > 3.5


def test_a_callback_sees_each_generation_and_only_true_stops():
    records = []
    outcome = evolve(xor, callback=lambda record: records.append(record) or record.generation == 5 or 1, **XOR)
    assert [record.generation for record in records] == [1, 2, 3, 4, 5]
    assert (outcome.stop, outcome.fitness) == ("requested", xor(records[-1].champion))


def test_a_curriculum_shows_its_stage():
    stages = set()
    evolve(lambda net, trial: stages.add(trial.stage) or xor(net), curriculum=(3, 2), max_evaluations=300, **XOR)
    assert stages == {0, 1, 2}


def place(net):
    x, y = net.activate([1])
    return x + y, np.array([x, y])


@pytest.mark.parametrize("workers", [1, 2])
def test_searches_for_diversity_keep_what_they_find(workers):
    options = {"inputs": 1, "outputs": 2, "seed": 1, "max_evaluations": 3000, "workers": workers}
    grid = evolve(place, search="elites", bounds=[(0, 1), (0, 1)], cells=3, **options).map
    assert len({tuple(min(int(3 * x), 2) for x in found.network.activate([1])) for found in grid.elites}) == 9
    assert (grid.coverage, grid.outside) == (1, 0)
    for cells in [[5, 2], np.array([5, 2])]:
        assert len(evolve(place, search="elites", bounds=[(0, 1), (0, 1)], cells=cells, **options).map.elites) == 10
    assert evolve(place, search="elites", bounds=[(0, 0.5), (0, 1)], **options).map.outside > 0
    assert len(evolve(place, search="elites", centroids=7, **options).map.elites) == 7
    archive = evolve(place, search="novelty", **options).archive
    assert archive and all(found.behaviour == found.network.activate([1]) for found in archive)


@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_a_front_has_trade_offs(form):
    def objectives(net):
        (x,) = net.activate([1])
        return form([x, 1 - x * x])

    options = {"inputs": 1, "outputs": 1, "seed": 1, "search": "pareto", "max_evaluations": 1000}
    front = evolve(objectives, **options).front
    assert len(front) > 20 and all(one.objectives == list(objectives(one.network)) for one in front)
    assert evolve(objectives, workers=2, **options).front == front


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failed_run_resumes_to_the_unbroken_result(tmp_path, workers):
    unbroken = evolve(kelvin, **KELVIN)
    seeds = []
    evolve(lambda net, trial: seeds.append(trial.seed) or kelvin(net, trial), **KELVIN)

    def failing(net, trial):
        return 1 / 0 if trial.seed == seeds[700] else kelvin(net, trial)

    with pytest.raises(RunError, match="ZeroDivisionError") as caught:
        evolve(failing, save_to=tmp_path, workers=workers, **KELVIN)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert (caught.value.best.evaluations, caught.value.best.stop) == (700, "failed")
    assert (tmp_path / "report.html").exists()

    with pytest.raises(FileExistsError, match="resume"):
        evolve(kelvin, save_to=tmp_path, **KELVIN)
    assert evolve(kelvin, save_to=tmp_path, resume=True, **KELVIN) == unbroken


def test_a_callbacks_exception_comes_with_the_best():
    with pytest.raises(RunError, match="KeyError") as caught:
        evolve(xor, callback=lambda record: {}["lost"], **XOR)
    assert caught.value.best.generations == 1


def test_an_exit_is_not_swallowed():
    with pytest.raises(SystemExit):
        evolve(xor, callback=lambda record: sys.exit(3), **XOR)


def test_a_start_from_a_solver_solves_at_once():
    solver = evolve(xor, target=3.9, input_names=["a", "b"], **XOR).champion
    assert json.loads(solver.to_json())["input_names"] == ["a", "b"]
    assert evolve(xor, target=3.9, start_from=solver, **XOR).solved_at == 1


@pytest.mark.parametrize("text", [NEAT_PYTHON, "\ufeff" + NEAT_PYTHON.replace("\n", "\r\n")])
def test_a_neat_python_file_gives_the_shape_the_population_and_the_target(tmp_path, text):
    file = tmp_path / "config-feedforward"
    file.write_bytes(text.encode())
    outcome = evolve(xor, settings=file, seed=1)
    assert outcome.solved and outcome.fitness >= 3.9 and outcome.evaluations == 120 * outcome.generations
    assert evolve(xor, settings=str(file), seed=1, target=3).evaluations < outcome.evaluations
    with pytest.raises(ValueError, match="num_inputs = 2"):
        evolve(xor, settings=file, inputs=3)


def test_an_ambiguous_direction_asks_for_a_keyword(tmp_path):
    file = tmp_path / "loss.ini"
    file.write_text(NEAT_PYTHON.replace("= max", "= min").replace("3.9", "1.5"))
    with pytest.raises(ValueError, match="minimize=True"):
        evolve(xor, settings=file)
    assert evolve(lambda net: 4 - xor(net), settings=file, seed=1, minimize=True).fitness <= 1.5


def test_settings_are_alike_in_every_form(tmp_path):
    file = tmp_path / "mine.TOML"
    file.write_text("[adaptation]\nstep = 0.25\n")
    forms = [file, {"adaptation": {"step": 0.25}}, {"adaptation.step": np.float32(0.25)}, None]
    *changed, plain = [evolve(xor, settings=form, max_evaluations=100, **XOR) for form in forms]
    assert changed[0] == changed[1] == changed[2] != plain
    with pytest.warns(UserWarning, match="breeding.threshold"):
        evolve(xor, settings={"breeding.threshold": 2}, max_evaluations=100, **XOR)


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"max_evals": 10}, TypeError, "nearest is max_evaluations"),
        ({"inputs": None}, TypeError, "inputs="),
        ({"inputs": 0}, ValueError, "inputs"),
        ({"inputs": 10**12}, ValueError, "inputs"),
        ({"outputs": 2**64 - 1}, ValueError, "outputs"),
        ({"seed": -1}, ValueError, "seed=-1"),
        ({"population": 1}, ValueError, "population"),
        ({"population": 2.5}, ValueError, "population=2.5"),
        ({"cells": [20, 2.5]}, ValueError, "cells="),
        ({"preset": "neat"}, ValueError, "classic"),
        ({"target": "high"}, TypeError, "target="),
        ({"target": math.nan}, ValueError, "target"),
        ({"output_range": (1, 0)}, ValueError, "output_range"),
        ({"output_range": (0, 1, 2)}, ValueError, "output_range="),
        ({"input_names": "ab"}, TypeError, "input_names"),
        ({"settings": {"genome.add_nodes": 0.1}}, ValueError, "genome.add_node"),
        ({"settings": {"step": math.inf}}, ValueError, "settings="),
        ({"settings": {"step": {1}}}, TypeError, "settings="),
        ({"settings": {"task.name": "xor"}}, ValueError, "task.name"),
        ({"settings": "missing.toml"}, FileNotFoundError, "missing.toml"),
        ({"settings": "missing.ini"}, FileNotFoundError, "missing.ini"),
        ({"resume": True}, ValueError, "save_to"),
        ({"save_to": "/dev/null/run"}, OSError, "/dev/null/run"),
        ({"substrate": [2, 1]}, ValueError, "[columns, rows]"),
        ({"substrate": [(3, 1), (1, 1)]}, ValueError, "substrate"),
        ({"workers": 0}, ValueError, "workers=0"),
        ({"callback": 3}, TypeError, "callback"),
        ({"search": "novelty"}, RunError, "behaviour"),
        ({"max_total_steps": 100}, RunError, "Evaluation(fitness, steps="),
    ],
)
def test_a_wrong_option_is_named(options, kind, words):
    with pytest.raises(kind, match=re.escape(words)):
        evolve(xor, **{**XOR, **options})


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (None, "not None"),
        ("3", "not '3'"),
        ([1.0, 2.0], "Pareto"),
        (range(10**12), "not range"),
        ((1.0, ["a"]), "behaviour"),
        (math.nan, "NaN"),
        (Evaluation(1.0, steps=-1), "steps"),
    ],
)
def test_a_wrong_result_is_named(result, words):
    with pytest.raises(RunError, match=words):
        evolve(lambda net: result, **XOR)


def test_only_a_long_run_shows_progress(capsys, monkeypatch):
    evolve(xor, max_evaluations=100, **XOR)
    monkeypatch.setattr("neatwork._progress.DELAY_SECONDS", 0)
    evolve(xor, max_evaluations=100, progress=False, **XOR)
    assert capsys.readouterr() == ("", "")
    evolve(xor, max_evaluations=100, **XOR)
    assert re.search(r"\d+%.*generation 1, \d+ evaluations, best", capsys.readouterr().err)


def copy_row(net):
    return -float(((net.activate_rows(np.eye(net.inputs)) - np.eye(net.inputs)) ** 2).sum())


def test_a_substrate_is_evolved_in_any_number_of_processes_and_expressed(tmp_path):
    options = {"inputs": 6, "outputs": 6, "substrate": [(6, 1), (6, 1)], "seed": 1, "max_evaluations": 1500}
    outcome = evolve(copy_row, save_to=tmp_path, **options)
    assert outcome.fitness == copy_row(outcome.champion) > -1
    assert outcome.champion == outcome.pattern.express() == evolve(copy_row, workers=2, **options).champion
    assert neatwork.Pattern.load(tmp_path / "pattern.json") == pickle.loads(pickle.dumps(outcome.pattern))
    assert outcome.pattern.express(18).inputs == 18
    with pytest.raises(ValueError, match="resolution"):
        outcome.pattern.express(10**9)


def test_a_front_is_written_when_the_fitness_fails(tmp_path):
    calls = iter(range(500))

    def fitness(net):
        return xor(net) + 0 * next(calls)

    with pytest.raises(RunError) as raised:
        evolve(fitness, search="pareto", save_to=tmp_path, **XOR)
    assert len(list((tmp_path / "front").glob("*.json"))) == len(raised.value.best.front) > 0
