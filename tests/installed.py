"""Check an installed cvlab as a student would meet it: `python -m tests.installed BIN_FOLDER`."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from cvlab.publish import course

from . import browser


def check(command, home):
    port, token, copy = browser.free_port(), secrets.token_hex(16), home / course.OWN_COPY
    env = os.environ | {"JUPYTER_TOKEN": token, "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces")}
    options = ["--no-browser", "--allow-root", "--port", str(port), "--expose-app-in-browser", "--log-level=ERROR"]
    with browser.serving([command, *options], port, cwd=home, env=env), browser.chromium() as chromium:
        assert [p.read_bytes() for p in course.lessons(copy)] == [p.read_bytes() for p in course.lessons()]
        with browser.notebook(chromium, f"http://127.0.0.1:{port}/?token={token}") as page:
            browser.centred(page.locator(".cvlab-explorer"))
            page.get_by_role("slider", name="slope").press("End")
            expect(page.locator(".cvlab-readout")).to_contain_text("slope 15 ")

    subprocess.run([command, "site", "00", "--out", "site"], cwd=home, check=True)
    with browser.static_server(home / "site") as url, browser.chromium() as chromium:
        page = chromium.new_page()
        page.goto(f"{url}00_start_here.html")
        page.get_by_role("slider", name="slope").press("End")
        expect(page.locator(".cvlab-readout")).to_contain_text("slope 15 ")
        page.get_by_role("button", name="Check").click()
        expect(page.locator(".verdict")).to_contain_text("Not started", timeout=60_000)
        page.goto(f"{url}slides/00_start_here.html")
        expect(page.locator(".current h1")).to_have_text("How this course works")

    edited, deleted, *_ = course.lessons(copy)
    edited.write_bytes(b"my work")
    deleted.unlink()
    report = subprocess.check_output([command, "init", copy], cwd=home, text=True)
    assert edited.read_bytes() == b"my work" and f"kept your {edited.name}" in report and deleted.exists()
    print(f"{command} copies the course, opens it, builds a site, and keeps a student's edits")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]) / "cvlab", Path(folder))
