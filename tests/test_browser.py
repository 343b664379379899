"""The lessons in a real JupyterLab, and in Voilà, in Chromium at 1280 × 720."""

import io
import os
import urllib.request

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from cvlab.publish import course

from . import browser
from .lessons.lesson import load

pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"), reason="there is no Chromium on PATH"
)
expect.set_options(timeout=30_000)
LESSONS = [path.name[:2] for path in course.lessons()]
FRONT = ".cvlab-picture img + img"
OVERFLOWS = "e => e.scrollHeight > e.clientHeight + 1"


@pytest.fixture(scope="module")
def chromium():
    assert browser.CHROMIUM, "CI must have Chromium"
    with browser.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with browser.jupyterlab(tmp_path_factory.mktemp("course")) as url:
        yield url


def assert_shows(picture, explorer):
    """The screen has what matplotlib draws for the same controls, to within a pixel or so."""
    picture.evaluate("e => e.scrollIntoView({block: 'center'})")
    picture.page.wait_for_timeout(200)
    images = Image.open(io.BytesIO(picture.screenshot())), explorer.picture()
    seen, wanted = (np.asarray(image.convert("RGB").resize((140, 56), Image.BOX), int) for image in images)
    assert np.mean(np.abs(seen - wanted).max(axis=2) > 60) < 0.002


@pytest.mark.parametrize("number", LESSONS)
def test_every_explorer_answers_the_keyboard_with_the_right_picture(chromium, lab, number):
    lesson = load(number)
    with browser.notebook(chromium, lab(lesson.path.name)) as page:
        expect(page.locator(".cvlab-explorer")).to_have_count(len(lesson.explorers))
        expect(page.locator("mjx-merror, [data-mime-type$=stderr]")).to_have_count(0)
        for i, explorer in enumerate(lesson.explorers.values()):
            box, readout = page.locator(".cvlab-explorer").nth(i), page.locator(".cvlab-readout").nth(i)
            box.scroll_into_view_if_needed()
            explorer.at()
            before = box.locator(FRONT).get_attribute("src")
            for name, control in zip(explorer.controls, box.locator(".widget-slider, .widget-toggle-buttons").all()):
                target = control.locator(".noUi-handle, button").last
                keys = {"End": -1, "ArrowLeft": -2} if target.get_attribute("role") else {"Space": -1}
                for key, position in keys.items():
                    if key == "End" and callable(explorer._specs[name].values):
                        browser.drag(page, control, [1.05])  # ipywidgets' End key knows only a slider's first range
                    else:
                        target.press(key)
                    expect(box.locator(FRONT)).to_have_attribute("title", explorer.move({name: position}))
                    assert not readout.evaluate(OVERFLOWS)
            assert box.locator(FRONT).get_attribute("src") != before
            assert_shows(box.locator(".cvlab-picture"), explorer)
            box.get_by_role("button", name="Reset").press("Space")
            expect(readout).to_have_text(explorer.at().replace("\n", ""))
        poll = page.locator(".cvlab-poll").first
        poll.get_by_role("button").first.press("Space")
        expect(poll).to_contain_text(next(iter(lesson.quiz[lesson.keys("poll")[0]].options.values())))


