"""Labels and arrows that a picture places by itself."""

import io

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import cvlab
from cvlab.live.images import png
from cvlab.plot.edges import EXIT, mark_exits


def unit_square():
    fig, ax = cvlab.panels()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return ax


def arrows(ax):
    mark_exits(ax)
    return np.array(sorted(tuple(point) for line in ax.lines if line.get_gid() == EXIT for point in line.get_xydata()))


LEAVING = {
    "a curve": (lambda ax: ax.plot([0, 0.4, 0.8], [0.5, 1.5, 0.5]), [(0.2, 1), (0.6, 1)]),
    "a curve that is never in view": (lambda ax: ax.plot([0.1, 0.3, 0.9], [5, 2, 7]), [(0.3, 1)]),
    "a line with both ends outside": (lambda ax: ax.plot([-1, 2], [0.3, 0.3]), [(0, 0.3), (1, 0.3)]),
    "a zigzag with every corner outside": (
        lambda ax: ax.plot([0, 0.3, 0.6], [-1, 2, -1]),
        [(0.1, 0), (0.2, 1), (0.4, 1), (0.5, 0)],
    ),
    "a line that passes by a corner": (lambda ax: ax.plot([0.9, 3], [1.2, 0.9]), [(0.9, 1)]),
    "one of a bundle": (lambda ax: cvlab.bundle(ax, [0.2, 0.8], [[0.5, -2], [0.5, -3]]), [(0.2, 0)]),
    "points": (lambda ax: ax.plot([0.5, 3], [0.5, 0.7], "o"), [(1, 0.7)]),
    "a scatter": (lambda ax: ax.scatter([0.5, 0.2], [0.5, -4]), [(0.2, 0)]),
    "a bar": (lambda ax: ax.bar([0.5], [2], 0.4), [(0.3, 1), (0.7, 1)]),
    "a rule": (lambda ax: ax.axvline(5), [(1, 0)]),
    "a backdrop": (lambda ax: ax.plot([0, 1], [0, 9], gid="backdrop"), []),
    "a curve from edge to edge": (lambda ax: ax.plot([0, 1], [0, 1]), []),
}


@pytest.mark.parametrize("name", LEAVING)
def test_an_arrow_stands_where_something_leaves(name):
    ax = unit_square()
    draw, places = LEAVING[name]
    draw(ax)
    assert arrows(ax) == approx(np.array(places), abs=0.015)


def test_arrows_on_a_log_axis():
    ax = unit_square()
    ax.set(ylim=(1, 100), yscale="log")
    ax.plot([0, 1], [10, 1000])
    assert arrows(ax) == approx(np.array([(0.5, 1)]), abs=0.015)


def test_labels_stay_inside_the_panel_and_apart():
    ax = unit_square()
    for text in "first", "second", "third":
        cvlab.label(ax, 7, 7, text)
    [curve] = ax.plot([0, 1], [0, 3])
    cvlab.label_curve(curve, "steep", at=0.5)
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1) for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert not curve.get_path().transformed(ax.transData).intersects_bbox(boxes[-1], filled=False)


def test_span():
    assert cvlab.span([1, 3], 11) == approx((0.5, 11.5))
    assert cvlab.span(0, [4, np.nan, 20]) == approx((0, 21))
    assert cvlab.span([0, 1, 100], margin=0.5, log=True) == approx((0.1, 1000))
    with pytest.raises(ValueError, match="no finite number"):
        cvlab.span([np.nan])


def test_bad_labels():
    ax = unit_square()
    with pytest.raises(ValueError, match="no side 'top'"):
        cvlab.label(ax, 0, 0, "text", side="top")
    with pytest.raises(TypeError, match="one drawn line"):
        cvlab.label_curve(ax.plot([0, 1]), "text")


def test_pale_shading_survives_as_a_png():
    pixels = np.full((40, 40, 3), 255, dtype=np.uint8)
    pixels[:2] = 246
    pixels[2:4] = (0, 114, 178)
    assert np.array_equal(Image.open(io.BytesIO(png(Image.fromarray(pixels)))).convert("RGB"), pixels)


@pytest.mark.parametrize("shade", [0, 255])
def test_a_png_may_be_all_ink_or_none(shade):
    pixels = np.full((30, 40, 3), shade, dtype=np.uint8)
    assert np.array_equal(Image.open(io.BytesIO(png(Image.fromarray(pixels)))).convert("RGB"), pixels)
