import numpy as np

from ..core.checks.inputs import Array
from ..core.linear import LeastSquares
from ..core.polynomial import Polynomial
from . import Exercise, Poll

times_used = Poll(
    "In 5-fold CV, how often is one particular row used?",
    {
        "Once to train, four times to validate": "The other way round: only one fold is held out at a time.",
        "Four times to train, once to validate": "It is held out with its own fold, and trains the other four fits.",
        "It depends on the shuffle": "The shuffle decides which fold a row is in, but it is always in exactly one.",
    },
    answer="Four times to train, once to validate",
)

same_cost = Poll(
    "10-fold CV, and subsampling with α = 0.1 and 10 repeats, cost the same. "
    "Which estimate changes less when we reshuffle the same cars?",
    {
        "10-fold CV": "Every shuffle validates on the very same cars, once each. Only the fits change a little.",
        "Subsampling": "Its splits are independent, but that lets it skip some cars and count others twice.",
        "Both the same": "The fits are alike, but the rows scored are not. Only one method scores each row once.",
    },
    answer="10-fold CV",
)

number_of_fits = Exercise(
    right=31,
    mistakes={
        "That covers the comparison. Which model do you end up using?": 30,
        "This looks like one fit for each degree. Each fold needs its own.": 7,
        "It looks as if every degree is refitted. Only the winner needs it.": 36,
        "It looks as if the winner is fitted once for each fold again. One fit to all the rows is enough.": 35,
        "This looks like leave-one-out.": 601,
        "This looks like one fit for each row. CV makes one for each fold, however many rows there are.": 600,
    },
)

_rng = np.random.default_rng(0)

pooled_error = Exercise(
    cases=[
        (np.array([2.0, 7]), np.array([3, 2])),
        (np.array([1.0, 8, 3]), np.array([1, 2, 5])),
        (_rng.exponential(size=5), np.array([7, 7, 6, 6, 6])),
        (_rng.exponential(size=12), _rng.integers(1, 40, size=12)),
    ],
    right=lambda errors, sizes: np.repeat(errors, sizes).mean(),
    mistakes={
        "This averages the fold errors. A larger fold should count for more.": lambda errors, sizes: errors.mean(),
        "This is the total loss. Divide it by the number of rows.": lambda errors, sizes: errors @ sizes,
        "This divides the total loss by the number of folds, not of rows.": (
            lambda errors, sizes: errors @ sizes / len(sizes)
        ),
        "A fold error is a mean. Multiply it by the fold's size to get the fold's total loss.": (
            lambda errors, sizes: errors.sum() / sizes.sum()
        ),
        "It looks as if the fold errors are squared. They are average losses already.": (
            lambda errors, sizes: errors**2 @ sizes / sizes.sum()
        ),
        "Only the first fold is counted. Is `return` inside the loop?": (
            lambda errors, sizes: errors[0] * sizes[0] / sizes.sum()
        ),
    },
)


def _misses(x: Array, y: Array, kappa: Array, fit: str = "rest", score: str = "fold", degree: int = 1) -> list[Array]:
    """For each fold, fit to the "rest", the "fold" or "all" of the rows, and give the misses on one of those."""
    misses = []
    for j in np.unique(kappa):
        rows = {"fold": kappa == j, "rest": kappa != j, "all": kappa >= 0}
        model = Polynomial(degree).fit(x[rows[fit]], y[rows[fit]])
        misses.append(y[rows[score]] - model.predict(x[rows[score]]))
    return misses


def _pooled(x: Array, y: Array, kappa: Array, fit: str = "rest", score: str = "fold", degree: int = 1) -> float:
    return float(np.mean(np.concatenate(_misses(x, y, kappa, fit, score, degree)) ** 2))


def _totals(x: Array, y: Array, kappa: Array, score: str = "fold") -> Array:
    """Each fold's total loss."""
    return np.array([misses @ misses for misses in _misses(x, y, kappa, score=score)])


def _fold_errors(x: Array, y: Array, kappa: Array) -> Array:
    return _totals(x, y, kappa) / np.bincount(kappa)


def _only_first_fold_predicted(x: Array, y: Array, kappa: Array) -> float:
    """The other rows keep the prediction 0 that they started with."""
    return float((_totals(x, y, kappa)[0] + np.sum(y[kappa > 0] ** 2)) / len(y))