def test_the_server_wants_its_token(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(lab("").split("/lab/")[0] + "/api/contents")


WATCH = """box => {
  window.seen = {frames: 0, blank: 0, places: new Set()};
  const front = box.querySelector("img + img"), readout = box.closest(".jp-Cell").querySelector(".cvlab-readout");
  front.addEventListener("load", () => seen.frames++);
  (function look() {
    seen.blank += [...box.querySelectorAll("img")].some(image => !image.naturalWidth);
    seen.places.add([front, readout].map(e => e.getBoundingClientRect().bottom).join());
    requestAnimationFrame(look);
  })();
}"""
SLOW = """
import time, cvlab
fig, ax = cvlab.panels()
ax.set(xlim=(0, 200), ylim=(0, 1))
calls, cell_is_running = [], [False]

@cvlab.explore(fig, i=cvlab.slider("i", range(201)))
def slow(ax, i):
    calls.append(cell_is_running[0])
    time.sleep(0.1)
    ax.axvline(i)
    return f"{len(calls)} calls, {sum(calls)} during a cell; at {i}." + " And more." * (i // 3)
"""
BUSY = """
cell_is_running[0], end = True, time.time() + 2
while time.time() < end:
    other, other_ax = cvlab.panels()
    other_ax.set_title(rf"$\\sqrt{{{time.time()}}}$")
    other.canvas.draw()
cell_is_running[0] = False
"""


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_a_fast_drag_is_steady_even_while_a_cell_runs(chromium, tmp_path, subshells):
    name = browser.scratch_notebook(tmp_path, SLOW, BUSY)
    settings = {"apputils-extension/kernels-settings": {"commsOverSubshells": subshells}}
    with browser.jupyterlab(tmp_path, settings) as url, browser.notebook(chromium, url(name)) as page:
        assert page.evaluate("jupyterapp.serviceManager.kernels.commsOverSubshells") == subshells
        slider, readout = page.locator(".widget-slider"), page.locator(".cvlab-readout")
        slider.evaluate("e => e.scrollIntoView()")
        page.wait_for_timeout(1000)
        page.locator(".cvlab-explorer").evaluate(WATCH)
        browser.drag(page, slider, np.linspace(0, 1.05, 100))
        expect(readout).to_contain_text("at 200.")
        frames, blank, places = page.evaluate("[seen.frames, seen.blank, seen.places.size]")
        assert frames > 3 and (blank, places) == (0, 1)

        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        browser.drag(page, slider, np.linspace(1, -0.05, 100))
        expect(readout).to_contain_text(" 0 during a cell; at 0.")
        page.wait_for_timeout(500)
        assert int(readout.text_content().split()[0]) < 150, "each of the 200 moves was queued"
        expect(readout).to_contain_text("at 0.")
        expect(page.locator("[data-mime-type$=stderr]")).to_have_count(0)


@pytest.mark.parametrize("number", LESSONS)
def test_present_fits_the_projector_and_works_offline(chromium, number):
    lesson, outside = load(number), []
    with browser.presenting(number) as url, chromium.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.route(lambda address: "//127.0.0.1:" not in address, lambda route: (outside.append(route), route.abort()))
        page.goto(url)
        expect(page.locator(".cvlab-readout")).to_have_count(len(lesson.explorers))
        expect(page.locator(".cvlab-reveal")).to_have_count(len(lesson.keys("poll")))
        polls = [lesson.quiz[key] for key in lesson.keys("poll")]
        text = page.locator("body").inner_text()
        assert not [words for words in ["import ", "$$", *(p.options[p.answer] for p in polls)] if words in text]
        page.keyboard.press("PageDown")
        page.wait_for_function("scrollY == 720")
        for poll, box in zip(polls, page.locator(".cvlab-poll").all()):
            box.get_by_text("Show the answer").click()
            expect(box).to_contain_text(poll.options[poll.answer])
        for explorer, box in zip(lesson.explorers.values(), page.locator(".cvlab-explorer").all()):
            explorer.at()
            slider = box.locator(".widget-slider").first
            at_start = slider.locator(".noUi-handle").get_attribute("aria-valuenow") == "0.0"
            browser.drag(page, slider, [0.5, 1.05 if at_start else -0.05])
            expect(box.locator(FRONT)).not_to_have_attribute("title", explorer.readout)
            box.get_by_role("button", name="Reset").click()
            expect(box.locator(FRONT)).to_have_attribute("title", explorer.at())
        assert {slide.bounding_box()["height"] for slide in page.locator("[cell-index]:visible").all()} == {720}
        assert not any(readout.evaluate(OVERFLOWS) for readout in page.locator(".cvlab-readout").all())
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280 and not outside
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(url.split("?")[0] + "api/kernels/0-0-0-0-0")
