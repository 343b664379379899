"""The website, as a reader uses it."""

import os
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from cvlab.publish import course

from .. import browser
from ..lessons.lesson import load
from .screens import assert_shows

LESSONS = [path.name[:2] for path in course.lessons()]
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def visit(chromium, site):
    """Opens a lesson or a page. Afterwards, nothing may have failed, or gone to another host."""
    contexts = []
    faults = []

    def opened(name, **options):
        contexts.append(chromium.new_context(**options))
        contexts[-1].on("request", lambda request: site not in request.url and note(request.url))
        contexts[-1].on("response", lambda response: response.status >= 400 and faults.append(response.url))
        contexts[-1].on("weberror", lambda error: faults.append(error.error))
        page = contexts[-1].new_page()
        page.goto(site + (f"{course.find(name).stem}.html" if name.isdigit() else name))
        return page

    def note(url):
        if not url.startswith(("blob:", "data:")):
            faults.append(url)

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def unveil(page):
    skip = page.get_by_role("button", name="Skip")
    while skip.count():
        skip.first.click()


def check(box, code):
    box.locator("textarea").fill(code)
    box.get_by_role("button", name="Check").click()
    expect(box.get_by_role("button", name="Stop")).to_be_hidden(timeout=120_000)
    return box.locator(".verdict").inner_text()


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_has_the_notebooks_pictures_and_verdicts(visit, site, number):
    lesson = load(number)
    page = visit(number)
    unveil(page)
    expect(page.locator(".unset-formula")).to_have_count(0)
    assert "$" not in "".join(page.locator("main > :is(p, ul, ol)").all_inner_texts())
    for name, explorer in lesson.explorers.items():
        box = browser.centred(page.locator(f"#{name}"))
        expect(box.locator(".cvlab-readout")).to_have_text(explorer.at())
        for control_name, control in explorer.controls.items():
            if control.kind == "choice":
                box.get_by_role("group", name=control.label).get_by_role("button").last.click()
                explorer.move({control_name: -1})
            elif control.kind == "slider":
                browser.drag(page, box.get_by_role("slider", name=control.label, exact=True), [0.5, 1])
                explorer.move({control_name: -1})
            expect(box.locator(".cvlab-readout")).to_have_text(explorer.readout)
        assert_shows(box, explorer)
        explorer.at()
    for key, box in zip(lesson.keys("check"), page.locator(".exercise").all(), strict=True):
        solution = lesson.solution(key)
        slip = solution.replace("    return ", "    return 0.5 + 2 * ").replace(f"{key} = ", f"{key} = 7 + ")
        for code in solution, slip:
            assert check(box, code).split() == repr(lesson.check(key, code)).split()
    for address in page.eval_on_selector_all("a", "links => links.map(link => link.href)"):
        if address.startswith(site):
            response = page.request.get(address)
            anchor = unquote(urlsplit(address).fragment)
            assert response.ok and (not anchor or f'id="{anchor}"' in response.text()), address


@pytest.mark.parametrize("name", ["index.html", *LESSONS])
def test_a_page_fits_a_phone_and_axe_finds_nothing_serious(visit, name):
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("run npm install, for axe-core")
    page = visit(name, **PHONE)
    unveil(page)
    for figure in page.locator(".explorer").all():
        expect(browser.centred(figure).locator(".cvlab-picture")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.add_script_tag(path=AXE)
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]


def test_a_finger_drags_a_point(visit):
    page = visit("11", **PHONE)
    unveil(page)
    box = browser.centred(page.locator("#squares"))
    handle = browser.centred(box.locator(".cvlab-handle")).bounding_box()
    panel = box.locator(".cvlab-panel").bounding_box()
    touches = page.context.new_cdp_session(page)
    start = {"x": handle["x"] + 22, "y": handle["y"] + 22}
    corner = {"x": panel["x"] + 1, "y": panel["y"] + panel["height"] - 1}
    for kind, points in ("touchStart", [start]), ("touchMove", [corner]), ("touchEnd", []):
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    explorer = load("11").squares
    expect(box.locator(".cvlab-readout")).to_have_text(explorer.move({next(iter(explorer.controls)): 0}))
    explorer.at()


