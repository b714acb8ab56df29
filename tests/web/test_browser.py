"""The whole path in Chromium, with each page checked by axe-core and at both widths."""

import re

from playwright.sync_api import expect

from tests.conftest import read_csv
from tests.web.chromium import check, choose, download, go_to, press, start_marking
from tests.web.teacher import table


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
    expect(page.locator(".headline")).to_contain_text("2 pairs compared")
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
    expect(page.locator("[data-marking] .primary")).to_have_text("Save the change")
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
