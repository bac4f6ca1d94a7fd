import pytest
from pages import PHONE, cells, expect_notice, expect_ply, expect_status, press
from playwright.sync_api import expect

TURNS = {
    "artemis": (["B3", "B4", "Step again", "C5", "D5"], "B3>C5^D5"),
    "atlas": (["B3", "B4", "Build a dome", "A4"], "B3>B4^A4X"),
    "demeter": (["B3", "B4", "A4", "End the turn"], "B3>B4^A4"),
    "hephaestus": (["B3", "B4", "A4", "A4"], "B3>B4^^A4"),
    "hermes": (["E1", "E5", "B3", "A1", "A2"], "B3>E5+E1>A1^A2"),
    "minotaur": (["B3", "C3", "B3"], "B3>>C3^B3"),
    "prometheus": (["B3", "Build first", "A2", "B4", "C5"], "B3^A2>B4^C5"),
}


def game_of(god):
    return {"game": "santorini", "position": f"{'0' * 25}/1/{god}:B3,E1/pan:C3,A5"}


@pytest.mark.parametrize("god", TURNS)
def test_a_god_s_turn_is_made_press_by_press(visit, god):
    page, (presses, move) = visit(game=game_of(god)), TURNS[god]
    for name in presses:
        cells(page, [name]) if len(name) == 2 else press(page, name)
    expect_ply(page, 1)
    expect(page.locator("#moves")).to_contain_text(move)


def test_a_god_is_chosen_and_kept_for_new_games(visit):
    page = visit("Santorini", **PHONE)
    page.get_by_label("God of X").select_option("apollo")
    expect_status(page, "(X, Apollo) to move")
    expect(page.get_by_role("group", name="Gods")).to_contain_text("the two workers swap places")
    cells(page, ["B2", "C3"])
    expect_ply(page, 2)
    press(page, "New game")
    expect_notice(page, "The last game is kept")
    expect_status(page, "(X, Apollo) to move")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_editor_keeps_and_changes_gods(visit):
    page = visit(game=game_of("apollo"))
    page.locator("#edit").click()
    page.get_by_label("God of O").select_option("atlas")
    cells(page, ["A1"])
    expect(page.locator("#editor textarea")).to_have_value(f"{'0' * 25}/1/apollo:A1,E1/atlas:A5,C3")
