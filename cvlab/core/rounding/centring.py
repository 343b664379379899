"""Centre and scale the features without losing their digits."""

import numpy as np

from ..checks.inputs import Array

EPS = float(np.finfo(np.float64).eps)  # the gap between 1 and the next float


def lengths(X: Array) -> Array:
    """The Euclidean length of each column."""
    return np.sqrt(np.einsum("ij,ij->j", X, X))


class Centred:
    """Training values less their mean. With `centre=False` the mean counts as 0, and nothing changes.

    The mean of 1e15 + 1 and 1e15 + 2 has few digits left after the point. So values that are far from zero are
    first measured from a `reference` row among them, which is exact, and only then is their mean taken.
    """

    def __init__(self, training: Array, centre: bool = True) -> None:
        weights = np.full(len(training), 1 / len(training) if centre else 0.0)
        self.mean = weights @ training
        self.mean_from_reference = self.mean
        self.reference = None
        is_far_from_zero = abs(self.mean) > 100 * abs(training[0] - self.mean)
        if is_far_from_zero.any():
            self.reference = training[0].copy()
            training = training - self.reference
            # A column that varies by rounding alone, like 0.3 and 0.1 + 0.2, is constant.
            training *= np.ptp(training, axis=0) > 2 * EPS * abs(self.mean)
            self.mean_from_reference = weights @ training
            self.mean = self.reference + self.mean_from_reference
        self.values = training - self.mean_from_reference

    def centre(self, new: Array) -> Array:
        """New values less the training mean."""
        return measured_from(self.reference, new) - self.mean_from_reference


def measured_from(reference: Array | None, values: Array) -> Array:
    return values if reference is None else values - reference


def standard_deviations(centred: Array) -> Array:
    return lengths(centred) / np.sqrt(len(centred))


class Features(Centred):
    """The training features as least squares sees them: centred and then divided by `scale`."""

    def __init__(self, X: Array, *, centre: bool, standardize: bool = False) -> None:
        super().__init__(X, centre)
        self.given = X
        self.is_centred = centre
        self.scale = np.ones(X.shape[1])
        if standardize:
            self.scale = standard_deviations(self.values if centre else Centred(X).values)
            self.scale[self.scale == 0] = 1
            self.values /= self.scale

    @property
    def highest_rank(self) -> int:
        """Centred columns add up to zero, which takes away one of their n directions."""
        return len(self.values) - self.is_centred

    @property
    def is_wide(self) -> bool:
        """Whether there are more features than the rows can tell apart."""
        return self.values.shape[1] > self.highest_rank

    def rounding_errors(self) -> Array:
        """The size of each column's rounding error."""
        length = lengths(self.values)
        from_storing = _precisions(self.given) * lengths(self.given) / self.scale
        from_arithmetic = 8 * EPS * np.sqrt(max(self.values.shape)) * length
        # However large its offset, a column that varies at all is trusted to three digits.
        return np.minimum(from_storing, 1e-3 * length) + from_arithmetic


def _precisions(X: Array) -> Array:
    """Each column's relative rounding error. One that has ever been stored as float32 has only 7 digits."""
    with np.errstate(over="ignore"):
        fits_float32 = (X.astype(np.float32) == X).all(axis=0)
    precisions = np.full(X.shape[1], EPS)
    for j in np.flatnonzero(fits_float32):
        column = X[:, j]
        is_exact = abs(column).max() <= 2**24 and (column == column.round()).all()  # small whole numbers
        if not is_exact:
            precisions[j] = np.finfo(np.float32).eps
    return precisions
