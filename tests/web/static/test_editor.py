"""Setting up a position. The board, the text and the hint must all be of the same one."""

from pages import PHONE, cells, expect_board, expect_ply, expect_status, path_of, press
from playwright.sync_api import expect

import plyground

QUICK = {"settings": {"players": [None, None], "adviser": {"name": "random"}}}
WON = "0000000000003000000000000/2/#mortal:C3,A1/mortal:E5,E1"


def edit(visit, game, position=None, steps=(), **options):
    page = visit(game={"game": game, "position": position} | QUICK, steps=steps, **options)
    press(page, "Edit position")
    expect(page.locator("#editor")).to_be_visible()
    return page, page.locator("#editor textarea")


def finish(page, api, button="Get a hint"):
    """The game that the editor opens."""
    before = page.url
    press(page, button)
    expect(page).not_to_have_url(before)
    expect(page.locator("#editor")).to_be_hidden()
    return api.get(path_of(page)).json()


def test_a_paste_is_drawn_and_painting_and_the_side_to_move_go_on_from_it(visit, api):
    page, text = edit(visit, "othello")
    text.fill("f5 d6 c3")
    expect(page.locator(".cell .piece")).to_have_count(7)
    expect(page.get_by_role("combobox", name="To move")).to_have_value("2")
    text.fill("f5 d6 c3 d3")  # What follows does not wait for this to be drawn.
    cells(page, ["c4"])
    page.get_by_role("combobox", name="To move").select_option("2")
    pasted = str(plyground.load_state("othello", "f5 d6 c3 d3"))
    assert finish(page, api)["position"] == f"{pasted[:26]}X{pasted[27:64]} O"
    expect(page.locator(".cell .best")).to_have_count(1)


def test_text_that_cannot_be_read_is_not_painted_over(visit, api):
    page, text = edit(visit, "tictactoe", refusals=2)
    expect(page.get_by_role("combobox", name="To move")).to_have_count(0)
    text.fill("xo./...")
    cells(page, ["c3"])
    problem = page.locator("#editor [role=alert]")
    expect(problem).to_contain_text("The board cannot show this text.")
    expect(text).to_have_value("xo./...")
    text.fill("")
    expect(problem).to_be_hidden()
    cells(page, ["a1", "b1"])
    press(page, "Get a hint")
    expect(problem).to_contain_text("X has 2 marks")
    press(page, "O")
    cells(page, ["a2"])
    expect(problem).to_be_hidden()
    assert finish(page, api)["position"] == "xx./o../..."


def test_with_nothing_edited_the_game_stays(visit):
    page, text = edit(visit, "tictactoe", steps=["b2", "a1"])
    address = page.url
    cells(page, ["c3"])
    text.press("Escape")
    expect(page.locator("#editor")).to_be_hidden()
    expect(page.locator(".cell .piece")).to_have_count(2)
    press(page, "Edit position")
    press(page, "Get a hint")
    expect(page.locator(".cell .best")).to_have_count(1)
    expect_ply(page, 2)
    assert page.url == address


def test_painting_a_won_santorini_game_keeps_its_win(visit, api):
    page, text = edit(visit, "santorini", WON, **PHONE)
    expect(page.locator(".cells")).to_be_in_viewport(ratio=1)
    expect(page.locator("#editor")).to_contain_text("X has won.")
    press(page, "Level 2")
    cells(page, ["C3"])
    expect(text).to_have_value(WON.replace("30", "20").replace("#", ""))
    press(page, "Level 3")
    cells(page, ["C3", "A5"])
    press(page, "Worker O")
    cells(page, ["B2", "D2"])
    view = finish(page, api)
    assert view["position"] == "3000000000003000000000000/2/#mortal:C3,A1/mortal:B2,D2"
    expect_status(page, "has won")


def test_editing_during_assist_keeps_assisting_and_the_score(visit, api):
    page = visit(game={"game": "2048", "settings": {"adviser": {"name": "greedy"}}})
    press(page, "Assist")
    page.locator("#editor textarea").fill("2,2,0\n0,0,0\n0,0,0")
    expect_board(page, "2 2 0/0 0 0/0 0 0")
    page.get_by_label("Score so far").fill("1,000")
    finish(page, api, "Start assisting")
    expect(page.locator(".tiles > .best")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#score")).to_have_text("Score 1,004")
    press(page, "Edit position")
    press(page, "8")
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    view = finish(page, api, "Go on assisting")
    assert (view["position"], view["assist"], view["score"]) == ("4 0 0/8 0 0/0 0 0", True, 1004)
