"""Decks that an instructor writes, or has not written."""

import json
import subprocess
from pathlib import Path

import pytest

from cvlab.publish import course, files, library
from cvlab.publish.decks.deck import assemble
from cvlab.publish.decks.positions import _position

from ..browser import scratch_notebook

NOTEBOOK = [
    "import cvlab\nimport warnings\nwarnings.warn('careful')\nprint('printed')",
    """fig, ax = cvlab.panels(height=1.5)
@cvlab.explore(fig, K=cvlab.slider("K", [2, 5]), fold=cvlab.slider("fold", lambda K: range(1, K + 1)))
def folds(ax, K, fold):
    return f"{fold} of {K}"
""",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "cvlab.poll(cvlab.Poll('Last of all?', {'yes': '', 'no': ''}, 'yes'))",
]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "slides").mkdir()
    return folder / scratch_notebook(folder, *NOTEBOOK, name="mine")


@pytest.fixture
def with_deck(notebook):
    deck = notebook.parent / "slides/mine.md"

    def slides(text):
        deck.write_bytes(text if isinstance(text, bytes) else text.encode())
        return assemble([notebook]).slides

    yield slides
    deck.unlink()


def kinds(slides):
    return [(slide["poll"] or slide["picture"] or {}).get("kind") for slide in slides]


def test_with_no_deck_every_poll_and_picture_gets_a_slide(notebook):
    assert kinds(assemble([notebook]).slides) == [None, "explorer", "image", "poll"]


def test_what_a_deck_does_not_name_or_skip_comes_at_its_end(with_deck):
    slides = with_deck('# Mine\n```toml\nskip = ["image"]\n```\n## Folds\n```toml\npicture = "folds"\n```')
    assert kinds(slides) == [None, "explorer", "poll"]


def test_moves_build_on_each_other_and_a_windows_file_is_the_same(with_deck):
    text = """## λ
```python
# not a heading
```
```toml
picture = "folds"
at = { K = 5 }
moves = [{ to = { fold = 4 }, see = "a" }, { to = { K = 2 }, see = "b" }]
```"""
    slide = with_deck(text)[0]
    assert slide["stops"] == [[1, 0], [1, 3], [0, 1]] and slide["moves"][0]["words"] == "fold to 4"
    assert with_deck(text.replace("\n", "\r\n").encode("utf-8-sig"))[0] == slide


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('picture = "fold"', "line 1: mine.ipynb has no picture 'fold'. It has: folds, image"),
        ("poll = 2", "has no poll 2"),
        ('picture = "folds"\nat = { k = 2 }', "no control 'k'. Choose from K, fold"),
        ('picture = "folds"\nat = { fold = 4 }', "fold cannot be 4, only 1, 2"),
        ('picture = "image"\nat = { K = 2 }', "is a still"),
        ('picture = "folds"\nmoves = [{ K = 2 }]', "write each move as"),
        ("minuts = 2", "no setting 'minuts'"),
        ('minutes = "two"', "minutes cannot be 'two'"),
        ("picture = folds", "line 2: the settings are not TOML"),
    ],
)
def test_a_fault_in_a_deck_is_named(with_deck, settings, message):
    with pytest.raises(ValueError, match=message):
        with_deck(f"## Title\n```toml\n{settings}\n```")


def test_values_are_found_as_the_controls_show_them():
    assert _position(["10⁻⁶", "2.5·10⁻⁶", "0.001", "1,580"], 2e-6) == 1
    assert _position(["10⁻⁶", "0.001", "1,580"], 1500) == 2
    assert _position(["(0, −1)", "(1, −1)", "(0, 1)"], [0.9, -1]) == 1
    assert _position(["2", "LOO"], "LOO") == 1
    assert _position(["1", "2"], 3) is None


def test_a_released_notebook_that_our_deck_does_not_fit_is_still_presented(tmp_path, capsys):
    name = "07_what_regression_estimates.ipynb"
    shown = subprocess.run(["git", "show", f"6b21735:notebooks/{name}"], cwd=course.PACKAGE, capture_output=True)
    if shown.returncode:
        pytest.skip("commit 6b21735 is not in this copy's git history")
    old = json.loads(shown.stdout)
    last = next(i for i, cell in enumerate(old["cells"]) if "cvlab.explore" in "".join(cell["source"]))
    files.write(tmp_path / name, json.dumps(old | {"cells": old["cells"][: last + 1]}).encode())
    course.copy(Path(tmp_path))
    slides = assemble([tmp_path / name]).slides
    assert "does not fit" in capsys.readouterr().out
    assert len(slides) == 1 + len(library.recorded([tmp_path / name])[0].exhibits)
