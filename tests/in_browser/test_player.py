"""The player's controls, and its manners towards the kernel."""

import numpy as np
import pytest
from playwright.sync_api import expect

from .. import browser

DRAGGABLE = """
import cvlab
fig, (left, right) = cvlab.panels(2)
left.set(xlim=(0, 10), ylim=(10, 0))
right.set(xscale="log", xlim=(1, 1e4))
where = cvlab.point("spot", left, range(11), range(11), start=(2, 2))

@cvlab.explore(fig, where=where, lam=cvlab.log_slider("λ", 1, 1e4, per_decade=5, along=right.xaxis))
def both(left, right, where, lam):
    left.plot(*where, "o")
    right.axvline(lam)
    return f"<b>{where} {lam:.0f}"
"""


def at_fractions(panel, across, down):
    box = panel.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def test_dragging_on_the_picture_by_mouse_keys_and_touch(scratch):
    with scratch(DRAGGABLE, has_touch=True) as page:
        box = browser.centred(page.locator(".cvlab-explorer"))
        readout = box.locator(".cvlab-readout")
        left, right = box.locator(".cvlab-panel").all()
        spot = box.get_by_role("slider", name="spot")
        spot.hover()
        page.mouse.down()
        page.mouse.move(*at_fractions(left, 0.7, 0.4), steps=5)
        page.mouse.up()
        expect(readout).to_have_text("<b>(7, 4) 100")
        for key in "ArrowUp", "ArrowRight":  # the y axis runs downwards
            page.keyboard.press(key)
        expect(spot).to_have_attribute("aria-valuetext", "(8, 3)")

        page.mouse.click(*at_fractions(right, 0.8, 0.5))
        expect(readout).to_have_text("<b>(8, 3) 1585")
        expect(box.locator(".cvlab-value").last).to_have_text("1,585")

        finger = page.context.new_cdp_session(page)
        path = [("touchStart", 0.8, 0.3), ("touchMove", 0.5, 0.6), ("touchMove", 0.1, 0.9), ("touchEnd", 0.1, 0.9)]
        for kind, *fractions in path:
            points = [dict(zip("xy", at_fractions(left, *fractions)))]
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points * (kind != "touchEnd")})
        expect(readout).to_have_text("<b>(1, 9) 1585")


def test_play_and_moves_from_code(scratch):
    with scratch(DRAGGABLE, "both.at(lam=1000);", "print(both.values['lam'], both.readout)") as page:
        box = browser.centred(page.locator(".cvlab-explorer"))
        readout = box.locator(".cvlab-readout")
        expect(readout).to_have_text("<b>(2, 2) 1000")
        box.get_by_role("button", name="Play λ").click()
        expect(box.get_by_role("button", name="Pause λ")).to_be_visible()
        expect(readout).to_have_text("<b>(2, 2) 10000")
        expect(box.get_by_role("button", name="Play λ")).to_be_visible()
        page.wait_for_timeout(800)
        browser.run_cell(page, 2)
        expect(page.locator(".jp-CodeCell").nth(2)).to_contain_text("10000.0 <b>(2, 2) 10000")
        browser.run_cell(page, 1)
        expect(readout).to_have_text("<b>(2, 2) 1000")


def test_running_a_cell_again_drops_its_frames(scratch):
    source = DRAGGABLE.replace('f"<b>', 'f"{run} ') + "\n"
    with scratch("run = 0", "run += 1\n" + source) as page:
        for run in 1, 2:
            slider = browser.centred(page.locator(".cvlab-explorer")).get_by_role("slider", name="λ")
            browser.drag(page, slider, [0])
            expect(page.locator(".cvlab-readout")).to_have_text(f"{run} (2, 2) 1")
            browser.run_cell(page, 1)
            expect(page.locator(".cvlab-readout")).to_have_text(f"{run + 1} (2, 2) 100")


def test_a_poll(scratch):
    source = """import cvlab; cvlab.poll(cvlab.Poll("<i>Which?", {"a": "Because <b>.", "b": "Quite so."}, "b"))"""
    with scratch(source) as page:
        poll = page.locator(".cvlab-poll")
        assert "<i>Which?" in poll.inner_text() and "Quite" not in poll.inner_html()
        poll.get_by_role("button", name="A a").click()
        expect(poll.get_by_role("status")).to_have_text("✗ No: A. a Because <b>.")
        expect(poll.locator("button.cvlab-right")).to_have_count(0)
        poll.get_by_text("Show the answer").click()
        expect(poll.locator("button.cvlab-right")).to_have_text("B b✓ right")
        browser.run_cell(page, 0)
        expect(poll.locator("[aria-pressed=true]")).to_have_text("A ayour answer")
        poll.get_by_text("Ask again").click()
        browser.run_cell(page, 0)
        expect(poll.get_by_role("status")).to_contain_text("Commit to an answer")
        expect(poll.locator("[aria-pressed=true], button.cvlab-right")).to_have_count(0)


