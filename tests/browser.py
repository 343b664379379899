"""A real server on loopback and a real Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
IDLE = "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, **options):
    """Run `command` until the block ends, once it answers on `port`. A failure shows its log."""
    log = tempfile.TemporaryFile("w+", errors="replace", encoding="utf-8")  # noqa: SIM115
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)
    try:
        for _ in range(300):
            assert server.poll() is None, f"{command} stopped"
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/favicon.ico").close()
                break
            except urllib.error.HTTPError:
                break
            except OSError:
                time.sleep(0.2)
        yield server
    except Exception:
        log.seek(0)
        print(log.read()[-5000:])
        raise
    finally:
        log.close()
        family = psutil.Process(server.pid).children(recursive=True) if server.poll() is None else []
        server.terminate()
        server.wait()
        for survivor in psutil.wait_procs(family, timeout=10)[1]:
            survivor.kill()


@contextmanager
def jupyterlab(folder, settings=()):
    """Start `cvlab` on a copy of the course in `folder`. Yields a function from notebook name to URL."""
    home, port, token = Path(folder) / ".jupyter", free_port(), secrets.token_hex(16)
    quiet = {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }
    for plugin, values in (quiet | dict(settings)).items():
        file = home / f"@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    command = [sys.executable, "-m", "cvlab", "lab", str(folder), "--no-browser", "--allow-root", f"--port={port}"]
    command += ["--expose-app-in-browser", "--log-level=ERROR"]
    env = os.environ | {"JUPYTER_TOKEN": token, "JUPYTERLAB_SETTINGS_DIR": str(home)}
    with serving(command, port, env=env | {"JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces")}):
        yield (lambda name: f"http://127.0.0.1:{port}/lab/workspaces/w{secrets.token_hex(4)}/tree/{name}?token={token}")


@contextmanager
def presenting(lesson):
    """Start `cvlab present`, and yield its URL."""
    port, token = free_port(), secrets.token_hex(16)
    command = [sys.executable, "-m", "cvlab", "present", lesson, "--no-browser", f"--port={port}", f"--token={token}"]
    with serving([*command, "--Voila.log_level=ERROR"], port):
        yield f"http://127.0.0.1:{port}/?token={token}"


def scratch_notebook(folder, *sources, name="scratch"):
    """Write a notebook of these code cells, and return its name."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), Path(folder) / f"{name}.ipynb")
    return f"{name}.ipynb"


def run_all(page):
    page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")


@contextmanager
def notebook(browser, url, run=True, **options):
    """The notebook, open in a 1280 × 720 window with a kernel of its own."""
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
    page.goto(url)
    page.wait_for_function(IDLE, timeout=90_000)
    page.wait_for_timeout(1000)
    if run:
        run_all(page)
        settle(page)
    try:
        yield page
    finally:
        page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.close()


def settle(page):
    page.wait_for_function("() => !document.body.innerText.includes('Loading widget')")
    page.wait_for_timeout(500)


def drag(page, slider, fractions):
    """Press the slider's handle and sweep it through these fractions of its track, without waiting."""
    slider.scroll_into_view_if_needed()
    track, handle = slider.locator(".noUi-base").bounding_box(), slider.locator(".noUi-handle").bounding_box()
    y = handle["y"] + handle["height"] / 2
    page.mouse.move(handle["x"] + handle["width"] / 2, y)
    page.mouse.down()
    for fraction in fractions:
        page.mouse.move(track["x"] + fraction * track["width"], y)
    page.mouse.up()