def _predictions_in_fold_order(x: Array, y: Array, kappa: Array) -> float:
    predictions = y[np.argsort(kappa, kind="stable")] - np.concatenate(_misses(x, y, kappa))
    return float(np.mean((y - predictions) ** 2))


def _random_folds(*sizes: int) -> tuple[Array, Array, Array]:
    kappa = _rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return _rng.normal(size=len(kappa)), _rng.normal(size=len(kappa)), kappa


# In the small cases, every fitted line has a whole-number slope and intercept.
cv_error = Exercise(
    cases=[
        (np.array([0.0, 1, 2, 3]), np.array([0.0, 1, 4, 3]), np.array([0, 0, 1, 1])),
        (np.array([0.0, 1, 2, 3, 4]), np.array([0.0, 3, 4, 5, 8]), np.array([0, 1, 0, 1, 0])),
        (np.array([0.0, 0, 0, 1, 1, 1]), np.array([0.0, 2, 4, 2, 6, 0]), np.array([0, 1, 2, 0, 1, 2])),
        _random_folds(3, 9),
        _random_folds(4, 5, 12, 3),
        _random_folds(*[2, 3, 4] * 4),
    ],
    right=_pooled,
    mistakes={
        "This looks like averaging unequal folds. Each row should count once.": (
            lambda x, y, k: _fold_errors(x, y, k).mean()
        ),
        "This is the sum of the losses. Divide it by the number of rows.": lambda x, y, k: _totals(x, y, k).sum(),
        "This divides the sum of the losses by the number of folds, not of rows.": (
            lambda x, y, k: _totals(x, y, k).mean()
        ),
        "This adds up the folds' mean losses. Add up the rows' losses, and divide by the number of rows.": (
            lambda x, y, k: _fold_errors(x, y, k).sum()
        ),
        "This divides twice: it takes a mean in each fold, and then divides by the number of rows.": (
            lambda x, y, k: _fold_errors(x, y, k).sum() / len(y)
        ),
        "Only the first fold's losses are counted. Is `return` inside the loop?": (
            lambda x, y, k: _totals(x, y, k)[0] / len(y)
        ),
        "This is the first fold's error alone. Is `return` inside the loop?": lambda x, y, k: _fold_errors(x, y, k)[0],
        "Only the first fold has been predicted. Is `return` inside the loop?": _only_first_fold_predicted,
        "Only the last fold's losses are counted. Does each pass of the loop add to the total?": (
            lambda x, y, k: _totals(x, y, k)[-1] / len(y)
        ),
        "This is the last fold's error alone. Keep the losses from every pass of the loop.": (
            lambda x, y, k: _fold_errors(x, y, k)[-1]
        ),
        "The first fold is left out. The folds are numbered from 0.": (
            lambda x, y, k: _totals(x, y, k)[1:].sum() / len(y)
        ),
        "The last fold is left out. The number of folds is kappa.max() + 1.": (
            lambda x, y, k: _totals(x, y, k)[:-1].sum() / len(y)
        ),
        "Only the first five folds are counted. There may be any number of folds.": (
            lambda x, y, k: _totals(x, y, k)[:5].sum() / len(y)
        ),
        "The predictions are in the order of the folds, but y is in the order of the rows.": _predictions_in_fold_order,
        "This looks like scoring on the training rows.": lambda x, y, k: _pooled(x, y, k, score="rest"),
        "This adds up the losses on the training rows. Score each fit on the fold that it has not seen.": (
            lambda x, y, k: _totals(x, y, k, score="rest").sum() / len(y)
        ),
        "It looks as if each fit also saw the fold that it is scored on.": lambda x, y, k: _pooled(x, y, k, fit="all"),
        "It looks as if the model is fitted to the held-out fold itself.": lambda x, y, k: _pooled(x, y, k, fit="fold"),
        "This fits a parabola. The exercise asks for a straight line.": lambda x, y, k: _pooled(x, y, k, degree=2),
        "The misses are not squared.": lambda x, y, k: np.concatenate(_misses(x, y, k)).mean(),
        "This is the mean absolute miss. Square the misses instead.": (
            lambda x, y, k: abs(np.concatenate(_misses(x, y, k))).mean()
        ),
        "This squares the sum of each fold's misses. Square each miss first.": (
            lambda x, y, k: sum(misses.sum() ** 2 for misses in _misses(x, y, k)) / len(y)
        ),
        "This is the square root of the CV error. Leave the root out.": lambda x, y, k: np.sqrt(_pooled(x, y, k)),
    },
)


