"""Saved games of each format version, and the server's file of games."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from plyground.api.live import LiveGame
from plyground.api.saved import read_saved_game
from plyground.web.game_store import GameStore
from plyground.web.kept_games import KeptGames
from plyground.web.menu import Menu
from plyground.web.run_index import RunIndex
from plyground.web.search_processes import SearchProcesses

HERE = Path(__file__).parent


def loaded(path):
    return LiveGame.load(read_saved_game(path.read_text("utf-8"), path.name), as_viewed=True)


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("game", ["2048", "othello"])
def test_saving_a_loaded_game_keeps_all_that_its_file_held(version, game):
    path = HERE / version / f"saved-{game}.json"
    again = json.loads(loaded(path).saved().text())
    assert again | json.loads(path.read_bytes()) | {"version": again["version"]} == again


def test_side_lines_and_the_place_viewed_mean_what_they_did():
    game = loaded(HERE / "v2" / "saved-othello.json")
    assert (game.moves, game.ply, game.side_line_count) == (["f5", "f6", "e6", "f4"], 3, 2)


def test_the_servers_games_open(tmp_path):
    menu = Menu(RunIndex(tmp_path), SearchProcesses(), [], [])
    with closing(GameStore(Path(shutil.copy(HERE / "v1" / "games.sqlite", tmp_path)))) as store:
        games = KeptGames(store, menu)
        assert [recent.game for recent in games.recent()] == ["2048", "othello"]
        for recent in games.recent():
            with games.reading(recent.id) as game:
                saved = HERE / "v2" / f"saved-{recent.game}.json"
                assert game.live.saved().text() == loaded(saved).saved().text()
