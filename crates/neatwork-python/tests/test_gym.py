import json
import multiprocessing
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from problems import Fixed

from neatwork import Network, RunError
from neatwork.gym import Policy, evolve

FIXTURES = Path(__file__).parent / "fixtures"
PLAIN = spaces.Box(-1, 1, (2,))
NESTED = spaces.Dict(
    [
        ("z", spaces.Box(-np.inf, 300, (2, 2), np.float64)),
        ("a", spaces.Tuple([spaces.Discrete(3, start=-1), spaces.MultiBinary([1, 2]), spaces.MultiDiscrete([2, 3])])),
        ("pixels", spaces.Box(0, 255, (2,), np.uint8)),
        ("either", spaces.OneOf([spaces.Discrete(2), spaces.Box(0, 1, (2,))])),
        ("word", spaces.Text(3, charset="cab")),
    ]
)


def play(policy, environment, seed):
    observation, _ = environment.reset(seed=seed)
    policy.reset()
    total, is_over = 0.0, False
    while not is_over:
        observation, reward, terminated, truncated, _ = environment.step(policy(observation))
        total, is_over = total + reward, terminated or truncated
    return total


def test_a_cart_pole_balances_on_fresh_episodes():
    outcome = evolve("CartPole-v1", seed=1, target=475)
    environment = gymnasium.make("CartPole-v1")
    assert outcome.solved and np.mean([play(outcome.policy, environment, seed) for seed in range(20)]) > 450


@pytest.mark.parametrize(
    ("actions", "wanted"),
    [
        (spaces.Box(np.float32([-2, 100]), np.float32([0, 104])), [-0.5, 103]),
        (spaces.Box(np.float32([[0], [-np.inf]]), np.float32([[np.inf], [np.inf]])), [[3], [-2]]),
        (spaces.Box(np.finfo("f4").min, np.finfo("f4").max, (1,)), [2]),
        (spaces.Box(0, 10, (), np.int32), 7),
        (spaces.Discrete(3, start=-5), -3),
        (spaces.MultiDiscrete([[2, 3]], start=[[1, -1]]), [[2, 0]]),
        (spaces.MultiBinary([2, 2]), [[1, 0], [0, 1]]),
    ],
)
def test_every_kind_of_action_is_valid_is_learnt_and_is_saved(tmp_path, actions, wanted):
    environment = Fixed(spaces.Discrete(2), actions, wanted)
    outcome = evolve(lambda: environment, seed=1, max_evaluations=1500, save_to=tmp_path)
    policy = Policy.load(tmp_path / "policy.json")
    assert play(policy, environment, 0) == play(outcome.policy, environment, 0) > -0.5
    assert policy.action_space == actions
    wide = Policy(policy.network, PLAIN, actions)
    assert all(actions.contains(wide([value, 0])) for value in [1e38, -np.inf, np.nan])


def test_any_flat_observation_survives_a_file_and_a_pickle(tmp_path):
    outcome = evolve(lambda: Fixed(NESTED, PLAIN, [0, 0]), seed=1, max_evaluations=60)
    outcome.policy.save(tmp_path / "policy.json")
    for policy in [Policy.load(tmp_path / "policy.json"), pickle.loads(pickle.dumps(outcome.policy))]:
        assert policy.observation_space == NESTED and policy.network == outcome.champion
        for observation in (NESTED.sample() for _ in range(10)):
            assert np.array_equal(policy(observation), outcome.policy(observation))
    assert Network.load(tmp_path / "policy.json").inputs == spaces.flatdim(NESTED)


def test_a_stored_policy_opens_whole():
    policy = Policy.load(FIXTURES / "policy-v1.json")
    assert (policy.observation_space, policy.action_space) == (NESTED, spaces.Box(0, 4, (2,)))
    NESTED.seed(1)
    assert all(policy(NESTED.sample()) == pytest.approx([1, 3], abs=0.5) for _ in range(5))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "upgrade"),
        ({"actions": {"type": "Graph"}}, "not a space"),
        ({"actions": {"type": "MultiBinary", "n": -1}}, "damaged"),
        ({"actions": {"type": "MultiBinary", "n": 3}}, "3 outputs"),
    ],
)
def test_a_wrong_policy_file_is_named(tmp_path, change, words):
    file = json.loads((FIXTURES / "policy-v1.json").read_text())
    file["gymnasium"].update(change)
    (tmp_path / "policy.json").write_text(json.dumps(file))
    with pytest.raises(ValueError, match=rf"policy\.json.*{words}"):
        Policy.load(tmp_path / "policy.json")


