import os

import pytest
from playwright.sync_api import expect

from cvlab.publish import course
from cvlab.publish.site.build import build

from .. import browser

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def chromium():
    if not browser.CHROMIUM and not os.environ.get("CI"):
        pytest.skip("there is no Chromium on PATH")
    with browser.chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="package")
def lab(chromium, folder):
    with browser.jupyterlab(folder) as url:
        yield url


@pytest.fixture
def scratch(chromium, lab, folder, request):
    """Opens a notebook of the given cells, and runs it."""

    def opened(*sources, **options):
        name = browser.scratch_notebook(folder, *sources, name=request.node.originalname)
        return browser.notebook(chromium, lab(name), **options)

    return opened


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The address of the whole course, served under a sub-path."""
    root = tmp_path_factory.mktemp("host")
    build(course.lessons(), root / "class" / "ml")
    with browser.static_server(root) as url:
        yield f"{url}class/ml/"