def _loo_misses(A: Array, y: Array, intercept: bool = False) -> Array:
    """By fitting again without each row, so that the check does not rest on the shortcut."""
    misses = np.zeros(len(y))
    for i in range(len(y)):
        model = LeastSquares(intercept=intercept).fit(np.delete(A, i, axis=0), np.delete(y, i))
        misses[i] = y[i] - model.predict(A[[i]])[0]
    return misses


def _loo_error(A: Array, y: Array, intercept: bool = False) -> float:
    return float(np.mean(_loo_misses(A, y, intercept) ** 2))


def _leverages(A: Array) -> Array:
    return np.diag(A @ np.linalg.pinv(A))


def _divided(A: Array, y: Array, divisor: Array | float) -> float:
    """The mean square of the residuals, once each has been divided by `divisor`."""
    residuals = y - A @ np.linalg.pinv(A) @ y
    return float(np.mean((residuals / divisor) ** 2))


# In the first two cases each column marks a group of rows, so a fitted value is its group's mean.
# No case has a single column: the leverages would add up to 1, and one of the mistakes would divide by zero.
loo_error = Exercise(
    cases=[
        (np.array([[1.0, 0], [1, 0], [0, 1], [0, 1]]), np.array([1.0, 3, 2, 6])),
        (np.array([[1.0, 0], [1, 0], [0, 1], [0, 1], [0, 1]]), np.array([1.0, 5, 0, 0, 6])),
        (np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([0.0, 3, 0])),
        *((_rng.normal(size=(n, p)), _rng.normal(size=n)) for n, p in [(9, 2), (12, 3), (25, 4)]),
    ],
    right=_loo_error,
    mistakes={
        "This looks like the training error. Where do the leverages come in?": lambda A, y: _divided(A, y, 1),
        "It looks as if only the numerator is squared.": lambda A, y: _divided(A, y, np.sqrt(1 - _leverages(A))),
        "It looks as if every row gets the average leverage, not its own.": (
            lambda A, y: _divided(A, y, 1 - _leverages(A).mean())
        ),
        "Every row gets the sum of all the leverages. Is `axis` missing from a sum?": (
            lambda A, y: _divided(A, y, 1 - _leverages(A).sum())
        ),
        "This takes the mean of each row of Q², but the leverage is its sum.": (
            lambda A, y: _divided(A, y, 1 - _leverages(A) / A.shape[1])
        ),
        "This divides by 1 + h, which shrinks the residuals. Divide by 1 − h.": (
            lambda A, y: _divided(A, y, 1 + _leverages(A))
        ),
        "This multiplies by 1 − h. Divide by it instead.": lambda A, y: _divided(A, y, 1 / (1 - _leverages(A))),
        "This divides by h. Divide by 1 − h.": lambda A, y: _divided(A, y, _leverages(A)),
        "This is the sum of the losses. Take their mean.": lambda A, y: len(y) * _loo_error(A, y),
        "The misses are not squared.": lambda A, y: _loo_misses(A, y).mean(),
        "This squares the mean of the misses. Square each miss first.": lambda A, y: _loo_misses(A, y).mean() ** 2,
        "This is the mean absolute miss. Square the misses instead.": lambda A, y: abs(_loo_misses(A, y)).mean(),
        "This is the square root of the LOO error. Leave the root out.": lambda A, y: np.sqrt(_loo_error(A, y)),
        "This is the first row's loss alone. Is `return` inside a loop?": lambda A, y: _loo_misses(A, y)[0] ** 2,
        "Only the first row's loss is counted. Is `return` inside a loop?": (
            lambda A, y: _loo_misses(A, y)[0] ** 2 / len(y)
        ),
        "This fits an intercept as well. Use the columns of A alone.": lambda A, y: _loo_error(A, y, intercept=True),
    },
)
