"""Draw a figure's fixed part once, and on each frame only what a function adds to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL import Image

from ..plot.style import DPI, legend_below
from .layout import WIDTHS, Layout, make_legible
from .margins import make_room

Setting = tuple[Callable[[], Any], Callable[[Any], Any]]  # a getter and its setter


class Layers(NamedTuple):
    background: Image.Image  # the same object for as long as the fixed part stays the same
    added: list[Artist]  # what is still to be drawn over it


def _texts(parent: Artist) -> list[Text]:
    return [child for child in parent.get_children() if isinstance(child, Text)]


def _titles(ax: Axes) -> list[Text]:
    """The left, centre and right titles."""
    return [text for text in _texts(ax) if text not in ax.texts]


def _with_insets(axes: list[Axes]) -> list[Axes]:
    insets = [child for ax in axes for child in ax.child_axes if isinstance(child, Axes)]
    return axes + _with_insets(insets) if insets else axes


class _Start:
    """One panel as it was handed over, and the way back to that."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.legend = ax.get_legend()
        self.containers = list(ax.containers)
        self.had_units = [ax.xaxis.have_units(), ax.yaxis.have_units()]
        self.data_limits = ax.dataLim.frozen()
        self.was_empty = ax.ignore_existing_data_limits
        self.top = max((artist.zorder for artist in [*ax.lines, *ax.collections]), default=-np.inf)
        colours = list(rcParams["axes.prop_cycle"].by_key().get("color", ["black"]))
        used = len(ax.lines) % len(colours)
        self.colours = colours[used:] + colours[:used]
        ax.set_prop_cycle(color=self.colours)

        def pairs(owner: Any, names: str) -> list[Setting]:
            return [(getattr(owner, f"get_{name}"), getattr(owner, f"set_{name}")) for name in names.split()]

        ticks = "major_locator minor_locator major_formatter minor_formatter"
        self.ticks = [pairs(axis, ticks) for axis in (ax.xaxis, ax.yaxis)]
        self.settings: list[Setting] = [
            *pairs(ax, "xscale yscale"),
            *self.ticks[0],
            *self.ticks[1],
            (ax.get_xlim, partial(ax.set_xlim, auto=None)),
            (ax.get_ylim, partial(ax.set_ylim, auto=None)),
            *(pairs(text, "text")[0] for text in _texts(ax)),
            *pairs(ax, "xlabel ylabel autoscalex_on autoscaley_on aspect anchor facecolor"),
            *pairs(ax, "subplotspec" if ax.get_subplotspec() else ""),
            (lambda: ax.axison, partial(setattr, ax, "axison")),
        ]
        self.values = self.state()

    def state(self) -> list[Any]:
        return [get() for get, _ in self.settings]

    def restore(self) -> None:
        ax: Any = self.ax
        ax.containers[:] = self.containers
        ax.set_prop_cycle(color=self.colours)
        ax.dataLim = self.data_limits.frozen()
        ax.ignore_existing_data_limits = self.was_empty
        ax.legend_ = self.legend
        # An axis that has met names or dates keeps the ticks that show them: matplotlib sets those only once.
        axes = zip((ax.xaxis, ax.yaxis), self.had_units, self.ticks)
        kept = [setting for axis, had, ticks in axes if axis.have_units() and not had for setting in ticks]
        for (get, put), value in zip(self.settings, self.values):
            if get() != value and (get, put) not in kept:
                put(value)


