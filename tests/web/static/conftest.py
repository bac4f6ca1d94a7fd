"""The page in real Chromium. Any error in its console fails the test."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web_calls import named, post

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 120_000))  # An agent may have to be compiled.


# Not the session's: while Playwright is open, no other test could run an event loop.
@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, NAMES)), None)
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, api):
    """Open a page in a browser that remembers nothing.

    It shows Runs, a new game of the tab with that title, or a new `game` of the API in which people
    have made `steps`. With `at`, it opens that address of the server as it is, without the token.
    `refusals` counts the requests that are to be refused.
    """
    visits, errors = [], []

    def watch(page):
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))

    def open_page(tab=None, refusals=0, *, game=None, steps=(), at=None, api=api, **options):
        context = browser.new_context(**options)
        visits.append((context, refusals))
        context.set_default_timeout(PATIENCE_MS)
        context.on("page", watch)
        context.on("request", lambda asked: "//127.0.0.1:" in asked.url or errors.append(asked.url))
        page, address = context.new_page(), str(api.base_url).removesuffix("api/")
        token = api.headers["Authorization"].removeprefix("Bearer ")
        if at is not None:
            page.goto(address + at)
        elif tab == "Runs":
            page.goto(f"{address}?token={token}#/runs")
        else:
            people = {"settings": {"players": [None, None]}}
            view = post(api, "games", **(people | game if game else {"game": named(api, tab)}))
            if steps:
                post(api, f"games/{view['id']}/steps", steps=steps)
            page.goto(f"{address}?token={token}#/game/{view['id']}")
            expect(page.locator("#count")).to_be_visible()
        return page

    yield open_page
    for context, _ in visits:
        context.close()
    refused = [error for error in errors if re.search(r"status of 4\d\d", error)]
    assert (errors, len(refused)) == (refused, sum(refusals for _, refusals in visits))
