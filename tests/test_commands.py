import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import cvlab
from cvlab.commands.main import _with_values_joined, main
from cvlab.publish import course
from cvlab.publish.present import slides

from .puzzle_oracle import verdicts


def test_init_adds_what_is_missing_and_overwrites_nothing(tmp_path, capsys):
    main(["init", str(tmp_path)])
    edited, deleted, only_run, broken, *_ = course.lessons(tmp_path)
    edited.write_bytes(edited.read_bytes().replace(b"return ...", b"return 42"))
    only_run.write_text(json.dumps(json.loads(only_run.read_bytes())), encoding="utf-8")
    broken.write_bytes(b"\xff")
    deleted.unlink()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    capsys.readouterr()
    main(["init", str(tmp_path)])
    assert {path: path.read_bytes() for path in before} == before and deleted.exists()
    assert [line for line in capsys.readouterr().out.splitlines() if "ipynb" in line] == [
        f"  added {deleted.name}",
        *(f"  kept your {path.name}, which differs from the shipped one" for path in (edited, broken)),
    ]


def test_an_init_that_is_cut_short_leaves_only_whole_lessons(tmp_path):
    resource = pytest.importorskip("resource")
    limit = max(path.stat().st_size for path in course.lessons()) - 1
    done = subprocess.run(
        [sys.executable, "-m", "cvlab", "init", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode and "could not be written" in done.stderr
    assert all(path.read_bytes() == (course.SHIPPED / path.name).read_bytes() for path in tmp_path.iterdir())
    main(["init", str(tmp_path)])
    assert [path.read_bytes() for path in course.lessons(tmp_path)] == [path.read_bytes() for path in course.lessons()]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lab --port 8888", "lab --port=8888"),
        ("lab --no-browser mine --ip 127.0.0.1", "lab --no-browser mine --ip=127.0.0.1"),
        ("lab --ServerApp.port 8888 mine", "lab --ServerApp.port=8888 mine"),
        ("lab --prot 8888", "lab --prot=8888"),
        ("present --port 8900 04", "present --port=8900 04"),
        ("present --no-browser 04", "present --no-browser 04"),
    ],
)
def test_an_option_takes_its_value_after_a_space(typed, meant):
    assert _with_values_joined(typed.split()) == meant.split()


def test_notes_in_a_key_or_an_index_are_kept(tmp_path, capsys):
    commands = [["puzzle", "3", "--out", str(tmp_path)], ["figures", "00", "--out", str(tmp_path)]]
    for words in commands * 2:
        main(words)
    assert "kept" not in capsys.readouterr().out
    annotated = [tmp_path / "puzzle-3-10-key.txt", tmp_path / "puzzle-3-10-key.png", tmp_path / "README.md"]
    for path in annotated:
        path.write_bytes(path.read_bytes() + b"my notes")
    for words in commands:
        main(words)
    assert all(path.read_bytes().endswith(b"my notes") for path in annotated)
    assert capsys.readouterr().out.count("kept your") == 3


def test_commands_work_in_an_ascii_locale(tmp_path):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONWARNDEFAULTENCODING": "1"}
    for words in ["init", "my cöurse"], ["init", "my cöurse"], ["puzzle", "1"], ["figures", "10"]:
        command = [sys.executable, "-m", "cvlab", *words]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=True)
        assert os.fsencode(course.PACKAGE) not in done.stderr
    assert len(course.lessons(tmp_path / "my cöurse")) == len(course.lessons())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["present", "44"], "no lesson '44'"),
        (["init", __file__], "is a file"),
        (["present", __file__], "not a Jupyter"),
    ],
)
def test_bad_arguments(words, message):
    with pytest.raises(SystemExit, match=message):
        main(words)


def test_figures_adds_to_its_index_and_spares_any_other_readme(tmp_path):
    for lesson in "10", "0":
        main(["figures", lesson, "--out", str(tmp_path)])
    index = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert [path.name in index for path in tmp_path.glob("[01]*")] == [True] * 4
    with Image.open(next(tmp_path.glob("00*.gif"))) as animation:
        assert animation.n_frames > 10
    (tmp_path / "README.md").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="would be overwritten"):
        main(["figures", "00", "--out", str(tmp_path)])


def test_slides_hold_no_prose_exercises_or_solutions():
    text = "\n".join(cell.source for cell in slides(course.find("05")).cells)
    assert "cvlab.explore" in text and r"\nabla J" in text
    assert not [words for words in ("Try this", "cvlab.check", "Solution", "sklearn") if words in text]


@pytest.mark.parametrize("points", [10, 12, 14])
def test_puzzles_against_brute_force(points):
    made = [cvlab.puzzle(seed, points) for seed in range(50)]
    for puzzle in made:
        assert len(np.unique(puzzle.X, axis=0)) == points
        for possible, wrong in zip(verdicts(puzzle.X, puzzle.y), (puzzle.stump_wrong, puzzle.neighbour_wrong)):
            assert possible == [{label ^ (i in wrong)} for i, label in enumerate(puzzle.y)]
    assert len({puzzle.X.tobytes() for puzzle in made}) == 50
    assert {np.sign(len(puzzle.stump_wrong) - len(puzzle.neighbour_wrong)) for puzzle in made} == {-1, 1}
    assert (cvlab.puzzle(7, points).X == made[7].X).all()


def test_the_question_picture_does_not_give_the_seed_away(tmp_path, monkeypatch):
    monkeypatch.setattr("cvlab.publish.puzzle.puzzle", lambda _, points, one=cvlab.puzzle: one(0, points))
    for seed in "12":
        main(["puzzle", seed, "--out", str(tmp_path)])
    first, second = (file.read_bytes() for file in tmp_path.glob("*question.png"))
    assert first == second


def test_the_puzzle_key_matches_the_puzzle(tmp_path):
    main(["puzzle", "3", "--out", str(tmp_path)])
    key = (tmp_path / "puzzle-3-10-key.txt").read_text(encoding="utf-8")
    assert f"1-NN: {len(cvlab.puzzle(3).neighbour_wrong)} of 10 wrong" in key and len(list(tmp_path.glob("*.png"))) == 2
