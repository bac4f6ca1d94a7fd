"""What a person does and sees on the web app's page."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
OPEN_CELLS = ".cell[aria-disabled=false]"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def seat(page, title, agent):
    page.get_by_role("group", name=title, exact=True).locator("select").first.select_option(agent)


def cells(page, names):
    for name in names:
        page.locator(f"{OPEN_CELLS}[data-cell='{name}']").click()


def path_of(page):
    """The API's path of the game that is open."""
    return "games/" + page.evaluate("location.hash").removeprefix("#/game/")


def expect_ply(page, ply, length=None):
    expect(page.locator("#count")).to_have_text(f"{ply:,} / {length or ply:,}")


def expect_status(page, text):
    expect(page.locator("#status")).to_contain_text(text)


def expect_notice(page, text):
    expect(page.locator("#notice")).to_contain_text(text)


def expect_board(page, state):
    """Of 2048."""
    label = "Board: " + str(state).replace("/", " / ")
    expect(page.locator(".tiles .view")).to_have_attribute("aria-label", label)
