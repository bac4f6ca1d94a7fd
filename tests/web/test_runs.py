import shutil

import pytest
from two_player import NIM
from web_calls import get, new, post

import plyground
from plyground.core import folder


@pytest.fixture
def root(runs):
    yield runs / "fresh"
    shutil.rmtree(runs / "fresh", ignore_errors=True)


def run_path(api, name):
    return "runs/" + next(run["key"] for run in get(api, "runs") if run["name"] == name)


def evaluate(out, *agents, **options):
    return plyground.evaluate("2048:size=3x3", *agents, out=out, jobs=1, **options)


def test_games_are_counted_sorted_and_filtered(api, root):
    evaluate(root, "random", "greedy", games=40)
    records, path = list(plyground.load_records(root)), f"{run_path(api, 'fresh')}/games"
    page = get(api, path, sort="score", descending=True)
    scores = sorted((record.score for record in records), reverse=True)
    assert [game["score"] for game in page["games"]] == scores[:50]
    assert (page["total"], page["missing"], page["agents"]) == (80, 0, ["random", "greedy"])
    page = get(api, path, agent="random")
    assert {game["players"][0] for game in page["games"]} == {"random"}
    best = max(record.score for record in records if record.agent == "random")
    replay = post(api, f"{path}/{page['best']['index']}")
    assert (page["total"], replay["ply"], replay["players"]) == (40, 0, ["random"])
    assert post(api, f"games/{replay['id']}/seek", ply=replay["length"])["score"] == best


def test_a_run_fills_while_it_is_written(api, root):
    evaluate(root, "random", games=4)
    lines = (root / folder.LOG).read_bytes().splitlines(keepends=True)
    path, seen = run_path(api, "fresh"), []
    with folder.open_run(root, {"kind": "evaluation"}, resume=True, overwrite=False):
        for content in (b"", lines[0] + lines[1][:20], b"".join(lines[:3]), lines[3]):
            (root / folder.LOG).write_bytes(content)
            page = get(api, f"{path}/games")
            seen.append((page["total"], page["missing"], page["stamp"]))
        assert get(api, path)["running"]
    assert [counts for *counts, _ in seen] == [[0, 4], [1, 3], [3, 1], [1, 3]]
    assert (len({stamp for *_, stamp in seen}), get(api, path)["running"]) == (4, False)


def test_the_rows_of_an_overwritten_or_deleted_run_open_nothing_else(api, root):
    evaluate(root, "random", games=3)
    path = f"{run_path(api, 'fresh')}/games"
    old = get(api, path)
    evaluate(root, "greedy", games=5, overwrite=True)
    assert api.post(f"{path}/0", params={"edition": old["edition"]}).status_code == 409
    assert [game["players"] for game in get(api, path)["games"]] == [["greedy"]] * 5
    shutil.rmtree(root)
    assert api.get(path).status_code == api.post(f"{path}/0").status_code == 404


def test_a_retrained_model_plays_at_once(api, root):
    game, seen = new(api, seed=0), []
    for seed in (1, 2):
        plyground.train("tictactoe", "memory", games=300, seed=seed, out=root, overwrite=True)
        hint = post(api, f"{game}/hint", name="fresh (memory)")
        expected = plyground.hint("tictactoe", None, f"memory:model={root}").moves
        seen.append({move["move"]: move["value"] for move in hint["moves"]})
        assert seen[-1] == {move.move: move.value for move in expected}
    assert seen[0] != seen[1]


def test_a_replay_says_who_played_and_how_it_was_stopped(api, root):
    def crash(state):
        raise ValueError("no idea")

    plyground.match(NIM, "random", crash, games=2, openings=0, jobs=1, out=root)
    path = run_path(api, "fresh")
    row = get(api, f"{path}/games")["games"][0]
    assert get(api, path)["game_name"] == "Nim"
    assert row["result"] == "random won, crash forfeited by crashing"
    replay = post(api, f"{path}/games/0")
    end = post(api, f"games/{replay['id']}/seek", ply=replay["length"])
    assert (end["players"], "no idea" in end["status"]) == (row["players"], True)
    assert (
        post(api, "records", text=api.get(f"games/{end['id']}/record").text)["status"]
        == end["status"]
    )


def test_a_capped_replay_says_so(api, root):
    evaluate(root, "random", games=1, max_moves=5)
    replay = post(api, f"{run_path(api, 'fresh')}/games/0")
    assert "capped" in post(api, f"games/{replay['id']}/seek", ply=5)["status"]
