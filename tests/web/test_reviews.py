import time

from web_calls import get, named, new, post

import plyground


def reviewed(api, game, query="", **agent):
    review = post(api, f"{game}/review{query}", **agent)
    while review["running"]:
        time.sleep(0.02)
        review = get(api, f"{game}/review")
    return review


def test_a_review_is_that_of_the_library_and_its_mistakes_lead_to_their_nodes(api, tmp_path):
    game = new(api, "tictactoe", "b2", "b1", "a1", "a3", "c3")
    review = reviewed(api, game, name="perfect")
    (tmp_path / "game").write_text(api.get(f"{game}/record").text)
    expected = plyground.review("tictactoe", tmp_path / "game", "perfect").games[0].mistakes
    assert [(m["ply"], m["better"]) for m in review["mistakes"]] == [
        (m.number, m.better) for m in expected
    ]
    assert (review["done"], review["total"], review["error"]) == (6, 6, None)
    assert [point["value"] > 0 for point in review["values"]] == [False] * 2 + [True] * 4
    first = review["mistakes"][0]
    view = post(api, f"{game}/steps", steps=first["line"], node=first["before"])
    assert (first["move"], view["status"].startswith("The game is drawn")) == ("b1", True)


def test_an_agent_in_a_process_gives_a_graph_too(api):
    review = reviewed(api, new(api, named(api, "Nim"), "a1", "b4"), name="perfect")
    assert [point["value"] for point in review["values"]] == [1, -1, 1]
    assert [mistake["ply"] for mistake in review["mistakes"]] == [1, 2]


def test_a_game_goes_on_during_its_review_which_can_be_stopped(api, gate):
    game = new(api, "tictactoe", "b2")
    post(api, f"{game}/review", name="waiting")
    gate.wait_until_begun()
    post(api, f"{game}/steps", steps=["a1"])
    review = get(api, f"{game}/review")
    assert (review["running"], review["done"], review["total"]) == (True, 0, 2)
    api.delete(f"{game}/review")
    assert get(api, f"{game}/review") is None


def test_a_review_says_why_it_failed(api):
    assert "ValueError" in reviewed(api, new(api, "tictactoe", "b2"), name="failing")["error"]


def test_an_assisted_game_is_reviewed_up_to_its_last_tile(api):
    game = new(api, "2048", "left", "2@1,2", "down", position="2 2/0 0", assist=True)
    review = reviewed(api, game, "?threshold=4", name="greedy")
    assert (review["error"], review["total"]) == (None, 2)
