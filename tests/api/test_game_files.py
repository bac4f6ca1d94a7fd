import json
import struct

import pytest
from commands import data, run
from two_player import EXAMPLES, NIM

import plyground
from plyground import FileError, PositionError, SpecError, convert, load_game, load_state, review
from plyground.api.books import read_book

WIPEOUT = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]
PASSING = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "e3"]
BOTH = [WIPEOUT, [*PASSING[:-1], "pass", "e3"]]
START = "-" * 27 + "OX------XO" + "-" * 27
AFTER_F5 = "-" * 27 + "OX------XXX" + "-" * 26


def numbered(moves):
    return "".join(f"{n // 2 + 1}. {' '.join(moves[n : n + 2])}\n" for n in range(0, len(moves), 2))


def wthor(*games):
    codes = [bytes(10 * int(m[1]) + ord(m[0]) - 96 for m in game) for game in games]
    body = b"".join(struct.pack("<3H2B60s", 1, 2, 1, 40, 0, moves) for moves in codes)
    return struct.pack("<4BI2H4B", 20, 25, 1, 1, len(games), 0, 2025, 8, 0, 22, 0) + body


def ggf(moves, tags=""):
    turns = "".join(f"{'BW'[n % 2]}[{move}/-0.5/1.2]" for n, move in enumerate(moves))
    return f"(;GM[Othello]{tags}{turns};)"


def sgf(moves, tags=""):
    turns = "".join(f";{'BW'[n % 2]}[{move.replace('pass', '')}]" for n, move in enumerate(moves))
    return f"(;FF[4]GM[2]{tags}{turns})"


def quest(moves, **position):
    entries = [{"t": 5, "m": move.replace("pass", "-")} for move in moves]
    players = [{"id": "a", "name": "Ann"}, {"id": "Bob"}]
    return json.dumps({"players": players, "position": {"moves": entries, **position}})


