"""What several exercises need in order to judge an answer."""

from typing import Any

import numpy as np

from ..core.checks.inputs import Array
from ..core.polynomial import Polynomial


def polynomial_mse(x: Array, y: Array, fitted: Array, scored: Array, degree: int) -> float:
    """The two sets of rows may overlap, which `cross_validate` would refuse."""
    model = Polynomial(degree).fit(x[fitted], y[fitted])
    misses = model.predict(x[scored]) - y[scored]
    return float((misses**2).mean())


def as_rows(answer: Any, n: int) -> Array:
    """Row numbers, from row numbers in any container or from a mask of n booleans."""
    return np.arange(n)[np.ravel(list(answer))] if len(answer) else np.arange(0)
