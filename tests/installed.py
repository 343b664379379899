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
            page.locator(".jp-CodeCell").nth(1).scroll_into_view_if_needed()
            page.get_by_role("slider", name="slope").press("End")
            expect(page.locator(".cvlab-readout")).to_contain_text("slope 5 ")

    edited, deleted, *_ = course.lessons(copy)
    edited.write_bytes(b"my work")
    deleted.unlink()
    report = subprocess.check_output([command, "init", copy], cwd=home, text=True)
    assert edited.read_bytes() == b"my work" and f"kept your {edited.name}" in report and deleted.exists()
    print(f"{command} copies the course, opens it, and keeps a student's edits")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]) / "cvlab", Path(folder))
