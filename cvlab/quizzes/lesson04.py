from functools import partial

import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import Ridge
from . import Exercise, Poll

training_choice = Poll(
    "Ridge is fitted with each penalty λ in turn. Which λ gives the lowest training loss?",
    {
        "λ = 0, always": "With no penalty, the fit minimises that very loss. No other fit can do better on it.",
        "A moderate λ": "A penalty pulls the fit away from the training rows, so it cannot lower their loss.",
        "It depends on the noise": "The best λ for new rows does. On the training rows, fitting the noise pays too.",
    },
    answer="λ = 0, always",
)

unbiased_is_best = Poll(
    "The linear model is exactly true and the data are noisy, so least squares is unbiased. Is there a λ > 0 at "
    "which ridge estimates β with a lower mean squared error?",
    {
        "No, never": "Least squares is right on average, but it can be far off each time. Variance counts too.",
        "Yes, always": "A small enough penalty saves more in variance than it adds in bias².",
        "Only if the noise is large": "Less noise calls for a smaller λ, but there is still one that helps.",
    },
    answer="Yes, always",
)

slope_mse = Exercise(
    right=1.64,
    tolerance=0.005,
    mistakes={
        "That is the MSE of least squares, with λ = 0.": 2,
        "That is the variance alone. Add the bias².": 1.28,
        "That is the bias² alone. Add the variance.": 0.36,
        "It looks as if the bias is not squared.": 1.88,
        "It looks as if the variance has σ in it, not σ².": 0.68,
        "It looks as if the variance is multiplied by c, not by c².": 1.96,
    },
)

degrees_of_freedom = Exercise(
    right=2.8,
    tolerance=0.005,
    mistakes={
        "It looks as if the intercept is not counted.": 1.8,
        "It looks as if the singular values are not squared.": 13 / 6,
        "That is the count with no penalty.": 4,
        "It looks as if the repeated singular value is counted only once.": 2.3,
    },
)


def _floats(*values: object) -> tuple[Array, ...]:
    return tuple(np.array(value, dtype=float) for value in values)


# Ridge predictions