@pytest.fixture
def saved(tmp_path):
    def save(content, name="games"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def games_of(path, game="othello"):
    found = review(game, path, None)
    assert not found.faults
    return found.games


@pytest.mark.parametrize(
    "content",
    [
        f"{''.join(WIPEOUT)}\n{''.join(PASSING)}",
        f"{''.join(WIPEOUT)}\n{''.join(PASSING)}".encode("utf-16"),
        f"\ufeffMy games\r\n\r\n{','.join(WIPEOUT).upper()},64-0\r\n,,\r\n{';'.join(BOTH[1])}\r\n",
        f"1. {''.join(WIPEOUT)}\n2. {''.join(PASSING)}\n",
        f"{''.join(WIPEOUT)}\n64-0\n{''.join(PASSING)}\n20-44\n",
        "\n".join([*WIPEOUT, "", *PASSING]),
        numbered(WIPEOUT) + numbered(PASSING),
        (numbered(WIPEOUT) + numbered(PASSING)).replace("\n", "\n\n"),
        f'[Event "a"]\n{numbered(WIPEOUT)}64-0\n[Event "b"]\n\n{numbered(PASSING)}*\n',
        f'Club night\n[Event "a"]\n1.e6! {{a1 is\nbad}} f4 (1... d6 (c5)) {" ".join(WIPEOUT[2:])}\n'
        f'[Event "b"]\n{" ".join(PASSING)} ; then a8\n',
        f'[Date "2026.??.??"]\n[Date "0.0.0"]\n\n{" ".join(WIPEOUT)} 1-0 {" ".join(PASSING)} *',
        f'[Black "a"] [White "b"] {";".join(WIPEOUT)}\n[Black "c"]\n{"; ".join(PASSING)}',
        f"2 {ggf([*WIPEOUT, 'PA', 'pass'], f'TY[s8]BO[8 {START} *]')} {ggf(BOTH[1])}\n",
        "My games\n" + sgf(WIPEOUT, r"C[a (remark\] on B[a1\]]") + sgf(BOTH[1], "SZ[8]"),
        f"(;GM[2]AB[e4][d5]AW[d4][e5]PL[B]B[ef](;W[fd]{sgf(['', '', *WIPEOUT[2:]])[20:]}(;W[d6]))"
        + sgf(BOTH[1]),
        f"[{quest(WIPEOUT)}, {quest(BOTH[1])}]",
        f"{quest(WIPEOUT[2:], startPos='E6F4')}\n{quest(BOTH[1], size=8)}\n",
        f"{START} X;{''.join(WIPEOUT).upper()}\n{''.join(PASSING)}\n",
        f"{START} X\n{''.join(WIPEOUT)}\n\n{START} X {' '.join(PASSING)}\n",
        f'id,total_moves,game_moves\n1,9,{"".join(WIPEOUT)}\n,,\n2,9,"{",".join(PASSING)}"\n',
        f"Our games\n\nMoves;Winner\r\n{''.join(WIPEOUT)};1\r\n{' '.join(PASSING)};\r\n",
        f"Heute\nZüge: {''.join(WIPEOUT)}\n\nZüge: d3c3b3b2\n{''.join(PASSING[4:])}",
        wthor(WIPEOUT, PASSING),
    ],
    ids=range(23),
)
def test_all_formats_read_alike(saved, content):
    games = games_of(saved(content))
    assert [game.moves for game in games] == BOTH
    assert [(game.number, game.over) for game in games] == [(1, True), (2, False)]


@pytest.mark.parametrize(
    "content",
    [
        '[FEN "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1"]\n\n1. f6 e6 *',
        f"{AFTER_F5} O;F6E6",
        f"(;GM[othello]BO[8 {AFTER_F5.replace('X', '*')} O]W[F6]B[E6];)",
        "(;GM[2]AB[d5:f5][e4]AW[d4]PL[W]W[f6];B[e6];)",
        f"start,moves\n{AFTER_F5} O,f6e6",
    ],
)
def test_a_game_may_be_set_up(saved, content):
    (game,) = games_of(saved(content))
    assert (game.moves, game.score) == (["f6", "e6"], (5, 2))
    assert load_state("othello", content) == load_state("othello", "f5f6e6")


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ('[Black "Équipe"]\n[White "Bob"]\n1. f5 d6'.encode("latin-1"), "Équipe"),
        ('[Black "花子"]\n[White "Bob"]\n1. f5 d6', "花子"),
        ('[Black "A \\"B\\"] C"]\n[White "Bob"]\n1. f5 d6', 'A "B"] C'),
        ('[Black "A "B" C"]\n[White "Bob"]\n1. f5 d6', 'A "B" C'),
        (ggf(["f5"], "PB[A\x1b]PW[Bob]"), "A\\x1b"),
        (sgf(["f5"], "PB[A\\]]PW[Bob]"), "A]"),
        (quest(["f5"]), "Ann"),
        ("Made by an app\nDate: Mon 10:00\n\nMoves: f5d6\n\nAnn (B) 3:3 (W) Bob", "Ann"),
        ("white_player,black_player,moves\nBob,Ann,f5d6", "Ann"),
    ],
)
def test_players_are_named(saved, content, first):
    assert tuple(games_of(saved(content))[0].players) == (first, "Bob")


def test_wthor_has_its_names_and_is_refused_if_cut_short(saved):
    saved(bytes(16) + b"".join(n.ljust(20, b"\0") for n in (b"", b"Bob", b"L\xe9a")), "WTHOR.JOU")
    won, stopped = games_of(saved(wthor(WIPEOUT, PASSING), "A.WTB"))
    assert (won.players, won.score) == (["Léa", "Bob"], (64, 0))
    assert stopped.ending_text.endswith("The file gives the result 40-24.")
    for broken in (wthor(WIPEOUT, PASSING)[:-68], wthor(WIPEOUT)[:-1], b""):
        with pytest.raises(FileError, match="cut short"):
            games_of(saved(broken, "a.wtb"))


@pytest.mark.parametrize(
    ("content", "ending", "winner"),
    [
        (ggf(["f5"], "RE[-64.00:r]"), "resigned", 2),
        (ggf(["f5"], "RE[+2.000:t]"), "overtime", 1),
        (ggf(["f5"], "RE[-127.000]"), "unfinished", None),
        (sgf(["f5"], "RE[B+R]"), "resigned", 1),
        ('[Result "0-1"]\n[Termination "Time forfeit"]\n1. f5', "overtime", 2),
        ('[Result "30-34"]\n1. f5', "reported", None),
    ],
)
def test_a_file_says_why_its_moves_stop(saved, content, ending, winner):
    (game,) = games_of(saved(content))
    assert (game.ending, game.winner) == (ending, winner)


