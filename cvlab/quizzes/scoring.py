"""A score that several exercises need for their wrong answers."""

from ..core.checks.inputs import Array
from ..core.polynomial import Polynomial


def polynomial_mse(x: Array, y: Array, fitted: Array, scored: Array, degree: int) -> float:
    """The two sets of rows may overlap, which `cross_validate` would refuse."""
    model = Polynomial(degree).fit(x[fitted], y[fitted])
    misses = model.predict(x[scored]) - y[scored]
    return float((misses**2).mean())
