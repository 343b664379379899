"""Two-class data in the plane, and the regions into which a classifier divides it."""

from functools import cache
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from ..core.checks.inputs import Array
from ..core.stump import Stump
from ..fast.neighbours import KNN
from .edges import BACKDROP
from .style import colour, dots

CLASSES = {"a": "diamonds", "b": "crosses"}  # the role and the name of class 0 and of class 1
Polygon = list[tuple[float, float]]


@cache
def _glyph(letter: str) -> Path:
    return TextPath((7, 6), letter, size=11)  # in points, up and to the right of its marker, clear of a ring


def draw_labelled(ax: Axes, X: Array, y: Array) -> None:
    """Class 0 as diamonds and class 1 as crosses, lettered A, B, C, ..., on a `board`."""
    for label, (role, name) in enumerate(CLASSES.items()):
        # A photocopier turns the diamonds' orange to white, so they have a black outline. The crosses are dark.
        outline = {"mec": "black", "mew": 1.1} if name == "diamonds" else {}
        ax.plot(*X[y == label].T, **dots(role, name, ms=8 + 2 * label, zorder=3, **outline))
    # As outlines in a collection: ten Text artists would take longer to draw than all the rest.
    glyphs = [_glyph(letter) for letter in ascii_uppercase[: len(X)]]
    # Each letter is drawn twice: first in thick white, which hides any line that crosses it, and then in black.
    for ink, thickness in [("white", 3), ("black", 0)]:
        letters = PathCollection(glyphs, sizes=[1], offsets=X[: len(glyphs)], offset_transform=ax.transData)
        letters.set(transform=IdentityTransform(), color=ink, lw=thickness, joinstyle="round", zorder=4, clip_on=False)
        ax.add_collection(letters, autolim=False)


def describe_points(X: Array, y: Array) -> str:
    """The picture that `draw_labelled` makes, in words."""
    if len(X) > len(ascii_uppercase):
        raise ValueError(f"There are {len(X)} points, but only {len(ascii_uppercase)} letters. Use fewer points.")
    places = np.array([f"{letter} ({u:g}, {v:g})" for letter, (u, v) in zip(ascii_uppercase, X)])
    lists = [", ".join(places[y == label]) or "none" for label in range(len(CLASSES))]
    return " ".join(f"{name.title()}: {points}." for name, points in zip(CLASSES.values(), lists))


def _clip(polygon: Polygon, a: float, b: float, c: float) -> Polygon:
    """The part where a·x + b·y ≤ c."""
    kept = []
    for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1]):
        start, end = a * x0 + b * y0 - c, a * x1 + b * y1 - c
        if start <= 0:
            kept.append((x0, y0))
        if start * end < 0:
            t = start / (start - end)
            kept.append((x0 + t * (x1 - x0), y0 + t * (y1 - y0)))
    return kept


def _cells(model: Any, X: Array, view: Polygon) -> list[Polygon]:
    """Polygons within which the prediction is constant."""
    if type(model) is Stump:
        a, b = np.eye(2)[model.feature_]
        return [_clip(view, sign * a, sign * b, sign * min(model.threshold_, 1e150)) for sign in (1, -1)]
    cells = []
    points = list(dict.fromkeys(map(tuple, X.tolist())))  # two points in one place share a cell
    for x, y in points:
        cell = view
        for u, v in points:
            cell = _clip(cell, u - x, v - y, (u * u + v * v - x * x - y * y) / 2)
        cells.append(cell)
    return cells


def draw_regions(ax: Axes, model: Any, X: Array) -> None:
    """Shade the axes by the class that `model`, fitted on X, predicts. Exact for the stump and 1-NN."""
    (left, right), (low, high) = ax.get_xlim(), ax.get_ylim()
    if not (type(model) is Stump or (type(model) is KNN and model.k == 1 and not model.standardize)):
        grid = np.meshgrid(np.linspace(left, right, 150), np.linspace(low, high, 150))
        predictions = model.predict(np.reshape(grid, (2, -1)).T).reshape(150, 150)
        ax.contourf(*grid, predictions, [-1, 0.5, 2], colors=list(map(colour, CLASSES)), alpha=0.16).set_gid(BACKDROP)
        return
    cells = [cell for cell in _cells(model, X, [(left, low), (right, low), (right, high), (left, high)]) if cell]
    predictions = model.predict([np.mean(cell, axis=0) for cell in cells])
    for label, role in enumerate(CLASSES):
        paths = [Path([*cell, cell[0]], closed=True) for cell, side in zip(cells, predictions) if side == label]
        if paths:
            region = Path.make_compound_path(*paths)
            ax.add_artist(PathPatch(region, fc=colour(role), ec="none", alpha=0.16, gid=BACKDROP))


def board(ax: Axes, side: int = 7, title: str = "", *, holding: ArrayLike = ()) -> None:
    """Squared paper for a puzzle, from 1 to `side`. It grows, if it must, to hold the points `holding`."""
    coordinates = np.append(holding, [1, side])
    low = int(np.floor(coordinates.min()))
    high = int(np.ceil(coordinates.max()))
    step = 1 + (high - low) // 12
    ticks = range(low, high + 1, step)
    limits = (low - 0.7 * step, high + 0.7 * step)
    ax.set(xlim=limits, ylim=limits, xticks=ticks, yticks=ticks, xlabel="x₁", ylabel="x₂", aspect=1, title=title)
    ax.grid(color="#E4E4E4")
    ax.set_axisbelow(True)  # under the shading too
