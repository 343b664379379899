import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from cvlab.commands.main import _with_values_joined, main
from cvlab.publish import course

from .browser import scratch_notebook


def test_init_adds_what_is_missing_and_overwrites_nothing(tmp_path, capsys):
    main(["init", str(tmp_path)])
    edited, deleted, only_run, broken, *_ = course.lessons(tmp_path)
    edited.write_bytes(edited.read_bytes().replace(b"return ...", b"return 42"))
    only_run.write_text(json.dumps(json.loads(only_run.read_bytes())), encoding="utf-8")
    broken.write_bytes(b"\xff")
    deleted.unlink()
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    capsys.readouterr()
    main(["init", str(tmp_path)])
    assert {path: path.read_bytes() for path in before} == before and deleted.exists()
    assert [line for line in capsys.readouterr().out.splitlines() if "ipynb" in line] == [
        f"  added {deleted.name}",
        *(f"  kept your {path.name}, which differs from the shipped one" for path in (edited, broken)),
    ]


def test_init_copies_the_decks_and_keeps_an_edited_one(tmp_path, capsys):
    main(["init", str(tmp_path)])
    assert {path.name for path in tmp_path.glob("slides/*")} == {path.name for path in course.SHIPPED_DECKS.iterdir()}
    (tmp_path / "slides/00_start_here.md").write_bytes(b"# Mine")
    main(["init", str(tmp_path)])
    assert "kept your slides/00_start_here.md" in capsys.readouterr().out
    assert (tmp_path / "slides/00_start_here.md").read_bytes() == b"# Mine"


def test_commands_prefer_the_copy_in_this_folder(tmp_path, monkeypatch, capsys):
    source = "%matplotlib inline\nimport cvlab\ndisplay('hello')\ncvlab.show(cvlab.panels()[0], 'My own picture')"
    for name in "04_ridge_lambda_curve", "04_ridge_old", "14_mine", "grades":
        scratch_notebook(tmp_path, source, name=name)
    monkeypatch.chdir(tmp_path)
    assert [path.stem for path in course.chosen([])] == ["04_ridge_lambda_curve", "14_mine"]
    assert course.find("5").parent == course.SHIPPED
    main(["figures", "04"])
    assert "ran 04_ridge_lambda_curve.ipynb" in capsys.readouterr().out
    assert "My own picture" in (tmp_path / "figures/README.md").read_text(encoding="utf-8")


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
    assert all(path.read_bytes() == (course.SHIPPED / path.name).read_bytes() for path in tmp_path.glob("*.*"))
    main(["init", str(tmp_path)])
    assert [path.read_bytes() for path in course.lessons(tmp_path)] == [path.read_bytes() for path in course.lessons()]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lab --port 8888", "lab --port=8888"),
        ("lab --no-browser mine --ip 127.0.0.1", "lab --no-browser mine --ip=127.0.0.1"),
        ("lab --ServerApp.port 8888 mine", "lab --ServerApp.port=8888 mine"),
        ("lab --prot 8888", "lab --prot=8888"),
    ],
)
def test_an_option_takes_its_value_after_a_space(typed, meant):
    assert _with_values_joined(typed.split()) == meant.split()


def test_notes_in_an_index_are_kept(tmp_path, capsys):
    words = ["figures", "00", "--out", str(tmp_path)]
    main(words)
    main(words)
    assert "kept your" not in capsys.readouterr().out
    annotated = [tmp_path / "README.md"]
    for path in annotated:
        path.write_bytes(path.read_bytes() + b"my notes")
    main(words)
    assert all(path.read_bytes().endswith(b"my notes") for path in annotated)
    assert capsys.readouterr().out.count("kept your") == 1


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
        (["site", "00", "--out", __file__], "is a file"),
        (["present", "00", "--room-port", "9000"], "need --room"),
        (["present", "00", "--room", "--room-ip", "127.0.0.1", "--room-address", "vote.test"], "whole address"),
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
    assert all(path.name in index for path in tmp_path.glob("[01]*")) and list(tmp_path.glob("10*still_1.png"))
    with Image.open(next(tmp_path.glob("00*.gif"))) as animation:
        assert animation.n_frames > 10
    (tmp_path / "README.md").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="would be overwritten"):
        main(["figures", "00", "--out", str(tmp_path)])


def test_lab_finds_the_sliders_extension_when_uv_layers_an_environment_over_ours(tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    main(["lab", str(tmp_path)])
    monkeypatch.setattr("jupyter_core.paths.ENV_JUPYTER_PATH", [str(tmp_path)])
    main(["lab", str(tmp_path)])
    usual, layered = map(set, launches)
    [added] = layered - usual
    option, folder = added.split("=", 1)
    assert option == "--LabApp.extra_labextensions_path"
    assert {"anywidget", "@jupyter-widgets"} <= set(os.listdir(folder))
