"""The page in real Chromium. Any error in its console fails the test."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import plyground
from plyground.api.live import LiveGame

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
PATIENCE_MS = 90_000  # An agent may have to be compiled.
OPEN_CELLS = ".cell[aria-disabled=false]"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, address):
    pages, errors = [], []

    def open_page(tab, refusals=0, **options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda asked: address in asked.url or errors.append(asked.url))
        page.goto(f"{address}/#/runs")
        page.get_by_role("link", name=tab, exact=True).click()
        pages.append((page, refusals))
        if tab != "Runs":
            expect(page.locator("#count")).to_be_visible()
        return page

    yield open_page
    for page, _ in pages:
        page.context.close()
    refused = [error for error in errors if "status of 400" in error]
    assert (errors, len(refused)) == (refused, sum(refusals for _, refusals in pages))


def seat(page, title, agent):
    page.get_by_role("group", name=title, exact=True).locator("select").first.select_option(agent)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def start(page, seed, size=None):
    page.get_by_label("Seed").fill(str(seed))
    if size:
        page.get_by_label("Size").fill(size)
    press(page, "Start")
    expect(page.locator("#about")).to_contain_text(f"seed is {seed}.")


def expect_ply(page, ply, length=None):
    expect(page.locator("#count")).to_have_text(f"{ply:,} / {length or ply:,}")


def expect_board(page, state):
    label = "Board: " + str(state).replace("/", " / ")
    expect(page.locator(".tiles .view")).to_have_attribute("aria-label", label)


def cells(page, names):
    for name in names:
        page.locator(f"{OPEN_CELLS}[data-cell='{name}']").click()


def test_2048_loses_no_key_and_is_played_to_its_end(visit):
    page, live = visit("2048"), LiveGame.new(plyground.load_game("2048:size=3x3"), None, 7)
    start(page, 7, "3x3")
    keys = []
    while not live.state.over:
        keys.append(("left", "down", "right", "up")[len(keys) % 4])
        if keys[-1] in live.state.legal_moves:
            live.play(keys[-1])
    burst = "keys => keys.forEach(key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'Arrow' + key, bubbles: true})))"  # noqa: E501
    page.evaluate(burst, keys[:20])
    for key in keys[20:]:
        page.keyboard.press(f"Arrow{key.title()}")
    expect(page.locator("#status")).to_have_text("The game is over.")
    expect_board(page, live.state)
    page.keyboard.press("u")
    expect_ply(page, live.length - 1)
    page.reload()
    expect_board(page, live.state_at(live.length - 1))


def test_the_slides_that_are_drawn_are_those_of_the_rules(visit):
    page, state = visit("2048"), plyground.load_state("2048", "2 2 2 2 0/8 8 16 0 4/2 0 16 4 4")
    script = "async (a) => (await import('./boards/tile_painting.js')).motionsOf(...a)"
    for move in state.legal_moves:
        rows = [[0] * 5 for _ in range(3)]
        for motion in page.evaluate(script, [[list(row) for row in state.rows], move]):
            rows[motion["to"][0]][motion["to"][1]] += motion["tile"]
        assert tuple(map(tuple, rows)) == state.play(move).rows


def test_an_agent_is_watched_stepped_explained_and_taken_over(visit):
    page = visit("2048")
    start(page, 3)
    seat(page, "Player", "chain")
    page.get_by_label("Speed").fill("8")
    result = plyground.evaluate("2048", "chain", games=1, seed=3).results[0]
    expect(page.locator("#status")).to_have_text("The game is over.")
    expect(page.locator("#score")).to_have_text(f"Score {result.best_score:,}")
    page.get_by_role("slider", name="Move").fill("40")
    press(page, "Step")
    expect_ply(page, 41, result.moves)
    press(page, "Hint")
    expect(page.locator("#analysis")).to_contain_text("chain")
    press(page, "Take over")
    page.locator(".tiles > button[aria-disabled=false]").first.click()
    expect_ply(page, 42)


def test_the_largest_board_is_played_and_a_larger_one_refused(visit):
    page = visit("2048", refusals=1)
    start(page, 1, "100x100")
    page.keyboard.press("ArrowLeft")
    page.get_by_label("Zoom").evaluate("input => { input.value = 8; input.oninput(); }")
    expect_ply(page, 1)
    page.get_by_label("Size").fill("101x2")
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("100")
    expect_ply(page, 1)


def test_assisting_by_keyboard_and_mouse(visit):
    page = visit("2048")
    seat(page, "Ask", "greedy")
    press(page, "Assist")
    page.get_by_label("Or paste").fill("2,2,0\n0,0,0\n0,0,0")
    press(page, "Start assisting")
    expect(page.locator("#analysis")).to_contain_text("Best")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_contain_text("new tile is due")
    for key in ("ArrowDown", "4"):
        page.keyboard.press(key)
    expect_board(page, "4 0 0/4 0 0/0 0 0")
    expect(page.locator("#analysis")).to_contain_text("8")
    press(page, "Undo")
    expect(page.locator("#status")).to_contain_text("new tile is due")
    page.locator("canvas").click()
    expect_board(page, "4 0 0/0 2 0/0 0 0")


def test_tictactoe_by_keyboard_alone(visit):
    page = visit("Tic-tac-toe", color_scheme="dark")
    seat(page, "O", "Human")
    page.keyboard.press("n")
    for ply, keys in enumerate(["", "Up Left", "Right", "Down Down Right", "Left"], 1):
        for key in keys.split():
            page.keyboard.press(f"Arrow{key}")
        expect(page.locator(f"{OPEN_CELLS}:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        expect_ply(page, ply)
    expect(page.locator("#status")).to_have_text("X has won.")


def test_a_move_waits_for_a_new_game_and_a_double_click_is_one_move(visit):
    page = visit("Tic-tac-toe")
    seat(page, "O", "Human")
    clicks = "all => all.forEach(selector => document.querySelector(selector).click())"
    page.evaluate(clicks, ["#new", "[data-cell=b2]", "[data-cell=b2]"])
    expect_ply(page, 1)
    cells(page, ["a1"])
    expect_ply(page, 2)


def test_othello_with_a_pass_hints_and_a_saved_record(visit, tmp_path):
    page = visit("Othello")
    seat(page, "White (O)", "Human")
    seat(page, "Ask", "alphabeta")
    press(page, "Hint")
    expect(page.locator(".cell .value")).to_have_count(4)
    expect(page.locator("#line")).to_contain_text("Expected")
    cells(page, ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    press(page, "No move: pass")
    expect_ply(page, 9)
    page.get_by_label("A hint at every move").uncheck()
    seat(page, "Black (X)", "heuristic")
    seat(page, "White (O)", "random")
    page.get_by_label("Speed").fill("8")
    expect(page.locator("#status")).to_contain_text(re.compile("won|drawn"))
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(tmp_path / "game.json")
    (game,) = plyground.review("othello", tmp_path / "game.json", None).games
    other = visit("Othello")
    other.locator("#file").set_input_files(tmp_path / "game.json")
    expect(other.locator("#score")).to_have_text("Black {}, White {}".format(*game.score))


def test_santorini_by_touch_on_a_phone(visit):
    page = visit("Santorini", viewport={"width": 360, "height": 700}, has_touch=True)
    seat(page, "Player 2 (O)", "random")
    start(page, 2)
    state = plyground.load_state("santorini")
    while not state.over:
        move = plyground.hint("santorini", state, "heuristic:depth=2").best
        plies = page.locator("#moves button").count()
        for name in re.findall(r"[A-E][1-5]", move):
            page.locator(f"{OPEN_CELLS}[data-cell='{name}']").tap()
        expect_ply(page, plies + (1 if state.play(move).over else 2))
        moves = page.locator("#moves button").evaluate_all("all => all.map(b => b.lastChild.data)")
        state = plyground.load_state("santorini", moves)
    expect(page.locator("#status")).to_have_text("Player 1 (X) has won.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_position_is_edited_and_an_impossible_one_refused(visit):
    page = visit("Tic-tac-toe", refusals=1)
    press(page, "Edit position")
    cells(page, ["a1", "b1"])
    press(page, "Get a hint")
    expect(page.get_by_role("alert")).to_contain_text("X has 2 marks")
    page.locator("#palette").get_by_role("button", name="O", exact=True).click()
    cells(page, ["a2", "b2"])
    press(page, "Get a hint")
    expect(page.locator("[data-cell=c1] .best")).to_be_visible()


def test_a_users_game_and_agents(visit):
    page = visit("Nim", refusals=1)
    seat(page, "Player 2", "failing")
    press(page, "a3")
    expect(page.get_by_role("alert")).to_contain_text("<b>broken</b>")
    seat(page, "Player 2", "resigning")
    press(page, "Step")
    expect(page.locator("#status")).to_have_text("resigning resigns.")
    press(page, "b4")
    seat(page, "Player 2", "Human")
    expect_ply(page, 2)
    press(page, "c5")
    expect(page.locator("#status")).to_have_text("Player 1 has won.")


def test_a_game_outlives_the_servers_memory_of_it(visit, api):
    page = visit("Tic-tac-toe")
    cells(page, ["b2"])
    expect_ply(page, 2)
    for _ in range(PATIENCE_MS // 100):
        if "b2;" in page.evaluate("localStorage['plyground tictactoe'] ?? ''"):
            break
        page.wait_for_timeout(100)
    for name in api.get("games").json():
        api.delete(f"games/{name}")
    page.reload()
    expect_ply(page, 2)


def test_runs_show_live_curves_games_and_reports(visit, runs):
    page = visit("Runs")
    page.get_by_role("link", name="pair").click()
    expect(page.locator("#budget")).to_contain_text("2,000 games")
    plyground.train("tictactoe", "memory", games=4000, out=runs / "pair", resume=True)
    expect(page.locator("#budget")).to_contain_text("4,000 games")
    expect(page.locator(".charts figure").first).to_contain_text("first wins")
    page.get_by_role("link", name="scores").click()
    expect(page.get_by_role("cell", name="<img src=x>")).to_have_count(50)
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Open its report").click()
    expect(popup.value.locator("figure img")).to_have_count(5)
    press(page, "Game 3")
    record = list(plyground.load_records(runs / "scores"))[3]
    expect_ply(page, 0, record.moves)
    page.get_by_role("slider", name="Move").fill("17")
    expect_board(page, list(plyground.replay(record))[17])


def test_a_runs_game_leaves_the_persons_own_as_it_was(visit):
    page = visit("Othello")
    seat(page, "White (O)", "Human")
    page.locator(OPEN_CELLS).first.click()
    expect(page.locator("#count")).to_have_text("1 / 1")
    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="old/match").click()
    press(page, "Game 0")
    expect(page.locator("#about")).to_have_text("A game of a run.")
    page.reload()
    expect(page.locator("#count")).to_have_text("1 / 1")
