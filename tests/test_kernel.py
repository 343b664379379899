"""Explorers in a real kernel, with no browser."""

import nbformat
from nbclient import NotebookClient

from cvlab.publish import course
from tools.refresh import refreshed

EXPLORER = """
fig, ax = cvlab.panels(height=2)
ax.set(xlim=(0, 2000))

@cvlab.explore(fig, i=cvlab.slider("i", range(2000)))
def show(ax, i):
    ax.axvline(i)
    ax.plot([0, i], [0.2, 0.8], "o")
    return str(i)

cvlab.poll("00.flat_line")
"""
MEASURE = "gc.collect(); print(psutil.Process().memory_info().rss / 1e6, len(gc.get_objects()))"


def test_memory_stays_flat_over_moves_and_reruns():
    drag = "for i in range({}): show.frames.reply(dict(wanted=[[i]], width=860, budget=0, have=[]))".format
    sources = ["import gc, psutil, cvlab", *[EXPLORER] * 8, drag(200), MEASURE, drag(2000), MEASURE]
    sources += [*[EXPLORER] * 60, MEASURE]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, kernel_name="python3", store_widget_state=False).execute()
    start, *later = [
        list(map(float, cell.outputs[0].text.split())) for cell in notebook.cells if cell.source == MEASURE
    ]
    for megabytes, objects in later:  # one explorer that was kept would be 10 MB and 5,000 objects
        assert megabytes - start[0] < 60 and objects - start[1] < 15_000


def printed(*sources):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, kernel_name="python3", store_widget_state=False).execute()
    return notebook.cells[-1].outputs[0].text.strip()


def test_the_kernel_is_left_as_it_was():
    state = "(gc.get_threshold(), gc.get_freeze_count(), '_publish_status' in vars(get_ipython().kernel))"
    before = f"import gc, weakref, cvlab\nbefore = {state}\nclass Big: pass\nbig = Big()\nbig.cycle = big"
    after = f"alive = weakref.ref(big)\ndel big\ngc.collect()\nprint(alive(), before == {state})"
    assert printed(before, EXPLORER, after) == "None True"


def test_a_twin_cell_without_an_id_leaves_the_first_explorer_open():
    assert printed("import cvlab", EXPLORER, "first = show", EXPLORER, "print(first.at(i=7))") == "7"


def test_refreshing_twice_gives_the_same_bytes(tmp_path):
    copy = tmp_path / "lesson.ipynb"
    copy.write_bytes(refreshed(course.find("05")).encode())
    assert refreshed(copy).encode() == copy.read_bytes()
