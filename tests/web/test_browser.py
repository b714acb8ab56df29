"""The whole path in Chromium, with each page checked by axe-core and at both widths."""

import os
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.conftest import read_csv
from tests.web.teacher import table

PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def page(browser, server):
    link, faults = server[1], []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE)
        page, host = context.new_page(), link.split("/")[2]
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        page.on("request", lambda r: r.url.split("/")[2] != host and faults.append(r.url))
        page.goto(link)
        yield page
    assert not faults


def check(page, heading):
    """The page is this one, is accessible, and fits a phone as well as a laptop."""
    expect(page.locator("h1")).to_contain_text(heading)
    page.wait_for_selector("body:has(nav[data-busy]) [data-reload-when]", state="detached")
    page.wait_for_load_state()
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response["violations"]
    assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in found]
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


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


def test_from_a_dropped_table_to_a_filled_gradebook_and_deletion(page, example):
    mark_of = {r["text"]: r["mark"] or example.intended.get(r["text"]) for r in example.rows}
    check(page, "Mark a few essays")
    choose(page, "empty.csv", b"")
    expect(page.get_by_role("alert")).to_contain_text("empty.csv is empty")
    check(page, "Mark a few essays")
    rows = [("id", "one", "two"), *((r["id"], r["text"], r["text"]) for r in example.rows)]
    dropped = page.evaluate_handle(
        "csv => { let d = new DataTransfer(); d.items.add(new File([csv], '9B.csv')); return d }",
        table(rows).decode(),
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    check(page, "Set up")
    page.get_by_label("The essays are in").select_option("two")
    page.get_by_role("button", name="Read again").click()
    page.get_by_label("Worst mark").fill("1")
    page.get_by_label("Best mark").fill("6")
    check(page, "Set up")
    start_marking(page)

    def mark_shown():
        shown = page.locator(".essay").first.inner_text().split()
        return str(next(mark for text, mark in mark_of.items() if text.split() == shown))

    page.keyboard.type("3.5")
    expect(page.locator("[type=radio]:checked")).to_have_count(0)
    page.reload()
    for _ in range(8):
        page.keyboard.type(mark_shown())
        press(page, "Enter")
    expect(page.locator("#status")).to_contain_text("from 8 marks")
    heading = page.locator("h1").inner_text()
    page.keyboard.type(f"{mark_shown()}/Clear, 2 examples")
    page.keyboard.press("Escape")
    press(page, "Enter")
    press(page, "Control+z")
    check(page, heading)
    press(page, "Enter")

    go_to(page, "Compare")
    press(page, "=")
    expect(page.locator(".saved")).to_contain_text("too close to call")
    press(page, "ArrowRight")
    expect(page.locator(".headline")).to_contain_text("1 pair compared")
    check(page, "Which is better?")

    go_to(page, "Review")
    check(page, "Review")
    page.locator(".chips a").first.click()
    check(page, "Essay")
    expect(page.locator(".anchor .essay").first).to_be_visible()
    press(page, "Enter")
    go_to(page, "Review")
    page.wait_for_selector("nav:not([data-busy])")
    page.locator(".chips a").last.click()
    page.wait_for_url(re.compile(r"review/\d+$"))
    offered = int(page.locator("[type=radio]:checked").input_value())
    page.keyboard.type(str(offered - 1 or 2))  # A wild mark among so few would have all held.
    expect(page.locator("[data-marking] button")).to_have_text("Save the change")
    press(page, "Enter")

    go_to(page, "Results")
    check(page, "Results")
    expect(page.locator(".totals dd").first).to_have_text("11")
    expect(page.get_by_role("img", name="How many essays have each mark")).to_be_visible()
    exported = read_csv(download(page, "CSV"))
    assert [row["comment"] for row in exported if row["comment"]] == ["Clear, 2 examples"]
    assert sum(row["source"] == "model" for row in exported) >= 25
    page.get_by_role("link", name="See every essay").click()
    check(page, "Every essay")
    go_to(page, "Results")
    page.get_by_role("link", name="Fill one in").click()
    page.wait_for_url(re.compile("gradebook$"))
    grades = [("Student", "ID", "Section", "Essay (12)"), ("Points Possible", "", "", "6")]
    choose(page, "g.csv", table([*grades, *((f"P{r['id']}", r["id"], "9B", "") for r in exported)]))
    check(page, "Fill in a gradebook")
    filled = read_csv(download(page, "Download the filled-in gradebook"))[1:]
    assert [row["Essay (12)"] for row in filled] == [row["mark"] for row in exported]

    results = page.url
    page.get_by_role("link", name="Anchormark").click()
    check(page, "Your assignments")
    page.get_by_role("link", name="Delete").click()
    check(page, "Delete “9B”?")
    page.get_by_role("button", name="Delete it for good").click()
    expect(page.locator("h1")).to_contain_text("Mark a few essays")
    page.goto(results)
    check(page, "There is no such page")


def test_typing_fills_in_long_scales_and_traits_and_a_stopped_server_loses_no_comment(page, server):
    page.get_by_role("button", name="Open the example class").click()
    page.get_by_label("Worst mark").fill("0")
    page.get_by_label("Best mark").fill("12")
    page.get_by_label("Rubric traits").fill("Ideas = B,A-,A\nSpelling = 0:100")
    start_marking(page)
    for keys, marks in (("10a-75", "10, A-, 75"), ("1a7", "1, A, 7")):
        page.keyboard.type(keys)
        press(page, "Enter")
        expect(page.locator(".saved")).to_contain_text(f"has the marks {marks}.")
    check(page, "Essay")
    page.keyboard.type("3b50")
    page.get_by_label("Comment").fill("A long thought")
    server[0].kill()
    server[0].wait()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Anchormark has stopped")
    expect(page.get_by_label("Comment")).to_have_value("A long thought")
