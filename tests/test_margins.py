"""Measuring each axis once puts the panels where matplotlib's own constrained layout puts them."""

import numpy as np
import pytest
from matplotlib.layout_engine import ConstrainedLayoutEngine

import cvlab
from cvlab.live.margins import make_room
from cvlab.plot.style import DPI

CHANGES = {
    "nothing": lambda ax: None,
    "a twin on the right": lambda ax: ax.twinx().set(ylim=(0, 12345), ylabel="twin"),
    "a twin on top": lambda ax: ax.twiny().set(xlabel="twin"),
    "ticks on top": lambda ax: ax.xaxis.tick_top(),
    "ticks on the right": lambda ax: ax.yaxis.tick_right(),
    "a secondary axis": lambda ax: ax.secondary_xaxis("top").set_xlabel("secondary"),
    "an offset under a title": lambda ax: (ax.set_ylim(0, 5e9), ax.set_title("left", loc="left")),
    "an offset on x": lambda ax: ax.set_xlim(0, 5e9),
    "long slanted labels": lambda ax: ax.set_xticks([0, 1], ["a long first label", "second"], rotation=60),
    "ticks that change with the height": lambda ax: ax.set(ylim=(0, 0.2), xlabel="one\ntwo\nthree\nfour\nfive"),
    "a log axis": lambda ax: ax.set(yscale="log", ylim=(1e-12, 1)),
    "a square": lambda ax: ax.set_aspect(1),
    "a colour bar": lambda ax: ax.figure.colorbar(ax.imshow(np.eye(3), aspect="auto"), label="bar"),
    "no axes": lambda ax: ax.set_axis_off(),
    "a hidden axis": lambda ax: ax.yaxis.set_visible(False),
    "a spine set apart": lambda ax: ax.spines["left"].set_position(("outward", 20)),
    "a legend outside": lambda ax: ax.legend(["line"], loc="upper left", bbox_to_anchor=(1, 1)),
    "a title over all": lambda ax: ax.figure.suptitle("over all"),
}


def figure(change):
    fig, axes = cvlab.panels(2)
    for ax in axes:
        ax.plot([0, 1])
        ax.set(title="title", xlabel="x", ylabel="y")
        change(ax)
    return fig


def panels_of(fig):
    return [ax for ax in fig.axes if ax.get_label() != "<colorbar>"]


@pytest.mark.parametrize("name", CHANGES)
def test_the_panels_are_where_matplotlib_puts_them(name):
    plain = figure(CHANGES[name])
    for _ in range(2):
        plain.draw_without_rendering()
    fig = figure(CHANGES[name])
    make_room(fig.get_layout_engine(), fig, panels_of(fig))
    fig.set_layout_engine("none")
    fig.draw_without_rendering()
    for ax, wanted in zip(fig.axes, plain.axes, strict=True):
        assert ax.bbox.extents == pytest.approx(wanted.bbox.extents, abs=0.02 * DPI)
        assert ax.yaxis.get_visible() == wanted.yaxis.get_visible()
        assert len(ax.get_children()) == len(wanted.get_children())


def test_a_failed_layout_leaves_the_axes_as_they_were():
    class Failing(ConstrainedLayoutEngine):
        def execute(self, fig):
            raise KeyboardInterrupt

    fig = figure(CHANGES["nothing"])
    with pytest.raises(KeyboardInterrupt):
        make_room(Failing(), fig, fig.axes)
    assert all(ax.xaxis.get_visible() and ax.yaxis.get_visible() and not ax.artists for ax in fig.axes)
