"""Write a puzzle's question and its answer key."""

from pathlib import Path
from string import ascii_uppercase

from ..core.checks.inputs import Array
from ..data.class_set import checked_count, class_set
from ..data.puzzles import puzzle
from ..live.canvas import Canvas
from ..live.images import png
from ..plot.regions import board, describe_points, draw_labelled
from ..plot.style import panels, ring
from . import files

QUESTION = """Leave out each point in turn,
and fit to all the others.

How many mistakes are made by

(a) a stump: the one vertical or
horizontal cut with the fewest
training mistakes?

(b) 1-NN: the label of the nearest
point, in a straight line?"""


def letters(rows: Array) -> str:
    """These points, by the letters that they have in the picture."""
    return ", ".join(ascii_uppercase[row] for row in rows) or "none"


def check_folder(folder: Path) -> None:
    """Refuse a place that can never be a folder, before any work is done."""
    for path in [folder, *folder.parents]:
        if path.is_file():
            raise ValueError(f"{path} is a file. Give --out a folder.")


def write(seed: int, points: int, folder: Path, page: int | None = None) -> str:
    """Add the three files to `folder`, and report. One that is there already may hold notes, so it stays.

    With `page`, the puzzle is the one on that page of the seed's class set.
    """
    check_folder(folder)
    if page is None:
        made = puzzle(seed, points)
        heading = f"Puzzle {seed}"
        stem = f"puzzle-{seed}-{points}"
    else:
        made = class_set(seed, checked_count("page", page), points)[-1]
        heading = f"Class set {seed}, page {page}"
        stem = f"puzzle-{seed}-{points}-page-{page}"

    question, (paper, text) = panels(2, height=4.4)
    board(paper, title="Leave one out")  # not the seed, from which a student could make the key
    draw_labelled(paper, made.X, made.y)
    text.text(0, 0.5, QUESTION, va="center", size=13, linespacing=1.4)
    text.set_axis_off()

    key, boards = panels(2, height=4.4)
    lines = [f"{heading}. {describe_points(made.X, made.y)}"]
    for ax, name, wrong in zip(boards, ["Stump", "1-NN"], [made.stump_wrong, made.neighbour_wrong]):
        board(ax, title=f"{name}: {len(wrong)} of {points} wrong")
        draw_labelled(ax, made.X, made.y)
        ax.plot(*made.X[wrong].T, **ring("wrong when left out", "validation", ms=17))
        lines.append(f"{ax.get_title()} ({letters(wrong)})")

    contents = {
        "question.png": png(Canvas(question).picture()),
        "key.png": png(Canvas(key).picture()),
        "key.txt": "\n".join([*lines, ""]).encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    report = []
    for name, content in contents.items():
        path = folder / f"{stem}-{name}"
        if files.add(path, content) or path.read_bytes() == content:
            report.append(str(path))
        else:
            report.append(f"kept your {path}, which differs. For a fresh one, rename yours and run this again.")
    return "\n".join(report)
