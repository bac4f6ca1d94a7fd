"""Matches and evaluations of users' games with chance."""

import dataclasses

from chance_games import Tiles
from commands import data
from two_player import EXAMPLES

from plyground import evaluate, load_records, match, replay

PIG = f"{EXAMPLES}/pig.py:Pig:goal=20"


def untimed(folder):
    return [dataclasses.replace(r, seconds=0, slowest=0) for r in load_records(folder)]


def test_both_games_of_a_pair_meet_the_same_dice_and_resume_alike(tmp_path):
    agents, options = ("expectimax:depth=1", "random"), {"games": 20, "out": tmp_path}
    pair = match(PIG, *agents, jobs=1, **options).pairs[0]
    records = untimed(tmp_path)
    dice = ["".join(filter(str.isdigit, record.move_list)) for record in records]
    for first, second in zip(dice[::2], dice[1::2], strict=True):
        assert first.startswith(second) or second.startswith(first)
    assert len({rolls[:4] for rolls in dice}) == 10
    assert (pair.counted_games, {record.opening for record in records}) == (20, {0})
    assert [list(replay(r, PIG))[-1].winner for r in records] == [r.winner for r in records]

    log = tmp_path / "log.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:7]))
    assert match(PIG, *agents, jobs=2, resume=True, **options).pairs[0].ci95 == pair.ci95
    assert untimed(tmp_path) == records


def test_an_opening_holds_its_dice(tmp_path):
    match(PIG, "random", "random", games=10, openings=3, jobs=1, out=tmp_path)
    openings = [record.move_list[: record.opening_steps] for record in load_records(tmp_path)]
    assert openings[::2] == openings[1::2]
    assert {sum(map(str.isalpha, opening)) for opening in openings} == {3}


def test_a_users_game_for_one_has_paired_luck_and_no_tiles(tmp_path):
    evaluation = evaluate(Tiles, "greedy", "random", games=12, jobs=1, out=tmp_path)
    records = sorted(load_records(tmp_path), key=lambda record: (record.agent, record.number))
    deals = [record.steps.split(";")[:2] for record in records]
    assert deals[:12] == deals[12:]
    assert [list(replay(r, Tiles))[-1].score for r in records] == [r.score for r in records]
    assert {record.top_tile for record in records} == {None}
    assert [(r.tile_rates, r.counted_games) for r in evaluation.results] == [({}, 12)] * 2


def test_the_command_evaluates_a_puzzle():
    shown = data("eval", f"{EXAMPLES}/pegs.py:Pegs", "random", "--games=5", "--jobs=1")
    (result,) = shown["results"]
    assert (result["games"], result["moves"]) == (5, round(5 * result["mean_score"]))
