import pytest
from two_player import random_game

from plyground import PositionError, load_game, load_state

START = "-" * 27 + "OX------XO" + "-" * 27
CROSS = "0100000200000000000000004/2/mortal:B3,D3/mortal:C4,C2"
FLAT = "0" * 25


@pytest.mark.parametrize(
    "text",
    [
        "X.O/.X./...",
        "x.o.x....",
        "x-o\r\n-x-\r\n---\r\n",
        "\ufeffMy game\n\nx _ o\n_ x _\n_ _ _",
        "x,,o\n,x,\n,,",
        "x;;o\n;x;\n;;\n",
        "x\t\to\n\tx\t\n\t\t\n",
        "x.o;.x.;...",
        "X| |O\n-----\n |X| \n-----\n | | ",
        [[1.0, None, 2], [0, 1, 0], [0, 0, 0]],
        "| x |   | o |\n+---+---+---+\n|   | x |   |\n+---+---+---+\n|   |   |   |",
        "# a note\na1 c1 b2",
        "1. A1 C1 2. B2",
        "a1,c1,b2",
        ["a1", "c1", "b2"],
        [["x", "", "o"], ["", "x", ""], ["", "", ""]],
        [[1, 0, 2], [0, 1, 0], [0, 0, 0]],
    ],
)
def test_tictactoe_as_people_write_it(text):
    assert str(load_state("tictactoe", text)) == "x.o/.x./..."


@pytest.mark.parametrize(
    "text",
    [
        "F5D6C3",
        "f5 d6 c3\r\n",
        "1. F5 D6\n2. C3",
        "Game of Tuesday\nf5, d6, c3",
        "f5-d6-c3",
        ["f5", "d6", "c3"],
    ],
)
def test_othello_transcripts(text):
    assert load_state("othello", text) == load_state("othello").play("f5").play("d6").play("c3")


@pytest.mark.parametrize(
    "text",
    [
        f"{START} X",
        f"{START}x".lower(),
        f"{START.replace('-', '.').replace('X', '*')} black",
        f"{START} X; F5:+0; D3:+0;",
        f"{START} X;",
        f'"{START} X"',
        "The start\n" + "\n".join(START[i : i + 8] for i in range(0, 64, 8)) + "\nBlack to move.",
    ],
)
def test_othello_boards(text):
    assert load_state("othello", text) == load_state("othello")


@pytest.mark.parametrize("spelling", ["", "pa", "PS", " pass "])
def test_a_pass_may_be_written_or_left_out(spelling):
    state = load_state("othello", f"d3c3b3b2f5a3a1c1{spelling}e3")
    assert state == load_state("othello", "d3c3b3b2f5a3a1c1").play("pass").play("e3")


@pytest.mark.parametrize(
    "text",
    [
        CROSS.upper(),
        "01000 00200 00000 00000 00004 / 2 / mortal: d3, b3 / Mortal: c2 c4\r\n",
        "A puzzle\n01000\n00200\n00000\n00000\n00004/2/mortal:B3,D3/mortal:C4,C2",
    ],
)
def test_santorini_as_people_write_it(text):
    assert str(load_state("santorini", text)) == CROSS


def test_a_santorini_transcript():
    state = load_state("santorini", "PB3 PD3, pc2 pc4, b3>b4^a3")
    assert str(state) == "0000000000100000000000000/2/mortal:B4,D3/mortal:C4,C2"


