import gymnasium
import numpy as np
import pytest
from dice_and_puzzles import BOX, PEGS, PIG, ShutTheBox
from gymnasium.utils.env_checker import check_env

import plyground

ID = "plyground.envs:Plyground/Solo-v0"


def policy(observation, action_mask):
    legal = np.flatnonzero(action_mask)
    return legal[int(observation.sum()) % len(legal)]


def episode(env, seed):
    (observation, info), over, rewards = env.reset(seed=seed), False, []
    while not over:
        observation, reward, over, _, info = env.step(policy(observation, info["action_mask"]))
        rewards.append(reward)
    return rewards


@pytest.fixture(scope="module")
def box():
    return plyground.gymnasium_env(f"{BOX}:tiles='(1,2,3,4,5)'")


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice on the bounds of observations.
@pytest.mark.parametrize("game", [f"{BOX}:tiles='(1,2,3,4,5,6)'", "openspiel:name=catch"])
def test_a_game_for_one_passes_gymnasiums_own_checks(game):
    check_env(gymnasium.make(ID, game=game).unwrapped)


def test_a_policy_meets_the_luck_of_its_seed_and_earns_its_score(box):
    game = box.position.game
    agent = plyground.policy_agent(game, policy)
    for seed in range(5):
        box.reset(seed=seed)
        assert box.position == plyground.load_state(game, seed=seed)
        if not box.position.over:
            assert agent.choose(box.position) in box.moves
            assert sum(episode(box, seed)) == box.position.score > 0
    assert episode(box, 3) == episode(box, 3)


def test_an_action_outside_the_mask_changes_nothing_or_ends_the_game():
    ignoring, ending = (plyground.gymnasium_env(PEGS, illegal=how) for how in ("ignore", "end"))
    for env, ends in (ignoring, False), (ending, True):
        before, _ = env.reset()
        after, reward, over, _, _ = env.step(env.action_masks().argmin())
        assert (after.tolist(), reward, over) == (before.tolist(), 0, ends)
    for action in (-1, len(ignoring.moves), "0", 0.5):
        with pytest.raises(plyground.IllegalMoveError, match="Give an action from 0 to 35"):
            ignoring.step(action)


def test_a_game_for_one_may_say_what_a_learner_sees():
    class Seen(ShutTheBox):
        def play(self, shut):
            return Seen(**vars(super().play(shut)))

        def observation(self):
            return [tile in self.tiles for tile in (1, 2, 3)]

    assert plyground.gymnasium_env(Seen((1, 3))).reset()[0].tolist() == [1, 0, 1]


def test_each_kind_of_game_is_sent_to_its_own_environment():
    assert plyground.gymnasium_env("2048:size=3x3").observation_space.shape == (3, 3)
    with pytest.raises(plyground.SpecError, match="pettingzoo_env"):
        plyground.gymnasium_env(PIG)
    with pytest.raises(plyground.SpecError, match="gymnasium_env"):
        plyground.pettingzoo_env(PEGS)
