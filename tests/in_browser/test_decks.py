"""The decks, with a clicker's keys and the mouse."""

import shutil

import pytest
from playwright.sync_api import expect

from cvlab.publish import course
from cvlab.publish.decks.deck import assemble

from .. import browser
from ..lessons.lesson import load

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
DEMO = "#4"  # in the deck of lesson 00
# Each slide whose text had to shrink much, whose picture is small, or that is cut off.
CROWDED = """() => [...document.querySelectorAll(".slide")].filter((slide) =>
  Number(slide.style.getPropertyValue("--text") || 1) < 0.84 ||
  Number(slide.style.getPropertyValue("--picture") || 1200) < 600 ||
  slide.scrollHeight > slide.clientHeight
).map((slide) => slide.querySelector("h1, h2").textContent)"""


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def expect_place(page, text):
    expect(page.locator(".current .number")).to_have_text(text)


@pytest.fixture(scope="module")
def first_deck():
    with browser.presenting("00") as url:
        yield url


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.name[:2])
def test_a_deck_on_the_website_fits_and_each_move_arrives_with_no_network(chromium, site, path):
    lesson = load(path.name[:2])
    with browser.open_deck(chromium, f"{site}slides/{path.stem}.html", reduced_motion="reduce") as page:
        page.context.set_offline(True)
        assert not page.evaluate(CROWDED)
        expect(page.locator(".unset-formula")).to_have_count(0)
        for slide in assemble([path]).slides:
            if slide["poll"]:
                expect(page.locator(".current .cvlab-right")).to_have_count(0)
                press(page, "PageDown")
                expect(page.locator(".current .cvlab-feedback")).to_contain_text("The answer")
            for positions in slide["stops"]:
                explorer = lesson.explorers[slide["picture"]["name"]]
                readout = explorer.move(dict(zip(explorer.controls, positions)))
                expect(page.locator(".current .cvlab-readout")).to_have_text(readout)
                explorer.at()
                press(page, "PageDown")
            if not slide["stops"]:
                press(page, "PageDown")


@pytest.mark.parametrize("key", ["PageUp", "ArrowLeft"])
def test_the_clicker_changes_the_slide_after_a_drag(chromium, first_deck, key):
    with browser.open_deck(chromium, first_deck + DEMO) as page:
        slider = page.locator(".current input")
        browser.drag(page, slider, [0.2, 0.8])
        position = slider.input_value()
        press(page, key)
        expect_place(page, "3 / 4")
        assert page.locator("input").input_value() == position


def test_quick_presses_count_and_a_reload_keeps_the_place(chromium, first_deck):
    with browser.open_deck(chromium, first_deck) as page:
        press(page, "PageDown", 6)
        expect_place(page, "4 / 4 · move 2")
        page.reload()
        expect_place(page, "4 / 4 · move 2")
        expect(page.locator(".current .cvlab-readout")).to_contain_text("slope −7.5 ")


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1920, 1080)])
def test_a_slide_scales_as_a_whole(chromium, first_deck, width, height):
    with browser.open_deck(chromium, first_deck + DEMO, viewport={"width": width, "height": height}) as page:
        box = page.locator(".current").bounding_box()
        assert box == pytest.approx(
            {"x": 0, "y": (height - width * 9 / 16) / 2, "width": width, "height": width * 9 / 16}
        )
        panel = page.locator(".current .cvlab-panel").bounding_box()
        page.mouse.click(panel["x"] + panel["width"] - 2, panel["y"] + 20)
        expect(page.locator(".current .cvlab-readout")).to_contain_text("slope 15 ")


def test_a_slide_fits_a_phone(chromium, first_deck):
    with browser.open_deck(chromium, first_deck + DEMO, **PHONE) as page:
        box = page.locator(".current").bounding_box()
        assert (box["x"], box["width"]) == pytest.approx((0, 390), abs=1)


