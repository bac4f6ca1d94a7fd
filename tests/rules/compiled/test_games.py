import linecache
import pickle

import numpy as np
import pyspiel
import pytest
from loky import ProcessPoolExecutor
from two_player import EXAMPLES

import plyground
from plyground import GameError, hint, load_game, load_records, match, perft, solve

TWINS = [
    ("connect_four.py:ConnectFour", "connect_four", 5),
    ("breakthrough.py:Breakthrough", "breakthrough(rows=6,columns=6)", 3),
    ("kalah.py:Kalah", "mancala", 6),
    ("dots_and_boxes.py:DotsAndBoxes", "dots_and_boxes(num_rows=3,num_cols=3)", 3),
    ("reversi.py:Reversi", "othello", 5),
    ("einstein.py:Einstein", "einstein_wurfelt_nicht", 1),
]
COUNTER = """\
from dataclasses import dataclass
import random
import numpy as np
import plyground

@plyground.compiled
@dataclass(frozen=True)
class Counter:
    total: int = 0
    to_move: int = 1
    def legal_moves(self):
        return [1, 2]
    def winner(self):
        return 3 - self.to_move if self.total >= 10 else None
    def play(self, step):
        {line}
        return Counter(self.total + step, 3 - self.to_move)
"""


def lines_of(state, depth):
    if not depth or state.is_terminal():
        return 1
    return sum(lines_of(state.child(action), depth - 1) for action in state.legal_actions())


@pytest.mark.parametrize(("example", "twin", "depth"), TWINS)
def test_the_examples_have_the_perft_of_openspiel(example, twin, depth):
    game = load_game(f"{EXAMPLES}/{example}")
    assert game.has_kernel_board
    assert perft(game, depth) == lines_of(pyspiel.load_game(twin).new_initial_state(), depth)


def unmarked(tmp_path, example):
    name, _, kind = example.partition(":")
    (tmp_path / name).write_text((EXAMPLES / name).read_text().replace("@plyground.compiled", ""))
    return f"{tmp_path / name}:{kind}"


@pytest.mark.parametrize(
    ("example", "agents"),
    [
        ("kalah.py:Kalah", ["mcts:simulations=30", "alphabeta:depth=2"]),
        ("pig.py:Pig:goal=20", ["mcts:simulations=30", "expectimax:depth=2"]),
    ],
)
def test_the_mark_changes_no_game_and_no_observation(example, agents, tmp_path):
    games, seen = [], []
    for name, spec in (("marked", f"{EXAMPLES}/{example}"), ("plain", unmarked(tmp_path, example))):
        match(spec, *agents, games=4, jobs=1, out=tmp_path / name)
        games.append([(record.game, record.steps) for record in load_records(tmp_path / name)])
        env = plyground.pettingzoo_env(spec)
        env.reset(seed=0)
        seen.append((env.moves, env.last()[0]["observation"].tolist()))
    assert games[0] == games[1]
    assert seen[0] == seen[1]


def counter(tmp_path, line):
    (tmp_path / "counter.py").write_text(COUNTER.format(line=line))
    return f"{tmp_path}/counter.py:Counter"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("name = str(step)", "Use integers or tuples"),
        ("print(end='')", "Remove the line"),
        ("np.einsum('i', np.ones(2))", "loop"),
        ("step = random.choice([step])", "outcomes() and resolve(outcome)"),
    ],
)
def test_what_cannot_compile_gets_its_line_and_advice(line, advice, tmp_path):
    with pytest.raises(GameError) as caught:
        perft(counter(tmp_path, line), 2)
    message = str(caught.value)
    assert message.startswith(f"counter.py, line 16: cannot compile `{line}`")
    assert advice in message
    assert len(message) < 400


def test_an_index_out_of_range_is_an_error_in_every_search(tmp_path):
    """No random game from the start meets a total below 0."""
    game, position = counter(tmp_path, "np.zeros(12)[self.total]"), "Counter(total=-14, to_move=1)"
    state = load_game(game).state_of(load_game(game).kind(-14))
    for work in (
        lambda: perft(game, 3, state),
        lambda: solve(game, state),
        lambda: hint(game, state, "mcts:simulations=50"),
        lambda: hint(game, position, "alphabeta:depth=3"),
    ):
        with pytest.raises(plyground.PlygroundError, match=r"IndexError.*counter.py, line 16"):
            work()


def test_a_class_of_a_notebook_compiles_on_a_worker(monkeypatch):
    """A notebook keeps the text of its cells in `linecache`, and nowhere on the disk."""
    cells = {"<cell 1>": COUNTER.format(line="step = same(step)"), "<cell 2>": "same = lambda n: n"}
    names = {"__name__": "__main__"}
    for name, source in cells.items():
        monkeypatch.setitem(linecache.cache, name, (1, None, source.splitlines(True), name))
        exec(compile(source, name, "exec"), names)

    def greedy(state):
        return state.legal_moves[-1]

    with ProcessPoolExecutor(1) as workers:
        done = match(names["Counter"], "alphabeta", greedy, games=2, openings=0, executor=workers)
    assert done.pairs[0].as_first.wins == 1


def test_a_marked_class_is_still_plain_python():
    kind = load_game(f"{EXAMPLES}/connect_four.py:ConnectFour").kind
    position = pickle.loads(pickle.dumps(kind().play(3)))
    assert (type(position), np.flatnonzero(position.board).tolist()) == (kind, [38])
