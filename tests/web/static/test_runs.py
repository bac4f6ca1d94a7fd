"""The page of runs shows what is on the disk, whatever happens there."""

import re
import shutil

import pytest
from pages import PHONE, expect_ply, press
from playwright.sync_api import expect

import plyground


@pytest.fixture(scope="module")
def server(serve_for_module, tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    with serve_for_module(root) as api:
        yield api, root


@pytest.fixture
def root(server):
    yield server[1]
    for run in server[1].iterdir():
        shutil.rmtree(run)


@pytest.fixture
def watch(visit, server):
    def open_page(**options):
        page = visit("Runs", api=server[0], **options)
        expect(page.locator("#run p").first).not_to_be_empty()
        return page

    return open_page


def evaluate(folder, *agents, games, **options):
    plyground.evaluate("2048:size=3x3", *agents, games=games, jobs=1, out=folder, **options)
    return list(plyground.load_records(folder))


def rows(page):
    return page.locator("#run tbody tr")


def test_games_are_counted_sorted_filtered_and_replayed(watch, root):
    records = evaluate(root / "scores", "greedy:label=<img src=x>", "random", games=40)
    page = watch(**PHONE)
    expect(page.locator("#total")).to_have_text("80 games")
    press(page, "Next")
    expect(rows(page)).to_have_count(30)
    press(page, "Score")
    expect(rows(page).first).to_contain_text(f"{max(r.score for r in records):,} points")
    expect(rows(page).first).to_contain_text("<img src=x>")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    own = sorted((record for record in records if record.agent == "random"), key=lambda r: r.score)
    page.get_by_label("Agent").select_option("random")
    expect(page.locator("#total")).to_have_text("40 games")
    press(page, "Score")
    expect(rows(page).first).to_contain_text(f"{own[0].score:,} points")
    press(page, f"Best game: {own[-1].score:,}")
    expect_ply(page, 0, own[-1].moves)
    page.go_back()
    expect(rows(page).first).to_contain_text(f"{own[0].score:,} points")
    expect(page.get_by_label("Agent")).to_have_value("random")


def test_a_run_is_followed_as_it_grows_is_overwritten_and_is_deleted(watch, root):
    page = watch(refusals=1)
    expect(page.locator("#run")).to_contain_text("--out runs/NAME")
    evaluate(root / "a", "random", games=6)
    evaluate(root / "b", "random", games=1)
    log = root / "a" / "log.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[:2]))
    expect(page.locator("#total")).to_have_text("2 of 6 games")
    rows(page).first.get_by_role("button").focus()
    log.write_text("".join(lines))
    expect(rows(page)).to_have_count(6)
    expect(rows(page).first.get_by_role("button")).to_be_focused()

    held = []  # The page cannot learn of the new run until its old row has been pressed.
    page.route("**/api/runs", lambda route: held.append(route))
    page.wait_for_event("request", lambda asked: asked.url.endswith("/api/runs"))
    evaluate(root / "a", "greedy", games=3, overwrite=True)
    with page.expect_response(lambda answer: answer.status == 409):
        press(page, "Game 1")
    page.unroute_all()
    expect(page.locator("#run [role=alert]")).to_contain_text("overwritten")
    expect(rows(page)).to_contain_text(["greedy"] * 3)

    shutil.rmtree(root / "a")
    expect(page.locator("#run")).to_contain_text("deleted")
    expect(rows(page)).to_have_count(0)
    expect(page.locator("#run [role=alert]")).to_be_hidden()
    expect(page.locator("a.run")).to_have_text([re.compile("^b")])


def test_curves_follow_training_and_an_error_goes_when_it_is_over(watch, root):
    plyground.train("tictactoe", "memory", games=1000, out=root / "pair")
    page = watch(refusals=1)
    expect(page.locator("#budget")).to_contain_text("1,000 games")
    busy = {"status": 429, "json": {"error": "Not now."}}
    page.route("**/api/runs", lambda route: route.fulfill(**busy), times=1)
    expect(page.locator("#run [role=alert]")).to_have_text("Not now.")
    plyground.train("tictactoe", "memory", games=2000, out=root / "pair", resume=True)
    expect(page.locator("#budget")).to_contain_text("2,000 games")
    expect(page.locator("#run [role=alert]")).to_be_hidden()
    expect(page.locator(".charts figure").first).to_contain_text("first wins")
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Open its report").click()
    expect(popup.value.locator("figure img")).to_have_count(1)
