import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from problems import KELVIN, XOR, kelvin, xor

from neatwork import RunError, evolve


@pytest.fixture(params=multiprocessing.get_all_start_methods())
def start_method(request):
    multiprocessing.set_start_method(request.param, force=True)
    yield request.param
    multiprocessing.set_start_method(None, force=True)
    assert not multiprocessing.active_children()


def test_workers_take_a_lambda_and_never_change_the_result(start_method):
    parent = os.getpid()
    outcome = evolve(lambda net, trial: kelvin(net, trial) / (os.getpid() != parent), workers=2, **KELVIN)
    assert outcome == evolve(kelvin, **KELVIN)


def test_jobs_past_a_solver_are_dropped():
    options = {**XOR, "population": 50, "target": 3.9, "settings": {"goal.noise": "absent"}}
    assert evolve(xor, workers=3, **options) == evolve(xor, **options)


class Unsendable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def fail(how):
    match how:
        case "raise":
            raise KeyError("lost")
        case "unsendable":
            raise Unsendable(1, 2)
        case "exit":
            sys.exit(4)
        case "die":
            os._exit(5)
        case "orphan":
            # A child of the worker keeps its pipe open.
            if os.fork() == 0:
                time.sleep(5)
            os._exit(6)


@pytest.mark.parametrize(
    ("how", "words"),
    [("raise", "lost"), ("unsendable", "1 and 2"), ("exit", "SystemExit: 4"), ("die", "code 5"), ("orphan", "code 6")],
)
def test_a_workers_failure_comes_with_the_best(how, words):
    with pytest.raises(RunError, match=words) as caught:
        evolve(lambda net: fail(how) if xor(net) > 3.2 else xor(net), workers=2, **XOR)
    assert 2 < xor(caught.value.best.champion) == caught.value.best.fitness <= 3.2
    assert not multiprocessing.active_children()


def test_a_fitness_that_cannot_be_sent_is_named(start_method):
    lock = threading.Lock()
    options = {**XOR, "workers": 2, "max_evaluations": 50}
    if start_method == "fork":
        assert evolve(lambda net: lock and xor(net), **options).evaluations == 50
    else:
        with pytest.raises(RunError, match="pickled"):
            evolve(lambda net: lock and xor(net), **options)


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, neatwork\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "neatwork.evolve(lambda net: 0, inputs=1, outputs=1, workers=2)\n"
    )
    ended = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100, check=False)
    assert "a worker died" in ended.stderr.splitlines()[-1] and "__main__" in ended.stderr.splitlines()[-1]


STUCK = """
import signal, sys, time, neatwork
signal.signal(signal.SIGINT, signal.default_int_handler)
def fitness(net):
    score = -abs(net.activate([1])[0] - 0.8)
    if score > -1e-4:
        print("stuck", file=sys.stderr, flush=True)
        time.sleep(1000)
    return score
outcome = neatwork.evolve(fitness, inputs=1, outputs=1, seed=1, save_to=".", workers=int(sys.argv[1]), progress=False)
print(outcome.stop, outcome.evaluations)
"""


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_saves_and_returns_from_a_stuck_fitness(tmp_path, workers):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", STUCK, workers], cwd=tmp_path, start_new_session=True, **pipes) as run:
        assert run.stderr.readline().startswith("stuck")
        os.killpg(run.pid, signal.SIGINT)
        said, errors = run.communicate(timeout=100)
    stop, evaluations = said.split()
    assert (stop, run.returncode) == ("interrupted", 0) and "Traceback" not in errors
    assert (tmp_path / "report.html").exists()

    calls = []
    outcome = evolve(
        lambda net: calls.append(net) or -abs(net.activate([1])[0] - 0.8),
        inputs=1,
        outputs=1,
        save_to=tmp_path,
        resume=True,
        max_evaluations=2000,
    )
    # One more call checks that the fitness is the same.
    assert int(evaluations) > 0 and len(calls) == outcome.evaluations - int(evaluations) + 1
