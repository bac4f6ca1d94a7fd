import pytest
from commands import run
from two_player import EXAMPLES, NIM, random_game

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


AFTER_F5 = "-" * 27 + "OX------XXX" + "-" * 26
ROWS = [AFTER_F5[first : first + 8] for first in range(0, 64, 8)]


def drawn(symbols="-XO", notes=(), right=True):
    notes = dict(notes)
    rows = [" ".join(row).translate(str.maketrans("-XO", symbols)) for row in ROWS]
    lines = [f"{n} {row}{f' {n}' * right}{notes.get(n, '')}" for n, row in enumerate(rows, 1)]
    return "\n".join(["  A B C D E F G H", *lines, "  A B C D E F G H"])


@pytest.mark.parametrize(
    "text",
    [
        f"[8 {' '.join(ROWS).replace('X', '*')} O]",
        f"BO[8 {AFTER_F5} O]",
        f"{AFTER_F5} O; +0; % after f5, White has d6",
        f"{AFTER_F5} O; D6:+0; F6:-1; % two of them",
        f"{START} X;F5",
        f"{START} X f5",
        f"{START} black\n1. f5",
        "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1",
        drawn("-*O", {2: " O to move", 4: " O: discs =  1    moves =  3", 6: "  empties = 59"}),
        drawn("-*O", {1: "  0:01.2   1 |  |  |", 5: "    White's turn (O)    5 |##| 1|"}),
        drawn(".XO", {2: "    WHITE to move", 4: "    BLACK: 4 WHITE: 1"}, right=False),
        f"White (o) to play:\n{drawn('-xo')}",
        f"{drawn('.●○', right=False)}\nWhite to move",
        f"{drawn()}\nO",
        "\n".join([*ROWS, "Turn: white"]).translate(str.maketrans("-XO", "🟩⚫⚪")),
        "\n".join([*ROWS, "○"]).translate(str.maketrans("XO", "●○")),
        '[Black "Ann"]\n\n1. f5 *',
        "(;GM[Othello]B[f5];)",
    ],
)
def test_othello_boards_as_other_programs_print_them(text):
    assert load_state("othello", text) == load_state("othello", "f5")


@pytest.mark.parametrize(
    "game", ["tictactoe", "othello", "santorini", NIM, f"{EXAMPLES}/pig.py:Pig"]
)
def test_what_the_commands_print_reads_back(game):
    state = load_state(game)
    state = state.play(state.legal_moves[-1])
    for words in (["show"], ["show", "--json"], ["hint", "--agent", "random"]):
        if words[0] == "show" or state.legal_moves:
            assert load_state(game, run(*words, "--", game, state).stdout) == state


def test_a_drawing_that_was_edited_is_not_read_as_the_position_below_it():
    with pytest.raises(PositionError):
        load_state("tictactoe", run("show", "tictactoe", "b2").stdout.replace(". x .", "o x .", 1))


@pytest.mark.parametrize("spelling", ["", "pa", "PS", " pass "])
def test_a_pass_may_be_written_or_left_out(spelling):
    state = load_state("othello", f"d3c3b3b2f5a3a1c1{spelling}e3")
    assert state == load_state("othello", "d3c3b3b2f5a3a1c1").play("pass").play("e3")


@pytest.mark.parametrize(
    "text",
    [
        CROSS.upper(),
        f"{CROSS[:27]}/mortal:11,13/mortal:7,17",
        f"{CROSS[:27]}/11,13/C4,C2",
        "01000 00200 00000 00000 00004 / 2 / mortal: d3, b3 / Mortal: c2 c4\r\n",
        "A puzzle\n01000\n00200\n00000\n00000\n00004/2/mortal:B3,D3/mortal:C4,C2",
    ],
)
def test_santorini_as_people_write_it(text):
    assert str(load_state("santorini", text)) == CROSS


@pytest.mark.parametrize("side", ["#mortal:B4,C3", "mortal#:B4,C3", "mortal:B4,C3#", "#6,12"])
def test_a_santorini_win_may_be_marked_anywhere(side):
    assert load_state("santorini", f"0000003{'0' * 18}/2/{side}/mortal:E4,A1").winner == 1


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
        ("othello", drawn(), "side to move is missing"),
        ("othello", f"Black to play\n{drawn()}\nO", "says twice who is to move"),
        ("othello", drawn(notes={2: " Game over"}), "a side has a move"),
        ("othello", drawn().replace("- O", "* O") + "\nO", "both X and \\*"),
        ("othello", f"{AFTER_F5} O a1", "Move 1: 'a1' is not legal"),
        ("othello", "(;GM[Othello]B[f5];)" * 2, "more than one game"),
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
        ("santorini", f"{FLAT}/1/zeus/mortal", "not one of: mortal, apollo"),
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
