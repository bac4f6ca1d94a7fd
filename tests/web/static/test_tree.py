"""A game is a tree, and no press throws a move away."""

import json

from pages import cells, expect_notice, expect_ply, path_of, press
from playwright.sync_api import expect
from web_calls import get, post

TICTACTOE = {"game": "tictactoe"}


def lines_of(api, page):
    saved = get(api, f"{path_of(page)}/record")
    return [saved["steps"], *(line["steps"] for line in saved["side_lines"])]


def test_a_move_in_the_past_opens_a_line_to_promote_or_delete(visit, api):
    page = visit(game=TICTACTOE, steps=["b2", "a1", "c3"])
    press(page, "1 b2")
    expect_ply(page, 1, 3)
    cells(page, ["b1"])
    expect_ply(page, 2)
    expect(page.get_by_role("group", name="Main line")).to_contain_text("2 a13 c3")
    press(page, "Back to main line")
    expect_ply(page, 2, 3)

    page.get_by_role("group", name="Side line", exact=True).get_by_text("b1").click()
    press(page, "Promote")
    expect(page.locator("#side-line")).to_be_hidden()
    assert lines_of(api, page) == ["b2;b1", "a1;c3"]

    page.get_by_text("1 side line", exact=True).click()
    press(page, "Move 2: a1 2 moves")
    page.once("dialog", lambda question: question.accept())
    press(page, "Delete")
    expect_ply(page, 1, 2)
    assert lines_of(api, page) == ["b2;b1"]


def test_undo_drops_nothing_in_the_past_or_at_the_end(visit, api):
    page = visit(game=TICTACTOE, steps=["b2", "a1", "c3", "a3"])
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("u")
    expect_ply(page, 2, 4)
    page.keyboard.press("End")
    press(page, "Undo")
    expect_ply(page, 3)
    expect(page.get_by_role("group", name="Side line", exact=True)).to_have_text("4 a3")
    assert lines_of(api, page) == ["b2;a1;c3", "a3"]


def test_a_key_in_a_long_game_of_2048_keeps_the_rest(visit, api):
    page = visit(game={"game": "2048", "size": "8x8", "seed": 1})
    path = path_of(page)
    while (length := get(api, path)["length"]) < 400:
        post(api, f"{path}/agent-moves", players=[{"name": "random"}], count=400 - length)
    page.reload()
    press(page, "240 earlier moves")
    expect(page.get_by_role("button", name="80 earlier moves")).to_be_attached()
    page.get_by_role("slider", name="Move").fill("100")
    expect_ply(page, 100, 400)
    (game,), view = lines_of(api, page), get(api, path)
    played = next(move["move"] for move in view["tree"] if move["ply"] == 101)
    press(page, next(move for move in view["legal"] if move != played))
    expect_ply(page, 101)
    assert lines_of(api, page)[0] == game


def test_a_save_keeps_the_lines_the_move_in_view_and_the_players(visit, tmp_path):
    page = visit(game=TICTACTOE, steps=["b2", "a1", "c3"])
    page.keyboard.press("Home")
    expect_ply(page, 0, 3)
    for ply, name in enumerate(["a3", "b3"], 1):
        cells(page, [name])
        expect_ply(page, ply)
    page.keyboard.press("[")
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(tmp_path / "mine.json")
    assert json.loads((tmp_path / "mine.json").read_text())["steps"] == "b2;a1;c3"

    page.get_by_role("link", name="Othello", exact=True).click()
    expect(page).to_have_title("Othello - Plyground")
    press(page, "Load")
    page.get_by_label("Choose a file").set_input_files(tmp_path / "mine.json")
    expect(page).to_have_title("Tic-tac-toe - Plyground")
    expect_ply(page, 1, 2)
    expect(page.locator("#caption")).to_have_text("X: Human, O: Human · mine.json")
    expect(page.get_by_role("group", name="Main line")).to_contain_text("1 b22 a13 c3")


def test_a_stray_n_leaves_the_game_among_the_recent_ones(visit):
    page = visit(game=TICTACTOE, steps=["b2", "a1"])
    old = page.locator(f"#recent [data-id='{path_of(page).removeprefix('games/')}']")
    page.keyboard.press("n")
    expect_ply(page, 0)
    expect_notice(page, "kept under Recent games")
    old.get_by_role("link").click()
    expect_ply(page, 2)
    page.go_back()
    expect_ply(page, 0)
    page.once("dialog", lambda question: question.accept())
    old.get_by_role("button", name="Delete this game").click()
    expect(old).to_have_count(0)
