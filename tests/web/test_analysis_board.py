import json

import pytest
from web_calls import get, named, new, post

JSON = {"Content-Type": "application/json"}
FORCES_A_PASS = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]


def test_a_move_in_the_past_opens_a_line_that_can_be_promoted_or_deleted(api):
    game = new(api, "tictactoe", "b2", "a1", "c3")
    old_end = get(api, game)["node"]
    post(api, f"{game}/seek", ply=1)
    view = post(api, f"{game}/steps", steps=["b1", "a3"])
    assert (view["moves"], view["on_main_line"]) == (["b2", "b1", "a3"], False)
    (branch,) = view["tree"][1]["branches"]
    assert (branch["main"], [move["move"] for move in branch["moves"]]) == (True, ["a1", "c3"])
    (line,) = get(api, f"{game}/lines")
    assert (line["ply"], line["move"], line["length"]) == (2, "b1", 2)
    assert "main line" in api.post(f"{game}/delete-line", json={"node": old_end}).json()["error"]

    assert post(api, f"{game}/promote", node=line["node"])["line_is_main"]
    saved = get(api, f"{game}/record")
    assert saved["steps"] == "b2;b1;a3"
    assert saved["side_lines"] == [{"parent": 0, "after": 1, "steps": "a1;c3"}]

    assert post(api, f"{game}/seek", node=old_end)["moves"] == ["b2", "a1", "c3"]
    view = post(api, f"{game}/delete-line", node=old_end)
    assert (view["ply"], view["moves"], view["side_lines"]) == (1, ["b2", "b1", "a3"], 0)
    assert "deleted" in api.post(f"{game}/seek", json={"node": old_end}).json()["error"]


def test_a_line_that_is_tried_at_the_end_is_no_part_of_the_game(api):
    path = new(api, "tictactoe", "b2")
    tried = post(api, f"{path}/steps", steps=["a1", "c3"], aside=True)
    assert (tried["moves"], tried["line_is_main"]) == (["b2", "a1", "c3"], False)
    assert (tried["side_lines"], tried["players"]) == (1, ["Human", ""])
    post(api, f"{path}/seek", ply=1)
    played = post(api, f"{path}/steps", steps=["a2"])
    assert (played["moves"], played["line_is_main"], played["side_lines"]) == (
        ["b2", "a2"],
        True,
        1,
    )


def test_undo_keeps_what_it_takes_back(api):
    game = new(api, "tictactoe", "b2", "a1", "c3", "a3")
    view = post(api, f"{game}/undo", players=[1])
    assert [move["move"] for move in view["untried"][0]["moves"]] == ["c3", "a3"]
    view = post(api, f"{game}/steps", steps=["c1"])
    assert (view["line_is_main"], view["side_lines"]) == (True, 1)


def test_a_move_is_made_where_its_sender_saw_the_game(api):
    game = new(api)
    seen = get(api, game)["node"]
    for _ in range(2):  # A double click.
        view = post(api, f"{game}/steps", steps=["b2"], node=seen)
    assert (view["moves"], view["side_lines"]) == (["b2"], 0)
    assert post(api, f"{game}/steps", steps=["a1"], node=seen)["side_lines"] == 1  # Another tab.


def test_a_save_keeps_the_lines_the_place_viewed_and_who_played(api):
    game = new(api, "othello", "f5")
    post(api, f"{game}/agent-moves", players=[None, {"name": "alphabeta", "depth": 1}])
    post(api, f"{game}/steps", steps=["d3", "c3"], node=0)
    before = post(api, f"{game}/seek", ply=1)
    after = post(api, "records", text=api.get(f"{game}/record").text)
    assert before["players"] == ["Human", "alphabeta:depth=1"]
    for key in ("position", "moves", "ply", "players", "side_lines", "on_main_line"):
        assert after[key] == before[key]


