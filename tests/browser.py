"""A real server on loopback and a real Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import psutil
import websocket
from playwright.sync_api import sync_playwright

from cvlab.live.script import PLAYER
from cvlab.publish import course

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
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
        for _ in range(6000):
            assert server.poll() is None, f"{command} stopped"
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/favicon.ico").close()
                break
            except urllib.error.HTTPError:
                break
            except OSError:
                time.sleep(0.05)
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
def jupyter_notebook(folder):
    """The same, in Jupyter Notebook 7."""
    course.copy(Path(folder))
    port = free_port()
    token = secrets.token_hex(16)
    command = [sys.executable, "-m", "notebook", str(folder), "--no-browser", "--allow-root", f"--port={port}"]
    with serving([*command, "--expose-app-in-browser"], port, env=os.environ | {"JUPYTER_TOKEN": token}):
        yield lambda name: f"http://127.0.0.1:{port}/notebooks/{name}?token={token}"


def serve_player(route):
    """Answer a page's requests from the player's folder, with no server."""
    name = route.request.url.rpartition("/")[2]
    route.fulfill(path=PLAYER / name) if name else route.fulfill(body="<!doctype html>", content_type="text/html")


@contextmanager
def presenting(*words, port=None, **options):
    """Start `cvlab present`, and yield its address."""
    port = port or free_port()
    with serving(
        [sys.executable, "-m", "cvlab", "present", *words, "--no-browser", "--port", str(port)], port, **options
    ):
        yield f"http://127.0.0.1:{port}/"


def room_options(port, votes):
    return ["--room", "--room-ip", "127.0.0.1", "--room-port", str(port), "--votes", str(votes)]


def open_deck(browser, url, **options):
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
    page.goto(url, timeout=300_000)
    page.wait_for_selector("body[data-ready]", state="attached")
    return page


class _QuietFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


@contextmanager
def static_server(folder, handler=_QuietFiles):
    """Serve a folder as a plain host would, and yield its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def scratch_notebook(folder, *sources, name="scratch"):
    """Write a notebook of these code cells, and return its name."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), Path(folder) / f"{name}.ipynb")
    return f"{name}.ipynb"


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name)", name)


def run_all(page):
    command(page, "notebook:run-all-cells")


def run_cell(page, number):
    page.evaluate("number => { jupyterapp.shell.currentWidget.content.activeCellIndex = number; }", number)
    command(page, "notebook:run-cell")
    settle(page)


def reload(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.wait_for_function(IDLE, timeout=90_000)
    page.wait_for_timeout(1000)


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


def centred(locator):
    """Scroll to it, and wait for the cells around it to take their real heights."""
    for _ in range(2):
        locator.evaluate("e => e.scrollIntoView({block: 'center'})")
        locator.page.wait_for_timeout(150)
    return locator


def drag(page, slider, fractions):
    """Press the mouse on a slider's track and sweep it through these fractions of its length, without waiting."""
    slider.scroll_into_view_if_needed()
    track = slider.bounding_box()
    first, *rest = [track["x"] + 1 + fraction * (track["width"] - 2) for fraction in fractions]
    y = track["y"] + track["height"] / 2
    page.mouse.move(first, y)
    page.mouse.down()
    for x in rest:
        page.mouse.move(x, y)
    page.mouse.up()


def in_firefox(url, script):
    """An async script's value on this page. Playwright cannot drive a stock Firefox, so this uses WebDriver BiDi."""
    port = free_port()
    with tempfile.TemporaryDirectory() as profile:
        command = [FIREFOX, "--headless", "--profile", profile, f"--remote-debugging-port={port}"]
        with serving(command, port, env=os.environ | {"HOME": profile}):
            link = websocket.create_connection(f"ws://127.0.0.1:{port}/session", suppress_origin=True, timeout=180)

            def ask(method, **params):
                link.send(json.dumps({"id": 1, "method": method, "params": params}))
                reply = json.loads(link.recv())
                assert "result" in reply and "exceptionDetails" not in reply["result"], reply
                return reply["result"]

            ask("session.new", capabilities={})
            tab = ask("browsingContext.create", type="tab")["context"]
            ask("browsingContext.navigate", context=tab, url=url, wait="complete")
            return ask("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True)["result"][
                "value"
            ]
