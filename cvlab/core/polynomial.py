"""Polynomial regression on one feature.

Each of the columns 1, x, x², x³, ... is so nearly a combination of the others that least squares on them loses every
digit by degree 10. The columns 1, (x − a), (x − a)(x − b), ... give exactly the same polynomials, without that
trouble if a, b, ... are training values of x that lie far apart. We call those values the roots.
"""

import numpy as np

from .checks.inputs import Array, whole_number
from .linear import ridge_slopes
from .model import Model
from .rounding.centring import EPS, Centred, Features


def _distance_from(root: float, x: Array) -> Array:
    """x − root. Values that differ by rounding alone, like 0.3 and 0.1 + 0.2, are the same value."""
    difference = x - root
    difference[abs(difference) <= EPS * abs(root)] = 0
    return difference


class Basis:
    """The columns 1, (x − a), (x − a)(x − b), ..., each scaled so that its largest training value is 1."""

    def __init__(self, X: Array, degree: int) -> None:
        if X.shape[1] != 1:
            raise ValueError(f"Polynomial takes one feature, but X has {X.shape[1]} columns. Pass X[:, j].")
        x = X[:, 0]
        self.roots: list[float] = []
        self.scales: list[float] = []
        column = np.ones(len(x))
        columns = [column]
        root = x.min()
        for _ in range(degree):
            column = column * _distance_from(root, x)
            largest = abs(column).argmax()
            if column[largest] == 0:  # every distinct x is a root already, so a higher degree adds nothing
                break
            self.roots.append(root)
            self.scales.append(column[largest])
            column = column / column[largest]
            columns.append(column)
            root = x[largest]  # the next root goes where this column is largest
        self.training_columns = np.transpose(columns)

    def columns(self, X: Array) -> Array:
        """The basis at other points, with one column for each degree from 0 up."""
        columns = [np.ones(len(X))]
        for root, scale in zip(self.roots, self.scales):
            columns.append(columns[-1] * _distance_from(root, X[:, 0]) / scale)
        return np.transpose(columns)

    def as_powers(self, weights: Array) -> Array:
        """The weighted sum of the columns, multiplied out into the coefficients of 1, x, x², ..."""
        coefficients = np.zeros(len(weights))
        coefficients[0] = weights[0]
        product = np.ones(1)
        for weight, root, scale in zip(weights[1:], self.roots, self.scales):
            product = np.convolve(product, [-root, 1]) / scale  # multiplies by (x − root)
            coefficients[: len(product)] += weight * product
        return coefficients


class Polynomial(Model):
    """Least squares on 1, x, ..., x^degree. With too few distinct x, the lowest degree that fits as well.

    `coef_` holds the coefficients of x, x², ... for reading; `predict` does not go through them.
    """

    tuning_parameter = "degree"
    simpler = "smaller"

    def __init__(self, degree: int) -> None:
        self.degree = whole_number("degree", degree, 0)

    def _fit(self, X: Array, y: Array) -> None:
        self._basis = Basis(X, self.degree)
        features = Features(self._basis.training_columns, centre=False)
        target = Centred(y)
        self._weights = ridge_slopes(features, target.values, lam=0)
        self._mean = target.mean

    def _predict(self, X: Array) -> Array:
        return self._mean + self._basis.columns(X) @ self._weights

    @property
    def coef_(self) -> Array:
        slopes = self._basis.as_powers(self._weights)[1:]
        return np.pad(slopes, (0, max(0, self.degree - len(slopes))))

    @property
    def intercept_(self) -> float:
        return float(self._mean + self._basis.as_powers(self._weights)[0])
