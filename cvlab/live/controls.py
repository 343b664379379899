"""The controls of an explorer. Each is a label and a list of the values that it can take."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core.checks.signatures import signature
from ..plot.text import written

MOST_POSITIONS = 10_000


class Option(NamedTuple):
    text: str  # as the reader sees it
    name: str  # as the author gave it, for `start=` and `at`
    value: Any


def _options(values: Any) -> list[Option]:
    if isinstance(values, Mapping):
        return [Option(_plain(str(name)), str(name), value) for name, value in values.items()]
    are_years = all(isinstance(value, Integral) and 1000 <= int(value) <= 2200 for value in values)
    for digits in range(4, 18):  # four digits, or as many as it takes to tell the values apart
        names = [f"{value:.{digits}g}" if isinstance(value, float) else str(value) for value in values]
        if len(set(names)) == len(names):
            break
    is_number = [isinstance(value, Real) and not isinstance(value, bool) and not are_years for value in values]
    return [
        Option(written(value, digits) if number else name, name, value)
        for value, name, number in zip(values, names, is_number)
    ]


def _plain(text: str) -> str:
    """A number that was formatted as 1.58e+03 is shown as 1,580."""
    return written(float(text), 15) if re.fullmatch(r"-?\d(\.\d+)?e[-+]\d+", text) else text


@dataclass(frozen=True)
class Control:
    kind: Literal["slider", "choice", "point"]
    label: str
    values: Any  # or a function of the earlier controls' values
    start: Any = None
    # For a control that can be dragged on a panel: the panel, and where its positions are across and up.
    panel: Any = None
    xs: list[float] | None = None
    ys: list[float] | None = None

    @property
    def follows(self) -> list[str]:
        """The earlier controls that this one's values depend on."""
        return list(signature(self.values).parameters) if callable(self.values) else []

    def options(self, values: Any) -> list[Option]:
        if not 0 < len(values) <= MOST_POSITIONS:
            raise ValueError(f"{self.label!r} has {len(values)} positions. Give it 1 to {MOST_POSITIONS}.")
        return _options(values)

    def position(self, options: list[Option], wanted: Any) -> int:
        """Where `wanted` is among the options: by its text, by its value, or as the nearest number in range."""
        if self.kind == "point":
            return self._grid_position(wanted)
        for i, (text, name, value) in enumerate(options):
            is_equal = np.isscalar(wanted) and (wanted in (text, name) or (np.isscalar(value) and wanted == value))
            if value is wanted or is_equal:
                return i
        nearest = _nearest([option.value for option in options], wanted)
        if nearest is None:
            limits = f"from {options[0].text} to {options[-1].text}"
            raise ValueError(f"{self.label!r} cannot be {wanted!r}. It runs {limits}.")
        return nearest

    def _grid_position(self, wanted: Any) -> int:
        xs = self.xs or []
        ys = self.ys or []
        column = row = None
        if np.shape(wanted) == (2,):
            column = _nearest(xs, wanted[0])
            row = _nearest(ys, wanted[1])
        if column is None or row is None:
            corners = f"({min(xs):g}, {min(ys):g}) to ({max(xs):g}, {max(ys):g})"
            raise ValueError(f"{self.label!r} cannot be {wanted!r}. It is a pair from {corners}.")
        return row * len(xs) + column


def _nearest(values: list[Any], wanted: Any) -> int | None:
    if all(isinstance(value, Real) for value in [wanted, *values]) and min(values) <= wanted <= max(values):
        return int(np.abs(np.subtract(values, wanted)).argmin())
    return None


def _kept(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return values.tolist()
    return values if callable(values) or isinstance(values, Mapping | range) else list(values)


def _coordinates(label: str, values: Any) -> list[float]:
    if callable(values) or len(values) > MOST_POSITIONS:
        raise ValueError(f"To be dragged on a panel, {label!r} needs a fixed list of at most {MOST_POSITIONS} values.")
    numbers = list(values.values() if isinstance(values, Mapping) else values)
    if not numbers or not all(isinstance(number, Real) for number in numbers):
        raise ValueError(f"To be dragged on a panel, {label!r} needs numbers for its values.")
    return numbers


def slider(label: str, values: Iterable[Any] | Callable[..., Any], *, start: Any = None, along: Any = None) -> Control:
    """A slider over `values`: a list, a range, or a dict from text to value.

    For a range that follows an earlier control, pass a function of its name: `lambda K: range(K)`.
    With `along=ax.xaxis` or `ax.yaxis`, dragging on that panel moves the slider too.
    """
    values = _kept(values)
    if along is None:
        return Control("slider", label, values, start)
    direction = getattr(along, "axis_name", None)
    if direction not in ("x", "y"):
        raise TypeError(f"along is {along!r:.40}. Pass an axis, such as ax.xaxis.")
    coordinates = _coordinates(label, values)
    if direction == "x":
        return Control("slider", label, values, start, along.axes, xs=coordinates)
    return Control("slider", label, values, start, along.axes, ys=coordinates)


def log_slider(
    label: str, low: float, high: float, *, start: float | None = None, per_decade: int = 10, along: Any = None
) -> Control:
    """A slider whose steps are equal ratios. It starts in the middle unless told otherwise."""
    if not 0 < low < high < np.inf:
        raise ValueError(f"{label!r} runs from {low} to {high}. A log slider needs 0 < low < high.")
    values = np.geomspace(low, high, max(2, round(per_decade * np.log10(high / low)) + 1))
    return slider(label, values, start=values[len(values) // 2] if start is None else start, along=along)


def choice(label: str, values: Iterable[Any], *, start: Any = None) -> Control:
    """A row of buttons, one for each of `values`: a list, or a dict from text to value."""
    return Control("choice", label, _kept(values), start)


def point(label: str, ax: Any, xs: Iterable[float], ys: Iterable[float], *, start: Any = None) -> Control:
    """A point that is dragged on the panel `ax`, over the grid of `xs` by `ys`. Its value is the pair (x, y).

    It starts in the middle unless told otherwise.
    """
    if not hasattr(ax, "transData"):
        raise TypeError(f"ax is {ax!r:.40}. Pass the panel on which {label!r} is dragged.")
    across = _coordinates(label, _kept(xs))
    up = _coordinates(label, _kept(ys))
    if len(across) * len(up) > MOST_POSITIONS:
        raise ValueError(f"{label!r} has {len(across) * len(up)} positions. Give it 1 to {MOST_POSITIONS}.")
    grid = {f"({x.text}, {y.text})": (x.value, y.value) for y in _options(up) for x in _options(across)}
    if len(grid) < len(across) * len(up):
        raise ValueError(f"{label!r} has the same value twice in xs or ys. List each once.")
    middle = (across[len(across) // 2], up[len(up) // 2])
    return Control("point", label, grid, middle if start is None else start, ax, across, up)
