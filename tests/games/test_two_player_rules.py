import random

import pyspiel
import pytest
from two_player import cells, random_game, santorini_moves

from plyground import load_state, perft


@pytest.mark.parametrize(("game", "name"), [("tictactoe", "tic_tac_toe"), ("othello", "othello")])
def test_openspiel_agrees_move_by_move(game, name):
    luck, oracle = random.Random(0), pyspiel.load_game(name)
    width = 3 if game == "tictactoe" else 8
    for _ in range(150):
        state, theirs = load_state(game), oracle.new_initial_state()
        while not theirs.is_terminal():
            actions = {
                "pass" if a == 64 else f"{'abcdefgh'[a % width]}{a // width + 1}": a
                for a in theirs.legal_actions()
            }
            assert (set(state.legal_moves), state.to_move) == (
                set(actions),
                theirs.current_player() + 1,
            )
            move = luck.choice(state.legal_moves)
            state = state.play(move)
            theirs.apply_action(actions[move])
        assert state.over
        assert state.winner == {1: 1, 0: None, -1: 2}[theirs.returns()[0]]


def test_santorini_agrees_with_its_twin():
    for seed in range(25):
        *states, last = random_game("santorini", seed)
        for state, after in zip(states, [*states[1:], last], strict=True):
            assert set(state.legal_moves) == santorini_moves(state)
            built = sum(cells(after.heights).values()) - sum(cells(state.heights).values())
            assert built == ("mortal/" not in f"{state}/" and "#" not in str(after))
        assert last.winner == states[-1].to_move


def test_tictactoe_has_its_known_games_and_positions():
    seen, layer = set(), {load_state("tictactoe")}
    while layer:
        seen |= layer
        layer = {state.play(move) for state in layer for move in state.legal_moves}
    assert (perft("tictactoe", 9), len(seen)) == (255_168, 5478)


def test_othello_perft():
    counts = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800]
    assert [perft("othello", depth) for depth in range(1, 12)] == counts


@pytest.mark.parametrize(
    ("position", "leaves"),
    [
        ("0000000000000000000000000/1/mortal:B3,D3/mortal:C4,C2", 24545388),
        ("0123001240012100011000000/1/mortal:C4,B2/mortal:D3,A5", 7521375),
        ("3300044000000000000000000/1/mortal:A5,E1/mortal:C3,A1", 2341380),
    ],
)
def test_santorini_perft(position, leaves):
    assert perft("santorini", 4, position) == leaves


def test_santorini_begins_with_placement():
    assert [perft("santorini", depth) for depth in (1, 2)] == [300, 300 * 253]
    state = load_state("santorini").play("pc3 pc4")
    assert str(state) == "0000000000000000000000000/2/mortal:C4,C3/mortal"
    assert state.play("PA5 PE1").to_move == 1


def test_a_santorini_side_with_no_move_loses():
    state = load_state("santorini", "0200022000000000002200020/1/mortal:A5,E1/mortal:C3,A1")
    assert (state.over, state.winner) == (True, 2)


def test_a_santorini_win_builds_nothing_and_is_marked():
    state = load_state("santorini", "2300000000000000000000000/1/mortal:A5,E1/mortal:C3,A1")
    won = state.play("A5>B5#")
    assert (str(won), won.winner) == ("2300000000000000000000000/2/#mortal:B5,E1/mortal:C3,A1", 1)


def test_othello_passes_and_ends():
    stuck = load_state("othello", "d3c3b3b2f5a3a1c1")
    assert (stuck.over, stuck.to_move, stuck.legal_moves) == (False, 1, ("pass",))
    wiped = load_state("othello", "e6f4e3f6g5d6e7f5c5")
    assert (wiped.over, wiped.winner, wiped.score) == (True, 1, (64, 0))
    for board in (
        "X" * 32 + "O" * 32,
        "-XXXXXXX/OXXXXXXX/OOXXXXXX/OOOXXXXX/OOOOXOOX/OOOOOXOX/OOOOOOXX/OOOOOOO-",
    ):
        even = load_state("othello", f"{board} X")
        assert (even.over, even.winner, even.score) == (True, None, (32, 32))
