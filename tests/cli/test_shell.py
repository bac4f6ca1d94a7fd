"""Users' code and text share the terminal with a command, and must not take it over."""

import io
import json
import subprocess
import sys

import pytest
from commands import run
from rich.text import Text

from plyground.cli.shell import console

LABEL = "\x1b[2J\x9b31m\x07red"
NOISY_BOT = """
import ctypes, os, sys
os.write(1, b"written\\n")
os.system("echo spawned")
ctypes.CDLL(None).puts(b"buffered")
print("printed", file=sys.__stdout__)

def play(state):
    return state.legal_moves[0]
"""


@pytest.mark.parametrize(
    "words", [("hint", "tictactoe", "--agent"), ("match", "tictactoe", "random")]
)
def test_a_package_in_the_current_folder_plays_and_stays_out_of_the_json(tmp_path, words):
    (tmp_path / "mypack").mkdir()
    (tmp_path / "mypack/bots.py").write_text(NOISY_BOT)
    # With -P the current folder is not on the path, as for the installed command.
    command = [sys.executable, "-P", "-m", "plyground", *words, "mypack.bots:play", "--json"]
    command += ["--games=2", "--jobs=1"] * (words[0] == "match")
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)
    assert result.get("best") == "a1" or result["pairs"][0]["forfeits"] == [0, 0]
    assert {"written", "spawned", "buffered", "printed"} <= set(done.stderr.split())


@pytest.mark.parametrize(
    "words",
    [
        ("eval", "2048", f"random:label={LABEL}", "--games=1", "--max-moves=2", "--watch"),
        ("match", "tictactoe", f"random:label={LABEL}", "random", "--games=2"),
        ("play", "tictactoe", f"random:label={LABEL}", "random"),
        ("hint", "tictactoe", f"--agent=random:label={LABEL}"),
        ("report", LABEL),
    ],
    ids=lambda words: words[0],
)
def test_escape_codes_are_shown_and_not_obeyed(words):
    output = run(*words, stdin="").output
    assert r"\x1b[2J\x9b31m" in output
    assert not set(output) & set("\x1b\x9b\x07")


def test_styled_text_is_escaped_too_and_other_scripts_are_not():
    file = io.StringIO()
    console(file).print(Text("\x1b[2J 囲碁\u3000é", "bold"))
    assert file.getvalue() == "\\x1b[2J 囲碁\u3000é\n"
