"""Write a class set of puzzles: a PDF to print, and its key as a table."""

import csv
import io
import os
from pathlib import Path

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..core.checks.inputs import whole_number
from ..data.class_set import checked_count, class_set
from ..data.puzzles import Puzzle, checked_points
from ..plot.regions import board, draw_labelled
from . import files
from .puzzle import check_folder, letters

PAGE = (210 / 25.4, 11)  # in inches: as wide as A4 and as tall as Letter, so that it fits on both
LEFT = 0.1  # the margins, as fractions of the page's width
RIGHT = 0.9
SEED_DIGITS = 100  # the seed is part of the files' names, which cannot be of any length

RULES = """Leave out each point in turn, fit to all the others, and predict the class of the point
that was left out. Count the wrong predictions for each of these two classifiers.

A stump makes one vertical or horizontal cut between the training points, and predicts
the commoner class on each side. It takes the cut with the fewest training mistakes.
If several cuts are equally good, take any: they all give the same prediction here.

1-NN predicts the class of the nearest training point, measured in a straight line."""

COLUMNS = ["page", "stump_mistakes", "1nn_mistakes", "stump_wrong", "1nn_wrong", "regenerate"]


def _blank_to_fill(page: Figure, words: str, height: float, start: float) -> None:
    """Some words at the left margin, and a line to write on that runs from `start` to the right margin."""
    page.text(LEFT, height, words, size=12)
    page.add_artist(Line2D([start, RIGHT], [height, height], color="black", lw=0.6))


def _empty_page() -> tuple[Figure, Axes]:
    """All that the pages have in common."""
    page = Figure(figsize=PAGE)
    _blank_to_fill(page, "Name", 0.87, start=0.18)
    page.text(LEFT, 0.84, RULES, size=10.5, va="top", linespacing=1.3)
    paper = page.add_axes((0.14, 0.225, 0.6, 0.44))
    board(paper)
    paper.grid(color="black", lw=0.6, ls=(0, (1, 4)))  # a photocopier would lose the usual pale grey
    _blank_to_fill(page, "(a) How many leave-one-out mistakes does the stump make?", 0.135, start=0.75)
    _blank_to_fill(page, "(b) How many leave-one-out mistakes does 1-NN make?", 0.08, start=0.75)
    return page, paper


def questions(puzzles: list[Puzzle]) -> bytes:
    """The PDF. It is never told the seed, and it has no date, so the same puzzles give the same bytes."""
    file = io.BytesIO()
    metadata = {"Title": "Leave-one-out puzzles", "Creator": "cvlab", "Producer": None, "CreationDate": None}
    with style.context("default"), PdfPages(file, metadata=metadata) as pdf:
        page, paper = _empty_page()
        title = page.text(LEFT, 0.92, "", size=17, weight="bold")
        for number, made in enumerate(puzzles, start=1):
            title.set_text(f"Leave one out: puzzle {number}")
            draw_labelled(paper, made.X, made.y)
            if number == 1:
                paper.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), frameon=False, handletextpad=0.2)
            pdf.savefig(page)
            for artist in [*paper.lines, *paper.collections]:
                artist.remove()
    return file.getvalue()


def key(puzzles: list[Puzzle], seed: int) -> bytes:
    """The CSV file, with one row for each page."""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(COLUMNS)
    for page, made in enumerate(puzzles, start=1):
        counts = [len(made.stump_wrong), len(made.neighbour_wrong)]
        wrong_points = [letters(made.stump_wrong), letters(made.neighbour_wrong)]
        command = f"cvlab puzzle {seed} --points {len(made.y)} --page {page}"
        table.writerow([page, *counts, *wrong_points, command])
    return text.getvalue().encode()


def _refuse_if_different(path: Path, content: bytes) -> None:
    if os.path.lexists(path) and not (path.is_file() and path.read_bytes() == content):
        raise FileExistsError(
            f"kept your {path}, which differs, and wrote nothing, since the PDF and its key must match. "
            "For a fresh pair, rename yours or choose another folder with --out."
        )


def _add_together(contents: dict[Path, bytes]) -> None:
    """Either every file ends up with its content, or none is added."""
    for path, content in contents.items():
        _refuse_if_different(path, content)
    added = []
    try:
        for path, content in contents.items():
            if files.add(path, content):
                added.append(path)
            _refuse_if_different(path, content)  # another program may have got there first
    except BaseException:  # Ctrl-C as well as a full disk
        for path in added:
            path.unlink()
        raise


def write(seed: int, count: int, points: int, folder: Path) -> str:
    """Add the PDF and its key to `folder`, and report. A file that is there already is never replaced."""
    if whole_number("seed", seed, 0) >= 10**SEED_DIGITS:
        raise ValueError(f"The seed is too long for a file's name. Use at most {SEED_DIGITS} digits.")
    name = f"puzzles-{seed}-{checked_points(points)}-set-of-{checked_count('count', count)}"
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)

    puzzles = class_set(seed, count, points)
    contents = {
        folder / f"{name}-key.csv": key(puzzles, seed),
        folder / f"{name}-questions.pdf": questions(puzzles),
    }
    _add_together(contents)
    return "\n".join(map(str, contents))
