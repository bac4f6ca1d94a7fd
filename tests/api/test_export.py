"""An exported run beside the same games, followed one state at a time."""

import json
from pathlib import Path

import numpy as np
import pytest
from commands import data, run

import plyground
from plyground import FileError, SpecError, evaluate, export, load_records, match
from plyground.adapters.encodings import encoding_of
from plyground.api import exporting

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG, PEGS = f"{EXAMPLES}/pig.py:Pig:goal=20", f"{EXAMPLES}/pegs.py:Pegs"
NAMES = ["observations", "masks", "actions", "rewards", "returns", "games"]


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr(exporting, "_CHARACTERS_AT_ONCE", 300)


def naive_rows(folder, game, agent=None):
    encoding = encoding_of(plyground.load_game(game))
    for place, record in enumerate(load_records(folder)):
        *states, last = plyground.replay(record, game)
        steps = iter(record.steps.split(";"))
        for ply, (state, after) in enumerate(zip(states, [*states, last][1:], strict=True)):
            move = next(step for step in steps if step in state.legal_moves)
            if state.game.is_solo:
                chooser = record.agent
                reward, returned = after.score - state.score, record.score - state.score
            else:
                chooser = record.players[state.to_move - 1] if ply >= record.opening else None
                returned = {None: 0, state.to_move: 1}.get(record.winner, -1)
                reward = 0 if state.to_move in [s.to_move for s in states[ply + 1 :]] else returned
            if agent in (None, chooser):
                seen = encoding.observe(state, state.to_move), encoding.mask(state)
                yield *seen, encoding.moves.index(move), reward, returned, place


def check(folder, game, agent=None):
    done = export(folder, folder / "all.npz", game=game, agent=agent, overwrite=True)
    expected = [np.array(column) for column in zip(*naive_rows(folder, game, agent), strict=True)]
    with np.load(done.out) as arrays:
        assert arrays.files == NAMES
        for name, column in zip(NAMES, expected, strict=True):
            np.testing.assert_array_equal(arrays[name], column, name, strict=column.ndim > 1)
    assert done.moves == len(expected[0])


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("2048", {"max_moves": 120}),
        ("2048:size=2x3,target=32", {"positions": ["2 2 0/0 0 4", "2 4 2/4 2 4"]}),
        (PEGS, {}),
    ],
    ids=["capped", "positions", "own game"],
)
def test_an_evaluation(tmp_path, game, options):
    evaluate(game, "random", "greedy", games=4, jobs=1, out=tmp_path, **options)
    check(tmp_path, game)
    check(tmp_path, game, "greedy")


@pytest.mark.parametrize(
    "game", ["tictactoe", "othello", "santorini", PIG], ids=lambda game: game[-9:]
)
def test_a_match(tmp_path, game):
    match(game, "random", "random:label=other", games=12, jobs=1, out=tmp_path)
    check(tmp_path, game)
    check(tmp_path, game, "other")


def test_a_resigned_game_is_a_loss_and_may_have_no_move(tmp_path):
    def quitter(state):
        return plyground.RESIGN

    match("tictactoe", quitter, "random", games=2, openings=0, jobs=1, out=tmp_path)
    check(tmp_path, "tictactoe")
    export(tmp_path, tmp_path / "none.npz", agent="quitter")
    with np.load(tmp_path / "none.npz") as arrays:
        assert arrays["observations"].shape == (0, 3, 3, 2)


@pytest.mark.parametrize("step", ["x", "2@9,9", "up;up", "a1;a1"])
@pytest.mark.parametrize("game", ["2048:size=2x2", "tictactoe"])
def test_a_damaged_game_is_named_and_the_old_file_stays(tmp_path, game, step):
    contest = evaluate if "2048" in game else match
    contest(game, "random", "random:label=b", games=2, jobs=1, out=tmp_path / "run")
    log, out = tmp_path / "run" / "log.jsonl", tmp_path / "old.npz"
    *whole, last = map(json.loads, log.read_text().splitlines())
    last["steps"] += f";{step}"
    log.write_text("".join(f"{json.dumps(line)}\n" for line in [*whole, last]))
    out.write_text("old")
    with pytest.raises(FileError, match="game 1 does not follow the rules"):
        export(log.parent, out, overwrite=True)
    assert (out.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def test_the_command_and_its_refusals(tmp_path):
    match(PIG, "random", "random:label=b", games=2, jobs=1, out=tmp_path)
    out = tmp_path / "pig.npz"
    with pytest.raises(SpecError, match=r"must end in \.npz"):
        export(tmp_path, tmp_path / "log.jsonl", overwrite=True)
    assert "Give the game too" in run("export", tmp_path, "--out", out).stderr
    words = tmp_path, "--out", out, "--rules", PIG
    assert "Did you mean 'random'" in run("export", *words, "--agent", "randon").stderr
    assert data("export", *words)["games"] == 2
    assert "--overwrite" in run("export", *words).stderr
