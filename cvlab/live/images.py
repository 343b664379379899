"""A picture's pixels as a file."""

import io
from base64 import b64encode
from typing import Any

from PIL import Image


def png(picture: Image.Image, **options: Any) -> bytes:
    """256 colours are plenty for a plot, and take a third of the space."""
    # White gets a colour to itself. Otherwise the octree would merge it with every pale shading.
    is_white = picture.convert("L").point([0] * 255 + [255])
    others = picture.convert("RGB")
    others.paste("black", mask=is_white)
    reduced = others.quantize(255, Image.Quantize.FASTOCTREE)
    palette = reduced.getpalette() or []
    reduced.putpalette(palette[:765] + [255] * (768 - len(palette[:765])))
    reduced.paste(255, mask=is_white)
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
