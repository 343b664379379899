"""Draw a figure's fixed part once, and on each frame only what a function adds to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from matplotlib import cycler, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .style import DPI

Setting = tuple[Callable[[], Any], Callable[[Any], Any]]


def _settings(ax: Axes) -> list[Setting]:
    """A getter and a setter for each thing outside the data that a frame may change."""
    settings: list[Setting] = [(ax.get_xscale, ax.set_xscale), (ax.get_yscale, ax.set_yscale)]
    for axis in (ax.xaxis, ax.yaxis):
        for name in ("major_locator", "minor_locator", "major_formatter", "minor_formatter", "label_text"):
            settings.append((getattr(axis, f"get_{name}"), getattr(axis, f"set_{name}")))
    return [
        *settings,
        (ax.title.get_text, ax.title.set_text),
        (ax.get_xlim, partial(ax.set_xlim, auto=None)),
        (ax.get_ylim, partial(ax.set_ylim, auto=None)),
        (ax.get_autoscalex_on, ax.set_autoscalex_on),
        (ax.get_autoscaley_on, ax.set_autoscaley_on),
        (ax.get_aspect, ax.set_aspect),
        (lambda: ax.axison, partial(setattr, ax, "axison")),
    ]


def _image(buffer: Any) -> Image.Image:
    pixels = np.asarray(buffer)
    return Image.frombuffer("RGBX", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBX", 0, 1)


class Canvas:
    """Every frame starts from the figure as it was handed over, so it depends on no earlier frame."""

    def __init__(self, fig: Figure) -> None:
        fig.patch.set_alpha(1)
        self.fig, self.axes = fig, list(fig.axes)
        self._agg: Any = FigureCanvasAgg(fig)
        self._fixed = set(self._children())
        self._settings = [setting for ax in self.axes for setting in _settings(ax)]
        self._original = self._state()
        colours = rcParams["axes.prop_cycle"].by_key().get("color", ["black"])
        self._starts = [
            (ax.dataLim.frozen(), ax.ignore_existing_data_limits, ax.get_legend(),
             cycler(color=np.roll(np.array(colours, dtype=object), -len(ax.lines), axis=0).tolist()))
            for ax in self.axes
        ]  # fmt: skip
        for ax, (*_, start) in zip(self.axes, self._starts):
            ax.set_prop_cycle(start)
        self._background: Image.Image | None = None
        self._drawn_state: list[Any] = []
        self._watched: list[Artist] = []

    def _children(self) -> list[Artist]:
        return [child for parent in (self.fig, *self.axes) for child in parent.get_children()]

    def _state(self) -> list[Any]:
        return [get() for get, _ in self._settings]

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Add to the axes inside this block and draw the result. Leaving it takes the additions away."""
        try:
            yield
        finally:
            self._undo()

    def added(self) -> list[Artist]:
        return sorted(
            (child for child in self._children() if child not in self._fixed), key=Artist.get_zorder
        )

    def background(self) -> Image.Image:
        """The fixed part. It is the same object for as long as the axes and what was on them stay the same."""
        if self._background is None:
            self._lay_out()
        state = [*self._state(), len(self._fixed.intersection(self._children()))]
        if (
            self._background is None
            or state != self._drawn_state
            or any(artist.stale for artist in self._watched)
        ):
            self._background, self._drawn_state = self._draw_background(), state
        return self._background

    def picture(self) -> Image.Image:
        """The whole frame. It shares its pixels with the canvas, so copy it to keep it."""
        self.background()
        self.fig.dpi = DPI
        self._agg.restore_region(self._region)
        for artist in self.added():
            self.fig.draw_artist(artist)
        return _image(self._agg.buffer_rgba())

    def _lay_out(self) -> None:
        """Give the first frame's labels a legend below the panels, then fix the panels' places for good."""
        entries = {
            label: handle for ax in self.axes for handle, label in zip(*ax.get_legend_handles_labels())
        }
        if entries and not self.fig.legends and not any(ax.get_legend() for ax in self.axes):
            widths = sorted((len(label) + 8 for label in entries), reverse=True)
            rows = -(-len(widths) // max(1, int((np.cumsum(widths) <= 14.5 * self.fig.get_figwidth()).sum())))
            legend = self.fig.legend(
                entries.values(), entries, loc="outside lower center", ncols=-(-len(entries) // rows),
                frameon=False, columnspacing=1.4, handlelength=2.4, handletextpad=0.5, borderpad=0.35,
            )  # fmt: skip
            self._fixed.add(legend)
        if engine := self.fig.get_layout_engine():
            for _ in range(
                1 + any(ax.get_aspect() != "auto" for ax in self.axes)
            ):  # a fixed aspect settles late
                engine.execute(self.fig)
        self.fig.set_layout_engine("none")

    def _draw_background(self) -> Image.Image:
        self.fig.dpi = DPI
        shown = [artist for artist in self.added() if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        self._agg.draw()
        for artist in shown:
            artist.set_visible(True)
        self._region = self._agg.copy_from_bbox(self.fig.bbox)
        # matplotlib marks an artist stale when it changes. Containers go stale whenever anything is added,
        # and captions whenever they are set, so for those the settings are compared instead.
        captions = {text for ax in self.axes for text in (ax.title, ax.xaxis.label, ax.yaxis.label)}
        self._watched = self.fig.findobj(
            lambda a: not isinstance(a, Figure | Axes | Axis) and a not in captions
        )
        for artist in self._watched:
            artist.stale = False
        return _image(self._region)

    def _undo(self) -> None:
        for child in self._children():
            if child not in self._fixed:
                child.remove()
        for ax, (limits, empty, legend, colours) in zip(self.axes, self._starts):
            ax.containers.clear()
            ax.set_prop_cycle(colours)
            ax.dataLim, ax.ignore_existing_data_limits, ax.legend_ = limits.frozen(), empty, legend
        for (get, put), value in zip(self._settings, self._original):
            if get() != value:
                put(value)
