"""Find the shipped notebooks, and copy them without touching a student's work."""

import json
from pathlib import Path
from typing import Any

from . import files

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = (PACKAGE / "notebooks").is_dir()
SHIPPED = (PACKAGE if INSTALLED else PACKAGE.parent) / "notebooks"
OWN_COPY = Path("cvlab-course")


def lessons(folder: Path = SHIPPED) -> list[Path]:
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def working_folder() -> Path:
    """In a checkout, its notebooks. Otherwise this folder if it holds the course, or one below it."""
    if not INSTALLED:
        return SHIPPED
    return Path() if any(Path(lesson.name).exists() for lesson in lessons()) else OWN_COPY


def find(lesson: str) -> Path:
    """A notebook by its path, or a lesson by its number or name: the working copy if there is one."""
    if Path(lesson).is_file():
        return Path(lesson)
    for shipped in lessons():
        if lesson.zfill(2) in (shipped.name[:2], shipped.stem, shipped.name):
            own = working_folder() / shipped.name
            return own if own.is_file() else shipped
    raise ValueError(
        f"There is no lesson {lesson!r}. Give a notebook's path, or a number from 00 to {len(lessons()) - 1}."
    )


def read(path: Path) -> dict[str, Any]:
    """The notebook, with each cell's source as one string."""
    try:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is not a Jupyter notebook.") from None
    return notebook


def _same_text(own: Path, shipped: Path) -> bool:
    try:
        mine, theirs = ([cell["source"] for cell in read(path)["cells"] if cell["source"]] for path in (own, shipped))
    except (ValueError, OSError):
        return False
    return mine == theirs


def copy(folder: Path) -> str:
    """Add the lessons that `folder` lacks, and report. Running a notebook does not make it differ; editing does."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the course.")
    folder.mkdir(parents=True, exist_ok=True)
    added = []
    different = []
    for shipped in lessons():
        own = folder / shipped.name
        if files.add(own, shipped.read_bytes()):
            added.append(own.name)
        elif not _same_text(own, shipped):
            different.append(own.name)
    report = [f"The course is in {folder.resolve()}"]
    report += [f"  added {name}" for name in added] or ["  nothing was missing"]
    report += [f"  kept your {name}, which differs from the shipped one" for name in different]
    if different:
        report.append("For a fresh copy of a lesson, rename yours and run this again.")
    return "\n".join(report)
