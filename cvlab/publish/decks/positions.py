"""Turn the values that a slide asks for into positions of a recorded explorer's controls."""

import gzip
import json
import math
import re
from pathlib import Path
from typing import Any

from .source import DeckError

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


def _numbers(text: str) -> list[float]:
    """The number or the pair that a control shows, such as 1,580 or 2·10⁻⁶ or (1, −3). Other text has none."""
    text = re.sub(r"(·?)10(?=[⁻⁰¹²³⁴-⁹])", lambda found: "e" if found[1] else "1e", text).translate(PLAIN)
    try:
        return [float(part.replace(",", "")) for part in text.strip("()").split(", ")]
    except ValueError:
        return []


def _position(options: list[str], wanted: Any) -> int | None:
    """Text must be as the control shows it. A number, or a pair, takes the nearest position in range."""
    texts = [option.replace("−", "-") for option in options]
    if str(wanted).replace("−", "-") in texts:
        return texts.index(str(wanted).replace("−", "-"))
    target = wanted if isinstance(wanted, list) else [wanted]
    shown = {i: numbers for i, numbers in enumerate(map(_numbers, options)) if len(numbers) == len(target)}
    if not shown or not target or not all(isinstance(value, int | float) for value in target):
        return None
    if not all(min(axis) <= value <= max(axis) for value, axis in zip(target, zip(*shown.values()))):
        return None
    return min(shown, key=lambda i: math.dist(shown[i], target))


class Controls:
    def __init__(self, explorer: dict[str, Any], folder: Path) -> None:
        self.controls = explorer["spec"]["controls"]
        self.start = [control["start"] for control in self.controls]
        index = json.loads(gzip.decompress((folder / next(iter(explorer["indexes"].values()))).read_bytes()))
        self._frames = index["frames"]
        self._options = index["options"]

    def options(self, earlier: list[int]) -> list[str]:
        """The texts of the next control, which may follow the earlier ones."""
        place = len(earlier)
        number = next(options for positions, options, *_ in self._frames if positions[:place] == earlier)
        return self._options[number].get(str(place), self.controls[place]["options"])

    def moved(self, before: list[int], values: dict[str, Any], where: str) -> tuple[list[int], str]:
        """The new positions, and the move in words."""
        names = [control["name"] for control in self.controls]
        for unknown in values.keys() - set(names):
            raise DeckError(f"{where}: there is no control {unknown!r}. Choose from {', '.join(names)}.")
        positions: list[int] = []
        words = []
        for control, position in zip(self.controls, before):
            options = self.options(positions)
            if control["name"] in values:
                found = _position(options, values[control["name"]])
                if found is None:
                    choices = ", ".join(options) if len(options) <= 12 else f"{options[0]} to {options[-1]}"
                    raise DeckError(
                        f"{where}: {control['name']} cannot be {values[control['name']]!r}, only {choices}."
                    )
                position = found
                words.append(f"{control['label']} to {options[position]}")
            positions.append(min(position, len(options) - 1))
        return positions, ", ".join(words)
