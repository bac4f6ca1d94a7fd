"""The exact solver, beside published values and a search through every pair of strategies."""

import itertools
import logging
import random
from dataclasses import dataclass

import numpy as np
import pytest
from chance_games import Corridor, Maze, Tiles

import plyground
from plyground import SpecError, hint, load_agent, load_state, solve
from plyground.core.errors import Interrupted
from plyground.core.threads import StopFlag
from plyground.rules.user.game import UserGame
from plyground.search import position_graph, solver

PIG = "examples/pig.py:Pig"
ENDS = (("end", 1), ("end", 2), ("end", None))


def value_for_the_first(nodes):
    value = solve(UserGame(Maze(nodes))).value
    return -value if nodes[0][0] == 2 else value


def value_of_strategies(nodes, choices):
    """Where play stands after very many steps. What has not ended by then is a draw."""
    steps = np.zeros((len(nodes), len(nodes)))
    for node, (kind, rest) in enumerate(nodes):
        children = [node] if kind == "end" else [choices[node]] if kind else list(rest)
        steps[node, children] = 1 / len(children)
    results = [{1: 1, 2: -1}.get(rest, 0) if kind == "end" else 0 for kind, rest in nodes]
    return np.linalg.matrix_power(steps, 2**14)[0] @ results


def strategies(nodes, player):
    own = [node for node, (kind, _) in enumerate(nodes) if kind == player]
    every = itertools.product(*(nodes[node][1] for node in own))
    return [dict(zip(own, choices, strict=True)) for choices in every]


def worst_case(nodes, first):
    return min(value_of_strategies(nodes, first | second) for second in strategies(nodes, 2))


def random_maze(seed, size=7):
    lots = random.Random(seed)
    inner = [(lots.choice([0, 1, 2]), tuple(lots.sample(range(size + 3), 2))) for _ in range(size)]
    return (*inner, *ENDS)


def test_values_are_those_of_the_best_strategies():
    values = []
    for seed in range(150):
        nodes = random_maze(seed)
        values.append(value_for_the_first(nodes))
        best = max(worst_case(nodes, first) for first in strategies(nodes, 1))
        assert values[-1] == pytest.approx(best, abs=1e-9), nodes
    assert len(set(np.round(values, 6))) > 8


def test_a_circle_of_moves_does_not_keep_an_early_guess():
    """Value iteration alone settles at 3/4 and at 1/4 in these."""
    assert value_for_the_first(random_maze(111)) == pytest.approx(1 / 2)
    assert value_for_the_first(random_maze(1147)) == pytest.approx(1 / 3)


def test_a_users_2048_on_2x2():
    assert solve(Tiles).value == pytest.approx(66.964149, abs=1e-6)
    assert solve(Tiles).best is None


def test_pig_beside_plain_value_iteration():
    goal = 12
    states = [(i, j, k) for i in range(goal) for j in range(goal) for k in range(goal - i)]
    wins = dict.fromkeys(states, 0.5)
    for _ in range(60):
        for i, j, k in states:
            roll = 1 - wins[j, i, 0] + sum(wins.get((i, j, k + face), 1) for face in range(2, 7))
            wins[i, j, k] = max(roll / 6, 1 - wins[j, i + k, 0] if k else 0)
    assert solve(f"{PIG}:goal={goal}").value == pytest.approx(2 * wins[0, 0, 0] - 1, abs=1e-9)
    second = solve(f"{PIG}:goal={goal}", "roll; 1; roll; 5")
    assert second.value == pytest.approx(2 * wins[0, 0, 5] - 1, abs=1e-9)
    assert second.best == "roll"


def test_the_value_of_a_game_for_one_is_the_points_to_come():
    state = load_state(Tiles, seed=1)
    while not state.score:
        state = state.play(state.legal_moves[0])
        state = state.resolve(state.outcomes()[0][0])
    rows = state.board.tolist()
    assert solve(Tiles, state).value == pytest.approx(solve("2048:size=2x2", rows).value)


def test_perfect_play_makes_progress_where_every_move_is_as_good():
    state, agent = load_state(Corridor), load_agent(Corridor, "perfect")
    assert hint(Corridor, None, "perfect").moves[0].line == ("1",) * 6
    for _ in range(6):
        state = state.play(agent.choose(state))
    assert state.over


@dataclass(frozen=True)
class Endless:
    players = 1
    score: int = 0

    def legal_moves(self):
        return [1]

    def play(self, move):
        return Endless(self.score + 1)


def test_limits(monkeypatch):
    monkeypatch.setattr(solver, "MAX_PLAIN_POSITIONS_WITH_CHANCE", 300)
    with pytest.raises(SpecError, match="limit is 300 positions"):
        solve(Tiles)
    monkeypatch.setattr(position_graph, "_MOST_ROUNDS", 200)
    with pytest.raises(SpecError, match="200 in one line"):
        solve(UserGame(Endless()))


def test_progress_and_stopping(monkeypatch, caplog):
    monkeypatch.setattr(solver, "_SECONDS_BETWEEN_REPORTS", 0)
    with caplog.at_level(logging.INFO, "plyground"):
        solve(Corridor)
    assert "Listed 7 positions so far." in caplog.messages
    assert caplog.messages[-1] == "Solved 100% of 7 positions."
    stop = StopFlag()
    stop.set()
    with pytest.raises(Interrupted):
        solver.SolvedGame(plyground.load_state(Corridor), stop)
