"""Run All for each lesson in a real JupyterLab, against a notebook that only imports and draws one plot."""

import tempfile
from time import perf_counter

import numpy as np

from cvlab.publish import course
from tests import browser

PLAIN = "import numpy as np\nimport matplotlib.pyplot as plt\nimport ipywidgets\nplt.plot(np.arange(10));"
START_KERNEL = """async () => {
  const kernel = await jupyterapp.shell.currentWidget.sessionContext.changeKernel({name: "python3"});
  const givingUp = new Promise((resolve) => setTimeout(resolve, 20_000, false));
  return Promise.race([kernel.info.then(() => true), givingUp]);
}"""


def seconds(chromium, url):
    """Until the last cell's reply: from asking for a new kernel, and from that kernel's first answer."""
    for _ in range(3):  # now and then, Jupyter's server fails to connect a page to a kernel that it has just started
        with browser.notebook(chromium, url, run=False) as page:
            page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
            asked = perf_counter()
            if not page.evaluate(START_KERNEL):
                continue
            started = perf_counter()
            browser.run_all(page)
            done = perf_counter()
            assert page.locator(".jp-InputPrompt", has_text="[1]").count() == 1, "the notebook did not run"
            return done - asked, done - started
    raise TimeoutError("Three new kernels in a row did not answer.")


def report(runs=2):
    with tempfile.TemporaryDirectory() as folder, browser.jupyterlab(folder) as url, browser.chromium() as chromium:
        files = {
            "The plain notebook": browser.scratch_notebook(folder, PLAIN, name="plain"),
            "The same, importing scikit-learn": browser.scratch_notebook(folder, PLAIN, "import sklearn.linear_model"),
            **{path.stem: path.name for path in course.lessons()},
        }
        best = np.min([[seconds(chromium, url(file)) for file in files.values()] for _ in range(runs)], axis=0)
    print("| Notebook | With the kernel's start, s | Ratio | Cells alone, s | Ratio |\n|---|--:|--:|--:|--:|")
    for name, times in zip(files, best):
        print(f"| {name} |", *(f"{time:.2f} | {time / plain:.1f}x |" for time, plain in zip(times, best[0])))
