"""The website: building it, opening it over a slow network, and moving its sliders."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from statistics import median
from time import perf_counter

from cvlab.publish import course, files
from tests import browser

from .sliders import DRAG, STOPWATCH, step_times

BYTES_A_SECOND = 10e6 / 8
ROUND_TRIP = 0.1
SKIP_POLLS = "document.querySelectorAll('.veil > p > button').forEach(skip => skip.click())"


class SlowNetwork(SimpleHTTPRequestHandler):
    """One line, shared by every request, with no compression. A new connection costs a round trip of its own."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    line = threading.Lock()
    sent = 0

    def setup(self):
        time.sleep(ROUND_TRIP)
        super().setup()

    def do_GET(self):
        time.sleep(ROUND_TRIP)
        with suppress(ConnectionError):  # the page has been closed
            super().do_GET()

    def copyfile(self, source, destination):
        while part := source.read(16_000):
            with self.line:
                time.sleep(len(part) / BYTES_A_SECOND)
                SlowNetwork.sent += len(part)
            destination.write(part)

    def log_message(self, *_):
        pass


def timed_build(folder):
    start = perf_counter()
    command = [sys.executable, "-m", "cvlab", "site"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return perf_counter() - start, [line for line in done.stdout.splitlines() if line.startswith("running ")]


def report_builds(folder):
    course.copy(folder)
    whole, _ = timed_build(folder)
    lesson = folder / course.find("04").name
    notebook = course.read(lesson)
    next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")["source"] += "\n# edited"
    files.write(lesson, json.dumps(notebook).encode())
    again, ran = timed_build(folder)
    print(
        f"Building the whole course: {whole:.0f} s. After an edit to lesson 04's code: {again:.0f} s, {ran}", flush=True
    )


def to_working_slider(chromium, url):
    """Seconds until the first explorer has answered a key."""
    with chromium.new_page(viewport={"width": 1280, "height": 720}) as page:
        start = perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_function("document.querySelector('.cvlab-explorer')")
        page.evaluate(SKIP_POLLS)
        page.locator(".cvlab-explorer").first.locator("input, .cvlab-handle").first.press("ArrowRight")
        page.wait_for_function("!document.querySelector('.cvlab-waiting')")
        return perf_counter() - start


def kilobytes(chromium, url):
    with chromium.new_page(viewport={"width": 1280, "height": 720}) as page:
        SlowNetwork.sent = 0
        page.goto(url, wait_until="networkidle")
        return SlowNetwork.sent / 1000


def to_first_verdict(chromium, url):
    with chromium.new_page() as page:
        page.goto(url, wait_until="networkidle")
        start = perf_counter()
        page.evaluate("document.querySelector('.exercise .primary').click()")
        page.locator(".verdict", has_text="Not started").wait_for(state="attached", timeout=120_000)
        return perf_counter() - start


def moving(chromium, url):
    """Each slider's milliseconds from key to paint, and its pictures a second with the CPU slowed four times."""
    with chromium.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(url)
        page.evaluate(SKIP_POLLS)
        for figure in page.locator(".explorer").all():
            browser.centred(figure).locator(".cvlab-picture").wait_for()
        page.evaluate(STOPWATCH)
        sliders = page.locator(".cvlab-slider input").all()
        times = [median(step_times(slider, 3)) for slider in sliders]
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        browser.centred(sliders[0]).focus()
        page.wait_for_timeout(1000)
        return times, sliders[0].evaluate(DRAG)


def report():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["CVLAB_CACHE"] = str(folder / "cache")
        report_builds(folder)
        with browser.static_server(folder / "site", SlowNetwork) as url, browser.chromium() as chromium:
            pages = [f"{url}{path.stem}.html" for path in course.lessons()]
            working = [to_working_slider(chromium, page) for page in pages]
            transferred = [kilobytes(chromium, page) for page in pages]
            python = [to_first_verdict(chromium, page) for page in pages[1::6]]  # each takes 19 MB
            times, rates = zip(*(moving(chromium, page) for page in pages))
    rows = {
        "From opening a lesson to a working slider, s": (working, ".2f"),
        "Python's start, on three of the pages, s": (python, ".1f"),
        "The ratio of those two": ([slow / quick for slow, quick in zip(python, working[1::6])], ".0f"),
        "Transferred on opening, kB": (transferred, ".0f"),
        "A slider's move, to the paint, ms": ([ms for each in times for ms in each], ".0f"),
        "Pictures a second, CPU slowed 4x": (rates, ".0f"),
    }
    print("| | Least | Median | Most |\n|---|--:|--:|--:|")
    for name, (values, form) in rows.items():
        print(f"| {name} |", *(f"{summary(values):{form}} |" for summary in (min, median, max)))
