import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from two_player import NIM
from web_calls import get, named, new, post

from plyground import FileError, SpecError
from plyground.web import game_store


def test_every_game_outlasts_its_server_and_port(serve, runs):
    with serve(runs) as api:
        played = new(api, "2048", "left", "up", "right", position="2 2 0/0 4 0/0 0 8", seed=1)
        post(api, f"{played}/seek", ply=1)
        post(api, f"{played}/steps", steps=["down"])
        assisted = new(api, "2048", "left", position="2 2/0 0", assist=True, settings={"a": 1})
        match = get(api, "runs")[0]["key"]
        replay = "games/" + post(api, f"runs/{match}/games/1")["id"]
        post(api, f"{replay}/seek", ply=7)
        paths = [played, f"{played}/record", assisted, replay, "recent"]
        before = [get(api, path) for path in paths]
    with serve() as api:
        assert [get(api, path) for path in paths] == before
    assert [game["origin"] for game in before[-1]] == ["replay", "position", "position"]


def test_two_servers_that_write_at_once_drop_no_move(serve):
    with serve() as one, serve() as other, ThreadPoolExecutor(4) as pool:
        game = new(one, "santorini")
        moves = get(one, game)["legal"][:60]

        def play(number):
            post((one, other)[number % 2], f"{game}/steps", steps=[moves[number]], node=0)

        list(pool.map(play, range(len(moves))))
        saved = get(one, f"{game}/record")
        assert saved == get(other, f"{game}/record")
        lines = [saved["steps"], *(line["steps"] for line in saved["side_lines"])]
        assert sorted(lines) == sorted(moves)
        other.delete(game)
        assert one.get(game).status_code == 404


def test_games_that_were_only_opened_push_out_none_that_was_played(serve, monkeypatch):
    monkeypatch.setattr(game_store, "MAX_PLAYED", 2)
    monkeypatch.setattr(game_store, "MAX_UNTOUCHED", 3)
    with serve() as api:
        used, idle, newest = (new(api, "tictactoe", "b2") for _ in range(3))
        post(api, f"{used}/seek", ply=0)
        opened = [new(api, "2048") for _ in range(5)]
        assert [f"games/{name}" for name in get(api, "games")] == [newest, used, *opened[2:]]
        assert len(get(api, "recent", game="tictactoe")) == 2
        assert api.get(idle).status_code == 404


def test_a_move_that_the_disk_refuses_is_not_made(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(game_store, "_WAIT_SECONDS", 0.01)
    with serve() as api, closing(sqlite3.connect(tmp_path / "data/web/games.sqlite")) as other:
        game = new(api, "tictactoe", "b2")
        other.execute("BEGIN IMMEDIATE")
        answer = api.post(f"{game}/steps", json={"steps": ["a1"]})
        assert "Cannot keep games" in answer.json()["error"]
        other.rollback()
        assert post(api, f"{game}/steps", steps=["c3"])["moves"] == ["b2", "c3"]


def test_a_users_game_waits_for_a_server_with_its_rules(serve, tmp_path):
    source = tmp_path / "nim.py"
    shutil.copy(NIM.partition(":Nim")[0], source)
    with serve(games=[f"{source}:Nim"]) as api:
        game = new(api, named(api, "Nim"), "c5")
        before = get(api, game)
    with serve() as api:
        assert (get(api, "recent"), "--game" in api.get(game).json()["error"]) == ([], True)
    changed = tmp_path / "changed.py"
    changed.write_text(
        source.read_text()
        + "\nall_moves = Nim.legal_moves.fget"
        + "\nNim.legal_moves = lambda self: [move for move in all_moves(self) if move != 'c5']\n"
    )
    with serve(games=[f"{changed}:Nim"]) as api:
        assert "rules of Nim have changed" in api.get(game).json()["error"]
        assert get(api, f"{game}/record")["steps"] == "c5"
    with serve(games=[f"{source}:Nim"]) as api:
        assert get(api, game) == before
    with pytest.raises(SpecError, match="Rename"), serve(games=[f"{source}:Nim", f"{changed}:Nim"]):
        pass


def test_a_damaged_or_newer_store_is_named_and_left_alone(tmp_path):
    damaged, newer = tmp_path / "damaged", tmp_path / "newer"
    damaged.write_bytes(b"x" * 5000)
    with closing(sqlite3.connect(newer)) as database:
        database.execute(f"PRAGMA user_version = {game_store.FORMAT_VERSION + 1}")
    for path, message in ((damaged, "damaged"), (newer, "Upgrade")):
        content = path.read_bytes()
        with pytest.raises(FileError, match=message):
            game_store.GameStore(path)
        assert path.read_bytes() == content
