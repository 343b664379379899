"""The lessons in a real JupyterLab at its default settings."""

import urllib.request

import pytest
from playwright.sync_api import expect

from cvlab.publish import course

from .. import browser
from ..lessons.lesson import load
from .screens import assert_shows

LESSONS = [path.name[:2] for path in course.lessons()]


@pytest.mark.parametrize("number", LESSONS)
def test_every_explorer_answers_the_keyboard_with_the_right_picture(chromium, lab, number):
    lesson = load(number)
    with browser.notebook(chromium, lab(lesson.path.name)) as page:
        expect(page.locator(".cvlab-explorer")).to_have_count(len(lesson.explorers))
        expect(page.locator("mjx-merror, [data-mime-type$=stderr]")).to_have_count(0)
        expect(page.locator(".jp-RenderedImage:visible, [class^=cvlab-still]:visible")).to_have_count(0)
        for box, explorer in zip(page.locator(".cvlab-explorer").all(), lesson.explorers.values()):
            readout = browser.centred(box).locator(".cvlab-readout")
            explorer.at()
            for name, control in explorer.controls.items():
                if control.kind == "choice":
                    box.get_by_role("group", name=control.label).get_by_role("button").last.press("Space")
                    expect(readout).to_have_text(explorer.move({name: -1}))
                    continue
                slider = box.get_by_role("slider", name=control.label, exact=True)
                steps = {"End": -1, "ArrowDown": -2}
                if control.kind == "point":
                    steps = {"ArrowLeft": explorer.setting.positions[name] - 1}
                for key, position in steps.items():
                    slider.press(key)
                    expect(readout).to_have_text(explorer.move({name: position}))
                    text = explorer.setting.options[name][position].text
                    expect(slider).to_have_attribute("aria-valuetext", text)
            assert_shows(box, explorer)
            box.get_by_role("button", name="Reset").press("Space")
            expect(readout).to_have_text(explorer.at())
        poll = browser.centred(page.locator(".cvlab-poll").first)
        poll.get_by_role("button").first.press("Enter")
        expect(poll).to_contain_text(next(iter(lesson.quiz[lesson.keys("poll")[0]].options.values())))


def test_the_server_wants_its_token(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(lab("").split("/lab/")[0] + "/api/contents")


@pytest.mark.parametrize(
    ("number", "moves", "wanted"),
    [
        ("02", [("fold", 1), ("K", 0), ("fold", 0), ("fold", 1)], {"K": 2, "fold": 2}),
        ("03", [("n", 1), ("K", 1), "Reset", ("K", 1)], {"K": 40}),
    ],
)
def test_a_slider_that_follows_another_takes_its_new_range(chromium, lab, number, moves, wanted):
    lesson = load(number)
    with browser.notebook(chromium, lab(lesson.path.name)) as page:
        box = browser.centred(page.locator(".cvlab-explorer").first)
        for move in moves:
            if move == "Reset":
                box.get_by_role("button", name="Reset").click()
            else:
                browser.drag(page, box.get_by_role("slider", name=move[0], exact=True), [move[1]])
            expect(box.locator(".cvlab-notice")).to_be_hidden()
        expect(box.locator(".cvlab-readout")).to_have_text(next(iter(lesson.explorers.values())).at(**wanted))
        expect(box.locator(".cvlab-value").last).to_have_text(str(list(wanted.values())[-1]))


def test_a_lesson_after_a_reload_and_after_a_restart(chromium, lab, folder):
    lesson = load("02")
    (folder / "saved.ipynb").write_bytes(lesson.path.read_bytes())
    first = next(iter(lesson.explorers.values()))

    def assert_only_stills(page):
        for still in page.locator("[class^=cvlab-still], .cvlab-still-poll").all():
            expect(browser.centred(still)).to_be_visible()
        expect(page.locator(".jp-RenderedImage img")).not_to_have_count(0)
        expect(page.get_by_text("This is a still")).to_have_count(len(lesson.explorers))
        expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)

    with browser.notebook(chromium, lab("saved.ipynb"), run=False) as page:
        assert_only_stills(page)
        browser.run_all(page)
        box = page.locator(".cvlab-explorer").first
        browser.drag(page, browser.centred(box).get_by_role("slider", name="K", exact=True), [1])
        page.wait_for_timeout(1000)
        browser.command(page, "docmanager:save")
        browser.reload(page)
        expect(browser.centred(box).locator(".cvlab-readout")).to_have_text(first.at(K=30))
        browser.drag(page, box.get_by_role("slider", name="K", exact=True), [0])
        expect(box.locator(".cvlab-readout")).to_have_text(first.at(K=2))

        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        browser.reload(page)
        page.wait_for_timeout(2000)
        assert_only_stills(page)

    # The same file on another computer, where it is not trusted.
    (folder / "sent.ipynb").write_bytes((folder / "saved.ipynb").read_bytes().replace(b"K-fold", b"K fold"))
    with browser.notebook(chromium, lab("sent.ipynb"), run=False) as page:
        assert_only_stills(page)
        expect(page.get_by_text("No renderer").locator("visible=true")).to_have_count(0)