BAD = ["f5", "d6", "a1"]
ILLEGAL = "Game 2, move 3: 'a1' is not legal: it would flip no disc."


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("\n".join(map("".join, (WIPEOUT, BAD, PASSING))), ILLEGAL),
        ("\n".join(map("".join, (WIPEOUT, "f5d6zz", PASSING))), "Game 2: 'zz' is not a move."),
        ("".join(map(numbered, (WIPEOUT, BAD, PASSING))), ILLEGAL),
        ("".join(f'[Event "a"]\n{numbered(m)}' for m in (WIPEOUT, BAD, PASSING)), ILLEGAL),
        (
            "".join(f'[Event "a"]\n{numbered(m)}' for m in (WIPEOUT, ["(f5"], PASSING)),
            "never closed",
        ),
        (wthor(WIPEOUT, BAD, PASSING), ILLEGAL),
        *(
            (form(WIPEOUT) + middle + form(BOTH[1]), error)
            for form, middle, error in (
                (ggf, ggf(BAD), ILLEGAL),
                (ggf, ggf(["f5"], "TY[8a]"), "anti-Othello"),
                (ggf, ggf(["f5"], "BO[10 --]"), "size '10'"),
                (ggf, ggf(["f5"])[:-2], "cut short"),
                (ggf, "(;GM[Othello]B[f5]B[d6];)", "move 2: it is the other player's turn"),
                (sgf, sgf(BAD), ILLEGAL),
                (sgf, "(;GM[1];B[fe])", "not Othello"),
                (sgf, "(;GM[2];B[f5];AW[a1])", "after its first move"),
            )
        ),
        (f"id,moves\n1,{''.join(WIPEOUT)}\n2,f5,d6\n3,{''.join(PASSING)}", "has 3 fields"),
    ],
    ids=range(15),
)
def test_a_fault_costs_only_its_game(saved, content, error):
    found = review("othello", saved(content), None)
    assert [(game.number, game.moves) for game in found.games] == [(1, BOTH[0]), (3, BOTH[1])]
    (fault,) = found.faults
    assert (fault.number, error in fault.error) == (2, True)


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("tictactoe", "a1 b2\nc3 a2\n", "could be 2 games or 1"),
        ("othello", "f5 d6\nc3 a1\nc4 f4\n", "Game 1, move 4: 'a1' is not legal"),
        ("othello", '[Event "a"]\nf5 d6; c3 d3', "could be a comment or more moves"),
        ("othello", "opening_moves,moves\nf5d6,f5d6c3", "column opening moves or moves"),
        ("othello", "Opening: f5d6\nMoves: f5d6c3", "after moves or opening"),
        ("othello", "Moves: f5d6\nAnn won\nc3d3", "belong to no game"),
        ("othello", quest(["f5"], size=6), "position.size"),
        ("tictactoe", ggf(["f5"]), "not of tictactoe"),
    ],
)
def test_text_that_could_mean_two_things_is_refused(saved, game, text, cause):
    with pytest.raises(FileError, match=cause):
        games_of(saved(text), game)


@pytest.mark.parametrize(
    ("text", "count"), [("1. a1 b2\n2. c3 a2", 1), ("1. a1 b2\n1. c3 a2", 2), ("a1 b2 *\nc3 a2", 2)]
)
def test_numbers_or_results_say_where_a_game_ends(saved, text, count):
    assert len(games_of(saved(text), "tictactoe")) == count


@pytest.mark.parametrize(
    ("content", "openings"),
    [
        ('[Event "a"]\n1. f5 d6 2. c3 d3 *\n[Event "a"]\n1. f5 f6 *', ["f5d6c3d3", "f5f6"]),
        ("1. f5 d6\n2. c3 d3\n1. f5 f6", ["f5d6c3d3", "f5f6"]),
        (wthor(WIPEOUT, BAD, PASSING, WIPEOUT), [WIPEOUT[:4], PASSING[:8]]),
        (f"{''.join(WIPEOUT)}\n{''.join(BAD)}\nf5", [WIPEOUT[:4], "f5"]),
        (f"{AFTER_F5} O; +0; % one\nf5d6\nf5d6", ["f5", "f5d6", "f5d6"]),
    ],
    ids=range(5),
)
def test_any_file_of_games_is_an_opening_book(saved, content, openings):
    book = read_book(load_game("othello"), saved(content))
    assert book == [load_state("othello", opening) for opening in openings]


