"""Vectors, and three dimensions on flat axes, which are far quicker to redraw than matplotlib's 3-D ones."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike

from ..core.checks.inputs import Array
from .style import colour


def seen_from(points: ArrayLike, turn: float, tilt: float = 20) -> Array:
    """Where points (x, y, z) appear on the page, with z upwards. The last axis goes from three numbers to two.

    The scene is turned about z by `turn` degrees, and seen from `tilt` degrees above.
    """
    turn, tilt = np.radians([turn, tilt])
    across = [np.cos(turn), -np.sin(turn), 0]
    up = [np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)]
    return np.asarray(points, dtype=float) @ np.transpose([across, up])


def arrow(ax: Axes, start: ArrayLike, end: ArrayLike, role: str, *, both_ends: bool = False) -> None:
    """An arrow from the point `start` to the point `end`. With `both_ends`, it marks a gap."""
    tail, head = (tuple(point) for point in np.asarray([start, end], dtype=float))
    if tail != head:
        shape = FancyArrowPatch(tail, head, arrowstyle="<|-|>" if both_ends else "-|>", shrinkA=0, shrinkB=0)
        shape.set(mutation_scale=10 if both_ends else 14, color=colour(role), linewidth=1.6, zorder=4)
        ax.add_artist(shape)
