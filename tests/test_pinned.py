"""Node counts and digests of seeded games, which change only when a search's behaviour does.

A change that is meant to alter play updates these numbers, and says why in its commit.
"""

import zlib
from pathlib import Path

import pytest

import plyground
from plyground.core.clock import Timer
from plyground.core.threads import StopFlag
from plyground.games.othello.endgame import Endgame

NIM = f"{Path(__file__).parents[1] / 'examples' / 'nim.py'}:Nim"


def after_random_moves(game, count):
    state, agent = plyground.load_state(game), plyground.load_agent(game, "random")
    agent.reset(7)
    for _ in range(count):
        state = state.play(agent.choose(state))
    return state


def digest(steps):
    return zlib.crc32(" ".join(steps).encode())


def nodes_searched(game, spec, opening):
    return plyground.load_agent(game, spec)._search.run(after_random_moves(game, opening)).nodes


def visits_of_the_best_move(game, opening):
    agent = plyground.load_agent(game, "mcts:simulations=300")
    agent.reset(7)
    state = after_random_moves(game, opening)
    move = agent.choose(state)
    return move, int(agent.tree.nodes["visits"][1 : 1 + len(state.legal_moves)].max())


def game_for_two(game, spec):
    state, agent, moves = after_random_moves(game, 2), plyground.load_agent(game, spec), []
    agent.reset(7)
    while not state.over:
        moves.append(agent.choose(state))
        state = state.play(moves[-1])
    return digest(moves)


def games_of_2048(game, spec, folder):
    plyground.evaluate(game, spec, games=2, seed=7, max_moves=150, jobs=1, out=folder)
    records = sorted(plyground.load_records(folder), key=lambda record: record.steps)
    return digest(record.steps for record in records)


def endgame_nodes():
    solver = Endgame(16, StopFlag(), Timer())
    solver.begin(None)
    bounds = solver.solve(after_random_moves("othello", 46).board)
    return bounds.low, solver.nodes


@pytest.mark.parametrize(
    ("game", "spec", "opening", "nodes"),
    [
        ("tictactoe", "alphabeta:depth=9", 0, 4085),
        ("santorini", "alphabeta:depth=4", 6, 13240),
        ("othello", "alphabeta:depth=7", 10, 10474),
        ("santorini", "best:depth=6", 6, 10044),
        (NIM, "alphabeta:depth=4", 0, 477),
    ],
)
def test_node_counts(game, spec, opening, nodes):
    assert nodes_searched(game, spec, opening) == nodes


@pytest.mark.parametrize(
    ("game", "opening", "expected"),
    [
        ("tictactoe", 1, ("b2", 119)),
        ("santorini", 6, ("D3>C4^B5", 12)),
        ("othello", 10, ("c6", 96)),
        (NIM, 0, ("c5", 49)),
    ],
)
def test_visit_counts(game, opening, expected):
    assert visits_of_the_best_move(game, opening) == expected


def test_nodes_of_the_endgame_solver():
    assert endgame_nodes() == (24, 9067)


@pytest.mark.parametrize(
    ("game", "spec", "expected"),
    [
        ("santorini", "random", 207980206),
        ("santorini", "heuristic", 2073564565),
        ("santorini", "alphabeta:depth=3", 4055746394),
        ("santorini", "mcts:simulations=200", 3707392433),
        ("santorini", "best:depth=4", 3296358677),
        ("santorini", "best:level=3", 4213735541),
        ("othello", "random", 2906607416),
        ("othello", "heuristic", 103544041),
        ("othello", "alphabeta:depth=3", 1665120684),
        ("othello", "mcts:simulations=200", 1694288431),
        ("othello", "best:depth=4", 2267520207),
        ("othello", "best:level=3", 3534713586),
        ("othello", "best:nodes=5000", 833693653),
        ("tictactoe", "random", 4137799316),
        ("tictactoe", "alphabeta:depth=2", 1280852834),
        ("tictactoe", "mcts:simulations=50", 2941377648),
        ("tictactoe", "perfect", 2099255531),
        (NIM, "random", 2485345396),
        (NIM, "alphabeta:depth=2", 88255605),
        (NIM, "mcts:simulations=50", 3917256606),
        (NIM, "perfect", 2459754351),
    ],
)
def test_games_for_two(game, spec, expected):
    assert game_for_two(game, spec) == expected


@pytest.mark.parametrize(
    ("game", "spec", "expected"),
    [
        ("2048", "random", 2214524088),
        ("2048", "greedy", 4072217948),
        ("2048", "best", 1255210907),
        ("2048", "ntuple:depth=2", 3264171375),
        ("2048", "expectimax:depth=2", 4178505235),
        ("2048", "minimax:depth=2", 3066290719),
        ("2048", "montecarlo:playouts=3", 932721836),
        ("2048", "snake", 4181859363),
        ("2048", "chain", 2282999454),
        ("2048:size=3x3", "best", 549526628),
        ("2048:size=2x2", "perfect", 2928307212),
    ],
)
def test_games_of_2048(game, spec, expected, tmp_path):
    assert games_of_2048(game, spec, tmp_path) == expected