def test_a_match_starts_from_a_book_or_a_run(saved, tmp_path):
    book, first = saved('[Event "a"]\n1. b2 a1 *'), tmp_path / "first"
    data(
        "match", "tictactoe", "random", "random", "--games", 2, "--positions", book, "--out", first
    )
    assert {record.start for record in plyground.load_records(first)} == {"o../.x./..."}
    assert all(
        str(state)[::5] in ("ox.", "oxx", "oxo")
        for state in read_book(load_game("tictactoe"), first)
    )
    with pytest.raises(PositionError, match="Line 2: Move 2"):
        read_book(load_game("tictactoe"), saved("b2\na1 a1 c3\n"))


@pytest.mark.parametrize(
    ("game", "positions", "suffixes"),
    [
        ("othello", None, "pgn ggf txt"),
        ("othello", [f"{AFTER_F5} O", PASSING[:-1]], "pgn ggf txt"),
        ("santorini", None, "pgn txt"),
        ("tictactoe", None, "pgn txt"),
        ("tictactoe", ["x../.o./..."], "pgn"),
        (NIM, None, "pgn txt"),
    ],
    ids=range(6),
)
def test_what_convert_writes_reads_back_the_same(saved, tmp_path, game, positions, suffixes):
    def kept(path, suffix):
        named = suffix != "txt"
        return [
            (g.moves, g.score, g.over, named and (tuple(g.players), g.winner, g.ending))
            for g in games_of(path, game)
        ]

    bot = saved("from plyground import RESIGN\ndef play(state): return RESIGN", "bot.py")
    agents = ["random", 'random:label=a "b" \\c', f"{bot}:play:label=resigning"]
    plyground.match(game, *agents, games=4, positions=positions, out=tmp_path / "run", jobs=1)
    for suffix in suffixes.split():
        done = convert(game, tmp_path / "run", tmp_path / f"games.{suffix}")
        assert done.games == 12
        assert kept(done.out, suffix) == kept(tmp_path / "run", suffix)


@pytest.mark.parametrize("suffix", ["pgn", "txt"])
def test_a_game_with_dice_is_converted(saved, tmp_path, suffix):
    pig = f"{EXAMPLES}/pig.py:Pig"
    out = convert(pig, saved("roll 4 roll 1 roll"), tmp_path / f"pig.{suffix}").out
    assert games_of(out, pig)[0].moves == ["roll"] * 3


def test_convert_loses_nothing(saved, tmp_path):
    source = saved("f5d6 *\nf5a1 *\n", "games.txt")
    result = run("convert", "othello", source, "--out", tmp_path / "a.GGF")
    assert (result.exit_code, "Game 2, move 2" in result.stderr) == (2, True)
    assert (tmp_path / "a.GGF").read_text().endswith("*]B[f5]W[d6];)\n")
    with pytest.raises(FileError, match="exists"):
        convert("othello", source, tmp_path / "a.GGF")
    with pytest.raises(FileError, match="It would be lost"):
        convert("othello", source, source, overwrite=True)
    with pytest.raises(SpecError, match=r"must end in \.pgn or \.txt"):
        convert("tictactoe", source, tmp_path / "b.ggf")
    with pytest.raises(FileError, match="would not read back"):
        convert("tictactoe", saved('[FEN "x../.../..."]\n1. b2'), tmp_path / "b.txt")
    assert not (tmp_path / "b.txt").exists()


def test_a_table_s_row_of_totals_is_no_game(tmp_path):
    (file := tmp_path / "games.csv").write_text("id,winner,moves\n1,1,f5d6c3\nTotal,1,\n")
    found = plyground.review("othello", file, "none")
    assert (len(found.games), found.faults) == (1, [(2, "Game 2: Its row has no moves.")])
