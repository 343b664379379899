"""Find the shipped notebooks, and copy them without touching a student's work."""

import json
from pathlib import Path
from typing import Any

from . import files

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "notebooks").is_dir()
SHIPPED = (PACKAGE if INSTALLED else PACKAGE.parent) / "notebooks"
SHIPPED_DECKS = SHIPPED.with_name("slides")
OWN_COPY = Path("cvlab-course")


def lessons(folder: Path = SHIPPED) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def _holds_lessons(folder: Path) -> bool:
    return any((folder / lesson.name).exists() for lesson in lessons())


def working_folder() -> Path:
    """This folder if it holds the course, or else the one below it that does. Failing that, where a copy belongs."""
    for folder in Path(), Path("notebooks"), OWN_COPY:
        if _holds_lessons(folder):
            return folder
    return OWN_COPY if INSTALLED else SHIPPED


def find(lesson: str) -> Path:
    """A notebook by its path, or a lesson by its number or name: the working copy if there is one."""
    if Path(lesson).is_file():
        return Path(lesson)
    for notebook in [*chosen([]), *lessons()]:
        if lesson.zfill(2) in (notebook.name[:2], notebook.stem, notebook.name):
            return notebook
    last = lessons()[-1].name[:2]
    raise ValueError(f"There is no lesson {lesson!r}. Give a notebook's path, or a number from 00 to {last}.")


def numbered(folder: Path) -> list[Path]:
    """The folder's numbered notebooks, bar those that share a number with one of our lessons there.

    `04_ridge_old.ipynb` and `10_grades.ipynb` are somebody's own work, and no part of the course.
    """
    found = lessons(folder)
    taken = {path.name[:2]: path for path in found if (SHIPPED / path.name).exists()}
    return [path for path in found if taken.get(path.name[:2], path) == path]


def chosen(names: list[str]) -> list[Path]:
    """The notebooks that a command is asked for: by number, path or folder. By default, the course."""
    if not names:
        return numbered(Path()) or numbered(working_folder()) or lessons()
    paths = []
    for name in names:
        paths += sorted(Path(name).glob("*.ipynb")) if Path(name).is_dir() else [find(name)]
    if not paths:
        raise ValueError(f"There is no notebook in {', '.join(names)}.")
    return list({path.resolve(): path for path in paths}.values())


def read(path: Path) -> dict[str, Any]:
    """The notebook, with each cell's source as one string."""
    try:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except ValueError, KeyError, TypeError:
        raise ValueError(f"{path} is not a Jupyter notebook.") from None
    return notebook


def _same_text(own: Path, shipped: Path) -> bool:
    try:
        if shipped.suffix == ".md":
            return own.read_bytes() == shipped.read_bytes()
        mine, theirs = ([cell["source"] for cell in read(path)["cells"] if cell["source"]] for path in (own, shipped))
    except ValueError, OSError:
        return False
    return mine == theirs


def copy(folder: Path) -> str:
    """Add the lessons and decks that `folder` lacks, and report. A notebook that has only been run does not differ."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the course.")
    folder.mkdir(parents=True, exist_ok=True)
    added = []
    different = []
    copies = {lesson: lesson.name for lesson in lessons()}
    if not (folder / "slides").is_file():
        (folder / "slides").mkdir(exist_ok=True)
        copies |= {deck: f"slides/{deck.name}" for deck in sorted(SHIPPED_DECKS.glob("*.md"))}
    for shipped, name in copies.items():
        if files.add(folder / name, shipped.read_bytes()):
            added.append(name)
        elif not _same_text(folder / name, shipped):
            different.append(name)
    report = [f"The course is in {folder.resolve()}"]
    report += [f"  added {name}" for name in added] or ["  nothing was missing"]
    report += [f"  kept your {name}, which differs from the shipped one" for name in different]
    if different:
        report.append("For a fresh copy of a lesson, rename yours and run this again.")
    return "\n".join(report)
