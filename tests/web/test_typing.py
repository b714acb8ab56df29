"""In Chromium: the mark that is saved is the mark that she meant, and nothing typed is lost."""

import pytest
from playwright.sync_api import expect

from tests.web.chromium import check, choose, go_to, press, start_marking
from tests.web.teacher import table


@pytest.fixture
def start(page, example):
    def start(scale="1:6", traits=""):
        choose(page, "9B.csv", table([("id", "text"), *enumerate(example.texts[:8])]))
        if ":" in scale:
            for name, value in zip(("worst", "best", "step"), scale.split(":"), strict=False):
                page.fill(f"[name={name}]", value)
        else:
            page.get_by_label("Grades").check()
            page.fill("[name=grades]", scale)
        page.fill("[name=traits]", traits)
        start_marking(page)

    return start


def typed(page):
    return [box.input_value() for box in page.locator(".typed-mark").all()]


def strike(page, keys):
    """`|` stands around the name of a key."""
    for at, part in enumerate(keys.split("|")):
        (page.keyboard.press if at % 2 else page.keyboard.type)(part)


def saved(page):
    press(page, "Enter")
    return page.locator(".saved, .danger:visible").inner_text()


@pytest.mark.parametrize(
    ("scale", "traits", "attempts"),
    [
        (
            "1:6",
            "Ideas\nOrder\nStyle",
            {
                "45|Backspace|321": "marks 4, 3, 2, 1.",
                "34/A thought|Escape|25": "marks 3, 4, 2, 5.",
                "45321": "'21' is not a mark for 'Style'",
            },
        ),
        ("0:10", "", {"1|ArrowDown|0": "mark 10.", "12": "'12' is not a mark"}),
        (
            "C,B,B+,A",
            "",
            {
                "b+good idea": "mark B+.",
                "b a fine idea": "mark B.",
                "clear idea": "'clear idea' is not",
            },
        ),
        (
            "0:12",
            "Ideas = B,A-,A\nSpelling = 0:100\nStyle = fair,very good,very poor",
            {"10a-75f": "10, A-, 75, fair.", "1a7 very g": "1, A, 7, very good."},
        ),
        ("1:5:0.5", "Ideas = 1:5", {"34": "3, 4.", "2,54": "2.5, 4.", "33.5": "'3.5' is not"}),
    ],
)
def test_what_is_typed_is_saved_or_refused(page, start, scale, traits, attempts):
    start(scale, traits)
    for keys, expected in attempts.items():
        strike(page, keys)
        assert expected in saved(page), keys


def test_words_typed_without_the_slash_never_replace_a_mark(page, start):
    start("C,B,B+,A")
    page.get_by_role("radio", name="B+").click()
    page.keyboard.type("a good idea")
    assert "'a good idea' is not a mark" in saved(page)
    go_to(page, "Results")
    expect(page.locator(".warning", has_text="not saved")).to_contain_text("Essay")


def test_arrows_never_change_a_mark_and_nothing_unsaved_is_lost(page, start):
    start("0:10")
    first = page.url
    page.keyboard.type("1")
    page.wait_for_timeout(1600)
    page.keyboard.type("0")
    assert "mark 10." in saved(page)
    second = page.url
    page.set_viewport_size({"width": 1280, "height": 300})
    page.get_by_role("radio", name="4").click()
    page.evaluate("scrollTo(0, 0)")
    page.keyboard.press("ArrowDown")
    page.wait_for_function("() => scrollY > 0")
    strike(page, "/Half a thought|Escape|")

    def expect_the_draft():
        assert (page.url.split("?")[0], typed(page)) == (second, ["4"])
        expect(page.locator("[name=comment]")).to_have_value("Half a thought")

    page.reload()
    expect_the_draft()
    strike(page, "7|Control+z||Control+z|")
    expect(page.locator("[data-hint]")).to_contain_text("leaves the others alone")
    expect_the_draft()
    press(page, "ArrowRight")
    expect(page.locator(".saved")).to_contain_text("You skipped")
    press(page, "Control+z")
    expect_the_draft()

    press(page, "Enter")
    press(page, "Control+z")
    press(page, "Control+z")
    assert (page.url.split("?")[0], typed(page)) == (first, ["10"])
    page.goto(second)
    expect_the_draft()


def test_undoing_a_change_selects_the_earlier_mark_and_says_so(page, start):
    start()
    essay = page.url
    for mark in "53":
        page.goto(essay)
        page.keyboard.type(mark)
        press(page, "Enter")
    press(page, "Control+z")
    expect(page.get_by_role("radio", name="5")).to_be_checked()
    expect(page.locator(".undone")).to_contain_text("has the mark 5 again")


def test_a_pair_gets_one_answer_and_a_double_tap_is_one_tap(page, start):
    start()
    go_to(page, "Compare")
    pair = page.url
    press(page, "ArrowLeft")
    page.go_back()
    assert page.url == pair
    press(page, "ArrowRight")
    expect(page.locator(".headline")).to_contain_text("1 pair compared")
    page.set_viewport_size({"width": 390, "height": 800})
    button = page.get_by_role("button", name="Too close")
    with page.expect_navigation(wait_until="commit"):
        button.tap()
    # However slow this machine is, the second tap comes 300 ms into the new page.
    page.wait_for_selector(".verdict")
    page.evaluate("document.querySelector('.verdict').innerHTML += ''")
    page.evaluate("document.getAnimations().forEach(a => { a.pause(); a.currentTime = 300 })")
    box = button.bounding_box()
    page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    page.wait_for_timeout(300)
    page.reload()
    expect(page.locator(".headline")).to_contain_text("2 pairs compared")


def test_save_and_the_advice_are_on_the_screen(page, start):
    start("0:10", "Ideas\nOrder\nStyle")
    check(page, "Essay")
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.get_by_role("button", name="Save and go on")).to_be_in_viewport(ratio=1)
        expect(page.locator("#advice")).to_be_in_viewport(ratio=1)


def test_a_stopped_server_says_so_and_leaves_each_page_as_it_was(page, server, start):
    home, setup = page.context.new_page(), page.context.new_page()
    for other in (home, setup):
        other.goto(server.link)
    setup.get_by_role("button", name="Open the example class").click()
    setup.wait_for_url("**/setup")
    start()
    strike(page, "3/A long thought")
    server.stop()
    page.keyboard.press("Control+Enter")
    setup.get_by_role("button", name="Start marking").click()
    home.set_input_files("[type=file]", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"A"})
    for each in (page, setup, home):
        expect(each.locator("#offline")).to_be_in_viewport()
    expect(page.locator("[name=comment]")).to_have_value("A long thought")
