import json
import random

import pytest
from two_player import NIM

import plyground
from plyground import FileError, IllegalMoveError, load_game
from plyground.api.live import LiveGame
from plyground.api.saved import game_of_run, read_saved_game

TOWERS = "1240033000000000000000000/1/mortal:A5,C3/mortal:D3,E1"


def played(game, plies, seed=0):
    live, draw = LiveGame.new(load_game(game), None, seed), random.Random(seed)
    states = [live.state]
    while live.ply < plies and not live.state.over:
        live.play(draw.choice(live.state.legal_moves))
        states.append(live.state)
    return live, states


@pytest.mark.parametrize("game", ["2048:size=6x6", "tictactoe", "santorini", "othello", NIM])
def test_a_saved_game_loads_and_seeks_to_every_state(game):
    live, states = played(game, 400)
    loaded = LiveGame.load(read_saved_game(live.saved().text(), "text"), [live.rules])
    assert (loaded.state, loaded.moves) == (states[-1], live.moves)
    for ply in random.Random(1).choices(range(len(states)), k=40):
        loaded.seek(ply)
        assert (loaded.state, loaded.ply, loaded.length) == (states[ply], ply, len(states) - 1)


def test_a_move_in_the_past_drops_the_future():
    live, states = played("2048:size=6x6", 400)
    live.seek(100)
    for _ in range(200):
        live.play(live.state.legal_moves[0])
    assert (live.length, live.state_at(100)) == (300, states[100])
    assert live.state_at(290) == LiveGame.load(live.saved()).state_at(290) != states[290]


def test_a_seed_gives_the_tiles_of_game_0_and_undo_gives_no_new_ones(tmp_path):
    plyground.evaluate("2048", "greedy", games=1, seed=9, out=tmp_path)
    recorded, live = game_of_run(tmp_path, 0, []), LiveGame.new(load_game("2048"), None, 9)
    for move in LiveGame.load(recorded).moves:
        live.play(live.state.legal_moves[0])
        live.undo([1])
        live.play(move)
    assert live.saved().steps == recorded.steps


def test_undo_goes_back_to_a_persons_choice_and_past_a_pass():
    live = LiveGame.new(load_game("othello"), None, 0)
    for move in ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "pass", "e3"]:
        live.play(move)
    assert live.undo([1])
    assert live.length == 6
    live.seek(1)
    assert not live.undo([2])
    assert live.length == 6


def test_assisting_takes_tiles_as_they_are_typed_and_undoes_a_step():
    live = LiveGame.new(load_game("2048"), "2 2/0 4", 0, assist=True)
    live.play(" LEFT ")
    for tile, why in (("up", "tile is due"), ("2 1 1", "taken"), ("2 3 1", "board is 2x2")):
        with pytest.raises(IllegalMoveError, match=why):
            live.play(tile)
    for typed in ("4@1,2", "4 1 2", "4, 1, 2"):
        live.play(typed)
        assert str(live.state) == "4 4/4 0"
        live.undo([1])
    assert LiveGame.load(live.saved()).awaits_tile


@pytest.mark.parametrize(
    ("game", "position", "move", "why"),
    [
        ("2048", "2 0/0 0", "left", "would move no tile"),
        ("2048", "2 0/0 0", "lfet", "moves are up, right"),
        ("tictactoe", "b2", "B2", "taken"),
        ("tictactoe", "xxx/oo./...", "c2", "game is over"),
        ("othello", None, "a1", "flip no disc"),
        ("othello", None, "pass", "cannot pass"),
        ("othello", None, "z9", "a1 to h8"),
        ("santorini", None, "a1 a1", "two free cells"),
        ("santorini", TOWERS, "d3 d4 d5", "no worker on D3"),
        ("santorini", TOWERS, "c3 c1 b1", "C1 is not beside C3"),
        ("santorini", TOWERS, "c3 d3 d4", "worker on D3"),
        ("santorini", TOWERS, "c3 c4 c5", "dome on C5"),
        ("santorini", TOWERS, "a5 a4 a5", "one level at most"),
        ("santorini", TOWERS, "a5 b5", "build must follow"),
        (NIM, None, "z", "moves are a1"),
    ],
)
def test_an_illegal_move_gets_its_reason_and_changes_nothing(game, position, move, why):
    live = LiveGame.new(load_game(game), position, 0)
    with pytest.raises(IllegalMoveError, match=why):
        live.play(move)
    assert live.length == 0


@pytest.mark.parametrize("typed", ["a5 b5 a5", "A5B5A5", "a5-b5-a5", "a5, b5, a5", "A5>B5^A5"])
def test_a_turn_of_santorini_may_be_typed_without_its_marks(typed):
    live = LiveGame.new(load_game("santorini"), TOWERS, 0)
    live.play(typed)
    assert live.moves == ["A5>B5^A5"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "Upgrade"),
        ({"version": "1"}, "damaged"),
        ({"seed": -1}, "damaged"),
        ({"steps": 3}, "damaged"),
        ({"steps": "f5;f5"}, "Move 2: 'f5' is not legal: that cell is taken"),
        ({"start": "nonsense"}, "first position"),
        ({"game": f"{NIM}"}, "not a built-in game"),
    ],
)
def test_a_faulty_record_is_refused(change, message):
    fields = json.loads(played("othello", 3)[0].saved().text()) | change
    with pytest.raises((FileError, plyground.SpecError), match=message):
        LiveGame.load(read_saved_game(json.dumps(fields), "text"))
