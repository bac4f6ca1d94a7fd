import hashlib
import re
import runpy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from dice_and_puzzles import PIG
from pettingzoo.test import api_test, seed_test
from two_player import NIM

import plyground


@dataclass(frozen=True)
class Spiral:
    """Too large to list, with ever new moves, a growing field, and turns that do not alternate."""

    path: tuple = ()
    to_move: int = 2

    def legal_moves(self):
        return [3 * sum(self.path[-1:]) + step for step in (1, 2, 3)] if len(self.path) < 12 else []

    def play(self, move):
        return Spiral((*self.path, move), 1 + move % 2)

    def winner(self):
        return self.to_move if len(self.path) == 12 else None


GAMES = ["tictactoe", "santorini", "othello", NIM, Spiral, "openspiel:name=connect_four"]


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice against masks in a dict.
@pytest.mark.parametrize("game", GAMES, ids=lambda game: str(game)[-9:])
def test_every_game_passes_pettingzoos_own_tests_and_keeps_to_the_rules(game):
    env = plyground.pettingzoo_env(game, render_mode="ansi")
    api_test(env, num_cycles=150)
    seed_test(lambda: plyground.pettingzoo_env(game), num_cycles=30)

    def policy(observation, action_mask):
        legal = np.flatnonzero(action_mask)
        return legal[sum(observation.tobytes()) % len(legal)]

    env.reset()
    agent, state, rewards = plyground.policy_agent(game, policy), plyground.load_state(game), {}
    for player in env.agent_iter():
        seen, rewards[player], over, _, _ = env.last()
        assert (env.position, over) == (state, state.over)
        assert seen["action_mask"].sum() == len(state.legal_moves)
        env.step(None if over else policy(**seen))
        state = state if over else state.play(agent.choose(state))
    lead = {1: 1, 2: -1, None: 0}[state.winner]
    assert rewards == {"player_1": lead, "player_2": -lead}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", [PIG, "openspiel:name=backgammon"], ids=["pig", "backgammon"])
def test_chance_acts_inside_a_step_and_follows_the_seed(game):
    env = plyground.pettingzoo_env(game, max_moves=40)
    api_test(env, num_cycles=50)

    def positions(seed):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, over, cut, _ = env.last()
            assert over or cut or seen["action_mask"].any()
            yield env.position
            env.step(None if over or cut else np.flatnonzero(seen["action_mask"])[-1])

    assert list(positions(1)) == list(positions(1)) != list(positions(2))


def test_actions_and_planes_stay_as_trained_policies_know_them():
    moves = {game: plyground.pettingzoo_env(game).moves for game in GAMES[:4]}
    assert [len(each) for each in moves.values()] == [9, 1356, 65, 12]
    assert hashlib.sha256(" ".join(moves["santorini"]).encode()).hexdigest()[:8] == "6781e366"
    env = plyground.pettingzoo_env("tictactoe")
    env.reset()
    env.step(1)
    assert np.argwhere(env.observe("player_1")["observation"]).tolist() == [[0, 1, 0]]
    assert np.argwhere(env.observe("player_2")["observation"]).tolist() == [[0, 1, 1]]


def test_a_long_game_is_truncated_and_an_illegal_action_changes_nothing():
    env = plyground.pettingzoo_env("tictactoe", max_moves=2)
    env.reset()
    env.step(4)
    with pytest.raises(plyground.IllegalMoveError, match="mask"):
        env.step(4)
    env.step(0)
    assert (str(env.position), *env.last()[1:4]) == ("o../.x./...", 0, False, True)


def test_the_example_policy_comes_back_and_wins(capsys):
    runpy.run_path(
        Path(__file__).parents[2] / "examples" / "learn_elsewhere.py", run_name="__main__"
    )
    wins, _, losses = map(int, re.findall(r"\d+", capsys.readouterr().out))
    assert wins > 3 * losses