SLOW = """
import time, cvlab
fig, ax = cvlab.panels()
ax.set(xlim=(0, 10_000), ylim=(0, 1))
calls, cell_is_running = [], [False]

@cvlab.explore(fig, i=cvlab.slider("i", range(10_000)))
def slow(ax, i):
    calls.append(cell_is_running[0])
    time.sleep(0.1)
    ax.axvline(i)
    return f"{len(calls)} calls, {sum(calls)} during a cell; at {i}."
"""
BUSY = """
cell_is_running[0], end = True, time.time() + 2
while time.time() < end:
    other, other_ax = cvlab.panels()
    other_ax.set_title(rf"$\\sqrt{{{time.time()}}}$")
    other.canvas.draw()
cell_is_running[0] = False
"""
# At every paint: is the picture blank, has anything moved, and does it disagree with the slider without saying so?
WATCH = """box => {
  window.seen = {readouts: new Set(), blank: 0, untrue: 0, places: new Set()};
  const readout = box.querySelector(".cvlab-readout");
  (function look() {
    const agrees = readout.textContent.endsWith(`at ${box.querySelector("input").value}.`);
    seen.readouts.add(readout.textContent);
    const image = box.querySelector("img"), isWhole = image.src.startsWith("data:image/png");
    seen.blank += !image.naturalWidth || !(isWhole || box.querySelector("svg"));
    seen.untrue += !agrees && !box.querySelector(".cvlab-notice").textContent;
    seen.places.add([box.offsetHeight, box.querySelector("input").offsetWidth].join());
    requestAnimationFrame(look);
  })();
}"""


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_a_fast_drag_of_a_slow_function_is_steady_even_while_a_cell_runs(chromium, tmp_path, subshells):
    name = browser.scratch_notebook(tmp_path, SLOW, BUSY)
    settings = {"apputils-extension/kernels-settings": {"commsOverSubshells": subshells}}
    with browser.jupyterlab(tmp_path, settings) as url, browser.notebook(chromium, url(name)) as page:
        assert page.evaluate("jupyterapp.serviceManager.kernels.commsOverSubshells") == subshells
        box = browser.centred(page.locator(".cvlab-explorer"))
        slider = box.get_by_role("slider")
        readout = box.locator(".cvlab-readout")
        box.evaluate(WATCH)
        browser.drag(page, slider, np.linspace(0, 1, 100))
        expect(readout).to_contain_text("at 9999.")

        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        browser.drag(page, slider, np.linspace(1, 0.5, 100))
        slider.press("PageDown")
        expect(readout).to_contain_text(f" 0 during a cell; at {slider.input_value()}.")
        assert int(readout.text_content().split()[0]) < 150, "each of the 200 moves was queued"
        frames, *faults = page.evaluate("[seen.readouts.size, seen.blank, seen.untrue, seen.places.size]")
        assert frames > 3 and faults == [0, 0, 1]
        expect(page.locator("[data-mime-type$=stderr]")).to_have_count(0)


def test_a_dropped_connection(chromium, lab, folder):
    with browser.notebook(chromium, lab(browser.scratch_notebook(folder, DRAGGABLE)), run=False) as page:
        line = {"is_up": True}

        def relay(socket):
            server = socket.connect_to_server()
            socket.on_message(lambda message: line["is_up"] and server.send(message))

        page.route_web_socket("**/channels*", relay)
        browser.reload(page)
        browser.run_all(page)
        box = browser.centred(page.locator(".cvlab-explorer"))
        line["is_up"] = False
        browser.drag(page, box.get_by_role("slider", name="λ"), [1])
        expect(box.locator(".cvlab-notice")).to_contain_text("Waiting for the kernel")
        line["is_up"] = True
        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.session.kernel.reconnect()")
        expect(box.locator(".cvlab-readout")).to_have_text("<b>(2, 2) 10000")
        expect(box.locator(".cvlab-notice")).to_be_hidden()


def test_the_browser_keeps_a_bounded_number_of_frames(chromium):
    """The player with no Jupyter at all, fed by a source of heavy frames."""
    with chromium.new_page() as page:
        page.route("http://localhost/*", lambda route: browser.serve_player(route))
        page.goto("http://localhost/")
        most, fetched = page.evaluate("""async () => {
          const {Frames} = await import("./frames.js");
          let fetched = 0, most = 0;
          const source = async ({wanted}) => {
            const id = `b${fetched++}`, positions = wanted[0];
            const frame = {asked: positions, positions, background: id, svg: "x".repeat(1e5)};
            return {frames: [frame], backgrounds: {[id]: {url: "data:," + "x".repeat(2e5)}}, ms: 1};
          };
          const frames = new Frames(source, () => (most = Math.max(most, frames.characters)));
          for (let i = 0; i < 10000; i += 1000) {
            frames.want(860, [i], Array.from({length: 600}, (_, step) => [i + step + 1]));
            for (let before = -1; before < fetched; ) {
              before = fetched;
              await new Promise(done => setTimeout(done, 150));
            }
          }
          return [most, fetched];
        }""")
    assert most <= 16e6 and 100 < fetched < 400
