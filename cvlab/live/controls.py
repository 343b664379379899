"""The controls of an explorer. Each is a label and a list of the values that it can take."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np
from traitlets import Int

MOST_POSITIONS = 10_000


class _Slider(widgets.SelectionSlider):
    index = Int(0).tag(sync=True, echo_update=False)  # the echo is one more message ahead of the picture


def _texts(values: Any) -> list[str]:
    """Four digits, or as many as it takes to tell the values apart."""
    for digits in range(4, 18):
        texts = [f"{value:.{digits}g}" if isinstance(value, float) else str(value) for value in values]
        if len(set(texts)) == len(texts):
            break
    return texts


@dataclass(frozen=True)
class Control:
    label: str
    values: Any
    start: Any = None
    buttons: bool = False

    def options(self, earlier: Mapping[str, Any]) -> list[tuple[str, Any]]:
        """(text, value) for each position, given the values of the controls before this one."""
        values = self.values
        if callable(values):
            values = values(*(earlier[name] for name in inspect.signature(values).parameters))
        if not 0 < len(values) <= MOST_POSITIONS:
            raise ValueError(f"{self.label!r} has {len(values)} positions. Give it 1 to {MOST_POSITIONS}.")
        if isinstance(values, Mapping):
            return [(str(text), value) for text, value in values.items()]
        return list(zip(_texts(values), values))

    def widget(self, options: list[tuple[str, Any]]) -> Any:
        texts = tuple(text for text, _ in options)
        index = 0 if self.start is None else position(self.label, options, self.start)
        if self.buttons:
            made = widgets.ToggleButtons(options=texts, index=index, style={"button_width": "auto"})
        else:
            made = _Slider(options=texts, index=index)
        made.description = self.label
        return made


def position(label: str, options: list[tuple[str, Any]], wanted: Any) -> int:
    """Where `wanted` is among the options: by its text, by its value, or as the nearest number in range."""
    for i, (text, value) in enumerate(options):
        if value is wanted or wanted in (text, value if np.isscalar(value) else text):
            return i
    values = [value for _, value in options]
    if all(isinstance(value, Real) for value in [wanted, *values]) and min(values) <= wanted <= max(values):
        return int(np.abs(np.subtract(values, wanted)).argmin())
    raise ValueError(f"{label!r} cannot be {wanted!r}. It runs from {options[0][0]} to {options[-1][0]}.")


def _kept(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return values.tolist()
    return values if callable(values) or isinstance(values, Mapping | range) else list(values)


def slider(label: str, values: Iterable[Any] | Callable[..., Any], *, start: Any = None) -> Control:
    """A slider over `values`: a list, a range, or a dict from text to value.

    For a range that follows an earlier control, pass a function of its name: `lambda K: range(K)`.
    """
    return Control(label, _kept(values), start)


def log_slider(label: str, low: float, high: float, *, start: float | None = None, per_decade: int = 10) -> Control:
    """A slider whose steps are equal ratios. It starts in the middle unless told otherwise."""
    if not 0 < low < high < np.inf:
        raise ValueError(f"{label!r} runs from {low} to {high}. A log slider needs 0 < low < high.")
    values = np.geomspace(low, high, max(2, round(per_decade * np.log10(high / low)) + 1))
    return slider(label, values, start=values[len(values) // 2] if start is None else start)


def choice(label: str, values: Iterable[Any], *, start: Any = None) -> Control:
    """A row of buttons, one for each of `values`: a list, or a dict from text to value."""
    return Control(label, _kept(values), start, buttons=True)
