"""Every slider in a real JupyterLab, from key press to new picture, against `ipywidgets.interact`."""

import tempfile
from contextlib import suppress
from statistics import median

from playwright.sync_api import TimeoutError as BrowserTimeout

from cvlab.publish import course
from tests import browser

INTERACT = """
import numpy as np, matplotlib.pyplot as plt, ipywidgets
x = np.logspace(-4, 3, 100)

@ipywidgets.interact(i=(0, 99))
def show(i=10):
    _, axes = plt.subplots(1, 2, figsize=(8.6, 3.4))
    for ax, y in zip(axes, [np.log(x) ** 2, np.outer(1 / (1 + x), range(-5, 5))]):
        ax.semilogx(x, y)
        ax.axvline(x[i])
        ax.set(xlabel="x", ylabel="y", title="panel")
    plt.show()
"""
STOPWATCH = """() => {
  document.addEventListener("keydown", () => { window.took = 0; window.start = performance.now(); }, true);
  document.addEventListener("load", e => {
    if (e.target.tagName == "IMG") window.took ||= performance.now() - start;
  }, true);
}"""


def latencies(chromium, url, steps):
    """For each slider, its label and the median milliseconds over steps to positions not yet shown."""
    with browser.notebook(chromium, url) as page:
        page.wait_for_timeout(2000)
        page.evaluate(STOPWATCH)
        for slider in page.locator(".widget-slider").all():
            handle, times = slider.locator(".noUi-handle"), []
            handle.evaluate("e => { e.scrollIntoView(); e.focus(); }")
            page.wait_for_timeout(400)
            now, last = (round(float(handle.get_attribute(f"aria-value{name}"))) for name in ("now", "max"))
            for _ in range(min(steps, max(now, last - now))):
                page.keyboard.press("ArrowRight" if last - now >= now else "ArrowLeft")
                page.wait_for_timeout(150)
                with suppress(BrowserTimeout):  # a point at the edge of its board moves no further
                    times.append(page.wait_for_function("took", polling=100, timeout=2000).json_value())
            yield slider.locator(".widget-label").text_content(), median(times)


def report():
    with tempfile.TemporaryDirectory() as folder, browser.jupyterlab(folder) as url, browser.chromium() as chromium:
        peer, peers, ours = browser.scratch_notebook(folder, INTERACT), [], []
        for i, path in enumerate(course.lessons()):
            if i % 5 == 0:  # before, between and after, since the machine's pace drifts
                peers += [ms for _, ms in latencies(chromium, url(peer), 15)]
            ours += [(ms, f"{label} in {path.name[:2]}") for label, ms in latencies(chromium, url(path.name), 7)]
    interact, typical, (slowest, which) = median(peers), median(ms for ms, _ in ours), max(ours)
    print("| Slider | ms | Speed-up |\n|---|--:|--:|")
    for name, ms in [("`interact`", interact), (f"Median of {len(ours)}", typical), (f"Slowest: {which}", slowest)]:
        print(f"| {name} | {ms:.0f} | {interact / ms:.1f}x |")
