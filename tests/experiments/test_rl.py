import copy
import importlib
import pickle
import re
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from roadsim import RoadsimError, parse_map
from roadsim.base.version import VERSION
from roadsim.compiled.sources import ROADSIM
from roadsim.rl import SignalsEnv
from tests.games.examples import examples

SIGNALS = "roadsim.rl:Signals-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("city", ["cross-lights", "classic"])
def test_it_passes_gymnasiums_own_check_with_trips_or_without(city):
    check_env(gymnasium.make(SIGNALS, city=city).unwrapped)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_seed_gives_one_episode_in_either_kind_of_vector_environment():
    def episode(mode):
        envs = gymnasium.make_vec(SIGNALS, 2, mode, city="cross-lights", episode_s=40)
        envs.reset(seed=5)
        steps = [envs.step(np.full((2, 1), turn // 3 % 2)) for turn in range(8)]
        envs.close()
        assert [step[3].all() for step in steps] == [False] * 7 + [True]
        return np.array([step[0] for step in steps])

    observations = episode("sync")
    assert np.array_equal(observations, episode("async"))
    assert not np.array_equal(observations[:, 0], observations[:, 1])


def test_serving_the_longer_queue_scores_better_than_never_changing():
    def score(policy):
        env = gymnasium.make(SIGNALS, city="cross-lights")
        observation, total = env.reset(seed=1)[0], 0
        for _ in range(30):
            observation, reward, *_ = env.step(policy(observation))
            total += reward
        return total

    assert 3 * score(lambda seen: seen[:, 3:5].argmax(axis=1)) > score(lambda _: [0])


def test_a_map_without_lights_and_a_wrong_action_are_explained():
    with pytest.raises(RoadsimError, match="no lights to control"):
        gymnasium.make(SIGNALS, city=parse_map("-----"))
    env = gymnasium.make(SIGNALS, city="cross-lights")
    env.reset()
    with pytest.raises(RoadsimError, match="an action is"):
        env.step([2])


def through_pickle(env):
    return pickle.loads(pickle.dumps(env))


def future(env):
    """More of this episode, and the start of the next."""
    steps = [env.step([turn // 4 % 2]) for turn in range(12)]
    env.reset()
    steps += [env.step([0]) for _ in range(6)]
    return [(observation.tolist(), *rest) for observation, *rest in steps]


@pytest.mark.parametrize(
    ("clone", "is_wrapped"),
    [(copy.copy, False), (copy.deepcopy, False), (copy.deepcopy, True), (through_pickle, True)],
)
def test_a_copy_has_the_same_future_and_leaves_the_original_alone(clone, is_wrapped):
    def made():
        env = gymnasium.make(SIGNALS, city="cross-lights")
        return env if is_wrapped else env.unwrapped

    env, never_copied = made(), made()
    early_twin = clone(env)
    for each in (env, never_copied, early_twin):
        each.reset(seed=2)
        for _ in range(9):
            each.step([1])
    assert future(clone(env)) == future(env) == future(never_copied) == future(early_twin)


def test_a_pickle_from_other_code_is_refused_before_its_contents_are_read(monkeypatch):
    env = gymnasium.make(SIGNALS, city="cross-lights")
    env.reset()
    with monkeypatch.context() as then:
        then.setattr(ROADSIM, "digest", lambda module: "0ther")
        pickled = pickle.dumps(env.unwrapped).replace(b"Settings", b"Bygones_")
    with pytest.raises(RoadsimError, match=rf"made by roadsim {VERSION} .build 0ther., and this"):
        pickle.loads(pickled)


def test_a_pickle_that_does_not_say_what_made_it_is_refused(monkeypatch):
    with monkeypatch.context() as then:
        then.delattr(SignalsEnv, "__getstate__")
        pickled = pickle.dumps(SignalsEnv("cross-lights"))
    with pytest.raises(RoadsimError, match="another version of roadsim"):
        pickle.loads(pickled)


def test_without_gymnasium_the_advice_names_the_package_that_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "roadsim.rl")
    with pytest.raises(ModuleNotFoundError, match=r"pip install gymnasium$"):
        importlib.import_module("roadsim.rl")


def test_the_example_in_the_manual_runs(capsys):
    (script,) = (each.text for each in examples("signals.md") if each.language == "python")
    exec(script, {})
    assert re.fullmatch(r"Score -\d+, mean trip [23]\d s\n", capsys.readouterr().out)
