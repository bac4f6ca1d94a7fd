import re
import sys

import pytest
from two_player import NIM

import plyground


def cells(thing):
    return re.findall(r"<td.*?>(.*?)</td>", thing._repr_html_())


def test_states_draw_themselves():
    assert cells(plyground.load_state("2048", "2 0/0 512")) == ["2", "", "", "512"]
    assert "".join(cells(plyground.load_state("tictactoe", "b2 a1"))) == "O   X    "
    assert cells(plyground.load_state("santorini", "PA5 PB5"))[:3] == ["0X", "0X", "0 "]
    assert sum(map(bool, cells(plyground.load_state("othello", "f5")))) == 5
    assert "heaps=(3, 4, 5)" in plyground.load_state(NIM)._repr_html_()


def test_results_are_tables_in_which_labels_stay_text(tmp_path):
    done = plyground.evaluate("2048", "greedy:label=<b>", "random", games=20)
    row, result = done.to_pandas().set_index("agent").loc["<b>"], done.results[0]
    assert (row.low, row.high, row.reached_256) == (*result.ci95, result.tile_rates[256])
    assert cells(done)[0] == "&lt;b&gt;"
    match = plyground.match("tictactoe", "perfect", "random", games=10, out=tmp_path / "m")
    assert match.to_pandas().wins.tolist() == [match.pairs[0].wins]
    hint = plyground.hint("tictactoe", "b2 a1")
    assert hint.to_pandas().move.tolist() == [move.move for move in hint.moves]
    review = plyground.review("tictactoe", tmp_path / "m")
    assert len(review.to_pandas()) == sum(len(game.mistakes) for game in review.games) > 0
    training = plyground.train("tictactoe", "memory", games=2000, out=tmp_path / "t")
    assert training.to_pandas().games.iloc[-1] == 2000


@pytest.mark.parametrize(
    ("module", "extra", "use"),
    [
        ("pandas", "pandas", lambda: plyground.hint("tictactoe").to_pandas()),
        ("gymnasium", "gymnasium", lambda: __import__("plyground.envs")),
        ("pettingzoo", "pettingzoo", lambda: plyground.pettingzoo_env("othello")),
        ("pyspiel", "openspiel", lambda: plyground.load_game("openspiel:name=hex")),
        ("distributed", "cluster", lambda: plyground.evaluate("2048", "random", cluster="a:1")),
    ],
)
def test_a_missing_extra_gives_the_command_that_installs_it(module, extra, use, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, "plyground.envs", raising=False)
    with pytest.raises(plyground.SpecError, match=re.escape(f'pip install -e ".[{extra}]"')):
        use()
