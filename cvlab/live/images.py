"""A picture's pixels as a file."""

import io
from base64 import b64encode
from typing import Any

import numpy as np
from PIL import Image

WHITE = 0xFFFFFFFF  # a pixel's four bytes, read as one number


def png(picture: Image.Image, **options: Any) -> bytes:
    """256 colours are plenty for a plot, and take a third of the space."""
    # Only the ink is reduced, to 255 colours. That is quick, and it keeps white apart from every pale shading.
    pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint32)
    is_ink = pixels != WHITE
    inked = pixels[is_ink]
    in_one_row = Image.frombytes("RGB", (len(inked), 1), inked.tobytes(), "raw", "RGBX")
    ink = in_one_row.quantize(255, Image.Quantize.FASTOCTREE)
    palette = (ink.getpalette() or [])[: 3 * 255]

    # White is the palette's last colour.
    numbers = np.full(len(pixels), 255, np.uint8)
    numbers[is_ink] = np.frombuffer(ink.tobytes(), np.uint8)
    reduced = Image.fromarray(numbers.reshape(picture.height, picture.width))
    reduced.putpalette(palette + [255] * (3 * 256 - len(palette)))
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
