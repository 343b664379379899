"""Let the data fill the axes, and put an arrow at the edge wherever something leaves them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from ..core.checks.inputs import Array

BACKDROP = "backdrop"  # the gid of an artist that is meant to run off the panel, as contours do
EXIT = "exit"  # the gid of the arrows
SLACK = 0.004  # of the panel, which is about a pixel
SPACING = 0.04  # of the panel, between two arrows of one colour

_UPWARDS = Path([(0, 0), (3, -4), (0.9, -4), (0.9, -9), (-0.9, -9), (-0.9, -4), (-3, -4), (0, 0)], closed=True)
# By the edge that they point at: its axis, and its place on that axis.
ARROWS = {
    edge: MarkerStyle(_UPWARDS.transformed(Affine2D().rotate_deg(angle)))
    for edge, angle in {(1, 1): 0, (0, 0): 90, (1, 0): 180, (0, 1): 270}.items()
}


def span(*values: ArrayLike, margin: float = 0.05, log: bool = False) -> tuple[float, float]:
    """Limits for an axis that hold all these values, with a margin. A limit of exactly zero gets no margin."""
    numbers = np.concatenate([np.ravel(each) for each in values]).astype(float)
    numbers = numbers[np.isfinite(numbers) & ((numbers > 0) | (not log))]
    if not len(numbers):
        raise ValueError(f"There is no {'positive' if log else 'finite'} number to set the limits by.")
    if log:
        low, high = np.log([numbers.min(), numbers.max()])
        room = margin * (high - low) or 1
        return float(np.exp(low - room)), float(np.exp(high + room))
    low = float(numbers.min())
    high = float(numbers.max())
    if low == high:
        return low - 1, high + 1
    room = margin * (high - low)
    return low - room if low else 0, high + room if high else 0


def _shapes(ax: Axes) -> Iterator[tuple[Array, bool, Any]]:
    """For each thing drawn: its points as fractions of the panel, whether a line joins them, and its colour."""
    from_data = ax.transScale + ax.transLimits
    artists: list[Any] = [*ax.lines, *ax.patches, *ax.collections]
    for artist in artists:
        if artist.get_gid() in (BACKDROP, EXIT) or not (artist.get_visible() and artist.get_clip_on()):
            continue
        if isinstance(artist, Line2D):
            transform = artist.get_transform()
            to_panel = from_data if transform is ax.transData else transform - ax.transAxes
            yield to_panel.transform(artist.get_xydata()), artist.get_linestyle() != "None", artist.get_color()
        elif isinstance(artist, PathCollection) and artist.get_offset_transform() is ax.transData:
            yield from_data.transform(np.ma.filled(artist.get_offsets(), np.nan)), False, _colour(artist)
        elif isinstance(artist, LineCollection | PolyCollection):
            for path in artist.get_paths():
                yield (artist.get_transform() - ax.transAxes).transform(path.vertices), True, _colour(artist)
        elif artist in ax.patches and not isinstance(artist, FancyArrowPatch):
            path = artist.get_path()
            corners = path.vertices if path.codes is None else path.vertices[path.codes != Path.CLOSEPOLY]
            yield (artist.get_transform() - ax.transAxes).transform(corners), False, _colour(artist)


def _colour(artist: Any) -> Any:
    colours = np.vstack([np.reshape(artist.get_facecolor(), (-1, 4)), np.reshape(artist.get_edgecolor(), (-1, 4))])
    return next((tuple(rgba) for rgba in colours if rgba[3] > 0), "black")


def _is_outside(points: Array) -> Any:
    return (abs(points - 0.5) > 0.5 + SLACK).any(axis=1)


def _with_corners_in_view(points: Array) -> Array:
    """A segment may cross the panel although both of its ends are outside. Give it a corner inside."""
    is_outside = _is_outside(points)
    starts = np.flatnonzero(is_outside[:-1] & is_outside[1:])
    move = points[starts + 1] - points[starts]
    with np.errstate(divide="ignore", invalid="ignore"):
        at_edges = np.stack([-points[starts] / move, (1 - points[starts]) / move])  # as shares of the segment
    enters = at_edges.min(axis=0).max(axis=1, initial=0)
    leaves = at_edges.max(axis=0).min(axis=1, initial=1)
    crosses = enters < leaves
    halfway = (enters[crosses] + leaves[crosses]) / 2
    corners = points[starts[crosses]] + halfway[:, None] * move[crosses]
    return np.insert(points, starts[crosses] + 1, corners, axis=0)


def _exits(points: Array, is_joined: bool) -> Array:
    """Points just past the edge: where a line crosses it, or else the points that are outside themselves."""
    if not _is_outside(points).any():
        return points[:0]
    points = np.clip(points, -1e9, 1e9)
    if is_joined:
        points = _with_corners_in_view(points)
    is_number: Any = ~np.isnan(points).any(axis=1)
    is_outside = _is_outside(points) & is_number
    if not is_joined:
        return points[is_outside]

    is_inside = is_number & ~is_outside
    leaving = np.flatnonzero(is_inside[:-1] & is_outside[1:])
    entering = np.flatnonzero(is_outside[:-1] & is_inside[1:])
    inner = points[np.r_[leaving, entering + 1]]
    move = points[np.r_[leaving + 1, entering]] - inner
    with np.errstate(divide="ignore"):
        share = abs((0.5 + np.where(move > 0, 1, -1) * (0.5 + 2 * SLACK) - inner) / move).min(axis=1)
    crossings = inner + share[:, None] * move

    # A gap starts a new piece of the line. A piece with no corner in view is marked where it comes nearest.
    piece = np.cumsum(~is_number)
    distance = abs(points - 0.5).max(axis=1)
    unseen = np.setdiff1d(piece[is_outside], piece[is_inside])
    pieces = [np.flatnonzero((piece == number) & is_number) for number in unseen]
    return np.vstack([crossings, *(points[rows[distance[rows].argmin()]] for rows in pieces)])


def mark_exits(ax: Axes) -> None:
    """Add an arrow, in the same colour, wherever a curve, a point or a bar leaves the panel."""
    if ax.name != "rectilinear":
        return
    ax.get_xlim()  # settles the limits, if they follow the data
    places: dict[tuple[str, int, int], dict[int, float]] = {}
    for points, is_joined, colour in _shapes(ax):
        for point in _exits(points, is_joined).tolist():
            axis = int(abs(point[1] - 0.5) >= abs(point[0] - 0.5))
            along = min(1, max(0, point[1 - axis]))
            places.setdefault((to_hex(colour), axis, int(point[axis] > 0.5)), {})[round(along / SPACING)] = along
    for (colour, axis, end), spaced in places.items():
        across = [end] * len(spaced)
        x, y = (list(spaced.values()), across) if axis else (across, list(spaced.values()))
        arrows = Line2D(x, y, ls="", marker=ARROWS[axis, end], ms=22, color=colour, mec="white", mew=0.5, zorder=7)
        arrows.set(transform=ax.transAxes, clip_on=False, in_layout=False, gid=EXIT)
        ax.add_artist(arrows)
