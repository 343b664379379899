"""A class on a real JupyterHub, on loopback: each student runs a lesson, then all drag at once.

With configurable-http-proxy on PATH: uv run --with jupyterhub python -m benchmarks.hub [students]
"""

import secrets
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

import psutil

from cvlab.publish import course
from tests import browser

SECONDS = 15
# The spawner and the password suit this trial only. `cmd` and `environment` are those of docs/classroom.md.
CONFIG = """
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[0]}", "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class, c.JupyterHub.spawner_class = "dummy", "simple"
c.DummyAuthenticator.password, c.Authenticator.allow_all = {password!r}, True
c.SimpleLocalProcessSpawner.home_dir_template = {home!r}
c.Spawner.cmd = ["sh", "-c", 'cvlab init "$HOME/cvlab-course"; exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.environment = {{"OMP_NUM_THREADS": "1"}}
c.Spawner.args = ["--allow-root", "--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"]
"""
# Thirty moves a second along the first slider, as a hand would make. After each sweep the second slider moves on,
# so that the kernel keeps having new frames to draw.
DRAG = """box => {
  const [first, second] = box.querySelectorAll("input"), last = Number(first.max);
  const put = (slider, value) => { slider.value = value; slider.dispatchEvent(new Event("input")); };
  let moves = window.frames_seen = 0;
  new MutationObserver(() => frames_seen++).observe(box.querySelector(".cvlab-front"), {childList: true});
  window.hand = setInterval(() => {
    if (++moves % (2 * last) == 0) put(second, (second.valueAsNumber + 1) % (Number(second.max) + 1));
    put(first, Math.abs(moves % (2 * last) - last));
  }, 33);
}"""


def usage(processes):
    return sum(sum(p.cpu_times()[:2]) for p in processes), sum(p.memory_full_info().pss for p in processes) / 1e6


def report(students):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ports, password = [browser.free_port() for _ in range(3)], secrets.token_hex(16)
        config = CONFIG.format(ports=ports, password=password, home=str(folder / "{username}"))
        (folder / "jupyterhub_config.py").write_text(config, encoding="utf-8")
        hub = stack.enter_context(browser.serving([sys.executable, "-m", "jupyterhub"], ports[0], cwd=folder))
        chromium, pages = stack.enter_context(browser.chromium()), []
        for i in range(students):
            page = chromium.new_page(viewport={"width": 1280, "height": 720})
            lesson = f"/hub/user-redirect/lab/tree/{course.OWN_COPY}/{course.find('02').name}"
            page.goto(f"http://127.0.0.1:{ports[0]}/hub/login?next={lesson}")
            page.fill("[name=username]", f"student{i}")
            page.fill("[name=password]", password)
            page.click("[type=submit]")
            page.wait_for_function(browser.IDLE, timeout=120_000)
            page.wait_for_timeout(1000)
            browser.run_all(page)
            page.locator(".jp-CodeCell:has(.cvlab-explorer)").first.evaluate("e => e.scrollIntoView(false)")
            browser.settle(page)
            pages.append(page)

        family = psutil.Process(hub.pid).children(recursive=True)
        own = [p for p in family if "singleuser" in " ".join(p.cmdline()) or "ipykernel" in " ".join(p.cmdline())]
        shared = [psutil.Process(hub.pid), *(p for p in family if p not in own)]
        ran = usage(own)[0]
        pages[0].wait_for_timeout(5000)
        rested, shared_before = usage(own)[0], usage(shared)[0]
        start = perf_counter()
        for page in pages:
            page.locator(".cvlab-explorer").first.evaluate(DRAG)
        pages[0].wait_for_timeout(1000 * SECONDS)
        frames = [page.evaluate("clearInterval(hand), frames_seen") for page in pages]
        (dragged, memory), elapsed = usage(own), perf_counter() - start
        for page in pages:
            page.locator(".cvlab-slider input").first.press("End")
            page.locator(".cvlab-readout", has_text="of 30").wait_for()
        resident, (shared_cpu, shared_memory) = sum(p.memory_info().rss for p in own) / 1e6, usage(shared)

    print(f"| {students} students in lesson 02 | |\n|---|--:|")
    for name, value in {
        "Memory for each: resident": f"{resident / students:.0f} MB",
        "Memory for each: shared pages divided up": f"{memory / students:.0f} MB",
        "CPU for each: starting and Run All": f"{ran / students:.1f} s",
        "CPU for each: at rest": f"{(rested - ran) / 5 / students:.1%} of a core",
        "CPU for each: dragging": f"{(dragged - rested) / elapsed / students:.0%} of a core",
        "CPU for one picture": f"{1000 * (dragged - rested) / sum(frames):.1f} ms",
        "Pictures a second for the slowest student": f"{min(frames) / elapsed:.0f}",
        "Hub and proxy: memory": f"{shared_memory:.0f} MB",
        "Hub and proxy: CPU for one picture": f"{1000 * (shared_cpu - shared_before) / sum(frames):.1f} ms",
    }.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    report(int(sys.argv[1]) if sys.argv[1:] else 4)
