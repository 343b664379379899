"""The one mechanism behind every live figure, and its still counterpart."""

import traceback
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure
from PIL.Image import Image

from ..plot.style import DPI
from . import kernel, page
from .canvas import Canvas
from .controls import Control, position
from .screen import Screen, png


def _publish(picture: Image, description: str, live: Any = None, caption: Any = None) -> None:
    size = {"width": round(picture.width * 100 / DPI), "alt": description}
    page.publish(live, {"image/png": b64encode(png(picture)).decode(), "text/plain": description}, {"image/png": size})
    page.publish(caption, {"text/html": page.paragraph(description, "max-width:860px"), "text/plain": ""})


def show(fig: Figure, description: str) -> None:
    """Display a still figure, with a sentence that describes it."""
    kernel.free_on_rerun()
    _publish(Canvas(fig).picture(), description)


class Explorer:
    """Controls, a picture and a readout. `at` moves the controls from code."""

    def __init__(self, fig: Figure, draw: Callable[..., str | None], controls: dict[str, Control]) -> None:
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise TypeError(f"{name} is {control!r:.40}. Use cvlab.slider, cvlab.log_slider or cvlab.choice.")
        self._lock, self._draw, self._specs = kernel.drawing_lock(), draw, controls
        self._canvas, self._as_defined = Canvas(fig), kernel.snapshot(draw)
        self.controls: dict[str, Any] = {}
        self.values: dict[str, Any] = {}
        self._options: dict[str, list[tuple[str, Any]]] = {}
        for name, control in controls.items():
            self._options[name] = control.options(self.values)
            self.controls[name] = control.widget(self._options[name])
            self.values[name] = self._options[name][self.controls[name].index][1]
        self._start = {name: widget.index for name, widget in self.controls.items()}
        self._moving = False

        self.screen = Screen()
        self.caption = widgets.HTML().add_class("cvlab-readout").add_class("cvlab")
        reset = widgets.Button(description="Reset", tooltip="Back to the starting values")
        bar = widgets.HBox([*self.controls.values(), reset]).add_class("cvlab-controls")
        self.widget = widgets.VBox([page.stylesheet(), bar, self.screen.widget])
        self.widget.add_class("cvlab").add_class("cvlab-explorer")
        kernel.free_on_rerun(self.close)
        self.move({})
        # One spare line and a fixed height, so that a longer readout never pushes the page about.
        self.caption.layout.height = f"{1.5 * (self.readout.count(chr(10)) + 2) + 0.2}em"
        reset.on_click(lambda _: self._respond(self._start))
        for widget in self.controls.values():
            widget.observe(lambda _: self._respond({}), "index")
            kernel.unannounced().add(widget.model_id)

    def move(self, positions: dict[str, int]) -> str:
        """Put controls at numbered positions (-1 is the last) and return the readout."""
        return self._update(lambda name, options: range(len(options))[positions[name]], positions)

    def at(self, **values: Any) -> str:
        """Put the named controls at these values, and the rest where they started. Returns the readout."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"There is no control {unknown.pop()!r}. Choose from {', '.join(self.controls)}.")

        def find(name: str, options: list[tuple[str, Any]]) -> int:
            return position(name, options, values[name]) if name in values else self._start[name]

        return self._update(find, self._start)

    def _update(self, find: Callable[[str, list[tuple[str, Any]]], int], names: dict[str, int]) -> str:
        with self._lock, self._as_defined():
            self._moving = True
            try:
                for name, widget in self.controls.items():
                    index, spec = widget.index, self._specs[name]
                    options = spec.options(self.values) if callable(spec.values) else self._options[name]
                    self._options[name], texts = options, tuple(text for text, _ in options)
                    if texts != widget.options:
                        with widget.hold_sync():  # new options reset the index, which the browser must not see
                            widget.options, widget.index = texts, min(index, len(texts) - 1)
                    index = find(name, options) if name in names else index
                    widget.index = index = min(index, len(options) - 1)
                    self.values[name] = options[index][1]
            finally:
                self._moving = False
            with kernel.one_core(), self._canvas.frame():
                self.readout = str(self._draw(*self._canvas.axes, **self.values) or "")
                self.screen.show(self._canvas, self.readout)
            self.caption.value = page.paragraph(self.readout)
            return self.readout

    def _respond(self, positions: dict[str, int]) -> None:
        """A callback's exception would vanish into the log, so show it in place of the readout."""
        with self._lock:
            if self._moving:
                return
            try:
                self.move(positions)
            except Exception as error:
                self.readout = f"This setting failed with {traceback.format_exception_only(error)[-1].strip()}"
                self.screen.show(self._canvas, self.readout)
                self.caption.value = page.callout(self.readout, right=False)

    def picture(self) -> Image:
        """The present frame, in pixels."""
        with self._lock, self._as_defined(), self._canvas.frame():
            self._draw(*self._canvas.axes, **self.values)
            return self._canvas.picture().convert("RGB")

    def close(self) -> None:
        kernel.close_all(self.widget, self.caption)
        vars(self).clear()  # frees the pixels now, without waiting for the garbage collector

    def _ipython_display_(self) -> None:
        _publish(self.screen.whole or self.picture(), self.readout, self.widget, self.caption)


def explore(fig: Figure, /, **controls: Control) -> Callable[[Callable[..., str | None]], Explorer]:
    """Decorate a function of the figure's axes and the controls' values, and display it live.

    What the function adds to the axes is redrawn on each move. It returns the readout, as plain text.
    """

    def display(draw: Callable[..., str | None]) -> Explorer:
        explorer = Explorer(fig, draw, controls)
        explorer._ipython_display_()
        return explorer

    return display
