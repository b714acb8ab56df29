"""Uses the app in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PATIENCE = 20_000
expect.set_options(timeout=PATIENCE)

_SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary, input, select")]
    .filter(own => !own.matches(".skip, [aria-hidden]"))
    .filter(own => getComputedStyle(own).display != "inline")
    .map(own => own.matches("[type=radio], [type=checkbox], .unseen") ? own.closest("label") : own)
    .filter(own => own.checkVisibility() && Math.min(own.offsetWidth, own.offsetHeight) < 43)
    .map(own => own.outerHTML)"""


def check(page, heading):
    """The page is this one, is accessible, and fits a phone as well as a laptop."""
    expect(page.locator("h1")).to_contain_text(heading)
    page.wait_for_selector("body:has(nav[data-busy]) [data-reload-when]", state="detached")
    page.wait_for_load_state()
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response["violations"]
    assert not found, [(fault["id"], fault["nodes"][0]["html"]) for fault in found]
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not (small := page.evaluate(_SMALL_TARGETS)), small


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def go_to(page, step):
    with page.expect_navigation():
        page.locator("nav").get_by_role("link", name=step).click()


def choose(page, name, content):
    with page.expect_navigation():
        page.set_input_files(
            "[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content}
        )


def start_marking(page):
    page.get_by_label("Quick").check()
    page.get_by_role("button", name="Start marking").click()
    page.wait_for_selector("[data-marking]")
    page.wait_for_load_state()


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return started.value.path()
