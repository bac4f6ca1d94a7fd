import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from two_player import NIM

import plyground
from plyground import FileError, IllegalMoveError, load_game
from plyground.api.game_tree import GameTree, TreeEdits
from plyground.api.live import _SPARE_CHARACTERS, MAX_CHARACTERS, MAX_STEPS, LiveGame
from plyground.api.saved import MAX_SIDE_LINES, SideLine, game_of_run, read_saved_game
from plyground.core.files import MAX_TEXT_BYTES

PIG = f"{Path(__file__).parents[2]}/examples/pig.py:Pig:goal=20"
TOWERS = "1240033000000000000000000/1/mortal:A5,C3/mortal:D3,E1"


def played(game, plies, seed=0):
    live, draw = LiveGame.new(load_game(game), None, seed), random.Random(seed)
    states = [live.state]
    while live.ply < plies and not live.state.over:
        live.play(draw.choice(live.state.legal_moves))
        states.append(live.state)
    return live, states


@pytest.mark.parametrize("game", ["2048:size=6x6", "tictactoe", "santorini", "othello", NIM, PIG])
def test_a_saved_game_loads_and_seeks_to_every_state(game):
    live, states = played(game, 400)
    loaded = LiveGame.load(read_saved_game(live.saved().text(), "text"), [live.rules])
    assert (loaded.state, loaded.moves) == (states[-1], live.moves)
    for ply in random.Random(1).choices(range(len(states)), k=40):
        loaded.seek(ply)
        assert (loaded.state, loaded.ply, loaded.length) == (states[ply], ply, len(states) - 1)


def reloaded(live):
    return LiveGame.load(read_saved_game(live.saved().text(), "text"), [live.rules], as_viewed=True)


def paths(live):
    """Every line, as its steps from the start."""
    tree, found, open_ = live.tree, set(), [(0, ())]
    while open_:
        node, steps = open_.pop()
        found.add(steps)
        open_ += [(child, (*steps, tree.steps[child])) for child in tree.children(node)]
    return found


def test_a_move_in_the_past_opens_a_side_line():
    live, states = played("2048:size=6x6", 400)
    live.seek(100)
    for _ in range(200):
        live.play(live.state.legal_moves[0])
    assert (live.length, live.state_at(100), live.side_line_count) == (300, states[100], 1)
    assert live.state_at(290) == reloaded(live).state_at(290) != states[290]
    assert LiveGame.load(live.saved()).state == states[-1]


@pytest.mark.parametrize("game", ["2048:size=3x3", "tictactoe", "othello", PIG])
def test_no_move_is_dropped_but_by_deleting_and_all_are_saved(game):
    live, draw = LiveGame.new(load_game(game), None, 0), random.Random(2)
    copy, known = GameTree(), paths(live)
    for _ in range(250):
        action = draw.choice(["play"] * 8 + ["undo", "seek", "go", "promote", "delete"])
        node = draw.choice([node for node in range(len(live.tree.steps)) if node in live.tree])
        if action == "play" and not live.state.over:
            live.play(draw.choice(live.state.legal_moves))
        elif action == "undo":
            live.undo([1, 2])
        elif action == "seek":
            live.seek(draw.randint(0, live.length))
        elif action == "go":
            live.go_to(node)
        elif action == "promote":
            live.promote(node)
            assert node in live.main
        elif action == "delete" and node not in live.main:
            main = live.saved().steps
            live.delete_line(node)
            assert (node in live.tree, live.saved().steps) == (False, main)
            known = set()
        assert known <= (known := paths(live))
        assert (live.node in live.line, live.state.awaits_chance) == (True, False)
        again = reloaded(live)
        assert (paths(again), again.state, again.saved()) == (known, live.state, live.saved())
        assert live.side_line_count == len(live.saved().side_lines)
        copy.apply(TreeEdits(*json.loads(json.dumps(live.tree.take_edits()))))
        assert copy.children(node) == live.tree.children(node)


def test_undo_while_looking_back_only_looks_further_back():
    live, states = played("2048", 50)
    live.seek(20)
    live.undo([1])
    assert (live.state, live.length, live.side_line_count) == (states[19], 50, 0)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_STEPS", 40), ("MAX_CHARACTERS", 200), ("MAX_SIDE_LINES", 5)]
)
def test_a_game_at_its_limit_refuses_a_move_and_still_loads(limit, value, monkeypatch):
    monkeypatch.setattr(plyground.api.live, limit, value)
    live, draw = LiveGame.new(load_game("2048"), None, 0), random.Random(0)

    def wander():
        for _ in range(200):
            live.seek(draw.randint(0, live.length))
            live.play(draw.choice(live.state.legal_moves))

    with pytest.raises(plyground.SpecError, match="at most"):
        wander()
    assert paths(reloaded(live)) == paths(live)


def test_the_longest_game_fits_the_largest_file():
    live = LiveGame.new(load_game("2048:size=100x100"), [[2**30] * 100] * 100, 2**64 - 1)
    line = SideLine(MAX_SIDE_LINES, MAX_STEPS, "")
    rest = replace(live.saved(["\U0001f600" * 5000] * 2), side_lines=[line] * MAX_SIDE_LINES)
    assert len(rest.text()) + MAX_CHARACTERS + _SPARE_CHARACTERS < MAX_TEXT_BYTES


def test_a_position_given_as_moves_and_dice_keeps_them():
    live = LiveGame.new(load_game(PIG), "roll 4 hold roll", 0)
    assert live.moves == ["roll", "hold", "roll"]
    assert live.saved().steps.startswith("roll;4;hold;roll;")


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
    assert (live.length, live.side_line_count) == (6, 1)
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
        ({"version": 3}, "Upgrade"),
        ({"version": "1"}, "damaged"),
        ({"seed": -1}, "damaged"),
        ({"steps": 3}, "damaged"),
        ({"steps": "f5;f5"}, "Move 2: 'f5' is not legal: that cell is taken"),
        ({"side_lines": [{"parent": 1, "after": 0, "steps": "d3"}]}, "none of its lines"),
        ({"side_lines": [{"parent": 0, "after": 4, "steps": "d3"}]}, "none of its lines"),
        ({"side_lines": [{"parent": 0, "after": 0, "steps": "a1"}]}, "Side line 1, move 1"),
        ({"steps": "f5", "side_lines": [{"parent": 0, "after": 0, "steps": "F5"}]}, "twice"),
        ({"side_lines": "d3"}, "damaged"),
        ({"viewed": {"line": 0, "after": 9}}, "none of its lines"),
        ({"stoppage": {"ending": "crashed", "winner": 3}}, "winner"),
        ({"start": "nonsense"}, "first position"),
        ({"game": f"{NIM}"}, "not a built-in game"),
    ],
)
def test_a_faulty_record_is_refused(change, message):
    fields = json.loads(played("othello", 3)[0].saved().text()) | change
    with pytest.raises((FileError, plyground.SpecError), match=message):
        LiveGame.load(read_saved_game(json.dumps(fields), "text"))
