"""Compare the screen with matplotlib."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from .. import browser


def assert_shows(box, explorer, width=860):
    """The screen has what matplotlib draws for the same controls, to within a pixel or so."""
    expect(box.locator(".cvlab-notice")).to_be_hidden()
    picture = browser.centred(box.locator(".cvlab-picture"))
    screenshot = picture.screenshot(style=".cvlab-handle { display: none }", animations="disabled")
    images = Image.open(io.BytesIO(screenshot)), explorer.frames.picture(explorer.setting, width)
    size = (width // 6, round(width / 6 * images[1].height / images[1].width))
    seen, wanted = (np.asarray(image.convert("RGB").resize(size, Image.BOX), int) for image in images)
    assert np.mean(np.abs(seen - wanted).max(axis=2) > 60) < 0.003