def test_a_poll_veils_what_follows_and_answers_survive_a_reload(visit, site):
    page = visit("04")
    veils = page.locator(".veil").count()
    expect(page.locator(".poll").first.locator("+ .veil > [inert]")).to_have_count(1)
    page.locator(".poll").first.get_by_role("button").first.click()
    page.get_by_role("button", name="Skip").first.click()
    page.locator("textarea").first.fill("my half-finished answer")
    page.reload()
    expect(page.locator(".veil")).to_have_count(veils - 2)
    expect(page.locator(".poll").first).to_contain_text("your answer")
    expect(page.locator("textarea").first).to_have_value("my half-finished answer")
    assert all(key.startswith("cvlab:1:/class/ml/:") for key in page.evaluate("Object.keys(localStorage)"))
    page.goto(site)
    expect(page.get_by_text("polls and exercises done")).to_have_count(1)


def test_a_link_to_a_veiled_heading_lifts_the_veil(visit):
    page = visit("03")
    heading = page.locator(".veiled h2").first.inner_text()
    page.get_by_role("navigation", name="Contents").get_by_text(heading).click()
    expect(page.get_by_role("heading", name=heading)).to_be_in_viewport()


def test_python_loads_only_when_needed_and_an_endless_loop_can_be_stopped(visit):
    page = visit("00")
    assert not page.workers
    box = page.locator(".exercise")
    box.locator("textarea").fill("while True:\n    pass")
    box.get_by_role("button", name="Check").click()
    expect(box.locator(".verdict")).to_have_text("Checking…", timeout=60_000)
    page.get_by_role("slider").press("End")
    expect(page.locator(".cvlab-readout")).to_contain_text("slope 15 ")
    box.get_by_role("button", name="Stop").click()
    box.locator("textarea").fill("")
    page.keyboard.type("def mean_squared_error(y, guess):\nreturn np.mean((y - guess) ** 2)")
    page.keyboard.press("Shift+Enter")
    expect(box.locator(".verdict")).to_contain_text("Correct", timeout=60_000)
    page.reload()
    expect(box.locator(".verdict")).to_contain_text("Correct")


def test_without_javascript_the_prose_and_stills_are_there(visit):
    page = visit("04", java_script_enabled=False)
    expect(page.get_by_role("heading", name="Recap")).to_be_visible()
    expect(page.locator("figure img:visible")).to_have_count(len(load("04").pictures))
    assert page.locator("math").count() > 10 and not page.locator(".veil").count()


def test_print_has_every_picture_and_no_veil(visit):
    page = visit("04")
    assert page.pdf().count(b"/Subtype /Image") >= len(load("04").pictures)
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Skip").locator("visible=true")).to_have_count(0)


def test_the_front_page_opens_on_an_explorer_that_can_be_embedded(visit, site):
    page = visit("index.html")
    expect(page.get_by_role("slider").first).to_be_in_viewport()
    expect(page.locator("main")).to_contain_text("Aarti Singh")
    page.goto(urljoin(site, "embed/04_ridge_lambda_curve/dial.html"))
    other_page = page.context.new_page()
    other_page.set_content(page.locator("#embedding pre").inner_text())
    embedded = other_page.frame_locator("iframe")
    embedded.get_by_role("slider").first.press("End")
    dial = load("04").dial
    expect(embedded.locator(".cvlab-readout")).to_have_text(dial.move({next(iter(dial.controls)): -1}))
    dial.at()


IN_FIREFOX = """(async () => {
  const until = async (test) => { while (!test()) await new Promise((resolve) => setTimeout(resolve, 50)); };
  const one = (selector) => document.querySelector(selector);
  await until(() => one("input[type=range]"));
  one("input[type=range]").value = 0;
  one("input[type=range]").dispatchEvent(new Event("input"));
  one(".cvlab-options button").click();
  one("textarea").value = one(".exercise + details pre").textContent;
  one(".exercise .primary").click();
  await until(() => one(".verdict").dataset.right !== "null");
  return [".cvlab-readout", ".cvlab-feedback", ".verdict"].map((part) => one(part).textContent).join("\\n");
})()"""


def test_firefox(site):
    if not browser.FIREFOX and not os.environ.get("CI"):
        pytest.skip("there is no Firefox on PATH")
    seen = browser.in_firefox(f"{site}00_start_here.html", IN_FIREFOX)
    assert "slope −15 " in seen and "✗ No" in seen and "✓ Correct" in seen
