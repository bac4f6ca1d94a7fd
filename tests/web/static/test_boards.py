"""The boards of the built-in games."""

import re
from pathlib import Path

import pytest
from pages import (
    OPEN_CELLS,
    PHONE,
    cells,
    expect_board,
    expect_notice,
    expect_ply,
    expect_status,
    press,
    seat,
)
from playwright.sync_api import expect

import plyground
import plyground.web
from plyground import catalog

# A canvas cannot be read, so this keeps the texts of its latest painting: text, pixels, x and y.
WATCH_CANVAS = """() => {
  const pen = CanvasRenderingContext2D.prototype, { scale, fillText } = pen;
  pen.scale = function (...given) { window.painted = []; scale.apply(this, given); };
  pen.fillText = function (text, x, y) {
    painted.push([`${text}`, parseFloat(this.font.match(/[\\d.]+px/)), x, y]);
    fillText.call(this, text, x, y);
  };
}"""
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
WALLED_IN = "0400044000000200000000000/1/mortal:A5,C3/mortal:B2,E1"


def painted(page):
    page.evaluate(TWO_FRAMES)
    page.evaluate(TWO_FRAMES)
    return page.evaluate("painted")


def cell(page, name):
    return page.locator(f"[data-cell='{name}']")


def test_each_game_names_a_board_module():
    boards = Path(plyground.web.__file__).with_name("static") / "boards"
    for name in catalog.BUILTIN_GAMES:
        module = plyground.load_game(name).declaration.page_module
        assert "export class Board" in (boards / f"{module}.js").read_text()


def test_2048_is_played_by_keys_buttons_and_swipes(visit):
    page = visit(game={"game": "2048", "position": "0 0 0 0/0 64 0 0/0 0 0 0/0 0 0 0", "seed": 1})
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("w")
    press(page, "right")
    expect_ply(page, 3)
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 110, box["y"] + 150)
    page.mouse.up()
    expect_ply(page, 4)
    expect(page.locator("#moves")).to_contain_text(re.compile("left.*up.*right.*down"))
    page.locator("canvas").click()
    expect_notice(page, "swipe, or press an arrow")

    state = plyground.load_state("2048", "2 2 2 2 0/8 8 16 0 4/2 0 16 4 4")
    script = "async (a) => (await import('./boards/tile_painting.js')).motionsOf(...a)"
    for move in state.legal_moves:
        rows = [[0] * 5 for _ in range(3)]
        for motion in page.evaluate(script, [[list(row) for row in state.rows], move]):
            rows[motion["to"][0]][motion["to"][1]] += motion["tile"]
        assert tuple(map(tuple, rows)) == state.play(move).rows


def test_zoom_keeps_its_centre_and_dragging_pans(visit):
    rows = [["0"] * 41 for _ in range(41)]
    rows[20][20] = "64"
    page = visit(game={"game": "2048", "position": "/".join(map(" ".join, rows))})
    page.evaluate(WATCH_CANVAS)

    def zoom(times):
        script = "(input, times) => { input.value = times; input.oninput(); }"
        page.get_by_label("Zoom").evaluate(script, times)

    def offset():
        """Of the one tile, from the middle of what is in view."""
        ((_, _, x, y),), box = painted(page), page.locator("canvas").bounding_box()
        return x - box["width"] / 2, y - box["height"] / 2

    zoom(2)
    assert offset() == pytest.approx((0, 0), abs=3)
    box = page.locator(".tiles .view").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 260, box["y"] + 160, steps=2)
    page.mouse.up()
    assert offset() == pytest.approx((60, -40), abs=3)
    zoom(3)
    assert offset() == pytest.approx((90, -60), abs=4)
    page.keyboard.press("Shift+ArrowRight")
    assert offset()[0] < 0
    expect_ply(page, 0)


