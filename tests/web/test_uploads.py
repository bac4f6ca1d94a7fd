import base64
from pathlib import Path

import pytest
from web_calls import post

SAVED = sorted(Path(__file__).parents[1].glob("formats/v*/saved-*.json"))
TWO_GAMES = '[Black "Ann"]\n[White "<b>Bo</b>"]\n1. f5 d6\n\n[Black "Cy"]\n[White "Di"]\n1. d3\n'


@pytest.mark.parametrize(
    "text", ["f5d6c3", "F5 D6 C3\r\n", "\ufeff1. f5 d6 2. c3", "\nf5, d6, c3\n\n"]
)
def test_a_transcript_loads_as_the_game_that_is_named(api, text):
    assert post(api, "records", text=text, game="othello")["moves"] == ["f5", "d6", "c3"]
    assert "Give the game" in api.post("records", json={"text": text}).json()["error"]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_saved_game_goes_to_its_own_game_whatever_is_named(api, path):
    data = base64.b64encode(path.read_bytes()).decode()
    view = post(api, "records", data=data, name=path.name, game="santorini")
    assert (view["game"], view["source"]) == (path.stem.split("-")[1], path.name)


def test_one_of_a_files_games_is_chosen(api):
    file = {"text": TWO_GAMES, "game": "othello", "name": "club.pgn"}
    games = post(api, "records/games", **file)["games"]
    assert [(game["number"], game["players"], game["moves"]) for game in games] == [
        (1, ["Ann", "<b>Bo</b>"], 2),
        (2, ["Cy", "Di"], 1),
    ]
    view = post(api, "records", **file, index=1)
    assert (view["players"], view["source"]) == (["Cy", "Di"], "club.pgn, game 2")
    for index in (None, 2):
        assert "holds 2 games" in api.post("records", json=file | {"index": index}).json()["error"]


def test_a_log_is_listed_page_by_page(api, runs):
    text = (runs / "scores" / "log.jsonl").read_text()
    page = post(api, "records/games", text=text, first=50)
    assert (len(page["games"]), page["more"], page["total"]) == (10, False, 60)
    view = post(api, "records", text=text, index=59)
    assert page["games"][-1]["result"].startswith(f"{view['score']:,} points")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ({"data": "not base64"}, "base64"),
        ({"text": "", "data": ""}, "one of text and data"),
        ({"text": " \n", "game": "othello"}, "no game"),
        ({"text": "f5 f5", "game": "othello"}, "move 2"),
        ({"text": "left up", "game": "2048"}, "not a record"),
    ],
)
def test_a_bad_file_gets_its_reason(api, file, message):
    assert message in api.post("records", json=file).json()["error"]