def test_the_view_of_a_long_game_holds_a_part_of_its_moves(api):
    game = new(api, "2048", size="8x8", seed=1)
    post(api, f"{game}/steps", steps=["left", "up", "right", "down"] * 150, skip_illegal=True)
    view = post(api, f"{game}/seek", ply=300)
    assert [move["ply"] for move in view["tree"]] == list(range(221, 381))
    assert get(api, f"{game}/moves", first=221, count=160)["moves"] == view["tree"]
    assert view["last"] == [view["tree"][79]["move"], *view["tree"][79]["outcomes"]]


def test_a_forced_pass_is_shown_when_looking_back(api):
    game = new(api, "othello", *FORCES_A_PASS, "pass", "e3")
    views = [post(api, f"{game}/seek", ply=ply) for ply in (8, 9, 10)]
    assert [(view["must_pass"], view["passed"]) for view in views] == [
        (True, False),
        (False, True),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("game", "position", "why"),
    [
        ("othello", "e6f4e3f6g5d6e7f5c5", "13 discs to 0, and 51 empty cells"),
        ("tictactoe", "xxx/oo./...", "Three in a row: a1, b1 and c1"),
        ("2048", "2 4/4 2", "no two neighbours are equal"),
    ],
)
def test_the_end_says_why(api, game, position, why):
    assert why in post(api, "games", game=game, position=position)["status"]


def test_a_step_that_is_passed_over_says_why(api):
    game = new(api, "2048", position="2 0/0 0")
    view = post(api, f"{game}/steps", steps=["left"], skip_illegal=True)
    assert (view["length"], "would move no tile" in view["refused"]) == (0, True)


def test_an_edit_during_assist_keeps_the_score_and_the_old_game(api):
    game = new(api, "2048", "left", "2@2,2", position="8 8/0 0", assist=True)
    old = get(api, game)
    edited = post(api, "games", game="2048", position="16 0/0 4", assist=True, like=old["id"])
    assert (edited["score"], edited["assist"], get(api, game)) == (16, True, old)
    assert post(api, "records", text=api.get(f"games/{edited['id']}/record").text)["score"] == 16
    assert post(api, "games", game="2048", position="16 0/0 4", like=old["id"])["score"] == 0


def test_reading_a_position_opens_no_game(api):
    games = get(api, "games")
    view = post(api, "positions", game="2048", position="2,2,0\r\n0,4,0\r\n")
    assert (view["rows"], view["size"]) == ([[2, 2, 0], [0, 4, 0]], "2x3")
    assert get(api, "games") == games


def test_dice_are_rolled_shown_and_not_rolled_again_by_undo(api):
    game = new(api, named(api, "Pig"), seed=3)
    view = post(api, f"{game}/steps", steps=["roll"])
    assert view["outcomes"] == view["tree"][0]["outcomes"]
    assert 1 <= int(*view["outcomes"]) <= 6
    post(api, f"{game}/undo")
    assert post(api, f"{game}/steps", steps=["roll"])["position"] == view["position"]
    while not view["over"]:
        view = post(api, f"{game}/agent-moves", players=[{"name": "random"}] * 2, count=100)
    assert view["status"] == f"Player {view['winner']} has won."
    assert post(api, "records", text=api.get(f"{game}/record").text)["position"] == view["position"]


def test_settings_are_kept_or_refused_whole(api):
    game, settings = new(api), {"seats": [None, {"name": "best"}]}
    assert api.put(f"{game}/settings", json=settings).status_code == 204
    for text in ('{"a": "%s"}' % ("x" * 5000), '{"a":' * 300 + "1" + "}" * 300, '{"a": NaN}', "[]"):
        answer = api.put(f"{game}/settings", content=text, headers=JSON)
        assert answer.status_code == 422, text[:20]
    assert get(api, game)["settings"] == settings
    for depth in (60, 99, 120, 250):
        text = '{"a":' * depth + "1" + "}" * depth
        if api.put(f"{game}/settings", content=text, headers=JSON).is_success:
            assert get(api, game)["settings"] == json.loads(text)
