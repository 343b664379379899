"""One look for the whole course: the figure, and one colour, line and marker for each role."""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil
from typing import Any

from matplotlib import rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend

WIDTH = 8.6  # inches, shown at 100 CSS pixels each: the notebook's width in a 1280-pixel window
DPI = 200  # two pixels to a CSS pixel, for high-density screens

# Colours from Okabe and Ito's and Paul Tol's colour-blind-safe palettes.
ROLES: dict[str, tuple[str, Any, str]] = {
    "training": ("#0072B2", "--", "o"),
    "validation": ("#D55E00", "-", "^"),
    "test": ("#009E73", "-.", "s"),
    "truth": ("#000000", ":", "*"),
    "fit": ("#AA4499", "-", "D"),
    "slider": ("#444444", "-", "o"),  # where a control stands now
    "context": ("#A8A8A8", "-", "o"),
    "a": ("#E69F00", (0, (6, 2)), "D"),  # a, b and c are for classes and other things with no fixed role
    "b": ("#332288", (0, (2, 1)), "P"),
    "c": ("#44AA99", (0, (5, 1, 1, 1, 1, 1)), "v"),
}


def panels(count: int = 1, *, height: float = 3.4, widths: Sequence[float] | None = None) -> tuple[Figure, Any]:
    """A figure and its axes, side by side, as from `plt.subplots` but unknown to pyplot."""
    fig = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained", facecolor="white")
    FigureCanvasAgg(fig)
    axes = fig.subplots(1, count, width_ratios=widths, gridspec_kw={"wspace": 0.05})
    for ax in fig.axes:
        ax.set_facecolor("white")  # whatever style is in use, since the roles' colours are made for white
        if rcParams["xtick.color"] != "black":
            ax.tick_params(which="both", colors="black")
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color("#777777")
    return fig, axes


def legend_below(fig: Figure, entries: dict[str, Any]) -> Legend:
    """Under the panels, where it covers no data, in as few rows as will fit."""
    widths = accumulate(sorted((len(label) + 8 for label in entries), reverse=True))  # in characters
    rows = ceil(len(entries) / max(1, sum(width <= 14.5 * fig.get_figwidth() for width in widths)))
    spacing = {"columnspacing": 1.4, "handlelength": 2.4, "handletextpad": 0.5, "borderpad": 0.35}
    columns = ceil(len(entries) / rows)
    return fig.legend(entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False, **spacing)


def _role(role: str) -> tuple[str, Any, str]:
    if role not in ROLES:
        raise ValueError(f"There is no role {role!r}. Choose from {', '.join(ROLES)}.")
    return ROLES[role]


def colour(role: str) -> str:
    return _role(role)[0]


def line(role: str, label: str | None = None, **changes: Any) -> dict[str, Any]:
    """Keywords for a curve: `ax.plot(x, y, **line("training", "training error"))`."""
    color, dashes, _ = _role(role)
    return {"color": color, "ls": dashes, "lw": 1.1 if role in ("slider", "context") else 2, "label": label} | changes


def dots(role: str, label: str | None = None, **changes: Any) -> dict[str, Any]:
    """Keywords for points: `ax.plot(x, y, **dots("validation", "held-out cars"))`."""
    color, _, marker = _role(role)
    return {"color": color, "ls": "", "marker": marker, "ms": 4.5, "mew": 0, "label": label} | changes


def ring(label: str | None = None, role: str = "slider", **changes: Any) -> dict[str, Any]:
    """Keywords for a ring around a point, to single it out."""
    return dots(role, label, marker="o", ms=12, mew=1.6, mfc="none") | changes
