"""Every slider in a real JupyterLab, from key press to painted picture, against `ipywidgets.interact`."""

import tempfile
from statistics import median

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
# A message that is posted from an animation frame arrives just after that frame has been painted.
STOPWATCH = """() => {
  const painted = new MessageChannel();
  painted.port1.onmessage = () => { window.took ||= performance.now() - start; };
  const changed = () => window.start && requestAnimationFrame(() => painted.port2.postMessage(0));
  document.addEventListener("keydown", () => { window.took = 0; window.start = performance.now(); }, true);
  document.addEventListener("load", e => e.target.tagName == "IMG" && changed(), true);
  for (const front of document.querySelectorAll(".cvlab-front")) {
    new MutationObserver(changed).observe(front, {childList: true});
  }
}"""
# Move the slider to and fro at every screen refresh for two seconds, and count the pictures that are up to date.
DRAG = """async slider => {
  const notice = slider.closest(".cvlab").querySelector(".cvlab-notice"), last = Number(slider.max);
  let pictures = 0;
  for (let move = 0, start = performance.now(); performance.now() < start + 2000; move++) {
    slider.value = Math.abs(move % (2 * last) - last);
    slider.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    pictures += !notice.textContent;
  }
  return pictures / 2;
}"""
RANGE = "e => e.type == 'range' ? [e.value, e.max] : [e.ariaValueNow, e.ariaValueMax]"


def step_times(slider, steps):
    page = slider.page
    browser.centred(slider).focus()
    page.wait_for_timeout(300)  # about as long as a hand takes from reaching a slider to moving it
    now, last = (round(float(value)) for value in slider.evaluate(RANGE))
    for _ in range(min(steps, max(now, last - now))):
        page.keyboard.press("ArrowRight" if last - now >= now else "ArrowLeft")
        page.wait_for_timeout(150)
        yield page.wait_for_function("took", polling=100, timeout=5000).json_value()


def latencies(chromium, url, steps):
    """For each slider, its label and the median milliseconds over steps to positions not yet shown."""
    with browser.notebook(chromium, url) as page:
        page.wait_for_timeout(2000)
        page.evaluate(STOPWATCH)
        for slider in page.locator(".cvlab-slider input, .noUi-handle").all():
            yield slider.evaluate("e => e.labels?.[0].textContent"), median(step_times(slider, steps))


def drag_rate(chromium, url):
    """Pictures a second on a lesson's first slider, once its frames have come."""
    with browser.notebook(chromium, url) as page:
        slider = browser.centred(page.locator(".cvlab-slider input").first)
        slider.focus()
        page.wait_for_timeout(3000)
        return slider.evaluate(DRAG)


def report():
    with tempfile.TemporaryDirectory() as folder, browser.jupyterlab(folder) as url, browser.chromium() as chromium:
        peer, peers, ours = browser.scratch_notebook(folder, INTERACT), [], []
        for i, path in enumerate(course.lessons()):
            if i % 5 == 0:  # before, between and after, since the machine's pace drifts
                peers += [ms for _, ms in latencies(chromium, url(peer), 15)]
            ours += [(ms, f"{label} in {path.name[:2]}") for label, ms in latencies(chromium, url(path.name), 7)]
        rates = [drag_rate(chromium, url(path.name)) for path in course.lessons()]
    interact, typical, (slowest, which) = median(peers), median(ms for ms, _ in ours), max(ours)
    print("| Slider | ms | Speed-up |\n|---|--:|--:|")
    for name, ms in [("`interact`", interact), (f"Median of {len(ours)}", typical), (f"Slowest: {which}", slowest)]:
        print(f"| {name} | {ms:.0f} | {interact / ms:.1f}x |")
    print(f"\nDragging each lesson's first slider: {min(rates):.0f} to {max(rates):.0f} pictures a second")
