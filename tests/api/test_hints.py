import pytest
from two_player import SMALL_NIM, random_game

from plyground import hint, load_state


def played(state, line):
    for step in line:
        state = state.resolve(step) if state.awaits_chance else state.play(step)
    return state


@pytest.mark.parametrize(("game", "position"), [("tictactoe", "b2 b1"), (SMALL_NIM, None)])
def test_a_solvers_line_ends_as_its_value_says(game, position):
    found = hint(game, position)
    for move in found.moves:
        last = played(found.state, move.line)
        result = {found.state.to_move: 1, None: 0}.get(last.winner, -1)
        assert (move.line[0], last.over, result) == (move.move, True, move.value)


def test_a_solved_othello_ending_has_its_lines():
    state = random_game("othello", 1)[52]
    moves = hint("othello", state).moves
    assert len(moves) > 1
    for move in moves:
        last = played(state, move.line)
        lead = (last.score[0] - last.score[1]) * (1 if state.to_move == 1 else -1)
        assert (last.over, lead) == (True, move.value)


@pytest.mark.parametrize(
    ("game", "position", "agent", "choices"),
    [
        ("othello", None, "best:nodes=3000", 1),
        ("othello", None, "mcts:simulations=200", 1),
        ("tictactoe", "b2", "mcts:simulations=200", 2),
        ("santorini", "PB3 PD3 PC4 PC2", "mcts:simulations=2000", 18),
        ("2048", "0 0 0/0 2 0/0 0 0", "montecarlo:playouts=5", 1),
    ],
)
def test_mirror_images_have_one_value_and_lines_of_their_own(game, position, agent, choices):
    state, moves = load_state(game, position), hint(game, position, agent).moves
    assert sorted(move.move for move in moves) == sorted(state.legal_moves)
    key = state.game.declaration.symmetries.key
    images = {(key(move.after), move.value, key(played(state, move.line))) for move in moves}
    assert len(images) == choices
