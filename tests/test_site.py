"""Building a site: what it runs, what it records, and what it leaves alone."""

import gzip
import json
import signal
import subprocess
import sys
import time
from functools import partial

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cvlab.commands.main import main
from cvlab.publish import course, library
from cvlab.publish.site import answering, runtime
from cvlab.publish.site.page import _as_python
from cvlab.publish.web.markup import Markdown

from .browser import scratch_notebook
from .lessons.lesson import load

SLIDER = """
import cvlab
fig, ax = cvlab.panels(height=1.5)
ax.set(xlim=(0, 100), ylim=(0, 100))

@cvlab.explore(fig, {controls})
def moving(ax, **values):
    {body}
    return str(values)
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CVLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def recorded_frames(recorded, explorer, width):
    """The readout at each position."""

    def unpacked(name):
        return json.loads(gzip.decompress((recorded.folder / name).read_bytes()))

    chunks = map(unpacked, unpacked(explorer["indexes"][str(width)])["chunks"])
    return {positions: frame[0] for chunk in chunks for positions, frame in chunk["frames"].items()}


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.name[:2])
def test_every_position_is_recorded_with_the_notebooks_readout(path):
    [recorded] = library.recorded([path])
    explorers = {exhibit["name"]: exhibit for exhibit in recorded.exhibits if exhibit["kind"] == "explorer"}
    assert list(explorers) == list(load(path.name[:2]).explorers)
    for name, live in load(path.name[:2]).explorers.items():
        readouts = {}
        for setting in live.frames.settings():
            with live.frames.drawing(setting) as (_, readout):
                readouts[",".join(map(str, setting.positions.values()))] = readout
        assert explorers[name]["spec"]["controls"] == live.frames.spec()["controls"]
        assert recorded_frames(recorded, explorers[name], 860) == readouts
        assert recorded_frames(recorded, explorers[name], 350) == readouts


def test_only_what_has_changed_is_run_again(here, capsys):
    def ran():
        main(["site"])
        return [line[8:10] for line in sorted(capsys.readouterr().out.splitlines()) if line.startswith("running ")]

    (here / "data.txt").write_bytes(b"old data")
    scratch_notebook(here, "print(open('data.txt').read())", name="21_reads")
    scratch_notebook(here, "1 + 1", name="22_adds")
    assert ran() == ["21", "22"]
    assert ran() == []
    scratch_notebook(here, "2 + 2", name="22_adds")
    assert ran() == ["22"]
    (here / "data.txt").write_bytes(b"newer data")
    assert ran() == ["21"] and b"newer data" in (here / "site/21_reads.html").read_bytes()


def test_a_new_file_in_a_folder_of_data_is_a_change(here):
    (here / "data").mkdir()
    scratch_notebook(here, "import glob\nprint(len(glob.glob('data/*.csv')), 'tables')", name="21_counts")
    main(["site"])
    (here / "data/new.csv").touch()
    main(["site"])
    assert b"1 tables" in (here / "site/21_counts.html").read_bytes()


def test_ctrl_c_stops_a_build_at_once(here):
    scratch_notebook(here, "import time\nopen('started', 'w').close()\ntime.sleep(300)", name="21_slow")
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a job in the background ignores Ctrl+C
    command = [sys.executable, "-m", "cvlab", "site"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listening) as build:
        while not (here / "started").exists():
            time.sleep(0.1)
        build.send_signal(signal.SIGINT)
        assert build.communicate(timeout=60)[1].endswith("cvlab: stopped.\n") and not (here / "site").exists()


@pytest.mark.parametrize(
    "text",
    [
        "\\begin{align}\na &= b \\\\\n&= c\n\\end{align}",
        r"So $ y = x^2 $ here",
        r"So \\(y\\) here",
        r"$\newcommand{\R}{\mathbb R} \newcommand{\loss}{L}$ and $\loss \in \R$",
        r"$$y = \mbox{this} \tag{1}$$",
        "Text\n$$\na\n- b\n$$\nand `$$code$$`",
    ],
)
def test_formulas_as_people_type_them_in_jupyter(text):
    page = BeautifulSoup(Markdown("here").rendered(text), "html.parser")
    assert page("math") and not page.select(".unset-formula, li") and "$" not in page.text.replace("$$code$$", "")


def test_a_failing_notebook_leaves_the_last_good_site(here):
    scratch_notebook(here, "1", name="21_good")
    main(["site"])
    before = snapshot(here / "site")
    scratch_notebook(here, "2", name="21_good")
    scratch_notebook(here, "x = 1", "x / 0", name="22_bad")
    with pytest.raises(SystemExit, match=r"22_bad.ipynb, cell 2 failed with ZeroDivisionError: .*\n +x / 0"):
        main(["site"])
    assert snapshot(here / "site") == before


def test_a_build_touches_only_what_it_wrote(here):
    for name in "21_a", "22_b", "23_c":
        scratch_notebook(here, "1", name=name)
    (here / "site").mkdir()
    (here / "site/CNAME").write_bytes(b"mine")
    main(["site"])
    (here / "site/23_c.html").write_bytes(b"edited")
    main(["site", "21_a.ipynb"])
    assert sorted(path.name for path in here.glob("site/[!.]*.*")) == ["21_a.html", "23_c.html", "index.html"]
    before = snapshot(here / "site")
    with pytest.raises(SystemExit, match="23_c.html is in the way"):
        main(["site"])
    assert snapshot(here / "site") == before and before[here / "site/CNAME"] == b"mine"


def test_an_explorer_with_too_many_positions_is_thinned_and_named(here, capsys):
    controls = 'a=cvlab.slider("a", range(1000), start=333), b=cvlab.point("b", ax, range(60), range(60), start=(7, 9))'
    limit = "import cvlab.publish.recording as recording; recording.MOST_FRAMES = 300"
    scratch_notebook(here, limit, SLIDER.format(controls=controls, body="pass"), name="21_big")
    [recorded] = library.recorded([here / "21_big.ipynb"])
    assert "moving has too many positions" in capsys.readouterr().out
    [explorer] = recorded.exhibits
    slider, point = explorer["spec"]["controls"]
    assert [slider["options"][i] for i in (0, slider["start"], -1)] == ["0", "333", "999"]
    assert point["options"][point["start"]] == "(7, 9)" and point["options"][point["columns"] - 1] == "(59, 0)"
    frames = recorded_frames(recorded, explorer, 860)
    assert 100 < len(frames) == len(slider["options"]) * len(point["options"]) <= 300
    for positions, readout in frames.items():
        a, b = map(int, positions.split(","))
        assert readout == f"{{'a': {slider['options'][a]}, 'b': {point['options'][b]}}}"


def test_a_setting_that_fails_is_reported_and_shown(here, capsys):
    scratch_notebook(here, SLIDER.format(controls='a=cvlab.slider("a", [1, 0])', body='1 / values["a"]'), name="21_x")
    main(["site"])
    assert "moving fails at 1 of its settings" in capsys.readouterr().out


def test_an_own_notebook_and_its_text(here):
    unsafe = "</script><img src=x onerror=alert(1)>'\""
    cells = [
        new_markdown_cell("# Mine\n\nIt costs $5 or $6, and $x^2$.\n\n[A lesson](other.ipynb) and [a file](a.csv)"),
        new_code_cell(f"%matplotlib inline\nimport matplotlib.pyplot as plt, sys\nplt.plot([1])\nprint({unsafe!r})"),
        new_code_cell("print('secret' + 'folder', file=sys.stderr)"),
        new_code_cell(SLIDER.format(controls=f"a=cvlab.choice({unsafe!r}, [{unsafe!r}, 2])", body="pass")),
        new_code_cell("display(moving.widget)\nprint('kept' + 'output')"),
        new_code_cell(f"cvlab.poll(cvlab.Poll({unsafe!r}, {{'a': {unsafe!r}}}, 'a'))"),
    ]
    nbformat.write(new_notebook(cells=cells), here / "my é #1.ipynb")
    scratch_notebook(here, "1", name="other")
    main(["site", "."])
    for file in here.glob("site/**/*.html"):
        assert not BeautifulSoup(file.read_bytes(), "html.parser").select("[onerror]"), file
    page = BeautifulSoup((here / "site/my é #1.html").read_bytes(), "html.parser")
    assert "$5 or $6" in page.text and len(page("math")) == 1 and unsafe in page.text and "keptoutput" in page.text
    assert [link["href"] for link in page.select("main p a")] == ["other.html"]
    assert page.select("figure img[src^='data:image/png']")
    assert not [path for path, content in snapshot(here / "site").items() if b"secretfolder" in content]
    nbformat.validate(nbformat.read(here / "site/notebooks/my é #1.ipynb", as_version=4))


def test_a_build_that_cannot_fetch_python_says_so_and_gives_a_site(here, monkeypatch, capsys):
    monkeypatch.setitem(runtime.COMMANDS, runtime.ARCHIVE, ["no-such-program"])
    main(["site", "00"])
    assert "cannot check exercises" in capsys.readouterr().out
    assert (here / "site/00_start_here.html").exists() and not (here / "site/python").exists()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("total = np.sum(x)", "✓ Correct."),
        ("total = 3\ncvlab.check(own, total)", "✓ Correct."),
        ("total = table", "This page cannot make table."),
        ("total = (", "✗ Your code stopped on line 1 with SyntaxError"),
        ("\ntotal = 1 / 0", "✗ Your code stopped on line 2 with ZeroDivisionError"),
        ("raise SystemExit", "✗ Your code stopped on line 1 with SystemExit"),
    ],
)
def test_a_typed_answer_sees_the_lessons_names(typed, message):
    earlier = [
        "import numpy as np, missing, cvlab\ntable = missing.read()",
        "syntax from a later Python",
        "x = [1, 2]\nown = cvlab.Exercise(right=3)",
    ]
    request = {"earlier": earlier, "typed": typed, "check": "cvlab.check(own, total)"}
    assert json.loads(answering.answer(json.dumps(request)))["message"].startswith(message)


def test_a_lazy_import_reaches_the_browser_as_a_plain_one():
    assert _as_python("lazy from numpy import mean\nlazy import math") == "from numpy import mean\nimport math"
