"""Hints, reviews, loading, and what the page says of a game."""

import re

from pages import PHONE, cells, expect_notice, expect_ply, expect_status, path_of, press, seat
from playwright.sync_api import expect
from web_calls import get, post

FORCES_A_PASS = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]
O_ERRS = ["b2", "b1", "a1", "c3", "a3", "a2", "c1"]


def test_a_review_draws_the_game_and_leads_to_each_mistake(visit, api):
    page = visit(game={"game": "tictactoe"}, steps=O_ERRS)
    press(page, "Review the game")
    expect(page.locator("#review-summary")).to_contain_text("1 mistake in 7 moves")
    points = page.locator("#graph polyline").get_attribute("points").split()
    heights = [float(point.split(",")[1]) for point in points]
    assert heights == [50, 50, *[5] * 6]  # Drawn, until O gives the game away.

    page.get_by_role("group", name="Mistakes").get_by_role("button").click()
    expect_ply(page, 1, 7)
    expect_notice(page, "Move 2, b1")
    better = page.locator(".cell:has(.best)").get_attribute("data-cell")
    assert better in ("a1", "a3", "c1", "c3")
    page.locator("#mistake .move").nth(2).click()
    expect_ply(page, 4, 9)
    saved = get(api, f"{path_of(page)}/record")
    assert (saved["steps"].split(";"), saved["side_lines"][0]["steps"][:2]) == (O_ERRS, better)

    page.reload()
    plot = page.locator(".plot")
    plot.click(position={"x": plot.bounding_box()["width"] - 4, "y": 60})
    expect_ply(page, 7)


def test_a_review_shows_its_progress_while_play_goes_on_and_can_be_stopped(visit, gate):
    page = visit(game={"game": "tictactoe"}, steps=["b2", "a1"])
    seat(page, "Ask", "waiting")
    press(page, "Review the game")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#review-summary")).to_contain_text("of 3 positions judged")
    cells(page, ["c3"])
    expect_ply(page, 3)
    press(page, "Stop")
    expect(page.get_by_role("progressbar")).to_be_hidden()


def test_a_hint_has_its_line_and_looking_at_it_is_no_move_of_the_game(visit, api):
    page = visit(game={"game": "tictactoe"}, steps=["b2"])
    page.keyboard.press("h")
    expect(page.locator("#line .move")).to_have_count(8)
    page.locator("#line .move").nth(1).click()
    expect_ply(page, 3, 9)
    press(page, "Back to main line")
    expect_ply(page, 1)
    assert get(api, f"{path_of(page)}/record")["steps"] == "b2"


def test_mirror_images_have_one_value(visit):
    page = visit("Othello")
    press(page, "Hint")
    expect(page.locator(".cell .value")).to_have_count(4)
    assert len({text.strip("★") for text in page.locator(".cell .value").all_inner_texts()}) == 1


def test_a_paste_is_refused_with_its_reason_or_its_games_are_chosen_among(visit):
    page = visit("Othello", refusals=1)
    press(page, "Load")
    page.get_by_label("Or a game as text").fill("f5 a1")
    press(page, "Open")
    expect(page.locator("#load-status")).to_contain_text("a1")
    games = ['[Black "Ann"]\n[White "Bo"]\n\n1. f5 d6', '[Black "<b>Cy"]\n\n1. d3 c3 2. c4']
    page.get_by_label("Or a game as text").fill("\n\n".join(games))
    press(page, "Open")
    expect(page.locator("#load-status")).to_contain_text("It holds 2 games")
    page.get_by_role("button", name="Game 2").click()
    expect_ply(page, 3)
    expect(page.locator("#caption")).to_contain_text("Black (X): <b>Cy")


def test_the_page_tells_the_rules_a_pass_in_the_past_and_why_the_game_ended(visit, api):
    page = visit(game={"game": "othello"}, steps=[*FORCES_A_PASS, "pass", "f6"], **PHONE)
    page.get_by_role("slider", name="Move").fill("8")
    expect_status(page, "Black (X) has no move, and must pass.")
    press(page, "Step")
    expect_status(page, "Black (X) had no move, and passed.")
    press(page, "Rules")
    expect(page.locator("#rules-text")).to_be_in_viewport()
    expect(page.locator("#notation")).to_contain_text("f5")

    wipe_out = re.findall("..", "d3c3b3d2e1d6d7e3f4")
    post(api, f"{path_of(page)}/steps", steps=wipe_out, node=0)
    page.reload()
    expect_status(page, re.compile("13 discs.*51 empty cells"))
    page.locator("[data-cell=a1]").tap(force=True)
    expect_notice(page, "The game is over")
