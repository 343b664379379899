"""The files around the code agree with it."""

import ast
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest
import yaml

import cvlab
from cvlab.publish import course

from .lessons.lesson import load

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_route_asks_for_the_same_python():
    version = read(".python-version").strip()
    assert re.fullmatch(r"3\.\d+", version), "Binder reads no other form"
    assert tomllib.loads(read("pyproject.toml"))["project"]["requires-python"] == f">={version}"
    assert yaml.safe_load(read("environment.yml"))["dependencies"] == [f"python={version}", "pip", {"pip": ["-e ."]}]


def imports(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_a_folder_imports_only_from_those_above_it():
    folders = ["core", "fast", "data", "quizzes", "plot", "live", "publish", "commands"]
    for place, folder in enumerate(folders):
        for path in (ROOT / "cvlab" / folder).rglob("*.py"):
            used = {name.split(".")[1] for name in imports(path) if name.startswith("cvlab.")}
            assert used <= set(folders[: place + 1]), path


def test_every_library_that_we_import_is_declared():
    requirements = tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]
    declared = {requirement.split(">")[0] for requirement in requirements}
    modules = {name.split(".")[0] for path in ROOT.glob("cvlab/**/*.py") for name in imports(path)}
    libraries = packages_distributions()
    for module in modules - sys.stdlib_module_names - {"cvlab"}:
        assert libraries[module][0].lower().replace("_", "-") in declared


def test_a_build_holds_the_course_and_nothing_of_the_users(tmp_path):
    for folder in "cvlab", "notebooks", "slides":
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, tmp_path)
    wanted = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("cvlab/**/*.*")}
    wanted |= {f"cvlab/notebooks/{path.name}" for path in course.lessons()}
    wanted |= {f"cvlab/slides/{path.name}" for path in tmp_path.glob("slides/*")}
    for name in (
        "slides/grades.md",
        "notebooks/grades.csv",
        "notebooks/10_grades.ipynb",
        "cvlab/data/grades.csv",
        "grades.py",
    ):
        (tmp_path / name).touch()
    subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(*tmp_path.glob("dist/*.whl")) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("cvlab/")} == wanted
    with tarfile.open(*tmp_path.glob("dist/*.tar.gz")) as sources:
        assert not [name for name in sources.getnames() if "grades" in name]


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
        assert len(list(ROOT.glob(f"figures/{path.stem}*.png"))) == len(lesson.pictures)
        for readout, _ in lesson.first_frames.values():
            assert " ".join(readout.split()) in read("figures/README.md").replace("&#x27;", "'"), "run cvlab figures"
    assert sum(file.stat().st_size for file in ROOT.glob("figures/*")) < 4e6


@pytest.mark.parametrize("page", ["api.md", "teaching.md", "own-data.md"])
def test_the_examples_in_the_docs_run(page):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", read(f"docs/{page}"), re.DOTALL):
        exec(example, names)
    assert "cvlab" in names