@pytest.mark.parametrize("window", [800, 390])
def test_panels_stack_in_a_narrow_window(chromium, lab, window):
    lesson = load("04")
    with browser.notebook(chromium, lab(lesson.path.name), viewport={"width": window, "height": 1200}) as page:
        if window < 600:  # the file browser would take most of the screen
            page.evaluate("() => jupyterapp.shell.collapseLeft()")
        for box in page.locator(".cvlab-explorer, .cvlab-figure").all():
            browser.centred(box)
            page.wait_for_timeout(300)
            expect(box.locator(".cvlab-notice")).to_be_hidden()
            drawn, shown = box.locator("img").evaluate("image => [image.naturalWidth / 2, image.width]")
            assert 10 * 100 / 72 * shown / drawn >= 11, "10-point text is under 11 pixels"
            assert box.evaluate("e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")
        box = page.locator(".cvlab-explorer").first
        browser.drag(page, browser.centred(box).get_by_role("slider").first, [1])
        explorer = next(iter(lesson.explorers.values()))
        explorer.at()
        expect(box.locator(".cvlab-readout")).to_have_text(explorer.move({next(iter(explorer.controls)): -1}))
        assert_shows(box, explorer, round(drawn))


def test_jupyter_notebook_7(chromium, tmp_path):
    lesson = load("00")
    with browser.jupyter_notebook(tmp_path) as url, browser.notebook(chromium, url(lesson.path.name)) as page:
        box = browser.centred(page.locator(".cvlab-explorer"))
        browser.drag(page, box.get_by_role("slider"), [0.5, 1])
        expect(box.locator(".cvlab-readout")).to_have_text(lesson.first_line.at(slope=15))
        expect(page.locator(".jp-RenderedImage:visible")).to_have_count(0)


OUTPUT_IS_IN_VIEW = """() => {
  const notebook = jupyterapp.shell.currentWidget.content;
  const output = notebook.widgets[notebook.activeCellIndex - 1].node.querySelector(".cvlab")?.getBoundingClientRect();
  const view = notebook.outerNode.getBoundingClientRect();
  return output && output.top >= view.top - 1 && output.bottom <= view.bottom + 1;
}"""


@pytest.mark.parametrize("number", ["04", "09"])
def test_stepping_with_shift_enter_stops_at_each_poll_and_slider(chromium, lab, number):
    lesson = load(number)
    with browser.notebook(chromium, lab(lesson.path.name), run=False) as page:
        page.locator(".jp-InputPrompt").first.click()
        for cell in lesson.cells[:-1]:
            page.keyboard.press("Shift+Enter")
            page.wait_for_timeout(100)
            if "cvlab.poll(" in cell["source"] or "cvlab.explore(" in cell["source"]:
                page.wait_for_function(OUTPUT_IS_IN_VIEW)
                page.wait_for_timeout(300)
                assert page.evaluate(OUTPUT_IS_IN_VIEW), "the page moved on by itself"
