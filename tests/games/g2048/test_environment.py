import functools
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import plyground

NAME = "plyground.envs:Plyground/2048-v0"


@pytest.mark.parametrize("options", [{}, {"size": "2x3", "illegal": "end", "target": 16}])
def test_it_passes_gymnasiums_own_check(options):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(NAME, **options).unwrapped)


@pytest.mark.parametrize("options", [{}, {"size": "3x2", "four": 0.5}, {"target": 32}])
def test_a_policy_plays_the_same_game_there_and_here(options):
    def policy(observation, action_mask):
        return np.flatnonzero(action_mask)[int(observation.sum()) % action_mask.sum()]

    game = "2048:" + ",".join(f"{key}={value}" for key, value in options.items())
    agent, states = plyground.policy_agent(game, policy), []
    plyground.evaluate(game, agent, games=1, seed=9, watch=lambda *seen: states.append(seen[2]))
    env = gymnasium.make(NAME, **options)
    (observation, info), total = env.reset(seed=9), 0
    for state in states[-len(states) + (states[0].ranks == observation.tobytes()) :]:
        observation, reward, over, _, info = env.step(policy(observation, info["action_mask"]))
        total += reward
        assert (observation.tobytes(), total, over) == (state.ranks, state.score, state.over)
    assert over
    assert env.step(0)[1:3] == (0, True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"illegal": "end"},
        {"max_episode_steps": 10},
        {"max_episode_steps": 12, "size": (2, 2)},
        {"max_episode_steps": -1},
    ],
)
def test_the_native_vector_is_gymnasiums_loop_over_single_ones(options):
    modes = "vector_entry_point", "sync"
    pair = [gymnasium.make_vec(NAME, 5, mode, **options) for mode in modes]
    np.testing.assert_equal(*(envs.reset(seed=3) for envs in pair))
    ends = 0
    for actions in np.random.default_rng(0).integers(4, size=(400, 5)):
        native, looped = (envs.step(actions) for envs in pair)
        np.testing.assert_equal(native, looped)
        ends += (native[2] | native[3]).sum()
    assert ends >= 5


@pytest.mark.parametrize(
    "make", [gymnasium.make, functools.partial(gymnasium.make_vec, num_envs=2)]
)
def test_an_unseeded_game_repeats_from_the_seed_that_gymnasium_reports(make):
    first, second = make(NAME, size=(20, 30)), make(NAME, size="20x30")
    np.testing.assert_equal(first.reset(), second.reset(seed=first.np_random_seed))
    np.testing.assert_equal(first.reset(), second.reset())
    second.reset()
    first.np_random, second.np_random = np.random.default_rng(1), np.random.default_rng(1)
    np.testing.assert_equal(first.reset(), second.reset())


def test_the_vector_prints_every_board_for_a_human(capsys):
    envs = gymnasium.make_vec(NAME, 3, render_mode="human")
    envs.reset()
    envs.step([0, 1, 2])
    assert capsys.readouterr().out.count("Score") == 6


def test_tiles_grow_past_what_the_bitboard_holds():
    env = gymnasium.make(NAME).unwrapped
    env.reset(seed=0)
    env._games.boards.ranks[0, :2], env._games.boards.legal[0] = 15, 1
    observation, reward, *_ = env.step(3)
    assert (observation[0, 0], reward) == (16, 65536)


@pytest.mark.parametrize("actions", [[0, 4], [-1, 0], [0], [0.5, 1], "up"])
def test_what_is_no_action_is_refused(actions):
    envs = gymnasium.make_vec(NAME, 2)
    envs.reset()
    with pytest.raises(plyground.IllegalMoveError):
        envs.step(actions)


def test_it_draws_the_board():
    text, picture = (gymnasium.make(NAME, render_mode=mode) for mode in ("ansi", "rgb_array"))
    ranks = text.reset(seed=1)[0]
    assert text.render().split()[:16] == [str(1 << int(r)) if r else "." for r in ranks.flat]
    picture.reset(seed=1)
    corners = picture.render()[16::96, 16::96]
    assert ((corners != corners[ranks == 0][0]).any(axis=2) == (ranks > 0)).all()
