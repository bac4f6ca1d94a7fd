import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from commands import run
from two_player import NIM
from web_calls import new

import plyground
from plyground.api.live import LiveGame
from plyground.web import searches

WAITING = {"players": [{"name": "waiting"}, None]}


def test_an_agent_plays_game_0_of_its_seed(api):
    game, view = new(api, "2048", seed=4, size="3x4"), {"over": False}
    while not view["over"]:
        asked = {"players": [{"name": "random"}], "count": 50}
        view = api.post(f"{game}/agent-moves", json=asked).json()
    result = plyground.evaluate("2048:size=3x4", "random", games=1, seed=4).results[0]
    assert (view["score"], view["length"]) == (result.best_score, result.moves)


def test_a_hint_is_that_of_the_library(api):
    game = new(api, "othello", position="f5 d6")
    moves = api.post(f"{game}/hint", json={"name": "alphabeta", "depth": 3}).json()["moves"]
    expected = plyground.hint("othello", "f5 d6", "alphabeta:depth=3").moves
    assert [(m["move"], m["value"], tuple(m["line"])) for m in moves] == [
        (m.move, m.value, m.line) for m in expected
    ]


def test_a_search_blocks_nobody_and_a_change_ends_it(api, gate):
    game, other = new(api), new(api)
    with ThreadPoolExecutor() as pool:
        search = pool.submit(api.post, f"{game}/agent-moves", json=WAITING)
        gate.wait_until_begun()
        assert (gate.folder / "begun").read_text() != str(os.getpid())
        assert api.post(f"{other}/agent-moves", json={"players": [{}, None]}).json()["ply"] == 1
        api.post(f"{game}/steps", json={"steps": ["b2"]})
        assert search.result().status_code == 200
    gate.open()
    assert api.get(game).json()["moves"] == ["b2"]


def test_searches_are_limited_in_time_and_number(api, gate, monkeypatch):
    monkeypatch.setattr(searches, "DEADLINE_SECONDS", 0.05)
    assert api.post(f"{new(api)}/agent-moves", json=WAITING).status_code == 504
    monkeypatch.setattr(searches, "MAX_SEARCHES", 0)
    assert api.post(f"{new(api)}/agent-moves", json=WAITING).status_code == 429


def test_a_late_request_for_a_move_drops_no_moves(api):
    game = new(api)
    api.post(f"{game}/steps", json={"steps": ["b2", "a1"]})
    api.post(f"{game}/seek", json={"ply": 0})
    view = api.post(f"{game}/agent-moves", json={"players": [{}, None], "ply": 2}).json()
    assert (view["ply"], view["moves"]) == (0, ["b2", "a1"])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.org"}, 403),
        ({"Host": "localhost.example.org"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
    ],
)
def test_only_its_own_page_is_answered(api, headers, status):
    assert api.post("games", json={"game": "2048"}, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("action", "body", "status", "message"),
    [
        ("games", {"game": NIM}, 400, "Unknown game"),
        ("games", {"game": "2048", "size": "101x4"}, 400, "100"),
        ("games", {"game": "2048", "size": "4x4,four=1"}, 400, "size"),
        ("games", {"game": "othello", "position": __file__}, 400, ""),
        ("games", {"game": "2048", "seed": -1}, 422, "seed"),
        ("games", {"game": "2048", "position": "2" * 2**22}, 413, "4 MB"),
        ("records", {"text": '{"a":' + "[" * 100_000}, 400, "not a Plyground game"),
        ("records", {"text": "x" * (2**24 + 1)}, 400, "16 MB"),
        ("hint", {"name": "gtp:command=true"}, 400, "Unknown agent"),
        ("hint", {"name": "gtp"}, 400, "Unknown agent"),
        ("hint", {"name": "best:model=runs"}, 400, "Unknown agent"),
        ("hint", {"model": "runs"}, 422, "model"),
        ("hint", {"depth": 13}, 422, "depth"),
        ("hint", {"time": 11}, 422, "time"),
        ("hint", {"name": "random", "level": 1}, 400, "takes no level"),
        ("hint", {"name": "failing"}, 400, "failing raised ValueError"),
        ("hint", {"name": "exiting"}, 400, "exiting ended its process"),
        ("steps", {"steps": ["a1"]}, 400, "flip no disc"),
        ("agent-moves", {"players": [{}]}, 400, "takes 2"),
    ],
)
def test_a_bad_request_gets_one_message(api, action, body, status, message):
    path = action if action in ("games", "records") else f"{new(api, 'othello')}/{action}"
    answer = api.post(path, json=body)
    assert (answer.status_code, message in answer.json()["error"]) == (status, True)


def test_a_body_must_be_json_of_a_stated_length(api):
    assert api.post("games", content=iter([b"{}"])).status_code == 411
    for body in (b"{", b"[" * 100_000, b'{"game": "\\ud800"}', b"\xff"):
        answer = api.post("games", content=body, headers={"Content-Type": "application/json"})
        assert (answer.status_code in (400, 422), list(answer.json())) == (True, ["error"])


def test_a_record_loads_no_code(api, tmp_path):
    (tmp_path / "bad.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    record = api.get(f"{new(api)}/record").json() | {"game": f"{tmp_path / 'bad.py'}:Game"}
    assert api.post("records", json={"text": json.dumps(record)}).status_code == 400
    assert not (tmp_path / "ran").exists()


def test_runs_are_listed_and_their_models_play(api, runs):
    keys = {entry["name"]: entry["key"] for entry in api.get("runs").json()}
    assert {"old/match", "pair", "scores"} <= set(keys)
    pages = [api.get(f"runs/{keys['scores']}/games?first={n}").json() for n in (0, 50)]
    assert [(len(page["games"]), page["more"]) for page in pages] == [(50, True), (10, False)]
    assert api.post(f"runs/{keys['scores']}/games/60").status_code == 404
    assert api.get("runs/scores").status_code == 404
    hint = api.post(f"{new(api, seed=0)}/hint", json={"name": "pair (memory)"}).json()
    assert hint["best"] == plyground.hint("tictactoe", None, f"memory:model={runs / 'pair'}").best


def test_every_route_is_documented(api, address):
    manual = (Path(__file__).parents[2] / "docs" / "web-api.md").read_text("utf-8")
    paths = api.get(f"{address}/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    written = re.findall(r"\| `(GET|POST|PUT|DELETE) ?(\S*)`", manual)
    whole = {f"{m} {'/api/games/{game}' * ('/api' not in path)}{path}" for m, path in written}
    assert routes == whole


def test_serve_names_what_it_cannot_use(address):
    taken = run("serve", "--no-browser", "--port", address.rpartition(":")[2])
    assert (taken.exit_code, "--port" in taken.stderr) == (2, True)
    for words, message in ((["--runs", "absent"], "no folder"), (["--agent", "bets"], "'best'")):
        assert message in run("serve", "--no-browser", "--port", 0, *words).stderr


def test_a_position_can_keep_the_rules_of_a_loaded_game(api):
    record = LiveGame.new(plyground.load_game("2048:four=0.5"), None, 0).saved().text()
    loaded = api.post("records", json={"text": record}).json()
    asked = {"game": "2048", "position": "2 2/0 0", "like": loaded["id"]}
    assert api.post("games", json=asked).json()["rules"] == "2048:size=2x2,four=0.5"
