"""Words on a picture, beside the thing that they name, so that the eye need not go to a legend."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from ..core.checks.inputs import Array
from .style import colour, ring

DIRECTIONS = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0), "centre": (0, 0)}
BACKING = {"boxstyle": "square,pad=0.1", "facecolor": "white", "edgecolor": "none", "alpha": 0.75}


def _dark_enough(color: Any) -> Any:
    """The colour, darkened if it is too pale to read on white."""
    rgb = np.array(to_rgb(color))
    luminance = rgb**2.2 @ [0.21, 0.72, 0.07]
    return tuple(rgb * min(1, 0.17 / max(luminance, 0.01)) ** (1 / 2.2))


def _direction(side: str) -> Array:
    words = side.split()
    if not words or set(words) - DIRECTIONS.keys():
        raise ValueError(f"There is no side {side!r}. Choose from {', '.join(DIRECTIONS)}, or two, as in 'above left'.")
    return np.sum([DIRECTIONS[word] for word in words], axis=0)


class Label(Text):
    """It finds its place when it is drawn: inside the panel, and clear of the labels made before it."""

    def __init__(self, curve: Line2D, text: str, at: float, side: str, gap: float) -> None:
        super().__init__(text=text, color=_dark_enough(curve.get_color()), bbox=BACKING, zorder=6)
        self.set(transform=IdentityTransform(), clip_on=False, in_layout=False, verticalalignment="bottom")
        self.curve = curve
        self.at = at
        self.direction = _direction(side)
        self.gap = gap  # in points
        self.box: Bbox | None = None  # where it was last put, as fractions of the panel

    def _in_view(self, ax: Axes) -> Array:
        """Points along the part of the curve that is in view, as fractions of the panel."""
        corners = (self.curve.get_transform() - ax.transAxes).transform(np.asarray(self.curve.get_xydata()))
        steps = np.linspace(0, len(corners) - 1, 201)
        points = np.column_stack([np.interp(steps, range(len(corners)), values) for values in corners.T])
        in_view = points[(abs(points - 0.5) <= 0.501).all(axis=1)]
        return in_view if len(in_view) else np.clip(np.nan_to_num(points), 0, 1)

    def place(self, renderer: Any) -> Bbox:
        ax: Any = self.axes
        points = self._in_view(ax)
        i = round(self.at * (len(points) - 1))
        pixels = np.array(self.get_window_extent(renderer).size)
        gap = renderer.points_to_pixels(self.gap)
        run, rise = (points[min(i + 6, len(points) - 1)] - points[max(i - 6, 0)]) * ax.bbox.size
        if (run or rise) and self.direction.any():  # step off at right angles, so as to clear a sloping curve
            normal = np.array([rise, -run]) / np.hypot(run, rise)
            normal *= 1 if normal @ self.direction >= 0 else -1
            offset = normal * (gap + abs(normal) @ pixels / 2)
        else:
            offset = self.direction * (pixels / 2 + gap / max(1, np.hypot(*self.direction)))
        size = pixels / ax.bbox.size
        wanted = points[i] + offset / ax.bbox.size - size / 2
        left, bottom = np.clip(wanted, 0.01, np.maximum(0.01, 0.99 - size))

        earlier = ax.texts[: list(ax.texts).index(self)]
        taken = [text.box for text in earlier if isinstance(text, Label) and text.box is not None]
        heights = [bottom, *(box.y1 + 0.01 for box in taken), *(box.y0 - size[1] - 0.01 for box in taken)]
        heights.sort(key=lambda height: abs(height - bottom))
        boxes = [Bbox.from_bounds(left, height, *size) for height in heights if 0 <= height <= 1 - size[1]]
        free = (box for box in boxes if not any(map(box.overlaps, taken)))
        self.box = next(free, None) or Bbox.from_bounds(left, bottom, *size)
        self.set_position(ax.transAxes.transform(self.box.p0))
        return self.box

    def draw(self, renderer: Any) -> None:
        if self.get_visible():
            self.place(renderer)
            super().draw(renderer)


def label_curve(curve: Line2D, text: str, *, at: float = 0.8, side: str = "above") -> None:
    """Name a curve from `ax.plot`, `axvline` or `axhline`, in its colour, at this fraction of its visible length."""
    if not 0 <= at <= 1:
        raise ValueError(f"at is {at!r}. Give a fraction of the curve, from 0 to 1.")
    if not isinstance(curve, Line2D) or curve.axes is None:
        raise TypeError(f"curve is {curve!r:.40}. Pass one drawn line, as in [curve] = ax.plot(x, y).")
    curve.axes.add_artist(Label(curve, text, at, side, gap=3))


def label(ax: Axes, x: float, y: float, text: str, role: str = "slider", *, side: str = "above") -> None:
    """Write beside the point (x, y), in a role's colour. `side` is as "above", "below left" or "centre"."""
    point = Line2D([x], [y], color=colour(role), transform=ax.transData)
    ax.add_artist(Label(point, text, 0, side, gap=9))


def mark(ax: Axes, x: float, y: float, text: str, role: str = "slider", *, side: str = "above") -> None:
    """Put a ring around the point (x, y), and name it."""
    ax.plot(x, y, **ring(role=role, zorder=5))
    label(ax, x, y, text, role, side=side)
