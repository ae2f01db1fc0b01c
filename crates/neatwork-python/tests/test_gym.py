import contextlib
import copy
import json
import pickle
import shutil
import tempfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from problems import Fixed

import neatwork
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
        (spaces.Box(-1e6, 1e6, (1,)), [7]),
        (spaces.Box(-3e38, 3e38, (1,), np.float64), [7]),
        (spaces.Box(0, 10, (), np.int32), 7),
        (spaces.Box(0, np.inf, (1,), np.int32), [4]),
        (spaces.Box(-np.inf, np.inf, (1,), np.int8), [4]),
        (spaces.Box(0, 255, (1,), np.uint8), [255]),
        (spaces.Discrete(3, start=-5), -3),
        (spaces.MultiDiscrete([[2, 3]], start=[[1, -1]]), [[2, 0]]),
        (spaces.MultiBinary([2, 2]), [[1, 0], [0, 1]]),
    ],
)
def test_every_kind_of_action_is_valid_is_learnt_and_is_saved(tmp_path, actions, wanted):
    environment = Fixed(spaces.Discrete(2), actions, wanted)
    outcome = evolve(lambda: environment, seed=1, max_evaluations=5000, save_to=tmp_path)
    policy = Policy.load(tmp_path / "policy.json")
    assert play(policy, environment, 0) == play(outcome.policy, environment, 0) > -0.5
    assert policy.action_space == actions
    wide = Policy(policy.network, PLAIN, actions)
    assert all(actions.contains(wide([value, 0])) for value in [1e38, -np.inf, np.nan])


def test_a_narrow_action_beside_a_wide_one_keeps_its_own_scale():
    actions = spaces.Box(np.float32([1, 100]), np.float32([1e6, 104]))
    policy = evolve(lambda: Fixed(spaces.Discrete(2), actions, [7, 103]), seed=1, max_evaluations=5000).policy
    assert policy(0) == pytest.approx([7, 103], abs=0.5)


def test_any_flat_observation_survives_a_file_and_a_pickle(tmp_path):
    outcome = evolve(lambda: Fixed(NESTED, PLAIN, [0, 0]), seed=1, max_evaluations=60)
    outcome.policy.save(tmp_path / "policy.json")
    for policy in [Policy.load(tmp_path / "policy.json"), pickle.loads(pickle.dumps(outcome.policy))]:
        assert policy.observation_space == NESTED and policy.network == outcome.champion
        for observation in (NESTED.sample() for _ in range(10)):
            assert np.array_equal(policy(observation), outcome.policy(observation))
    assert Network.load(tmp_path / "policy.json").inputs == spaces.flatdim(NESTED)


def test_a_pickled_policy_does_not_depend_on_how_an_earlier_release_made_its_actions():
    policy, revived = Policy.load(FIXTURES / "policy-v1.json"), Policy.__new__(Policy)
    revived.__setstate__({**vars(policy), "_actions": object()})
    observation = NESTED.sample()
    assert np.array_equal(copy.deepcopy(revived)(observation), policy(observation))


def test_a_stored_policy_opens_whole():
    policy = Policy.load(FIXTURES / "policy-v1.json")
    assert (policy.observation_space, policy.action_space) == (NESTED, spaces.Box(0, 4, (2,)))
    NESTED.seed(1)
    assert all(policy(NESTED.sample()) == pytest.approx([1, 3], abs=0.5) for _ in range(5))


def test_stored_policies_act_as_they_were_trained_to(tmp_path):
    assert Policy.load(FIXTURES / "policy-v1-whole.json")(0).tolist() == [4]
    assert Policy.load(FIXTURES / "wide-v2/policy.json")(0) == pytest.approx([402622.16])

    folder = shutil.copytree(FIXTURES / "wide-v2", tmp_path / "run")
    environment = Fixed(spaces.Discrete(2), spaces.Box(-1e6, 1e6, (1,)), 4e5)
    outcome = evolve(lambda: environment, preset="default", save_to=folder, resume=True, max_evaluations=2000)
    assert outcome.evaluations == 2000 and outcome.policy(0) == pytest.approx([4e5], rel=0.02)