@pytest.mark.parametrize(("game", "side"), [("tictactoe", ""), ("othello", "\nO")])
def test_a_drawing_reads_back(game, side):
    state = random_game(game, 0)[5]
    assert load_state(game, state.diagram() + side) == state


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("tictactoe", "xx./.../...", "X has 2 marks and O has 0"),
        ("tictactoe", "o../.../...", "X moves first"),
        ("tictactoe", "xxx/ooo/...", "Both X and O"),
        ("tictactoe", "xxx/oo./o..", "O has moved after X won"),
        ("tictactoe", "ooo/xx./xx.", "X has moved after O won"),
        ("tictactoe", "xo../x./...", "Row 1 has 4 cells"),
        ("tictactoe", "x.0/.../...", "Row 1 has '0'"),
        ("tictactoe", "x.o/.x.", "2 rows"),
        ("tictactoe", [[1, 0, -1], [0, 0, 0], [0, 0, 0]], "not -1"),
        ("tictactoe", "x,,-1\n,,\n,,", "Row 1 has '1'"),
        ("tictactoe", "x,,o,\n,x,,\n,,,", "Row 1 has 4 cells"),
        ("othello", "f5d6cc3\nd3", "'c' is not a move"),
        ("tictactoe", "a1 a1", "Move 2: 'a1' is not legal"),
        ("othello", "f5pa", r"Move 2: White \(O\) has a move"),
        ("othello", "f5d6zz", "'zz' is not a move"),
        ("othello", "e6f4e3f6g5d6e7f5c5a1", "the game is over"),
        ("othello", START, "side to move is missing"),
        ("othello", "O" * 64, "side to move is missing"),
        ("othello", f"{START[2:]} X", "62 cells"),
        ("othello", f"{START} X\n{START} O", "2 rows"),
        ("othello", f"{'-' * 64} X", "d4 is empty"),
        ("othello", f"X{START[1:]} X", "a1 is cut off"),
        ("santorini", FLAT, "heights/side to move"),
        ("santorini", f"{FLAT[1:]}/1/mortal/mortal", "24 cells"),
        ("santorini", f"5{FLAT[1:]}/1/mortal/mortal", "has '5'"),
        ("santorini", f"{FLAT}/3/mortal/mortal", "1 or 2"),
        ("santorini", f"{FLAT}/1/apollo/mortal", "base game"),
        ("santorini", f"{FLAT}/2/mortal/mortal", "Player 1 has yet to place"),
        ("santorini", f"{FLAT}/1/mortal/mortal:A1,A2", "before player 1"),
        ("santorini", f"1{FLAT[1:]}/1/mortal/mortal", "Nothing can be built"),
        ("santorini", f"{FLAT}/1/mortal:A1/mortal:B1,B2", "needs two workers"),
        ("santorini", f"{FLAT}/1/mortal:A1,A1/mortal:B1,B2", "Two workers stand on A1"),
        ("santorini", f"{FLAT}/1/mortal:A1,B1/mortal:B1,B2", "Two workers stand on B1"),
        ("santorini", f"{FLAT}/1/mortal:A1,F1/mortal:B1,B2", "'F1' is not a cell"),
        ("santorini", f"4{FLAT[1:]}/1/mortal:A5,A1/mortal:B1,B2", "on a dome"),
        ("santorini", f"{FLAT}/2/#mortal:A5,A1/mortal:B1,B2", "no worker on level 3"),
        ("santorini", f"{FLAT}/2/#mortal:A5,A1/#mortal:B1,B2", "Both players"),
    ],
)
def test_impossible_positions_are_refused_with_the_reason(game, text, cause):
    with pytest.raises(PositionError, match=cause):
        load_state(game, text)


@pytest.mark.parametrize(
    "text",
    ["Openings\r\nx../.../...\r\n\r\nb2 a1\r\n", "x..\n...\n...\n\n# second\no..\n.x.\n...\n"],
)
def test_files_of_positions(text):
    assert list(map(str, load_game("tictactoe").parse_many(text))) == ["x../.../...", "o../.x./..."]


@pytest.mark.parametrize(("text", "line"), [("f5\n\nf5f5\n", 3), ("f5a1\nf5\n", 1)])
def test_a_faulty_line_is_named(text, line):
    with pytest.raises(PositionError, match=f"Line {line}: Move 2"):
        load_game("othello").parse_many(text)


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("othello", "f5d6c3dd3\nf5f6"),
        ("othello", f"{START} Xq\nf5f6"),
        ("tictactoe", "xxo/oo./x.q\nb2"),
        ("tictactoe", "b2aa1\nb2"),
        ("santorini", "PB3PDD3\nPB3 PD3"),
    ],
)
def test_a_slip_in_the_first_line_does_not_make_it_a_title(game, text):
    with pytest.raises(PositionError, match="Line 1"):
        load_game(game).parse_many(text)
