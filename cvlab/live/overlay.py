"""A few artists as a transparent SVG: some kilobytes to send, against a hundred for the whole picture."""

import io
import re
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

STYLE_SHEET = re.compile(r"<style.*?</style>", re.DOTALL)
IDS = re.compile(r"""( id="|url\(#|href="#)([^")]+)""")


def is_light(artist: Artist) -> bool:
    """Whether it is quicker as vectors than as pixels."""
    if isinstance(artist, Collection) and not isinstance(artist, QuadMesh):
        return max(len(artist.get_paths()), np.size(artist.get_offsets()) // 2) <= 100
    if isinstance(artist, Line2D):
        return np.size(artist.get_xdata()) <= 5000
    return isinstance(artist, Patch | Text)


class _Renderer(RendererSVG):
    marker_count = 0

    def draw_markers(self, gc: Any, marker_path: Any, marker_trans: Any, path: Any, trans: Any,
                     rgbFace: Any = None) -> None:  # fmt: skip
        """One polyline that carries a marker, in place of one element for each point."""
        points = trans.transform(path.vertices)
        points = points[np.isfinite(points).all(axis=1)] * (1, -1) + (0, self.height)
        if len(points) < 8:
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return
        clip = gc.get_clip_rectangle()
        x, y, width, height = clip.bounds if clip else (0, 0, self.width, self.height)
        box = dict(zip(("x", "y", "width", "height"), map(str, (x, self.height - y - height, width, height))))
        free = self.new_gc()
        free.copy_properties(gc)
        free.set_clip_rectangle(None)
        free.set_clip_path(None)
        self.marker_count += 1
        name = f"dots{self.marker_count}"
        self.writer.start("svg", box, viewBox=" ".join(box.values()))
        self.writer.start("marker", id=name, refX="50", refY="50", overflow="visible", markerUnits="userSpaceOnUse")
        self.draw_path(free, marker_path, marker_trans + Affine2D().translate(50, self.height - 50), rgbFace)
        self.writer.end("marker")
        corners = ("%.1f,%.1f " * len(points)) % tuple(points.ravel().tolist())
        self.writer.element("polyline", points=corners, style=f"fill:none;marker:url(#{name})")
        self.writer.end("svg")


def svg(fig: Figure, artists: list[Artist]) -> str:
    """An <svg> element to put inside a page. Its ids start with "cvlab-id", which the player makes unique."""
    if not artists:
        return ""
    fig.dpi = 72  # matplotlib's SVG is in points
    file = io.StringIO()
    renderer = _Renderer(*fig.bbox.size, file, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    markup = file.getvalue()
    markup = STYLE_SHEET.sub("", markup[markup.index("<svg") :])  # it would apply to the whole page

    # matplotlib's ids are random. Numbering them makes the same picture the same text.
    numbers: dict[str, int] = {}
    return IDS.sub(lambda found: f"{found[1]}cvlab-id-{numbers.setdefault(found[2], len(numbers))}", markup)
