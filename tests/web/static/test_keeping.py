"""Games outlast tabs and servers, and only the token opens them."""

from pages import cells, expect_board, expect_ply, path_of, press
from playwright.sync_api import expect
from web_calls import get, post

import plyground
from plyground.api.live import LiveGame

BURST = """(keys) => keys.forEach((key) => document.body.dispatchEvent(
  new KeyboardEvent("keydown", { key: `Arrow${key}`, bubbles: true })))"""


def test_no_key_is_lost_though_the_page_is_left_at_once(visit, api):
    page = visit(game={"game": "2048", "seed": 7})
    live, keys = LiveGame.new(plyground.load_game("2048"), None, 7), ["left", "down", "right"] * 12
    for key in keys:
        if key in live.state.legal_moves:
            live.play(key)
    address, path = page.url, path_of(page)
    page.evaluate(f"(keys) => {{ ({BURST})(keys); location = 'about:blank'; }}", keys)
    page.wait_for_url("about:blank")
    for _ in range(300):  # The last keys are still on their way.
        if get(api, path)["length"] == live.length:
            break
        page.wait_for_timeout(100)
    page.goto(address)
    expect_ply(page, live.length)
    expect_board(page, live.state)


def test_two_tabs_keep_their_own_games_and_drop_no_move_of_a_shared_one(visit, api):
    one = visit(game={"game": "tictactoe"}, steps=["b2"])
    two = one.context.new_page()
    two.goto(one.url)
    expect_ply(two, 1)
    for page, name in ((one, "a1"), (two, "c1")):
        page.locator(f"[data-cell={name}]").dispatch_event("click")  # It has not caught up.
        expect_ply(page, 2)
    saved = get(api, f"{path_of(one)}/record")
    assert (saved["steps"], saved["side_lines"][0]["steps"]) == ("b2;a1", "c1")

    press(two, "New game")
    expect_ply(two, 0)
    cells(two, ["a3"])
    expect_ply(two, 1)
    for page, ply in ((one, 2), (two, 1)):
        page.reload()
        expect_ply(page, ply)


def test_a_replay_outlasts_its_server_and_port(visit, serve, runs):
    with serve(runs) as first:
        key = next(run["key"] for run in get(first, "runs") if run["name"] == "old/match")
        view = post(first, f"runs/{key}/games/0")
        page = visit(api=first, at=f"?token={token_of(first)}#/game/{view['id']}")
        press(page, "Step")
        expect_ply(page, 1, view["length"])
        page.close()
    with serve(runs) as second:
        page = visit(api=second, at=f"?token={token_of(second)}")
        expect_ply(page, 1, view["length"])
        expect(page.locator("#caption")).to_have_text(
            "Black (X): heuristic, White (O): random · old/match, game 0"
        )
        page.close()


def test_the_page_asks_for_the_token_and_keeps_it_out_of_cookies_and_its_address(visit, api):
    page = visit(at="#/play/tictactoe", refusals=2)
    field = page.get_by_label("Address or token")
    field.fill("mistyped")
    press(page, "Enter")
    expect(page.locator("#token-fault")).to_contain_text("not this server's token")
    field.fill(f"{page.url.partition('#')[0]}?token={token_of(api)} Press Ctrl-C to stop.")
    press(page, "Enter")
    expect(page).to_have_title("Tic-tac-toe - Plyground")
    page.reload()
    expect(page.locator("#count")).to_be_visible()
    assert not page.context.cookies()
    assert "token" not in visit("Tic-tac-toe").url


def token_of(api):
    return api.headers["Authorization"].removeprefix("Bearer ")
