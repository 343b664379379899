"""The files around the code agree with it."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml

import cvlab
from cvlab.commands import course

from .lessons.lesson import load

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_conda_environment_has_the_same_bounds():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    python, *packages, _pip, local = yaml.safe_load(read("environment.yml"))["dependencies"]
    assert [package.replace("-base", "") for package in packages] == project["dependencies"]
    assert python == f"python{project['requires-python']}" and local == {"pip": ["-e ."]}


@pytest.mark.parametrize("page", PAGES + course.lessons(), ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+\.(?:md|ipynb|gif|png|py|yml))[#)]", read(page))
    assert not [link for link in links if not (page.parent / link).exists()]


def test_every_public_name_is_documented_and_every_lesson_listed():
    assert not [name for name in cvlab.__all__ if not re.search(rf"`{name}\b", read("docs/api.md"))]
    assert all(path.name in read("README.md") and path.name in read("docs/teaching.md") for path in course.lessons())


def test_the_figures_show_the_present_explorers():
    for path in course.lessons():
        lesson = load(path.name[:2])
        assert len(list(ROOT.glob(f"figures/{path.stem}*.png"))) == len(lesson.explorers)
        for readout, _ in lesson.first_frames.values():
            assert " ".join(readout.split()) in read("figures/README.md").replace("&#x27;", "'"), "run cvlab figures"
    assert sum(file.stat().st_size for file in ROOT.glob("figures/*")) < 4e6


@pytest.mark.parametrize("page", ["api.md", "contributing.md"])
def test_the_examples_in_the_docs_run(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", read(f"docs/{page}"), re.DOTALL):
        exec(example, names)
    assert "cvlab" in names
