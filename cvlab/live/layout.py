"""Keep a figure readable: on a narrow screen, and under any matplotlib style."""

from collections.abc import Iterable

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import same_color, to_rgb
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.text import Text

# In CSS pixels, at 100 to the inch. The player shows the widest that fits, at no less than 0.8 of its size.
WIDTHS = [860, 540, 350, 260]
SMALLEST_TEXT = 10  # points, which is 14 pixels


class Layout:
    """A figure as its author made it or, in less room, with its panels one above another."""

    def __init__(self, fig: Figure, axes: list[Axes]) -> None:
        self.fig = fig
        self.size = tuple(fig.get_size_inches())
        self.places = {ax: place for ax in axes if (place := ax.get_subplotspec())}
        self.can_stack = bool(axes) and len(self.places) == len(axes)

    def arrange(self, width: int) -> None:
        is_narrow = width != WIDTHS[0]
        panels = list(dict.fromkeys(self.places.values()))  # twin axes share a place
        column = GridSpec(len(panels), 1, figure=self.fig)
        for ax, place in self.places.items():
            ax.set_subplotspec(column[panels.index(place)] if is_narrow else place)
            for caption in ax.title, ax.xaxis.label:
                caption.set_wrap(is_narrow)
        if is_narrow:
            rows = panels[0].get_gridspec().nrows
            height = min(self.size[1] / rows, 1.3 + 0.5 * width / 100) if len(panels) > 1 else self.size[1]
            self.fig.set_size_inches(width / 100, height * len(panels), forward=False)
        else:
            self.fig.set_size_inches(self.size, forward=False)


def _is_light(colour: object) -> bool:
    return bool(np.mean(to_rgb(colour)) > 0.7)  # type: ignore[arg-type]


def make_legible(fig: Figure, artists: Iterable[Artist]) -> None:
    """Enlarge tiny text. And a dark style makes text white, which would vanish on a white figure."""
    would_vanish = _is_light(rcParams["text.color"]) and _is_light(fig.get_facecolor())
    for text in (text for artist in artists for text in artist.findobj(Text)):
        if float(text.get_fontsize()) < SMALLEST_TEXT:
            text.set_fontsize(SMALLEST_TEXT)
        if would_vanish and same_color(text.get_color(), rcParams["text.color"]):
            text.set_color("black")
