"""Players, keys and buttons."""

import pytest
from pages import PHONE, cells, expect_ply, expect_status, path_of, press, seat
from playwright.sync_api import expect
from web_calls import get, named, post

import plyground


def chooser(page, title):
    return page.get_by_role("group", name=title, exact=True).locator("select").first


def test_an_agent_is_watched_to_the_end_of_its_seeds_game(visit):
    page = visit(game={"game": "2048", "seed": 3})
    seat(page, "Player", "greedy")
    page.get_by_label("Speed").fill("8")
    press(page, "Play")
    result = plyground.evaluate("2048", "greedy", games=1, seed=3, jobs=1).results[0]
    expect_status(page, "The game is over.")
    expect(page.locator("#score")).to_have_text(f"Score {result.best_score:,}")


def test_keys_go_to_the_game_after_a_list_or_a_slider_was_clicked(visit):
    page = visit(game={"game": "2048", "position": "0 64 0 0/0 0 0 0/0 0 0 0/0 0 0 0"})
    chooser(page, "Player").dispatch_event("pointerdown")  # A click would open the list.
    chooser(page, "Player").focus()
    page.keyboard.press("ArrowDown")
    expect_ply(page, 1)
    expect(chooser(page, "Player")).to_have_value("")
    slider = page.get_by_role("slider", name="Move")
    slider.click(position={"x": slider.bounding_box()["width"] - 2, "y": 8})
    page.keyboard.press("ArrowLeft")
    expect_ply(page, 2)


def test_a_grey_arrow_starts_nothing_and_take_over_can_be_handed_back(visit):
    settings = {"players": [{"name": "greedy"}], "paused": True, "speed": 0}
    position = "64 0 0 0/0 0 0 0/0 0 0 0/0 0 0 0"
    page = visit(game={"game": "2048", "position": position, "settings": settings})
    page.get_by_role("button", name="left", exact=True).click(force=True)
    expect(page.locator("#notice")).to_contain_text("not legal")
    expect(page.locator("#pause")).to_have_text("Play")
    expect_ply(page, 0)
    press(page, "Take over")
    expect_status(page, "Press Hand back to let greedy go on.")
    press(page, "Hand back")
    expect_status(page, "greedy is playing.")


def test_a_double_click_on_a_moves_button_is_one_move(visit, api):
    page = visit(game={"game": named(api, "Nim")})
    page.get_by_role("button", name="a1", exact=True).dblclick(delay=120)
    press(page, "b1")
    expect_ply(page, 2)
    assert get(api, path_of(page))["moves"] == ["a1", "b1"]


def test_choosing_the_second_side_waits_for_the_person(visit, api):
    page = visit("Tic-tac-toe")
    seat(page, "X", "random")
    expect_status(page, "Press Play to let random move.")
    seat(page, "O", "Human")
    expect_ply(page, 1)
    assert get(api, path_of(page))["players"] == ["random", ""]
    press(page, "New game")
    expect(page.locator("#notice")).to_contain_text("kept")
    expect(chooser(page, "X")).to_have_value("random")


def test_a_seed_is_for_one_game_and_agents_are_those_of_its_size(visit):
    page = visit("2048", refusals=1)
    options = chooser(page, "Player").locator("option")
    expect(options.filter(has_text="ntuple")).to_have_count(1)
    page.get_by_label("Size").fill("101x2")
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("100")
    page.get_by_label("Seed").fill("123456789")
    page.get_by_label("Size").fill("6x7")
    press(page, "Start")
    expect(page.locator("#about")).to_contain_text("seed is 123456789.")
    expect(options.filter(has_text="ntuple")).to_have_count(0)
    press(page, "New game")
    expect(page.locator("#about")).not_to_contain_text("123456789")
    expect(page.get_by_label("Size")).to_have_attribute("placeholder", "6x7")


def test_an_agent_that_fails_or_resigns_is_named_and_the_game_goes_on(visit):
    page = visit("Tic-tac-toe", refusals=1)
    seat(page, "O", "failing")
    cells(page, ["b2"])
    expect(page.get_by_role("alert")).to_contain_text("<b>broken</b>")
    seat(page, "O", "resigning")
    expect_status(page, "resigning resigns.")
    cells(page, ["a1"])
    expect_ply(page, 2)
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("game", ["othello", "santorini"])
def test_on_a_phone_the_board_comes_into_view_and_nothing_is_too_wide(visit, api, game):
    settings = {"players": [None, None], "adviser": {"name": "random"}}
    page = visit(game={"game": game, "settings": settings}, color_scheme="dark", **PHONE)
    post(api, f"{path_of(page)}/agent-moves", players=[{"name": "random"}] * 2, count=4)
    page.reload()
    press(page, "Hint")
    expect(page.locator("#analysis")).to_contain_text("Best")
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
    page.locator("#rules").scroll_into_view_if_needed()
    page.locator("#analysis td button").first.tap()
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
