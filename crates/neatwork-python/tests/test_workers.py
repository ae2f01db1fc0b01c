import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from problems import KELVIN, XOR, kelvin, xor

from neatwork import Evolution, RunError, evolve


def script(folder, text, *arguments):
    """Starts a script as a user would, in a process group of its own."""
    (folder / "script.py").write_text(text)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "script.py", *arguments], cwd=folder, start_new_session=True, **pipes)


def output_of(folder, text, *arguments):
    with script(folder, text, *arguments) as run:
        said, errors = run.communicate(timeout=250)
    assert run.returncode == 0, errors
    return said


def have_ended(processes):
    def lives(process):
        try:
            return Path(f"/proc/{process}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
        except OSError:
            return False

    deadline = time.monotonic() + 20
    while any(map(lives, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(lives, processes))


def test_workers_take_a_lambda_and_never_change_the_result():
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


def test_a_fitness_that_cannot_be_sent_is_named():
    lock = threading.Lock()
    with pytest.raises(RunError, match=r"pickled.*_thread\.lock.*workers=1"):
        evolve(lambda net: lock and xor(net), workers=2, **XOR)


def test_a_script_needs_no_main_guard_however_much_it_captures(tmp_path):
    text = """
import multiprocessing, neatwork, numpy
multiprocessing.set_start_method("spawn")
print("once")
table = numpy.ones(200_000)
print(neatwork.evolve(lambda net: table.sum(), inputs=1, outputs=1, workers=2, max_evaluations=20).fitness)
"""
    assert output_of(tmp_path, text).split() == ["once", "200000.0"]


def test_a_module_that_runs_as_it_is_imported_is_told_so(tmp_path):
    (tmp_path / "train.py").write_text(
        "import neatwork\ndef fitness(net): return 0\nneatwork.evolve(fitness, inputs=1, outputs=1, workers=2)\n"
    )
    with script(tmp_path, "import train") as run:
        assert "__main__" in run.communicate(timeout=100)[1].splitlines()[-1]


WORLD = """
import dataclasses, enum, sys, threading, numpy
ACTIVE, FLAG, WEIGHTS, OPTIONS = None, 1, numpy.zeros(2), {"lock": threading.Lock(), "gain": 1}
PRESETS = {"easy": {"gain": 1}, "hard": {"gain": 6}}
PRESET = PRESETS["easy"]
MISSING, GRAVITY, DEFAULT, ARGUMENT, FILE = object(), 1, [1], sys.argv[1], open("world.py").read()
CHOSEN, TABLE = DEFAULT, {"wall": 0}
class Simulator:
    bonus = 0
    def __init__(self): self.lock, self.x, self.goal = threading.Lock(), 0, 0
    def wind(self): return 0
@dataclasses.dataclass(eq=False)
class Team:
    name: str
class Kind(enum.Enum):
    SOFT = frozenset("abcdefgh")
    HARD = 7
KIND, SIMULATORS = Kind.SOFT, [Simulator()]
def push_first(force): SIMULATORS[0].x = force
def weight(weights=WEIGHTS): return weights[0]
SIMULATOR, RED, LATER = Simulator(), Team("red"), None
POINTS = {RED: {"tags": set("abcdefgh")}}
def push(force): SIMULATOR.x = force
def wall(table=TABLE, marker=MISSING): return table["wall"] * (marker is MISSING)
"""


@pytest.mark.parametrize(
    ("change", "value"),
    [
        ("world.GRAVITY = 7", "__import__('world').GRAVITY"),
        ("world.TABLE['wall'] = 7", "world.wall()"),
        ("world.CHOSEN = [6]", "world.CHOSEN[0] + world.DEFAULT[0]"),
        ("world.Simulator.bonus = 7", "world.SIMULATOR.bonus"),
        ("world.Simulator.wind = lambda self: 7", "world.SIMULATOR.wind()"),
        ("world.SIMULATOR.goal = 7", "world.SIMULATOR.goal"),
        ("from world import SIMULATOR, push", "push(7) or SIMULATOR.x"),
        ("world.LATER = mine = world.Team('blue')", "7 * (world.LATER is mine)"),
        ("world.POINTS[world.RED]['won'] = 7", "world.POINTS[world.RED]['won'] * bool(world.Kind.SOFT)"),
        ("world.PRESET = world.PRESETS['hard']", "world.PRESET['gain'] + world.PRESETS['easy']['gain']"),
        ("world.KIND = world.Kind.HARD", "world.KIND.value"),
        ("world.ACTIVE = world.SIMULATOR", "world.push(7) or world.ACTIVE.x"),
        ("first = world.SIMULATORS[0]", "world.push_first(7) or first.x"),
        ("world.WEIGHTS[0] = 7", "world.weight()"),
        ("world.OPTIONS['gain'] = 7", "world.OPTIONS['gain']"),
        ("del world.FLAG", "getattr(world, 'FLAG', 7)"),
        ("os.chdir('..')", "int(world.ARGUMENT) * (os.getcwd() == here)"),
    ],
)
def test_workers_see_the_scripts_modules_as_it_left_them(tmp_path, change, value):
    (tmp_path / "world.py").write_text(WORLD)
    text = f"""
import os, neatwork, world
{change}
here = os.getcwd()
print(neatwork.evolve(lambda net: {value}, inputs=1, outputs=1, workers=2, max_evaluations=20).fitness)
"""
    assert float(output_of(tmp_path, text, "7")) == 7


def test_no_two_workers_draw_the_same_numbers(tmp_path):
    (tmp_path / "world.py").write_text("import numpy\nnumpy.random.seed(0)\nrng = numpy.random.default_rng(0)\n")
    text = """
import json, os, random, neatwork, numpy, world
from numpy.random import uniform
from random import gauss
random.seed(0)
own, legacy, plain = numpy.random.default_rng(1), numpy.random.RandomState(2), random.Random(3)
def fitness(net):
    sources = [numpy.random, random, world.rng, own, legacy, plain]
    with open(f"{os.getpid()}.draws", "a") as file:
        print(json.dumps([uniform(), gauss(0, 1), *(one.random() for one in sources)]), file=file)
    return 0
neatwork.evolve(fitness, inputs=1, outputs=1, workers=4, population=100, max_evaluations=400)
"""
    output_of(tmp_path, text)
    files = list(tmp_path.glob("*.draws"))
    draws = [draw for file in files for line in file.read_text().splitlines() for draw in json.loads(line)]
    assert len(files) == 4 and len(set(draws)) == len(draws) == 8 * 400


HELD = threading.Lock()


def needs_the_lock(net):
    with HELD:
        return xor(net)


def test_a_lock_that_the_parent_holds_does_not_hang_workers():
    # This is how a fork hangs in JAX, and in other libraries that have threads.
    with HELD:
        assert evolve(needs_the_lock, workers=2, max_evaluations=50, **XOR).evaluations == 50


def test_a_hundred_workers_need_few_files_and_are_awaited_in_groups(tmp_path):
    text = """
import resource, neatwork
from neatwork import _pool
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
def wait(handles, seconds, wait=_pool.wait):
    assert len(handles) <= 63
    return wait(handles, seconds)
_pool.wait = wait
fitness = lambda net: net.activate([1])[0]
outcome = neatwork.evolve(fitness, inputs=1, outputs=1, workers=100, population=200, max_evaluations=600)
print(outcome.evaluations)
"""
    assert output_of(tmp_path, text).split() == ["600"]


PARENT_OF_SLEEPERS = """
import os, signal, subprocess, sys, time, neatwork
signal.signal(signal.SIGINT, signal.default_int_handler)
children = []
def fitness(net):
    if not children:
        children.append(subprocess.Popen(["sleep", "1000"]))
        os.write(1, f"{os.getpid()} {children[0].pid}\\n".encode())
    time.sleep(float(sys.argv[1]))
    return 0
neatwork.evolve(fitness, inputs=1, outputs=1, workers=2, max_evaluations=int(sys.argv[2]))
"""


@pytest.mark.parametrize(
    ("ending", "seconds"), [(None, 0), (signal.SIGINT, 1000), (signal.SIGKILL, 1000), (signal.SIGTERM, 0.002)]
)
def test_workers_take_their_children_with_them(tmp_path, ending, seconds):
    with script(tmp_path, PARENT_OF_SLEEPERS, str(seconds), "1000000" if ending else "2") as run:
        processes = run.stdout.readline().split() + run.stdout.readline().split()
        if ending:
            os.killpg(run.pid, ending)
        run.communicate(timeout=100)
    assert len(processes) == 4 and have_ended(processes)


def test_a_folders_lock_ends_with_its_run_though_a_fork_lives_on(tmp_path):
    options = {**XOR, "save_to": tmp_path, "resume": True}
    with Evolution(**options) as evolution:
        pool = multiprocessing.get_context("fork").Pool(1)
        generation = evolution.ask()
        evolution.tell(generation, pool.map(xor, generation.networks))
        with pytest.raises(BlockingIOError):
            Evolution(**options)
    with pool:
        assert evolve(xor, max_evaluations=100, **options).evaluations == 100


ENDLESS = """
import signal, sys, neatwork, neatwork.gym
signal.signal(signal.SIGHUP, signal.SIG_IGN)
def show(record):
    if record.generation == 3:
        print("running", flush=True)
if sys.argv[1] == "loop":
    with neatwork.Evolution(inputs=1, outputs=1, save_to="run") as evolution:
        while True:
            generation = evolution.ask()
            show(evolution.tell(generation, [0] * len(generation)))
neatwork.gym.evolve("Pendulum-v1", save_to="run", callback=show, max_total_steps=1e12, workers=int(sys.argv[1]))
"""


@pytest.mark.parametrize("way", ["1", "2", "loop"])
def test_sigterm_saves_and_an_ignored_hangup_stays_ignored(tmp_path, way):
    with script(tmp_path, ENDLESS, way) as run:
        assert run.stdout.readline() == "running\n"
        run.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.3)
        run.terminate()
        time.sleep(0.001)
        run.terminate()
        errors = run.communicate(timeout=100)[1]
    assert run.returncode in (128 + signal.SIGTERM, -signal.SIGTERM) and "Traceback" not in errors
    saved = {file.name for file in (tmp_path / "run").iterdir()}
    assert saved >= {"champion.json", "report.html"} and ("policy.json" in saved) == (way != "loop")
    assert len((tmp_path / "run/history.csv").read_text().splitlines()) > 3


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
