"""A live figure in a notebook, and its still counterpart."""

import threading
from collections.abc import Callable
from itertools import count
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure
from PIL.Image import Image

from . import kernel, widgets
from .controls import Control, Option
from .frames import Chooser, FrameMaker, Json, Setting
from .images import png_url
from .layout import WIDTHS
from .text import paragraph

_moves = count()


class Explorer:
    """Controls, a picture and a readout. `at` moves the controls from code, and `widget` is the ipywidgets widget."""

    def __init__(self, fig: Figure, draw: Callable[..., str | None], controls: dict[str, Control]) -> None:
        self.name = getattr(draw, "__name__", "explorer").strip("<>")
        self.controls = controls
        self.frames = FrameMaker(fig, draw, controls)
        self._lock = threading.RLock()
        shown = self._drawn(self.frames.start)
        self.widget = widgets.ExplorerWidget(
            spec=self.frames.spec(), shown=shown, positions=shown["frames"][0]["positions"]
        )
        self.widget.answer_with(self._reply)
        kernel.close_on_rerun(self.close)

    @property
    def setting(self) -> Setting:
        """Where the controls stand, whether the hand or code has put them there."""
        return self.frames.setting_at(self.widget.positions)

    @property
    def values(self) -> dict[str, Any]:
        return self.setting.values

    @property
    def readout(self) -> str:
        return self._as_it_stands()["frames"][0]["readout"]

    def at(self, **values: Any) -> str:
        """Put the named controls at these values, and the rest where they started. Returns the readout."""
        for unknown in values.keys() - self.controls.keys():
            raise ValueError(f"There is no control {unknown!r}. Choose from {', '.join(self.controls)}.")

        def choose(name: str, options: list[Option]) -> int:
            if name in values:
                return self.controls[name].position(options, values[name])
            return self.frames.start.positions[name]

        return self._go_to(choose)

    def move(self, positions: dict[str, int]) -> str:
        """Put the named controls at numbered positions, where -1 is the last, and return the readout."""
        present = self.setting.positions
        return self._go_to(
            lambda name, options: range(len(options))[positions[name]] if name in positions else present[name]
        )

    def picture(self) -> Image:
        """The present frame, in pixels."""
        with self._lock:
            return self.frames.picture(self.setting)

    def close(self) -> None:
        if vars(self):
            self.widget.close()
            vars(self).clear()  # the notebook may still hold this explorer, but need not hold its figure

    def _reply(self, request: Json) -> Json:
        with self._lock:
            return self.frames.reply(request)

    def _drawn(self, setting: Setting) -> Json:
        backgrounds: Json = {}
        with self._lock:
            frame = self.frames.frame(setting, WIDTHS[0], backgrounds, png_url, in_one_layer=True)
        # The number makes every move from code a change, even one to where code last left the controls.
        return {"frames": [frame], "backgrounds": backgrounds, "move": next(_moves)}

    def _as_it_stands(self) -> Json:
        has_moved = self.widget.shown["frames"][0]["positions"] != self.widget.positions
        return self._drawn(self.setting) if has_moved else self.widget.shown

    def _go_to(self, choose: Chooser) -> str:
        shown = self._drawn(self.frames.setting(choose))
        with self.widget.hold_sync():
            self.widget.shown = shown
            self.widget.positions = shown["frames"][0]["positions"]
        return self.readout

    def _ipython_display_(self) -> None:
        shown = self._as_it_stands()
        readout = shown["frames"][0]["readout"]
        [still] = shown["backgrounds"].values()
        widgets.publish(self.widget, self)
        metadata = {"image/png": {"width": still["width"], "alt": readout}}
        display({"image/png": still["url"].partition(",")[2], "text/plain": readout}, raw=True, metadata=metadata)
        how_to_wake = "This is a still. To move it, run the notebook's cells down to here." if self.controls else ""
        widgets.publish_stand_in("picture", paragraph(readout), "", how_to_wake)


def explore(fig: Figure, /, **controls: Control) -> Callable[[Callable[..., str | None]], Explorer]:
    """Decorate a function of the figure's axes and the controls' values, and display it live.

    What the function adds to the axes is redrawn on each move. It returns the readout, as plain text.
    """

    def make(draw: Callable[..., str | None]) -> Explorer:
        explorer = Explorer(fig, draw, controls)
        explorer._ipython_display_()
        return explorer

    return make


def show(fig: Figure, description: str, *, name: str = "still") -> None:
    """Display a figure that has no controls, with a sentence that describes it. A deck refers to it by `name`."""
    if not name.isidentifier():
        raise ValueError(f"name is {name!r}. Use letters, digits and underscores, as for a function.")
    still = Explorer(fig, lambda *axes: description, {})
    still.name = name
    still._ipython_display_()