class Endless(Fixed):
    def step(self, action):
        return self.observation_space.sample(), 1, False, False, {}


def test_episodes_end_by_termination_truncation_or_a_limit(monkeypatch):
    def steps(make, **options):
        return evolve(make, seed=1, max_evaluations=10, **options).steps / 10

    monkeypatch.setattr("neatwork.gym._evolve.DEFAULT_EPISODE_STEPS", 20)
    assert steps(lambda: Fixed(PLAIN, PLAIN, 0)) == 3
    assert steps(lambda: gymnasium.wrappers.TimeLimit(Endless(PLAIN, PLAIN, 0), 7)) == 7
    assert steps(lambda: Endless(PLAIN, PLAIN, 0)) == 20
    assert steps("Pendulum-v1") == 200
    assert steps("Pendulum-v1", max_episode_steps=5) == 5


def test_a_run_goes_on_to_its_budget_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("neatwork.gym._evolve.DEFAULT_TOTAL_STEPS", 600)
    options = {"environment": lambda: Fixed(PLAIN, PLAIN, 0), "seed": 1, "save_to": tmp_path}
    assert evolve(**options).steps == 600
    assert evolve(**options, resume=True, max_total_steps=900).steps == 900
    assert evolve(**options, resume=True).steps == 900
    with pytest.raises(FileExistsError):
        evolve(**options)


def test_spawned_workers_know_a_registered_id(monkeypatch):
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    gymnasium.register("Mine-v0", lambda: Fixed(PLAIN, PLAIN, 0))
    first, second = (evolve("Mine-v0", seed=1, max_evaluations=200, workers=count) for count in [1, 2])
    assert (first.champion, first.fitness) == (second.champion, second.fitness)


def test_a_behaviour_comes_from_the_last_observation():
    options = {"search": "novelty", "max_evaluations": 600, "max_episode_steps": 10}
    archive = evolve("Pendulum-v1", seed=1, behaviour=lambda observation, info: observation[:2], **options).archive
    assert archive and all(np.hypot(*found.behaviour) == pytest.approx(1) for found in archive)


def test_an_environments_exception_comes_with_a_policy():
    class Brittle(Fixed):
        def step(self, action):
            self.steps = getattr(self, "steps", 0) + 1
            return super().step(action) if self.steps < 300 else 1 / 0

    with pytest.raises(RunError, match="ZeroDivisionError") as caught:
        evolve(lambda: Brittle(PLAIN, PLAIN, 0), seed=1)
    assert PLAIN.contains(caught.value.best.policy([0, 0]))


@pytest.mark.parametrize(
    ("environment", "options", "kind", "words"),
    [
        (lambda: Fixed(PLAIN, spaces.Tuple([PLAIN]), 0), {}, TypeError, "action space Tuple"),
        (lambda: Fixed(spaces.Sequence(PLAIN), PLAIN, 0), {}, TypeError, "observation space Sequence"),
        (lambda: gymnasium.make_vec("CartPole-v1"), {}, TypeError, "one gymnasium.Env"),
        (Fixed(PLAIN, PLAIN, 0), {}, TypeError, "lambda"),
        ("CartPol-v1", {}, gymnasium.error.NameNotFound, "CartPole"),
        ("CartPole-v1", {"inputs": 4}, TypeError, "inputs"),
        ("CartPole-v1", {"max_episode_steps": 0}, ValueError, "max_episode_steps"),
    ],
)
def test_what_cannot_be_run_is_named(environment, options, kind, words):
    with pytest.raises(kind, match=words):
        evolve(environment, **options)
