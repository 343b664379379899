"""Every picture of every lesson, at every position of its controls."""

import re
import warnings
from unittest.mock import patch

import numpy as np
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from cvlab.live.layout import WIDTHS
from cvlab.plot.edges import BACKDROP, EXIT
from cvlab.plot.labels import Label
from cvlab.publish import runner

from .lesson import frame
from .sweep import sweep

CLOSE = Path.CLOSEPOLY
MOST_FRAMES = 3000  # in one lesson, since each of them is drawn here


def drawn(ax):
    """Each artist that shows data, with its points as fractions of the panel."""
    for artist in [*ax.lines, *ax.patches, *ax.collections]:
        if artist.get_gid() in (BACKDROP, EXIT) or not artist.get_clip_on() or hasattr(artist, "levels"):
            continue
        if artist in ax.collections and artist.get_offset_transform() is ax.transData:
            pixels = ax.transData.transform(artist.get_offsets())
        else:
            paths = artist.get_paths() if artist in ax.collections else [artist.get_path()]
            corners = [path.vertices if path.codes is None else path.vertices[path.codes != CLOSE] for path in paths]
            pixels = artist.get_transform().transform(np.vstack([np.empty((0, 2)), *corners]))
        points = (pixels - ax.bbox.p0) / ax.bbox.size
        yield artist, points[~np.isnan(points).any(axis=1)]


def is_outside(points):
    return (abs(points - 0.5) > 0.51).any(axis=1)


def assert_nothing_leaves_unmarked(ax, where):
    arrows = sum(len(line.get_xdata()) for line in ax.lines if line.get_gid() == EXIT)
    for artist, points in drawn(ax):
        if is_outside(points).any():
            assert arrows and not isinstance(artist, FancyArrowPatch), f"{artist} leaves {ax.get_title()!r} at {where}"
    for text in ax.texts:
        if not isinstance(text, Label) and text.get_transform() is ax.transData:
            place = (ax.transData - ax.transAxes).transform([text.get_position()])
            assert not is_outside(place).any(), f"{text} is off {ax.get_title()!r} at {where}"


def test_every_frame_draws_and_nothing_leaves_the_axes_unmarked(each_lesson):
    count = 0
    for picture in each_lesson.pictures:
        for setting in picture.frames.settings():
            count += 1
            with warnings.catch_warnings(action="error"), picture.frames.drawing(setting) as (axes, readout):
                assert readout and not re.search(r"\b(nan|inf)\b", readout), setting.positions
                for ax in axes:
                    assert_nothing_leaves_unmarked(ax, setting.positions)
    assert count <= MOST_FRAMES


def assert_opens_well(picture):
    with picture.frames.drawing(picture.frames.start) as (axes, readout):
        for ax in axes:
            assert ax.get_title(), f"a panel has no title: {readout}"
            points = np.vstack([points for _, points in drawn(ax)] or [[0, 0], [1, 1]])
            assert is_outside(points).mean() < 0.34, f"much of {ax.get_title()!r} is out of view"
            in_view = points[~is_outside(points)]
            assert np.ptp(in_view, axis=0).max() > 0.4, f"the data do not fill {ax.get_title()!r}"


def test_each_panel_has_a_title_and_opens_on_its_data(each_lesson):
    for picture in each_lesson.pictures:
        assert_opens_well(picture)


def test_titles_and_labels_fit_on_a_laptop_and_on_a_phone(each_lesson):
    for picture in each_lesson.pictures:
        for width in WIDTHS[2], WIDTHS[0]:
            with picture.frames.drawing(picture.frames.start, width) as (axes, _):
                picture.frames.canvas.picture()  # labels find their places when they are drawn
                texts = [text for ax in axes for text in (ax.title, *ax.texts) if text.get_text()]
                boxes = [text.get_window_extent().padded(-2) for text in texts]
                page = axes[0].figure.bbox
                for i, (text, box) in enumerate(zip(texts, boxes)):
                    assert page.contains(*box.p0) and page.contains(*box.p1), f"{text} is cut off at width {width}"
                    assert not box.count_overlaps(boxes[:i]), f"{text} overlaps other text at width {width}"


def test_every_control_works(each_lesson):
    assert each_lesson.explorers
    for name, explorer in each_lesson.explorers.items():
        sweep(explorer)
        assert frame(explorer) == each_lesson.first_frames[name], "a later cell or an earlier frame changed it"


def test_an_explorers_cell_can_be_run_again_after_all_the_others(each_lesson):
    for name, first in each_lesson.first_frames.items():
        [source] = [cell["source"] for cell in each_lesson.cells if f"\ndef {name}(" in cell["source"]]
        with patch.dict(each_lesson.names) as names:
            exec(source, names)
            assert frame(names[name]) == first, name


def test_other_data_take_a_change_to_one_cell(each_lesson, tmp_path):
    """OTHER_DATA lists other sources for the cell that is tagged "data"."""
    has_data_cell = any("data" in runner.tags(cell) for cell in each_lesson.cells)
    assert bool(each_lesson.tests.OTHER_DATA) == has_data_cell
    for source in each_lesson.tests.OTHER_DATA:
        edited = each_lesson.edited(tmp_path, "data", source)
        assert [picture.readout for picture in edited.pictures] != [picture.readout for picture in each_lesson.pictures]
        for picture in edited.pictures:
            assert_opens_well(picture)
        for explorer in edited.explorers.values():
            sweep(explorer)
