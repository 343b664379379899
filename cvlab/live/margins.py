"""Make room around each panel for its ticks and labels, without measuring them again and again.

A layout engine measures every tick label up to eight times, which takes as long as drawing the figure. So each axis
is measured once, and an empty box of that size stands in for it while the engine runs.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from matplotlib.transforms import Bbox


class _StandIn(Artist):
    """A box that reaches as far past the panel's edges as an axis does, wherever the panel is moved."""

    def __init__(self, axis: Axis, box: Bbox) -> None:
        super().__init__()
        self.axis = axis
        self.ticks = axis.get_majorticklocs()
        self.panel = axis.axes.bbox
        self.overhang = Bbox.union([box, self.panel]).get_points() - self.panel.get_points()
        self.set_clip_on(False)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        return Bbox(self.panel.get_points() + self.overhang)

    @property
    def is_outdated(self) -> bool:
        """A panel of another size may have other ticks."""
        return not np.array_equal(self.ticks, self.axis.get_majorticklocs())


def _stand_ins(ax: Axes) -> list[_StandIn]:
    """None for an axis that moves the title, or whose label wraps. The engine has to see those for itself."""
    if ax.name != "rectilinear" or not (ax.axison and ax.get_visible()):
        return []
    ax.apply_aspect()
    stand_ins = []
    for axis in ax.xaxis, ax.yaxis:
        box = axis.get_tightbbox(for_layout_only=True)
        if box is None or axis.label.get_wrap():
            continue
        moves_title = box.y1 > ax.bbox.y1 if axis is ax.xaxis else axis.get_offset_text().get_text()
        if not moves_title:
            stand_ins.append(_StandIn(axis, box))
    return stand_ins


def _run_engine(engine: LayoutEngine, fig: Figure, stand_ins: list[_StandIn]) -> None:
    for stand_in in stand_ins:
        stand_in.axis.axes.add_artist(stand_in)
        stand_in.axis.set_visible(False)
    try:
        engine.execute(fig)
    finally:
        for stand_in in stand_ins:
            stand_in.axis.set_visible(True)
            stand_in.remove()


def make_room(engine: LayoutEngine, fig: Figure, axes: list[Axes]) -> None:
    """Place these panels as `engine.execute(fig)` would."""
    for ax in axes:
        if ax.get_in_layout() and (place := ax.get_subplotspec()):
            ax.set_subplotspec(place)  # start afresh, so that the last layout has no say
    has_fixed_aspect = any(ax.get_aspect() != "auto" for ax in axes)  # these take two rounds to settle
    for _ in range(2):
        stand_ins = [stand_in for ax in axes for stand_in in _stand_ins(ax)]
        _run_engine(engine, fig, stand_ins)
        if not (has_fixed_aspect or any(stand_in.is_outdated for stand_in in stand_ins)):
            break
