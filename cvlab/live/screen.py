"""Get a frame to the browser: the fixed part once, and over it only what changes."""

import io
from base64 import b64encode
from typing import Any

import ipywidgets as widgets
import numpy as np
from PIL import Image
from traitlets import Unicode

from . import overlay
from .canvas import Canvas


def _encode(picture: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def png(picture: Image.Image, **options: Any) -> bytes:
    """For keeping: 256 colours are plenty for a plot, and a third of the size."""
    reduced = picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    palette = np.reshape(reduced.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) >= 252] = 255  # the octree averages white with its neighbours
    reduced.putpalette(palette.ravel().tolist())
    return _encode(reduced, "PNG", **options)


def _url(kind: str, content: bytes) -> bytes:
    """A browser opens a data URL sooner than the blob that it would make of plain bytes."""
    return f"data:image/{kind};base64,".encode() + b64encode(content)


def _jpeg(picture: Image.Image) -> bytes:
    return _url("jpeg", _encode(picture, "JPEG", quality=92, subsampling=0))


class _Layer(widgets.Image):
    """Its tooltip becomes its accessible name. The browser side fails on a tooltip without a description."""

    description = Unicode("").tag(sync=True)


class Screen:
    """Two images, one over the other. When the axes change, the front one is the whole opaque frame,
    so the back one is replaced out of sight and a curve is never seen on the wrong axes."""

    def __init__(self) -> None:
        self.back, self.front = (_Layer(format="url", tooltip="The fixed part of the picture"), _Layer(format="url"))
        self.widget = widgets.Box([self.back, self.front]).add_class("cvlab-picture")
        self.whole: Image.Image | None = None  # the frame's pixels, if it was sent as pixels
        self._background: Image.Image | None = None

    def show(self, canvas: Canvas, description: str) -> None:
        background, added = layers = canvas.layers()
        light = background is self._background and all(map(overlay.is_light, added))
        self.whole = None if light else canvas.picture(layers)
        with self.front.hold_sync():
            self.front.value = _jpeg(self.whole) if self.whole else _url("svg+xml", overlay.svg(canvas.fig, added))
            self.front.tooltip = description
        if background is not self._background:
            self.back.value, self._background = _jpeg(background), background