def _slopes(X: Array, y: Array, lam: float) -> Array:
    """The ridge formula as it stands, with no centring."""
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def _ridge_predict(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return Ridge(lam).fit(X, y).predict(X_new)


def _penalised_intercept(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return np.insert(X_new, 0, 1, axis=1) @ _slopes(np.insert(X, 0, 1, axis=1), y, lam)


def _no_intercept(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return X_new @ _slopes(X, y, lam)


def _new_rows_not_centred(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return y.mean() + X_new @ Ridge(lam).fit(X, y).coef_


def _new_rows_on_their_own_mean(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return _new_rows_not_centred(X, y, lam, X_new - X_new.mean(axis=0))


def _mean_not_added_back(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return _ridge_predict(X, y, lam, X_new) - y.mean()


def _mean_without_axis(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return y.mean() + (X_new - X.mean()) @ _slopes(X - X.mean(), y - y.mean(), lam)


def _mean_without_axis_and_y_not_centred(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return y.mean() + (X_new - X.mean()) @ _slopes(X - X.mean(), y, lam)


def _mean_without_axis_in_the_slopes(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return y.mean() + (X_new - X.mean(axis=0)) @ _slopes(X - X.mean(), y - y.mean(), lam)


def _sum_for_mean(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return y.mean() + (X_new - X.sum(axis=0)) @ _slopes(X - X.sum(axis=0), y - y.mean(), lam)


def _penalty_on_every_entry(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    centre = X.mean(axis=0)
    Xc = X - centre
    return y.mean() + (X_new - centre) @ np.linalg.pinv(Xc.T @ Xc + lam) @ Xc.T @ y


def _penalty_times_n(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return _ridge_predict(X, y, lam * len(y), X_new)


def _ridge_cases() -> list[tuple[Array, Array, float, Array]]:
    by_hand = [
        ([[1], [3]], [2, 10], 2, [[5]]),
        ([[0], [1], [5]], [-9, 0, 3], 7, [[0], [9]]),
        ([[0, 1], [2, 1], [0, 5], [2, 5]], [0, 4, 10, 14], 4, [[2, 5], [3, 1]]),
    ]
    cases = []
    for rows, targets, penalty, new_rows in by_hand:
        X, y, X_new = _floats(rows, targets, new_rows)
        cases.append((X, y, float(penalty), X_new))

    rng = np.random.default_rng(0)
    for n, p, lam in [(15, 2, 3.0), (12, 4, 40.0), (6, 7, 0.5)]:
        X = rng.normal(np.arange(p), np.arange(1, p + 1), (n, p))  # each column has its own mean and spread
        cases.append((X, rng.normal(2, 9, n), lam, rng.normal(size=(4, p))))
    return cases


_NO_AXIS = "X.mean() is one number for the whole table. Each column needs its own mean: use axis=0."
ridge_predict = Exercise(
    cases=_ridge_cases(),
    right=_ridge_predict,
    mistakes={
        "This looks like penalising the intercept along with the slopes.": _penalised_intercept,
        "This fit has no intercept.": _no_intercept,
        "It looks as if the new rows are not centred as the training rows were.": _new_rows_not_centred,
        "It looks as if the new rows are centred on their own mean.": _new_rows_on_their_own_mean,
        "Every prediction is off by the mean of y. Add it back at the end.": _mean_not_added_back,
        _NO_AXIS: _mean_without_axis,
        f"Check how X is centred. {_NO_AXIS}": _mean_without_axis_and_y_not_centred,
        f"Check how X is centred for the slopes. {_NO_AXIS}": _mean_without_axis_in_the_slopes,
        "It looks as if each column's sum is subtracted, not its mean.": _sum_for_mean,
        "It looks as if λ is added to every entry. Use np.eye to add it to the diagonal.": _penalty_on_every_entry,
        "This penalty is n times too strong. The loss is a sum over the rows, not a mean.": _penalty_times_n,
    },
)


# The one-standard-error rule


def _standard_errors(fold_errors: Array, ddof: int = 1) -> Array:
    return fold_errors.std(axis=1, ddof=ddof) / np.sqrt(fold_errors.shape[1])


def _gaps(fold_errors: Array) -> Array:
    """How far each λ's CV error is above the lowest."""
    errors = fold_errors.mean(axis=1)
    return errors - errors.min()


def _margin(fold_errors: Array, ddof: int = 1) -> float:
    return float(_standard_errors(fold_errors, ddof)[_gaps(fold_errors).argmin()])


def _one_se(lambdas: Array, fold_errors: Array, ddof: int = 1, widen: float = 1) -> float:
    return float(lambdas[_gaps(fold_errors) <= widen * _margin(fold_errors, ddof)].max())


def _smallest_within(lambdas: Array, fold_errors: Array) -> float:
    return -_one_se(-lambdas, fold_errors)


def _sd_for_se(lambdas: Array, fold_errors: Array) -> float:
    return _one_se(lambdas, fold_errors, widen=fold_errors.shape[1] ** 0.5)


def _own_se(lambdas: Array, fold_errors: Array) -> float:
    return float(lambdas[_gaps(fold_errors) <= _standard_errors(fold_errors)].max())


def _last_within(lambdas: Array, fold_errors: Array) -> float:
    return float(lambdas[_gaps(fold_errors) <= _margin(fold_errors)][-1])


def _first_within(lambdas: Array, fold_errors: Array) -> float:
    return _last_within(lambdas[::-1], fold_errors[::-1])


def _strictly_within(lambdas: Array, fold_errors: Array) -> float:
    return float(lambdas[_gaps(fold_errors) < _margin(fold_errors)].max())


def _largest_of_all(lambdas: Array, fold_errors: Array) -> float:
    return float(lambdas.max())


def _sd_of_the_whole_table(lambdas: Array, fold_errors: Array) -> float:
    return float(lambdas[_gaps(fold_errors) <= fold_errors.std(ddof=1) / np.sqrt(fold_errors.shape[1])].max())


def _se_too_small_by_k(lambdas: Array, fold_errors: Array) -> float:
    return _one_se(lambdas, fold_errors, widen=1 / fold_errors.shape[1])


def _one_se_cases() -> list[tuple[Array, ...]]:
    """With two folds, the SE is half the difference between their errors."""
    cases = [
        _floats([1, 10, 100], [[2, 8], [7, 7], [9, 9]]),
        _floats([1, 10, 100], [[2, 8], [6, 6], [1, 17]]),  # the last λ is within its own SE, but not the best one's
        _floats([8, 4, 1, 2], [[9, 9], [7, 7], [6, 6], [2, 8]]),
        _floats([1, 2, 4, 8], [[0, 8], [9, 9], [7, 7], [9, 11]]),  # the curve leaves the band and comes back
        _floats([1, 4, 2], [[1, 5, 5, 5], [6, 6, 6, 6], [5, 5, 5, 5]]),  # exactly at the limit, with no rounding
        _floats([2, 1], [[3, 5], [6, 8]]),
    ]

    # Fine grids in random order, where any change to the limit changes the answer.
    rng = np.random.default_rng(0)
    for best, K, spread in [(0, 4, 1), (-1, 10, 3), (-2, 3, 0.3), (0.5, 5, 2), (-1.5, 7, 5)]:
        logs = rng.permutation(np.linspace(-3, 3, 241))
        luck = rng.normal(0, spread, (len(logs), K))
        luck -= luck.mean(axis=1, keepdims=True)
        cases.append((10**logs, 30 + (logs[:, None] - best) ** 2 + luck))
    return cases


one_se_lambda = Exercise(
    cases=_one_se_cases(),
    right=_one_se,
    mistakes={
        "This is the λ at the minimum itself.": partial(_one_se, widen=0),
        "This goes the wrong way. Which λ gives the simpler model?": _smallest_within,
        "This looks like the folds' standard deviation, not the standard error.": _sd_for_se,
        "It looks as if ddof=1 is missing.": partial(_one_se, ddof=0),
        "This gives each λ its own SE. Use one SE for all: that of the λ with the lowest error.": _own_se,
        "This is the last λ in the list that is close enough. The list is not sorted.": _last_within,
        "This is the first λ in the list that is close enough. Look at them all, and take the largest.": _first_within,
        "A λ whose error is exactly at the limit counts too.": _strictly_within,
        "This is the largest λ of all, whatever its error. Each λ needs its own mean: check axis=1.": _largest_of_all,
        "This takes the standard deviation of the whole table. Use only the best λ's row.": _sd_of_the_whole_table,
        "The margin is K times too small beside the errors. Is there a sum in place of a mean?": _se_too_small_by_k,
    },
)
