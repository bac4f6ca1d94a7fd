import pytest
from commands import data, run
from two_player import NIM

import plyground
from plyground import FileError, Interrupted, SpecError, review
from plyground.core.threads import StopFlag
from plyground.report.game_review import review_game


def load(tmp_path, text, game, agent=None, **options):
    (tmp_path / "games").write_text(text)
    return review(game, tmp_path / "games", agent, **options).games


def test_the_mistakes_of_tictactoe_are_those_that_change_the_result(tmp_path):
    (tmp_path / "g").write_text("b2 b1 b3 a1 c1 a3 a2")
    (game,) = data("review", "tictactoe", tmp_path / "g")["games"]
    assert [(m["number"], m["player"], m["cost"]) for m in game["mistakes"]] == [
        (2, 2, 1),
        (3, 1, 1),
    ]
    assert game["mistakes"][0]["better"] in ("a1", "c1", "a3", "c3")
    assert "Mistakes that best finds: 2" in run("review", "tictactoe", tmp_path / "g").stdout


def test_a_cost_is_the_gap_in_the_agents_hint_with_any_workers(tmp_path):
    plyground.match("othello", "random", "heuristic", games=2, out=tmp_path)
    one, two = (review("othello", tmp_path, "best:depth=2", number=1, jobs=n) for n in (1, 3))
    assert one == two
    mistakes = one.games[0].mistakes
    assert len(mistakes) > 3
    for mistake in mistakes:
        moves = plyground.hint("othello", mistake.position, "best:depth=2").moves
        played = next(move for move in moves if move.move == mistake.move)
        assert (mistake.better, mistake.cost) == (moves[0].move, moves[0].value - played.value)
        assert mistake.cost >= 6
        assert mistake.number > 6  # The opening was nobody's choice.


def test_2048_records_are_reviewed_by_any_agent(tmp_path):
    scores = plyground.evaluate("2048:size=3x3", "greedy", games=2, out=tmp_path).results[0]
    games = review("2048", tmp_path / "log.jsonl", "greedy", threshold=0).games
    assert {game.score for game in games} == {scores.best_score, scores.worst_score}
    assert [game.mistakes for game in games] == [[], []]
    mistakes = review("2048", tmp_path, lambda state: state.legal_moves[-1]).games[0].mistakes
    assert {mistake.cost for mistake in mistakes} == {None}
    with pytest.raises(FileError, match="not of othello"):
        review("othello", tmp_path)


def test_a_users_game_is_reviewed(tmp_path):
    (game,) = load(tmp_path, "a1 b1", NIM, agent="perfect")
    assert (game.mistakes[0].move, game.mistakes[0].better) == ("a1", "a2")


def test_the_threshold_follows_the_unit_of_the_agent(tmp_path):
    (game,) = load(tmp_path, "b2 b1 b3 a1 c1 a3 a2", "tictactoe", "mcts:simulations=2000")
    assert 2 in [mistake.number for mistake in game.mistakes]
    (game,) = load(tmp_path, "e6f4e3f6g5d6e7f5c5", "othello", "mcts:simulations=300")
    assert 8 in [mistake.number for mistake in game.mistakes]
    assert all(0.3 <= mistake.cost <= 2 for mistake in game.mistakes)


def test_a_threshold_is_asked_for_if_the_unit_has_no_scale(tmp_path):
    agent = plyground.AlphaBeta(depth=1, value=lambda nim: 7.0 * sum(nim.heaps))
    with pytest.raises(SpecError, match=r"no known scale.*--threshold"):
        load(tmp_path, "a1 b1", NIM, agent)
    (game,) = load(tmp_path, "a1 b1", NIM, agent, threshold=25)
    assert [(mistake.number, mistake.cost) for mistake in game.mistakes] == [(1, 28), (2, 28)]


def test_one_game_has_progress_and_a_value_for_each_move():
    start, heard = plyground.load_state("tictactoe"), []
    moves = ["b2", "b1", "a1", "c3", "a3", "a2", "c1"]
    found = review_game(start, moves, progress=lambda *count: heard.append(count))
    assert list(found.values) == [0, 0, 1, 1, 1, 1, 1, 1]
    assert heard == [(done, 8) for done in range(1, 9)]
    (mistake,) = found.mistakes
    assert (mistake.number, mistake.line[0], len(mistake.line)) == (2, mistake.better, 8)
    stop = StopFlag()
    stop.set()
    with pytest.raises(Interrupted):
        review_game(start, moves, stop=stop)


def test_review_and_replay_say_that_a_game_was_forfeited(tmp_path):
    (tmp_path / "bot.py").write_text("def play(state): raise ValueError('no idea')")
    crashing, tmp_path = f"{tmp_path}/bot.py:play", tmp_path / "run"
    plyground.match("tictactoe", "random", crashing, games=2, out=tmp_path)
    games = data("review", "tictactoe", tmp_path)["games"]
    assert [(game["ending"], game["winner"]) for game in games] == [("crashed", 1), ("crashed", 2)]
    for command in (["review", "tictactoe"], ["replay"]):
        shown = run(*command, tmp_path, "--game", 0, stdin="").stdout
        last_board = shown.rpartition("a b c")[2]
        assert "X has won. O forfeited by crashing. It raised ValueError: no idea" in last_board
        assert "to move" not in last_board


def test_review_and_replay_say_that_a_game_was_capped(tmp_path):
    plyground.evaluate("2048", "greedy", games=1, max_moves=5, out=tmp_path)
    for command in (["review", "2048", "--agent", "none"], ["replay"]):
        assert "The game was capped" in run(*command, tmp_path, stdin="").stdout


def test_a_faulty_game_is_named_and_the_rest_are_reviewed(tmp_path):
    (tmp_path / "g").write_text("b2 b1 *\nb2 b2 *\na1 b2 *\n")
    result = run("review", "tictactoe", tmp_path / "g")
    assert result.exit_code == 2
    assert "Game 2, move 2: 'b2' is not legal: that cell is taken." in result.stderr
    assert "2 games of tictactoe. Mistakes that best finds: 1." in result.stdout
    assert run("review", "tictactoe", tmp_path / "g", "--game", 3).exit_code == 0
    assert (
        "Move 2 of 2: b2"
        in run("replay", tmp_path / "g", "--game", 3, "--rules", "tictactoe", stdin="").stdout
    )