@pytest.mark.parametrize("options", [{}, {"preset": "classic"}, {"substrate": [(2, 1), (1, 1)]}])
def test_a_network_with_bounded_outputs_is_stretched_over_wide_bounds(options):
    def action(output_range):
        options.update(inputs=2, outputs=1, seed=1, output_range=output_range, max_evaluations=600)
        network = neatwork.evolve(lambda net: -abs(net.activate([1, 0])[0] - 0.5), **options).champion
        return Policy(network, PLAIN, spaces.Box(-1e6, 1e6, (1,)))([1, 0])[0]

    assert action((-1, 1)) == pytest.approx(5e5, rel=0.1)
    assert action((-np.inf, np.inf)) == pytest.approx(0.5, rel=0.1)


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

    monkeypatch.setattr("neatwork.gym._episodes.DEFAULT_EPISODE_STEPS", 20)
    assert steps(lambda: Fixed(PLAIN, PLAIN, 0)) == 3
    assert steps(lambda: gymnasium.wrappers.TimeLimit(Endless(PLAIN, PLAIN, 0), 7)) == 7
    assert steps(lambda: Endless(PLAIN, PLAIN, 0)) == 20
    assert steps("Pendulum-v1") == 200
    assert steps("Pendulum-v1", max_episode_steps=5) == 5
    assert steps("Pendulum-v1", max_episode_steps=300) == 300
    assert steps(lambda: gymnasium.make("Pendulum-v1"), max_episode_steps=300) == 300
    skipping = gymnasium.wrappers.MaxAndSkipObservation
    assert steps(lambda: skipping(gymnasium.make("Pendulum-v1"), skip=4), max_episode_steps=60) == 60
    assert steps(lambda: gymnasium.wrappers.TimeLimit(Endless(PLAIN, PLAIN, 0), 30)) == 30


def test_a_run_goes_on_to_its_budget_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("neatwork.gym._evolve.DEFAULT_TOTAL_STEPS", 600)
    options = {"environment": lambda: Fixed(PLAIN, PLAIN, 0), "seed": 1, "save_to": tmp_path}
    assert evolve(**options).steps == 600
    assert evolve(**options, resume=True, max_total_steps=900).steps == 900
    assert evolve(**options, resume=True).steps == 900
    with pytest.raises(FileExistsError):
        evolve(**options)


@pytest.mark.parametrize("environment", ["Mine-v0", lambda: gymnasium.make("Mine-v0")])
def test_workers_know_a_registered_id(monkeypatch, environment):
    entry = gymnasium.envs.registration.EnvSpec("Mine-v0", lambda: Fixed(PLAIN, PLAIN, 0))
    monkeypatch.setitem(gymnasium.registry, "Mine-v0", entry)
    first, second = (evolve(environment, seed=1, max_evaluations=200, workers=count) for count in [1, 2])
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


def altered(change, observations=PLAIN, actions=PLAIN):
    """An environment whose steps' results go through `change`, which also gets the environment."""

    class Altered(Fixed):
        def step(self, action):
            self.action = action
            return change(self, *super().step(action))

    return lambda: Altered(observations, actions, 0)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_observation_that_is_always_nan_is_named_at_once(workers):
    def spoil(_, observation, *rest):
        observation["lidar"][1] = np.nan
        return observation, *rest

    records = []
    with pytest.raises(RunError, match=r"observation\['lidar'\]\[1\].*nan_to_num"):
        evolve(altered(spoil, spaces.Dict(arm=PLAIN, lidar=PLAIN)), workers=workers, callback=records.append)
    assert not records


@pytest.mark.filterwarnings("error")
def test_an_occasional_nan_fails_its_episode_and_is_counted():
    spoilt = []

    def spoil(environment, observation, *rest):
        if environment.left == 2 and environment.np_random.random() < 0.2:
            spoilt.append(observation)
            observation[0] = np.nan
        return observation, *rest

    outcome = evolve(altered(spoil), seed=1, max_evaluations=2000)
    assert outcome.failures == len(spoilt) > 200 and outcome.fitness > -0.5
    extreme = altered(lambda _, observation, *rest: (np.float32([3e38, -np.inf]), *rest))
    assert evolve(extreme, seed=1, max_evaluations=20).failures == 0