def test_a_paths_numbers_can_be_read_on_a_phone(visit):
    board = "1024 512 256 128 64/0 0 0 16 32/0 0 0 0 0/0 0 0 0 0/0 0 0 0 0"
    page = visit(game={"game": "2048", "position": board}, **PHONE)
    page.evaluate(WATCH_CANVAS)
    seat(page, "Ask", "chain")
    press(page, "Hint")
    expect(page.locator(".tiles > .best")).to_be_visible()
    sizes = {text: pixels for text, pixels, _, _ in painted(page)}
    assert min(sizes[f"{place}"] for place in range(1, 8)) >= 12


def test_assist_takes_only_a_press_on_an_empty_cell_for_the_new_tile(visit):
    page = visit(game={"game": "2048", "position": "2 2 0/0 0 0/0 0 0", "assist": True})
    page.keyboard.press("ArrowLeft")
    expect_status(page, "new tile is due")
    press(page, "4")
    canvas = page.locator("canvas")
    canvas.click(position={"x": 60, "y": 60})
    expect_notice(page, "That cell is taken")
    canvas.drag_to(canvas, source_position={"x": 60, "y": 200})
    expect_notice(page, "Enter the new tile first")
    canvas.click()
    expect_board(page, "4 0 0/0 4 0/0 0 0")
    page.keyboard.press("ArrowLeft")
    expect_status(page, "new tile is due")
    for key in ("ArrowDown", "2"):
        page.keyboard.press(key)
    expect_board(page, "4 0 0/4 0 0/0 2 0")


def test_tictactoe_by_keyboard_alone(visit):
    page = visit(game={"game": "tictactoe"})
    for ply, keys in enumerate(["Down", "Up Left", "Right", "Down Down Right", "Left"], 1):
        for key in keys.split():
            page.keyboard.press(f"Arrow{key}")
        expect(page.locator(f"{OPEN_CELLS}:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        expect_ply(page, ply)
    expect_status(page, "X has won.")
    for key in ("Escape", "ArrowLeft"):
        page.keyboard.press(key)
    expect_ply(page, 4, 5)


def test_othello_says_why_a_cell_is_refused_and_offers_its_pass(visit):
    page = visit(game={"game": "othello"}, steps=["d3", "c3", "b3", "b2", "f5", "a3"], refusals=2)
    for name, why in (("h8", "it would flip no disc"), ("d3", "that cell is taken")):
        cell(page, name).click(force=True)
        expect_notice(page, why)
    for ply, name in enumerate(["a1", "c1"], 7):
        cells(page, [name])
        expect_ply(page, ply)
    press(page, "No move: pass")
    expect_ply(page, 9)
    expect(page.locator("#score")).to_have_text("Black 8, White 4")
    page.keyboard.press("ArrowLeft")
    expect_ply(page, 8, 9)
    expect(page.get_by_role("button", name="No move: pass")).to_be_visible()


def test_santorini_is_played_by_touch_and_says_why_a_press_is_refused(visit):
    page = visit(game={"game": "santorini", "position": WALLED_IN}, refusals=3, **PHONE)
    presses = {
        "B2": "Pick one of your own workers",
        "A5": "The worker on A5 cannot move",
        "C3": None,
        "D3": "climbs one level at most",
        "E5": "E5 is not beside C3",
        "C4": None,
        "B4": "there is a dome on B4",
        "D4": None,
    }
    for name, why in presses.items():
        cell(page, name).tap(force=True)
        if why:
            expect_notice(page, why)
    expect_ply(page, 1)
    expect(page.locator("#moves")).to_contain_text("C3>C4^D4")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_santorini_draws_its_workers_where_they_are_after_a_failed_move(visit):
    page = visit(game={"game": "santorini"}, refusals=1)
    cells(page, ["B2", "C3"])
    expect_ply(page, 1)
    cells(page, ["A1", "E5"])
    expect_ply(page, 2)
    page.route("**/steps", lambda route: route.fulfill(status=429, json={"error": "Not now."}))
    cells(page, ["C3", "C4"])
    expect(cell(page, "C4").locator(".piece")).to_have_text("X")
    cells(page, ["D4"])
    expect(page.get_by_text("Not now.")).to_be_visible()
    expect(cell(page, "C3").locator(".piece")).to_have_text("X")
    expect(cell(page, "C4").locator(".piece")).to_have_count(0)
    expect_status(page, "Pick a worker.")
