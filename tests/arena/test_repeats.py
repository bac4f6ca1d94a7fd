"""A game that only repeats is no evidence, and openings are drawn so that few do."""

from dataclasses import dataclass

import pytest
from commands import run

from plyground import SpecError, evaluate, load_game, load_records, match, replay
from plyground.api.runs import Run
from plyground.arena.matches.repeats import PairCounts
from plyground.core.options import option
from plyground.games.tictactoe.game import TicTacToe
from plyground.rules.openings import OpeningBook, follow_line

STEADY = "alphabeta:depth=2", "alphabeta:depth=1"


def openings_in(folder):
    return [tuple(record.move_list[: record.opening]) for record in load_records(folder)][::2]


def test_a_repeated_pair_counts_once_in_the_interval_and_in_the_report(tmp_path):
    few = match("tictactoe", *STEADY, games=18, openings=1).pairs[0]
    many = match("tictactoe", *STEADY, games=200, openings=1, out=tmp_path).pairs[0]
    assert (many.games, many.counted_games) == (200, 18)
    assert (many.elo, many.ci95) == (few.elo, few.ci95)
    assert Run(tmp_path).match().pairs[0].ci95 == few.ci95


def test_a_test_with_no_new_opening_ends_undecided_and_stays_so(tmp_path):
    words = "match", "tictactoe", *STEADY, "--openings=0", "--sprt", "--out", tmp_path
    for shown in (run(*words).stdout, run(*words, "--resume").stdout):
        assert "Distinct games: 1 of 18. Repeats count once, so Elo rests on 2 games." in shown
        assert "SPRT: undecided" in shown
        assert "No new opening was left" in shown


def test_agents_that_draw_lots_keep_every_game():
    pair = match("tictactoe", "perfect", "random", games=600, openings=0).pairs[0]
    assert pair.distinct_games < pair.counted_games == 600


def test_one_opening_that_varies_shows_that_lots_are_drawn():
    counts = PairCounts()
    for _ in range(3):
        counts.add(4, opening=1, games=10)
    assert counts.counted == [0, 0, 0, 0, 1]
    counts.add(2, opening=1, games=11)
    assert counts.counted == [0, 0, 1, 0, 3]


def test_usual_openings_never_repeat_and_grow_only_for_agents_that_need_it(tmp_path):
    match("tictactoe", *STEADY, games=200, out=tmp_path / "steady")
    lines = openings_in(tmp_path / "steady")
    assert [len(line) for line in set(lines)].count(1) == 9
    assert [len(line) for line in lines] == [1] * 9 + [2] * 72 + [3] * 19
    assert len({load_game("tictactoe").follow(line) for line in lines}) == 100
    match("tictactoe", "perfect", "random", games=200, out=tmp_path / "lots")
    assert {len(line) for line in openings_in(tmp_path / "lots")} == {1}


def test_a_book_reaches_each_unfinished_position_once():
    start = load_game("tictactoe").start()
    book = OpeningBook([start], range(10), seed=0)
    lines = [line for pair in range(5000) if (line := book.line(pair)) is not None]
    assert len(lines) == len({follow_line(start, line).state for line in lines}) == 5478 - 958


@dataclass(frozen=True)
class Steps:
    players = 1
    score: float = -0.5
    left: int = 3

    def legal_moves(self):
        return [1, 2] if self.left else []

    def play(self, step):
        return Steps(self.score + step, self.left - 1)


def test_a_puzzle_that_is_always_played_alike_counts_once():
    steady, lots = evaluate(f"{__file__}:Steps", "greedy", "random", games=30, jobs=1).results
    assert (steady.mean_score, steady.ci95, steady.counted_games) == (5.5, (None, None), 1)
    assert (steady.distinct_games, lots.distinct_games, lots.counted_games) == (1, 8, 30)


@dataclass(frozen=True)
class Variant(TicTacToe):
    handicap: int = option(0, "Changes only the label.", (0, 1))


def test_a_variants_records_do_not_pass_for_the_base_games(tmp_path):
    match(Variant(handicap=1), *STEADY, games=1, out=tmp_path)
    (record,) = load_records(tmp_path)
    assert (record.game, Variant(handicap=1).family) == ("tictactoe:handicap=1", "tictactoe")
    with pytest.raises(SpecError, match="not of tictactoe"):
        replay(record, "tictactoe")