def _image(buffer: Any) -> Image.Image:
    pixels = np.asarray(buffer)
    return Image.frombuffer("RGBX", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBX", 0, 1)


class Canvas:
    """Each frame starts from the figure as it was handed over: its artists, limits, ticks and captions."""

    def __init__(self, fig: Figure) -> None:
        fig.patch.set_alpha(1)
        self.fig = fig
        self.axes = [ax for ax in fig.axes if ax.get_label() != "<colorbar>"]
        self._agg: Any = FigureCanvasAgg(fig)
        self._engine = fig.get_layout_engine()
        self._layout = Layout(fig, self.axes)
        self._arranged_for = WIDTHS[0]
        self._starts = {ax: _Start(ax) for ax in _with_insets(self.axes)}
        self._figure_texts = {text: text.get_text() for text in _texts(fig)}
        fig.set_layout_engine("none")
        self._fixed = set(self._children())
        self._legend: Legend | None = None
        self._drawn_state: list[Any] | None = None
        self._watched: list[Artist] = []

    def _children(self) -> list[Artist]:
        parents: list[Artist] = [self.fig, *self._starts]
        return [child for parent in parents for child in parent.get_children()]

    @property
    def widths(self) -> list[int]:
        """The widths that the figure can be arranged for."""
        return WIDTHS if self._layout.can_stack else WIDTHS[:1]

    @property
    def width(self) -> int:
        """Its present width, in CSS pixels."""
        return round(100 * self.fig.get_figwidth())

    def _arrange(self, width: int) -> None:
        self._layout.arrange(width)
        self._arranged_for = width
        self._height = self.fig.get_figheight()
        self._drawn_state = None
        for start in self._starts.values():
            start.values = start.state()

    @contextmanager
    def frame(self, width: int = WIDTHS[0]) -> Iterator[None]:
        """Add to the axes inside this block and draw the result. Leaving it takes the additions away."""
        if width != self._arranged_for:
            self._arrange(width)
        try:
            yield
        finally:
            for child in self._children():
                if child not in self._fixed:
                    self._remove(child)
            for start in self._starts.values():
                start.restore()
            for text, words in self._figure_texts.items():
                text.set_text(words)

    def _remove(self, child: Artist) -> None:
        captions = self.fig.get_suptitle(), self.fig.get_supxlabel(), self.fig.get_supylabel()
        if isinstance(child, Text) and child.axes is None and child.get_text() in filter(None, captions):
            # The figure would go on using its caption after removal, so it stays, blank.
            self._figure_texts[child] = ""
            self._fixed.add(child)
            return
        try:
            child.remove()
        except NotImplementedError:  # ax.clear() has replaced a part of the axes themselves
            self._fixed.add(child)

    def layers(self) -> Layers:
        children = self._children()
        added = sorted((child for child in children if child not in self._fixed), key=Artist.get_zorder)
        entries = {label: handle for ax in self.axes for handle, label in zip(*ax.get_legend_handles_labels())}
        fixed = len(children) - len(added) - (self._legend is not None)
        state: list[Any] = [fixed, list(entries), *(start.state() for start in self._starts.values())]
        state += [text.get_text() for text in self._figure_texts]
        make_legible(self.fig, added)
        needs_one_layer = any(map(self._goes_beneath, added))
        if needs_one_layer or state != self._drawn_state or any(artist.stale for artist in self._watched):
            added = [] if needs_one_layer else added
            self._lay_out(entries)
            self._draw_without(added)
            self._drawn_state = None if needs_one_layer else state
        return Layers(self._background, added)

    def picture(self, layers: Layers | None = None) -> Image.Image:
        """The whole frame. It shares its pixels with the canvas, so copy it to keep it."""
        added = (layers or self.layers()).added
        self.fig.dpi = DPI
        self._agg.restore_region(self._region)
        for artist in added:
            self.fig.draw_artist(artist)
        return _image(self._agg.buffer_rgba())

    def _goes_beneath(self, artist: Any) -> bool:
        """New axes need the layout, and an area must not hide the fixed data that belong above it."""
        if any(artist is ax.patch for ax in self.axes):  # after ax.clear()
            return True
        if isinstance(artist, Text) and artist.axes is None:  # a title for the whole figure needs room
            return True
        if isinstance(artist, Line2D | Text) or artist.axes is None:
            return False
        return isinstance(artist, Axes) or artist.zorder < self._starts[artist.axes].top

    def _lay_out(self, entries: dict[str, Artist]) -> None:
        if self._legend:
            self._fixed.remove(self._legend)
            self._legend.remove()
        self._legend = None
        if entries and not self.fig.legends and not any(ax.get_legend() for ax in self.axes):
            self._legend = legend_below(self.fig, entries)
            self._fixed.add(self._legend)
        self.fig.dpi = DPI
        make_legible(self.fig, [self.fig])
        for text in self._figure_texts:
            text.set_in_layout(bool(text.get_text()))
        engine = self._engine
        if self._arranged_for != WIDTHS[0]:
            engine = engine or ConstrainedLayoutEngine()
            legend_height = self._legend.get_window_extent().height / DPI if self._legend else 0
            self.fig.set_figheight(self._height + max(0, legend_height - 0.3), forward=False)
        if engine:
            make_room(engine, self.fig, self.axes)

    def _draw_without(self, added: list[Artist]) -> None:
        shown = [artist for artist in added if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        self._agg.draw()
        for artist in shown:
            artist.set_visible(True)
        self._region = self._agg.copy_from_bbox(self.fig.bbox)
        self._background = _image(self._region)
        # matplotlib marks an artist stale when it changes. Containers go stale whenever anything is added,
        # and captions whenever they are set, so for those the settings are compared instead.
        captions = {text for ax in self._starts for text in (*_titles(ax), ax.xaxis.label, ax.yaxis.label)}
        captions |= self._figure_texts.keys()
        self._watched = self.fig.findobj(lambda a: not isinstance(a, Figure | Axes | Axis) and a not in captions)
        for artist in self._watched:
            artist.stale = False
