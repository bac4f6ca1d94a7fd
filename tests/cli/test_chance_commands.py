"""The terminal, in games with chance and games for one."""

import json

from commands import data, run
from dice_and_puzzles import BOX, PEGS, PIG


def last(state):
    return state.legal_moves[-1]


LAST = f"{__file__}:last"


def test_show_lists_what_chance_may_give():
    assert "Chance is due. Outcomes: 1 (16.7%), 2 (16.7%)" in run("show", PIG, "roll").stdout
    shown = data("show", PIG, "roll")
    assert (shown["legal"], shown["over"], shown["outcomes"][5]) == ([], False, ["6", 1 / 6])


def test_a_game_for_one_shows_its_score_and_what_each_move_scores():
    assert "Score 1. Legal moves: (2, 2, 2, 0)" in run("show", PEGS, "2,0,0,0").stdout
    hint = data("hint", BOX, "1 2", "--agent", LAST)
    assert (hint["best"], [move["reward"] for move in hint["moves"]]) == ("(1, 2)", [3, 3])


def test_play_tells_the_luck_and_replay_tells_it_again(tmp_path):
    saved = tmp_path / "game.json"
    played = run("play", PIG, "random", "--seed", 1, "--save", saved, stdin="roll\nroll hold\n")
    assert "You played roll. Chance gave 6." in played.stdout
    assert "random played roll. Chance gave" in played.stdout
    assert json.loads(saved.read_text())["steps"].startswith("roll;6;roll;3;hold;roll;")
    replayed = run("replay", saved, "--rules", PIG, stdin="2\n").stdout
    assert ": roll. Chance gave 3." in replayed


def test_a_person_plays_a_puzzle_by_typing_its_moves():
    played = run("play", PEGS, stdin="2 0 0 0\n(2,2,2,0) (0,0,2,2)\nundo\n").stdout
    assert [line[:7] for line in played.splitlines() if "Score" in line] == [
        f"Score {points}" for points in (0, 1, 2, 3, 2)
    ]


def test_an_agent_plays_a_game_for_one_to_its_end(tmp_path):
    saved = tmp_path / "game.json"
    played = run("play", BOX, LAST, "--seed", 2, "--save", saved).stdout
    (ending,) = (line for line in played.splitlines() if "The game is over" in line)
    assert ending in run("replay", saved, "--rules", BOX, stdin="").stdout