def test_the_notes_follow_the_deck_and_take_the_clicker(chromium, first_deck):
    with browser.open_deck(chromium, first_deck + DEMO) as page:
        with page.expect_popup() as opened:
            press(page, "n")
        notes = opened.value
        expect(notes.locator(".notes")).to_contain_text("slope to −7.5")
        press(notes, "PageDown")
        expect_place(page, "4 / 4 · move 1")
        expect(notes.locator(".notes .now")).to_contain_text("too steep")


@pytest.mark.parametrize(("query", "answers"), [("handout", 0), ("handout=answers", 1)])
def test_a_handout_has_a_page_for_each_slide(chromium, site, query, answers):
    with browser.open_deck(chromium, f"{site}slides/00_start_here.html?{query}") as page:
        expect(page.get_by_text("The answer:").locator("visible=true")).to_have_count(answers)
        assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 4


def test_a_saved_edit_shows_after_a_reload(chromium, tmp_path):
    shutil.copy(course.find("00"), tmp_path)
    deck = tmp_path / "slides/00_start_here.md"
    deck.parent.mkdir()
    deck.write_bytes(b"# First")
    with browser.presenting("00", cwd=tmp_path) as url, browser.open_deck(chromium, url) as page:
        for text, wanted in (b"# A\n```toml\npoll = 9\n```", "has no poll 9"), (b"# Second", "Second"):
            deck.write_bytes(text)
            page.reload()
            expect(page.locator("body")).to_contain_text(wanted)


@pytest.mark.parametrize("lecture", ["cross_validation", "linear_regression"])
def test_a_whole_lecture_with_two_phones_voting(chromium, site, tmp_path, lecture):
    port = browser.free_port()
    slides = assemble([course.SHIPPED_DECKS / f"lecture_{lecture}.md"]).slides
    with (
        browser.presenting(lecture, *browser.room_options(port, tmp_path / "votes")) as url,
        browser.open_deck(chromium, url) as page,
        chromium.new_page(**PHONE) as ann,
        chromium.new_page(**PHONE) as bob,
    ):
        assert not page.evaluate(CROWDED)
        for phone in ann, bob:
            phone.goto(f"http://127.0.0.1:{port}/")
        for number, slide in enumerate(slides, 1):
            expect_place(page, f"{number} / {len(slides)}")
            if slide["poll"]:
                for choice, phone in enumerate([ann, bob]):
                    expect(phone.get_by_role("heading")).to_have_text(slide["poll"]["spec"]["question"])
                    phone.get_by_role("button").nth(choice).tap()
                expect(page.locator(".current .count")).to_contain_text("2 votes")
                press(page, "PageDown", 2)
                expect(page.locator(".current .bar").first).to_have_text("1 (50%)")
                press(page, "PageDown")
                expect(page.locator(".current .cvlab-feedback")).to_contain_text("The answer")
            press(page, "PageDown", max(1, len(slide["stops"])))


def test_a_second_round_across_a_restart_of_the_command(chromium, tmp_path):
    ports = browser.free_port(), browser.free_port()
    words = ["00", *browser.room_options(ports[1], tmp_path / "votes")]
    with browser.presenting(*words, port=ports[0]) as url:
        page = browser.open_deck(chromium, url + "#3")
        phone = chromium.new_page(**PHONE)
        phone.goto(f"http://127.0.0.1:{ports[1]}/")
        phone.get_by_role("button").first.tap()
        expect(page.locator(".current .count")).to_contain_text("1 vote")
        press(page, "PageDown", 2)
        page.get_by_role("button", name="Vote again").click()
        expect(phone.get_by_role("status")).to_contain_text("Round 2")
    phone.get_by_role("button").nth(1).tap()
    expect(phone.get_by_role("status")).to_contain_text("has not gone yet")
    with browser.presenting(*words, port=ports[0]), page, phone:
        expect(page.locator(".current .count")).to_contain_text("Round 2: 1 vote")
        phone.reload()
        expect(phone.get_by_role("status")).to_contain_text("You voted B")
        press(page, "PageDown", 3)
        expect(page.locator(".current .bars").nth(1)).to_have_text("first 0%now 100%")
        expect(phone.get_by_role("status")).to_contain_text("The answer is B")
