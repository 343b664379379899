"""Run All for each lesson in a real JupyterLab, against a notebook that only imports and draws one plot."""

import tempfile
from pathlib import Path
from time import perf_counter

import nbformat

from cvlab.commands import course
from tests import browser

PLAIN = "import numpy as np\nimport matplotlib.pyplot as plt\nimport ipywidgets\nplt.plot(np.arange(10));"


def run_all_seconds(chromium, url):
    """From the command to the last cell's reply, on a fresh kernel that has already started."""
    with browser.notebook(chromium, url, run=False) as page:
        page.wait_for_timeout(1000)
        start = perf_counter()
        browser.run_all(page)
        return perf_counter() - start


def report(runs=3):
    with tempfile.TemporaryDirectory() as folder, browser.jupyterlab(folder) as url, browser.chromium() as chromium:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        plain = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(PLAIN)], metadata=kernel)
        nbformat.write(plain, Path(folder) / "plain.ipynb")
        names = ["plain.ipynb", *(path.name for path in course.lessons())]
        rounds = [[run_all_seconds(chromium, url(name)) for name in names] for _ in range(runs)]
    best = [min(times) for times in zip(*rounds)]
    print("| Notebook | Run All, s | Against the plain one |\n|---|--:|--:|")
    for name, seconds in zip(names, best):
        print(f"| {name.removesuffix('.ipynb')} | {seconds:.2f} | {seconds / best[0]:.1f}x |")
