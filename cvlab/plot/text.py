"""Numbers and a user's own text, as labels."""

from collections.abc import Iterable
from decimal import Decimal
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font

LONGEST = 26  # characters
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def written(number: Any, digits: int = 3) -> str:
    """A number as people write it, to so many significant digits: 1,580 or 0.00158, and 1.58·10⁻⁹ only if need be."""
    if isinstance(number, Integral):
        return f"{int(number):,}".replace("-", "−")
    if not np.isfinite(float(number)):
        return str(number)
    rounded = Decimal(f"{float(number) + 0:.{digits}g}").normalize()
    if rounded == 0 or 1e-5 <= abs(float(rounded)) < 1e10:
        return f"{rounded:,f}".replace("-", "−")
    mantissa, exponent = f"{rounded:e}".split("e")
    power = "10" + str(int(exponent)).translate(RAISED)
    return power if mantissa == "1" else f"{mantissa.replace('-', '−')}·{power}"


def literal(text: object) -> str:
    """Text for a plot label that shows as typed, even with a $ in it or a _ in front."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def tick_labels(texts: Iterable[object], noun: str) -> tuple[list[str], str]:
    """Labels that fit beside an axis, and a sentence that spells out those that had to be changed.

    A long text is cut short. One whose letters the plot's font lacks becomes the `noun` and a number.
    """
    font = get_font(findfont(FontProperties()))
    names = [" ".join(str(text).split()) for text in texts]
    labels = []
    key = []
    for number, name in enumerate(names, 1):
        numbered = f"{noun} {number}" if len(names) > 1 else noun
        if not all(font.get_char_index(ord(letter)) for letter in name):
            label = numbered
        elif len(name) > LONGEST:
            label = f"{name[: LONGEST - 4]}…" + (f" ({number})" if len(names) > 1 else "")
        else:
            label = name
        if label != name:
            key.append(f"{numbered} is {name!r}")
        labels.append(literal(label))
    return labels, f"In the picture, {'; '.join(key)}." if key else ""
