"""Find a notebook's deck, and a deck's notebooks. Decks are in the folder `slides`."""

import re
from pathlib import Path

from .. import course
from .source import DeckError

LECTURES = "lecture_*.md"


def _deck_folders(notebook: Path) -> list[Path]:
    folder = notebook.resolve().parent
    beside = [folder.parent / "slides"] if folder.name == "notebooks" else []
    return [folder / "slides", *beside, course.SHIPPED_DECKS]


def _notebook_folders(deck: Path) -> list[Path]:
    folder = deck.resolve().parent
    if folder == course.SHIPPED_DECKS:
        return [course.working_folder(), course.SHIPPED]
    return [folder.parent, folder.parent / "notebooks", folder, course.SHIPPED]


def deck_of(notebook: Path) -> Path | None:
    return next(filter(Path.is_file, (folder / f"{notebook.stem}.md" for folder in _deck_folders(notebook))), None)


def notebook_of(deck: Path) -> Path | None:
    return next(filter(Path.is_file, (folder / f"{deck.stem}.ipynb" for folder in _notebook_folders(deck))), None)


def lender(deck: Path, lesson: str) -> Path:
    """The notebook whose slides this deck reuses, by its number or its name."""
    for folder in _notebook_folders(deck):
        for notebook in [*course.numbered(folder), *folder.glob("*.ipynb")]:
            if lesson in (notebook.stem, notebook.name.partition("_")[0]):
                return notebook
    raise DeckError(f"{deck.name} reuses slides of {lesson!r}, but there is no such notebook.")


def lectures(notebook: Path) -> list[Path]:
    """The decks for whole lectures that go with this notebook's folder."""
    found = {deck.name: deck for folder in _deck_folders(notebook)[::-1] for deck in folder.glob(LECTURES)}
    return [found[name] for name in sorted(found)]


def find(name: str) -> Path:
    """A lecture by its name, with or without "lecture_", or else what `course.find` gives."""
    for deck in lectures(course.chosen([])[0]):
        if name.replace("-", "_") in (deck.stem, deck.stem.removeprefix("lecture_")):
            return deck
    return course.find(name)


def is_as_shipped(deck: Path) -> bool:
    shipped = course.SHIPPED_DECKS / deck.name
    return shipped.is_file() and shipped.read_bytes() == deck.read_bytes()


def title(path: Path) -> str:
    """The first heading of a deck or a notebook, or else its name."""
    if path.suffix == ".md":
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    else:
        text = "\n".join(cell["source"] for cell in course.read(path)["cells"] if cell["cell_type"] == "markdown")
    return [*re.findall(r"^# +(.+)", text, re.MULTILINE), path.stem][0]
