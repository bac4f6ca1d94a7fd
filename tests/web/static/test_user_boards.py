"""Users' games on the page: grids, dice, games for one, and buttons for all the rest."""

from pathlib import Path

import pytest
from pages import PHONE, expect_notice, expect_ply, expect_status, path_of, press, seat
from playwright.sync_api import expect
from web_calls import named

GAMES = Path(__file__).with_name("grid_games.py")
PEGS = Path(__file__).parents[3] / "examples" / "pegs.py"


def cell(page, row, column):
    return page.locator(f"[data-cell='row {row} column {column}']")


@pytest.fixture(scope="module")
def grids(serve_for_module):
    specs = [f"{GAMES}:{name}" for name in ("Drops", "Claims", "Slides")]
    with serve_for_module(games=[*specs, f"{PEGS}:Pegs"]) as api:
        yield api


@pytest.fixture
def play(visit, grids):
    return lambda title, **options: visit(game={"game": named(grids, title)}, api=grids, **options)


def test_any_cell_of_a_column_plays_it(play):
    page = play("Drops", **PHONE)
    for ply, row in enumerate((1, 3, 2), 1):
        cell(page, row, 2).tap()
        expect_ply(page, ply)
    expect(page.locator(".cell .piece")).to_have_text(["X", "O", "X"])
    expect(cell(page, 2, 2).locator(".player-2")).to_be_visible()
    cell(page, 1, 2).tap(force=True)
    expect_notice(page, "No move can be made in that column.")
    expect(page.locator(".legal button")).to_have_count(0)
    seat(page, "Ask", "alphabeta")
    press(page, "Hint")
    expect(page.locator(".cell .value")).to_have_count(3)
    expect(page.locator(".cell .value.best")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_cell_is_a_move_and_other_moves_keep_their_buttons(play):
    page = play("Claims")
    cell(page, 1, 3).click()
    expect(cell(page, 1, 3).locator(".piece")).to_have_text("<b>")
    cell(page, 1, 3).click(force=True)
    expect_notice(page, "No move can be made on that cell.")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(cell(page, 2, 3).locator(".piece")).to_have_text("<u>")
    expect(page.locator(".legal button")).to_have_text(["<i>give up"])
    press(page, "<i>give up")
    expect_status(page, "Player 2 has won.")


def test_a_game_for_one_is_played_by_pairs_of_cells_for_points(play):
    page = play("Pegs")
    cell(page, 5, 1).click(force=True)
    expect_notice(page, "No move starts there.")
    cell(page, 3, 1).click()
    expect_status(page, "Press where it ends.")
    cell(page, 1, 5).click(force=True)
    expect_notice(page, "No move goes there")
    cell(page, 1, 1).click()
    expect(page.locator("#score")).to_have_text("Score 1")
    expect(page.locator(".cell .piece")).to_have_count(13)
    expect(cell(page, 1, 1).locator(".piece")).to_be_visible()


def test_moves_that_are_directions_follow_the_arrow_keys(play):
    page = play("Slides", refusals=1)
    page.keyboard.press("ArrowUp")
    expect_notice(page, "'up' is not legal")
    page.keyboard.press("ArrowDown")
    expect_ply(page, 1)
    press(page, "right")
    expect(page.locator(".cell .piece")).to_have_text(["3", "1", "2", "4", "15"])
    cell(page, 1, 1).click(force=True)
    expect_notice(page, "buttons under the board")


def test_a_users_position_is_typed_and_not_painted(play):
    page = play("Drops")
    press(page, "Edit position")
    expect(page.locator("#editor button")).to_have_text(["Get a hint", "Cancel"])
    page.locator("#editor textarea").fill("0 0 3")
    expect(page.locator(".cell .piece")).to_have_text(["O", "X", "X"])
    cell(page, 1, 1).click()
    expect(page.locator("#editor")).to_contain_text("cannot be painted")


def test_dice_are_shown_and_a_button_keeps_the_focus(visit, api):
    page = visit(game={"game": named(api, "Pig"), "seed": 1})
    page.get_by_role("button", name="roll", exact=True).focus()
    faces = []
    for ply in (1, 2, 3):
        page.keyboard.press("Enter")
        expect_ply(page, ply)
        faces += map(int, api.get(path_of(page)).json()["outcomes"])
        expect(page.locator(".luck .latest circle")).to_have_count(faces[-1])
    expect(page.locator(".luck .earlier circle")).to_have_count(sum(faces[:2]))
    page.keyboard.press("[")
    expect(page.locator(".latest .die")).to_have_accessible_name(f"A die that shows {faces[1]}")


def test_a_game_with_no_board_has_its_drawing_and_buttons(visit, api):
    page = visit(game={"game": named(api, "Nim")})
    press(page, "a3")
    expect(page.locator(".plain pre")).to_contain_text("(0, 4, 5)")
    expect(page.locator(".legal button")).to_have_count(9)
