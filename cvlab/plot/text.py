"""A user's own text as a label on a plot."""

from collections.abc import Iterable

from matplotlib.font_manager import FontProperties, findfont, get_font

LONGEST = 26  # characters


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
