"""A picture's pixels as a file."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
from PIL import Image


def png(picture: Image.Image, **options: Any) -> bytes:
    """256 colours are plenty for a plot, and take a third of the space."""
    reduced = picture.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    palette = np.reshape(reduced.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) >= 252] = 255  # the octree averages white with its neighbours
    reduced.putpalette(palette.ravel().tolist())
    file = io.BytesIO()
    reduced.save(file, "PNG", **options)
    return file.getvalue()


def png_url(picture: Image.Image) -> str:
    return "data:image/png;base64," + b64encode(png(picture)).decode()


def jpeg_url(picture: Image.Image) -> str:
    """For frames that the hand is waiting for. A JPEG is several times quicker to make than a PNG."""
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=92, subsampling=0)
    return "data:image/jpeg;base64," + b64encode(file.getvalue()).decode()
