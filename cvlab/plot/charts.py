"""Drawing chores that several lessons share. Each is quick enough to redo on every slider move."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import FuncFormatter, NullLocator
from numpy.typing import ArrayLike

from ..core.checks.inputs import Array
from .edges import BACKDROP
from .style import colour, dots, line
from .text import RAISED, tick_labels

THICKNESS = {"training": 0.4, "validation": 0.85, "test": 0.85}


def boxes(ax: Axes, left: ArrayLike, right: ArrayLike, low: ArrayLike, high: ArrayLike, role: str,
          label: str | None = None, alpha: float = 1) -> PathPatch:  # fmt: skip
    """Many rectangles as one artist, which leaves the axes' limits alone."""
    x0, x1, y0, y1 = np.broadcast_arrays(np.ravel(left), np.ravel(right), np.ravel(low), np.ravel(high))
    path = Path.make_compound_path_from_polys(np.array([[x0, x1, x1, x0], [y0, y0, y1, y1]]).T)
    patch = PathPatch(path, facecolor=colour(role), edgecolor="none", alpha=alpha, label=label)
    ax.add_artist(patch)
    return patch


def histogram(ax: Axes, values: ArrayLike, edges: ArrayLike, role: str, label: str | None = None) -> None:
    """The percentage of `values` in each bin. The end bins take any overflow, and an arrow then points outwards."""
    bins = np.asarray(edges, dtype=float)
    values = np.asarray(values)
    counts = np.histogram(np.clip(values, bins[0], bins[-1]), bins)[0]
    heights = 100 * counts / counts.sum()
    outline = Path(np.column_stack([np.repeat(bins, 2), np.pad(np.repeat(heights, 2), 1)]))
    style = {"fc": (colour(role), 0.25), "ec": colour(role), "ls": line(role)["ls"], "lw": 1.4, "label": label}
    ax.add_artist(PathPatch(outline, **style))
    for end, marker, overflows in [(0, "<", np.min(values) < bins[0]), (-1, ">", np.max(values) > bins[-1])]:
        if overflows:
            ax.plot(bins[end], heights[end], **dots(role, marker=marker, ms=8, clip_on=False))
    ax.update_datalim(outline.vertices)
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.autoscale_view()


def draw_splits(ax: Axes, splits: Iterable[Sequence[Array]], current: int | None = None) -> None:
    """One strip for each split, from y = 1 down to y = 0, with row i between x = i and i + 1.

    A split is (train, validation) or (train, validation, test). Training rows are a thin band, validation
    rows a thick one and test rows a hatched one. Strip number `current` is framed.
    """
    strips = list(splits)
    height = 1 / len(strips)
    member = np.zeros((3, len(strips), 3 + max(rows.max(initial=0) for split in strips for rows in split)), dtype=bool)
    for k, split in enumerate(strips):
        for part, rows in enumerate(split):
            member[part, k, rows + 1] = True
    for role, mask in zip(THICKNESS, member):
        if mask.any():
            strip, edge = np.diff(mask).nonzero()  # a run's start, then its end
            middle, half = 1 - (strip[::2] + 0.5) * height, THICKNESS[role] * height / 2
            patch = boxes(ax, edge[::2], edge[1::2], middle - half, middle + half, role, f"{role} rows")
            if role == "test":
                patch.set(hatch="////", edgecolor="white", linewidth=0)
    if current is not None:
        top, end = 1 - current * height, member.shape[2] - 2
        ax.plot([0, end, end, 0, 0], [top, top, top - height, top - height, top], color="black", lw=1.4, clip_on=False)


def log_axis(ax: Axes, which: str = "x", ticks: Sequence[float] | None = None) -> None:
    """A logarithmic axis labelled 0.1, 1, 10, with no minor ticks."""
    ax.set(**{f"{which}scale": "log"})
    axis = ax.xaxis if which == "x" else ax.yaxis
    if ticks is not None:
        axis.set_ticks(ticks)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: _power(value)))


def _power(value: float) -> str:
    if 1e-3 <= value < 1e5:
        return f"{value:,g}"
    mantissa, exponent = f"{value:.0e}".split("e")
    raised = str(int(exponent)).translate(RAISED)
    return f"10{raised}" if mantissa == "1" else f"{mantissa}·10{raised}"


def sticks(ax: Axes, x: ArrayLike, start: ArrayLike, end: ArrayLike, role: str) -> None:
    """A thin vertical line at each x, as for residuals."""
    bundle(ax, [x, x], [start, end], **line(role, lw=1, ls="-"))


def bundle(ax: Axes, x: Any, y: Any, **style: Any) -> None:
    """`ax.plot(x, y)` for many columns, as one artist with one entry in the legend."""
    xs, ys = np.broadcast_arrays(np.transpose(x), np.transpose(y))
    ax.plot(*(np.column_stack([values, np.full(len(values), np.nan)]).ravel() for values in (xs, ys)), **style)


def draw_valley(ax: Axes, A: Array, best: Array) -> None:
    """Contours of ‖Aβ − y‖² for two coefficients, evenly spaced from its minimum `best` out past β = 0."""
    curvatures, directions = np.linalg.eigh(A.T @ A)
    circle = np.exp(2j * np.pi * np.linspace(0, 1, 97))
    ellipse = directions / np.sqrt(curvatures) @ [circle.real, circle.imag]
    rings = best[:, None, None] + ellipse[..., None] * np.linalg.norm(A @ best) * np.arange(1, 9) / 6
    bundle(ax, *rings, **line("context", "contours of J", lw=0.8, gid=BACKDROP))
    ax.plot(*best, **dots("truth", "minimum", ms=13))


def draw_predictions(ax: Axes, actual: Array, predicted: Array, name: str, *, labels: bool) -> str:
    """Test rows: predicted against actual amounts, or the rights and wrongs of the 10 commonest labels.

    Returns a sentence that spells out any label that had to be shortened, for the picture's description.
    """
    [target], _ = tick_labels([name], "target")
    if not labels:
        ends = [actual.min(), actual.max()]
        ax.plot(actual, predicted, **dots("test", "test rows", alpha=0.6))
        ax.plot(ends, ends, **line("truth", "a perfect prediction"))
        ax.set(xlabel=f"actual {target}", ylabel="predicted")
        return ""
    classes, counts = np.unique(actual, return_counts=True)
    shown = np.argsort(-counts, kind="stable")[:10]
    right = [np.sum(predicted[actual == label] == label) for label in classes[shown]]
    names, key = tick_labels([f"{label:g}" if isinstance(label, float) else label for label in classes[shown]], "label")
    ax.barh(range(len(shown)), right, 0.6, color=colour("test"), label="predicted right")
    ax.barh(range(len(shown)), counts[shown] - right, 0.6, right, color="black", label="predicted wrong")
    ax.set(xlabel="test rows", ylabel=f"actual {target}", yticks=range(len(shown)), yticklabels=names)
    ax.set(xlim=(0, 1.05 * counts.max()), ylim=(len(shown) - 0.5, -0.5))
    return key


def bins(top: float, n: int) -> Array:
    """About 25 bins from 0 to `top`. An error rate on n rows is a multiple of 1/n, and each bin gets as many."""
    width = np.ceil(top * n / 30) / n
    return np.append(np.arange(-0.5 / n, top - width / 2, width), top)