def test_a_reward_may_be_an_array_and_a_vector_is_objectives():
    def rewarding(reward):
        return altered(lambda env, observation, usual, *rest: (observation, reward(usual, env.action), *rest))

    options = {"seed": 1, "max_evaluations": 600}
    plain = evolve(rewarding(lambda usual, _: usual), **options)
    for form in [lambda usual, _: np.array([usual]), lambda usual, _: [[usual]]]:
        assert evolve(rewarding(form), **options).fitness == plain.fitness

    vector = rewarding(lambda _, action: np.array([action[0], -action[0], 1]))
    front = evolve(vector, search="pareto", **options).front
    assert len(front) > 10 and all(one.objectives[1:] == [-one.objectives[0], 3] for one in front)
    with pytest.raises(RunError, match=r'reward is a vector of 3.*search="pareto"'):
        evolve(vector, **options)


class NoSeed(Fixed):
    def reset(self):
        return np.zeros(2)


class NoInfo(Fixed):
    def reset(self, **_):
        return np.zeros(2)


class OneFlag(Fixed):
    def step(self, action):
        return np.zeros(2), 0.0, True, {}


@pytest.mark.parametrize("wrap", [lambda env: env, lambda env: gymnasium.wrappers.TimeLimit(env, 9)])
@pytest.mark.parametrize("kind", [NoSeed, NoInfo, OneFlag])
def test_the_old_gym_api_is_named(kind, wrap):
    with pytest.raises(RunError, match="old Gym API"):
        evolve(lambda: wrap(kind(PLAIN, PLAIN, 0)))


def test_an_environment_of_the_old_package_is_named():
    with pytest.raises(TypeError, match="old Gym API"):
        evolve(type("Env", (), {"__module__": "gym.core"}))


def test_a_taxi_never_takes_a_masked_action():
    class Strict(gymnasium.Wrapper):
        def step(self, action):
            assert self.unwrapped.action_mask(self.unwrapped.s)[action]
            return super().step(action)

    taxi = Strict(gymnasium.make(next(name for name in gymnasium.registry if name.startswith("Taxi"))))
    policy = evolve(lambda: taxi, seed=1, max_total_steps=10_000).policy
    for seed in range(100):
        taxi.step(policy(*taxi.reset(seed=seed)))


def test_a_mask_may_be_nested_flat_or_in_the_observation():
    choices = spaces.MultiDiscrete([2, 3], start=[0, 10])
    observations = spaces.Dict(action_mask=spaces.MultiBinary(5))
    policy = evolve(lambda: Fixed(observations, choices, 0), seed=1, max_evaluations=200).policy
    free, only = {"action_mask": np.ones(5, np.int8)}, np.int8([0, 1, 0, 0, 1])
    assert policy(free).tolist() == policy(free, {"action_mask": [0] * 5}).tolist() == [0, 10]
    assert policy({"action_mask": only}).tolist() == [1, 12]
    for mask in [only, only.astype(bool).tolist(), (only[:2], only[2:])]:
        assert policy(free, {"action_mask": mask}).tolist() == [1, 12]
    with pytest.raises(ValueError, match=r"action_mask.*5 choices"):
        policy(free, {"action_mask": [1, 0]})


@pytest.mark.parametrize("fails", [False, True])
def test_every_environment_is_closed(tmp_path, fails):
    class Logged(Fixed):
        def __init__(self):
            super().__init__(PLAIN, PLAIN, 0)
            self.file = Path(tempfile.mkdtemp(dir=tmp_path))

        def step(self, action):
            # Only once both workers have one: an environment that is still being made cannot be closed.
            (self.file / "stepped").touch()
            assert not (fails and len(list(tmp_path.glob("*/stepped"))) > 1)
            return super().step(action)

        def close(self):
            (self.file / "closed").touch()

    with pytest.raises(RunError) if fails else contextlib.nullcontext():
        evolve(Logged, workers=2, max_evaluations=100)
    assert len(list(tmp_path.iterdir())) == len(list(tmp_path.glob("*/closed"))) >= 2
