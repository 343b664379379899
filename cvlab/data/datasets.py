"""The bundled data sets. docs/data.md gives their sources and licences."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.checks.inputs import Array

FOLDER = Path(__file__).parent


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Features X, one column for each of `feature_names`, and the target y."""

    X: Array
    y: Array
    feature_names: list[str]
    target_name: str
    groups: Array | None = None
    notes: tuple[str, ...] = ()  # what read_table left out or recoded

    def column(self, name: str) -> Array:
        return self.X[:, _position(name, self.feature_names)]

    def __repr__(self) -> str:
        more = f" and {len(self.feature_names) - 50} more" if len(self.feature_names) > 50 else ""
        return f"{len(self.y)} rows: {self.target_name} from {', '.join(self.feature_names[:50])}{more}"


def _position(name: str, names: Sequence[str]) -> int:
    if name not in names:
        raise ValueError(f"There is no feature {name!r}. Choose from {', '.join(names)}.")
    return names.index(name)


def _load(file: str, target: str, measurements: slice, features: Sequence[str] | None, target_type: type) -> Dataset:
    header, *rows = csv.reader((FOLDER / file).read_text(encoding="utf-8").splitlines())
    complete_rows = [row for row in rows if "NA" not in row[measurements]]
    available = header[measurements]
    if features is None:
        features = available
    names = [features] if isinstance(features, str) else list(features)
    X = np.array([row[measurements] for row in complete_rows], dtype=float)
    y: Array = np.array([row[header.index(target)] for row in complete_rows], dtype=target_type)
    return Dataset(X[:, [_position(name, available) for name in names]], y, names, target)


def auto(features: Sequence[str] | None = None) -> Dataset:
    """Fuel economy (mpg) of 392 cars, in order of model year."""
    return _load("auto.csv", "mpg", slice(1, 7), features, float)


def penguins(features: Sequence[str] | None = None) -> Dataset:
    """The species of the 342 Palmer penguins that were measured, sorted by species."""
    return _load("penguins.csv", "species", slice(2, 6), features, str)


def breast_cancer(features: Sequence[str] | None = None) -> Dataset:
    """The diagnosis of 569 breast masses, from 30 measurements of cell nuclei."""
    return _load("breast_cancer.csv", "diagnosis", slice(0, 30), features, str)
