import struct

import pytest
from commands import data, run
from two_player import NIM

import plyground
from plyground import FileError, review

WIPEOUT = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]
PASSING = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "e3"]
BOTH = [WIPEOUT, [*PASSING[:-1], "pass", "e3"]]


def numbered(moves):
    return "".join(f"{n // 2 + 1}. {' '.join(moves[n : n + 2])}\n" for n in range(0, len(moves), 2))


def wthor(*games):
    codes = [bytes(10 * int(m[1]) + ord(m[0]) - 96 for m in game) for game in games]
    body = b"".join(struct.pack("<3H2B60s", 1, 7, 8, 0, 0, moves) for moves in codes)
    return struct.pack("<4BI2H4B", 20, 25, 1, 1, len(games), 0, 2025, 8, 0, 22, 0) + body


def load(tmp_path, content, game="othello", name="games", agent=None, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return review(game, tmp_path / name, agent, **options).games


@pytest.mark.parametrize(
    "text",
    [
        f"{''.join(WIPEOUT)}\n{''.join(PASSING)}",
        f"\ufeffMy games\r\n\r\n{','.join(WIPEOUT).upper()},64-0\r\n,,\r\n{';'.join(BOTH[1])}\r\n",
        f"1. {''.join(WIPEOUT)}\n2. {''.join(PASSING)}\n",
        "\n".join([*WIPEOUT, "", *PASSING]),
        numbered(WIPEOUT) + numbered(PASSING),
        (numbered(WIPEOUT) + numbered(PASSING)).replace("\n", "\n\n"),
        f'[Event "a"]\n{numbered(WIPEOUT)}64-0\n[Event "b"]\n\n{numbered(PASSING)}*\n',
        f'Club night\n[Event "a"]\n1.e6! {{a1 is\nbad}} f4 (1... d6 (c5)) {" ".join(WIPEOUT[2:])}\n'
        f'[Event "b"]\n{" ".join(PASSING)} ; then a8\n',
    ],
)
def test_transcripts_and_pgn_read_alike(tmp_path, text):
    games = load(tmp_path, text)
    assert [game.moves for game in games] == BOTH
    assert [(game.number, game.over) for game in games] == [(1, True), (2, False)]


def test_wthor_is_read_and_refused_if_cut_short(tmp_path):
    games = load(tmp_path, wthor(WIPEOUT, PASSING), name="A.WTB")
    assert ([game.moves for game in games], games[0].score) == (BOTH, (64, 0))
    for broken in (wthor(WIPEOUT, PASSING)[:-68], wthor(WIPEOUT)[:-1], b""):
        with pytest.raises(FileError, match="cut short"):
            load(tmp_path, broken, name="a.wtb")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{''.join(WIPEOUT)}\nf5d6a1\n"),
        ("a.txt", numbered(WIPEOUT) + numbered(["f5", "d6", "a1"])),
        ("a.pgn", f'[Event "a"]\n{numbered(WIPEOUT)}\n[Event "b"]\n1. F5 D6\n2. A1'),
        ("a.wtb", wthor(WIPEOUT, ["f5", "d6", "a1"])),
    ],
)
def test_an_illegal_move_is_named_by_game_and_number(tmp_path, name, content):
    with pytest.raises(FileError, match=r"Game 2, move 3: '[aA]1' is not legal: it would flip no"):
        load(tmp_path, content, name=name)


def test_lines_that_could_be_one_game_or_two_are_refused(tmp_path):
    with pytest.raises(FileError, match="could be 2 games or 1"):
        load(tmp_path, "a1 b2\nc3 a2\n", "tictactoe")
    assert len(load(tmp_path, "1. a1 b2\n2. c3 a2\n", "tictactoe")) == 1
    assert len(load(tmp_path, "1. a1 b2\n1. c3 a2\n", "tictactoe")) == 2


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


@pytest.mark.parametrize(
    "text",
    [
        "f5d6c3\n33-31\nf5f6e6\n20-44\n",
        '[Black "A"] [White "B"] 1. f5 d6 2. c3\n[Black "C"] [White "D"]\n1. f5 f6 2. e6\n',
    ],
)
def test_results_and_tags_may_stand_on_any_line(text, tmp_path):
    (tmp_path / "games.txt").write_text(text)
    games = plyground.review("othello", tmp_path / "games.txt", None).games
    assert [list(game.moves) for game in games] == [["f5", "d6", "c3"], ["f5", "f6", "e6"]]
    assert list(games[0].players) == (["A", "B"] if "[" in text else [])
